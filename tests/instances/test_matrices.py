from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np
import pytest
import sympy

from exactpaths.instances.graphs import random_graph
from exactpaths.instances.matrices import (
    MATRIX_KINDS,
    extreme,
    is_definite,
    nearly_singular,
    random_delta,
    random_precision,
)


def leading_minors(K):
    return [sympy.Matrix(K)[:k, :k].to_DM().det() for k in range(1, len(K) + 1)]


def partial_correlations(kind, graph_kind="complete"):
    rng = Random(1)
    for _ in range(20):
        K = np.array(random_precision(random_graph(6, rng, graph_kind), rng, kind), dtype=float)
        yield np.eye(6) - K / np.sqrt(np.outer(K.diagonal(), K.diagonal()))


@pytest.mark.parametrize("kind", MATRIX_KINDS)
def test_a_matrix_is_definite_and_zero_off_the_edges(kind):
    rng = Random(0)
    for size in [1, 2, 3, 5, 7] * 3:
        graph = random_graph(size, rng)
        plain = random_precision(graph, rng, kind)
        for K in (plain, extreme(plain, rng)):
            assert all(type(x) is Fraction for row in K for x in row)
            assert all(minor > 0 for minor in leading_minors(K))
            for u, v in combinations(range(size), 2):
                assert K[u][v] == K[v][u]
                assert not K[u][v] or (u, v) in graph.lines


def test_the_kinds_are_what_they_say():
    off = ~np.eye(6, dtype=bool)
    assert all((R[off] > 0).all() for R in partial_correlations("mtp2"))
    assert all(R[0, 1] * R[1, 2] * R[0, 2] > 0 for R in partial_correlations("signed mtp2"))
    assert any((R[off] == 0).any() for R in partial_correlations("zeros on edges"))
    assert any(R.min() < 0 < R.max() for R in partial_correlations("both signs"))
    radii = [np.linalg.eigvalsh(abs(R)).max() for R in partial_correlations("not walk-summable")]
    assert np.median(radii) > 1
    least = [1 - np.linalg.eigvalsh(R).max() for R in partial_correlations("nearly singular")]
    assert max(least) < 0.01


def test_nearly_singular_leaves_so_much_of_the_determinant():
    K = [[4, 1, 0], [1, 3, -1], [0, -1, 2]]
    left = leading_minors(nearly_singular(K, 1, 40))[-1] / sympy.Integer(18)
    assert 0 < left < sympy.Rational(1, 10**39)


@pytest.mark.parametrize(
    ("K", "definite"),
    [
        ([[1]], True),
        ([[0]], False),
        ([[1, 1], [1, 1]], False),
        ([[-2, 0], [0, -2]], False),
        ([[1, 1], [1, 1 + Fraction(1, 10**50)]], True),
        ([[2, -1, -1], [-1, 2, -1], [-1, -1, 2]], False),
    ],
)
def test_is_definite(K, definite):
    assert is_definite(K) == definite


def test_delta_has_both_signs_and_no_zero():
    delta = random_delta(50, Random(0))
    assert all(delta) and min(delta) < 0 < max(delta)
