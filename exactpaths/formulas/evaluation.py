"""Terms computed through minors of K, which never swell as determinants of inverses do."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from math import prod
from typing import Any

from exactpaths.errors import Error, Limit, TooLarge
from exactpaths.graphs import Graph
from exactpaths.graphs.paths import Path, mask_of, simple_paths
from exactpaths.language import Evaluator, Sort, Term, Undefined
from exactpaths.language.meaning import Assignment, Vertices
from exactpaths.matrices.polynomials import PolynomialArithmetic, Radical, RationalFunction
from exactpaths.matrices.polynomials.minors import ONE
from exactpaths.matrices.symbolic import SymbolicMatrix, unknown_sign

PATHS = Limit(
    "number of paths in one loop of a formula", 20_000, "ask for the entry that they sum to"
)

STEPS = Limit("number of passes through loops in a formula", 50_000)


@dataclass(frozen=True)
class MinorMatrix:
    """What the language's `Matrix` is, for K or its inverse with entries times √(scale·scale)."""

    K: SymbolicMatrix
    index: tuple[int, ...]
    inverted: bool = False
    scale: Callable[[int], RationalFunction] = lambda v: ONE

    @classmethod
    def of(cls, K: SymbolicMatrix) -> MinorMatrix:
        return cls(K, tuple(range(K.size)))

    def places(self, vertices: Collection[int]) -> list[int]:
        place = {v: i for i, v in enumerate(self.index)}
        if not all(v in place for v in vertices):
            raise Undefined("a vertex lies outside the index of a matrix")
        return [place[v] for v in vertices]

    def unscaled(self, u: int, v: int) -> RationalFunction:
        return (self.K.inverse_entry if self.inverted else self.K.entry)(*self.places((u, v)))

    def _number(self, function: RationalFunction, under_root: RationalFunction = ONE) -> Radical:
        return Radical.of(self.K.source.region, function, under_root)

    def entry(self, u: int, v: int) -> Radical:
        return self._number(self.unscaled(u, v), self.scale(u) * self.scale(v))

    def minor(self, vertices: Collection[int]) -> RationalFunction:
        """Without the scales."""
        return (self.K.inverse_minor if self.inverted else self.K.minor)(self.places(vertices))

    @property
    def det(self) -> Radical:
        return self._number(prod(map(self.scale, self.index), start=self.minor(self.index)))

    def submatrix(self, vertices: Vertices) -> MinorMatrix:
        kept = tuple(sorted(vertices))
        part = (self.K.marginal if self.inverted else self.K.submatrix)(self.places(kept))
        return replace(self, K=part, index=kept)

    def given(self, vertices: Vertices) -> MinorMatrix:
        self.places(vertices)
        return self.inv.submatrix(frozenset(self.index) - vertices).inv

    @property
    def inv(self) -> MinorMatrix:
        return replace(self, inverted=not self.inverted, scale=lambda v: 1 / self.scale(v))

    @property
    def corr(self) -> MinorMatrix:
        return replace(self, scale=lambda v: 1 / self.unscaled(v, v))

    @property
    def inflated(self) -> MinorMatrix:
        return self.inv.corr.inv

    def partial(self, u: int, v: int) -> Radical:
        entry = self.inv.corr.entry(u, v)
        return entry - entry if u == v else -entry

    def weight(self, path: Path) -> Radical:
        """Equation (2), in which only the scales of the ends are left (Lemma 6.1)."""
        edges = prod((-self.inv.unscaled(u, v) for u, v in pairwise(path)), start=self.minor(path))
        return self._number(edges, self.scale(path[0]) * self.scale(path[-1]))

    def inflation_factor(self, A: Vertices, B: Vertices) -> Radical:
        if A & B:
            raise Undefined("sets that must be disjoint overlap")
        return self._number(self.minor(A) * self.minor(B) / self.minor(A | B))


class FormulaEvaluator(Evaluator):
    """Its numbers are `Radical`s. An equation is taken to fail unless it holds identically."""

    # The variables from this one on are not free of the others, so that an equation may hide.
    free_variables: int | None = None

    def __init__(self, graph: Graph, K: MinorMatrix) -> None:
        super().__init__(PolynomialArithmetic(K.K.source.region), graph, [])
        self.V, self.source = frozenset(K.index), K.K.source
        self._passes = 0
        self.K = K  # type: ignore[assignment]

    def number(self, term: Term) -> Radical:
        try:
            number: Radical = self.value(term, {})
        except Undefined as cause:
            raise Error(f"The term has no value: {cause}.") from None
        return number

    def value(self, term: Term, assignment: Assignment) -> Any:
        if term.op not in _OWN:
            return super().value(term, assignment)
        return _OWN[term.op](self, *(self.value(arg, assignment) for arg in term.args))

    def scopes(self, loop: Term, assignment: Assignment) -> Iterator[Assignment]:
        for scope in super().scopes(loop, assignment):
            self._passes += 1
            STEPS.check(self._passes)
            yield scope

    def paths(self, x: int, y: int, inside: Vertices) -> list[Path]:
        found = list(islice(simple_paths(self.graph.masks, x, y, mask_of(inside)), PATHS.most + 1))
        if len(found) > PATHS.most:
            raise TooLarge(f"The {PATHS.what} is over the limit of {PATHS.most:,}; {PATHS.cure}.")
        return found

    def sign(self, number: Radical, strict: bool = False) -> int:
        if (sign := number.sign(strict)) is None:
            raise unknown_sign(self.source.symbols, number)
        return sign

    def _compare(self, term: Term, left: Any, right: Any) -> bool:
        if term.args[0].sort is Sort.NUMBER:
            first = self.free_variables
            hidden = first is not None and max((left - right).variables, default=-1) >= first
            if hidden or term.op not in ("==", "!="):
                self.sign(left - right, strict=True)
        return super()._compare(term, left, right)

    def _sqrt(self, number: Radical) -> Radical:
        """Of a number whose sign is not known, the root wherever there is one."""
        if number.sign() == -1:
            raise Undefined("the root of a negative number")
        return number.sqrt()

    def _scaled(self, matrix: MinorMatrix) -> None:
        raise Error("`scaled` has no delta here; use Model.weight(path, delta=...).")


_OWN: dict[str, Callable[..., Any]] = {
    "submatrix": lambda m, M, A: M.submatrix(A),
    "given": lambda m, M, B: M.given(B),
    "entry": lambda m, M, u, v: M.entry(u, v),
    "partial": lambda m, M, u, v: M.partial(u, v),
    "IF": lambda m, A, B, M: M.inflation_factor(A, B),
    "**": lambda m, a, b: m._power(a, b),
    "/": lambda m, a, b: m._divide(a, b),
    "scaled": FormulaEvaluator._scaled,
    "sqrt": FormulaEvaluator._sqrt,
    "abs": lambda m, a: abs(a),
    "sign": lambda m, a: m.constant(m.sign(a, strict=True)),
    "min": lambda m, a, b: a if m.sign(a - b) < 0 else b,
    "max": lambda m, a, b: b if m.sign(a - b) < 0 else a,
}
