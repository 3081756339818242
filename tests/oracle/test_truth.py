import math
from fractions import Fraction
from itertools import pairwise

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import exactpaths as ep
from exactpaths.errors import Limit
from exactpaths.oracle import expected
from exactpaths.oracle.cases import VARIABLES
from exactpaths.oracle.minors import correctly_rounded
from exactpaths.strategies import paths, precision_matrices


def rounded(value):
    return float(Fraction(int(value.p), int(value.q)))


def over_root(a, b):
    with mpmath.workdps(60):
        return float(mpmath.mpf(a.p) / a.q / mpmath.sqrt(mpmath.mpf(b.p) / b.q))


@given(precision_matrices(max_vertices=5, connected=True), st.data())
def test_values_are_sympys_rounded(integers, data):
    path = data.draw(paths(ep.Model.from_precision(integers).graph))
    K = np.array(integers) * 0.1
    exact = sympy.Matrix([[sympy.Rational(x) for x in row] for row in K.tolist()])
    Sigma = exact.inv()
    block = Sigma.extract(path, path).det()
    assert expected("covariance", K).tolist() == [list(map(rounded, r)) for r in Sigma.tolist()]
    weight = rounded(math.prod(-exact[edge] for edge in pairwise(path)) * block)
    assert expected("weight", K, path) == weight
    assert expected("decomposition", K, path[0], path[-1])[path] == weight
    ends = [(v, v) for v in (path[0], path[-1])]
    unrounded = math.prod(-exact[edge] for edge in pairwise(path)) * block
    variances, diagonal = (math.prod(M[end] for end in ends) for M in (Sigma, exact))
    assert expected("correlation_weight", K, path) == over_root(unrounded, variances)
    assert expected("inflated_weight", K, path) == over_root(unrounded, 1 / diagonal)
    x, y = path[0], path[-1]
    assert expected("partial_correlation", K)[x, y] == over_root(-Sigma[x, y], variances)
    assert expected("inflation_factor", K, path) == rounded(block * exact.extract(path, path).det())


@pytest.mark.parametrize(("tie", "even"), [(2**53 + 1, 2**53), (2**53 + 3, 2**53 + 4)])
def test_a_tie_that_no_ball_can_settle_goes_to_the_even_double(tie, even):
    assert correctly_rounded(np.array([[3.0]]), lambda M: [M.inverse()[0] * 3 * tie]) == [even]


@pytest.mark.parametrize(
    ("square", "nearest"),
    [((2**53 + 1) ** 2, 2**53), ((2**53 + 3) ** 2, 2**53 + 4), ((2**53 + 1) ** 2 + 1, 2**53 + 2)],
)
def test_a_root_is_rounded_once_in_rationals_too(square, nearest):
    def compute(M):
        three = M.inverse()[0] * 9
        # The second number is a tie, which no ball settles.
        return [M.over_root(-three * square, three * three * square), three / 3 * (2**53 + 1)]

    assert correctly_rounded(np.array([[3.0]]), compute)[0] == -nearest


def test_separation_agrees_with_the_search_for_a_route():
    cases = ep.oracle.vectors("separation", seed=3).cases
    for case in cases:
        graph = ep.Graph(case.lines, case.arrows, range(case.n))
        assert case.expected == graph.separated(case.X, case.Y, case.given)
    assert 0.3 < np.mean([case.expected for case in cases]) < 0.7


def test_covariances_that_cancel_are_exactly_zero():
    K = np.array([[3, -1, 0, 1], [-1, 3, -1, 0], [0, -1, 3, -1], [1, 0, -1, 3]])
    for scale in (0.1, 1e-300):
        assert expected("covariance", K * scale)[0, 2] == 0


def test_a_long_chain_has_its_closed_form():
    n = VARIABLES.most
    K = 2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1)
    assert expected("weight", K, range(n)) == 1 / (n + 1)
    i = np.arange(1, n + 1)
    Sigma = np.minimum.outer(i, i) * (n + 1 - np.maximum.outer(i, i)) / (n + 1)
    assert np.array_equal(expected("covariance", K), Sigma)
    assert expected("betweenness", K[:30, :30]).tolist() == [v * (29 - v) for v in range(30)]


def test_subnormal_values_are_rounded_once():
    K = [[3e160, 1.0], [1.0, 7e160]]
    assert expected("weight", K, [0, 1]) == float(-1 / (Fraction(3e160) * Fraction(7e160) - 1))


def test_the_limit_on_paths(monkeypatch):
    K = np.eye(4) * 4 + 1
    for quantity, arguments, count in (("decomposition", (0, 1), 5), ("betweenness", (), 30)):
        monkeypatch.setattr("exactpaths.oracle.truth.PATHS", Limit("work", 4 * count))
        assert len(expected(quantity, K, *arguments))
        monkeypatch.setattr("exactpaths.oracle.truth.PATHS", Limit("work", 4 * count - 1))
        with pytest.raises(ep.TooLarge):
            expected(quantity, K, *arguments)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (("wieght", [[1]]), "did you mean 'weight'"),
        (("weight", [[1]]), "are K, path"),
        (("covariance", "K"), "square matrix"),
        (("covariance", [[1, 0]]), "square matrix"),
        (("covariance", [[1j]]), "square matrix"),
        (("covariance", [[math.nan]]), "finite"),
        (("covariance", [[2, 1], [0, 2]]), "symmetric"),
        (("covariance", [[1, 2], [2, 1]]), "not positive definite"),
        (("covariance", [[2, 2], [2, 2]]), "not positive definite"),
        (("covariance", np.eye(VARIABLES.most + 1)), "limit"),
        (("weight", np.eye(2), [0]), "two vertices"),
        (("weight", np.eye(2), [0, 2]), "from 0 to 1"),
        (("weight", np.eye(2), "ab"), "list of indices"),
        (("partial_weight", np.eye(2), [0, 1], [1]), "distinct"),
        (("partial_correlation", [[1, 2], [2, 1]]), "S is not positive definite"),
        (("separation", 3, [(0, 1), (1, 2)], [(0, 2)], [0], [2], []), "no chain graph"),
        (("separation", 2, [(0, 1)], [(0, 1)], [0], [1], []), "no chain graph"),
        (("separation", 2, [(0, 2)], [], [0], [1], []), "from 0 to 1"),
        (("separation", 2, [0, 1], [], [0], [1], []), "pairs of indices"),
        (("separation", 2, [], [], [0], [1], [1]), "distinct"),
        (("separation", VARIABLES.most + 1, [], [], [0], [1], []), "limit"),
    ],
)
def test_bad_cases_are_refused(arguments, says):
    with pytest.raises(ep.Error, match=says):
        expected(*arguments)
