"""Hypothesis strategies for graphs, concentration matrices, models and paths.

A failure shrinks to few vertices, then few edges, then small integers. An edge's entry is drawn
with the edge, and an edge with its vertex, so that removing one leaves the others as they were.
"""

from __future__ import annotations

from hypothesis import strategies as st

from exactpaths.errors import Error, Limit, quoted
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.conversion import as_lines
from exactpaths.graphs.paths import components, members
from exactpaths.instances.matrices import barely_definite
from exactpaths.weights import Model

__all__ = ["graphs", "models", "paths", "precision_matrices"]

VERTICES = Limit("number of vertices in a Hypothesis strategy", 60)

Entries = dict[tuple[int, int], int]
Matrix = list[list[int]]


def graphs(
    *, min_vertices: int = 2, max_vertices: int | None = None, connected: bool = False
) -> st.SearchStrategy[Graph]:
    """Undirected graphs on the vertices 0, 1, ...

    Parameters
    ----------
    min_vertices, max_vertices : int
        The range of their sizes. By default it ends at 6.
    connected : bool
        Whether to draw only connected graphs.

    Examples
    --------
    >>> from hypothesis import given
    >>> @given(ep.strategies.graphs(connected=True))
    ... def test_a_connected_graph_has_enough_edges(graph):
    ...     assert len(graph.lines) >= len(graph.vertices) - 1
    >>> test_a_connected_graph_has_enough_edges()
    """
    drawn = _entries(*_sizes(min_vertices, max_vertices), connected, st.just(1), st.just(1))
    return drawn.map(_graph)


def precision_matrices(
    graph: object = None,
    *,
    min_vertices: int = 2,
    max_vertices: int | None = None,
    connected: bool = False,
    max_entry: int = 1000,
) -> st.SearchStrategy[Matrix]:
    """Positive definite matrices of integers, as lists of rows.

    The diagonal is raised no further than definiteness needs, so many are not diagonally dominant,
    and some are nearly singular.

    Parameters
    ----------
    graph : Graph or anything that describes one, optional
        The matrices are non-zero on exactly its edges. By default the graph is drawn too.
    min_vertices, max_vertices, connected
        As for `graphs`, when no graph is given.
    max_entry : int
        The largest size of an entry off the diagonal. Entries have both signs.

    Examples
    --------
    >>> from hypothesis import given
    >>> @given(ep.strategies.precision_matrices("path:3"))
    ... def test_the_ends_are_not_adjacent(K):
    ...     assert K[0][2] == 0 and K[0][1] != 0
    >>> test_the_ends_are_not_adjacent()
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
    graph: object = None,
    *,
    min_vertices: int = 2,
    max_vertices: int | None = None,
    connected: bool = False,
    max_entry: int = 1000,
) -> st.SearchStrategy[Model]:
    """The models of `precision_matrices`, with the names of `graph` if there is one.

    Parameters
    ----------
    graph, min_vertices, max_vertices, connected, max_entry
        As for `precision_matrices`.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(deadline=None, max_examples=10)
    ... @given(ep.strategies.models("a--b, b--c"))
    ... def test_a_lone_path_carries_the_covariance(model):
    ...     assert model.weight(["a", "b", "c"]) == model.covariance("a", "c")
    >>> test_a_lone_path_carries_the_covariance()
    """
    matrices = precision_matrices(
        graph,
        min_vertices=min_vertices,
        max_vertices=max_vertices,
        connected=connected,
        max_entry=max_entry,
    )
    if graph is None:
        return st.builds(Model.from_precision, matrices)
    return st.builds(Model.from_precision, matrices, st.just(list(as_lines(graph).vertices)))


def paths(graph: object) -> st.SearchStrategy[tuple[Name, ...]]:
    """The paths of a graph or a model, as tuples of names. Without an edge there are none.

    Parameters
    ----------
    graph : Model, Graph or anything that describes one
        It must be undirected.

    Examples
    --------
    >>> from hypothesis import given
    >>> @given(ep.strategies.paths("cycle:5"))
    ... def test_no_vertex_repeats(path):
    ...     assert len(set(path)) == len(path) >= 2
    >>> test_no_vertex_repeats()
    """
    graph = _undirected(graph.graph if isinstance(graph, Model) else graph)
    return _walks(graph) if graph.lines else st.nothing()


def _undirected(graph: object) -> Graph:
    found = as_lines(graph)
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
    """Edges are drawn between labels, not positions, so removing a vertex moves no other edge."""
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
