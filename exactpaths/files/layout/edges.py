"""Finding a list of edges: its header, and its columns of ends, arrows and weights."""

import re
from dataclasses import dataclass
from itertools import permutations
from statistics import mode

import numpy as np

from exactpaths.errors import Error, Limit, quoted
from exactpaths.files.directions import DIRECTION, EFFECTS, whole_edge
from exactpaths.files.layout.matrix import STATISTIC
from exactpaths.files.layout.tables import YEAR, SheetTable, is_prose
from exactpaths.files.numerals import MISSING, NUMBER, WORD, is_number, kind_of
from exactpaths.files.sheet import Grid, Row, Sheet, runs
from exactpaths.files.summaries import SUMMARY
from exactpaths.files.weights import PARTIAL, POLARITY, WEIGHT, check_no_neighbours, weights_among
from exactpaths.graphs.headings import (
    ARROWS,
    EITHER,
    LINES,
    is_head_first,
    letters,
    role,
    sign_under,
)
from exactpaths.inputs.checks import listing
from exactpaths.inputs.names import is_counting

Ends = tuple[int, int]
Start = tuple[int, Row | None, Ends]
"""The place of the first row, its headings if it has such, and the columns of the ends."""

EDGES = Limit(
    "number of rows in a list of edges",
    500_000,
    "leave out the pairs with no edge, or give observations with --kind data",
)

_SIGN = re.compile(r"[<o]?[-–—]+[>o]?|[→←↔]|=?~+|pp|pd|interacts with")
_PAIRS = ("edge", "edges", "pair", "pairs", "link", "connection")
_KIND = re.compile(
    r"[<o]?-+[->o]|<-|[→←↔]|line|arrow|arc|(for|back)ward|reverse|(un|bi)?directed", re.I
)
# What people write for a weight that they lack, or with the letter O for a zero.
_NO_WEIGHT = re.compile(r"ns|n\.s\.|-?[Oo][.,]\d+")
_ROW_NAMES = ("id", "suid", "unnamed0", "index")


@dataclass(frozen=True, eq=False)
class EdgeTable(SheetTable):
    header: Row | None
    ends: Ends

    def default_sign(self, weight: str) -> str | None:
        """What the headings say of an edge without a sign, or None if they leave it open."""
        if not self.header or PARTIAL.fullmatch(letters(weight)):
            return "--"
        return sign_under(self.header[j] for j in self.ends)


def edge_lists(sheet: Sheet, weighted: bool) -> list[EdgeTable]:
    """The lists of edges in a sheet, or none if it is set out in another way."""
    grid, first = sheet.grid, enumerate(map(sheet.row, sheet.grid[:200, :40]))
    rows = {i: row for i, row in first if len(row) > 1 and not is_prose(sheet, row)}
    found = rows and (_by_headings(sheet, rows, weighted) or _by_content(sheet, rows, weighted))
    if not found:
        return []
    EDGES.check(len(grid))
    top, header, ends = found
    # Another list begins where the header comes again, or a title like one above the first.
    is_alone, is_header = sheet.extents(grid) == 1, np.zeros(len(grid), bool)
    if header is not None:
        starts = zip(sheet.texts(grid[:, 0]), sheet.texts(grid[:, 1]), strict=True)
        is_header[:] = [list(cells) == rows[top][:2] for cells in starts]
        header = header + sheet.row(grid[top])[40:]
    has_title = weighted and is_alone[max(top - 1, 0) : top + 2].any()
    # Among weights, so does a title that has an empty line above it and none below.
    gaps = np.diff(sheet.lines(grid), prepend=0, append=0) > 1
    may_be_title = has_title | (gaps[:-1] & ~gaps[1:] & (weighted and not sheet.comments))
    is_above_header, is_above_edge = (np.append(x[1:], False) for x in (is_header, ~is_alone))
    is_title = is_alone & (is_above_header | (is_above_edge & may_be_title))
    parts = runs(~(is_header | is_title) & (np.arange(len(grid)) >= top))
    if not parts:
        raise Error("The file holds headings and no edges.")
    return [
        EdgeTable(sheet, grid[top:a][~is_header[top:a]], grid[a:b], grid[:0], header, ends)
        for top, (a, b) in zip([0, *(b for _, b in parts)], parts, strict=False)
    ]


def _by_headings(sheet: Sheet, rows: dict[int, Row], weighted: bool) -> Start | None:
    """Under headings such as from and to, unless those are variables of a matrix or an edge."""
    for top, row in list(rows.items())[:10] if sheet.reading.header is not False else []:
        below = [each for i, each in rows.items() if i > top and each != row]
        header = _aligned(row, below)
        keys = [role(cell) if kind_of(cell) == WORD else "-" for cell in header[:12]]
        pairs = {f"{keys[i]} {keys[j]}": (i, j) for i, j in permutations(range(len(keys)), 2)}
        known = [x for kind in (EITHER, ARROWS, LINES) for x in pairs if kind.fullmatch(x)]
        # Only the operator of lavaan or semopy says which way its edges go.
        known = [x for x in known if x not in ("lhs rhs", "lval rval") or "op" in keys]
        if not known or (sheet.separator == " " and len(row) > max(map(len, below or [row]))):
            continue
        i, j = pairs[known[0]]
        is_sure = bool(EITHER.fullmatch(known[0])) and abs(i - j) == 1
        ends = [[each[k] for each in below if k < len(each)] for k in (i, j)]
        if any(2 * sum(kind_of(x) != WORD for x in names) > len(names) for names in ends):
            are_names = not any(is_number(x) and not x.isdigit() for x in ends[0] + ends[1])
            has_words = any(kind_of(x) == WORD for x in ends[0] + ends[1])
            is_list = is_sure and (are_names or header == row)
            is_list |= are_names and has_words and len(row) == 2
            if below[0][0] in row or not (is_list or _is_list(header, below, weighted, are_names)):
                return None
        # Above rows of words alone, such headings may be vertices.
        may_recur = not is_sure and not any(is_number(x) for each in below[:1] for x in each[2:])
        others = [each for k, each in rows.items() if k < top and len(each) == len(row)] + below
        if sheet.reading.header or not _is_edge(row, others if may_recur else [[]]):
            return top, header, (i, j)
    return None


def _aligned(header: Row, below: list[Row]) -> Row:
    """R leaves the column of row numbers without a heading."""
    is_short = (len(row) > len(header) and row[0].strip("[,]").isdigit() for row in below[:5])
    return ["", *header] if below and all(is_short) else header


def _by_content(sheet: Sheet, rows: dict[int, Row], weighted: bool) -> Start | None:
    """Where one column holds whole edges, or two hold names or the numbers of vertices."""
    pairs, top = list(rows.values()), min(rows)
    for j in range(min(map(len, pairs)) if len(pairs) > 1 else 0):
        has_ends = j > 1 or [*map(kind_of, pairs[1])].count(WORD) > 2
        is_named = letters(pairs[0][j]) in _PAIRS and not has_ends
        if not whole_edge(pairs[0][j]) and all(whole_edge(x[j], is_named) for x in pairs[1:]):
            return top, pairs[0], (j, j)
    kinds = sheet.kinds[sheet.trimmed(sheet.grid[list(rows), :12], 4)]
    width = mode(map(len, reversed(pairs)))
    is_name = 2 * (kinds == WORD).sum(axis=0) > len(pairs)
    first = int(not is_name[0] and is_name[1] and is_name[2])
    has_signs = 2 * sum(map(_has_sign, pairs)) >= len(pairs)
    has_names = is_name[first + 1] and (is_name[first] or width <= 3) and not _is_matrix(pairs)
    # Two columns of labels that share no name, before several of numbers, begin a table of data.
    tails, heads = ({row[j] for row in pairs[1:] if j < len(row)} for j in (first, first + 1))
    if (2 * (kinds[:, first:] >= NUMBER).sum(axis=0) > len(pairs)).sum() > 1:
        has_names &= bool(tails & heads or sheet.reading.weight)
    numbered = pairs[bool(sheet.reading.weight or width == 2) and not is_number(pairs[0][0]) :]
    if pairs[0][0] == "[,1]" and len(pairs) > width:
        # R numbers the rows and columns of a matrix, which here has more rows than columns.
        first, numbered = 1, [row[1:] for row in pairs[1:]]
    if not (has_signs or has_names or (numbered and _is_list([], numbered, weighted))):
        return None
    # A title has not the width of an edge, and names no vertices.
    least, names = 3 if has_signs else 2, tails | heads
    top = next(i for i, row in rows.items() if least <= len(row) <= width or {*row[:2]} & names)
    below = [each for i, each in rows.items() if i > top]
    header, has_header = _aligned(rows[top], below) if first else rows[top], sheet.reading.header
    if has_header is None:
        has_header = not header[0].strip("[,]").isdigit() if first else _is_header(header, below)
        if not (has_header or has_signs or first) and _is_stray(sheet, top, header, below):
            raise Error(
                f"Line {sheet.lines(sheet.grid[top])} may be a title or an edge; "
                "put # before it, or keep it with --no-header."
            )
    ends = (0, 2) if has_signs else (first, first + 1)
    if not has_header or len(header) <= ends[1]:
        return top, None, ends
    # A sign goes by the order of the columns, whatever their headings.
    has_signs |= any(_SIGN.fullmatch(cell) for row in below for cell in row[2:] if cell != "-")
    is_turned = not has_signs and is_head_first(header[ends[0]], header[ends[1]])
    return top, header, ends[::-1] if is_turned else ends


def _is_list(header: Row, rows: list[Row], weighted: bool, are_names: bool = False) -> bool:
    """Whether rows that begin with numbers are edges, and no small matrix or table."""
    headings = [cell for cell in header if letters(cell) not in ("", *_ROW_NAMES)]
    rows = [row[len(header) - len(headings) :] for row in rows]
    width = max(map(len, rows))
    keys = [] if is_counting(headings) else list(map(letters, headings))
    if are_names and any(map(WEIGHT.fullmatch, keys)):
        fits = width <= 5 or any(map(PARTIAL.fullmatch, keys))
    else:
        fits = width <= 3 and all(len({*filter(str.isdigit, row[:2])}) == 2 for row in rows)
        fits = fits and not (weighted and all(row[-1].lstrip("-").isdigit() for row in rows))
    rows = rows[1:] if not header and is_counting(rows[0]) and len(rows) == width + 1 else rows
    if not fits or any(len(row) != len(rows) for row in rows):
        return fits
    # Two or three edges make a square too, but have no zero diagonal, and three no symmetry.
    is_symmetric = width == 3 and rows == [list(column) for column in zip(*rows, strict=True)]
    return width < 4 and not is_symmetric and any(row[v] != "0" for v, row in enumerate(rows))


def _is_matrix(rows: list[Row]) -> bool:
    """Whether rows that begin with words have the marks of a matrix."""
    return (
        any([*map(kind_of, row[:3])] == [WORD, NUMBER, NUMBER] for row in rows)
        or sum(len(row) > 2 and bool(STATISTIC.search(row[1])) for row in rows) > 1
        or not all(row[0] for row in rows[1:])
        or len({*rows[0][2:]} & {row[1] for row in rows[1:]}) > 1
    )


def _is_header(row: Row, below: list[Row]) -> bool:
    # pandas heads the columns 0, 1, 2, and gives those of the ends no headings when it stacks.
    is_count = is_counting(row) and row[0].isdigit() and below and kind_of(below[0][0]) == WORD
    if is_count or not any(row[:2]):
        return True
    if _is_edge(row, below) or row[0][-1:] == ":":
        return False
    if len(row) > 2 or len(below[0]) > 2:
        is_word = 2 < len(row) <= len(below[0]) and kind_of(row[2]) == WORD
        return is_word and row[2].casefold() not in ("missing", "unknown")
    # V1 and V2 are an edge if other vertices have names of that form, and so are single letters.
    forms = [{re.sub(r"\d+|^\w$", "0", name) for name in each} for each in (row, *below)]
    if forms[0] <= set().union(*forms[1:]):
        return False
    raise Error(
        f"The first row, {listing(row)}, may hold headings or an edge; "
        "say which with --header or --no-header."
    )


def _is_stray(sheet: Sheet, top: int, row: Row, below: list[Row]) -> bool:
    """Whether a first row between blanks names no vertex below, and ends in a gap or a year."""
    gaps = np.diff(sheet.lines(sheet.grid[top : top + 3])) > 1
    is_apart = gaps.tolist() == [True, False] and all(map(str.isalnum, row[2:]))
    has_year = YEAR.fullmatch("".join(row[2:])) and not all(each[-1].isdigit() for each in below)
    is_new = kind_of(row[0]) == WORD and not any({*row[:2]} & {*each[:2]} for each in below)
    return sheet.separator == " " and is_new and (is_apart or bool(has_year))


def _is_edge(row: Row, others: list[Row]) -> bool:
    """Whether a row has a number or a sign, stands alone, or has a vertex of the other rows."""
    # pandas heads the columns of a stacked matrix level_0, level_1 and 0.
    has_number = any(map(is_number, row[:3])) or any(map(_is_no_weight, row[2:3]))
    has_number &= "level_0" not in row
    # Above numbers, a third word is a heading even if a vertex has its name, as weight may.
    names = row[: 2 if any(is_number(x) for each in others for x in each[2:3]) else 3]
    recurs = any(name in each[:3] for each in others for name in names)
    return has_number or _has_sign(row) or recurs or not others


def _is_no_weight(cell: str) -> bool:
    return kind_of(cell) == MISSING or bool(_NO_WEIGHT.fullmatch(cell))


def _has_sign(row: Row) -> bool:
    # A dash before a number is the diagonal of a matrix.
    has_end = len(row) > 2 and (kind_of(row[2]) == WORD or (row[2].isdigit() and len(row[1]) > 1))
    return has_end and (row[1] in EFFECTS or bool(_SIGN.fullmatch(row[1])))


def edges_in(table: EdgeTable, weighted: bool) -> tuple[Grid, int | None, int | None]:
    """The rows of edges, and the columns of their signs and of their weights."""
    sheet, ends, header = table.sheet, table.ends, table.header or []
    grid = sheet.trimmed(_without_notes(table), max(len(header), max(ends) + 1))
    header = header + [""] * (grid.shape[1] - len(header))
    # A second `from` may have become `from.1` or `from2`.
    is_renamed = all({header[j] + end for end in (".1", "2", "_2")} & {*header} for j in ends)
    if is_renamed or len(set(header) - {""}) < len(header) - header.count(""):
        raise Error("The headings repeat, as if lists stood side by side; give each its own file.")
    sheet.reading.split_ignored(header)
    ignored = sheet.reading.ignore
    sheet.reading.ignore = [name for name in ignored if name not in header]
    sign: int | None = None
    others: list[int] = []
    for j, (heading, cells) in enumerate(zip(header, grid.T, strict=True)):
        kinds, marks = sheet.kinds[cells], _SIGN if min(ends) < j < max(ends) else _KIND
        counts = j == 0 or (bool(table.header) and is_counting(sheet.texts(cells[:1000])))
        numbers_rows = counts and not heading and WORD not in kinds
        if j in ends or not kinds.any():
            continue
        if heading in ignored:
            sheet.reading.details.append(f"without {quoted(heading)}")
            continue
        if numbers_rows or letters(heading) in _ROW_NAMES:
            sheet.reading.details.append(f"column {quoted(heading or j + 1)} names the rows")
            continue
        texts = sheet.texts(cells[:1000])
        has_verbs = not heading and j == 1 and texts[0] in EFFECTS
        has_signs = has_verbs or any(map(marks.fullmatch, texts))
        if DIRECTION.fullmatch(letters(heading)) and not weighted and sheet.text_columns(cells):
            has_signs |= not any(map(POLARITY.fullmatch, texts))
        if sign is None and (has_signs or letters(heading) == "directed"):
            sign = j
        elif heading or not (table.header or others or sheet.text_columns(cells)):
            others.append(j)
        else:
            raise Error(
                f"Line {sheet.lines(grid[(kinds > 0).argmax()])} holds no matrix row and no single "
                "edge; write two ends and a weight on each line, unlike an adjacency list, and "
                "give other columns headings."
            )
    if not table.header:
        return grid, sign, others[0] if others else None
    columns = {header[j]: grid[:, j] for j in others}
    # Beside from and to, a further column only describes the edges.
    if table.default_sign(weight="") is not None:
        check_no_neighbours(sheet, columns, grid[:1000, list(ends)])
    weight = weights_among(sheet, columns, weighted, leading=header[: min(ends)])
    return grid, sign, None if weight is None else header.index(weight)


def _without_notes(table: EdgeTable) -> Grid:
    """Notes are sought where a row is unlike an edge, and among the last rows."""
    sheet, body = table.sheet, table.body
    extents, kinds = sheet.extents(body), sheet.kinds[body]
    is_note = (extents != np.median(extents)) | (kinds[:, :2] < WORD).any(axis=1)
    is_note[-3:] |= kinds[-3:].max(axis=1) < NUMBER
    for i in np.flatnonzero(is_note):
        row = sheet.row(body[i])
        is_total = row[1:2] == [""] and bool(SUMMARY.fullmatch(row[0]))
        is_note[i] = is_prose(sheet, row) or is_total or len(row) <= min(table.ends) <= 1
    sheet.skip(np.vstack([table.above, body[is_note]]))
    return np.asarray(body[~is_note])
