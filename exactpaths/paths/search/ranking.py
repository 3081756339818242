"""Ranks candidates by their exact weights, until no bound reaches the weakest that is kept."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from heapq import heappush, heappushpop
from itertools import islice
from math import ceil

from exactpaths.errors import Limit, TooLarge
from exactpaths.exact import Exact
from exactpaths.graphs.paths import Path, distance
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.paths.measures import strength
from exactpaths.paths.search.prepaid import Prepaid
from exactpaths.paths.search.request import Request, SearchStep, log_inflation, logarithms
from exactpaths.paths.search.subsets import by_subsets
from exactpaths.paths.search.walks import WALK_ENTRIES, by_short_walks, by_walks

# Paths with the squares of their inflated weights, strongest first.
Ranked = list[tuple[Exact, Path]]

STEPS = Limit(
    "number of search steps that fail to tell the strongest paths from the rest",
    400_000,
    "ask for short paths with max_edges (--max-edges), or for the flow, which sums up all paths",
)
_ONE_PAIR = "many paths have the same weight, so ask for those of one pair"
# Each path asked for gets this many steps beyond the limit. Work is counted in units of 10 µs.
_STEPS_A_PATH, _MICROSECONDS = 10, 10
# Bounds on logarithms that are this close may be those of equal weights.
_TIE = 1e-8
# Ties are quick to settle if minors have no more bits than this.
_SHORT_MINOR = 10_000
_SUBSET_VERTICES = 24
_FIRST_TABLE = 15_000
# In a large block, tables of these sizes are tried first, on short walks alone.
_LARGE_VERTICES, _LARGE_TABLES, _FEW_EDGES = 100, (_FIRST_TABLE, 200_000, 1_000_000), 8


class TooDense(TooLarge):
    """The graph has so many strong edges that no bound on its long paths is of any use."""


def ranked(found: Iterable[tuple[Exact, Path]], top: int) -> Ranked:
    """The strongest paths in order. Ties go to the shorter path, and then by the vertices."""
    in_order = sorted(found, key=lambda each: (len(each[1]), each[1][0], each[1][-1], each[1]))
    # Doubles order all but ties and near ties, which leaves few exact comparisons to the last sort.
    in_order.sort(key=lambda each: -float(each[0]))
    return sorted(in_order, key=lambda each: each[0], reverse=True)[:top]


def best_first(K: RationalMatrix, request: Request) -> Ranked:
    """The strongest paths of non-zero weight."""
    kept = _Candidates(K, request)
    spent = -request.top * _STEPS_A_PATH * (_stepping(K, request, 0) + _weighing(K, 4))
    apart = distance(K.support, *request.ends) if request.ends else 0
    if spent + sum(_stepping(K, request, vertices) for vertices in range(apart)) > STEPS.most:
        raise _too_far(apart)
    for bound, path, is_whole in _steps(K, request):
        if kept.are_above(bound):
            break
        spent += _stepping(K, request, len(path))
        if is_whole and kept.add(path, bound):
            spent += _weighing(K, len(path))
        if spent > STEPS.most:
            if 2 * len(K.doubles.heads) > K.size**2:
                raise _too_dense(K)
            is_tied = not request.ends and kept.are_level_with(bound)
            replace(STEPS, cure=_ONE_PAIR if is_tied else STEPS.cure).check(ceil(spent))
    return kept.strongest()


class _Candidates:
    """Whole paths. None is weighed until that may end the search, so a hopeless one weighs few."""

    def __init__(self, K: RationalMatrix, request: Request) -> None:
        self._M, self._top = K.digits_first, request.top
        self._shared = cache(lambda: log_inflation(K, request.ends or ()))
        self._waiting: set[Path] = set()
        self._weighed: dict[Path, tuple[Exact, float]] = {}
        # Heaps of the greatest bounds that the search gave, and of those on the weights from below.
        self._ceilings: list[float] = []
        self._floors: list[float] = []

    def add(self, path: Path, bound: float) -> bool:
        """Whether the path is new."""
        is_new = path not in self._waiting and path not in self._weighed
        if is_new:
            self._waiting.add(path)
            self._keep(self._ceilings, bound)
        return is_new

    def are_above(self, bound: float) -> bool:
        """Whether enough of them surely lie above a bound."""
        if len(self._ceilings) < self._top or bound >= self._ceilings[0] - _TIE:
            return False
        self._weigh()
        return bound + self._shared() < self._floors[0]

    def are_level_with(self, bound: float) -> bool:
        """Whether all that keeps the search going is ties with the weakest of the strongest."""
        return len(self._ceilings) == self._top and bound <= self._ceilings[0] + _TIE

    def strongest(self) -> Ranked:
        self._weigh()
        every = self._weighed.items()
        close = ((size, path) for path, (size, above) in every if above >= self._floors[0])
        return ranked(close, self._top)

    def _weigh(self) -> None:
        while self._waiting:
            path = self._waiting.pop()
            size = self._M.value(strength(self._M, path))
            below, above = logarithms(size)
            self._weighed[path] = size, above / 2
            self._keep(self._floors, below / 2)

    def _keep(self, heap: list[float], value: float) -> None:
        (heappush if len(heap) < self._top else heappushpop)(heap, value)


def _too_dense(K: RationalMatrix) -> TooDense:
    return TooDense(
        f"Among {len(K.doubles.heads) // 2:,} edges this strong, the strongest paths cannot be "
        f"told from the rest; {STEPS.cure}."
    )


def _too_far(edges: int) -> TooLarge:
    return TooLarge(
        f"The two variables are {edges:,} edges apart, and the strongest of such long paths cannot "
        "be told from the rest; ask for the flow, which sums up all paths."
    )


def _stepping(K: RationalMatrix, request: Request, vertices: int) -> float:
    """The work of a step from a path of so many vertices.

    One towards an end may search the graph. Any other is quick, but may add a tie to settle, and
    that is quick only if minors are short.
    """
    is_quick = not request.ends and K.basis.bits <= _SHORT_MINOR
    return 2 + K.size / (64 if is_quick else 16) + vertices**2 / 3000


def _weighing(K: RationalMatrix, vertices: int) -> float:
    """The work of finding a path's weight."""
    if K.digits_first is K:
        return K.cofactor_cost(min(vertices, K.size)) / _MICROSECONDS
    return 3 + vertices**2 / 10


def _steps(K: RationalMatrix, request: Request) -> Iterator[SearchStep]:
    """The steps of a search, which starts again with tighter bounds if it does not end soon."""
    free, table = K.size - len(request.ends or ()), WALK_ENTRIES // K.size
    least = Prepaid.least(K, request)
    if free > _LARGE_VERTICES and request.min_edges <= _FEW_EDGES:
        steps, is_bounded = len(K.doubles.heads), False
        # A table cannot be smaller than the edges, each in both directions.
        for size in [size for size in _LARGE_TABLES if size > steps] or [steps]:
            if search := by_short_walks(least, size):
                yield from islice(search, 2 * _patience(free, request.top))
                if not next(search, None):
                    return
                is_bounded = True
        if steps > _FIRST_TABLE and not is_bounded:
            apart = distance(K.support, *request.ends) if request.ends else 0
            raise _too_far(apart) if apart > _FEW_EDGES else _too_dense(K)
    cheap = by_walks(least, min(_FIRST_TABLE, table))
    yield from islice(cheap, _patience(free, request.top))
    if next(cheap, None):
        small = free <= _SUBSET_VERTICES
        yield from by_subsets(K, request) if small else by_walks(least, table)


def _patience(vertices: int, top: int) -> int:
    """How many steps to try before computing tighter bounds: a fraction of what those cost."""
    tighter = (1 << vertices) // 400 if vertices <= _SUBSET_VERTICES else 300_000 // vertices
    return 200 + _STEPS_A_PATH * top + tighter
