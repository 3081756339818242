import copy
import json
import pickle
from fractions import Fraction
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

import networkx
import numpy as np
import pytest
import sympy

import exactpaths as ep
from exactpaths import BayesianNetwork
from exactpaths.bayes.strings import model_string
from exactpaths.graphs.model_strings import parse_model_string

SAVED = Path(__file__).with_name("network_format_1.json")
DIAMOND = "[a][b|a][c|a][d|b:c]"
SLOPES = {("a", "b"): "1/2", ("a", "c"): 2, ("b", "d"): "-0.3", ("c", "d"): 1}


def diamond():
    return BayesianNetwork(DIAMOND, SLOPES, {"a": 4, "d": "1/9"}, {"a": 10, "c": -1})


def random_network(seed, size=6):
    random = Random(seed)
    order = random.sample(range(size), size)
    arcs = [pair for pair in combinations(order, 2) if random.random() < 0.55]
    slopes = {arc: Fraction(random.randint(-9, 9), random.randint(1, 5)) for arc in arcs}
    variances = {v: Fraction(random.randint(1, 9), 4) for v in order}
    network = BayesianNetwork(ep.Graph(arrows=arcs, vertices=range(size)), slopes, variances)
    effects = (sympy.eye(size) - sympy.Matrix(size, size, lambda v, u: slopes.get((u, v), 0))).inv()
    return network, effects, effects * sympy.diag(*map(variances.get, range(size))) * effects.T


@pytest.mark.parametrize("seed", range(8))
def test_matrices_effects_and_treks_agree_with_the_structural_equations(seed):
    network, effects, covariance = random_network(seed)
    assert sympy.Matrix(network.covariance().tolist()) == covariance
    assert sympy.Matrix(network.precision().tolist()) == covariance.inv()
    assert sympy.Matrix(6, 6, lambda y, x: network.total_effect(int(x), int(y))) == effects
    skeleton, arcs = network.dag.skeleton().to_networkx(), set(network.arcs)
    for x, y in combinations(range(6), 2):
        treks = network.treks(x, y)
        assert sympy.Rational(str(sum(trek.weight for trek in treks))) == covariance[x, y]
        assert treks.remainder == 0 and treks.total == network.decompose(x, y).total
        assert sorted(trek.path for trek in treks) == sorted(
            tuple(path)
            for path in networkx.all_simple_paths(skeleton, x, y)
            if not any({(u, v), (w, v)} <= arcs for (u, v), (_, w) in pairwise(pairwise(path)))
        )
        short = network.treks(x, y, max_edges=2)
        assert {trek for trek in treks if len(trek.path) <= 3} == set(short)
        assert short.remainder == treks.total - sum(trek.weight for trek in short)


def test_a_network_is_a_model_on_its_moral_graph():
    network = diamond()
    assert isinstance(network, ep.Model)
    assert network.graph == ep.Graph(map(tuple, ["ab", "ac", "bd", "cd", "bc"]))
    assert network.direct_effect("b", "d") == Fraction(-3, 10)
    assert network.direct_effect("a", "d") == network.direct_effect("d", "b") == 0
    assert network.total_effect("a", "d") == Fraction(37, 20)
    assert network.mean("d") == Fraction(35, 2)
    assert network.given(["a"]).covariance("b", "d") == Fraction(-3, 10)
    treks = network.treks("b", "d", "correlation")
    assert [(trek.path, trek.source) for trek in treks] == [
        (tuple("bacd"), "a"),
        (tuple("bd"), "b"),
    ]
    assert sum(trek.weight for trek in treks) == network.correlation("b", "d")
    assert pickle.loads(pickle.dumps(network)).covariance() == network.covariance()


def test_a_symbolic_network_pickles_after_use():
    network = BayesianNetwork.symbolic("a->b")
    v_a, b_a_b = sympy.Symbol("v_a", positive=True), sympy.Symbol("b_a_b", real=True)
    assert network.covariance("a", "b") == v_a * b_a_b
    assert pickle.loads(pickle.dumps(network)).covariance("a", "b") == v_a * b_a_b


def test_symbolic_parameters():
    network = BayesianNetwork.symbolic(DIAMOND)
    s = {str(symbol): symbol for symbol in network.symbols}
    effect = s["b_a_b"] * s["b_b_d"] + s["b_a_c"] * s["b_c_d"]
    assert sympy.expand(network.total_effect("a", "d") - effect) == 0
    assert sympy.expand(network.covariance("a", "d") - s["v_a"] * effect) == 0
    assert sympy.cancel(network.precision("b", "c") - s["b_b_d"] * s["b_c_d"] / s["v_d"]) == 0
    treks = network.treks("b", "d")
    assert treks.remainder == 0
    assert sympy.expand(treks[0].weight - s["b_b_d"] * (s["b_a_b"] ** 2 * s["v_a"] + s["v_b"])) == 0
    t = sympy.Symbol("t")
    mixed = BayesianNetwork("a->b", {("a", "b"): t}, {"a": "1/2"})
    assert sympy.expand(mixed.covariance("b", "b")) == t**2 / 2 + 1
    assert mixed.subs({"t": 2}).covariance("b", "b") == 3
    assert BayesianNetwork.from_json(json.loads(json.dumps(mixed.to_json()))).nodes == mixed.nodes
    with pytest.raises(ep.Error, match="symbols"):
        mixed.sample(3)


@pytest.mark.parametrize("seed", range(4))
def test_symbolic_results_take_the_rational_values(seed):
    numeric = random_network(seed)[0]
    network = BayesianNetwork.symbolic(numeric.dag)
    values = {f"v_{v}": node.variance for v, node in numeric.nodes.items()}
    values |= {f"b_{u}_{v}": numeric.direct_effect(u, v) for u, v in numeric.arcs}
    point = {symbol: sympy.Rational(str(values[str(symbol)])) for symbol in network.symbols}
    edge = numeric.arcs[0]
    for ask in (
        lambda m: m.covariance(1, 4),
        lambda m: m.correlation(*edge),
        lambda m: m.partial_correlation(*edge),
        lambda m: m.weight(edge),
        lambda m: m.inflation_factor([0, 3]),
        lambda m: m.given([2]).covariance(0, 5),
        lambda m: m.marginal([0, 1, 3]).precision(0, 3),
    ):
        assert float(ask(network).xreplace(point)) == pytest.approx(float(ask(numeric)), rel=1e-13)


def test_a_long_symbolic_chain():
    network = BayesianNetwork.symbolic(ep.Graph(arrows=pairwise(range(41))))
    root = network.nodes[0].variance
    assert network.covariance(0, 40) == root * network.total_effect(0, 40)


def test_samples_have_the_moments_of_the_network():
    network = diamond()
    columns = network.sample(100_000, seed=1)
    table = np.array(list(columns.values()))
    assert np.allclose(np.cov(table), np.array(network.covariance()), rtol=0.03)
    assert np.allclose(table.mean(axis=1), [float(network.mean(v)) for v in "abcd"], atol=0.05)
    assert (network.sample(5, seed=1)["d"] == network.sample(5, seed=1)["d"]).all()
    assert (network.sample(5, seed=1)["d"] != network.sample(5, seed=2)["d"]).all()


def test_a_fit_by_hand():
    table = {"x": ["0", "0.1", "0.2", "0.3"], "y": [1, 3, 2, 6], "note": list("abcd")}
    network = BayesianNetwork.fit("[y|x][x]", table)
    y = network.nodes["y"]
    assert (y.intercept, y.coefficients, y.sd**2) == (Fraction(9, 10), {"x": 14}, Fraction(21, 10))
    assert BayesianNetwork.fit("x->y", table, score="bic-ml").nodes["y"].variance == Fraction(
        21, 20
    )
    expected = -2 * np.log(2 * np.pi * 2.1) - 1 - 1.5 * np.log(4)
    assert float(network.node_scores["y"]) == pytest.approx(expected, abs=1e-14)


def test_a_fit_agrees_with_least_squares_in_doubles():
    columns = ep.read_data("examples/indicators.csv")
    network = ep.learn(columns)
    # The score that bnlearn 5.1 reports for its own hill climb on this table.
    assert float(network.score) == pytest.approx(795.374863562254, abs=1e-11)
    for name, node in network.nodes.items():
        X = np.array([[1] * 90, *(columns[parent] for parent in node.coefficients)], float).T
        solution, (rss,), *_ = np.linalg.lstsq(X, np.array(columns[name], float))
        ours = [node.intercept, *node.coefficients.values(), node.sd]
        theirs = [*solution, np.sqrt(rss / (90 - X.shape[1]))]
        assert np.allclose(np.array(ours, float), theirs, rtol=0, atol=1e-12)


def test_model_strings():
    dag = parse_model_string(" [3.2.1|15.a.1:x y][x y] [z][15.a.1|z]\n")
    assert model_string(dag) == "[x y][z][15.a.1|z][3.2.1|x y:15.a.1]"
    assert parse_model_string(model_string(dag)) == dag
    table = np.random.default_rng(0).normal(size=(40, 3)).cumsum(axis=1)
    learned = ep.learn(table)
    assert BayesianNetwork.fit(learned.model_string, table).arcs == learned.arcs == [(0, 1), (1, 2)]
    awkward = ep.learn(table, names=["a:b", "c", "d"])
    assert awkward.to_json()["model_string"] is None
    with pytest.raises(ep.Error, match="cannot hold the name 'a:b'"):
        _ = awkward.model_string


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("[a|c][b|a][c|b]", {}), "cycle"),
        (("[a|a]", {}), "loop"),
        (("[a|b]", {}), "parent 'b', which has no bracket"),
        (("[a][a]", {}), "two brackets"),
        (("[a][b|]", {}), "Cannot read"),
        (("[a] b", {}), "not a graph"),
        (("a--b", {}), "arrows only"),
        ((ep.Graph(), {}), "at least one node"),
        ((3, {}), "not a graph"),
        (("a->b", {}), "a -> b has no coefficient"),
        (("a->b", [1]), "as a mapping"),
        (("a->b", {"ab": 1}), "is a pair"),
        (("a->b", {("b", "a"): 1}), "no arc from 'b' to 'a'"),
        (("a->b", {("a", "b"): "beta"}), "not a number"),
        (("a->b", {("a", "b"): 1}, {"b": 0}), "variance of 'b' must be positive"),
        (("a->b", {("a", "b"): 1}, {"c": 1}), "no vertex 'c'"),
    ],
)
def test_refused_networks(arguments, message):
    with pytest.raises(ep.Error, match=message):
        BayesianNetwork(*arguments)


def test_format_1_is_still_read():
    network = ep.read_model(SAVED)
    assert network.nodes == diamond().nodes
    assert ep.read_graph(SAVED) == diamond().dag


@pytest.mark.parametrize("names", [None, ["=x", "15.a.1", "é|"]])
def test_a_saved_network_comes_back_exactly(names, tmp_path):
    learned = ep.learn(np.random.default_rng(0).normal(size=(30, 3)).cumsum(axis=1), names=names)
    learned.save(tmp_path / "net.json")
    loaded = ep.read_model(tmp_path / "net.json")
    assert (loaded.names, loaded.nodes) == (learned.names, learned.nodes)
    assert loaded.covariance() == learned.covariance()


def test_damaged_json_is_refused_or_read_as_before():
    def places(data, path=()):
        yield path
        keys = data if isinstance(data, dict) else range(len(data)) if type(data) is list else ()
        for key in keys:
            yield from places(data[key], (*path, key))

    saved = json.loads(SAVED.read_text())
    junk = [None, True, -1.5, "", "1e999999999", "__import__('os')", [], [[]], {}, {"z": {}}, ...]
    for path in list(places(saved))[1:]:
        for value in junk:
            damaged = holder = copy.deepcopy(saved)
            for key in path[:-1]:
                holder = holder[key]
            holder[path[-1]] = value
            if value is ...:
                del holder[path[-1]]
            try:
                network = BayesianNetwork.from_json(damaged)
            except ep.Error:
                continue
            assert network.nodes == diamond().nodes, (path, value)
    with pytest.raises(ep.Error, match="format 2"):
        BayesianNetwork.from_json(saved | {"format": 2})
    with pytest.raises(ep.Error, match="not a saved network"):
        BayesianNetwork.from_json([saved])
