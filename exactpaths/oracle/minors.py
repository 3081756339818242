"""Minors and the inverse of a matrix of doubles, in balls or in rationals."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat
from numpy.typing import NDArray

Doubles = NDArray[np.float64]
# A ball or a rational.
Number = Any
Rows = dict[int, dict[int, Number]]

# Up to this size, one call to FLINT is quicker than looking for sparsity.
_SMALL = 10


class Minors:
    """A symmetric matrix K whose entries become numbers through `number`, with no rounding."""

    def __init__(self, K: Doubles, number: Callable[[float], Number], matrix: Any) -> None:
        self.K, self.size, self.number, self._matrix = K, len(K), number, matrix
        self.entries: list[list[float]] = K.tolist()

    @cached_property
    def neighbours(self) -> list[list[int]]:
        return [[v for v in row.nonzero()[0].tolist() if v != u] for u, row in enumerate(self.K)]

    def minor(self, vertices: Sequence[int]) -> Number:
        if self._is_dense(vertices):
            return self._block(vertices).det()
        steps, _, core = self._eliminate(vertices)
        return prod((pivot for _, pivot, _ in steps), start=core.det())

    def inverse(self) -> list[Number]:
        """The entries of Σ, row by row. Eliminated vertices come back by Takahashi's recurrence."""
        every = range(self.size)
        if self._is_dense(every):
            return list(self._block(every).inv().entries())
        steps, known, core = self._eliminate(every)
        zero = self.number(0.0)
        Sigma = [[zero] * self.size for _ in range(self.size)]
        for u, row in zip(known, core.inv().tolist() if known else [], strict=True):
            for v, entry in zip(known, row, strict=True):
                Sigma[u][v] = entry
        for v, pivot, slopes in reversed(steps):
            for w in known:
                Sigma[v][w] = Sigma[w][v] = sum([b * Sigma[u][w] for u, b in slopes], zero)
            Sigma[v][v] = 1 / pivot + sum([b * Sigma[u][v] for u, b in slopes], zero)
            known.append(v)
        return [entry for row in Sigma for entry in row]

    def _is_dense(self, vertices: Sequence[int]) -> bool:
        return len(vertices) <= _SMALL or bool(np.count_nonzero(self.K) > self.size**2 / 2)

    def _block(self, vertices: Sequence[int]) -> Any:
        entries = self.entries
        return self._matrix([[entries[u][v] for v in vertices] for u in vertices])

    def _eliminate(self, vertices: Sequence[int]) -> tuple[list[Any], list[int], Any]:
        """Eliminate vertices with at most two neighbours, which never adds to the edges.

        Gives each with its pivot and its slopes on its neighbours; then the vertices that are
        left, and their Schur complement.
        """
        number, entries, inside = self.number, self.entries, set(vertices)
        rows: Rows = {
            u: {v: number(entries[u][v]) for v in (u, *self.neighbours[u]) if v in inside}
            for u in vertices
        }
        steps, waiting = [], list(vertices)
        while waiting:
            v = waiting.pop()
            if v in rows and len(rows[v]) <= 3:
                row = rows.pop(v)
                pivot = row.pop(v)
                slopes = [(u, -rows[u].pop(v) / pivot) for u in row]
                for u, slope in slopes:
                    for w, entry in row.items():
                        rows[u][w] = rows[u].get(w, 0) + slope * entry
                steps.append((v, pivot, slopes))
                waiting += row
        return steps, list(rows), self._matrix([[rows[u].get(v, 0) for v in rows] for u in rows])


def correctly_rounded(K: Doubles, compute: Callable[[Minors], Iterable[Number]]) -> list[float]:
    """The nearest doubles to the true values: from balls whose ends round alike, or exactly."""
    for bits in (128, 512, 1536):
        with ctx.workprec(bits):
            try:
                balls = list(compute(Minors(K, arb, arb_mat)))
            except ZeroDivisionError:
                continue
            upper = [float(ball.upper()) for ball in balls]
            if upper == [float(ball.lower()) for ball in balls]:
                return upper
    return list(map(float, compute(Minors(K, _rational, _rational_matrix))))


def _rational(x: Number) -> fmpq:
    return fmpq(*x.as_integer_ratio()) if isinstance(x, float) else fmpq(x)


def _rational_matrix(rows: list[list[Number]]) -> fmpq_mat:
    return fmpq_mat([list(map(_rational, row)) for row in rows])
