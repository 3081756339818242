"""The net weight that all the paths between two vertices carry across each edge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from exactpaths.exact import Exact
from exactpaths.graphs.paths import Masks, crossings, members
from exactpaths.matrices.batch import Batch
from exactpaths.matrices.definite import Definite, Entries, N, R, V, Value
from exactpaths.matrices.floating import Array, adjacency
from exactpaths.paths import measures

# Among so few edges, exact values show the zeros sooner than the graph does.
_FEW_EDGES = 30


class Flows(NamedTuple):
    """Edges from their tails to their heads, in four columns. Numbers come largest first."""

    tails: list[int]
    heads: list[int]
    flows: Sequence[Value]
    shares: Sequence[Value | None]


def edge_flow(K: Entries[V, R, N], x: int, y: int, u: V, v: V) -> N:
    """The weight of the x–y paths that step from u to v, less that of those from v to u."""
    Sigma = K.inverse_entry
    return -K.entry(u, v) * (Sigma(x, u) * Sigma(y, v) - Sigma(x, v) * Sigma(y, u))


def flows(K: Definite, x: int, y: int, measure: str, total: Value) -> Flows:
    """The flow across each edge that lies on an x–y path. A bridge carries the `total` itself."""

    def flow(M: Entries[V, R, N], u: V, v: V) -> R:
        return M.value(edge_flow(M, x, y, u, v), measures.squared_scale(M, measure, x, y))

    def share(M: Entries[V, R, N], u: V, v: V) -> R:
        return M.value(edge_flow(M, x, y, u, v) / M.inverse_entry(x, y))

    bridges, u, v = _edges(K.support, x, y)
    is_idle = K.vanishing(x, y, u, v) if len(u) > _FEW_EDGES else np.zeros(len(u), bool)
    idle = u[is_idle], v[is_idle]
    u, v = u[~is_idle], v[~is_idle]
    sizes, signs = np.zeros(len(u)), np.zeros(len(u))
    if isinstance(total, Exact):
        sizes = K.close_doubles_at(flow, u, v)
        signs, tiny = np.sign(sizes), np.flatnonzero(sizes == 0)
        signs[tiny] = [value.sign() for value in K.values(flow, u[tiny], v[tiny])]
    order = _largest_first(sizes)
    u, v = _directed(u[order], v[order], signs[order], x, y, total)
    shares = [None] * len(u) if total == 0 else K.values(share, u, v)
    found = Flows(u.tolist(), v.tolist(), K.values(flow, u, v), shares)
    found = _with_bridges(K, found, sizes[order], bridges, total) if bridges else found
    return _with_idle(K, found, *idle, x, y, total) if is_idle.any() else found


def between_groups(
    K: Definite, edges: Flows, group_of: Mapping[int, int], x: int, y: int, total: Value
) -> Flows:
    """The flows in the graph whose vertices are the groups, of which x and y are two."""
    places: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    neighbours = [0] * (max(group_of.values()) + 1)
    for i, (tail, head) in enumerate(zip(edges.tails, edges.heads, strict=True)):
        a, b = group_of[tail], group_of[head]
        if a != b:
            places[a, b].append(i)
            neighbours[a] |= 1 << b
            neighbours[b] |= 1 << a

    def carried(a: int, b: int) -> Value:
        if isinstance(edges.flows, Batch) and places[a, b]:
            return edges.flows.total(places[a, b])
        return sum(edges.flows[i] for i in places[a, b])

    x, y = group_of[x], group_of[y]
    bridges, u, v = _edges(neighbours, x, y)
    nets = [carried(a, b) - carried(b, a) for a, b in zip(u, v, strict=True)]
    sizes, signs = np.zeros(len(u)), np.zeros(len(u))
    if isinstance(total, Exact):
        sizes, signs = np.array(list(map(float, nets))), np.array([net.sign() for net in nets])
    tails, heads = _directed(u, v, signs, x, y, total)
    nets = [net if is_kept else -net for net, is_kept in zip(nets, tails == u, strict=True)]
    shares = [None if total == 0 else net / total for net in nets]
    found = Flows(tails.tolist(), heads.tolist(), nets, shares)
    return _with_bridges(K, found, sizes, bridges, total)


def _directed(
    u: Array, v: Array, signs: Array, x: int, y: int, total: Value
) -> tuple[Array, Array]:
    """Away from x, into y, and elsewhere so that the flow has the total's sign, if it is known."""
    opposite = 1 if isinstance(total, Exact) and total.sign() < 0 else -1
    is_turned = (v == x) | (u == y) | ((signs == opposite) & (u != x) & (v != y))
    return np.where(is_turned, v, u), np.where(is_turned, u, v)


def _with_bridges(
    K: Definite, others: Flows, sizes: Array, bridges: list[tuple[int, int]], total: Value
) -> Flows:
    share = None if total == 0 else K.value(1)
    rows = [*((*bridge, total, share) for bridge in bridges), *zip(*others, strict=True)]
    size = float(total) if isinstance(total, Exact) else 0
    order = _largest_first(np.append([size] * len(bridges), sizes)).tolist()
    return Flows(*([rows[i][column] for i in order] for column in range(4)))


def _with_idle(
    K: Definite, others: Flows, u: Array, v: Array, x: int, y: int, total: Value
) -> Flows:
    tails, heads = _directed(u, v, np.zeros(len(u)), x, y, total)
    zeros = [K.value(0)] * len(tails)
    shares = [None] * len(tails) if total == 0 else zeros
    ends = others.tails + tails.tolist(), others.heads + heads.tolist()
    return Flows(*ends, [*others.flows, *zeros], [*others.shares, *shares])


def _largest_first(sizes: Array) -> Array:
    """By doubles, since equal flows are common and proving them so would be slow."""
    return np.argsort(-np.abs(sizes), kind="stable")


def _edges(neighbours: Masks, x: int, y: int) -> tuple[list[tuple[int, int]], Array, Array]:
    """The edges on x–y paths: the bridges, pointing towards y, and the ends u < v of the others."""
    bridges, others = [], [np.zeros((0, 2), int)]
    joined = adjacency(neighbours)
    for entry, exit, block in crossings(neighbours, x, y):
        if block.bit_count() == 2:
            bridges.append((entry, exit))
        else:
            inside = np.array(members(block))
            others.append(inside[np.argwhere(np.triu(joined[np.ix_(inside, inside)]))])
    u, v = np.concatenate(others).T
    return bridges, u, v
