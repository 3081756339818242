"""Resampling a table, and the strength and direction of each arc over the resamples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from exactpaths.bayes.bounds import Indices
from exactpaths.bayes.results import counted
from exactpaths.bayes.sample import Sample
from exactpaths.bayes.search import Search
from exactpaths.errors import Error, Limit, notice, quoted
from exactpaths.exact import Exact
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import members
from exactpaths.inputs.observations import Observations
from exactpaths.progress import track
from exactpaths.tables import Table, Tabular

RESAMPLES = Limit("number of resamples", 100_000)


class Strength(NamedTuple):
    tail: Name
    head: Name
    strength: Exact
    """The share of resamples in which the two are joined, in either direction."""
    direction: Exact
    """The share of those in which the arc runs from tail to head; a line counts half."""


class Strengths(Tabular, Sequence[Strength]):
    """A row for each ordered pair in column order; `strengths[x, y]` finds one by names."""

    def __init__(
        self,
        columns: Graph,
        halves: Counter[tuple[int, int]],
        resamples: int,
        constant: Counter[int],
    ) -> None:
        """`halves` has 2 for each resample with an arc, and 1 each way for each with a line."""
        self.columns, self.halves, self.resamples = columns, halves, resamples
        self.constant = {columns.vertices[v]: constant[v] for v in sorted(constant)}
        """For each column that was constant, and so isolated, in some resamples: in how many."""

    def between(self, u: int, v: int) -> Strength:
        forwards, both = self.halves[u, v], self.halves[u, v] + self.halves[v, u]
        shares = Exact.ratio(both, 2 * self.resamples), Exact.ratio(forwards, both or 1)
        return Strength(self.columns.vertices[u], self.columns.vertices[v], *shares)

    @cached_property
    def _rows(self) -> list[Strength]:
        pairs = permutations(range(len(self.columns.vertices)), 2) if self.resamples else ()
        return [self.between(u, v) for u, v in pairs]

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int | slice):
            return self._rows[key]
        self.require_resamples()
        if not isinstance(key, tuple) or len(pair := self.columns.positions(key)) != 2:
            raise Error(f"Give two different names, as in strengths[x, y], not {quoted(key)}.")
        return self.between(*pair)

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._rows == list(other)

    def require_resamples(self) -> None:
        if not self.resamples:
            raise Error("This needs a bootstrap; learn with bootstrap=200 (--bootstrap 200).")

    def table(self) -> Table:
        columns = {key: key for key in ("from", "to", "strength", "direction")}
        return Table(columns, self._rows, f"Arcs in {counted(self.resamples, 'resample')}")


def rows_by_group(table: Observations) -> dict[Name, Indices]:
    """The groups in their order of appearance."""
    if table.groups is None:
        raise Error("This needs groups; name their column with group= (--group).")
    rows: dict[Name, list[int]] = {}
    try:
        for row, label in enumerate(table.groups.tolist()):
            rows.setdefault(label, []).append(row)
    except TypeError:
        raise Error(f"{quoted(label)} cannot be the label of a group.") from None
    if len(rows) < 2:
        raise Error("The grouping column is constant; there must be at least two groups.")
    return {label: np.array(picks) for label, picks in rows.items()}


def random_picks(table: Observations, count: int, random: np.random.Generator) -> Iterator[Indices]:
    """As many rows as the table has, or as many whole groups, drawn with replacement."""
    groups = [] if table.groups is None else list(rows_by_group(table).values())
    for _ in range(count):
        size = len(groups) or table.rows
        drawn = random.integers(size, size=size)
        yield np.concatenate([groups[g] for g in drawn]) if groups else drawn


def given_positions(what: str, lists: Any, size: int) -> list[Indices]:
    """A user's lists of positions below `size`."""
    refusal = Error(f"Give the {what} as lists of positions, each from 0 to {size - 1}.")
    try:
        arrays = [np.asarray(positions) for positions in lists]
    except (TypeError, ValueError):
        raise refusal from None
    for array in arrays:
        is_list = array.ndim == 1 and array.size and array.dtype.kind in "iu"
        if not is_list or array.min() < 0 or array.max() >= size:
            raise refusal
    if not arrays:
        raise refusal
    return [array.astype(int) for array in arrays]


def arc_strengths(
    table: Observations, search: Search, samples: Iterable[Sample], count: int, cpdag: bool
) -> Strengths:
    halves: Counter[tuple[int, int]] = Counter()
    constant: Counter[int] = Counter()
    uncertain = 0
    for found in track(search.run(table, samples), "Resampling", count) if count else ():
        directed = search.directed(found.parents) if cpdag else found.parents
        for v, parents in enumerate(found.parents):
            for u in members(parents):
                halves[u, v] += 1
                halves[(u, v) if directed[v] >> u & 1 else (v, u)] += 1
        constant.update(found.constant)
        uncertain += found.certified is False
    strengths = Strengths(Graph(vertices=table.names), halves, count, constant)
    if constant:
        times = ", ".join(f"{quoted(name)} in {n}" for name, n in strengths.constant.items())
        notice(f"Columns were constant, and so isolated, in some of {count} resamples: {times}.")
    if uncertain:
        notice(f"The optimum could not be certified in {uncertain} of {count} resamples.")
    return strengths
