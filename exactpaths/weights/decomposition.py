"""An association as a sum over paths (Theorem 2.1), and the strongest paths of a model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cmp_to_key
from itertools import combinations, islice, repeat
from numbers import Integral
from typing import TYPE_CHECKING

from exactpaths.errors import Error, Limit, quoted
from exactpaths.graphs import Name
from exactpaths.graphs.paths import simple_paths
from exactpaths.matrices.definite import Definite, Scalar
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.weights import measures
from exactpaths.weights.listing import SYMBOLIC, Listing
from exactpaths.weights.terms import Decomposition, Pair, StrongestPaths, Term, strength

if TYPE_CHECKING:
    from exactpaths.weights.model import Model

__all__ = ["Decomposition", "StrongestPaths", "Term", "decompose", "stream", "strongest_paths"]

TOP = Limit("number of strongest paths asked for", 100_000, "lower top")
_UNRANKED = "The strongest paths depend on the values of the symbols; give numbers for them"


def decompose(
    model: Model, x: Name, y: Name, measure: str, top: int | None, max_edges: int | None
) -> Decomposition:
    K, masks, (u, v) = model.K, model.graph.masks, ends(model, x, y)
    top, max_edges = counted("top", top, 0), counted("max_edges", max_edges)

    def more_than(count: int, max_edges: int | None) -> bool:
        return any(islice(simple_paths(masks, u, v, max_edges=max_edges), count, None))

    numeric = isinstance(K, RationalMatrix)
    if numeric and top is not None and top <= TOP.most and more_than(top, max_edges):
        from exactpaths.weights.strongest import between

        found = between(model, u, v, top, max_edges)
        paths = [tuple(model.names[w] for w in path) for path in found]
        sizes = [measures.weight(K, path) for path in found]
        return Decomposition(Pair(model, u, v, measure), paths, sizes, False, True)

    pair, paths, sizes = Listing(model, u, v, measure, max_edges).held()
    order = sorted(range(len(paths)), key=list(map(len, paths)).__getitem__)
    ranked = _rank(K, order, sizes)
    if not ranked and top is not None and top < len(paths):
        raise Error(f"{_UNRANKED}, or leave out top.")
    complete = (top is None or top >= len(paths)) and (
        max_edges is None or not more_than(len(paths), None)
    )
    listed = order[:top]
    return Decomposition(
        pair, map(paths.__getitem__, listed), map(sizes.__getitem__, listed), complete, ranked
    )


def stream(
    model: Model, x: Name, y: Name, measure: str, max_edges: int | None = None
) -> Iterator[Term]:
    """Every term, unranked, in memory that does not grow with their number."""
    listing = Listing(model, *ends(model, x, y), measure, counted("max_edges", max_edges))
    pair, batches = listing.streamed()
    return (term for paths, sizes in batches for term in map(Term, paths, sizes, repeat(pair)))


def strongest_paths(
    model: Model, top: int, min_edges: int, max_edges: int | None
) -> StrongestPaths:
    K = model.K
    count, least = counted("top", top, 0), counted("min_edges", min_edges) or 1
    most = counted("max_edges", max_edges)
    if count is None:
        raise Error("Give top: the number of paths to find.")
    if most is not None and most < least:
        raise Error(f"No path has at least {least} edges and at most {most}.")
    TOP.check(count)
    if isinstance(K, RationalMatrix):
        from exactpaths.weights.strongest import anywhere

        found = anywhere(model, count, least, most)
    else:
        pairs = combinations(range(K.size), 2)
        every = (p for x, y in pairs for p in simple_paths(model.graph.masks, x, y, -1, most))
        found = list(islice(every, SYMBOLIC.most + 1))
        SYMBOLIC.check(len(found))
        found = sorted((path for path in found if len(path) > least), key=len)
        order = list(range(len(found)))
        if not _rank(K, order, [strength(K, path) for path in found]):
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


def ends(model: Model, x: Name, y: Name) -> tuple[int, int]:
    u, v = model.graph.position(x), model.graph.position(y)
    if u == v:
        raise Error(f"A path joins two different variables, and both ends are {quoted(x)}.")
    return u, v


def counted(option: str, value: object, least: int = 1) -> int | None:
    """An option that is a whole number or None."""
    if value is None:
        return None
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise Error(f"{option} must be a whole number of at least {least}, not {quoted(value)}.")
    return int(value)


def _rank(K: Definite, order: list[int], sizes: Sequence[Scalar]) -> bool:
    """Sorts positions by decreasing size, unless that rests on a sign that is not known."""

    def compare(i: int, j: int) -> int:
        return K.sign((sizes[j] - sizes[i]) * (sizes[j] + sizes[i]))

    if isinstance(K, RationalMatrix):
        order.sort(key=list(map(abs, sizes)).__getitem__, reverse=True)
        return True
    try:
        order[:] = sorted(order, key=cmp_to_key(compare))
    except Error:
        return False
    return True
