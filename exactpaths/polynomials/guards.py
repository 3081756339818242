"""Sizes, estimated beforehand: FLINT aborts the whole process when it runs out of memory."""

from collections.abc import Sequence
from math import comb, prod

from flint import fmpz_mpoly

from exactpaths.errors import Limit

CURE = "use a smaller graph, fewer symbols or, on an undirected graph, named minors alone"
MEGABYTES = Limit("estimated size of a polynomial, in megabytes,", 500, CURE)
PRODUCTS = Limit("estimated number of operations on terms for one polynomial", 3_000_000_000, CURE)


def monomials(degrees: Sequence[int], total: int) -> int:
    """A bound on the number of terms, from the degree in each variable and the total degree."""
    present = [int(degree) for degree in degrees if degree > 0]
    return min(prod(degree + 1 for degree in present), comb(len(present) + int(total), int(total)))


def check_size(terms: int, variables: int, bits: int) -> None:
    """FLINT keeps a byte for each exponent of a term, and a word or more for its coefficient."""
    MEGABYTES.check(terms * (variables + 16 + bits // 8) // 10**6)


def multiply(a: fmpz_mpoly, b: fmpz_mpoly, bits: int) -> fmpz_mpoly:
    """The product, whose coefficients have at most `bits` bits."""
    pairs, variables = len(a) * len(b), a.context().nvars()
    if pairs * (variables + bits) > 10**6:
        degrees = [i + j for i, j in zip(a.degrees(), b.degrees(), strict=True)]
        check_size(
            min(pairs, monomials(degrees, a.total_degree() + b.total_degree())), variables, bits
        )
        PRODUCTS.check(pairs)
    return a * b


def power(base: fmpz_mpoly, exponent: int, bits: int) -> fmpz_mpoly:
    if exponent == 1:
        return base
    dense = monomials([exponent * d for d in base.degrees()], exponent * base.total_degree())
    terms = min(dense, comb(len(base) + exponent - 1, exponent))
    check_size(terms, base.context().nvars(), bits)
    PRODUCTS.check(terms * len(base))
    return base**exponent
