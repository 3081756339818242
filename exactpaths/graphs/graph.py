"""A graph of lines and arrows. Undirected graphs and DAGs are cases of it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import chain, combinations, pairwise
from typing import Any

from exactpaths.errors import Error, quoted, unknown
from exactpaths.graphs.paths import Path, mask_of, reachable

Name = Hashable
Edge = tuple[Name, Name]


class Graph:
    """An immutable graph over the user's names. Algorithms see positions in `vertices`."""

    def __init__(
        self, lines: Iterable[Edge] = (), arrows: Iterable[Edge] = (), vertices: Iterable[Name] = ()
    ) -> None:
        self.lines = tuple((u, v) for u, v in lines)
        self.arrows = tuple((u, v) for u, v in arrows)
        self.vertices = tuple(dict.fromkeys(chain(vertices, *self.lines, *self.arrows)))
        self._position = {name: i for i, name in enumerate(self.vertices)}

    @classmethod
    def from_networkx(cls, graph: Any) -> Graph:
        if graph.is_directed():
            return cls(arrows=graph.edges(), vertices=graph.nodes)
        return cls(lines=graph.edges(), vertices=graph.nodes)

    def to_networkx(self) -> Any:
        import networkx

        graph = networkx.Graph()
        graph.add_nodes_from(self.vertices)
        graph.add_edges_from(self.lines)
        return graph

    def position(self, name: Name) -> int:
        try:
            return self._position[name]
        except (KeyError, TypeError):
            raise unknown("vertex", name, self.vertices) from None

    def positions(self, names: Iterable[Name]) -> list[int]:
        """The positions of a collection of names, without repeats."""
        return list(dict.fromkeys(map(self.position, _collection(names))))

    def disjoint(self, *sets: Iterable[Name]) -> list[list[int]]:
        """The positions of each collection of names; collections that overlap are refused."""
        found = [self.positions(names) for names in sets]
        for one, other in combinations(found, 2):
            if shared := set(one) & set(other):
                name = quoted(self.vertices[min(shared)])
                raise Error(f"The sets overlap in {name}; they must be disjoint.")
        return found

    def path(self, names: Iterable[Name]) -> Path:
        """The positions along a path; anything that is no path is refused."""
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

    @cached_property
    def masks(self) -> tuple[int, ...]:
        """Each vertex's adjacent vertices as a bit mask, whatever the kind of edge."""
        masks = [0] * len(self.vertices)
        for edge in self.lines + self.arrows:
            u, v = map(self.position, edge)
            masks[u] |= 1 << v
            masks[v] |= 1 << u
        return tuple(masks)

    def induced(self, names: Iterable[Name]) -> Graph:
        kept = {self.vertices[v] for v in self.positions(names)}
        return Graph(
            [edge for edge in self.lines if kept.issuperset(edge)],
            [edge for edge in self.arrows if kept.issuperset(edge)],
            [name for name in self.vertices if name in kept],
        )

    def separated(self, X: Iterable[Name], Y: Iterable[Name], given: Iterable[Name] = ()) -> bool:
        start, end, blocked = map(mask_of, self.disjoint(X, Y, given))
        return not reachable(self.masks, start, ~blocked) & end


def _collection(names: Iterable[Name]) -> Iterable[Name]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise Error(f"Expected a collection of names; write [{quoted(names)}] for a single one.")
    return names
