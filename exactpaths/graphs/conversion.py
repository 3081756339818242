"""Anything that users call a graph, as a `Graph`."""

import re
from collections.abc import Iterable, Sequence
from numbers import Number
from typing import TYPE_CHECKING, Any

from exactpaths.errors import Error, notice, quoted
from exactpaths.graphs.edge_text import has_edge, parse_edges
from exactpaths.graphs.endpoints import CAUSAL_LEARN, MARKS, PCALG, Pair, from_marks
from exactpaths.graphs.families import named_graph
from exactpaths.graphs.graph import Graph
from exactpaths.graphs.headings import EITHER, is_head_first, roles, sign_under
from exactpaths.graphs.model_strings import parse_model_string
from exactpaths.graphs.names import Edge, Lookup, Name

if TYPE_CHECKING:
    import scipy.sparse


_FORMS = "give a Graph, pairs, an adjacency matrix, or text such as 'cycle:5' or 'a--b, b->c'"

CODINGS = ROW_TO_COLUMN, COLUMN_TO_ROW = "row-to-column", "column-to-row"

Entries = dict[Pair, Any]
"""Those of a matrix that are not zero."""


class Arcs(list[Edge]):
    """Pairs that are known to be arrows, where other pairs are lines."""


def as_graph(graph: Any, directed: bool | None = None, arrows: str | None = None) -> Graph:
    """A `Graph`, one of NetworkX or causal-learn, text, pairs of names, or a matrix.

    Text is a family (`cycle:5`), edges (`a--b, b->c`) or a model string (`[a][b|a]`). Pairs are
    lines, or arrows if `directed`. In an adjacency matrix, an entry whose mirror image is zero is
    an arrow: from its row to its column, unless `arrows` says otherwise or `directed` is False.
    """
    if isinstance(graph, Graph):
        return graph
    if isinstance(graph, str):
        return _from_text(graph)
    if hasattr(graph, "is_directed"):
        return Graph.from_networkx(graph)
    # A search of causal-learn holds its graph as G.
    if hasattr(found := getattr(graph, "G", graph), "get_node_names"):
        marks = _marks(_entries(found.graph.tolist()))
        return from_marks(found.get_node_names(), marks, CAUSAL_LEARN)
    if hasattr(graph, "tocoo"):
        return _from_matrix(range(graph.shape[0]), _sparse_entries(graph), directed, arrows)
    rows = _rows(graph)
    if _is_matrix(rows) and not _lists_edges(graph):
        names, rows = _labelled(graph, rows)
        return _from_matrix(names, _entries(rows), directed, arrows)
    if directed is None:
        directed = _are_arrows(graph)
    return Graph(arrows=rows) if directed else Graph(rows)


def as_lines(graph: object) -> Graph:
    """Where lines are wanted, pairs are lines. Arrows stay, so that the caller can refuse them."""
    return as_graph(graph, False, ROW_TO_COLUMN)


def _lists_edges(table: Any) -> bool:
    """Whether a frame is headed from and to, and its rows are not."""
    headings = list(table.columns) if hasattr(table, "itertuples") else []
    return bool(EITHER.fullmatch(roles(headings[:2]))) and headings[0] not in table.index


def _are_arrows(pairs: object) -> bool:
    """What the pairs themselves say of direction."""
    headings = list(getattr(pairs, "columns", ()))
    if len(headings) == 2 and all(isinstance(heading, str) for heading in headings):
        if sign := sign_under(headings[::-1] if is_head_first(*headings) else headings):
            return sign == "->"
        raise Error(
            "The table does not say whether its edges are arrows or lines; say so with "
            "read_graph(table, directed=True) or directed=False."
        )
    # NetworkX lists the edges of a directed graph so.
    is_view = re.fullmatch("(Out|In)(Multi)?Edge(Data)?View", type(pairs).__name__)
    return isinstance(pairs, Arcs) or bool(is_view)


def _from_matrix(
    names: Sequence[Name], entries: Entries, directed: bool | None, arrows: str | None
) -> Graph:
    if directed is False and not arrows:
        return from_adjacency(names, [*entries, *((v, u) for u, v in entries)])
    marks = _marks(entries)
    values = {x for pair in marks.values() for x in pair}
    may_be_marks = values <= MARKS and (directed is not False or -1 in values)
    if may_be_marks and any(x != y for x, y in marks.values()):
        return from_marks(names, marks, CAUSAL_LEARN if -1 in values else PCALG)
    if not arrows and 0 in values and values != {0, 1}:
        notice("Arrows were taken to go from row to column, unlike those of LiNGAM and lavaan.")
    turned = ((v, u) for u, v in entries)
    return from_adjacency(names, turned if arrows == COLUMN_TO_ROW else entries)


def _entries(rows: list[Any]) -> Entries:
    return {(u, v): x for u, row in enumerate(rows) for v, x in enumerate(row) if x != 0}


def _sparse_entries(matrix: "scipy.sparse.sparray") -> Entries:
    if matrix.shape != (matrix.shape[0],) * 2:
        raise Error("An adjacency matrix must be square.")
    return {(int(u), int(v)): x for (u, v), x in matrix.todok().items() if x}


def _marks(entries: Entries) -> dict[Pair, Pair]:
    """The two entries of each pair that has any."""
    pairs = sorted({(min(cell), max(cell)) for cell in entries if cell[0] != cell[1]})
    return {(u, v): (entries.get((u, v), 0), entries.get((v, u), 0)) for u, v in pairs}


def from_adjacency(names: Sequence[Name], marks: Iterable[tuple[int, int]]) -> Graph:
    """From the positions of a matrix's entries that are not zero. The diagonal is ignored."""
    marked = set(marks)
    pairs = sorted(marked)
    lines = [(names[u], names[v]) for u, v in pairs if u < v and (v, u) in marked]
    arrows = [(names[u], names[v]) for u, v in pairs if (v, u) not in marked]
    return Graph(lines, arrows, names)


def _from_text(text: str) -> Graph:
    text = text.strip()
    if text.startswith("[") and text.endswith("]") and not has_edge(text):
        return parse_model_string(text)
    if named := named_graph(text):
        return named
    # One word is far more often a mistyped family or file than a graph of one vertex.
    if len(text) > 1 and not has_edge(text) and not re.search("[,;\n]", text):
        raise Error(
            f"{quoted(text)} is not a graph; write a family as 'cycle:5', edges as 'a--b, b->c', "
            "and a single vertex with a comma after it."
        )
    return parse_edges(text)


def is_frame(table: object) -> bool:
    return hasattr(table, "itertuples") or hasattr(table, "iter_rows")


def frame_rows(frame: Any) -> list[Any]:
    """The rows of a DataFrame. Under headings such as to and from, each has its tail first."""
    # The second is how polars lists them.
    listed = frame.itertuples(index=False) if hasattr(frame, "itertuples") else frame.iter_rows()
    rows, headings = list(map(list, listed)), list(frame.columns)
    is_turned = len(headings) == 2 and is_head_first(*headings)
    return [row[::-1] for row in rows] if is_turned else rows


def _rows(graph: object) -> list[Any]:
    if is_frame(graph):
        return frame_rows(graph)
    rows = graph.tolist() if hasattr(graph, "tolist") else graph
    if isinstance(rows, dict | bytes) or not isinstance(rows, Iterable):
        raise Error(f"{quoted(graph)} is not a graph; {_FORMS}.")
    return [row.tolist() if hasattr(row, "tolist") else row for row in rows]


def _is_matrix(rows: list[Any]) -> bool:
    """Whether the rows are a square of numbers, and cannot be meant as pairs."""
    if not rows or not all(isinstance(row, list | tuple) and len(row) == len(rows) for row in rows):
        return False
    entries = [entry for row in rows for entry in row]
    if not all(isinstance(entry, Number) or hasattr(entry, "denominator") for entry in entries):
        return False
    if any(entry != entry for entry in entries):
        raise Error("The adjacency matrix has a missing entry; write 0 where there is no edge.")
    if len(rows) != 2:
        return True
    # Two rows of two are edges if they are tuples, or else two different edges on whole numbers.
    if all(isinstance(row, tuple) for row in rows):
        return False
    one, other = map(set, rows)
    are_edges = len(one) == len(other) == 2 and one != other
    return not (are_edges and all(isinstance(entry, int) for entry in entries))


def _labelled(matrix: Any, rows: list[Any]) -> tuple[Sequence[Name], list[Any]]:
    """The names of a matrix's columns, and its rows in their order."""
    counting = list(range(len(rows)))
    if not hasattr(matrix, "itertuples"):
        return getattr(matrix, "columns" if is_frame(matrix) else "names", counting), rows
    columns, index = list(matrix.columns), list(matrix.index)
    if len(set(columns)) < len(columns):
        raise Error("The adjacency matrix has two columns of one name; names must differ.")
    if set(index) != set(columns) and counting in (index, columns):
        return columns if index == counting else index, rows
    row = Lookup(index, "row of the adjacency matrix for the column")
    return columns, [rows[row.position(name)] for name in columns]
