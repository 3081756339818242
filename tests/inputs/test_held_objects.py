"""Objects of pandas, NumPy and NetworkX that could be taken for something else."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

ROWS = np.random.default_rng(0).normal(size=(40, 4)).cumsum(axis=1)
FRAME = pd.DataFrame(ROWS, columns=list("abcd"))
MODEL = ep.Model.from_data(FRAME)
CHAIN = ep.BayesianNetwork([(0, 1), (1, 2), (2, 3)], {(0, 1): 1, (1, 2): 1, (2, 3): 1})


def test_series_with_other_rows_are_not_paired_by_position():
    a, b = FRAME.a.drop(0), FRAME.b.drop(39)
    with pytest.raises(ep.Error, match="different row labels"):
        ep.Model.from_data({"a": a, "b": b})
    aligned = ep.Model.from_data(pd.DataFrame({"a": a, "b": b}), drop_incomplete=True)
    assert float(aligned.correlation("a", "b")) == pytest.approx(a.corr(b))


def test_a_series_of_numbers_may_hold_variables_or_values():
    # The last node is a sum of four errors, of which the first node is one.
    seen = CHAIN.given(pd.Series({3: 1.0}).to_dict())
    assert (seen.mean(0), seen.variance(0)) == (ep.Exact("1/4"), ep.Exact("3/4"))
    for series in (pd.Series({3: 1}), pd.Series({3: 1.0}), pd.Series([3, None]).dropna()):
        with pytest.raises(ep.Error, match="variables or their values"):
            CHAIN.given(series)
    assert MODEL.given(pd.Series(["c", "d"])).names == ("a", "b")


@pytest.mark.parametrize("mask", [np.arange(4) > 1, [False, False, True, True]])
@pytest.mark.parametrize("ask", [CHAIN.given, CHAIN.marginal, CHAIN.dag.markov_blanket])
def test_a_mask_is_not_the_variables_zero_and_one(ask, mask):
    with pytest.raises(ep.Error, match="not a mask"):
        ask(mask)


def test_truth_values_may_be_names():
    assert ep.Graph([(False, True)]).markov_blanket([True]) == {False}


@pytest.mark.parametrize("size", [2, 30])
def test_reliabilities_do_not_rescale_correlations(size):
    R = np.full((size, size), 0.4)
    np.fill_diagonal(R, 0.85)
    with pytest.raises(ep.Error, match="1 on its diagonal"):
        ep.Model.from_correlation(R)
    np.fill_diagonal(R, 1)
    assert ep.Model.from_correlation(R).correlation(0, 1) == 0.4


@pytest.mark.parametrize("graph", ["a->b", "dag { a -> b }", nx.DiGraph([("a", "b")])])
def test_arrows_are_not_kept_when_lines_are_asked_for(graph):
    with pytest.raises(ep.Error, match="marks its own arrows"):
        ep.read_graph(graph, directed=False)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ep.read_graph(nx.path_graph(3), ignore=[1]), "ignore applies only to a file"),
        (lambda: ep.read_graph("a--b", directed="False"), "True, False or None"),
        (lambda: ep.read_data("a.csv", decimal=ROWS), "decimal mark"),
        (lambda: ep.Graph(arrows=[{"a", "b"}]), "no direction"),
        (lambda: ep.learn(FRAME, whitelist=[{"a", "d"}]), "no direction"),
        (lambda: ep.compare(FRAME, by=FRAME.a > 0), "its labels in the table"),
        (lambda: ep.plots.network(MODEL, layout=FRAME), "a word or a dictionary"),
        (lambda: ep.report.html(MODEL, settings=3), "takes a dictionary"),
        (lambda: ep.Model.from_precision(np.broadcast_to(1.0, (10**5,) * 2)), "limit is 5,000"),
    ],
)
def test_a_refusal_names_the_cause(call, cause):
    with pytest.raises(ep.Error, match=cause):
        call()


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_a_variable_without_a_label_is_in_no_group(gap):
    found, plain = (MODEL.flow("a", "d", groups={"b": "x", **more}) for more in ({"c": gap}, {}))
    assert found.to_json() == plain.to_json()


def test_the_edges_of_a_directed_graph_are_recovered_as_arrows():
    assert ep.recover(nx.DiGraph(["ac", "bc"]).edges).complexes() == [("a", "c", "b")]


@pytest.mark.parametrize("old", ["a,b\n1,2\n", '{"cells": []}', '{"a": 1}\n{"a": 2}\n'])
@pytest.mark.parametrize("write", [MODEL.save, CHAIN.save, lambda x: ep.report.write(MODEL, x)])
def test_a_result_replaces_only_its_like(write, old, tmp_path):
    kept, own = tmp_path / "kept.txt", tmp_path / "own.txt"
    kept.write_text(old)
    with pytest.raises(ep.Error, match="would be lost"):
        write(kept)
    assert kept.read_text() == old
    write(own)
    write(own)


def test_numpy_takes_no_names_for_the_values_of_a_betweenness():
    # Only the middle of a chain of three lies on a path between two others.
    found = ep.Model.from_precision([[2, -1, 0], [-1, 2, -1], [0, -1, 2]]).betweenness()
    with pytest.raises(ep.Error, match=r"list\(result.values"):
        np.mean(found)
    assert list(found.values()) == [0, 1, 0]
    assert set(FRAME[MODEL.betweenness().top(2)]) == set(MODEL.betweenness().top(2))


def test_a_matrix_is_compared_with_a_number_entry_by_entry():
    K = CHAIN.precision()
    assert ((K != 0).sum(), (K == 0).sum()) == (10, 6)
    assert K == CHAIN.precision() != CHAIN.covariance()


def test_the_arcs_of_a_network_stay_arrows():
    arcs = ep.BayesianNetwork("a->c, b->c", {("a", "c"): 1, ("b", "c"): 1}).arcs
    assert ep.read_graph(arcs).separated(["a"], ["b"])
    assert ep.recover(arcs).complexes() == [("a", "c", "b")]


def test_undirected_edges_are_banned_both_ways():
    assert not ep.learn(FRAME, blacklist=nx.complete_graph("abcd").edges).arcs


def test_labelled_entries_go_by_their_labels():
    K = pd.DataFrame([[2, -1], [-1, 5]], list("yx"), list("yx"))
    assert str(ep.derive("x--y", "Sigma[x, x]", K).expression) == "2/9"
    numbered = K.set_axis([1, 0]).set_axis([1, 0], axis=1)
    assert str(ep.derive("0--1", "Sigma[0, 0]", numbered).expression) == "2/9"


def test_an_array_is_refused_for_numbered_nodes_in_another_order():
    network = ep.BayesianNetwork([(2, 0), (0, 1)], {(2, 0): 2, (0, 1): 3})
    with pytest.raises(ep.Error, match="could go by either"):
        network.predict(np.array([[1.0, 0, 0]]), 1)
    assert network.predict({0: [1]}, 1).means == pytest.approx([3])


SHUFFLED = nx.Graph([(1, 2, {"weight": 0.5}), (0, 1, {"weight": 0.1})])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: MODEL.weight({"a", "b", "c"}), "no order"),
        (lambda: ep.recover(CHAIN.precision()), "not the precision matrix"),
        (lambda: ep.read_graph([{"source": "a", "target": "b"}]), "as pairs"),
        (lambda: MODEL.graph.separated(["a"], ["d"], {"b": False, "c": True}), "not a mask"),
        (lambda: CHAIN.flow(0, 3, groups={"h": np.arange(4) == 2}), "not a mask"),
        (lambda: CHAIN.flow(0, 3, groups=pd.DataFrame({"h": [0, 0, 1, 1]})), "Give the groups"),
        (lambda: ep.Model.from_partial_correlations(SHUFFLED, list("abc")), "relabel_nodes"),
        (lambda: ep.fit(FRAME, columns=FRAME.columns[FRAME.std() > 99]), "is empty"),
        (
            lambda: ep.read_graph(pd.DataFrame(np.eye(3), columns=["source", "target", "weight"])),
            "as pairs",
        ),
    ],
)
def test_an_object_that_could_be_misread_is_refused(call, cause):
    with pytest.raises(ep.Error, match=cause):
        call()


def test_vertices_may_be_named_as_ends_are():
    names = ["source", "target"]
    assert str(ep.read_graph(pd.DataFrame([[0, 1], [1, 0]], names, names))) == "source--target"


def test_the_arcs_of_a_consensus_stay_arrows():
    table = ep.BayesianNetwork("a->c, b->c", {("a", "c"): 2, ("b", "c"): 2}).sample(500)
    arcs = ep.learn(table, bootstrap=10, search="optimal").consensus.arcs
    assert ep.read_graph(arcs).separated(["a"], ["b"])
