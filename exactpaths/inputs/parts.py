"""From the matrices that users hold to a model's parts: a concentration matrix and its graph."""

from collections.abc import Iterable
from math import log
from typing import NamedTuple

import numpy as np
from flint import fmpq

from exactpaths.errors import Error, TooLarge, notice, quoted
from exactpaths.exact import rational
from exactpaths.graphs import Graph, Lookup, Name
from exactpaths.graphs.conversion import as_lines
from exactpaths.graphs.paths import mask_of
from exactpaths.inputs import checks, fitting
from exactpaths.inputs.arrays import covariances, from_doubles, plainly_definite
from exactpaths.inputs.checks import ROUNDING, SOLVER_NOISE
from exactpaths.inputs.entries import Cells, Square, named_cells
from exactpaths.inputs.names import Labels, Names
from exactpaths.inputs.observations import Observations
from exactpaths.inputs.suspects import collinear
from exactpaths.matrices.conversion import to_exact, to_fmpq
from exactpaths.matrices.definite import Definite, support_graph
from exactpaths.matrices.digits_first import DigitsFirst
from exactpaths.matrices.floating import masks_of
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.matrices.sparse_inverse import sparse_inverse
from exactpaths.tables import counted


class Parts(NamedTuple):
    K: Definite
    graph: Graph
    observed: Square | None = None
    """The covariances that K was fitted to, unless it is simply their inverse."""
    rows: int | None = None


# Sizes whose logarithms are this close are compared exactly.
_CLOSE = 1e-9
# Up to this size, an inverse whose weak edges are all exactly zero is kept rather than fitted.
_ZEROS_PROVED = 60
_DIAGONAL = (
    "The diagonal of a matrix of partial correlations is all 0, all 1 or all −1, "
    "and this one is not; add a diagonal of 1 if it was left out, or else give the matrix as "
    "precisions or covariances."
)


def precision(matrix: object, names: Names, graph: object, zero_below: object) -> Parts:
    if graph is None and zero_below is None and (plain := plainly_definite(matrix, names)):
        return _on_its_support(*plain)
    K = _read(matrix, names)
    if not isinstance(K, Square):
        return _symbolic(*K, graph, zero_below)
    checks.check_diagonal(K)
    checks.symmetrise(K)
    return _concentration(K, graph, zero_below, "The matrix")


def partial_correlations(matrix: object, names: Names, graph: object, zero_below: object) -> Parts:
    if graph is None and zero_below is None and (plain := plainly_definite(matrix, names, True)):
        return _on_its_support(*plain)
    R = _read(matrix, names)
    if not isinstance(R, Square):
        names, cells = R
        if any(r not in (0, 1, -1) for u, v, r in cells if u == v):
            raise Error(_DIAGONAL)
        cells = [(u, v, -(rational(r) if isinstance(r, str) else r)) for u, v, r in cells if u != v]
        return _symbolic(names, cells + [(v, v, 1) for v in range(len(names))], graph, zero_below)
    if checks.partial_diagonal(R) is None:
        raise Error(_DIAGONAL)
    rows = [{**{v: -r for v, r in row.items()}, u: fmpq(1)} for u, row in enumerate(R.rows)]
    K = Square(R.names, rows)
    checks.symmetrise(K, sign=-1)
    for u, v in K.pairs():
        if abs(K.entry(u, v)) >= 1:
            raise Error(
                f"I − R is not positive definite: {K.place(u, v)} has "
                f"{to_exact(R.entry(u, v)):.6g}, and a partial correlation lies between −1 and 1."
            )
    return _concentration(K, graph, zero_below, "I − R")


def covariance(matrix: object, names: Names, graph: object, zero_below: object) -> Parts:
    if graph is None and (plain := plainly_definite(matrix, names)):
        return _inverted(*plain, zero_below)
    given = _read(matrix, names)
    if not isinstance(given, Square):
        S = _symbolic(*given, graph, zero_below).K
        rows = enumerate(S.inverse_block(range(S.size)))
        cells = [(u, v, S.value(entry)) for u, row in rows for v, entry in enumerate(row)]
        return _symbolic(given[0], cells, None, None)
    checks.check_diagonal(given)
    checks.symmetrise(given)
    if graph is None:
        return _inverted(checks.definite(given), given.names, zero_below)
    # A graph can be fitted to a singular matrix, which rounding may leave just indefinite.
    raised = [{**row, v: row[v] * (1 + ROUNDING)} for v, row in enumerate(given.rows)]
    checks.definite(Square(given.names, raised))
    return _fitted(given, graph_over(graph, given.names), zero_below)


def correlation(matrix: object, names: Names, graph: object, zero_below: object) -> Parts:
    given = from_doubles(matrix, names) or _read(matrix, names)
    if not isinstance(given, Square):
        return covariance(matrix, given[0], graph, zero_below)
    checks.check_correlations(given)
    return covariance(given, None, graph, zero_below)


def data(sample: Observations, graph: object, zero_below: object) -> Parts:
    if graph is not None:
        to_fit = graph_to_fit(graph, sample.names)
        return _fitted(covariances(sample), to_fit, zero_below)._replace(rows=sample.rows)
    n, S = sample.rows, covariances(sample)
    if n <= len(S.names):
        raise Error(
            f"{n} observations of {len(S.names)} variables have a singular covariance matrix; "
            "give a sparse graph to fit."
        )
    checked: RationalMatrix
    if plain := plainly_definite(S, None):
        checked = plain.matrix
    else:
        cure = "they are collinear, so drop one"
        checked = checks.definite(S, "The sample covariance matrix", cure)
    if columns := collinear(checked.doubles.matrix):
        notice(
            f"The columns {checks.listing([S.names[v] for v in columns])} are collinear up to "
            "rounding, which the weights among them will measure; consider leaving one out."
        )
    return _inverted(checked, S.names, zero_below)._replace(rows=n)


def _read(matrix: object, names: Names) -> Square | tuple[tuple[Name, ...], Cells]:
    """Rationals that may be changed; or, if there are symbols, the names and the cells."""
    if isinstance(matrix, Square) and names is None:
        return Square(matrix.names, [dict(row) for row in matrix.rows])
    names, cells = named_cells(matrix, names)
    return (names, cells) if _has_symbols(cells) else Square.of_cells(names, cells)


def _fitted(S: Square, graph: Graph, zero_below: object) -> Parts:
    threshold = checked_threshold(zero_below)
    K = fitting.fit(S, graph)
    if threshold and (dropped := checks.below(K, threshold)):
        return _fitted(S, _without(graph, dropped), None)
    return Parts(checks.definite(K, "The fitted matrix"), graph, S)


def _inverted(S: RationalMatrix, names: tuple[Name, ...], zero_below: object) -> Parts:
    threshold, K = checked_threshold(zero_below), S.inverse()
    bound, M = ROUNDING if threshold is None else threshold, K.digits_first
    if bound and S.size > _ZEROS_PROVED and isinstance(M, DigitsFirst):
        # Bounds show which pairs are weak long before they show which of those are exactly zero.
        u, v = M.weak_pairs(to_exact(bound))
        weak = list(zip(u.tolist(), v.tolist(), strict=True))
        complete = Graph.from_masks(names, masks_of(~np.eye(S.size, dtype=bool)))
        if not weak:
            return Parts(K, complete)
        if threshold:
            return _refitted(S, _without(complete, weak))
        if not M.maybe_zero(u[:1], v[:1]):
            raise _ambiguous(_tiny(K, names, weak))
        if sparse := sparse_inverse(S, u, v):
            return _on_its_support(sparse, names)
    try:
        graph = support_graph(K, names)
    except TooLarge:
        raise _ambiguous("entries that are too close to zero to tell from it") from None
    if not (weak := _weak_edges(K, bound)):
        return Parts(K, graph)
    if threshold is None:
        raise _ambiguous(_tiny(K, names, weak))
    return _refitted(S, _without(graph, weak))


def _ambiguous(cause: str) -> Error:
    return Error(
        f"The inverse of the covariance matrix has {cause}, so its graph is ambiguous; give the "
        "graph (--graph), or zero_below=1e-9 (--zero-below) to drop them, or 0 to keep them."
    )


def _refitted(S: RationalMatrix, graph: Graph) -> Parts:
    return _fitted(Square(graph.vertices, [dict(row) for row in S.rows]), graph, None)


def _weak_edges(K: RationalMatrix, threshold: fmpq) -> list[checks.Pair]:
    """Those whose partial correlation is below the threshold in size, the strongest first."""
    if not threshold or K.doubles.floor > 2 * float(threshold):
        return []
    edges, M = K.doubles, K.digits_first
    gaps = edges.logs - (log(int(threshold.p)) - log(int(threshold.q)))

    def is_weak(u: int, v: int, gap: float) -> bool:
        if gap < -_CLOSE:
            return True
        bound = threshold**2 * M.entry(u, u) * M.entry(v, v)
        return M.sign(bound - M.entry(u, v) * M.entry(u, v)) > 0

    near = np.flatnonzero((gaps < _CLOSE) & (edges.tails < edges.heads))
    near = near[np.argsort(-gaps[near], kind="stable")]
    found = zip(edges.tails[near].tolist(), edges.heads[near].tolist(), gaps[near], strict=True)
    return [(u, v) for u, v, gap in found if is_weak(u, v, gap)]


def _without(graph: Graph, edges: Iterable[checks.Pair]) -> Graph:
    masks = list(graph.masks)
    for u, v in edges:
        masks[u] &= ~(1 << v)
        masks[v] &= ~(1 << u)
    return Graph.from_masks(graph.vertices, masks)


def _concentration(K: Square, graph: object, zero_below: object, subject: str) -> Parts:
    threshold = checked_threshold(zero_below)
    if graph is not None:
        graph = graph_over(graph, K.names)
        _confine(K, graph, threshold or fmpq())
    if threshold and (dropped := checks.below(K, threshold)):
        _drop(K, dropped)
        matrix = checks.definite(K, f"{subject} without its small entries", "lower the threshold")
        return Parts(matrix, support_graph(matrix, K.names))
    matrix = checks.definite(K, subject)
    if graph is None and threshold is None:
        return _on_its_support(matrix, K.names)
    return Parts(matrix, support_graph(matrix, K.names) if graph is None else graph)


def _on_its_support(K: RationalMatrix, names: tuple[Name, ...]) -> Parts:
    if tiny := _weak_edges(K, ROUNDING):
        notice(
            f"Kept {_tiny(K, names, tiny)}; zero_below=1e-9 (--zero-below) or a graph (--graph) "
            "would drop them."
        )
    return Parts(K, support_graph(K, names))


def _drop(K: Square, edges: list[checks.Pair]) -> None:
    if checks.largest(K, edges)[0] > SOLVER_NOISE**2:
        notice(
            f"Dropped {counted(len(edges), 'edge')} and kept the other partial correlations, which "
            "changes the correlations; from a covariance matrix or data the rest is fitted anew."
        )
    for u, v in edges:
        checks.set_pair(K, u, v, 0)


def _tiny(K: RationalMatrix, names: Labels, pairs: list[checks.Pair]) -> str:
    M, (u, v) = K.digits_first, pairs[0]
    size = abs(M.value(M.entry(u, v), 1 / (M.entry(u, u) * M.entry(v, v))))
    return (
        f"{counted(len(pairs), 'edge')} at the level of rounding (partial correlation up to "
        f"{size:.1e}, between {quoted(names[u])} and {quoted(names[v])})"
    )


def checked_threshold(zero_below: object) -> fmpq | None:
    if zero_below is None:
        return None
    # A threshold of 0.1 must keep an entry that is written 0.1, which lies below that double.
    threshold = rational(str(zero_below) if isinstance(zero_below, float) else zero_below)
    if not 0 <= threshold < 1:
        raise Error("zero_below (--zero-below) is a partial correlation, from 0 to below 1.")
    return to_fmpq(threshold)


def _confine(K: Square, graph: Graph, threshold: fmpq) -> None:
    """Clear a solver's noise off the graph."""
    strays = [(u, v) for u, v in K.pairs() if not graph.masks[u] >> v & 1]
    if not strays:
        return
    size, (u, v) = checks.largest(K, strays)
    if size > SOLVER_NOISE**2 and size >= threshold**2:
        raise Error(
            f"The graph does not join {quoted(K.names[u])} and {quoted(K.names[v])}, whose partial "
            f"correlation has size {checks.size_text(size)}; add the edge, or fit the graph to a "
            "covariance matrix."
        )
    if size >= max(ROUNDING, threshold) ** 2:
        largest = checks.size_text(size)
        notice(f"Partial correlations of up to {largest} off the graph were set to zero.")
    for u, v in strays:
        checks.set_pair(K, u, v, 0)


def graph_to_fit(given: object, names: Labels) -> Graph:
    """As `graph_over`, but one that is too large to fit is refused before any covariance."""
    graph = graph_over(given, names)
    fitting.check_size(graph)
    return graph


def graph_over(given: object, names: Labels) -> Graph:
    """The user's graph, on the model's variables and in their order."""
    graph = as_lines(given)
    if graph.arrows:
        tail, head = map(quoted, graph.arrows[0])
        raise Error(
            f"The graph must be undirected, and it has an arrow from {tail} to {head}; write its "
            "edges as lines, such as a--b."
        )
    variables = Lookup(names, "variable for the graph's vertex")
    counting = set(graph.vertices) == set(range(len(names)))
    if counting and not all(x in variables for x in graph.vertices):
        notice("The graph's vertices 0, 1, ... were taken for the variables in their order.")
        variables = Lookup(range(len(names)))
    at = [variables.position(x) for x in graph.vertices]
    if counting and at != list(graph.vertices):
        notice("The graph's vertices 0, 1, ... were taken for the variables of those names.")
    if absent := sorted(set(range(len(names))).difference(at)):
        left_out = checks.listing([names[v] for v in absent])
        notice(f"The graph leaves out {left_out}, which will have no edges.")
    masks = [0] * len(names)
    for u, around in zip(at, graph.adjacency.neighbours, strict=True):
        masks[u] |= mask_of(at[w] for w in around) & ~(1 << u)
    return Graph.from_masks(names, masks)


def _has_symbols(cells: Cells) -> bool:
    return any(getattr(entry, "free_symbols", None) for _, _, entry in cells)


def _symbolic(names: Labels, cells: Cells, graph: object, zero_below: object) -> Parts:
    from exactpaths.inputs.symbolic import symbolic_parts

    if graph is not None or zero_below is not None:
        raise Error("A matrix with symbols takes its graph from its zeros; leave out the options.")
    rows = [[0] * len(names) for _ in names]
    for u, v, entry in cells:
        rows[u][v] = entry
    K, _ = symbolic_parts(None, rows)
    return Parts(K, support_graph(K, names))
