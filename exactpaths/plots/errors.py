"""The errors that the oracle found, against the condition numbers of its cases."""

from __future__ import annotations

import math
from itertools import cycle
from typing import Unpack

import numpy as np
from matplotlib.figure import Figure

from exactpaths.errors import Error, quoted
from exactpaths.oracle import Report
from exactpaths.oracle.cases import PRECISIONS, MatrixCase
from exactpaths.plots.drawing import BLUE, GREEN, GREY, INK, ORANGE, VERMILION
from exactpaths.plots.page import Page, PageOptions, Panel, figure_of

_CEILING = 10.0


def oracle_errors(report: Report, **options: Unpack[PageOptions]) -> Figure:
    """Draw the error of each answered case against its condition number.

    A dash marks the tolerance of each case, and failures are ringed.

    Parameters
    ----------
    report : oracle.Report
        From `oracle.check`, for any quantity but separation.
    options
        `title`, `size` and `ax`, as `exactpaths.plots` describes them.

    Examples
    --------
    >>> report = ep.oracle.check(np.linalg.inv, "covariance", max_size=4)
    >>> ep.plots.save(ep.plots.oracle_errors(report), "errors.svg")
    """
    if not isinstance(report, Report):
        raise Error(f"{quoted(report)} is no report; draw the result of oracle.check.")
    if report.suite.quantity == "separation":
        raise Error("Separation has no rounding errors to draw.")
    floor = math.ldexp(1, -PRECISIONS[report.suite.precision].bits - 4)
    page = Page(**options)
    [axes] = page.axes(report.verdict, page.width(7.5), [[Panel(4.4, left=0.75, below=1.15)]])

    answered = [
        (result.case, result)
        for result in report.results
        if isinstance(result.case, MatrixCase) and result.kind != "declined"
    ]
    if not answered:
        axes.text(0.5, 0.5, "Every case was declined.", ha="center")
        axes.set_axis_off()
        return figure_of(axes)
    conditions = np.array([case.condition for case, _ in answered])
    errors = [_CEILING if result.error is None else result.error for _, result in answered]
    heights = np.clip(errors, floor, _CEILING)

    tolerances = [case.tolerance for case, _ in answered]
    axes.scatter(conditions, tolerances, marker="_", color=GREY, label="tolerance")
    colours, markers = cycle([BLUE, ORANGE, GREEN, INK]), cycle("os^vD<>PX*")
    for family, colour, marker in zip(report.suite.families, colours, markers, strict=False):
        own = [i for i, (case, _) in enumerate(answered) if case.family == family]
        points = conditions[own], heights[own]
        axes.scatter(*points, s=16, color=colour, marker=marker, alpha=0.75, label=family)
    if failed := [i for i, (_, result) in enumerate(answered) if result.failed]:
        points = conditions[failed], heights[failed]
        axes.scatter(*points, s=70, fc="none", ec=VERMILION, label="failed")
    axes.set(xscale="log", yscale="log", ylim=(floor / 4, _CEILING * 4))
    axes.set_xlabel("condition number of K, scaled to a unit diagonal")
    axes.set_ylabel("error (bottom row: exact; top row: over 10, or no number)")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=4, fontsize=8, frameon=False)
    return figure_of(axes)
