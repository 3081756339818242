import json
import pickle
import random
import tracemalloc
from fractions import Fraction
from itertools import combinations, cycle, islice, pairwise
from unittest.mock import patch

import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactpaths import Error, Graph, Model, TooLarge, strategies
from exactpaths.errors import Limit
from exactpaths.language import Evaluator, parse
from exactpaths.matrices.arithmetic import FlintArithmetic
from exactpaths.paths import listing
from exactpaths.paths.search import ranking, walks
from exactpaths.weights import decomposition
from exactpaths.weights.decomposition import stream

MATRICES = {"covariance": "Sigma", "correlation": "corr(Sigma)", "inflated": "inflated(Sigma)"}
WEIGHTS = {key: parse(f"weight(pi, {M}) == 0").conclusion.args[0] for key, M in MATRICES.items()}
lengths = st.none() | st.integers(1, 6)


@st.composite
def models(draw):
    """In varied units, and with some edges on which K vanishes."""
    K = draw(strategies.precision_matrices(min_vertices=3, max_vertices=7))
    n = len(K)
    d = [draw(st.sampled_from([1, 1, -3, Fraction(1, 10**100), 10**100])) for _ in K]
    pairs = list(combinations(range(n), 2))
    extra = draw(st.sets(st.sampled_from(pairs), max_size=3))
    graph = Graph([(u, v) for u, v in pairs if K[u][v] or (u, v) in extra], vertices=range(n))
    rows = [[x * d[u] * d[v] for v, x in enumerate(row)] for u, row in enumerate(K)]
    return Model.from_precision(rows, graph=graph)


def by_definition(model, pairs, measure, max_edges=None):
    rows = [[model.K.entry(u, v) for v in model.names] for u in model.names]
    evaluator = Evaluator(FlintArithmetic(), model.graph, rows)
    graph = model.graph.to_networkx()
    paths = [tuple(p) for pair in pairs for p in nx.all_simple_paths(graph, *pair, max_edges)]
    terms = [(path, evaluator.value(WEIGHTS[measure], {"pi": path})) for path in paths]
    return sorted(terms, key=lambda t: (-t[1] * t[1], len(t[0]), t[0][0], t[0][-1], t[0]))


def read(terms):
    return [(term.path, term.weight) for term in terms]


def network(graph, partial_correlation):
    R = [[0] * len(graph) for _ in graph]
    for u, v in nx.convert_node_labels_to_integers(graph).edges:
        R[u][v] = R[v][u] = Fraction(partial_correlation(), 1000)
    return Model.from_partial_correlations(R)


def triangles(count):
    return nx.Graph(
        [(2 * i + a, 2 * i + b) for i in range(count) for a, b in pairwise([0, 1, 2, 0])]
    )


@given(models(), st.sampled_from(list(WEIGHTS)), st.none() | st.integers(0, 8), lengths)
def test_terms_are_those_of_the_definition(model, measure, top, max_edges):
    x, y = model.names[-1], 0
    found = model.decompose(x, y, measure, top, max_edges)
    assert read(found) == by_definition(model, [(x, y)], measure, max_edges)[:top]
    every = by_definition(model, [(x, y)], measure)
    assert found.total == sum(weight for _, weight in every)
    assert found.remainder == found.total - sum(term.weight for term in found)
    assert found.complete == (len(found) == len(every))
    size = sum(abs(weight) for _, weight in every)
    for term in found[:3]:
        assert term.weight == term.partial_weight * term.inflation_factor * term.endpoint_factor
        assert term.share == (term.weight / found.total if found.total else None)
        assert term.absolute_share == (abs(term.weight) / size if found.complete and size else None)


@given(models(), lengths)
def test_the_stream_has_every_term_once(model, max_edges):
    expected = by_definition(model, [(0, 1)], "correlation", max_edges)
    assert sorted(read(stream(model, 0, 1, "correlation", max_edges))) == sorted(expected)


@given(models(), st.integers(0, 30), st.integers(1, 4), st.none() | st.integers(0, 2))
def test_strongest_paths_over_all_pairs(model, top, least, spare):
    most = None if spare is None else least + spare
    every = by_definition(model, combinations(model.names, 2), "inflated", most)
    expected = [term for term in every if len(term[0]) > least][:top]
    assert read(model.strongest_paths(top, least, most)) == expected


@given(strategies.models("complete:6"), st.integers(1, 20), lengths)
def test_the_search_in_a_dense_block(model, top, max_edges):
    expected = by_definition(model, [(4, 1)], "covariance", max_edges)
    assert read(model.decompose(4, 1, top=top, max_edges=max_edges)) == expected[:top]


@given(strategies.models("complete:6"), st.integers(1, 20), st.integers(1, 3), lengths)
def test_the_search_over_subsets_agrees_with_that_over_walks(model, top, least, spare):
    def searches():
        most = spare and least + spare - 1
        return model.decompose(4, 1, top=top, max_edges=most), model.strongest_paths(
            top, least, most
        )

    with patch.object(ranking, "_SUBSET_VERTICES", 0):
        expected = searches()
    with patch.object(ranking, "_patience", lambda *_: 3):
        assert searches() == expected


@given(models(), st.integers(1, 12), st.sampled_from([0, 40, 150]))
def test_the_search_starts_again_with_longer_windows(model, top, table):
    expected = by_definition(model, combinations(model.names, 2), "inflated")[:top]
    settings = {"_SUBSET_VERTICES": 0, "_FIRST_TABLE": table, "_patience": lambda *_: 5 * top}
    with patch.multiple(ranking, **settings):
        assert read(model.strongest_paths(top)) == expected


def test_the_search_ends_in_a_moral_graph_whose_triangles_gain():
    rng, n = np.random.default_rng(0), 100
    slopes = 10 * np.eye(n, dtype=int)
    for v in range(2, n):
        slopes[v, rng.choice(v, 2, replace=False)] = rng.choice([-7, -6, -4, 4, 5, 7], 2)
    model = Model.from_precision(slopes.T @ slopes)
    found = model.decompose(50, 99, top=5)
    short = [term for term in found if len(term.path) <= 6]
    assert short
    assert short == model.decompose(50, 99, max_edges=5)[: len(short)]


@pytest.mark.parametrize("spread", [0, 10**6, 10**80])
def test_long_lists_rank_exactly_through_ties_and_overflow(spread):
    rng, K = random.Random(0), [[0] * 9 for _ in range(9)]
    for u, v in combinations(range(9), 2):
        K[u][v] = K[v][u] = rng.choice([-1, 1]) * (1 + rng.randint(0, spread))
    for v, row in enumerate(K):
        row[v] = 9 * (spread + 1)
    terms = read(Model.from_precision(K).decompose(0, 8))
    assert len({path for path, _ in terms}) == 13_700
    assert terms == sorted(terms, key=lambda t: (-abs(t[1].as_fraction()), len(t[0]), t[0]))


def test_the_search_ends_where_walks_bound_nothing():
    sample = np.random.default_rng(0).integers(-9, 10, (17, 16))
    model = Model.from_covariance(sample.T @ sample)
    found = model.decompose(0, 1, top=5)
    for term in found:
        inner = term.path[1:-1]
        swaps = (
            [0, *inner[:i], inner[i + 1], inner[i], *inner[i + 2 :], 1]
            for i in range(len(inner) - 1)
        )
        for other in set(map(tuple, swaps)) - {term.path for term in found}:
            assert abs(model.weight(other)) < abs(found[-1].weight)


@pytest.mark.parametrize("ridge", [1, Fraction(1, 10**4), Fraction(1, 10**30)])
@pytest.mark.parametrize("rank", [2, 5, 8])
def test_the_search_on_nearly_singular_matrices(rank, ridge):
    root = np.random.default_rng(rank).integers(-9, 10, (8, rank))
    matrix = (root @ root.T).astype(object) + ridge * np.eye(8, dtype=int).astype(object)
    for model in Model.from_precision(matrix), Model.from_covariance(matrix, zero_below=0):
        assert model.decompose(0, 7, top=12) == model.decompose(0, 7)[:12]


@pytest.mark.parametrize("max_edges", [None, 4, 5, 7, 9])
@pytest.mark.parametrize("values", [[150], range(-200, 200, 7)], ids=["tied", "varied"])
def test_blocks_share_the_allowed_edges(values, max_edges):
    graph, rng = triangles(3), random.Random(0)
    graph.add_edges_from([*combinations([6, 7, 8, 9], 2), (3, 10), (10, 11)])
    model = network(graph, lambda: rng.choice(values))
    expected = by_definition(model, [(0, 9)], "correlation", max_edges)
    for top in (1, 6, 25):
        assert read(model.decompose(0, 9, top=top, max_edges=max_edges)) == expected[:top]


def test_ties_across_many_blocks_cost_nothing():
    found = network(triangles(60), lambda: 200).decompose(0, 120, top=5)
    assert [len(term.path) for term in found] == [61, 62, 62, 62, 62]
    assert [term.path[i] for i, term in enumerate(found)][1:] == [1, 3, 5, 7]


def test_dead_ends_cost_nothing():
    model = network(nx.lollipop_graph(30, 3), lambda: 20)
    (term,) = model.decompose(29, 32)
    assert term.weight == model.correlation(29, 32)


def test_a_long_chain_is_exact():
    n = 1000
    K = 2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1)
    (term,) = Model.from_precision(K).decompose(0, n - 1, top=10)
    assert (term.weight, term.inflation_factor) == (Fraction(1, n + 1), 1)


def test_too_many_paths_are_refused_with_their_number():
    model = network(nx.complete_graph(19), lambda: 20)
    with pytest.raises(TooLarge, match=r"about 9\.7e14 paths.*top.*max_edges"):
        model.decompose(0, 1)
    with pytest.raises(TooLarge, match=r"about 9\.7e14 paths"):
        stream(model, 0, 1, "correlation")
    assert [len(term.path) for term in model.decompose(0, 1, top=19)] == [2, *[3] * 17, 4]


def test_the_stream_keeps_no_terms():
    terms = stream(network(nx.complete_graph(12), lambda: 50), 0, 1, "correlation")
    tracemalloc.start()
    assert sum(1 for _ in islice(terms, 100_000)) == 100_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


@pytest.mark.parametrize(
    ("module", "name", "most", "call"),
    [
        (listing, "LISTED", 65, lambda m: m.decompose(0, 1)),
        (listing, "STREAMED", 65, lambda m: stream(m, 0, 1, "correlation")),
        (listing, "SYMBOLIC", 5, lambda _: Model.symbolic("complete:4").decompose(0, 1)),
        (listing, "LISTED_BYTES", 21_800, lambda m: m.decompose(0, 1)),
        (decomposition, "TOP", 7, lambda m: m.strongest_paths(7)),
    ],
)
def test_limits(monkeypatch, module, name, most, call):
    model = network(nx.complete_graph(6), lambda: 100)
    monkeypatch.setattr(module, name, Limit(name, most))
    assert call(model)
    monkeypatch.setattr(module, name, Limit(name, most * 99 // 100))
    with pytest.raises(TooLarge):
        call(model)


def test_limits_on_work(monkeypatch):
    monkeypatch.setattr(ranking, "STEPS", Limit("steps", 300))
    monkeypatch.setattr(listing, "LISTED_SECONDS", Limit("seconds", 1))
    assert network(nx.grid_2d_graph(4, 4), lambda: 100).decompose(0, 15, top=1)
    with pytest.raises(TooLarge, match="steps"):
        network(nx.grid_2d_graph(7, 7), lambda: 10).decompose(0, 48, top=1)
    model = network(nx.complete_graph(40), lambda: 20)
    assert model.decompose(0, 1, max_edges=3)
    with pytest.raises(TooLarge, match="seconds"):
        model.decompose(0, 1, max_edges=5, top=None)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.decompose(0, 0), "two different variables"),
        (lambda m: m.decompose(0, 9), "no vertex 9"),
        (lambda m: m.decompose(0, 1, top=-1), "top must be a whole number"),
        (lambda m: m.decompose(0, 1, top=2.5), "top must be a whole number"),
        (lambda m: m.decompose(0, 1, max_edges=0), "max_edges must be"),
        (lambda m: m.strongest_paths(None), "top must be a whole number"),
        (lambda m: m.strongest_paths(3, 3, 2), "at least 3 edges and at most 2"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(Error, match=message):
        call(network(nx.cycle_graph(4), lambda: 100))


def test_results_show_and_travel():
    found = network(nx.complete_graph(6), lambda: 100).decompose(0, 1)
    assert "first 60 of 65 rows" in repr(found)
    assert str(found).count("\n0 – ") == 65
    assert pickle.loads(pickle.dumps(found)) == found
    data = json.loads(json.dumps(found.to_json()))
    assert data["remainder"]["exact"] == "0"
    assert data["paths"][0].items() > found[0].to_json().items()
    assert sum(Fraction(row["absolute_share"]["exact"]) for row in data["paths"]) == 1


def test_symbolic_paths_may_have_ranks_and_no_signs():
    found = Model.symbolic("cycle:5", "equal").decompose(0, 2)
    assert [term.absolute_share for term in found] == [None, None]
    assert "absolute" not in repr(found)


def test_symbolic_models_are_listed_by_length():
    model = Model.symbolic("complete:4")
    found = model.decompose(0, 3)
    assert [term.path for term in found] == [
        (0, 3),
        (0, 1, 3),
        (0, 2, 3),
        (0, 1, 2, 3),
        (0, 2, 1, 3),
    ]
    inverse = sympy.Matrix(model.precision().tolist()).adjugate()[0, 3]
    determinant = sympy.Matrix(model.precision().tolist()).det()
    assert sympy.cancel(sum(term.weight for term in found) - inverse / determinant) == 0
    assert (found.remainder, found.ranked, found[0].absolute_share) == (0, False, None)
    assert "Every path is listed" in repr(found)
    for call in (lambda: model.decompose(0, 3, top=2), model.strongest_paths):
        with pytest.raises(Error, match="depend on the values of the symbols"):
            call()


@given(models(), st.integers(1, 5), lengths, st.sampled_from([2, 40]))
def test_the_search_of_large_blocks_ranks_as_the_definition_does(model, top, max_edges, longest):
    with (
        patch.object(ranking, "_LARGE_VERTICES", 0),
        patch.object(ranking, "_LARGE_TABLES", (1, 50, 1000)),
        patch.object(walks, "_SHORT_WALKS", longest),
    ):
        found = model.decompose(0, 1, "inflated", top, max_edges)
    expected = by_definition(model, [(0, 1)], "inflated", max_edges)[:top]
    assert [(term.path, term.weight) for term in found] == expected


def test_a_large_network_with_a_common_factor_needs_few_steps(monkeypatch):
    """Like stock returns: nearly singular, so that a walk gains by going back and forth."""
    rng = np.random.default_rng(0)
    A = nx.to_numpy_array(nx.gnm_random_graph(450, 2800, seed=0))
    A = np.triu(A * (0.01 + rng.exponential(size=A.shape) ** 2))
    A += A.T
    model = Model.from_precision(np.diag(1.1 * A.sum(axis=1)) - A)
    monkeypatch.setattr(ranking, "STEPS", Limit("steps", 50_000))
    found = [term.path for term in model.decompose(0, 1, top=5)]
    longest = max(map(len, found)) - 1
    assert found == [term.path for term in model.decompose(0, 1, top=5, max_edges=longest + 1)]


def test_an_isolated_vertex_does_not_hinder_the_search_in_a_large_block():
    graph = nx.random_regular_graph(40, 400, seed=1)
    weights = np.triu(nx.to_numpy_array(graph)) * np.random.default_rng(0).random((400, 400)) / 50
    R = weights + weights.T
    models = map(Model.from_partial_correlations, (R, np.pad(R, (0, 1))))
    expected, found = ([term.path for term in each.decompose(0, 1, top=3)] for each in models)
    assert found == expected


def test_a_long_thin_graph_needs_only_the_first_table_of_walks(monkeypatch):
    model = network(nx.circulant_graph(300, [1, 2]), cycle([300, 100, 200, -150, 250]).__next__)
    with patch.object(ranking, "_LARGE_VERTICES", 300):
        expected = [term.path for term in model.decompose(0, 9, top=10)]
    monkeypatch.setattr(ranking, "_LARGE_TABLES", ranking._LARGE_TABLES[:1])
    monkeypatch.setattr(ranking, "by_walks", None)
    assert [term.path for term in model.decompose(0, 9, top=10)] == expected


def test_near_ends_are_ranked_in_a_graph_that_is_longer_than_the_table_of_walks(monkeypatch):
    model = network(nx.circulant_graph(900, [1, 2]), cycle([300, 100, 200, -150, 250]).__next__)
    expected = [term.path for term in model.decompose(0, 9, top=10, max_edges=12)]
    monkeypatch.setattr(walks, "_room", lambda windows: 100)
    monkeypatch.setattr(ranking, "_FIRST_TABLE", 0)
    assert [term.path for term in model.decompose(0, 9, top=10)] == expected
    with pytest.raises(TooLarge, match="The two variables are 225 edges apart"):
        model.decompose(0, 450, top=10)


@given(models(), st.integers(1, 5))
def test_bounds_beyond_the_reach_of_walks_lose_no_path(model, top):
    with (
        patch.object(ranking, "_LARGE_VERTICES", 0),
        patch.object(walks, "_SHORT_WALKS", 2),
        patch.object(walks, "_reach", lambda windows: 2),
    ):
        found = model.decompose(0, 1, "inflated", top)
    expected = by_definition(model, [(0, 1)], "inflated", None)[:top]
    assert [(term.path, term.weight) for term in found] == expected


@pytest.mark.parametrize("size", [700, 4000])
def test_a_hopeless_search_computes_no_weight(monkeypatch, size):
    band = nx.Graph((v, v + step) for v in range(size) for step in (1, 2))
    nx.set_edge_attributes(band, 0.2, "weight")
    model = Model.from_partial_correlations(band)
    monkeypatch.setattr(ranking, "strength", None)
    monkeypatch.setattr(ranking, "log_inflation", None)
    with pytest.raises(TooLarge, match="from the rest"):
        model.decompose(0, size, top=10)


def test_the_equal_paths_of_a_large_star_go_by_their_ends():
    found = network(nx.star_graph(299), lambda: 40).strongest_paths(3)
    assert [term.path for term in found] == [(0, 1), (0, 2), (0, 3)]


def test_too_many_equal_paths_are_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(ranking, "STEPS", Limit("steps", 2_000))
    with pytest.raises(TooLarge, match="same weight, so ask for those of one pair"):
        network(nx.star_graph(299), lambda: 40).strongest_paths(3)
