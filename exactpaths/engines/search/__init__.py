"""The search for a counterexample. Whatever it reports has been evaluated exactly."""

from exactpaths.engines.search.runs import Search, hunt, in_case, on_graph, sample

__all__ = ["Search", "hunt", "in_case", "on_graph", "sample"]
