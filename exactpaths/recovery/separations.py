"""The separations of a known graph, in which no separator has to be searched for.

If any observed set separates two vertices, their observed ancestors do. Given those, only hidden
vertices can carry a path of the ancestral moral graph, so the searches stay among them.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from functools import cached_property

from exactpaths.errors import Error, Limit, quoted
from exactpaths.graphs import Graph, as_graph
from exactpaths.graphs.paths import components, mask_of, members
from exactpaths.graphs.separation import open_route, spread
from exactpaths.progress import track
from exactpaths.recovery.sources import OF_A_MODEL, Blankets, Margin, Source, linked_pairs
from exactpaths.weights import Model
from exactpaths.weights.base import scope_of, separation_graph

_MORAL = "It is only a concentration graph, so an edge of a triangle may just join two parents."
_SMALLER = "recover a part of the graph, or hide fewer variables"
SIZE = Limit(
    "number of vertices times that of hidden ancestors and components with several parents",
    1_000_000_000,
    _SMALLER,
)
LINKS = Limit("number of observed pairs that are dependent given the rest", 1_000_000, _SMALLER)
STEPS = Limit("number of steps in the searches of a recovery from a graph", 8_000_000, _SMALLER)


class Separations(Source):
    """A source that reads independences off a known chain graph.

    Parameters
    ----------
    graph
        A `Graph`, text such as "a -> b -- c", or a model, whose graph or DAG is used.

    Examples
    --------
    >>> ep.recover(ep.recovery.Separations("a -> c <- b")).complexes()
    [('a', 'c', 'b')]
    """

    may_be_moral = False
    """Whether the graph is only the pattern of a model's K, and not one that it was built on."""

    def __init__(self, graph: object) -> None:
        if isinstance(graph, Model):
            self.caveat, self.scope = OF_A_MODEL, scope_of(graph, None)
            self.may_be_moral = not hasattr(graph, "dag") and graph.origin.observed is None
            self.caveat += f" {_MORAL}" if self.may_be_moral else ""
            graph = separation_graph(graph)
        super().__init__(as_graph(graph))

    def independent(self, u: int, v: int, given: Set[int]) -> bool:
        return open_route(self.variables.adjacency, [u], [v], given) is None

    def blanket(self, part: Sequence[int]) -> Iterable[int]:
        graph = self.variables
        return graph.positions(graph.markov_blanket(graph.names(part)))

    def margin(self, observed: Sequence[int]) -> Margin:
        graph = self.variables
        hidden = _Hidden(graph, set(observed))
        blankets = hidden.blankets()
        apart = [(u, v) for u, v in linked_pairs(blankets) if v not in graph.adjacent[u]]
        separable = [
            (u, v) for u, v in track(apart, "Looking for separators") if not hidden.links(u, v, u)
        ]
        return Margin(blankets, separable, hidden.links)

    def check_partition(self, A: Sequence[int], B: Sequence[int], C: Sequence[int]) -> None:
        graph = self.variables
        if route := open_route(graph.adjacency, A, set(B), set(C)):
            first, last = map(quoted, graph.names((route[0], route[-1])))
            raise Error(
                "The other observed variables do not separate those of interest from the hidden "
                f"ones, as the route {graph.route_text(graph.names(route))} is open; "
                f"observe {last}, or leave {first} out of the variables of interest."
            )


class _Hidden:
    """The hidden nodes of the ancestral moral graph, each as a bit of a mask.

    The parents of a component meet at a hidden hub, which spares joining each two of them.
    """

    def __init__(self, graph: Graph, observed: set[int]) -> None:
        self.graph, self.observed, self.steps = graph, observed, 0
        neighbours, parents, _ = graph.adjacency
        ancestral = spread(observed, neighbours, parents)
        self.families = [(part, tails) for part, tails in graph.families if part[0] in ancestral]
        hidden = [v for v in ancestral if v not in observed]
        hubs = [(part[0], tails) for part, tails in self.families if len(tails) > 1]
        # For each node: the vertex with which it enters an ancestral set, and its neighbours.
        nodes = [*((v, graph.adjacent[v]) for v in hidden), *hubs]
        SIZE.check(len(graph.vertices) * len(nodes))
        self.owned, self.near = [0] * len(neighbours), [0] * len(neighbours)
        for node, (owner, around) in enumerate(nodes):
            self.owned[owner] |= 1 << node
            for v in around:
                self.near[v] |= 1 << node
        node_of = {v: node for node, v in enumerate(hidden)}
        self.moral = [self.near[v] for v in hidden]
        self.moral += [mask_of(node_of[p] for p in tails if p in node_of) for _, tails in hubs]
        self.around = [around for _, around in nodes]

    def blankets(self) -> Blankets:
        """Two variables are linked by an edge, or by touching one piece of the hidden nodes."""
        blankets = {v: self.observed & self.graph.adjacent[v] for v in sorted(self.observed)}
        links = sum(map(len, blankets.values()))
        for piece in components(self.moral, (1 << len(self.moral)) - 1):
            border = {v for node in members(piece) for v in self.around[node] if v in blankets}
            for v in border:
                new = border.difference(blankets[v], [v])
                blankets[v] |= new
                links += len(new)
                LINKS.check(links // 2)
        return blankets

    @cached_property
    def above(self) -> dict[int, int]:
        """The nodes in the moral graph of each vertex's ancestral set."""
        above: dict[int, int] = {}
        for component, parents in self.families:
            nodes = sum(self.owned[v] for v in component)
            for p in parents:
                nodes |= above[p]
            above |= dict.fromkeys(component, nodes)
        return above

    def links(self, u: int, v: int, w: int) -> bool:
        """Whether hidden nodes join u to v in the moral graph of the ancestors of u, v and w."""
        within = self.above[u] | self.above[v] | self.above[w]
        frontier, its_frontier = self.near[u] & within, self.near[v] & within
        unseen, its_unseen = within ^ frontier, within ^ its_frontier
        have_met, steps = bool(frontier & its_frontier), 1
        # The searches from the two ends take turns, so both stop when the smaller one runs out.
        while frontier and its_frontier and not have_met:
            node = frontier.bit_length() - 1
            new = self.moral[node] & unseen
            have_met = new & its_unseen != new
            unseen, its_unseen = its_unseen, unseen ^ new
            frontier, its_frontier = its_frontier, frontier ^ 1 << node | new
            steps += 1
        self.steps += steps
        STEPS.check(self.steps)
        return have_met
