"""A result of a model, with what a bootstrap says about each of its rows."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Name
from exactpaths.matrices.floating import Array
from exactpaths.tables import Interval, Table, Tabular, cell_text, to_json

_TAILS = [0.025, 0.975]
_HEADINGS = {
    "interval": "95% interval",
    "rank_interval": "rank interval",
    "nipc_interval": "NIPC interval",
}


class Uncertainty(NamedTuple):
    """The 95% `interval` of a value, and that of its `rank` by size, from 1 for the largest.

    `present` is the share of resamples whose graph has the path or edge; None for anything else.

    Examples
    --------
    >>> model = ep.fit(ep.BayesianNetwork("a->b", {("a", "b"): 1}).sample(500))
    >>> row = model.bootstrap(100).intervals(model.edges())["a", "b"]
    >>> row.present, row.rank, row.interval.low > 0
    (1.0, 1, True)
    """

    interval: Interval
    present: float | None
    rank: int
    rank_interval: Interval


@dataclass(frozen=True)
class Section:
    """What is known of the rows of one table."""

    name: str
    """The key of the rows in JSON."""
    after: str
    """The column whose values the intervals are for."""
    rows: Mapping[Name, Uncertainty]
    """In the table's order, by path, pair or name."""
    nipc: Sequence[Interval] = ()
    """For edges, the interval of each one's second value."""


def percentiles(draws: Array) -> list[Interval]:
    """The middle 95% of each column, to three digits of its width. More would be noise."""
    found = []
    for low, high in np.quantile(draws, _TAILS, axis=0, method="weibull").T.tolist():
        places = 2 - math.floor(math.log10(max(high - low, 1e-9 * abs(high)) or 1))
        # Adding zero turns −0.0 into 0.0.
        found.append(Interval(round(low, places) + 0.0, round(high, places) + 0.0))
    return found


def uncertainties(
    values: Sequence[object], draws: Array, rivals: Array, present: Array | None = None
) -> list[Uncertainty]:
    """From each row's value and its column of `draws`. It ranks among the columns of `rivals`."""
    sizes = np.abs(np.array(values, float))
    ranks = np.array([_ranks(*pair) for pair in zip(np.abs(draws), np.abs(rivals), strict=True)])
    best = np.quantile(ranks, _TAILS[0], axis=0, method="lower").tolist()
    worst = np.quantile(ranks, _TAILS[1], axis=0, method="higher").tolist()
    shares = [None] * len(values) if present is None else present.mean(axis=0).tolist()
    columns = percentiles(draws), shares, _ranks(sizes, sizes).tolist(), map(Interval, best, worst)
    return list(map(Uncertainty, *columns))


def _ranks(sizes: Array, among: Array) -> Array:
    """One more than the number that are larger. Those that differ by rounding alone are tied."""
    return 1 + len(among) - np.searchsorted(np.sort(among), sizes * (1 + 1e-9), side="right")


class Intervals(Tabular):
    """A model's `result`, with an `Uncertainty` for each row. `Bootstrap.intervals` makes it.

    Index it by a path, by the two ends of an edge, or by a variable. `total` is the interval of
    the association that paths or flows add up to, and otherwise None.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->b->c", {("a", "b"): 1, ("b", "c"): 1}).sample(500)
    >>> model = ep.fit(table)
    >>> found = model.bootstrap(100).intervals(model.decompose("a", "c", "correlation"))
    >>> low, high = found["a", "b", "c"].interval
    >>> low < found.result[0].weight < high
    True
    """

    def __init__(
        self,
        _result: Tabular,
        _sections: Sequence[Section],
        _total: Interval | None,
        _notes: Sequence[str],
        _facts: Mapping[str, object],
    ) -> None:
        self.result, self.total = _result, _total
        self._sections, self._notes, self._facts = _sections, _notes, _facts

    @property
    def bounds(self) -> dict[Name, Interval]:
        """Each row's interval by its path, edge or variable, as the pictures take them."""
        return {key: row.interval for key, row in self._sections[0].rows.items()}

    def __getitem__(self, key: Name) -> Uncertainty:
        rows = self._sections[0].rows
        if key in rows:
            return rows[key]
        # A flow changes its sign with the direction, and no other value does.
        if isinstance(key, tuple) and key[::-1] in rows and self._sections[0].after != "flow":
            return rows[key[::-1]]
        raise Error(f"The result has no row for {quoted(key)}.")

    def tables(self) -> list[Table]:
        first, *others = map(_widened, self.result.tables(), self._sections)
        total = [f"The total has the interval {cell_text(self.total)}."] if self.total else []
        return [replace(first, notes=[*first.notes, *total, *self._notes]), *others]

    def table(self) -> Table:
        return self.tables()[0]

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = self.result.to_json()
        for section in self._sections:
            for row, cells in zip(found[section.name], _cells(section), strict=True):
                row.update(to_json(cells))
        total = {"total_interval": list(self.total)} if self.total else {}
        notes = [*found.get("notes", ()), *self._notes]
        return {**found, **total, "notes": notes, "bootstrap": to_json(self._facts)}


def _cells(section: Section) -> list[dict[str, object]]:
    rows = [row._asdict() for row in section.rows.values()]
    for row, interval in zip(rows, section.nipc, strict=False):
        row["nipc_interval"] = interval
    return [{key: cell for key, cell in row.items() if cell is not None} for row in rows]


def _widened(table: Table, section: Section) -> Table:
    cells, keys = _cells(section), list(table.columns)
    at = keys.index(section.after) + 1
    added = list(cells[0]) if cells else []
    beside = [key for key in added if key in Uncertainty._fields]
    order = list(dict.fromkeys(keys[:at] + beside + keys[at:] + added))
    rows = [
        dict(zip(keys, row, strict=True)) | new for row, new in zip(table.rows, cells, strict=True)
    ]
    # In a narrow terminal, the columns after the new ones make way first.
    lesser = [*reversed(order[at + len(beside) :]), "rank"]
    words = {**_HEADINGS, **table.columns}
    columns = {key: words.get(key, key) for key in order}
    return replace(
        table, columns=columns, rows=[[r[k] for k in order] for r in rows], lesser=lesser
    )
