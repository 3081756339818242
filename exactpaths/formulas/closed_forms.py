"""The solutions of recurrences, as rational functions of a parameter, n and some n-th powers."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations
from math import prod

import sympy
from flint import fmpz_mpoly

from exactpaths.errors import Limit
from exactpaths.formulas.families import Sequence
from exactpaths.formulas.recurrences import Recurrence
from exactpaths.language import Arithmetic
from exactpaths.matrices.symbols import Expression, Symbols, expression, terms
from exactpaths.polynomials import Radical, RationalFunction, Region
from exactpaths.polynomials.factors import Factor
from exactpaths.polynomials.layout import Product, layout, oriented
from exactpaths.polynomials.minors import ONE, ZERO

TERMS = Limit("number of terms in a formula in n", 2_000, "give n a value")
BASES = Limit("number of different n-th powers in a formula", 20, "give n a value")

n, r, t = sympy.symbols("n r t")


class DoesNotSplit(Exception):
    """A characteristic root is not a rational function of the parameter."""


class ClosedForms:
    """The variables are the parameter, m = n − `offset`, and base^m for each of the `bases`.

    The parameter is r, or else t between −1 and 1 with r = t/(1 + t²), in which the roots of
    x² − x + r² are rational.
    """

    def __init__(self, offset: int, in_t: bool) -> None:
        self.offset, self.in_t = offset, in_t
        self.symbols = Symbols(sympy.symbols(f"x:{2 + BASES.most}"))
        self.parameter, self.m, *self.powers = self.symbols.variables
        self.r = self.parameter / (1 + self.parameter**2) if in_t else self.parameter
        self.region = Region({1: 1}, {0: 0}, self._dominant_sign)
        self.bases: list[RationalFunction] = []

    def lift(self, function: RationalFunction) -> RationalFunction:
        return ONE.of(function([self.r]))

    def express(self, sequence: Sequence) -> RationalFunction:
        recurrence = sequence.recurrence
        basis = [(root, k) for root, times in self._roots(recurrence) for k in range(times)]
        rows = [
            [*(root**m * m**k for root, k in basis), self.lift(value)]
            for m, value in enumerate(recurrence.initial, recurrence.start - self.offset)
        ]
        # Elimination leaves in the corner the combination that has the initial values.
        rows.append([*(-self.exponential(root) * self.m**k for root, k in basis), ZERO])
        closed: RationalFunction = Arithmetic().schur(rows, len(basis))[0][0]
        return closed

    def _roots(self, recurrence: Recurrence) -> list[tuple[RationalFunction, int]]:
        x, characteristic = self.m, ONE
        for coefficient in recurrence.coefficients:
            characteristic = characteristic * x - self.lift(coefficient)
        roots = []
        for factor, multiplicity in characteristic.factored().powers.items():
            if (degree := factor.polynomial.degrees()[1]) > 1:
                raise DoesNotSplit
            if degree:
                slope = ONE.of(factor.polynomial.derivative(1))
                roots.append((x - ONE.of(factor.polynomial) / slope, multiplicity))
        return roots

    def exponential(self, base: RationalFunction) -> RationalFunction:
        number, parts = oriented(base.factored(), {})
        powers = (self._power(ONE.of(part)) ** exponent for part, exponent in parts)
        return prod(powers, start=ONE if number == 1 else self._power(ONE.of(number)))

    def _power(self, base: RationalFunction) -> RationalFunction:
        if base not in self.bases:
            BASES.check(len(self.bases) + 1)
            if base.variables <= {0} and self.region.sign(base) == 1:
                self.region.add_positive(self.powers[len(self.bases)])
            self.bases.append(base)
        return self.powers[self.bases.index(base)]

    def _dominant_sign(self, factors: Iterable[Factor]) -> int | None:
        """The parameter and its m-th power lie between −1 and 1, so a large constant decides."""
        small = {0, *(v for v, base in enumerate(self.bases, 2) if base == self.parameter)}
        sign = 1
        for factor in factors:
            constant = factor.polynomial(*[0] * len(self.symbols.atoms))
            whole = sum(map(abs, factor.polynomial.coeffs()))
            if not factor.variables <= small or 2 * abs(constant) < whole:
                return None
            sign *= 1 if constant > 0 else -1
        return sign

    def point(self, size: int) -> list[RationalFunction]:
        """The variables at n = size."""
        m = size - self.offset
        point = [self.parameter, ONE * m, *[ONE] * BASES.most]
        for v, base in enumerate(self.bases, 2):
            point[v] = ONE.of(base(point)) ** m
        return point

    def shown(self, number: Radical) -> Expression:
        """In n, and r or t."""
        summands = [
            each._replace(plain=_compact(each.plain), root=_compact(each.root))
            for each in layout(number)
        ]
        TERMS.check(terms(summands))
        return sympy.powsimp(expression(summands, self._polynomial), deep=True, combine="exp")

    def _polynomial(self, polynomial: fmpz_mpoly) -> Expression:
        m, parts = n - self.offset, []
        for (k, degree, *powers), coefficient in polynomial.terms():
            part = int(coefficient) * (t if self.in_t else r) ** int(k)
            for base, e in zip(self.bases, powers, strict=False):
                part *= self.shown(Radical.of(self.region, base)) ** (int(e) * m) if e else 1
            parts += [part * each for each in sympy.Add.make_args(sympy.expand(m ** int(degree)))]
        return sympy.Add(*parts)


def _compact(product: Product) -> Product:
    """With 1 − t²ⁿ for (1 − tⁿ)(1 + tⁿ): two factors are joined if that lengthens neither."""
    for i, j in combinations(range(len(product.powers)), 2):
        (a, exponent), (b, other) = product.powers[i], product.powers[j]
        if exponent == other and 1 < len(a) == len(b) < 6 and len(a * b) <= len(a):
            rest = [power for k, power in enumerate(product.powers) if k not in (i, j)]
            return _compact(product._replace(powers=[*rest, (a * b, exponent)]))
    return product
