"""Holds the exponents in a statement to a limit, before any power is computed."""

from fractions import Fraction
from math import log10

from exactpaths.errors import Limit
from exactpaths.exact.rationals import DIGITS
from exactpaths.language.syntax import Term

EXPONENT = Limit("size of an exponent, multiplied over nested powers,", 1_000)


def constant(term: Term) -> Fraction | None:
    """The value of a plainly written number, such as `-3` or `1/2`."""
    if term.op not in ("neg", "+", "-", "*", "/", "**"):
        return term.value if term.op == "number" else None
    values = [value for arg in term.args if (value := constant(arg)) is not None]
    DIGITS.check(max(map(_digits, values), default=0))
    match term.op, values:
        case "neg", [a]:
            return -a
        case "+" | "-", [a, b]:
            return a + b if term.op == "+" else a - b
        case "*" | "/", [a, b] if b:
            return a * b if term.op == "*" else a / b
        case "**", [a, b] if a:
            EXPONENT.check(abs(int(b)))
            DIGITS.check(_digits(a) * abs(int(b)))
            return a ** int(b)
    return None


def _digits(value: Fraction) -> float:
    return log10(max(abs(value.numerator), value.denominator))


def checked_degree(term: Term) -> int:
    """The largest product of nested exponents, which is held to its limit."""
    degree = max(map(checked_degree, term.args), default=1)
    if term.op == "**":
        degree *= max(1, abs(int(constant(term.args[1]) or 1)))
        EXPONENT.check(degree)
        # A power of plain numbers is also held to the limit on digits.
        constant(term)
    return degree
