"""Finding a square matrix in a sheet: its labels, its triangle, and what stands around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby, takewhile

from exactpaths.errors import Error, notice, quoted
from exactpaths.files.numerals import is_blank, is_number, is_text, numbers
from exactpaths.files.sheet import Row, Sheet
from exactpaths.graphs import Name
from exactpaths.weights.checks import listing
from exactpaths.weights.entries import Square
from exactpaths.weights.names import is_counting, matched, number_of

# What papers print beside or below a matrix of correlations.
SUMMARY = re.compile(
    r"(m|means?|average|total|sum|sd|s\.d|std|st(an)?d(ard)?\.? ?dev(iation)?s?|n|α|ω|"
    r"(cronbach.s )?alpha|range|min|max|median|skew(ness)?|kurtosis)[.:]?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Written:
    """A matrix as a file has it, which may leave the diagonal out."""

    matrix: Square
    has_diagonal: bool = True


def matrix_in(sheet: Sheet) -> Written:
    header, body = _header_and_body(sheet)
    labels = None
    if _has_labels(header, body):
        labels, body = [row[0] if row else "" for row in body], [row[1:] for row in body]
    if header is not None:
        width = max(map(len, body))
        corner = not header[0] or (labels is not None and _has_corner(header, labels, width))
        header = header[corner:]
    if header is not None and labels is not None:
        header, labels, body = _without_summaries(header, labels, body)
        header, labels, body = _completed(header, labels, body)
    body = _aligned(body)
    size, width = len(body), max(map(len, body))
    if header is None and width == size - 1 and not body[0]:
        width = size
    if width > size or (width if header is None else len(header)) != size:
        columns = width if header is None or width > size else len(header)
        raise Error(
            f"The matrix is not square: its values fill {size} rows and {columns} columns; "
            f"{_cure(header, labels)}."
        )
    names, order = matched(labels or header or range(size), header or labels or range(size))
    # pandas writes these when variables have no names.
    names = tuple(range(size)) if names == tuple(map(str, range(size))) else names
    padded = [row + [""] * (size - len(row)) for row in body]
    return _written(names, [[row[j] for j in order] for row in padded], sheet.separator)


def _cure(header: Row | None, labels: Row | None) -> str:
    if header and labels and any(map(is_text, labels)):
        keys = [{number_of(label) or label for label in side} for side in (header, labels)]
        if keys[0] & keys[1]:
            extra = [x for x in header + labels if (number_of(x) or x) not in keys[0] & keys[1]]
            if extra:
                return f"remove or complete {listing(extra)}"
    return "if the rows are observations, say so with --kind data"


def _holds_values(row: Row) -> bool:
    """Whether a row is mostly numbers after its first cell; a typing slip must not hide it."""
    cells = row[1:12]
    texts = sum(map(is_text, cells))
    counted = [cell for cell in cells if is_number(cell)]
    if texts and len(counted) > 1 and counted[0] == "1" and is_counting(counted):
        return False
    return not texts or (2 * texts <= len(cells) - sum(map(is_blank, cells)) and bool(row[0]))


def _with_whole_label(row: Row) -> Row:
    """Blanks cut a label such as `2. Low mood` into words."""
    words = len(list(takewhile(is_text, row[1:]))) if re.fullmatch(r"\d+\.", row[0]) else 0
    return [" ".join(row[: words + 1]), *row[words + 1 :]]


def _header_and_body(sheet: Sheet) -> tuple[Row | None, list[Row]]:
    runs, start = [], 0
    lines = list(map(_with_whole_label, sheet.rows)) if sheet.separator == " " else sheet.rows
    for holds, group in groupby(lines, _holds_values):
        rows = list(group)
        if holds:
            runs.append((sheet.rows[start - 1] if start else None, rows))
        start += len(rows)
    counts = [sum(is_number(cell) for row in rows for cell in row[:12]) for _, rows in runs]
    if not any(counts):
        raise Error("The file holds no matrix of numbers.")
    header, body = _unwrapped(runs) or runs[counts.index(max(counts))]
    while _is_words(body[-1]) and body[-1][0] not in (header or ()):
        body = body[:-1]
    for start, row in enumerate(body[:6]):
        if _numbers_columns(row, body[start + 1 :]):
            return row, body[start + 1 :]
    if header is None or not _heads(header, body):
        # What precedes a matrix without a header is its title.
        header = sheet.comment if sheet.comment and _heads(sheet.comment, body) else None
        while len(body) > 1 and is_text(body[0][0]):
            if len(body[0]) > 1 and is_text(body[-1][0]):
                break
            body = body[1:]
    return header, body


def _is_words(row: Row) -> bool:
    return len(row) == 1 and is_text(row[0])


def _heads(row: Row, body: list[Row]) -> bool:
    """Whether a row of text is long enough to be a header, and so is no title."""
    width = max(map(len, body))
    return len(row) >= width - is_text(body[-1][0]) - 1 and (len(row) <= max(width, len(body)) + 1)


def _numbers_columns(row: Row, body: list[Row]) -> bool:
    """Whether a row of numbers is the header of the rows below."""
    heads = row if is_number(row[0]) else row[1:]
    if len(heads) < 2 or not body:
        return False
    labels = [each[0] for each in body]
    if sorted(heads) == sorted(labels) and len(set(heads)) == len(heads):
        return all(len(each) > u + 1 and each[u + 1] for u, each in enumerate(body))
    # A paper numbers its rows too, and may leave out the last column or add rows of summaries.
    numbered = all(map(is_text, labels)) and number_of(labels[0]) == 1
    return is_counting(heads) and (len(heads) == len(body) or numbered)


def _unwrapped(runs: list[tuple[Row | None, list[Row]]]) -> tuple[Row, list[Row]] | None:
    """A console prints a wide matrix in blocks, each with all the rows and some columns."""
    blocks = [(header, rows) for header, rows in runs if header and len(rows) > 1]
    if len(blocks) < 2 or len({tuple(row[0] for row in rows) for _, rows in blocks}) > 1:
        return None
    headers = [[cell for cell in header if cell not in ("", "\\")] for header, _ in blocks]
    for header, (_, rows) in zip(headers, blocks, strict=True):
        if any(len(row) != len(header) + 1 for row in rows):
            raise Error("The matrix is wrapped in blocks of unequal rows; save it as CSV.")
    pieces = zip(*(rows for _, rows in blocks), strict=True)
    return [*chain(*headers)], [[row[0][0], *chain(*(p[1:] for p in row))] for row in pieces]


def _has_labels(header: Row | None, body: list[Row]) -> bool:
    first = [row[0] for row in body]
    if 2 * sum(map(is_text, first)) > len(first) or (header is not None and not header[0]):
        return True
    if header is not None and set(first) <= set(header) and len(set(first)) == len(first):
        return max(map(len, body)) > len(body) or not is_counting(header)
    return max(map(len, body)) == len(body) + 1 and is_counting(first)


def _has_corner(header: Row, labels: Row, width: int) -> bool:
    """Whether the header's first cell stands above the row labels."""
    if header[0] in labels or number_of(header[0]) == 1:
        return len(header) > max(width, len(labels))
    return len(header) > width


def _without_summaries(header: Row, labels: Row, body: list[Row]) -> tuple[Row, Row, list[Row]]:
    def extra(label: str, others: Row) -> bool:
        named = (re.sub(r"^\(?\d+[.):]?\s*", "", other) for other in others)
        return bool(SUMMARY.fullmatch(label)) and label not in named

    columns = [j for j, label in enumerate(header) if extra(label, labels)]
    rows = [i for i, label in enumerate(labels) if extra(label, header)]
    if len(header) == len(labels) or not (columns or rows):
        return header, labels, body
    left_out = [header[j] for j in columns] + [labels[i] for i in rows]
    notice(f"Left out {listing(left_out)}, which only describe the variables.")

    def without(cells: Sequence[str], places: list[int]) -> Row:
        return [cell for k, cell in enumerate(cells) if k not in places]

    body = [without(row, columns) for i, row in enumerate(body) if i not in rows]
    return without(header, columns), without(labels, rows), body


def _completed(header: Row, labels: Row, body: list[Row]) -> tuple[Row, Row, list[Row]]:
    """Put back the empty row and column that a triangle without its diagonal may omit."""
    if all(len(row) <= u + 1 for u, row in enumerate(body)):
        if header[1:] == labels[:-1] and header[0] not in labels and len(labels) > 1:
            return [*header, labels[-1]], [header[0], *labels], [[], *body]
        if header[1:] == labels and not any(map(is_blank, chain(*body))):
            return header, [header[0], *labels], [[], *body]
        if len(header) == len(labels) - 1 and not any(map(is_number, body[0])):
            last = str(len(labels)) if is_counting(header) else labels[-1]
            return [*header, last], labels, body
    return header, labels, body


def _aligned(body: list[Row]) -> list[Row]:
    """An upper triangle that is set out with blanks has lost the gaps before its rows."""
    size = len(body)
    if all(len(row) == size - u and row[0] for u, row in enumerate(body)):
        return [[""] * u + row for u, row in enumerate(body)]
    return body


def _written(names: tuple[Name, ...], cells: list[Row], separator: str) -> Written:
    values = numbers(chain(*cells), separator)
    below = any(cell in values for u, row in enumerate(cells) for cell in row[:u])
    above = any(cell in values for u, row in enumerate(cells) for cell in row[u + 1 :])
    has_diagonal = any(row[u] in values for u, row in enumerate(cells))
    written = {1: below or not above, 0: has_diagonal, -1: above}
    zeros = {cell for cell, value in values.items() if not value}
    entries = []
    for u, row in enumerate(cells):
        for v, cell in [(v, cell) for v, cell in enumerate(row) if cell not in zeros]:
            if cell in values:
                entries.append((u, v, values[cell]))
            elif written[(u > v) - (u < v)] or not is_blank(cell):
                raise Error(
                    f"Row {quoted(names[u])}, column {quoted(names[v])} "
                    f"{f'has {quoted(cell)}' if cell else 'is empty'} where a number is needed; "
                    "write 0 where there is no edge."
                )
    if below != above:
        entries += [(v, u, value) for u, v, value in entries]
    return Written(Square.of_cells(names, entries), has_diagonal)
