"""One question for the code under test, with its true answer and the error that is allowed."""

from __future__ import annotations

import math
import operator
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from exactpaths.errors import Error, Limit, quoted, unknown
from exactpaths.oracle import truth
from exactpaths.oracle.minors import Doubles
from exactpaths.oracle.truth import QUANTITIES

VARIABLES = Limit("number of variables in an oracle case", 500)
# A case that would need more room than this could hide a real fault, and is never asked.
_LOOSEST = 0.05


class Precision(NamedTuple):
    dtype: type[np.floating[Any]]
    bits: int
    """Of the significand."""
    smallest: float
    """Answers lie between this and its reciprocal, well inside the range of the format."""


PRECISIONS = {
    "double": Precision(np.float64, 53, 1e-270),
    "single": Precision(np.float32, 24, 1e-30),
}


@dataclass(frozen=True, eq=False)
class Case:
    """`arguments` are those after K, by name and in order: vertices, or lists of them."""

    quantity: str
    K: Doubles
    arguments: Mapping[str, Any]
    precision: str = "double"
    family: str = ""
    id: int = 0

    @property
    def size(self) -> int:
        return len(self.K)

    @cached_property
    def expected(self) -> Any:
        """The correctly rounded true value."""
        return QUANTITIES[self.quantity].true_value(self.K, **self.arguments)

    @cached_property
    def condition(self) -> float:
        """The condition number, in the 1-norm, of K scaled to a unit diagonal."""
        Sigma = self.expected if self.quantity == "covariance" else truth.covariance(self.K)
        return _norm(unit_diagonal(self.K)) * _norm(Sigma * diagonal_scale(self.K))

    @cached_property
    def tolerance(self) -> float:
        """The largest error that passes, as a fraction of `scale`. docs/oracle.md derives it."""
        ends = np.abs(np.frexp(self.values)[1]).max(initial=0)
        logarithms = int(np.abs(np.frexp(self.K.diagonal())[1]).sum() + ends)
        units = 4 * self.size * self.condition + 2 * math.sqrt(self.size) * logarithms + 128
        return float(f"{math.ldexp(units, 1 - PRECISIONS[self.precision].bits):.2g}")

    @property
    def values(self) -> Doubles:
        """The expected numbers as an array; a decomposition's in the order of its paths."""
        by_path = self.quantity == "decomposition"
        return np.asarray(list(self.expected.values()) if by_path else self.expected)

    @property
    def scale(self) -> Doubles:
        """What the error of each of `values` is measured against."""
        if self.quantity == "covariance":
            return diagonal_scale(self.values)
        return np.asarray(np.maximum(abs(self.values), self.quantity == "betweenness"))

    @property
    def crosses_zero(self) -> bool:
        """Whether the path takes a step on which K is zero, so that its weight is exactly 0."""
        path = self.arguments.get("path", [])
        return not self.K[path[:-1], path[1:]].all()

    def is_fair(self) -> bool:
        """Whether stable code can answer in this precision, and a wrong answer would show."""
        dtype, _, smallest = PRECISIONS[self.precision]

        def fits(numbers: Any) -> bool:
            return bool(np.all((smallest <= abs(numbers)) & (abs(numbers) <= 1 / smallest)))

        K = self.K
        if not (fits(K[K != 0]) and np.array_equal(K.astype(dtype), K) and _is_definite(K)):
            return False
        try:
            values = self.values
        except ZeroDivisionError:
            return False
        may_vanish = self.quantity in ("covariance", "betweenness") or self.crosses_zero
        by_path = self.quantity == "decomposition"
        paths = list(self.expected) if by_path else [self.arguments.get("path", [])]
        unit = unit_diagonal(K)
        products = [] if self.crosses_zero else [edge_product(unit, path) for path in paths]
        return (
            fits(values[values != 0] if may_vanish else values)
            and fits(np.array(products))
            and self.tolerance <= _LOOSEST
        )


def diagonal_scale(matrix: Doubles) -> Doubles:
    roots = np.sqrt(matrix.diagonal())
    return roots[:, None] * roots


def unit_diagonal(K: Doubles) -> Doubles:
    return K / diagonal_scale(K)


def edge_product(K: Doubles, path: Sequence[int]) -> float:
    return float(math.prod(K[list(path[:-1]), list(path[1:])].tolist()))


def _norm(matrix: Doubles) -> float:
    # NumPy's order of summation depends on the processor.
    return max(map(math.fsum, np.abs(matrix).tolist()))


def _is_definite(K: Doubles) -> bool:
    if len(K) <= 4:  # Calling LAPACK would cost more than the true value does.
        rows = K.tolist()
        for k, pivots in enumerate(rows):
            if not pivots[k] > 0:
                return False
            for i in range(k + 1, len(rows)):
                for j in range(i, len(rows)):
                    rows[i][j] -= pivots[i] / pivots[k] * pivots[j]
        return True
    try:
        np.linalg.cholesky(K)
    except np.linalg.LinAlgError:
        return False
    return True


def choice(what: str, name: object, known: Collection[str]) -> str:
    if not isinstance(name, str) or name not in known:
        raise unknown(what, name, known)
    return name


def make_case(quantity: str, K: Any, arguments: Sequence[Any], precision: str = "double") -> Case:
    """A case from a user's matrix and arguments."""
    names = QUANTITIES[choice("quantity", quantity, QUANTITIES)].arguments
    if len(arguments) != len(names):
        raise Error(f"The arguments of {quantity} are {', '.join(['K', *names])}.")
    matrix = _checked_matrix(K)
    named, used = {}, []
    for name, value in zip(names, arguments, strict=True):
        single = name in ("x", "y")
        try:
            vertices = list(map(operator.index, [value] if single else value))
        except TypeError:
            kind = "an index" if single else "a list of indices"
            raise Error(f"{name} must be {kind}, not {quoted(value)}.") from None
        if name == "path" and len(vertices) < 2:
            raise Error("A path needs at least two vertices.")
        named[name] = vertices[0] if single else vertices
        used += vertices
    if len(set(used)) < len(used) or not all(0 <= v < len(matrix) for v in used):
        raise Error(f"The vertices must be distinct indices from 0 to {len(matrix) - 1}.")
    return Case(quantity, matrix, named, choice("precision", precision, PRECISIONS))


def _checked_matrix(K: Any) -> Doubles:
    try:
        matrix = np.asarray(K).astype(float, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise Error("K must be a square matrix of doubles.") from None
    if matrix.ndim != 2 or not 0 < len(matrix) == matrix.shape[1]:
        raise Error(f"K must be a square matrix, and its shape is {matrix.shape}.")
    VARIABLES.check(len(matrix))
    rows = matrix.tolist()
    if rows != matrix.T.tolist() or not all(map(math.isfinite, chain(*rows))):
        raise Error("K must be finite and exactly symmetric; (K + K.T) / 2 is symmetric.")
    if not _is_definite(matrix):
        raise Error("K is not positive definite, or is too near singular for doubles to tell.")
    return matrix


def true_value(case: Case) -> Any:
    """`case.expected` for a user's case, which may have none."""
    try:
        return QUANTITIES[case.quantity].true_value(case.K, **case.arguments)
    except ZeroDivisionError:
        raise Error("K is singular, and so not positive definite.") from None
    except OverflowError:
        raise Error("The true value does not fit in a double; rescale the variables.") from None


def expected(quantity: str, K: Any, *arguments: Any) -> Any:
    """The correctly rounded value for these very doubles, as in `expected("weight", K, path)`."""
    return true_value(make_case(quantity, K, arguments))
