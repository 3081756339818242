"""A rational matrix in doubles, with proven bounds on what rounding can do to it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import ldexp
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from exactpaths.matrices.approximate import approximate_inverse, cholesky_in_place
from exactpaths.matrices.products import SparsityPattern

Array = NDArray[Any]

ROUNDOFF = 2.0**-53
ENTRY_ERROR = 8 * ROUNDOFF
"""The relative error of a partial correlation as `UnitDiagonal` holds it."""
_VECTORISED_MINORS = 16


def split(value: fmpq) -> tuple[float, int]:
    """(m, e) with m·2**e the value correctly rounded, and e even; nothing overflows."""
    above, below = int(value.p), int(value.q)
    exponent = (above.bit_length() - below.bit_length()) & ~1
    return (above << max(0, -exponent)) / (below << max(0, exponent)), exponent


def _split_doubles(values: Array) -> Array:
    exponents = np.frexp(values)[1] & ~1
    return np.array([np.ldexp(values, -exponents), exponents])


def adjacency(masks: Sequence[int]) -> Array:
    """Bit masks as a square array of truth values."""
    width = (len(masks) + 7) // 8
    packed = np.frombuffer(b"".join(mask.to_bytes(width, "little") for mask in masks), np.uint8)
    return np.unpackbits(packed.reshape(-1, width), 1, len(masks), "little").view(bool)


def masks_of(present: Array) -> tuple[int, ...]:
    return tuple(int.from_bytes(row, "little") for row in np.packbits(present, 1, "little"))


class UnitDiagonal:
    """I − R: a matrix with a positive diagonal, scaled to a unit one.

    Each edge is listed in both directions, sorted by tail, with |r| = mantissa·2**exponent and
    the mantissa in [1/2, 1).
    """

    def __init__(self, u: Array, v: Array, entries: Array, diagonal: Array) -> None:
        """From the entries at u < v and the diagonal, each as the two rows that `split` gives."""
        (mantissas, exponents), (diagonal, powers), size = entries, diagonal, diagonal.shape[1]
        roots = np.sqrt(diagonal)
        mantissas, carried = np.frexp(mantissas / (roots[u] * roots[v]))
        exponents = (exponents - (powers[u] + powers[v]) / 2).astype(int) + carried
        self.size, self.matrix = size, np.eye(size)
        # No definite matrix has an entry above 1, so cutting such entries short changes no verdict.
        self.matrix[u, v] = self.matrix[v, u] = np.ldexp(mantissas, exponents.clip(-2000, 10))
        self._u, self._v, self._mantissas, self._exponents = u, v, mantissas, exponents

    @cached_property
    def _order(self) -> Array:
        u, v, size = self._u, self._v, self.size
        return np.concatenate([u * size + v, v * size + u]).argsort()

    @cached_property
    def tails(self) -> Array:
        return np.concatenate([self._u, self._v]).take(self._order)

    @cached_property
    def heads(self) -> Array:
        return np.concatenate([self._v, self._u]).take(self._order)

    @cached_property
    def mantissas(self) -> Array:
        return np.tile(np.abs(self._mantissas), 2).take(self._order)

    @cached_property
    def exponents(self) -> Array:
        return np.tile(self._exponents, 2).take(self._order)

    @cached_property
    def starts(self) -> Array:
        """The edges that leave v are those from `starts[v]` up to `starts[v + 1]`."""
        return np.searchsorted(self.tails, np.arange(self.size + 1))

    @cached_property
    def logs(self) -> Array:
        """The logarithm of each |r|."""
        return np.asarray(np.log(self.mantissas) + self.exponents * np.log(2))

    @property
    def floor(self) -> float:
        """A power of two that no |r| is below."""
        return ldexp(0.5, int(self._exponents.min(initial=0)))

    @staticmethod
    def of_rows(rows: Sequence[Mapping[int, fmpq]]) -> "UnitDiagonal":
        """From rationals of any size."""
        once = [(u, v, *split(x)) for u, row in enumerate(rows) for v, x in row.items() if u < v]
        table = np.array(once, float).reshape(-1, 4).T
        diagonal = np.array([split(row[v]) for v, row in enumerate(rows)]).T
        return UnitDiagonal(table[0].astype(int), table[1].astype(int), table[2:], diagonal)

    @staticmethod
    def of_array(K: Array) -> "UnitDiagonal":
        """From doubles, each of which may be off by one and a half roundoffs."""
        u, v = np.nonzero(np.triu(K, 1))
        return UnitDiagonal(u, v, _split_doubles(K[u, v]), _split_doubles(K.diagonal()))

    def induced(self, vertices: Sequence[int]) -> "UnitDiagonal":
        """I − R on some vertices, with the same rounded entries."""
        place = np.full(self.size, -1)
        place[list(vertices)] = range(len(vertices))
        u, v = place[self.tails], place[self.heads]
        kept = (u >= 0) & (u < v)
        signs = np.copysign(1, self.matrix[self.tails, self.heads])
        entries = np.array([signs * self.mantissas, self.exponents])[:, kept]
        return UnitDiagonal(u[kept], v[kept], entries, _split_doubles(np.ones(len(vertices))))

    def onward(self, vertices: Array) -> tuple[Array, Array]:
        """The position of each of the vertices with each edge that leaves it, in order."""
        first = self.starts[vertices]
        degrees = self.starts[vertices + 1] - first
        rows = np.arange(len(vertices)).repeat(degrees)
        return rows, np.arange(len(rows)) + (first - degrees.cumsum() + degrees).repeat(degrees)

    def extensions(self, paths: Array) -> tuple[Array, Array]:
        """Each row of `paths` with each edge that makes it a longer path, in order."""
        rows, edges = self.onward(paths[:, -1])
        fresh = (paths[rows] != self.heads[edges, None]).all(axis=1)
        return rows[fresh], edges[fresh]


def surely_definite(matrix: Array) -> bool:
    """Whether Cholesky's method runs on I − R less more than all rounding could add to it."""
    n = len(matrix)
    return is_definite_by(matrix, 2 * n * (n + 10) * ROUNDOFF)


def is_definite_by(matrix: Array, margin: float) -> bool:
    """Whether doubles find a Cholesky factor once the margin is taken off the unit diagonal."""
    shifted = matrix.copy()
    np.fill_diagonal(shifted, 1 - margin)
    try:
        return bool(np.isfinite(cholesky_in_place(shifted).trace()))
    except np.linalg.LinAlgError:
        return False


def inverse(matrix: Array, order: int) -> tuple[Array, float]:
    """(X, η), with X close to the inverse C of the I − R that `matrix` rounds.

    A conditional variance that Cholesky's method finds in at most `order` rows of X is that of C
    times 1 ± η. If η is not well below 1 it promises nothing.
    """
    n = len(matrix)
    try:
        X = approximate_inverse(matrix)
    except np.linalg.LinAlgError:
        return np.linalg.pinv(matrix + np.eye(n) * 1e-12, rcond=0, hermitian=True), np.inf
    X = (X + X.T) / 2
    pattern, terms = SparsityPattern(matrix != 0), np.count_nonzero(matrix, axis=1).max()
    entries, row_sums = pattern.of(matrix), np.abs(X).sum(axis=1, keepdims=True)
    hidden = (terms * ROUNDOFF + ENTRY_ERROR) * pattern.times(np.abs(entries), row_sums).max()
    trace = np.sort(np.abs(X.diagonal()))[-order:].sum()
    cholesky = (order + 3) * ROUNDOFF * trace * pattern.norm(entries)
    error = pattern.residual(entries, X) + hidden + cholesky
    return X, float(np.nan_to_num(1.1 * error, nan=np.inf))


def principal_minors(matrix: Array) -> Array:
    """The determinant without each set of vertices, by bit mask; NaN where it is not definite."""
    minors = np.empty(1 << len(matrix))
    _fill(minors, matrix, 1.0)
    return minors


def minor_perturbation(size: int) -> float:
    """Each of `principal_minors` is that of a matrix within this Frobenius distance of I − R.

    The product of its pivots is rounded as well.
    """
    return size * (size + 11) * ROUNDOFF


def _fill(minors: Array, matrix: Array, factor: float) -> None:
    """Each vertex is either eliminated, which multiplies by its pivot, or left out."""
    if len(matrix) > _VECTORISED_MINORS:
        rest, column = matrix[:-1, :-1], matrix[:-1, -1]
        pivot = matrix[-1, -1] if matrix[-1, -1] > 0 else np.nan
        kept, removed = np.split(minors, 2)
        _fill(kept, rest - np.outer(column, column) / pivot, factor * pivot)
        _fill(removed, rest, factor)
        return
    stack, found = matrix[:, :, None], np.array([factor])
    for _ in matrix:
        rest, column = stack[1:, 1:], stack[1:, 0]
        pivot = np.where(stack[0, 0] > 0, stack[0, 0], np.nan)
        stack = np.concatenate([rest - column[:, None] * column / pivot, rest], axis=2)
        found = np.concatenate([found * pivot, found])
    minors[:] = found
