"""The split of an association over all its paths, by edge, by first step and between groups."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

from exactpaths.errors import Error, quoted, whole_number
from exactpaths.graphs import Name
from exactpaths.matrices.definite import Value
from exactpaths.paths.flow import Flows, between_groups, flows
from exactpaths.tables import Rows, Table, headings
from exactpaths.tables.contents import RowsFromColumns
from exactpaths.weights.association import Association
from exactpaths.weights.base import graph_notes, scope_of
from exactpaths.weights.groups import Groups, labels, partition

_COLUMNS = headings("from", "to", "flow", "share")
_MEANING = (
    "A flow is the weight of all the paths that cross the edge in this direction, less the weight "
    "of those that cross it in the other."
)


class EdgeFlow(NamedTuple):
    """The `flow` from `tail` to `head`, and its `share` of the total; None if the total is zero.

    Examples
    --------
    >>> model = ep.Model.from_precision([[2, -1], [-1, 2]], names=["a", "b"])
    >>> model.flow("a", "b")[0]
    EdgeFlow(tail='a', head='b', flow=Exact(1/3), share=Exact(1))
    """

    tail: Name
    head: Name
    flow: Value
    share: Value | None


class Flow(Rows[EdgeFlow]):
    """The net weight that the paths from `x` to `y` carry across each edge, largest first.

    The `total` leaves x and enters y, and what enters any other variable also leaves it. Only
    edges on some path are listed. They point away from x and into y, and elsewhere in the direction
    in which the flow has the sign of the total. `Model.flow` makes this result.

    Examples
    --------
    >>> flow = ep.read_model("diet-women").flow("soup", "cooked vegetables")
    >>> sum(flow.first_steps.values()) == flow.total
    True
    """

    def __init__(self, _pair: Association, _groups: Groups | None) -> None:
        self._pair, model = _pair, _pair.model
        self.model, self.x, self.y, self.measure = model, _pair.x, _pair.y, _pair.measure
        self.scope = scope_of(model, self.measure)
        self.groups = None if _groups is None else labels(model, _groups)
        self.total = _pair.total
        self._crossings = flows(_pair.K, _pair.u, _pair.v, self.measure, self.total)
        self._every = _named(self._crossings, model.names)
        tails = self._crossings.tails
        self._first = [self._every[i] for i, tail in enumerate(tails) if tail == _pair.u]
        super().__init__(self._every)

    @property
    def observed(self) -> Value | None:
        """The association in the sample that the model was fitted to, where that is known."""
        return self._pair.observed

    @property
    def title(self) -> str:
        """The total, and what it is."""
        return self._pair.sentence

    @cached_property
    def first_steps(self) -> dict[Name, Value]:
        """For each neighbour of x, the weight of all the paths that begin with it."""
        return {edge.head: edge.flow for edge in self._first}

    @cached_property
    def between_groups(self) -> list[EdgeFlow]:
        """The flows added up by group. x, y and the variables in no group stand alone."""
        if self.groups is None:
            return []
        u, v = self._pair.u, self._pair.v
        groups = partition(self.model.graph, self.groups, (u, v))
        group_of = {w: i for i, (_, members) in enumerate(groups) for w in members}
        found = between_groups(self._pair.K, self._crossings, group_of, u, v, self.total)
        # A group may have the name of a variable that stands alone.
        counts = Counter(label for label, _ in groups)
        names = [
            f"{label} (group)" if counts[label] > 1 and self.model.names[first] != label else label
            for label, (first, *_) in groups
        ]
        return list(_named(found, names))

    @cached_property
    def _flows(self) -> dict[tuple[int, int], Value]:
        tails, heads, amounts, _ = self._crossings
        return dict(zip(zip(tails, heads, strict=True), amounts, strict=True))

    def across(self, tail: Name, head: Name) -> Value:
        """The flow across one edge, −κ_uv (σ_xu σ_vy − σ_xv σ_uy).

        Parameters
        ----------
        tail, head
            The edge's ends u and v, in either order. Swapping them changes the sign.

        Examples
        --------
        >>> K = [[2, -1, 0], [-1, 2, -1], [0, -1, 2]]
        >>> ep.Model.from_precision(K).flow(0, 2).across(1, 0)
        Exact(-1/4)
        """
        graph = self.model.graph
        u, v = graph.position(tail), graph.position(head)
        if not graph.masks[u] >> v & 1:
            raise Error(f"No edge joins {quoted(tail)} and {quoted(head)}.")
        if (v, u) in self._flows:
            return -self._flows[v, u]
        return self._flows.get((u, v), self.model.K.value(0))

    def top(self, count: int) -> Flow:
        """The same result with only the largest flows as its rows.

        Parameters
        ----------
        count
            How many edges to keep. The first steps and the flows between groups stay whole.

        Examples
        --------
        >>> len(ep.read_model("diet-women").flow("soup", "cooked vegetables").top(3))
        3
        """
        shorter = copy(self)
        shorter._rows = self._rows[: whole_number("value of top", count)]
        return shorter

    def table(self) -> Table:
        facts = {**self._pair.facts, **self.scope.facts}
        facts["first_steps"] = _records(self._first)
        if self.groups is not None:
            facts["groups"] = _records(self.between_groups)
        notes = [_MEANING if self._every else "No path joins them.", *graph_notes(self.model)]
        if len(self) < len(self._every):
            notes.insert(0, f"The largest {len(self):,} of {len(self._every):,} flows.")
        return Table(_COLUMNS, self._rows, self.title, notes, keys=2, name="edges", facts=facts)

    def tables(self) -> list[Table]:
        first = [edge[1:] for edge in self._first]
        found = [self.table()]
        if first:
            columns, total = headings("to", "flow", "share"), {"to": "total", "flow": self.total}
            found.append(Table(columns, first, f"By the first step from {self.x}", totals=[total]))
        if self.between_groups:
            found.append(Table(_COLUMNS, self.between_groups, "Between groups", keys=2))
        return found


def _named(found: Flows, names: Sequence[Name]) -> Sequence[EdgeFlow]:
    tails, heads = (list(map(names.__getitem__, ends)) for ends in (found.tails, found.heads))
    return RowsFromColumns(EdgeFlow, tails, heads, found.flows, found.shares)


def _records(edges: Sequence[EdgeFlow]) -> list[dict[str, object]]:
    return [dict(zip(_COLUMNS, edge, strict=True)) for edge in edges]
