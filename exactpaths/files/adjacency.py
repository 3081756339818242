"""The graph of an adjacency matrix, or of a matrix of endpoint marks."""

import re
from collections.abc import Set
from itertools import combinations

from exactpaths.errors import Error, quoted
from exactpaths.files.directions import other_coding
from exactpaths.files.matrices import Written
from exactpaths.files.networks import UNWEIGHTED
from exactpaths.files.options import FileReading, NoGraph
from exactpaths.graphs import Graph
from exactpaths.graphs.conversion import COLUMN_TO_ROW, ROW_TO_COLUMN, from_adjacency
from exactpaths.graphs.endpoints import CAUSAL_LEARN, MARKS, PCALG, from_marks
from exactpaths.graphs.headings import letters

Marks = set[tuple[int, int]]

# ggm adds up 1 for an arrow, 10 for a line and 100 for <->.
_GGM = {1, 10, 11, 100, 101, 110, 111}
# The `letters` of a corner such as to/from, which says that a row is the head of its arrows.
_HEADS_FIRST = re.compile(
    "(to|target|child(ren)?|effect|outcome|response)s?(rows?)?"
    "((from|source|parent|cause|exposure|predictor|regulator).*)?"
)


def graph_of(
    reading: FileReading, written: Written, directed: bool | None, arrows: str | None
) -> Graph:
    """`directed` and `arrows` are as for `read_graph`."""
    matrix = written.matrix
    values = {x for row in matrix.rows for x in row.values()}
    loops = [name for v, name in enumerate(matrix.names) if matrix.entry(v, v)]
    pairs = [(matrix.entry(u, v), matrix.entry(v, u)) for u, v in matrix.pairs()]
    is_uneven = any(x and y and abs(x - y) * 1000 > abs(x + y) for x, y in pairs)
    if loops and values != {1} and (is_uneven or directed is not False):
        cure = (
            "if its rows are edges, head their ends from and to"
            if is_uneven
            else "if its other entries that are not zero mark lines, say so with --undirected"
        )
        raise NoGraph(
            f"This is no adjacency matrix, for its diagonal is not zero at {quoted(loops[0])}; "
            f"{cure}."
        )
    marks = {(u, v) for u, row in enumerate(matrix.rows) for v in row}
    mirrored = {(v, u) for u, v in marks}
    if marks == mirrored and is_uneven and not loops and values <= MARKS:
        tool, signs = ("causal-learn", CAUSAL_LEARN) if -1 in values else ("pcalg", PCALG)
        reading.details.append(f"endpoint marks of {tool}")
        codes = zip(matrix.pairs(), ((int(x), int(y)) for x, y in pairs), strict=True)
        return from_marks(matrix.names, dict(codes), signs)
    if directed is not False:
        _check_no_codes(values, {x for x, y in pairs if x and y}, marks == mirrored)
    if is_uneven and directed is None:
        raise NoGraph(
            "The two entries of a pair differ, and are no marks of causal-learn or pcalg; if every "
            "such pair is a line, say so with --undirected."
        )
    if loops:
        reading.skipped.append("the diagonal")
    if values - {1}:
        reading.details.append(UNWEIGHTED)
    if marks == mirrored or (directed is False and not arrows):
        return from_adjacency(matrix.names, marks | mirrored)
    if written.may_be_triangle and not (arrows or directed):
        raise Error(
            "One triangle of the matrix is empty, so the other may hold lines or arrows; say which "
            f"with --undirected, --arrows {ROW_TO_COLUMN} or --arrows {COLUMN_TO_ROW}."
        )
    if not arrows and re.search("'amat'.*cpdag", written.title):
        arrows = COLUMN_TO_ROW
    if not arrows and (words := other_coding(reading.words)):
        raise Error(
            f"The file says {quoted(words)}, so its arrows may go from column to row; say which "
            f"way with --arrows {ROW_TO_COLUMN} or --arrows {COLUMN_TO_ROW}."
        )
    may_be_turned = written.may_be_from_r or _HEADS_FIRST.fullmatch(letters(written.corner))
    if not arrows and (values != {1} or may_be_turned or _suits_pcalg(marks, mirrored)):
        tool = "pcalg" if values == {1} else "LiNGAM and lavaan"
        raise Error(
            f"The arrows may go from row to column, as in bnlearn and igraph, or the other way, as "
            f"in {tool}; say which with --arrows {ROW_TO_COLUMN} or --arrows {COLUMN_TO_ROW}."
        )
    if arrows:
        reading.details.append(f"arrows go from {arrows.replace('-', ' ')}")
    else:
        reading.assumed.append("arrows were taken to go from row to column, unlike pcalg's")
    return from_adjacency(matrix.names, mirrored if arrows == COLUMN_TO_ROW else marks)


def _check_no_codes(values: Set[object], mutual: Set[object], is_symmetric: bool) -> None:
    """Refuse entries that may be weights of lines, or codes for edges that no chain graph has."""
    if is_symmetric and values <= {1, 2, 3} and 2 in values:
        code = "2 may be pcalg's mark of the edge <->"
    elif is_symmetric and values == {-1, 1}:
        code = "1 may be causal-learn's mark of the edge <->"
    elif values <= _GGM and mutual - {1, 10}:
        code = "100 may be ggm's code for the edge <->, and 11 for a line beside an arrow"
    else:
        return
    raise Error(
        f"The entry {code}, which no chain graph has; if every entry marks a line, say so with "
        "--undirected."
    )


def _suits_pcalg(marks: Marks, mirrored: Marks) -> bool:
    """Whether the arrows, read from column to row, may be those of a CPDAG.

    Every arrow of a CPDAG is protected. An estimate may have a few that are not, but fewer than
    its mirror image.
    """
    unprotected = _unprotected(mirrored)
    return unprotected == 0 or unprotected < min(_unprotected(marks), len(marks - mirrored) - 1)


def _unprotected(marks: Marks) -> int:
    """How many arrows could be turned round without changing a collider or closing a cycle."""
    parents: dict[int, set[int]] = {v: set() for mark in marks for v in mark}
    neighbours: dict[int, set[int]] = {v: set() for v in parents}
    for u, v in marks:
        (neighbours if (v, u) in marks else parents)[v].add(u)

    def is_protected(u: int, v: int) -> bool:
        if parents[u] != parents[v] - {u} - neighbours[u]:
            return True
        between = combinations(parents[v] & neighbours[u], 2)
        return any((a, b) not in marks and (b, a) not in marks for a, b in between)

    return sum(not is_protected(u, v) for v in parents for u in parents[v])
