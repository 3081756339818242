"""Every path between two variables: how many there are, and each one with its weight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from math import comb, prod
from random import Random
from typing import TypeVar

from flint import fmpq

from exactpaths.errors import Limit, TooLarge, quoted
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import Masks, ball, crossings, mask_of, members, simple_paths
from exactpaths.matrices.definite import Definite, Scalar
from exactpaths.matrices.digits_first import DigitsFirst
from exactpaths.matrices.rational import RationalMatrix

T = TypeVar("T", bound=Hashable)
# A path's last vertex, the vertices it may still visit, and the edges it may still take.
State = tuple[int, int, int]
NamedPath = tuple[Name, ...]
SizedPaths = tuple[list[NamedPath], list[Scalar]]

_CURE = "ask for the strongest with top (--top) or the short ones with max_edges (--max-edges)"
LISTED = Limit("estimated number of paths held in memory", 2_000_000, _CURE)
LISTED_BYTES = Limit("estimated number of bytes in the list of paths", 2_000_000_000, _CURE)
LISTED_SECONDS = Limit("estimated number of seconds that the exact weights take", 600, _CURE)
SYMBOLIC = Limit("estimated number of paths of a symbolic model", 20_000, "give max_edges")
STREAMED = Limit("estimated number of paths in a stream", 100_000_000, _CURE)
_COUNTLESS = 1e24
_SHORT_BITS, _MOST_IN_BALLS = 3_000, 300_000
_FEW_PATHS, _FEW_VERTICES = 2_000, 30
_SAMPLE, _TAIL, _REMEMBERED = 48, 5, 1 << 15


def census(roots: Iterable[T], onward: Callable[[T], Iterable[T]]) -> Iterator[dict[T, float]]:
    """How often each state of a search is met at each depth.

    Where the states are many, a seeded sample stands for them, and the figures are estimates.
    """
    rng, level = Random(0), dict.fromkeys(roots, 1.0)
    while level:
        yield level
        if len(level) > _SAMPLE:
            drawn = Counter(rng.choices(list(level), list(level.values()), k=_SAMPLE))
            each = sum(level.values()) / _SAMPLE
            level = {state: times * each for state, times in drawn.items()}
        previous, level = level, {}
        for state, count in previous.items():
            for following in onward(state):
                level[following] = level.get(following, 0) + count


def more_paths_than(count: int, masks: Masks, x: int, y: int, max_edges: int | None) -> bool:
    """Whether there are more than `count` paths from x to y."""
    if max_edges is None:
        # At least c + 1 paths cross a block that has c independent cycles.
        crossed = [block for *_, block in crossings(masks, x, y)]
        edges = (sum((masks[v] & b).bit_count() for v in members(b)) // 2 for b in crossed)
        least = (m - block.bit_count() + 2 for m, block in zip(edges, crossed, strict=True))
        if crossed and prod(least) > count:
            return True
    return any(islice(simple_paths(masks, x, y, max_edges=max_edges), count, None))


class Listing:
    """The x–y paths, within the blocks that they cross. What hangs from those is marginalised.

    A path's size is its covariance weight or, where a `unit` comes with it, an integer that the
    unit turns into that weight.
    """

    def __init__(self, K: Definite, graph: Graph, x: int, y: int, max_edges: int | None) -> None:
        crossed = (v for *_, block in crossings(graph.masks, x, y) for v in members(block))
        self._kept = sorted({x, y, *crossed})
        place = {v: i for i, v in enumerate(self._kept)}
        self._neighbours = [
            mask_of(place[u] for u in members(graph.masks[v]) if u in place) for v in place
        ]
        self._K, self._names, self._ends = K, graph.vertices, (x, y)
        self._x, self._y, size = place[x], place[y], len(place)
        self._start = (self._x, (1 << size) - 1 ^ 1 << self._x, min(max_edges or size, size))
        self._onward = lru_cache(_REMEMBERED)(self._steps)

    def held(self) -> tuple[fmpq | None, list[NamedPath], list[Scalar]]:
        """The paths and their sizes; those of one length come in the order of the variables."""
        K = self._K
        self._check(LISTED if isinstance(K, RationalMatrix) else SYMBOLIC)
        unit, edge, minor = self._arithmetic(self._census[0])
        paths: list[NamedPath] = []
        sizes: list[Scalar] = []
        for some_paths, their_sizes in self._batches(edge, minor):
            paths += some_paths
            sizes += their_sizes
            if len(paths) > 2 * LISTED.most:  # the estimate was far too low
                LISTED.check(len(paths))
        return unit, paths, sizes

    def streamed(self) -> tuple[fmpq | None, Iterator[SizedPaths]]:
        self._check(STREAMED)
        unit, edge, minor = self._arithmetic([])
        return unit, self._batches(edge, minor)

    def _steps(self, state: State) -> list[State]:
        """The steps short of y after which it can still be reached in time."""
        v, free, edges = state
        # With edges to spare, a vertex that has one way on cuts nothing off.
        if edges <= free.bit_count() or (self._neighbours[v] & free).bit_count() > 1:
            free = ball(self._neighbours, 1 << self._y, edges - 1, free)
        # Edges beyond the number of free vertices cannot be used, and would tell like states apart.
        edges = min(edges - 1, free.bit_count())
        heads = members(self._neighbours[v] & free & ~(1 << self._y))
        return [(w, free ^ 1 << w, edges) for w in heads]

    @cached_property
    def _census(self) -> tuple[list[float], float]:
        """The number of paths of 0, 1, 2, ... edges and their total, exact or estimated."""
        counts, total, closing = [0.0], 0.0, self._neighbours[self._y]
        for level in census([self._start], self._onward):
            counts.append(sum(count for (v, *_), count in level.items() if closing >> v & 1))
            total = sum(counts[:-1]) + sum(level.values())  # each prefix leads to a path
            if total > _COUNTLESS:
                break
        return counts, total

    def count(self) -> float:
        """The number of paths, which is an estimate if it is large."""
        return self._census[1]

    def _check(self, limit: Limit) -> None:
        if (total := self.count()) > limit.most:
            x, y = (quoted(self._names[v]) for v in self._ends)
            size = f"over {_COUNTLESS:.0e}" if total > _COUNTLESS else f"about {total:.1e}"
            raise TooLarge(
                f"There are {size.replace('e+0', 'e').replace('e+', 'e')} paths between {x} and "
                f"{y}, and the limit is {limit.most:,}; {limit.cure}."
            )

    def _is_quicker_in_balls(self, K: RationalMatrix) -> bool:
        """Whether balls beat integers, which need an exact inverse and a minor for each set."""
        M, count = K.digits_first, self.count()
        if not isinstance(M, DigitsFirst) or count > _MOST_IN_BALLS:
            return False
        if K.bits <= _SHORT_BITS:
            return not any(self._census[0])  # With no path, a marginal would be wasted.
        return count <= _FEW_PATHS or len(self._kept) > _FEW_VERTICES or not M.is_affordable(1)

    def _arithmetic(
        self, counts: list[float]
    ) -> tuple[fmpq | None, Callable[[int, int], Scalar], Callable[[int], Scalar]]:
        """A path's size is the product of its edges' factors and the minor of its vertices."""
        K, kept = self._K, self._kept
        if not isinstance(K, RationalMatrix) or self._is_quicker_in_balls(K):
            B = K.digits_first
            return (
                None,
                lambda u, v: -B.entry(kept[u], kept[v]),
                lambda mask: B.inverse_minor([kept[v] for v in members(mask)]),
            )
        M = K.marginal(kept)
        A = M.integers
        lengths = [(edges, count) for edges, count in enumerate(counts) if count]
        LISTED_BYTES.check(sum(count * (300 + 8 * edges + A.bits / 8) for edges, count in lengths))
        sets = [(edges + 1, min(count, comb(M.size - 2, edges - 1))) for edges, count in lengths]
        LISTED_SECONDS.check(sum(count * M.cofactor_cost(size) for size, count in sets) / 1e6)
        unit = fmpq(1, M.cofactor(0)) * A.left[self._y] * A.right[self._x]
        return (
            unit,
            lambda u, v: -int(A.rows[u].get(v, 0)),
            lambda mask: int(M.cofactor(mask)),
        )

    def _batches(
        self, edge: Callable[[int, int], Scalar], minor: Callable[[int], Scalar]
    ) -> Iterator[SizedPaths]:
        """Depth first. The last few steps are worked out once for all paths on the same set."""
        names: list[NamedPath] = [(self._names[v],) for v in self._kept]
        closing = {v: edge(v, self._y) for v in members(self._neighbours[self._y])}
        edge, minor, end = lru_cache(None)(edge), lru_cache(_REMEMBERED)(minor), names[self._y]

        @lru_cache(_REMEMBERED)
        def moves(state: State) -> list[tuple[NamedPath, int, Scalar, State]]:
            return [(names[s[0]], 1 << s[0], edge(state[0], s[0]), s) for s in self._onward(state)]

        @lru_cache(_REMEMBERED // 16)
        def tails(state: State, mask: int) -> SizedPaths:
            v = state[0]
            paths, sizes = ([end], [closing[v] * minor(mask)]) if v in closing else ([], [])
            for name, bit, factor, following in moves(state):
                rests, their_sizes = tails(following, mask | bit)
                paths += [name + rest for rest in rests]
                sizes += [factor * size for size in their_sizes]
            return paths, sizes

        stack: list[tuple[NamedPath, int, Scalar, State]]
        stack = [(names[self._x], 1 << self._x | 1 << self._y, 1, self._start)]
        while stack:
            path, mask, product, state = stack.pop()
            if state[1].bit_count() <= _TAIL:
                rests, sizes = tails(state, mask)
                yield [path + rest for rest in rests], [product * size for size in sizes]
                continue
            if state[0] in closing:
                yield [path + end], [product * closing[state[0]] * minor(mask)]
            for name, bit, factor, following in reversed(moves(state)):
                stack.append((path + name, mask | bit, product * factor, following))
