"""A Bayesian network or a consensus in layers, with the width of each arc for its strength."""

from collections import Counter

from matplotlib.figure import Figure

from exactpaths.bayes.consensus import Consensus
from exactpaths.bayes.learning import LearnedNetwork
from exactpaths.bayes.network import BayesianNetwork
from exactpaths.errors import Error, quoted
from exactpaths.plots.drawing import BLUE, PLAIN, Stroke, draw_graph, figure, label, text_width
from exactpaths.plots.layout import DRAWN_VERTICES, layered

_WIDEST = 2.8
_LARGEST_INCHES = 30


def dag(network: BayesianNetwork | Consensus) -> Figure:
    """Arcs point downwards. In a consensus, an edge with no arrowhead has no commoner direction."""
    if not isinstance(network, BayesianNetwork | Consensus):
        raise Error(f"{quoted(network)} is neither a Bayesian network nor a consensus.")
    graph = network.dag
    DRAWN_VERTICES.check(len(graph.vertices))
    strengths = network.strengths if isinstance(network, LearnedNetwork | Consensus) else None
    lines = set(network.oriented) if isinstance(network, Consensus) else set()
    strokes = []
    for arc in graph.arrows:
        width = _width(float(strengths[arc].strength)) if strengths else 1.3
        strokes.append(Stroke(*arc, arrowheads=int(arc not in lines), width=width, colour=BLUE))

    positions = layered(graph.vertices, graph.arrows)
    layers = Counter(height for _, height in positions.values())
    room = 1 + max(text_width(label(name, 14), 10) for name in graph.vertices)
    width = min(max(room * max(layers.values()), 0.6 * len(layers), 5.5), _LARGEST_INCHES)
    height = min(max(0.9 * len(layers), 2.5) + 0.9, _LARGEST_INCHES)
    picture = figure(width, height)
    axes = picture.add_axes((0.02, 0.5 / height, 0.96, 1 - 0.9 / height))
    draw_graph(axes, graph.vertices, strokes, positions)
    picture.suptitle(network.title, y=1 - 0.12 / height, size=10, **PLAIN)
    if strengths:
        keys = [axes.plot([], [], lw=_width(s), c=BLUE, label=f"{s:g}")[0] for s in (0.5, 0.75, 1)]
        options = {"title": "strength", "fontsize": 8, "title_fontsize": 8, "frameon": False}
        picture.legend(handles=keys, loc="lower center", ncols=3, **options)
    return picture


def _width(strength: float) -> float:
    """In points. The square spreads out the strengths above a half, where a consensus lies."""
    return 0.2 + _WIDEST * strength**2
