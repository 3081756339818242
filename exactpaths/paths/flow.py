"""The net weight that all the paths between two vertices carry across each edge."""

from collections.abc import Mapping

from exactpaths.graphs.paths import Masks, crossings, members
from exactpaths.matrices.definite import Definite, Entries, Scalar, Value, Vertex
from exactpaths.paths import measures

Step = tuple[int, int]


def edge_flow(K: Entries, x: int, y: int, u: Vertex, v: Vertex) -> Scalar:
    """The weight of the x–y paths that step from u to v, less that of those from v to u."""
    Sigma = K.inverse_entry
    return -K.entry(u, v) * (Sigma(x, u) * Sigma(y, v) - Sigma(x, v) * Sigma(y, u))


def flows(K: Definite, x: int, y: int, measure: str, total: Value) -> dict[Step, Value]:
    """The flow across each edge that lies on an x–y path. A bridge carries the `total` itself."""

    def flow(M: Entries, u: Vertex, v: Vertex) -> Value:
        return M.value(edge_flow(M, x, y, u, v), measures.squared_scale(M, measure, x, y))

    bridges, others = _edges(K.support, x, y)
    return dict.fromkeys(bridges, total) | dict(zip(others, K.values(flow, others), strict=True))


def between_groups(
    flow: Mapping[Step, Value], group_of: Mapping[int, int], x: int, y: int, total: Value
) -> dict[Step, Value]:
    """The flows in the graph whose vertices are the groups, of which x and y are two."""
    crossing: dict[Step, list[Value]] = {}
    neighbours = [0] * (max(group_of.values()) + 1)
    for (u, v), value in flow.items():
        a, b = group_of[u], group_of[v]
        if a != b:
            crossing.setdefault((min(a, b), max(a, b)), []).append(value if a < b else -value)
            neighbours[a] |= 1 << b
            neighbours[b] |= 1 << a
    bridges, others = _edges(neighbours, group_of[x], group_of[y])
    return dict.fromkeys(bridges, total) | {step: sum(crossing[step]) for step in others}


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
