"""Reading graphs: edge lists, adjacency matrices, GraphML, graph6 and saved networks."""

import io
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from exactpaths.errors import Error, Limit, notice, quoted
from exactpaths.files.edges import EdgeList, edges_in
from exactpaths.files.matrix import matrix_in
from exactpaths.files.numerals import numbers
from exactpaths.files.sheet import Sheet, parsing, read_array, read_bytes, read_sheet, read_text
from exactpaths.graphs import Graph
from exactpaths.inputs.entries import Square, square
from exactpaths.inputs.names import from_text
from exactpaths.instances.families import as_graph
from exactpaths.writing import File, as_path

GRAPH6_LINE = Limit("length of a line of graph6", 100_000, "write the graph as an edge list")
GRAPHML = (".graphml", ".xml")
_FILE_NAME = re.compile(
    r".*\.(csv|tsv|txt|xlsx|npy|graphml|xml|g6|graph6|json|edges|edgelist)", re.I
)


def read_graph(graph: Any, directed: bool | None = None) -> Graph:
    """A file, a family such as `cycle:5`, a list such as `a--b, b->c, d`, or a graph as it is.

    `directed` says whether the rows of an edge list are arrows, where the file does not.
    """
    is_named = isinstance(graph, str) and (_exists(graph) or _FILE_NAME.fullmatch(graph))
    if not is_named and not isinstance(graph, os.PathLike):
        return as_graph(graph)
    path = as_path(graph)
    suffix = path.suffix.lower()
    if suffix in GRAPHML:
        return as_graph(read_graphml(path))
    if suffix in (".g6", ".graph6"):
        graphs = graph6_stream(path)
        if (first := next(graphs, None)) is None or next(graphs, None) is not None:
            raise Error(f"{path} must hold exactly one graph here.")
        return first
    if suffix == ".json":
        return as_graph(read_network(path).dag)
    if suffix == ".npy":
        return _adjacent(square(read_array(path)), directed)
    sheet = read_sheet(path)
    if _is_list(sheet):
        return as_graph("\n".join(map(sheet.separator.join, sheet.rows)))
    if listed := edges_in(sheet, weighted=False):
        return _listed(listed, directed)
    return _adjacent(matrix_in(sheet).matrix, directed)


def _exists(name: str) -> bool:
    return os.path.exists(name) and not os.path.isdir(name)


def _adjacent(matrix: Square, directed: bool | None) -> Graph:
    loops = [name for v, name in enumerate(matrix.names) if matrix.entry(v, v)]
    if loops and directed is not False and any(x != 1 for row in matrix.rows for x in row.values()):
        raise Error(
            f"This is no adjacency matrix, for its diagonal is not zero at {quoted(loops[0])}; "
            "a covariance matrix or the like is read as a model, with --kind."
        )
    return matrix.graph()


def _is_list(sheet: Sheet) -> bool:
    """Whether a file holds text such as `a--b, b->c`, as its first line of several names shows."""
    for row in sheet.rows[:1000]:
        if row[-1].endswith(("{", "[")):
            raise Error("DOT and GML files are not read; save the graph as GraphML or edges.")
        is_edge = re.search(r"[^-\s,;|]\s*(--|->|<-)\s*[^-\s,;|>]", sheet.separator.join(row))
        if is_edge or len(row) > 1:
            return bool(is_edge)
    return False


def _listed(listed: EdgeList, directed: bool | None) -> Graph:
    if not listed.edges:
        raise Error("The file holds headings and no edges.")
    weights = numbers((edge.weight for edge in listed.edges), listed.separator)
    edges = [edge for edge in listed.edges if edge.head and weights.get(edge.weight) != 0]
    if directed is None and listed.has_header and not all(edge.sign for edge in edges):
        notice("The edges were read as lines; for arrows, add a column 'type' that holds ->.")
    name = dict(zip(listed.vertices, from_text(listed.vertices), strict=True))
    lines, arrows = [], []
    for tail, head, sign in ((name[e.tail], name[e.head], e.sign) for e in edges):
        if sign == "--" or not (sign or directed):
            lines.append((tail, head))
        else:
            arrows.append((head, tail) if sign == "<-" else (tail, head))
    return Graph(lines, arrows, name.values())


def read_graphml(path: Path) -> Any:
    """A NetworkX graph, whose vertices have the names that igraph and Gephi store beside ids."""
    import networkx

    with parsing(path, "GraphML"):
        graph = networkx.read_graphml(io.BytesIO(read_bytes(path)))
    for key in ("name", "label"):
        names = networkx.get_node_attributes(graph, key)
        if len(set(names.values())) == len(graph):
            return networkx.relabel_nodes(graph, names)
    return networkx.relabel_nodes(graph, dict(zip(graph, from_text(list(graph)), strict=True)))


def read_network(path: Path) -> Any:
    """A Bayesian network that `learn` has saved."""
    with parsing(path, "JSON"):
        saved = json.loads(read_text(path))
    from exactpaths.bayes import BayesianNetwork

    return BayesianNetwork.from_json(saved)


def graph6_stream(file: File | Iterable[bytes] | Iterable[str]) -> Iterator[Graph]:
    """The graphs of a graph6 file or open stream, one at a time, with vertices from 0."""
    if isinstance(file, str | os.PathLike):
        try:
            with as_path(file).open("rb") as stream:
                yield from graph6_stream(stream)
        except OSError as error:
            raise Error(f"Cannot read {file}: {error.strerror}.") from None
        return
    import networkx

    for number, line in enumerate(_lines(file), 1):
        GRAPH6_LINE.check(len(line))
        code = (line.encode() if isinstance(line, str) else line).strip()
        if not (code := code.removeprefix(b">>graph6<<")):
            continue
        refusal = Error(f"Line {number} is not graph6: {quoted(code.decode('latin-1'))}.")
        if not re.fullmatch(rb"[?-~]+", code):
            raise refusal
        try:
            graph = networkx.from_graph6_bytes(code)
        except (networkx.NetworkXError, IndexError):
            raise refusal from None
        yield Graph.from_networkx(graph)


def _lines(stream: Any) -> Iterator[Any]:
    if not hasattr(stream, "readline"):
        yield from stream
        return
    while line := stream.readline(GRAPH6_LINE.most + 1):
        yield line
