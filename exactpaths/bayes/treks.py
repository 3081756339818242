"""Wright's decomposition of a covariance over the treks of a DAG.

A trek is a path x ← ... ← source → ... → y. Its weight is the variance of the source times the
coefficients along it. Treks are found by always stepping up from the end that comes later in a
topological order: the two sides then meet only at the source.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from exactpaths.bayes.results import Rows, counted
from exactpaths.errors import Error, Limit, whole_number
from exactpaths.exact import Exact
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import Path
from exactpaths.matrices.definite import Value
from exactpaths.paths import measures
from exactpaths.tables import cell_text, to_json

if TYPE_CHECKING:
    from exactpaths.bayes.network import BayesianNetwork

TREKS = Limit("number of treks", 20_000, "keep to the short ones with max_edges")
STATES = Limit("number of steps in counting treks", 2_000_000, "use a lower max_edges")

# The two ends, and how many more edges may be taken, if that is limited.
State = tuple[int, int, int | None]


class Trek(NamedTuple):
    path: tuple[Name, ...]
    source: Name
    weight: Value


class Treks(Rows[Trek]):
    """Strongest first if the weights are numbers; `remainder` is what they leave of `total`."""

    def __init__(self, treks: list[Trek], total: Value, remainder: Value, title: str) -> None:
        note = f"Total {cell_text(total)}; remainder {cell_text(remainder)}."
        super().__init__(Trek._fields, treks, title, note)
        self.total, self.remainder = total, remainder

    def to_json(self) -> Any:
        sums = to_json({"total": self.total, "remainder": self.remainder})
        return {**sums, "treks": super().to_json()}


def treks(network: BayesianNetwork, x: Name, y: Name, measure: str, max_edges: object) -> Treks:
    dag, K = network.dag, network.K
    start, end = dag.position(x), dag.position(y)
    if start == end:
        raise Error("A trek joins two different nodes.")
    budget = None if max_edges is None else whole_number("greatest number of edges", max_edges, 1)
    square = measures.squared_scale(K, measure, start, end)
    total = K.inverse_entry(start, end)
    variance = cache(lambda v: K.inverse_entry(v, v))
    slope = cache(lambda u, v: K.scalar(network.direct_effect(*dag.names([u, v]))))
    found, rest = [], total
    for left, right in trek_sides(dag, start, end, budget):
        product = K.scalar(1)
        for side in left, right:
            for v, u in pairwise(side):
                product *= slope(u, v)
        weight = product * variance(left[-1])
        rest -= weight
        path = dag.names([*left, *reversed(right[:-1])])
        found.append(Trek(path, dag.vertices[left[-1]], K.value(weight, square)))
    found.sort(key=lambda trek: len(trek.path))
    if isinstance(K.value(total), Exact):
        found.sort(key=lambda trek: abs(trek.weight), reverse=True)
    title = f"The {measure} of {x} and {y} over {counted(len(found), 'trek')}"
    return Treks(found, K.value(total, square), K.value(rest, square), title)


def trek_sides(dag: Graph, x: int, y: int, budget: int | None) -> Iterator[tuple[Path, Path]]:
    """Each trek as its two sides, from x and from y up to the source."""
    rank = {v: i for i, v in enumerate(dag.positions(dag.topological_order()))}

    def steps(u: int, v: int, left: int | None) -> list[State]:
        if u == v or left == 0:
            return []
        left = None if left is None else left - 1
        if rank[u] > rank[v]:
            return [(parent, v, left) for parent in dag.adjacency.parents[u]]
        return [(u, parent, left) for parent in dag.adjacency.parents[v]]

    first = (x, y, budget)
    reached, seen, work = [first], {first}, 0
    for state in reached:
        following = steps(*state)
        STATES.check(work := work + len(following))
        reached += set(following) - seen
        seen.update(following)
    ways: dict[State, int] = {}
    for state in sorted(reached, key=lambda state: rank[state[0]] + rank[state[1]]):
        ways[state] = (state[0] == state[1]) + sum(ways[step] for step in steps(*state))
    TREKS.check(ways[first])

    stack: list[tuple[Path, Path, int | None]] = [((x,), (y,), budget)]
    while stack:
        one, other, left = stack.pop()
        if one[-1] == other[-1]:
            yield one, other
        for u, v, remaining in filter(ways.get, steps(one[-1], other[-1], left)):
            sides = (one, (*other, v)) if u == one[-1] else ((*one, u), other)
            stack.append((*sides, remaining))
