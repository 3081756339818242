"""Reading graphs and lists of arcs."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Unpack

from exactpaths.errors import Error, choice
from exactpaths.files import formats
from exactpaths.files.adjacency import graph_of
from exactpaths.files.graph6 import graph6_stream
from exactpaths.files.matrices import Written
from exactpaths.files.options import FileReading, ReadingOptions, check_flag, without_options
from exactpaths.files.sources import read_saved, read_source
from exactpaths.graphs import Graph, Name, as_graph
from exactpaths.graphs.conversion import CODINGS, ROW_TO_COLUMN
from exactpaths.inputs.checks import listing
from exactpaths.tables import counted
from exactpaths.weights.base import scope_of, separation_graph
from exactpaths.writing import File, as_path

_FILE_NAME = re.compile(r"(?!.*(--|->|<-|[][]))(.*\.[a-z][a-z0-9]{1,7}|.*[/\\].*)", re.I)


def read_graph(
    graph: object,
    directed: bool | None = None,
    arrows: str | None = None,
    **options: Unpack[ReadingOptions],
) -> Graph:
    """Read a graph from a file, or take it as it is typed or held.

    Parameters
    ----------
    graph
        A file that holds a list of edges, an adjacency matrix, DOT, dagitty or Tetrad text, GML,
        GraphML, graph6 or a saved model. Or a family such as "cycle:5", a list such as
        "a--b, b->c, d", dagitty text, a graph of NetworkX or causal-learn, pairs or a matrix.
    directed
        Whether the rows of a list of edges are arrows, where the file does not say. A pair that is
        listed both ways is a line.
    arrows
        "row-to-column" or "column-to-row": which way the arrows of an adjacency matrix go, where
        the file leaves that open. pcalg writes them from column to row.
    **options
        As for `read_data`.

    Examples
    --------
    >>> _ = open("arcs.csv", "w").write("from,to\\na,c\\nb,c\\n")
    >>> print(ep.read_graph("arcs.csv", directed=True))
    a->c, b->c
    """
    check_flag("directed", directed)
    if arrows is not None:
        choice("direction of arrows", arrows, CODINGS)
    if isinstance(graph, str) and not os.path.isfile(graph) and not graph.startswith("/dev/"):
        reading = FileReading(Path("The text"), options)
        text = graph.encode(errors="replace")
        if "{" in graph and (typed := formats.network_in(reading, text, weighted=False)):
            return _as_marked(typed.graph(reading, directed), directed, arrows)
        if not _FILE_NAME.fullmatch(graph):
            return _as_marked(as_graph(graph), directed, arrows)
    if not isinstance(graph, str | os.PathLike):
        if options:
            raise Error(f"The option {min(options)} applies only to a file; leave it out.")
        return _as_marked(as_graph(graph, directed, arrows), directed, arrows)
    reading = FileReading(as_path(graph), options)
    read = _read(reading, directed, arrows)
    reading.refuse("a graph", "ignore", "columns")
    if alone := [v for v, others in zip(read.vertices, read.adjacent, strict=True) if not others]:
        reading.details.append(f"no edge at {listing(alone)}")
    edges = f"{counted(len(read.lines), 'line')} and {counted(len(read.arrows), 'arrow')}"
    reading.report(f"a graph of {len(read.vertices):,} vertices, {edges}")
    return read


def _read(reading: FileReading, directed: bool | None, arrows: str | None) -> Graph:
    path, suffix = reading.path, reading.path.suffix.lower()
    if suffix in (".g6", ".graph6"):
        graphs = graph6_stream(path)
        if (first := next(graphs, None)) is None or next(graphs, None) is not None:
            raise Error(f"{path} must hold exactly one graph here.")
        return first
    if suffix == ".json":
        model = read_saved(reading)
        if condition := scope_of(model, None).condition:
            reading.assumed.append(f"it is the graph of the variables{condition}")
        return separation_graph(model)
    source = read_source(reading, weighted=False)
    if isinstance(source, Written):
        return graph_of(reading, source, directed, arrows)
    read = source.graph(reading, directed)
    if directed and read.arrows and not all(edge.sign for edge in source.edges):
        reading.details.append(f"arrows such as {read.route_text(read.arrows[0])}")
    # Together, the two options say that whatever is marked as an arrow stays one.
    if arrows and directed is not False:
        raise Error(f"{path} holds no adjacency matrix, so --arrows does not apply; leave it out.")
    return _as_marked(read, directed, arrows) if all(e.sign for e in source.edges) else read


def _as_marked(graph: Graph, directed: bool | None, arrows: str | None) -> Graph:
    if directed is False and not arrows and graph.arrows:
        raise Error(
            "The graph marks its own arrows, which --undirected (directed=False) does not change; "
            "leave it out, or write them as lines."
        )
    return graph


def read_given_graph(graph: object, directed: bool, arrows: str | None = None) -> Graph:
    """The graph of an option such as --graph. Of the reading options, a DAG takes `arrows`."""
    with without_options(directed):
        # Where lines are wanted, a matrix keeps any arrows that it has, so that they are refused.
        return read_graph(graph, directed, arrows if directed else ROW_TO_COLUMN)


def read_arcs(path: File) -> list[tuple[Name, Name]]:
    """The arcs in a list of edges, which may hold a cycle, as no graph does. A line is two arcs."""
    reading = FileReading(as_path(path), {})
    with without_options(directed=True):
        source = read_source(reading, weighted=False)
    if isinstance(source, Written):
        raise Error(f"{path} is no list of arcs; give it two columns, headed from and to.")
    lines, arrows = source.links(reading, directed=True)
    arcs = dict.fromkeys([*arrows, *lines, *((v, u) for u, v in lines)])
    reading.report(counted(len(arcs), "arc"))
    return list(arcs)
