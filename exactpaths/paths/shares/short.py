"""Shares in doubles, by listing the short paths of a graph of any size."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from exactpaths.matrices.floating import ENTRY_ERROR, ROUNDOFF, Array, UnitDiagonal, inverse
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.paths.shares.task import CORES, USELESS, Share, Task, nearly_singular
from exactpaths.progress import track

# Paths of one length, and their weights as mantissas and binary exponents, which cannot underflow.
WeighedPaths = tuple[Array, Array, Array]

_BATCH_CELLS = 1 << 15
_UNDERFLOW = 1e-290


def short_shares(K: RationalMatrix, task: Task) -> list[Share]:
    order, sources = task.max_edges + 1, task.ends[:-1]
    X, error = inverse(K.doubles.matrix, order)
    weight_error = order * (error + ENTRY_ERROR + 4 * ROUNDOFF)
    if weight_error > USELESS:
        raise nearly_singular()
    shares, additions = np.zeros(K.size), 0
    with ThreadPoolExecutor(CORES) as pool:
        parts = pool.map(partial(_from_source, K.doubles, X, task), sources)
        for part, its_additions in track(parts, "Betweenness", len(sources)):
            shares, additions = shares + part, max(additions, its_additions)
    relative = 1.01 * (2 * weight_error + (2 * additions + K.size + 4) * ROUNDOFF)
    return [Share(K.scalar(share), share * relative + _UNDERFLOW) for share in shares.tolist()]


def _from_source(graph: UnitDiagonal, X: Array, task: Task, source: int) -> tuple[Array, int]:
    """The source's part of each share, and the most additions that a term passes through."""
    n, counts = graph.size, np.array(task.counts, float)
    counts[: source + 1] = 0
    batches, largest = [], np.full(n, -(1 << 60))
    for paths, mantissas, exponents in _paths(graph, source, task.max_edges):
        if (wanted := counts[paths[:, -1]] > 0).any():
            paths, mantissas, exponents = paths[wanted], mantissas[wanted], exponents[wanted]
            roots = np.linalg.cholesky(X[paths[:, :, None], paths[:, None]]).diagonal(0, 1, 2)
            for root in roots.T:
                mantissas, carried = np.frexp(mantissas * root * root)
                exponents = exponents + carried
            np.maximum.at(largest, paths[:, -1], exponents)
            batches.append((paths, mantissas, exponents))
    totals, shares, weighed = np.zeros(n), np.zeros(n), []
    for paths, mantissas, exponents in batches:
        weights = np.ldexp(mantissas, (exponents - largest[paths[:, -1]]).clip(-2000))
        totals += np.bincount(paths[:, -1], weights, n)
        weighed.append((paths, weights))
    for paths, weights in weighed:
        parts = weights / totals[paths[:, -1]] * counts[paths[:, -1]]
        shares += np.bincount(paths[:, 1:-1].ravel(), parts.repeat(paths.shape[1] - 2), n)
    longest = max((len(paths) for paths, _ in weighed), default=0)
    return shares * task.counts[source], longest + len(weighed)


def _paths(graph: UnitDiagonal, source: int, max_edges: int) -> Iterator[WeighedPaths]:
    """The paths from the source, with the products of their edges."""
    stack: list[WeighedPaths] = [(np.array([[source]], np.int16), np.ones(1), np.zeros(1, int))]
    while stack:
        paths, mantissas, exponents = stack.pop()
        rows, edges = graph.extensions(paths)
        paths = np.column_stack([paths[rows], graph.heads[edges].astype(np.int16)])
        mantissas, carried = np.frexp(mantissas[rows] * graph.mantissas[edges])
        exponents = exponents[rows] + graph.exponents[edges] + carried
        width = _BATCH_CELLS // paths.shape[1]
        for i in range(0, len(paths), width):
            batch = paths[i : i + width], mantissas[i : i + width], exponents[i : i + width]
            yield batch
            if paths.shape[1] <= max_edges:
                stack.append(batch)
