"""What local recovery returns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from exactpaths.graphs import Graph, Name
from exactpaths.graphs.graph import Pattern
from exactpaths.recovery.procedure import marked_skeleton
from exactpaths.recovery.separations import Separations
from exactpaths.recovery.sources import Source
from exactpaths.tables import Table, Tabular, to_json

RECONSTRUCTED = "The guarantees are reconstructed statements, checked on small graphs, not proved."
_CONTRADICTED = (
    "An edge at a variable of interest has two arrowheads, so a test or an assumption has failed, "
    "and the other guarantees are in doubt too."
)


class RecoveredEdge(NamedTuple):
    """An edge of the recovered graph. A single arrowhead is at `end`.

    Examples
    --------
    >>> edge = ep.recover("a -> c <- b").edges[0]
    >>> edge.start, edge.end, edge.heads, edge.guaranteed
    ('a', 'c', ('c',), True)
    """

    start: Name
    end: Name
    heads: tuple[Name, ...]
    """The ends with an arrowhead: none, one or both."""
    guaranteed: bool
    """Whether the partition alone ensures that the edge is real, and any arrowhead with it."""
    spurious: bool | None
    """Whether the true graph lacks the edge; None if that graph is not known."""
    marks: tuple[Name, ...]
    """The ends shown to be no ancestor of the other end. Those of complexes are the `heads`."""

    def __str__(self) -> str:
        return f"{self.start} {('--', '->', '<->')[len(self.heads)]} {self.end}"


class Recovery(Tabular):
    """The edges among the observed variables, and which of them can be trusted.

    The variables fall into `interest` (A), `hidden` (B) and `separator` (C), where A is
    independent of B given C. `edges` lists each `RecoveredEdge`, and `truth` is the graph, if the
    source was one. `caveat` says what the answers rest on, such as the level of the tests.

    Examples
    --------
    >>> found = ep.recover("a -- b -- c -- h", hidden=["h"])
    >>> found.interest, found.separator
    (('a', 'b'), ('c',))
    """

    def __init__(self, source: Source, A: Sequence[int], B: Sequence[int], C: Sequence[int]):
        self._variables, self._scope, self.caveat = source.variables, source.scope, source.caveat
        if condition := source.scope.condition:
            self.caveat = f"These are the independences{condition}. {self.caveat}"
        self.truth: Graph | None = source.variables if isinstance(source, Separations) else None
        names, observed = source.variables.names, sorted([*A, *C])
        self.interest, self.hidden, self.separator = (names(sorted(part)) for part in (A, B, C))
        self.observed = names(observed)
        self._marked = marked = marked_skeleton(source, observed)
        arrows = set(marked.search().arrows())
        may_be_moral = isinstance(source, Separations) and source.may_be_moral
        known = source.variables.adjacent
        trusted = set(observed if self.truth and not B else A)

        def edge(u: int, v: int) -> RecoveredEdge:
            if (v, u) in arrows and (u, v) not in arrows:
                u, v = v, u
            ways = (v, u), (u, v)
            start, end = names((u, v))
            may_join_parents = may_be_moral and not set(known[u]).isdisjoint(known[v])
            return RecoveredEdge(
                start,
                end,
                heads=names(head for tail, head in ways if (tail, head) in arrows),
                guaranteed=(u in trusted or v in trusted) and not may_join_parents,
                spurious=v not in self.truth.adjacent[u] if self.truth else None,
                marks=names(head for tail, head in ways if tail in marked.tails[head]),
            )

        self.edges = [edge(u, v) for u in observed for v in sorted(marked.adjacent[u]) if u < v]
        if self.truth is None and any(x.guaranteed and len(x.heads) == 2 for x in self.edges):
            self.edges = [
                x._replace(guaranteed=False) if len(x.heads) == 2 else x for x in self.edges
            ]
            self.caveat = f"{_CONTRADICTED} {self.caveat}".strip()

    def complexes(self) -> list[tuple[Name, ...]]:
        """The reported complexes: chordless paths whose end edges are arrows that point inwards.

        Examples
        --------
        >>> ep.recover("a -> c -- d <- b").complexes()
        [('a', 'c', 'd', 'b')]
        """
        return [self._variables.names(path) for path in self._marked.search().complexes()]

    def pattern(self) -> Pattern:
        """The result in the form of `Graph.pattern`. Two arrowheads make two arrows.

        Examples
        --------
        >>> graph = ep.read_graph("a -> c <- b, c -> d")
        >>> ep.recover(graph).pattern() == graph.pattern()
        True
        """
        lines = (frozenset((e.start, e.end)) for e in self.edges if not e.heads)
        arrows = ((e.end if w == e.start else e.start, w) for e in self.edges for w in e.heads)
        return Pattern(frozenset(self.observed), frozenset(lines), frozenset(arrows))

    def table(self) -> Table:
        columns = {"from": "From", "edge": "", "to": "To", "status": "Edge", "heads": "Arrowheads"}
        rows = []
        for edge in self.edges:
            status = "guaranteed" if edge.guaranteed else "possibly spurious"
            sign = ("—", "→", "↔")[len(edge.heads)]
            row: list[object] = [str(edge.start), sign, str(edge.end), status]
            row.append(status if edge.heads else None)
            rows.append([*row, not edge.spurious] if self.truth else row)
        if self.truth:
            columns["real"] = "In the graph"
        return Table(columns, rows, "Recovered edges", self._notes(), lesser=("real",), keys=3)

    def _notes(self) -> list[str]:
        parts = {
            "Of interest": self.interest,
            "Must also be observed" if self.interest else "Observed": self.separator,
            "Hidden": self.hidden,
        }
        notes = [f"{what}: {', '.join(map(str, part))}." for what, part in parts.items() if part]
        if not self.interest and not self.hidden and not self.truth:
            notes.append("Nothing is guaranteed until the variables of interest are named.")
        notes.append("An edge with no arrowhead may be a line or an arrow.")
        return [*notes, *filter(None, [self.caveat]), RECONSTRUCTED]

    def to_json(self) -> Any:
        keys = ("from", "to", *RecoveredEdge._fields[2:])
        edges: object = [dict(zip(keys, edge, strict=True)) for edge in self.edges]
        return to_json(
            {
                "edges": edges,
                "interest": self.interest,
                "separator": self.separator,
                "hidden": self.hidden,
                "given": self._scope.given,
                "do": self._scope.do,
                "ranks": self._scope.ranks,
                "note": f"{self.caveat} {RECONSTRUCTED}".strip(),
            }
        )
