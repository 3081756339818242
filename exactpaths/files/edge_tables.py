"""The network in a table of edges, and the checks that its rows are edges."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from exactpaths.errors import Error, quoted
from exactpaths.files.directions import SIGNS, sign_between, whole_edge
from exactpaths.files.layout.edges import EdgeTable, edges_in
from exactpaths.files.networks import ListedEdge, ListedGraph, listed
from exactpaths.files.notes import notes_among
from exactpaths.files.numerals import MISSING, NUMBER, is_number
from exactpaths.files.options import FileReading
from exactpaths.files.sheet import Grid, Sheet, check_calculated
from exactpaths.files.spellings import are_names, check_additions, check_cells, lists_among
from exactpaths.graphs.headings import ARROWS, EITHER, LINES, roles
from exactpaths.inputs.checks import listing
from exactpaths.matrices.rational import VARIABLES

_COUNT = re.compile(r"\b(total|count|n|number|edges|arcs|rows|nodes|vertices)\b", re.I)


def listed_network(table: EdgeTable, weighted: bool) -> ListedGraph:
    """The network in a list of edges. A row with one end only is a vertex without edges."""
    sheet = table.sheet
    grid, sign, weight = edges_in(table, weighted)
    if table.header and len(table.header) == 2 and table.header[0].casefold() != "from":
        sheet.reading.assumed.append(f"{listing(table.header)} were taken for headings")
    if weighted and table.ends[0] != table.ends[1]:
        # Refused before each row becomes an edge.
        VARIABLES.check(len(set(sheet.texts(grid[:, table.ends[1]])) - {""}), is_part=True)
    sheet.check_formulas(grid[:, list(table.ends)])
    rows = _ends(table, grid, sign)
    title = table.header[weight] if table.header and weight is not None else ""
    if weight is not None:
        sheet.reading.details.append(f"weights in column {quoted(title or weight + 1)}")
        rows = list(_with_weights(sheet, rows, grid, weight))
    _check_ends(table, grid)
    if not table.header:
        _check_bare(sheet.reading, rows)
    # lavaan lists the variance of each vertex among the edges.
    rows = [ListedEdge(x.tail, "") if x[1:3] == (x.tail, "~~") else x for x in rows]
    if defined := [edge.tail for edge in rows if edge.sign == ":="]:
        sheet.reading.skipped.append(f"the definition of {listing(defined)}")
        rows = [edge for edge in rows if edge.sign != ":="]
    rows = _without_counts(sheet.reading, rows)
    alone = (edge.tail for edge in rows if edge.tail and not edge.head)
    notes = notes_among(sheet.reading, alone, (x for edge in rows if edge.head for x in edge[:2]))
    rows = [edge for edge in rows if edge.tail not in notes]
    has_lists = any(re.match("(?i)neighbo|adjacen", heading) for heading in table.header or ())
    if weight is None and (has_lists or table.default_sign(title) == "->"):
        rows = _one_end_each(sheet.reading, rows, [(table.header or [])[j] for j in table.ends])
    network = listed(rows, table.default_sign(title), title)
    check_cells(network.vertices)
    check_additions(network.vertices, set(network.pairs))
    return replace(network, is_bare=not table.header)


def _check_ends(table: EdgeTable, grid: Grid) -> None:
    """Refuse ends that share no vertex, where a further column of words shares one with them."""
    pair = roles(table.header[j] for j in table.ends) if table.header else ""
    if any(kind.fullmatch(pair) for kind in (ARROWS, LINES, EITHER)):
        return
    sheet, sample = table.sheet, grid[:1000]
    first, second = (sheet.texts(sample[:, j]) for j in sorted(table.ends))
    after = sample[:, max(table.ends) + 1 :][:, :1]
    words = {*sheet.texts(after[sheet.are_text(after)])}
    # A cell that only repeats the one before it is a label.
    others = {x for x, before in zip(sheet.texts(after), second, strict=False) if x != before}
    shared = words & ({*first} | (others & {*second}))
    if shared and not {*first} & {*second} - {""}:
        raise Error(
            f"{quoted(min(shared))} stands in two columns, so the one beside them may say how "
            "the ends are related; head the two ends from and to."
        )


def _without_counts(reading: FileReading, rows: list[ListedEdge]) -> list[ListedEdge]:
    """Last rows such as `Total, 6` are no edges, where no other vertex is a number."""
    counts = takewhile(lambda x: is_number(x.head) and _COUNT.search(x.tail), reversed(rows))
    labels = [edge.tail for edge in counts][::-1]
    if not 0 < len(labels) < len(rows):
        return rows
    others = rows[: -len(labels)]
    if any(is_number(name) or name in labels for edge in others for name in edge[:2]):
        return rows
    reading.skipped.append(f"the counts of {listing(labels)}")
    return others


def _one_end_each(
    reading: FileReading, rows: list[ListedEdge], headings: list[str]
) -> list[ListedEdge]:
    """A table with one row for each child may list all its parents in one cell, and conversely."""
    vertices = {name for edge in rows for name in edge[:2]}
    edges = [edge for edge in rows if edge.head]
    tails, heads = [edge.tail for edge in edges], [edge.head for edge in edges]
    # A name with a row of its own is one vertex.
    alone = {edge.tail for edge in rows if not edge.head}
    several = lists_among([x for x in tails if x not in alone], heads, headings[0], vertices)
    several |= lists_among([x for x in heads if x not in alone], tails, headings[1], vertices)
    if not several:
        return rows
    reading.details.append(f"a cell such as {quoted(next(iter(several)))} lists several vertices")
    return [
        edge._replace(tail=tail, head=head)
        for edge in rows
        for tail in several.get(edge.tail, [edge.tail])
        for head in several.get(edge.head, [edge.head])
    ]


def _check_bare(reading: FileReading, rows: list[ListedEdge]) -> None:
    """Refuse rows without headings that may as well be something else."""
    if len(rows) > 1 and all(": " in edge.tail and ": " not in edge.head for edge in rows):
        raise Error(
            f"{quoted(rows[0].tail)} may begin a list of neighbours, as in an adjacency list; "
            "write one edge on each line, under the headings from and to."
        )
    names = {name for edge in rows for name in edge[:2]}
    if lists := [edge.head for edge in rows if are_names(edge.head, names)]:
        raise Error(
            f"{quoted(lists[0])} may be a list of neighbours, as in an adjacency list; write one "
            "edge on each line, under the headings from and to."
        )
    if reading.header is not None or len(rows) < 3 or not rows[0].tail.isdigit():
        return
    listed = {(edge.tail, other) for edge in rows for other in (edge.head, str(edge.weight))}
    if all((v, u) in listed for u, v in listed):
        raise Error(
            "Each row may be a vertex and its two neighbours, as in an adjacency list; write one "
            "edge on each line, or give --no-header if the third numbers are weights."
        )
    vertices = {name for edge in rows[1:] for name in edge[:2]}
    if rows[0][:2] == (str(len(vertices)), str(len(rows) - 1)):
        raise Error(
            "The first row may count the vertices and the edges; delete it, or keep it as an edge "
            "with --no-header."
        )


def _ends(table: EdgeTable, grid: Grid, sign: int | None) -> list[ListedEdge]:
    sheet = table.sheet
    tails, heads = (sheet.texts(grid[:, j]) for j in table.ends)
    if table.ends[0] == table.ends[1]:
        by_dash = not any(map(whole_edge, tails[:20]))
        return [ListedEdge(*(whole_edge(cell, by_dash) or (cell, ""))) for cell in tails]
    if sign is None:
        rows = list(map(ListedEdge, tails, heads))
    else:
        signs = map(sign_between, tails, heads, sheet.texts(grid[:, sign]))
        rows = list(map(ListedEdge, tails, heads, signs))
        _check_signs(table, rows, sign)
    # ggdag writes a vertex without children so.
    rows = [ListedEdge(edge.tail, "") if edge[1:3] == ("NA", "NA") else edge for edge in rows]
    # A vertex without edges stands in the first column, or beside an empty cell of parents.
    has_parents = any(x.casefold() == "parents" for x in table.header or ())
    is_turned = table.ends[0] > table.ends[1]
    for i, (edge, row) in enumerate(zip(rows, grid, strict=True)):
        if edge.tail and edge.head:
            continue
        if not edge.sign and not edge.tail and (is_turned or has_parents):
            rows[i] = ListedEdge(edge.head, "")
        elif edge.sign or edge.head or (is_turned and edge.tail):
            raise Error(
                f"The edge on line {sheet.lines(row)} lacks an end; write both on every line, "
                "without merged cells."
            )
    return rows


def _check_signs(table: EdgeTable, rows: list[ListedEdge], column: int) -> None:
    """Refuse words in a further column of signs that do not say which way an edge goes."""
    unknown = (x.sign for x in rows if x.sign.casefold() not in SIGNS and x.sign[:1].isalnum())
    if table.header and column > max(table.ends) and (sign := next(unknown, None)):
        raise Error(
            f"Column {quoted(table.header[column])} has {quoted(sign)}, which is neither a line "
            "nor an arrow; write --, -> or <- there, or leave the column out with --ignore."
        )


def _with_weights(
    sheet: Sheet, edges: list[ListedEdge], grid: Grid, column: int
) -> Iterator[ListedEdge]:
    cells = grid[:, column]
    kinds, weights = (
        sheet.kinds[cells],
        sheet.values(cells, sheet.decimal_mark(cells[:, None])).tolist(),
    )
    given = {edge[:2] for edge, kind in zip(edges, kinds, strict=True) if kind >= NUMBER}
    for edge, kind, weight, row in zip(edges, kinds, weights, grid, strict=True):
        # A triangle that was melted into a list has no values for its other half.
        is_spare = kind <= MISSING and (edge.tail == edge.head or (edge.head, edge.tail) in given)
        if kind >= NUMBER and not edge.head:
            raise Error(f"The edge on line {sheet.lines(row)} lacks an end.")
        if kind >= NUMBER or not edge.head:
            yield ListedEdge(*edge[:3], weight)
        elif not is_spare:
            cell = sheet.texts(row[[column]])[0]
            check_calculated(cell)
            found = f"the weight {quoted(cell)}" if cell else "no weight"
            raise Error(f"{edge.named} has {found} on line {sheet.lines(row)}; give it a number.")
