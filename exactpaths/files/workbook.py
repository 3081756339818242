"""The visible sheets of an Excel workbook, as rows of text."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from exactpaths.errors import Error, Limit
from exactpaths.files.opening import FILE_BYTES, parsing, read_bytes

if TYPE_CHECKING:
    from openpyxl.cell import ReadOnlyCell

Rows = list[list[str]]
Cells = list[tuple["ReadOnlyCell", ...]]

WORKBOOK_CELLS = Limit("number of cells in a workbook", 3_000_000, "save the table as CSV")
_LAST_ROW = 2**20


def read_workbook(path: Path, mark: str) -> dict[str, Rows]:
    """By title. A formula gives its stored value, or its own text if it has none.

    Numbers are written with the decimal `mark` that the cells of text have.
    """
    content = io.BytesIO(read_bytes(path))
    with parsing(path, "a workbook"):
        has_formulas, is_stale = _inspect(zipfile.ZipFile(content))
        sheets = dict(_sheets(content, values=True))
        formulas = dict(_sheets(content, values=False)) if has_formulas else sheets
        return {
            title: _texts(path, rows, formulas[title], is_stale, mark)
            for title, rows in sheets.items()
        }


def _inspect(archive: zipfile.ZipFile) -> tuple[bool, bool]:
    """Whether there are formulas, and whether they wait to be calculated when the file opens."""
    FILE_BYTES.check(sum(part.file_size for part in archive.infolist()))
    cells, has_formulas, is_stale = 0, False, False
    for part in map(archive.read, archive.namelist()):
        # Counting tags takes a moment, and parsing them a minute.
        cells += sum(map(part.count, (b"<c ", b"<c>", b"<c/", b":c ")))
        WORKBOOK_CELLS.check(cells)
        has_formulas |= b"</f>" in part or b":f>" in part
        is_stale |= b'fullCalcOnLoad="1"' in part
    return has_formulas, is_stale


def _sheets(content: io.BytesIO, values: bool) -> Iterator[tuple[str, Cells]]:
    from openpyxl import load_workbook

    count = 0
    for sheet in load_workbook(content, read_only=True, data_only=values).worksheets:
        sheet.reset_dimensions()
        rows: Cells = []
        for row in sheet.rows if sheet.sheet_state == "visible" else ():
            # openpyxl fills the gaps up to any row or column that a damaged file claims.
            if len(rows) == _LAST_ROW:
                raise ValueError(f"it has a row past {_LAST_ROW:,}, the last of a worksheet")
            WORKBOOK_CELLS.check(count := count + len(row))
            rows.append(row)
        yield sheet.title, rows


def _texts(path: Path, values: Cells, formulas: Cells, is_stale: bool, mark: str) -> Rows:
    pairs = [list(zip(*rows, strict=True)) for rows in zip(values, formulas, strict=True)]
    stored = [cell for row in pairs for cell, formula in row if formula.data_type == "f"]
    # A program that cannot calculate stores 0 for every formula.
    if is_stale and {cell.value for cell in stored} == {0}:
        raise Error(
            f"The workbook {path} was never calculated, so its formulas, as in "
            f"{stored[0].coordinate}, have no values; recalculate it in a spreadsheet and save it."
        )
    return [[_text(*pair, mark) for pair in row] for row in pairs]


def _text(cell: "ReadOnlyCell", formula: "ReadOnlyCell", mark: str) -> str:
    if isinstance(cell.value, float):
        return str(cell.value).replace(".", mark)
    if cell.value is not None:
        return str(cell.value)
    # A formula that gives empty text has the type "str".
    if formula.data_type != "f" or cell.data_type == "str":
        return ""
    return str(getattr(formula.value, "text", formula.value))
