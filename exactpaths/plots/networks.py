"""Pictures of a model: its network, its paths with their waterfall, and its betweenness."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from exactpaths.errors import Error, quoted
from exactpaths.exact import Exact
from exactpaths.graphs import Name
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.plots.drawing import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PLAIN,
    VERMILION,
    YELLOW,
    Stroke,
    draw_graph,
    figure,
    label,
    text_width,
)
from exactpaths.plots.layout import Edge, Positions, spread
from exactpaths.tables import cell_text
from exactpaths.weights import Model
from exactpaths.weights.terms import Decomposition, StrongestPaths

Weights = dict[Edge, float]

# More than these crowd a picture, so the rest are summed or left out, and the picture says so.
_MOST_PATHS, _MOST_AROUND_PATHS, _MOST_BARS = 20, 60, 60
_BAND = "#F8EE94"
_MEASURES = {"inflated": "inflated correlation"}


def network(*models: Model, titles: Sequence[str] = ()) -> Figure:
    """The signed edges of one model, or of several side by side on one layout and one scale."""
    if not models:
        raise Error("Give at least one model to draw.")
    weights = [_partial_correlations(model) for model in models]
    vertices = list(dict.fromkeys(name for model in models for name in model.names))
    positions = _layout(vertices, weights)
    strongest = max((abs(r) for each in weights for r in each.values()), default=1)
    side = _side(len(vertices))
    picture = figure(side * len(models), side + 0.2)
    for i, (model, each) in enumerate(zip(models, weights, strict=True)):
        axes = _axes(picture, side * i + 0.2, 0.5, side - 0.4, side - 0.8)
        draw_graph(axes, model.names, _signed(each, strongest), positions)
        _title(axes, titles[i] if i < len(titles) else "")
    _legend(picture, side * len(models) / 2)
    return picture


def paths(found: Decomposition | StrongestPaths) -> Figure:
    """The network with the paths highlighted, beside a waterfall of their weights.

    The paths of `Model.strongest_paths` add up to nothing, so they get plain bars.
    """
    if not isinstance(found, Decomposition | StrongestPaths):
        raise Error(f"{quoted(found)} holds no paths; draw the result of Model.decompose.")
    model, terms = found.model, list(found[:_MOST_PATHS])
    ends = [found.x, found.y] if isinstance(found, Decomposition) else []
    on_paths = dict.fromkeys([*ends, *(name for term in terms for name in term.path)])
    whole = len(model.names) <= _MOST_AROUND_PATHS or not on_paths
    vertices = list(model.names if whole else on_paths)
    weights = _partial_correlations(model, vertices)
    bars = [(_path_label(term.path), term.weight) for term in terms]
    if isinstance(found, Decomposition):
        rest = found.total - sum(term.weight for term in terms)
        bars += [("all other paths", rest)] if rest else []
        bars += [("total", found.total)]
    side = max(_side(len(vertices)), 0.27 * len(bars) + 1.2)
    margin = max((text_width(text, 9) for text, _ in bars), default=0) + 0.3
    picture = figure(side + margin + 4.6, side + 0.2)
    left = _axes(picture, 0.2, 0.5, side - 0.4, side - 0.8)
    strokes = _highlighted(weights, terms)
    positions, fills = _layout(vertices, [weights]), dict.fromkeys(ends, YELLOW)
    draw_graph(left, vertices, strokes, positions, fills, set(vertices).difference(on_paths))
    part = f" ({len(vertices)} of {len(model.names)} variables)" * (
        len(vertices) < len(model.names)
    )
    shown = f"The network, with {len(terms)} path{'s' * (len(terms) > 1)}"
    if isinstance(found, Decomposition) and found.complete and len(terms) == len(found):
        shown = f"All {len(terms)} paths" if len(terms) > 1 else "The only path"
    _title(left, (shown if terms else "No path") + part)
    _legend(picture, side / 2, highlighted=True)
    height = min(side - 0.9, 0.45 * max(len(bars), 1))
    right = _axes(picture, side + margin, side - 0.3 - height, 4.3, height)
    if isinstance(found, Decomposition):
        measure = _MEASURES.get(found.measure, found.measure)
        _waterfall(right, bars, len(terms), f"{measure} weight")
        pair = f"{label(found.x, 24)} and {label(found.y, 24)}"
        _title(right, f"{measure.capitalize()} of {pair}", loc="right")
    else:
        _waterfall(right, bars, len(terms), "inflated correlation weight", stacked=False)
    return picture


def betweenness(*results: Mapping[Name, Any], titles: Sequence[str] = ()) -> Figure:
    """Bars of betweenness, highest first, for one model or for two beside each other."""
    if not 0 < len(results) < 3 or not all(isinstance(each, Mapping) for each in results):
        raise Error("Give the result of Model.betweenness, or two of them to compare.")
    values = [{name: _double(value) for name, value in each.items()} for each in results]
    every = dict.fromkeys(name for each in values for name in each)
    names = sorted(every, key=lambda name: [-each.get(name, -1) for each in values])[:_MOST_BARS]
    margin = max((text_width(label(name), 9) for name in names), default=0) + 0.3
    height = (0.1 + 0.15 * len(values)) * max(len(names), 4)
    picture = figure(margin + 5.6, height + 1.1)
    axes = _axes(picture, margin, 0.6, 5.3, height)
    thickness = 0.8 / len(values)
    for i, (each, colour) in enumerate(zip(values, (BLUE, ORANGE), strict=False)):
        rows = [row + (i + 0.5) * thickness - 0.4 for row, name in enumerate(names) if name in each]
        lengths = [each[name] for name in names if name in each]
        bars = axes.barh(rows, lengths, thickness, color=colour)
        axes.bar_label(bars, [f"{length:.3g}" for length in lengths], padding=3, size=8)
    if len(values) > 1:
        place: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1), "frameon": False}
        legend = axes.legend(axes.containers, ["first", "second"], fontsize=9, borderpad=0, **place)
        for text, title in zip(legend.get_texts(), titles, strict=False):
            text.set(text=label(title, 30), **PLAIN)
    most = getattr(results[0], "max_edges", None)
    scope = f" over paths of up to {most} edges" if most else ""
    _rows(axes, list(map(label, names)), f"betweenness{scope}")
    axes.set_xlim(0, 1.12 * max((x for each in values for x in each.values()), default=0) or 1)
    part = f" (the highest {len(names)} of {len(every)})" if len(names) < len(every) else ""
    _title(axes, (label(titles[0]) if len(titles) == 1 else "Betweenness") + part, "left")
    return picture


def _double(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise Error(f"Only numbers can be drawn, and {quoted(value)} is none.") from None


def _partial_correlations(model: Model, among: Iterable[Name] | None = None) -> Weights:
    if not isinstance(model, Model) or not isinstance(model.K, RationalMatrix):
        raise Error(f"Only a model of numbers can be drawn, and {quoted(model)} is none.")
    graph, entry = model.graph if among is None else model.graph.induced(among), model.K.entry
    weights = {}
    for edge in graph.lines:
        u, v = map(model.graph.position, edge)
        size = float(entry(u, v) ** 2 / (entry(u, u) * entry(v, v))) ** 0.5
        weights[edge] = -size if entry(u, v) > 0 else size
    return weights


def _layout(vertices: Sequence[Name], weights: Sequence[Weights]) -> Positions:
    """Strong edges are short. That matters most in a dense network, where all else is near."""
    sizes = sorted(
        ((abs(r), edge) for each in weights for edge, r in each.items()), key=lambda item: item[0]
    )
    power = 0.8 if len(sizes) > 2 * len(vertices) * len(weights) else 0
    strongest = sizes[-1][0] if sizes else 0
    return spread(
        vertices, {edge: (size / (strongest or 1) + 0.02) ** -power for size, edge in sizes}
    )


def _signed(weights: Weights, strongest: float) -> list[Stroke]:
    strokes = []
    for edge, r in sorted(weights.items(), key=lambda item: abs(item[1])):
        size = abs(r) / (strongest or 1)
        strokes.append(
            Stroke(
                *edge,
                width=0.6 + 3.4 * size,
                colour=VERMILION if r < 0 else BLUE,
                dashed=r < 0,
                opacity=min(1, 0.3 + 1.5 * size),
            )
        )
    return strokes


def _highlighted(weights: Weights, terms: Sequence[Any]) -> list[Stroke]:
    """Under each edge lies a band as wide as the absolute weight of the paths through it."""
    unit = max((abs(term.weight) for term in terms), default=0) or 1
    flow: Counter[frozenset[Name]] = Counter()
    for term in terms:
        flow.update(
            dict.fromkeys(map(frozenset, pairwise(term.path)), float(abs(term.weight) / unit))
        )
    used = {edge: r for edge, r in weights.items() if frozenset(edge) in flow}
    others = {edge: r for edge, r in weights.items() if edge not in used}
    strongest, widest = max(map(abs, weights.values()), default=1), max(flow.values(), default=0)
    widths = {edge: 1 + 17 * (flow[frozenset(edge)] / (widest or 1)) ** 0.6 for edge in used}
    bands = [Stroke(*edge, width=width, colour=_BAND) for edge, width in widths.items()]
    faded = [replace(stroke, opacity=0.16) for stroke in _signed(others, strongest)]
    return bands + faded + [replace(stroke, opacity=1) for stroke in _signed(used, strongest)]


def _path_label(path: Sequence[Name]) -> str:
    names = [label(name, 20) for name in path]
    gaps = (f"({count} more)" for count in range(2, len(names) - 1))
    text = " – ".join(names)
    for count, gap in enumerate(gaps if len(text) > 70 else (), 2):
        start = (len(names) - count + 1) // 2
        if len(text := " – ".join([*names[:start], gap, *names[start + count :]])) <= 70:
            break
    return text


def _waterfall(
    axes: Axes, bars: list[tuple[str, Exact]], paths: int, quantity: str, stacked: bool = True
) -> None:
    """Each bar starts where the one before it ends, and the last, the total, at zero."""
    largest = max((abs(weight) for _, weight in bars), default=Exact())
    exponent = largest.decimal(1).adjusted() if largest else 0
    if -3 <= exponent <= 4:
        exponent = 0
    lengths = [float(weight * Exact(10) ** -exponent) for _, weight in bars]
    reached = list(accumulate(lengths[:-1])) if stacked else []
    starts = [0, *reached][: len(reached)] + [0] * (len(bars) - len(reached))
    colours = [VERMILION if length < 0 else BLUE for length in lengths[:paths]]
    colours += [GREY] * (len(bars) - paths - 1) + [INK] * stacked
    axes.barh(range(len(bars)), lengths, 0.7, starts, color=colours)
    rows = range(len(reached))
    axes.vlines(reached, [row - 0.35 for row in rows], [row + 1.35 for row in rows], INK, lw=0.5)
    axes.axvline(0, color=GREY, lw=0.8)
    ends = [(start, start + length) for start, length in zip(starts, lengths, strict=True)]
    for row, (_, weight) in enumerate(bars):
        shown = ("+" if weight > 0 and row < len(bars) - stacked else "") + cell_text(weight, 3)
        place: dict[str, Any] = {"xytext": (4, 0), "textcoords": "offset points", "va": "center"}
        axes.annotate(shown.replace("-", "−"), (max(ends[row]), row), size=8, **place)
    low, high = min(map(min, ends), default=0), max(map(max, ends), default=0)
    axes.set_xlim(low - 0.02 * (high - low or 1), high + 0.22 * (high - low or 1))
    _rows(
        axes, [text for text, _ in bars], quantity + f", in units of 1e{exponent}" * bool(exponent)
    )


def _rows(axes: Axes, texts: list[str], quantity: str) -> None:
    """Label rows from the top. Plain texts draw much sooner than an axis's ticks."""
    for row, text in enumerate(texts):
        place: dict[str, Any] = {
            "transform": axes.get_yaxis_transform(),
            "ha": "right",
            "va": "center",
        }
        axes.text(-0.015, row, text, size=9, **place, **PLAIN)
    axes.set_ylim(len(texts) - 0.4, -0.6)
    axes.yaxis.set_visible(False)
    axes.spines[["left", "top", "right"]].set_visible(False)
    axes.locator_params("x", nbins=5)
    axes.tick_params(labelsize=8)
    axes.set_xlabel(quantity, size=9)


def _side(vertices: int) -> float:
    return min(14 if vertices <= 150 else 9, max(5, 3 + 0.85 * float(vertices**0.5)))


def _axes(picture: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    across, up = picture.get_size_inches()
    return picture.add_axes((left / across, bottom / up, width / across, height / up))


def _title(axes: Axes, text: str, loc: Any = "center") -> None:
    axes.set_title(label(text, 80), size=11, loc=loc, y=1, pad=10, **PLAIN)


def _legend(picture: Figure, middle: float, highlighted: bool = False) -> None:
    keys = [
        Line2D([], [], color=BLUE, lw=2, label="positive edge"),
        Line2D([], [], color=VERMILION, lw=2, dashes=(3, 1.5), label="negative edge"),
        Line2D([], [], color=_BAND, lw=8, solid_capstyle="butt", label="path weight"),
    ]
    anchor = (middle / picture.get_figwidth(), 0.005)
    style: dict[str, Any] = {"loc": "lower center", "ncols": 3, "frameon": False, "fontsize": 9}
    picture.legend(handles=keys[: 2 + highlighted], bbox_to_anchor=anchor, **style)
