"""Zero flows and conditional covariances of networks, against the inverse of K."""

from itertools import combinations
from random import Random

import numpy as np
import pytest
from flint import fmpq_mat

import exactpaths as ep


def random_model(seed, size, steps=2):
    """A network given a few nodes in each step, and its Σ by inverting K."""
    draw = Random(seed)
    names = draw.sample(range(size), size)
    arcs = [arc for arc in combinations(names, 2) if draw.random() < 3 / size]
    # Long coefficients, as fits have, take another route than short ones.
    below = 10 ** (90 if seed % 2 else 9) + 7
    slopes = {arc: f"{draw.randrange(1, below)}/{below}" for arc in arcs}
    model = ep.BayesianNetwork(ep.Graph([], arcs, range(size)), slopes)
    for _ in range(steps):
        model = model.given(draw.sample(model.names, draw.randrange(3)))
    every = range(len(model.names))
    K = fmpq_mat([[model.K.entry(u, v) for v in every] for u in every])
    return model, K, K.inv(), draw.sample(every, 2)


@pytest.mark.parametrize("seed", range(60))
def test_a_minor_is_said_to_vanish_just_where_it_does(seed):
    model, _, Sigma, (x, y) = random_model(seed, 10)
    pairs = list(combinations(range(len(model.names)), 2))
    expected = [Sigma[x, u] * Sigma[y, v] == Sigma[x, v] * Sigma[y, u] for u, v in pairs]
    assert model.K.vanishing(x, y, *np.array(pairs).T).tolist() == expected


@pytest.mark.parametrize("size", [8, 30])
@pytest.mark.parametrize("seed", range(15))
def test_flows_and_minors(seed, size):
    model, K, Sigma, (x, y) = random_model(seed, size)
    assert model.K.inverse_block([x, y]) == [[Sigma[u, v] for v in (x, y)] for u in (x, y)]
    assert model.K.inverse_minor([x, y]) == Sigma[x, x] * Sigma[y, y] - Sigma[x, y] ** 2
    flow = model.flow(model.names[x], model.names[y], "covariance")
    for u, v in map(model.graph.positions, model.graph.lines):
        expected = -K[u, v] * (Sigma[x, u] * Sigma[y, v] - Sigma[x, v] * Sigma[y, u])
        assert flow.across(model.names[u], model.names[v]) == ep.Exact(str(expected))
    sizes = [abs(edge.flow) for edge in flow]
    assert sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize("size", [8, 30])
@pytest.mark.parametrize("seed", range(15))
def test_a_marginal(seed, size):
    network, _, Sigma, _ = random_model(seed, size, steps=0)
    kept = Random(seed).sample(range(size), size // 2)
    expected = fmpq_mat([[Sigma[u, v] for v in kept] for u in kept]).inv()
    model = network.marginal(kept)
    for (i, u), (j, v) in combinations(enumerate(kept), 2):
        assert model.K.entry(*model.graph.positions([u, v])) == expected[i, j]
        assert bool({(u, v), (v, u)} & {*model.graph.lines}) == (expected[i, j] != 0)
