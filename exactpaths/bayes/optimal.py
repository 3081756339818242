"""The DAG of greatest score, by dynamic programming over the subsets of the variables.

Log-minors are rounded to a grid on which doubles add without error, so equivalent DAGs tie exactly.
They come from the correctly rounded correlations, which do not depend on units or offsets.
"""

from collections.abc import Callable
from functools import cache
from itertools import count
from math import ceil, log2, prod
from typing import TypeVar

import numpy as np
from flint import fmpq

from exactpaths.bayes.bounds import Floats, Indices, log_minors
from exactpaths.bayes.sample import Sample
from exactpaths.bayes.scores import Parents, Score, logarithm
from exactpaths.errors import Limit, TooLarge
from exactpaths.graphs.paths import mask_of, members
from exactpaths.matrices.floating import ROUNDOFF

VARIABLES = Limit("number of variables in an optimal search", 22, "use the search hc or tabu")
EXACT_MINORS = Limit(
    "number of nearly singular sets of columns in an optimal search",
    50_000,
    "drop a column that others nearly determine, set a parent limit, or use the search hc",
)
NEAR_TIES = Limit("number of nearly optimal choices that are compared exactly", 20_000)
# A log-minor that the doubles leave wider than this is computed exactly.
_WIDEST = 1e-6

Masks = TypeVar("Masks", int, Indices)


def optimal_dag(
    sample: Sample, required: Parents, free: Parents, most: int, score: Score
) -> tuple[list[int], bool]:
    """The best DAG, and whether it is certain that no other scores higher.

    Each node has its `required` parents and may have its `free` ones, up to `most` in all.
    """
    problem = _Problem(sample, required, free, most, score)
    dag, value = _Tables(problem.size, problem.local).solution()
    if problem.leads_by_margin(dag, value):
        return dag, True
    try:
        return problem.settle_near_ties(), True
    except TooLarge:
        return dag, False


def _without(masks: Masks, node: int) -> Masks:
    """Sets that lack `node`, as indices into an array over the subsets of the other nodes."""
    return (masks >> node + 1 << node) + (masks & (1 << node) - 1)


def _around(indices: Masks, node: int) -> Masks:
    """The inverse of `_without`."""
    return indices + (indices >> node << node)


class _Tables:
    """`best[v, S]` is v's greatest score with parents in S; `total[S]` that of a DAG on S."""

    def __init__(self, size: int, local: Callable[[int], Floats]) -> None:
        self.best = np.empty((size, 1 << size - 1))
        for node, best in enumerate(self.best):
            best[:] = local(node)
            for bit in range(size - 1):
                halves = best.reshape(-1, 2, 1 << bit)
                # NumPy is slow on short rows, so these go column by column.
                for part in halves.transpose(2, 0, 1) if bit < 3 else [halves]:
                    np.maximum(part[:, 1], part[:, 0], out=part[:, 1])
        self.total = total = np.full(1 << size, -np.inf)
        total[0] = 0
        sizes = np.bitwise_count(np.arange(1 << size - 1))
        for layer in (np.flatnonzero(sizes == k) for k in range(size)):
            for node, best in enumerate(self.best):
                rest = _around(layer, node)
                whole = rest + (1 << node)
                total[whole] = np.maximum(total[whole], total[rest] + best[layer])

    def with_sink(self, nodes: int, sink: int) -> float:
        rest = nodes ^ 1 << sink
        return float(self.total[rest] + self.best[sink, _without(rest, sink)])

    def solution(self) -> tuple[list[int], float]:
        """Among equal DAGs, the one that takes later columns for sinks."""
        dag, nodes = [0] * len(self.best), len(self.total) - 1
        while nodes:
            sink = max(reversed(members(nodes)), key=lambda v: self.with_sink(nodes, v))
            nodes ^= 1 << sink
            best, parents = self.best[sink], _without(nodes, sink)
            for u in reversed(members(parents)):
                if best[parents ^ 1 << u] == best[parents]:
                    parents ^= 1 << u
            dag[sink] = _around(parents, sink)
        return dag, float(self.total[-1])


class _Problem:
    """Scores are in units of half the number of rows, up to a constant for each node."""

    def __init__(
        self, sample: Sample, required: Parents, free: Parents, most: int, score: Score
    ) -> None:
        self.sample, self.required, self.free, self.score = sample, required, free, score
        self.size = size = len(free)
        self.subsets = np.arange(1 << size - 1, dtype=np.int32)
        logs, error = _log_minors(sample, most + 1)
        costs = np.cumsum([0, *score.cost(sample.rows, np.arange(size - 1))])
        largest = 1 + size * (2 * np.nanmax(np.abs(logs)) + np.abs(costs).max())
        grid = 2.0 ** (ceil(log2(largest)) - 48)
        self.logs = np.round(logs / grid) * grid
        self.costs = (np.round(costs / grid) * grid)[np.bitwise_count(self.subsets)]
        # More than the error in the difference of any two DAGs' scores.
        self.margin = (ceil(4 * size * error / grid) + 6 * size) * grid

    def local(self, node: int) -> Floats:
        """The node's score with each set of parents; −∞ where that is forbidden or singular."""
        pairs = self.logs.reshape(-1, 2, 1 << node)
        scores: Floats = (pairs[:, 0] - pairs[:, 1]).ravel() - self.costs
        required, free = (_without(masks[node], node) for masks in (self.required, self.free))
        if np.isnan(scores[required]):
            scores[required] = 0  # Every DAG shares this singular family.
        scores[np.isnan(scores) | (self.subsets & ~free != required)] = -np.inf
        return scores

    def leads_by_margin(self, dag: Parents, value: float) -> bool:
        """Whether `dag` beats every DAG that is not equivalent to it by the margin.

        The search runs again with a bonus of one margin for each edge that a DAG has more or less
        than `dag`, and for each node at which their v-structures differ.
        """
        nodes = range(self.size)
        adjacent = [dag[v] | mask_of(w for w in nodes if dag[w] >> v & 1) for v in nodes]
        gaps = np.zeros(1, dtype=np.uint8)  # In each set, the number of pairs with no edge.
        for v in nodes:
            gaps = np.concatenate([gaps, gaps + np.bitwise_count(np.arange(1 << v) & ~adjacent[v])])

        def with_bonus(v: int) -> Floats:
            near = _without(adjacent[v], v)
            unmarried = mask_of(u for u in members(dag[v]) if dag[v] & ~adjacent[u] != 1 << u)
            kept = _without(unmarried, v)
            differs = gaps.reshape(-1, 2, 1 << v)[:, 0].ravel() != gaps[unmarried]
            differs |= self.subsets & kept != kept
            new, old = (np.bitwise_count(self.subsets & mask) for mask in (~near, near))
            bonus: Floats = self.margin * ((new + differs).astype(np.int8) - old)
            return self.local(v) + bonus

        arcs = sum(parents.bit_count() for parents in dag)
        return bool(_Tables(self.size, with_bonus).total[-1] + arcs * self.margin <= value)

    def settle_near_ties(self) -> list[int]:
        """The same recurrence in exact arithmetic, on the choices within the margin of the best."""
        tables, compared = _Tables(self.size, self.local), count(1)

        @cache
        def choices(node: int) -> tuple[Indices, Floats]:
            scores = self.local(node)
            kept = np.flatnonzero((scores >= tables.best[node] - self.margin) & (scores > -np.inf))
            return _around(kept, node), scores[kept]

        @cache
        def best(nodes: int) -> list[int]:
            found, floor = None, tables.total[nodes] - self.margin
            for sink in reversed(members(nodes)):
                if tables.with_sink(nodes, sink) < floor:
                    continue
                rest, (sets, scores) = nodes ^ 1 << sink, choices(sink)
                for parents in sets[(sets & ~rest == 0) & (scores + tables.total[rest] >= floor)]:
                    NEAR_TIES.check(next(compared))
                    dag = best(rest).copy()
                    dag[sink] = int(parents)
                    if found is None or self.score.compare(self.sample, dag, found) > 0:
                        found = dag
            return found or [0] * self.size

        return best((1 << self.size) - 1)


def _log_minors(sample: Sample, largest: int) -> tuple[Floats, float]:
    """ln det of the correlations on each set, and a bound on its error.

    Singular sets and those of more than `largest` columns get NaN.
    """
    low, high = log_minors(sample.correlations(), 2 * ROUNDOFF)
    sizes = np.bitwise_count(np.arange(len(low)))
    with np.errstate(invalid="ignore"):
        widths = high - low
        certain = (widths <= _WIDEST) & (sizes <= largest)
        logs = np.where(certain, (low + high) / 2, np.nan)
    doubtful, computed = np.flatnonzero(~certain & (sizes <= largest)), 0
    varying = mask_of(v for v in range(sample.size) if sample.minor(1 << v))
    while len(doubtful):
        smallest = sizes[doubtful] == sizes[doubtful].min()
        layer, doubtful = doubtful[smallest].tolist(), doubtful[~smallest]
        EXACT_MINORS.check(computed := computed + len(layer))
        for columns in layer:
            if minor := sample.minor(columns & varying):
                diagonal = prod(sample.minor(1 << v) for v in members(columns & varying))
                logs[columns] = logarithm(fmpq(minor, diagonal))
            else:
                doubtful = doubtful[doubtful & columns != columns]
    return logs, float(widths[certain].max()) / 2
