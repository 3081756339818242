"""What a search is asked for, and what it reports as it goes."""

from dataclasses import dataclass
from math import log
from typing import NamedTuple

from flint import fmpq

from exactpaths.graphs.paths import Path
from exactpaths.matrices.floating import split


@dataclass(frozen=True)
class Request:
    """`ends` of None means any two vertices, from the earlier to the later."""

    ends: tuple[int, int] | None
    top: int
    min_edges: int
    max_edges: int

    def accepts(self, path: Path) -> bool:
        arrived = path[-1] == self.ends[1] if self.ends else path[0] < path[-1]
        return arrived and self.min_edges < len(path) <= self.max_edges + 1


class Step(NamedTuple):
    """No whole path of this or a later step has a weight whose logarithm is above `bound`."""

    bound: float
    path: Path
    is_whole: bool


def log_above(value: fmpq) -> float:
    """The logarithm, raised by more than its own rounding and that of the sums it enters."""
    mantissa, exponent = split(value)
    logarithm = log(mantissa) + exponent * log(2)
    return logarithm + 1e-9 + 1e-11 * abs(logarithm)
