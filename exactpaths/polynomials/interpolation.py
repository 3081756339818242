"""A polynomial in one variable from its values."""

from collections.abc import Iterable

from flint import fmpq_poly, fmpz


def interpolated(values: Iterable[fmpz]) -> fmpq_poly:
    """The polynomial of least degree that has these values at 0, 1, 2, ..., by Newton's method."""
    polynomial, newton = fmpq_poly(), fmpq_poly([1])
    for t, value in enumerate(values):
        polynomial += newton * ((value - polynomial(t)) / newton(t))
        newton *= fmpq_poly([-t, 1])
    return polynomial
