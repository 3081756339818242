"""`Exact`: a sum of rationals times square roots of rationals."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any, TypeVar

from exactpaths.errors import DivisionByZero, Error, Limit
from exactpaths.exact.rationals import fraction_text, rational
from exactpaths.exact.roots import Roots, conjugate, enclosure, merged, product, split_square

T = TypeVar("T")
POWER_BITS = Limit("number of bits in a power", 20_000_000)
# SymPy tries to factor what stands under a root, which takes seconds past this many bits.
_SYMPY_FACTORS_BITS = 256
_LONG = 2_000


def _binary(method: Callable[[Exact, Exact], Exact]) -> Callable[[Exact, object], Exact]:
    def coerced(self: Exact, other: object) -> Any:
        if isinstance(other, Exact):
            return method(self, other)
        return method(self, Exact(other)) if isinstance(other, _NUMBERS) else NotImplemented

    return coerced


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[[Exact, object], bool]:
    def compared(self: Exact, other: object) -> Any:
        if not isinstance(other, Exact):
            if not isinstance(other, _NUMBERS):
                return NotImplemented
            if other != other or other in (math.inf, -math.inf):
                return compare(0.0, float(other))
            other = Exact(other)
        if self._roots or other._roots:
            return compare((self - other).sign(), 0)
        return compare(self._whole * other._below, other._whole * self._below)

    return compared


class Exact:
    """A real number (a + b√r + c√s + ...)/d with whole a, b, c, r, s and d.

    It compares, hashes and computes with `int` and `Fraction`; `float()` rounds it correctly;
    SymPy and mpmath accept it; and it prints at any length.

    >>> half = Exact("1/2")
    >>> print(1 - half.sqrt())
    1 - 1/2*sqrt(2)
    """

    __slots__ = ("_below", "_roots", "_whole")
    _whole: int
    _roots: Roots
    _below: int

    def __init__(self, value: object = 0) -> None:
        if isinstance(value, Exact):
            self._whole, self._roots, self._below = value._whole, value._roots, value._below
        else:
            ratio = value if type(value) is int or type(value) is Fraction else rational(value)
            self._whole, self._roots, self._below = ratio.numerator, (), ratio.denominator

    @staticmethod
    def ratio(above: int, below: int) -> Exact:
        """above/below for a positive `below`. Lowest terms are found only when they are needed."""
        number = _new(Exact)
        number._whole, number._roots, number._below = above, (), below
        return number

    @staticmethod
    def _of(whole: int, roots: Roots, below: int) -> Exact:
        common = math.gcd(below, whole, *(c for _, c in roots)) if roots else math.gcd(below, whole)
        number = _new(Exact)
        number._whole, number._below = whole // common, below // common
        number._roots = tuple((r, c // common) for r, c in roots) if roots else ()
        return number

    def times(self, factor: int) -> Exact:
        """The product with an integer, left unreduced: the quick way to many like numbers."""
        number = _new(Exact)
        number._whole, number._below = self._whole * factor, self._below
        roots = self._roots
        number._roots = tuple([(r, c * factor) for r, c in roots]) if roots and factor else ()
        return number

    @property
    def is_rational(self) -> bool:
        return not self._roots

    def as_fraction(self) -> Fraction:
        if self._roots:
            raise Error(f"{self:.6g} is irrational, and a rational number is needed here.")
        return Fraction(self._whole, self._below)

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.as_fraction().as_integer_ratio()

    @property
    def numerator(self) -> int:
        return self.as_fraction().numerator

    @property
    def denominator(self) -> int:
        return self.as_fraction().denominator

    def terms(self) -> list[tuple[Fraction, int]]:
        """The non-zero (coefficient, radicand) pairs; the rational part has radicand 1."""
        return [(Fraction(c, self._below), r) for r, c in self._scaled(1) if c]

    def bit_length(self) -> int:
        """About how many bits the number takes to write."""
        parts = (self._whole, self._below, *(k for root in self._roots for k in root))
        return sum(k.bit_length() for k in parts)

    def _scaled(self, factor: int) -> list[tuple[int, int]]:
        return [(r, c * factor) for r, c in ((1, self._whole), *self._roots)]

    def _add(self, other: Exact) -> Exact:
        a, b = other._below, self._below
        if self._roots or other._roots:
            return Exact._of(*merged(self._scaled(a) + other._scaled(b)), a * b)
        return Exact._of(self._whole * a + other._whole * b, (), a * b)

    def _multiply(self, other: Exact) -> Exact:
        below = self._below * other._below
        if self._roots and other._roots:
            pairs = ((a, b) for a in self._scaled(1) if a[1] for b in other._scaled(1) if b[1])
            return Exact._of(*merged(product(a, b) for a, b in pairs), below)
        scaled = self.times(other._whole) if self._roots else other.times(self._whole)
        return Exact._of(scaled._whole, scaled._roots, below)

    def _divide(self, other: Exact) -> Exact:
        while other._roots:
            mirror = Exact._of(other._whole, conjugate(other._roots), other._below)
            self, other = self._multiply(mirror), other._multiply(mirror)
        if not other._whole:
            raise DivisionByZero("Division by zero.")
        above = other._below if other._whole > 0 else -other._below
        return self._multiply(Exact.ratio(above, abs(other._whole)))

    __add__ = __radd__ = _binary(_add)
    __mul__ = __rmul__ = _binary(_multiply)
    __sub__ = _binary(lambda a, b: a._add(-b))
    __rsub__ = _binary(lambda a, b: b._add(-a))
    __truediv__ = _binary(_divide)
    __rtruediv__ = _binary(lambda a, b: b._divide(a))
    __floordiv__ = _binary(lambda a, b: Exact(math.floor(a / b)))
    __rfloordiv__ = _binary(lambda a, b: b // a)
    __mod__ = _binary(lambda a, b: a - b * (a // b))
    __rmod__ = _binary(lambda a, b: b % a)
    __eq__ = _comparison(operator.eq)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)

    def __pow__(self, exponent: object) -> Exact:
        power = rational(exponent)
        if power.denominator > 2:
            raise Error("An exact power needs an exponent that is a multiple of 1/2.")
        base = self if power.denominator == 1 else self.sqrt()
        base = base if power >= 0 else 1 / base
        bits = max(abs(k).bit_length() for term in base._scaled(1) for k in (*term, base._below))
        POWER_BITS.check((bits - 1) * abs(power.numerator))
        result = Exact(1)
        for bit in f"{abs(power.numerator):b}":
            result = result * result * base if bit == "1" else result * result
        return result

    def __rpow__(self, base: object) -> Exact:
        return Exact(base) ** self

    def __neg__(self) -> Exact:
        return self.times(-1)

    def __pos__(self) -> Exact:
        return self

    def __abs__(self) -> Exact:
        return -self if self.sign() < 0 else self

    def __bool__(self) -> bool:
        return bool(self._whole or self._roots)

    def sqrt(self) -> Exact:
        """The square root of a rational that is not negative."""
        if self._roots:
            raise Error("The square root of an irrational number cannot be held exactly.")
        if self._whole < 0:
            raise Error(f"{self:.6g} is negative and has no real square root.")
        if not self._whole:
            return self
        (a, r), (b, s) = map(split_square, self.as_integer_ratio())
        return Exact._of(*merged([(r * s, a)]), b * s)

    def sign(self) -> int:
        if self._roots and (self._whole or len(self._roots) > 1):
            return self._rounded(lambda value: (value > 0) - (value < 0))
        size = self._roots[0][1] if self._roots else self._whole
        return (size > 0) - (size < 0)

    def _rounded(self, rounding: Callable[[Fraction], T]) -> T:
        """Apply a monotone rounding whose steps are rational, so that no irrational lies on one."""
        bits = 64
        while self._roots or (bits == 64 and self._below.bit_length() > _LONG):
            low, high = enclosure(self._whole, self._roots, bits)
            ends = set(map(rounding, _widened(low, high, self._below << bits, 4 * bits)))
            if len(ends) == 1:
                return ends.pop()
            bits *= 2
        return rounding(self.as_fraction())

    def __float__(self) -> float:
        if self._roots:
            return self._rounded(lambda value: _double(value.numerator, value.denominator))
        return _double(self._whole, self._below)

    def __floor__(self) -> int:
        return self._rounded(math.floor)

    def __ceil__(self) -> int:
        return self._rounded(math.ceil)

    def __trunc__(self) -> int:
        return self._rounded(math.trunc)

    __int__ = __trunc__

    def __round__(self, places: int | None = None) -> Any:
        if places is None:
            return self._rounded(round)
        return Exact(self._rounded(lambda value: round(value, places)))

    def decimal(self, digits: int = 17) -> Decimal:
        """The value, correctly rounded to so many significant digits."""
        context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
        return self._rounded(lambda value: context.divide(value.numerator, value.denominator))

    def __format__(self, spec: str) -> str:
        """Formats as a `Decimal` of unlimited length would."""
        if not spec or spec[-1] not in "eEfFgG%":
            return format(str(self), spec)
        spec = spec if "." in spec else f"{spec[:-1]}.6{spec[-1]}"
        places = int(spec[:-1].rpartition(".")[2])
        if spec[-1] in "fF%":
            places += 2 * (spec[-1] == "%")
            return format(Decimal(f"{Decimal(round(self * 10**places))}e-{places}"), spec)
        return format(self.decimal(max(1, places + (spec[-1] in "eE"))), spec)

    def __str__(self) -> str:
        def text(coefficient: Fraction, radicand: int) -> str:
            if radicand == 1:
                return fraction_text(coefficient)
            factor = {1: "", -1: "-"}.get(coefficient, f"{fraction_text(coefficient)}*")  # type: ignore[call-overload]
            return f"{factor}sqrt({fraction_text(radicand)})"

        return " + ".join(text(*term) for term in self.terms()).replace("+ -", "- ") or "0"

    def __repr__(self) -> str:
        return f"Exact({self})"

    def __hash__(self) -> int:
        if not self._roots:
            return hash(self.as_fraction())
        # A term's signed square does not depend on which squares stand under its root.
        return hash(frozenset(c * abs(c) * r for c, r in self.terms()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Exact._of, (self._whole, self._roots, self._below)

    @property
    def real(self) -> Exact:
        return self

    @property
    def imag(self) -> int:
        return 0

    def conjugate(self) -> Exact:
        return self

    def _sympy_(self) -> Any:
        import sympy

        evaluate = all(r.bit_length() <= _SYMPY_FACTORS_BITS for r, _ in self._roots)
        terms = [
            sympy.Mul(sympy.Rational(c), sympy.sqrt(r, evaluate=evaluate), evaluate=evaluate)
            if r > 1
            else sympy.Rational(c)
            for c, r in self.terms()
        ]
        return sympy.Add(*terms, evaluate=evaluate)

    def _mpmath_(self, precision: int, rounding: str) -> Any:
        from mpmath import libmp, mp

        def rounded(value: Fraction) -> Any:
            return libmp.from_rational(value.numerator, value.denominator, precision, rounding)

        return mp.make_mpf(self._rounded(rounded))


def _widened(low: int, high: int, below: int, bits: int) -> tuple[Fraction, Fraction]:
    """An interval around [low, high] / below from leading bits, as long ones are slow to reduce."""
    shift = min(low.bit_length(), below.bit_length()) - bits
    if shift <= 0:
        return Fraction(low, below), Fraction(high, below)
    low, high, below = low >> shift, (high >> shift) + 1, below >> shift
    return Fraction(low, below + (low > 0)), Fraction(high, below + (high < 0))


def _double(above: int, below: int) -> float:
    try:
        return above / below
    except OverflowError:
        return math.inf if above > 0 else -math.inf


_new = object.__new__
_NUMBERS = (int, Fraction, float, Decimal, numbers.Integral)
numbers.Real.register(Exact)
