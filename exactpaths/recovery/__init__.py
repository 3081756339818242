"""Local recovery of chain graphs when variables are hidden, and their Gaussian models."""

from exactpaths.recovery.correlations import ALPHA, ExactMinors, FisherZ
from exactpaths.recovery.gaussian import chain_model, independent
from exactpaths.recovery.partition import must_observe, recover
from exactpaths.recovery.result import RecoveredEdge, Recovery
from exactpaths.recovery.separations import Separations
from exactpaths.recovery.sources import Answers, Margin, Source

__all__ = [
    "ALPHA",
    "Answers",
    "ExactMinors",
    "FisherZ",
    "Margin",
    "RecoveredEdge",
    "Recovery",
    "Separations",
    "Source",
    "chain_model",
    "independent",
    "must_observe",
    "recover",
]
