"""Minors and the inverse of a matrix of doubles, in balls or in rationals."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from math import isqrt, prod
from typing import NamedTuple, Protocol, SupportsFloat, cast

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

# Up to this size, one call to FLINT is quicker than looking for sparsity.
_SMALL = 10


class Unrounded(SupportsFloat, Protocol):
    """A ball or a rational."""

    def __add__(self, other: Unrounded, /) -> Unrounded: ...
    def __mul__(self, other: Unrounded, /) -> Unrounded: ...
    def __truediv__(self, other: Unrounded, /) -> Unrounded: ...
    def __neg__(self) -> Unrounded: ...


class FlintMatrix(Protocol):
    """FLINT's matrix of balls or of rationals."""

    def det(self) -> Unrounded: ...
    def inv(self) -> FlintMatrix: ...
    def entries(self) -> list[Unrounded]: ...
    def tolist(self) -> list[list[Unrounded]]: ...


class NumberKind(NamedTuple):
    """What differs between balls and rationals."""

    number: Callable[[float], Unrounded]
    matrix: Callable[[Sequence[Sequence[float | Unrounded]]], FlintMatrix]
    over_root: Callable[[Unrounded, Unrounded], Unrounded]
    """a / √b. This must be the last step, since a rational only rounds as the true value does."""


class Elimination(NamedTuple):
    vertex: int
    pivot: Unrounded
    slopes: list[tuple[int, Unrounded]]
    """Those of the vertex's regression on its remaining neighbours."""


class UnroundedMatrix:
    """A symmetric matrix of doubles K, on which nothing is computed with an unknown error."""

    def __init__(self, K: Doubles, arithmetic: NumberKind) -> None:
        self.K, self.size, self._arithmetic = K, len(K), arithmetic
        self.number, self.over_root = arithmetic.number, arithmetic.over_root
        self.entries: list[list[float]] = K.tolist()

    @cached_property
    def neighbours(self) -> list[list[int]]:
        return [[v for v in row.nonzero()[0].tolist() if v != u] for u, row in enumerate(self.K)]

    def minor(self, vertices: Sequence[int]) -> Unrounded:
        if self._is_dense(vertices):
            return self._block(vertices).det()
        steps, _, core = self._eliminate(vertices)
        return prod((pivot for _, pivot, _ in steps), start=core.det())

    def inverse(self) -> list[Unrounded]:
        """The entries of Σ, row by row. Eliminated vertices come back by Takahashi's recurrence."""
        every = range(self.size)
        if self._is_dense(every):
            return list(self._block(every).inv().entries())
        steps, known, core = self._eliminate(every)
        zero, one = self.number(0.0), self.number(1.0)
        Sigma = [[zero] * self.size for _ in range(self.size)]
        for u, row in zip(known, core.inv().tolist() if known else [], strict=True):
            for v, entry in zip(known, row, strict=True):
                Sigma[u][v] = entry
        for v, pivot, slopes in reversed(steps):
            for w in known:
                Sigma[v][w] = Sigma[w][v] = sum([b * Sigma[u][w] for u, b in slopes], zero)
            Sigma[v][v] = one / pivot + sum([b * Sigma[u][v] for u, b in slopes], zero)
            known.append(v)
        return [entry for row in Sigma for entry in row]

    def _is_dense(self, vertices: Sequence[int]) -> bool:
        return len(vertices) <= _SMALL or bool(np.count_nonzero(self.K) > self.size**2 / 2)

    def _block(self, vertices: Sequence[int]) -> FlintMatrix:
        entries = self.entries
        return self._arithmetic.matrix([[entries[u][v] for v in vertices] for u in vertices])

    def _eliminate(
        self, vertices: Sequence[int]
    ) -> tuple[list[Elimination], list[int], FlintMatrix]:
        """Eliminate vertices with at most two neighbours, which never adds to the edges.

        Returns the eliminations, the vertices that are left, and their Schur complement.
        """
        number, entries, inside = self.number, self.entries, set(vertices)
        rows = {
            u: {v: number(entries[u][v]) for v in (u, *self.neighbours[u]) if v in inside}
            for u in vertices
        }
        steps, waiting, zero = [], list(vertices), number(0.0)
        while waiting:
            v = waiting.pop()
            if v in rows and len(rows[v]) <= 3:
                row = rows.pop(v)
                pivot = row.pop(v)
                slopes = [(u, -rows[u].pop(v) / pivot) for u in row]
                for u, slope in slopes:
                    for w, entry in row.items():
                        rows[u][w] = rows[u].get(w, zero) + slope * entry
                steps.append(Elimination(v, pivot, slopes))
                waiting += row
        core = self._arithmetic.matrix([[rows[u].get(v, zero) for v in rows] for u in rows])
        return steps, list(rows), core


def correctly_rounded(
    K: Doubles, compute: Callable[[UnroundedMatrix], Iterable[Unrounded]]
) -> list[float]:
    """The nearest doubles to the true values: from balls whose ends round alike, or exactly."""
    for bits in (128, 512, 1536):
        with ctx.workprec(bits):
            try:
                balls = cast("list[arb]", list(compute(UnroundedMatrix(K, _BALLS))))
            except ZeroDivisionError:
                continue
            upper = [float(ball.upper()) for ball in balls]
            if upper == [float(ball.lower()) for ball in balls]:
                return upper
    return list(map(float, compute(UnroundedMatrix(K, _RATIONALS))))


def _ball_over_root(a: arb, b: arb) -> arb:
    return a * b.rsqrt()


def _rational(x: float | fmpq) -> fmpq:
    return fmpq(*x.as_integer_ratio()) if isinstance(x, float) else fmpq(x)


def _rational_matrix(rows: list[list[float | fmpq]]) -> fmpq_mat:
    return fmpq_mat([list(map(_rational, row)) for row in rows])


def _rational_over_root(a: fmpq, b: fmpq) -> fmpq:
    """The first 64 bits or more of a / √b, and one more bit that is set if any others follow."""
    square = a * a / b
    p, q = int(square.p), int(square.q)
    shift = 64 + max(0, q.bit_length() - p.bit_length())
    root = isqrt((p << 2 * shift) // q)
    inexact = root * root * q != p << 2 * shift
    size = fmpq(2 * root + inexact, 2 << shift)
    return -size if a < 0 else size


# FLINT's stubs accept only operands of the same kind, which the protocols above cannot say.
_BALLS = NumberKind(arb, arb_mat, _ball_over_root)  # type: ignore[arg-type]
_RATIONALS = NumberKind(_rational, _rational_matrix, _rational_over_root)  # type: ignore[arg-type]
