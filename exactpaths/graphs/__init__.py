"""The one graph type: how it is made, its names, its paths and separation. No arithmetic."""

from exactpaths.graphs.conversion import as_graph
from exactpaths.graphs.graph import Graph
from exactpaths.graphs.names import Lookup, Name

__all__ = ["Graph", "Lookup", "Name", "as_graph"]
