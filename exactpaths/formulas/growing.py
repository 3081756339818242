"""The graphs of a family all at once: the fixed vertices, and one that stands for all the rest."""

from __future__ import annotations

from dataclasses import replace
from math import prod
from typing import Any, Protocol

from exactpaths.errors import Error
from exactpaths.formulas.evaluation import FormulaEvaluator, MinorMatrix
from exactpaths.formulas.families import Members, Sequence
from exactpaths.graphs.paths import Path
from exactpaths.instances.families import family
from exactpaths.language import Sort, Term
from exactpaths.language.meaning import Assignment, Vertices
from exactpaths.matrices.symbolic import Source
from exactpaths.matrices.symbols import Symbols
from exactpaths.polynomials import Radical, RationalFunction, Region, UnknownSign
from exactpaths.polynomials.minors import ONE


class NeedsEveryVertex(Exception):
    """A term tells the further vertices apart, so that one cannot stand for them all."""


class Ring(Protocol):
    """Where functions of r and n live. Its second variable is m, the number of further vertices."""

    symbols: Symbols
    region: Region

    def lift(self, function: RationalFunction) -> RationalFunction:
        """A function of r."""

    def express(self, sequence: Sequence) -> RationalFunction: ...

    def exponential(self, base: RationalFunction) -> RationalFunction:
        """base^m."""


class _Matrix(MinorMatrix):
    def unscaled(self, u: int, v: int) -> RationalFunction:
        rest = self.K.source.size - 1
        if rest not in (u, v):
            return super().unscaled(u, v)
        if u != v or self.inverted or self.K.eliminated:
            raise NeedsEveryVertex
        return ONE


class Growing(FormulaEvaluator):
    """Evaluates a term for every n above `members.rest` at once, and lists the sequences `used`."""

    free_variables = 1

    def __init__(self, members: Members, ring: Ring) -> None:
        self.members, self.rest, self.ring = members, members.rest, ring
        self.used: list[Sequence] = []
        K = Source(self._minor, ring.symbols, ring.region, self.rest + 1).matrix()
        super().__init__(family(members.name, self.rest + 1), _Matrix.of(K))
        self.m = Radical.of(ring.region, ring.symbols.variables[1])

    def _minor(self, rows: int, columns: int) -> RationalFunction:
        if rows >> self.rest:
            return self._sequence(self.members.minor(rows, columns))
        return self.ring.lift(self.members.minor_at(self.rest + 1, rows, columns))

    def _sequence(self, sequence: Sequence) -> RationalFunction:
        if sequence not in self.used:
            self.used.append(sequence)
        return self.ring.express(sequence)

    def value(self, term: Term, assignment: Assignment) -> Any:
        if term.sort is Sort.CONDITION and any(arg.sort is Sort.MATRIX for arg in term.args):
            raise NeedsEveryVertex
        try:
            if term.op == "size":
                A = self.value(term.args[0], assignment)
                return self.constant(len(A - {self.rest})) + self.m * self.constant(self.rest in A)
            if term.op == "det":
                return self._det(term, assignment)
            return super().value(term, assignment)
        except NeedsEveryVertex:
            if term.sort is not Sort.NUMBER:
                raise
        sequence, masks, _ = self.members.guess(term, assignment)
        square = prod((self.source.minor(mask, mask) for mask in masks), start=ONE)
        return Radical.of(self.ring.region, self._sequence(sequence), 1 / square)

    def _det(self, term: Term, assignment: Assignment) -> Radical:
        M: MinorMatrix = self.value(term.args[0], assignment)
        try:
            return M.det
        except NeedsEveryVertex:
            each = self.ring.exponential(M.scale(self._like_the_rest(term, assignment)))
            return replace(M, scale=lambda v: each if v == self.rest else M.scale(v)).det

    def _loop(self, loop: Term, assignment: Assignment) -> Any:
        over, *inner = loop.args
        if over.op != "vertices" or self.rest not in (A := self.value(over.args[0], assignment)):
            return super()._loop(loop, assignment)

        def part(vertices: Vertices) -> Any:
            within = replace(over, args=(Term("name", Sort.SET, value="range"),))
            scope = {**assignment, "range": vertices}
            return FormulaEvaluator._loop(self, replace(loop, args=(within, *inner)), scope)

        each = part(frozenset([self._like_the_rest(loop, assignment)]))
        fixed = part(A - {self.rest})
        if loop.op == "sum":
            return fixed + self.m * each
        if loop.op != "prod":
            return (all if loop.op == "all" else any)([fixed, each])
        if not each or each.rational is None:
            raise NeedsEveryVertex
        return fixed * Radical.of(self.ring.region, self.ring.exponential(each.rational))

    def _like_the_rest(self, term: Term, assignment: Assignment) -> int:
        """A fixed vertex that a symmetry of the term takes to any of the further ones."""
        named = {int(each.value) for each in term.walk() if each.op == "vertex"}
        for word in term.free:
            named.update(assignment[word] if word == "pi" else [assignment[word]])
        if self.members.family.transitive and not named:
            return 0
        spare = [v for v in range(1, self.rest) if v not in named]
        if not (self.members.family.exchangeable and spare):
            raise NeedsEveryVertex
        return spare[0]

    def paths(self, x: int, y: int, inside: Vertices) -> list[Path]:
        found = super().paths(x, y, inside)
        if any(self.rest in path for path in found):
            raise NeedsEveryVertex
        return found

    def sign(self, number: Radical, strict: bool = False) -> int:
        if (sign := number.sign(strict)) is None:
            raise UnknownSign("a formula in r and n")
        return sign

    def _divide(self, above: Radical, below: Radical) -> Any:
        # Clearing the roots could bring a factor that vanishes at some n.
        if len(below.terms) > 1:
            raise Error("A formula in n cannot divide by a sum of roots; ask for its reciprocal.")
        return super()._divide(above, below)

    def _power(self, base: Radical, exponent: Radical) -> Any:
        if max(exponent.variables, default=0):
            raise NeedsEveryVertex
        return super()._power(base, exponent)
