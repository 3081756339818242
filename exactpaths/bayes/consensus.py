"""The consensus network: the edges whose strength over the resamples passes a threshold."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import takewhile
from typing import Any, NamedTuple

from exactpaths.bayes.bootstrap import Strength, Strengths
from exactpaths.bayes.network import FittedNetwork
from exactpaths.bayes.rules import dag_of
from exactpaths.bayes.scores import Score
from exactpaths.bayes.strings import model_string, unwritable
from exactpaths.errors import Error, notice, quoted
from exactpaths.exact import Exact, rational
from exactpaths.graphs import Edge, Graph, Name
from exactpaths.graphs.conversion import Arcs
from exactpaths.graphs.paths import members, reachable
from exactpaths.inputs.observations import Observations
from exactpaths.tables import Table, Tabular, cell_text, counted, headings, to_json

HALF = Exact("1/2")


class Candidate(NamedTuple):
    edge: Strength
    kind: str
    """"arc", "undirected", or "skipped" for an arc that would close a directed cycle."""


def candidates(strengths: Strengths) -> list[Candidate]:
    """Every edge in its commoner direction, strongest first. A consensus takes the first few."""
    halves = strengths.halves
    pairs = [(u, v) for u, v in halves if (halves[u, v], v) > (halves[v, u], u)]
    pairs.sort(key=lambda pair: (-halves[pair] - halves[pair[::-1]], pair))
    children, found = [0] * len(strengths.columns.vertices), []
    for u, v in pairs:
        if halves[u, v] == halves[v, u]:
            kind = "undirected"
        elif reachable(children, 1 << v) >> u & 1:
            kind = "skipped"
        else:
            kind, children[u] = "arc", children[u] | 1 << v
        found.append(Candidate(strengths[strengths.columns.names([u, v])], kind))
    return found


def checked_strength(threshold: object) -> Exact:
    # A threshold of 0.85 must not let in a strength of 17/20, which lies above that double.
    value = rational(str(threshold) if isinstance(threshold, float) else threshold)
    if not 0 <= value <= 1:
        raise Error(f"The threshold is a strength from 0 to 1, not {quoted(threshold)}.")
    return Exact(value)


class Consensus(Tabular):
    """The network of the edges that most resamples have. `learn` makes it after a bootstrap.

    An edge belongs to it if its strength is above the threshold, or is 1. The edges are chosen one
    by one, so the result need not be a CPDAG.

    Attributes
    ----------
    arcs
        The edges that have a commoner direction, as pairs in that direction.
    undirected
        The edges whose two directions are equally common.
    skipped
        The arcs that were left out because they would close a directed cycle.
    threshold
        The strength that an edge must exceed. By default, the largest that is not above a half.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->c, b->c", {("a", "c"): 2, ("b", "c"): 1}).sample(500)
    >>> ep.learn(table, bootstrap=20, search="optimal").consensus.arcs
    [('a', 'c'), ('b', 'c')]
    """

    def __init__(
        self,
        strengths: Strengths,
        ranked: Sequence[Candidate],
        threshold: Exact | None,
        table: Observations,
        score: Score,
    ) -> None:
        if threshold is None:
            threshold = next((c.edge.strength for c in ranked if c.edge.strength <= HALF), Exact())
        self.threshold, self.strengths = threshold, strengths
        self._table, self._score = table, score
        self.candidates = list(takewhile(self._passes, ranked))
        arcs, self.undirected, self.skipped = (
            [(c.edge.tail, c.edge.head) for c in self.candidates if c.kind == kind]
            for kind in ("arc", "undirected", "skipped")
        )
        self.arcs = Arcs(arcs)

    def _passes(self, candidate: Candidate) -> bool:
        return candidate.edge.strength > self.threshold or candidate.edge.strength == 1

    @cached_property
    def oriented(self) -> list[Edge]:
        """The undirected edges along a topological order of the arcs, ties by column position."""
        columns, parents = self.strengths.columns, self._masks(self.arcs)
        children = self._masks([(v, u) for u, v in self.arcs])
        ready = [v for v, mask in enumerate(parents) if not mask]
        rank: dict[Name, int] = {}
        while ready:
            u = heappop(ready)
            rank[columns.vertices[u]] = len(rank)
            for v in members(children[u]):
                parents[v] ^= 1 << u
                if not parents[v]:
                    heappush(ready, v)
        return [(u, v) if rank[u] < rank[v] else (v, u) for u, v in self.undirected]

    def _masks(self, arcs: list[Edge]) -> list[int]:
        columns = self.strengths.columns
        parents = [0] * len(columns.vertices)
        for u, v in map(columns.positions, arcs):
            parents[v] |= 1 << u
        return parents

    @cached_property
    def dag(self) -> Graph:
        """The DAG of `arcs` and `oriented`."""
        return dag_of(self.strengths.columns, self._masks(self.arcs + self.oriented))

    @cached_property
    def network(self) -> FittedNetwork:
        """`dag`, fitted to the whole table."""
        try:
            return FittedNetwork(self._table, self._masks(self.arcs + self.oriented), self._score)
        except Error as error:
            # Nobody chose these arcs, so none can be removed.
            cure = "raise the threshold, or leave out a column"
            raise type(error)(str(error).replace("remove an arc", cure)) from None

    def to_json(self) -> dict[str, Any]:
        keys = "threshold", "arcs", "undirected", "skipped", "oriented"
        network = fit_or_notice(self)
        text = None if unwritable(self.dag) else model_string(self.dag)
        parts: dict[str, object] = to_json({key: getattr(self, key) for key in keys})
        return parts | {"model_string": text, "network": network and network.to_json()}

    @property
    def title(self) -> str:
        """The size and the threshold, in words."""
        return (
            f"Consensus of {counted(self.strengths.resamples, 'resample')}: "
            f"{counted(len(self.arcs + self.undirected), 'edge')} "
            f"at the threshold {cell_text(self.threshold)}"
        )

    def table(self) -> Table:
        columns = headings("from", "to", "strength", "direction", "kind")
        notes = []
        if self.skipped:
            notes.append("A skipped arc would close a directed cycle of arcs at least as strong.")
        if self.oriented:
            arcs = ", ".join(f"{u} -> {v}" for u, v in self.oriented)
            notes.append(f"For fitting, the undirected edges become {arcs}.")
        if not unwritable(self.dag):
            notes.append(model_string(self.dag))
        rows = [(*c.edge, c.kind) for c in self.candidates]
        return Table(columns, rows, self.title, notes, keys=2)


def fit_or_notice(consensus: Consensus) -> FittedNetwork | None:
    """Its fitted network, or None with a notice if some node's parents are collinear."""
    try:
        return consensus.network
    except Error as error:
        notice(f"The consensus cannot be fitted. {error}")
        return None
