"""What all pictures share: a figure, labels that stay text, drawing a graph, and saving."""

import io
import os
import textwrap
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch
from matplotlib.textpath import text_to_path

from exactpaths.errors import Error, Limit, quoted
from exactpaths.graphs import Name
from exactpaths.plots.layout import Array, Positions, separated, spread
from exactpaths.tables.cells import visible
from exactpaths.writing import File, as_path, write_file

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, YELLOW, ORANGE = "#0072B2", "#D55E00", "#009E73", "#F0E442", "#E69F00"
INK, GREY = "#222222", "#999999"
# Keywords for any Matplotlib text that holds a user's words.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}

_FORMATS: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
DRAWN_EDGES = Limit("number of edges in a picture", 20_000, "drop the weakest first")
_MOST_LABELS = 150
_STEPS = np.linspace(0, 1, 201)[:, None]
_BENDS = np.array([0, 0.04, -0.04, 0.08, -0.08, 0.13, -0.13, 0.2, -0.2, 0.3, -0.3])


class Picture(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        return _rendered(self, "png")


def figure(width: float, height: float, **options: Any) -> Figure:
    """Sizes are in inches."""
    return Picture((width, height), facecolor="white", **options)


def picture_format(path: File) -> str:
    """Commands ask before they work, so that a name that will not do is refused at once."""
    file = as_path(path)
    kind = file.suffix[1:].lower()
    if kind not in _FORMATS:
        raise Error(
            f"A picture's name ends in .png, .svg or .pdf, and {quoted(str(path))} does not."
        )
    if not os.path.isdir(file.parent):
        raise Error(f"Cannot write {file}: there is no such directory.")
    return kind


def save(picture: Figure, path: File) -> None:
    """Write a figure as PNG, SVG or PDF, as the name's ending says."""
    if not isinstance(picture, Figure):
        raise Error(f"{quoted(picture)} is not a Matplotlib figure.")
    write_file(path, _rendered(picture, picture_format(path)))


def _rendered(picture: Figure, kind: str) -> bytes:
    output = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "exactpaths"}):
        picture.savefig(output, format=kind, dpi=130, metadata=_FORMATS[kind])
    return output.getvalue()


def label(name: Name, most: int = 40) -> str:
    """A name on one line, shortened in the middle if it is long."""
    text = visible(str(name))
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def text_width(text: str, size: float) -> float:
    """In inches, at a size in points."""
    font, lines = FontProperties(size=size), text.split("\n")
    # A missing glyph is reported once, when it is drawn.
    with warnings.catch_warnings(action="ignore"):
        extents = [text_to_path.get_text_width_height_descent(s, font, False) for s in lines]
    return max(width for width, _, _ in extents) / 72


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


def draw_graph(
    axes: Axes,
    vertices: Sequence[Name],
    strokes: Iterable[Stroke],
    positions: Mapping[Name, tuple[float, float]] | None = None,
    fills: Mapping[Name, str] | None = None,
    faint: Iterable[Name] = (),
) -> Positions:
    """Draw labelled vertices, and the strokes in order, over the whole of some axes.

    The positions are stretched to fill the axes and moved until no labels overlap; those that
    were used come back, in inches. A vertex that has a position and is not drawn keeps its room.
    """
    strokes, fills, faint = list(strokes), fills or {}, set(faint)
    DRAWN_EDGES.check(len(strokes))
    positions = positions or spread(vertices, {(s.tail, s.head): 1 for s in strokes})
    index = {name: i for i, name in enumerate(positions)}
    room = np.array(axes.get_position().size) * axes.figure.bbox.size / axes.figure.dpi
    axes.set(xlim=(0, room[0]), ylim=(0, room[1]), aspect="equal")
    axes.set_axis_off()
    texts = [
        textwrap.fill(label(name), 14) if len(index) <= _MOST_LABELS or name in fills else ""
        for name in index
    ]
    centres, halves, size = _boxes(np.array([*positions.values()], float), texts, room)
    _draw_strokes(axes, strokes, index, centres, halves)
    for name in vertices:
        i = index[name]
        shape = f"round,pad=0,rounding_size={_radius(halves[i])}"
        colours = {"fc": fills.get(name, "white"), "ec": GREY if name in faint else INK}
        style: dict[str, Any] = {"lw": 0.8, "zorder": 4 + bool(texts[i]), **colours}
        (x, y), (across, up) = centres[i], halves[i]
        axes.add_artist(FancyBboxPatch((x - across, y - up), 2 * across, 2 * up, shape, **style))
        if texts[i]:
            ink = "#666666" if name in faint else INK
            style = {"ha": "center", "va": "center_baseline", "size": size, "color": ink, **PLAIN}
            style |= {"va": "center"} if "\n" in texts[i] else {}
            axes.text(x, y, texts[i], zorder=6, **style)
    return {name: (x, y) for name, (x, y) in zip(index, centres.tolist(), strict=True)}


def _boxes(points: Array, texts: list[str], room: Array) -> tuple[Array, Array, float]:
    """The centres and half sizes of the labels, and the largest type at which they fit."""
    extent = np.array([(text_width(t, 1), 1.2 * (t.count("\n") + 1) / 72) for t in texts])
    span = np.ptp(points, axis=0)
    flat = span <= span.max() / 20
    unit = np.where(flat, 0.5, (points - points.min(0)) / np.where(flat, 1, span))
    for size in (10, 9, 8, 7, 6, 5, 4, 3):
        halves = (extent / 2 + 0.5 / 72) * size
        halves[:, 0] = np.maximum(halves[:, 0], 1.1 * size / 72)
        halves[[not text for text in texts]] = 0.025
        margin = halves.max(0) + 0.1
        centres = margin + unit * (room - 2 * margin)
        if len(texts) > _MOST_LABELS:
            break
        centres, clear = separated(centres, halves + size / 110, room)
        if clear:
            break
    return centres, halves, size


def _draw_strokes(
    axes: Axes, strokes: list[Stroke], index: dict[Name, int], centres: Array, halves: Array
) -> None:
    curves, tips, tip_colours = [], [], []
    ends = [(index[stroke.tail], index[stroke.head]) for stroke in strokes]
    routes = {pair: _route(*pair, centres, halves) for pair in set(ends)}
    for stroke, pair in zip(strokes, ends, strict=True):
        # A line runs on under its labels; an arrow must stop at them.
        curve = (
            _trimmed(routes[pair], centres[[*pair]], halves[[*pair]])
            if stroke.arrowheads
            else routes[pair][::10]
        )
        if stroke.label:
            frame = {"fc": "white", "ec": "none", "pad": 1}
            style = {"ha": "center", "va": "center", "size": 7, "bbox": frame, **PLAIN}
            x, y = curve[len(curve) // 2]
            axes.text(x, y, stroke.label, zorder=3, **style)
        for _ in range(stroke.arrowheads):
            curve, tip = _pointed(curve, 0.09 + stroke.width / 50)
            curve = curve[::-1]
            tips.append(tip)
            tip_colours.append((stroke.colour, stroke.opacity))
        curves.append(curve)
    lines = LineCollection(
        curves,
        colors=[(stroke.colour, stroke.opacity) for stroke in strokes],
        linewidths=[stroke.width for stroke in strokes],
        linestyles=[(0, (5 / s.width, 2 / s.width)) if s.dashed else "solid" for s in strokes]
        or "solid",
        clip_on=False,
    )
    axes.add_collection(lines, autolim=False)
    axes.add_collection(PolyCollection(tips, facecolors=tip_colours, zorder=3), autolim=False)


def _route(u: int, v: int, centres: Array, halves: Array) -> Array:
    """From one label to another, bent just enough to miss the labels between."""
    if u > v:
        return _route(v, u, centres, halves)[::-1]
    along = centres[v] - centres[u]
    straight = centres[u] + _STEPS * along
    bow = 4 * _STEPS * (1 - _STEPS) * along[::-1] * (-1, 1)
    others = np.delete(np.arange(len(centres)), [u, v])
    curves = straight + _BENDS[: None if len(centres) <= _MOST_LABELS else 1, None, None] * bow
    samples = curves[:, ::8] if len(curves) > 1 else curves[:, :1]
    near = np.abs(samples[:, :, None] - centres[others]) < halves[others] + 0.03
    outside = (samples < centres.min(0) - 0.3) | (samples > centres.max(0) + 0.3)
    hits = (near[..., 0] & near[..., 1]).any(1).sum(1) + 9 * outside.any((1, 2))
    return np.asarray(curves[hits.argmin()])


def _trimmed(curve: Array, centres: Array, halves: Array) -> Array:
    """Without the points inside some labels, whose corners are rounded."""
    radii = _radius(halves)
    beyond = np.abs(curve[:, None] - centres) - halves + radii[:, None]
    clear = np.flatnonzero((np.linalg.norm(np.maximum(beyond, 0), axis=2) > radii).all(1))
    return curve[clear[0] : clear[-1] + 1] if len(clear) > 1 else curve


def _radius(halves: Array) -> Array:
    return np.asarray(np.minimum(halves.min(-1), 0.16))


def _pointed(curve: Array, length: float) -> tuple[Array, Array]:
    """The curve cut short for an arrowhead at its end, and the corners of that."""
    remaining = np.linalg.norm(curve - curve[-1], axis=1)
    shaft = curve[: max(2, int((remaining > length * 0.7).sum()))]
    back = (shaft[-2] - curve[-1]) / (np.linalg.norm(shaft[-2] - curve[-1]) or 1) * length
    side = back[::-1] * (-0.38, 0.38)
    return shaft, curve[-1] + np.array([0 * back, back + side, back - side])
