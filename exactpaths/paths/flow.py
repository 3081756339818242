"""The net weight that all the paths between two vertices carry across each edge."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from exactpaths.exact import Exact
from exactpaths.graphs.paths import Masks, crossings, members
from exactpaths.matrices.definite import Definite, Entries, N, Value, Vertex
from exactpaths.paths import measures

Step = tuple[int, int]


class Crossing(NamedTuple):
    step: Step
    flow: Value
    share: Value | None


def edge_flow(K: Entries[N], x: int, y: int, u: Vertex, v: Vertex) -> N:
    """The weight of the x–y paths that step from u to v, less that of those from v to u."""
    Sigma = K.inverse_entry
    return -K.entry(u, v) * (Sigma(x, u) * Sigma(y, v) - Sigma(x, v) * Sigma(y, u))


def flows(K: Definite, x: int, y: int, measure: str, total: Value) -> list[Crossing]:
    """The flow across each edge that lies on an x–y path. A bridge carries the `total` itself."""

    def flow(M: Entries[N], u: Vertex, v: Vertex) -> Value:
        return M.value(edge_flow(M, x, y, u, v), measures.squared_scale(M, measure, x, y))

    def share(M: Entries[N], u: Vertex, v: Vertex) -> Value:
        return M.value(edge_flow(M, x, y, u, v) / M.inverse_entry(x, y))

    bridges, steps = _edges(K.support, x, y)
    steps = _directed(steps, lambda: K.values(flow, steps), x, y, total)
    shares = [None] * len(steps) if total == 0 else K.values(share, steps)
    found = map(Crossing, steps, K.values(flow, steps), shares)
    return _largest_first([*_whole(bridges, total, K), *found])


def between_groups(
    K: Definite,
    edges: Iterable[Crossing],
    group_of: Mapping[int, int],
    x: int,
    y: int,
    total: Value,
) -> list[Crossing]:
    """The flows in the graph whose vertices are the groups, of which x and y are two."""
    terms: defaultdict[Step, list[Value]] = defaultdict(list)
    neighbours = [0] * (max(group_of.values()) + 1)
    for (u, v), flow, _ in edges:
        a, b = group_of[u], group_of[v]
        if a != b:
            terms[a, b].append(flow)
            neighbours[a] |= 1 << b
            neighbours[b] |= 1 << a

    @cache
    def net(a: int, b: int) -> Value:
        return sum(terms[a, b]) - sum(terms[b, a]) if a < b else -net(b, a)

    x, y = group_of[x], group_of[y]
    bridges, steps = _edges(neighbours, x, y)
    steps = _directed(steps, lambda: [net(*step) for step in steps], x, y, total)
    found = [Crossing(s, net(*s), None if total == 0 else net(*s) / total) for s in steps]
    return _largest_first([*_whole(bridges, total, K), *found])


def _directed(
    steps: list[Step], values: Callable[[], list[Value]], x: int, y: int, total: Value
) -> list[Step]:
    """Away from x, into y, and elsewhere so that the flow has the total's sign, if it is known."""
    wrong = [False] * len(steps)
    if isinstance(total, Exact):
        opposite = 1 if total.sign() < 0 else -1
        wrong = [value.sign() == opposite for value in values()]
    return [
        (v, u) if v == x or u == y or (turn and u != x and v != y) else (u, v)
        for (u, v), turn in zip(steps, wrong, strict=True)
    ]


def _whole(bridges: list[Step], total: Value, K: Definite) -> list[Crossing]:
    return [Crossing(step, total, None if total == 0 else K.value(1)) for step in bridges]


def _largest_first(found: list[Crossing]) -> list[Crossing]:
    """By their doubles, since equal flows are common and proving them so would be slow."""
    if found and isinstance(found[0].flow, Exact):
        found.sort(key=lambda edge: -abs(float(edge.flow)))
    return found


def _edges(neighbours: Masks, x: int, y: int) -> tuple[list[Step], list[Step]]:
    """The edges on x–y paths: the bridges, pointing towards y, and the others with u < v."""
    bridges: list[Step] = []
    others: list[Step] = []
    for entry, exit, block in crossings(neighbours, x, y):
        if block.bit_count() == 2:
            bridges.append((entry, exit))
        else:
            later = ((u, neighbours[u] & block & -2 << u) for u in members(block))
            others += [(u, v) for u, mask in later for v in members(mask)]
    return bridges, others
