"""Paths of an undirected graph. Vertices are 0, 1, ... and a set of them is a bit mask."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

Masks = Sequence[int]
Path = tuple[int, ...]


def mask_of(vertices: Iterable[int]) -> int:
    mask = 0
    for v in vertices:
        mask |= 1 << v
    return mask


def members(mask: int) -> list[int]:
    found = []
    while mask:
        low = mask & -mask
        found.append(low.bit_length() - 1)
        mask ^= low
    return found


def reachable(neighbours: Masks, start: int, within: int = -1) -> int:
    """The vertices that walks inside `within` reach from the set `start`, which they include."""
    seen = frontier = start
    while frontier:
        low = frontier & -frontier
        new = neighbours[low.bit_length() - 1] & within & ~seen
        seen |= new
        frontier ^= low | new
    return seen


def components(neighbours: Masks, within: int) -> Iterator[int]:
    while within:
        component = reachable(neighbours, within & -within, within)
        yield component
        within ^= component


def simple_paths(neighbours: Masks, x: int, y: int, within: int = -1) -> Iterator[Path]:
    """The x–y paths of at least one edge inside `within`. No dead end is entered."""
    if x == y or not within >> x & within >> y & 1:
        return
    stack: list[tuple[Path, int]] = [((x,), within & ~(1 << x))]
    while stack:
        path, free = stack.pop()
        if path[-1] == y:
            yield path
            continue
        free = reachable(neighbours, 1 << y, free)
        for v in reversed(members(neighbours[path[-1]] & free)):
            stack.append(((*path, v), free ^ 1 << v))


def is_path(neighbours: Masks, path: Sequence[int]) -> bool:
    distinct = len(set(path)) == len(path) > 1
    return distinct and all(neighbours[u] >> v & 1 for u, v in pairwise(path))


def is_chordless(neighbours: Masks, path: Sequence[int]) -> bool:
    on_path = mask_of(path)
    return sum((neighbours[v] & on_path).bit_count() for v in path) == 2 * (len(path) - 1)


def is_unique(neighbours: Masks, path: Sequence[int]) -> bool:
    """Whether no other path joins the ends of `path`."""
    return all(other == tuple(path) for other in simple_paths(neighbours, path[0], path[-1]))


def is_tree(neighbours: Masks) -> bool:
    size = len(neighbours)
    connected = reachable(neighbours, 1).bit_count() == size
    return connected and sum(mask.bit_count() for mask in neighbours) == 2 * (size - 1)


def balance(size: int, signs: Iterable[tuple[int, int, int]]) -> tuple[list[int], Path]:
    """Vertex signs whose products are the edge signs (u, v, ±1), or else a cycle that forbids them.

    One of the two results is empty.
    """
    around: list[list[tuple[int, int]]] = [[] for _ in range(size)]
    for u, v, sign in signs:
        around[u].append((v, sign))
        around[v].append((u, sign))
    signed, parent = [0] * size, list(range(size))
    for root in range(size):
        queue = [] if signed[root] else [root]
        signed[root] = signed[root] or 1
        for u in queue:
            for v, sign in around[u]:
                if not signed[v]:
                    signed[v], parent[v] = signed[u] * sign, u
                    queue.append(v)
                elif signed[v] != signed[u] * sign:
                    return [], _cycle(parent, u, v)
    return signed, ()


def _cycle(parent: list[int], u: int, v: int) -> Path:
    """The cycle that the edge u–v closes in a tree."""
    up = {u: 0}
    while parent[u] != u:
        u = parent[u]
        up[u] = len(up)
    down = []
    while v not in up:
        down.append(v)
        v = parent[v]
    return (*list(up)[: up[v] + 1], *reversed(down))
