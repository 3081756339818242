"""Finding observations: the header, the rows that are none, and the columns that name rows."""

import re
from itertools import pairwise

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.files.layout.tables import SheetTable, are_years, tables
from exactpaths.files.numerals import NUMBER, WHOLE, is_number
from exactpaths.files.sheet import Grid, Row, Sheet
from exactpaths.files.summaries import check_labels, check_unlabelled, labelled_summaries
from exactpaths.graphs import Name
from exactpaths.inputs import suspects
from exactpaths.inputs.checks import listing
from exactpaths.inputs.data import is_like_correlations
from exactpaths.inputs.decimals import Array
from exactpaths.inputs.names import distinct, from_text, is_counting


def data_tables(sheet: Sheet) -> list[SheetTable]:
    """A header that is only repeated, as on a new page, begins no new table."""
    found: list[SheetTable] = []
    for table in tables(sheet):
        last = found[-1] if found else table
        is_next = found and sheet.lines(table.above[-1]) == sheet.lines(last.body[-1]) + 1
        is_repeated = is_next and sheet.texts(table.above) == sheet.texts(last.above[-1:])
        if is_repeated and not _is_matrix(table):
            below = np.vstack([last.below, table.above, table.below])
            found[-1] = SheetTable(sheet, last.above, np.vstack([last.body, table.body]), below)
        else:
            found.append(table)
    return found


def _is_matrix(table: SheetTable) -> bool:
    """Whether the rows are labelled as the columns are, or their numbers are symmetric."""
    sheet, body = table.sheet, table.body
    if len(body) > body.shape[1]:
        return False
    values = sheet.doubles(body[:, (sheet.kinds[body] >= NUMBER).any(axis=0)])
    is_symmetric = values.shape[1] == len(body) > 1 and is_like_correlations(values)
    is_labelled = sheet.texts(body[:, 0]) == sheet.row(table.above[-1])[-values.shape[1] :]
    return is_symmetric or is_labelled


def columns_in(table: SheetTable, wanted: set[str]) -> tuple[dict[Name, int], Grid]:
    """The place of each column by its name, and the observations. `wanted` columns are kept."""
    sheet, reading = table.sheet, table.sheet.reading
    header, body = _header_and_body(table)
    if header is None:
        first = body[:, 0] if body.shape[1] > 1 else body[:0, 0]
        start = int(_are_labels(sheet, first) or _counts(sheet, first))
        if reading.header is None and not (start or any(wanted)) and _may_count(sheet, first):
            raise Error(
                "The first column has no heading and may number the rows; "
                "leave it out with --ignore 0, or keep it with --no-header."
            )
        if start:
            check_labels(sheet, "", first)
        reading.assumed += ["no header"] if reading.header is None else []
        reading.skipped += ["the first column, which names the rows"] if start else []
        return {j - start: j for j in range(start, body.shape[1])}, body
    kept: list[int] = []
    for j, (name, cells) in enumerate(zip(header, body.T, strict=True)):
        is_first = not kept and j + 1 < len(header)
        if name and (name in wanted or not _names_rows(sheet, name, cells, is_first)):
            leads = is_first or suspects.R_ROWS.fullmatch(header[j - 1])
            may_be_old = leads and suspects.OLD_ROWS.fullmatch(name) and not reading.columns
            numbers = _whole_numbers(sheet, cells) if may_be_old else None
            if numbers is not None and name not in wanted:
                suspects.check_no_old_rows(name, header, numbers, sheet.has_quotes)
            kept.append(j)
            if name not in wanted and _may_label(sheet, name, cells, is_first):
                does = "only counts" if _counts(sheet, cells) else "may only label"
                reading.assumed.append(f"{quoted(name)} {does} the rows, so try --ignore")
        elif name:
            check_labels(sheet, name, cells)
            reading.skipped.append(f"column {quoted(name)}, which names the rows")
        elif sheet.kinds[cells].any() and not is_first:
            raise Error(
                f"Column {j + 1} of the data has no name; give it one, or delete it if it is part "
                "of another table."
            )
        elif sheet.kinds[cells].any() and _are_labels(sheet, cells, or_whole=True):
            check_labels(sheet, name, cells)
            reading.details.append(f"column {j + 1} names the rows")
        elif sheet.kinds[cells].any():
            reading.skipped.append(f"column {j + 1}, which has no name")
    return dict(zip(from_text(distinct(header[j] for j in kept)), kept, strict=True)), body


def _header_and_body(table: SheetTable) -> tuple[Row | None, Grid]:
    sheet = table.sheet
    header, table = table.headed()
    is_open = header is None and sheet.reading.header is None and len(table.body) > 2
    if is_open and _numbers_columns(sheet, table.body):
        header, table = table.headed(first_row=True)
    is_other = labelled_summaries(sheet, table.body)
    if header and is_number(header[-1]):
        is_other |= _repeats(sheet, header, table.body)
    sheet.skip(np.vstack([table.above, table.body[is_other], table.below]))
    body = sheet.trimmed(table.body[~is_other] if is_other.any() else table.body)
    if not body.size:
        raise Error("The file holds a header and no observations.")
    check_unlabelled(sheet, body)
    if sheet.separator == " " and sheet.are_text(body[:, 0]).all():
        extents, is_one_word = sheet.extents(body), ~sheet.are_text(body[:, 1:2]).any(axis=1)
        if is_one_word.any():
            sheet.check_blanks(body[extents > np.median(extents[is_one_word])])
    if header is None:
        return None, body
    # R writes no heading above row names, and any other first column needs one.
    is_short = (sheet.extents(body[:3]) == len(header) + 1).all()
    is_from_r = sheet.has_quotes and sheet.separator == " "
    if is_short and _counts(sheet, body[:, -1]):
        sheet.reading.skipped.append("the last column, which only counts the rows")
        body = body[:, :-1]
    elif is_short and _splits_thousands(sheet, header, body):
        raise Error(
            "Each row has one cell more than the header, as if a comma set off thousands; leave "
            "such commas out, or give the row names a heading."
        )
    elif is_short and (is_from_r or _are_labels(sheet, body[:, 0], or_whole=True)):
        header = ["", *header]
    # In a workbook no stray separator can have moved the cells of the columns that were named.
    if len(header) < body.shape[1] and sheet.title and sheet.reading.columns:
        sheet.reading.skipped.append("the cells to the right of the last heading")
        body = body[:, : len(header)]
    if len(header) < body.shape[1]:
        row = int((sheet.extents(body) > len(header)).argmax())
        raise Error(
            f"Observation {row + 1} has {sheet.extents(body[row])} cells and the header "
            f"{len(header)}, for line {sheet.lines(body[row])} ends in "
            f"{quoted(sheet.row(body[row])[-1])}; every column needs a name."
        )
    return header, sheet.trimmed(body, len(header))


def _splits_thousands(sheet: Sheet, header: Row, body: Grid) -> bool:
    """Whether the first column may be the id that is named first, and 1,654 two cells."""
    if sheet.separator != "," or sheet.has_quotes or not suspects.IDENTIFIER.fullmatch(header[0]):
        return False
    columns = [sheet.texts(cells) for cells in body[:3, 1:].T]
    return any(
        all(re.fullmatch(r"\d{1,3},\d{3}", f"{a},{b}") for a, b in zip(left, right, strict=True))
        for left, right in pairwise(columns)
    )


def _repeats(sheet: Sheet, header: Row, body: Grid) -> Array:
    """Which rows repeat a header of numbers. Ratings may do so by chance, but then they recur."""
    found = np.zeros(len(body), bool)
    if len(body) < 10 or not 1 < len(header) <= body.shape[1]:
        return found
    for i in np.flatnonzero(np.array(sheet.texts(body[:, len(header) - 1])) == header[-1]):
        found[i] = sheet.row(body[i]) == header
    if not found.any():
        return found
    others = body[~found][:1000].T
    recurring = sum(name in sheet.texts(cells) for name, cells in zip(header, others, strict=False))
    return found & (2 * recurring < len(header))


def _numbers_columns(sheet: Sheet, body: Grid) -> bool:
    """Whether a first row without words names the columns, as positions, years or dates do."""
    grid, row = sheet.trimmed(body[:200]), sheet.row(body[0])
    if sheet.are_text(grid[0]).all() and len(set(row)) == len(row) > 1:
        return True
    # Markdown draws a rule under its header.
    are_whole = all(map(str.isdecimal, filter(None, row)))
    if are_whole and sheet.separator == "|" and sheet.rules.tolist() == [sheet.lines(body[0]) + 1]:
        return True
    # A header over row labels has an empty corner, or none.
    labels = sheet.texts(grid[1:20, 0])
    is_short = len(row) == grid.shape[1] - 1 and (is_counting(labels) or not is_number(labels[0]))
    counts = are_whole and _counts(sheet, grid[1:20, 0]) and sheet.kinds[grid[1]].max() > WHOLE
    has_labels = counts or _are_labels(sheet, grid[1:, 0], or_whole=True)
    if (is_short or not row[0]) and has_labels:
        return True
    # After an empty cell another table may begin.
    grid = grid[:, : row.index("", 3)] if "" in row[3:] else grid
    grid = grid[:, ~sheet.text_columns(grid)]
    if grid.shape[1] < 2 or (sheet.kinds[grid[0]] < WHOLE).any():
        return False
    heads, others = sheet.texts(grid[0]), sheet.kinds[grid[1:]]
    is_whole, wholes = sheet.kinds[grid[0]] == WHOLE, (others == WHOLE).sum(axis=0)
    decimals = (others >= NUMBER).sum(axis=0) - wholes
    values = np.ma.array(sheet.doubles(grid), mask=sheet.kinds[grid] < WHOLE)
    beyond = np.maximum(values[1:].min(axis=0) - values[0], values[0] - values[1:].max(axis=0))
    is_far = (beyond > 2 * values[1:].std(axis=0)).filled(False) & (is_whole | (len(grid) > 9))
    is_unlike = is_far | np.where(is_whole, decimals > wholes, (wholes > 3) & (decimals == 0))
    is_series = are_years(heads) or is_counting(heads)
    if is_series and (decimals.any() or is_far.any() or (heads[0] == "0" and beyond[0] > 0)):
        return True
    # Two answers may count by chance, and so may three in a small example.
    is_odd = is_series and (len(heads) > (3 if len(grid) < 20 else 2) or (beyond > 0).any())
    # Times and doses rise, and some may lie among the values below them.
    is_apart = len(heads) > 2 and len(grid) > 9 and (2 * beyond > values[1:].std(axis=0)).all()
    are_doses = is_apart or (is_unlike.mean() > 0.5 and (beyond > 0).any())
    are_doses = are_doses and (np.diff(values[0]) > 0).all()
    if is_odd or are_doses or (is_unlike.all() and len(set(heads)) == len(heads)):
        raise Error(
            f"The first row, {listing(heads)}, is unlike the others and may name the columns; "
            "say whether it does with --header or --no-header."
        )
    return False


def _names_rows(sheet: Sheet, name: str, cells: Array, is_first: bool) -> bool:
    if suspects.IDENTIFIER.fullmatch(name):
        return _are_labels(sheet, cells, or_whole=True)
    numbers = _whole_numbers(sheet, cells) if suspects.ROW_NUMBER.fullmatch(name) else None
    rises = numbers is not None and numbers[0] >= 0 and (np.diff(numbers) > 0).all()
    if rises or (numbers is not None and _may_count(sheet, cells)):
        return True
    # R heads its row numbers X when it has read and written a file.
    counts = (name == "NO" or suspects.R_ROWS.fullmatch(name)) and _counts(sheet, cells, 1)
    if is_first and not sheet.reading.columns and name:
        sheet.check_formulas(cells)
    return is_first and (bool(counts) or _are_labels(sheet, cells))


def _may_label(sheet: Sheet, name: str, cells: Array, is_first: bool) -> bool:
    if suspects.IDENTIFIER.fullmatch(name) or _counts(sheet, cells):
        return True
    if suspects.ROW_NUMBER.fullmatch(name):
        return suspects.are_like_labels(sheet.doubles(cells))
    is_dense = is_first and len(cells) >= 20 and _may_count(sheet, cells)
    return is_dense or (is_first and suspects.is_rising(sheet.doubles(cells)))


def _are_labels(sheet: Sheet, cells: Array, or_whole: bool = False) -> bool:
    """Whether the cells all differ and are mostly text, or else whole numbers if that will do."""
    whole = (re.fullmatch(r"[0-9]+([.,]0+)?", text) for text in sheet.texts(cells[:1000]))
    is_text = sheet.text_columns(cells) and not sheet.are_amounts(cells)
    may_be = is_text or (or_whole and all(whole))
    return bool(may_be) and len(set(sheet.texts(cells))) == len(cells)


def _counts(sheet: Sheet, cells: Array, least: int = 10) -> bool:
    """Fewer than ten values may count 1, 2, 3 by chance."""
    return len(cells) >= least and all(is_counting(sheet.texts(cells[:n])) for n in (10, 1000))


def _may_count(sheet: Sheet, cells: Array) -> bool:
    """Whether the cells may be row numbers, of a table that may since be sorted or filtered."""
    if len(cells) < 5 or (numbers := _whole_numbers(sheet, cells)) is None:
        return False
    are_dense = numbers.min() >= 0 and numbers.max() <= (2 if len(cells) >= 10 else 1) * len(cells)
    return bool(are_dense) and len(np.unique(numbers)) == len(numbers)


def _whole_numbers(sheet: Sheet, cells: Array) -> Array | None:
    """The values, if all are whole, as 24 and 24.0 are."""
    if (sheet.kinds[cells] < WHOLE).any():
        return None
    numbers = sheet.doubles(cells).round(6)
    return None if (numbers % 1).any() else numbers
