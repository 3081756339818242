"""A Bayesian network or a consensus, with the sign, size and certainty of each arc."""

from __future__ import annotations

import math
from dataclasses import replace
from decimal import Decimal
from typing import Unpack

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from exactpaths.bayes.consensus import Consensus
from exactpaths.bayes.equivalence import compelled
from exactpaths.bayes.learning import LearnedNetwork
from exactpaths.bayes.network import BayesianNetwork
from exactpaths.errors import Error, quoted
from exactpaths.graphs import Edge, Graph, Name
from exactpaths.graphs.paths import mask_of
from exactpaths.plots.drawing import INK, JOURNAL_WIDTH
from exactpaths.plots.edges import edge_keys, line_key, sign_keys, signed
from exactpaths.plots.geometry import half_size
from exactpaths.plots.graph import Stroke, draw_graph, graph_height
from exactpaths.plots.layout import DRAWN_VERTICES, Layers, layered
from exactpaths.plots.page import Key, Legends, Panel, figure_of
from exactpaths.plots.style import Options, Style

# With more arcs for each node, or more nodes, layers bury the nodes in long arcs.
_DENSE, _MOST_IN_LAYERS = 3, 60
# In inches. Layers that need more than a page are drawn only on request.
_PAGE, _LARGEST_SIDE = 10, 40
# A direction is uncertain if it has a smaller share than this of the resamples that have the edge.
_CERTAIN = 0.75


def dag(network: BayesianNetwork | Consensus, **options: Unpack[Options]) -> Figure:
    """Draw a DAG: in layers with the arcs pointing down, or by springs if it is large or dense.

    An arc is blue if its coefficient is positive, and dashed orange if negative. Its width shows
    the standardised coefficient or, after a bootstrap, the strength. A hollow arrowhead marks an
    uncertain direction of a learned arc: one that under three quarters of the resamples with that
    edge have or, with no bootstrap, one that an equivalent DAG reverses. An undirected edge of a
    consensus has no arrowhead.

    Parameters
    ----------
    network
        A Bayesian network, or the consensus of a bootstrap.
    options
        `groups`, `labels`, `layout`, `title`, `size` and `ax`, as `exactpaths.plots` describes
        them. `hide_below` applies to standardised coefficients.

    Examples
    --------
    >>> network = ep.BayesianNetwork("[a][b|a][c|a]", {("a", "b"): 2, ("a", "c"): -1})
    >>> picture = ep.plots.dag(network, title="A common cause")
    """
    if not isinstance(network, BayesianNetwork | Consensus):
        raise Error(f"{quoted(network)} is neither a Bayesian network nor a consensus.")
    graph = network.dag
    DRAWN_VERTICES.check(size := len(graph.vertices))
    style = Style.of(graph.vertices, options)
    slopes = _standardised(network)
    strokes, keys = _arcs(network, slopes)
    style.thin_out(slopes.values())
    arcs = [arc for arc in graph.arrows if not slopes or style.shows(slopes[arc])]

    if found := _in_layers(style, arcs):
        layers, step = found
        places, stretch, bends = layers.positions, 3.0, layers.bends
        width = style.width(min(_LARGEST_SIDE, max(4.5, layers.width + 0.2)))
        shrinking = min(1, (1 + width / layers.width) / 2)
        height = min(_LARGEST_SIDE, layers.depth * step * shrinking)
    else:
        places, stretch = style.positions(slopes or dict.fromkeys(arcs, 1)), style.stretch
        bends, width = {}, style.width(style.natural_width())
        height = 1.15 * graph_height(width, size)

    legends = Legends(width, style.group_keys(), keys + style.hidden_keys(slopes.values()))
    (axes,) = style.axes(network.title, width, [[Panel(height + legends.height)]])
    kept = set(arcs)
    drawn = [replace(s, via=bends.get(arc, ())) for arc, s in strokes.items() if arc in kept]
    draw_graph(axes, style.nodes(), drawn, places, stretch, legends.height)
    legends.draw(axes)
    return figure_of(axes)


def _in_layers(style: Style, arcs: list[Edge]) -> tuple[Layers, float] | None:
    """The layers and the inches between two, if they were asked for or will be easy to read."""
    size, asked = len(style.variables), style.layout == "layers"
    if not asked and (
        style.layout is not None or len(arcs) > _DENSE * size or size > _MOST_IN_LAYERS
    ):
        return None
    halves = {name: half_size(node.text, 8) for name, node in style.nodes().items()}
    widths = {name: 2 * across for name, (across, _) in halves.items()}
    layers = layered(widths, arcs, min(JOURNAL_WIDTH - 0.2, 1.5 + 0.4 * size))
    step = 2 * max(up for _, up in halves.values()) + (0.3 if layers.depth > 12 else 0.42)
    return (layers, step) if asked or max(layers.width, layers.depth * step) <= _PAGE else None


def _standardised(network: BayesianNetwork | Consensus) -> dict[Edge, float]:
    """Each coefficient in standard deviations; none for symbols, or if no fit exists."""
    try:
        fitted = network.network if isinstance(network, Consensus) else network
    except Error:
        return {}
    if fitted.is_symbolic:
        return {}
    # The nodes may be on any scale, so standard deviations are decimals, which do not overflow.
    sd: dict[Name, Decimal] = {}
    standardised: dict[Edge, float] = {}
    graph = fitted.dag
    correlations = np.eye(len(graph.vertices))
    for v in graph.topological_order():
        node = fitted.nodes[v]
        terms = [b.decimal() * sd[u] for u, b in node.coefficients.items()]
        terms.append(node.variance.decimal().sqrt())
        unit = max(map(abs, terms))
        *slopes, noise = (float(term / unit) for term in terms)
        parents, own = [*map(graph.position, node.coefficients)], graph.position(v)
        covariances = np.dot(slopes, correlations[parents])
        spread = math.sqrt(np.dot(slopes, covariances[parents]) + noise**2) or 1
        sd[v] = unit * Decimal(spread)
        correlations[own] = correlations[:, own] = covariances / spread
        correlations[own, own] = 1
        standardised |= {(u, v): b / spread for u, b in zip(node.coefficients, slopes, strict=True)}
    return standardised


def _arcs(
    network: BayesianNetwork | Consensus, slopes: dict[Edge, float]
) -> tuple[dict[Edge, Stroke], list[Key]]:
    """The strokes, weakest first, and the legend that explains them."""
    graph = network.dag
    # Arrowheads take room, so arcs are as thin as the edges of a larger network.
    crowd = 60 + 2 * len(graph.vertices)
    sized = signed(slopes, max(map(abs, slopes.values()), default=1), crowd)
    strokes = {(s.tail, s.head): replace(s, opacity=max(s.opacity, 0.35)) for s in sized}
    strokes = strokes or {arc: Stroke(*arc) for arc in graph.arrows}
    lines = set(network.oriented if isinstance(network, Consensus) else ())

    if isinstance(network, LearnedNetwork | Consensus) and network.strengths.resamples:
        found = {arc: network.strengths[arc] for arc in strokes}
        uncertain = {arc for arc in strokes if found[arc].direction < _CERTAIN} - lines
        for arc, stroke in strokes.items():
            strokes[arc] = replace(stroke, width=_width(float(found[arc].strength)))
        keys = sign_keys(sized, "coefficient")
        keys += [(line_key(Stroke(0, 1, width=_width(s))), f"strength {s:g}") for s in (0.5, 1)]
    else:
        uncertain = _reversible(graph) if isinstance(network, LearnedNetwork) else set()
        keys = edge_keys(list(slopes.values()), crowd, "standardised coefficient")

    for arc, stroke in strokes.items():
        strokes[arc] = replace(stroke, arrowheads=0 if arc in lines else 1, hollow=arc in uncertain)
    if uncertain:
        mark = Line2D([], [], color=INK, lw=1, marker=">", mfc="white", ms=6)
        keys.append((mark, "uncertain direction"))
    if lines:
        keys.append((line_key(Stroke(0, 1, width=1)), "no arrowhead: undirected"))
    return strokes, keys


def _reversible(graph: Graph) -> set[Edge]:
    """The arcs that some Markov equivalent DAG has the other way round."""
    parents = list(map(mask_of, graph.adjacency.parents))
    fixed, position = compelled(parents, [0] * len(parents)), graph.position
    return {(u, v) for u, v in graph.arrows if not fixed[position(v)] >> position(u) & 1}


def _width(strength: float) -> float:
    """In points. The square spreads out the strengths above a half, where a consensus lies."""
    return 0.2 + 1.8 * strength**2
