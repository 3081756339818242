"""Finding the cells of a printed table by their places, where a cell may hold blanks or nothing."""

import re
from bisect import bisect_left, bisect_right
from itertools import compress, pairwise, takewhile

from exactpaths.inputs.names import is_counting

Span = tuple[int, int]

_NUMBER = re.compile(r"(?<!\S)[-−]?\.?\d")
# An indented line that begins with a letter and holds no decimal.
_HEADER = re.compile(r" ++[^\W\d](?!.* [-−]?\d*\.\d).*")
_LABELLED_NUMBERS = re.compile(r" *+\S++(?: ++(?:[-−]?[\d.]++|NA|NaN))++ *+")
# A whole number after a wide gap or another number, which ends no name.
_LONE_NUMBER = re.compile(r"(?: | \d++) -?\d++(?!\S)")
_WORDS = re.compile(r"(?<=[^\W\d]) [(]?[^\W\d]")
# A cell that begins with a number, or holds a wide gap or the sign of an edge.
_NO_NAME = re.compile(r"^[-−.\d]|^NA |  |(?<!\S)[-<>~=—→←↔]")
# A decimal, a dash alone, or a number after a wide gap is no part of a name.
_VALUE = re.compile(r"(?<!\S)(?:[-−]?\d*\.\d|[-–—]$)|  \d")


def blocks(lines: list[str]) -> list[Span]:
    """The line of each header, and the line after the last of its rows."""
    tops = [i for i in range(len(lines)) if _is_header(lines, i)]
    return [
        (top, top + 1 + len(_rows_under(lines[top], lines[top + 1 : stop])))
        for top, stop in pairwise([*tops, len(lines)])
    ]


def _is_header(lines: list[str], i: int) -> bool:
    """It comes first or leaves room for labels, and stands under an empty line or over numbers."""
    # The first heading of a matrix labels its first row.
    first = re.match(r"  ++((?:\d++ ?)?[^\W\d].*?  )", lines[i])
    if first and "".join(lines[i + 1 : i + 2]).startswith(first[1]):
        return True
    if not _HEADER.fullmatch(lines[i] if i else f" {lines[i]}"):
        return False
    # A row of whole numbers has the form of the next. In a header they count, or end names.
    words = lines[i].split()
    own, *below = ([bool(_NUMBER.match(x)) for x in line.split()] for line in lines[i : i + 2])
    counts = sum(own) > 1 and is_counting(list(compress(words, own)))
    if (_LONE_NUMBER.search(lines[i]) and not counts) or (any(own) and own in below):
        return False
    return not (i and lines[i - 1].strip()) or any(map(_NUMBER.search, lines[i + 1 : i + 10]))


def _rows_under(header: str, lines: list[str]) -> list[str]:
    """Rows of numbers end at an empty line, or at words that reach under the headings."""
    indent = len(header) - len(header.lstrip())
    rows = list(takewhile(str.strip, lines))
    if not (rows and indent and re.fullmatch(r"[-\d. ]+", rows[0][indent:])):
        return rows
    return list(takewhile(lambda row: re.search(r"\d|NaN|NA|^\W*$", row[indent:]), rows))


def aligned_cells(header: str, rows: list[str]) -> list[list[str]] | None:
    """The cells of the header and of each row, or None if they are to be read word by word.

    What stands to the left of all headings is one more cell of each row, its label.
    """
    return None if _words_are_cells(header, rows) else _cells(header, rows)


def _words_are_cells(header: str, rows: list[str]) -> bool:
    """If all rows have as many words, the first rows show whether these are the cells."""
    if len({len(row.split()) for row in rows}) != 1:
        return False
    words = [line.split() for line in (header, *rows[:20])]
    is_labelled = len(words[1]) == len(words[0]) + 1 and _LABELLED_NUMBERS.fullmatch(rows[0])
    return bool(is_labelled) or _cells(header, rows[:20]) == words


def _cells(header: str, rows: list[str]) -> list[list[str]] | None:
    lines = [header, *rows]
    # No table is so ragged, and to pad its rows could take any amount of memory.
    is_ragged = max(map(len, lines)) * len(lines) > 20 * sum(map(len, lines))
    is_padded = any("  " in f" {line.rstrip()}" for line in lines)
    if is_ragged or not is_padded:
        return None
    # In a matrix, the label of a row is a heading too.
    starts = (start for row in rows for start in (row.lstrip(), row.lstrip(" 0123456789")))
    variables = {re.split(r"  | [-−]?\d*\.\d", start)[0] for start in starts}
    if not (places := _places(header, _columns(header, rows), variables)):
        return None
    names = [header[a:b].strip() for a, b in places]
    cells = [[row[a:b].strip() for row in rows] for a, b in places]
    labels = [row[: places[0][0]].strip() for row in rows]
    if any(map(_may_be_several, names, cells)) or any(map(_VALUE.search, labels)):
        return None
    empty = {name for name, column in zip(names, cells, strict=True) if not any(column)}
    is_full = all(map(all, cells))
    if not empty <= variables or not (is_full or any(map(_NUMBER.search, rows))):
        return None
    # With a word for each heading, only a column of labels shows that a heading has two.
    has_a_word_each = {len(row.split()) for row in rows} == {len(header.split())}
    if has_a_word_each and not (all(labels) and is_full):
        return None
    columns = [labels, *cells] if any(labels) else cells
    return [names, *map(list, zip(*columns, strict=True))]


def _places(header: str, columns: list[Span], variables: set[str]) -> list[Span]:
    """What each heading covers with its column; nothing unless every column has its own."""
    if len(columns) < 2:
        return []
    headings = _spans(r"\S+(?: \S+)*", header)
    if variables >= set(header.split()) or any(len(_meeting(x, columns)) > 1 for x in headings):
        headings = _close_headings(header, columns, variables)
    places = [_covering([heading, *_meeting(heading, columns)]) for heading in headings]
    if not places or any(one[1] > other[0] for one, other in pairwise(places)):
        return []
    beyond_labels = [column for column in columns if column[0] >= places[0][0]]
    return places if all(_meeting(column, places) for column in beyond_labels) else []


def _columns(header: str, rows: list[str]) -> list[Span]:
    """The stretches between the gaps that run through all rows, but for gaps within long names."""
    width = max(map(len, rows), default=0)
    places = zip(*(row.ljust(width) for row in rows), strict=True)
    columns: list[Span] = []
    for span in _spans("x+", "".join(" " if set(place) == {" "} else "x" for place in places)):
        if columns and _is_one_name(columns[-1], span, header, rows):
            columns[-1] = columns[-1][0], span[1]
        else:
            columns.append(span)
    return columns


def _is_one_name(left: Span, right: Span, header: str, rows: list[str]) -> bool:
    """Whether one of two columns has no heading, and its words all run on into the other.

    They reach out on the side to which that column is not aligned.
    """
    for spare, edge in ((left, right[0]), (right, left[1] - 1)):
        if header[slice(*spare)].strip():
            continue
        filled = [row for row in rows if row[slice(*spare)].strip()]
        # Left of all headings, only labels could stand, and every row would have one.
        is_sure = len(filled) < len(rows) and not header[: spare[0]].strip()
        may_reach = is_sure or not header[edge : edge + 1].strip()
        if may_reach and all(_WORDS.match(row, left[1]) for row in filled):
            return True
    return False


def _close_headings(header: str, columns: list[Span], variables: set[str]) -> list[Span]:
    """R sets headings apart by single blanks too, and ends each where its column ends."""
    ends = {stop for _, stop in columns}
    headings: list[Span] = []
    is_open = False
    for word in _spans(r"\S+", header):
        is_next = is_open and word[0] == headings[-1][1] + 1
        if is_next and len(_meeting((headings[-1][0], word[1]), columns)) < 2:
            headings[-1] = headings[-1][0], word[1]
        else:
            headings.append(word)
        # One variable of a triangle may have a heading and no column.
        start = headings[-1][0]
        named = [name for name in variables if header.startswith(name, start)]
        is_variable = header[start : word[1]] == max(named, key=len, default=None)
        is_open = word[1] not in ends and not is_variable
    phrases = [(a, b) for a, b in headings if " " in header[a:b] and header[a:b] not in variables]
    return headings if all(stop in ends for _, stop in phrases) else []


def _may_be_several(heading: str, cells: list[str]) -> bool:
    """Whether cells with blanks are no names, or have a word for each word of their heading."""
    phrases = [cell for cell in cells if " " in cell]
    if phrases and any(re.fullmatch(r"[-−]?[\d.]+", cell) for cell in cells):
        return True
    if " " in heading and all(cell.count(" ") == heading.count(" ") for cell in cells):
        return True
    return any(_NO_NAME.search(cell) or _VALUE.search(cell) for cell in phrases)


def _spans(pattern: str, line: str) -> list[Span]:
    return [found.span() for found in re.finditer(pattern, line)]


def _meeting(span: Span, others: list[Span]) -> list[Span]:
    """Those of the others, which are in order, that overlap the span."""
    first = bisect_right(others, span[0], key=lambda other: other[1])
    return others[first : bisect_left(others, span[1], key=lambda other: other[0])]


def _covering(spans: list[Span]) -> Span:
    return min(a for a, _ in spans), max(b for _, b in spans)
