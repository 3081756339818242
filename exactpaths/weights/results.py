"""The small results that a model returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Name
from exactpaths.graphs.paths import Masks
from exactpaths.matrices.definite import Formula, Value
from exactpaths.matrices.floating import Array, adjacency
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.tables import Table, Tabular, headings
from exactpaths.weights.base import ModelBase, scope_of


@dataclass(frozen=True)
class Signs(Tabular):
    """True with `signs` that make a model MTP2, or false with a `frustrated_cycle`.

    Parameters
    ----------
    signs
        1 or −1 for each variable, or None.
    frustrated_cycle
        A cycle with an odd number of negative partial correlations, or None.

    Examples
    --------
    >>> ep.Model.from_precision([[2, 1], [1, 2]], names=["a", "b"]).signed_mtp2()
    Signs(signs={'a': 1, 'b': -1}, frustrated_cycle=None)
    """

    signs: Mapping[Name, int] | None
    frustrated_cycle: tuple[Name, ...] | None

    def __bool__(self) -> bool:
        return self.signs is not None

    def table(self) -> Table:
        if self.signs is None:
            cycle = self.frustrated_cycle or ()
            rows = [[(*cycle, *cycle[:1])]]
            return Table(headings("frustrated_cycle"), rows, "No signs make the model MTP2")
        title = "Signs that make the model MTP2"
        return Table(headings("variable", "sign"), list(self.signs.items()), title)


class NamedMatrix(Tabular):
    """A symmetric matrix. `matrix[x, y]` is an entry by names; `matrix[i]` is a row by position.

    NumPy sees the correctly rounded doubles, and SymPy the exact entries.

    Examples
    --------
    >>> Sigma = ep.Model.from_precision([[2, -1], [-1, 2]], names=["a", "b"]).covariance()
    >>> Sigma["a", "b"]
    Exact(1/3)
    >>> np.round(Sigma, 2).tolist()
    [[0.67, 0.33], [0.33, 0.67]]
    """

    def __init__(
        self, _model: ModelBase, _what: str, _formula: Formula, _masks: Masks, _diagonal: int | None
    ) -> None:
        """Off the masks it is zero. Without a constant diagonal, the formula gives that too."""
        self._K, self._graph = _model.K.digits_first, _model.graph
        self._is_numeric = isinstance(_model.K, RationalMatrix)
        self._formula, self._masks, self._diagonal = _formula, _masks, _diagonal
        self.names, self.shape = _model.names, (len(_masks), len(_masks))
        self.title = f"The {_what}{scope_of(_model, None).words}"

    def _entry(self, u: int, v: int) -> Value:
        if u == v and self._diagonal is not None:
            return self._K.value(self._diagonal)
        if u != v and not self._masks[u] >> v & 1:
            return self._K.value(0)
        return self._formula(self._K, min(u, v), max(u, v))

    def _computed(self) -> tuple[Array, ...]:
        """The rows and columns, in one triangle, of the entries that the formula gives."""
        present = np.triu(adjacency(self._masks))
        np.fill_diagonal(present, self._diagonal is None)
        return np.nonzero(present)

    @cached_property
    def _doubles(self) -> Array:
        doubles, (u, v) = np.eye(len(self)) * (self._diagonal or 0), self._computed()
        doubles[u, v] = doubles[v, u] = self._K.doubles_at(self._formula, u, v)
        return doubles

    @cached_property
    def _rows(self) -> list[list[Value]]:
        size, zero = len(self), self._K.value(0)
        rows = [[zero] * size for _ in range(size)]
        if self._diagonal is not None:
            for v in range(size):
                rows[v][v] = self._entry(v, v)
        pairs = list(zip(*(side.tolist() for side in self._computed()), strict=True))
        for (u, v), value in zip(pairs, self._K.values(self._formula, pairs), strict=True):
            rows[u][v] = rows[v][u] = value
        return rows

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, tuple) and len(key) == 2:
            return self._entry(*map(self._graph.position, key))
        if isinstance(key, Integral) and -len(self) <= int(key) < len(self):
            return list(self._rows[int(key)])
        raise Error(f"Index a matrix by two names or by a row's position, not by {quoted(key)}.")

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[list[Value]]:
        return iter(self.tolist())

    def __eq__(self, other: object) -> bool:
        if isinstance(other, NamedMatrix):
            return (self.names, self._rows) == (other.names, other._rows)
        return self._rows == other

    def tolist(self) -> list[list[Value]]:
        """The rows, as lists of exact numbers or formulas.

        Examples
        --------
        >>> ep.Model.from_precision([[2, -1], [-1, 2]]).correlation().tolist()
        [[Exact(1), Exact(1/2)], [Exact(1/2), Exact(1)]]
        """
        return [list(row) for row in self._rows]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """The entries as they are, which is how SymPy reads them."""
        if self._is_numeric and dtype not in (None, object):
            return self._doubles.astype(dtype)
        return np.array(self._rows, dtype=dtype or object)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        """Doubles, which NumPy prefers to `__array__`; formulas have none."""
        if not self._is_numeric:
            raise AttributeError("__array_interface__")
        doubles = self._doubles.copy()
        return {"shape": self.shape, "typestr": doubles.dtype.str, "data": doubles, "version": 3}

    def _sympy_(self) -> Any:
        import sympy

        return sympy.ImmutableMatrix(self._rows)

    def table(self) -> Table:
        columns = {"": "", **{str(name): str(name) for name in self.names}}
        rows = [[name, *row] for name, row in zip(self.names, self._rows, strict=True)]
        return Table(columns, rows, self.title)

    def to_pandas(self, exact: bool = False) -> Any:
        if self._is_numeric and not exact:
            empty = Table({}, []).to_pandas()  # This refuses by name if pandas is missing.
            return type(empty)(self._doubles.copy(), list(self.names), list(self.names))
        frame = super().to_pandas(exact).iloc[:, 1:]
        return frame.set_axis(self.names, axis=0).set_axis(self.names, axis=1)
