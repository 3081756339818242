"""From a data table to its complete rows: choosing the columns, and checking them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from exactpaths.errors import Error, Limit, as_list, notice, quoted
from exactpaths.graphs import Lookup, Name
from exactpaths.inputs import integers
from exactpaths.inputs.decimals import Array, Decimals
from exactpaths.inputs.entries import ratio
from exactpaths.inputs.frames import columns_of, refuse_summaries
from exactpaths.inputs.names import Names, checked_names
from exactpaths.inputs.observations import Observations, in_doubles
from exactpaths.inputs.suspects import (
    IDENTIFIER,
    ROW_NUMBER,
    are_dates_or_pressures,
    are_like_labels,
    ends_in_code,
    far_values,
)

Column = Array | Decimals
COLUMNS = Limit("number of columns in a data table", 3_000, "observations belong in rows")
# What pandas calls the row names of a file that it has written and read back, once or twice.
_SAVED_INDEX = ("Unnamed: 0", "Unnamed: 0.1")
NO_DATA = "and no observations; give the data, with a row for each observation."


def observations(
    table: object,
    names: Names = None,
    drop_incomplete: bool = False,
    group: Name = None,
    *,
    ignore: Iterable[Name] = (),
    columns: Iterable[Name] = (),
    labels: Iterable[Name] = (),
) -> Observations:
    """From an array or a list of rows, a DataFrame or a mapping of columns.

    The variables are the `columns`, or else all but those to `ignore`. The column named `group`
    and any other `labels` are kept aside.
    """
    if getattr(columns, "shape", None) == (0,):
        raise Error("The selection of columns is empty; name some, or leave it out for all.")
    ignore, columns, labels = map(as_list, (ignore, columns, labels))
    if isinstance(table, Observations) and names is None and not (ignore or columns or labels):
        if group is None:
            return table
        if group in (aside := Lookup(table.labels)):
            return replace(table, group=aside.name(group))
    every = named_columns(table, names)
    refuse_summaries(table)
    labels += [] if group is None else [group]
    variables, labels = chosen(list(every), ignore, columns, labels)
    found = complete_rows(
        {name: every[name] for name in variables + labels}, labels, drop_incomplete
    )
    if dropped := len(every[variables[0]]) - found.rows:
        notice(f"Dropped the incomplete rows: {dropped} of {dropped + found.rows}.")
    if not isinstance(table, Observations):
        _notice_suspects(found)
    return found if group is None else replace(found, group=Lookup(labels).name(group))


def _notice_suspects(table: Observations) -> None:
    """For speed, codes are sought only in the columns that end in a usual one."""
    coded = []
    for name, column in in_doubles(table):
        if _may_label(str(name), column):
            notice(f"Column {quoted(name)} may only label the rows; if so, leave it out.")
        if ends_in_code(column):
            coded.append((name, column))
    for remark in far_values(coded, "write NaN for it"):
        notice(remark)


def _may_label(name: str, column: Array) -> bool:
    # A person's id comes again with each of their visits.
    if IDENTIFIER.fullmatch(name):
        return not (column % 1).any() and len(np.unique(column)) >= 10
    return bool(ROW_NUMBER.fullmatch(name)) and are_like_labels(column)


def is_like_correlations(square: Array) -> bool:
    """Whether it is symmetric and not all whole numbers, which ratings may be by chance."""
    # The first row nearly always settles it.
    may_be = np.allclose(square[0], square[:, 0], atol=0)
    return may_be and np.allclose(square, square.T, atol=0) and bool((square % 1).any())


def chosen(
    names: Sequence[Name], ignore: Sequence[Name], columns: Sequence[Name], labels: Sequence[Name]
) -> tuple[list[Name], list[Name]]:
    """The names of the variables, and of the columns that are kept aside."""
    lookup = Lookup(names, "column")
    ignore, columns = (lookup.several(map(str, each)) for each in (ignore, columns))
    aside = list(dict.fromkeys(map(lookup.name, labels)))
    left_out = {*ignore, *aside}
    variables = [name for name in dict.fromkeys(columns or names) if name not in left_out]
    if not variables:
        raise Error("The data have no column besides the groups and those that are left out.")
    COLUMNS.check(len(variables))
    return variables, aside


def complete_rows(
    columns: Mapping[Name, Column],
    labels: Sequence[Name],
    drop_incomplete: bool,
    place: Callable[[int], str] = lambda row: f"observation {row + 1}",
) -> Observations:
    """The columns that are no `labels` become the variables. `place` names a row in a refusal."""
    missing = {name: _missing(column) for name, column in columns.items()}
    incomplete = np.any(list(missing.values()), axis=0)
    kept = np.flatnonzero(~incomplete)
    if len(kept) < 2:
        raise _too_few_rows(missing, drop_incomplete, place)
    if incomplete.any() and not drop_incomplete:
        name = next(name for name, gaps in missing.items() if gaps.any())
        raise Error(
            f"{_first_gap(name, missing[name], place)}; fill in or drop the incomplete rows "
            f"({incomplete.sum()} of {len(incomplete)}) with --drop-incomplete "
            "(drop_incomplete=True in Python)."
        )
    if incomplete.any():
        columns = {name: column[kept] for name, column in columns.items()}
    names = tuple(name for name in columns if name not in labels)
    scaled = [_scaled(name, columns[name], lambda i: place(int(kept[i]))) for name in names]
    found = Observations(
        names,
        integers.stacked([parts for parts, _ in scaled]),
        tuple(scale for _, scale in scaled),
        kept,
        {name: np.fromiter(columns[name].tolist(), object) for name in labels},
    )
    if _holds_matrix(found):
        raise Error(f"The table holds a square matrix of the variables, {NO_DATA}")
    for j, name in enumerate(names):
        if found.is_constant(j):
            raise Error(f"Column {quoted(name)} is constant; leave it out (--ignore).")
    return found


def _holds_matrix(table: Observations) -> bool:
    """Whether it holds a symmetric square, with a few rows or columns such as means beside it."""
    size, length = sorted((table.rows, len(table.names)))
    if size < 3 or length > 3 * size or table.parts.dtype == object:
        return False
    long = table.values if table.rows == length else table.values.T
    last = length - size
    starts = {*range(min(last, 5)), last}
    return any(is_like_correlations(long[start : start + size]) for start in starts)


def _too_few_rows(
    missing: Mapping[Name, Array], drop_incomplete: bool, place: Callable[[int], str]
) -> Error:
    """To drop the incomplete rows is no cure here, so the column with the most gaps is named."""
    worst = max(missing, key=lambda name: missing[name].sum())
    if missing[worst].any() and not drop_incomplete:
        return Error(
            f"{_first_gap(worst, missing[worst], place)}; fill in its cells, or leave it out with "
            "--ignore (ignore= in Python)."
        )
    cause = f", and column {quoted(worst)} has the most gaps" if missing[worst].any() else ""
    return Error(f"The data need at least two complete rows{cause}.")


def _first_gap(name: Name, gaps: Array, place: Callable[[int], str]) -> str:
    return f"Column {quoted(name)} has no value in {place(int(gaps.argmax()))}"


def named_columns(table: Any, names: Names = None) -> dict[Name, Array]:
    """The columns of any table by name, with their values as they are."""
    labels: Sequence[Name] | None
    if isinstance(table, Observations):
        exact = integers.python_integers(table.parts) * np.array(table.scales, object)[:, None]
        labels, columns = [*table.names, *table.labels], [*exact, *table.labels.values()]
    else:
        labels, columns = columns_of(table)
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


def _missing(column: Column) -> Array:
    if isinstance(column, Decimals):
        return column.missing
    if column.dtype != object:
        return np.asarray(column != column)
    return np.array([x is None or (isinstance(x, float) and x != x) for x in column], bool)


def _scaled(name: Name, column: Column, place: Callable[[int], str]) -> integers.Scaled:
    if isinstance(column, Decimals):
        quick = integers.from_decimals(column)
    elif column.dtype.kind in "mM":
        raise Error(f"Column {quoted(name)} holds dates or times; convert it or leave it out.")
    else:
        quick = integers.from_doubles(column)
    if quick:
        return quick
    if isinstance(column, np.ndarray) and are_dates_or_pressures(column):
        raise Error(
            f"Column {quoted(name)} holds text such as {quoted(str(column[0]))}, which is no "
            "fraction; convert it or leave it out."
        )
    ratios: list[tuple[int, int]] = []
    try:
        ratios.extend(map(ratio, column.tolist()))
    except Error as error:
        raise type(error)(f"Column {quoted(name)}, {place(len(ratios))}: {error}") from None
    return integers.from_ratios(ratios)
