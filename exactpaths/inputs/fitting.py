"""The maximum-likelihood concentration matrix of a covariance matrix S on a graph.

It vanishes off the graph, and its inverse agrees with S on the edges and the diagonal.
"""

from collections.abc import Sequence
from heapq import heappop, heappush

import numpy as np
from flint import fmpq

from exactpaths.errors import Error, Limit, notice
from exactpaths.graphs import Graph
from exactpaths.graphs.paths import Masks, members
from exactpaths.inputs import checks
from exactpaths.inputs.entries import Rows, Square
from exactpaths.inputs.likelihood import iterates, one_thread
from exactpaths.matrices.floating import Array
from exactpaths.progress import track

TOLERANCE = 1e-10
INVERSE_DIGITS = Limit(
    "estimated number of digits in the inverse of a covariance matrix",
    400_000_000,
    "give a sparse graph to fit, or the precision matrix",
)
ITERATED_VARIABLES = Limit(
    "number of variables in a graph that is not decomposable", 2_000, "give the precision matrix"
)


def fit(S: Square, graph: Graph) -> Square:
    """Exact if the graph is decomposable, and otherwise within TOLERANCE."""
    if (decomposed := _cliques_and_separators(graph.masks)) is None:
        return _iterated(S, graph)
    # The inverses of S on the cliques, less those on the separators, each padded with zeros.
    rows: Rows = [{} for _ in S.rows]
    for sign, blocks in zip((1, -1), decomposed, strict=True):
        for block in blocks:
            for u, entries in zip(block, _inverse_on(S, block), strict=True):
                for v, entry in zip(block, entries, strict=True):
                    rows[u][v] = rows[u].get(v, 0) + sign * entry
    return Square(S.names, [{v: x for v, x in row.items() if x} for row in rows])


def check_size(graph: Graph) -> None:
    size = len(graph.vertices)
    if size > ITERATED_VARIABLES.most and _cliques_and_separators(graph.masks) is None:
        ITERATED_VARIABLES.check(size)


def _inverse_on(S: Square, block: Sequence[int]) -> list[list[fmpq]]:
    rows = [{j: S.rows[u][v] for j, v in enumerate(block) if v in S.rows[u]} for u in block]
    part = Square(tuple(S.names[v] for v in block), rows)
    matrix = checks.definite(part, "No fit exists: the covariance matrix", "drop an edge there")
    INVERSE_DIGITS.check(0.3 * matrix.integers.bits * matrix.size**2)
    return matrix.inverse_block(range(len(block)))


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
    target, free = np.zeros((size, size)), np.zeros((size, size), bool)
    for u, v in places:
        target[u, v], free[u, v] = float(S.entry(u, v) * scales[u] * scales[v]), True
    with one_thread():
        K = _within_tolerance(target, free)
    notice(
        "The graph is not decomposable, so the fit is iterated: it matches the covariances on "
        f"the graph to {TOLERANCE:g} on the correlation scale, and results are exact for that fit."
    )
    rows: Rows = [{} for _ in range(size)]
    for u, v in places:
        if K[u, v]:
            rows[u][v] = fmpq(*K[u, v].as_integer_ratio()) * scales[u] * scales[v]
    return Square(S.names, rows)


def _within_tolerance(S: Array, free: Array) -> Array:
    """The best of Newton's iterates, which go on until rounding stops their progress."""
    unit = np.sqrt(np.outer(S.diagonal(), S.diagonal()))
    best, least = np.diag(1 / S.diagonal()), np.inf
    steps = iterates(S, free, best, invert=lambda K: _refined_inverse(K)[0])
    for K, Sigma, decrement in track(steps, "Fitting"):
        if decrement < 1e-3:
            error = np.abs((Sigma - S) / unit)[free].max() + _refined_inverse(K)[1]
            if least <= TOLERANCE and error >= least / 2:
                break
            if error < least:
                best, least = K, error
    if least > TOLERANCE:
        raise Error(
            f"The fit does not reach its tolerance of {TOLERANCE:g}, as the covariance matrix is "
            "singular or nearly so on this graph; give a sparser graph or more observations."
        )
    return best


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
