"""A chain graph of lines and arrows. Undirected graphs and DAGs are cases of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING, NamedTuple

from exactpaths.errors import Error, Limit, quoted
from exactpaths.graphs.complexes import ComplexSearch
from exactpaths.graphs.names import Edge, Name
from exactpaths.graphs.plain_names import is_plain, other_reading
from exactpaths.graphs.questions import GraphQuestions

if TYPE_CHECKING:
    import networkx


MARRIAGES = Limit(
    "number of pairs of parents that a moral graph joins",
    2_000_000,
    "separation and Markov blankets do not need that graph",
)


class Pattern(NamedTuple):
    """Vertices and edges in no order. Unlike a `Graph`, it may hold a directed cycle."""

    vertices: frozenset[Name]
    lines: frozenset[frozenset[Name]]
    arrows: frozenset[Edge]


class Graph(GraphQuestions):
    """A chain graph: lines and arrows, with no cycle that follows arrows forwards.

    Undirected graphs and DAGs are special cases. A graph is immutable, an edge that is listed twice
    counts once, and equality ignores the order of vertices and edges. `read_graph` makes one from
    text or a file.

    Parameters
    ----------
    lines : pairs of names
        The undirected edges. A name is any hashable value.
    arrows : pairs of names
        The directed edges, each from its first vertex to its second.
    vertices : names
        Vertices to put first, in this order. One without an edge must be listed here.

    Examples
    --------
    >>> graph = ep.Graph(lines=[("a", "b")], arrows=[("b", "c")], vertices=["d"])
    >>> print(graph)
    a--b, b->c, d
    >>> graph.vertices
    ('d', 'a', 'b', 'c')
    """

    @classmethod
    def from_masks(cls, vertices: Iterable[Name], masks: Sequence[int]) -> Graph:
        """An undirected graph from bit masks. Its edges are listed only when asked for.

        Parameters
        ----------
        vertices : names
            The vertices, in order.
        masks : sequence of int
            Bit v of `masks[u]` and bit u of `masks[v]` are both set if a line joins u and v.

        Examples
        --------
        >>> print(ep.Graph.from_masks(["a", "b", "c"], [0b010, 0b101, 0b010]))
        a--b, b--c
        """
        graph = cls(vertices=vertices)
        del graph.lines, graph.adjacency
        graph.masks = tuple(masks)
        return graph

    @classmethod
    def from_networkx(cls, graph: networkx.Graph) -> Graph:
        """The graph with the vertices and edges of a NetworkX graph.

        Parameters
        ----------
        graph : networkx.Graph or networkx.DiGraph
            The arcs of a directed graph are arrows, except those whose `kind` is "line", or
            whose `dir` is "none".

        Examples
        --------
        >>> import networkx
        >>> print(ep.Graph.from_networkx(networkx.path_graph(3)))
        0--1, 1--2
        """
        if not hasattr(graph, "is_directed"):
            raise Error(f"{quoted(graph)} is not a NetworkX graph.")
        if not graph.is_directed():
            return cls(graph.edges(), (), graph.nodes)
        lines: list[Edge] = []
        arrows: list[Edge] = []
        for u, v, own in graph.edges(data=True):
            # Graphviz's attribute says which ends have arrowheads.
            heads = "none" if own.get("kind") == "line" else own.get("dir")
            if heads == "both":
                raise Error(f"No chain graph has an edge such as {quoted(u)} <-> {quoted(v)}.")
            (lines if heads == "none" else arrows).append((v, u) if heads == "back" else (u, v))
        return cls(lines, arrows, graph.nodes)

    def to_networkx(self) -> networkx.Graph:
        """A NetworkX `Graph`; with arrows, a `DiGraph` where a line is two arcs of kind "line".

        Examples
        --------
        >>> ep.read_graph("a->b").to_networkx().edges
        OutEdgeView([('a', 'b')])
        """
        import networkx

        graph = networkx.DiGraph() if self.arrows else networkx.Graph()
        graph.add_nodes_from(self.vertices)
        if self.arrows:
            graph.add_edges_from(self.arrows)
            graph.add_edges_from([*self.lines, *((v, u) for u, v in self.lines)], kind="line")
        else:
            graph.add_edges_from(self.lines)
        return graph

    def induced(self, names: Iterable[Name]) -> Graph:
        """The graph of some vertices and the edges between them.

        Parameters
        ----------
        names : collection of names
            Vertices of the graph.

        Examples
        --------
        >>> print(ep.read_graph("a--b->c").induced(["b", "c"]))
        b->c
        """
        kept = set(self.names(self.positions(names)))
        return Graph(
            [edge for edge in self.lines if kept.issuperset(edge)],
            [edge for edge in self.arrows if kept.issuperset(edge)],
            [name for name in self.vertices if name in kept],
        )

    def skeleton(self) -> Graph:
        """The graph with every arrow turned into a line.

        Examples
        --------
        >>> print(ep.read_graph("a->b").skeleton())
        a--b
        """
        return Graph(self.lines + self.arrows, (), self.vertices)

    def moral_graph(self) -> Graph:
        """The skeleton, with any two parents of one component joined.

        Examples
        --------
        >>> print(ep.read_graph("a -> c <- b").moral_graph())
        a--c, b--c, a--b
        """
        return self._moral if self.arrows else self

    @cached_property
    def _moral(self) -> Graph:
        MARRIAGES.check(sum(comb(len(parents), 2) for _, parents in self.families))
        lines = [*self.lines, *self.arrows]
        for _, parents in self.families:
            lines += combinations(self.names(parents), 2)
        return Graph(lines, (), self.vertices)

    def complexes(self) -> list[tuple[Name, ...]]:
        """The chordless paths u -> w -- ... -- w' <- v; in a DAG, the v-structures.

        Examples
        --------
        >>> ep.read_graph("a -> c -- d <- b").complexes()
        [('a', 'c', 'd', 'b')]
        """
        return [self.names(path) for path in self._complex_search().complexes()]

    def pattern(self) -> Pattern:
        """The skeleton with only the arrows of complexes directed; equivalent graphs share it.

        Examples
        --------
        >>> sorted(ep.read_graph("a -> c <- b, c -> d").pattern().arrows)
        [('a', 'c'), ('b', 'c')]
        """
        arrows = self._complex_search().arrows()
        return self._with_arrows((self.vertices[u], self.vertices[w]) for u, w in arrows)

    def _complex_search(self) -> ComplexSearch:
        return ComplexSearch(self.adjacent, self.adjacency.neighbours, self.adjacency.parents)

    def _with_arrows(self, arrows: Iterable[Edge]) -> Pattern:
        kept = frozenset(arrows)
        lines = (frozenset(edge) for edge in self.lines + self.arrows if edge not in kept)
        return Pattern(frozenset(self.vertices), frozenset(lines), kept)

    def markov_equivalent(self, other: Graph) -> bool:
        """Whether two graphs have the same vertices and the same separations.

        Parameters
        ----------
        other : Graph
            The graph to compare with.

        Examples
        --------
        >>> ep.read_graph("a->b->c").markov_equivalent(ep.read_graph("a<-b->c"))
        True
        """
        if not isinstance(other, Graph):
            raise Error(f"{quoted(other)} is not a Graph; make one with Graph(lines, arrows).")
        return self.pattern() == other.pattern()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graph):
            return NotImplemented
        return self._with_arrows(self.arrows) == other._with_arrows(other.arrows)

    def __hash__(self) -> int:
        return hash(self._with_arrows(self.arrows))

    def __repr__(self) -> str:
        parts = {"lines": self.lines, "arrows": self.arrows, "vertices": self.vertices}
        return f"Graph({', '.join(f'{key}={list(part)}' for key, part in parts.items() if part)})"

    def __str__(self) -> str:
        """The graph as a list, such as `a--b, b->c, d`."""
        texts = set(map(str, self.vertices))
        bare = {text for text in texts if is_plain(text) and not other_reading(text, texts)}
        name = {v: str(v) if str(v) in bare else f'"{v}"' for v in self.vertices}
        edges = [f"{name[u]}--{name[v]}" for u, v in self.lines]
        edges += [f"{name[u]}->{name[v]}" for u, v in self.arrows]
        alone = [v for v, near in zip(self.vertices, self.adjacent, strict=True) if not near]
        # Alone, a name with a dash would look like an edge.
        name |= {v: f'"{v}"' for v in alone if re.search("[-–]", str(v))}
        return ", ".join(edges + [name[v] for v in alone])
