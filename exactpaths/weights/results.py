"""The small results that a model returns."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple

from exactpaths.errors import Error, quoted
from exactpaths.exact import Exact
from exactpaths.graphs import Graph, Name
from exactpaths.matrices.definite import Value
from exactpaths.tables import Table, Tabular


class Factors(NamedTuple):
    """The three multiply to a path's weight. The last is 1 except for correlations."""

    partial_weight: Value
    inflation_factor: Value
    endpoint_factor: Value


@dataclass(frozen=True)
class Signs:
    """True with `signs` that make a model MTP2, or false with a `frustrated_cycle`."""

    signs: Mapping[Name, int] | None
    frustrated_cycle: tuple[Name, ...] | None

    def __bool__(self) -> bool:
        return self.signs is not None


class NamedMatrix(Tabular):
    """`matrix[x, y]` is an entry by names; `matrix[i]` is a row by position."""

    def __init__(self, graph: Graph, rows: list[list[Value]]) -> None:
        self._graph, self.names, self._rows = graph, graph.vertices, rows
        self.shape = (len(rows), len(rows))

    @staticmethod
    def symmetric(graph: Graph, entry: Callable[[int, int], Value]) -> NamedMatrix:
        rows: list[list[Value]] = []
        for u in range(size := len(graph.vertices)):
            rows.append([rows[v][u] if v < u else entry(u, v) for v in range(size)])
        return NamedMatrix(graph, rows)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, tuple) and len(key) == 2:
            u, v = map(self._graph.position, key)
            return self._rows[u][v]
        if isinstance(key, Integral) and -len(self) <= int(key) < len(self):
            return list(self._rows[int(key)])
        raise Error(f"Index a matrix by two names or by a row's position, not by {quoted(key)}.")

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[list[Value]]:
        return iter(self.tolist())

    def __eq__(self, other: object) -> bool:
        if isinstance(other, NamedMatrix):
            return (self.names, self._rows) == (other.names, other._rows)
        return self._rows == other

    def tolist(self) -> list[list[Value]]:
        return [list(row) for row in self._rows]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """The entries as they are, which is how SymPy reads them."""
        import numpy

        return numpy.array(self._rows, dtype=dtype or object)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        """Doubles, which NumPy prefers to `__array__`; formulas have none."""
        if not isinstance(self._rows[0][0], Exact):
            raise AttributeError("__array_interface__")
        doubles = self.__array__(float)
        return {"shape": self.shape, "typestr": doubles.dtype.str, "data": doubles, "version": 3}

    def _sympy_(self) -> Any:
        import sympy

        return sympy.ImmutableMatrix(self._rows)

    def table(self) -> Table:
        columns = {"": "", **{str(name): str(name) for name in self.names}}
        return Table(columns, [[n, *row] for n, row in zip(self.names, self._rows, strict=True)])

    def to_pandas(self, exact: bool = False) -> Any:
        frame = super().to_pandas(exact).iloc[:, 1:]
        return frame.set_axis(self.names, axis=0).set_axis(self.names, axis=1)


class Edge(NamedTuple):
    x: Name
    y: Name
    partial_correlation: Value
    nipc: Value


class Edges(Tabular, Sequence[Edge]):
    def __init__(self, rows: list[tuple[Name, Name, Value, Value]]) -> None:
        self._edges = [Edge(*row) for row in rows]

    def __getitem__(self, index: Any) -> Any:
        return self._edges[index]

    def __len__(self) -> int:
        return len(self._edges)

    def table(self) -> Table:
        ends = {"from": "from", "to": "to"}
        columns = {**ends, "partial_correlation": "partial correlation", "nipc": "NIPC"}
        note = "NIPC: the networked inflated partial correlation, the inflated weight of the edge."
        return Table(columns, self._edges, notes=[note])

    def to_json(self) -> Any:
        return {"edges": super().to_json()}
