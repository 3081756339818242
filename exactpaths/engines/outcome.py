"""The five verdicts, and what comes with one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NoReturn

from exactpaths.errors import Error


class Verdict(StrEnum):
    PROVED = "proved"
    BOUNDED = "bounded"
    TESTED = "tested"
    REFUTED = "refuted"
    UNTESTED = "untested"

    def __bool__(self) -> NoReturn:
        raise Error('A verdict is neither true nor false; compare it, as in verdict == "proved".')


@dataclass(frozen=True)
class Finding:
    """A verdict with its evidence, in a few words that a statistician can read."""

    verdict: Verdict
    evidence: str
    instances: int = 0
    """How many exact instances met the hypotheses."""
    max_vertices: int | None = None
    """For `bounded`, the size up to which every graph is covered."""
