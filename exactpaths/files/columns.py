"""The values in the columns of a data file."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import gcd

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.files.layout.data import columns_in, data_tables
from exactpaths.files.layout.tables import SheetTable
from exactpaths.files.numerals import NUMBER, SYMBOLS, WHOLE
from exactpaths.files.opening import read_array
from exactpaths.files.options import FileReading
from exactpaths.files.sheet import NO_CELL, Grid, Sheet, check_calculated, read_sheets
from exactpaths.files.summaries import rows_set_apart
from exactpaths.graphs import Name
from exactpaths.inputs.checks import listing
from exactpaths.inputs.data import NO_DATA, Column, chosen, named_columns
from exactpaths.inputs.decimals import Array, Decimals
from exactpaths.inputs.suspects import are_dates_or_pressures

_DOTTED_MONTH = re.compile(r"(0[1-9]|1[0-2])\.(19|20)\d\d|(19|20)\d\d\.(0[1-9]|1[0-2])")


@dataclass(frozen=True)
class Columns:
    """The variables by name, and after them the `labels`, which are kept aside."""

    values: dict[Name, Column]
    labels: list[Name]
    lines: Array | None = None
    """The line of each row, in a file that has lines."""
    set_apart: frozenset[int] = frozenset()
    """The rows that may be summaries by their place or their label."""

    @property
    def rows(self) -> int:
        return len(next(iter(self.values.values())))

    def place(self, row: int) -> str:
        line = "" if self.lines is None else f" (line {self.lines[row]})"
        return f"observation {row + 1}{line}"


def read_columns(reading: FileReading, labels: Sequence[Name], numbers_only: bool) -> Columns:
    """With `numbers_only`, text is refused in every column but the `labels`."""
    if reading.path.suffix.lower() == ".json":
        raise Error(
            f"{reading.path} is JSON, as a saved model is, and observations are needed; give their "
            "table, as CSV or .xlsx."
        )
    reading.refuse("data", "weight")
    if reading.path.suffix.lower() == ".npy":
        every = named_columns(reading.choose([read_array(reading.path)], str))
        variables, aside = _choose(reading, list(every), labels)
        codes = reading.codes(".")
        return Columns(
            {name: _without_codes(every[name], codes) for name in variables + aside}, aside
        )

    sheets = read_sheets(reading)
    found = [table for sheet in sheets for table in data_tables(sheet)]
    if not found:
        sheets[0].check_split()
        raise Error("The file holds no columns of numbers.")
    table = reading.choose(found, SheetTable.place)
    sheet = table.sheet
    sheet.skip_others(sheets)
    _mark_dates(sheet, table.body)
    asked = [*map(str, labels), *reading.columns, *reading.ignore]
    places, body = columns_in(table, {*asked, *",".join(asked).split(",")})
    for name in places if sheet.title else ():
        check_calculated(str(name))
    _refuse_matrix(sheet, places, body)
    _refuse_matrix_below(sheet, places, body)
    _refuse_long_header(table, body.shape[1])
    variables, aside = _choose(reading, list(places), labels)
    grid = body.take([places[name] for name in variables + aside], axis=1)
    # A gap among the variables is refused or dropped later.
    _refuse_short_row(sheet, body, {places[name] for name in variables if numbers_only})
    if numbers_only:
        _refuse_text(sheet, variables, grid[:, : len(variables)])

    sheet.check_formulas(grid)
    is_text = sheet.text_columns(grid)
    mark = sheet.decimal_mark(grid[:, ~is_text] if is_text.any() else grid)
    # Among labels, NA may be Namibia and 007 is not 7. A group that R calls NA is missing.
    gaps = {"", *reading.na, *(["NA"] if numbers_only else [])}
    codes = reading.codes(mark)
    values: dict[Name, Column] = {}
    for name, cells, holds_text in zip(variables + aside, grid.T, is_text, strict=True):
        if holds_text:
            values[name] = np.array([None if x in gaps else x for x in sheet.texts(cells)], object)
        else:
            values[name] = _without_codes(sheet.values(cells, mark), codes)
            if name in aside and _are_spelled(sheet, cells):
                pairs = zip(values[name].tolist(), sheet.texts(cells), strict=True)
                values[name] = np.array([None if x is None else text for x, text in pairs], object)
    return Columns(values, aside, sheet.lines(body), rows_set_apart(sheet, body))


def _choose(
    reading: FileReading, names: list[Name], labels: Sequence[Name]
) -> tuple[list[Name], list[Name]]:
    variables, aside = chosen(names, reading.ignore, reading.columns, labels)
    used = {*variables, *aside}
    if left_out := [name for name in names if name not in used]:
        reading.details.append(f"without {listing(left_out)}")
    return variables, aside


def _without_codes(column: Column, codes: Sequence[Decimal | Fraction]) -> Column:
    """The column with these values missing."""
    if not codes:
        return column
    if not isinstance(column, Decimals) and column.dtype.kind == "f":
        return np.where(np.isin(column, list(map(float, codes))), np.nan, column)
    if not isinstance(column, Decimals):
        return np.fromiter((None if x in codes else x for x in column.tolist()), object)
    found = column.missing.copy()
    for exponent in np.unique(column.exponents).tolist():
        for digits in (Fraction(code) / Fraction(10) ** exponent for code in codes):
            if digits.denominator == 1 and abs(digits) < 10**19:
                same = (column.exponents == exponent) & (column.digits == abs(digits.numerator))
                found |= same & ((column.negative == (digits < 0)) | (digits == 0))
    return Decimals(column.digits * ~found, column.exponents, column.negative, found)


def _mark_dates(sheet: Sheet, body: Grid) -> None:
    """A column such as 01/2020, 01.2020 or 2/14 holds text: nobody writes numbers so."""
    for cells in body.T[[bool(_DOTTED_MONTH.fullmatch(x)) for x in sheet.texts(body[0])]]:
        if len(cells) > 3 and all(map(_DOTTED_MONTH.fullmatch, sheet.texts(cells))):
            sheet.kinds[cells] = SYMBOLS
    for cells in body.T[(sheet.kinds[body[:1000]] == NUMBER).any(axis=0)]:
        fractions = [text for text in sheet.texts(cells) if "/" in text]
        if are_dates_or_pressures(fractions) or not all(map(_is_reduced, fractions)):
            sheet.kinds[cells[sheet.kinds[cells] >= NUMBER]] = SYMBOLS


def _is_reduced(fraction: str) -> bool:
    found = re.fullmatch(r"([1-9]\d{0,3})/([1-9]\d{0,3})", fraction)
    return gcd(int(found[1]), int(found[2])) == 1 if found else not re.search(r"\b0\d", fraction)


def _refuse_matrix(sheet: Sheet, places: dict[Name, int], body: Grid) -> None:
    if not 1 < len(places) <= len(body) <= 3 * len(places):
        return
    grid = body[:, list(places.values())]
    grid = grid[:, ~sheet.text_columns(grid)]
    size = grid.shape[1]
    # Means or a second matrix may stand above or below it. Ratings may be symmetric by chance.
    is_telling = size > 2 and (len(grid) == size or (sheet.kinds[grid] > WHOLE).any())
    squares = grid[:size], grid[-size:]
    is_symmetric = is_telling and any(sheet.are_equal(x, x.T).all() for x in squares)
    labels = {label.casefold() for label in sheet.texts(body[:, 0])}
    are_labels = all(isinstance(name, str) and name.casefold() in labels for name in places)
    is_labelled = 0 not in places.values() and are_labels
    if is_symmetric or is_labelled:
        raise Error(f"The file holds a square matrix of the variables, {NO_DATA}")


def _refuse_matrix_below(sheet: Sheet, places: dict[Name, int], body: Grid) -> None:
    """The last rows may be labelled as the columns are, or have the form of correlations."""
    if not 1 < len(places) < len(body):
        return
    foot = body[-len(places) :]
    is_labelled = 0 not in places.values() and sheet.texts(foot[:, 0]) == list(map(str, places))
    if is_labelled or _are_correlations(sheet, foot[:, list(places.values())]):
        raise Error(
            f"From line {sheet.lines(foot[0])} on, the rows are a matrix of the variables, and no "
            "observations; delete them."
        )


def _are_correlations(sheet: Sheet, square: Grid) -> bool:
    if len(square) < 3 or not np.allclose(sheet.doubles(square.diagonal()), 1):
        return False
    values = sheet.doubles(square)
    sizes = np.abs(values[~np.eye(len(square), dtype=bool)])
    return bool(0 < sizes.max() < 1) and np.allclose(values, values.T)


def _refuse_long_header(table: SheetTable, width: int) -> None:
    is_csv = table.sheet.separator == "," and not table.sheet.title
    if is_csv and (table.body[:, width - 1] == NO_CELL).all():
        raise Error(
            "The header has more cells than any row, so a heading may hold a comma; put that one "
            "in quotes, or delete any heading that has no values."
        )


def _refuse_short_row(sheet: Sheet, body: Grid, checked: set[int]) -> None:
    """In text, the cell that a row lacks need not be its last, and then the others have moved."""
    has_numbers = (sheet.kinds[body[:1000]] >= NUMBER).any(axis=0)
    numeric = np.flatnonzero(has_numbers & ~sheet.are_text(body[:1000]).any(axis=0))
    if sheet.title or not len(numeric) or numeric[-1] in checked:
        return
    if len(short := body[(body[:, numeric[-1]] == NO_CELL) & (sheet.extents(body) > 1)]):
        raise Error(
            f"Line {sheet.lines(short[0])} has fewer cells than the others, so its values may "
            "stand under the wrong headings; write NA for each cell that it lacks."
        )


def _are_spelled(sheet: Sheet, cells: Array) -> bool:
    """Whether labels that read as numbers would lose something as such, as TRUE or 1.10 would."""
    labels = set(sheet.texts(cells[sheet.kinds[cells] >= NUMBER]))
    shorter = (x[:-1] for x in labels if re.fullmatch(r"\d+[.,]\d*[1-9]0", x))
    return any(map(str.isalpha, labels)) or not labels.isdisjoint(shorter)


def _share_names(sheet: Sheet, pairs: Grid) -> bool:
    return not set(sheet.texts(pairs[:, 0])).isdisjoint(sheet.texts(pairs[:, 1]))


def _refuse_text(sheet: Sheet, names: list[Name], grid: Grid) -> None:
    is_text = sheet.are_text(grid)
    if not is_text.any():
        return
    row, j = np.argwhere(is_text)[0]
    check_calculated(sheet.texts(grid[row, [j]])[0])
    if len(columns := np.flatnonzero(sheet.text_columns(grid))):
        if len(columns) == len(names) - 1 == 2 and _share_names(sheet, grid[:, columns]):
            raise Error(f"The file holds a list of edges, {NO_DATA}")
        texts = [names[j] for j in columns]
        cell = sheet.texts(grid[is_text[:, columns[0]], columns[0]][:1])[0]
        subject = (
            f"Columns {listing(texts)} hold" if texts[1:] else f"Column {listing(texts)} holds"
        )
        has_units = sheet.are_amounts(grid[:, columns[0]])
        cure = "write the numbers without units, or " if has_units else ""
        raise Error(
            f"{subject} text, such as {quoted(cell)}; {cure}leave that out with "
            f"--ignore {shlex.quote(','.join(map(str, texts)))}."
        )
    first = sheet.texts(grid[0, is_text[0]])
    if 2 * len(first) > len(names) and not is_text[1:].any() and first[0][0] not in "<>":
        raise Error(
            f"Line {sheet.lines(grid[0])} holds {listing(first)}, which may be units and are no "
            "numbers; delete the line, or correct them."
        )
    raise Error(
        f"Column {quoted(names[j])}, observation {row + 1}: "
        f"{quoted(sheet.texts(grid[row, [j]])[0])} on line {sheet.lines(grid[row])} is not a "
        "number; correct it, or name it with --na if it marks a missing value."
    )
