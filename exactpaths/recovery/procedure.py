"""Local recovery: skeleton, arrowheads and complexes, after Ma, Xie and Geng (2008)."""

from collections.abc import Sequence
from dataclasses import dataclass

from exactpaths.graphs.complexes import ComplexSearch
from exactpaths.recovery.sources import Source


@dataclass(frozen=True)
class Marked:
    """The recovered skeleton. `tails[w]` holds each u whose edge to w has a mark at w."""

    adjacent: list[set[int]]
    tails: list[set[int]]

    def search(self) -> ComplexSearch:
        lines = [
            [u for u in near if u not in self.tails[w] and w not in self.tails[u]]
            for w, near in enumerate(self.adjacent)
        ]
        return ComplexSearch(self.adjacent, lines, self.tails)


def marked_skeleton(source: Source, observed: Sequence[int]) -> Marked:
    """Joins the pairs with no separator, and marks w on u–w if it is in no separator of some u, v.

    Only pairs that depend on each other given all the rest need a look: for any other pair, the
    rest is a separator, and it holds every w.
    """
    blankets, separable, connects = source.margin(observed)
    adjacent = [set(blankets.get(v, ())) for v in range(len(source.variables.vertices))]
    for u, v in separable:
        adjacent[u].remove(v)
        adjacent[v].remove(u)
    unmarked = [set(near) for near in adjacent]
    tails: list[set[int]] = [set() for _ in adjacent]
    for u, v in separable:
        for w in unmarked[u] | unmarked[v]:
            if connects(u, v, w):
                tails[w] |= adjacent[w] & {u, v}
                unmarked[u].discard(w)
                unmarked[v].discard(w)
    return Marked(adjacent, tails)
