"""The true graph beside what local recovery finds."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from exactpaths.errors import Error, quoted
from exactpaths.plots.drawing import GREY, INK, VERMILION, YELLOW, Stroke, draw_graph, figure
from exactpaths.plots.layout import spread
from exactpaths.recovery import Recovery

_SEPARATOR = "#BFE3F7"


def recovered(found: Recovery) -> Figure:
    """Two panels on one layout, or the second alone when the true graph is not known."""
    if not isinstance(found, Recovery):
        raise Error(f"{quoted(found)} is no recovery; draw the result of recover.")
    hidden, truth = set(found.hidden), found.truth
    strokes = [
        Stroke(e.start, e.end, len(e.heads))
        if e.guaranteed
        else Stroke(e.start, e.end, len(e.heads), colour=VERMILION, dashed=True)
        for e in found.edges
    ]
    panels = {"Recovered": (found.observed, strokes)}
    if truth:
        real = [
            Stroke(u, v, heads, colour=GREY if hidden & {u, v} else INK)
            for heads, edges in enumerate([truth.lines, truth.arrows])
            for u, v in edges
        ]
        panels = {"True graph": (truth.vertices, real), **panels}
    vertices = truth.vertices if truth else found.observed
    positions = spread(vertices, {(s.tail, s.head): 1 for _, some in panels.values() for s in some})
    fills = dict.fromkeys(found.interest, YELLOW) | dict.fromkeys(found.separator, _SEPARATOR)

    side = min(14, max(5, 2.6 + 0.9 * len(vertices) ** 0.5))
    picture = figure(side * len(panels), side + 0.2)
    margins = {"left": 0.03, "right": 0.97, "top": 1 - 0.5 / side, "bottom": 0.7 / side}
    row = picture.subplots(1, len(panels), squeeze=False, gridspec_kw={**margins, "wspace": 0.12})
    for axes, (title, (shown, edges)) in zip(row[0], panels.items(), strict=True):
        draw_graph(axes, shown, edges, positions, fills, hidden)
        axes.set_title(title, size=11)
    keys = [
        Line2D([], [], color=INK, label="guaranteed"),
        Line2D([], [], color=VERMILION, dashes=(3, 1.5), label="possibly spurious"),
        Patch(fc=YELLOW, ec=INK, label="of interest"),
        Patch(fc=_SEPARATOR, ec=INK, label="also observed"),
        *([Patch(fc="white", ec=GREY, label="hidden")] if truth else []),
    ]
    columns = len(keys) if truth else 2
    picture.legend(handles=keys, loc="lower center", ncols=columns, frameon=False, fontsize=9)
    return picture
