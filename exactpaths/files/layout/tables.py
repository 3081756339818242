"""Dividing a sheet into tables of values, and the words above and below each."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from textwrap import shorten

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.files.numerals import EMPTY, NUMBER, UNIT, WHOLE, WORD, is_number, kind_of
from exactpaths.files.sheet import NO_CELL, Grid, Row, Sheet, padded, runs
from exactpaths.inputs.decimals import Array
from exactpaths.inputs.names import is_counting, number_of
from exactpaths.matrices.rational import VARIABLES

_CAPTION = re.compile(
    r"(table|figure|tab\.|fig\.) [a-z]?\d|(study|wave|group|sample|model|experiment|version) \d+$|"
    r"(notes?|exported|created|date|source|call)[.:]|\(?(n|obs) ?=|\*+[. ]|%|, , |sep=|©|"
    r"columns? \d+( through|$)|\w+ =$|(INDICES|.*[$\]]\w*): \d+$|\d+([×x]\d+ | x \d+ \w* ?Matrix)",
    re.I,
)
P_VALUE = r"\(0?\.\d+\)|<0?\.\d+"
YEAR = re.compile(r"(18|19|20|21)\d\d")
_MORE_COLUMNS = re.compile(r"Columns? \d+( (through|and) \d+)?")
_CODE = re.compile(r"\d+(\.[a-z0-9]+)+")
_SENTENCE = re.compile(r"(?![^=]*\d[.,]\d+$).+ (of|the|for|with|among|between|and|in|by|are) .+")


@dataclass(frozen=True, eq=False)
class SheetTable:
    """Rows of values. The rows of words `above` hold any header, and those `below` are notes."""

    sheet: Sheet
    above: Grid
    body: Grid
    below: Grid

    def place(self) -> str:
        sheet = f"on sheet {quoted(self.sheet.title)} " if self.sheet.title else ""
        title = f", {quoted(shorten(self.title, 40, placeholder='...'))}" if self.title else ""
        return f"{sheet}at line {self.sheet.lines(self.body[0])}{title}"

    @property
    def title(self) -> str:
        """The words above the values."""
        return " ".join(filter(None, self.sheet.texts(self.above[-5:, :20])))

    def headed(self, first_row: bool = False) -> tuple[Row | None, "SheetTable"]:
        """The header, and the table below it. The titles above it are reported as skipped.

        With `first_row`, the header is the first row of values.
        """
        sheet, wanted = self.sheet, self.sheet.reading.header
        at = None if first_row or wanted is False else self._header_row()
        sheet.skip(self.above[:at])
        if at is not None:
            return sheet.row(self.above[at]), replace(self, above=self.above[at + 1 :])
        if (first_row or wanted) and len(self.body) > 1:
            return sheet.row(self.body[0]), replace(self, above=self.above[:0], body=self.body[1:])
        return None, replace(self, above=self.above[:0])

    def _follows_index(self, names: int) -> bool:
        """Whether so many names end the last row of words, after the bare levels of an index."""
        sheet, sample = self.sheet, self.body[:1000]
        levels = int(sheet.extents(sample).max()) - names
        are_last = not sheet.kinds[self.above[-1, :levels]].any()
        are_labels = bool((sheet.kinds[sample[:, :levels]] <= WHOLE).all())
        return 0 < levels <= names and are_last and are_labels

    def _header_row(self) -> int | None:
        """The lowest row of words that is about as wide as the values, and holds no units."""
        sheet, sample = self.sheet, self.body[:1000]
        needed = int((sheet.kinds[sample] >= NUMBER).any(axis=0).sum())
        widest = sheet.extents(sample).max() + 1 if sheet.separator == " " else np.inf
        rows = [list(filter(None, sheet.row(row))) for row in self.above]
        fit = [i for i, row in enumerate(rows) if needed - 1 <= len(row) <= widest]
        if not fit and rows and self._follows_index(len(rows[-1])):
            fit = [len(rows) - 1]
        fit = [i for i in fit if not _is_caption(sheet, rows[i])]
        fit = [i for i in fit if len(rows[i]) > 1] or (fit if needed == 1 else [])
        if len(fit) > 1 and all(map(UNIT.fullmatch, rows[fit[-1]])):
            fit.pop()
        labels = set(sheet.texts(sample[:, :2][sheet.are_text(sample[:, :2])]))
        sure = [i for i in fit if labels.intersection(rows[i]) or _is_numbered(rows[i])]
        # A row that stands right above it, and has as many names, has as good a claim.
        lines, rivals = sheet.lines(self.above), (sure or fit)[-1:]
        for upper, lower in reversed(list(pairwise(sure or fit))):
            if lines[upper] + 1 < lines[lower] or len(set(rows[upper])) < len(set(rows[lower])):
                break
            rivals.insert(0, upper)
        # Qualtrics writes the questions under their names, and then a row of its own.
        if not rivals or sheet.reading.header or "ImportId" in rows[rivals[-1]][0]:
            return min(rivals, default=None)
        is_apart = lines[-1] + 1 < sheet.lines(self.body[0])
        names = [i for i in rivals if sure or not _may_be_title(sheet, rows[i], is_apart)]
        if len(names) == 1:
            return names[0]
        raise Error(
            f"Lines {lines[names[0]]} and {lines[names[1]]} could each be the header; take the "
            "first with --header, or else delete it or put # before it."
            if names
            else f"Line {lines[rivals[0]]} may be a title or the header; say which with "
            "--no-header or --header."
        )


def is_prose(sheet: Sheet, row: Row) -> bool:
    """Whether a row is a caption, or a sentence that blanks have cut into cells."""
    is_cut = sheet.separator == " " and " " not in "".join(row)
    return _is_caption(sheet, row) or (is_cut and bool(_SENTENCE.fullmatch(" ".join(row))))


def _is_caption(sheet: Sheet, row: Row) -> bool:
    if sheet.separator == " ":
        return bool(_CAPTION.match(" ".join(row))) or row[-1].endswith(":")
    # A heading such as "% fat" begins as a comment does.
    return bool(_CAPTION.match(" ".join(row).lstrip("%" if row[1:] else "")))


def _may_be_title(sheet: Sheet, row: Row, is_apart: bool) -> bool:
    """Between blanks: words with punctuation, or a phrase with an empty line under it."""
    is_phrase = is_apart and re.fullmatch("(?!Obs )[A-Z][a-z]+( [a-z]+){2,}", " ".join(row))
    has_stops = any(cell[-1] in ":," for cell in row)
    return sheet.separator == " " and bool(is_phrase or has_stops or is_prose(sheet, row))


def tables(sheet: Sheet) -> list[SheetTable]:
    """Every row of the sheet belongs to one of them, unless it holds no table of numbers."""
    grid, kinds = sheet.grid, sheet.kinds[sheet.grid]
    numbers = (kinds >= NUMBER).sum(axis=1)
    if not numbers.any():
        return []
    found = [(a, b) for a, b in runs(~_are_words(sheet, kinds, numbers)) if numbers[a:b].any()]
    # Labels with one number each, such as `N, 200`, are facts about the table beside them.
    real = {a for a, b in found if numbers[a:b].max() > 1 or (kinds[a:b, 0] >= NUMBER).sum() > 1}
    # The blocks of a wrapped triangle may be as small, but they end in the same label.
    for (a, b), (c, d) in pairwise(found):
        is_printed = sheet.separator == " " and b > a + 1
        if is_printed and sheet.texts(grid[b - 1, :1]) == sheet.texts(grid[d - 1, :1]):
            real |= {a, c}
    first = min(real, default=0)
    found = [(a, b) for a, b in found if not real or a in real or (b > a + 1 and a > first)]
    ends = [0, *(b for _, b in found)]
    whole: list[SheetTable] = []
    for top, (a, b) in zip(ends, found, strict=False):
        table = SheetTable(sheet, grid[top:a], grid[a:b], grid[b:] if b == ends[-1] else grid[:0])
        if whole and (joined := _unwrapped(whole[-1], table)):
            VARIABLES.check(joined.body.shape[1] - 1, is_part=True)
            whole[-1] = joined
        else:
            whole.append(table)
    return whole


def _unwrapped(left: SheetTable, right: SheetTable) -> SheetTable | None:
    """The next block repeats the row labels, or the last of them, under other headings."""
    sheet = left.sheet
    if sheet.separator != " " or not len(left.above):
        return None
    # Without a diagonal, the first row of a triangle has nothing but its label.
    is_bare = len(left.above) > 1 and sheet.row(left.above[-1]) == sheet.row(left.above[-2])[:1]
    at = len(left.above) - 1 - is_bare
    # Mplus repeats the title too.
    title = sheet.texts(left.above[:at][-1:, :1])
    headings = [row for row in right.above if sheet.texts(row[:1]) != title]
    if _MORE_COLUMNS.fullmatch(right.title) and len(left.body) == len(right.body):
        above, body = left.above, np.hstack([sheet.trimmed(left.body), sheet.trimmed(right.body)])
    elif headings and all(sheet.extents(row) < 2 for row in headings[1:]):
        labels, again = sheet.texts(left.body[:, 0]), sheet.texts(right.body[:, 0])
        one, other = (row[sheet.kinds[row] > EMPTY] for row in (left.above[at], headings[0]))
        is_new = set(sheet.texts(one)).isdisjoint(sheet.texts(other))
        is_square = len(one) == len(labels) and not sheet.text_columns(left.body[:, 1:2]).any()
        if labels[-len(again) :] != again or not is_new or is_square:
            return None
        added = padded(sheet.trimmed(right.body[:, 1:]), len(labels) - len(again), 0)
        body = np.hstack([sheet.trimmed(left.body, len(one) + 1), added])
        above = sheet.trimmed(left.above, len(one) + len(other)).copy()
        above[at] = NO_CELL
        above[at, : len(one) + len(other)] = np.append(one, other)
    else:
        return None
    width = max(part.shape[1] for part in (above, body, right.below))
    return SheetTable(sheet, *(sheet.trimmed(part, width) for part in (above, body, right.below)))


def _are_words(sheet: Sheet, kinds: Array, numbers: Array) -> Array:
    """Which rows are titles, headers or notes. A row of values with a typing slip is not."""
    is_word = kinds == WORD
    holds_values = (kinds >= NUMBER).sum(axis=0) >= np.maximum(is_word[numbers > 0].sum(axis=0), 1)
    words = is_word[:, holds_values].sum(axis=1)
    extents, is_apart = sheet.extents(sheet.grid), np.diff(sheet.lines(sheet.grid), prepend=-1) > 1
    width = extents[(words == 0) & (numbers > 0)].max(initial=0) or extents.max()
    is_short_text = sheet.are_text(sheet.grid[:, 0]) & (extents < max(2, min(width, 5)))
    first_wide, first_number = (extents >= width - 1).argmax(), (numbers > 0).argmax()

    found, headings = np.zeros(len(kinds), bool), set[str]()
    if sheet.separator == " " and sheet.row(sheet.grid[0])[:2] == ["0", "1"]:
        # pandas heads each block of a table without names with numbers, and no corner.
        is_shorter = np.diff(extents, append=0) == 1
        found = is_apart & is_shorter & (kinds.max(axis=1) == WHOLE) & (width > 3)
    for i in np.flatnonzero((words > 0) | is_short_text | (is_word.any(axis=1) & is_apart)):
        row = sheet.row(sheet.grid[i])
        follows_values = i > 0 and not found[i - 1] and not is_apart[i] and i > first_number
        if _CAPTION.match(" ".join(row)) and row[0] not in headings:
            found[i] = True
            continue
        if (words[i] or (not row[0] and i == first_wide)) and _is_numbered(row):
            found[i] = True
        elif len(row) == 1:
            # Between rows of values, a label alone is a row whose cells are all empty.
            is_between = follows_values and (extents[i + 1 : i + 2] > 1).any() and not words[i + 1]
            is_label = sheet.separator != " " and not holds_values[0] and is_between
            found[i] = not is_label and not re.match(rf"1\. |{P_VALUE}", row[0])
        elif words[i] and not numbers[i]:
            # Unlike a row of refused answers, a header has different words and values below it.
            repeats = len(set(row) - {""}) < len(row) - row.count("")
            is_header = not repeats and numbers[i:].any()
            found[i] = is_header or not follows_values or len(row) != width or is_prose(sheet, row)
        elif words[i] and i == first_wide:
            # Names may be codes, such as 15.1 and 15.a.1, or years.
            has_codes = all(_CODE.fullmatch(cell) for cell in row[1:] if kind_of(cell) == WORD)
            found[i] = has_codes or words[i] >= numbers[i] or kinds[i].max() == WHOLE
        elif words[i] and len(row) != width:
            is_title = is_word[i, 0] and holds_values[0] and not follows_values
            found[i] = is_title or words[i] > numbers[i]
        headings.update(row if found[i] else ())
    # Years head the columns if nothing like a year is below them, and titles stand above.
    top = int((numbers > 1).argmax())
    years, *below = map(sheet.texts, sheet.grid[top : top + 20, kinds[top] >= NUMBER])
    is_unlike = len(below) > 1 and not any(re.fullmatch(r"\d{4}", x) for row in below for x in row)
    found[: top + 1] |= sheet.reading.header is None and are_years(years) and is_unlike
    return found


def are_years(row: Row) -> bool:
    return len(row) > 1 and row == sorted(set(row)) and all(map(YEAR.fullmatch, row))


def _is_numbered(row: Row) -> bool:
    """Whether a row ends in 1, 2, 3 and so on, as the header of a paper's table does."""
    numbers = list(takewhile(lambda cell: number_of(cell) is not None, reversed(row)))[::-1]
    rest = row[: len(row) - len(numbers)]
    return len(numbers) > 1 and is_counting(numbers) and not any(map(is_number, rest))
