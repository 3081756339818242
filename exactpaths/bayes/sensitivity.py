"""What changes in a learned network when the data or their order change."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from math import log
from typing import NamedTuple

import numpy as np

from exactpaths.bayes.consensus import Candidate
from exactpaths.bayes.dag_search import DagSearch
from exactpaths.bayes.network import ArcEffect
from exactpaths.errors import notice, quoted
from exactpaths.exact import Exact
from exactpaths.graphs import Edge, Graph, Name
from exactpaths.graphs.paths import members
from exactpaths.inputs.decimals import Array
from exactpaths.inputs.observations import Observations
from exactpaths.inputs.resampling import clusters
from exactpaths.tables import Rows, Table, headings


class Change(NamedTuple):
    """The edges of a variant's CPDAG against the original's, each as a pair in column order.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->b", {("a", "b"): 2}).sample(100)
    >>> ep.learn(table).renormalise()[0]
    Change(variant='ranks', changes=0, added=[], removed=[], reoriented=[])
    """

    variant: Name
    changes: int
    added: list[Edge]
    removed: list[Edge]
    reoriented: list[Edge]


class Level(NamedTuple):
    """The number of edges in the consensus at one threshold.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->b", {("a", "b"): 2}).sample(100)
    >>> ep.learn(table, bootstrap=10).thresholds()[0]
    Level(threshold=Exact(0), edges=1, added=[('a', 'b')])
    """

    threshold: Exact
    edges: int
    added: list[Edge]
    """The edges that this consensus has, and the one at the next higher threshold has not."""


Analysis = Rows[ArcEffect] | Rows[Level] | Rows[Change]


def changes(
    search: DagSearch,
    columns: Graph,
    original: list[int],
    variants: Iterable[tuple[Name, list[int]]],
    title: str,
) -> Rows[Change]:
    def heads(parents: list[int]) -> dict[tuple[int, int], int | None]:
        directed = search.directed(parents)
        arcs = ((u, v) for v, mask in enumerate(parents) for u in members(mask))
        return {(min(u, v), max(u, v)): v if directed[v] >> u & 1 else None for u, v in arcs}

    def named(pairs: Iterable[tuple[int, int]]) -> list[Edge]:
        return [(columns.vertices[u], columns.vertices[v]) for u, v in sorted(pairs)]

    before, rows = heads(original), []
    for label, parents in variants:
        after = heads(parents)
        turned = (pair for pair in before.keys() & after.keys() if before[pair] != after[pair])
        added, removed = after.keys() - before.keys(), before.keys() - after.keys()
        lists = named(added), named(removed), named(turned)
        rows.append(Change(label, sum(map(len, lists)), *lists))
    return Rows.of(Table(headings(*Change._fields), rows, title))


def levels(ranked: list[Candidate]) -> Rows[Level]:
    """The consensus at each distinct threshold, from the highest down to 0."""
    rows, edges = [], 0
    added: list[Edge] = []
    for strength, group in groupby(ranked, key=lambda candidate: candidate.edge.strength):
        if strength < 1:
            rows.append(Level(strength, edges, added))
        added = [(c.edge.tail, c.edge.head) for c in group if c.kind != "skipped"]
        edges += len(added)
    rows.append(Level(Exact(), edges, added))
    return Rows.of(Table(headings(*Level._fields), rows, "The consensus at each threshold"))


def normalisations(table: Observations) -> Iterator[tuple[str, Array]]:
    """The table in ranks, in logarithms if it is positive, and centred within its groups."""
    yield "ranks", table.ranks().values
    if (table.parts.sum(axis=0) > 0).all():
        logarithms = np.vectorize(log, [float])(table.whole)
        if np.ptp(logarithms, axis=0).all():
            yield "logarithms", logarithms
    if table.groups is not None:
        centred = table.centred.T.copy()
        for rows in clusters(table.groups):
            # A column that is constant in a group must come out as exact zeros.
            centred[rows] -= centred[rows[0]]
            centred[rows] -= centred[rows].mean(axis=0)
        if centred.any(axis=0).all():
            yield "centred within groups", centred
        else:
            name = quoted(table.names[centred.any(axis=0).argmin()])
            notice(f"The table is not centred within groups, as {name} is constant in each.")
