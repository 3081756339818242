"""Sources of answers to "is u independent of v given S?". Variables are positions in `names`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import chain, combinations, product
from math import comb

from exactpaths.errors import Error, Limit, quoted
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.separation import open_route, spread
from exactpaths.progress import track

Pair = tuple[int, int]
Blankets = Mapping[int, Set[int]]

QUESTIONS = Limit(
    "number of independence questions that this recovery may need",
    500_000,
    "they double with each variable in a Markov blanket, so use fewer variables",
)
_SMALLER = "recover a part of the graph, or hide fewer variables"
LINKS = Limit("number of observed pairs that are dependent given the rest", 1_000_000, _SMALLER)
SEARCHES = Limit(
    "product of the graph's size and the number of pairs to search", 200_000_000, _SMALLER
)


class Source(ABC):
    """Answers that are taken to be the separations of some chain graph."""

    caveat = ""
    """What a recovery from this source rests on."""

    def __init__(self, variables: Graph) -> None:
        self.variables = variables

    @abstractmethod
    def independent(self, u: int, v: int, given: Set[int]) -> bool: ...

    def blankets(self, among: Sequence[int]) -> Blankets:
        """For each variable, those that it depends on given all the rest."""
        QUESTIONS.check(comb(len(among), 2))
        blankets: dict[int, set[int]] = {v: set() for v in among}
        for u, v in combinations(among, 2):
            if not self.independent(u, v, blankets.keys() - {u, v}):
                blankets[u].add(v)
                blankets[v].add(u)
        return blankets

    def blanket(self, part: Sequence[int]) -> Iterable[int]:
        """The variables that some in `part` depend on given all the rest."""
        blankets = self.blankets(range(len(self.variables.vertices)))
        return {w for v in part for w in blankets[v]}

    def separators(self, blankets: Blankets) -> dict[Pair, Set[int]]:
        """A separator for each pair that has one and is dependent given all the rest.

        If a pair has a separator, it has one within the blanket of either end.
        """
        pools = {
            (u, v): sorted(min(blankets[u], blankets[v], key=len) - {u, v})
            for u, v in linked_pairs(blankets)
        }
        found: dict[Pair, Set[int]] = {}

        def search(sizes: range) -> None:
            left = {pair: pool for pair, pool in pools.items() if pair not in found}
            QUESTIONS.check(sum(comb(len(pool), k) for pool in left.values() for k in sizes))
            for pair, pool in track(left.items(), "Looking for separators"):
                subsets = (set(S) for k in sizes for S in combinations(pool, k))
                if (
                    S := next((S for S in subsets if self.independent(*pair, S)), None)
                ) is not None:
                    found[pair] = S

        # The pairs that small sets separate are left out of the estimate for the large ones.
        search(range(2))
        search(range(2, min(max(map(len, pools.values()), default=0), 64) + 1))
        return found

    def check_partition(self, A: Sequence[int], B: Sequence[int], C: Sequence[int]) -> None:
        """Refuses unless A is independent of B given C."""
        QUESTIONS.check(len(A) * len(B))
        for a, b in product(A, B):
            if not self.independent(a, b, set(C)):
                one, other = map(quoted, self.variables.names((a, b)))
                raise Error(
                    f"{one} depends on the hidden {other} given the other observed variables; "
                    f"observe {other}, or leave {one} out of the variables of interest."
                )


def linked_pairs(blankets: Blankets) -> list[Pair]:
    return [(u, v) for u, blanket in blankets.items() for v in sorted(blanket) if u < v]


class Answers(Source):
    """Your own test: `independent(x, y, given)` takes two names and a tuple of names."""

    caveat = "The guarantees hold if every answer was right."

    def __init__(
        self, names: Iterable[Name], independent: Callable[[Name, Name, tuple[Name, ...]], object]
    ) -> None:
        if not callable(independent):
            raise Error("Give a function independent(x, y, given) that returns True or False.")
        super().__init__(Graph(vertices=names))
        self._independent = independent

    def independent(self, u: int, v: int, given: Set[int]) -> bool:
        x, y = self.variables.names((u, v))
        answer = self._independent(x, y, self.variables.names(sorted(given)))
        # A p-value would otherwise pass for "independent".
        if answer not in (True, False):
            raise Error(f"The test returned {quoted(answer)}; it must return True or False.")
        return bool(answer)


class Separations(Source):
    """The separations of a known graph, in which no separator has to be searched for."""

    def independent(self, u: int, v: int, given: Set[int]) -> bool:
        return open_route(self.variables.adjacency, [u], [v], given) is None

    def blankets(self, among: Sequence[int]) -> Blankets:
        """Two variables are linked in the ancestral moral graph, directly or by hidden ones."""
        graph, observed = self.variables, set(among)
        neighbours, parents, _ = graph.adjacency
        ancestral = spread(among, neighbours, parents)
        # The parents of a component meet at a hidden hub, which spares joining each two of them.
        moral = [[w for w in near if w in ancestral] for near in graph.adjacent]
        for component in map(graph.positions, graph.components()):
            if component[0] in ancestral:
                hub = len(moral)
                moral.append(list({p for w in component for p in parents[w]}))
                for p in moral[hub]:
                    moral[p].append(hub)
        blankets, links = {}, 0
        for v in among:
            blankets[v] = observed.intersection(spread([v], moral, stop=observed)) - {v}
            links += len(blankets[v])
            LINKS.check(links // 2)
        return blankets

    def blanket(self, part: Sequence[int]) -> Iterable[int]:
        graph = self.variables
        return graph.positions(graph.markov_blanket(graph.names(part)))

    def separators(self, blankets: Blankets) -> dict[Pair, Set[int]]:
        """If any observed set separates a pair, its ancestors in the blanket of one end do."""
        graph = self.variables
        found: dict[Pair, Set[int]] = {}
        neighbours, parents, _ = graph.adjacency
        apart = [(u, v) for u, v in linked_pairs(blankets) if v not in graph.adjacent[u]]
        # A route down from a common ancestor, or from one end, is always open if it is hidden.
        above = {
            v: spread([v], neighbours, parents, stop=blankets).keys() for v in {*chain(*apart)}
        }
        hidden = {v: {w for w in above[v] if w not in blankets} for v in above}
        apart = [
            (u, v)
            for u, v in apart
            if u not in above[v] and v not in above[u] and hidden[u].isdisjoint(hidden[v])
        ]
        SEARCHES.check(len(apart) * (len(graph.vertices) + len(graph.lines) + len(graph.arrows)))
        for u, v in track(apart, "Looking for separators"):
            ancestors = spread([u, v], neighbours, parents)
            if self.independent(u, v, S := {w for w in blankets[u] if w in ancestors} - {v}):
                found[u, v] = S
        return found

    def check_partition(self, A: Sequence[int], B: Sequence[int], C: Sequence[int]) -> None:
        graph = self.variables
        if route := open_route(graph.adjacency, A, set(B), set(C)):
            first, last = map(quoted, graph.names((route[0], route[-1])))
            raise Error(
                "The other observed variables do not separate those of interest from the hidden "
                f"ones, as the route {graph.route_text(graph.names(route))} is open; "
                f"observe {last}, or leave {first} out of the variables of interest."
            )
