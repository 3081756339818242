"""Wright's decomposition of a covariance over the treks of a DAG.

A trek is a path x ← ... ← source → ... → y. Its weight is the variance of the source times the
coefficients along it. Treks are found by always stepping up from the end that comes later in a
topological order: the two sides then meet only at the source.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from math import prod
from typing import NamedTuple

from exactpaths.bayes.regression import Regression
from exactpaths.errors import Error, Limit, whole_number
from exactpaths.exact import Exact
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import Path
from exactpaths.matrices.definite import Definite, Value
from exactpaths.paths import measures
from exactpaths.tables import Rows, Table, cell_text, counted, headings
from exactpaths.weights.origin import Scope

TREKS = Limit("number of treks", 20_000, "keep to the short ones with max_edges (--max-edges)")
STATES = Limit("number of steps in counting treks", 2_000_000, "lower max_edges (--max-edges)")

# The two ends, and how many more edges may be taken, if that is limited.
State = tuple[int, int, int | None]


class Trek(NamedTuple):
    """A path x ← ... ← source → ... → y, with its weight.

    Examples
    --------
    >>> ep.BayesianNetwork("a->b", {("a", "b"): 2}).treks("a", "b")[0]
    Trek(path=('a', 'b'), source='a', weight=Exact(2))
    """

    path: tuple[Name, ...]
    source: Name
    weight: Value


class Treks(Rows[Trek]):
    """The treks of two nodes, strongest first if the weights are numbers.

    `BayesianNetwork.treks` makes it.

    Attributes
    ----------
    total
        The association of the two nodes.
    remainder
        What the listed treks leave of it.
    title
        What the total is, in words.

    Examples
    --------
    >>> network = ep.BayesianNetwork("a->b->c, a->c", {("a", "b"): 2, ("b", "c"): 3, ("a", "c"): 1})
    >>> found = network.treks("a", "c", top=1)
    >>> found.total, found.remainder
    (Exact(7), Exact(1))
    """

    def __init__(
        self, treks: list[Trek], total: Value, remainder: Value, title: str, scope: Scope
    ) -> None:
        super().__init__(treks)
        self.total, self.remainder, self.title, self._scope = total, remainder, title, scope

    def table(self) -> Table:
        note = f"Total {cell_text(self.total)}; remainder {cell_text(self.remainder)}."
        facts = {"total": self.total, "remainder": self.remainder, **self._scope.facts}
        columns = headings(*Trek._fields)
        return Table(columns, self._rows, self.title, [note], name="treks", facts=facts)


def treks(
    dag: Graph,
    nodes: Mapping[Name, Regression],
    K: Definite,
    x: Name,
    y: Name,
    scope: Scope,
    top: object,
) -> Treks:
    measure, max_edges = scope.measure, scope.max_edges
    assert measure is not None
    start, end = dag.lookup.position(x), dag.lookup.position(y)
    if start == end:
        raise Error("A trek joins two different nodes.")
    budget = None if max_edges is None else whole_number("greatest number of edges", max_edges, 1)
    slope = cache(lambda u, v: K.scalar(nodes[dag.vertices[v]].coefficients[dag.vertices[u]]))
    M = K.digits_first
    variance = cache(lambda v: M.inverse_entry(v, v))
    square, total = measures.squared_scale(M, measure, start, end), M.inverse_entry(start, end)
    weighed = []
    for left, right in trek_sides(dag, start, end, budget):
        slopes = prod(slope(u, v) for side in (left, right) for v, u in pairwise(side))
        weight, path = variance(left[-1]) * slopes, dag.names([*left, *reversed(right[:-1])])
        weighed.append((Trek(path, dag.vertices[left[-1]], M.value(weight, square)), weight))
    weighed.sort(key=lambda each: len(each[0].path))
    if isinstance(M.value(total), Exact):
        weighed.sort(key=lambda each: abs(each[0].weight), reverse=True)
    elif top is not None:
        raise Error("The strongest treks depend on the values of the symbols; leave out top.")
    every = counted(len(weighed), "trek")
    if top is not None and (count := whole_number("value of top", top)) < len(weighed):
        every = f"the strongest {count} of {every}"
        del weighed[count:]
    found, rest = [trek for trek, _ in weighed], total - sum(weight for _, weight in weighed)
    kind = "inflated correlation" if measure == "inflated" else measure
    limit = "" if budget is None else f" of up to {counted(budget, 'arc')}"
    title = f"The {kind} of {x} and {y}{scope.condition} in the model, over {every}{limit}"
    return Treks(found, M.value(total, square), M.value(rest, square), title, scope)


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
