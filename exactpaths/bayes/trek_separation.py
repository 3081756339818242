"""Minors of Σ that the DAG alone makes zero, which no bounds could show."""

from collections.abc import Iterator, Set

from exactpaths.graphs.separation import Around

# A trek climbs against the arcs and then descends, so it meets each node on one of two sides.
_UP, _DOWN = "up", "down"
_START = ("start", -1)

Step = tuple[str, int]


def bottlenecks(parents: Around, x: int, y: int, given: Set[int]) -> dict[int, Step]:
    """For each node that treks from x or y reach, the first step that all such treks share.

    Where two nodes have the same, or one has none, no two treks join them to x and y without
    meeting. The minor of those rows and columns then vanishes (Sullivant, Talaska and Draisma).
    """
    import networkx

    steps = networkx.DiGraph([(_START, (_UP, x)), (_START, (_UP, y)), *_steps(parents, given)])
    dominator = networkx.immediate_dominators(steps, _START)
    first: dict[Step, Step] = {}
    # A step's dominator is nearer to the start, and so comes before it.
    for _, step in networkx.bfs_edges(steps, _START):
        first[step] = step if dominator[step] == _START else first[dominator[step]]
    return {v: shared for (side, v), shared in first.items() if side == _DOWN}


def _steps(parents: Around, given: Set[int]) -> Iterator[tuple[Step, Step]]:
    """A given node stops a trek, but turns one that descends into it up again.

    To condition is to add a row and a column for each given node. These steps are what is left of
    the network of treks once each such node is joined to itself.
    """
    for v, above in enumerate(parents):
        free = [p for p in above if p not in given]
        yield from (((_DOWN, p), (_DOWN, v)) for p in free)
        if v in given:
            yield from (((_DOWN, v), (_UP, p)) for p in free)
        else:
            yield from (((_UP, v), (_UP, p)) for p in free)
            yield (_UP, v), (_DOWN, v)
