"""Betweenness as users receive it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property, cmp_to_key
from math import inf, nextafter, ulp
from typing import Any

from exactpaths.errors import Error
from exactpaths.graphs import Name
from exactpaths.matrices.definite import Value
from exactpaths.paths.betweenness import all_shares, pair_shares
from exactpaths.paths.measures import edge_limit, ends
from exactpaths.paths.shares.task import Share
from exactpaths.tables import Approximate, Table, Tabular
from exactpaths.weights.base import ModelBase


class Betweenness(Tabular, Mapping[Name, Value]):
    """Each variable's value: exact, or an `Approximate` that carries a proven error bound."""

    def __init__(
        self, model: ModelBase, shares: dict[Name, Share], max_edges: int | None, title: str
    ) -> None:
        self.model, self.max_edges, self._shares = model, max_edges, shares
        limit = "" if max_edges is None else f" of up to {max_edges} edge{'s' * (max_edges > 1)}"
        self._title = f"{title} over all paths{limit}"
        self._values = {name: self._shown(share) for name, share in shares.items()}

    @cached_property
    def normalised(self) -> dict[Name, Value]:
        """From 0 for the least value to 1 for the greatest; None if they cannot be told apart."""
        undefined = dict.fromkeys(self._shares)
        if not self._ranked:
            return undefined
        high, low = (self._shares[name].value for name in (self._ranked[0], self._ranked[-1]))
        error = max(share.error for share in self._shares.values())
        if high == low or (error and float(high - low) <= 4 * error):
            return undefined
        bound = 4.01 * error / (float(high - low) - 2 * error) if error else 0
        return {
            name: self._shown(Share((share.value - low) / (high - low), bound))
            for name, share in self._shares.items()
        }

    @cached_property
    def _ranked(self) -> list[Name]:
        """Greatest first; empty if the order depends on symbols."""
        K, shares = self.model.K, self._shares
        by_value = cmp_to_key(lambda a, b: K.sign(shares[b].value - shares[a].value))
        try:
            return sorted(shares, key=by_value)
        except Error:
            return []

    def _shown(self, share: Share) -> Value:
        value = self.model.K.value(share.value)
        if not share.error:
            return value
        rounded = float(value)
        return Approximate(rounded, nextafter(share.error + ulp(rounded), inf))

    def __getitem__(self, name: Name) -> Value:
        return self._values[name]

    def __iter__(self) -> Iterator[Name]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def table(self) -> Table:
        rows = [(name, self[name], self.normalised[name]) for name in self._ranked or self]
        errors = [value.error for value in self.values() if isinstance(value, Approximate)]
        notes = (
            [f"Rounded: each value is within {max(errors) * 1.05:.1e} of the exact one."]
            if errors
            else []
        )
        columns = {key: key for key in ("vertex", "betweenness", "normalised")}
        return Table(columns, rows, self._title, notes)

    def to_json(self) -> Any:
        return {"max_edges": self.max_edges, "vertices": super().to_json()}


def betweenness(model: ModelBase, max_edges: int | None) -> Betweenness:
    max_edges = edge_limit(max_edges)
    shares = all_shares(model.K, max_edges)
    return Betweenness(model, dict(zip(model.names, shares, strict=True)), max_edges, "Betweenness")


def pair_betweenness(model: ModelBase, x: Name, y: Name, max_edges: int | None) -> Betweenness:
    (u, v), max_edges = ends(model.graph, x, y), edge_limit(max_edges)
    shares = pair_shares(model.K, u, v, max_edges)
    others = {name: shares[w] for w, name in enumerate(model.names) if w not in (u, v)}
    return Betweenness(model, others, max_edges, f"Betweenness for {x} and {y}")
