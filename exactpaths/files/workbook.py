"""The visible sheets of an Excel workbook, as rows of text."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING, Any
from xml.parsers import expat

from exactpaths.errors import Error, Limit
from exactpaths.files.opening import FILE_BYTES, parsing, read_bytes
from exactpaths.files.options import FileReading

if TYPE_CHECKING:
    from openpyxl.cell import ReadOnlyCell
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

Rows = list[list[str]]
Values = list[list[Any]]

WORKBOOK_CELLS = Limit("number of cells in a workbook", 3_000_000, "save the table as CSV")
AREA = Limit(
    "number of places up to the last row and column of a workbook's sheets",
    12_000_000,
    "delete any cell that lies far from the tables, also on hidden sheets",
)
_CELL_TAGS = b"<c ", b"<c>", b"<c/", b":c "
# The column and the row of a cell that is not empty.
_COLUMN = re.compile(rb' r="([A-Z]{1,3}+)\d++"[^>]*+(?<!/)>(?!</)')
_ROW = re.compile(rb' r="[A-Z]{1,3}+(\d{1,10}+)"[^>]*+(?<!/)>(?!</)')
_ANY_ADDRESS = re.compile(rb"""r\s*+=\s*+["']([A-Za-z]{0,9}+)(\d{1,10})""")
_NO_VALUE = re.compile(rb"</(?:\w++:)?f>(?!\s*+<(?:\w++:)?v>[^<])")
_HIDDEN = re.compile(rb'<(?:\w++:)?(?:row|col) [^>]*\bhidden="(?:1|true)"')
_EMPTY_TEXT = re.compile(rb't="str"[^>]*+><f[^>]*+>[^<]*+</f><v(?:/>|></v>)')


def read_workbook(reading: FileReading, row_limit: Limit | None = None) -> dict[str, Rows]:
    """By title. A formula gives its stored value, or its own text if it has none.

    Numbers are written with the decimal mark that the cells of text have. The `row_limit` is on
    each sheet's rows that are not empty.
    """
    path, mark = reading.path, reading.decimal or "."
    content = read_bytes(path)
    with parsing(path, "a workbook"):
        parts = _checked_parts(zipfile.ZipFile(io.BytesIO(content)))
        sheets = dict(_visible_sheets(parts))
        with_formulas = [part for part in parts.values() if b"</f>" in part or b":f>" in part]
        is_stale = any(re.search(b'fullCalcOnLoad="(1|true)"', part) for part in parts.values())
        if any(is_stale or _lacks_a_value(part) for part in with_formulas):
            _fill_in_formulas(reading, content, sheets, is_stale)
    if any(b' hidden="' in part and _HIDDEN.search(part) for part in parts.values()):
        reading.assumed.append("any rows and columns that are hidden or filtered out count too")
    if row_limit:
        for rows in sheets.values():
            row_limit.check(sum(row.count(None) < len(row) for row in rows))
    return {
        title: [[_text(value, mark) for value in row] for row in rows]
        for title, rows in sheets.items()
    }


def _checked_parts(archive: zipfile.ZipFile) -> dict[str, bytes]:
    """Calamine takes memory for the gaps between cells, and passes over broken XML."""
    FILE_BYTES.check(sum(part.file_size for part in archive.infolist()))
    parts = {name: archive.read(name) for name in archive.namelist()}
    sheets = [part for part in parts.values() if b"sheetData>" in part]
    WORKBOOK_CELLS.check(sum(sheet.count(tag) for sheet in sheets for tag in _CELL_TAGS))
    AREA.check(sum(map(_area, sheets)))
    for sheet in sheets:
        expat.ParserCreate().Parse(sheet, True)
    return parts


def _area(sheet: bytes) -> int:
    """From A1 to the last row and column. If cells lack their usual addresses, a bound on that."""
    columns, rows, width, height = _COLUMN.findall(sheet), _ROW.findall(sheet), 0, 0
    if 2 * len(rows) < sheet.count(b"v>") + sheet.count(b"is>"):
        addresses = _ANY_ADDRESS.findall(sheet)
        columns, rows = [x.upper() for x, _ in addresses], [y for _, y in addresses]
        parts = sheet.split(b"row")
        width = max(sum(map(part.count, _CELL_TAGS)) for part in parts)
        height = len(parts) // 2
    width = max([width, *map(_column_number, set(columns))])
    return width * max([height, *map(int, rows)])


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _lacks_a_value(sheet: bytes) -> bool:
    return len(_NO_VALUE.findall(sheet)) > len(_EMPTY_TEXT.findall(sheet))


def _visible_sheets(parts: dict[str, bytes]) -> Iterator[tuple[str, Values]]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    # Packed anew, since Calamine refuses the headers of some archives that Python opens.
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    packed.seek(0)
    book = load_workbook(packed)
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            yield about.name, rows


def _fill_in_formulas(
    reading: FileReading, content: bytes, sheets: dict[str, Values], is_stale: bool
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
                reading.uncalculated.add(row[cell.column - 1])
        # A program that cannot calculate stores 0, unless it is told the values.
        zeros = [place for place, value in stored.items() if is_stale and value == 0]
        if zeros and len(zeros) == len(stored):
            raise Error(
                f"The workbook {reading.path} was never calculated, so its formulas, as in "
                f"{zeros[0]}, have no values; recalculate it in a spreadsheet and save it."
            )
        if zeros:
            reading.assumed.append(f"formulas stored as 0, as in {zeros[0]}, may be uncalculated")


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
