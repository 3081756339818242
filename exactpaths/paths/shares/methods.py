"""Chooses a method from the size of a task, before any of its cost is spent."""

from functools import cache, partial

from exactpaths.errors import Error, Limit
from exactpaths.graphs.paths import Masks, members
from exactpaths.matrices.definite import Definite
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.paths.listing import census
from exactpaths.paths.shares.exact import exact_shares, explore, symbolic_shares
from exactpaths.paths.shares.short import short_shares
from exactpaths.paths.shares.subsets import subset_shares
from exactpaths.paths.shares.task import Share, Task

# It is given the part's marginal concentration matrix.
Method = partial[list[Share]]

# Past these, values are estimated: the vertices of a block, and those on all its short paths.
MOST_VERTICES, MOST_VISITS = 26, 1_000_000_000
SYMBOLIC_BLOCK = Limit("number of vertices in a block of a symbolic model", 7, "give numbers")
_ALWAYS_EXACT, _SPARSE_DEGREE, _FEW_PATHS = 14, 3.5, 200_000
# The bits in a minor past which exact arithmetic is not even tried.
_LONGEST = 200_000
# The work, and the bits in a result, that exact arithmetic may take in small and in larger parts.
_SMALL, _LARGER = (30_000_000, 2_500_000), (3_000_000, 200_000)


def method(block: Definite, task: Task) -> Method | None:
    """The way to certified shares, if there is one.

    `block` is K on a connected part, which has the graph and digits of the part's marginal.
    """
    n, neighbours = block.size, block.support
    if not isinstance(block, RationalMatrix):
        SYMBOLIC_BLOCK.check(n)
        return partial(_symbolic, task=task)
    visits = _visits(neighbours, task) if task.is_limited else float("inf")
    sparse = sum(mask.bit_count() for mask in neighbours) <= _SPARSE_DEGREE * n
    if n <= _ALWAYS_EXACT or ((sparse or visits <= _FEW_PATHS) and block.bits <= _LONGEST):
        budget, most_bits = _SMALL if n <= _ALWAYS_EXACT else _LARGER
        product: float = 1 + (block.integers.bits / 4000) ** 1.5

        @cache
        def cost(size: int, edges: int) -> float:
            removed = task.max_edges - edges + 1
            return size * product + (block.cofactor_cost(removed) / 2 if edges < size - 1 else 0)

        if diagram := explore(neighbours, task, cost, budget):
            return partial(exact_shares, task=task, diagram=diagram, most_bits=most_bits)

    if n > MOST_VERTICES and visits > MOST_VISITS:
        return None
    # The recurrence scales by the best path of any length, beside which short ones can underflow.
    may_underflow = block.doubles.exponents.min() * task.max_edges < -700
    if n > MOST_VERTICES or visits < (MOST_VISITS if may_underflow else 2**n):
        return partial(short_shares, task=task)
    return partial(subset_shares, task=task)


def _symbolic(K: Definite, task: Task) -> list[Share]:
    diagram = explore(K.support, task, lambda *_: 0, 0) or []
    try:
        return symbolic_shares(K, task, diagram)
    except Error:
        raise Error(
            "Betweenness adds absolute weights, whose signs depend on the values of the symbols; "
            "give numbers for them, or symbols of known sign."
        ) from None


def _visits(neighbours: Masks, task: Task) -> float:
    """The estimated total length of the short paths, counting the cubic cost of long ones."""

    def onward(state: tuple[int, int]) -> list[tuple[int, int]]:
        v, visited = state
        if visited.bit_count() > task.max_edges:
            return []
        return [(w, visited | 1 << w) for w in members(neighbours[v] & ~visited)]

    visits = 0.0
    for size, level in enumerate(census(((x, 1 << x) for x in task.ends[:-1]), onward), 1):
        visits += sum(level.values()) * size * (1 + size / 20 + size**2 / 4000)
        if visits > 1e15:
            break
    return visits
