"""Rational functions on FLINT's polynomials, with their minors, signs and square roots."""

from exactpaths.matrices.polynomials.arithmetic import PolynomialArithmetic
from exactpaths.matrices.polynomials.functions import RationalFunction, variables
from exactpaths.matrices.polynomials.minors import Minors
from exactpaths.matrices.polynomials.radicals import Radical
from exactpaths.matrices.polynomials.signs import Region, UnknownSign

__all__ = [
    "Minors",
    "PolynomialArithmetic",
    "Radical",
    "RationalFunction",
    "Region",
    "UnknownSign",
    "variables",
]
