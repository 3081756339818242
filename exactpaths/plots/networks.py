"""A model's network of partial correlations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Unpack

import numpy as np
from matplotlib.figure import Figure

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Edge
from exactpaths.matrices import definite
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.plots.bars import Bar, bar_panel, chain_label, draw_bars
from exactpaths.plots.edges import Weights, edge_keys, signed
from exactpaths.plots.graph import draw_graph, graph_height
from exactpaths.plots.layout import DRAWN_VERTICES, Positions, springs
from exactpaths.plots.page import Legends, Panel, figure_of
from exactpaths.plots.style import Options, Style
from exactpaths.weights import Model
from exactpaths.weights.base import ModelBase, scope_of

# More than these crowd a picture, so the rest are left out, and the picture says so.
_MOST_INTERVALS = 30


def network(*models: Model, titles: Sequence[str] = (), **options: Unpack[Options]) -> Figure:
    """Draw the partial correlations of one model, or of several on one layout and one scale.

    An edge is blue if positive and dashed orange if negative, and wider and darker if stronger.

    Parameters
    ----------
    models
        Models of numbers.
    titles
        One for each model.
    options
        `groups`, `labels`, `layout`, `hide_below`, `title`, `size` and `ax`, as `exactpaths.plots`
        describes them. With `intervals` by edge, the strongest edges of one model are also drawn
        as bars.

    Examples
    --------
    >>> women, men = ep.read_model("diet-women"), ep.read_model("diet-men")
    >>> picture = ep.plots.network(women, men, titles=["women", "men"], hide_below=0.1)
    >>> [axes.get_title() for axes in picture.axes]
    ['women', 'men']
    """
    if not models:
        raise Error("Give at least one model to draw.")
    check_network(models, options)
    weights = [partial_correlations(model) for model in models]
    style = Style.of((name for model in models for name in model.unconditioned.names), options)
    places = style.positions(_strongest_edges(models))
    style.thin_out(*(each.values() for each in weights))
    every = [r for each in weights for r in each.values()]
    width = style.width(style.natural_width(len(models)))
    keys = [*edge_keys(every, len(places)), *style.hidden_keys(every)]
    legends = Legends(width, style.group_keys(), keys)

    names = [*titles, *[""] * len(models)][: len(models)]
    title, *others = described = list(map(_title, models))
    if not others or set(others) != {title}:
        names = [f"{n}: {text}" if n else text for n, text in zip(names, described, strict=True)]
        title = "Partial correlations" if others else names[0]
    height = graph_height(width / len(models), len(places)) + legends.height
    rows = [[Panel(height, name if others else "") for name in names]]
    bars = _interval_bars(style, weights[0], width) if len(models) == 1 else []
    if bars:
        rows.append([bar_panel(bars, f"The strongest {len(bars)} of {len(every):,} edges")])
    panels = style.axes(title, width, rows)
    if len(panels) < len(models):
        raise Error(f"Give one of ax for each of the {len(models)} models.")

    strongest = max(map(abs, every), default=1)
    for axes, model, each in zip(panels, models, weights, strict=False):
        shown = {edge: r for edge, r in each.items() if style.shows(r)}
        strokes, absent = signed(shown, strongest, len(places)), places.keys() - set(model.names)
        draw_graph(axes, style.nodes(), strokes, places, style.stretch, legends.height, absent)
    legends.draw(panels[0], len(models) / 2 if style.ax is None else 0.5)
    for axes in panels[len(models) :]:
        draw_bars(axes, bars, "partial correlation, with its interval")
    return figure_of(panels[0])


def positions(*models: Model) -> Positions:
    """The default layout, to give as `layout` so that several pictures share it.

    Strongly joined variables lie close. The order of the variables does not matter.

    Parameters
    ----------
    models
        Models of numbers. An edge counts with its greatest strength in any of them.

    Examples
    --------
    >>> women, men = ep.read_model("diet-women"), ep.read_model("diet-men")
    >>> shared = ep.plots.positions(women, men)
    >>> picture = ep.plots.paths(men.decompose("soup", "poultry"), layout=shared)
    """
    if not models:
        raise Error("Give at least one model to lay out.")
    weights = _strongest_edges(models)
    names = dict.fromkeys(name for model in models for name in model.unconditioned.names)
    return springs(list(names), weights)


def check_variables(count: int, layout: object) -> None:
    """Refuse more variables than can be laid out. A circle and given places cost nothing."""
    if layout is None or (isinstance(layout, str) and layout == "spring"):
        DRAWN_VERTICES.check(count)


def check_network(models: Sequence[ModelBase], options: Options) -> None:
    """Refuse what `network` cannot draw, before anything is computed for it."""
    for model in models:
        require_numbers(model)
    names = {name for model in models for name in model.unconditioned.names}
    check_variables(len(names), options.get("layout"))


def require_numbers(model: ModelBase) -> None:
    if not isinstance(model, ModelBase) or not isinstance(model.K, RationalMatrix):
        raise Error(f"Only a model of numbers can be drawn, and {quoted(model)} is none.")


def partial_correlations(model: ModelBase) -> dict[Edge, float]:
    require_numbers(model)
    assert isinstance(model.K, RationalMatrix)
    edges, position = model.graph.lines, model.graph.position
    u, v = (np.array([position(edge[end]) for edge in edges], int) for end in (0, 1))
    doubles = model.K.digits_first.doubles_at(definite.partial_correlation, u, v)
    return dict(zip(edges, doubles.tolist(), strict=True))


def _title(model: ModelBase) -> str:
    edges = (
        "Partial correlations in the moral graph"
        if model.origin.kind == "dag"
        else "Partial correlations"
    )
    return edges + scope_of(model, None).words


def _strongest_edges(models: Sequence[Model]) -> Weights:
    sizes: dict[Edge, float] = {}
    for model in models:
        for (u, v), r in partial_correlations(model.unconditioned).items():
            edge = (v, u) if (v, u) in sizes else (u, v)
            sizes[edge] = max(abs(r), sizes.get(edge, 0))
    return sizes


def _interval_bars(style: Style, weights: Weights, width: float) -> list[Bar]:
    ranked = sorted(weights, key=lambda edge: -abs(weights[edge])) if style.intervals else []
    return [
        Bar(chain_label([*map(style.text, edge)], width), weights[edge], None, style.interval(edge))
        for edge in ranked[:_MOST_INTERVALS]
    ]
