"""Where the vertices of a graph go."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import TopologicalSorter
from statistics import fmean
from typing import Any

import numpy as np

from exactpaths.errors import Limit
from exactpaths.graphs import Name

Array = np.ndarray[Any, Any]
Edge = tuple[Name, Name]
Positions = dict[Name, tuple[float, float]]

DRAWN_VERTICES = Limit("number of vertices in a picture", 1_500, "draw a part of the network")


def spread(vertices: Sequence[Name], lengths: Mapping[Edge, float]) -> Positions:
    """Positions whose distances follow those in the graph, by stress majorisation.

    NetworkX has such a layout, but loading its optimiser takes longer than a whole picture.
    """
    size = len(vertices)
    DRAWN_VERTICES.check(size)
    index = {name: i for i, name in enumerate(vertices)}
    distance = np.full((size, size), np.inf)
    for (x, y), length in lengths.items():
        distance[index[x], index[y]] = distance[index[y], index[x]] = length
    np.fill_diagonal(distance, 0)
    for v in range(size):
        np.minimum(distance, distance[:, v, None] + distance[v], out=distance)
    apart = np.isinf(distance)
    distance[apart] = max(1.0, 0.8 * distance[~apart].max())
    # Shortening the long distances folds in tails, which leaves more room for the middle.
    distance **= 0.7
    weights = 1 / (distance + np.eye(size)) ** 2 - np.eye(size)
    solver = np.linalg.inv(np.diag(weights.sum(1)) - weights + 1)
    random = np.random.default_rng(0)
    # Points are complex numbers. Each column is a start of its own, and the best is kept.
    points = random.normal(size=(size, 8 if size <= 40 else 1, 2)) @ np.array([1, 1j])
    points[:, 0] = _classical_scaling(distance) + points[:, 0] / 100
    for _ in range(150 if size <= 200 else 20):
        offsets = points[:, None] - points
        gaps = np.abs(offsets) + 1e-12
        points = solver @ ((weights * distance)[..., None] * offsets / gaps).sum(1)
    best = points[:, (weights[..., None] * (gaps - distance[..., None]) ** 2).sum((0, 1)).argmin()]
    level = best * np.exp(-0.5j * np.angle((best**2).sum()))
    return {name: (z.real, z.imag) for name, z in zip(vertices, level.tolist(), strict=True)}


def _classical_scaling(distance: Array) -> Array:
    squares = distance**2 - (distance**2).mean(0)
    values, vectors = np.linalg.eigh(squares.mean(1, keepdims=True) - squares)
    leading = (vectors * np.sqrt(np.abs(values) / 2))[:, ::-1][:, :2]
    return np.asarray(leading @ np.array([1, 1j])[: leading.shape[1]])


def layered(vertices: Sequence[Name], arrows: Iterable[Edge]) -> Positions:
    """Rows in which every arrow of an acyclic graph points down, ordered to cross few."""
    parents: dict[Name, list[Name]] = {name: [] for name in vertices}
    around: dict[Name, list[Name]] = {name: [] for name in vertices}
    for tail, head in arrows:
        parents[head].append(tail)
        around[head].append(tail)
        around[tail].append(head)
    depth: dict[Name, int] = {}
    for name in TopologicalSorter(parents).static_order():
        depth[name] = max((depth[parent] + 1 for parent in parents[name]), default=0)
    for name in vertices:
        if not parents[name] and around[name]:
            depth[name] = min(depth[child] for child in around[name]) - 1
    rows = [[name for name in vertices if depth[name] == d] for d in sorted({*depth.values()})]
    across = {name: (i + 0.5) / len(row) for row in rows for i, name in enumerate(row)}
    for row in (rows + rows[::-1]) * 4:
        row.sort(key=lambda name: fmean(across[other] for other in around[name] or [name]))
        across |= {name: (i + 0.5) / len(row) for i, name in enumerate(row)}
    return {name: (across[name], -depth[name]) for name in vertices}


def separated(centres: Array, halves: Array, room: Array) -> tuple[Array, bool]:
    """Push boxes apart inside a room. Also whether that left none overlapping."""
    centres = centres + np.random.default_rng(0).normal(size=centres.shape) * 1e-4
    needed = halves[:, None] + halves
    for _ in range(200):
        centres = np.clip(centres, halves, np.maximum(halves, room - halves))
        offsets = centres[:, None] - centres
        overlap = needed - np.abs(offsets)
        touching = (overlap > 0).all(2) & ~np.eye(len(centres), dtype=bool)
        if not touching.any():
            return centres, True
        # Each pair parts along the axis on which it overlaps less.
        along = (overlap == overlap.min(2, keepdims=True)) & touching[..., None]
        centres = centres + (np.sign(offsets) * (overlap / 2 + 0.005) * along).sum(1)
    return centres, False
