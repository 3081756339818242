"""A formula in one symbol, across the region where K is positive definite."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Unpack

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exactpaths.errors import Error
from exactpaths.formulas import Formula, FormulaInN
from exactpaths.formulas.curves import Curve
from exactpaths.plots.drawing import JOURNAL_WIDTH, PLAIN, label
from exactpaths.plots.page import Page, PageOptions, Panel, figure_of


def formula(
    formula: Formula | FormulaInN,
    at: Mapping[str, int | Sequence[int]] | None = None,
    **options: Unpack[PageOptions],
) -> Figure:
    """Draw a formula in one symbol over its definite region; a formula in n for several n.

    Parameters
    ----------
    formula
        What `derive` gave.
    at
        One value or several for the letters of a formula in n, such as `{"n": [5, 10], "k": 2}`.
    options
        `title`, `size` and `ax`.

    Examples
    --------
    >>> picture = ep.plots.formula(ep.derive("cycle:n", "corr(Sigma)[0, 1]"), {"n": [4, 5, 20]})
    >>> len(picture.axes[0].get_legend().get_texts())
    3
    """
    if not isinstance(formula, Formula | FormulaInN):
        raise Error("A picture needs a formula from derive, without named minors.")
    page, curves = Page(**options), formula.curves(at)
    width = page.width(JOURNAL_WIDTH)
    title = formula.subject.title
    [axes] = page.axes(title, width, [[Panel(0.55 * width, left=0.6, below=0.45)]])
    colours = colormaps["viridis"](np.linspace(0, 0.85, len(curves)))
    for curve, colour in zip(curves, colours, strict=True):
        axes.plot(curve.x, curve.y, color=colour, label=curve.label)
    axes.set_xlabel(label(curves[0].symbol), **PLAIN)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    _leave_out_poles(axes, curves)
    if curves[0].label:
        axes.legend(frameon=False, fontsize=8)
    return figure_of(axes)


def _leave_out_poles(axes: Axes, curves: Sequence[Curve]) -> None:
    """A formula that grows without bound at an end of its region would flatten all the rest."""
    values = np.array([y for curve in curves for y in curve.y])
    # A correlation may rise steeply, but has no pole.
    if np.abs(values := values[np.isfinite(values)]).max(initial=0) > 1:
        low, high = np.quantile(values, [0.15, 0.85])
        if high > low:
            bottom, top = axes.get_ylim()
            reach = 2 * (high - low)
            if bottom < low - 20 * reach or top > high + 20 * reach:
                axes.set_ylabel("the extremes are cut off")
                axes.set_ylim(
                    max(values.min() - reach / 20, low - reach),
                    min(values.max() + reach / 20, high + reach),
                )
