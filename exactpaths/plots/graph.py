"""Drawing a graph: labelled vertices that do not overlap, and edges that go round them."""

import textwrap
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
from exactpaths.plots.drawing import GREY, INK, PLAIN, label, text_width
from exactpaths.plots.layout import Array, Point, separated

DRAWN_EDGES = Limit("number of edges in a picture", 20_000, "hide the weakest with hide_below")
LARGEST_TYPE = 9

_TYPE_SIZES = (LARGEST_TYPE, 8, 7, 6, 5, 4, 3)
_DOT_RADIUS = 0.035
_STEPS = np.linspace(0, 1, 201)[:, None]
_BENDS = np.array([0, 0.04, -0.04, 0.08, -0.08, 0.13, -0.13, 0.2, -0.2, 0.3, -0.3])
# Only so many edges are bent round labels: the last ones, which are drawn on top.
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


def node_text(name: Name) -> str:
    text = label(name)
    longest_word = max(map(len, text.split()), default=0)
    return textwrap.fill(text, longest_word if 14 < longest_word <= 20 else 14)


def half_size(text: str, size: float = LARGEST_TYPE) -> Point:
    """Half the width and height of a vertex, in inches. A short name gets a circle."""
    if not text:
        return _DOT_RADIUS, _DOT_RADIUS
    em, lines = size / 72, text.count("\n") + 1
    across = text_width(text, size) / 2
    if lines == 1 and across < 0.9 * em:
        return 1.2 * em, 1.2 * em
    return across + 0.45 * em, (0.6 * lines + 0.35) * em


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
    points = np.array([positions[name] for name in nodes], float)
    every = np.array([*points, *(point for stroke in strokes for point in stroke.via)])
    texts = [node.text for node in nodes.values()]
    labelled = np.flatnonzero(list(map(bool, texts)))
    for size in _TYPE_SIZES:
        halves = np.array([half_size(text, size) for text in texts])
        scale, shift = _fitted(every, room, np.median(halves, axis=0) + 0.08, stretch)
        centres = points * scale + shift
        # Labels that cover more than this share of the room hide the edges.
        if 4 * halves[labelled].prod(1).sum() > 0.14 * room.prod() and size > 6:
            continue
        centres[labelled], clear = separated(centres[labelled], halves[labelled] + size / 250, room)
        if clear:
            break

    index = {name: i for i, name in enumerate(nodes)}
    routed = {(stroke.tail, stroke.head) for stroke in strokes[-_MOST_ROUTED:]}
    curves = []
    for stroke in strokes:
        ends = [index[stroke.tail], index[stroke.head]]
        if stroke.via:
            via = np.array(stroke.via) * scale + shift
            curve = _smoothed(np.array([centres[ends[0]], *via, centres[ends[1]]]))
        elif (stroke.tail, stroke.head) in routed:
            others = labelled[(labelled != ends[0]) & (labelled != ends[1])]
            curve = _route(centres[ends], centres[others], halves[others], room)
        else:
            curve = _between(centres[ends]) if stroke.arrowheads else centres[ends]
        # A line runs on under its labels; an arrow must stop at them.
        curves.append(_trimmed(curve, centres[ends], halves[ends]) if stroke.arrowheads else curve)
    _draw_strokes(axes, strokes, curves, size)
    _draw_edge_labels(axes, strokes, curves, centres[labelled], halves[labelled])
    for (name, node), centre, half in zip(nodes.items(), centres, halves, strict=True):
        if name not in absent:
            _draw_node(axes, node, centre, half, size)


def _fitted(points: Array, room: Array, margin: Array, stretch: float) -> tuple[Array, Array]:
    """The scale and shift, each way, that centre the points in the room."""
    span = np.ptp(points, axis=0)
    scale = np.maximum(room - 2 * margin, room / 4) / np.maximum(span, span.max() * 1e-6 or 1)
    scale = np.minimum(scale, stretch * scale.min())
    return scale, room / 2 - scale * (points.min(0) + span / 2)


def _draw_node(axes: Axes, node: Node, centre: Array, half: Array, size: float) -> None:
    x, y = centre
    # The box is in inches, so that it still fits its text if the axes are resized.
    place = axes.figure.dpi_scale_trans + ScaledTranslation(x, y, axes.transData)  # type: ignore[arg-type]
    box = FancyBboxPatch(
        (-half[0], -half[1]),
        2 * half[0],
        2 * half[1],
        "circle,pad=0" if half[0] == half[1] else f"round,pad=0,rounding_size={_radius(half)}",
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
    shafts, tips, pointed = [], [], []
    for stroke, curve in zip(strokes, curves, strict=True):
        for _ in range(stroke.arrowheads):
            length = 0.03 + size / 170 + stroke.width / 50 + (0.015 if stroke.hollow else 0)
            curve, tip = _pointed(curve, length)
            curve = curve[::-1]
            tips.append(tip)
            pointed.append(stroke)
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
        facecolors=["white" if s.hollow else (s.colour, s.opacity) for s in pointed],
        edgecolors=[(stroke.colour, stroke.opacity) for stroke in pointed],
        linewidths=[0.9 if stroke.hollow else 0 for stroke in pointed],
        zorder=3,
    )
    axes.add_collection(lines, autolim=False)
    axes.add_collection(heads, autolim=False)


def _draw_edge_labels(
    axes: Axes, strokes: list[Stroke], curves: list[Array], centres: Array, halves: Array
) -> None:
    """Each goes near the middle of its edge, from the top edge down, if there is room for it."""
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


def _between(ends: Array) -> Array:
    return np.asarray(ends[0] + _STEPS * (ends[1] - ends[0]))


def _route(ends: Array, centres: Array, halves: Array, room: Array) -> Array:
    """From one point to another, bent just enough to miss the labels between."""
    bow = 4 * _STEPS * (1 - _STEPS) * (ends[1] - ends[0])[::-1] * (-1, 1)
    curves = _between(ends) + _BENDS[:, None, None] * bow
    samples = curves[:, ::8]
    near = np.abs(samples[:, :, None] - centres) < halves + 0.03
    outside = ((samples < 0) | (samples > room)).any((1, 2))
    hits = (near[..., 0] & near[..., 1]).any(1).sum(1) + 9 * outside
    return np.asarray(curves[hits.argmin()])


def _smoothed(corners: Array) -> Array:
    """Evenly spaced points along a line whose corners are cut, as Chaikin's method does."""
    for _ in range(3):
        cuts = np.stack([3 * corners[:-1] + corners[1:], corners[:-1] + 3 * corners[1:]], 1) / 4
        corners = np.vstack([corners[0], cuts.reshape(-1, 2), corners[-1]])
    along = np.cumsum([0, *np.linalg.norm(np.diff(corners, axis=0), axis=1)])
    spaced = np.linspace(0, along[-1], max(len(_STEPS), int(along[-1] * 100)))
    return np.stack([np.interp(spaced, along, corners[:, axis]) for axis in (0, 1)], 1)


def _trimmed(curve: Array, centres: Array, halves: Array) -> Array:
    """Without the points inside some labels, whose corners are rounded."""
    radii = _radius(halves)
    beyond = np.abs(curve[:, None] - centres) - halves + radii[:, None]
    clear = np.flatnonzero((np.linalg.norm(np.maximum(beyond, 0), axis=2) > radii).all(1))
    return curve[clear[0] : clear[-1] + 1] if len(clear) > 1 else curve


def _radius(halves: Array) -> Array:
    return np.asarray(np.minimum(halves.min(-1), 0.15))


def _pointed(curve: Array, length: float) -> tuple[Array, Array]:
    """The curve cut short for an arrowhead at its end, and the corners of that."""
    remaining = np.linalg.norm(curve - curve[-1], axis=1)
    shaft = curve[: max(2, int((remaining > length * 0.8).sum()))]
    back = (shaft[-2] - curve[-1]) / (np.linalg.norm(shaft[-2] - curve[-1]) or 1) * length
    side = back[::-1] * (-0.38, 0.38)
    return shaft, curve[-1] + np.array([0 * back, back + side, back - side])
