from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactpaths as ep
from exactpaths.inputs.data import COLUMNS, observations
from exactpaths.inputs.integers import COLUMN_BITS

DOUBLES = st.floats(allow_nan=False, allow_infinity=False)
VALUES = [
    DOUBLES,
    st.floats(1e-6, 1e6),
    st.integers(-(2**63), 2**63),
    st.decimals(-100, 100, places=3),
    st.one_of(st.fractions(max_denominator=99), st.floats(-9, 9), st.integers()),
]


def scatter(x, y):
    x, y = list(map(Fraction, x)), list(map(Fraction, y))
    return len(x) * sum(a * b for a, b in zip(x, y, strict=True)) - sum(x) * sum(y)


@given(
    st.lists(
        st.one_of(st.lists(v, min_size=5, max_size=5, unique=True) for v in VALUES),
        min_size=1,
        max_size=3,
    )
)
def test_the_scatter_matrix_is_exact(columns):
    found = observations(dict(enumerate(columns)))
    for j, k in np.ndindex(found.scatter.shape):
        unit = found.scales[j] * found.scales[k]
        assert found.scatter[j, k] * unit == scatter(columns[j], columns[k])


def test_long_columns_of_full_doubles_and_their_resamples():
    random = np.random.default_rng(0)
    X = (2 - random.random((2047, 2)) / 1e3) * [1, -1e-9]
    found, rows = observations(X), random.integers(2047, size=4000)
    unit = found.scales[0] * found.scales[1]
    assert found.scatter[0, 1] * unit == scatter(*X.T)
    assert found.moments(rows).scatter[0, 1] * unit == scatter(*X[rows].T)
    assert found.sums[1] * found.scales[1] == sum(map(Fraction, X[:, 1]))


def test_large_integers_beside_floats_are_not_rounded():
    frame = pd.DataFrame({"n": [2**60, 2**60 + 1], "x": [0.5, 1.5]})
    assert observations(frame).scatter[0, 0] == 1


def test_incomplete_rows_are_dropped_on_request_with_their_groups():
    frame = pd.DataFrame({"g": list("aabb"), "x": pd.array([1, None, 3, 7]), "y": [1, 2, 3, 5.0]})
    with pytest.warns(ep.Notice, match="1 of 4"):
        found = observations(frame, drop_incomplete=True, group="g")
    assert (found.names, list(found.kept), list(found.groups)) == (
        ("x", "y"),
        [0, 2, 3],
        list("abb"),
    )


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"a": [1, 2], "b": [1.0, np.nan]}, "'b' has no value in observation 2"),
        ({"a": [1, None]}, "'a' has no value"),
        ({"a": [1, Decimal("NaN")]}, "'a', observation 2"),
        (np.array([[1, np.inf], [2, 3]]), "Column 1, observation 1"),
        (pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}), "'b', observation 1: 'x'"),
        (pd.DataFrame({"a": pd.to_datetime(["2020-01-01", "2021-01-01"])}), "dates"),
        ({"a": [1, 2], "b": [0.0, -0.0]}, "'b' is constant"),
        ({"a": [1, 2], "b": [1]}, "differ in length"),
        ([[1, 2], [3]], "differ in length"),
        ({"a": [1]}, "two complete rows"),
        ({"a": 1}, "not a sequence"),
        ({}, "no columns"),
        ("data.csv", "read_data"),
    ],
)
def test_refusals(table, cause):
    with pytest.raises(ep.Error, match=cause):
        observations(table)


def test_limits():
    assert len(observations(np.eye(2).repeat(COLUMNS.most // 2, 1)).names) == COLUMNS.most
    assert observations({"a": [0, 2 ** (COLUMN_BITS.most - 1)]}).rows == 2
    for table in (np.ones((2, COLUMNS.most + 1)), {"a": [0, 2**COLUMN_BITS.most]}):
        with pytest.raises(ep.TooLarge):
            observations(table)
