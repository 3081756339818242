"""The concentration matrix of a network. Its inverse follows from the regressions."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, Generic

import numpy as np
from flint import fmpq, fmpq_mat

from exactpaths.bayes.trek_separation import bottlenecks
from exactpaths.graphs.paths import mask_of, members
from exactpaths.graphs.separation import spread
from exactpaths.matrices.definite import N
from exactpaths.matrices.floating import Array
from exactpaths.matrices.rational import BLOCK_DIGITS, RationalMatrix

# With entries of up to so many bits, as typed coefficients give, K is quick to eliminate.
_SHORT_ROW = 500
# Conditioning past this would take over 20 seconds, so it is left to elimination and its limits.
_MOST_WORK = 2_000_000_000


@dataclass(frozen=True)
class Equations(Generic[N]):
    """Each node's coefficients by parent and its error variance, in any field."""

    slopes: Sequence[Mapping[int, N]]
    variances: Sequence[N]
    rank: Mapping[int, int]
    """Each node's place in a topological order."""
    check: Callable[[Any, Iterable[Any]], None] = lambda newest, held: None
    """May refuse the values that are held, as they grow."""
    _effects: dict[int, dict[int, N | int]] = field(default_factory=dict)
    _columns: dict[int, dict[int, N]] = field(default_factory=dict)

    def concentration(self) -> list[dict[int, N]]:
        """(I − B)ᵀD⁻¹(I − B)."""
        rows: list[dict[int, N]] = [{} for _ in self.slopes]
        for v, variance in enumerate(self.variances):
            terms = [(v, variance / variance), *((u, -b) for u, b in self.slopes[v].items())]
            for u, one in terms:
                for w, other in terms:
                    rows[u][w] = one * other / variance + rows[u].get(w, 0)
        return rows

    def among(self, nodes: Sequence[int]) -> "Equations[N]":
        """Those of an ancestral set, whose nodes become 0, 1, ... in this order."""
        place = {v: i for i, v in enumerate(nodes)}
        slopes = [{place[p]: slope for p, slope in self.slopes[v].items()} for v in nodes]
        rank = {place[v]: self.rank[v] for v in nodes}
        return Equations(slopes, [self.variances[v] for v in nodes], rank, self.check)

    def covariance(self, u: int, v: int) -> N:
        """σ_uv = Σ β_pu σ_pv over u's parents, plus d_u times the total effect of u on v."""
        u, v = sorted((u, v), key=self.rank.__getitem__)
        effects, column = self.effects(v), self._columns.setdefault(v, {})
        for w in reversed(self._ancestors(u, column)):
            own = self.variances[w] * effects.get(w, 0)
            column[w] = sum((slope * column[p] for p, slope in self.slopes[w].items()), own)
            self.check(column[w], column.values())
        return column[u]

    def effects(self, v: int) -> dict[int, N | int]:
        """The total effect on v of each of its ancestors: a row of (I − B)⁻¹."""
        if v not in self._effects:
            effects: dict[int, N | int] = {v: 1}
            for w in self._ancestors(v):
                for p, slope in self.slopes[w].items():
                    effects[p] = slope * effects[w] + effects.get(p, 0)
                    self.check(effects[p], effects.values())
            self._effects[v] = effects
        return self._effects[v]

    def _ancestors(self, v: int, known: Container[int] = ()) -> list[int]:
        """v and its ancestors, children first. Those in `known`, an ancestral set, are left out."""
        found = () if v in known else spread([v], self.slopes, stop=known)
        return sorted((w for w in found if w not in known), key=self.rank.__getitem__, reverse=True)


class NetworkMatrix(RationalMatrix):
    """Fitted entries have long and unlike denominators, which make K slow to invert."""

    has_quick_inverse = True

    def __init__(self, equations: Equations) -> None:
        super().__init__(equations.concentration())
        self._equations = equations
        self._bits = sum(b.height_bits() for row in equations.slopes for b in row.values())

    def inverse_entry(self, u: int, v: int) -> fmpq:
        return fmpq(self._equations.covariance(u, v))

    def inverse_block(self, vertices: Sequence[int]) -> list[list[fmpq]]:
        BLOCK_DIGITS.check(len(vertices) ** 2 * self._bits * 3 // 10)
        return [[self._equations.covariance(u, v) for v in vertices] for u in vertices]

    def inverse_minor(self, vertices: Sequence[int]) -> fmpq:
        if not self.are_few(len(vertices)):
            return super().inverse_minor(vertices)
        return fmpq_mat(self.inverse_block(vertices)).det()

    def are_few(self, count: int) -> bool:
        """Whether a block of so many of Σ's long entries is quicker than a cofactor of K."""
        return count**2 <= 3 * self.size

    def vanishing(self, x: int, y: int, u: Array, v: Array, given: Set[int] = frozenset()) -> Array:
        first = bottlenecks(self._equations.slopes, x, y, given)
        pairs = zip(map(first.get, u.tolist()), map(first.get, v.tolist()), strict=True)
        return np.array([a == b or a is None or b is None for a, b in pairs], bool)

    def submatrix(self, vertices: Sequence[int]) -> RationalMatrix:
        return self if self._is_everything(vertices) else _GivenMatrix(self, vertices)

    def marginal(self, vertices: Sequence[int]) -> RationalMatrix:
        """Only their ancestors matter, and the moral graph of those shows every zero."""
        ancestors = sorted(spread(vertices, self._equations.slopes))
        if len(ancestors) == self.size:
            return super().marginal(vertices)
        part = NetworkMatrix(self._equations.among(ancestors))
        return part.marginal(np.searchsorted(ancestors, vertices).tolist())


class _GivenMatrix(RationalMatrix):
    """A network's K on the `kept` nodes. Its inverse is their covariance given the others."""

    def __init__(self, network: NetworkMatrix, kept: Sequence[int]) -> None:
        super().__init__(network._block(kept))
        self._network, self._kept = network, np.array(kept, int)
        self._observed = {*range(network.size)} - {*kept}

    def inverse_block(self, vertices: Sequence[int]) -> list[list[fmpq]]:
        if not (border := self._border(vertices)):
            return super().inverse_block(vertices)
        return list(self._conditioned(vertices, border).tolist())

    def inverse_minor(self, vertices: Sequence[int]) -> fmpq:
        if not (border := self._border(vertices)):
            return super().inverse_minor(vertices)
        return self._conditioned(vertices, border).det()

    def _conditioned(self, vertices: Sequence[int], border: list[int]) -> fmpq_mat:
        k, asked = len(border), self._kept.take(vertices).tolist()
        Sigma = self._network.inverse_block(border + asked)
        across = fmpq_mat([row[k:] for row in Sigma[:k]])
        slopes = fmpq_mat([row[:k] for row in Sigma[:k]]).solve(across)
        return fmpq_mat([row[k:] for row in Sigma[k:]]) - across.transpose() * slopes

    def _border(self, vertices: Sequence[int]) -> list[int]:
        """The observed nodes beside the vertices' components, which alone change their covariances.

        There are none if elimination in K is quicker than conditioning on them.
        """
        if self.bits <= _SHORT_ROW * self.size or self._lie_apart(vertices):
            return []
        inside = members(self._components_of(vertices))
        around = mask_of(self._kept[inside].tolist())
        border = [v for v in sorted(self._observed) if self._network.support[v] & around]
        count, network = len(border) + len(vertices), self._network
        return border if network.are_few(count) and count**3 * network._bits <= _MOST_WORK else []

    def vanishing(self, x: int, y: int, u: Array, v: Array) -> Array:
        kept = self._kept
        return self._network.vanishing(kept.item(x), kept.item(y), kept[u], kept[v], self._observed)

    def submatrix(self, vertices: Sequence[int]) -> RationalMatrix:
        if self._is_everything(vertices):
            return self
        return _GivenMatrix(self._network, self._kept.take(vertices).tolist())
