"""Rational functions on FLINT's polynomials, with their minors, signs and square roots."""

from exactpaths.polynomials.arithmetic import PolynomialArithmetic
from exactpaths.polynomials.functions import RationalFunction, variables
from exactpaths.polynomials.minors import Minors
from exactpaths.polynomials.radicals import Radical
from exactpaths.polynomials.signs import Region, UnknownSign

__all__ = [
    "Minors",
    "PolynomialArithmetic",
    "Radical",
    "RationalFunction",
    "Region",
    "UnknownSign",
    "variables",
]
