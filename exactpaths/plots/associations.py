"""How the association of two variables runs through a network: by path, and by edge."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Unpack

from matplotlib.figure import Figure

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Name
from exactpaths.plots.bars import Bar, chain_label
from exactpaths.plots.drawing import BLUE, GREY, INK, VERMILION, number_label
from exactpaths.plots.edges import edge_keys, line_key, sign_keys, signed
from exactpaths.plots.graph import Stroke
from exactpaths.plots.overlay import BarChart, Overlay
from exactpaths.plots.page import remark
from exactpaths.plots.style import Options
from exactpaths.tables import counted
from exactpaths.weights import Decomposition, EdgeFlow, Flow, PathTerm, StrongestPaths

# More than these crowd a picture, so the rest are summed or left out, and the picture says so.
_MOST_PATHS, _MOST_ARROWS, _MOST_BARS = 20, 30, 12
_LABELLED_ARROWS = 8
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
    view = Overlay(found.model, options)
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
    waterfall = bool(ends) and not style.intervals
    chart = BarChart(bars, f"{_measure(found)} weight", "", waterfall)
    return view.drawn(found.title, [*bands, *lines], keys, ends, chart)


def flow(found: Flow, **options: Unpack[Options]) -> Figure:
    """Draw the largest flows as arrows on the network, above a waterfall of the first steps.

    An arrow is blue if its flow is positive and dashed orange if negative, and wider if larger.

    Parameters
    ----------
    found
        The result of `Model.flow`. Its groups, if it has any, colour the variables.
    options
        `groups`, `labels`, `layout`, `title`, `size` and `ax`, as `exactpaths.plots` describes
        them. `hide_below` applies to the partial correlations in the background. With `intervals`
        by edge, the bars are the largest flows, each with its interval.

    Examples
    --------
    >>> found = ep.read_model("diet-women").flow("soup", "poultry")
    >>> network, first_steps = ep.plots.flow(found).axes
    """
    if not isinstance(found, Flow):
        raise Error(f"{quoted(found)} is no flow; draw the result of Model.flow.")
    options["groups"] = options.get("groups") or found.groups
    view = Overlay(found.model, options)
    style, largest = view.style, [edge for edge in found[:_MOST_ARROWS] if edge.flow]
    arrows = [
        replace(_arrow(edge, largest[0]), label=number_label(edge.flow, 2))
        if rank < _LABELLED_ARROWS
        else _arrow(edge, largest[0])
        for rank, edge in enumerate(largest)
    ]
    keys = sign_keys(arrows, "flow")
    if len(found) > _MOST_ARROWS:
        keys.append(remark(f"the largest {len(arrows)} of {len(found):,} are drawn"))

    def bar(edge: EdgeFlow) -> Bar:
        text = chain_label([style.text(edge.tail), style.text(edge.head)], view.bar_width, "→")
        return Bar(text, edge.flow, None, style.interval((edge.tail, edge.head), directed=True))

    if style.intervals:
        # With `top`, only some flows have an interval, and the others would look certain.
        bars = [each for each in map(bar, found[:_MOST_BARS]) if each.interval]
        heading = "The largest flows"
    else:
        steps = [edge for edge in found if edge.tail == found.x]
        bars, heading = [*map(bar, steps[:_MOST_BARS])], "All paths, by their first step"
        if others := steps[_MOST_BARS:]:
            rest = found.total - sum(edge.flow for edge in steps[:_MOST_BARS])
            bars.append(Bar(counted(len(others), "other step"), rest, GREY))
    bars.append(Bar("total", found.total, INK))
    chart = BarChart(bars, f"flow of {_measure(found)}", heading, waterfall=not style.intervals)
    return view.drawn(found.title, arrows[::-1], keys, [found.x, found.y], chart)


def _arrow(edge: EdgeFlow, largest: EdgeFlow) -> Stroke:
    size, negative = abs(float(edge.flow / largest.flow)) ** 0.7, edge.flow < 0
    colour, opacity = VERMILION if negative else BLUE, min(1, 0.45 + 2 * size)
    return Stroke(edge.tail, edge.head, 1, 0.4 + 5.6 * size, colour, negative, opacity=opacity)


def _measure(found: Decomposition | StrongestPaths | Flow) -> str:
    return "inflated correlation" if found.scope.measure == "inflated" else str(found.scope.measure)


def _path_labels(view: Overlay, terms: Sequence[PathTerm], same_ends: bool) -> list[str]:
    """If a path needs more than a line, the ends that all share are left out."""
    names = [[*map(view.style.text, term.path)] for term in terms]
    whole = [chain_label(path, view.bar_width) for path in names]
    if not same_ends or not any("\n" in text for text in whole):
        return whole
    return [
        chain_label([f"via {path[1]}", *path[2:-1]], view.bar_width) if path[2:] else "direct edge"
        for path in names
    ]


def _carried(terms: Sequence[PathTerm]) -> dict[frozenset[Name], float]:
    """For each edge, a width from 0 to 1 that grows with the weight of the paths through it."""
    unit = max((abs(term.weight) for term in terms), default=0) or 1
    sums: dict[frozenset[Name], float] = defaultdict(float)
    for term in terms:
        for edge in pairwise(term.path):
            sums[frozenset(edge)] += float(abs(term.weight) / unit)
    return {edge: (size / (max(sums.values()) or 1)) ** 0.6 for edge, size in sums.items()}
