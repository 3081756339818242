"""The one graph type, its paths and separation. No arithmetic."""

from exactpaths.graphs.graph import Graph, Name

__all__ = ["Graph", "Name"]
