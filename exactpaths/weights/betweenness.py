"""Betweenness over all paths, equation (28).

A path crosses a chain of blocks, and its weight is a constant times its weights in them. So each
block is worked on alone, and a cut vertex has the whole weight of the pairs that it separates.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property, cmp_to_key
from math import inf, nextafter, ulp
from typing import TYPE_CHECKING, Any

from exactpaths.errors import Error
from exactpaths.graphs import Name
from exactpaths.graphs.paths import ball, blocks, components, crossings, members
from exactpaths.matrices.definite import Definite, Value
from exactpaths.tables import Approximate, Table, Tabular
from exactpaths.weights.decomposition import edge_limit
from exactpaths.weights.measures import ends
from exactpaths.weights.shares.methods import method
from exactpaths.weights.shares.task import Share, Task

if TYPE_CHECKING:
    from exactpaths.weights.model import Model

# A connected set of vertices, each with the number of variables whose paths enter it there.
Part = dict[int, int]


class Betweenness(Tabular, Mapping[Name, Value]):
    """Each variable's value: exact, or an `Approximate` that carries a proven error bound."""

    def __init__(
        self, model: Model, shares: dict[Name, Share], max_edges: int | None, title: str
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


def betweenness(model: Model, max_edges: int | None) -> Betweenness:
    K, max_edges = model.K, edge_limit(max_edges)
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
    shares = _shares(K, parts, [twice // 2 for twice in separated], max_edges)
    return Betweenness(model, dict(zip(model.names, shares, strict=True)), max_edges, "Betweenness")


def pair_betweenness(model: Model, x: Name, y: Name, max_edges: int | None) -> Betweenness:
    K, (u, v), max_edges = model.K, ends(model.graph, x, y), edge_limit(max_edges)
    crossed = (
        crossings(K.support, u, v) if ball(K.support, 1 << u, max_edges or K.size) >> v & 1 else []
    )
    parts = [{w: int(w in (a, b)) for w in members(block)} for a, b, block in crossed]
    cuts = {b for _, b, _ in crossed}
    if _cuts_paths(max_edges, parts):
        parts, cuts = [{w: int(w in (u, v)) for w in sorted(set().union(*parts))}], set()
    shares = _shares(K, parts, [int(w in cuts) for w in range(K.size)], max_edges)
    others = {name: shares[w] for w, name in enumerate(model.names) if w not in (u, v)}
    return Betweenness(model, others, max_edges, f"Betweenness for {x} and {y}")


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
