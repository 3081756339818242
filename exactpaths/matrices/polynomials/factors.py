"""Polynomials as hashable factors, and their splitting into irreducible ones."""

from __future__ import annotations

from functools import cached_property
from random import Random

from flint import fmpq_mpoly, fmpq_poly, fmpz_mpoly

from exactpaths.errors import Limit
from exactpaths.matrices.polynomials.guards import CURE

REDUCIBLE_TERMS = Limit("number of terms in a polynomial that has to be split", 50_000, CURE)


class Factor:
    """A polynomial that is not constant, with coprime coefficients and a positive first one."""

    def __init__(self, polynomial: fmpz_mpoly, irreducible: bool = False) -> None:
        self.polynomial, terms = polynomial, len(polynomial)
        middle = terms // 2
        self._hash = hash((terms, polynomial.monomial(middle), polynomial.coefficient(middle)))
        if irreducible:
            self.parts = {self: 1}

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Factor) and self.polynomial == other.polynomial

    @cached_property
    def bits(self) -> int:
        """The length of the sum of the coefficients' sizes, which adds up over a product."""
        return int(sum(map(abs, self.polynomial.coeffs()))).bit_length()

    @cached_property
    def variables(self) -> frozenset[int]:
        return frozenset(v for v, degree in enumerate(self.polynomial.degrees()) if degree)

    @cached_property
    def parts(self) -> dict[Factor, int]:
        """The irreducible factors, with their multiplicities."""
        ring = self.polynomial.context()
        monomial = self.polynomial.term_content()
        rest = self.polynomial / monomial
        parts = {Factor(ring.gen(v), True): int(e) for v, e in enumerate(monomial.degrees()) if e}
        if len(rest) > 30 and len(self.variables) > 1 and _proved_irreducible(rest):
            return parts | {Factor(rest, True): 1}
        REDUCIBLE_TERMS.check(len(rest))
        # Factoring over the integers fails on coefficients of more than 31 bits.
        for part, multiplicity in fmpq_mpoly(rest).factor()[1]:
            integral = ring.from_dict({powers: c.p for powers, c in part.to_dict().items()})
            parts[Factor(integral, True)] = int(multiplicity)
        return parts


def _proved_irreducible(polynomial: fmpz_mpoly) -> bool:
    """Far cheaper than factoring, and nearly always true of an irreducible polynomial.

    A factor without the variable x would divide the derivative in x as well. Two factors with x
    would remain two when the other variables get values that keep the degree in x.
    """
    degree, x = min((int(d), v) for v, d in enumerate(polynomial.degrees()) if d)
    if degree > 1:
        random = Random(0)
        point = [random.randint(2, 999) for _ in polynomial.degrees()]
        restriction, newton = fmpq_poly(), fmpq_poly([1])
        for t in range(degree + 1):
            value = polynomial(*point[:x], t, *point[x + 1 :])
            restriction += newton * ((value - restriction(t)) / newton(t))
            newton *= fmpq_poly([-t, 1])
        if [part.degree() for part, _ in restriction.factor()[1]] != [degree]:
            return False
    return polynomial.gcd(polynomial.derivative(x)).is_one()
