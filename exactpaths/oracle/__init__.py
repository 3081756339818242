"""Checks of floating-point code, in any language, against correctly rounded true values."""

from exactpaths.oracle.arguments import expected
from exactpaths.oracle.cases import Case
from exactpaths.oracle.checking import assert_case, assert_passes, check, family_tests
from exactpaths.oracle.command import R_CLIENT, Command
from exactpaths.oracle.implementations import Answers
from exactpaths.oracle.judging import Declined, Result
from exactpaths.oracle.report import Report
from exactpaths.oracle.suite import FAMILIES
from exactpaths.oracle.truth import QUANTITIES
from exactpaths.oracle.vector_file import Vectors, vectors

__all__ = [
    "FAMILIES",
    "QUANTITIES",
    "R_CLIENT",
    "Answers",
    "Case",
    "Command",
    "Declined",
    "Report",
    "Result",
    "Vectors",
    "assert_case",
    "assert_passes",
    "check",
    "expected",
    "family_tests",
    "vectors",
]
