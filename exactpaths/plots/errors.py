"""The errors that the oracle found, against the condition numbers of its cases."""

import math
from itertools import cycle

from matplotlib.figure import Figure

from exactpaths.errors import Error, quoted
from exactpaths.oracle import Report, Result
from exactpaths.oracle.cases import PRECISIONS
from exactpaths.plots.drawing import BLUE, GREEN, GREY, INK, ORANGE, VERMILION, figure

_CEILING = 10.0


def oracle_errors(report: Report) -> Figure:
    """One mark for each case, under a dash for its tolerance. Failures are ringed."""
    if not isinstance(report, Report):
        raise Error(f"{quoted(report)} is no report; draw the result of oracle.check.")
    floor = math.ldexp(1, -PRECISIONS[report.suite.precision].bits - 4)
    picture = figure(8.5, 5.2, layout="constrained")
    axes = picture.subplots()

    def points(results: list[Result]) -> tuple[list[float], list[float]]:
        errors = [_CEILING if result.error is None else result.error for result in results]
        heights = [min(max(error, floor), _CEILING) for error in errors]
        return [result.case.condition for result in results], heights

    cases = [result.case for result in report.results]
    bounds = [case.condition for case in cases], [case.tolerance for case in cases]
    axes.scatter(*bounds, marker="_", color=GREY, label="tolerance")
    styles = zip(cycle([BLUE, ORANGE, GREEN, INK]), "os^vD<>PX", strict=False)
    for family, (colour, marker) in zip(report.suite.families, styles, strict=False):
        own = [result for result in report.results if result.case.family == family]
        axes.scatter(*points(own), s=16, color=colour, marker=marker, alpha=0.75, label=family)
    if report.failures:
        axes.scatter(*points(report.failures), s=70, fc="none", ec=VERMILION, label="failed")
    axes.set(xscale="log", yscale="log", ylim=(floor / 4, _CEILING * 4))
    axes.set_xlabel("condition number of K, scaled to a unit diagonal")
    axes.set_ylabel("error (bottom row: exact; top row: over 10, or no number)")
    axes.set_title(report.verdict, size=11)
    picture.legend(loc="outside right upper", frameon=False, fontsize=9)
    return picture
