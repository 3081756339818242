"""Matrices of endpoint marks, as causal-learn and pcalg make them."""

from collections.abc import Mapping, Sequence

from exactpaths.errors import Error, quoted
from exactpaths.graphs.graph import Graph
from exactpaths.graphs.names import Name

MARKS = {-1, 1, 2, 3}
# The two entries of a pair, from row to column and back. Any other pair has a circle.
CAUSAL_LEARN = {(-1, 1): "->", (1, -1): "<-", (-1, -1): "--", (1, 1): "<->"}
PCALG = {(2, 3): "->", (3, 2): "<-", (3, 3): "--", (2, 2): "<->"}

Pair = tuple[int, int]


def from_marks(
    names: Sequence[Name], marks: Mapping[Pair, Pair], signs: Mapping[Pair, str]
) -> Graph:
    """From the two entries of each pair of positions, in one of the two codings."""
    lines, arrows = [], []
    for (u, v), pair in marks.items():
        match sign := signs.get(pair, "o-*"):
            case "--":
                lines.append((names[u], names[v]))
            case "->" | "<-":
                arrows.append((names[u], names[v]) if sign == "->" else (names[v], names[u]))
            case _:
                raise foreign_edge(names[u], sign, names[v])
    return Graph(lines, arrows, names)


def foreign_edge(tail: Name, sign: str, head: Name) -> Error:
    return Error(
        f"The edge {quoted(tail)} {sign[:20]} {quoted(head)} is neither a line nor an arrow, and a "
        "chain graph has no other; write -- or ->, and give a hidden common cause a vertex of its "
        "own."
    )
