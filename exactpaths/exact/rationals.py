"""Rationals from what users write, and back to text at any length."""

import numbers
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal, InvalidOperation
from fractions import Fraction
from functools import lru_cache

from exactpaths.errors import Error, Limit, quoted

DIGITS = Limit("number of digits in a number", 20_000)
EXPONENT = Limit("size of a number's decimal exponent", 5_000, "rescale the variables")
_EXACTLY = Context(prec=MAX_PREC, Emax=MAX_EMAX)


def rational(value: object) -> Fraction:
    """Text and `Decimal` mean the decimal written; a float means its exact binary value."""
    if isinstance(value, str):
        above, bar, below = value.partition("/")
        try:
            number = _decimal(Decimal(above))
            return number / _decimal(Decimal(below)) if bar else number
        except (InvalidOperation, ZeroDivisionError):
            raise Error(f"{quoted(value)} is not a number.") from None
    if isinstance(value, Decimal):
        return _decimal(value)
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if hasattr(value, "as_integer_ratio"):
        try:
            return Fraction(*value.as_integer_ratio())
        except (ValueError, OverflowError):
            raise Error(f"{value} is not a finite number.") from None
    raise Error(f"{quoted(value)} is not a rational number.")


def _decimal(value: Decimal) -> Fraction:
    _, digits, exponent = value.as_tuple()
    if not isinstance(exponent, int):
        raise Error(f"{quoted(str(value))} is not a finite number.")
    DIGITS.check(len(digits))
    EXPONENT.check(abs(exponent))
    return Fraction(value)


def fraction_text(value: Fraction | int) -> str:
    """`p/q`, or `p` for an integer. `Decimal` is exempt from Python's limit of 4,300 digits."""
    above = str(_digits(value.numerator))
    return above if value.denominator == 1 else f"{above}/{_digits(value.denominator)}"


@lru_cache(maxsize=32)
def _digits(n: int) -> Decimal:
    """By halves, since `Decimal(n)` takes quadratic time. Many numbers share a radicand."""
    if (half := n.bit_length() // 2) < 4_000:
        return Decimal(n)
    return _EXACTLY.fma(_digits(n >> half), _EXACTLY.power(2, half), _digits(n & (1 << half) - 1))
