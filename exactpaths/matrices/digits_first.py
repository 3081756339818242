"""A rational matrix whose results are bounded first, and computed exactly only on demand."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
from flint import arb, arb_mat, fmpq

from exactpaths.errors import TooLarge
from exactpaths.exact import Exact
from exactpaths.matrices.balls import Balls
from exactpaths.matrices.batch import Batch
from exactpaths.matrices.deferred import Deferred
from exactpaths.matrices.definite import Definite, PairFormula, Value, partial_correlation
from exactpaths.matrices.enclosures import Enclosure, Given
from exactpaths.matrices.floating import Array
from exactpaths.matrices.lazy import FIRST_BITS, Lazy
from exactpaths.matrices.residues import elimination_work

# A precision is tried if exact minors are at least this many times longer.
_PRECISIONS, _EXACT_RATIO = (256, 1024, 4096), 8
# Exact values are affordable up to about ten seconds of elimination, and this many digits in all.
_AFFORDABLE_WORK, _AFFORDABLE_DIGITS = 4_000_000_000, 5_000_000
# Any number of values this short cost little more than printing their digits does.
_SHORT_DIGITS = 600
# A determinant of more vertices than this is quicker exactly, if the rows of the matrix have so few
# entries and bits.
_LARGE_MINOR, _SPARSE_DEGREE, _ROW_BITS = 60, 6, 200
# Its work in balls grows as the cube of its size, and exactly as this times the square of K's.
_BALL_COST = 10
# Formulas are evaluated for this many pairs at a time, which fit in the processor's cache.
_PAIRS = 8192
_REMEMBERED = 100_000


class Basis(Protocol):
    """The matrix of short entries that exact values come from."""

    @property
    def support(self) -> tuple[int, ...]: ...
    @property
    def bits(self) -> int: ...


class DigitsFirst(Definite[Lazy | fmpq]):
    """Its scalars are `Lazy` and its values `Deferred`. `K` and `Sigma` enclose the `exact` one."""

    def __init__(self, exact: Definite[fmpq], K: Enclosure, Sigma: Enclosure, basis: Basis) -> None:
        self._exact, self._K, self._Sigma, self._basis = exact, K, Sigma, basis
        self.size = exact.size
        self._leaves: dict[Hashable, Lazy] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return getattr, (self._exact, "digits_first")

    @property
    def support(self) -> tuple[int, ...]:  # type: ignore[override]
        return self._exact.support

    @cached_property
    def precisions(self) -> tuple[int, ...]:
        return FIRST_BITS, *(bits for bits in _PRECISIONS if _EXACT_RATIO * bits < self._basis.bits)

    @property
    def settles_ties(self) -> bool:
        return self._exact.has_quick_inverse or self.is_affordable(1)

    def is_affordable(self, count: float) -> bool:
        digits = self._basis.bits * 3 // 10
        if digits <= _SHORT_DIGITS:
            return True
        return count * digits <= _AFFORDABLE_DIGITS and self._work <= _AFFORDABLE_WORK

    @cached_property
    def _work(self) -> float:
        try:
            return elimination_work(self._basis.support, self._basis.bits)
        except TooLarge:
            return np.inf

    def entry(self, u: int, v: int) -> Lazy:
        return self._entry(self._K, self._exact.entry, u, v)

    def inverse_entry(self, u: int, v: int) -> Lazy:
        if not self.component_of[u] >> v & 1:  # Bounds could never show this zero.
            return Lazy.of(self, 0)
        return self._entry(self._Sigma, self._exact.inverse_entry, u, v)

    def _entry(self, matrix: Enclosure, exact: Callable[[int, int], fmpq], u: int, v: int) -> Lazy:
        # Formulas that run over many pairs keep the first vertex fixed, so it gives the column.
        def enclose(bits: int) -> arb:
            return matrix.block([v], [u], bits)[0][0]

        return self._leaf((matrix, u, v), enclose, lambda: exact(u, v))

    def _leaf(
        self, key: Hashable, enclose: Callable[[int], arb], compute: Callable[[], fmpq]
    ) -> Lazy:
        """Paths share edges and sets of vertices, and so the work of finding them."""
        if (leaf := self._leaves.get(key)) is None:
            if len(self._leaves) > _REMEMBERED:
                self._leaves.clear()
            leaf = self._leaves[key] = Lazy(self, enclose, compute)
        return leaf

    def inverse_block(self, vertices: Sequence[int]) -> list[list[Lazy | fmpq]]:
        return [[self.inverse_entry(u, v) for v in vertices] for u in vertices]

    def minor(self, vertices: Sequence[int]) -> Lazy:
        return self._minor(self._K, self._exact.minor, vertices)

    def inverse_minor(self, vertices: Sequence[int]) -> Lazy:
        return self._minor(self._Sigma, self._exact.inverse_minor, vertices)

    def _minor(
        self, matrix: Enclosure, exact: Callable[[Sequence[int]], fmpq], vertices: Sequence[int]
    ) -> Lazy:
        if not vertices:
            return Lazy.of(self, 1)
        chosen = tuple(sorted(vertices))

        def enclose(bits: int) -> arb:
            is_large = len(chosen) > _LARGE_MINOR and len(chosen) ** 3 > _BALL_COST * self.size**2
            if is_large and _is_light(self._basis):
                return arb(exact(chosen))
            return arb_mat(matrix.block(chosen, chosen, bits)).det()

        return self._leaf((matrix, chosen), enclose, lambda: exact(chosen))

    def vanishing(self, x: int, y: int, u: Array, v: Array) -> Array:
        return self._exact.vanishing(x, y, u, v)

    def submatrix(self, vertices: Sequence[int]) -> Definite:
        return self._exact.submatrix(vertices).digits_first

    def marginal(self, vertices: Sequence[int]) -> Definite:
        return self._exact.marginal(vertices).digits_first

    def scalar(self, value: object) -> fmpq:
        return self._exact.scalar(value)

    def sign(self, scalar: Lazy | fmpq | int) -> int:
        return scalar.sign() if isinstance(scalar, Lazy) else self._exact.sign(scalar)

    def value(self, scalar: Lazy | fmpq | int, under_root: Lazy | fmpq | int = 1) -> Value:
        if not isinstance(scalar, Lazy) and not isinstance(under_root, Lazy):
            return self._exact.value(scalar, under_root)
        operands = Lazy.of(self, scalar), Lazy.of(self, under_root)
        return Deferred(Lazy(self, _times_root, self._exact.value, *operands))

    def values(self, formula: PairFormula, u: Array, v: Array) -> Batch:
        return self.batch(formula, u, v)

    def doubles_at(self, formula: PairFormula, u: Array, v: Array) -> Array:
        return self.batch(formula, u, v).doubles()

    def close_doubles_at(self, formula: PairFormula, u: Array, v: Array) -> Array:
        return self.batch(formula, u, v).close_doubles()

    def weak_pairs(self, bound: Exact) -> tuple[Array, Array]:
        """Those whose partial correlation is smaller than the bound, roughly largest first."""
        u, v = np.nonzero(np.triu(self._K.may_be_below(float(bound)), 1))
        places = self.batch(partial_correlation, u, v).below(bound)
        return u[places], v[places]

    def maybe_zero(self, u: Array, v: Array) -> list[tuple[int, int]]:
        """The pairs at which the first three precisions do not tell K from zero."""
        balls = self._K.balls(u, v)
        unsure = ~(np.abs(balls.high) > 2 * balls.radius)
        pairs = list(zip(u[unsure].tolist(), v[unsure].tolist(), strict=True))
        for bits in self.precisions[1:3]:
            pairs = [pair for pair in pairs if self.entry(*pair).ball(bits).contains(0)]
        return pairs

    def batch(self, formula: PairFormula, u: Array, v: Array) -> Batch:
        arrays, parts = _Arrays(self._K, self._Sigma), np.empty((3, len(u)))
        with np.errstate(all="ignore"):
            for start in range(0, len(u), _PAIRS):
                some = slice(start, start + _PAIRS)
                found = formula(arrays, u[some], v[some])
                parts[:, some] = found.high, found.low, found.radius
        # A short decimal lies within every ball around it, so only its exact value settles it.
        is_at_hand = all(isinstance(matrix, Given) for matrix in arrays.used)
        K: Definite = self._exact if is_at_hand else self
        return Batch(Balls(*parts), lambda i: formula(K, int(u[i]), int(v[i])), self)


def _times_root(scalar: arb, under_root: arb) -> arb:
    return scalar * under_root.sqrt()


def _is_light(basis: Basis) -> bool:
    size, entries = len(basis.support), sum(map(int.bit_count, basis.support))
    return entries <= _SPARSE_DEGREE * size and basis.bits <= _ROW_BITS * size


class _Arrays:
    """The `Entries` of a matrix as balls, at arrays of vertices."""

    def __init__(self, K: Enclosure, Sigma: Enclosure) -> None:
        self._K, self._Sigma = K, Sigma
        self.used: set[Enclosure] = set()

    def entry(self, u: Array | int, v: Array | int) -> Balls:
        self.used.add(self._K)
        return self._K.balls(np.asarray(u), np.asarray(v))

    def inverse_entry(self, u: Array | int, v: Array | int) -> Balls:
        self.used.add(self._Sigma)
        return self._Sigma.balls(np.asarray(u), np.asarray(v))

    def inverse_minor(self, vertices: Sequence[Array]) -> Balls:
        """For an edge, which is the only set that comes in arrays."""
        (u, v), Sigma = vertices, self.inverse_entry
        covariance = Sigma(u, v)
        return Sigma(u, u) * Sigma(v, v) - covariance * covariance

    def value(self, scalar: Balls, under_root: Balls | int = 1) -> Balls:
        return scalar * under_root.sqrt() if isinstance(under_root, Balls) else scalar
