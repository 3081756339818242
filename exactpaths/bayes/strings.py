"""DAGs as users give them, and model strings such as `[A][B|A][C|A:B]`."""

import re

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.model_strings import parse_model_string
from exactpaths.instances.families import as_graph


def as_dag(graph: object) -> Graph:
    """A model string, or anything that `as_graph` takes, provided that it has arrows only."""
    if isinstance(graph, str) and graph.lstrip().startswith("["):
        return parse_model_string(graph)
    dag = as_graph(graph)
    for u, v in dag.lines:
        raise Error(f"A DAG has arrows only; give {quoted(u)} -- {quoted(v)} a direction.")
    if not dag.vertices:
        raise Error("A network needs at least one node.")
    return dag


def depths(dag: Graph) -> list[int]:
    """For each node, the number of arcs on the longest path to it from a root."""
    depth = [0] * len(dag.vertices)
    for v in dag.positions(dag.topological_order()):
        depth[v] = max((depth[u] + 1 for u in dag.adjacency.parents[v]), default=0)
    return depth


def unwritable(dag: Graph) -> list[Name]:
    """The names that a model string cannot hold."""
    return [name for name in dag.vertices if not re.fullmatch(r"[^][|:]+", str(name))]


def model_string(dag: Graph) -> str:
    """Nodes go by depth and then by position, and parents by position."""
    for name in unwritable(dag):
        raise Error(f"A model string cannot hold the name {quoted(name)}; avoid [, ], | and :.")

    def bracket(v: int) -> str:
        parents = ":".join(map(str, dag.names(sorted(dag.adjacency.parents[v]))))
        return f"[{dag.vertices[v]}|{parents}]" if parents else f"[{dag.vertices[v]}]"

    return "".join(map(bracket, sorted(range(len(dag.vertices)), key=depths(dag).__getitem__)))


def find(graph: Graph, name: Name) -> int:
    """The position of a name. Text, as in a model string, also finds the number that it spells."""
    try:
        return graph.position(name)
    except Error:
        spellings = [str(vertex) for vertex in graph.vertices]
        if name in spellings:
            return spellings.index(str(name))
        raise
