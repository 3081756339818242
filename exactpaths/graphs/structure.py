"""What a graph is made of: vertices with their positions, edges, and chain components."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain, pairwise

from exactpaths.errors import Error, quoted, unknown
from exactpaths.graphs.names import Edge, Lookup, Name, is_flag
from exactpaths.graphs.paths import Path, mask_of, members
from exactpaths.graphs.separation import Adjacency, spread, trace

_MASK = "Give the names of the variables, and not a mask of True and False, or of 1 and 0."


class GraphStructure:
    """The base of `Graph`. Users know a vertex by its name, and algorithms by its position."""

    def __init__(
        self, lines: Iterable[Edge] = (), arrows: Iterable[Edge] = (), vertices: Iterable[Name] = ()
    ) -> None:
        lines, arrows = _pairs(lines), _pairs(arrows, are_ordered=True)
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
            self.topological_order()  # Refuses a directed cycle.

    def _join(
        self,
        edges: list[Edge],
        sign: str,
        reverse: str,
        forwards: list[list[int]],
        backwards: list[list[int]],
        joined: dict[tuple[int, int], str],
    ) -> tuple[Edge, ...]:
        """Enter edges of one kind at both their ends, and return them without repeats.

        `joined` has the sign, such as "->", between each two positions that have an edge so far.
        """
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
                raise Error(
                    f"There are two edges on one pair, {both}; keep one, or make it a line."
                )
        return tuple(kept)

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

    @cached_property
    def adjacent(self) -> list[set[int]]:
        """The positions adjacent to each position, whatever the kind of edge."""
        return [{*one, *two, *three} for one, two, three in zip(*self.adjacency, strict=True)]

    @cached_property
    def masks(self) -> tuple[int, ...]:
        """Each vertex's adjacent vertices as a bit mask, whatever the kind of edge."""
        return tuple(map(mask_of, self.adjacent))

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
        if isinstance(names, dict) and any(map(is_flag, names.values())):
            raise Error(_MASK)
        names = list(_collection(names))
        found = list(dict.fromkeys(map(self.position, names)))
        # Python takes False and True for the names 0 and 1.
        if found and is_flag(names[0]) and not is_flag(self.vertices[found[0]]):
            raise Error(_MASK)
        if len(names) == len(self.vertices) > 2 and set(names) <= {0, 1}:
            raise Error(_MASK)
        return found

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
        if isinstance(names, set | frozenset):
            raise Error("A set has no order; give a path as a list of its vertices.")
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


def _collection(names: Iterable[Name]) -> Iterable[Name]:
    if isinstance(names, str) or not hasattr(names, "__iter__"):
        raise Error(f"Expected a collection of names; write [{quoted(names)}] for a single one.")
    return names


def _pairs(edges: Iterable[Edge], are_ordered: bool = False) -> list[Edge]:
    if isinstance(edges, str) or not hasattr(edges, "__iter__"):
        raise _not_pairs(edges)
    pairs = []
    for edge in edges:
        try:
            u, v = edge
        except (TypeError, ValueError):
            raise _not_pairs(edge) from None
        if isinstance(edge, str | dict):
            raise _not_pairs(edge)
        if are_ordered and isinstance(edge, set | frozenset):
            raise Error(f"The set {quoted(edge)} has no direction; give an arrow as (tail, head).")
        pairs.append((u, v))
    return pairs


def _not_pairs(given: object) -> Error:
    return Error(f"Give edges as pairs, such as [('a', 'b')], not {quoted(given)}.")
