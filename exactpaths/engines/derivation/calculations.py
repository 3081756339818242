"""A calculation of an argument: its unknowns, what each fact becomes, and the identities.

Each line says that a polynomial is positive, not negative, zero or not zero. Multiples of one
polynomial share a line, and a line that nothing needs is left out.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd

from exactpaths.engines.derivation.deductions import Deduction, every, left_side, needed
from exactpaths.engines.derivation.lines import Line, letter
from exactpaths.engines.derivation.unknowns import Unknowns, total
from exactpaths.kernel.arguments.algebra import UNIT, Algebra
from exactpaths.kernel.arguments.context import Context
from exactpaths.kernel.arguments.identities import Exclusion, Identity, signs_left
from exactpaths.kernel.arguments.polynomials import Polynomial
from exactpaths.kernel.arguments.steps import Calculate
from exactpaths.kernel.arguments.terms import (
    ANY_SIGN,
    NIL,
    POSITIVE,
    SIGNS,
    ZERO,
    Signs,
    make,
    stripped,
)
from exactpaths.language.syntax import NUMBER, Term

_RELATIONS = {signs: op for op, signs in SIGNS.items()}
_MOST_LINES = 40


@dataclass(frozen=True)
class _Sign:
    """The signs that a primitive polynomial may have, and the line that says so."""

    signs: Signs
    line: Deduction | None = None
    orientation: int = 1
    """The left side of the line is the polynomial times this."""
    is_general: bool = True
    """It holds of every definite matrix."""


_Known = dict[Polynomial, _Sign]


class Calculation:
    def __init__(self, step: Calculate, context: Context, shown: Callable[[Term], Term]) -> None:
        self.step, self.shown = step, shown
        self.algebra = Algebra(context, step.reference, step.vertices, step.standard)
        self._places = []
        for fact in step.facts:
            self.algebra.assume(fact)
            self._places.append(len(self.algebra.signs) - 1)
        self.unknowns = Unknowns(self.algebra, shown)

    def deductions(self, sources: Sequence[Sequence[Deduction]]) -> list[Deduction]:
        """They end in a contradiction. `sources` holds the lines that state each fact."""
        facts = dict(zip(self._places, zip(self.step.facts, sources, strict=True), strict=True))
        known: _Known = {UNIT: _Sign(POSITIVE, Deduction(is_silent=True))}
        given: list[Deduction] = []
        for place, (polynomial, signs) in enumerate(self.algebra.signs):
            fact, uses = facts.get(place, (None, ()))
            line = Deduction(uses=uses, rule="" if uses else _rule(signs))
            if fact is not None and not polynomial.terms and 0 not in signs:
                lines = self.reduction(stripped(fact)[0], "The two sides come to the same,")
                return [Deduction(uses=uses, opening=lines, closing=("so ", "", " is false."))]
            given += self._learn(known, polynomial, signs, line, is_general=not uses)
            if not uses and self.unknowns.is_about_a_size(polynomial):
                line.is_silent, line.rule = True, ""
        block = self._refuted(known, self.step.identities)
        wanted = needed([*given, *block])
        stating = [each for each in given if each in wanted and each.term is not None]
        if not self.step.identities and len(stating) > 1 and all(each.uses for each in stating):
            uses = [used for each in stating for used in each.uses]
            closing = ("Written out, ", "", " give one quantity signs that it cannot have at once.")
            return [Deduction(uses=uses, closing=closing)]
        if sum(each in wanted and not each.is_silent for each in every(block)) > _MOST_LINES:
            count = sum(each in wanted for each in every(block))
            words = (
                f" cannot all hold, by {count} polynomial identities that the certificate lists."
            )
            uses = [each for each in given if each in wanted]
            block = [Deduction(uses=uses, closing=("The facts ", "", words))]
        return self._with_legend([*given, *block])

    def _with_legend(self, block: list[Deduction]) -> list[Deduction]:
        wanted = needed(block)
        told = [each for each in every(block) if each in wanted and not each.is_silent]
        terms = [term for each in told for term in (each.term, each.identity) if term]
        lines = self.unknowns.legend(terms)
        if any(isinstance(part.value, Deduction) for term in terms for part in term.walk()):
            lines.append(Line(("In an identity, ", letter("[n]"), " is the left side of (n).")))
        return [Deduction(opening=lines, is_kept=True), *block]

    def has_equal_sides(self, comparison: Term) -> bool:
        return not self.algebra.value(make("-", *comparison.args)).constant

    def reduction(self, comparison: Term, conclusion: str) -> list[Line]:
        """What each quantity in a comparison is in terms of the unknowns, and its left side too."""

        def value(term: Term) -> Term:
            return self.unknowns.quotient(self.algebra.value(term))

        values = {each: value(each) for side in comparison.args for each in _quantities(side)}
        lines = [
            Line(_how(each, worth), make("==", self.shown(each), worth))
            for each, worth in values.items()
            if worth.args and worth != self.shown(each)
        ]
        lines = [Line("Then"), *lines] if lines else []
        lines += [Line(conclusion), Line("", value(comparison.args[0]))]
        return [*self.unknowns.legend(line.term for line in lines if line.term), *lines]

    def _learn(
        self, known: _Known, polynomial: Polynomial, signs: Signs, line: Deduction, is_general: bool
    ) -> list[Deduction]:
        """Narrow the signs of a polynomial, and if that is news let `line` say so."""
        factor, primitive = _primitive(polynomial)
        before = known.get(primitive, _Sign(ANY_SIGN))
        claimed = _times(factor, signs)
        if before.signs <= claimed:
            return []
        orientation = -1 if -1 in claimed and 1 not in claimed else 1
        if claimed:
            left = self.unknowns.polynomial(primitive, orientation)
            line.term = make(_RELATIONS[_times(orientation, claimed)], left, ZERO)
        line.is_silent = is_general and len(primitive.terms) == 1 and claimed == POSITIVE
        if line.is_silent:
            line.rule, line.uses = "", ()
        lines, both = [line], before.signs & claimed
        if both != claimed and before.line is not None:
            lines.append(Deduction(uses=[before.line, line], is_silent=True))
            is_general = is_general and before.is_general
        known[primitive] = _Sign(both, lines[-1], orientation, is_general)
        return lines

    def _refuted(self, known: _Known, steps: Sequence[Identity | Exclusion]) -> list[Deduction]:
        known, block = dict(known), []
        for step in steps:
            if not all(each.signs for each in known.values()):
                break
            if isinstance(step, Exclusion):
                block += self._excluded(known, step)
            else:
                block += self._solved(known, step)
        last = next(each.line for each in known.values() if not each.signs)
        assert last is not None
        if last.term is None and not last.is_silent:
            return block
        return [*block, Deduction(uses=[last], closing=("There is a contradiction in ", "", "."))]

    def _excluded(self, known: _Known, step: Exclusion) -> list[Deduction]:
        inside, supposition = dict(known), Deduction(role="supposed")
        possible = _signs(known, step.target)
        if not possible & step.excluded:
            return []
        supposed = self._learn(inside, step.target, possible & step.excluded, supposition, False)
        block = self._refuted(inside, step.by)
        if not supposed:
            known.update(inside)
            known[UNIT] = _Sign(frozenset(), block[-1])
            return block
        inner = [Deduction(closing=("Suppose that",)), *supposed, *block]
        line = Deduction(role="by contradiction", inner=inner)
        own = set(every(inner))
        outer = {used for each in needed(inner) & own for used in each.uses} - own
        general = {each.line for each in known.values() if each.is_general}
        if is_bound := _is_linear(step.target) and outer <= general:
            line = Deduction(rule="POS")
        return self._learn(known, step.target, ANY_SIGN - step.excluded, line, is_bound)

    def _solved(self, known: _Known, step: Identity) -> list[Deduction]:
        factors = {factor for _, powers in step.products for factor, _ in powers}
        signs = {factor: _signs(known, factor) for factor in (*factors, step.target)}
        left = signs_left(step.target, step.products, signs)
        if left == signs[step.target]:
            return []
        used = [known[p] for p in self._consulted(known, step) if p in known]
        line = Deduction(uses=[each.line for each in used if each.line is not None])
        is_general = all(each.is_general for each in used)
        if not left:
            line.closing = ("By ", "", ", the signs of the terms contradict this identity.")
            if not any(each.line and (each.line.term or each.line.uses) for each in used):
                line.closing = ("The signs of the terms contradict this identity.",)
            line.identity = self._identity(known, step)
            if line.identity is None:
                line.closing = ("There is a contradiction in ", "", ".")
            known[UNIT] = _Sign(frozenset(), line)
            return [line]
        if is_bound := is_general and _is_linear(step.target):
            line = Deduction(rule="POS")
        lines = self._learn(known, step.target, left, line, is_general)
        if not is_bound:
            line.identity = self._identity(known, step)
        return lines

    def _consulted(self, known: _Known, step: Identity) -> Iterator[Polynomial]:
        """The factors whose signs matter. Beside a factor that is zero, none does."""
        for _, powers in step.products:
            zeros = [factor for factor, _ in powers if _signs(known, factor) == NIL]
            yield from (_primitive(f)[1] for f in zeros[:1] or (factor for factor, _ in powers))
        yield _primitive(step.target)[1]

    def _identity(self, known: _Known, step: Identity) -> Term | None:
        """The products with the target on the left, the others on the right; None if trivial."""
        consulted, target = set(self._consulted(known, step)), _primitive(step.target)[1]
        if len(step.products) == 2 and all(
            len(factor.terms) == 1 for _, powers in step.products for factor, _ in powers
        ):
            return None
        sides: tuple[list[tuple[Fraction, list[Term]]], ...] = [], []
        for c, powers in step.products:
            factors, is_left = [], False
            for polynomial, power in powers:
                factor, primitive = _primitive(polynomial)
                sign = known.get(primitive, _Sign(ANY_SIGN))
                is_left = is_left or primitive == target != UNIT
                has_line = primitive in consulted and sign.line and not sign.line.is_silent
                if has_line and sign.line and sign.line.term and len(primitive.terms) > 1:
                    term, factor = left_side(sign.line), factor * sign.orientation
                else:
                    term = self.unknowns.polynomial(primitive)
                c *= factor**power
                factors += [self.unknowns.power(term, power)] if primitive != UNIT else []
            sides[not is_left].append((Fraction(c if is_left else -c), factors))
        left, right = sides
        if not left:
            left, right = [(-c, factors) for c, factors in right], []
        common = gcd(*(int(c) for c, _ in (*left, *right))) or 1
        common *= -1 if sum(c < 0 for c, _ in left) * 2 > len(left) else 1
        a, b = (total([(c / common, factors) for c, factors in side]) for side in (left, right))
        return None if a == b else make("==", a, b)


def _quantities(term: Term) -> Iterator[Term]:
    """What the arithmetic of a term is done on."""
    if not term.args or term.args[0].sort is not NUMBER:
        yield term
    else:
        for arg in term.args[:1] if term.op == "**" else term.args:
            yield from _quantities(arg)


def _how(quantity: Term, worth: Term) -> str:
    """Why a quantity has its value in terms of the unknowns."""
    if quantity.op in ("sum", "prod"):
        return "term by term"
    if quantity.op in ("det", "IF"):
        return "by MINOR"
    is_inverted = any(part.op == "inv" or part.value == "K" for part in quantity.walk())
    is_pivoted = any(part.op in ("+", "-") for part in worth.walk())
    return "by BLOCK" if is_inverted or is_pivoted else "by definition"


def _rule(signs: Signs) -> str:
    """Why a polynomial that stands for no fact has its signs."""
    return "POS" if len(signs) == 1 and signs != NIL else "definition"


def _times(factor: int, signs: Signs) -> Signs:
    return frozenset(s * ((factor > 0) - (factor < 0)) for s in signs)


def _primitive(polynomial: Polynomial) -> tuple[int, Polynomial]:
    """An integer and a polynomial with that product. All multiples of one give the same."""
    terms = polynomial.terms
    if not terms:
        return 1, polynomial
    factor = gcd(*terms.values()) * (1 if terms[min(terms)] > 0 else -1)
    return factor, Polynomial({m: c // factor for m, c in terms.items()}, polynomial.degree)


def _signs(known: _Known, polynomial: Polynomial) -> Signs:
    factor, primitive = _primitive(polynomial)
    return _times(factor, known[primitive].signs) if primitive in known else ANY_SIGN


def _is_linear(polynomial: Polynomial) -> bool:
    """Whether it is a constant plus a multiple of one unknown, such as 1 − r."""
    powers = [power for _, monomial in polynomial for _, power in monomial]
    return powers == [1]
