"""Polynomials as hashable factors, and their splitting into irreducible ones."""

from __future__ import annotations

from functools import cached_property
from random import Random

from flint import fmpq_mpoly, fmpz, fmpz_mpoly, fmpz_mpoly_ctx

from exactpaths.errors import Limit
from exactpaths.polynomials.guards import CURE
from exactpaths.polynomials.interpolation import interpolated

REDUCIBLE_TERMS = Limit("number of terms in a polynomial that has to be split", 50_000, CURE)


def ring(variables: int) -> fmpz_mpoly_ctx:
    # With these names, `str.format` puts the real ones into a polynomial's text.
    return fmpz_mpoly_ctx.get([f"{{{v}}}" for v in range(variables)], "lex")


class Factor:
    """A polynomial that is not constant, with coprime coefficients and a positive first one."""

    def __init__(self, polynomial: fmpz_mpoly, irreducible: bool = False) -> None:
        self.polynomial, terms = polynomial, len(polynomial)
        middle = terms // 2
        self._hash = hash((terms, polynomial.monomial(middle), polynomial.coefficient(middle)))
        if irreducible:
            self.parts = {self: 1}

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self.polynomial.context().nvars(), self.polynomial.to_dict())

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
        own = self.polynomial.context()
        monomial = self.polynomial.term_content()
        rest = self.polynomial / monomial
        parts = {Factor(own.gen(v), True): int(e) for v, e in enumerate(monomial.degrees()) if e}
        if len(rest) > 30 and len(self.variables) > 1 and _proved_irreducible(rest):
            return parts | {Factor(rest, True): 1}
        REDUCIBLE_TERMS.check(len(rest))
        # Factoring over the integers fails on coefficients of more than 31 bits.
        for part, multiplicity in fmpq_mpoly(rest).factor()[1]:
            integral = own.from_dict({powers: c.p for powers, c in part.to_dict().items()})
            parts[Factor(integral, True)] = int(multiplicity)
        return parts


def _unpickled(variables: int, terms: dict[tuple[int, ...], fmpz]) -> Factor:
    return Factor(ring(variables).from_dict(terms))


def _proved_irreducible(polynomial: fmpz_mpoly) -> bool:
    """Far cheaper than factoring, and nearly always true of an irreducible polynomial.

    A factor without the variable x would divide the derivative in x as well. Two factors with x
    would remain two when the other variables get values that keep the degree in x.
    """
    degree, x = min((int(d), v) for v, d in enumerate(polynomial.degrees()) if d)
    if degree > 1:
        random = Random(0)
        point = [random.randint(2, 999) for _ in polynomial.degrees()]
        restriction = interpolated(
            polynomial(*point[:x], t, *point[x + 1 :]) for t in range(degree + 1)
        )
        if [part.degree() for part, _ in restriction.factor()[1]] != [degree]:
            return False
    return polynomial.gcd(polynomial.derivative(x)).is_one()
