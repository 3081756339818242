"""Entries that are algebraically related give the right graph and rank, or a refusal."""

import pytest
from sympy import Function, Matrix, Rational, atan, cos, exp, log, pi, sin, sqrt, symbols, together

import exactpaths as ep
from exactpaths.recovery import independent

a, b = symbols("a b", positive=True)
x, y = symbols("x y")
f = Function("f")


def kernel(function, times):
    return Matrix(len(times), len(times), lambda i, j: function(abs(together(times[i] - times[j]))))


@pytest.mark.parametrize(
    "covariance",
    [
        kernel(lambda d: exp(-d), [0, a, a + b]),
        kernel(lambda d: exp(-d / x), [0, a, 3 * a / 2]),
        kernel(lambda d: x**d, [0, a, a + b]),
        kernel(lambda d: 2**-d, [0, a, a + b + 1]),
        kernel(lambda d: exp(-d), [0, a / (a + b), 1]),
        Matrix([[1, sqrt(x), x], [sqrt(x), 1, sqrt(x)], [x, sqrt(x), 1]]),
        Matrix([[1, sin(x), sin(2 * x) / 2], [sin(x), 1, cos(x)], [sin(2 * x) / 2, cos(x), 1]]),
        Matrix([[1, f(x), f(x) * f(y)], [f(x), 1, f(y)], [f(x) * f(y), f(y), 1]]),
    ],
)
def test_a_markov_chain_is_found(covariance):
    model = ep.Model.from_covariance(covariance)
    assert model.graph == ep.Graph([(0, 1), (1, 2)])
    assert independent(model, [0], [2], [1]) and not independent(model, [0], [2])


def test_unrelated_parts_keep_their_edge():
    model = ep.Model.from_covariance(kernel(lambda d: exp(-(d**2)), [0, a, a + b]))
    assert len(model.graph.lines) == 3


@pytest.mark.parametrize(
    "covariance",
    [
        Matrix([[x, sqrt(x)], [sqrt(x), 1]]),
        Matrix([[x + y, sqrt(x + y)], [sqrt(x + y), 1]]),
        kernel(cos, [0, a, a + b]),
    ],
)
def test_a_singular_matrix_is_refused(covariance):
    with pytest.raises(ep.Error, match="not positive definite"):
        ep.Model.from_precision(covariance).covariance(0, 1)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (x / (1 + sqrt(2)), x * (sqrt(2) - 1)),
        (log(a * b), log(a) + log(b)),
        (sin(x) ** 2, 1 - cos(x) ** 2),
    ],
)
def test_equal_entries_may_look_different(one, other):
    model = ep.Model.from_precision(Matrix([[2, one], [other, 2]]))
    at = {x: 0.3, a: 1.1, b: 1.2}
    assert float(model.partial_correlation(0, 1).subs(at)) == pytest.approx(
        float(-one.subs(at) / 2)
    )


def test_a_hidden_zero_is_no_divisor():
    model = ep.Model.symbolic("path:3", {(0, 1): sin(x) / 2, (1, 2): cos(x) / 2})
    with pytest.raises(ep.Error, match="division by zero"):
        ep.derive(model, "1 / (K[0, 1]**2 + K[1, 2]**2 - 1/4)")


def test_a_relation_that_cannot_be_proved_is_refused():
    machin = 4 * atan(Rational(1, 5)) - atan(Rational(1, 239)) - pi / 4
    with pytest.raises(ep.Error, match="seem to be related"):
        ep.Model.symbolic("path:2", {(0, 1): (x * machin).expand()})


def test_irrational_values_must_leave_k_definite():
    model = ep.Model.symbolic("path:2", {(0, 1): exp(x)})
    assert model.subs(x, -1).correlation(0, 1) == -exp(-1)
    with pytest.raises(ep.Error, match="not positive definite"):
        model.subs(x, 1)
