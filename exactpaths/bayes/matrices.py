"""The concentration matrix of a network. Its inverse follows from the regressions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flint import fmpq, fmpq_mat

from exactpaths.matrices.definite import Scalar
from exactpaths.matrices.rational import BLOCK_DIGITS, RationalMatrix


@dataclass(frozen=True)
class Equations:
    """Each node's coefficients by parent and its error variance, in any field."""

    slopes: Sequence[Mapping[int, Scalar]]
    variances: Sequence[Scalar]
    rank: Mapping[int, int]
    """Each node's place in a topological order."""
    _known: dict[tuple[int, int], Scalar] = field(default_factory=dict)

    def concentration(self) -> list[dict[int, Scalar]]:
        """(I − B)ᵀD⁻¹(I − B)."""
        rows: list[dict[int, Scalar]] = [defaultdict(int) for _ in self.slopes]
        for v, variance in enumerate(self.variances):
            terms = [(v, 1), *((u, -slope) for u, slope in self.slopes[v].items())]
            for u, one in terms:
                for w, other in terms:
                    rows[u][w] += one * other / variance
        return rows

    def covariance(self, u: int, v: int) -> Scalar:
        """If u is no descendant of v, σ_uv = Σ β_pv σ_up over v's parents, plus d_v if u is v."""
        known, pending = self._known, [wanted := self._ordered(u, v)]
        while wanted not in known:
            u, v = pending[-1]
            terms = {self._ordered(u, parent): slope for parent, slope in self.slopes[v].items()}
            if missing := [pair for pair in terms if pair not in known]:
                pending += missing
            elif pending.pop() not in known:
                own = self.variances[v] * int(u == v)
                known[u, v] = sum((slope * known[pair] for pair, slope in terms.items()), own)
        return known[wanted]

    def _ordered(self, u: int, v: int) -> tuple[int, int]:
        return (u, v) if self.rank[u] <= self.rank[v] else (v, u)


class NetworkMatrix(RationalMatrix):
    """Fitted entries have long and unlike denominators, which make K slow to invert."""

    def __init__(self, equations: Equations) -> None:
        super().__init__(equations.concentration())
        self._equations = equations
        self._bits = sum(b.height_bits() for row in equations.slopes for b in row.values())

    def inverse_block(self, vertices: Sequence[int]) -> list[list[fmpq]]:
        BLOCK_DIGITS.check(len(vertices) ** 2 * self._bits * 3 // 10)
        return [[self._equations.covariance(u, v) for v in vertices] for u in vertices]

    def inverse_minor(self, vertices: Sequence[int]) -> fmpq:
        # Past this size, a cofactor of K is quicker than a determinant of Σ's longer entries.
        if len(vertices) ** 2 > 3 * self.size:
            return super().inverse_minor(vertices)
        return fmpq_mat(self.inverse_block(vertices)).det()
