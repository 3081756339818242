"""The quantities from their definitions. Numbers are correctly rounded."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from exactpaths.errors import Limit
from exactpaths.graphs.paths import Path, components, mask_of, members, reachable, simple_paths
from exactpaths.oracle.minors import Doubles, Unrounded, UnroundedMatrix, correctly_rounded

Edges = list[tuple[int, int]]
Value = float | bool | Doubles | dict[Path, float]

PATHS = Limit("number of paths times variables in an oracle case", 4_000_000, "take fewer edges")


def covariance(K: Doubles) -> Doubles:
    return np.array(correctly_rounded(K, UnroundedMatrix.inverse)).reshape(K.shape)


def partial_correlation(S: Doubles) -> Doubles:
    def compute(M: UnroundedMatrix) -> Iterator[Unrounded]:
        K, diagonal = M.inverse(), M.size + 1
        for u, v in combinations(range(M.size), 2):
            yield M.over_root(-K[u * M.size + v], K[u * diagonal] * K[v * diagonal])

    R, (us, vs) = np.eye(len(S)), np.triu_indices(len(S), 1)
    R[us, vs] = R[vs, us] = correctly_rounded(S, compute)
    return R


def weight(K: Doubles, path: Sequence[int]) -> float:
    return partial_weight(K, path, ())


def partial_weight(K: Doubles, path: Sequence[int], given: Sequence[int]) -> float:
    def compute(M: UnroundedMatrix) -> Iterator[Unrounded]:
        rest = M.minor(_without(M, {*path, *given}))
        yield _edge_product(M, path) * rest / M.minor(_without(M, set(given)))

    return correctly_rounded(K, compute)[0]


def correlation_weight(K: Doubles, path: Sequence[int]) -> float:
    def compute(M: UnroundedMatrix) -> Iterator[Unrounded]:
        # Each variance is a minor over det K, which cancels that of the weight.
        variances = M.minor(_without(M, {path[0]})) * M.minor(_without(M, {path[-1]}))
        yield M.over_root(_edge_product(M, path) * M.minor(_without(M, set(path))), variances)

    return correctly_rounded(K, compute)[0]


def inflated_weight(K: Doubles, path: Sequence[int]) -> float:
    def compute(M: UnroundedMatrix) -> Iterator[Unrounded]:
        ratio = M.minor(_without(M, set(path))) / M.minor(range(M.size))
        ends = M.minor([path[0]]) * M.minor([path[-1]])
        yield M.over_root(_edge_product(M, path) * ratio * ends, ends)

    return correctly_rounded(K, compute)[0]


def inflation_factor(K: Doubles, A: Sequence[int]) -> float:
    def compute(M: UnroundedMatrix) -> Iterator[Unrounded]:
        yield M.minor(A) * M.minor(_without(M, set(A))) / M.minor(range(M.size))

    return correctly_rounded(K, compute)[0]


def decomposition(K: Doubles, x: int, y: int) -> dict[Path, float]:
    paths = []
    for path in simple_paths(_masks(K), x, y):
        paths.append(path)
        PATHS.check(len(paths) * len(K))

    def compute(M: UnroundedMatrix) -> Iterator[Unrounded]:
        whole = M.minor(range(M.size))
        ratio = cache(lambda on_path: M.minor(_without(M, on_path)) / whole)
        return (_edge_product(M, path) * ratio(frozenset(path)) for path in paths)

    return dict(zip(paths, correctly_rounded(K, compute), strict=True))


def betweenness(K: Doubles) -> Doubles:
    masks = _masks(K)

    def compute(M: UnroundedMatrix) -> list[Unrounded]:
        minor = cache(lambda vertices: M.minor(members(vertices)))
        zero = M.number(0.0)
        totals = [zero] * M.size
        for (x, y), products in _edge_products(M).items():
            component = reachable(masks, 1 << x)
            # What all paths of a pair have in common cancels from its shares.
            weights = {
                on_path: product * minor(component ^ on_path) if len(products) > 1 else product
                for on_path, product in products.items()
            }
            total = sum(weights.values(), zero)
            for on_path, size in weights.items():
                share = size / total
                for v in members(on_path ^ 1 << x ^ 1 << y):
                    totals[v] += share
        return totals

    return np.array(correctly_rounded(K, compute))


def separation(
    n: int, lines: Edges, arrows: Edges, X: Sequence[int], Y: Sequence[int], given: Sequence[int]
) -> bool:
    """Whether `given` cuts X from Y in the moral graph of the ancestors of all three.

    `Graph.separated` searches for an open route instead, so that each checks the other.
    """
    kept = ancestors(n, lines, arrows, [*X, *Y, *given])
    moral, parents = _neighbours(n, [*lines, *arrows]), [0] * n
    for u, v in arrows:
        parents[v] |= 1 << u
    for component in components(_neighbours(n, lines), kept):
        married = mask_of(u for v in members(component) for u in members(parents[v]))
        for u in members(married):
            moral[u] |= married
    return not reachable(moral, mask_of(X), kept & ~mask_of(given)) & mask_of(Y)


def ancestors(n: int, lines: Edges, arrows: Edges, vertices: Sequence[int]) -> int:
    """The vertices and all that reach them along lines and forward arrows, as a bit mask."""
    boundaries = _neighbours(n, lines)
    for u, v in arrows:
        boundaries[v] |= 1 << u
    return reachable(boundaries, mask_of(vertices))


def _neighbours(n: int, edges: Edges) -> list[int]:
    """For each vertex, the set of those that share an edge with it, as a bit mask."""
    masks = [0] * n
    for u, v in edges:
        masks[u] |= 1 << v
        masks[v] |= 1 << u
    return masks


def _edge_products(M: UnroundedMatrix) -> dict[tuple[int, int], dict[int, Unrounded]]:
    """For each pair and set of vertices, the sum of |∏ κ_uv| over the pair's paths on that set."""
    products: dict[tuple[int, int], dict[int, Unrounded]] = {}
    stack = [(x, x, 1 << x, M.number(1.0)) for x in range(M.size)]
    count = 0
    while stack:
        x, y, on_path, product = stack.pop()
        if x < y:
            count += M.size
            PATHS.check(count)
            sums = products.setdefault((x, y), {})
            sums[on_path] = sums[on_path] + product if on_path in sums else product
        for v in M.neighbours[y]:
            if not on_path >> v & 1:
                stack.append((x, v, on_path | 1 << v, product * M.number(abs(M.entries[y][v]))))
    return products


def _edge_product(M: UnroundedMatrix, path: Sequence[int]) -> Unrounded:
    product = M.number(1.0)
    for u, v in pairwise(path):
        product *= M.number(-M.entries[u][v])
    return product


def _without(M: UnroundedMatrix, vertices: set[int] | frozenset[int]) -> list[int]:
    return [v for v in range(M.size) if v not in vertices]


def _masks(K: Doubles) -> list[int]:
    return [mask_of(row.nonzero()[0].tolist()) & ~(1 << u) for u, row in enumerate(K)]


class Quantity(NamedTuple):
    true_value: Callable[..., Value]
    parameters: tuple[str, ...]
    """The names of what the function under test receives."""


QUANTITIES = {
    "covariance": Quantity(covariance, ("K",)),
    "weight": Quantity(weight, ("K", "path")),
    "partial_weight": Quantity(partial_weight, ("K", "path", "given")),
    "inflation_factor": Quantity(inflation_factor, ("K", "A")),
    "decomposition": Quantity(decomposition, ("K", "x", "y")),
    "betweenness": Quantity(betweenness, ("K",)),
    "partial_correlation": Quantity(partial_correlation, ("S",)),
    "correlation_weight": Quantity(correlation_weight, ("K", "path")),
    "inflated_weight": Quantity(inflated_weight, ("K", "path")),
    "separation": Quantity(separation, ("n", "lines", "arrows", "X", "Y", "given")),
}
