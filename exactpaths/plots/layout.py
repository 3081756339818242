"""Where the vertices of a graph go."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import fast_sugiyama
import numpy as np
from numpy.typing import NDArray

from exactpaths.errors import Limit
from exactpaths.graphs import Edge, Name

Array = NDArray[np.float64]
Point = tuple[float, float]
Positions = dict[Name, Point]

DRAWN_VERTICES = Limit("number of vertices in a picture", 1_500, "use a part of the network")

# In inches: the room between two labels in a layer, and the room of an arrow that passes through.
_LABEL_GAP, _LANE = 0.14, 0.06


def circle(vertices: Sequence[Name]) -> Positions:
    """Clockwise from the top."""
    angles = np.linspace(0, 2 * np.pi, len(vertices), endpoint=False)
    return {name: (np.sin(a), np.cos(a)) for name, a in zip(vertices, angles, strict=True)}


def springs(vertices: Sequence[Name], weights: Mapping[Edge, float]) -> Positions:
    """Strong edges are short. That matters most in a dense network, where all else is near."""
    power = 0.8 if len(weights) > 2 * len(vertices) else 0
    strongest = max(map(abs, weights.values()), default=0) or 1
    lengths = {edge: (abs(weight) / strongest + 0.02) ** -power for edge, weight in weights.items()}
    return _by_distances(vertices, lengths)


def _by_distances(vertices: Sequence[Name], lengths: Mapping[Edge, float]) -> Positions:
    """Positions whose distances follow those in the graph, whatever the order of the vertices.

    This is stress majorisation. NetworkX's force layout looks alike, but on 450 vertices it takes
    ten times as long and flings the loose ones far out.
    """
    DRAWN_VERTICES.check(len(vertices))
    index = {name: i for i, name in enumerate(sorted(vertices, key=str))}
    distance = _distances(len(index), {(index[x], index[y]): d for (x, y), d in lengths.items()})
    # Shortening the long distances folds in tails, which leaves more room for the middle.
    points = _evened(_least_stress(distance**0.7))
    level = (points * np.exp(-0.5j * np.angle((points**2).sum()))).tolist()
    return {name: (level[index[name]].real, level[index[name]].imag) for name in vertices}


def _distances(size: int, lengths: Mapping[tuple[int, int], float]) -> Array:
    """Along shortest paths. Vertices that no path joins count as far apart."""
    distance = np.full((size, size), np.inf)
    for (u, v), length in lengths.items():
        distance[u, v] = distance[v, u] = length
    np.fill_diagonal(distance, 0)
    for v in range(size):
        np.minimum(distance, distance[:, v, None] + distance[v], out=distance)
    apart = np.isinf(distance)
    distance[apart] = max(1.0, 0.8 * distance[~apart].max())
    return distance


def _least_stress(distance: Array) -> NDArray[np.complex128]:
    """Points as complex numbers. A small graph gets several starts, and the best is kept."""
    size = len(distance)
    weights = 1 / (distance + np.eye(size)) ** 2 - np.eye(size)
    solver = np.linalg.inv(np.diag(weights.sum(1)) - weights + 1)
    starts = 8 if size <= 40 else 1
    points = np.random.default_rng(0).normal(size=(size, starts, 2)) @ np.array([1, 1j])
    points[:, 0] = _classical_scaling(distance) + points[:, 0] / 100
    for _ in range(150 if size <= 200 else 20):
        offsets = points[:, None] - points
        gaps = np.abs(offsets) + 1e-12
        points = solver @ ((weights * distance)[..., None] * offsets / gaps).sum(1)
    stress = (weights[..., None] * (gaps - distance[..., None]) ** 2).sum((0, 1))
    return np.asarray(points[:, stress.argmin()])


def _classical_scaling(distance: Array) -> NDArray[np.complex128]:
    squares = distance**2 - (distance**2).mean(0)
    values, vectors = np.linalg.eigh(squares.mean(1, keepdims=True) - squares)
    leading = (vectors * np.sqrt(np.abs(values) / 2))[:, ::-1][:, :2]
    return np.asarray(leading @ np.array([1, 1j])[: leading.shape[1]])


def _evened(points: NDArray[np.complex128]) -> NDArray[np.complex128]:
    """Scaled to about the unit disc, with close points pushed apart and far ones drawn in."""
    points = np.array(points - points.mean())
    points /= np.sqrt(2 * (np.abs(points) ** 2).mean()) or 1
    gap = 0.8 * np.sqrt(np.pi / len(points))
    for _ in range(50 if len(points) <= 200 else 10):
        offsets = points[:, None] - points
        distance = np.abs(offsets) + 1e-12
        points += 0.3 * (offsets * np.maximum(gap / distance - 1, 0)).sum(1)
        points /= np.maximum(1, np.abs(points) / 1.15) ** 0.3
    return np.asarray(points)


class Layers(NamedTuple):
    """Across is in inches, and each layer lies one unit below the one before."""

    positions: Positions
    bends: dict[Edge, list[Point]]
    """The points that each arrow passes."""
    width: float
    depth: int


def layered(widths: Mapping[Name, float], arrows: Iterable[Edge], room: float) -> Layers:
    """Layers in which every arrow points down, in `room` inches unless the labels need more.

    `widths` has the width of each vertex's label. Vertices without arrows go below the others.
    """
    DRAWN_VERTICES.check(len(widths))
    names = sorted(widths, key=str)
    index = {name: i for i, name in enumerate(names)}
    places, chains = _sugiyama(len(names), sorted((index[u], index[v]) for u, v in arrows))
    depth = max((layer + 1 for _, layer in places.values()), default=0)
    loose = [v for v in range(len(names)) if v not in places]
    abreast = max(1, int(room / (max(widths.values()) + _LABEL_GAP)), int(len(loose) ** 0.5))
    for i, v in enumerate(loose):
        line, column = divmod(i, abreast)
        places[v] = ((column + 0.5) / min(abreast, len(loose)), depth + line)

    rows: dict[int, list[int]] = defaultdict(list)
    for v in sorted(places, key=places.__getitem__):
        rows[places[v][1]].append(v)
    needs = {v: widths[names[v]] + _LABEL_GAP if v < len(names) else _LANE for v in places}
    width = max(room, *(1.1 * sum(needs[v] for v in row) for row in rows.values()))
    points: dict[int, Point] = {}
    for layer, row in rows.items():
        wanted, sizes = np.array([(places[v][0] * width, needs[v]) for v in row]).T
        points |= {v: (x, -layer) for v, x in zip(row, _packed(wanted, sizes, width), strict=True)}
    positions = {name: points[index[name]] for name in widths}
    bends = {
        (names[u], names[v]): _bends([points[w] for w in (u, *via, v)])
        for (u, v), via in chains.items()
    }
    return Layers(positions, bends, width, len(rows))


def _bends(stops: list[Point]) -> list[Point]:
    """Points that keep an arrow upright within each layer, so that it turns only between them."""

    def leaning(end: Point, towards: Point) -> Point:
        across = float(np.clip((towards[0] - end[0]) / 4, -0.35, 0.35))
        return end[0] + across, end[1] + 0.42 * (towards[1] - end[1])

    passing = [(x, y + offset) for x, y in stops[1:-1] for offset in (0.3, -0.3)]
    return [leaning(stops[0], stops[1]), *passing, leaning(stops[-1], stops[-2])]


def _sugiyama(
    size: int, arrows: list[tuple[int, int]]
) -> tuple[dict[int, tuple[float, int]], dict[tuple[int, int], list[int]]]:
    """Each vertex's place from 0 to 1 across, and its layer; and the points on each long arrow.

    Those points are numbered from `size` on.
    """
    joined = sorted({v for arrow in arrows for v in arrow})
    index = {v: i for i, v in enumerate(joined)}
    edges = [(index[u], index[v]) for u, v in arrows]
    parts: Any = fast_sugiyama.from_edges(edges, vertex_spacing=10, dummy_size=0.3) if edges else []
    places: dict[int, tuple[float, int]] = {}
    chains, left = {}, 0.0
    for points, _, _, steps in sorted(parts, key=lambda part: min(v for v, _ in part[0])):
        first_free = size + len(places)
        number = {v: joined[v] for v, _ in points if v < len(joined)}
        number |= {v: first_free + i for i, (v, _) in enumerate(sorted(points)) if v not in number}
        xs, heights = [x for _, (x, _) in points], sorted({y for _, (_, y) in points}, reverse=True)
        start = left - min(xs) + 5
        places |= {number[v]: (start + x, heights.index(y)) for v, (x, y) in points}
        left = start + max(xs) + 5
        onwards = {number[u]: number[v] for u, v in steps if number[u] >= size}
        for tail, step in ((number[u], number[v]) for u, v in steps if number[u] < size):
            via = [step]
            while via[-1] >= size:
                via.append(onwards[via[-1]])
            chains[tail, via[-1]] = via[:-1]
    return {v: (x / left, layer) for v, (x, layer) in places.items()}, chains


def _packed(wanted: Array, sizes: Array, width: float) -> Array:
    """Centres near the wanted ones and in their order, for boxes in a row that must not overlap."""
    tight = np.cumsum(sizes) - sizes / 2
    slack = wanted - tight
    rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return np.asarray(tight + np.clip(rising, 0, width - sizes.sum()))
