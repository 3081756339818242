"""Reading observations: a row for each, and a column for each variable."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import gcd
from typing import Unpack

import numpy as np

from exactpaths.errors import Error, notice, quoted
from exactpaths.files.codes import far_values, without_codes
from exactpaths.files.layout.data import columns_in, data_tables
from exactpaths.files.layout.tables import SUMMARY, Table
from exactpaths.files.numerals import NUMBER, SYMBOLS, is_number, value
from exactpaths.files.opening import read_array
from exactpaths.files.options import Options, Reading
from exactpaths.files.sheet import Grid, Sheet, described, read_sheets
from exactpaths.graphs import Lookup, Name
from exactpaths.inputs.checks import listing
from exactpaths.inputs.decimals import Array
from exactpaths.inputs.observations import (
    Column,
    Observations,
    chosen,
    complete_rows,
    named_columns,
)
from exactpaths.writing import File, as_path

_DATE = re.compile(r"(1[0-2]|[1-9])/(19|20)\d\d|(19|20)\d\d/\d+")


def read_data(path: File, **options: Unpack[Options]) -> dict[Name, list[object]]:
    """Read a data table, as its columns by name, or by position from 0 if it has no header.

    A number is the `Decimal` or `Fraction` written, text stays text, and a missing value is None.
    A column of row names is left out. For a large table `read_observations` is much quicker.

    Parameters
    ----------
    path
        A text file, an Excel workbook or a NumPy array.
    **options
        The options of every function that reads a file. `table` is the number, from 1, of the
        table to read where there are several. `weight` names the weights in a list of edges.
        `header` says whether the first row names the columns, and `decimal` is "." or ",", where
        the file leaves that open. `na` lists marks of a missing cell. `columns` lists the columns
        to use, and `ignore` those to leave out. `drop_incomplete` drops rows with missing cells.

    Examples
    --------
    >>> _ = open("scores.csv", "w").write("age,score\\n31,2.5\\n45,-99\\n")
    >>> ep.read_data("scores.csv", na=[-99])
    {'age': [Decimal('31'), Decimal('45')], 'score': [Decimal('2.5'), None]}
    """
    reading = Reading(as_path(path), options)
    columns = {name: column.tolist() for name, column in _read(reading).columns.items()}
    rows = len(next(iter(columns.values())))
    if reading.drop_incomplete:
        kept = [i for i, row in enumerate(zip(*columns.values(), strict=True)) if None not in row]
        columns = {name: [column[i] for i in kept] for name, column in columns.items()}
    _report(reading, list(columns), len(next(iter(columns.values()))), rows)
    return columns


def read_observations(
    path: File, group: Name = None, labels: Iterable[Name] = (), **options: Unpack[Options]
) -> Observations:
    """Read a data table into the exact form that `learn`, `fit` and `Model.from_data` work on.

    Parameters
    ----------
    path
        A text file, an Excel workbook or a NumPy array.
    group
        A column that groups the rows. It is no variable, and may hold text.
    labels
        Any other such columns.
    **options
        As for `read_data`.

    Examples
    --------
    >>> _ = open("marks.csv", "w").write("class,x,y\\nA,1,2.5\\nA,2,2\\nB,4,7\\n")
    >>> ep.read_observations("marks.csv", group="class")
    <3 observations of 2 variables>
    """
    reading = Reading(as_path(path), options)
    read = _read(reading, [*labels, *([] if group is None else [group])], numbers_only=True)
    found = complete_rows(read.columns, read.labels, reading.drop_incomplete, read.place)
    if read.lines.any():
        _check_last_row(found, read)
    _report(reading, list(found.names), found.rows, len(read.lines))
    for remark in far_values(found):
        notice(remark)
    return found if group is None else replace(found, group=Lookup(read.labels).name(group))


@dataclass(frozen=True)
class _Columns:
    columns: dict[Name, Column]
    labels: list[Name]
    lines: Array
    """The line of each row, or 0 in a file without lines."""
    last_label: str = ""

    def place(self, row: int) -> str:
        line = f" (line {self.lines[row]})" if self.lines[row] else ""
        return f"observation {row + 1}{line}"


def _report(reading: Reading, names: list[Name], rows: int, all_rows: int) -> None:
    if rows < all_rows:
        reading.skipped.append(f"the incomplete rows, {all_rows - rows:,} of {all_rows:,}")
    shown = names if len(names) <= 4 else [*names[:2], ..., names[-1]]
    reading.details.insert(0, ", ".join("..." if x is ... else quoted(x) for x in shown))
    reading.report(f"data of {rows:,} rows and {len(names):,} columns")


def _choose(reading: Reading, names: list[Name], labels: list[Name]) -> tuple[list[Name], ...]:
    variables, labels = chosen(names, reading.ignore, reading.columns, labels)
    if left_out := [name for name in names if name not in {*variables, *labels}]:
        reading.details.append(f"without {listing(left_out)}")
    return variables, labels


def _read(reading: Reading, labels: Iterable[Name] = (), numbers_only: bool = False) -> _Columns:
    reading.refuse("data", "weight")
    codes = [value(text, ".") for text in reading.na if is_number(text)]
    if reading.path.suffix.lower() == ".npy":
        every = named_columns(reading.choose([read_array(reading.path)], str))
        variables, labels = _choose(reading, list(every), list(labels))
        columns = {name: without_codes(every[name], codes) for name in variables + labels}
        return _Columns(columns, labels, np.zeros(len(every[variables[0]]), int))

    found = [table for sheet in read_sheets(reading) for table in data_tables(sheet)]
    if not found:
        raise Error("The file holds no columns of numbers.")
    table = reading.choose(found, Table.place)
    sheet, labels = table.sheet, list(labels)
    _mark_dates(sheet, table.body)
    asked = [*map(str, labels), *reading.columns, *reading.ignore]
    places, body = columns_in(table, {*asked, *",".join(asked).split(",")})
    _check_not_matrix(
        sheet, list(places), body[:, 0], body[: len(places) + 1, list(places.values())]
    )
    variables, labels = _choose(reading, list(places), labels)
    grid = np.asfortranarray(body[:, [places[name] for name in variables + labels]])
    is_text = sheet.text_columns(grid)
    mark = sheet.decimal_mark(grid[:, ~is_text] if is_text.any() else grid)
    read = _Columns({}, labels, sheet.lines(body), sheet.texts(body[-1, :1])[0])
    texts = [name for name, holds_text in zip(variables, is_text, strict=False) if holds_text]
    if numbers_only and texts:
        cells = grid[:, variables.index(texts[0])]
        raise Error(
            f"{'Columns' if len(texts) > 1 else 'Column'} {listing(texts)} "
            f"{'hold' if len(texts) > 1 else 'holds'} text, such as "
            f"{described(sheet.texts(cells[sheet.are_text(cells)][:1])[0])}; leave that out with "
            f"--ignore {shlex.quote(','.join(map(str, texts)))}."
        )
    for name, cells, holds_text in zip(variables + labels, grid.T, is_text, strict=True):
        if numbers_only and name not in labels:
            _check_numbers(sheet, name, cells, read)
        if holds_text:
            # Among labels, NA may be Namibia and 007 is not 7.
            gaps = {"", *reading.na, *(["NA"] if numbers_only else [])}
            texts = (None if text in gaps else text for text in sheet.texts(cells))
            read.columns[name] = np.fromiter(texts, object)
        else:
            read.columns[name] = without_codes(sheet.values(cells, mark), codes)
    return read


def _check_numbers(sheet: Sheet, name: Name, cells: Array, read: _Columns) -> None:
    if (is_bad := sheet.are_text(cells)).any():
        row = int(is_bad.argmax())
        cell = described(sheet.texts(cells[[row]])[0])
        raise Error(
            f"Column {quoted(name)}, observation {row + 1}: {cell} on line {read.lines[row]} is "
            "not a number; correct it, or name it with --na if it marks a missing value."
        )


def _mark_dates(sheet: Sheet, body: Grid) -> None:
    """A column such as 01/2020 and 02/2020 holds text, and no fractions."""
    for cells in body.T[(sheet.kinds[body[:1000]] == NUMBER).any(axis=0)]:
        fractions = [text for text in sheet.texts(cells) if "/" in text]
        if not all(map(_is_reduced, fractions)) or (
            fractions and all(map(_DATE.fullmatch, fractions))
        ):
            sheet.kinds[cells[sheet.kinds[cells] >= NUMBER]] = SYMBOLS


def _is_reduced(fraction: str) -> bool:
    found = re.fullmatch(r"([1-9]\d{0,3})/([1-9]\d{0,3})", fraction)
    return gcd(int(found[1]), int(found[2])) == 1 if found else not re.search(r"\b0\d", fraction)


def _check_last_row(found: Observations, read: _Columns) -> None:
    """A summary gives itself away by its values, whatever its label."""
    if found.rows < 5 or len(found.names) < 2 or found.parts.dtype == object:
        return
    may_be = {"totals", "means"} if len(found.names) > 2 else {"totals"}
    may_be |= {"extremes"} if SUMMARY.fullmatch(read.last_label) else set()
    for parts in found.parts.swapaxes(0, 1):
        column = parts.sum(axis=0)
        rest, last = column[:-1], column[-1]
        summaries = {
            "totals": [rest.sum()],
            "means": [rest.mean()],
            "extremes": [rest.min(), rest.max()],
        }
        # In these units, rounding to the column's last digit moves a value by 1/2 at most.
        close = min(rest.std() / 100, max(0.5, abs(last) * 1e-9))
        may_be = {name for name in may_be if np.abs(summaries[name] - last).min() <= close}
        if not may_be:
            return
    raise Error(
        f"The last row, {read.place(int(found.kept[-1]))}, holds the {min(may_be)} of the others; "
        "delete it, or move it up if it is an observation."
    )


def _check_not_matrix(sheet: Sheet, names: list[Name], labels: Array, grid: Grid) -> None:
    if len(grid) == grid.shape[1] > 1:
        is_symmetric = len(grid) > 2 and sheet.are_equal(grid, grid.T).all()
        if is_symmetric or set(sheet.texts(labels)) == set(names):
            raise Error(
                "The file holds a square matrix of the variables, and no observations; "
                "give the data, with a row for each observation."
            )
