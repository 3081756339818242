"""The arcs that every DAG of an equivalence class shares: the directed part of a CPDAG."""

from collections.abc import Sequence

from exactpaths.graphs.paths import members


def compelled(parents: Sequence[int], fixed: Sequence[int]) -> list[int]:
    """Each node's parents that are so in every equivalent DAG which keeps the `fixed` parents.

    V-structures and fixed arcs are directed first, and Meek's four rules do the rest.
    """
    adjacent = list(parents)
    arcs = [(u, v) for v, mask in enumerate(parents) for u in members(mask)]
    for u, v in arcs:
        adjacent[u] |= 1 << v
    into, out = [0] * len(parents), [0] * len(parents)

    def forced(u: int, v: int) -> bool:
        """Whether u → v is fixed or in a v-structure, or v → u would make one or close a cycle."""
        if fixed[v] >> u & 1 or parents[v] & ~adjacent[u] != 1 << u:
            return True
        if into[u] & ~adjacent[v] or out[u] & into[v]:
            return True
        beside = into[v] & adjacent[u]
        third = (beside & ~adjacent[w] != 1 << w for w in members(beside & ~parents[u]))
        fourth = (into[w] & adjacent[u] & ~adjacent[v] for w in members(beside))
        return any(third) or any(fourth)

    while True:
        undirected = []
        for u, v in arcs:
            if forced(u, v):
                into[v] |= 1 << u
                out[u] |= 1 << v
            else:
                undirected.append((u, v))
        if len(undirected) == len(arcs):
            return into
        arcs = undirected
