"""Matrices of the statement language, computed from their definitions over any arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any

from exactpaths.exact import Exact

Entry = Any
Number = Any
Rows = Sequence[Sequence[Entry]]


class Undefined(Exception):
    """A term has no value on this instance, which the statement therefore does not speak of."""


class Arithmetic:
    """What terms are computed in. This one uses `Fraction` entries and `Exact` numbers.

    Entries form a field. Numbers hold the entries and their square roots, and have `+ - * /`,
    unary minus and integer powers. Subclasses bring FLINT's rationals, doubles or polynomials.
    """

    def entry(self, value: Fraction | int) -> Entry:
        return Fraction(value)

    def number(self, entry: Entry) -> Number:
        return Exact(entry)

    def sqrt(self, number: Number) -> Number:
        return number.sqrt()

    def sign(self, number: Number) -> int:
        return int(number.sign())

    def is_zero(self, number: Number) -> bool:
        return not number

    def integer(self, number: Number) -> int | None:
        return int(number) if number == int(number) else None

    def schur(self, rows: Rows, count: int) -> Rows:
        """What is left of a definite matrix after eliminating its first `count` variables."""
        for _ in range(count):
            (pivot, *top), *rest = rows
            rows = [
                [a - ratio * b for a, b in zip(row[1:], top, strict=True)]
                for row in rest
                for ratio in [row[0] / pivot]
            ]
        return rows

    def det(self, rows: Rows) -> Entry:
        result = self.entry(1)
        while rows:
            result, rows = result * rows[0][0], self.schur(rows, 1)
        return result

    def inv(self, rows: Rows) -> Rows:
        # Eliminating M from [[M, I], [-I, 0]] leaves the inverse of M.
        size = len(rows)
        unit = [[self.entry(int(i == j)) for j in range(size)] for i in range(size)]
        top = [[*row, *ones] for row, ones in zip(rows, unit, strict=True)]
        bottom = [[-one for one in ones] + [self.entry(0)] * size for ones in unit]
        return self.schur(top + bottom, size)


class Matrix:
    """A positive definite matrix on some vertices, with entries rows[i][j]·√(scales[i]·scales[j]).

    Holding the scales apart keeps square roots out of eliminations. Derived matrices are kept,
    as one model serves many assignments.
    """

    def __init__(
        self,
        arithmetic: Arithmetic,
        index: Sequence[int],
        rows: Rows,
        scales: Sequence[Entry] | None = None,
    ) -> None:
        self.arithmetic, self.index, self.rows, self.scales = arithmetic, tuple(index), rows, scales
        self._place = {v: i for i, v in enumerate(index)}
        self._derived: dict[object, Any] = {}

    def _kept(self, key: object, compute: Callable[[], Any]) -> Any:
        if key not in self._derived:
            self._derived[key] = compute()
        return self._derived[key]

    def places(self, vertices: Iterable[int]) -> list[int]:
        try:
            return [self._place[v] for v in vertices]
        except KeyError:
            raise Undefined("a vertex lies outside the index of a matrix") from None

    def _block(self, places: list[int]) -> Rows:
        return [[self.rows[i][j] for j in places] for i in places]

    def _on(self, places: list[int], rows: Rows) -> Matrix:
        scales = self.scales and [self.scales[i] for i in places]
        return Matrix(self.arithmetic, [self.index[i] for i in places], rows, scales)

    def entry(self, u: int, v: int) -> Number:
        def compute() -> Number:
            i, j = self.places((u, v))
            number = self.arithmetic.number
            if self.scales is None:
                return number(self.rows[i][j])
            if i == j:
                return number(self.rows[i][i] * self.scales[i])
            root = self.arithmetic.sqrt(number(self.scales[i] * self.scales[j]))
            return number(self.rows[i][j]) * root

        return self._kept((u, v), compute)

    def submatrix(self, vertices: frozenset[int]) -> Matrix:
        def compute() -> Matrix:
            places = self.places(sorted(vertices))
            return self if len(places) == len(self.index) else self._on(places, self._block(places))

        matrix: Matrix = self._kept(vertices, compute)
        return matrix

    def given(self, vertices: frozenset[int]) -> Matrix:
        """The Schur complement, on the rest of the index."""

        def compute() -> Matrix:
            gone = self.places(sorted(vertices))
            kept = [i for i, v in enumerate(self.index) if v not in vertices]
            return self._on(kept, self.arithmetic.schur(self._block(gone + kept), len(gone)))

        matrix: Matrix = self._kept(("given", vertices), compute) if vertices else self
        return matrix

    @cached_property
    def det(self) -> Number:
        result = self.arithmetic.det(self.rows)
        for scale in self.scales or ():
            result = result * scale
        return self.arithmetic.number(result)

    @cached_property
    def inv(self) -> Matrix:
        scales = self.scales and [self.arithmetic.entry(1) / scale for scale in self.scales]
        inverse = Matrix(self.arithmetic, self.index, self.arithmetic.inv(self.rows), scales)
        inverse.inv = self
        return inverse

    @cached_property
    def corr(self) -> Matrix:
        scales = [self.arithmetic.entry(1) / row[i] for i, row in enumerate(self.rows)]
        return Matrix(self.arithmetic, self.index, self.rows, scales)

    @cached_property
    def inflated(self) -> Matrix:
        scales = [row[i] for i, row in enumerate(self.inv.rows)]
        return Matrix(self.arithmetic, self.index, self.rows, scales)

    def scaled(self, delta: tuple[Entry, ...]) -> Matrix:
        def compute() -> Matrix:
            rows = [
                [delta[u] * entry * delta[v] for v, entry in zip(self.index, row, strict=True)]
                for u, row in zip(self.index, self.rows, strict=True)
            ]
            return Matrix(self.arithmetic, self.index, rows, self.scales)

        # A matrix belongs to one evaluator, and so meets one delta.
        matrix: Matrix = self._kept("scaled", compute)
        return matrix

    def partial(self, u: int, v: int) -> Number:
        """A partial correlation of this covariance matrix; zero on the diagonal."""
        entry = self.inv.corr.entry(u, v)
        return entry - entry if u == v else -entry

    def weight(self, path: Sequence[int]) -> Number:
        """Equation (2) of the path-weights paper, with this matrix's inverse for K."""
        self.places(path)
        K = self.inv
        weight = K.submatrix(frozenset(K.index).difference(path)).det / K.det
        for u, v in pairwise(path):
            weight = weight * -K.entry(u, v)
        return weight
