"""From a table of observations to a network, with intervals and tests of group differences."""

from exactpaths.estimation.bootstrap import Bootstrap
from exactpaths.estimation.comparison import compare
from exactpaths.estimation.differences import Difference, GroupComparison
from exactpaths.estimation.fitted import FittedModel, Gap, fit
from exactpaths.estimation.intervals import Intervals, Uncertainty

__all__ = [
    "Bootstrap",
    "Difference",
    "FittedModel",
    "Gap",
    "GroupComparison",
    "Intervals",
    "Uncertainty",
    "compare",
    "fit",
]
