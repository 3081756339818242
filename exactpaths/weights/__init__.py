"""`Model` and its results."""

from exactpaths.weights.betweenness import Betweenness
from exactpaths.weights.edges import Edge, Edges
from exactpaths.weights.flow import EdgeFlow, Flow
from exactpaths.weights.model import Model
from exactpaths.weights.pairs import Factors, Term
from exactpaths.weights.results import NamedMatrix, Signs
from exactpaths.weights.terms import Decomposition, StrongestPaths

__all__ = [
    "Betweenness",
    "Decomposition",
    "Edge",
    "EdgeFlow",
    "Edges",
    "Factors",
    "Flow",
    "Model",
    "NamedMatrix",
    "Signs",
    "StrongestPaths",
    "Term",
]
