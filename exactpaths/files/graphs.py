"""Reading graphs and lists of arcs."""

import os
import re
from pathlib import Path
from typing import Unpack

from exactpaths.errors import Error, quoted
from exactpaths.files import formats
from exactpaths.files.graph6 import graph6_stream
from exactpaths.files.layout.edges import EDGES
from exactpaths.files.matrices import Written
from exactpaths.files.networks import ListedEdge, ListedGraph
from exactpaths.files.opening import read_utf8
from exactpaths.files.options import FileReading, ReadingOptions, without_options
from exactpaths.files.sheet import WORKBOOKS
from exactpaths.files.sources import read_saved, read_source
from exactpaths.graphs import Graph, Name, as_graph
from exactpaths.graphs.conversion import from_adjacency
from exactpaths.inputs.entries import Square
from exactpaths.tables import counted
from exactpaths.writing import File, as_path

_FILE_NAME = re.compile(r"(?!.*(--|->|<-|[][]))(.*\.[a-z][a-z0-9]{1,7}|.*[/\\].*)", re.I)
# A sign between two names, and not in a cell of its own.
_TYPED_EDGE = re.compile(r"[^-\s,;|<] *(---?|--?>|<--?>?|[→←↔]) *[^-\s,;|>]")
# The two entries of a pair, from row to column and back, in matrices of endpoint marks.
_CAUSAL_LEARN = {(-1, 1): "->", (1, -1): "<-", (-1, -1): "--", (1, 1): "<->"}
_PCALG = {(2, 3): "->", (3, 2): "<-", (3, 3): "--", (2, 2): "<->"}


def read_graph(
    graph: object, directed: bool | None = None, **options: Unpack[ReadingOptions]
) -> Graph:
    """Read a graph from a file, or take it as it is typed or held.

    Parameters
    ----------
    graph
        A file that holds a list of edges, an adjacency matrix, DOT, dagitty or Tetrad text, GML,
        GraphML, graph6 or a saved model. Or a family such as "cycle:5", a list such as
        "a--b, b->c, d", dagitty text, or a graph.
    directed
        Whether the rows of a list of edges are arrows, where the file does not say. A pair that is
        listed both ways is a line.
    **options
        As for `read_data`.

    Examples
    --------
    >>> _ = open("arcs.csv", "w").write("from,to\\na,c\\nb,c\\n")
    >>> print(ep.read_graph("arcs.csv", directed=True))
    a->c, b->c
    """
    if isinstance(graph, str) and not os.path.isfile(graph) and not graph.startswith("/dev/"):
        reading = FileReading(Path("The text"), options)
        text = graph.encode(errors="replace")
        if "{" in graph and (typed := formats.network_in(reading, text, weighted=False)):
            return typed.graph(reading, directed)
        if not _FILE_NAME.fullmatch(graph):
            return as_graph(graph)
    if not isinstance(graph, str | os.PathLike):
        return as_graph(graph, bool(directed))
    reading = FileReading(as_path(graph), options)
    read = _read(reading, directed)
    reading.refuse("a graph", "ignore", "columns")
    edges = f"{counted(len(read.lines), 'line')} and {counted(len(read.arrows), 'arrow')}"
    reading.report(f"a graph of {len(read.vertices):,} vertices, {edges}")
    return read


def _read(reading: FileReading, directed: bool | None) -> Graph:
    path, suffix = reading.path, reading.path.suffix.lower()
    if suffix in (".g6", ".graph6"):
        graphs = graph6_stream(path)
        if (first := next(graphs, None)) is None or next(graphs, None) is not None:
            raise Error(f"{path} must hold exactly one graph here.")
        return first
    if suffix == ".json":
        model = read_saved(reading)
        return as_graph(getattr(model, "dag", model.graph))
    content = None if suffix in (".npy", *WORKBOOKS, *formats.GRAPHML) else read_utf8(path)
    if content is not None:
        if network := formats.network_in(reading, content, weighted=False):
            return network.graph(reading, directed)
        text = re.sub(r"(?m)^#+(\s.*)?$", "", content.decode()).strip()
        if _is_typed(text):
            EDGES.check(text.count("\n") + 1)
            # R prints a model string with [1] and quotes, and Tetrad numbers its edges.
            return as_graph(re.sub(r'(?m)^\[1\] "|(?<=\])"$|^\d+\. +(?=\S+ -)', "", text))
    source = read_source(reading, weighted=False, content=content)
    if isinstance(source, ListedGraph):
        return source.graph(reading, directed)
    return _adjacent(reading, source, directed)


def _is_typed(text: str) -> bool:
    """Whether a file holds a model string, or a list such as `a--b, b->c`."""
    if re.fullmatch(r'(\[1\] ")?(\[[^][,]+\]\s*)+"?', text):
        return True
    for line in text[:100_000].splitlines():
        if _TYPED_EDGE.search(line) or re.search(r"\S\s*[\s,;|]\s*\S", line):
            return bool(_TYPED_EDGE.search(line))
    return False


def _adjacent(reading: FileReading, written: Written, directed: bool | None) -> Graph:
    matrix = written.matrix
    values = {x for row in matrix.rows for x in row.values()}
    loops = [name for v, name in enumerate(matrix.names) if matrix.entry(v, v)]
    if loops and directed is not False and values != {1}:
        raise Error(
            f"This is no adjacency matrix, for its diagonal is not zero at {quoted(loops[0])}; "
            "if its other entries that are not zero mark lines, say so with --undirected."
        )
    pairs = {(u, v): (matrix.entry(u, v), matrix.entry(v, u)) for u, v in matrix.pairs()}
    is_uneven = any(x and y and abs(x - y) * 1000 > abs(x + y) for x, y in pairs.values())
    is_signed = values == {-1, 1} and directed is not False
    is_mirrored = all(x and y for x, y in pairs.values())
    if is_mirrored and (is_uneven or is_signed) and values <= {-1, 1, 2, 3}:
        return _from_marks(reading, matrix, _CAUSAL_LEARN if -1 in values else _PCALG)
    if is_uneven and directed is None:
        raise Error(
            "The two entries of a pair differ, and are no marks of causal-learn or pcalg; if every "
            "such pair is a line, say so with --undirected."
        )
    marks = [(u, v) for u, row in enumerate(matrix.rows) for v in row]
    # pcalg puts the arrowhead of a CPDAG at the row, and prints this title.
    is_transposed = bool(re.search("'amat'.*cpdag", written.title))
    graph = from_adjacency(matrix.names, [(v, u) for u, v in marks] if is_transposed else marks)
    if graph.arrows:
        way = "column to row" if is_transposed else "row to column"
        reading.details.append(f"arrows go from {way}")
    return graph


def _from_marks(reading: FileReading, matrix: Square, signs: dict[tuple[int, int], str]) -> Graph:
    """Any pair of marks that is not among the `signs` has a circle."""
    names = list(map(str, matrix.names))
    marks = {(u, v): (int(matrix.entry(u, v)), int(matrix.entry(v, u))) for u, v in matrix.pairs()}
    edges = [
        ListedEdge(names[u], names[v], signs.get(pair, "o-*")) for (u, v), pair in marks.items()
    ]
    reading.details.append(f"endpoint marks of {'pcalg' if signs is _PCALG else 'causal-learn'}")
    return ListedGraph(names, edges).graph(reading, None)


def read_given_graph(graph: object, directed: bool) -> Graph:
    """The graph of an option such as --graph, to which the reading options do not apply."""
    with without_options():
        return read_graph(graph, directed)


def read_arcs(path: File) -> list[tuple[Name, Name]]:
    """The arcs in a list of edges, which may hold a cycle, as no graph does. A line is two arcs."""
    reading = FileReading(as_path(path), {})
    with without_options():
        source = read_source(reading, weighted=False)
    if not isinstance(source, ListedGraph):
        raise Error(f"{path} is no list of arcs; give it two columns, headed from and to.")
    lines, arrows = source.links(reading, directed=True)
    arcs = dict.fromkeys([*arrows, *lines, *((v, u) for u, v in lines)])
    reading.report(counted(len(arcs), "arc"))
    return list(arcs)
