"""A definite matrix of rationals: the one fast route to a minor."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from operator import or_

import numpy as np
from flint import fmpq, fmpq_mat, fmpz

from exactpaths.errors import Limit
from exactpaths.exact import Exact, rational
from exactpaths.graphs.paths import components, mask_of, members
from exactpaths.matrices import definiteness
from exactpaths.matrices.conversion import to_exact, to_fmpq
from exactpaths.matrices.definite import Definite, entry_formula
from exactpaths.matrices.digits_first import DigitsFirst
from exactpaths.matrices.enclosures import (
    Complement,
    Enclosure,
    Given,
    Inverse,
    Submatrix,
    balls_of_rows,
)
from exactpaths.matrices.floating import Array, UnitDiagonal, adjacency, masks_of
from exactpaths.matrices.integer import IntegerMatrix

# Each row's non-zero entries, by column.
SparseRows = Sequence[Mapping[int, fmpq]]

VARIABLES = Limit("number of variables", 5_000)
BLOCK_DIGITS = Limit(
    "number of digits in the exact inverse", 1_000_000_000, "ask for single entries"
)
_ZERO = fmpq()
# Up to this size, a matrix is quick to work with however long its entries are.
_SMALL = 12
# The results of a larger matrix than this are bounded first.
_QUICK_EXACTLY = 16
# With at most this part of its entries filled, a matrix is rounded sooner entry by entry.
_SPARSE = 0.01


def sparse_rows(rows: Sequence[Sequence[Fraction | int | fmpq]]) -> SparseRows:
    return [
        {v: x if isinstance(x, fmpq) else to_fmpq(x) for v, x in enumerate(row) if x}
        for row in rows
    ]


class RationalMatrix(Definite[fmpq]):
    """`minor` also serves a semidefinite matrix; all else needs a definite one."""

    inverted: RationalMatrix | None = None
    """The matrix, with shorter entries, of which this one is the inverse."""

    def __init__(self, rows: SparseRows) -> None:
        """From symmetric rows, which it keeps. Only `indefinite_part` checks definiteness."""
        VARIABLES.check(len(rows))
        self.size, self._given = len(rows), rows
        self._inverse_entries: dict[tuple[int, int], fmpq] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return RationalMatrix, (self.rows,)

    @cached_property
    def rows(self) -> SparseRows:
        return [
            row if all(row.values()) else {v: x for v, x in row.items() if x} for row in self._given
        ]

    @cached_property
    def support(self) -> tuple[int, ...]:  # type: ignore[override]
        bit = [1 << v for v in range(self.size)].__getitem__
        return tuple(sum(map(bit, row)) & ~bit(u) for u, row in enumerate(self.rows))

    @cached_property
    def integers(self) -> IntegerMatrix:
        return IntegerMatrix(self.rows, self.support)

    @property
    def basis(self) -> RationalMatrix:
        """The matrix of short entries that this one was derived from, or else itself."""
        return self

    @cached_property
    def bits(self) -> int:
        """Roughly the length of an exact minor, from a few entries of each row."""
        rows = (
            (self.entry(u, v) for v in (u, *_some(mask))) for u, mask in enumerate(self.support)
        )
        return sum(max(x.height_bits() for x in row) + 2 for row in rows)

    @cached_property
    def enclosures(self) -> tuple[Enclosure, Enclosure]:
        """Those of K and of Σ."""
        K = Given(self.size, self.entry, lambda: balls_of_rows(self.rows))
        return K, Inverse(K)

    @cached_property
    def digits_first(self) -> Definite:
        if self.basis.size <= _QUICK_EXACTLY:
            return self
        return DigitsFirst(self, *self.enclosures, self.basis)

    @cached_property
    def doubles(self) -> UnitDiagonal:
        is_quick = self.basis is self and (
            sum(map(int.bit_count, self.support)) <= _SPARSE * self.size**2
        )
        if not is_quick and isinstance(K := self.digits_first, DigitsFirst):
            u, v = np.nonzero(np.triu(adjacency(self.support)) | np.eye(self.size, dtype=bool))
            entries = np.zeros((self.size, self.size))
            entries[u, v] = K.close_doubles_at(entry_formula, u, v)
            sizes = np.abs(entries[u, v])
            if sizes.min() > 1e-300 and sizes.max() < np.inf:
                return UnitDiagonal.of_array(entries)
        return UnitDiagonal.of_rows(self.rows)

    def indefinite_part(self) -> list[int]:
        """A small set of vertices on which the matrix is not positive definite; empty if it is."""
        return definiteness.indefinite_part(self)

    def entry(self, u: int, v: int) -> fmpq:
        return self.rows[u].get(v, _ZERO)

    def minor(self, vertices: Sequence[int]) -> fmpq:
        return self.integers.minor(mask_of(vertices)) / self.integers.scale(vertices)

    def cofactor(self, removed: int) -> fmpz:
        """The determinant of `integers` without the vertices in a bit mask."""
        return self.integers.cofactor(removed)

    def cofactor_cost(self, removed: int) -> float:
        """Roughly the microseconds that a cofactor takes, for this many vertices removed."""
        return self.integers.cofactor_cost(removed)

    def inverse_block(self, vertices: Sequence[int]) -> list[list[fmpq]]:
        if part := self._part_around(vertices):
            return part[0].inverse_block(part[1])
        A = self.integers
        BLOCK_DIGITS.check(len(vertices) ** 2 * A.bits * 3 // 10)
        rows: list[list[fmpq]] = []
        for i, (u, adjugate) in enumerate(zip(vertices, A.adjugate(vertices), strict=True)):
            onward = zip(vertices[i:], adjugate[i:], strict=True)
            entries = [fmpq(x, A.determinant) * (A.right[u] * A.left[v]) for v, x in onward]
            rows.append([row[i] for row in rows] + entries)
        return rows

    def inverse_entry(self, u: int, v: int) -> fmpq:
        """The latest are kept, as a flow asks for each entry of two columns many times."""
        known, key = self._inverse_entries, (min(u, v), max(u, v))
        if (entry := known.get(key)) is None:
            if len(known) > 4 * self.size:
                known.clear()
            entry = known[key] = fmpq(super().inverse_entry(u, v))
        return entry

    def inverse_minor(self, vertices: Sequence[int]) -> fmpq:
        if part := self._part_around(vertices):
            return part[0].inverse_minor(part[1])
        A = self.integers
        return fmpq(A.cofactor(mask_of(vertices)), A.determinant) * A.scale(vertices)

    def _part_around(self, vertices: Sequence[int]) -> tuple[RationalMatrix, list[int]] | None:
        """The vertices within their own components, if those are a small part of a large matrix."""
        if not self._lie_apart(vertices):
            return None
        part = members(self._components_of(vertices))
        return self.submatrix(part), [part.index(v) for v in vertices]

    def _lie_apart(self, vertices: Sequence[int]) -> bool:
        is_large = self.size > 4 * _QUICK_EXACTLY
        return is_large and 0 < self._components_of(vertices).bit_count() <= _QUICK_EXACTLY

    def _components_of(self, vertices: Sequence[int]) -> int:
        return reduce(or_, (self.component_of[v] for v in vertices), 0)

    def inverse(self) -> RationalMatrix:
        """The whole inverse, which keeps this matrix to answer questions about its own inverse."""
        return _Inverse(self)

    def submatrix(self, vertices: Sequence[int]) -> RationalMatrix:
        if self._is_everything(vertices):
            return self
        return RationalMatrix(self._block(vertices))

    def marginal(self, vertices: Sequence[int]) -> RationalMatrix:
        if self._is_everything(vertices):
            return self
        kept = mask_of(vertices)
        borders = {
            part: kept & reduce(or_, (self.support[v] for v in members(part)))
            for part in components(self.support, (1 << self.size) - 1 ^ kept)
        }
        if not any(borders.values()):
            return self.submatrix(vertices)
        marginal = _Marginal(self, list(vertices), borders)
        return marginal if self.basis.size > _QUICK_EXACTLY else marginal.written_out()

    def _is_everything(self, vertices: Sequence[int]) -> bool:
        return len(vertices) == self.size and list(vertices) == list(range(self.size))

    def _block(self, vertices: Sequence[int]) -> list[dict[int, fmpq]]:
        place = {v: i for i, v in enumerate(vertices)}
        return [{place[v]: x for v, x in self.rows[u].items() if v in place} for u in vertices]

    def scalar(self, value: object) -> fmpq:
        return to_fmpq(rational(value))

    def sign(self, scalar: fmpq | int) -> int:
        return (scalar > 0) - (scalar < 0)

    def value(self, scalar: fmpq | int, under_root: fmpq | int = 1) -> Exact:
        if under_root == 1:
            return to_exact(fmpq(scalar))
        scalar, root = fmpq(scalar), _root(under_root.numerator, under_root.denominator)
        return root.times(int(scalar.p), int(scalar.q))


class _Derived(RationalMatrix):
    """Its entries are long, so they are computed late, and its minors come from its source."""

    def __init__(self, source: RationalMatrix, size: int) -> None:
        super().__init__([{}] * size)
        self._source = source

    @property
    def basis(self) -> RationalMatrix:
        return self._source.basis

    @cached_property
    def bits(self) -> int:
        return self.basis.bits * self.size

    def _nonzero(self, candidates: Sequence[int]) -> tuple[int, ...]:
        """Which entries in the masks are not zero. Bounds show that without exact values."""
        if isinstance(K := self.digits_first, DigitsFirst) and "rows" not in vars(self):
            present = adjacency(candidates) & ~np.eye(self.size, dtype=bool)
            unsure = K.maybe_zero(*np.nonzero(np.triu(present)))
            if len(unsure) <= self.size:  # Many are found sooner by computing every entry.
                for u, v in unsure:
                    present[u, v] = present[v, u] = bool(K.entry(u, v))
                return masks_of(present)
        return RationalMatrix(self.rows).support

    def cofactor(self, removed: int) -> fmpz:
        kept = members(self.integers.every ^ removed)
        return (self.minor(kept) * self.integers.scale(kept)).p


class _Inverse(_Derived):
    def __init__(self, source: RationalMatrix) -> None:
        super().__init__(source, source.size)
        self.inverted = source

    def __reduce__(self) -> tuple[object, ...]:
        return _Inverse, (self._source,)

    @cached_property
    def rows(self) -> SparseRows:
        return sparse_rows(self._source.inverse_block(range(self.size)))

    @cached_property
    def support(self) -> tuple[int, ...]:  # type: ignore[override]
        return self._nonzero(self._source.component_of)

    @cached_property
    def enclosures(self) -> tuple[Enclosure, Enclosure]:
        return self._source.enclosures[::-1]

    def indefinite_part(self) -> list[int]:
        return super().indefinite_part() if self._source.indefinite_part() else []

    def entry(self, u: int, v: int) -> fmpq:
        if self.basis.size <= _QUICK_EXACTLY or "rows" in vars(self):
            return super().entry(u, v)
        return self._source.inverse_block(sorted({u, v}))[0][-1]

    def minor(self, vertices: Sequence[int]) -> fmpq:
        return self._source.inverse_minor(vertices)

    def cofactor_cost(self, removed: int) -> float:
        return self._source.cofactor_cost(self.size - removed) + self.bits / 200

    def inverse_block(self, vertices: Sequence[int]) -> list[list[fmpq]]:
        return [[self._source.entry(u, v) for v in vertices] for u in vertices]

    def inverse_minor(self, vertices: Sequence[int]) -> fmpq:
        return self._source.minor(vertices)

    def vanishing(self, x: int, y: int, u: Array, v: Array) -> Array:
        """Those whose covariances with x and y are in the same ratio, as in a factor model."""
        if self._source is not self.basis:
            return super().vanishing(x, y, u, v)
        Sigma, kinds = self._source.entry, dict[fmpq | None, int]()
        ratios = (Sigma(x, w) / Sigma(y, w) if Sigma(y, w) else None for w in range(self.size))
        kind = np.array([kinds.setdefault(ratio, len(kinds)) for ratio in ratios])
        return np.asarray(kind[u] == kind[v])

    def inverse(self) -> RationalMatrix:
        return self._source

    def submatrix(self, vertices: Sequence[int]) -> RationalMatrix:
        if self.basis.size <= _QUICK_EXACTLY or self._is_everything(vertices):
            return super().submatrix(vertices)
        return self._source.marginal(vertices).inverse()

    def marginal(self, vertices: Sequence[int]) -> RationalMatrix:
        return self if self._is_everything(vertices) else self._source.submatrix(vertices).inverse()


class _Marginal(_Derived):
    """A Schur complement. Each connected part that is eliminated joins the kept `borders` of it."""

    def __init__(self, source: RationalMatrix, kept: list[int], borders: dict[int, int]) -> None:
        super().__init__(source, len(kept))
        self._kept, self._borders, self._gone = kept, borders, members(sum(borders))
        self._only_stems = all(border.bit_count() <= 1 for border in borders.values())
        """Whether each part hangs from a single vertex, and so changes only a diagonal entry."""

    def __reduce__(self) -> tuple[object, ...]:
        return _Marginal, (self._source, self._kept, self._borders)

    def written_out(self) -> RationalMatrix:
        """The same matrix from entries of its own, which is quicker when the source is small."""
        if self._only_stems:
            return RationalMatrix(self.rows)
        return RationalMatrix(sparse_rows(self._source.inverse_block(self._kept))).inverse()

    @cached_property
    def rows(self) -> SparseRows:
        if self._only_stems:
            return self._rows_with_stems()
        if self.size <= _SMALL:
            return self.written_out().rows
        source, place = self._source, {v: i for i, v in enumerate(self._kept)}
        rows = source._block(self._kept)
        for part, border in self._borders.items():
            inside, outside = members(part), members(border)
            facing = [i for i, v in enumerate(inside) if source.support[v] & border]
            links = fmpq_mat([[source.entry(inside[i], u) for u in outside] for i in facing])
            inverse = fmpq_mat(source.submatrix(inside).inverse_block(facing))
            explained = (links.transpose() * inverse * links).tolist()
            for u, row in zip(outside, explained, strict=True):
                for v, x in zip(outside, row, strict=True):
                    rows[place[u]][place[v]] = rows[place[u]].get(place[v], _ZERO) - x
        return RationalMatrix(rows).rows

    def _rows_with_stems(self) -> SparseRows:
        """KΣ = I gives the diagonal entry of each stem."""
        source, kept, stems = self._source, self._kept, set(self._borders.values())
        rows = source._block(kept)
        for i, u in enumerate(kept):
            if 1 << u in stems:
                others = ((x, kept[j]) for j, x in rows[i].items() if j != i)
                explained = sum(x * source.inverse_entry(u, v) for x, v in others)
                rows[i][i] = (1 - explained) / source.inverse_minor([u])
        return rows

    @cached_property
    def support(self) -> tuple[int, ...]:  # type: ignore[override]
        around = list(self._source.support)
        for border in self._borders.values():
            for v in members(border):
                around[v] |= border ^ 1 << v
        candidates = masks_of(adjacency(around)[np.ix_(self._kept, self._kept)])
        return candidates if self._only_stems else self._nonzero(candidates)

    @cached_property
    def enclosures(self) -> tuple[Enclosure, Enclosure]:
        Sigma = Submatrix(self._source.enclosures[1], self._kept)
        if len(self._gone) <= _SMALL:
            return Complement(self._source.enclosures[0], self._kept, self._gone), Sigma
        return Inverse(Sigma), Sigma

    def _in_source(self, vertices: Sequence[int]) -> list[int]:
        return [self._kept[v] for v in vertices]

    def minor(self, vertices: Sequence[int]) -> fmpq:
        if self._only_stems:
            return super().minor(vertices)
        if len(vertices) <= _SMALL:
            return fmpq_mat([[self.entry(u, v) for v in vertices] for u in vertices]).det()
        others = self._in_source(members((1 << self.size) - 1 ^ mask_of(vertices)))
        return self._source.inverse_minor(others) * self._determinant

    @cached_property
    def _determinant(self) -> fmpq:
        return self._source.minor(range(self._source.size)) / self._source.minor(self._gone)

    def cofactor(self, removed: int) -> fmpz:
        return self.integers.cofactor(removed) if self._only_stems else super().cofactor(removed)

    def cofactor_cost(self, removed: int) -> float:
        if self._only_stems:
            return super().cofactor_cost(removed)
        return self._source.cofactor_cost(removed) + self.bits / 200

    def inverse_block(self, vertices: Sequence[int]) -> list[list[fmpq]]:
        return self._source.inverse_block(self._in_source(vertices))

    def inverse_minor(self, vertices: Sequence[int]) -> fmpq:
        return self._source.inverse_minor(self._in_source(vertices))

    def submatrix(self, vertices: Sequence[int]) -> RationalMatrix:
        if self._is_everything(vertices):
            return self
        given = self._source.submatrix(self._in_source(vertices) + self._gone)
        return given.marginal(range(len(vertices)))

    def marginal(self, vertices: Sequence[int]) -> RationalMatrix:
        if self._is_everything(vertices):
            return self
        return self._source.marginal(self._in_source(vertices))


def _some(mask: int) -> list[int]:
    """The first and the last member."""
    return [(mask & -mask).bit_length() - 1, mask.bit_length() - 1] if mask else []


@lru_cache(maxsize=64)
def _root(above: fmpz, below: fmpz) -> Exact:
    return Exact.ratio(int(above), int(below)).sqrt()
