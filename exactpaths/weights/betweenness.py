"""Betweenness over all paths, equation (28)."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import TYPE_CHECKING, Any

from exactpaths.exact import Exact
from exactpaths.graphs import Name
from exactpaths.matrices.definite import Value
from exactpaths.tables import Table, Tabular
from exactpaths.weights.decomposition import stream

if TYPE_CHECKING:
    from exactpaths.weights.model import Model


class Betweenness(Tabular, Mapping[Name, Value]):
    def __init__(self, values: dict[Name, Value]) -> None:
        self._values = values
        low, high = min(values.values(), default=0), max(values.values(), default=0)
        self.normalised = {
            name: (value - low) / (high - low) if high != low else None
            for name, value in values.items()
        }

    def __getitem__(self, name: Name) -> Value:
        return self._values[name]

    def __iter__(self) -> Iterator[Name]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def table(self) -> Table:
        rows = [(name, value, self.normalised[name]) for name, value in self.items()]
        return Table({key: key for key in ("vertex", "betweenness", "normalised")}, rows)

    def to_json(self) -> Any:
        return {"vertices": super().to_json()}


def pair_betweenness(model: Model, x: Name, y: Name, max_edges: int | None) -> Betweenness:
    through = dict.fromkeys(model.names, Exact())
    for term in stream(model, x, y, "inflated", max_edges):
        for name in term.path:
            through[name] += abs(term.weight)
    total = through[x] or 1
    return Betweenness({v: size / total for v, size in through.items() if v not in (x, y)})


def betweenness(model: Model, max_edges: int | None) -> Betweenness:
    values = dict.fromkeys(model.names, Exact())
    for x, y in combinations(model.names, 2):
        for name, share in pair_betweenness(model, x, y, max_edges).items():
            values[name] += share
    return Betweenness(values)
