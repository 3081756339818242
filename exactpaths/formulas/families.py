"""The graphs of a family all at once: the fixed vertices, and one that stands for all the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import prod
from typing import Any, NamedTuple

from flint import fmpq

from exactpaths.errors import Error, Limit, TooLarge, quoted
from exactpaths.formulas.evaluation import FormulaEvaluator, MinorMatrix
from exactpaths.formulas.recurrences import Recurrence, shortest
from exactpaths.graphs.paths import members
from exactpaths.instances.families import family
from exactpaths.language import Sort, Term, Undefined, text
from exactpaths.language.meaning import Assignment
from exactpaths.matrices.polynomials import Radical, RationalFunction, Region, UnknownSign
from exactpaths.matrices.polynomials.minors import ONE
from exactpaths.matrices.symbolic import Source
from exactpaths.matrices.symbols import Symbols
from exactpaths.weights.symbolic import symbolic_matrix, symbolic_model

LARGEST_VERTEX = Limit("largest vertex in a formula in n", 50)
# A guess must hold for so many values beyond those that fix it, and is given up at this order.
SPARE_VALUES, GUESSED_ORDER = 3, 8


class Family(NamedTuple):
    """`order` bounds the recurrence of every minor that keeps or drops all further vertices.

    It comes from eliminating those vertices, as docs/formulas.md shows. K is definite for every n
    on the open interval `always`, which the family's extreme eigenvalues give.
    """

    smallest: int
    order: int
    always: tuple[Fraction, Fraction] | None


FAMILIES = {
    "path": Family(1, 2, (Fraction(-1, 2), Fraction(1, 2))),
    "cycle": Family(3, 3, (Fraction(-1, 2), Fraction(1, 2))),
    "star": Family(1, 2, None),
    "complete": Family(1, 2, (Fraction(-1), Fraction(0))),
}


class NeedsEveryVertex(Exception):
    """A term tells the further vertices apart, so that one cannot stand for them all."""


@dataclass(frozen=True)
class Sequence:
    """A function of n that a formula is built from. `meaning` says which, in words."""

    recurrence: Recurrence
    meaning: str = field(compare=False)


class Members:
    """The members of a family, for a term whose fixed vertices lie below `rest`."""

    def __init__(self, name: str, term: Term) -> None:
        self.name, self.family = name, FAMILIES[name]
        words = {str(each.value) for each in term.walk() if each.op == "vertex"}
        for word in sorted(words):
            if not (word.isascii() and word.isdigit()):
                raise Error(f"The vertices of {name}:n are 0, 1, ..., and {quoted(word)} is none.")
        self.fixed = sorted(map(int, words))
        LARGEST_VERTEX.check(max(self.fixed, default=0))
        self.rest = max([1, *self.fixed]) + 1
        self.every = (2 << self.rest) - 1
        self.guesses: dict[object, tuple[Sequence, tuple[int, ...], int]] = {}
        self.member, self.minor = cache(self._member), cache(self._minor)

    def _member(self, n: int) -> FormulaEvaluator:
        model = symbolic_model(family(self.name, n), "equal")
        return FormulaEvaluator(model.graph, MinorMatrix.of(symbolic_matrix(model)))

    def minor_at(self, n: int, rows: int, columns: int) -> RationalFunction:
        """The bit of `rest` stands for the vertices from it to n − 1."""
        further = (1 << n) - (1 << self.rest)
        masks = (mask | further if mask >> self.rest else mask for mask in (rows, columns))
        return self.member(n).source.minor(*masks)

    def _minor(self, rows: int, columns: int) -> Sequence:
        start = self.rest + 1
        values = [self.minor_at(start + k, rows, columns) for k in range(2 * self.family.order)]
        dropped = [", ".join(map(str, members(self.every ^ mask))) for mask in (rows, columns)]
        without = f" without rows {{{dropped[0]}}} and columns {{{dropped[1]}}}"
        return Sequence(Recurrence.of(start, values), "det K" + without * (rows != self.every))

    def guess(self, term: Term, assignment: Assignment) -> tuple[Sequence, tuple[int, ...], int]:
        """A recurrence for the term times the root of some principal minors; these; the last n."""
        key = term, frozenset(assignment.items())
        if key not in self.guesses:
            try:
                self.guesses[key] = self._guess(term, assignment)
            except (TooLarge, Undefined) as cause:
                raise Error(
                    f"No recurrence in n was found for {text(term)} before this: {cause}"
                ) from None
        return self.guesses[key]

    def _guess(self, term: Term, assignment: Assignment) -> tuple[Sequence, tuple[int, ...], int]:
        start = self.rest + 1
        tried: dict[tuple[int, ...], list[RationalFunction]] = {m: [] for m in self._multipliers()}
        for n in range(start, start + 2 * GUESSED_ORDER + SPARE_VALUES):
            value = self.member(n).value(term, assignment)
            for masks, values in list(tried.items()):
                square = prod((self.minor_at(n, mask, mask) for mask in masks), start=ONE)
                cleared = (value * Radical.of(value.region, ONE, square)).rational
                if cleared is None:
                    del tried[masks]
                    continue
                values.append(cleared)
                # One value of r shows cheaply whether the search with r itself can succeed.
                if _settled([x([fmpq(1, 1009)]) for x in values]) and _settled(values):
                    times = " times its denominator" * bool(masks)
                    return Sequence(Recurrence.of(start, values), text(term) + times), masks, n
        raise Error(
            f"No linear recurrence in n of order up to {GUESSED_ORDER} was found for "
            f"{text(term)}; give n a value."
        )

    def _multipliers(self) -> Iterator[tuple[int, ...]]:
        yield from ((self.every,) * count for count in (0, 2, 4))
        yield from combinations_with_replacement([self.every ^ 1 << v for v in self.fixed[:4]], 2)


def _settled(values: list[Any]) -> bool:
    return len(values) > SPARE_VALUES and 2 * len(shortest(values)) + SPARE_VALUES <= len(values)


class _Matrix(MinorMatrix):
    def unscaled(self, u: int, v: int) -> RationalFunction:
        rest = self.K.source.size - 1
        if rest not in (u, v):
            return super().unscaled(u, v)
        if u != v or self.inverted or self.K.eliminated:
            raise NeedsEveryVertex
        return ONE


class Growing(FormulaEvaluator):
    """Evaluates a term for every n above `members.rest` at once.

    `lift` turns a function of r, and `express` a sequence, into the variables of `symbols`,
    of which the second is the number of further vertices.
    """

    free_variables = 1

    def __init__(
        self,
        members: Members,
        symbols: Symbols,
        region: Region,
        lift: Callable[[RationalFunction], RationalFunction],
        express: Callable[[Sequence], RationalFunction],
    ) -> None:
        self.members, self.rest, self._lift, self._express = members, members.rest, lift, express
        self.used: list[Sequence] = []
        K = Source(self._minor, symbols, region, self.rest + 1).matrix()
        super().__init__(family(members.name, self.rest + 1), _Matrix.of(K))

    def _minor(self, rows: int, columns: int) -> RationalFunction:
        if rows >> self.rest:
            return self._sequence(self.members.minor(rows, columns))
        return self._lift(self.members.minor_at(self.rest + 1, rows, columns))

    def _sequence(self, sequence: Sequence) -> RationalFunction:
        if sequence not in self.used:
            self.used.append(sequence)
        return self._express(sequence)

    def value(self, term: Term, assignment: Assignment) -> Any:
        if term.sort is Sort.CONDITION and any(arg.sort is Sort.MATRIX for arg in term.args):
            raise NeedsEveryVertex
        try:
            if term.op != "size":
                return super().value(term, assignment)
            A = self.value(term.args[0], assignment)
            further = self.source.symbols.variables[1] - 1 if self.rest in A else 0
            return self.arithmetic.number(ONE * len(A) + further)
        except NeedsEveryVertex:
            if term.sort is not Sort.NUMBER:
                raise
        sequence, masks, _ = self.members.guess(term, assignment)
        square = prod((self.source.minor(mask, mask) for mask in masks), start=ONE)
        return Radical.of(self.source.region, self._sequence(sequence), 1 / square)

    def scopes(self, loop: Term, assignment: Assignment) -> Iterator[Assignment]:
        over = loop.args[0]
        args = [self.value(arg, assignment) for arg in over.args]
        if any(self.rest in each for each in (self.paths(*args) if over.op == "paths" else args)):
            raise NeedsEveryVertex
        return super().scopes(loop, assignment)

    def sign(self, number: Radical, strict: bool = False) -> int:
        if (sign := number.sign(strict)) is None:
            raise UnknownSign("a formula in r and n")
        return sign

    def power(self, base: Radical, exponent: Radical) -> Radical:
        if max(exponent.variables, default=0):
            raise NeedsEveryVertex
        return super().power(base, exponent)
