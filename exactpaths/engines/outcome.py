"""The five verdicts, and what comes with one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NoReturn

from exactpaths.errors import Error

_NO_TRUTH = 'A verdict is neither true nor false; compare it, as in verdict == "proved".'


class Verdict(StrEnum):
    """What is known of a statement. It compares with its name, and is neither true nor false.

    "proved" holds for every graph, "bounded" for every graph up to a size, and "tested" in the
    instances that were tried. "refuted" has a counterexample. "untested" means that no instance
    met the hypotheses.

    Examples
    --------
    >>> ep.prove("IF(A) >= 1").verdict == "proved"
    True
    """

    PROVED = "proved"
    BOUNDED = "bounded"
    TESTED = "tested"
    REFUTED = "refuted"
    UNTESTED = "untested"

    def __bool__(self) -> NoReturn:
        raise Error(_NO_TRUTH)

    def __repr__(self) -> str:
        return repr(self.value)

    def meets(self, expected: "Verdict") -> bool:
        """Whether this is the verdict expected, or one that says more for the statement.

        Parameters
        ----------
        expected
            The other verdict.

        Examples
        --------
        >>> ep.Verdict.PROVED.meets(ep.Verdict.TESTED), ep.Verdict.TESTED.meets(ep.Verdict.BOUNDED)
        (True, False)
        """
        if self in STRENGTHS and expected in STRENGTHS:
            return STRENGTHS.index(self) <= STRENGTHS.index(expected)
        return self == expected


# The verdicts in favour of a statement, from the strongest.
STRENGTHS = (Verdict.PROVED, Verdict.BOUNDED, Verdict.TESTED)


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
