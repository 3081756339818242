"""A definite matrix of rationals: the one fast route to a minor."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from flint import fmpq, fmpq_mat, fmpz

from exactpaths.errors import Limit
from exactpaths.exact import Exact, rational
from exactpaths.graphs.paths import components, mask_of, members
from exactpaths.matrices import definiteness
from exactpaths.matrices.arithmetic import to_exact, to_fmpq
from exactpaths.matrices.definite import Definite
from exactpaths.matrices.integer import IntegerMatrix

if TYPE_CHECKING:
    from exactpaths.matrices.floating import UnitDiagonal

# Each row's non-zero entries, by column.
SparseRows = Sequence[Mapping[int, fmpq]]

VARIABLES = Limit("number of variables", 5_000)
BLOCK_DIGITS = Limit(
    "number of digits in the exact inverse", 1_000_000_000, "ask for single entries"
)
_ZERO = fmpq()
# Up to this size, a matrix is quick to work with however long its entries are.
_SMALL = 12


def sparse_rows(rows: Sequence[Sequence[Fraction | int | fmpq]]) -> SparseRows:
    return [
        {v: x if isinstance(x, fmpq) else to_fmpq(x) for v, x in enumerate(row) if x}
        for row in rows
    ]


class RationalMatrix(Definite):
    """`minor` also serves a semidefinite matrix; all else needs a definite one."""

    inverted: RationalMatrix | None = None
    """The matrix, with shorter entries, of which this one is the inverse."""

    def __init__(self, rows: SparseRows) -> None:
        """From symmetric rows. Ask `indefinite_part` before relying on definiteness."""
        VARIABLES.check(len(rows))
        self.rows: SparseRows = [{v: x for v, x in row.items() if x} for row in rows]
        self.size = len(rows)
        self.support = tuple(mask_of(row) & ~(1 << u) for u, row in enumerate(self.rows))

    def __reduce__(self) -> tuple[Any, ...]:
        return RationalMatrix, (self.rows,)

    @cached_property
    def integers(self) -> IntegerMatrix:
        return IntegerMatrix(self.rows, self.support)

    @cached_property
    def doubles(self) -> UnitDiagonal:
        from exactpaths.matrices.floating import UnitDiagonal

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
        """Roughly the microseconds that a cofactor takes, for so many vertices removed."""
        return self.integers.cofactor_cost(removed)

    def inverse_block(self, vertices: Sequence[int]) -> list[list[fmpq]]:
        A = self.integers
        BLOCK_DIGITS.check(len(vertices) ** 2 * A.bits * 3 // 10)
        rows: list[list[fmpq]] = []
        for i, (u, adjugate) in enumerate(zip(vertices, A.adjugate(vertices), strict=True)):
            onward = zip(vertices[i:], adjugate[i:], strict=True)
            entries = [fmpq(x, A.determinant) * (A.right[u] * A.left[v]) for v, x in onward]
            rows.append([row[i] for row in rows] + entries)
        return rows

    def inverse_minor(self, vertices: Sequence[int]) -> fmpq:
        A = self.integers
        return fmpq(A.cofactor(mask_of(vertices)), A.determinant) * A.scale(vertices)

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
            part: kept & mask_of(u for v in members(part) for u in self.rows[v])
            for part in components(self.support, (1 << self.size) - 1 ^ kept)
        }
        if any(border.bit_count() > 1 for border in borders.values()):
            if len(vertices) > _SMALL:
                return _Marginal(self, list(vertices), borders)
            return RationalMatrix(sparse_rows(self.inverse_block(vertices))).inverse()
        # What hangs from a single vertex changes only that diagonal entry, which KΣ = I fixes.
        rows, stems = self._block(vertices), set(borders.values())
        for i, u in enumerate(vertices):
            if 1 << u in stems:
                others = ((x, vertices[j]) for j, x in rows[i].items() if j != i)
                explained = sum(x * self.inverse_block([u, v])[0][1] for x, v in others)
                rows[i][i] = (1 - explained) / self.inverse_minor([u])
        return RationalMatrix(rows)

    def _is_everything(self, vertices: Sequence[int]) -> bool:
        return len(vertices) == self.size and list(vertices) == list(range(self.size))

    def _block(self, vertices: Sequence[int]) -> list[dict[int, fmpq]]:
        place = {v: i for i, v in enumerate(vertices)}
        return [{place[v]: x for v, x in self.rows[u].items() if v in place} for u in vertices]

    def scalar(self, value: object) -> fmpq:
        return to_fmpq(rational(value))

    def sign(self, scalar: fmpq) -> int:
        return (scalar > 0) - (scalar < 0)

    def value(self, scalar: fmpq, under_root: fmpq | int = 1) -> Exact:
        exact = to_exact(fmpq(scalar))
        return (
            exact
            if under_root == 1
            else exact * _root(under_root.numerator, under_root.denominator)
        )


class _Derived(RationalMatrix):
    """Its entries are long, so its minors come from the short entries of its source."""

    def cofactor(self, removed: int) -> fmpz:
        kept = members(self.integers.every ^ removed)
        return (self.minor(kept) * self.integers.scale(kept)).p


class _Inverse(_Derived):
    def __init__(self, source: RationalMatrix) -> None:
        super().__init__(sparse_rows(source.inverse_block(range(source.size))))
        self._source = self.inverted = source

    def __reduce__(self) -> tuple[Any, ...]:
        return _Inverse, (self._source,)

    def indefinite_part(self) -> list[int]:
        return super().indefinite_part() if self._source.indefinite_part() else []

    def minor(self, vertices: Sequence[int]) -> fmpq:
        return self._source.inverse_minor(vertices)

    def cofactor_cost(self, removed: int) -> float:
        return self._source.cofactor_cost(self.size - removed) + self.integers.bits / 200

    def inverse_block(self, vertices: Sequence[int]) -> list[list[fmpq]]:
        return [[self._source.entry(u, v) for v in vertices] for u in vertices]

    def inverse_minor(self, vertices: Sequence[int]) -> fmpq:
        return self._source.minor(vertices)

    def inverse(self) -> RationalMatrix:
        return self._source

    def submatrix(self, vertices: Sequence[int]) -> RationalMatrix:
        if len(vertices) <= _SMALL or self._is_everything(vertices):
            return super().submatrix(vertices)
        return self._source.marginal(vertices).inverse()

    def marginal(self, vertices: Sequence[int]) -> RationalMatrix:
        return self if self._is_everything(vertices) else self._source.submatrix(vertices).inverse()


class _Marginal(_Derived):
    """A Schur complement. Each connected part that is eliminated joins the kept `borders` of it."""

    def __init__(self, source: RationalMatrix, kept: list[int], borders: dict[int, int]) -> None:
        rows, place = source._block(kept), {v: i for i, v in enumerate(kept)}
        for part, border in borders.items():
            inside, outside = members(part), members(border)
            facing = [i for i, v in enumerate(inside) if source.support[v] & border]
            links = fmpq_mat([[source.entry(inside[i], u) for u in outside] for i in facing])
            inverse = fmpq_mat(source.submatrix(inside).inverse_block(facing))
            explained = (links.transpose() * inverse * links).tolist()
            for u, row in zip(outside, explained, strict=True):
                for v, x in zip(outside, row, strict=True):
                    rows[place[u]][place[v]] = rows[place[u]].get(place[v], _ZERO) - x
        super().__init__(rows)
        self._source, self._kept, self._borders = source, kept, borders
        self._gone = members(sum(borders))

    def __reduce__(self) -> tuple[Any, ...]:
        return _Marginal, (self._source, self._kept, self._borders)

    def _in_source(self, vertices: Sequence[int]) -> list[int]:
        return [self._kept[v] for v in vertices]

    def minor(self, vertices: Sequence[int]) -> fmpq:
        if len(vertices) <= _SMALL:
            return fmpq_mat([[self.entry(u, v) for v in vertices] for u in vertices]).det()
        others = self._in_source(members((1 << self.size) - 1 ^ mask_of(vertices)))
        return self._source.inverse_minor(others) * self._determinant

    @cached_property
    def _determinant(self) -> fmpq:
        return self._source.minor(range(self._source.size)) / self._source.minor(self._gone)

    def cofactor_cost(self, removed: int) -> float:
        return self._source.cofactor_cost(removed) + self.integers.bits / 200

    def inverse_block(self, vertices: Sequence[int]) -> list[list[fmpq]]:
        return self._source.inverse_block(self._in_source(vertices))

    def inverse_minor(self, vertices: Sequence[int]) -> fmpq:
        return self._source.inverse_minor(self._in_source(vertices))

    def submatrix(self, vertices: Sequence[int]) -> RationalMatrix:
        if len(vertices) <= _SMALL or self._is_everything(vertices):
            return super().submatrix(vertices)
        given = self._source.submatrix(self._in_source(vertices) + self._gone)
        return given.marginal(range(len(vertices)))

    def marginal(self, vertices: Sequence[int]) -> RationalMatrix:
        if self._is_everything(vertices):
            return self
        return self._source.marginal(self._in_source(vertices))


@lru_cache(maxsize=64)
def _root(above: fmpz, below: fmpz) -> Exact:
    return Exact.ratio(int(above), int(below)).sqrt()
