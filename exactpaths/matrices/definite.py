"""What a model needs of its concentration matrix, whatever the entries are."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import members

# An element of the field of the entries, with + - * / and truth; it mixes with `int`.
Scalar = Any
# What users receive: an `Exact`, or a SymPy expression.
Value = Any


class Definite(ABC):
    """A symmetric positive definite matrix K on the vertices 0, 1, ..., with inverse Σ."""

    size: int
    support: tuple[int, ...]
    """For each vertex, the bit mask of the others at which K is not zero."""

    @abstractmethod
    def entry(self, u: int, v: int) -> Scalar: ...

    @abstractmethod
    def minor(self, vertices: Sequence[int]) -> Scalar:
        """det K on the vertices; 1 on none."""

    @abstractmethod
    def inverse_block(self, vertices: Sequence[int]) -> list[list[Scalar]]:
        """Σ on the vertices."""

    def inverse_entry(self, u: int, v: int) -> Scalar:
        return self.inverse_block(sorted({u, v}))[0][-1]

    @abstractmethod
    def inverse_minor(self, vertices: Sequence[int]) -> Scalar:
        """det Σ on the vertices; 1 on none."""

    @abstractmethod
    def submatrix(self, vertices: Sequence[int]) -> "Definite":
        """K on the vertices: their concentration matrix given all others."""

    @abstractmethod
    def marginal(self, vertices: Sequence[int]) -> "Definite":
        """The inverse of Σ on the vertices."""

    @abstractmethod
    def scalar(self, value: object) -> Scalar:
        """A user's number as a scalar."""

    def multiplier(self, value: object) -> Value:
        """A user's number in the form that multiplies a `value`."""
        return self.value(self.scalar(value))

    @abstractmethod
    def sign(self, scalar: Scalar) -> int:
        """-1, 0 or 1; of a formula, wherever it is not zero. An unknown sign is refused."""

    @abstractmethod
    def value(self, scalar: Scalar, under_root: Scalar = 1) -> Value:
        """scalar·√under_root as users receive it, for a positive `under_root`."""


def support_graph(K: Definite, names: Iterable[Name]) -> Graph:
    names = list(names)
    pairs = ((u, v) for u, mask in enumerate(K.support) for v in members(mask) if u < v)
    return Graph([(names[u], names[v]) for u, v in pairs], vertices=names)
