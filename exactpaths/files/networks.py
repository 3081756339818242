"""Vertices and edges as a file lists them, on their way to a graph or a matrix of weights."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from exactpaths.errors import Error, quoted
from exactpaths.files.directions import SIGNS, speak_of_arrows
from exactpaths.files.matrices import Written
from exactpaths.files.options import FileReading, NoGraph
from exactpaths.files.spellings import check_spellings
from exactpaths.graphs import Graph
from exactpaths.graphs.endpoints import foreign_edge
from exactpaths.inputs.checks import SOLVER_NOISE
from exactpaths.inputs.entries import Square
from exactpaths.inputs.names import from_text
from exactpaths.matrices.rational import VARIABLES
from exactpaths.tables import counted

Pair = tuple[str, str]

UNWEIGHTED = "any weight but 0 is an edge"
_IN_QUOTES = re.compile("['‘“](.+)['’”]")


class ListedEdge(NamedTuple):
    """The sign is as the file writes it, and empty if it gives none."""

    tail: str
    head: str
    sign: str = ""
    weight: object = None

    @property
    def named(self) -> str:
        return f"The edge from {quoted(self.tail)} to {quoted(self.head)}"

    def meaning(self) -> str:
        """The sign as --, -> or <-, or empty."""
        if self.sign and self.sign.casefold() not in SIGNS:
            raise foreign_edge(self.tail, self.sign, self.head)
        return SIGNS.get(self.sign.casefold(), "")


@dataclass(frozen=True)
class ListedGraph:
    vertices: list[str]
    edges: list[ListedEdge]
    default: str | None = "--"
    """The sign of an edge that has none, or None if the file leaves it open."""
    title: str = ""
    """The heading of the weights."""
    is_bare: bool = False
    """Whether it has no headings, so that only custom makes its rows lines."""

    @property
    def pairs(self) -> list[Pair]:
        return [(edge.tail, edge.head) for edge in self.edges]

    @property
    def has_weights(self) -> bool:
        return any(edge.weight for edge in self.edges)

    def links(self, reading: FileReading, directed: bool | None) -> tuple[list[Pair], list[Pair]]:
        """The lines and the arrows. A row whose weight is zero is neither."""
        edges = [edge for edge in self.edges if edge.weight != 0]
        if zeros := len(self.edges) - len(edges):
            reading.details.append(f"no edge for {counted(zeros, 'weight')} of 0")
        if any(edge.weight not in (None, 1) for edge in edges):
            reading.details.append(UNWEIGHTED)
        default = {True: "->", False: "--", None: self.default}[directed]
        unsigned = {(edge.tail, edge.head) for edge in edges if not edge.sign}
        # A matrix that was melted into a list has a zero opposite each arrow.
        if directed is None and default == "--":
            opposite = {(edge.head, edge.tail) for edge in self.edges if edge.weight == 0}
            if unsigned & opposite or speak_of_arrows([*reading.words, self.title]):
                default = None
        one_way = (x for x in edges if not x.sign and (x.head, x.tail) not in unsigned)
        if default is None and (edge := next(one_way, None)):
            raise Error(
                f"{reading.path} does not say whether its edges are arrows or lines, so it may "
                f"mean {quoted(f'{edge.tail} -> {edge.head}')}; say which with --directed or "
                "--undirected (directed= in Python)."
            )
        if self.is_bare and directed is None and next(one_way, None):
            reading.assumed.append("rows were taken for lines, unless --directed says otherwise")
        signed = [(edge.tail, edge.head, edge.meaning() or default) for edge in edges]
        lines = [(u, v) for u, v, sign in signed if sign not in ("->", "<-")]
        arrows = [(u, v) for u, v, sign in signed if sign == "->"]
        arrows += [(v, u) for u, v, sign in signed if sign == "<-"]
        # bnlearn and pcalg write a line as two arcs.
        arcs = set(arrows) if directed else unsigned
        mutual = {(u, v) for u, v in arcs if (v, u) in arcs}
        return lines + [e for e in arrows if e in mutual], [e for e in arrows if e not in mutual]

    def graph(self, reading: FileReading, directed: bool | None) -> Graph:
        if loops := [edge.tail for edge in self.edges if edge.tail == edge.head and edge.weight]:
            raise NoGraph(
                f"There is a loop at {quoted(loops[0])}, as on the diagonal of a matrix; an edge "
                "must join two vertices."
            )
        name = dict(zip(self.vertices, from_text(self.vertices), strict=True))
        lines, arrows = ([(name[u], name[v]) for u, v in x] for x in self.links(reading, directed))
        return Graph(lines, arrows, name.values())

    def matrix(self) -> Written:
        """Of the weights. An edge may be listed both ways, and a loop is on the diagonal."""
        VARIABLES.check(len(self.vertices))
        position = {name: i for i, name in enumerate(self.vertices)}
        weights: list[dict[int, object]] = [{} for _ in self.vertices]
        for edge in self.edges:
            if edge.weight is None:
                raise Error(f"{edge.named} has no weight, so this is a graph and no model.")
            row = weights[position[edge.tail]]
            if row.setdefault(position[edge.head], edge.weight) != edge.weight:
                raise Error(
                    f"{edge.named} is listed twice with different weights; keep one, or give "
                    "each network its own file."
                )
        for edge in self.edges:
            if edge.sign == "~~":
                raise Error(
                    "Rows with ~~ are parameters of lavaan, and may be residual covariances; save "
                    "fitted(fit)$cov as CSV, and read that with --kind covariance."
                )
            is_arrow = (edge.meaning() or self.default) in ("->", "<-")
            if is_arrow and position[edge.tail] not in weights[position[edge.head]]:
                raise Error(
                    f"{edge.named} is an arrow, and a network of weights has only lines; if "
                    "these are lines, list them under the headings node1, node2 and weight."
                )
        cells = ((u, v, weight) for u, row in enumerate(weights) for v, weight in row.items())
        matrix = Square.of_cells(from_text(self.vertices), cells)
        has_diagonal = any(u in row for u, row in enumerate(weights))
        for u, row in enumerate(weights):
            for v in row:
                if u not in weights[v] and v in matrix.rows[u]:
                    matrix.rows[v][u] = matrix.rows[u][v]
                elif (
                    not has_diagonal and abs(matrix.entry(u, v) - matrix.entry(v, u)) > SOLVER_NOISE
                ):
                    raise Error(
                        f"{ListedEdge(self.vertices[u], self.vertices[v]).named} is also listed "
                        "the other way, with another weight; a line has one weight, so keep one."
                    )
        return Written(matrix, has_diagonal, is_network=True, title=self.title)


def listed(rows: list[ListedEdge], default: str | None = "--", title: str = "") -> ListedGraph:
    """A row without a head is a vertex without edges."""
    vertices = list(dict.fromkeys(name for edge in rows for name in edge[:2] if name))
    if vertices and all(map(_IN_QUOTES.fullmatch, vertices)):
        rows = [edge._replace(tail=edge.tail[1:-1], head=edge.head[1:-1]) for edge in rows]
        return listed(rows, default, title)
    check_spellings(vertices, "edges")
    return ListedGraph(vertices, [edge for edge in rows if edge.head], default, title)
