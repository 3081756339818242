"""What each term means, written once over the small interface of `Arithmetic`."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations, islice, pairwise
from typing import Any

from exactpaths.errors import Error, Limit, unknown
from exactpaths.graphs import Graph
from exactpaths.graphs.paths import (
    Path,
    balance,
    is_chordless,
    is_tree,
    is_unique,
    mask_of,
    simple_paths,
)
from exactpaths.language.matrix import Arithmetic, Entry, Matrix, Number, Rows, Undefined
from exactpaths.language.parser import EXPONENT
from exactpaths.language.syntax import COMPARISONS, LOOPS, MATRIX, NUMBER, Statement, Term

Assignment = Mapping[str, Any]
Vertices = frozenset[int]

PATHS = Limit("number of paths in one loop", 200_000)
ORDER: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Evaluator:
    """One model, on which terms are evaluated under any assignment.

    Vertices are positions in the graph, and `precision` and `delta` hold the arithmetic's entries.
    Nothing short-circuits: one undefined term raises `Undefined`.
    """

    def __init__(
        self, arithmetic: Arithmetic, graph: Graph, precision: Rows, delta: Sequence[Entry] = ()
    ) -> None:
        self.arithmetic, self.graph, self.delta = arithmetic, graph, tuple(delta)
        self.V = frozenset(range(len(precision)))
        self.K = Matrix(arithmetic, range(len(precision)), precision)
        self._paths: dict[tuple[int, int, Vertices], list[Path]] = {}

    def holds(self, statement: Statement, assignment: Assignment) -> bool | None:
        """The truth of the conclusion; None if a hypothesis fails or a term is undefined."""
        try:
            if all(self.value(each, assignment) for each in statement.hypotheses):
                return bool(self.value(statement.conclusion, assignment))
        except Undefined:
            pass
        return None

    def value(self, term: Term, assignment: Assignment) -> Any:
        op = term.op
        if op == "name":
            return self._named(term.value, assignment)
        if op == "number":
            return self.constant(term.value)
        if op == "vertex":
            return self._actual(term.value)
        if op in LOOPS:
            return self._loop(term, assignment)
        values = [self.value(arg, assignment) for arg in term.args]
        if op in COMPARISONS:
            return self._compare(term, *values)
        return _PLAIN[op](*values) if op in _PLAIN else _WITH_MODEL[op](self, *values)

    def constant(self, value: Fraction | int) -> Number:
        return self.arithmetic.number(self.arithmetic.entry(value))

    def _named(self, word: str, assignment: Assignment) -> Any:
        match word:
            case "Sigma":
                return self.K.inv
            case "K":
                return self.K
            case "V":
                return self.V
            case "G":
                return self.graph
            case "P":
                return frozenset(assignment["pi"])
        return assignment[word]

    @cached_property
    def _spelled(self) -> dict[str, int]:
        return {str(name): v for v, name in enumerate(self.graph.vertices)}

    def _actual(self, name: object) -> int:
        if str(name) not in self._spelled:
            raise unknown("vertex", name, self.graph.vertices)
        return self._spelled[str(name)]

    def paths(self, x: int, y: int, inside: Vertices) -> list[Path]:
        if (x, y, inside) not in self._paths:
            every = simple_paths(self.graph.masks, x, y, mask_of(inside))
            found = list(islice(every, PATHS.most + 1))
            PATHS.check(len(found))
            self._paths[x, y, inside] = found
        return self._paths[x, y, inside]

    def scopes(self, loop: Term, assignment: Assignment) -> Iterator[Assignment]:
        """The assignments under which a loop's body is evaluated."""
        over, _, *only = loop.args
        args = [self.value(arg, assignment) for arg in over.args]
        items: Any
        if over.op == "edges":
            items = pairwise(args[0])
        else:
            items = zip(self.paths(*args) if over.op == "paths" else sorted(args[0]))
        for item in items:
            scope = {**assignment, **dict(zip(over.value, item, strict=True))}
            if not only or self.value(only[0], scope):
                yield scope

    def _loop(self, loop: Term, assignment: Assignment) -> Any:
        terms = (self.value(loop.args[1], scope) for scope in self.scopes(loop, assignment))
        if loop.op == "sum":
            return in_pairs(operator.add, [self.constant(0), *terms])
        if loop.op == "prod":
            return reduce(operator.mul, terms, self.constant(1))
        return (all if loop.op == "all" else any)(list(terms))

    def _compare(self, term: Term, left: Any, right: Any) -> bool:
        sort = term.args[0].sort
        if sort is MATRIX:
            equal = left.index == right.index and all(
                self.arithmetic.is_zero(left.entry(u, v) - right.entry(u, v))
                for i, u in enumerate(left.index)
                for v in left.index[i:]
            )
            return ORDER[term.op](equal, True)
        if sort is not NUMBER:
            return ORDER[term.op](left, right)
        if term.op in ("==", "!="):
            return ORDER[term.op](self.arithmetic.is_zero(left - right), True)
        return ORDER[term.op](self.arithmetic.sign(left - right), 0)

    def _divide(self, above: Number, below: Number) -> Number:
        if self.arithmetic.is_zero(below):
            raise Undefined("division by zero")
        return above / below

    def _power(self, base: Number, exponent: Number) -> Number:
        power = self.arithmetic.integer(exponent)
        if power is None:
            raise Error("An exponent must be an integer; write sqrt(...) for a root.")
        EXPONENT.check(abs(power))
        return base**power if power >= 0 else self._divide(self.constant(1), base**-power)

    def _sqrt(self, number: Number) -> Number:
        if self.arithmetic.sign(number) < 0:
            raise Undefined("the root of a negative number")
        return self.arithmetic.sqrt(number)

    def _phi(self, path: Path) -> Number:
        phi = self.K.corr.submatrix(self.V.difference(path)).det
        return reduce(operator.mul, (self.K.inv.partial(u, v) for u, v in pairwise(path)), phi)

    def _signs(self, K: Matrix) -> list[tuple[int, int, int]]:
        """The sign of each non-zero partial correlation of a concentration matrix."""
        pairs = combinations(K.index, 2)
        return [(u, v, -s) for u, v in pairs if (s := self.arithmetic.sign(K.entry(u, v)))]

    def _separated(self, *sets: Vertices) -> bool:
        _disjoint(*sets)
        return self.graph.separated(*([self.graph.vertices[v] for v in each] for each in sets))

    def _uncorrelated(self, A: Vertices, B: Vertices, M: Matrix) -> bool:
        _disjoint(A, B)
        M.places(A | B)
        return all(self.arithmetic.is_zero(M.entry(u, v)) for u in A for v in B)


def in_pairs(add: Callable[[Number, Number], Number], terms: list[Number]) -> Number:
    """The sum of at least one term. One by one, terms that grow would take quadratic time."""
    while len(terms) > 1:
        terms = [reduce(add, terms[i : i + 2]) for i in range(0, len(terms), 2)]
    return terms[0]


def _disjoint(*sets: Vertices) -> None:
    if any(A & B for A, B in combinations(sets, 2)):
        raise Undefined("sets that must be disjoint overlap")


def _inflation_factor(A: Vertices, B: Vertices, M: Matrix) -> Number:
    _disjoint(A, B)
    return M.submatrix(A).det * M.submatrix(B).det / M.submatrix(A | B).det


_PLAIN: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "neg": operator.neg,
    "|": operator.or_,
    "&": operator.and_,
    "without": operator.sub,
    "set": lambda *vertices: frozenset(vertices),
    "in": lambda v, A: v in A,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "not": operator.not_,
    "iff": operator.eq,
    "implies": lambda premise, conclusion: conclusion or not premise,
    "submatrix": Matrix.submatrix,
    "entry": Matrix.entry,
    "partial": Matrix.partial,
    "given": Matrix.given,
    **{op: operator.attrgetter(op) for op in ("det", "inv", "corr", "inflated")},
    "weight": lambda path, M: M.weight(path),
    "IF": _inflation_factor,
    "tree": lambda G: is_tree(G.masks),
}

_WITH_MODEL: dict[str, Callable[..., Any]] = {
    "/": Evaluator._divide,
    "**": Evaluator._power,
    "sqrt": Evaluator._sqrt,
    "abs": lambda m, a: -a if m.arithmetic.sign(a) < 0 else a,
    "sign": lambda m, a: m.constant(m.arithmetic.sign(a)),
    "min": lambda m, a, b: a if m.arithmetic.sign(a - b) < 0 else b,
    "max": lambda m, a, b: b if m.arithmetic.sign(a - b) < 0 else a,
    "~": lambda m, A: m.V - A,
    "size": lambda m, A: m.constant(len(A)),
    "path": lambda m, *path: m.graph.path([m.graph.vertices[v] for v in path]),
    "delta": lambda m, v: m.arithmetic.number(m.delta[v]),
    "scaled": lambda m, M: M.scaled(m.delta),
    "phi": Evaluator._phi,
    "adjacent": lambda m, u, v: bool(m.graph.masks[u] >> v & 1),
    "chordless": lambda m, path: is_chordless(m.graph.masks, path),
    "unique": lambda m, path: is_unique(m.graph.masks, path),
    "mtp2": lambda m, K: all(sign > 0 for *_, sign in m._signs(K)),
    "signed_mtp2": lambda m, K: not balance(len(m.V), m._signs(K))[1],
    "diagonal": lambda m, M: all(
        m.arithmetic.is_zero(M.entry(u, v)) for u, v in combinations(M.index, 2)
    ),
    "separated": Evaluator._separated,
    "uncorrelated": Evaluator._uncorrelated,
}
