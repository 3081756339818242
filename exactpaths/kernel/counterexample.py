"""Checks a counterexample from the definitions, with `Fraction` alone."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from exactpaths.errors import Limit
from exactpaths.exact import Exact, rational
from exactpaths.graphs.paths import is_path
from exactpaths.kernel.rules import require
from exactpaths.language import Arithmetic, Evaluator, Instance, Statement, Term
from exactpaths.language.instance import Value
from exactpaths.language.meaning import Assignment
from exactpaths.language.parser import EXPONENT
from exactpaths.language.syntax import PATH, VERTEX

VERTICES = Limit("number of vertices in a counterexample", 64)
BITS = Limit("number of bits in a counterexample's matrix", 200_000)
LENGTHS = Limit("sum of the squared kilobits of the values in a counterexample", 3_000_000)
LOOP_TERMS = Limit("number of terms in the loops of a counterexample", 300_000)


class _Counted(Evaluator):
    """Keeps a certificate from asking for endless work."""

    terms = squares = 0

    def scopes(self, loop: Term, assignment: Assignment) -> Iterator[Assignment]:
        for scope in super().scopes(loop, assignment):
            self.terms += 1
            LOOP_TERMS.check(self.terms)
            yield scope

    def _charge(self, bits: int) -> None:
        self.squares += (bits // 1000) ** 2
        LENGTHS.check(self.squares)

    def value(self, term: Term, assignment: Assignment) -> Any:
        if term.op == "prod":
            product = Exact(1)
            for scope in self.scopes(term, assignment):
                product *= self.value(term.args[1], scope)
                self._charge(product.bit_length())
            return product
        value = super().value(term, assignment)
        if isinstance(value, Exact):
            self._charge(value.bit_length())
        return value

    def _power(self, base: Exact, exponent: Exact) -> Any:
        power, terms = abs(int(exponent)), len(base.terms())
        if power <= EXPONENT.most:
            self._charge(base.bit_length() * power * min(2**terms, terms**power))
        return super()._power(base, exponent)


def check_counterexample(statement: Statement, data: Any) -> Instance:
    instance = _instance(statement, data)
    evaluator = _Counted(Arithmetic(), instance.graph, instance.precision, instance.delta)
    holds = evaluator.holds(statement, instance.assignment)
    require(holds is not None, "the instance breaks a hypothesis or leaves a term undefined")
    require(not holds, "the statement is true of the instance")
    return instance


def _instance(statement: Statement, data: Any) -> Instance:
    size = len(data["vertices"])
    VERTICES.check(size)
    require(size and data["vertices"] == list(range(size)), "the vertices are not 0, 1, ...")

    def vertices(listed: Any) -> tuple[int, ...]:
        require(all(type(v) is int and 0 <= v < size for v in listed), "a vertex is unknown")
        require(len(set(listed)) == len(listed), "a vertex is repeated")
        return tuple(listed)

    edges = {(min(u, v), max(u, v)) for u, v in map(vertices, data["edges"])}
    K = tuple(tuple(map(rational, row)) for row in data["precision"])
    delta = tuple(map(rational, data["delta"]))
    require({len(K), *map(len, K)} == {size}, "the matrix has the wrong shape")
    require(len(delta) == size and all(delta), "delta is not a non-zero number for each vertex")
    BITS.check(sum((x.numerator * x.denominator).bit_length() for row in (*K, delta) for x in row))
    for u, v in combinations(range(size), 2):
        require(K[u][v] == K[v][u], "the matrix is not symmetric")
        require(not K[u][v] or (u, v) in edges, "the matrix is not zero off the edges")
    rows: Any = K
    while rows:
        require(rows[0][0] > 0, "the matrix is not positive definite")
        rows = Arithmetic().schur(rows, 1)

    given = data["assignment"]
    require(set(given) == set(statement.variables), "the variables are not the statement's")
    named = statement.names(VERTEX)
    assignment: dict[str, Value] = dict(
        zip(named, vertices([given[v] for v in named]), strict=True)
    )
    for word, sort in statement.variables.items():
        if sort is not VERTEX:
            assignment[word] = (tuple if sort is PATH else frozenset)(vertices(given[word]))
    instance = Instance(tuple(sorted(edges)), K, delta, assignment)
    if "pi" in given:
        path = given["pi"]
        joins = is_path(instance.graph.masks, path) and [path[0], path[-1]] == [
            given["x"],
            given["y"],
        ]
        require(joins, "pi is not a path from x to y")
    return instance
