"""Chain graphs: every small one up to isomorphism, and random ones.

Giving each vertex a level makes a chain graph of a skeleton: an edge within a level is a line, and
any other points upwards. Every chain graph arises so. While they are enumerated, a graph is a bit
mask of ordered pairs, in which a line is both of its pairs.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import permutations, product
from math import factorial
from random import Random

from exactpaths.errors import Limit
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import Masks, mask_of, members
from exactpaths.instances.graphs import every_graph, gnp, numbered

ENUMERATED = Limit("number of vertices up to which chain graphs are enumerated", 6)

# Where a permutation of the vertices sends the bit of each ordered pair.
Relabelling = Sequence[int]


def chain_graphs(size: int) -> Iterator[tuple[Graph, int]]:
    """One graph of each isomorphism class, skeleton by skeleton, with the size of its class."""
    ENUMERATED.check(size)
    relabellings = [
        [1 << u * size + v for u, v in product(order, repeat=2)]
        for order in permutations(range(size))
    ]
    for graph in every_graph(size):
        skeleton = _encoded(graph.masks)
        _, symmetries = next(_classes([skeleton], relabellings))
        for code, fixing in _classes(_orientations(skeleton, size), symmetries):
            yield _decoded(code, size), factorial(size) // len(fixing)


def orientations(skeleton: Masks) -> Iterator[Graph]:
    """Every chain graph with this skeleton, on the vertices 0, 1, ..."""
    size = len(skeleton)
    ENUMERATED.check(size)
    return (_decoded(code, size) for code in sorted(_orientations(_encoded(skeleton), size)))


def random_orientation(skeleton: Graph, random: Random) -> Graph:
    """A chain graph with this skeleton, anywhere from undirected to a DAG."""
    levels = random.randint(1, 2 * len(skeleton.vertices) + 1)
    levels = random.choice([levels, min(levels, random.randint(2, 4))])
    return _levelled(skeleton, {v: random.randrange(levels) for v in skeleton.vertices})


def nearby_orientation(graph: Graph, random: Random) -> Graph:
    """The graph with one end of an edge moved to another level, which often keeps it equivalent."""
    level = {v: 2 * i for i, part in enumerate(graph.components()) for v in part}
    if edges := graph.lines + graph.arrows:
        u, v = random.sample(random.choice(edges), 2)
        level[u] = level[v] + random.choice([-1, 0, 1])
    return _levelled(graph, level)


def random_levels(size: int, on: str, random: Random) -> tuple[float, ...]:
    """Levels for `levelled` that give a DAG, a chain graph or an undirected graph."""
    if on == "undirected":
        return (0,) * size
    if on == "dag" or random.random() < 0.15:
        return tuple(random.sample(range(size), size))
    count = random.choice([random.randint(1, size), random.randint(2, 3)])
    return tuple(random.randrange(count) for _ in range(size))


def levelled(edges: Iterable[Sequence[int]], levels: Sequence[float]) -> Graph:
    """The chain graph on 0, 1, ... with these edges, each listed once and in order."""
    return _levelled(numbered(len(levels), edges), dict(enumerate(levels)))


def _levelled(skeleton: Graph, level: Mapping[Name, float]) -> Graph:
    edges = skeleton.lines + skeleton.arrows
    upwards = [(u, v) if level[u] <= level[v] else (v, u) for u, v in edges]
    return Graph(
        [(u, v) for u, v in upwards if level[u] == level[v]],
        [(u, v) for u, v in upwards if level[u] < level[v]],
        skeleton.vertices,
    )


def random_chain_graph(size: int, density: float, random: Random) -> Graph:
    """Each pair is adjacent with probability `density`."""
    return random_orientation(gnp(size, density, random), random)


def _classes(
    codes: Iterable[int], group: Sequence[Relabelling]
) -> Iterator[tuple[int, list[Relabelling]]]:
    """One graph of each orbit, with the relabellings that fix it."""
    seen: set[int] = set()
    for code in sorted(codes, key=lambda code: (code.bit_count(), code)):
        if code not in seen:
            pairs = members(code)
            images = [sum(map(relabelling.__getitem__, pairs)) for relabelling in group]
            seen.update(images)
            yield code, [each for each, image in zip(group, images, strict=True) if image == code]


def _orientations(skeleton: int, size: int) -> set[int]:
    return {skeleton & upwards for upwards in _levellings(size)}


@cache
def _levellings(size: int) -> list[int]:
    """For each way to put the vertices on levels, the pairs that do not point downwards."""
    pairs = list(permutations(range(size), 2))
    return [
        mask_of(u * size + v for u, v in pairs if level[u] <= level[v])
        for level in product(range(size), repeat=size)
        if len(set(level)) == max(level, default=-1) + 1
    ]


def _encoded(skeleton: Masks) -> int:
    return sum(mask << u * len(skeleton) for u, mask in enumerate(skeleton))


def _decoded(code: int, size: int) -> Graph:
    pairs = [divmod(bit, size) for bit in members(code)]
    return Graph(
        [(u, v) for u, v in pairs if u < v and code >> v * size + u & 1],
        [(u, v) for u, v in pairs if not code >> v * size + u & 1],
        range(size),
    )
