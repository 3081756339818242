"""Betweenness over all paths, equation (28).

A path crosses a chain of blocks, and its weight is a constant times its weights in them. So each
block is worked on alone, and a cut vertex has the whole weight of the pairs that it separates.
"""

from math import inf, nextafter

from exactpaths.graphs.paths import ball, blocks, components, crossings, members
from exactpaths.matrices.definite import Definite
from exactpaths.paths.shares.methods import method
from exactpaths.paths.shares.task import Share, Task

# A connected set of vertices, each with the number of variables whose paths enter it there.
Part = dict[int, int]


def all_shares(K: Definite, max_edges: int | None) -> list[Share]:
    """Each vertex's share of the absolute weight, summed over all pairs."""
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
    return _shares(K, parts, [twice // 2 for twice in separated], max_edges)


def pair_shares(K: Definite, u: int, v: int, max_edges: int | None) -> list[Share]:
    """Each vertex's share of the absolute weight of the u–v paths."""
    crossed = (
        crossings(K.support, u, v) if ball(K.support, 1 << u, max_edges or K.size) >> v & 1 else []
    )
    parts = [{w: int(w in (a, b)) for w in members(block)} for a, b, block in crossed]
    cuts = {b for _, b, _ in crossed}
    if _cuts_paths(max_edges, parts):
        parts, cuts = [{w: int(w in (u, v)) for w in sorted(set().union(*parts))}], set()
    return _shares(K, parts, [int(w in cuts) for w in range(K.size)], max_edges)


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


def _shares(K: Definite, parts: list[Part], whole: list[int], max_edges: int | None) -> list[Share]:
    """Whole numbers plus the shares in each part. All methods are chosen before any is run."""
    planned = []
    for part in sorted(parts, key=len, reverse=True):
        if len(part) > 2 and max_edges != 1:
            task = Task(list(part.values()), min(max_edges or K.size, len(part) - 1))
            planned.append((list(part), method(K.submatrix(list(part)), task)))
    shares = [Share(K.scalar(count)) for count in whole]
    for vertices, run in planned:
        for v, share in zip(vertices, run(K.marginal(vertices)), strict=True):
            error = shares[v].error + share.error
            shares[v] = Share(shares[v].value + share.value, error and nextafter(error, inf))
    return shares
