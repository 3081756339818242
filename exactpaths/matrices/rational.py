"""A definite matrix of rationals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from flint import fmpq, fmpq_mat

from exactpaths.exact import Exact, rational
from exactpaths.graphs.paths import mask_of
from exactpaths.matrices.arithmetic import to_exact, to_fmpq
from exactpaths.matrices.definite import Definite

# Each row's non-zero entries, by column.
SparseRows = Sequence[Mapping[int, fmpq]]


def sparse_rows(rows: Sequence[Sequence[Fraction | int | fmpq]]) -> SparseRows:
    return [
        {v: x if isinstance(x, fmpq) else to_fmpq(x) for v, x in enumerate(row) if x}
        for row in rows
    ]


class RationalMatrix(Definite):
    def __init__(self, rows: SparseRows) -> None:
        """From symmetric rows. Ask `indefinite_part` before relying on definiteness."""
        self.rows, self.size = rows, len(rows)
        self.support = tuple(mask_of(row) & ~(1 << u) for u, row in enumerate(rows))

    def indefinite_part(self) -> list[int]:
        """A small set of vertices on which the matrix is not positive definite; empty if it is."""
        for size in range(1, self.size + 1):
            if self.minor(range(size)) <= 0:
                return list(range(size))
        return []

    def entry(self, u: int, v: int) -> fmpq:
        return self.rows[u].get(v, fmpq())

    def _block(self, vertices: Sequence[int]) -> fmpq_mat:
        return fmpq_mat([[self.entry(u, v) for v in vertices] for u in vertices])

    @cached_property
    def _inverse(self) -> list[list[fmpq]]:
        return self._block(range(self.size)).inv().tolist()

    def minor(self, vertices: Sequence[int]) -> fmpq:
        return self._block(vertices).det()

    def inverse_block(self, vertices: Sequence[int]) -> list[list[fmpq]]:
        return [[self._inverse[u][v] for v in vertices] for u in vertices]

    def inverse_minor(self, vertices: Sequence[int]) -> fmpq:
        return fmpq_mat(self.inverse_block(vertices)).det()

    def submatrix(self, vertices: Sequence[int]) -> RationalMatrix:
        return RationalMatrix(sparse_rows(self._block(vertices).tolist()))

    def marginal(self, vertices: Sequence[int]) -> RationalMatrix:
        return RationalMatrix(sparse_rows(fmpq_mat(self.inverse_block(vertices)).inv().tolist()))

    def scalar(self, value: object) -> fmpq:
        return to_fmpq(rational(value))

    def sign(self, scalar: fmpq) -> int:
        return (scalar > 0) - (scalar < 0)

    def value(self, scalar: fmpq, under_root: fmpq | int = 1) -> Exact:
        exact = to_exact(fmpq(scalar))
        return exact if under_root == 1 else exact * to_exact(fmpq(under_root)).sqrt()
