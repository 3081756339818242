"""Reading observations: a row for each, and a column for each variable."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

import numpy as np

from exactpaths.errors import Error, notice, quoted
from exactpaths.files.columns import read_columns
from exactpaths.files.options import FileReading, ReadingOptions
from exactpaths.files.summaries import odd_ends, summary_row
from exactpaths.graphs import Lookup, Name
from exactpaths.inputs.data import complete_rows
from exactpaths.inputs.observations import Observations, in_doubles
from exactpaths.inputs.suspects import far_values
from exactpaths.tables import counted
from exactpaths.writing import File, as_path


def read_data(path: File, **options: Unpack[ReadingOptions]) -> dict[Name, list[object]]:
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
    reading = FileReading(as_path(path), options)
    read = read_columns(reading, [], numbers_only=False)
    columns: dict[Name, list[object]] = {
        name: list(column.tolist()) for name, column in read.values.items()
    }
    if read.lines is not None and (gaps := np.flatnonzero(np.diff(read.lines) > 1)).size:
        line = read.lines[gaps[0]] + 1
        reading.assumed.append(f"line {line} is not counted as a row")
    if reading.drop_incomplete:
        kept = [i for i, row in enumerate(zip(*columns.values(), strict=True)) if None not in row]
        columns = {name: [column[i] for i in kept] for name, column in columns.items()}
    if missing := sum(x is None for column in columns.values() for x in column):
        reading.details.append(f"no value in {counted(missing, 'cell')}")
    _report(reading, list(columns), len(next(iter(columns.values()))), read.rows)
    return columns


def read_observations(
    path: File, group: Name = None, labels: Iterable[Name] = (), **options: Unpack[ReadingOptions]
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
    reading = FileReading(as_path(path), options)
    aside = [*labels] if group is None else [*labels, group]
    read = read_columns(reading, aside, numbers_only=True)
    found = complete_rows(read.values, read.labels, reading.drop_incomplete, read.place)
    if summary := summary_row(found, read.set_apart):
        row, what = summary
        raise Error(
            f"The row of {read.place(int(found.kept[row]))} holds {what}; "
            "delete it and any other summaries, or make it the second row if it is an observation."
        )
    _report(reading, list(found.names), found.rows, read.rows)
    for row in odd_ends(found):
        place = read.place(int(found.kept[row]))
        notice(f"The row of {place} stands out from the others; delete it if it is no observation.")
    cure = "give --na {} --drop-incomplete, which apply to all columns"
    for remark in far_values(in_doubles(found), cure):
        notice(remark)
    return found if group is None else replace(found, group=Lookup(read.labels).name(group))


def _report(reading: FileReading, names: list[Name], rows: int, all_rows: int) -> None:
    if rows < all_rows:
        reading.skipped.append(f"the incomplete rows, {all_rows - rows:,} of {all_rows:,}")
    shown = list(map(quoted, names))
    reading.details.insert(0, ", ".join([*shown[:3], "...", shown[-1]] if shown[6:] else shown))
    reading.report(f"data of {counted(rows, 'row')} and {counted(len(names), 'column')}")
