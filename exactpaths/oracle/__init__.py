"""Checks of floating-point code, in any language, against correctly rounded true values."""

from exactpaths.oracle.cases import Case, expected
from exactpaths.oracle.checking import assert_case, assert_passes, check
from exactpaths.oracle.command import Command
from exactpaths.oracle.families import FAMILIES
from exactpaths.oracle.implementations import Answers
from exactpaths.oracle.judging import Result
from exactpaths.oracle.report import Report
from exactpaths.oracle.truth import QUANTITIES
from exactpaths.oracle.vector_file import Vectors, vectors

__all__ = [
    "FAMILIES",
    "QUANTITIES",
    "Answers",
    "Case",
    "Command",
    "Report",
    "Result",
    "Vectors",
    "assert_case",
    "assert_passes",
    "check",
    "expected",
    "vectors",
]
