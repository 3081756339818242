"""The exact entries of a matrix in a table, which may be one triangle of it."""

import re
from dataclasses import dataclass

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.files.layout.matrix import parts_of
from exactpaths.files.layout.tables import SheetTable
from exactpaths.files.numerals import EMPTY, MISSING, NUMBER, WHOLE, is_number
from exactpaths.files.options import NoGraph
from exactpaths.files.sheet import NO_CELL, Grid, Row, Sheet, check_calculated
from exactpaths.graphs import Name
from exactpaths.inputs.arrays import from_decimals
from exactpaths.inputs.checks import listing
from exactpaths.inputs.decimals import Decimals
from exactpaths.inputs.entries import ENTRIES, Square
from exactpaths.inputs.names import from_text, matched, number_of

# R prints the zeros of these matrices as dots.
_SPARSE = re.compile("sparse Matrix|'amat'")
_RELIABILITY = re.compile(r"[(\[][\d.,]+[)\]]")


@dataclass(frozen=True)
class Written:
    """A matrix as a file has it, which may leave the diagonal out."""

    matrix: Square
    has_diagonal: bool = True
    is_network: bool = False
    """Whether the file lists it edge by edge."""
    title: str = ""
    """The words above it, or the heading of its weights."""
    may_be_from_r: bool = False
    """Whether it is set out as R writes a matrix, with labels in quotes, or as R prints one."""
    corner: str = ""
    """The heading above the labels of the rows."""
    may_be_triangle: bool = False
    """Whether its zeros are empty cells, and fill one side of the diagonal."""


def matrix_in(table: SheetTable, weighted: bool) -> Written:
    """`weighted` says that a model is wanted, and not a graph."""
    sheet = table.sheet
    try:
        header, labels, grid = parts_of(table)
        grid = _squared(sheet, header, labels, grid, weighted)
        numbers = range(len(grid))
        written, order = matched(labels or header or numbers, header or labels or numbers)
    except Error:
        cells = table.body[:50, :50]
        may_stay = [bool(_RELIABILITY.fullmatch(text)) for text in sheet.texts(cells)]
        sheet.check_values(np.where(np.reshape(may_stay, cells.shape), NO_CELL, cells))
        if 1 < len(table.body) <= table.body.shape[1]:
            sheet.check_blanks(table.body)
        raise
    names, grid = from_text(written), grid[:, order]

    has_number, is_blank = sheet.kinds[grid] >= NUMBER, sheet.kinds[grid] <= MISSING
    reliabilities = [bool(_RELIABILITY.fullmatch(text)) for text in sheet.texts(grid.diagonal())]
    if any(reliabilities):
        sheet.reading.skipped.append("the reliabilities on the diagonal")
        np.fill_diagonal(is_blank, is_blank.diagonal() | reliabilities)
    lower = np.tri(len(grid), k=-1, dtype=bool)
    may_be_triangle = False
    if _SPARSE.search(table.title):
        has_number |= is_blank
    elif header and labels and not weighted and _are_ticks(sheet, grid):
        sheet.reading.assumed.append("an empty cell is no edge")
        may_be_triangle = has_number[lower].any() != has_number[lower.T].any()
        has_number |= is_blank
    below, above = has_number[lower].any(), has_number[lower.T].any()
    has_diagonal = bool(has_number.diagonal().any())
    is_needed = np.where(lower, below or not above, above)
    np.fill_diagonal(is_needed, has_diagonal)
    if len(gaps := np.argwhere(~has_number & (is_needed | ~is_blank))):
        u, v = gaps[0]
        cell = sheet.texts(grid[u, [v]])[0]
        check_calculated(cell)
        sheet.check_values(grid[[u]][:, [v]])
        raise Error(
            f"Row {quoted(names[u])}, column {quoted(names[v])} "
            f"{f'has {quoted(cell)}' if cell else 'is empty'} where a number is needed; "
            "fill it in, with 0 only if that is its value."
        )
    if below != above:
        is_bare = not (header or labels or sheet.kinds[grid[lower != below]].all())
        if is_bare and sheet.are_zero(grid.diagonal()).all():
            raise Error(
                f"This triangle may be of {len(grid)} variables, with zeros on its diagonal, or of "
                f"{len(grid) + 1}, without the diagonal; label its rows, or write the whole matrix."
            )
        sheet.reading.details.append(f"its {'lower' if below else 'upper'} triangle")
        grid = np.where(lower == below, grid, grid.T)
    may_be_from_r = sheet.has_quotes or bool(labels and sheet.separator == " ")
    corner = "".join(x for x in sheet.texts(table.above[-1:, 0]) if x not in (header or ()))
    matrix = _square(sheet, names, grid)
    return Written(matrix, has_diagonal, False, table.title, may_be_from_r, corner, may_be_triangle)


def _are_ticks(sheet: Sheet, grid: Grid) -> bool:
    """Whether some pairs have a 1 and the others nothing, as in a table that is ticked by hand."""
    kinds = sheet.kinds[grid]
    is_empty = kinds == EMPTY
    if sheet.separator == " " or not np.triu(is_empty & is_empty.T, 1).any():
        return False
    # The diagonal may hold dashes.
    np.fill_diagonal(is_empty, kinds.diagonal() <= MISSING)
    ticks = grid[~is_empty]
    are_ones = (sheet.kinds[ticks] >= WHOLE) & np.isclose(sheet.doubles(ticks), 1, 1e-12, 0)
    return bool(len(ticks) and are_ones.all())


def _squared(
    sheet: Sheet, header: Row | None, labels: Row | None, grid: Grid, weighted: bool
) -> Grid:
    size, width = grid.shape
    columns = width if header is None or width > size else len(header)
    if columns != size:
        raise (Error if weighted else NoGraph)(
            f"The matrix is not square: its values fill {size} rows and {columns} columns; "
            f"{_cure(header, labels, size, columns, weighted)}."
        )
    return sheet.trimmed(grid, size)


def _cure(header: Row | None, labels: Row | None, rows: int, columns: int, weighted: bool) -> str:
    if header and labels and rows < columns and set(header) - {""} == set(labels):
        return "put one separator between each two cells, so that the columns line up"
    if header and labels and not all(map(is_number, labels)):
        if 2 < 2 * rows <= columns and all(sum(x in y for y in header) > 1 for x in labels[:20]):
            return "it may hold several matrices side by side, so give each its own file"
        shared = {number_of(x) or x for x in header} & {number_of(x) or x for x in labels}
        if shared and (extra := [x for x in header + labels if (number_of(x) or x) not in shared]):
            return f"complete {listing(extra)}, or leave that out with --ignore"
    if columns == 1:
        return "if the rows are edges, put each end in a column of its own, or else save it as CSV"
    if header is None and rows == columns + 1:
        return "if the first row holds names, say so with --header"
    if header and not labels and rows == columns - 1:
        return "add the diagonal if it was left out, or else the row that is missing"
    if not weighted:
        return "an adjacency matrix has a row and a column for each vertex"
    return "if the rows are observations, say so with --kind data, or else save the matrix as CSV"


def _square(sheet: Sheet, names: tuple[Name, ...], grid: Grid) -> Square:
    rows, columns = np.nonzero((sheet.kinds[grid] >= NUMBER) & ~sheet.are_zero(grid))
    ENTRIES.check(len(rows))
    values = sheet.values(grid[rows, columns], sheet.decimal_mark(grid))
    if isinstance(values, Decimals) and (large := from_decimals(names, rows, columns, values)):
        return large
    return Square.of_cells(
        names, zip(rows.tolist(), columns.tolist(), values.tolist(), strict=True)
    )
