"""Paths with their weights, as users receive them. The other figures are computed when read."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any

from exactpaths.errors import Error
from exactpaths.matrices.definite import Scalar, Value
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.paths import measures
from exactpaths.paths.listing import NamedPath
from exactpaths.progress import track
from exactpaths.tables import Table, Tabular, cell_text, to_json
from exactpaths.weights.results import Factors

if TYPE_CHECKING:
    from exactpaths.weights.model import Model


COLUMNS = {
    key: key.replace("_", " ")
    for key in ("path", "weight", "partial_weight", "inflation_factor", "endpoint_factor", "share")
}
_PREVIEW, _FORMULAS, _BATCH = 60, 200, 4096


class Pair:
    """Two variables and a measure. The size of a path between them is its covariance weight."""

    def __init__(self, model: Model, x: int, y: int, measure: str) -> None:
        self.model, self.x, self.y, self.measure = model, x, y, measure
        self.every_size: Sequence[Scalar] = ()
        """The sizes of all the pair's paths, once they are known."""

    @cached_property
    def square(self) -> Scalar:
        return measures.squared_scale(self.model.K, self.measure, self.x, self.y)

    @cached_property
    def covariance(self) -> Scalar:
        return self.model.K.inverse_block([self.x, self.y])[0][1]

    @cached_property
    def absolute_total(self) -> Scalar:
        """Zero unless every path is known, and the sign of each."""
        try:
            return sum(size * self.model.K.sign(size) for size in self.every_size)
        except Error:
            return 0

    def scalar(self, size: Scalar) -> Scalar:
        return size

    def weight(self, size: Scalar) -> Value:
        return self.model.K.value(size, self.square)

    def terms(self, paths: Sequence[NamedPath], sizes: Sequence[Scalar]) -> Iterator[Term]:
        return map(Term, paths, sizes, repeat(self))

    def share(self, size: Scalar) -> Value:
        return self.model.K.value(self.scalar(size) / self.covariance) if self.covariance else None

    def absolute_share(self, size: Scalar) -> Value:
        K, total = self.model.K, self.absolute_total
        return K.value(K.scalar(1) * size * K.sign(size) / total) if total else None


class IntegerPair(Pair):
    """Sizes are integers, which a common `unit` turns into covariance weights."""

    def __init__(self, model: Model, x: int, y: int, measure: str, unit: Scalar) -> None:
        super().__init__(model, x, y, measure)
        self._unit = unit
        self.weight = super().weight(unit).times  # type: ignore[method-assign]

    def scalar(self, size: int) -> Scalar:
        return size * self._unit

    def terms(self, paths: Sequence[NamedPath], sizes: Sequence[int]) -> Iterator[Term]:
        parts = (slice(start, start + _BATCH) for start in range(0, len(paths), _BATCH))
        return chain.from_iterable(_at_once(Pair.terms(self, paths[p], sizes[p])) for p in parts)


def _at_once(terms: Iterator[Term]) -> Iterator[Term]:
    """Terms hold no cycles, yet the garbage collector would take half the time of reading them.

    So it waits while they are made, and each is let go as it is read, which keeps it idle.
    """
    collecting = gc.isenabled()
    gc.disable()
    try:
        made = list(terms)[::-1]
    finally:
        if collecting:
            gc.enable()
    while made:
        yield made.pop()


class Term:
    """One path: its weight is partial weight × inflation factor × endpoint factor."""

    __slots__ = ("_factors", "_pair", "_size", "path", "weight")
    _factors: Factors

    def __init__(self, path: NamedPath, size: Scalar, pair: Pair) -> None:
        self.path, self._size, self._pair = path, size, pair
        self.weight: Value = pair.weight(size)

    @property
    def share(self) -> Value:
        """The weight over the association of the path's ends; None if that is zero."""
        return self._pair.share(self._size)

    @property
    def absolute_share(self) -> Value:
        """|weight| over its sum on all paths between the ends; None unless all were listed."""
        return self._pair.absolute_share(self._size)

    @property
    def partial_weight(self) -> Value:
        return self._split().partial_weight

    @property
    def inflation_factor(self) -> Value:
        return self._split().inflation_factor

    @property
    def endpoint_factor(self) -> Value:
        return self._split().endpoint_factor

    def _split(self) -> Factors:
        if not hasattr(self, "_factors"):
            model, measure = self._pair.model, self._pair.measure
            self._factors = Factors(
                *measures.factors(model.K, model.graph.path(self.path), measure)
            )
        return self._factors

    def to_json(self) -> Any:
        return to_json({key: getattr(self, key) for key in COLUMNS})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and (self.path, self.weight) == (other.path, other.weight)

    def __hash__(self) -> int:
        return hash(self.path)

    def __repr__(self) -> str:
        return f"<Term {cell_text(self.path)}: {cell_text(self.weight)}>"


class _Terms(Tabular, Sequence[Term]):
    model: Model

    @property
    def _columns(self) -> dict[str, str]:
        return COLUMNS

    def _table(self, terms: Sequence[Term]) -> Table:
        columns, shown = self._columns, track(terms, "Paths") if len(terms) > _FORMULAS else terms
        return Table(columns, [[getattr(term, key) for key in columns] for term in shown])

    def table(self) -> Table:
        return self._table(self)

    def _first(self, rows: int) -> Table:
        table = self._table(self[:rows])
        cut = f"The first {rows} of {len(self):,} rows; CSV, JSON and LaTeX have them all."
        return replace(table, notes=[cut, *table.notes]) if len(self) > rows else table

    def __rich__(self) -> Table:
        """Every row, unless they are formulas, which are slow to print and long to read."""
        return self._first(len(self) if isinstance(self.model.K, RationalMatrix) else _FORMULAS)

    def __str__(self) -> str:
        return str(self.__rich__())

    def __repr__(self) -> str:
        return str(self._first(_PREVIEW))

    def _repr_html_(self) -> str:
        return self._first(_PREVIEW)._repr_html_()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Terms | list) and list(self) == list(other)


class Decomposition(_Terms):
    """The terms of the association of `x` and `y`; with `remainder` they add up to `total`.

    Stronger paths come first if it is `ranked`; then shorter ones, then by the order of the
    variables. It is `complete` if it lists every path.
    """

    def __init__(
        self,
        pair: Pair,
        paths: Iterable[NamedPath],
        sizes: Iterable[Scalar],
        complete: bool,
        ranked: bool,
    ) -> None:
        # The garbage collector stops looking into tuples of names and integers, but not lists.
        self._pair, self._paths, self._sizes = pair, tuple(paths), tuple(sizes)
        self.model, self.measure = pair.model, pair.measure
        self.x, self.y = self.model.names[pair.x], self.model.names[pair.y]
        self.complete, self.ranked = complete, ranked
        if complete:
            pair.every_size = self._sizes

    @cached_property
    def total(self) -> Value:
        return self.model.K.value(self._pair.covariance, self._pair.square)

    @cached_property
    def remainder(self) -> Value:
        pair = self._pair
        return self.model.K.value(pair.covariance - pair.scalar(sum(self._sizes)), pair.square)

    def __len__(self) -> int:
        return len(self._paths)

    def __iter__(self) -> Iterator[Term]:
        return self._pair.terms(self._paths, self._sizes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self._pair.terms(self._paths[index], self._sizes[index]))
        return Term(self._paths[index], self._sizes[index], self._pair)

    @property
    def _columns(self) -> dict[str, str]:
        return COLUMNS | ({"absolute_share": "absolute share"} if self._pair.absolute_total else {})

    def _table(self, terms: Sequence[Term]) -> Table:
        kind = "inflated correlation" if self.measure == "inflated" else self.measure
        title = f"The {kind} of {self.x} and {self.y} is {cell_text(self.total)}"
        if not self.complete:
            note = f"The paths that are not listed add up to {cell_text(self.remainder)}."
        else:
            note = "Every path is listed." if self else "No path joins them."
        return replace(super()._table(terms), title=title, notes=[note])

    def to_json(self) -> Any:
        keys = ("x", "y", "measure", "total", "remainder", "complete")
        return to_json({key: getattr(self, key) for key in keys}) | {"paths": super().to_json()}


class StrongestPaths(_Terms):
    """Paths between any two variables, by the size of their inflated weights."""

    def __init__(self, model: Model, terms: list[Term]) -> None:
        self.model, self._terms = model, terms

    def __len__(self) -> int:
        return len(self._terms)

    def __getitem__(self, index: Any) -> Any:
        return self._terms[index]

    @property
    def _columns(self) -> dict[str, str]:
        return {key: heading for key, heading in COLUMNS.items() if key != "endpoint_factor"}

    def _table(self, terms: Sequence[Term]) -> Table:
        note = "A share is of the association between the path's own ends."
        title = "The strongest paths by inflated weight"
        return replace(super()._table(terms), title=title, notes=[note])

    def to_json(self) -> Any:
        return {"paths": super().to_json()}
