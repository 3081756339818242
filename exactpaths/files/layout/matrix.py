"""Finding a square matrix: its labels, its values, and what is printed beside it."""

import re
from dataclasses import replace
from itertools import dropwhile, takewhile

import numpy as np

from exactpaths.errors import Error, Limit
from exactpaths.files.layout.tables import P_VALUE, SheetTable, tables
from exactpaths.files.numerals import NUMBER, WHOLE, WORD, is_number, kind_of
from exactpaths.files.sheet import Grid, Row, Sheet, padded
from exactpaths.files.summaries import MAY_BE_SUMMARY, SUMMARY
from exactpaths.inputs.checks import listing
from exactpaths.inputs.names import is_counting, number_of, unnumbered

# How SPSS, JASP and jamovi call the rows of correlations, among those of p-values and counts.
STATISTIC = re.compile(r"pearson|spearman|kendall|[ck]orr?[eé]la[tcz]i|相[关関]|^r$", re.I)
# These name summaries, and also neuroticism and a total score.
_SCALES = ("N", "Total")
MATRIX_ROWS = Limit(
    "number of rows in a table of matrices", 100_000, "give observations with --kind data"
)


def matrices(sheet: Sheet) -> list[SheetTable]:
    """The tables of a sheet, cut where one is two."""
    found = tables(sheet)
    MATRIX_ROWS.check(max((len(table.body) for table in found), default=0))
    return [part for table in found for each in _stacked(table) for part in _side_by_side(each)]


def _stacked(table: SheetTable) -> list[SheetTable]:
    """Square blocks of rows that empty lines set apart, or that begin with the same label."""
    sheet, body = table.sheet, table.body
    lead = int(sheet.text_columns(body[:, :2]).sum())
    labels = np.array(sheet.texts(body[:, max(lead - 1, 0)]))
    starts = labels[1:] == labels[0] if lead else np.diff(sheet.lines(body)) > 1
    blocks, width = np.split(body, np.flatnonzero(starts) + 1), sheet.extents(body).max() - lead
    if len(body) <= width + 1 or any(not 0 <= len(block) - width <= 1 for block in blocks):
        return [table]
    # A single name, as of a statistic, is no block of variables.
    is_statistic = lead > 1 and STATISTIC.search(labels[0])
    return [table] if is_statistic else [replace(table, body=block) for block in blocks]


def _side_by_side(table: SheetTable) -> list[SheetTable]:
    """Matrices whose headings repeat. The labels of the first serve for all."""
    sheet, size = table.sheet, len(table.body)
    header = sheet.row(table.above[-1]) if len(table.above) else []
    # R and pandas add .1 to a heading that comes again.
    header = [x[:-2] if x.endswith(".1") and x[:-2] in header else x for x in header]
    starts = [j for j in range(len(header)) if header[j : j + size] == header[-size:]]
    if len(starts) < 2 or len(set(header[-size:])) < max(size, 2):
        return [table]
    # R's header is one cell short.
    shift = max(0, int(sheet.extents(table.body).max()) - len(header))
    above = [table.above[:, np.r_[: starts[0], j : j + size]] for j in starts]
    above = [np.vstack([each[:-1], above[0][-1]]) for each in above]
    body = [table.body[:, np.r_[: starts[0] + shift, j + shift : j + shift + size]] for j in starts]
    return [SheetTable(sheet, *parts, table.below) for parts in zip(above, body, strict=True)]


def parts_of(table: SheetTable) -> tuple[Row | None, Row | None, Grid]:
    """The headings of the columns, the labels of the rows, and the values."""
    sheet = table.sheet
    header, table = table.headed(first_row=_numbers_columns(table))
    # The first or last row of a triangle may hold nothing but its label.
    top = [row for row in table.above[-1:] if _is_label(sheet.row(row), header)]
    absent = table.below[: max(1, len(header or ()) - len(table.body) - 1)]
    bottom = list(takewhile(lambda row: _is_label(sheet.row(row), header), absent))
    sheet.skip(table.above[: len(table.above) - len(top)])
    sheet.skip(table.below[len(bottom) :])
    body = padded(sheet.trimmed(table.body), len(top), len(bottom))
    body[:, 0] = [row[0] for row in (*top, *table.body, *bottom)]

    header, labels, body = _labelled(sheet, header, body)
    if header and labels:
        header, labels, body = _completed(sheet, *_without_extras(sheet, header, labels, body))
    # An upper triangle that is set out with blanks has lost the gaps before its rows.
    extents = sheet.extents(sheet.trimmed(body))
    is_upper = len(body) - extents[0] in (0, 1) and (np.diff(extents) == -1).all()
    if is_upper and sheet.kinds[body[:-1, 0]].all():
        body = _flush_right(sheet, body)
    return header, labels, body


def _flush_right(sheet: Sheet, body: Grid) -> Grid:
    gaps = len(body) - sheet.extents(body)
    return np.array(list(map(np.roll, sheet.trimmed(body, len(body)), gaps)))


def _is_label(row: Row, header: Row | None) -> bool:
    return len(row) == 1 and header is not None and (row[0] in header or bool(number_of(row[0])))


def _numbers_columns(table: SheetTable) -> bool:
    """Whether the first row of numbers is the header of the others."""
    sheet, body = table.sheet, table.body
    row, labels = sheet.row(body[0]), sheet.texts(body[1:, 0])
    heads = row if is_number(row[0]) else list(dropwhile(lambda x: kind_of(x) == WORD, row[1:]))
    is_variable = not is_number(row[0]) and row[0] in table.title.split()
    if sheet.reading.header is False or len(heads) < 2 or not labels or is_variable:
        return False
    # A paper may leave out the first or the last column, or add rows of summaries.
    if is_counting(heads) or is_counting(["1", *heads]):
        return len(labels) >= len(heads)
    # The first row of a symmetric matrix without a diagonal also repeats its first column.
    has_diagonal = sheet.kinds[body[1:, 1:].diagonal()].all()
    has_corner = kind_of(row[0]) in (WORD, NUMBER) or (not row[0] and has_diagonal)
    return sorted(heads) == sorted(set(labels)) and bool(has_corner)


def _labelled(sheet: Sheet, header: Row | None, body: Grid) -> tuple[Row | None, Row | None, Grid]:
    """The headings of the values, the labels of their rows, and the values."""
    is_text, first = sheet.text_columns(body), sheet.texts(body[:, 0])
    if header and is_text[-1] and not is_text[0] and set(sheet.texts(body[:, -1])) <= set(header):
        return header, sheet.texts(body[:, -1]), body[:, :-1]
    # Row numbers or the names of groups may stand before the labels.
    has_words = is_text[1:3] & (sheet.kinds[body[:, 1:3]] == WORD).any(axis=0)
    lead = 1 + int(np.logical_and.accumulate(has_words).sum())
    is_named = [cell != "" and cell in (header or ()) for cell in first]
    is_numbered = len(is_text) == len(body) + 1 and (is_counting(first) or all(is_named))
    # SAS prints bare rows of p-values and counts between the labelled ones.
    has_tests = sheet.separator == " " and is_named[0] and sum(is_named) == len(header or ())
    if lead == 1 and not (is_text[0] or is_numbered or has_tests or (header and not header[0])):
        return header, None, body
    labels = sheet.texts(body[:, lead - 1])
    kept = np.array([lead > 1 and bool(STATISTIC.search(label)) for label in labels])
    if kept.any():
        # Each variable has a row for every statistic, and its name on the first.
        if others := list(dict.fromkeys(sheet.texts(body[~kept, lead - 1]))):
            sheet.reading.skipped.append(f"the rows of {listing(others)}")
        labels = list(filter(None, sheet.texts(body[:, lead - 2])))
    elif lead > 1 and sheet.separator == " " and is_text[0] and not header:
        # Without a header to say otherwise, these are the words of one name.
        return None, [" ".join(sheet.texts(row)) for row in body[:, :lead]], body[:, lead:]
    else:
        sheet.reading.skipped += ["what stands before the labels of the rows"] if lead > 1 else []
        # A subheading has no values, and a row of p-values or intervals no label.
        kept = (sheet.extents(body) > lead) | [_is_label([x], header) for x in labels]
        kept &= [not re.fullmatch(f"({P_VALUE})?", label) for label in labels]
        kept &= is_named | sheet.are_text(body[:, 0]) | (not has_tests)
        sheet.skip(body[~kept])
        labels = sheet.texts(body[kept, lead - 1])
    if not labels or len(labels) != kept.sum():
        raise Error("The rows of the matrix do not have one label each; export one kind of value.")
    body = sheet.trimmed(body[kept, lead:])
    if header:
        # The header may or may not have cells above the labels.
        is_name = header[0] in labels or number_of(header[0]) == 1
        is_name |= header[-len(labels) :] == labels
        spare = len(header) - max(body.shape[1], len(labels) if is_name else 0)
        header = header[min(max(spare, 0), lead) if header[0] else lead :]
    return header, labels, body


def _without_extras(sheet: Sheet, header: Row, labels: Row, body: Grid) -> tuple[Row, Row, Grid]:
    """Leave out means, standard deviations, remarks, and the columns that were to be ignored."""
    body = sheet.trimmed(body, len(header))
    # JASP puts its stars in columns without headings.
    is_remark = (sheet.kinds[body] == WORD).any(axis=0)
    is_remark[: len(header)] |= [not label for label in header]
    is_remark &= (sheet.kinds[body] < NUMBER).all(axis=0)
    # Under a triangle, a row N or Total without counts is a variable whose column is left out.
    is_triangle = (sheet.kinds[body[0]] >= NUMBER).sum() < 2
    is_scale = is_triangle and labels[-1] in _SCALES and WHOLE not in sheet.kinds[body[-1]]
    named = header + labels[: len(labels) - is_scale]
    sheet.reading.split_ignored([*named, *map(unnumbered, named)])
    extras = {*sheet.reading.ignore, *filter(SUMMARY.fullmatch, named)}
    # SAS heads the p-values of x with Px.
    extras |= {f"P{label}" for label in header}
    across, down = (extras - set(map(unnumbered, side)) for side in (labels, header))
    columns = [j for j, label in enumerate(header) if label in across or is_remark[j]]
    rows = [i for i, label in enumerate(labels) if label in down]
    # What stands below the means, and has neither a column nor a number, is no variable either.
    foot = labels[rows[0] :] if rows and rows[0] > 1 and SUMMARY.fullmatch(labels[rows[0]]) else []
    if foot and not any(label in header or number_of(label) for label in foot):
        rows = list(range(rows[0], len(labels)))
    is_square = len(header) == len(labels) and not (columns and rows)
    left_out = [header[j] or "marks" for j in columns] + [labels[i] for i in rows]
    if is_square or not left_out or len(rows) == len(labels) or 2 * len(set(labels)) < len(labels):
        return header, labels, body
    sheet.reading.ignore = [name for name in sheet.reading.ignore if name not in left_out]
    sheet.reading.skipped.append(f"{listing(list(dict.fromkeys(left_out)))}, beside the matrix")
    body = np.delete(np.delete(body, rows, 0), columns, 1)
    return np.delete(header, columns).tolist(), np.delete(labels, rows).tolist(), body


def _completed(sheet: Sheet, header: Row, labels: Row, body: Grid) -> tuple[Row, Row, Grid]:
    """Put back the empty row and column that a triangle without its diagonal may omit."""
    size, body = len(labels), sheet.trimmed(body)
    if header and (sheet.extents(body) <= np.arange(1, size + 1)).all():
        last = str(size) if is_counting(header) else labels[-1]
        if len(header) == size - 1 and _ends_in_variable(sheet, labels, body):
            body = sheet.trimmed(body, size).copy()
            body[-1, -1] = body[0, 0]
            return [*header, last], labels, body
        if header[0] not in labels and header[1:] in (labels, labels[:-1]) and len(header) > 1:
            return [header[0], *labels], [header[0], *labels], padded(body, 1, 0)
    if is_counting(["1", *header]) and size - len(header) in (0, 1):
        labels = [str(unnumbered(label)) for label in labels]
        header = labels[1:] + header[size - 1 :]
    names = [labels[0], *header]
    if labels in (names, names[:-1]) and 1 < body.shape[1] <= len(header) < len(set(names)):
        return names, names, _flush_right(sheet, padded(body, 0, len(names) - size))
    return header, labels, body


def _ends_in_variable(sheet: Sheet, labels: Row, body: Grid) -> bool:
    """Whether the last row of a triangle, which has no column, is a variable and no statistic."""
    name = str(unnumbered(labels[-1]))
    is_numbered = number_of(labels[0]) == 1 and not labels[0][0].isalpha()
    if MAY_BE_SUMMARY.fullmatch(name) or (is_numbered and number_of(labels[-1]) != len(labels)):
        return False
    if is_numbered and SUMMARY.fullmatch(name) and name not in _SCALES:
        return False
    if (sheet.kinds[body[0]] < NUMBER).all():
        return True
    # Only where the diagonal is all ones is its last entry known.
    has_ones = (sheet.doubles(body[:-1].diagonal()).round(6) == 1).all()
    return bool(is_numbered and has_ones and sheet.extents(body[-1]) < len(body))
