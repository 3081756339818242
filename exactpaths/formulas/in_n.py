"""Formulas in n: solved from the recurrences of minors, then compared with direct computation."""

from __future__ import annotations

from contextlib import suppress
from string import ascii_lowercase

import sympy

from exactpaths.errors import Error
from exactpaths.formulas.closed_forms import ClosedForms, DoesNotSplit, n, r
from exactpaths.formulas.families import SPARE_VALUES, Members, Sequence
from exactpaths.formulas.growing import Growing
from exactpaths.formulas.limits import limit
from exactpaths.formulas.report import FormulaInN, NamedSequence
from exactpaths.language import Term, Undefined
from exactpaths.matrices.symbols import Expression, Symbols
from exactpaths.polynomials import Radical, RationalFunction, Region, variables
from exactpaths.polynomials.line import between
from exactpaths.polynomials.minors import ONE, ZERO


def formula_in_n(name: str, term: Term) -> FormulaInN:
    members = Members(name, term)
    forms, number, used = _solved(members, term)
    guessed_to = [last for *_, last in members.guesses.values()]
    last = max(guessed_to, default=members.rest + 2 * members.family.order + SPARE_VALUES)
    least = _least_n(members, term, forms, number, last)
    if max(number.variables, default=0):
        closed, always = forms.shown(number), members.family.always
        tends_to = None if always is None else limit(number, forms, always)
        shown_limit = None if tends_to is None else forms.shown(tends_to)
    elif not forms.in_t:
        closed = shown_limit = forms.shown(number)
    else:
        # It reads better in r, as any one graph gives it; each is definite for |t| < 1.
        member = members.member(last)
        closed = shown_limit = member.source.symbols.expression(member.number(term))
    in_sequences, sequences = _Names(members, used).named(term)
    return FormulaInN(
        family=name,
        term=term,
        closed_form=closed,
        in_t=forms.in_t,
        least_n=least,
        proved=not guessed_to,
        confirmed_to=last,
        in_sequences=in_sequences,
        recurrences=sequences,
        closed_limit=shown_limit,
    )


def _solved(members: Members, term: Term) -> tuple[ClosedForms, Radical, list[Sequence]]:
    for in_t in (False, True):
        forms = ClosedForms(members.rest, in_t)
        evaluator = Growing(members, forms)
        with suppress(DoesNotSplit):
            return forms, evaluator.number(term), evaluator.used
    raise Error("The recurrence of this term has no closed form in square roots; give n a value.")


def _least_n(members: Members, term: Term, forms: ClosedForms, number: Radical, last: int) -> int:
    """The least n from which the closed form equals the directly computed value, up to `last`."""
    least = last + 1
    for size in range(last, members.family.smallest - 1, -1):
        try:
            direct = members.member(size).value(term, {})
            equal = _equal(number, size, direct, forms)
        except (Undefined, Error) as cause:
            # A formula is claimed only where the term is defined.
            if size <= members.rest:
                break
            if isinstance(cause, Undefined):
                continue
            raise
        if not equal:
            if size > members.rest and not members.guesses:
                raise AssertionError(f"A proved formula fails at n = {size}; please report this.")
            break
        least = size
    if least > last:
        raise Error("No formula in n could be confirmed for this term; give n a value.")
    return least


def _equal(closed: Radical, size: int, direct: Radical, forms: ClosedForms) -> bool:
    """As functions of the parameter, wherever the formula is claimed for this n."""
    [x] = variables(1)
    alone = [x] * len(forms.symbols.atoms)
    point, r_of_x = [ONE.of(each(alone)) for each in forms.point(size)], [forms.r(alone)]
    region = between(x, -1, 1) if forms.in_t else direct.region
    parts = [(a(point), p(point)) for a, p in closed.terms]
    parts += [(-a(r_of_x), p(r_of_x)) for a, p in direct.terms]
    numbers = (Radical.of(region, ONE.of(a), ONE.of(p)) for a, p in parts)
    return not sum(numbers, Radical(region, []))


class _Names:
    """A name such as a(n) for each sequence."""

    def __init__(self, members: Members, used: list[Sequence]) -> None:
        self._members, self._used = members, used
        self.symbols = Symbols([r, n - members.rest, *(sympy.Dummy() for _ in used)])
        self.region = Region({1: 1}, {0: 0})

    def named(self, term: Term) -> tuple[Expression | None, list[NamedSequence]]:
        """The term in the sequences that it keeps; None if it needs more, such as a sign."""
        left, formula = dict(zip(self.symbols.atoms[2:], self._used, strict=True)), None
        with suppress(Error):
            formula = self.symbols.expression(Growing(self._members, self).number(term))
            left = {atom: sequence for atom, sequence in left.items() if formula.has(atom)}
        letters = [letter for letter in ascii_lowercase if letter not in "nrt"]
        names = letters if len(left) <= len(letters) else [f"a_{i}" for i in range(len(left))]
        sequences = list(map(NamedSequence.of, names, left.values()))
        calls = {atom: each.function(n) for atom, each in zip(left, sequences, strict=True)}
        return None if formula is None else formula.xreplace(calls), sequences

    def lift(self, function: RationalFunction) -> RationalFunction:
        return ONE.of(function(self.symbols.variables[:1]))

    def express(self, sequence: Sequence) -> RationalFunction:
        if sequence not in self._used:
            raise Error("This sequence has no name.")
        name = self.symbols.variables[2 + self._used.index(sequence)]
        return name if sequence.recurrence.coefficients else ZERO

    def exponential(self, base: RationalFunction) -> RationalFunction:
        if base != 1:
            raise Error("An n-th power has no name.")
        return ONE
