"""A model's matrices as users receive them."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import DTypeLike

from exactpaths.errors import Error, quoted
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import Masks
from exactpaths.matrices.definite import PairFormula, Value
from exactpaths.matrices.floating import Array, adjacency
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.tables import Table, Tabular
from exactpaths.weights.base import ModelBase, scale_words, scope_of

if TYPE_CHECKING:
    import pandas


def _by_entry(
    operation: Callable[[Value, Value], Value], is_reflected: bool = False
) -> Callable[[NamedMatrix, object], NamedMatrix]:
    def method(self: NamedMatrix, other: object) -> NamedMatrix:
        if hasattr(other, "columns"):
            frame = self.to_pandas()
            return operation(*((other, frame) if is_reflected else (frame, other)))  # type: ignore[return-value]
        # An array takes the operation over, and sees doubles.
        if not isinstance(other, NamedMatrix | Real):
            return NotImplemented  # type: ignore[no-any-return]
        return _Combined(self, operation, *((other, self) if is_reflected else (self, other)))

    return method


class NamedMatrix(Tabular):
    """A symmetric matrix. `matrix[x, y]` is an entry by names; `matrix[i]` is a row by position.

    NumPy sees the correctly rounded doubles, and SymPy the exact entries. With a number or another
    such matrix, `+`, `-`, `*` and `/` work entry by entry, exactly, and match variables by name.
    With a number, `==` and `!=` give an array of truth values.

    Examples
    --------
    >>> Sigma = ep.Model.from_precision([[2, -1], [-1, 2]], names=["a", "b"]).covariance()
    >>> Sigma["a", "b"], (1 - 2 * Sigma)["a", "b"]
    (Exact(1/3), Exact(1/3))
    >>> np.round(Sigma, 2).tolist()
    [[0.67, 0.33], [0.33, 0.67]]
    """

    def __init__(self, _graph: Graph, _title: str, _is_numeric: bool) -> None:
        self._graph, self.title, self._is_numeric = _graph, _title, _is_numeric
        self.names = _graph.vertices
        self.shape = len(self.names), len(self.names)

    @abstractmethod
    def _entry(self, u: int, v: int) -> Value: ...

    @cached_property
    def _rows(self) -> list[list[Value]]:
        rows: list[list[Value]] = []
        for u in range(len(self)):
            rows.append([rows[v][u] if v < u else self._entry(u, v) for v in range(len(self))])
        return rows

    @cached_property
    def _doubles(self) -> Array:
        return np.array([list(map(float, row)) for row in self._rows])

    @property
    def T(self) -> NamedMatrix:
        """The transpose, which is the matrix itself."""
        return self

    # With a priority above its own, a DataFrame leaves the operation to these.
    __pandas_priority__ = 5_000
    __add__, __radd__ = _by_entry(operator.add), _by_entry(operator.add, is_reflected=True)
    __sub__, __rsub__ = _by_entry(operator.sub), _by_entry(operator.sub, is_reflected=True)
    __mul__, __rmul__ = _by_entry(operator.mul), _by_entry(operator.mul, is_reflected=True)
    __truediv__ = _by_entry(operator.truediv)
    __rtruediv__ = _by_entry(operator.truediv, is_reflected=True)

    def __neg__(self) -> NamedMatrix:
        return _Combined(self, operator.neg, self)

    def __abs__(self) -> NamedMatrix:
        return _Combined(self, abs, self)

    @overload
    def __getitem__(self, key: tuple[Name, Name]) -> Value: ...
    @overload
    def __getitem__(self, key: int) -> list[Value]: ...
    def __getitem__(self, key: object) -> Value | list[Value]:
        if isinstance(key, tuple) and len(key) == 2:
            return self._entry(*map(self._graph.position, key))
        if isinstance(key, Integral) and -len(self) <= int(key) < len(self):
            return list(self._rows[int(key)])
        raise Error(f"Index a matrix by two names or by a row's position, not by {quoted(key)}.")

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[list[Value]]:
        return iter(self.tolist())

    def __eq__(self, other: object) -> Any:
        if isinstance(other, Real):
            return np.array([[x == other for x in row] for row in self._rows])
        if isinstance(other, NamedMatrix):
            return (self.names, self._rows) == (other.names, other._rows)
        return self._rows == other

    def __ne__(self, other: object) -> Any:
        is_equal = self == other
        return ~is_equal if isinstance(is_equal, np.ndarray) else not is_equal

    def tolist(self) -> list[list[Value]]:
        """The rows, as lists of exact numbers or formulas.

        Examples
        --------
        >>> ep.Model.from_precision([[2, -1], [-1, 2]]).correlation().tolist()
        [[Exact(1), Exact(1/2)], [Exact(1/2), Exact(1)]]
        """
        return [list(row) for row in self._rows]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        """The entries as they are, which is how SymPy reads them."""
        if self._is_numeric and dtype not in (None, object):
            return self._doubles.astype(dtype)
        return np.array(self._rows, dtype=dtype or object)

    @property
    def __array_interface__(self) -> dict[str, object]:
        """Doubles, which NumPy prefers to `__array__`; formulas have none."""
        if not self._is_numeric:
            raise AttributeError("__array_interface__")
        doubles = self._doubles.copy()
        return {"shape": self.shape, "typestr": doubles.dtype.str, "data": doubles, "version": 3}

    def _sympy_(self) -> object:
        import sympy

        return sympy.ImmutableMatrix(self._rows)

    def table(self) -> Table:
        columns = {"": "", **{str(name): str(name) for name in self.names}}
        rows = [[name, *row] for name, row in zip(self.names, self._rows, strict=True)]
        return Table(columns, rows, self.title)

    def to_pandas(self, exact: bool = False) -> pandas.DataFrame:
        if self._is_numeric and not exact:
            empty = Table({}, []).to_pandas()  # This refuses by name if pandas is missing.
            return type(empty)(self._doubles.copy(), list(self.names), list(self.names))
        frame = super().to_pandas(exact).iloc[:, 1:]
        return frame.set_axis(self.names, axis=0).set_axis(self.names, axis=1)


class ModelMatrix(NamedMatrix):
    """A formula on the masks, and zero off them. It gives the diagonal too, if that varies."""

    def __init__(
        self, model: ModelBase, what: str, formula: PairFormula, masks: Masks, diagonal: int | None
    ) -> None:
        title = f"The {what}{scope_of(model, None).words}"
        if what in ("covariances", "precision matrix"):
            title += scale_words(model)
        super().__init__(model.graph, title, isinstance(model.K, RationalMatrix))
        self._K, self.what = model.K.digits_first, what
        self._formula, self._masks, self._diagonal = formula, masks, diagonal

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
        us, vs = self._computed()
        values = self._K.values(self._formula, us, vs)
        for u, v, value in zip(us.tolist(), vs.tolist(), values, strict=True):
            rows[u][v] = rows[v][u] = value
        return rows


class _Combined(NamedMatrix):
    """An operation on the entries of matrices and on numbers, with the variables of `like`."""

    def __init__(
        self, like: NamedMatrix, operation: Callable[..., Value], *operands: object
    ) -> None:
        matrices = [each for each in operands if isinstance(each, NamedMatrix)]
        for matrix in matrices:
            if odd := set(matrix.names).symmetric_difference(like.names):
                raise Error(
                    f"Only one of the matrices has the variable {quoted(min(odd, key=str))}."
                )
        super().__init__(like._graph, "", all(matrix._is_numeric for matrix in matrices))
        self._operation, self._operands = operation, operands

    def _entry(self, u: int, v: int) -> Value:
        def at(operand: object) -> object:
            if not isinstance(operand, NamedMatrix):
                return operand
            position = operand._graph.position
            return operand._rows[position(self.names[u])][position(self.names[v])]

        return self._operation(*map(at, self._operands))
