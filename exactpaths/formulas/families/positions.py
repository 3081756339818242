"""Symbolic positions, the stretches of unnamed vertices between them, and coordinates for these.

Positions and lengths are *counts*: SymPy expressions that are linear, with whole coefficients.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from math import gcd
from typing import NamedTuple

import sympy

from exactpaths.errors import Error, Limit, quoted
from exactpaths.graphs.families import GraphFamily
from exactpaths.language import Term, text
from exactpaths.matrices.symbols import Expression

LARGEST_VERTEX = Limit("largest number in a vertex of a formula in n", 50)
LETTERS = Limit("number of letters for sizes and positions in a formula in n", 4)

Count = Expression
Counts = Mapping[Expression, Count]

_OPERATIONS: dict[str, Callable[..., Count]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "neg": operator.neg,
}


def linear_part(count: Count) -> dict[Expression, int]:
    return {y: int(a) for y, a in count.as_coefficients_dict().items() if y != 1}


def constant_part(count: Count) -> int:
    return int(count.as_coeff_Add()[0])


def substituted(count: Count, values: Counts) -> Count:
    return sympy.sympify(count.xreplace(values), strict=True)


def count_of(term: Term) -> Count | None:
    """The value of a term such as `2*n - 1`; None if it is not a count."""
    if term.op == "letter":
        return sympy.Symbol(term.value)
    if term.op == "number":
        return sympy.Integer(int(term.value)) if term.value.denominator == 1 else None
    if term.op not in _OPERATIONS or None in (args := [count_of(arg) for arg in term.args]):
        return None
    count = _OPERATIONS[term.op](*args)
    return count if all(y.is_Symbol for y in linear_part(count)) else None


def positions_in(term: Term) -> list[Count]:
    """The vertices that a term names."""
    found = []
    for each in term.walk():
        if each.op == "vertex":
            if not (str(each.value).isascii() and str(each.value).isdigit()):
                raise Error(f"The vertices are 0, 1, ..., and {quoted(each.value)} is none.")
            found.append(sympy.Integer(int(each.value)))
        elif each.op == "position":
            if (count := count_of(each.args[0])) is None:
                raise Error(f"The position {text(each)} is not linear, as 2*n - k - 1 is.")
            found.append(count)
    numbers = (abs(int(a)) for count in found for a in count.as_coefficients_dict().values())
    LARGEST_VERTEX.check(max(numbers, default=0))
    return found


class Stretch(NamedTuple):
    """Consecutive pieces of one part, none of which holds a named vertex."""

    part: int
    start: Count
    length: Count


def stretches(
    family: GraphFamily, positions: Sequence[Count], letters: Counts, point: Counts
) -> Iterator[Stretch]:
    """With counts for the `letters`, and the positions in the order that they have at `point`."""

    def number(count: Count) -> int:
        return int(substituted(count, point))

    left = {substituted(position, letters): position for position in positions}
    first = sympy.Integer(0)
    lengths = family.lengths({str(letter): count for letter, count in letters.items()})
    for p, (part, length) in enumerate(zip(family.parts, map(sympy.S, lengths), strict=True)):
        pieces = set()
        for position in list(left):
            if 0 <= (place := number(position - first)) < number(length) * part.rows:
                row = place % part.rows if part.by_piece else place // number(length)
                piece = position - first - part.place(length, 0, row)
                piece = piece / part.rows if part.by_piece else piece
                if not all(a.is_Integer for a in piece.as_coefficients_dict().values()):
                    raise Error(f"The column of {left[position]} varies; write {part.rows}*k.")
                pieces.add(piece)
                del left[position]
        ends = [sympy.Integer(-1), *sorted(pieces, key=number), length]
        yield from (Stretch(p, a + 1, b - a - 1) for a, b in pairwise(ends))
        first += length * part.rows
    if left:
        raise Error(f"There is no vertex {next(iter(left.values()))} in this family.")


@dataclass(frozen=True)
class Coordinates:
    """Counts such as k − 3 and n − k − 3, which range over 0, 1, 2, ... independently.

    Wherever none is negative, the positions keep one order and the stretches are long enough.
    """

    meanings: Counts
    """Each coordinate in terms of the letters."""
    letters: Counts
    """Each letter in terms of the coordinates."""

    @staticmethod
    def of(family: GraphFamily, term: Term, shortest: int) -> Coordinates:
        """Those in which each stretch that can grow has at least `shortest` pieces."""
        sizes = list(map(sympy.Symbol, family.letters))
        written = {sympy.Symbol(each.value) for each in term.walk() if each.op == "letter"}
        letters = sorted(written.difference(sizes), key=str) + sizes
        if taken := written.intersection(sympy.symbols("r s t")):
            raise Error(
                f"The letter {min(map(str, taken))} stands for an entry; call a position i, j or k."
            )
        LETTERS.check(len(letters))
        # Letters are taken to rise in this order, and to lie far apart.
        far = {letter: sympy.Integer(10**4) ** (i + 1) for i, letter in enumerate(letters)}
        found = stretches(family, positions_in(term), {x: x for x in letters}, far)
        lengths = [stretch.length for stretch in found if stretch.length.free_symbols]
        forms, in_forms = _basis(letters, lengths)
        least = dict.fromkeys(forms, 0)
        for length in sorted((x.xreplace(in_forms) for x in lengths), key=sympy.count_ops):
            y, step = min(linear_part(length).items(), key=str)
            least[y] += max(0, -(int(substituted(length, least) - shortest) // step))
        shifted = {y: y + least[y] for y in forms}
        return Coordinates(
            {y: form - least[y] for y, form in forms.items()},
            {letter: count.xreplace(shifted) for letter, count in in_forms.items()},
        )

    def at(self, values: Mapping[Expression, int]) -> Counts:
        """The letters, with numbers for some of the coordinates."""
        return {letter: substituted(count, values) for letter, count in self.letters.items()}


def _basis(letters: list[Expression], lengths: list[Count]) -> tuple[Counts, Counts]:
    """Linear forms of which every length is a sum, up to a constant; and the letters in them."""
    directions = [(x - constant_part(x)) / gcd(*linear_part(x).values()) for x in lengths]
    ys = sympy.symbols(f"y:{len(letters)}", cls=sympy.Dummy)
    for forms in combinations(dict.fromkeys(directions + letters), len(letters)):
        matrix = sympy.Matrix([[form.coeff(letter) for letter in letters] for form in forms])
        if abs(matrix.det()) == 1:
            in_forms = dict(
                zip(letters, matrix.adjugate() * matrix.det() * sympy.Matrix(ys), strict=True)
            )
            if all(a > 0 for x in lengths for a in linear_part(x.xreplace(in_forms)).values()):
                return dict(zip(ys, forms, strict=True)), in_forms
    raise Error("These positions cannot all move freely; give a letter a value, or use n.")
