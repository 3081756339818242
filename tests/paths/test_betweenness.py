import random
from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactpaths import Error, Exact, Graph, Model, Notice, TooLarge, strategies
from exactpaths.language import Evaluator, parse
from exactpaths.matrices import floating
from exactpaths.matrices.arithmetic import FlintArithmetic
from exactpaths.paths.shares import methods, subsets
from exactpaths.paths.shares.short import short_shares
from exactpaths.paths.shares.task import Task
from exactpaths.tables import Approximate

SIZE = parse("abs(weight(pi)) == 0").conclusion.args[0]
lengths = st.none() | st.integers(1, 6)


def by_definition(model, pairs, max_edges=None):
    rows = [[model.K.entry(u, v) for v in model.names] for u in model.names]
    evaluator, graph = Evaluator(FlintArithmetic(), model.graph, rows), model.graph.to_networkx()
    values = dict.fromkeys(model.names, Exact())
    for pair in pairs:
        paths = map(tuple, nx.all_simple_paths(graph, *pair, max_edges))
        sizes = {path: evaluator.value(SIZE, {"pi": path}) for path in paths}
        for v in values if (total := sum(sizes.values())) else ():
            values[v] += sum(size for path, size in sizes.items() if v in path[1:-1]) / total
    return values


def network(graph, sizes=range(1, 60), seed=0):
    rng, R = random.Random(seed), [[0] * len(graph) for _ in graph]
    for u, v in nx.convert_node_labels_to_integers(graph).edges:
        R[u][v] = R[v][u] = rng.choice([-1, 1]) * Fraction(rng.choice(sizes), 1000)
    return Model.from_partial_correlations(R, zero_below=0)


def assert_enclosed(found, exact, relative=1e-10):
    for name, value in found.items():
        assert abs(Exact(value.value) - exact[name]) <= value.error
        assert value.error <= relative * value.value + 1e-200


@pytest.fixture
def in_doubles(monkeypatch):
    """Betweenness as a larger model would get it, with high bits and several batches."""

    def in_doubles(call):
        with monkeypatch.context() as patch:
            patch.setattr(methods, "explore", lambda *_: None)
            patch.setattr(subsets, "_LOW_BITS", 3)
            patch.setattr(subsets, "_BATCH", 4)
            patch.setattr(floating, "_VECTORISED_MINORS", 5)
            return call()

    return in_doubles


@given(strategies.models(min_vertices=3, max_vertices=7), lengths)
def test_betweenness_is_that_of_the_definition(model, max_edges):
    expected = by_definition(model, combinations(model.names, 2), max_edges)
    found = model.betweenness(max_edges)
    assert dict(found) == expected
    low, high = min(expected.values()), max(expected.values())
    assert found.normalised == {
        v: (value - low) / (high - low) if low < high else None for v, value in expected.items()
    }
    expected = by_definition(model, [(2, 0)], max_edges)
    del expected[0], expected[2]
    assert dict(model.pair_betweenness(2, 0, max_edges)) == expected


@pytest.mark.parametrize("max_edges", [None, 3, 5])
def test_blocks_and_cut_vertices(max_edges):
    graph = nx.barbell_graph(4, 1)
    graph.add_edges_from([(0, 9), (9, 10), (10, 0), (4, 11), (12, 13)])
    model = network(graph, range(50, 200))
    assert dict(model.betweenness(max_edges)) == by_definition(
        model, combinations(model.names, 2), max_edges
    )


def test_an_edge_of_weight_zero_joins_nothing():
    K = [[2, 1, 0, 0], [1, 2, 1, 0], [0, 1, 2, 0], [0, 0, 0, 1]]
    model = Model.from_precision(K, graph=Graph([(0, 1), (1, 2), (2, 3)]))
    assert dict(model.betweenness()) == {0: 0, 1: 1, 2: 0, 3: 0}
    assert dict(model.pair_betweenness(0, 3)) == {1: 0, 2: 0}


TINY = [Fraction(1, 10**37), Fraction(1, 10**150), Fraction(1, 10**400), 70]


@pytest.mark.parametrize("max_edges", [None, 2, 4])
@pytest.mark.parametrize("sizes", [range(1, 150), TINY[:1], TINY], ids=["usual", "tiny", "mixed"])
def test_doubles_enclose_the_exact_values(in_doubles, sizes, max_edges):
    graph = nx.compose(nx.cycle_graph(9), nx.gnm_random_graph(9, 12, seed=2))
    model = network(graph, sizes)
    exact = model.betweenness(max_edges)
    if max_edges:
        shares = short_shares(model.K, Task([1] * 9, max_edges))
        assert_enclosed(
            {v: Approximate(float(s.value), s.error) for v, s in enumerate(shares)}, exact
        )
    found = in_doubles(lambda: model.betweenness(max_edges))
    assert_enclosed(found, exact)
    for name, value in found.normalised.items():
        assert abs(Exact(value.value) - exact.normalised[name]) <= value.error
    pair = in_doubles(lambda: model.pair_betweenness(7, 2, max_edges))
    assert_enclosed(pair, model.pair_betweenness(7, 2, max_edges))


def test_a_long_cycle_of_tiny_edges_does_not_underflow(in_doubles):
    model = network(nx.cycle_graph(12), [Fraction(1, 10**97), Fraction(3, 10**97)])
    assert_enclosed(in_doubles(model.betweenness), model.betweenness())


@pytest.mark.parametrize("digits", [3, 8, 40])
def test_nearly_singular_models_keep_their_bound(in_doubles, monkeypatch, digits):
    root = np.random.default_rng(0).integers(-9, 10, (7, 5))
    ridge = Fraction(1, 10**digits) * np.eye(7, dtype=int).astype(object)
    model = Model.from_precision((root @ root.T).astype(object) + ridge)
    assert_enclosed(in_doubles(model.betweenness), model.betweenness(), 1e-7)
    monkeypatch.setattr(subsets, "_EXACT_MINORS", 6)
    if digits > 10:
        with pytest.raises(TooLarge, match="nearly singular"):
            in_doubles(model.betweenness)
    else:
        assert_enclosed(in_doubles(model.betweenness), model.betweenness(), 1e-2)


def test_a_dense_block_is_rounded_and_the_rest_stays_exact():
    n = 16
    R = np.pad(np.full((n, n), 1 / 64) - np.eye(n) / 64, (0, 2))
    R[n, n + 1] = R[n + 1, n] = 0.5
    found = Model.from_partial_correlations(R).betweenness()
    # In a complete graph with equal edges, a weight depends only on the number of vertices.
    r, weights, ways = Fraction(1, 64), {}, 1
    for inner in range(n - 1):
        rest = n - 2 - inner
        weights[inner] = ways * r**inner * (1 + r) ** (rest - 1) * (1 - (rest - 1) * r)
        ways *= rest
    mean = sum(inner * weight for inner, weight in weights.items()) / sum(weights.values())
    assert_enclosed({v: found[v] for v in range(n)}, [mean * (n - 1) / 2] * n)
    assert isinstance(found[n], Exact)
    assert "within" in repr(found)
    assert set(found.to_json()["vertices"][0]["betweenness"]) == {"decimal", "error"}


def test_equal_values_have_no_normalised_form():
    R = np.full((15, 15), 1 / 64) - np.eye(15) / 64
    assert set(Model.from_partial_correlations(R).betweenness().normalised.values()) == {None}


def test_large_sparse_graphs():
    chain = network(nx.path_graph(1000)).betweenness()
    assert list(chain.values()) == [v * (999 - v) for v in range(1000)]
    model = network(nx.cycle_graph(30))
    assert all(isinstance(value, Exact) for value in model.betweenness().values())
    assert dict(model.pair_betweenness(0, 9)).items() < by_definition(model, [(0, 9)]).items()
    short = network(nx.cycle_graph(300)).betweenness(max_edges=4)
    assert_enclosed(short, [1 + 2 + 3] * 300)


def test_where_certified_values_end():
    def is_certified(size, max_edges):
        K = network(nx.complete_graph(size), [20]).K
        return methods.method(K, Task([1] * size, max_edges)) is not None

    assert is_certified(26, 25) and not is_certified(27, 26)
    assert is_certified(27, 4) and not is_certified(27, 9)


def test_the_limit_on_a_symbolic_block(both_sides):
    r = sympy.Symbol("r", positive=True)
    model = Model.from_partial_correlations(r * (sympy.ones(3) - sympy.eye(3)))
    both_sides(methods.SYMBOLIC_BLOCK, 3, model.betweenness)


def test_symbolic_betweenness_needs_signs():
    assert dict(Model.symbolic("path:3").betweenness()) == {0: 0, 1: 1, 2: 0}
    with pytest.raises(Error, match="depend on the values of the symbols"):
        Model.symbolic("cycle:7").betweenness()
    with pytest.raises(TooLarge, match="symbolic"):
        Model.symbolic("cycle:8").betweenness()
    r = sympy.Symbol("r", positive=True)
    found = Model.from_partial_correlations(r * (sympy.ones(3) - sympy.eye(3))).betweenness()
    assert sympy.cancel(found[0] - r / (1 + r)) == 0


def test_slow_bounds_are_announced(monkeypatch):
    monkeypatch.setattr("exactpaths.paths.betweenness._SLOW", 2**15)
    with pytest.warns(Notice, match="an estimate .--estimate. is much quicker"):
        Model.from_precision(np.eye(16) + 0.25).betweenness()
