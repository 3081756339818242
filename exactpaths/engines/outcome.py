"""The five verdicts, and what comes with one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NoReturn

from exactpaths.errors import Error

_NO_TRUTH = 'A verdict is neither true nor false; compare it, as in verdict == "proved".'


class Verdict(StrEnum):
    PROVED = "proved"
    BOUNDED = "bounded"
    TESTED = "tested"
    REFUTED = "refuted"
    UNTESTED = "untested"

    def __bool__(self) -> NoReturn:
        raise Error(_NO_TRUTH)

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Finding:
    """A verdict with its evidence, in a few words that a statistician can read."""

    verdict: Verdict
    evidence: str
    instances: int = 0
    """How many exact instances met the hypotheses."""
    max_vertices: int | None = None
    """For `bounded`, the size up to which every graph is covered."""

    def __bool__(self) -> NoReturn:
        raise Error(_NO_TRUTH)
