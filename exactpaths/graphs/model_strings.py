"""Reading a DAG from a model string, such as `[A][B|A][C|A:B]`."""

import re

from exactpaths.errors import Error, quoted
from exactpaths.graphs.edge_text import EDGES
from exactpaths.graphs.graph import Graph

_NODE = re.compile(r"\[([^][|:]+)(?:\|([^][|]+))?\]\s*")


def parse_model_string(text: str) -> Graph:
    EDGES.check(text.count("|") + text.count(":"))
    text, position = text.strip(), 0
    parents: dict[str, list[str]] = {}
    while position < len(text):
        if not (found := _NODE.match(text, position)):
            rest = quoted(text[position:])
            raise Error(f"Cannot read the model string at {rest}; write it as [A][B|A][C|A:B].")
        if found[1] in parents:
            raise Error(f"The model string has two brackets for {quoted(found[1])}; keep one.")
        parents[found[1]], position = found[2].split(":") if found[2] else [], found.end()
    arrows = [(parent, node) for node in parents for parent in parents[node]]
    for parent, node in arrows:
        if parent not in parents:
            raise Error(
                f"The model string gives {quoted(node)} the parent {quoted(parent)}, "
                "which has no bracket of its own; add one."
            )
    return Graph(arrows=arrows, vertices=parents)
