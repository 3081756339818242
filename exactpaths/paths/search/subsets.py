"""Candidates in order of their best completions, from a table of all sets of vertices."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from math import inf

import numpy as np

from exactpaths.graphs.paths import Path, members
from exactpaths.matrices.floating import Array, minor_perturbation, principal_minors
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.paths.search.request import Request, SearchStep, log_inflation

# Logarithms are raised by this, absolutely and relatively, to cover sums in single precision.
_ALLOWANCE = 1e-5
_BATCH = 1 << 15


def by_subsets(K: RationalMatrix, request: Request) -> Iterator[SearchStep]:
    """An inflated weight is ∏|r| times det(I − R) off the path, over det(I − R)."""
    graph, every, ends = K.doubles, range(K.size), request.ends
    free = [v for v in every if v not in (ends or ())]
    logs = np.full((K.size, K.size), -inf)
    logs[graph.tails, graph.heads] = _raised(graph.logs)
    last = logs[:, ends[1]] if ends else np.zeros(K.size)
    minors = _log_minors(graph.matrix[np.ix_(free, free)], request)
    best = _completions(logs[np.ix_(free, free)], last[free], minors)
    base = log_inflation(K, every) - log_inflation(K, ends or ())

    # An entry is a bound, a path, whether it is whole, its edge product and its free vertices.
    queue: list[tuple[float, Path, bool, float, int]] = [
        (-inf, (v,), False, base, 0 if ends else 1 << v) for v in (ends[:1] if ends else free)
    ]
    heapify(queue)
    while queue:
        bound, path, is_whole, edges, visited = heappop(queue)
        yield SearchStep(-bound, path, is_whole)
        if is_whole:
            continue
        whole = (*path, ends[1]) if ends else path
        if request.accepts(whole) and last[path[-1]] > -inf:
            weight = edges + float(last[path[-1]]) + float(minors[visited])
            heappush(queue, (-weight, whole, True, 0, 0))
        for i, edge in enumerate(logs[path[-1], free].tolist()):
            more = visited | 1 << i
            if more != visited and (weight := edges + edge + float(best[i, more])) > -inf:
                heappush(queue, (-weight, (*path, free[i]), False, edges + edge, more))


def _raised(logs: Array) -> Array:
    raised: Array = logs * (1 - _ALLOWANCE) + _ALLOWANCE
    return raised


def _log_minors(matrix: Array, request: Request) -> Array:
    """Bounds on the minor that each set of visited vertices leaves, if its size is allowed."""
    size = len(matrix)
    # Minors grow with the matrix, and this shift outweighs all that rounding can take away.
    minors = principal_minors(matrix + 2 * minor_perturbation(size) * np.eye(size))
    logs = _raised(np.log(minors.clip(1e-290))).astype(np.float32)
    edges = np.bitwise_count(np.arange(1 << size)).astype(np.int8) + (1 if request.ends else -1)
    logs[(edges < request.min_edges) | (edges > request.max_edges)] = -inf
    return logs


def _completions(logs: Array, last: Array, minors: Array) -> Array:
    """[last vertex, visited set]: the best that the remaining edges and the minor can add."""
    size, logs, last = len(logs), logs.astype(np.float32), last.astype(np.float32)
    best, every = np.empty((size, 1 << size), np.float32), (1 << size) - 1
    sizes = np.bitwise_count(np.arange(1 << size))
    for count in range(size, 0, -1):
        layer = np.flatnonzero(sizes == count)
        for sets in np.split(layer, range(_BATCH, len(layer), _BATCH)):
            # Sets that are close in order agree on many vertices, which need no work.
            tails = members(int(np.bitwise_or.reduce(sets)))
            found = last[tails, None] + minors[sets]
            for head in members(every ^ int(np.bitwise_and.reduce(sets))):
                onward = np.where(sets & 1 << head, -inf, best[head].take(sets | 1 << head))
                for row, edge in zip(found, logs[tails, head], strict=True):
                    if edge > -inf:
                        np.maximum(row, onward + edge, out=row)
            for tail, row in zip(tails, found, strict=True):
                best[tail][sets] = row
    return best
