"""Small files with a row for each variable: its group or label, or its place in a picture."""

import re

from exactpaths.errors import Error, Limit, quoted
from exactpaths.files.numerals import decimal_mark, is_number, value
from exactpaths.files.opening import read_utf8
from exactpaths.files.options import FileReading
from exactpaths.files.sheet import WORKBOOKS, Row, read_sheets
from exactpaths.files.spellings import check_spellings
from exactpaths.tables import counted
from exactpaths.writing import File, as_path

ROWS = Limit(
    "number of lines in a file of groups, labels or places", 100_000, "keep the model's variables"
)

_VARIABLE = re.compile("(variable|var|vertex|node|name|item)s?|", re.I)
_GROUP = re.compile("(group|cluster)s?|communit(y|ies)", re.I)
_LABEL = re.compile("labels?", re.I)
_VALUE = re.compile(f"{_GROUP.pattern}|{_LABEL.pattern}", re.I)


def read_groups(path: File) -> dict[str, str]:
    """The group beside each variable. The two columns may be headed variable and group."""
    groups = {name: row[0] for name, row in _rows(path, 1, "its group", _GROUP).items()}
    check_spellings(groups.values(), "groups")
    return groups


def read_labels(path: File) -> dict[str, str]:
    """The label beside each variable. The two columns may be headed variable and label."""
    return {name: row[0] for name, row in _rows(path, 1, "its label", _LABEL).items()}


def read_layout(path: File) -> dict[str, tuple[float, float]]:
    """The two coordinates beside each variable."""
    rows = _rows(path, 2, "its two coordinates")
    for name, row in rows.items():
        if not all(map(is_number, row)):
            raise Error(f"The coordinates of {quoted(name)} in {path} are not two numbers.")
    mark = decimal_mark((cell for row in rows.values() for cell in row), None, ".")
    return {name: (float(value(x, mark)), float(value(y, mark))) for name, (x, y) in rows.items()}


def _rows(path: File, count: int, what: str, heading: re.Pattern[str] = _VALUE) -> dict[str, Row]:
    """The `count` cells that follow each name, or the one under the `heading`."""
    reading = FileReading(as_path(path), {})
    content = None if reading.path.suffix.lower() in WORKBOOKS else read_utf8(reading.path)
    ROWS.check(content.count(b"\n") if content else 0)
    sheet, *others = read_sheets(reading, content)
    reading.skipped += [f"the sheet {quoted(other.title)}" for other in others]
    sheet.check_formulas(sheet.grid)
    start = int((sheet.extents(sheet.grid) > 1).argmax())
    first = sheet.row(sheet.grid[start])
    has_words = count > 1 and not any(map(is_number, first[-count:]))
    start += has_words or any(_VARIABLE.fullmatch(x) or _VALUE.fullmatch(x) for x in first)
    sheet.skip(sheet.grid[:start][sheet.extents(sheet.grid[:start]) == 1])
    rows = [sheet.row(row) for row in sheet.grid[start:]]
    # Of two columns, that of labels may serve for groups, and conversely.
    kinds = _VARIABLE, heading if len(first) > 2 else _VALUE
    named = [[j for j, x in enumerate(first) if kind.fullmatch(x)] for kind in kinds]
    if count == 1 and all(named):
        # Under both headings, the two columns may stand anywhere.
        rows = [sheet.row(row) for row in sheet.grid[start:, [named[0][-1], named[1][0]]]]
        sheet.reading.skipped += ["the other columns"] if sheet.grid.shape[1] > 2 else []
    elif count == 2 and (places := _name_x_and_y(first, max(map(len, rows), default=0))):
        rows = [sheet.row(row) for row in sheet.grid[start:, places]]
    elif all(len(row) == count + 2 and row[0].isdigit() for row in rows):
        # R writes the numbers of the rows before them.
        rows = [row[1:] for row in rows]
    found: dict[str, Row] = {}
    headings = "x and y" if count == 2 else what.removeprefix("its ")
    for row, line in zip(rows, sheet.lines(sheet.grid[start:]), strict=True):
        name, *cells = row or [""]
        if name and not cells and count == 1 and all(named):
            reading.skipped.append(f"{quoted(name)}, whose cell is empty")
            continue
        if not name or len(cells) != count:
            raise Error(
                f"Line {line} of {path} must hold a variable and {what}, and no more; among other "
                f"columns, head them variable and {headings}."
            )
        if found.setdefault(name, cells) != cells:
            raise Error(f"{path} has two rows for {quoted(name)}; keep one.")
    reading.report(counted(len(found), "variable"))
    return found


def _name_x_and_y(header: Row, width: int) -> list[int]:
    """The places of those three columns, or nothing unless x and y are among the headings."""
    # R has no heading above the names of the rows.
    keys = [""] * (width > len(header)) + [x.casefold() for x in header]
    if not {"x", "y"} <= set(keys):
        return []
    labels = [j for j, key in enumerate(keys) if key in ("", "id", "label")]
    names = [j for j, key in enumerate(keys) if key and _VARIABLE.fullmatch(key)]
    return [(names or labels or [0])[-1], keys.index("x"), keys.index("y")]
