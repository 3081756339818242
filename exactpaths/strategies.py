"""Hypothesis strategies for graphs, concentration matrices, models and paths.

A failure shrinks to few vertices, then few edges, then small integers. An edge's entry is drawn
with the edge, and an edge with its vertex, so that removing one leaves the others as they were.
"""

from typing import Any

from hypothesis import strategies as st

from exactpaths.errors import Error, Limit, quoted
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import components, members
from exactpaths.instances.families import as_graph
from exactpaths.instances.matrices import barely_definite
from exactpaths.weights import Model

__all__ = ["graphs", "models", "paths", "precision_matrices"]

VERTICES = Limit("number of vertices in a Hypothesis strategy", 60)

Entries = dict[tuple[int, int], int]
Matrix = list[list[int]]


def graphs(
    *, min_vertices: int = 2, max_vertices: int | None = None, connected: bool = False
) -> st.SearchStrategy[Graph]:
    """Undirected graphs on the vertices 0, 1, ..., by default up to 6 of them."""
    drawn = _entries(*_sizes(min_vertices, max_vertices), connected, st.just(1), st.just(1))
    return drawn.map(_graph)


def precision_matrices(
    graph: Any = None,
    *,
    min_vertices: int = 2,
    max_vertices: int | None = None,
    connected: bool = False,
    max_entry: int = 1000,
) -> st.SearchStrategy[Matrix]:
    """Positive definite matrices of integers, as lists of rows.

    With a `graph`, they are non-zero on exactly its edges. Entries off the diagonal have both
    signs and a size up to `max_entry`. The diagonal is raised no further than definiteness needs,
    so many are not diagonally dominant, and some are nearly singular.
    """
    if not isinstance(max_entry, int) or max_entry < 1:
        raise Error(f"max_entry must be a positive integer, not {quoted(max_entry)}.")
    size = st.integers(1, min(3, max_entry)) | st.integers(1, max_entry)
    edge = st.builds(lambda x, positive: x if positive else -x, size, st.booleans())
    if graph is None:
        drawn = _entries(*_sizes(min_vertices, max_vertices), connected, size, edge)
    else:
        masks = _undirected(graph).masks
        VERTICES.check(len(masks))
        lines = {(u, v): edge for v, mask in enumerate(masks) for u in members(mask) if u < v}
        drawn = st.fixed_dictionaries({(v, v): size for v in range(len(masks))} | lines)
    return drawn.map(_definite)


def models(
    graph: Any = None,
    *,
    min_vertices: int = 2,
    max_vertices: int | None = None,
    connected: bool = False,
    max_entry: int = 1000,
) -> st.SearchStrategy[Model]:
    """The models of `precision_matrices`, with the names of `graph` if there is one."""
    matrices = precision_matrices(
        graph,
        min_vertices=min_vertices,
        max_vertices=max_vertices,
        connected=connected,
        max_entry=max_entry,
    )
    if graph is None:
        return st.builds(Model.from_precision, matrices)
    return st.builds(Model.from_precision, matrices, st.just(list(as_graph(graph).vertices)))


def paths(graph: Any) -> st.SearchStrategy[tuple[Name, ...]]:
    """The paths of a graph or a model, as tuples of names. Without an edge there are none."""
    graph = _undirected(graph.graph if isinstance(graph, Model) else graph)
    return _walks(graph) if graph.lines else st.nothing()


def _undirected(graph: Any) -> Graph:
    found = as_graph(graph)
    if found.arrows or not found.vertices:
        raise Error("This strategy needs an undirected graph with at least one vertex.")
    return found


def _sizes(least: int, most: int | None) -> tuple[int, int]:
    if most is None and isinstance(least, int):
        most = max(least, 6)
    if not (isinstance(least, int) and isinstance(most, int) and 1 <= least <= most):
        raise Error("The sizes must be integers with 1 <= min_vertices <= max_vertices.")
    VERTICES.check(most)
    return least, most


@st.composite
def _entries(
    draw: st.DrawFn,
    least: int,
    most: int,
    connected: bool,
    diagonal: st.SearchStrategy[int],
    edge: st.SearchStrategy[int],
) -> Entries:
    """Each vertex has a label and names its neighbours' labels, which outlast other vertices."""
    label = st.sampled_from(range(most))
    degree = draw(st.sampled_from([most, 2, 1]))
    vertex = st.tuples(label, diagonal, st.lists(st.tuples(label, edge), max_size=degree))
    drawn = draw(st.lists(vertex, min_size=least, max_size=most, unique_by=lambda v: v[0]))
    position = {name: v for v, (name, *_) in enumerate(drawn)}
    entries = {}
    for v, (_, own, neighbours) in enumerate(drawn):
        for name, entry in neighbours:
            u = position.get(name, v)
            entries[min(u, v), max(u, v)] = entry
        entries[v, v] = own
    if connected:
        for part in list(components(_graph(entries).masks, (1 << len(drawn)) - 1))[1:]:
            v = members(part)[0]
            entries[draw(st.integers(0, v - 1)), v] = draw(edge)
    return entries


def _graph(entries: Entries) -> Graph:
    pairs = sorted(entries)
    return Graph([(u, v) for u, v in pairs if u != v], vertices=[u for u, v in pairs if u == v])


def _definite(entries: Entries) -> Matrix:
    return barely_definite(_graph(entries), lambda u, v: entries[u, v])


@st.composite
def _walks(draw: st.DrawFn, graph: Graph) -> tuple[Name, ...]:
    """Each step goes to the neighbour nearest a drawn vertex, so that steps can be removed."""
    masks = graph.masks
    vertex = st.sampled_from([v for v, mask in enumerate(masks) if mask])
    start, *wishes = draw(st.lists(vertex, min_size=2, max_size=len(masks)))
    path, free = [start], ~(1 << start)
    for wish in wishes:
        if onward := members(masks[path[-1]] & free):
            path.append(min(onward, key=lambda v: abs(v - wish)))
            free ^= 1 << path[-1]
    return tuple(graph.vertices[v] for v in path)
