"""A graph that is held in memory means what the same graph means in a file."""

from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import exactpaths as ep

COLLIDER = "0->2, 1->2, 2--3"
CAUSAL_LEARN = np.array([[0, 0, -1, 0], [0, 0, -1, 0], [1, 1, 0, -1], [0, 0, -1, 0]])
PCALG = np.array([[0, 0, 2, 0], [0, 0, 2, 0], [3, 3, 0, 3], [0, 0, 3, 0]])
ARCS = np.array([[0, 0, 1], [0, 0, 1], [0, 0, 0]])


def edges(graph):
    return set(str(graph).split(", "))


@pytest.mark.parametrize(
    "marks", [CAUSAL_LEARN, PCALG, pd.DataFrame(PCALG), sparse.csr_array(1.0 * CAUSAL_LEARN)]
)
def test_endpoint_marks_keep_their_arrows(marks):
    assert edges(ep.read_graph(marks)) == edges(COLLIDER)


def test_a_result_of_causal_learn_is_read_with_its_names():
    graph = SimpleNamespace(graph=CAUSAL_LEARN, get_node_names=lambda: list("abcd"))
    assert edges(ep.read_graph(SimpleNamespace(G=graph))) == {"a->c", "b->c", "c--d"}


def test_a_circle_is_refused():
    with pytest.raises(ep.Error, match="neither a line nor an arrow"):
        ep.read_graph(np.array([[0, 0, 1], [0, 0, 2], [2, 3, 0]]))


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, pd.DataFrame])
def test_the_options_hold_for_a_matrix(form):
    assert edges(ep.read_graph(form(ARCS.T), arrows="column-to-row")) == {"0->2", "1->2"}
    assert edges(ep.read_graph(form(ARCS), directed=False)) == {"0--2", "1--2"}


def test_a_matrix_of_coefficients_says_which_way_it_was_read():
    with pytest.warns(ep.Notice, match="from row to column"):
        ep.read_graph(0.7 * ARCS)


def test_pairs_follow_their_headings():
    def frame(*headings):
        return pd.DataFrame([("a", "c"), ("b", "c")], columns=headings)

    assert edges(ep.read_graph(frame("predictor", "outcome"))) == {"a->c", "b->c"}
    assert edges(ep.read_graph(frame("node1", "node2"))) == {"a--c", "b--c"}
    assert edges(ep.read_graph(frame("from", "to"), directed=False)) == {"a--c", "b--c"}
    with pytest.raises(ep.Error, match="arrows or lines"):
        ep.read_graph(frame("from", "to"))
    assert edges(ep.read_graph(nx.DiGraph(["ac", "bc"]).edges)) == {"a->c", "b->c"}


def test_networkx_keeps_what_graphviz_drew():
    graph = nx.DiGraph([("a", "b", {"dir": "none"}), ("b", "c", {"dir": "back"})])
    assert edges(ep.Graph.from_networkx(graph)) == {"a--b", "c->b"}
    with pytest.raises(ep.Error, match="<->"):
        ep.Graph.from_networkx(nx.DiGraph([("a", "b", {"dir": "both"})]))


@pytest.mark.parametrize("other", [{"sign": -1}, {"pcor": -0.3}, {"direction": "negative"}])
def test_signs_beside_the_weights_are_not_lost(other):
    with pytest.raises(ep.Error, match="may hold the signs"):
        ep.Model.from_partial_correlations(nx.Graph([("a", "b", {"weight": 0.3, **other})]))
    model = ep.Model.from_partial_correlations(nx.Graph([("a", "b", {"weight": -0.5, **other})]))
    assert model.correlation("a", "b") == -0.5


def test_a_campaign_takes_one_graph_for_a_list_of_it():
    assert ep.verify("phi-bound", graphs=nx.cycle_graph("abcd")).graphs == 1


def test_small_weights_are_no_marks_where_lines_are_wanted():
    weights = [[0, 1, 0], [2, 0, 1], [0, 1, 0]]
    assert edges(ep.read_graph(weights, directed=False)) == {"0--1", "1--2"}
    assert len(ep.Model.from_covariance(np.eye(3) + 1, graph=weights).graph.lines) == 2
