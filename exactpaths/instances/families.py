"""Moved to `exactpaths.graphs`."""

from exactpaths.graphs import as_graph
from exactpaths.graphs.families import family, grid

__all__ = ["as_graph", "family", "grid"]
