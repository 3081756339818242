"""The differences between two groups, with colour only for those that are more than noise."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Unpack

from matplotlib.figure import Figure

from exactpaths.errors import Error, quoted
from exactpaths.estimation import Difference, GroupComparison
from exactpaths.estimation.differences import LEVEL
from exactpaths.plots.bars import Bar, bar_panel, chain_label, draw_bars
from exactpaths.plots.drawing import BLUE, VERMILION, label
from exactpaths.plots.edges import line_key
from exactpaths.plots.graph import Stroke, draw_graph, graph_height
from exactpaths.plots.networks import partial_correlations
from exactpaths.plots.page import Legends, Panel, figure_of
from exactpaths.plots.style import Options, Style

_NOISE = "#C4C4C4"
# How many of the clearest differences in each table get a bar.
_FEWEST_BARS, _MOST_BARS = 6, 20


def differences(found: GroupComparison, **options: Unpack[Options]) -> Figure:
    """Draw two groups' edges on one graph, and bars for the clearest differences of each kind.

    Only a difference whose adjusted p-value is at most 0.05 gets a colour; the others are grey.

    Parameters
    ----------
    found
        The result of `compare`.
    options
        `groups`, `labels`, `layout`, `hide_below`, `title`, `size` and `ax`, as `exactpaths.plots`
        describes them. `hide_below` hides only grey edges.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->b->c", {("a", "b"): 1, ("b", "c"): 1}).sample(400)
    >>> found = ep.compare({**table, "arm": [1, 2] * 200}, by="arm", permutations=99)
    >>> ep.plots.differences(found).axes[0].get_title()
    'No edge differs by more than noise'
    """
    if not isinstance(found, GroupComparison):
        raise Error(f"{quoted(found)} is no comparison of groups; draw the result of compare.")
    one, other = found.models.values()
    style = Style.of(one.names, options)
    weights = partial_correlations(one) | partial_correlations(other)
    places = style.positions({edge: abs(r) for edge, r in weights.items()})
    style.thin_out(weights.values())
    shown = [row for row in found.edges if _is_clear(row) or style.shows(weights[row.item])]
    strokes = [_stroke(row.item, _colour(row)) for row in reversed(shown)]

    first, second = map(label, found.labels)
    meanings = {BLUE: f"higher for {first}", VERMILION: f"higher for {second}"}
    meanings[_NOISE] = f"may be noise (adjusted p > {LEVEL})"
    keys = [(line_key(_stroke((0, 1), colour)), text) for colour, text in meanings.items()]
    width = style.width(style.natural_width())
    hidden = style.hidden_keys(weights[row.item] for row in found.edges if not _is_clear(row))
    legends = Legends(width, style.group_keys(), [*keys, *hidden])

    clear = sum(map(_is_clear, found.edges))
    verdict = {0: "No edge differs", 1: "1 edge differs"}.get(clear, f"{clear} edges differ")
    height = 0.8 * graph_height(width, len(places)) + legends.height
    heading = f"{verdict} by more than noise"
    if found.too_few_permutations:
        heading = "Too few permutations to tell"
    panels, charts = [Panel(height, heading)], []
    for name, quantity in found.quantities.items():
        if rows := getattr(found, name):
            charts.append(bars := _bars(rows, style, width, joined=name != "vertices"))
            panels.append(bar_panel(bars, f"{quantity}: the clearest {len(bars)} of {len(rows)}"))
    graph, *below = style.axes(found.title, width, [[panel] for panel in panels])
    draw_graph(graph, style.nodes(), strokes, places, style.stretch, legends.height)
    legends.draw(graph)
    for axes, bars in zip(below, charts, strict=False):
        draw_bars(axes, bars, "difference")
    return figure_of(graph)


def _is_clear(row: Difference) -> bool:
    return row.adjusted_p <= LEVEL


def _colour(row: Difference) -> str:
    if not _is_clear(row):
        return _NOISE
    return BLUE if float(row.difference) > row.expected else VERMILION


def _stroke(edge: tuple[object, object], colour: str) -> Stroke:
    width = 0.7 if colour == _NOISE else 2.8
    return Stroke(*edge, width=width, colour=colour, dashed=colour == VERMILION)


def _bars(rows: Sequence[Difference], style: Style, width: float, joined: bool) -> list[Bar]:
    count = min(max(sum(map(_is_clear, rows)), _FEWEST_BARS), _MOST_BARS)
    bars = []
    for row in rows[:count]:
        names = chain_label([*map(style.text, row.item if joined else [row.item])], width)
        text = f"{names}  (adjusted p = {row.adjusted_p:.2g})"
        bars.append(Bar(text, float(row.difference), _colour(row)))
    return bars
