"""An association as a sum over paths (Theorem 2.1), and the strongest paths of a model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Sized
from functools import cmp_to_key
from itertools import combinations, islice
from typing import TYPE_CHECKING

from exactpaths.errors import Error, Limit, whole_number
from exactpaths.graphs import Name
from exactpaths.graphs.paths import simple_paths
from exactpaths.matrices.definite import Definite, Scalar
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.paths import measures
from exactpaths.paths.listing import SYMBOLIC, Listing
from exactpaths.paths.measures import edge_limit, strength
from exactpaths.weights.terms import Decomposition, IntegerPair, Pair, StrongestPaths, Term

if TYPE_CHECKING:
    from exactpaths.weights.model import Model

__all__ = ["Decomposition", "StrongestPaths", "Term", "decompose", "stream", "strongest_paths"]

TOP = Limit("number of strongest paths asked for", 100_000, "lower top")
_MANY = 5_000
_UNRANKED = "The strongest paths depend on the values of the symbols; give numbers for them"


def decompose(
    model: Model, x: Name, y: Name, measure: str, top: int | None, max_edges: int | None
) -> Decomposition:
    K, masks, (u, v) = model.K, model.graph.masks, measures.ends(model.graph, x, y)
    top = None if top is None else whole_number("value of top", top)
    max_edges = edge_limit(max_edges)

    def more_than(count: int, max_edges: int | None) -> bool:
        return any(islice(simple_paths(masks, u, v, max_edges=max_edges), count, None))

    if (
        isinstance(K, RationalMatrix)
        and top is not None
        and top <= TOP.most
        and more_than(top, max_edges)
    ):
        from exactpaths.paths.strongest import between

        found = between(K, masks, u, v, top, max_edges)
        paths = [tuple(model.names[w] for w in path) for path in found]
        sizes = [measures.weight(K, path) for path in found]
        return Decomposition(Pair(model, u, v, measure), paths, sizes, False, True)

    unit, paths, sizes = Listing(K, model.graph, u, v, max_edges).held()
    pair = _pair(model, u, v, measure, unit)
    order, ranked = _ranking(K, paths, sizes)
    if not ranked and top is not None and top < len(paths):
        raise Error(f"{_UNRANKED}, or leave out top.")
    complete = (top is None or top >= len(paths)) and (
        max_edges is None or not more_than(len(paths), None)
    )
    listed = order[:top]
    return Decomposition(
        pair, [paths[i] for i in listed], [sizes[i] for i in listed], complete, ranked
    )


def stream(
    model: Model, x: Name, y: Name, measure: str, max_edges: int | None = None
) -> Iterator[Term]:
    """Every term, unranked, in memory that does not grow with their number."""
    u, v = measures.ends(model.graph, x, y)
    unit, batches = Listing(model.K, model.graph, u, v, edge_limit(max_edges)).streamed()
    pair = _pair(model, u, v, measure, unit)
    return (term for paths, sizes in batches for term in pair.terms(paths, sizes))


def strongest_paths(
    model: Model, top: int, min_edges: int, max_edges: int | None
) -> StrongestPaths:
    K = model.K
    count, least = (
        whole_number("value of top", top),
        whole_number("value of min_edges", min_edges, 1),
    )
    most = edge_limit(max_edges)
    if most is not None and most < least:
        raise Error(f"No path has at least {least} edges and at most {most}.")
    TOP.check(count)
    if isinstance(K, RationalMatrix):
        from exactpaths.paths.strongest import anywhere

        found = anywhere(K, model.graph.masks, count, least, most)
    else:
        pairs = combinations(range(K.size), 2)
        every = (p for x, y in pairs for p in simple_paths(model.graph.masks, x, y, -1, most))
        found = list(islice(every, SYMBOLIC.most + 1))
        SYMBOLIC.check(len(found))
        found = [path for path in found if len(path) > least]
        order, ranked = _ranking(K, found, [strength(K, path) for path in found])
        if not ranked:
            raise Error(f"{_UNRANKED}.")
        found = [found[i] for i in order[:count]]
    terms = [
        Term(
            tuple(model.names[v] for v in path),
            measures.weight(K, path),
            Pair(model, path[0], path[-1], "inflated"),
        )
        for path in found
    ]
    return StrongestPaths(model, terms)


def _pair(model: Model, x: int, y: int, measure: str, unit: Scalar | None) -> Pair:
    return Pair(model, x, y, measure) if unit is None else IntegerPair(model, x, y, measure, unit)


def _ranking(
    K: Definite, paths: Sequence[Sized], sizes: Sequence[Scalar]
) -> tuple[list[int], bool]:
    """Positions by decreasing size and then length; or, if a sign is not known, by length alone."""

    def compare(i: int, j: int) -> int:
        return K.sign((sizes[j] - sizes[i]) * (sizes[j] + sizes[i]))

    numeric = isinstance(K, RationalMatrix)
    if numeric and len(sizes) > _MANY and (order := _by_doubles(sizes)):
        return order, True
    order = sorted(range(len(paths)), key=list(map(len, paths)).__getitem__)
    if numeric:
        return sorted(order, key=list(map(abs, sizes)).__getitem__, reverse=True), True
    try:
        return sorted(order, key=cmp_to_key(compare)), True
    except Error:
        return order, False


def _by_doubles(sizes: Sequence[int]) -> list[int] | None:
    """Rounding keeps the order of integers, unless it overflows or makes two of them equal."""
    import numpy as np

    try:
        keys = -np.abs(np.array(sizes, float))
    except OverflowError:
        return None
    order = keys.argsort()
    return order.tolist() if np.diff(keys[order]).all() else None
