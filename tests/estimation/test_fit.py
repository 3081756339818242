import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import exactpaths as ep
from benchmarks.calibration import CLEAR, NAMES, network, normal
from exactpaths.estimation import stepwise

pytestmark = pytest.mark.filterwarnings("ignore:The graph is not decomposable")

FRAME = pd.DataFrame(normal(network(CLEAR), 3000, np.random.default_rng(0)), columns=NAMES)


def edges_of(model):
    return {"".join(edge) for edge in model.graph.lines}


def scaled_bic(R, rows, edges):
    """By iterative proportional scaling, with the constants that `bic` has."""
    K, cliques = np.eye(len(R)), [np.ix_(edge, edge) for edge in edges]
    for _ in range(60):
        for block in cliques:
            K[block] += np.linalg.inv(R[block]) - np.linalg.inv(np.linalg.inv(K)[block])
    twice = rows * (len(R) * np.log(2 * np.pi) + np.vdot(R, K) - np.linalg.slogdet(K)[1])
    return twice + (len(R) + len(edges)) * np.log(rows)


def test_the_true_graph_is_found_and_nothing_is_shrunk():
    model = ep.fit(FRAME)
    assert edges_of(model) == set(CLEAR) and model.rows == 3000
    for x, y in model.graph.lines:
        assert float(model.covariance(x, y)) == pytest.approx(FRAME[x].cov(FRAME[y]), abs=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_stepwise_search_reaches_the_least_bic_of_all_graphs(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(80, 4)) @ (np.eye(4) + 0.25 * random.normal(size=(4, 4)))
    pairs = list(combinations(range(4), 2))
    graphs = [edges for k in range(7) for edges in combinations(pairs, k)]
    least = min(scaled_bic(np.corrcoef(X.T), 80, edges) for edges in graphs)
    assert ep.fit(X).bic == pytest.approx(least, abs=1e-5)


def test_no_single_move_lowers_the_bic():
    X = FRAME.to_numpy()[:150]
    model, R = ep.fit(X), np.corrcoef(X.T)
    for pair in combinations(range(8), 2):
        assert scaled_bic(R, 150, set(model.graph.lines) ^ {pair}) > model.bic


def test_units_do_not_change_the_graph():
    rescaled = FRAME[:300] * 10.0 ** np.array([-120, 0, 120, 3, -3, 0, 9, 1])
    assert ep.fit(rescaled + rescaled.std() * 1000).graph == ep.fit(FRAME[:300]).graph


def test_a_mean_that_doubles_would_round_costs_no_digits():
    whole = (FRAME[:300] * 10).round().astype(int)
    assert ep.fit(whole + 10**18).precision() == ep.fit(whole).precision()


def test_a_graph_past_the_direct_solver():
    X = np.random.default_rng(0).normal(size=(400, 60)).cumsum(axis=1)
    band = [(u, v) for u, v in combinations(range(60), 2) if v - u in (1, 2, 3, 5, 8, 13, 21)]
    model, S = ep.fit(X, graph=band), np.cov(X.T)
    Sigma = np.linalg.inv(np.array(model.precision()))
    assert [Sigma[edge] for edge in band] == pytest.approx([S[edge] for edge in band], rel=1e-8)


def test_glasso_chooses_and_then_refits():
    model = ep.fit(FRAME, "glasso")
    assert set(CLEAR) <= edges_of(model) and len(edges_of(model)) < 16
    assert model.precision() == ep.Model.from_data(FRAME, model.graph).precision()
    assert len(edges_of(ep.fit(FRAME[:100], "glasso", gamma=1))) < len(
        edges_of(ep.fit(FRAME[:100], "glasso", gamma=0))
    )


def test_glasso_takes_more_variables_than_rows():
    X = np.random.default_rng(0).normal(size=(25, 30))
    X[:, 1] = X[:, 0] + 0.1 * X[:, 1]
    assert (0, 1) in ep.fit(X, "glasso").graph.lines


def test_glasso_without_scikit_learn(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.covariance", None)
    with pytest.raises(ep.Error, match="needs scikit-learn"):
        ep.fit(FRAME, "glasso")


@pytest.mark.parametrize(
    "select",
    [
        lambda rows: np.abs(np.corrcoef(rows.T)) > 0.4,
        lambda rows: np.argwhere(np.triu(np.corrcoef(rows.T), 1) > 0.4).tolist(),
        lambda rows: "g--h",
    ],
)
def test_a_function_may_choose_the_graph(select):
    assert edges_of(ep.fit(FRAME[list("acdgh")], select)) == {"gh"}


def test_rank_correlations_ignore_monotone_changes():
    table = FRAME[:400].round(1)
    model = ep.fit(np.exp(table), "none", ranks=True)
    assert np.allclose(np.array(model.correlation()), stats.spearmanr(table).statistic)
    assert model.decompose("a", "b", top=1).measure == "correlation"
    assert ep.fit(table**3, ranks=True).graph == ep.fit(table, ranks=True).graph


def test_the_gaps_are_the_largest():
    model = ep.fit(FRAME, graph="a--b--c--d--e--f--g--h")
    gaps = (FRAME.corr() - np.array(model.correlation())).stack()
    for gap, size in zip(model.gaps(4), sorted(gaps.abs())[::-2], strict=False):
        assert float(gap.gap) == pytest.approx(gaps[gap.x, gap.y])
        assert abs(gap.gap) == pytest.approx(size)
    assert not ep.fit(FRAME, "none").gaps()


def test_columns_and_incomplete_rows():
    table = FRAME.assign(note="text", b=FRAME["b"].mask(FRAME.index < 5))
    with pytest.warns(ep.Notice, match="5 of 3000"):
        assert ep.fit(table, ignore=["note"], drop_incomplete=True).rows == 2995
    assert ep.fit(table, columns=["h", "g"]).names == ("h", "g")
    assert not ep.fit(table, columns=["a"]).edges()


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (FRAME[:8], {}, "8 distinct rows are too few for 8 variables"),
        (FRAME.assign(z=FRAME["a"] + FRAME["c"]), {}, "'a', 'c' and 'z' are collinear"),
        (FRAME, {"select": "lasso"}, "did you mean 'glasso'"),
        (FRAME, {"select": "bic", "graph": "a--b"}, "either given"),
        (FRAME * 1e200, {}, "'a' is beyond the range"),
        (FRAME, {"select": "glasso", "gamma": -1}, "from 0 to 1"),
        (FRAME, {"select": lambda rows: None}, "must return one"),
        (FRAME, {"select": lambda rows: "a--z"}, "no variable 'z'"),
        (
            FRAME[:3],
            {"graph": ep.Graph(combinations(NAMES, 2))},
            "singular .* the given graph",
        ),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(ep.Error, match=message):
        ep.fit(table, **options)


def test_the_limit_on_a_stepwise_search(both_sides):
    both_sides(stepwise.PARAMETERS, 8 + 9, lambda: ep.fit(FRAME))
