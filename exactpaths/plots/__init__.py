"""Pictures. Each function returns a Matplotlib figure, which `save` writes as PNG, SVG or PDF.

Pictures of variables take these options as keywords.

groups
    Each variable's group, or each group's list of variables. Groups get colours and a legend.
labels
    The text to show for some of the variables, by name.
layout
    "spring", "circle", for a DAG "layers", or each variable's (x, y), as `positions` gives them.
hide_below
    Edges weaker than this are not drawn, and the legend counts them. No number changes. It is
    raised where a picture cannot hold the edges that are left.
intervals
    The two ends of an interval, by path, edge or variable.
title
    In place of the picture's own; "" for none.
size
    The width, or the width and height: in inches, or as text such as "85mm" or "18x12cm". The
    default width is a journal's 7 inches, and more only if the labels need it.
ax
    Matplotlib axes to draw in. For a network with bars, give two axes, or one for the network
    alone.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from exactpaths.plots.associations import flow, paths
from exactpaths.plots.drawing import save
from exactpaths.plots.networks import network, positions
from exactpaths.plots.rankings import betweenness

if TYPE_CHECKING:
    from exactpaths.plots.comparisons import differences
    from exactpaths.plots.counterexamples import counterexample
    from exactpaths.plots.dags import dag
    from exactpaths.plots.errors import oracle_errors
    from exactpaths.plots.formulas import formula
    from exactpaths.plots.recovery import recovered

__all__ = [
    "betweenness",
    "counterexample",
    "dag",
    "differences",
    "flow",
    "formula",
    "network",
    "oracle_errors",
    "paths",
    "positions",
    "recovered",
    "save",
]

# These load the parts whose results they draw, so they wait until they are used.
_LATER = {
    "counterexample": "counterexamples",
    "dag": "dags",
    "differences": "comparisons",
    "formula": "formulas",
    "oracle_errors": "errors",
    "recovered": "recovery",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LATER:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LATER[name]}"), name)
