"""Gaussian Bayesian networks: the model, its exact fit, structure search and the bootstrap."""

from exactpaths.bayes.learning import learn
from exactpaths.bayes.network import BayesianNetwork

__all__ = ["BayesianNetwork", "learn"]
