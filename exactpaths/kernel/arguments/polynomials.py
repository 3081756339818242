"""Polynomials with integer coefficients in numbered unknowns, and quotients of their products."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import gcd

from exactpaths.budget import Budget
from exactpaths.errors import Limit

# A monomial is one integer, with this many bits for the exponent of each unknown.
_BITS = 16
DEGREE = Limit("degree of a polynomial in a proof", 10_000)
Powers = list[tuple[int, int]]


class Polynomial:
    def __init__(self, terms: Mapping[int, int], degree: int) -> None:
        """`degree` bounds every exponent, so that none can spill into the next."""
        DEGREE.check(degree)
        self.terms, self.degree = {m: c for m, c in terms.items() if c}, degree
        self._hash = hash(frozenset(self.terms.items()))

    @staticmethod
    def of(terms: Iterable[tuple[int, Powers]]) -> Polynomial:
        """From each coefficient, with the unknowns of its monomial and their exponents."""
        total: dict[int, int] = {}
        degree = 0
        for c, powers in terms:
            monomial = sum(power << _BITS * unknown for unknown, power in powers)
            total[monomial] = total.get(monomial, 0) + c
            degree = max(degree, sum(power for _, power in powers))
        return Polynomial(total, degree)

    def __iter__(self) -> Iterator[tuple[int, Powers]]:
        for monomial, c in sorted(self.terms.items()):
            count = -(-monomial.bit_length() // _BITS)
            powers = ((i, monomial >> _BITS * i & (1 << _BITS) - 1) for i in range(count))
            yield c, [(unknown, power) for unknown, power in powers if power]

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms


def unknown(i: int) -> Polynomial:
    return Polynomial.of([(1, [(i, 1)])])


# An integer, and the polynomials that it multiplies, each with its exponent.
Product = tuple[int, Iterable[tuple[Polynomial, int]]]


def expand(products: Iterable[Product], budget: Budget) -> Polynomial:
    """The sum of products, multiplied out."""
    total: dict[int, int] = {}
    highest = 0
    for c, factors in products:
        terms, degree = {0: c}, 0
        for factor, power in sorted(factors, key=lambda each: len(each[0].terms)):
            degree += max(1, factor.degree) * power
            DEGREE.check(degree)
            for _ in range(power):
                terms = _times(terms, factor.terms, budget)
        for monomial, c in terms.items():
            total[monomial] = total.get(monomial, 0) + c
        highest = max(highest, degree)
    # Whoever gets the result reads each exponent of each term.
    budget.charge(len(total) * (2 + max(total, default=0).bit_length() / _BITS / 2))
    return Polynomial(total, highest)


def _times(one: dict[int, int], other: dict[int, int], budget: Budget) -> dict[int, int]:
    words = [
        1 + max(map(abs, each.values()), default=0).bit_length() // 500 for each in (one, other)
    ]
    budget.charge(1 + len(one) * len(other) * words[0] * words[1] / 4)
    product: dict[int, int] = {}
    for m, a in one.items():
        for n, b in other.items():
            product[m + n] = product.get(m + n, 0) + a * b
    return product


@dataclass(frozen=True)
class Quotient:
    """A rational times powers of polynomials. Those with a negative power are not zero."""

    constant: Fraction = Fraction(1)
    powers: Mapping[Polynomial, int] = field(default_factory=dict)

    @staticmethod
    def of(polynomial: Polynomial) -> Quotient:
        """With the integer and the unknowns that divide every term taken out."""
        terms = [(c, dict(powers)) for c, powers in polynomial]
        if not terms:
            return Quotient(Fraction(0))
        content = gcd(*(c for c, _ in terms)) * (1 if terms[0][0] > 0 else -1)
        shared = {i: min(powers.get(i, 0) for _, powers in terms) for i in terms[0][1]}
        rest = Polynomial.of(
            (c // content, [(i, power - shared.get(i, 0)) for i, power in powers.items()])
            for c, powers in terms
        )
        factors = {unknown(i): power for i, power in shared.items() if power}
        return Quotient(Fraction(content), factors | ({rest: 1} if len(terms) > 1 else {}))

    def __mul__(self, other: Quotient) -> Quotient:
        powers = dict(self.powers)
        for factor, power in other.powers.items():
            powers[factor] = powers.get(factor, 0) + power
        return Quotient(self.constant * other.constant, {f: k for f, k in powers.items() if k})

    def __pow__(self, exponent: int) -> Quotient:
        powers = {factor: power * exponent for factor, power in self.powers.items() if exponent}
        return Quotient(self.constant**exponent, powers)

    def __neg__(self) -> Quotient:
        return Quotient(-self.constant, self.powers)

    def plus(self, other: Quotient, budget: Budget) -> Quotient:
        if not self.constant or not other.constant:
            return self if self.constant else other
        factors = {**self.powers, **other.powers}
        least = {f: min(self.powers.get(f, 0), other.powers.get(f, 0)) for f in factors}
        shared = Quotient(
            Fraction(1, self.constant.denominator * other.constant.denominator), least
        )
        parts = (each * shared**-1 for each in (self, other))
        total = expand(((int(part.constant), part.powers.items()) for part in parts), budget)
        return shared * Quotient.of(total)
