"""From the matrices that users hold to a model's parts: a concentration matrix and its graph."""

from typing import Any

from flint import fmpq

from exactpaths.errors import Error, notice, quoted, unknown
from exactpaths.exact import rational
from exactpaths.graphs import Graph, Name
from exactpaths.inputs import checks, fitting
from exactpaths.inputs.checks import ROUNDING, SOLVER_NOISE
from exactpaths.inputs.entries import Cells, Square, named_cells, square
from exactpaths.inputs.names import Labels
from exactpaths.inputs.names import Names as Names
from exactpaths.inputs.observations import observations
from exactpaths.instances.families import as_graph
from exactpaths.matrices.arithmetic import to_exact, to_fmpq
from exactpaths.matrices.definite import Definite, support_graph
from exactpaths.matrices.rational import RationalMatrix

Parts = tuple[Definite, Graph]

_DIAGONAL = (
    "The diagonal of a matrix of partial correlations is all 0, all 1 or all −1, "
    "and this one is not; is it a precision or a covariance matrix?"
)


def precision(matrix: Any, names: Names, graph: Any, zero_below: object) -> Parts:
    names, cells = named_cells(matrix, names)
    if _has_symbols(cells):
        return _symbolic(names, cells, graph, zero_below)
    K = Square.of_cells(names, cells)
    checks.check_diagonal(K)
    checks.symmetrise(K)
    return _concentration(K, graph, zero_below, "The matrix")


def partial_correlations(matrix: Any, names: Names, graph: Any, zero_below: object) -> Parts:
    names, cells = named_cells(matrix, names)
    if _has_symbols(cells):
        if any(r not in (0, 1, -1) for u, v, r in cells if u == v):
            raise Error(_DIAGONAL)
        cells = [(u, v, -(rational(r) if isinstance(r, str) else r)) for u, v, r in cells if u != v]
        return _symbolic(names, cells + [(v, v, 1) for v in range(len(names))], graph, zero_below)
    R = Square.of_cells(names, cells)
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


def covariance(matrix: Any, names: Names, graph: Any, zero_below: object) -> Parts:
    names, cells = named_cells(matrix, names)
    if _has_symbols(cells):
        S, _ = _symbolic(names, cells, graph, zero_below)
        rows = enumerate(S.inverse_block(range(S.size)))
        cells = [(u, v, S.value(entry)) for u, row in rows for v, entry in enumerate(row)]
        return _symbolic(names, cells, None, None)
    given = Square.of_cells(names, cells)
    checks.check_diagonal(given)
    checks.symmetrise(given)
    if graph is None:
        return _inverted(checks.definite(given), given.names, zero_below)
    # A graph can be fitted to a singular matrix, which rounding may leave just indefinite.
    raised = [{**row, v: row[v] * (1 + ROUNDING)} for v, row in enumerate(given.rows)]
    checks.definite(Square(given.names, raised))
    return _fitted(given, graph, zero_below)


def data(table: Any, names: Names, graph: Any, zero_below: object) -> Parts:
    sample = observations(table, names)
    n, scales = sample.rows, [to_fmpq(scale) for scale in sample.scales]
    rows = [
        {v: entry * scale * scales[v] / (n * (n - 1)) for v, entry in enumerate(row) if entry}
        for row, scale in zip(sample.scatter.tolist(), scales, strict=True)
    ]
    S = Square(sample.names, rows)
    if graph is not None:
        return _fitted(S, graph, zero_below)
    if n <= len(rows):
        raise Error(
            f"{n} observations of {len(rows)} variables have a singular covariance matrix; "
            "give a sparse graph to fit."
        )
    checked = checks.definite(S, "The sample covariance matrix", "they are collinear, so drop one")
    return _inverted(checked, S.names, zero_below)


def _fitted(S: Square, graph: Any, zero_below: object) -> Parts:
    threshold, graph = checked_threshold(zero_below), _over(graph, S.names)
    return _parts(fitting.fit(S, graph), graph, threshold, "The fitted matrix")


def _inverted(S: RationalMatrix, names: tuple[Name, ...], zero_below: object) -> Parts:
    threshold, inverse = checked_threshold(zero_below), fitting.invertible(S).inverse()
    K = Square(names, [dict(row) for row in inverse.rows])
    if not (tiny := checks.below(K, ROUNDING if threshold is None else threshold)):
        return inverse, support_graph(inverse, names)
    if threshold is None:
        raise Error(
            f"The inverse of the covariance matrix has {_tiny(K, tiny)}, so its graph is "
            "ambiguous; give the graph (--graph), or zero_below=1e-9 (--zero-below) to drop "
            "them, or 0 to keep them."
        )
    return _parts(K, None, threshold, "The inverse")


def _concentration(K: Square, graph: Any, zero_below: object, subject: str) -> Parts:
    threshold = checked_threshold(zero_below)
    if graph is not None:
        graph = _over(graph, K.names)
        _confine(K, graph, threshold or fmpq())
    parts = _parts(K, graph, threshold, subject)
    if graph is None and threshold is None and (tiny := checks.below(K, ROUNDING)):
        notice(
            f"Kept {_tiny(K, tiny)}; zero_below=1e-9 (--zero-below) or a graph (--graph) "
            "would drop them."
        )
    return parts


def _parts(K: Square, graph: Graph | None, threshold: fmpq | None, subject: str) -> Parts:
    dropped = checks.below(K, threshold) if threshold else []
    for u, v in dropped:
        checks.set_pair(K, u, v, 0)
    if dropped:
        matrix = checks.definite(K, f"{subject} without its small entries", "lower the threshold")
    else:
        matrix = checks.definite(K, subject)
    return matrix, support_graph(matrix, K.names) if graph is None or dropped else graph


def _tiny(K: Square, pairs: list[checks.Pair]) -> str:
    size, (u, v) = checks.largest(K, pairs)
    return (
        f"{len(pairs)} edge{'s' * (len(pairs) > 1)} at the level of rounding (partial correlation "
        f"up to {checks.root(size)}, between {quoted(K.names[u])} and {quoted(K.names[v])})"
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
            f"correlation has size {checks.root(size)}; add the edge, or fit the graph to a "
            "covariance matrix."
        )
    if size >= max(ROUNDING, threshold) ** 2:
        notice(f"Partial correlations of up to {checks.root(size)} off the graph were set to zero.")
    for u, v in strays:
        checks.set_pair(K, u, v, 0)


def _over(given: Any, names: Labels) -> Graph:
    """The user's graph, on the model's variables and in their order."""
    if isinstance(given, list | tuple | set) and all(type(edge) is tuple for edge in given):
        graph = Graph(given)
    else:
        is_matrix = isinstance(given, list) or hasattr(given, "shape")
        graph = square(given).graph() if is_matrix else as_graph(given)
    if graph.arrows:
        tail, head = map(quoted, graph.arrows[0])
        raise Error(f"The graph must be undirected, and it has an arrow from {tail} to {head}.")
    position: dict[Name, int] = {str(name): v for v, name in enumerate(names)}
    position |= {name: v for v, name in enumerate(names)}
    found = {x: position.get(x, position.get(str(x))) for x in graph.vertices}
    if None in found.values() and set(found) == set(range(len(names))):
        notice("The graph's vertices 0, 1, ... were taken for the variables in their order.")
        found = {v: v for v in range(len(names))}
    at = {x: v for x, v in found.items() if v is not None}
    for x in found.keys() - at.keys():
        raise unknown("variable for the graph's vertex", x, names)
    if absent := sorted(set(range(len(names))).difference(at.values())):
        left_out = checks.listing([names[v] for v in absent])
        notice(f"The graph leaves out {left_out}, which will have no edges.")
    pairs = sorted({(min(at[x], at[y]), max(at[x], at[y])) for x, y in graph.lines})
    return Graph([(names[u], names[v]) for u, v in pairs if u != v], vertices=names)


def _has_symbols(cells: Cells) -> bool:
    return any(getattr(entry, "free_symbols", None) for _, _, entry in cells)


def _symbolic(names: Labels, cells: Cells, graph: Any, zero_below: object) -> Parts:
    from exactpaths.inputs.symbolic import symbolic_parts

    if graph is not None or zero_below is not None:
        raise Error("A matrix with symbols takes its graph from its zeros; leave out the options.")
    rows = [[0] * len(names) for _ in names]
    for u, v, entry in cells:
        rows[u][v] = entry
    K, _ = symbolic_parts(None, rows)
    return K, support_graph(K, names)
