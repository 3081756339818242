"""Bounds on the entries of a symmetric matrix, as tight as is asked for.

The first bounds come in arrays, from doubles. Tighter ones are Arb's balls.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from math import inf
from threading import Lock

import numpy as np
from flint import arb, arb_mat, fmpq

from exactpaths.matrices.balls import Balls
from exactpaths.matrices.entrywise import LONGEST_ROW, Entrywise
from exactpaths.matrices.floating import Array
from exactpaths.matrices.lazy import FIRST_BITS
from exactpaths.matrices.refinement import Refinement

Block = list[list[arb]]

# Refining this many columns at a time bounds the memory. A matrix no larger is done whole.
_COLUMNS = 256
# A relative radius past this leaves many roundings open, so its column is sharpened.
_LOOSE = 2.0**-64
# So many columns are sharpened at a time, which fit in the processor's cache.
_SHARPENED_COLUMNS = 32
# The time of a product in Python's loops, relative to one in Arb's own.
_PYTHON_COST = 8
# Finding this part of a dense matrix's columns one by one costs a fair part of its inversion.
_ITERATED_PART = 1 / 50


class Enclosure(ABC):
    size: int

    @abstractmethod
    def balls(self, u: Array, v: Array) -> Balls:
        """The entries at arrays of positions."""

    @abstractmethod
    def tight_block(self, rows: Sequence[int], columns: Sequence[int], bits: int) -> Block:
        """Some entries, to about this many bits. Arb's working precision must be at least that."""

    def block(self, rows: Sequence[int], columns: Sequence[int], bits: int) -> Block:
        """As `tight_block`, but at the first precision it is taken from `balls`."""
        if bits > FIRST_BITS:
            return self.tight_block(rows, columns, bits)
        some = self.balls(np.array(rows)[:, None], np.array([columns]))
        parts = some.high.tolist(), some.low.tolist(), some.radius.tolist()
        return [list(map(as_arb, *row)) for row in zip(*parts, strict=True)]

    def whole(self) -> Balls:
        every = np.arange(self.size)
        return self.balls(every[:, None], every)

    def may_be_below(self, bound: float) -> Array:
        """Where an entry, on a unit diagonal, is not plainly larger in size than the bound."""
        return np.ones((self.size, self.size), bool)

    def sparse_rows(self, bits: int) -> list[list[tuple[int, arb]]]:
        """The entries that may not be zero, by column."""
        every = range(self.size)
        return [list(enumerate(row)) for row in self.tight_block(every, every, bits)]


class Given(Enclosure):
    """A matrix whose exact entries are at hand."""

    def __init__(
        self, size: int, entry: Callable[[int, int], fmpq], whole: Callable[[], Balls]
    ) -> None:
        self.size, self._entry, self._make_whole = size, entry, whole

    @cached_property
    def _whole(self) -> Balls:
        return self._make_whole()

    def whole(self) -> Balls:
        return self._whole

    def balls(self, u: Array, v: Array) -> Balls:
        return self._whole[u, v]

    def tight_block(self, rows: Sequence[int], columns: Sequence[int], bits: int) -> Block:
        return [[arb(self._entry(u, v)) for v in columns] for u in rows]

    def sparse_rows(self, bits: int) -> list[list[tuple[int, arb]]]:
        whole = self._whole
        present = (np.flatnonzero(row).tolist() for row in (whole.high != 0) | (whole.radius != 0))
        return [[(v, arb(self._entry(u, v))) for v in row] for u, row in enumerate(present)]


def balls_of_rows(rows: Sequence[Mapping[int, fmpq]]) -> Balls:
    """A symmetric matrix of rationals. Its zeros have no radius."""
    columns = [[v for v in row if v >= u] for u, row in enumerate(rows)]
    entries = [row[v] for row, some in zip(rows, columns, strict=True) for v in some]
    u = np.arange(len(rows)).repeat(list(map(len, columns)))
    v = np.fromiter(chain.from_iterable(columns), int)
    return Balls.of_rationals(entries).placed(len(rows), u, v, mirrored=True)


class Submatrix(Enclosure):
    """A principal submatrix."""

    def __init__(self, source: Enclosure, kept: Sequence[int]) -> None:
        self.size, self._source, self._kept = len(kept), source, np.array(kept)

    def balls(self, u: Array, v: Array) -> Balls:
        return self._source.balls(self._kept[u], self._kept[v])

    def tight_block(self, rows: Sequence[int], columns: Sequence[int], bits: int) -> Block:
        kept = self._kept
        return self._source.tight_block(kept.take(rows).tolist(), kept.take(columns).tolist(), bits)


class Complement(Enclosure):
    """The Schur complement on the `kept` vertices, where few others are `gone`."""

    def __init__(self, source: Enclosure, kept: Sequence[int], gone: Sequence[int]) -> None:
        self.size, self._source, self._kept, self._gone = len(kept), source, list(kept), list(gone)

    @cached_property
    def _whole(self) -> Balls:
        order = np.array(self._gone + self._kept)
        matrix = self._source.balls(order[:, None], order)
        with np.errstate(all="ignore"):
            for _ in self._gone:
                matrix = matrix[1:, 1:] - matrix[1:, :1] * (matrix[:1, 1:] / matrix[0, 0])
        return matrix

    def balls(self, u: Array, v: Array) -> Balls:
        return self._whole[u, v]

    def tight_block(self, rows: Sequence[int], columns: Sequence[int], bits: int) -> Block:
        def block(down: Sequence[int], across: Sequence[int]) -> arb_mat:
            return arb_mat(self._source.tight_block(down, across, bits))

        down, across = ([self._kept[v] for v in side] for side in (rows, columns))
        gone = self._gone
        slopes = block(gone, gone).solve(block(across, gone).transpose(), nonstop=True)
        entries: Block = (block(down, across) - block(down, gone) * slopes).tolist()
        return entries


class Inverse(Enclosure):
    """The inverse of a definite matrix. Each column is computed when it is first needed."""

    def __init__(self, source: Enclosure) -> None:
        self.size, self._source = source.size, source
        self._first = np.empty((3, self.size, self.size))
        self._known, self._sharpened = np.zeros((2, self.size), bool)
        self._lock = Lock()
        self._matrices: dict[int, _TightMatrix] = {}
        self._columns: dict[int, dict[int, list[arb]]] = {}

    @cached_property
    def _refinement(self) -> Refinement:
        return Refinement(self._source.whole())

    @cached_property
    def _has_short_rows(self) -> bool:
        K = self._source.whole()
        return bool(((K.high != 0) | (K.radius != 0)).sum(axis=1).max() <= LONGEST_ROW)

    @cached_property
    def _entrywise(self) -> Entrywise:
        first = self._refinement
        return Entrywise(self._source.whole(), first.scales, first.approximate)

    def balls(self, u: Array, v: Array) -> Balls:
        if np.size(u) < np.size(v):  # The matrix is symmetric, so take the fewer columns.
            u, v = v, u
        parts, cells = self._first.reshape(3, -1), v * self.size + u
        with self._lock, np.errstate(all="ignore"):
            if not self._known[v].all():
                asked = np.flatnonzero(np.bincount(np.ravel(v)))
                self._refine(asked if self.size > _COLUMNS else np.arange(self.size))
            if self._has_short_rows:
                high, _, radius = parts.take(cells, axis=1)
                is_loose = (radius > _LOOSE * np.abs(high)) & (high != 0) & ~self._sharpened[v]
                if is_loose.any():
                    self._sharpen(np.unique(np.extract(is_loose, cells) // self.size))
            return Balls(*parts.take(cells, axis=1))

    def may_be_below(self, bound: float) -> Array:
        with np.errstate(all="ignore"):
            return self._refinement.may_be_below(bound)

    def _refine(self, columns: Array) -> None:
        """As many more as are known, since columns cost far less together than one by one."""
        others = np.flatnonzero(~self._known)[: self._known.sum()]
        missing = np.union1d(columns[~self._known[columns]], others)
        for start in range(0, len(missing), _COLUMNS):
            some = missing[start : start + _COLUMNS]
            found = self._refinement.columns(some)
            self._first[:, some] = found.high.T, found.low.T, found.radius.T
            self._known[some] = True

    def _sharpen(self, columns: Array) -> None:
        """Each entry keeps the tighter of its two balls."""
        for some in np.array_split(columns, 1 + len(columns) // _SHARPENED_COLUMNS):
            found, old = self._entrywise.columns(some), self._first[:, some]
            new = found.high.T, found.low.T, found.radius.T
            self._first[:, some] = np.where(new[2] < old[2], new, old)
            self._sharpened[some] = True

    def tight_block(self, rows: Sequence[int], columns: Sequence[int], bits: int) -> Block:
        found = [self._column(v, bits) for v in columns]
        return [[column[u] for column in found] for u in rows]

    def _column(self, v: int, bits: int) -> list[arb]:
        """One column by iteration; Arb inverts the whole matrix once many have been asked for."""
        known = self._columns.setdefault(bits, {})
        if v not in known:
            if bits not in self._matrices:
                self._matrices[bits] = _TightMatrix(self._source.sparse_rows(bits))
            matrix = self._matrices[bits]
            spent = (len(known) + 1) * matrix.product_cost
            with np.errstate(all="ignore"):
                iterate = self._refinement.norm < np.inf and spent < self.size**3 * _ITERATED_PART
            if iterate:
                known[v] = _corrected_column(self._refinement, matrix, v, bits)
            else:
                known.update(enumerate(matrix.dense.inv(nonstop=True).tolist()))
        return known[v]


class _TightMatrix:
    """A matrix of Arb's balls, from the entries of each row that may not be zero."""

    def __init__(self, rows: Sequence[Sequence[tuple[int, arb]]]) -> None:
        self.size, self._rows = len(rows), rows
        self.product_cost = min(self.size**2, sum(map(len, rows)) * _PYTHON_COST)

    @cached_property
    def dense(self) -> arb_mat:
        matrix = arb_mat(self.size, self.size)
        for u, row in enumerate(self._rows):
            for v, entry in row:
                matrix[u, v] = entry
        return matrix

    def times(self, x: list[arb]) -> list[arb]:
        if self.product_cost == self.size**2:
            return list((self.dense * arb_mat(self.size, 1, x)).entries())
        return [sum([entry * x[v] for v, entry in row], arb()) for row in self._rows]


def as_arb(high: float, low: float, radius: float) -> arb:
    return arb(high, radius) + low if radius < inf else arb.nan()


def _corrected_column(first: Refinement, matrix: _TightMatrix, v: int, bits: int) -> list[arb]:
    """A column of the inverse, corrected in doubles for as long as its residual shrinks."""
    scales = list(map(arb, first.scales.tolist()))
    x, residual, size = [arb()] * matrix.size, [arb()] * matrix.size, arb(scales[v])
    residual[v] = scales[v]
    for _ in range(bits):
        steps = first.approximate @ [float(r / size) for r in residual]
        x = [(a + size * s * d).mid() for a, s, d in zip(x, scales, steps.tolist(), strict=True)]
        residual = [
            scale * (int(u == v) - image)
            for u, (scale, image) in enumerate(zip(scales, matrix.times(x), strict=True))
        ]
        before, size = size, max(r.abs_upper() for r in residual)
        if not 0 < size < before / 2:
            break
    if not all(r.is_finite() for r in residual):
        return [arb.nan()] * matrix.size
    error = arb(0, 1) * size * first.norm
    return [a + error * scale for a, scale in zip(x, scales, strict=True)]
