"""Rational functions, kept as products so that no greatest common divisor is ever needed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from math import prod
from typing import overload

from flint import fmpq, fmpq_mpoly, fmpz, fmpz_mpoly
from flint.utils.flint_exceptions import DomainError

from exactpaths.errors import DivisionByZero, Limit
from exactpaths.polynomials import guards
from exactpaths.polynomials.factors import Factor, ring

VARIABLES = Limit("number of symbols in a model", 2_000, "use equal entries or a smaller graph")

Powers = Mapping[Factor, int]
Polynomial = fmpz_mpoly | fmpz


def variables(count: int) -> list[RationalFunction]:
    """The variables of the ring that has `count`. Functions of different rings do not mix."""
    VARIABLES.check(count)
    return [RationalFunction(fmpq(1), {Factor(x, irreducible=True): 1}) for x in ring(count).gens()]


class RationalFunction:
    """`coefficient` × ∏ factor^exponent, with exponents of either sign. It mixes with rationals.

    Factors below the line are irreducible. Those above may be reducible until `factored` is
    called, but the test for zero, and so for equality, is always exact.
    """

    __slots__ = ("coefficient", "powers")

    def __init__(self, coefficient: fmpq, powers: Powers) -> None:
        self.coefficient = coefficient
        self.powers: Powers = powers if coefficient else {}

    @staticmethod
    def of(value: Operand | fmpz_mpoly) -> RationalFunction:
        if isinstance(value, RationalFunction):
            return value
        if not isinstance(value, fmpz_mpoly):
            return RationalFunction(fmpq(value.numerator, value.denominator), {})
        # FLINT's test for a constant, and its division by 1, each go through every term.
        if len(value) < 2 and value.is_constant():
            return RationalFunction(fmpq(value.leading_coefficient()), {})
        content = value.content()  # type: ignore[attr-defined]
        content = content if value.leading_coefficient() > 0 else -content
        primitive = value if content == 1 else value / content
        return RationalFunction(fmpq(content), {Factor(primitive): 1})

    @staticmethod
    def product(
        powers: Iterable[tuple[Factor, int]], coefficient: fmpq | fmpz | int = 1
    ) -> RationalFunction:
        merged: dict[Factor, int] = {}
        for factor, exponent in powers:
            merged[factor] = merged.get(factor, 0) + exponent
        return RationalFunction(fmpq(coefficient), {f: e for f, e in merged.items() if e})

    def factored(self) -> RationalFunction:
        """The same function in lowest terms, with irreducible factors."""
        parts = ((part, e * m) for f, e in self.powers.items() for part, m in f.parts.items())
        return self.product(parts, self.coefficient)

    @property
    def constant(self) -> fmpq | None:
        """The value, if it does not depend on the variables."""
        if sum(e * f.polynomial.total_degree() for f, e in self.powers.items()):
            return None
        return None if self.factored().powers else self.coefficient

    @property
    def variables(self) -> frozenset[int]:
        """The positions of the variables that it depends on."""
        return frozenset().union(*(factor.variables for factor in self.factored().powers))

    @property
    def terms(self) -> int:
        """The number of terms in all factors together."""
        return sum(len(factor.polynomial) for factor in self.powers)

    def denominator(self) -> RationalFunction:
        below = ((f, -e) for f, e in self.powers.items() if e < 0)
        return self.product(below, self.coefficient.q)

    def numerator(self) -> Polynomial:
        """What stands above the line, multiplied out."""
        return _expanded({f: e for f, e in self.powers.items() if e > 0}, self.coefficient.p)

    @overload
    def __call__(self, point: Sequence[fmpq]) -> fmpq: ...
    @overload
    def __call__(self, point: Point) -> fmpq | RationalFunction: ...
    def __call__(self, point: Point) -> fmpq | RationalFunction:
        """The value with an `fmpq`, or a rational function of any ring, for each variable."""
        value: fmpq | RationalFunction = self.coefficient
        for factor, exponent in self.powers.items():
            part = _evaluated(factor.polynomial, point)
            if exponent < 0 and not part:
                raise DivisionByZero("A denominator is zero at these values.")
            value = part**exponent * value
        return value

    def __bool__(self) -> bool:
        return bool(self.coefficient)

    def __eq__(self, other: object) -> bool:
        return not self - other if isinstance(other, Operand) else NotImplemented

    def __neg__(self) -> RationalFunction:
        return RationalFunction(-self.coefficient, self.powers)

    def __add__(self, other: Operand) -> RationalFunction:
        if not isinstance(other, Operand):
            return NotImplemented
        a, b = self, self.of(other)
        if not (a and b):
            return a or b
        if a.powers == b.powers:
            return RationalFunction(a.coefficient + b.coefficient, a.powers)
        common = {f: min(a.powers.get(f, 0), b.powers.get(f, 0)) for f in {**a.powers, **b.powers}}
        p, q = a.coefficient, b.coefficient
        left = _expanded({f: a.powers.get(f, 0) - e for f, e in common.items()}, p.p * q.q)
        right = _expanded({f: b.powers.get(f, 0) - e for f, e in common.items()}, q.p * p.q)
        total = left + right
        for factor in common if total else ():
            while common[factor] < 0 and (quotient := _quotient(total, factor)) is not None:
                total, common[factor] = quotient, common[factor] + 1
        return self.of(total) * self.product(common.items(), fmpq(1, p.q * q.q))

    def __sub__(self, other: Operand) -> RationalFunction:
        return self + -other

    def __rsub__(self, other: Operand) -> RationalFunction:
        return -self + other

    def __mul__(self, other: Operand) -> RationalFunction:
        if not isinstance(other, Operand):
            return NotImplemented
        other = self.of(other)
        powers = (*self.powers.items(), *other.powers.items())
        return self.product(powers, self.coefficient * other.coefficient)

    def __truediv__(self, other: Operand) -> RationalFunction:
        if not isinstance(other, Operand):
            return NotImplemented
        other = self.of(other)
        if not other:
            raise DivisionByZero("Division by zero.")
        # What cancels as it stands is never factored.
        quotient = self * RationalFunction(1 / other.coefficient, _scaled(other.powers, -1))
        below = self.product((f, e) for f, e in quotient.powers.items() if e < 0)
        above = ((f, e) for f, e in quotient.powers.items() if e > 0)
        return self.product(above, quotient.coefficient) * below.factored()

    def __rtruediv__(self, other: Operand) -> RationalFunction:
        return self.of(other) / self

    def __pow__(self, exponent: int) -> RationalFunction:
        if exponent < 0:
            return (1 / self) ** -exponent
        guards.check_size(1, 0, exponent * self.coefficient.height_bits())
        return self.product(_scaled(self.powers, exponent).items(), self.coefficient**exponent)

    __radd__, __rmul__ = __add__, __mul__

    def __repr__(self) -> str:
        parts = (f"({f.polynomial})**{e}" for f, e in self.powers.items())
        return "*".join([str(self.coefficient), *parts])


Operand = RationalFunction | int | Fraction | fmpz | fmpq
Point = Sequence[fmpq | RationalFunction]


def at_numbers(polynomial: fmpz_mpoly, point: Sequence[fmpq]) -> fmpq:
    if all(x.q == 1 for x in point):
        return fmpq(polynomial(*(x.p for x in point)))
    return fmpq_mpoly(polynomial)(*point)


def _evaluated(polynomial: fmpz_mpoly, point: Point) -> fmpq | RationalFunction:
    if len(numbers := [x for x in point if isinstance(x, fmpq)]) == len(point):
        return at_numbers(polynomial, numbers)
    # Over one common denominator, the terms add up as plain polynomials.
    powers, below = {}, RationalFunction.of(1)
    for v, degree in ((v, int(d)) for v, d in enumerate(polynomial.degrees()) if d):
        x = RationalFunction.of(point[v])
        p, q = x.numerator(), x.denominator()
        powers[v] = cache(partial(_homogeneous, p, q.numerator(), degree))
        below *= q**degree
    terms = (
        prod((power(exponents[v]) for v, power in powers.items()), start=coefficient)
        for exponents, coefficient in polynomial.terms()
    )
    # Each addition copies the total, so terms join it in batches.
    total: Polynomial = fmpz()
    while batch := list(islice(terms, 100)):
        total += sum(batch)
    return RationalFunction.of(total) / below


def _homogeneous(p: Polynomial, q: Polynomial, degree: int, exponent: int) -> Polynomial:
    return p ** int(exponent) * q ** int(degree - exponent)


def _scaled(powers: Powers, times: int) -> Powers:
    return {factor: times * exponent for factor, exponent in powers.items()}


def _expanded(powers: Powers, coefficient: fmpz) -> Polynomial:
    factors = sorted((f for f in powers if powers[f]), key=lambda f: len(f.polynomial))
    if not factors:
        return coefficient
    if len(factors) == 1 == powers[factors[0]]:
        return factors[0].polynomial * coefficient
    bits = coefficient.bit_length() + sum(powers[f] * f.bits for f in factors)
    result = factors[0].polynomial.context().constant(coefficient)
    for f in factors:
        result = guards.multiply(result, guards.power(f.polynomial, powers[f], bits), bits)
    return result


def _quotient(polynomial: Polynomial, factor: Factor) -> fmpz_mpoly | None:
    try:
        return polynomial / factor.polynomial
    except DomainError:
        return None
