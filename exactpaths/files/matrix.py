"""Finding a square matrix in a sheet: its labels, its triangle, and what stands around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, dropwhile, groupby, takewhile

from exactpaths.errors import Error, notice, quoted
from exactpaths.files.numerals import is_blank, is_number, is_text, numbers
from exactpaths.files.sheet import Row, Sheet
from exactpaths.graphs import Name
from exactpaths.inputs.checks import listing
from exactpaths.inputs.entries import Square
from exactpaths.inputs.names import from_text, is_counting, matched, number_of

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
    if is_counting([row[0] for row in body]) and all(is_text("".join(r[1:2])) for r in body):
        # Row numbers stand in a column of their own, before the labels.
        header = header and header[len(header) >= max(map(len, body)) :]
        body = [row[1:] for row in body]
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
    padded = [row + [""] * (size - len(row)) for row in body]
    return _written(from_text(names), [[row[j] for j in order] for row in padded], sheet.separator)


def _cure(header: Row | None, labels: Row | None) -> str:
    if header and labels and any(map(is_text, labels)):
        columns, rows = ({number_of(x) or x for x in side} for side in (header, labels))
        shared = columns & rows
        if shared and (extra := [x for x in header + labels if (number_of(x) or x) not in shared]):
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
    rows = list(dropwhile(_is_caption, sheet.rows))
    if sheet.separator == " ":
        rows = _unwrapped(list(map(_with_whole_label, rows)))
    if (
        len(rows) > 2
        and sorted(rows[0]) == sorted(r[-1] for r in rows[1:])
        and is_text(rows[1][-1])
    ):
        # The labels stand on the right.
        rows = [rows[0], *([row[-1], *row[:-1]] for row in rows[1:])]
    header, body = _longest_run(rows)
    while _is_words(body[-1]) and body[-1][0] not in (header or ()):
        body.pop()
    for start, row in enumerate(body[:6]):
        is_variable = is_text(row[0]) and row[0] in (header or ())
        if not is_variable and _numbers_columns(row, body[start + 1 :]):
            return row, body[start + 1 :]
    if header is not None and _heads(header, body):
        # pandas prints the name of the index on a line of its own.
        names_index = _is_words(body[0]) and len(body) == len(header) + 1 == len(body[-1])
        return header, body[names_index:]
    # What stands above a matrix without a header is its title.
    labelled = _are_labelled(body)
    titles = takewhile(lambda row: is_text(row[0]) and (len(row) == 1 or not labelled), body[:-1])
    body = body[len(list(titles)) :]
    return sheet.comment if sheet.comment and _heads(sheet.comment, body) else None, body


def _longest_run(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """The consecutive rows of values that hold the most numbers, and the row above them."""
    most, start, best = 0, 0, None
    for holds, group in groupby(rows, _holds_values):
        run = list(group)
        count = holds * sum(is_number(cell) for row in run for cell in row[:12])
        if count >= max(most, 1):
            most, best = count, (rows[start - 1] if start else None, run)
        start += len(run)
    if best is None:
        raise Error("The file holds no matrix of numbers.")
    return best


def _is_caption(row: Row) -> bool:
    return len(row) == 2 and row[0] == "Table" and row[1].strip(".:").isdigit()


def _is_words(row: Row) -> bool:
    return len(row) == 1 and is_text(row[0])


def _are_labelled(rows: list[Row]) -> bool:
    return 2 * sum(is_text(row[0]) for row in rows if len(row) > 1) > sum(
        len(row) > 1 for row in rows
    )


def _heads(row: Row, body: list[Row]) -> bool:
    """Whether a row of text is about as long as a header must be, and so is no title."""
    width = max(map(len, body))
    return width - _are_labelled(body) - 1 <= len(row) <= max(width, len(body)) + 1


def _numbers_columns(row: Row, body: list[Row]) -> bool:
    """Whether a row of numbers is the header of the rows below."""
    heads = row if is_number(row[0]) else row[1:]
    if len(heads) < 2 or not body or (row[0] and is_blank(row[0])):
        return False
    labels, counts = [each[0] for each in body], is_counting(heads)
    if counts and _are_labelled(body) and number_of(labels[0]) == 1:
        # A paper may leave out the last column, or add rows of summaries.
        return True
    if len(heads) != len(body) or max(map(len, body)) > len(heads) + 1:
        return False
    # Without labels and a diagonal, the first row of a symmetric matrix repeats its first column.
    has_diagonal = all(len(each) > u + 1 and each[u + 1] for u, each in enumerate(body))
    repeats = sorted(heads) == sorted(labels) and len(set(heads)) == len(heads)
    return counts or (repeats and (has_diagonal or bool(row[0])))


def _unwrapped(rows: list[Row]) -> list[Row]:
    """A console prints a wide matrix in blocks, each with a header, all rows and some columns."""
    labels = [row[0] for row in rows[1:]]
    periods = (p for p in range(3, len(rows) // 2 + 1) if len(rows) % p == 0)
    period = next((p for p in periods if labels[: p - 1] == labels[p : 2 * p - 1]), None)
    if period is None or len(set(labels[: period - 1])) < period - 1:
        return rows
    joined = [[""], *([label] for label in labels[: period - 1])]
    for start in range(0, len(rows), period):
        header, *body = rows[start : start + period]
        header = [cell for cell in header if cell != "\\"]
        joined[0] += header
        for whole, row in zip(joined[1:], body, strict=True):
            if row[0] != whole[0] or len(row) != len(header) + 1:
                raise Error("The matrix is wrapped in blocks that do not match; save it as CSV.")
            whole += row[1:]
    return joined


def _has_labels(header: Row | None, body: list[Row]) -> bool:
    first = [row[0] for row in body]
    if _are_labelled(body) or (header is not None and not header[0]):
        return True
    if header is not None and set(first) <= set(header) and len(set(first)) == len(first):
        return max(len(header), *map(len, body)) > len(body) or header == first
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
    if len(header) == len(labels) or not (columns or rows) or len(rows) == len(labels):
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
