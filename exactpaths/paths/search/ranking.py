"""Ranks candidates by their exact weights, until no bound reaches the weakest that is kept."""

from collections.abc import Iterator
from heapq import heappush, heappushpop
from itertools import islice
from math import ceil

from flint import fmpq

from exactpaths.errors import Limit
from exactpaths.graphs.paths import Path
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.paths.measures import strength
from exactpaths.paths.search.request import Request, Step, log_above
from exactpaths.paths.search.subsets import by_subsets
from exactpaths.paths.search.walks import by_walks

# Paths with the squares of their inflated weights, strongest first.
Ranked = list[tuple[fmpq, Path]]

STEPS = Limit(
    "number of search steps that fail to tell the strongest paths from the rest",
    400_000,
    "lower top (--top) or max_edges (--max-edges)",
)
# Each path asked for is allowed so many steps that do not count, and work counts in units of 30 µs.
_STEPS_A_PATH, _MICROSECONDS = 10, 30
_SUBSET_VERTICES = 24
# A table of walks may hold a number for each of its steps and each length of walk.
_FIRST_TABLE, _WALK_ENTRIES = 15_000, 30_000_000


def rank(found: tuple[fmpq, Path]) -> tuple[fmpq, int, int, int, Path]:
    size, path = found
    return -size, len(path), path[0], path[-1], path


def best_first(K: RationalMatrix, request: Request) -> Ranked:
    """The strongest paths of non-zero weight."""
    found: dict[Path, fmpq] = {}
    floors: list[float] = []
    step, weighing = 2 + K.size / 100, K.cofactor_cost(min(4, K.size)) / _MICROSECONDS
    spent = -request.top * _STEPS_A_PATH * (step + weighing)
    for bound, path, is_whole in _steps(K, request):
        if len(floors) == request.top and bound < floors[0]:
            break
        spent += step + len(path) ** 2 / 3000
        if is_whole and path not in found:
            found[path] = strength(K, path)
            keep = heappush if len(floors) < request.top else heappushpop
            keep(floors, -log_above(1 / found[path]) / 2)
            spent += K.cofactor_cost(len(path)) / _MICROSECONDS
        STEPS.check(ceil(spent))
    # Long fractions are slow to compare, so those that are plainly too weak go first.
    close = ((size, path) for path, size in found.items() if log_above(size) / 2 >= floors[0])
    return sorted(close, key=rank)[: request.top]


def _steps(K: RationalMatrix, request: Request) -> Iterator[Step]:
    """A search with cheap bounds, and if that does not end soon, another with tighter ones."""
    free, table = K.size - len(request.ends or ()), _WALK_ENTRIES // K.size
    cheap = by_walks(K, request, min(_FIRST_TABLE, table))
    yield from islice(cheap, _patience(free, request.top))
    if next(cheap, None):
        small = free <= _SUBSET_VERTICES
        yield from by_subsets(K, request) if small else by_walks(K, request, table)


def _patience(vertices: int, top: int) -> int:
    """As many steps as take a fair part of the time that the tighter bounds would."""
    tighter = (1 << vertices) // 400 if vertices <= _SUBSET_VERTICES else 300_000 // vertices
    return 200 + _STEPS_A_PATH * top + tighter
