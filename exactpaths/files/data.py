"""Reading observations: a row for each, and a column for each variable."""

import re
from collections import Counter
from itertools import chain, zip_longest
from typing import Any

from exactpaths.errors import Error, notice, quoted
from exactpaths.files.numerals import is_blank, is_number, is_text, numbers
from exactpaths.files.sheet import Row, Sheet, read_array, read_sheet
from exactpaths.graphs import Name
from exactpaths.inputs.names import distinct, from_text, is_counting
from exactpaths.inputs.observations import Observations, named_columns, observations
from exactpaths.writing import File, as_path

_ROW_NAMES = re.compile(
    r"unnamed: 0|\.\.\.1|(.*[ ._])?id|index|row[ ._]?(names?)?|obs|no\.?|#|"
    r"(subject|participant|respondent|case)[ ._]?(id|no\.?|number)?",
    re.IGNORECASE,
)
# Fewer values than this may count 1, 2, 3 by chance.
_LONG_COUNT = 10
_WHOLE = re.compile("[0-9]{1,18}")
_TOTALS = re.compile(r"((grand |sub)?totals?|sum|mean|average|sd):?", re.IGNORECASE)


def read_data(path: File) -> dict[Name, list[Any]]:
    """Each column by its name as written, or by its position from 0 if the file has no header.

    A number is the `Decimal` or `Fraction` written, text stays text, and a missing value is None.
    A column of row names is left out.
    """
    file = as_path(path)
    if file.suffix.lower() == ".npy":
        return {name: column.tolist() for name, column in named_columns(read_array(file)).items()}
    sheet = read_sheet(file)
    header, body = _header_and_body(sheet)
    columns = [list(column) for column in zip_longest(*body, fillvalue="")]
    if header is not None:
        if len(header) == len(columns) - 1 and all(len(row) > len(header) for row in body[:3]):
            # R writes no heading above row names, and any other first column needs one.
            has_row_names = _are_labels(columns[0]) or _are_row_numbers(columns[0])
            header = [""] * has_row_names + header
        if len(header) < len(columns):
            number = next(i for i, row in enumerate(body, 1) if len(row) > len(header))
            raise Error(
                f"Observation {number} has {len(body[number - 1])} cells and the header "
                f"{len(header)}; every column needs a name."
            )
        columns += [[""] * len(body)] * (len(header) - len(columns))
    named = _variables(header, columns)
    values: dict[str, Any] = numbers(chain(*named.values()), sheet.separator)
    return {name: _read(column, values) for name, column in named.items()}


def read_observations(
    path: File, group: Name = None, labels: Any = (), **options: Any
) -> Observations:
    """The complete rows of a data file."""
    chosen = {key: options.get(key, ()) for key in ("ignore", "columns")}
    drop = options.get("drop_incomplete", False)
    return observations(read_data(path), None, drop, group, labels=labels, **chosen)


def _variables(header: Row | None, columns: list[Row]) -> dict[Name, Row]:
    """The columns by name, without those that name the rows."""
    if header is None:
        if len(columns) > 1 and (_are_labels(columns[0]) or _counts_rows(columns[0])):
            notice("The first column was taken for the names of the rows.")
            columns = columns[1:]
        return dict(enumerate(columns))
    kept: list[tuple[str, Row]] = []
    for j, (name, column) in enumerate(zip(header, columns, strict=True)):
        numbers_rows = _ROW_NAMES.fullmatch(name) and _are_row_numbers(column)
        is_first = not kept and len(columns) > j + 1
        if numbers_rows or (is_first and (_are_labels(column) or _is_r_index(name, column))):
            if name:
                notice(f"Column {quoted(name)} was taken for the names of the rows.")
        elif name:
            if _counts_rows(column):
                notice(f"Column {quoted(name)} only counts the rows; head it 'id' to leave it out.")
            kept.append((name, column))
        elif not is_first:
            raise Error(f"Column {j + 1} of the data has no name; give it one.")
    names = from_text(distinct(name for name, _ in kept))
    return {name: column for name, (_, column) in zip(names, kept, strict=True)}


def _read(column: Row, values: dict[str, Any]) -> list[Any]:
    if 2 * sum(not is_blank(cell) for cell in column if cell not in values) > len(column):
        # Among labels, NA may be Namibia and 007 is not 7.
        return [cell or None for cell in column]
    return [values[c] if c in values else None if is_blank(c) else c for c in column]


def _are_labels(column: Row) -> bool:
    return len(set(column)) == len(column) and 2 * sum(map(is_text, column)) > len(column)


def _are_row_numbers(column: Row) -> bool:
    whole = (re.fullmatch(r"[0-9]+([.,]0+)?", cell) for cell in column)
    return all(whole) and len(set(column)) == len(column)


def _counts_rows(column: Row) -> bool:
    return len(column) >= _LONG_COUNT and is_counting(column[:1000])


def _is_r_index(name: str, column: Row) -> bool:
    """R calls a column of row numbers X when it has read and written a file."""
    return name == "X" and is_counting(column)


def _header_and_body(sheet: Sheet) -> tuple[Row | None, list[Row]]:
    rows = sheet.rows
    sample = rows[len(rows) // 2 :][:50]
    width = max(Counter(map(len, sample)).items(), key=lambda item: item[::-1])[0]
    numeric = [
        j
        for j, column in enumerate(zip_longest(*sample, fillvalue=""))
        if sum(map(is_number, column)) > sum(map(is_text, column))
    ]

    def cells(row: Row) -> Row:
        return [row[j] for j in numeric if j < len(row)]

    def is_record(row: Row) -> bool:
        return any(map(is_number, cells(row))) and not any(map(is_text, cells(row)))

    start = next((i for i, row in enumerate(rows) if is_record(row) and len(row) >= width), None)
    if start is None:
        raise Error("The file holds no columns of numbers.")
    wide = [i for i in range(start) if len(rows[i]) >= width - 1 and not is_record(rows[i])]
    wide = [i for i in wide if len(rows[i]) > 1 or width == 1]
    # Of several wide rows the last is the header, but not if it is a record with a typing slip.
    worded = [i for i in wide if not any(map(is_number, cells(rows[i])))]
    worded = [i for i in worded if any(map(is_text, cells(rows[i])))] or worded
    header = None
    if wide:
        start = max(worded or wide[:1], key=lambda i: (_fitness(rows[i], width), i))
        header, start = rows[start], start + 1
    elif sheet.comment and len(sheet.comment) == width:
        header, start = sheet.comment, 0
    elif start and len(rows[start - 1]) == width - 1 and _counts_rows([r[0] for r in rows[start:]]):
        header = rows[start - 1]
    elif _are_numbered_names(rows[start], rows[start + 1 : start + 200], numeric):
        header, start = rows[start], start + 1
    else:
        start = next(i for i, row in enumerate(rows) if is_record(row))
        notice("The data have no header, so the first row of numbers is an observation.")
    body = [row for row in rows[start:] if row != header or is_record(row)]
    while body and _is_note(body[-1], width):
        body.pop()
    while body and _TOTALS.fullmatch(body[-1][0]):
        notice(f"The last row, {quoted(body.pop()[0])}, is no observation and was left out.")
    if not body:
        raise Error("The file holds a header and no observations.")
    return header, body


def _fitness(row: Row, width: int) -> tuple[bool, bool, bool]:
    """As a header. Units repeat, a title is shorter, and values such as <0.5 have no letters."""
    return len(set(row)) == len(row), len(row) == width, any(map(str.isalpha, "".join(row)))


def _are_numbered_names(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether a first row of numbers names the columns: by position, as pandas does, or by year."""
    first = [each[0] for each in below]
    if not row[0] and (_are_labels(first) or _are_row_numbers(first)):
        return True
    heads = [int(row[j]) for j in numeric if j < len(row) and _WHOLE.fullmatch(row[j])]
    if not 1 < len(heads) == len(numeric) or heads != sorted(set(heads)):
        return False
    if not is_counting(heads) and not 1800 <= heads[0] <= heads[-1] <= 2200:
        return False
    # Answers on a scale of 1 to 5 may count too, but they look like the rest of their columns.
    for j, head in zip(numeric, heads, strict=True):
        column = [each[j] for each in below if j < len(each) and is_number(each[j])]
        whole = [int(cell) for cell in column if _WHOLE.fullmatch(cell)]
        if len(whole) < len(column) or not min(whole, default=0) <= head <= max(whole, default=0):
            notice("The first row of numbers was taken for the names of the columns.")
            return True
    return False


def _is_note(row: Row, width: int) -> bool:
    words = sum(map(is_text, row))
    return 2 * words > len(row) and len(row) != width and not any(map(is_number, row[1:2]))
