import operator
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactpaths as ep
from exactpaths.tables import Approximate, to_json

NUMBERS = st.builds(Approximate, st.floats(1, 1e6) | st.floats(-1e6, -1), st.floats(0, 0.5))
WITHIN = st.sampled_from([-1, 1]) | st.fractions(-1, 1, max_denominator=9)
OPERATIONS = st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv])


@given(OPERATIONS, NUMBERS, NUMBERS, WITHIN, WITHIN)
def test_arithmetic_keeps_the_true_value_within_the_bound(operation, a, b, s, t):
    x, y = Fraction(a.value) + s * Fraction(a.error), Fraction(b.value) + t * Fraction(b.error)
    for found in (operation(a, b), operation(x, b), operation(a, y), operation(ep.Exact(x), b)):
        assert abs(operation(x, y) - Fraction(found.value)) <= found.error


def test_it_stands_among_other_numbers():
    half = Approximate(0.5, 1e-12)
    assert sorted([1, half, ep.Exact("1/3"), Fraction(3, 4)])[1] is half
    assert half == 0.5 and hash(half) == hash(0.5) and half == pytest.approx(0.5000001)
    assert round(sum([half, half, abs(-half)]), 1) == 1.5
    with pytest.raises(ep.Error, match="may be zero"):
        1 / Approximate(1e-13, 1e-12)


def test_a_printed_bound_is_rounded_up():
    assert str(Approximate(2.0, 1.21e-9)) == "2.0 ± 1.3e-9"
    assert to_json(Approximate(2.0, 1.21e-9)) == {
        "error": "1.3e-9",
        "decimal": "2.0000000000000000",
    }
