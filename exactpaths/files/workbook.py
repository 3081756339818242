"""The visible sheets of an Excel workbook, as rows of text."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exactpaths.errors import Error, Limit
from exactpaths.files.opening import FILE_BYTES, parsing, read_bytes
from exactpaths.files.splitting import CELLS

if TYPE_CHECKING:
    from openpyxl.cell import ReadOnlyCell
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

Rows = list[list[str]]
Values = list[list[Any]]

WORKBOOK_CELLS = Limit("number of cells in a workbook", 3_000_000, "save the table as CSV")
_CELL_TAGS = b"<c ", b"<c>", b"<c/", b":c "
# The column and the row of a cell that is not empty.
_COLUMN = re.compile(rb' r="([A-Z]{1,3}+)\d++"[^>]*+(?<!/)>')
_ROW = re.compile(rb' r="[A-Z]{1,3}+(\d{1,10}+)"[^>]*+(?<!/)>')
_FORMULA_WITHOUT_VALUE = re.compile(rb"</(?:\w++:)?f>(?!\s*+<(?:\w++:)?v>[^<])")


def read_workbook(path: Path, mark: str) -> dict[str, Rows]:
    """By title. A formula gives its stored value, or its own text if it has none.

    Numbers are written with the decimal `mark` that the cells of text have.
    """
    content = read_bytes(path)
    with parsing(path, "a workbook"):
        lacks_values, is_stale = _inspect(zipfile.ZipFile(io.BytesIO(content)))
        sheets = dict(_visible_sheets(content))
        if lacks_values or is_stale:
            _fill_in_formulas(path, content, sheets, is_stale)
    return {
        title: [[_text(value, mark) for value in row] for row in rows]
        for title, rows in sheets.items()
    }


def _inspect(archive: zipfile.ZipFile) -> tuple[bool, bool]:
    """Whether a formula has no value, and whether formulas wait to be calculated on opening."""
    FILE_BYTES.check(sum(part.file_size for part in archive.infolist()))
    cells, area, has_formulas, lacks_values, is_stale = 0, 0, False, False, False
    for part in map(archive.read, archive.namelist()):
        WORKBOOK_CELLS.check(cells := cells + sum(map(part.count, _CELL_TAGS)))
        if b"sheetData" in part:
            CELLS.check(area := area + _area(part))
            has_formulas |= b"</f>" in part or b":f>" in part
            lacks_values |= has_formulas and bool(_FORMULA_WITHOUT_VALUE.search(part))
        is_stale |= b'fullCalcOnLoad="1"' in part
    return lacks_values, is_stale and has_formulas


def _area(sheet: bytes) -> int:
    """The cells from A1 to the last row and column, for all of which Calamine takes memory."""
    columns = set(_COLUMN.findall(sheet))
    widths = (sum((x - ord("@")) * 26**i for i, x in enumerate(each[::-1])) for each in columns)
    return int(max(widths, default=0) * max(map(int, _ROW.findall(sheet)), default=0))


def _visible_sheets(content: bytes) -> Iterator[tuple[str, Values]]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    book = load_workbook(io.BytesIO(content))
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            CELLS.check((sheet.total_height + 1) * (sheet.total_width + 1))
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            yield about.name, rows


def _fill_in_formulas(
    path: Path, content: bytes, sheets: dict[str, Values], is_stale: bool
) -> None:
    """Put its own text where a formula has no value."""
    # Calamine gives no formulas. openpyxl does, but is ten times slower.
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(content), read_only=True)
    for title, rows in sheets.items():
        book[title].reset_dimensions()
        stored = {}
        for cell in (cell for row in _rows(book[title]) for cell in row if cell.data_type == "f"):
            rows += [[] for _ in range(cell.row - len(rows))]
            row = rows[cell.row - 1]
            row += [None] * (cell.column - len(row))
            stored[cell.coordinate] = row[cell.column - 1]
            if row[cell.column - 1] is None:
                row[cell.column - 1] = getattr(cell.value, "text", cell.value)
        # A program that cannot calculate stores 0 for every formula.
        if is_stale and set(stored.values()) == {0}:
            raise Error(
                f"The workbook {path} was never calculated, so its formulas, as in "
                f"{next(iter(stored))}, have no values; recalculate it in a spreadsheet and "
                "save it."
            )


def _rows(sheet: "ReadOnlyWorksheet") -> Iterator[tuple["ReadOnlyCell", ...]]:
    """openpyxl fills the gaps up to any row or column that a damaged file claims."""
    count = 0
    for row in sheet.rows:
        WORKBOOK_CELLS.check(count := count + max(len(row), 1))
        yield row


def _text(value: Any, mark: str) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0").replace(".", mark)
    # An error, such as #N/A, holds its text.
    return "" if value is None else str(getattr(value, "value", value))
