import math
import operator
import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

import exactpaths as ep
from exactpaths import Exact
from exactpaths.exact import rational
from exactpaths.exact.number import POWER_BITS
from exactpaths.exact.rationals import DIGITS, EXPONENT
from exactpaths.exact.roots import UNLIKE_ROOTS

fractions = st.builds(Fraction, st.integers(-(10**12), 10**12), st.integers(1, 10**9))
# Radicands that share factors and hide large squares.
radicands = st.lists(st.sampled_from([2, 3, 5, 53, 59, 61 * 53]), max_size=4).map(math.prod)
sums = st.lists(st.tuples(fractions, radicands), min_size=1, max_size=3)
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv]
ORDER = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(200):
        yield


def exact(terms):
    return sum(c * Exact(r).sqrt() for c, r in terms)


def real(terms):
    return sum(mpmath.mpf(c.numerator) / c.denominator * mpmath.sqrt(r) for c, r in terms)


@given(fractions, fractions.filter(bool), st.sampled_from([*ARITHMETIC, *ORDER, operator.mod]))
def test_rationals_agree_with_fraction(a, b, op):
    assert op(Exact(a), Exact(b)) == op(Exact(a), b) == op(a, Exact(b)) == op(a, b)


@given(fractions, st.integers(1, 10**6))
def test_an_unreduced_rational_is_its_fraction(a, k):
    x = Exact.ratio(a.numerator * k, a.denominator * k)
    assert (hash(x), float(x), str(x), round(x), int(x)) == (
        hash(a),
        float(a),
        str(a),
        round(a),
        int(a),
    )
    assert round(x, 3) == round(a, 3)
    assert Fraction(x.numerator, x.denominator) == a


@given(sums, sums, st.sampled_from(ARITHMETIC))
def test_roots_agree_with_mpmath(a, b, op):
    assume(exact(b))
    assert mpmath.almosteq(mpmath.mpf(op(exact(a), exact(b))), op(real(a), real(b)), 1e-150, 1e-150)


@given(sums, sums)
def test_equal_numbers_are_equal_and_hash_alike(a, b):
    x, y = exact(a), exact(b)
    assume(y)
    for again in (x * y / y, x + y - y, exact(a[::-1]), pickle.loads(pickle.dumps(x))):
        assert again == x
        assert hash(again) == hash(x)


@given(sums)
def test_rounding_is_correct(a):
    x, value = exact(a), real(a)
    assume(not x.is_rational)
    assert float(x) == float(value)
    assert x.sign() == mpmath.sign(value)
    assert x.decimal(30) == Decimal(mpmath.nstr(value, 30))
    assert math.floor(x) == int(mpmath.floor(value))


@given(sums)
def test_text_and_sympy_have_the_same_value(a):
    x = exact(a)
    assert abs(sympy.sympify(str(x)).evalf(100) - sympy.sympify(x).evalf(100)) < 1e-70
    assert abs(sympy.sympify(x).evalf(100) - real(a)) < 1e-70


def test_near_ties_between_unlike_roots():
    n = 10**60
    assert Exact(n + 1).sqrt() + Exact(n - 1).sqrt() < 2 * Exact(n).sqrt()
    assert (Exact(2).sqrt() + Exact(3).sqrt()) ** 2 == 5 + Exact(24).sqrt()
    assert Exact(2 * 1009**2).sqrt() - 1009 * Exact(2).sqrt() == 0


def test_any_length_prints_and_converts():
    x = Exact(10**6000 + 1) / 7 * Exact(10**5001 + 7).sqrt()
    assert len(str(x)) > 11_000
    assert float(x) == math.inf and float(1 / x) == 0 and x < math.inf
    assert str(sympy.sympify(x).evalf(4)) == "4.518e+8499"
    assert f"{x:.3e}" == "4.518e+8499"


@given(st.integers(1, 10**6), st.sampled_from([-1, 1]), st.integers(-1, 1))
def test_long_numbers_round_as_short_ones_do(k, sign, nudge):
    long = 7**5000
    x = Exact.ratio(sign * (2 * k + 1) * long + nudge, 2 * long)
    assert round(x) == round(x.as_fraction())
    assert [int(Decimal(part)) for part in str(x).split("/")] == [x.numerator, x.denominator]


def test_what_goes_in():
    assert Exact("0.1") == Exact(Decimal("0.1")) == Exact("1/10") == Fraction(1, 10) != Exact(0.1)
    assert Exact(0.1) == 0.1 == Exact(np.float64(0.1))
    assert Exact(np.int64(3)) + np.int32(1) == 4 == Exact(sympy.Integer(4))
    assert Exact("1/3") == pytest.approx(1 / 3)
    assert (f"{Exact('2/3'):.2f}", f"{Exact('1/8'):.1%}", f"{Exact(5):>3}") == (
        "0.67",
        "12.5%",
        "  5",
    )


@pytest.mark.parametrize(
    "bad", ["", "abc", "1 2/3", "1/0", "nan", math.inf, None, "1e999999999", 1j]
)
def test_what_is_no_number_is_refused(bad):
    with pytest.raises(ep.Error):
        Exact(bad)


@pytest.mark.parametrize(
    "compute",
    [lambda: 1 / Exact(0), lambda: Exact(-1).sqrt(), lambda: Exact(2).sqrt().sqrt(),
     lambda: Exact(2) ** Fraction(1, 3), lambda: Exact(2).sqrt().as_fraction()],
)  # fmt: skip
def test_what_has_no_exact_value_is_refused(compute):
    with pytest.raises(ep.Error):
        compute()


def test_limits(both_sides):
    both_sides(DIGITS, 5, lambda: rational("99999"))
    both_sides(EXPONENT, 7, lambda: rational("1e-7"))
    both_sides(POWER_BITS, 100, lambda: Exact(2) ** 100)
    both_sides(UNLIKE_ROOTS, 3, lambda: sum(Exact(p).sqrt() for p in (2, 3, 5)))
    assert rational("9" * 20_000) and rational("1e-5000")
    for past in (lambda: rational("1e-999999999"), lambda: Exact(2) ** 10**12):
        with pytest.raises(ep.TooLarge):
            past()
