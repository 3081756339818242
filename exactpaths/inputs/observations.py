"""A table of observations as exact integers, and its exact scatter matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz_mat

from exactpaths.errors import Error, Limit, notice, quoted, unknown
from exactpaths.graphs import Name
from exactpaths.inputs.entries import is_sequence, ratio
from exactpaths.inputs.names import Names, checked_names

Array = np.ndarray[Any, Any]

COLUMNS = Limit("number of columns in a data table", 3_000, "observations belong in rows")
COLUMN_BITS = Limit(
    "number of bits that a column's values need over their common denominator",
    20_000,
    "round the data",
)
# What pandas calls the row names of a file that it has written and read back, once or twice.
_SAVED_INDEX = ("Unnamed: 0", "Unnamed: 0.1")
# Past this many bits FLINT multiplies sooner than doubles do in pieces.
_WIDEST_IN_DOUBLES = 160


class Moments(NamedTuple):
    """n, the column sums s and C = nXᵀX − ssᵀ, in scaled units and as Python integers."""

    rows: int
    sums: Array
    scatter: Array


@dataclass(frozen=True, eq=False)
class Observations:
    """The value in row i and column j is exactly `whole[i, j] * scales[j]`."""

    names: tuple[Name, ...]
    whole: Array
    """Whole numbers: doubles where those hold them exactly, and otherwise Python integers."""
    scales: tuple[Fraction, ...]
    kept: Array
    """The position of each row in the original table."""
    groups: Array | None
    """Each row's label in the grouping column, if one was named."""

    @property
    def rows(self) -> int:
        return len(self.whole)

    @cached_property
    def _moments(self) -> Moments:
        return self.moments()

    @property
    def sums(self) -> Array:
        return self._moments.sums

    @property
    def scatter(self) -> Array:
        return self._moments.scatter

    def moments(self, rows: Any = slice(None), columns: Any = slice(None)) -> Moments:
        """The moments of some rows, which may repeat, and some columns, both by position."""
        X = self.whole[rows][:, columns]
        gram = _gram(np.column_stack([np.ones(len(X), X.dtype), X]))
        sums = gram[0, 1:]
        return Moments(len(X), sums, len(X) * gram[1:, 1:] - np.outer(sums, sums))


def _gram(X: Array) -> Array:
    """XᵀX exactly. Doubles are cut into pieces so short that no sum of products is rounded."""
    if X.dtype == object:
        matrix = fmpz_mat(X.tolist())
        return _integers(np.array((matrix.transpose() * matrix).tolist(), object))
    bits = (53 - len(X).bit_length()) // 2
    count = -(-int(np.abs(X).max()).bit_length() // bits)
    pieces = np.empty((count, *X.T.shape))
    rest = np.array(X.T, order="C")
    for k in reversed(range(count)):
        np.trunc(rest * 2.0 ** (-bits * k), out=pieces[k])
        rest -= pieces[k] * 2.0 ** (bits * k)
    sums = np.zeros((2 * count - 1, X.shape[1], X.shape[1]), np.int64)
    for j in range(count):
        for k in range(j + 1):
            product = (pieces[j] @ pieces[k].T).astype(np.int64)
            sums[j + k] += product if j == k else product + product.T
    return np.asarray(np.sum([part.astype(object) << bits * k for k, part in enumerate(sums)], 0))


def _integers(whole: Array) -> Array:
    return np.asarray(np.frompyfunc(int, 1, 1)(whole))


def observations(
    table: Any, names: Names = None, drop_incomplete: bool = False, group: Name = None
) -> Observations:
    """From an array or a list of rows, a DataFrame or a mapping of columns.

    The column named `group` holds labels, and is no variable.
    """
    columns = named_columns(table, names)
    if group is not None and group not in list(columns):
        raise unknown("column", group, columns)
    missing = {name: _missing(column) for name, column in columns.items()}
    incomplete = np.any(list(missing.values()), axis=0)
    kept = np.flatnonzero(~incomplete)
    if incomplete.any() and not drop_incomplete:
        name = next(name for name, gaps in missing.items() if gaps.any())
        raise Error(
            f"Column {quoted(name)} has no value in observation {missing[name].argmax() + 1}; "
            f"fill in or drop the incomplete rows ({incomplete.sum()} of {len(incomplete)})."
        )
    if len(kept) < 2:
        raise Error("The data need at least two complete rows.")
    if incomplete.any():
        notice(f"Dropped the incomplete rows: {incomplete.sum()} of {len(incomplete)}.")
    groups = None if group is None else columns.pop(group)[kept]
    if not columns:
        raise Error("The data have no column besides the groups.")
    scaled = [_scaled(name, column[kept], kept) for name, column in columns.items()]
    whole = [column for column, _ in scaled]
    if any(column.dtype == object for column in whole):
        whole = [_integers(column) for column in whole]
    scales = tuple(scale for _, scale in scaled)
    return Observations(tuple(columns), np.array(whole).T, scales, kept, groups)


def named_columns(table: Any, names: Names = None) -> dict[Name, Array]:
    """The columns of any table by name, with their values as they are."""
    labels: Sequence[Name] | None = None
    if isinstance(table, Mapping):
        labels, columns = list(table), [_column(name, table[name]) for name in table]
    elif hasattr(table, "columns") and hasattr(table, "items"):
        labels, columns = list(table.columns), [_column(*item) for item in table.items()]
    elif isinstance(table, np.ndarray) and table.dtype.names:
        labels, columns = table.dtype.names, [_column(n, table[n]) for n in table.dtype.names]
    elif isinstance(table, np.ndarray) and table.ndim == 2:
        columns = list(np.ascontiguousarray(_unmasked(table).T))
    elif is_sequence(table) and all(map(is_sequence, table)):
        if len({len(row) for row in table}) > 1:
            raise Error("The rows of the data differ in length; each needs every variable.")
        columns = [_column(j, column) for j, column in enumerate(zip(*table, strict=True))]
    else:
        raise Error(
            f"{quoted(table)} is not a data table; give an array with observations in rows, "
            "a DataFrame or a mapping of columns (read_data reads a file)."
        )
    if not columns:
        raise Error("The data have no columns.")
    COLUMNS.check(len(columns))
    if len({len(column) for column in columns}) > 1:
        raise Error("The columns of the data differ in length; each needs every observation.")
    final, order = checked_names(names, labels, len(columns))
    named = {name: columns[j] for name, j in zip(final, order, strict=True)}
    for name in [name for name in named if name in _SAVED_INDEX and len(named) > 1]:
        notice(f"Column {quoted(name)} was taken for the names of the rows.")
        del named[name]
    return named


def _column(name: Name, values: Any) -> Array:
    if hasattr(values, "isna") and values.isna().any():
        return np.asarray(values.astype(object).where(values.notna(), None))
    values = values.to_numpy() if hasattr(values, "to_numpy") else values
    if isinstance(values, np.ndarray) and values.ndim == 1:
        return _unmasked(values)
    if not is_sequence(values):
        raise Error(f"Column {quoted(name)} is not a sequence of values.")
    # NumPy's own choice of type would round large integers that stand among floats.
    return np.fromiter(values, float if set(map(type, values)) == {float} else object)


def _unmasked(values: Array) -> Array:
    # A masked array lists its masked values as None.
    return np.array(values.tolist(), object) if hasattr(values, "mask") else np.asarray(values)


def _missing(column: Array) -> Array:
    if column.dtype != object:
        return np.asarray(column != column)
    return np.array([x is None or (isinstance(x, float) and x != x) for x in column], bool)


def _scaled(name: Name, column: Array, rows: Array) -> tuple[Array, Fraction]:
    whole, scale = _scaled_doubles(column) or _scaled_ratios(name, column, rows)
    if (whole == whole[0]).all():
        raise Error(f"Column {quoted(name)} is constant; leave it out.")
    return whole, scale


def _scaled_doubles(column: Array) -> tuple[Array, Fraction] | None:
    """The quick way, for a column of doubles that are not too far apart in size."""
    if column.dtype.kind not in "biuf" or column.dtype.itemsize > 8:
        return None
    values = column.astype(float, copy=False)
    largest = np.abs(values).max()
    if not 0 < largest < (np.inf if column.dtype.kind == "f" else 2**53):
        return None
    fractions, exponents = np.frexp(values[values != 0])
    digits = (fractions * 2.0**53).astype(np.int64)
    lowest = int((np.frexp(digits & -digits)[1] + exponents).min()) - 54
    if exponents.max() - lowest > _WIDEST_IN_DOUBLES:
        return None
    return np.ldexp(values, -lowest), Fraction(2) ** lowest


def _scaled_ratios(name: Name, column: Array, rows: Array) -> tuple[Array, Fraction]:
    if column.dtype.kind in "mM":
        raise Error(f"Column {quoted(name)} holds dates or times; convert it or leave it out.")
    ratios: list[tuple[int, int]] = []
    try:
        ratios.extend(map(ratio, column.tolist()))
    except Error as error:
        place = f"Column {quoted(name)}, observation {rows[len(ratios)] + 1}"
        raise type(error)(f"{place}: {error}") from None
    common = 1
    for below in {below for _, below in ratios}:
        common = lcm(common, below)
        COLUMN_BITS.check(common.bit_length())
    whole = [above * (common // below) for above, below in ratios]
    bits = max(map(abs, whole)).bit_length()
    COLUMN_BITS.check(bits)
    return np.array(whole, float if bits <= 53 else object), Fraction(1, common)
