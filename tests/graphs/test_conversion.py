import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from exactpaths import Error, Graph
from exactpaths.graphs import Lookup, as_graph, edge_text
from exactpaths.graphs.paths import mask_of, members

CHAIN = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize(
    "given",
    [
        "path:3",
        nx.path_graph(3),
        nx.path_graph(3).edges,
        [(0, 1), (1, 2)],
        [[0, 1], [1, 2]],
        {(1, 0), (1, 2)},
        np.array([[0, 1], [1, 2]]),
        pd.DataFrame({"node1": [0, 1], "node2": [1, 2]}),
        CHAIN,
        tuple(map(tuple, CHAIN)),
        np.array(CHAIN, bool),
        np.array(CHAIN) * -0.3 + np.eye(3),
        [[Fraction(x, 2) for x in row] for row in CHAIN],
        sparse.csr_array(CHAIN),
        pd.DataFrame(CHAIN).loc[[2, 0, 1]],
    ],
)
def test_every_form_gives_the_same_graph(given):
    assert as_graph(given) == Graph([(0, 1), (1, 2)])


@pytest.mark.parametrize("matrix", [[[0, 1], [1, 0]], [[2, 1], [1, 2]], [[1, 0.5], [0.5, 2]]])
def test_a_matrix_of_two_rows_is_not_two_edges(matrix):
    assert as_graph(matrix) == Graph([(0, 1)])


def test_directions():
    arrow = Graph(arrows=[("a", "b")])
    assert as_graph([("a", "b")], directed=True) == arrow
    assert as_graph(pd.DataFrame([[0, 1], [0, 0]], columns=["a", "b"])) == arrow
    assert as_graph(pd.DataFrame([[0, 0], [0, 1]], ["b", "a"], ["a", "b"])) == arrow
    for text in ["a->b", "b <- a", "a --> b", "b <-- a", "a → b", '"a" -> "b";', "[a][b|a]"]:
        assert as_graph(text) == arrow


def test_braces_hold_several_vertices():
    expected = as_graph("a->b, a->c, b->d, c->d")
    assert as_graph("a -> {b c} -> d") == as_graph("a -> {b, c}; d <- {b c}") == expected


def test_names_may_hold_spaces_and_brackets():
    assert as_graph('x[1] -- red meat, "a, b" -- o, o -> p').vertices == (
        ("x[1]", "red meat", "a, b", "o", "p")
    )
    assert as_graph("soup,").vertices == ("soup",)


@pytest.mark.parametrize(
    "given, cause",
    [
        ("cycle5", "not a graph"),
        ("data/graph.dot", "not a graph"),
        ("a <-> b", "no chain graph"),
        ("a o-> b", "Cannot read"),
        ("a -> b, b o-o c", "Cannot read"),
        ("dag { a -> b }", "Cannot read"),
        ("a -> b [weight=2]", "Cannot read"),
        ("a -> {}", "Cannot read"),
        ("a--b, b-c", "Cannot read"),
        (3, "not a graph"),
        ({"a": ["b"]}, "not a graph"),
        ([(0, 1, 2)], "pairs"),
        (np.full((3, 3), np.nan), "missing"),
        (sparse.csr_array((2, 3)), "square"),
        (pd.DataFrame(CHAIN, list("abc"), list("abd")), "no row"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(Error, match=cause):
        as_graph(given)


def test_a_graph_from_masks_is_the_graph_of_its_edges():
    graph = pickle.loads(pickle.dumps(Graph.from_masks(["a", "b", "c"], [0b010, 0b101, 0b010])))
    assert graph == as_graph("a--b--c")
    assert graph.separated(["a"], ["c"], ["b"])


@pytest.mark.parametrize("vertices", [[], [0], [3, 900], [*range(1, 40)], [*range(0, 999, 3)]])
def test_members_of_sparse_and_dense_masks(vertices):
    assert members(mask_of(vertices)) == vertices


def test_a_name_is_found_as_it_is_or_by_its_spelling():
    lookup = Lookup([1, "1", 2, "3", "caf\u00e9", "red meat", "a,b"], "column")
    assert [lookup.position(name) for name in (1, "1", "2", 3, "cafe\u0301")] == [0, 1, 2, 3, 4]
    assert lookup.several(["2 3", "red meat, 2", "a,b"]) == [2, "3", "red meat", 2, "a,b"]
    assert [] not in lookup
    with pytest.raises(Error, match="no column 'red met'; did you mean 'red meat'"):
        lookup.name("red met")


def test_the_limit_on_typed_edges(both_sides):
    both_sides(edge_text.EDGES, 7, lambda: as_graph("a -> b, {c d} -> {e f g}"))
