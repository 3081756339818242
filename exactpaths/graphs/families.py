"""Graphs by name, such as `cycle:5` or `grid:3x4`."""

import re
from collections.abc import Callable
from itertools import combinations, pairwise

from exactpaths.errors import Error, Limit, unknown
from exactpaths.graphs.graph import Graph

Edges = list[tuple[int, int]]

FAMILY_SIZE = Limit("number of vertices and edges in a named graph", 1_000_000)
FAMILIES: dict[str, Callable[[int], Edges]] = {
    "path": lambda n: list(pairwise(range(n))),
    "cycle": lambda n: [*pairwise(range(n)), (0, n - 1)],
    "star": lambda n: [(0, v) for v in range(1, n)],
    "complete": lambda n: list(combinations(range(n), 2)),
}


def family(name: str, size: int) -> Graph:
    """A member of one of FAMILIES, with vertices numbered from 0."""
    least = 3 if name == "cycle" else 1
    if size < least:
        raise Error(f"The smallest graph of this family is {name}:{least}.")
    FAMILY_SIZE.check(size * (size + 1) // 2 if name == "complete" else 2 * size)
    return Graph(FAMILIES[name](size), vertices=range(size))


def grid(rows: int, columns: int) -> Graph:
    """Vertices are numbered from 0, row by row."""
    size = rows * columns
    if not size:
        raise Error("The smallest grid is grid:1x1.")
    FAMILY_SIZE.check(3 * size)
    across = [(v, v + 1) for v in range(size) if (v + 1) % columns]
    return Graph(across + [(v, v + columns) for v in range(size - columns)], vertices=range(size))


def named_graph(text: str) -> Graph | None:
    """The graph that text such as `cycle:5` names, or None if the text has another form."""
    named = re.fullmatch(r"([a-z]+)\s*:\s*([\w:]*)", text.strip().lower())
    if not named:
        return None
    name, size = named.groups()
    if name not in FAMILIES and name != "grid":
        raise unknown("family of graphs", name, [*FAMILIES, "grid"])
    if not re.fullmatch("[0-9]{1,9}x[0-9]{1,9}" if name == "grid" else "[0-9]{1,9}", size):
        raise Error(f"Give the size of the graph as in {name}:{'3x4' if name == 'grid' else 5}.")
    return grid(*map(int, size.split("x"))) if name == "grid" else family(name, int(size))
