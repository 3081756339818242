"""How the association of two variables runs through a network: by path, and by edge."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Unpack

import numpy as np
from matplotlib.figure import Figure

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Name
from exactpaths.plots.bars import Bar, bar_panel, draw_bars
from exactpaths.plots.drawing import GREY, INK
from exactpaths.plots.graph import Stroke, draw_graph
from exactpaths.plots.networks import (
    chain_label,
    edge_keys,
    graph_height,
    line_key,
    partial_correlations,
    signed,
    unconditioned,
)
from exactpaths.plots.page import Key, Legends, Panel, figure_of, size_in_inches
from exactpaths.plots.style import Options, Style
from exactpaths.weights import Model
from exactpaths.weights.terms import Decomposition, StrongestPaths, Term

# More than these crowd a picture, so the rest are summed or left out, and the picture says so.
_MOST_PATHS, _MOST_DRAWN_WHOLE = 20, 150
# A band has no hue, so that the edge on it keeps its colour.
_BAND = "#D4D4D4"


def paths(found: Decomposition | StrongestPaths, **options: Unpack[Options]) -> Figure:
    """Draw the network with the paths highlighted, above a waterfall of their weights.

    The band under an edge is as wide as the absolute weight of the drawn paths through it. Up to
    20 paths are drawn; one more bar holds all others, so that the waterfall reaches the total.

    Parameters
    ----------
    found
        The result of `Model.decompose`, or of `Model.strongest_paths`, which gets plain bars.
    options
        `groups`, `labels`, `layout`, `hide_below`, `title`, `size` and `ax`, as `exactpaths.plots`
        describes them. With `intervals` by path, every bar starts at zero and has its interval.

    Examples
    --------
    >>> found = ep.read_model("diet-women").decompose("soup", "poultry", top=5)
    >>> network, waterfall = ep.plots.paths(found, size="120mm").axes
    """
    if not isinstance(found, Decomposition | StrongestPaths):
        raise Error(f"{quoted(found)} holds no paths; draw the result of Model.decompose.")
    view = _View(found.model, options)
    style, terms = view.style, list(found[:_MOST_PATHS])
    ends = [found.x, found.y] if isinstance(found, Decomposition) else []
    bars = [
        Bar(text, term.weight, None, style.interval(term.path))
        for term, text in zip(terms, _path_labels(view, terms, bool(ends)), strict=True)
    ]
    if isinstance(found, Decomposition):
        if not found.complete or len(terms) < len(found):
            rest = found.remainder
            if len(terms) < len(found):
                rest = found.total - sum(term.weight for term in terms)
            bars.append(Bar("all other paths", rest, GREY))
        bars.append(Bar("total", found.total, INK))

    carried = _carried(terms)
    strongest = max(map(abs, view.weights.values()), default=1)
    used = {edge: r for edge, r in view.weights.items() if frozenset(edge) in carried}
    lines = [
        replace(line, opacity=1, width=max(line.width, 0.8))
        for line in signed(used, strongest, view.size)
    ]
    bands = [
        Stroke(s.tail, s.head, 0, s.width + 1 + 10 * carried[frozenset((s.tail, s.head))], _BAND)
        for s in lines
    ]
    keys = edge_keys(list(view.weights.values()), view.size)
    keys.append((line_key(Stroke(0, 1, width=8, colour=_BAND)), "weight of the drawn paths"))
    measure = getattr(found, "measure", "inflated").replace("inflated", "inflated correlation")
    return view.drawn(
        getattr(found, "title", None) or found.table().title,
        [*bands, *lines],
        keys,
        ends,
        bars,
        f"{measure} weight",
        "",
        waterfall=bool(ends),
    )


def _path_labels(view: "_View", terms: Sequence[Term], same_ends: bool) -> list[str]:
    """If a path needs more than a line, the ends that all share are left out."""
    names = [[*map(view.style.text, term.path)] for term in terms]
    whole = [chain_label(path, view.bar_width) for path in names]
    if not same_ends or not any("\n" in text for text in whole):
        return whole
    return [
        chain_label([f"via {path[1]}", *path[2:-1]], view.bar_width) if path[2:] else "direct edge"
        for path in names
    ]


def _carried(terms: Sequence[Term]) -> dict[frozenset[Name], float]:
    """For each edge, a width from 0 to 1 that grows with the weight of the paths through it."""
    unit = max((abs(term.weight) for term in terms), default=0) or 1
    sums: dict[frozenset[Name], float] = defaultdict(float)
    for term in terms:
        for edge in pairwise(term.path):
            sums[frozenset(edge)] += float(abs(term.weight) / unit)
    return {edge: (size / (max(sums.values()) or 1)) ** 0.6 for edge, size in sums.items()}


class _View:
    """A model's network, faded, with some strokes over it and bars below or beside it."""

    def __init__(self, model: Model, options: Options) -> None:
        self.weights, whole = partial_correlations(model), unconditioned(model)
        self.style = style = Style.of(whole.names, options)
        self.size = len(whole.names)
        self._given = set(whole.names).difference(model.names)
        self._places = style.positions(partial_correlations(whole) if self._given else self.weights)
        self._width = style.width(style.natural_width())
        height = size_in_inches(style.size)[1] if style.size else None
        self._beside = height is not None and self._width > 1.5 * height
        self.bar_width = self._width / 2 if self._beside else self._width

    def drawn(
        self,
        title: str,
        strokes: Sequence[Stroke],
        keys: list[Key],
        ends: Collection[Name],
        bars: Sequence[Bar],
        quantity: str,
        bar_title: str,
        waterfall: bool,
    ) -> Figure:
        style, covered = self.style, {frozenset((s.tail, s.head)) for s in strokes}
        focus = {*ends, *(name for edge in covered for name in edge)}
        near = self._around(focus)
        if len(near) < self.size:
            title += f" ({len(near):,} of {self.size:,} variables are drawn)"
        others = {
            edge: r
            for edge, r in self.weights.items()
            if frozenset(edge) not in covered and near.issuperset(edge)
        }
        shown = {edge: r for edge, r in others.items() if style.shows(r)}
        strongest = max(map(abs, self.weights.values()), default=1)
        faded = [replace(s, opacity=s.opacity / 5) for s in signed(shown, strongest, self.size)]

        legends = Legends(
            self.bar_width, style.group_keys(), keys + style.hidden_keys(others.values())
        )
        graph = Panel(graph_height(self.bar_width, min(self.size, 40)) + legends.height)
        chart = bar_panel(bars, bar_title)
        rows = [[graph, chart]] if self._beside else [[graph], [chart]]
        left, *right = style.axes(title, self._width, rows)
        nodes = {name: node for name, node in style.nodes(focus, ends).items() if name in near}
        everything = [*faded, *strokes]
        draw_graph(
            left, nodes, everything, self._places, style.stretch, legends.height, self._given
        )
        legends.draw(left)
        whiskers = any(bar.interval for bar in bars)
        for axes in right:
            text = f"{quantity}, with its interval" if whiskers else quantity
            draw_bars(axes, bars, text, waterfall and not whiskers)
        return figure_of(left)

    def _around(self, focus: Collection[Name]) -> set[Name]:
        """Every variable or, in a large network, those in the part of the layout that matters."""
        if self.size <= _MOST_DRAWN_WHOLE or not focus:
            return set(self._places)
        inside = np.array([self._places[name] for name in focus])
        middle, reach = (inside.min(0) + inside.max(0)) / 2, np.ptp(inside, axis=0).max() * 0.55
        return {name for name, xy in self._places.items() if np.abs(xy - middle).max() <= reach}
