"""Families of graphs with equal entries, and the recurrences that their minors obey."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import prod
from typing import Any, NamedTuple

from flint import fmpq, nmod
from sympy import cos, pi, sqrt

from exactpaths.errors import Error, Limit, TooLarge, quoted
from exactpaths.formulas.evaluation import FormulaEvaluator, MinorMatrix
from exactpaths.formulas.recurrences import Recurrence, shortest
from exactpaths.graphs.paths import members
from exactpaths.inputs.symbolic import symbolic_parts
from exactpaths.instances.families import family
from exactpaths.language import Term, Undefined, text
from exactpaths.language.meaning import Assignment
from exactpaths.polynomials import Radical, RationalFunction
from exactpaths.polynomials.minors import ONE

LARGEST_VERTEX = Limit("largest vertex in a formula in n", 50)
# A guess must hold for so many values beyond those that fix it, and is given up at this order.
SPARE_VALUES, GUESSED_ORDER = 3, 8
_PRIME = 2**62 - 57


class Family(NamedTuple):
    """`order` bounds the recurrence of every minor that keeps or drops all further vertices.

    It comes from eliminating those vertices, as docs/formulas.md shows. For n vertices,
    `eigenvalues` gives the least and the greatest of the graph; so K is definite for every n on the
    open interval `always`. A symmetry takes any vertex to any other if it is `transitive`, and
    swaps any two but 0 if it is `exchangeable`.
    """

    smallest: int
    order: int
    eigenvalues: Callable[[Any], tuple[Any, Any]]
    always: tuple[Fraction, Fraction] | None
    transitive: bool = False
    exchangeable: bool = False


_HALVES = Fraction(-1, 2), Fraction(1, 2)
FAMILIES = {
    "path": Family(1, 2, lambda n: (-2 * cos(pi / (n + 1)), 2 * cos(pi / (n + 1))), _HALVES),
    "cycle": Family(3, 3, lambda n: (-2 * cos(pi * (n % 2) / n), 2), _HALVES, transitive=True),
    "star": Family(1, 2, lambda n: (-sqrt(n - 1), sqrt(n - 1)), None, exchangeable=True),
    "complete": Family(
        1, 2, lambda n: (-1, n - 1), (Fraction(-1), Fraction(0)), transitive=True, exchangeable=True
    ),
}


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
        self.rest = max([1, *self.fixed]) + 1 + self.family.exchangeable * _spare_vertices(term)
        self.every = (2 << self.rest) - 1
        self.guesses: dict[object, tuple[Sequence, tuple[int, ...], int]] = {}
        self.member, self.minor = cache(self._member), cache(self._minor)

    def _member(self, n: int) -> FormulaEvaluator:
        K, graph = symbolic_parts(family(self.name, n), "equal")
        return FormulaEvaluator(graph, MinorMatrix.of(K))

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
        residues: dict[tuple[int, ...], list[nmod]] = {masks: [] for masks in tried}
        for n in range(start, start + 2 * GUESSED_ORDER + SPARE_VALUES):
            value = self.member(n).value(term, assignment)
            for masks, values in list(tried.items()):
                square = prod((self.minor_at(n, mask, mask) for mask in masks), start=ONE)
                cleared = (value * Radical.of(value.region, ONE, square)).rational
                if cleared is None:
                    del tried[masks]
                    continue
                values.append(cleared)
                # Residues at one r show cheaply whether the search with r itself can succeed.
                sample = cleared([fmpq(1_000_003)])
                residues[masks].append(nmod(sample.p, _PRIME) / nmod(sample.q, _PRIME))
                if _settled(residues[masks]) and _settled(values):
                    times = " times its denominator" * bool(masks)
                    return Sequence(Recurrence.of(start, values), text(term) + times), masks, n
        raise Error(
            f"No linear recurrence in n of order up to {GUESSED_ORDER} was found for "
            f"{text(term)}; give n a value."
        )

    def _multipliers(self) -> Iterator[tuple[int, ...]]:
        yield from ((self.every,) * count for count in (0, 2, 4))
        yield from combinations_with_replacement([self.every ^ 1 << v for v in self.fixed[:4]], 2)


def _spare_vertices(term: Term) -> int:
    """One for each level of loops over vertices, and of determinants, which multiply scales."""
    own = term.op == "det" or any(arg.op == "vertices" for arg in term.args)
    return own + max(map(_spare_vertices, term.args), default=0)


def _settled(values: list[Any]) -> bool:
    return len(values) > SPARE_VALUES and 2 * len(shortest(values)) + SPARE_VALUES <= len(values)
