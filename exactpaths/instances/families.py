"""Moved to `exactpaths.graphs`."""

from exactpaths.graphs import as_graph
from exactpaths.graphs.families import family

__all__ = ["as_graph", "family"]
