"""Drawing a graph: labelled vertices that do not overlap, and edges that go round them."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import FancyBboxPatch
from matplotlib.transforms import ScaledTranslation

from exactpaths.errors import Limit
from exactpaths.graphs import Name
from exactpaths.plots.drawing import GREY, INK, PLAIN, text_width
from exactpaths.plots.geometry import (
    Boxes,
    arranged,
    control_point,
    corner_radius,
    parabola,
    pointed,
    smoothed,
    trimmed,
)
from exactpaths.plots.layout import Array, Point

DRAWN_EDGES = Limit("number of edges in a picture", 20_000, "use a part of the graph")

# Only this many edges are bent round labels: the last ones, which are drawn on top.
_MOST_ROUTED = 300


@dataclass(frozen=True)
class Stroke:
    """An edge as it is drawn. One arrowhead is at the head; the width is in points."""

    tail: Name
    head: Name
    arrowheads: int = 0
    width: float = 1.3
    colour: str = INK
    dashed: bool = False
    label: str = ""
    opacity: float = 1
    hollow: bool = False
    """Whether the arrowheads are outlines."""
    via: Sequence[Point] = ()
    """Points to pass, in the coordinates of the layout."""


@dataclass(frozen=True)
class Node:
    """A vertex as it is drawn. With no text it is a dot."""

    text: str
    fill: str = "white"
    faint: bool = False
    bold: bool = False


def inches(axes: Axes) -> Array:
    """The width and height of some axes."""
    box = axes.get_position(original=True)
    return np.multiply(box.size, axes.figure.bbox.size) / axes.figure.dpi


def draw_graph(
    axes: Axes,
    nodes: Mapping[Name, Node],
    strokes: Iterable[Stroke],
    positions: Mapping[Name, Point],
    stretch: float = 1.6,
    below: float = 0,
    absent: Collection[Name] = (),
) -> None:
    """Draw the nodes, and the strokes in order, over the axes but for `below` inches of legend.

    The positions are scaled to fit, by up to `stretch` times more one way than the other, and then
    moved until no labels overlap. An `absent` node keeps its room and is not drawn.
    """
    strokes = list(strokes)
    DRAWN_EDGES.check(len(strokes))
    width, height = inches(axes)
    room = np.array([width, max(height - below, height / 3)])
    axes.set(xlim=(0, width), ylim=(room[1] - height, room[1]), aspect="equal")
    axes.set_axis_off()
    passed = [point for stroke in strokes for point in stroke.via]
    points = np.array([*(positions[name] for name in nodes), *passed], float)
    boxes = arranged(points, [node.text for node in nodes.values()], room, stretch)

    index = {name: i for i, name in enumerate(nodes)}
    routed = {(stroke.tail, stroke.head) for stroke in strokes[-_MOST_ROUTED:]}
    curves = [
        _curve(s, boxes, [index[s.tail], index[s.head]], (s.tail, s.head) in routed)
        for s in strokes
    ]
    _draw_strokes(axes, strokes, curves, boxes.type_size)
    _draw_edge_labels(axes, strokes, curves, boxes)
    for name, i in index.items():
        if name not in absent:
            _draw_node(axes, nodes[name], boxes.centres[i], boxes.halves[i], boxes.type_size)


def _curve(stroke: Stroke, boxes: Boxes, ends: list[int], routed: bool) -> Array:
    start, end = boxes.centres[ends]
    if stroke.via:
        passed = np.array(stroke.via) * boxes.scale + boxes.shift
        curve = smoothed(np.array([start, *passed, end]))
    elif routed or stroke.arrowheads:
        curve = parabola(start, control_point(boxes, *ends) if routed else (start + end) / 2, end)
    else:
        curve = boxes.centres[ends]
    # A line runs on under its labels; an arrow must stop at them.
    return trimmed(curve, boxes.centres[ends], boxes.halves[ends]) if stroke.arrowheads else curve


def _draw_node(axes: Axes, node: Node, centre: Array, half: Array, size: float) -> None:
    x, y = centre
    # The box is in inches, so that it still fits its text if the axes are resized.
    place = axes.figure.dpi_scale_trans + ScaledTranslation(x, y, axes.transData)  # type: ignore[arg-type]
    box = FancyBboxPatch(
        (-half[0], -half[1]),
        2 * half[0],
        2 * half[1],
        "circle,pad=0"
        if half[0] == half[1]
        else f"round,pad=0,rounding_size={corner_radius(half)}",
        facecolor=tuple(0.55 + 0.45 * np.array(to_rgb(node.fill))) if node.faint else node.fill,
        edgecolor=GREY if node.faint else INK,
        linewidth=2 if node.bold else 0.7 if node.text else 0.4,
        transform=place,
        clip_on=False,
        zorder=5 if node.text else 0.9 if node.faint else 4,
    )
    axes.add_artist(box)
    if node.text:
        colour = "#666666" if node.faint else INK
        upright = "center" if "\n" in node.text else "center_baseline"
        axes.text(x, y, node.text, ha="center", va=upright, size=size, c=colour, zorder=6, **PLAIN)


def _draw_strokes(axes: Axes, strokes: list[Stroke], curves: list[Array], size: float) -> None:
    shafts, tips, tipped = [], [], []
    for stroke, curve in zip(strokes, curves, strict=True):
        for _ in range(stroke.arrowheads):
            length = 0.03 + size / 170 + stroke.width / 50 + (0.015 if stroke.hollow else 0)
            curve, tip = pointed(curve, length)
            curve = curve[::-1]
            tips.append(tip)
            tipped.append(stroke)
        shafts.append(np.vstack([curve[:-1:5], curve[-1]]))
    # Matplotlib multiplies the lengths of dashes by the line's width.
    dashes = [(0, (2 + 3 / s.width, 0.4 + 1.5 / s.width)) if s.dashed else "solid" for s in strokes]
    lines = LineCollection(
        shafts,
        colors=[(stroke.colour, stroke.opacity) for stroke in strokes],
        linewidths=[stroke.width for stroke in strokes],
        linestyles=dashes or "solid",
        clip_on=False,
    )
    heads = PolyCollection(
        tips,
        facecolors=["white" if s.hollow else (s.colour, s.opacity) for s in tipped],
        edgecolors=[(stroke.colour, stroke.opacity) for stroke in tipped],
        linewidths=[0.9 if stroke.hollow else 0 for stroke in tipped],
        zorder=3,
    )
    axes.add_collection(lines, autolim=False)
    axes.add_collection(heads, autolim=False)


def _draw_edge_labels(axes: Axes, strokes: list[Stroke], curves: list[Array], boxes: Boxes) -> None:
    """Each goes near the middle of its edge, from the top edge down, if there is room for it."""
    centres, halves = boxes.centres[boxes.labelled], boxes.halves[boxes.labelled]
    frame = {"fc": "white", "ec": "none", "pad": 0.8}
    for stroke, curve in zip(strokes[::-1], curves[::-1], strict=True):
        if not stroke.label:
            continue
        half = np.array([text_width(stroke.label, 7) / 2 + 0.01, 0.06])
        for share in (0.45, 0.35, 0.55, 0.25, 0.65):
            x, y = point = curve[int(share * len(curve))]
            if not (np.abs(point - centres) < halves + half).all(1).any():
                axes.text(x, y, stroke.label, ha="center", va="center", size=7, bbox=frame, **PLAIN)
                centres, halves = np.vstack([centres, point]), np.vstack([halves, half])
                break


def graph_height(width: float, vertices: int) -> float:
    """In inches. Few variables need little room."""
    return width * min(0.9, max(0.3 + 0.08 * math.sqrt(vertices), 3 / width))
