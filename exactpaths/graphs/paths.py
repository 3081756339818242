"""Paths of an undirected graph. Vertices are 0, 1, ... and a set of them is a bit mask."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, pairwise

Masks = Sequence[int]
Path = tuple[int, ...]

_BITS = bytes.maketrans(b"01", b"\0\1")


def mask_of(vertices: Iterable[int]) -> int:
    mask = 0
    for v in vertices:
        mask |= 1 << v
    return mask


def members(mask: int) -> list[int]:
    """The vertices in a mask, in rising order."""
    if mask.bit_count() > 5 + mask.bit_length() // 16:  # Reading every digit is then quicker.
        return list(compress(count(), bin(mask)[:1:-1].encode().translate(_BITS)))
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


def simple_paths(
    neighbours: Masks, x: int, y: int, within: int = -1, max_edges: int | None = None
) -> Iterator[Path]:
    """The x–y paths of at least one edge inside `within`, in lexicographic order.

    No dead end is entered.
    """
    most = len(neighbours) if max_edges is None else max_edges
    if x == y or most < 1 or not within >> x & within >> y & 1:
        return
    stack: list[tuple[Path, int]] = [((x,), within & ~(1 << x))]
    while stack:
        path, free = stack.pop()
        if path[-1] == y:
            yield path
            continue
        # A vertex is entered only if a way leads on from it, so a lone way needs no check.
        if len(path) == 1 or (neighbours[path[-1]] & free).bit_count() > 1:
            free = ball(neighbours, 1 << y, most - len(path), free)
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


def ball(neighbours: Masks, centre: int, radius: int, within: int = -1) -> int:
    """The vertices that at most `radius` edges inside `within` lead to from the set `centre`."""
    seen = frontier = centre
    while frontier and radius:
        around = 0
        while frontier:
            low = frontier & -frontier
            around |= neighbours[low.bit_length() - 1]
            frontier ^= low
        frontier = around & within & ~seen
        seen |= frontier
        radius -= 1
    return seen


def distance(neighbours: Masks, x: int, y: int) -> int:
    """The number of edges of a shortest path between two connected vertices."""
    seen, frontier, edges = 0, 1 << x, 0
    while not frontier >> y & 1:
        seen |= frontier
        frontier, edges = ball(neighbours, frontier, 1) & ~seen, edges + 1
    return edges


def blocks(neighbours: Masks, root: int) -> Iterator[tuple[int, int]]:
    """The blocks of the root's component, each after all that hang from it.

    Each comes as its vertex nearest to the root and the mask of all its vertices.
    """
    # A frame holds a vertex, its ancestors, its subtree's open vertices and their neighbours.
    stack, seen = [[root, 0, 1 << root, neighbours[root]]], 1 << root
    while True:
        v, ancestors, below, around = stack[-1]
        if fresh := neighbours[v] & ~seen:
            low = fresh & -fresh
            child = low.bit_length() - 1
            stack.append([child, ancestors | 1 << v, low, neighbours[child]])
            seen |= low
            continue
        stack.pop()
        if not stack:
            return
        parent = stack[-1]
        if around & parent[1]:
            parent[2] |= below
            parent[3] |= around
        else:
            yield parent[0], below | 1 << parent[0]


def crossings(neighbours: Masks, x: int, y: int) -> list[tuple[int, int, int]]:
    """The blocks that every x–y path crosses, in order, as (entry, exit, mask of the block)."""
    found = []
    for nearest, block in blocks(neighbours, y):
        if x != nearest and block >> x & 1:
            found.append((x, nearest, block))
            x = nearest
    return found
