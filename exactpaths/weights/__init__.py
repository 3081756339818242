"""`Model` and its results."""

from exactpaths.weights.model import Model

__all__ = ["Model"]
