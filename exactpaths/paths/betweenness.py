"""Betweenness over all paths, equation (28).

A path crosses a chain of blocks, and its weight is a constant times its weights in them. So each
block is worked on alone, and a cut vertex has the whole weight of the pairs that it separates.
"""

from collections.abc import Sequence
from math import inf, nextafter
from typing import NamedTuple

import numpy as np

from exactpaths.errors import notice
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import ball, blocks, components, crossings, mask_of, members
from exactpaths.matrices.definite import Definite, Scalar
from exactpaths.matrices.floating import inverse
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.paths.listing import Listing
from exactpaths.paths.shares.estimates import check_distances, estimated_shares
from exactpaths.paths.shares.methods import method
from exactpaths.paths.shares.subsets import subset_shares
from exactpaths.paths.shares.task import USELESS, Share, Task, nearly_singular
from exactpaths.tables import Estimate

# A connected set of vertices, each with the number of variables whose paths enter it there.
Part = dict[int, int]

# Up to this many paths are listed to find the shares of groups exactly.
_MOST_LISTED = 200_000
# A sum over more sets of vertices than this gets a notice of its time.
_SLOW, _SETS_A_SECOND = 2**24, 900_000


class Division(NamedTuple):
    """A vertex's value is its whole number plus its shares in the parts."""

    parts: list[Part]
    whole: list[int]
    max_edges: int | None

    def tasks(self) -> list[tuple[list[int], Task]]:
        """The parts in which a path can have an inner vertex, the largest first."""
        parts = [part for part in self.parts if len(part) > 2 and self.max_edges != 1]
        return [
            (list(part), Task(list(part.values()), min(self.max_edges or len(part), len(part) - 1)))
            for part in sorted(parts, key=len, reverse=True)
        ]


def all_pairs(K: Definite, max_edges: int | None) -> Division:
    """For each vertex's share of the absolute weight, summed over all pairs."""
    parts: list[Part] = []
    separated = [0] * K.size
    for component in components(K.support, (1 << K.size) - 1):
        size, its_blocks = component.bit_count(), _blocks(K, component)
        if _cuts_paths(max_edges, its_blocks):
            parts.append(dict.fromkeys(members(component), 1))
            continue
        parts += its_blocks
        for v, count in (item for block in its_blocks for item in block.items()):
            # The variables on this block's side of v, each with those on its other sides.
            separated[v] += (size - count) * (count - 1)
    return Division(parts, [twice // 2 for twice in separated], max_edges)


def one_pair(K: Definite, u: int, v: int, max_edges: int | None, as_one: bool = False) -> Division:
    """For each vertex's share of the absolute weight of the u–v paths.

    `as_one` makes one part of all the blocks that they cross, as groups of vertices need.
    """
    joined = ball(K.support, 1 << u, max_edges or K.size) >> v & 1
    crossed = crossings(K.support, u, v) if joined else []
    parts = [{w: int(w in (a, b)) for w in members(block)} for a, b, block in crossed]
    cuts = {b for _, b, _ in crossed}
    if as_one or _cuts_paths(max_edges, parts):
        parts, cuts = [{w: int(w in (u, v)) for w in sorted(set().union(*parts))}], set()
    return Division(parts, [int(w in cuts) for w in range(K.size)], max_edges)


def certified(K: Definite, plan: Division) -> list[Share] | None:
    """Exact values, or ones with a proven bound. None, at once, if a part is too large for that."""
    runs = []
    for vertices, task in plan.tasks():
        if (run := method(K.submatrix(vertices), task)) is None:
            return None
        runs.append((vertices, run))
    sets = sum(2 ** len(part) for part, run in runs if run.func is subset_shares)
    # One pair takes a small part of the time of all pairs.
    if sets > _SLOW and all(min(part.values()) for part in plan.parts):
        notice(
            f"Proving the bounds takes some {sets / _SETS_A_SECOND:.0f} seconds of processor time; "
            "an estimate (--estimate) is much quicker."
        )
    shares = [Share(K.scalar(count)) for count in plan.whole]
    for vertices, run in runs:
        for v, share in zip(vertices, run(K.marginal(vertices)), strict=True):
            error = shares[v].error + share.error
            shares[v] = Share(shares[v].value + share.value, error and nextafter(error, inf))
    return shares


def estimated(
    K: RationalMatrix, plan: Division, seed: int, groups: Sequence[Sequence[int]] | None = None
) -> list[Estimate]:
    """Each vertex's value from a sample of paths. A group's value stands at its first vertex."""
    values, variances = np.array(plan.whole, float), np.zeros(K.size)
    for vertices, task in plan.tasks():
        inside = mask_of(vertices)
        check_distances([mask & inside for mask in K.support], vertices[task.ends[0]], task)
    X, error = inverse(K.doubles.matrix, 1)
    if error > USELESS:
        raise nearly_singular()
    first = {v: group[0] for group in groups or () for v in group}
    rng = np.random.default_rng(seed)
    for vertices, task in plan.tasks():
        places, group_of = np.array(vertices), None
        if groups is not None:
            places, group_of = np.unique([first[v] for v in vertices], return_inverse=True)
        graph, own = K.doubles.induced(vertices), X[np.ix_(vertices, vertices)]
        shares, their_variances = estimated_shares(graph, own, task, rng, group_of)
        values[places] += shares[: len(places)]
        variances[places] += their_variances[: len(places)]
    return list(map(Estimate, values.tolist(), np.sqrt(variances).tolist()))


def listed_groups(
    K: Definite, u: int, v: int, max_edges: int | None, groups: Sequence[Sequence[int]]
) -> list[Share] | None:
    """The exact share of the u–v paths that visit each group; None if they are too many to list."""
    listing = Listing(K, Graph.from_masks(range(K.size), K.support), u, v, max_edges)
    if isinstance(K, RationalMatrix) and listing.count() > _MOST_LISTED:
        return None
    _, paths, sizes = listing.held()
    by_set: dict[frozenset[Name], Scalar] = {}
    for path, size in zip(paths, sizes, strict=True):
        visited = frozenset(path)
        by_set[visited] = by_set.get(visited, 0) + size * K.digits_first.sign(size)
    total, shares = K.scalar(1) * sum(by_set.values()), []
    for group in groups:
        through = [size for visited, size in by_set.items() if not visited.isdisjoint(group)]
        if through and len(through) < len(by_set):
            shares.append(Share(sum(through) / total))
        else:
            shares.append(Share(K.scalar(1 if through else 0)))
    return shares


def _blocks(K: Definite, component: int) -> list[Part]:
    hanging = dict.fromkeys(members(component), 1)
    found = []
    for nearest, block in blocks(K.support, min(hanging)):
        part = {v: hanging[v] for v in members(block)}
        beyond = sum(part.values()) - part[nearest]
        part[nearest] = len(hanging) - beyond
        hanging[nearest] += beyond
        found.append(part)
    return found


def _cuts_paths(max_edges: int | None, its_blocks: list[Part]) -> bool:
    """Whether the limit may leave out a path, which ties the blocks to each other."""
    return max_edges is not None and max_edges < sum(len(block) - 1 for block in its_blocks)
