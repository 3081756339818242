"""What a search is asked for, and what it reports as it goes."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context
from math import log, prod
from typing import NamedTuple

from exactpaths.exact import Exact
from exactpaths.graphs.paths import Path
from exactpaths.matrices.rational import RationalMatrix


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


class SearchStep(NamedTuple):
    """No whole path of this or a later step has a weight whose logarithm is above `bound`.

    That leaves out the `log_inflation` of the ends, which all paths share and is slow to find.
    """

    bound: float
    path: Path
    is_whole: bool


def logarithms(value: Exact) -> tuple[float, float]:
    """Bounds on the logarithm, wider than its own rounding and that of the sums it enters."""
    if 1e-300 < (double := float(value)) < 1e300:
        logarithm = log(double)
    else:
        logarithm = float(value.decimal().ln(Context(Emax=MAX_EMAX, Emin=MIN_EMIN)))
    margin = 1e-9 + 1e-11 * abs(logarithm)
    return logarithm - margin, logarithm + margin


def log_inflation(K: RationalMatrix, vertices: Sequence[int]) -> float:
    """A bound above on the logarithm of the determinant of their inflated correlations."""
    M = K.digits_first
    diagonal = (M.entry(v, v) for v in vertices)
    return logarithms(M.value(prod(diagonal, start=M.inverse_minor(vertices))))[1]
