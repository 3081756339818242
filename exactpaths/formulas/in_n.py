"""Formulas in n: solved from the recurrences of minors, then compared with direct computation."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import combinations
from math import prod
from string import ascii_lowercase

import sympy
from flint import fmpz_mpoly

from exactpaths.errors import Error, Limit
from exactpaths.formulas.families import SPARE_VALUES, Growing, Members, Sequence
from exactpaths.formulas.limits import limit
from exactpaths.formulas.recurrences import ClosedForms, DoesNotSplit
from exactpaths.formulas.report import FormulaInN, NamedSequence, n, r, t
from exactpaths.language import Term
from exactpaths.matrices.polynomials import Radical, RationalFunction, Region
from exactpaths.matrices.polynomials.factors import Factor
from exactpaths.matrices.polynomials.layout import Product, layout
from exactpaths.matrices.polynomials.minors import ONE, ZERO
from exactpaths.matrices.symbols import PRINTABLE_TERMS, Expression, Symbols, expression, terms

TERMS = Limit("number of terms in a formula in n", PRINTABLE_TERMS, "give n a value")


def formula_in_n(name: str, term: Term) -> FormulaInN:
    members = Members(name, term)
    forms, number, used = _solved(members, term)
    guessed_to = [last for *_, last in members.guesses.values()]
    last = max(guessed_to, default=members.rest + 2 * members.family.order + SPARE_VALUES)
    least = _least_n(members, term, forms, number, last)
    always = members.family.always
    if max(number.variables, default=0):
        closed, tends_to = _shown(number, forms), always and limit(number, forms, always)
        shown_limit = None if tends_to is None else _shown(tends_to, forms)
    else:
        member = members.member(last)
        closed = shown_limit = member.source.symbols.expression(member.number(term))
    in_sequences, sequences = _in_sequences(members, term, used)
    return FormulaInN(
        name,
        term,
        closed,
        forms.in_t,
        least,
        not guessed_to,
        last,
        in_sequences,
        sequences,
        shown_limit,
    )


def _solved(members: Members, term: Term) -> tuple[ClosedForms, Radical, list[Sequence]]:
    for in_t in (False, True):
        with suppress(DoesNotSplit):
            return _solved_in(ClosedForms(members.rest, in_t), members, term)
    raise Error("The recurrence of this term has no closed form in square roots; give n a value.")


def _solved_in(
    forms: ClosedForms, members: Members, term: Term
) -> tuple[ClosedForms, Radical, list[Sequence]]:
    region = Region({1: 1}, {0: 0}, partial(_dominant_sign, forms))

    def express(sequence: Sequence) -> RationalFunction:
        closed = forms.solve(sequence.recurrence)
        for base, power in zip(forms.bases, forms.powers, strict=False):
            if region.sign(base) == 1:
                region.add_positive(power)
        return closed

    symbols = Symbols(sympy.symbols(f"x:{2 + forms.MOST_BASES}"))
    evaluator = Growing(members, symbols, region, forms.lift, express)
    return forms, evaluator.number(term), evaluator.used


def _dominant_sign(forms: ClosedForms, factors: Iterable[Factor]) -> int | None:
    """The parameter and its m-th power lie between −1 and 1, so a large constant term decides."""
    small = {0, *(v for v, base in enumerate(forms.bases, 2) if base == forms.parameter)}
    signs = []
    for factor in factors:
        polynomial = factor.polynomial
        constant = polynomial(*[0] * polynomial.context().nvars())
        if not factor.variables <= small or 2 * abs(constant) < sum(map(abs, polynomial.coeffs())):
            return None
        signs.append(1 if constant > 0 else -1)
    return prod(signs)


def _least_n(members: Members, term: Term, forms: ClosedForms, number: Radical, last: int) -> int:
    """The least n from which the closed form equals the directly computed value, up to `last`."""
    least = last + 1
    for size in range(last, members.family.smallest - 1, -1):
        try:
            direct = members.member(size).number(term)
            equal = _equal(number, forms.point(size), direct, forms)
        except Error:
            # A formula is claimed only where the term is defined.
            if size > members.rest:
                continue
            break
        if not equal:
            if size > members.rest and not members.guesses:
                raise AssertionError(f"A proved formula fails at n = {size}; please report this.")
            break
        least = size
    if least > last:
        raise Error("No formula in n could be confirmed for this term; give n a value.")
    return least


def _equal(
    closed: Radical, point: list[RationalFunction], direct: Radical, forms: ClosedForms
) -> bool:
    """As functions of the parameter, with the roots' signs taken on each side of zero."""
    for side in (1, -1):
        near = Region(decide=partial(_sign_near_zero, side))
        parts = [(a(point), p(point)) for a, p in closed.terms]
        parts += [(-forms.lift(a), forms.lift(p)) for a, p in direct.terms]
        if sum((Radical.of(near, ONE.of(a), ONE.of(p)) for a, p in parts), Radical(near, [])):
            return False
    return True


def _sign_near_zero(side: int, factors: Iterable[Factor]) -> int:
    lowest = [list(factor.polynomial.terms())[-1] for factor in factors]
    return 1 if prod(c * side ** int(exponents[0]) for exponents, c in lowest) > 0 else -1


def _shown(number: Radical, forms: ClosedForms) -> Expression:
    parameter, m = t if forms.in_t else r, n - forms.offset
    plain = Symbols([parameter, *sympy.symbols(f"x:{1 + forms.MOST_BASES}")])
    bases = [plain.expression(Radical.of(number.region, base)) for base in forms.bases]

    def polynomial(p: fmpz_mpoly) -> Expression:
        parts = (
            int(c)
            * parameter ** int(k)
            * each
            * prod(b ** (int(e) * m) for b, e in zip(bases, powers, strict=False))
            for (k, degree, *powers), c in p.terms()
            for each in sympy.Add.make_args(sympy.expand(m ** int(degree)))
        )
        return sympy.Add(*parts)

    summands = [
        each._replace(plain=_compact(each.plain), root=_compact(each.root))
        for each in layout(number)
    ]
    TERMS.check(terms(summands))
    return sympy.powsimp(expression(summands, polynomial), deep=True, combine="exp")


def _compact(product: Product) -> Product:
    """With 1 − t²ⁿ for (1 − tⁿ)(1 + tⁿ): two factors are joined if that lengthens neither."""
    for i, j in combinations(range(len(product.powers)), 2):
        (a, exponent), (b, other) = product.powers[i], product.powers[j]
        if exponent == other and 1 < len(a) == len(b) < 6 and len(a * b) <= len(a):
            rest = [power for k, power in enumerate(product.powers) if k not in (i, j)]
            return _compact(product._replace(powers=[*rest, (a * b, exponent)]))
    return product


def _in_sequences(
    members: Members, term: Term, used: list[Sequence]
) -> tuple[Expression | None, list[NamedSequence]]:
    """The term with a name for each sequence, unless it needs more than names tell."""
    letters = [letter for letter in ascii_lowercase if letter not in "nrt"]
    names = letters if len(used) <= len(letters) else [f"a_{i}" for i in range(1, len(used) + 1)]
    named = [NamedSequence.of(name, sequence) for name, sequence in zip(names, used, strict=False)]
    symbols = Symbols([r, n - members.rest, *(sequence.function(n) for sequence in named)])
    parameter, _, *variables = symbols.variables

    def express(sequence: Sequence) -> RationalFunction:
        if sequence not in used:
            raise Error("Names alone do not decide the term.")
        return variables[used.index(sequence)] if sequence.recurrence.coefficients else ZERO

    region = Region({1: 1}, {0: 0})
    evaluator = Growing(members, symbols, region, lambda f: ONE.of(f([parameter])), express)
    try:
        formula = symbols.expression(evaluator.number(term))
    except Error:
        return None, named
    return formula, [sequence for sequence in named if formula.has(sequence.function)]
