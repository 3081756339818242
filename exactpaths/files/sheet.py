"""The one table reader: any file of rows and columns, as cells of text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, compress, islice
from pathlib import Path
from typing import Any

from exactpaths.errors import Error, Limit, notice, quoted
from exactpaths.files.numerals import is_number

Row = list[str]

FILE_BYTES = Limit("number of bytes in a file", 200_000_000)
CELLS = Limit("number of cells in a table", 10_000_000, "write a sparse network as an edge list")

# Commas also mark decimals and blanks also part words, so they need more evidence.
_SEPARATORS = {"\t": 6, ";": 6, "|": 6, ",": 3, " ": 2}
_SAMPLE = 200_000
_LAST_ROW = 2**20


@dataclass(frozen=True)
class Sheet:
    """No row is empty or ends in an empty cell, and no column is empty."""

    rows: list[Row]
    separator: str = ""
    comment: Row | None = None
    """The last `#` line before the first row, where NumPy writes a header."""


def read_bytes(path: Path) -> bytes:
    try:
        FILE_BYTES.check(path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(FILE_BYTES.most + 1)
    except OSError as error:
        raise Error(f"Cannot read {path}: {error.strerror}.") from None
    FILE_BYTES.check(len(content))
    return content


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Error(f"{path} is not UTF-8 text; save it as CSV UTF-8 or as .xlsx.") from None


@contextmanager
def parsing(path: Path, kind: str) -> Iterator[None]:
    """Around another library's parser, which may raise anything on a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Error:
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:120].rstrip(".")
        raise Error(f"Cannot read {path} as {kind}: {reason}.") from None


def read_sheet(path: Path) -> Sheet:
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    sheet = Sheet(_tidy(_workbook(path))) if is_workbook else split(read_text(path))
    if not sheet.rows:
        raise Error(f"{path} is empty.")
    return sheet


def split(text: str) -> Sheet:
    if "\0" in text:
        raise Error("The file is not UTF-8 text; save it as CSV UTF-8 or as .xlsx.")
    CELLS.check(max(map(text.count, "\r\n")))
    # Names that look the same must be the same.
    text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
    if "{" in text:
        # NetworkX ends each line of an edge list with a dictionary.
        text = re.sub(r" \{(?:'weight': (?:np\.float\d+\()?([^ (){}]+)\)?)?\}", r" \1", text)
    lines = [line for line in io.StringIO(text, newline=None) if not line.isspace()]
    comments = [bool(re.match(r"#+\s", line)) for line in lines]
    first = comments.index(False) if False in comments else 0
    body = [line for line, comment in zip(lines, comments, strict=True) if not comment]
    sample = "".join(body)[:_SAMPLE].split("\n")[:200]
    separator = max(_SEPARATORS, key=lambda each: _SEPARATORS[each] * _evidence(sample, each))
    CELLS.check(len(text.split(None, CELLS.most)) if separator == " " else text.count(separator))
    try:
        comment = _tidy(_cells([lines[first - 1].lstrip("# ")], separator)) if first else []
        rows = _tidy(_cells(body, separator))
        if rows and separator != " ":
            _check_comments(_cells(list(compress(lines, comments)), separator), len(rows[-1]))
        return Sheet(rows, separator, comment[0] if comment else None)
    except csv.Error as error:
        raise Error(f"Cannot split the file into cells: {error}; check its quotes.") from None


def _check_comments(comments: list[Row], width: int) -> None:
    """A line such as `# of visits,age,0.3` may be a row, which must not be dropped unseen."""
    for first, *rest in comments:
        named = not is_number(first.lstrip("# "))
        if named and len(rest) + 1 == width > 1 and is_number(rest[-1]):
            raise Error(
                f"The line that begins {quoted(first)} may be a row or a comment; "
                "put the name in quotes, or delete the line."
            )


def _cells(lines: list[str], separator: str) -> list[Row]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [list(map(str.strip, row)) for row in rows]


def _evidence(lines: list[str], separator: str) -> int:
    """How many lines a separator splits, and how many digits it leaves standing as numbers."""
    total = 0
    for line in lines:
        try:
            cells = _cells([line[:2000]], separator)[0] if line else []
        except csv.Error:
            continue
        words = [cell for cell in cells if not is_number(cell) and not cell.startswith("[")]
        uncut = separator == " " and '"' not in line and re.search("[,;|]", "".join(words))
        if len(cells) > 1 and not uncut:
            total += 1 + sum(c.isdigit() for cell in cells if is_number(cell) for c in cell)
    return total


def _tidy(rows: list[Row]) -> list[Row]:
    for row in rows:
        while row and not row[-1]:
            row.pop()
    # A rule such as -----|----- stands under the header of a table that was typed.
    rows = [row for row in rows if row and not all(re.fullmatch(r"[-=_:+]{3,}|", c) for c in row)]
    empty = set(range(max(map(len, rows), default=0)))
    CELLS.check(len(empty) * len(rows))
    for row in rows:
        empty = {j for j in empty if j >= len(row) or not row[j]}
    return [[c for j, c in enumerate(row) if j not in empty] for row in rows] if empty else rows


def _workbook(path: Path) -> list[Row]:
    content = io.BytesIO(read_bytes(path))
    with parsing(path, "a workbook"):
        FILE_BYTES.check(sum(part.file_size for part in zipfile.ZipFile(content).infolist()))
        titles, rows = _worksheet(content, values=False)
        if any(cell.startswith("=") for cell in chain(*rows)):
            # Where no spreadsheet has stored a formula's value, its text is all there is.
            values = _worksheet(content, values=True)[1]
            rows = [
                [value or cell for value, cell in zip(*pair, strict=True)]
                for pair in zip(values, rows, strict=True)
            ]
    if len(titles) > 1:
        notice(f"Read {quoted(titles[0])}, the first of the {len(titles)} tables in {path}.")
    return rows


def _worksheet(content: io.BytesIO, values: bool) -> tuple[list[str], list[Row]]:
    """The titles of the visible sheets that hold a table, and the cells of the first."""
    from openpyxl import load_workbook

    sheets = load_workbook(content, read_only=True, data_only=values).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()
    sheets = [s for s in sheets if s.sheet_state == "visible" and any(_rows(s))]
    sheets = [sheet for sheet in sheets if _has_table(sheet)] or sheets
    rows, count = [], 0
    for row in _rows(sheets[0]) if sheets else []:
        CELLS.check(count := count + len(row) + 1)
        rows.append(["" if cell is None else str(cell).strip() for cell in row])
    return [sheet.title for sheet in sheets], rows


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # openpyxl fills the gap up to any row number that a damaged file claims.
    for number, row in enumerate(sheet.values, 1):
        if number > _LAST_ROW:
            raise ValueError(f"it has a row past {_LAST_ROW:,}, the last of a worksheet")
        yield row


def _has_table(sheet: Any) -> bool:
    """Unlike a cover sheet, with its lines of text."""
    return any(len(row) - row.count(None) > 1 for row in islice(sheet.values, 100))


def read_array(path: Path) -> Any:
    """The array in an .npy file, whose doubles mean their exact values."""
    import numpy

    content = io.BytesIO(read_bytes(path))
    with parsing(path, "a NumPy array"):
        array = numpy.lib.format.read_array(content, allow_pickle=False)
    types = [array.dtype[name] for name in array.dtype.names or ()] or [array.dtype]
    if not array.size or any(each.kind not in "biuf" for each in types):
        raise Error(f"{path} holds no table of real numbers; save text in a CSV file.")
    return array
