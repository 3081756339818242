"""Any square matrix that users hold, as names and sparse rows of exact rationals."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import fmpq

from exactpaths.errors import Error, Limit, quoted
from exactpaths.exact import rational
from exactpaths.graphs import Name
from exactpaths.inputs.decimals import Array
from exactpaths.inputs.names import Labels, Names, checked_names, is_shuffled, matched
from exactpaths.matrices.rational import VARIABLES

if TYPE_CHECKING:
    import networkx


Rows = list[dict[int, fmpq]]
Cells = Iterable[tuple[int, int, Any]]

ENTRIES = Limit("number of entries that are not zero", 4_000_000)
# Attributes of edges that may hold signs.
_SIGNS = re.compile("sign|direction|polarity|r|p?corr?|(partial.?)?correlation", re.I)


@dataclass
class Square:
    """Each row has its entries that are not zero, by column. Nothing is known of symmetry."""

    names: tuple[Name, ...]
    rows: Rows

    @staticmethod
    def of_cells(names: Labels, cells: Cells) -> Square:
        if not names:
            raise Error("The matrix is empty; it needs at least one variable.")
        VARIABLES.check(len(names))
        matrix = Square(tuple(names), [{} for _ in names])
        for u, v, value in cells:
            try:
                above, below = ratio(value)
            except Error as error:
                raise type(error)(f"In {matrix.place(u, v)}: {error}") from None
            if above:
                matrix.rows[u][v] = fmpq(above, below)
        return matrix

    def entry(self, u: int, v: int) -> fmpq:
        return self.rows[u].get(v, _ZERO)

    def pairs(self) -> Iterator[tuple[int, int]]:
        """Each u < v at which either entry is not zero."""
        for u, row in enumerate(self.rows):
            for v in row:
                if u < v or u not in self.rows[v]:
                    yield min(u, v), max(u, v)

    def place(self, u: int, v: int) -> str:
        return f"row {quoted(self.names[u])}, column {quoted(self.names[v])}"


_ZERO = fmpq()
_PLAIN = re.compile(r"(-?[0-9]{1,40})\.([0-9]{1,40})")


def ratio(value: Any) -> tuple[int, int]:
    """`rational` as two integers, not always in lowest terms, with short cuts for large tables."""
    kind = type(value)
    if kind is int or (kind is float and isfinite(value)) or (kind is Decimal and _short(value)):
        return value.as_integer_ratio()  # type: ignore[no-any-return]
    if kind is str and (plain := _PLAIN.fullmatch(value)):
        return int(plain[1] + plain[2]), 10 ** len(plain[2])
    if kind is fmpq:
        return int(value.p), int(value.q)
    if getattr(value, "is_Float", False):
        from sympy import Rational

        value = Rational(value)
    return rational(bool(value) if kind is np.bool_ else value).as_integer_ratio()


def _short(value: Decimal) -> bool:
    return value.is_finite() and abs(value.adjusted()) < 400 and len(str(value)) < 400


def is_sequence(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def square(matrix: object, names: Names = None) -> Square:
    return Square.of_cells(*named_cells(matrix, names))


def named_cells(matrix: object, names: Names) -> tuple[tuple[Name, ...], Cells]:
    """From lists, NumPy, pandas, scipy.sparse, SymPy, a model's own matrix or NetworkX.

    Entries are left as they are, and zeros may be left out.
    """
    labels, size, cells = _cells(matrix)
    final, order = checked_names(names, labels, size)
    if (
        hasattr(matrix, "is_directed")
        and is_shuffled(labels or ())
        and set(final) != set(range(size))
    ):
        raise Error(
            "The graph's nodes 0, 1, ... are not in that order, so the names could go by either; "
            "name them with networkx.relabel_nodes."
        )
    new = {old: new for new, old in enumerate(order)}
    return final, [(new[u], new[v], value) for u, v, value in cells]


def _cells(matrix: Any) -> tuple[Labels | None, int, Cells]:
    if isinstance(matrix, Square):
        cells = ((u, v, x) for u, row in enumerate(matrix.rows) for v, x in row.items())
        return matrix.names, len(matrix.names), cells
    if hasattr(matrix, "names") and hasattr(matrix, "tolist"):
        return matrix.names, *_listed(matrix.tolist())
    if isinstance(matrix, np.ndarray):
        return None, *_array(matrix)
    if hasattr(matrix, "columns") and hasattr(matrix, "iloc"):
        _size(matrix.shape)
        labels, order = matched(list(matrix.index), list(matrix.columns))
        # One type for all columns would round large integers that stand beside floats.
        values = matrix.to_numpy(None if len(set(matrix.dtypes)) == 1 else object)
        return labels, *_array(values[:, order])
    if hasattr(matrix, "tocoo"):
        size, listed = _size(matrix.shape), matrix.tocoo(copy=True)
        listed.sum_duplicates()
        return None, size, _coordinates(listed.row, listed.col, listed.data)
    if hasattr(matrix, "is_directed"):
        return list(matrix), len(matrix), _weights(matrix)
    return None, *_listed(matrix.tolist() if hasattr(matrix, "tolist") else matrix)


def _size(shape: Sequence[int]) -> int:
    if len(shape) != 2:
        raise Error(f"A matrix has rows and columns, and this has the shape {tuple(shape)}.")
    if shape[0] != shape[1]:
        raise Error(f"The matrix is not square: it has {shape[0]} rows and {shape[1]} columns.")
    VARIABLES.check(shape[0])
    return shape[0]


def _array(values: Array) -> tuple[int, Cells]:
    size = _size(values.shape)
    if values.dtype.kind not in "biuf" or hasattr(values, "mask"):
        return _listed(values.tolist())
    values = np.asarray(values)
    ENTRIES.check(int(np.count_nonzero(values)))
    rows, columns = np.nonzero(values)
    return size, _coordinates(rows, columns, values[rows, columns])


def _coordinates(rows: Array, columns: Array, values: Array) -> Cells:
    ENTRIES.check(len(values))
    return zip(rows.tolist(), columns.tolist(), values.tolist(), strict=True)


def _listed(rows: Any) -> tuple[int, Cells]:
    if not is_sequence(rows) or not all(map(is_sequence, rows)):
        raise Error(
            f"{quoted(rows)} is not a matrix; give a list of rows, an array or a DataFrame "
            "(read_model reads a file)."
        )
    for row in rows:
        _size((len(rows), len(row)))
    cells = [
        (u, v, x)
        for u, row in enumerate(rows)
        for v, x in enumerate(row)
        if type(x) not in (int, float) or x
    ]
    ENTRIES.check(len(cells))
    return len(rows), cells


def _weights(graph: networkx.Graph) -> Cells:
    if graph.is_directed() or graph.is_multigraph():
        raise Error("The network must be undirected, with at most one edge for each pair.")
    position = {name: i for i, name in enumerate(graph)}
    for x, y, weight in graph.edges(data="weight"):
        if weight is None:
            raise Error(f'The edge between {quoted(x)} and {quoted(y)} has no "weight".')
        yield position[x], position[y], weight
        yield position[y], position[x], weight
    _check_signs([own for *_, own in graph.edges(data=True)])


def _check_signs(attributes: list[dict[Any, object]]) -> None:
    """Refuse weights that are all positive, where another attribute may hold their signs."""

    def has_negative(key: object) -> bool:
        texts = (str(own[key]).casefold() for own in attributes if key in own)
        return any(text.startswith(("-", "−", "neg")) for text in texts)

    keys = [key for key in set().union(*attributes) if _SIGNS.fullmatch(str(key))]
    if (signed := list(filter(has_negative, keys))) and not has_negative("weight"):
        raise Error(
            f'No "weight" is negative, so the attribute {quoted(min(signed))} may hold the signs; '
            "put them into the weights, or delete it."
        )
