"""Graphs by name, such as `cycle:5`, and by list, such as `a--b, b->c, d`."""

import re
from collections.abc import Callable
from itertools import combinations, pairwise

from exactpaths.errors import Error, Limit, quoted, unknown
from exactpaths.graphs import Graph
from exactpaths.graphs.model_strings import parse_model_string

Edges = list[tuple[int, int]]

FAMILY_SIZE = Limit("number of vertices and edges in a named graph", 1_000_000)
FAMILIES: dict[str, Callable[[int], Edges]] = {
    "path": lambda n: list(pairwise(range(n))),
    "cycle": lambda n: [*pairwise(range(n)), (0, n - 1)],
    "star": lambda n: [(0, v) for v in range(1, n)],
    "complete": lambda n: list(combinations(range(n), 2)),
}
_SIGN = re.compile("(--|->|<-)")
_SIGNS = str.maketrans({"→": "->", "←": "<-", "—": "--", "↔": "<->"})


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


def as_graph(graph: object) -> Graph:
    """A `Graph`, a NetworkX graph, or text such as `cycle:5`, `a--b, b->c` or `[a][b|a]`."""
    if isinstance(graph, Graph):
        return graph
    if hasattr(graph, "is_directed"):
        return Graph.from_networkx(graph)
    if not isinstance(graph, str):
        raise Error(f"{quoted(graph)} is not a graph; give a Graph, 'cycle:5' or 'a--b, b->c'.")
    if re.fullmatch(r"\s*\[.*\]\s*", graph, re.DOTALL) and not _SIGN.search(
        graph.translate(_SIGNS)
    ):
        return parse_model_string(graph)
    if named := re.fullmatch(r"([a-z]+)\s*:\s*(\w*)", graph.strip().lower()):
        return _named(*named.groups())
    return _listed(graph)


def _named(name: str, size: str) -> Graph:
    if name not in FAMILIES and name != "grid":
        raise unknown("family of graphs", name, [*FAMILIES, "grid"])
    if not re.fullmatch("[0-9]{1,9}x[0-9]{1,9}" if name == "grid" else "[0-9]{1,9}", size):
        raise Error(f"Give the size of the graph as in {name}:{'3x4' if name == 'grid' else 5}.")
    return grid(*map(int, size.split("x"))) if name == "grid" else family(name, int(size))


def _listed(text: str) -> Graph:
    vertices: list[str] = []
    lines: list[tuple[str, str]] = []
    arrows: list[tuple[str, str]] = []
    for item in filter(str.strip, re.split(r"[,;\n]", text.translate(_SIGNS))):
        parts = [part.strip() for part in _SIGN.split(item)]
        names = parts[::2]
        if not all(names) or any(name[0] in "<>-" or name[-1] in "<>" for name in names):
            raise Error(f"Cannot read {quoted(item.strip())}; write edges as a--b or a->b.")
        vertices += names
        for (u, v), kind in zip(pairwise(names), parts[1::2], strict=True):
            (lines if kind == "--" else arrows).append((v, u) if kind == "<-" else (u, v))
    if not vertices:
        raise Error("The graph is empty; write it as in 'a--b, b->c, d' or 'cycle:5'.")
    joined = {name for edge in lines + arrows for name in edge}
    for name in vertices:
        # An edge typed with one dash would otherwise pass for a vertex with no edges.
        ends = re.split("[-–>]", name)
        if name not in joined and len(ends) > 1 and joined.intersection(map(str.strip, ends)):
            raise Error(f"Cannot read {quoted(name)}; write edges as a--b or a->b.")
    return Graph(lines, arrows, vertices)
