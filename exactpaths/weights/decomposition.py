"""An association as a sum over paths (Theorem 2.1), and the strongest paths of a model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

from exactpaths.errors import Error
from exactpaths.graphs import Name
from exactpaths.graphs.paths import simple_paths
from exactpaths.matrices.definite import Value
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.tables import Table, Tabular, to_json
from exactpaths.weights import measures

if TYPE_CHECKING:
    from exactpaths.weights.model import Model

COLUMNS = ("path", "weight", "partial_weight", "inflation_factor", "endpoint_factor", "share")


@dataclass
class Term:
    path: tuple[Name, ...]
    weight: Value
    partial_weight: Value
    inflation_factor: Value
    endpoint_factor: Value
    share: Value = None
    absolute_share: Value = None


class StrongestPaths(Tabular, Sequence[Term]):
    def __init__(self, model: Model, terms: list[Term]) -> None:
        self.model, self._terms = model, terms

    def __getitem__(self, index: Any) -> Any:
        return self._terms[index]

    def __len__(self) -> int:
        return len(self._terms)

    def table(self) -> Table:
        rows = [[getattr(term, key) for key in COLUMNS] for term in self]
        return Table({key: key.replace("_", " ") for key in COLUMNS}, rows)


class Decomposition(StrongestPaths):
    x: Name
    y: Name
    measure: str
    total: Value
    remainder: Value
    complete: bool

    def to_json(self) -> Any:
        sums = to_json({"total": self.total, "remainder": self.remainder})
        return {**sums, "paths": super().to_json()}


def stream(model: Model, x: Name, y: Name, measure: str, max_edges: int | None) -> Iterator[Term]:
    K, u, v = model.K, model.graph.position(x), model.graph.position(y)
    if u == v:
        raise Error("A path joins two different variables.")
    total, square = K.inverse_block([u, v])[0][1], measures.squared_scale(K, measure, u, v)
    for path in simple_paths(model.graph.masks, u, v):
        if max_edges is None or len(path) <= max_edges + 1:
            weight = measures.weight(K, path)
            yield Term(
                tuple(model.names[w] for w in path),
                K.value(weight, square),
                *measures.factors(K, path, measure),
                K.value(weight / total) if total else None,
            )


def decompose(
    model: Model, x: Name, y: Name, measure: str, top: int | None, max_edges: int | None
) -> Decomposition:
    terms = list(stream(model, x, y, measure, max_edges))
    if isinstance(model.K, RationalMatrix):
        terms.sort(key=lambda term: -abs(term.weight))
    found = Decomposition(model, terms[:top])
    found.x, found.y, found.measure = x, y, measure
    found.total = model._association(x, y, measure)
    found.remainder = found.total - sum(term.weight for term in found)
    found.complete = len(found) == len(terms) and max_edges is None
    if found.complete and isinstance(model.K, RationalMatrix):
        size = sum(abs(term.weight) for term in found)
        for term in found:
            term.absolute_share = abs(term.weight) / size if size else None
    return found


def strongest_paths(
    model: Model, top: int, min_edges: int, max_edges: int | None
) -> StrongestPaths:
    pairs = combinations(model.names, 2)
    terms = [t for x, y in pairs for t in stream(model, x, y, "inflated", max_edges)]
    terms = [term for term in terms if len(term.path) > min_edges]
    return StrongestPaths(model, sorted(terms, key=lambda term: -(term.weight**2))[:top])
