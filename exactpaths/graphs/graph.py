"""A chain graph of lines and arrows. Undirected graphs and DAGs are cases of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain, combinations, pairwise
from math import comb
from typing import Any, NamedTuple

from exactpaths.errors import Error, Limit, quoted, unknown
from exactpaths.graphs.complexes import ComplexSearch
from exactpaths.graphs.names import Lookup, Name
from exactpaths.graphs.paths import Path, mask_of, members
from exactpaths.graphs.separation import Adjacency, Around, open_route, spread, trace

Edge = tuple[Name, Name]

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


class Graph:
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

    def __init__(
        self, lines: Iterable[Edge] = (), arrows: Iterable[Edge] = (), vertices: Iterable[Name] = ()
    ) -> None:
        lines, arrows = _pairs(lines), _pairs(arrows)
        try:
            self.vertices = tuple(dict.fromkeys(chain(_collection(vertices), *lines, *arrows)))
        except TypeError:
            raise Error("A vertex's name must be hashable, as text and numbers are.") from None
        self._position = {name: i for i, name in enumerate(self.vertices)}
        neighbours: list[list[int]] = [[] for _ in self.vertices]
        parents: list[list[int]] = [[] for _ in self.vertices]
        children: list[list[int]] = [[] for _ in self.vertices]
        self.adjacency = Adjacency(neighbours, parents, children)
        joined: dict[tuple[int, int], str] = {}
        self.lines = self._join(lines, "--", "--", neighbours, neighbours, joined)
        self.arrows = self._join(arrows, "->", "<-", children, parents, joined)
        if self.arrows:
            self._components  # noqa: B018, ordering them refuses a directed cycle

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

    @cached_property
    def adjacency(self) -> Adjacency:
        """The positions of each vertex's neighbours, parents and children."""
        none = [()] * len(self.vertices)
        return Adjacency([members(mask) for mask in self.masks], none, none)

    @cached_property
    def lines(self) -> tuple[Edge, ...]:
        """The undirected edges, as pairs of names."""
        names, around = self.vertices, enumerate(self.adjacency.neighbours)
        return tuple((names[u], names[v]) for u, near in around for v in near if u < v)

    def _join(
        self,
        edges: list[Edge],
        sign: str,
        reverse: str,
        forwards: list[list[int]],
        backwards: list[list[int]],
        joined: dict[tuple[int, int], str],
    ) -> tuple[Edge, ...]:
        kept = []
        for edge in edges:
            u, v = self._position[edge[0]], self._position[edge[1]]
            if u == v:
                raise Error(
                    f"There is a loop at {quoted(edge[0])}; an edge must join two vertices."
                )
            if (u, v) not in joined:
                joined[u, v], joined[v, u] = sign, reverse
                forwards[u].append(v)
                backwards[v].append(u)
                kept.append(edge)
            elif joined[u, v] != sign:
                one, other = map(quoted, edge)
                both = f"{one} {joined[u, v]} {other} and {one} {sign} {other}"
                raise Error(f"There are two edges on one pair, {both}; keep one of them.")
        return tuple(kept)

    @cached_property
    def _components(self) -> list[list[int]]:
        neighbours, parents, children = self.adjacency
        found: dict[int, list[int]] = {}
        root: dict[int, int] = {}
        for v in range(len(self.vertices)):
            if v not in root:
                found[v] = list(spread([v], neighbours))
                root.update(dict.fromkeys(found[v], v))
        earlier = {r: [root[p] for v in found[r] for p in parents[v]] for r in found}
        try:
            return [found[r] for r in TopologicalSorter(earlier).static_order()]
        except CycleError as error:
            first, second = error.args[1][:2]
        u, v = next((u, v) for v in found[second] for u in parents[v] if root[u] == first)
        cycle = self.route_text(self.names((u, *trace(spread([v], neighbours, children), u))))
        raise Error(f"The graph has the directed cycle {cycle}; remove or turn one of its edges.")

    @cached_property
    def families(self) -> list[tuple[list[int], list[int]]]:
        """The positions in each component, in the order of `components`, and of its parents."""
        parents = self.adjacency.parents
        return [(part, sorted({p for v in part for p in parents[v]})) for part in self._components]

    @classmethod
    def from_networkx(cls, graph: Any) -> Graph:
        """The graph with the vertices and edges of a NetworkX graph.

        Parameters
        ----------
        graph : networkx.Graph or networkx.DiGraph
            The arcs of a directed graph are arrows, except those whose `kind` is "line".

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
        arcs = list(graph.edges(data="kind"))
        lines = [(u, v) for u, v, kind in arcs if kind == "line"]
        return cls(lines, [(u, v) for u, v, kind in arcs if kind != "line"], graph.nodes)

    def to_networkx(self) -> Any:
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

    def _with_arrows(self, arrows: Iterable[Edge]) -> Pattern:
        kept = frozenset(arrows)
        lines = (frozenset(edge) for edge in self.lines + self.arrows if edge not in kept)
        return Pattern(frozenset(self.vertices), frozenset(lines), kept)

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
        edges = [f"{u}--{v}" for u, v in self.lines] + [f"{u}->{v}" for u, v in self.arrows]
        alone = [str(v) for v, near in zip(self.vertices, self.adjacent, strict=True) if not near]
        return ", ".join(edges + alone)

    @cached_property
    def lookup(self) -> Lookup:
        """Finds vertices by what a user typed."""
        return Lookup(self.vertices)

    def position(self, name: Name) -> int:
        """The index of a vertex in `vertices`, which is how the algorithms know it.

        Parameters
        ----------
        name : name
            A vertex of the graph.

        Examples
        --------
        >>> ep.read_graph("a--b").position("b")
        1
        """
        try:
            return self._position[name]
        except (KeyError, TypeError):
            raise unknown("vertex", name, self.vertices) from None

    def positions(self, names: Iterable[Name]) -> list[int]:
        """The positions of a collection of names, without repeats.

        Parameters
        ----------
        names : collection of names
            Vertices of the graph.

        Examples
        --------
        >>> ep.read_graph("a--b--c").positions(["c", "a", "c"])
        [2, 0]
        """
        return list(dict.fromkeys(map(self.position, _collection(names))))

    def disjoint(self, *sets: Iterable[Name]) -> list[list[int]]:
        """The positions of each collection of names; collections that overlap are refused.

        Parameters
        ----------
        *sets : collections of names
            Sets of vertices.

        Examples
        --------
        >>> ep.read_graph("a--b--c").disjoint(["a"], ["b", "c"])
        [[0], [1, 2]]
        """
        found = [self.positions(names) for names in sets]
        seen: set[int] = set()
        for positions in found:
            if shared := seen.intersection(positions):
                name = quoted(self.vertices[min(shared)])
                raise Error(f"The sets overlap in {name}; they must be disjoint.")
            seen.update(positions)
        return found

    def path(self, names: Iterable[Name]) -> Path:
        """The positions along a path; anything that is no path is refused.

        Parameters
        ----------
        names : sequence of names
            Two or more different vertices, each joined to the next.

        Examples
        --------
        >>> ep.read_graph("a--b--c").path(["c", "b"])
        (2, 1)
        """
        path = tuple(map(self.position, _collection(names)))
        if len(path) < 2:
            raise Error("A path needs at least two vertices.")
        seen = {path[0]}
        for u, v in pairwise(path):
            tail, head = quoted(self.vertices[u]), quoted(self.vertices[v])
            if v in seen:
                raise Error(f"This is not a path: it visits {head} twice.")
            if not self.masks[u] >> v & 1:
                raise Error(f"This is not a path: no edge joins {tail} and {head}.")
            seen.add(v)
        return path

    def names(self, positions: Iterable[int]) -> tuple[Name, ...]:
        """The vertices at some positions.

        Parameters
        ----------
        positions : iterable of int
            Indices into `vertices`.

        Examples
        --------
        >>> ep.read_graph("a--b--c").names([2, 0])
        ('c', 'a')
        """
        return tuple(self.vertices[v] for v in positions)

    @cached_property
    def adjacent(self) -> list[set[int]]:
        """The positions adjacent to each position, whatever the kind of edge."""
        return [{*one, *two, *three} for one, two, three in zip(*self.adjacency, strict=True)]

    @cached_property
    def masks(self) -> tuple[int, ...]:
        """Each vertex's adjacent vertices as a bit mask, whatever the kind of edge."""
        return tuple(map(mask_of, self.adjacent))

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

    def separated(self, X: Iterable[Name], Y: Iterable[Name], given: Iterable[Name] = ()) -> bool:
        """Whether `given` blocks every route from X to Y.

        A route may repeat vertices. Its sections are its longest stretches of lines, and a section
        is a collider if arrows point into it from both sides. The route is open if every collider,
        and no other section, has a vertex in `given`. This is the rule of Lauritzen, Wermuth and
        Frydenberg, and in a DAG it is d-separation.

        Parameters
        ----------
        X, Y : collection of names
            Disjoint sets of vertices.
        given : collection of names
            The vertices conditioned on, none of which is in X or Y.

        Examples
        --------
        >>> graph = ep.read_graph("a -> c <- b")
        >>> graph.separated(["a"], ["b"]), graph.separated(["a"], ["b"], given=["c"])
        (True, False)
        """
        return self.open_route(X, Y, given) is None

    def open_route(
        self, X: Iterable[Name], Y: Iterable[Name], given: Iterable[Name] = ()
    ) -> tuple[Name, ...] | None:
        """A shortest open route from X to Y, which may repeat vertices; None if there is none.

        Parameters
        ----------
        X, Y : collection of names
            Disjoint sets of vertices.
        given : collection of names
            The vertices conditioned on, none of which is in X or Y.

        Examples
        --------
        >>> ep.read_graph("a -> c <- b, c -> d").open_route(["a"], ["b"], given=["d"])
        ('a', 'c', 'd', 'c', 'b')
        """
        start, end, blocked = self.disjoint(X, Y, given)
        route = open_route(self.adjacency, start, set(end), set(blocked))
        return None if route is None else self.names(route)

    def route_text(self, route: Iterable[Name]) -> str:
        """A route written with its edges.

        Parameters
        ----------
        route : sequence of names
            Vertices, each joined to the next.

        Examples
        --------
        >>> ep.read_graph("a -> c <- b").route_text(["a", "c", "b"])
        'a -> c <- b'
        """
        steps = [self.position(name) for name in _collection(route)]
        words = [*map(str, self.names(steps[:1]))]
        for u, v in pairwise(steps):
            kinds = zip(("--", "<-", "->"), self.adjacency, strict=True)
            if not (sign := next((sign for sign, around in kinds if v in around[u]), None)):
                one, other = map(quoted, self.names((u, v)))
                raise Error(f"This is not a route: no edge joins {one} and {other}.")
            words += [sign, str(self.vertices[v])]
        return " ".join(words)

    def minimal_separator(
        self, X: Iterable[Name], Y: Iterable[Name], within: Iterable[Name] | None = None
    ) -> set[Name] | None:
        """A separating subset of `within` with no vertex to spare, or None if no subset separates.

        It need not be the smallest one, and it is empty when X and Y are separated as they stand.

        Parameters
        ----------
        X, Y : collection of names
            Disjoint sets of vertices.
        within : collection of names, optional
            The vertices that may be used; by default all.

        Examples
        --------
        >>> ep.read_graph("a -> b -> c").minimal_separator(["a"], ["c"])
        {'b'}
        """
        start, end = self.disjoint(X, Y)
        ancestral = spread(start + end, self.adjacency.neighbours, self.adjacency.parents)
        moral = [[w for w in near if w in ancestral] for near in self.adjacent]
        # The parents of a component meet at a hub, which spares joining each two of them.
        for component, parents in self.families:
            if component[0] in ancestral:
                for p in parents:
                    moral[p].append(len(moral))
                moral.append(parents)
        allowed = ancestral if within is None else self.positions(within)
        cut = set(allowed).difference(start, end)
        for one, other in (start, end), (end, start):
            reached = spread(one, moral, stop=cut)
            if reached.keys() & other:
                return None
            cut.intersection_update(reached)
        return set(self.names(cut))

    def components(self) -> list[set[Name]]:
        """The pieces that the lines connect, ordered so that every arrow points to a later one.

        Examples
        --------
        >>> [sorted(part) for part in ep.read_graph("a--b, c->a").components()]
        [['c'], ['a', 'b']]
        """
        return [set(self.names(component)) for component in self._components]

    def topological_order(self) -> tuple[Name, ...]:
        """The vertices, component by component, so that every arrow points forwards.

        Examples
        --------
        >>> ep.read_graph("a <- b <- c").topological_order()
        ('c', 'b', 'a')
        """
        return self.names(chain(*self._components))

    def parents(self, names: Iterable[Name]) -> set[Name]:
        """The vertices outside a set that have an arrow into it.

        Parameters
        ----------
        names : collection of names
            Vertices of the graph.

        Examples
        --------
        >>> ep.read_graph("a -> b -- c").parents(["b"])
        {'a'}
        """
        return self._next_to(names, self.adjacency.parents)

    def boundary(self, names: Iterable[Name]) -> set[Name]:
        """The vertices outside a set that have an arrow into it or a line to it.

        Parameters
        ----------
        names : collection of names
            Vertices of the graph.

        Examples
        --------
        >>> sorted(ep.read_graph("a -> b -- c").boundary(["b"]))
        ['a', 'c']
        """
        return self._next_to(names, self.adjacency.parents, self.adjacency.neighbours)

    def markov_blanket(self, names: Iterable[Name]) -> set[Name]:
        """The smallest set that separates the named vertices from all the others.

        Parameters
        ----------
        names : collection of names
            Vertices of the graph.

        Examples
        --------
        >>> sorted(ep.read_graph("a -> c <- b, c -> d").markov_blanket(["a"]))
        ['b', 'c']
        """
        inside = self.positions(names)
        neighbours, parents, children = self.adjacency
        below = spread((w for v in inside for w in children[v]), neighbours)
        near = {p for w in below for p in parents[w]}.union(*(self.adjacent[v] for v in inside))
        return set(self.names(near.difference(inside)))

    def _next_to(self, names: Iterable[Name], *steps: Around) -> set[Name]:
        inside = self.positions(names)
        near = {w for around in steps for v in inside for w in around[v]}
        return set(self.names(near.difference(inside)))

    def ancestral_set(self, names: Iterable[Name]) -> set[Name]:
        """A set, and every vertex with a route into it along lines and forward arrows.

        Parameters
        ----------
        names : collection of names
            Vertices of the graph.

        Examples
        --------
        >>> sorted(ep.read_graph("a -> b -- c -> d").ancestral_set(["c"]))
        ['a', 'b', 'c']
        """
        neighbours, parents, _ = self.adjacency
        return set(self.names(spread(self.positions(names), neighbours, parents)))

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


def _collection(names: Iterable[Name]) -> Iterable[Name]:
    if isinstance(names, str) or not hasattr(names, "__iter__"):
        raise Error(f"Expected a collection of names; write [{quoted(names)}] for a single one.")
    return names


def _pairs(edges: Iterable[Edge]) -> list[Edge]:
    pairs: list[Edge] = []
    edge: Any = edges
    try:
        for edge in [edges] if isinstance(edges, str) else edges:
            u, v = () if isinstance(edge, str) else edge  # type: ignore[misc]
            pairs.append((u, v))
    except (TypeError, ValueError):
        raise Error(f"Give edges as pairs, such as [('a', 'b')], not {quoted(edge)}.") from None
    return pairs
