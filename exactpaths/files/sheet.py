"""The cells of a file or a worksheet: the kind, the text and the value of each."""

import re
from functools import cache
from textwrap import shorten
from unicodedata import normalize

import numpy as np

from exactpaths.errors import Error, Limit, quoted
from exactpaths.files import numerals, splitting
from exactpaths.files.numerals import COMMA, COMMA_3, EMPTY, MISSING, NUMBER, POINT, POINT_3, WHOLE
from exactpaths.files.opening import read_utf8
from exactpaths.files.options import FileReading
from exactpaths.files.printed import INVISIBLE, LINE_END
from exactpaths.files.splitting import CELLS
from exactpaths.files.workbook import read_workbook
from exactpaths.inputs.checks import listing
from exactpaths.inputs.decimals import Array, Decimals
from exactpaths.tables import counted

Row = list[str]
Grid = Array
"""Cells of a sheet by their numbers, in rows and columns. `NO_CELL` fills any gap."""

NO_CELL = -1
WORKBOOKS = (".xlsx", ".xlsm")

_RULE = re.compile(r"(?: *+[-=_:+]{3,}+)++ *+|(?=.*\S{4})(?: *+[-=_:+]{2,}+)++ *+")
_ADORNED = re.compile(r"[-−]?\d*[.,]\d+\** ?([%+^a-z]|[(\[].*)|-?\d+ ?%|\(\d*[.,]\d+\)")
_JOINED = re.compile(r"-?\d*\.?\d++(?:[\s;]++-?\d*\.?\d++)++")
# A quantity with its unit, which a label such as 3a or 2019-01 is not.
_AMOUNT = re.compile(
    r"-?[$€£¥] ?-?\d.*|-?[\d.,]+ ?([%€$]|± ?[\d.,]+)|-?\d*[.,]\d+ ?[^\W\d]{1,5}(/.*)?"
)


class Sheet:
    """`grid` holds all cells, but for empty rows and columns and the rules of a typed table.

    `rules` holds the line number of each rule.
    """

    def __init__(self, split: splitting.Split, reading: FileReading, title: str = "") -> None:
        self._content, self.separator, self.comments, self.has_quotes = split
        self.reading, self.title = reading, title
        if self.comments:
            reading.skipped.append(counted(len(self.comments), "comment"))
            reading.words += self.comments[:100]
        scanned = numerals.scan(self._content, ord(self.separator), CELLS.check)
        self._ends, self.kinds, self._numbers = scanned
        self._escapes = {1: self.separator, 2: " ", 3: '"', 4: None, **INVISIBLE}
        last = np.flatnonzero(np.frombuffer(self._content, np.uint8)[self._ends[:-1]] == ord("\n"))
        within = [end.start() for end in re.finditer(LINE_END.encode(), self._content)]
        self._line_ends = np.sort(np.append(self._ends[last], within))
        first = np.append(0, last[:-1] + 1)
        widths = (last - first + 1)[np.maximum.reduceat(self.kinds[:-1], first) > EMPTY]
        CELLS.check(len(widths) * int(widths.max(initial=0)))
        self._classify_words()
        self.grid = self._grid(first, last)

    def _classify_words(self) -> None:
        """Find the kinds of the cells that are no plain numbers, a few at a time to save memory."""
        missing = self.reading.na
        kind_of = cache(lambda text: MISSING if text in missing else numerals.kind_of(text))
        others = np.flatnonzero(self.kinds == numerals.WORD)
        for cells in np.array_split(others, len(others) // 20_000 + 1):
            self.kinds[cells] = list(map(kind_of, self.texts(cells)))

    def _grid(self, first: Array, last: Array) -> Grid:
        greatest = np.maximum.reduceat(self.kinds[:-1], first)
        kept = greatest > EMPTY
        for i in np.flatnonzero(kept & (greatest < numerals.WORD)):
            kept[i] = not _RULE.fullmatch(" ".join(self.texts(np.arange(first[i], last[i] + 1))))
        self.rules = self.lines(last[~kept & (greatest > EMPTY), None])
        first, last = first[kept, None].astype(np.int32), last[kept, None]
        width = int((last - first).max(initial=0)) + 1
        grid = first + np.arange(width, dtype=np.int32)
        grid[grid > last] = NO_CELL
        used = self._filled_columns(grid)
        margin = int(np.flatnonzero(used).max(initial=0))
        if self._ends_in_remarks(grid[:, : margin + 1]):
            used[margin] = False
            remarks = list(filter(None, self.texts(grid[:, margin])))
            self.reading.skipped.append(f"{listing(remarks)}, beside the table")
            self.reading.words += remarks[:100]
            grid = grid[self.kinds[grid[:, used]].any(axis=1)]
        return grid if used.all() else grid[:, used]

    def _ends_in_remarks(self, grid: Grid) -> bool:
        """Whether the last column follows an empty one, and has a few phrases and no heading."""
        if grid.shape[1] < 4 or self.kinds[grid[:100, -2]].any() or self.kinds[grid[:, -2]].any():
            return False
        kinds = self.kinds[grid[:, -1]]
        rows = np.flatnonzero(kinds)
        if (kinds[rows] != numerals.WORD).any() or 2 * len(rows) > len(grid):
            return False
        is_headed = len(rows) > 1 and not (self.kinds[grid[: rows[0] + 1, :-1]] >= NUMBER).any()
        asked = ",".join(self.reading.ignore + self.reading.columns)
        # A single word, such as mean or arrow, may say what its row is.
        texts = self.texts(grid[rows[:1000], -1])
        return not is_headed and texts[0] not in asked and all(" " in text for text in texts)

    def _filled_columns(self, grid: Grid) -> Array:
        # In a long table the first rows nearly always settle it.
        filled = np.asarray(self.kinds[grid[:100]].any(axis=0))
        filled[~filled] = self.kinds[grid[:, ~filled]].any(axis=0)
        return filled

    def texts(self, cells: Array) -> Row:
        """Names that look the same are the same."""
        cells = cells.ravel()
        starts = np.where(cells == 0, 0, self._ends[cells - 1] + 1)
        spans = zip(starts.tolist(), self._ends[cells].tolist(), strict=True)
        text = b"\n".join([self._content[start:end] for start, end in spans]).decode()
        texts = normalize("NFC", text.translate(self._escapes)).split("\n")
        return list(map(str.strip, texts))[: len(cells)]

    def row(self, cells: Array) -> Row:
        """Up to the last cell that is not empty."""
        return self.texts(cells[: int(self.extents(cells))])

    def extents(self, grid: Grid) -> Array:
        """The length of each row, up to its last cell that is not empty."""
        filled = self.kinds[grid] > EMPTY
        return np.asarray(filled.any(-1) * (grid.shape[-1] - filled[..., ::-1].argmax(-1)))

    def lines(self, grid: Grid) -> Array:
        """The line of the file on which each row ends."""
        return np.asarray(self._line_ends.searchsorted(self._ends[grid.max(-1)]) + 1)

    def skip(self, rows: Grid) -> None:
        """Report rows that are no part of what is read. A row of numbers in one cell is refused."""
        lone = rows[:1000][self.extents(rows[:1000]) == 1] if rows.size else rows
        for row in lone:
            if _JOINED.fullmatch(text := self.row(row)[0]):
                raise Error(
                    f"Line {self.lines(row)} holds the numbers {quoted(text)} in one cell; "
                    "set them apart as on the other lines."
                )
        texts = [" ".join(filter(None, self.row(row))) for row in rows[:3]]
        self.reading.words += texts
        shown = [
            f"line {line} ({quoted(shorten(text, 40, placeholder='...'))})"
            for line, text in zip(self.lines(rows[:3]), texts, strict=True)
        ]
        more = [f"{len(rows) - 3} more lines"] if len(rows) > 3 else []
        if shown:
            self.reading.skipped.append(", ".join(shown + more))

    def skip_others(self, sheets: list["Sheet"]) -> None:
        """Report the other sheets of a workbook, once this one is chosen."""
        self.reading.words.append(self.title)
        if titles := [sheet.title for sheet in sheets if sheet is not self]:
            self.reading.details.append(f"sheet {quoted(self.title)}")
            self.reading.skipped.append(f"what stands on {listing(titles)}")

    def check_values(self, grid: Grid) -> None:
        """Refuse a number with something added to it, where that may be why nothing fits."""
        cells = grid[:50, :50][self.are_text(grid[:50, :50])]
        for cell, text in zip(cells, self.texts(cells), strict=True):
            if _ADORNED.fullmatch(text):
                raise Error(
                    f"{quoted(text)} on line {self.lines(np.array([cell]))} is no plain number; "
                    "write one number in each cell, without percent signs, letters or brackets."
                )

    def check_formulas(self, grid: Grid) -> None:
        """Refuse a workbook's formula without a value, where its text would pass for a name."""
        if self.reading.uncalculated:
            for text in filter(self.reading.uncalculated.__contains__, self.texts(grid)):
                check_calculated(text)

    def check_blanks(self, grid: Grid) -> None:
        """Refuse a label of several words between blanks, where that may be why nothing fits."""
        rows = grid[(self.kinds[grid[:, :2]] == numerals.WORD).all(axis=1)]
        if self.separator == " " and len(rows):
            raise Error(
                f"The label {quoted(' '.join(self.texts(rows[0, :2])))} on line "
                f"{self.lines(rows[0])} has a blank in it, as between cells; put such names in "
                "quotes, or save the table as CSV."
            )

    def check_split(self) -> None:
        """Refuse text that was pasted into one column of a spreadsheet, where nothing fits."""
        cells = self.texts(self.grid[:20, 0])
        is_pasted = self.grid.shape[1] == 1 and bool(self.title or self.has_quotes)
        if is_pasted and 2 * sum(bool(re.search("[,;\t→]|-[->]", x)) for x in cells) > len(cells):
            raise Error(
                "Each row stands in a single cell; split them with Text to Columns, or paste "
                "the column into a text file, without quotes around its lines."
            )

    def mark_codes(self) -> None:
        """Take the numbers that mark a missing cell, such as −99, for missing."""
        if any(map(numerals.is_number, self.reading.na)):
            cells, mark = np.flatnonzero(self.kinds >= WHOLE), self.decimal_mark(self.grid)
            codes = set(self.reading.codes(mark))
            are_codes = [numerals.value(text, mark) in codes for text in self.texts(cells)]
            self.kinds[cells[are_codes]] = MISSING

    def decimal_mark(self, grid: Grid) -> str:
        """The one mark that suits all the numbers among these cells."""
        kinds = self.kinds[grid]
        plain = (kinds == kind for kind in (POINT, POINT_3, COMMA, COMMA_3))
        examples = [grid.flat[found.argmax()] for found in plain if found.any()]
        cells = np.append(grid[kinds == NUMBER], examples).astype(int)
        usual = "," if self.separator == ";" else "."
        is_open = not (kinds == POINT).any() and ((kinds == POINT_3) | (kinds == COMMA_3)).any()
        if is_open and not self.title and (kinds == WHOLE).any():
            # In a column of 1.234 and 987, the mark may well set off thousands.
            digits = self._numbers.digits[grid]
            is_large = (kinds == WHOLE) & (digits >= 100)
            if self.separator == ",":
                # Between commas it takes more: a last zero, as in 2.310, and no code such as 999.
                has_zero = ((kinds == POINT_3) & (digits % 10 == 0)).any(axis=0)
                is_large &= has_zero & (digits < 997) & (digits % 111 > 0)
            may_group = is_large.any(axis=0)
            # So it may in a column of round amounts such as 1.200, beside one of whole numbers.
            if self.separator in ";\t" and (kinds == WHOLE).all(axis=0).any():
                ends = digits % 1000
                may_group |= (ends % 100 == 0).all(axis=0) & ends.any(axis=0)
            for kind, other_mark in (COMMA_3, "."), (POINT_3, ","):
                if (may_group & (kinds == kind).any(axis=0)).any():
                    usual = other_mark
        mark = numerals.decimal_mark(set(self.texts(cells)), self.reading.decimal, usual)
        may_be_thousands = cells.size and np.isin(self.kinds[cells], (POINT_3, COMMA_3)).all()
        if may_be_thousands and self.separator in ";\t" and not self.reading.decimal:
            example = quoted(self.texts(cells[:1])[0])
            self.reading.assumed.append(f"{example} has decimals, unless --decimal says otherwise")
        return mark

    def values(self, cells: Array, mark: str) -> Decimals | Array:
        """Plain numbers as `Decimals`, or else each cell as a number, None or its text."""
        cells = cells.astype(np.intp)
        kinds = self.kinds.take(cells)
        grouped = COMMA_3 if mark == "." else POINT_3
        if ((kinds <= MISSING) | (kinds >= WHOLE) & (kinds != grouped)).all():
            return self._numbers[cells]
        value = cache(lambda text: numerals.value(text, mark))
        pairs = zip(self.texts(cells), kinds.tolist(), strict=True)
        found = (value(t) if kind >= NUMBER else t if kind > MISSING else None for t, kind in pairs)
        return np.fromiter(found, object)

    def trimmed(self, grid: Grid, width: int = 0) -> Grid:
        """Without the empty columns on the right, but with at least `width` columns and one."""
        used = np.flatnonzero(self._filled_columns(grid))
        width = max(width, int(used.max(initial=0)) + 1)
        if width <= grid.shape[1]:
            return grid[:, :width]
        return np.pad(grid, ((0, 0), (0, width - grid.shape[1])), constant_values=NO_CELL)

    def are_text(self, grid: Grid) -> Array:
        kinds = self.kinds[grid]
        return np.asarray((kinds > MISSING) & (kinds < NUMBER))

    def text_columns(self, grid: Grid) -> Array:
        """Which columns hold more text than numbers."""
        kinds = self.kinds[grid]
        return np.asarray((kinds > MISSING).sum(axis=0) > 2 * (kinds >= NUMBER).sum(axis=0))

    def are_amounts(self, cells: Array) -> bool:
        """Whether the first cells of a column are all like 12%, $3.50 or 71.5 kg, in one unit."""
        texts = self.texts(cells[self.are_text(cells)][:20])
        units = {re.sub(r"[-\d., ]", "", text) for text in texts}
        return len(units) == 1 and all(map(_AMOUNT.fullmatch, texts))

    def are_equal(self, one: Grid, other: Grid) -> Array:
        """Where two grids hold the same plain number, written to the same digits."""
        parts = self.kinds, self._numbers.digits, self._numbers.exponents, self._numbers.negative
        same = [part[one] == part[other] for part in parts]
        return np.asarray(np.all(same, axis=0) & (self.kinds[one] >= WHOLE))

    def doubles(self, grid: Grid) -> Array:
        """The values of the plain numbers, roughly."""
        units = 10.0 ** self._numbers.exponents[grid].clip(-100, 100)
        signed = np.where(self._numbers.negative[grid], -units, units)
        return np.asarray(signed * self._numbers.digits[grid])

    def are_zero(self, grid: Grid) -> Array:
        return np.asarray((self.kinds[grid] >= WHOLE) & (self._numbers.digits[grid] == 0))


def read_sheets(
    reading: FileReading, content: bytes | None = None, row_limit: Limit | None = None
) -> list[Sheet]:
    """The sheets that are not empty. `content` is that of a text file, if it has been read.

    The `row_limit` is checked before the cells are looked at, which takes long.
    """
    path = reading.path
    if path.suffix.lower() in WORKBOOKS:
        book = read_workbook(reading, row_limit).items()
        sheets = [Sheet(splitting.joined(rows), reading, title) for title, rows in book]
    else:
        content = read_utf8(path) if content is None else content
        if row_limit:
            row_limit.check(content.count(b"\n") - content.count(b"\n\n"))
        sheets = [Sheet(splitting.split(content), reading)]
    if not any(sheet.grid.size for sheet in sheets):
        raise Error(f"{path} is empty.")
    return [sheet for sheet in sheets if sheet.grid.size]


def padded(grid: Grid, above: int, below: int) -> Grid:
    return np.pad(grid, ((above, below), (0, 0)), constant_values=NO_CELL)


def runs(flags: Array) -> list[tuple[int, int]]:
    """The start and the stop of each stretch of true flags."""
    bounds = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(bounds[::2], bounds[1::2], strict=True))


def check_calculated(cell: str) -> None:
    """Refuse a formula that stands where a number should."""
    if cell.startswith("="):
        raise Error(
            f"The formula {quoted(cell)} was never calculated; open the file in a spreadsheet, "
            "and save it again."
        )
