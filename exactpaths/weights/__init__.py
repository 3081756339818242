"""`Model` and the fast algorithms: decomposition, strongest paths, betweenness and fitting."""

from exactpaths.weights.model import Model

__all__ = ["Model"]
