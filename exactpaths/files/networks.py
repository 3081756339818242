"""Vertices and edges as a file lists them, on their way to a graph or a matrix of weights."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.exact import rational
from exactpaths.files.layout.edges import EdgeTable, edges_in
from exactpaths.files.matrices import Written
from exactpaths.files.numerals import NUMBER
from exactpaths.files.options import FileReading
from exactpaths.files.sheet import described
from exactpaths.graphs import Graph, Lookup
from exactpaths.inputs.checks import listing
from exactpaths.inputs.entries import Square
from exactpaths.inputs.names import from_text
from exactpaths.matrices.rational import VARIABLES
from exactpaths.tables import counted

Pair = tuple[str, str]

SIGNS = {
    **dict.fromkeys(("--", "---", "-", "—", "line", "undirected", "false", "no", "0"), "--"),
    **dict.fromkeys(("->", "-->", "→", "arrow", "arc", "directed", "true", "yes", "1"), "->"),
    **dict.fromkeys(("<-", "<--", "←"), "<-"),
}


class ListedEdge(NamedTuple):
    """The sign is as the file writes it, and empty if it gives none."""

    tail: str
    head: str
    sign: str = ""
    weight: object = None

    def meaning(self) -> str:
        """The sign as --, -> or <-, or empty."""
        if self.sign and self.sign.casefold() not in SIGNS:
            raise Error(
                f"The edge {quoted(self.tail)} {self.sign[:20]} {quoted(self.head)} is neither a "
                "line nor an arrow, and a chain graph has no other; write -- or ->, and give a "
                "hidden common cause a vertex of its own."
            )
        return SIGNS.get(self.sign.casefold(), "")


@dataclass(frozen=True)
class ListedGraph:
    vertices: list[str]
    edges: list[ListedEdge]
    default: str | None = "--"
    """The sign of an edge that has none, or None if the file leaves it open."""
    title: str = ""
    """The heading of the weights."""

    def links(self, reading: FileReading, directed: bool | None) -> tuple[list[Pair], list[Pair]]:
        """The lines and the arrows. A row whose weight is zero is neither."""
        edges = [edge for edge in self.edges if edge.weight != 0]
        if zeros := len(self.edges) - len(edges):
            reading.details.append(f"no edge for {counted(zeros, 'weight')} of 0")
        default = {True: "->", False: "--", None: self.default}[directed]
        unsigned = {(edge.tail, edge.head) for edge in edges if not edge.sign}
        if default is None and any((v, u) not in unsigned for u, v in unsigned):
            raise Error(
                f"{reading.path} does not say whether its edges are arrows or lines; say so with "
                "--directed or --undirected (directed= in Python)."
            )
        signed = [(edge.tail, edge.head, edge.meaning() or default) for edge in edges]
        lines = [(u, v) for u, v, sign in signed if sign not in ("->", "<-")]
        arrows = [(u, v) for u, v, sign in signed if sign == "->"]
        arrows += [(v, u) for u, v, sign in signed if sign == "<-"]
        # bnlearn and pcalg write a line as two arcs.
        arcs = set(arrows) if directed else unsigned
        mutual = {(u, v) for u, v in arcs if (v, u) in arcs}
        return lines + [e for e in arrows if e in mutual], [e for e in arrows if e not in mutual]

    def graph(self, reading: FileReading, directed: bool | None) -> Graph:
        name = dict(zip(self.vertices, from_text(self.vertices), strict=True))
        lines, arrows = ([(name[u], name[v]) for u, v in x] for x in self.links(reading, directed))
        return Graph(lines, arrows, name.values())

    def matrix(self) -> Written:
        """Of the weights. An edge may be listed both ways, and a loop is on the diagonal."""
        VARIABLES.check(len(self.vertices))
        position = {name: i for i, name in enumerate(self.vertices)}
        entries: dict[tuple[int, int], object] = {}
        for edge in self.edges:
            place = position[edge.tail], position[edge.head]
            if edge.weight is None:
                raise Error(f"{_named(edge)} has no weight, so this is a graph and no model.")
            if entries.setdefault(place, edge.weight) != edge.weight:
                raise Error(f"{_named(edge)} is listed twice with different weights; keep one.")
        for edge in self.edges:
            is_mutual = (position[edge.head], position[edge.tail]) in entries
            if (edge.meaning() or self.default) in ("->", "<-") and not is_mutual:
                raise Error(f"{_named(edge)} is an arrow, and a network of weights has only lines.")
        entries = {(v, u): value for (u, v), value in entries.items()} | entries
        cells = [(u, v, value) for (u, v), value in entries.items()]
        matrix = Square.of_cells(from_text(self.vertices), cells)
        return Written(matrix, any(u == v for u, v in entries), is_network=True, title=self.title)


def _named(edge: ListedEdge) -> str:
    return f"The edge from {quoted(edge.tail)} to {quoted(edge.head)}"


def listed_network(table: EdgeTable, weighted: bool) -> ListedGraph:
    """The network in a list of edges. A row with one end only is a vertex without edges."""
    sheet = table.sheet
    grid, sign, weight = edges_in(table, weighted)
    if table.header and len(table.header) == 2 and table.header[0].casefold() != "from":
        sheet.reading.assumed.append(f"{listing(table.header)} were taken for headings")
    tails, heads = (sheet.texts(grid[:, j]) for j in table.ends)
    signs = [""] * len(grid) if sign is None else sheet.texts(grid[:, sign])
    weights: Sequence[object] = [None] * len(grid)
    title = ""
    if weight is not None:
        cells = grid[:, weight]
        is_bad = (sheet.kinds[cells] < NUMBER) & np.array([bool(head) for head in heads], bool)
        if is_bad.any():
            i = int(is_bad.argmax())
            cell = sheet.texts(cells[[i]])[0]
            found = f"the weight {described(cell)}" if cell else "no weight"
            named = _named(ListedEdge(tails[i], heads[i]))
            raise Error(f"{named} has {found} on line {sheet.lines(grid[i])}; give it a number.")
        weights = sheet.values(cells, sheet.decimal_mark(cells[:, None])).tolist()
        title = table.header[weight] if table.header else ""
        sheet.reading.details.append(f"weights in column {quoted(title or weight + 1)}")
    rows = list(map(ListedEdge, tails, heads, signs, weights))
    for i, edge in enumerate(rows):
        is_edge = edge.head or edge.sign or edge.weight is not None
        if is_edge and not (edge.tail and edge.head):
            raise Error(f"The edge on line {sheet.lines(grid[i])} lacks an end.")
    vertices = list(dict.fromkeys(name for edge in rows for name in edge[:2] if name))
    _check_spellings(vertices)
    return ListedGraph(
        vertices, [edge for edge in rows if edge.head], table.default_sign(title), title
    )


def _check_spellings(names: list[str]) -> None:
    spelled: dict[str, str] = {}
    for name in (name for name in names if len(name) > 2):
        form = " ".join(normalize("NFKC", name).casefold().rstrip(".").split())
        if spelled.setdefault(form, name) != name:
            raise Error(
                f"The edges name both {quoted(spelled[form])} and {quoted(name)}; spell them alike "
                "if they are one variable, or less alike if they are two."
            )


class Attributed(NamedTuple):
    """A graph whose vertices and edges have attributes. An edge is its ends, its sign and those."""

    vertices: dict[str, dict[str, str]]
    edges: list[tuple[str, str, str, dict[str, str]]]
    has_names: bool = False
    """Whether the vertices go by names, as in DOT, where a label only adorns the picture."""

    def network(self, reading: FileReading, weighted: bool) -> ListedGraph:
        name = dict(zip(self.vertices, self._names(reading), strict=True))
        keys = {key for *_, own in self.edges for key in own}
        spelled = {key.casefold(): key for key in keys}
        weight = spelled.get("weight", spelled.get("value")) if weighted else None
        if reading.weight:
            weight = str(Lookup(sorted(keys), "attribute of the edges").name(weight))
        if weight:
            reading.details.append(f"weights in the attribute {quoted(weight)}")
        edges = []
        for tail, head, sign, own in self.edges:
            # A weight means the decimal that is written.
            value = rational(str(own[weight])) if weight in own else None
            sign = "--" if own.get("kind") == "line" else sign
            edges.append(ListedEdge(name[tail], name[head], sign, value))
        return ListedGraph(list(name.values()), edges, title=weight or "")

    def _names(self, reading: FileReading) -> list[str]:
        """Those that igraph, Gephi and causal-learn store beside the numbers of the vertices."""
        for key in ("name", "label"):
            names = [str(own.get(key, "")) for own in self.vertices.values()]
            is_numbered = all(re.fullmatch(r"n?\d+", vertex) for vertex in self.vertices)
            if all(names) and len(set(names)) == len(names) and (is_numbered or not self.has_names):
                reading.details.append(f"vertices named by their attribute {quoted(key)}")
                return names
        return list(self.vertices)
