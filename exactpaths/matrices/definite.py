"""What a model needs of its concentration matrix, whatever the entries are."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeAlias, Union

import numpy as np

from exactpaths.exact import Exact
from exactpaths.exact.fields import FieldElement
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import components, members
from exactpaths.matrices.floating import Array

if TYPE_CHECKING:
    import sympy
    from typing_extensions import TypeVar

    # With this default, which needs Python 3.13 at run time, a plain `Definite` is of any kind.
    N = TypeVar("N", bound=FieldElement, default=Any)
else:
    from typing import TypeVar

    N = TypeVar("N")


class Scalar(Protocol):
    """A number of a matrix whose kind is known only when the program runs.

    It is a rational, a rational function or a `Lazy`, and mixes only with its own kind and `int`.
    """

    def __add__(self, other: Any, /) -> "Scalar": ...
    def __radd__(self, other: int, /) -> "Scalar": ...
    def __sub__(self, other: Any, /) -> "Scalar": ...
    def __mul__(self, other: Any, /) -> "Scalar": ...
    def __rmul__(self, other: int, /) -> "Scalar": ...
    def __truediv__(self, other: Any, /) -> "Scalar": ...
    def __rtruediv__(self, other: int, /) -> "Scalar": ...
    def __neg__(self) -> "Scalar": ...


# What users receive.
Value: TypeAlias = Union[Exact, "sympy.Expr"]

V = TypeVar("V")
R = TypeVar("R")
At = TypeVar("At", contravariant=True)
Result = TypeVar("Result", covariant=True)


class Entries(Protocol[At, Result, N]):
    """What a formula for a path, an edge or an entry asks of K and of its inverse Σ.

    It is evaluated `At` vertices or whole arrays of them, in numbers `N`, and gives a `Result`.
    """

    def entry(self, u: At | int, v: At | int) -> N: ...
    def inverse_entry(self, u: At | int, v: At | int) -> N: ...
    def inverse_minor(self, vertices: Sequence[At]) -> N: ...
    def value(self, scalar: N, under_root: N | int = 1) -> Result: ...


class PairFormula(Protocol):
    """A quantity of two vertices, written once for every kind of `Entries`."""

    def __call__(self, K: Entries[V, R, N], u: V, v: V, /) -> R: ...


class Definite(ABC, Generic[N]):
    """A symmetric positive definite matrix K on the vertices 0, 1, ..., with inverse Σ."""

    size: int
    support: tuple[int, ...]
    """For each vertex, the bit mask of the others at which K is not zero."""
    has_quick_inverse = False
    """Whether an exact entry of Σ needs no elimination."""

    @abstractmethod
    def entry(self, u: int, v: int) -> N: ...

    @abstractmethod
    def minor(self, vertices: Sequence[int]) -> N:
        """det K on the vertices; 1 on none."""

    @abstractmethod
    def inverse_block(self, vertices: Sequence[int]) -> list[list[N]]:
        """Σ on the vertices."""

    def inverse_entry(self, u: int, v: int) -> N:
        return self.inverse_block(sorted({u, v}))[0][-1]

    @abstractmethod
    def inverse_minor(self, vertices: Sequence[int]) -> N:
        """det Σ on the vertices; 1 on none."""

    @abstractmethod
    def submatrix(self, vertices: Sequence[int]) -> "Definite":
        """K on the vertices: their concentration matrix given all others."""

    @abstractmethod
    def marginal(self, vertices: Sequence[int]) -> "Definite":
        """The inverse of Σ on the vertices."""

    @abstractmethod
    def scalar(self, value: object) -> N:
        """A user's number as a scalar."""

    def multiplier(self, value: object) -> Value:
        """A user's number in the form that multiplies a `value`."""
        return self.value(self.scalar(value))

    @abstractmethod
    def sign(self, scalar: N | int) -> int:
        """-1, 0 or 1; of a formula, wherever it is not zero. An unknown sign is refused."""

    @abstractmethod
    def value(self, scalar: N | int, under_root: N | int = 1) -> Value:
        """scalar·√under_root as users receive it, for a positive `under_root`."""

    def values(self, formula: PairFormula, u: Array, v: Array) -> Sequence[Value]:
        """A formula at each pair from two arrays of vertices."""
        return [formula(self, *pair) for pair in zip(u.tolist(), v.tolist(), strict=True)]

    def doubles_at(self, formula: PairFormula, u: Array, v: Array) -> Array:
        """The same, correctly rounded. The entries must be numbers."""
        return np.array(list(map(float, self.values(formula, u, v))))

    def close_doubles_at(self, formula: PairFormula, u: Array, v: Array) -> Array:
        """The same to within one and a half roundoffs, which bounds can show much sooner."""
        return self.doubles_at(formula, u, v)

    def vanishing(self, x: int, y: int, u: Array, v: Array) -> Array:
        """Pairs at which Σ's minor of the rows x, y and the columns u, v is known to be zero."""
        return np.zeros(len(u), bool)

    @cached_property
    def component_of(self) -> list[int]:
        """The bit mask of each vertex's component, off which the inverse is zero."""
        joined = [0] * self.size
        for component in components(self.support, (1 << self.size) - 1):
            for v in members(component):
                joined[v] = component
        return joined

    @property
    def digits_first(self) -> "Definite":
        """The same matrix, in the form that is quickest to give results that will be rounded."""
        return self


def entry_formula(K: Entries[V, R, N], u: V, v: V) -> R:
    return K.value(K.entry(u, v))


def partial_correlation(K: Entries[V, R, N], u: V, v: V) -> R:
    return K.value(-K.entry(u, v), 1 / (K.entry(u, u) * K.entry(v, v)))


def support_graph(K: Definite, names: Iterable[Name]) -> Graph:
    return Graph.from_masks(names, K.support)
