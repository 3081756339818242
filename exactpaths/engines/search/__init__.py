"""The search for a counterexample. Whatever it reports has been evaluated exactly."""

from exactpaths.engines.search.record import Search
from exactpaths.engines.search.runs import gather, hunt, in_case, on_graph, sample

__all__ = ["Search", "gather", "hunt", "in_case", "on_graph", "sample"]
