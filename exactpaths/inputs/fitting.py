"""The maximum-likelihood concentration matrix of a covariance matrix S on a graph.

It vanishes off the graph, and its inverse agrees with S on the edges and the diagonal.
"""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from typing import Any

import numpy as np
from flint import fmpq

from exactpaths.errors import Error, Limit, notice
from exactpaths.graphs import Graph
from exactpaths.graphs.paths import Masks, members
from exactpaths.inputs import checks
from exactpaths.inputs.entries import Rows, Square
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.progress import track

Array = np.ndarray[Any, Any]

TOLERANCE = 1e-10
INVERSE_DIGITS = Limit(
    "estimated number of digits in the inverse of a covariance matrix",
    400_000_000,
    "give a sparse graph to fit, or the precision matrix",
)
ITERATED_VARIABLES = Limit(
    "number of variables in a graph that is not decomposable", 2_000, "give the precision matrix"
)
_NEWTON_STEPS, _CONJUGATE_STEPS = 100, 200


def fit(S: Square, graph: Graph) -> Square:
    """Exact if the graph is decomposable, and otherwise within TOLERANCE."""
    if (decomposed := _cliques_and_separators(graph.masks)) is None:
        return _iterated(S, graph)
    # The inverses of S on the cliques, less those on the separators, each padded with zeros.
    rows: Rows = [{} for _ in S.rows]
    for sign, blocks in zip((1, -1), decomposed, strict=True):
        for block in blocks:
            for u, entries in zip(block, _inverse(S, block), strict=True):
                for v, entry in zip(block, entries, strict=True):
                    rows[u][v] = rows[u].get(v, 0) + sign * entry
    return Square(S.names, [{v: x for v, x in row.items() if x} for row in rows])


def invertible(S: RationalMatrix) -> RationalMatrix:
    """S itself, if its whole inverse is within reach."""
    INVERSE_DIGITS.check(0.3 * S.integers.bits * S.size**2)
    return S


def _inverse(S: Square, block: Sequence[int]) -> list[list[fmpq]]:
    rows = [{j: S.rows[u][v] for j, v in enumerate(block) if v in S.rows[u]} for u in block]
    part = Square(tuple(S.names[v] for v in block), rows)
    matrix = checks.definite(part, "No fit exists: the covariance matrix", "drop an edge there")
    return invertible(matrix).inverse_block(range(len(block)))


def _cliques_and_separators(masks: Masks) -> tuple[list[list[int]], list[list[int]]] | None:
    """By maximum cardinality search (Tarjan and Yannakakis); None if the graph is not chordal."""
    cliques: list[int] = []
    separators = []
    seen, queue = 0, [(0, v) for v in range(len(masks))]
    while queue:
        v = heappop(queue)[1]
        if seen >> v & 1:
            continue
        earlier = masks[v] & seen
        if cliques and earlier == cliques[-1]:
            cliques[-1] |= 1 << v
        elif all(earlier & ~masks[u] == 1 << u for u in members(earlier)):
            cliques.append(earlier | 1 << v)
            separators.append(earlier)
        else:
            return None
        seen |= 1 << v
        for u in members(masks[v] & ~seen):
            heappush(queue, (-(masks[u] & seen).bit_count(), u))
    return list(map(members, cliques)), [members(mask) for mask in separators if mask]


def _iterated(S: Square, graph: Graph) -> Square:
    size = len(S.rows)
    ITERATED_VARIABLES.check(size)
    # Powers of two bring every variance near 1, and go in and out without rounding.
    variances = [S.entry(v, v) for v in range(size)]
    scales = [fmpq(2) ** ((x.q.bit_length() - x.p.bit_length()) // 2) for x in variances]
    places = [(u, v) for u in range(size) for v in members(graph.masks[u] | 1 << u)]
    target = np.array([float(S.entry(u, v) * scales[u] * scales[v]) for u, v in places])
    entries = _newton(target, *np.array(places).T)
    notice(
        "The graph is not decomposable, so the fit is iterated: it matches the covariances on "
        f"the graph to {TOLERANCE:g} on the correlation scale, and results are exact for that fit."
    )
    rows: Rows = [{} for _ in range(size)]
    for (u, v), entry in zip(places, entries.tolist(), strict=True):
        if entry:
            rows[u][v] = fmpq(*entry.as_integer_ratio()) * scales[u] * scales[v]
    return Square(S.names, rows)


def _newton(target: Array, rows: Array, columns: Array) -> Array:
    """Minimise tr(SK) − log det K over the entries of K in the given places.

    The function is self-concordant. So a step damped by the Newton decrement keeps K positive
    definite, and a small decrement shows that the minimum exists, as a small gradient does not.
    """
    from scipy.sparse import csr_array

    variances = target[rows == columns]
    unit = np.sqrt(variances[rows] * variances[columns])

    def matrix(entries: Array) -> Any:
        return csr_array((entries, (rows, columns)))

    def sandwich(outer: Any) -> Callable[[Array], Array]:
        def apply(entries: Array) -> Array:
            product = outer @ (matrix(entries) @ outer)
            return np.asarray((product[rows, columns] + product[columns, rows]) / 2)

        return apply

    def objective(entries: Array) -> float:
        try:
            factor = np.linalg.cholesky(matrix(entries).toarray())
        except np.linalg.LinAlgError:
            return np.inf
        return float(target @ entries - 2 * np.log(factor.diagonal()).sum())

    entries = np.where(rows == columns, 1 / unit, 0)
    best, least = entries, np.inf
    for _ in track(range(_NEWTON_STEPS), "Fitting"):
        K = matrix(entries)
        Sigma, doubt = _refined_inverse(K.toarray())
        residual = (Sigma[rows, columns] + Sigma[columns, rows]) / 2 - target
        sparse = len(entries) < K.shape[0] ** 2 / 50
        step = _solve(sandwich(Sigma), sandwich(K if sparse else K.toarray()), residual)
        decrement, error = np.sqrt(abs(step @ residual)), np.abs(residual / unit).max() + doubt
        if least <= TOLERANCE and error >= least / 2:
            break
        if decrement < 1e-3 and error < least:
            best, least = entries, error
        length, value = 1.0, objective(entries)
        while decrement > 0.1 and objective(entries + length * step) > value:
            length /= 2
        entries = entries + length * step
        if not np.abs(entries).max() < 1e12:
            break
    if least > TOLERANCE:
        raise Error(
            f"The fit does not reach its tolerance of {TOLERANCE:g}, as the covariance matrix is "
            "singular or nearly so on this graph; give a sparser graph or more observations."
        )
    return np.asarray(best)


def _refined_inverse(K: Array) -> tuple[Array, float]:
    """The inverse and an estimate of its error, which plain doubles would put above TOLERANCE.

    I − KX is found almost exactly, since the product of the leading bits of K and X is not rounded.
    """

    def leading(matrix: Array) -> Array:
        unit = 2.0 ** (np.frexp(np.abs(matrix).max())[1] - 20)
        return np.asarray(np.round(matrix / unit) * unit)

    X = np.linalg.inv(K)
    K1, X1 = leading(K), leading(X)
    excess = (np.eye(len(K)) - K1 @ X1) - (K1 @ (X - X1) + (K - K1) @ X)
    correction = X @ excess
    return X + correction, 4 * float(np.abs(correction).max() * np.abs(excess).sum(0).max())


def _solve(
    operator: Callable[[Array], Array], preconditioner: Callable[[Array], Array], right: Array
) -> Array:
    from scipy.sparse.linalg import LinearOperator, cg

    A, M = (LinearOperator((len(right),) * 2, f, dtype=float) for f in (operator, preconditioner))
    return np.asarray(cg(A, right, rtol=1e-3, maxiter=_CONJUGATE_STEPS, M=M)[0])
