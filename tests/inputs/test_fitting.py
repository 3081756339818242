import warnings
from fractions import Fraction
from itertools import combinations_with_replacement

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import exactpaths as ep
from exactpaths import Model
from exactpaths.inputs import fitting

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")


def covariance(size, seed=0, rows=None):
    X = np.random.default_rng(seed).integers(-9, 10, (rows or size + 3, size))
    return X.T @ X


def check_likelihood_equations(model, S, graph, tolerance):
    """They have one solution, which is the maximum."""
    Sigma = model.covariance()
    for u, v in combinations_with_replacement(range(len(S)), 2):
        if u == v or graph.has_edge(u, v):
            gap = Sigma[u, v] - ep.Exact(S[u][v])
            assert gap**2 <= Fraction(tolerance) ** 2 * ep.Exact(S[u][u]) * S[v][v]
        else:
            assert model.precision(u, v) == 0


def test_every_small_graph_is_fitted_exactly_if_it_is_chordal():
    for seed, graph in enumerate(nx.graph_atlas_g()[1:209]):
        S, chordal = covariance(len(graph), seed), nx.is_chordal(graph)
        with warnings.catch_warnings(record=True, action="always") as notices:
            model = Model.from_covariance(S, graph=graph)
        assert len(notices) == (not chordal)
        check_likelihood_equations(model, S, graph, 0 if chordal else fitting.TOLERANCE)


@pytest.mark.parametrize("correlation", [0.9, 0.9999])
def test_strong_correlations_and_wild_scales(correlation):
    scales = 2.0 ** np.array([330, -330] * 4)
    S = (correlation + (1 - correlation) * np.eye(8)) * scales * scales[:, None]
    model = Model.from_covariance(S, graph="cycle:8")
    check_likelihood_equations(model, S, nx.cycle_graph(8), fitting.TOLERANCE)


@pytest.mark.parametrize("noise", [3e-3, 1e-3, 3e-4, 1e-4])
def test_a_nearly_singular_fit_meets_the_tolerance_or_is_refused(noise):
    random, graph = (
        np.random.default_rng(1),
        nx.convert_node_labels_to_integers(nx.grid_2d_graph(3, 4)),
    )
    X = random.normal(size=(40, 1)) + noise * random.normal(size=(40, 12))
    try:
        model = Model.from_data(X, graph)
    except ep.Error as error:
        assert noise < 3e-3 and "does not reach" in str(error)
    else:
        check_likelihood_equations(model, np.cov(X.T), graph, fitting.TOLERANCE)


def test_data_give_their_sample_covariances():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=["a", "b", "c"])
    assert np.allclose(np.array(Model.from_data(frame).covariance()), frame.cov(), 1e-14, 0)
    chain = Model.from_data(frame, "c--b, b--a")
    assert chain.names == ("a", "b", "c")
    assert chain.correlation("a", "c") == chain.correlation("a", "b") * chain.correlation("b", "c")


def test_fewer_observations_than_variables():
    X = np.random.default_rng(0).normal(size=(5, 12))
    for graph in (nx.path_graph(12), nx.cycle_graph(12)):
        check_likelihood_equations(Model.from_data(X, graph), np.cov(X.T), graph, 1e-10)
        check_likelihood_equations(
            Model.from_covariance(np.cov(X.T), graph=graph), np.cov(X.T), graph, 1e-10
        )
    for graph, cause in ((None, "singular"), ("complete:12", "No fit exists")):
        with pytest.raises(ep.Error, match=cause):
            Model.from_data(X, graph)


def test_a_fit_that_does_not_exist_is_refused():
    # Buhl (1993): vectors in a plane, in the order of the cycle, have no definite completion.
    X = np.array([[4, 3, 1, -1], [0, 1, 2, 5]])
    with pytest.raises(ep.Error, match="does not reach"):
        Model.from_covariance(X.T @ X, graph="cycle:4")


def test_collinear_columns_are_named():
    with pytest.raises(ep.Error, match=r"'a' and 'c'.*collinear"):
        Model.from_data({"a": [1, 2, 3, 5], "b": [1, 0, 0, 4], "c": [2, 4, 6, 10]})


def test_ways_to_give_the_graph():
    S, names = covariance(3), ["a", "b", "c"]
    adjacency = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    expected = Model.from_covariance(S, names, "a--b--c").precision()
    frame = pd.DataFrame(adjacency, names, names).iloc[[1, 0, 2]]
    for graph in ("path:3", [("b", "a"), ("b", "c")], adjacency, np.array(adjacency, bool), frame):
        assert Model.from_covariance(S, names, graph).precision() == expected
    with pytest.warns(ep.Notice, match="leaves out 'c'"):
        assert Model.from_covariance(S, names, "a--b").covariance("a", "c") == 0
    for graph, cause in (("a->b", "undirected"), ("a--bb", "did you mean 'b'"), (7, "not a graph")):
        with pytest.raises(ep.Error, match=cause):
            Model.from_covariance(S, names, graph)


def test_an_indefinite_matrix_is_not_repaired_by_a_graph():
    with pytest.raises(ep.Error, match="not positive definite"):
        Model.from_covariance([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], graph="path:3")


def test_the_limit_on_inverting(monkeypatch):
    monkeypatch.setattr(fitting, "INVERSE_DIGITS", ep.errors.Limit("size", 200))
    assert len(Model.from_covariance(covariance(4), graph="complete:4").edges()) == 6
    with pytest.raises(ep.TooLarge):
        Model.from_covariance(covariance(5), graph="complete:5")


def test_the_limit_on_iterating(monkeypatch):
    monkeypatch.setattr(fitting, "ITERATED_VARIABLES", ep.errors.Limit("size", 4))
    assert len(Model.from_covariance(covariance(4), graph="cycle:4").edges()) == 4
    with pytest.raises(ep.TooLarge):
        Model.from_covariance(covariance(5), graph="cycle:5")
