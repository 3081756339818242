"""Sums and products in a normal form.

Named vertices are split off a range. What is left of a sum is multiplied out, and the factors that
are the same for every element go in front. What is left of a product is taken factor by factor. A
loop that cannot be taken apart further is wrapped in the operation `whole`.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from exactpaths.kernel.arguments.context import Context
from exactpaths.kernel.arguments.definitions import block, conditional, unfolded
from exactpaths.kernel.arguments.terms import (
    ONE,
    POSITIVE,
    ZERO,
    constant,
    joined,
    make,
    number,
    plain_signs,
    stripped,
)
from exactpaths.language.substitution import substitute
from exactpaths.language.syntax import VERTEX, Term, name, visited

# A rational times powers of terms, by their keys. Only a positive term has a fractional power.
Monomial = tuple[Fraction, dict[Hashable, tuple[Term, Fraction]]]
_HALF, _HIGHEST_POWER = Fraction(1, 2), 8


@dataclass(frozen=True)
class Loops:
    context: Context
    reference: Term
    vertices: Sequence[Term]
    """The vertices to split off, which are all different."""

    def expanded(self, loop: Term) -> Term:
        """A term that equals a sum or a product."""
        parts: list[Term] = []
        if loop.args[0].op == "vertices":
            parts, loop = self._split(_with_narrowest_range(loop))
            if not self.context.venn.region(loop.args[0].args[0]):
                return joined(*_combining(loop, parts))
        over = loop.args[0]
        element = self.context.generic(over)
        inside, body, only = self.context.entering(loop, element)
        names = inside.words - self.context.words
        inner = replace(self, context=inside.assuming(only))

        def over_the_rest(term: Term) -> Term:
            args = (replace(over, value=tuple(each.value for each in element)), term, *only)
            if over.op == "paths":
                plain = {element[0].value: name("pi"), visited(*element).value: name("P")}
                args = (over, *(substitute(part, plain) for part in args[1:]))
            return make("whole", replace(loop, args=args))

        if loop.op == "prod":
            c, factors = inner.single(body)
            powers = [(number(c), Fraction(1))] if c != 1 else []
            parts += [_raised(over_the_rest(f), k) for f, k in (*powers, *factors.values())]
            return joined(*_combining(loop, parts))
        for c, factors in inner.monomials(body):
            fixed, varying = [number(c)], list[Term]()
            for factor, power in factors.values():
                is_fixed = factor.free.isdisjoint(names) and self._is_free_standing(factor, power)
                (fixed if is_fixed else varying).append(_raised(factor, power))
            parts.append(joined("*", [*fixed, over_the_rest(joined("*", varying, ONE))], ONE))
        return joined(*_combining(loop, parts))

    def _is_free_standing(self, factor: Term, power: Fraction) -> bool:
        """Whether a factor of a body has a value even if the range is empty."""
        is_safe = power > 0 or plain_signs(factor) == POSITIVE
        return is_safe and self.context.is_defined(factor)

    def _split(self, loop: Term) -> tuple[list[Term], Term]:
        """The terms at the named vertices, and the loop over the others."""
        over, body, *only = loop.args
        [word], [S] = over.value, over.args
        parts, taken = [], []
        for v in self.vertices:
            tests = [substitute(test, {word: v}) for test in only]
            if not self.context.holds(make("in", v, S)):
                continue
            if all(map(self.context.holds, tests)):
                parts.append(substitute(body, {word: v}))
            elif not self.context.holds(tests[0], False):
                continue
            taken.append(v)
        rest = replace(over, args=(make("without", S, make("set", *taken)),))
        return parts, replace(loop, args=(rest, body, *only))

    def single(self, term: Term) -> Monomial:
        """A term as one monomial, if need be with itself as the only factor."""
        found = replace(self, vertices=()).monomials(term)
        return found[0] if len(found) == 1 else self._factor(term)

    def monomials(self, term: Term) -> list[Monomial]:
        """A term as a sum of monomials."""
        self.context.sets.budget.charge(100)
        if (value := constant(term)) is not None:
            return [(value, {})]
        match term.op, term.args:
            case "+", (a, b):
                return self.monomials(a) + self.monomials(b)
            case "-", (a, b):
                return self.monomials(a) + self.monomials(make("neg", b))
            case "neg", (a,):
                return [(-c, factors) for c, factors in self.monomials(a)]
            case "*", (a, b):
                return self._products(self.monomials(a), self.monomials(b))
            case "/", (a, b):
                return self._products(self.monomials(a), [_power(self.single(b), Fraction(-1))])
            case "**", (a, b) if (power := constant(b)) and power.denominator == 1:
                if power < 0 and -power <= _HIGHEST_POWER:
                    return [_power(self.single(a), power)]
                if 0 < power <= _HIGHEST_POWER:
                    return self.monomials(joined("*", [a] * int(power), ONE))
            case "sqrt", (a,):
                c, factors = self.single(a)
                if c == 1 and all(plain_signs(f) == POSITIVE for f, _ in factors.values()):
                    return [_power((c, factors), _HALF)]
            case "abs", (a,):
                c, factors = self.single(a)
                sizes: list[Monomial] = [(abs(c), {})]
                for factor, power in factors.values():
                    is_own_size = plain_signs(factor) == POSITIVE or factor.op == "abs"
                    size = self._factor(factor if is_own_size else make("abs", factor))
                    sizes = self._products(sizes, [_power(size, power)])
                return sizes
            case "sum" | "prod", _:
                return self.monomials(self.expanded(term))
            case _:
                simpler = self._pivoted(unfolded(term, self.context, self.reference))
                if simpler != term:
                    return self.monomials(simpler)
        return [self._factor(term)]

    def _pivoted(self, term: Term) -> Term:
        """A covariance at the element of a loop, with one named vertex fewer given."""
        if term.op != "entry" or term.args[0].op != "given":
            return term
        _, u, v = term.args
        given = block(term.args[0], self.reference).given
        if _varies(given) or not (_varies(u) or _varies(v)):
            return term
        for z in self.vertices:
            # Where the facts contradict each other, z is nowhere and would be in every set.
            if self.context.holds(make("in", z, given)) and self.context.venn.region(z):
                rest = make("without", given, make("set", z))
                uv, uz, vz, zz = (
                    conditional(self.reference, *pair, rest)
                    for pair in ((u, v), (u, z), (v, z), (z, z))
                )
                return make("-", uv, make("/", make("*", uz, vz), zz))
        return term

    def _factor(self, term: Term) -> Monomial:
        return Fraction(1), {self.context.venn.key(term): (term, Fraction(1))}

    def _products(self, left: list[Monomial], right: list[Monomial]) -> list[Monomial]:
        self.context.sets.budget.charge(10 * len(left) * len(right))
        products = []
        for a, ours in left:
            for b, theirs in right:
                factors = dict(ours)
                for key, (factor, power) in theirs.items():
                    factors[key] = factor, power + ours.get(key, (factor, 0))[1]
                products.append((a * b, {key: each for key, each in factors.items() if each[1]}))
        return products


def _combining(loop: Term, parts: list[Term]) -> tuple[str, list[Term], Term]:
    return ("+", parts, ZERO) if loop.op == "sum" else ("*", parts, ONE)


def _varies(term: Term) -> bool:
    return any("'" in word for word in term.free)


def _power(monomial: Monomial, exponent: Fraction) -> Monomial:
    """A fractional exponent is only for the coefficient 1."""
    c, factors = monomial
    raised = {key: (factor, power * exponent) for key, (factor, power) in factors.items()}
    return c**exponent.numerator, raised


def _raised(factor: Term, power: Fraction) -> Term:
    if power.denominator > 1:
        return _raised(make("sqrt", factor), 2 * power)
    return factor if power == 1 else make("**", factor, number(power))


def _with_narrowest_range(loop: Term) -> Term:
    """A filter such as `v != x` or `v in A` becomes part of the range."""
    over, body, *only = loop.args
    [word], [S] = over.value, over.args
    kept = []
    for test in only[0].conjuncts() if only else ():
        term, truth = stripped(test)
        others = [arg for arg in term.args if word not in arg.free]
        is_plain = len(others) == 1 and name(word).value in [arg.value for arg in term.args]
        if is_plain and term.op in ("in", "==", "!=") and term.args[0].sort is VERTEX:
            named = make("set", *others) if others[0].sort is VERTEX else others[0]
            S = make("&" if truth == (term.op != "!=") else "without", S, named)
        else:
            kept.append(test)
    only = [make("and", *kept)] if kept[1:] else kept
    return replace(loop, args=(replace(over, args=(S,)), body, *only))
