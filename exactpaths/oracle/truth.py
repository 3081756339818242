"""The six quantities from their definitions, correctly rounded."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from exactpaths.errors import Limit
from exactpaths.graphs.paths import Path, mask_of, members, reachable, simple_paths
from exactpaths.oracle.minors import Doubles, Minors, Number, correctly_rounded

PATHS = Limit("number of paths times variables in an oracle case", 4_000_000, "take fewer edges")


def covariance(K: Doubles) -> Doubles:
    return np.array(correctly_rounded(K, Minors.inverse)).reshape(K.shape)


def weight(K: Doubles, path: Sequence[int]) -> float:
    return partial_weight(K, path, ())


def partial_weight(K: Doubles, path: Sequence[int], given: Sequence[int]) -> float:
    def compute(M: Minors) -> Iterator[Number]:
        rest = M.minor(_without(M, {*path, *given}))
        yield _edge_product(M, path) * rest / M.minor(_without(M, set(given)))

    return correctly_rounded(K, compute)[0]


def inflation_factor(K: Doubles, A: Sequence[int]) -> float:
    def compute(M: Minors) -> Iterator[Number]:
        yield M.minor(A) * M.minor(_without(M, set(A))) / M.minor(range(M.size))

    return correctly_rounded(K, compute)[0]


def decomposition(K: Doubles, x: int, y: int) -> dict[Path, float]:
    paths = []
    for path in simple_paths(_masks(K), x, y):
        paths.append(path)
        PATHS.check(len(paths) * len(K))

    def compute(M: Minors) -> Iterator[Number]:
        whole = M.minor(range(M.size))
        ratio = cache(lambda on_path: M.minor(_without(M, on_path)) / whole)
        return (_edge_product(M, path) * ratio(frozenset(path)) for path in paths)

    return dict(zip(paths, correctly_rounded(K, compute), strict=True))


def betweenness(K: Doubles) -> Doubles:
    masks = _masks(K)

    def compute(M: Minors) -> list[Number]:
        minor = cache(lambda vertices: M.minor(members(vertices)))
        totals = [M.number(0.0)] * M.size
        for (x, y), products in _edge_products(M).items():
            component = reachable(masks, 1 << x)
            # What all paths of a pair have in common cancels from its shares.
            weights = {
                on_path: product * minor(component ^ on_path) if len(products) > 1 else product
                for on_path, product in products.items()
            }
            total = sum(weights.values())
            for on_path, size in weights.items():
                share = size / total
                for v in members(on_path ^ 1 << x ^ 1 << y):
                    totals[v] += share
        return totals

    return np.array(correctly_rounded(K, compute))


def _edge_products(M: Minors) -> dict[tuple[int, int], dict[int, Number]]:
    """For each pair and set of vertices, the sum of |∏ κ_uv| over the pair's paths on that set."""
    products: dict[tuple[int, int], dict[int, Number]] = {}
    stack = [(x, x, 1 << x, M.number(1.0)) for x in range(M.size)]
    count = 0
    while stack:
        x, y, on_path, product = stack.pop()
        if x < y:
            PATHS.check(count := count + M.size)
            sums = products.setdefault((x, y), {})
            sums[on_path] = sums.get(on_path, 0) + product
        for v in M.neighbours[y]:
            if not on_path >> v & 1:
                stack.append((x, v, on_path | 1 << v, product * M.number(abs(M.entries[y][v]))))
    return products


def _edge_product(M: Minors, path: Sequence[int]) -> Number:
    product = M.number(1.0)
    for u, v in pairwise(path):
        product *= M.number(-M.entries[u][v])
    return product


def _without(M: Minors, vertices: set[int] | frozenset[int]) -> list[int]:
    return [v for v in range(M.size) if v not in vertices]


def _masks(K: Doubles) -> list[int]:
    return [mask_of(row.nonzero()[0].tolist()) & ~(1 << u) for u, row in enumerate(K)]


class Quantity(NamedTuple):
    true_value: Callable[..., Any]
    arguments: tuple[str, ...]
    """The names of the arguments after K."""


QUANTITIES = {
    "covariance": Quantity(covariance, ()),
    "weight": Quantity(weight, ("path",)),
    "partial_weight": Quantity(partial_weight, ("path", "given")),
    "inflation_factor": Quantity(inflation_factor, ("A",)),
    "decomposition": Quantity(decomposition, ("x", "y")),
    "betweenness": Quantity(betweenness, ()),
}
