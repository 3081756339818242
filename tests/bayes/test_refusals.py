import warnings
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import exactpaths as ep
from exactpaths.bayes import dag_search, learning, network, optimal, structural, treks

VALUES = np.random.default_rng(0).integers(0, 99, (20, 3)).cumsum(axis=1)
TABLE = dict(zip("abc", VALUES.T, strict=True))


@pytest.mark.parametrize(
    ("extra", "options", "message"),
    [
        ({"d": [2] * 20}, {}, "'d' is constant"),
        ({"d": ["x", "y"] * 10}, {}, "Column 'd'.*not a number"),
        ({"d": [None, *range(19)]}, {}, "'d' has no value in observation 1"),
        (
            {f"v{v}": VALUES[:, 0] ** 2 % (v + 5) for v in range(17)},
            {},
            "20 variables.*max_parents",
        ),
        ({"d": 2 * TABLE["a"]}, {"whitelist": "a->d"}, "'d' is exactly collinear with its parents"),
        ({"d": 2 * TABLE["a"]}, {"start": "a->b, d->b"}, "'a' and 'd', are exactly collinear"),
        ({}, {"whitelist": "a->b, b->c, c->a"}, "whitelist is no DAG.*cycle"),
        ({}, {"whitelist": [("a", "b"), ("b", "a")]}, "in both directions"),
        ({}, {"whitelist": "a->c, b->c", "max_parents": 1}, "gives 'c' 2 parents"),
        ({}, {"whitelist": "a->b", "start": "[b][a|b]"}, "starting graph with the whitelist"),
        ({}, {"blacklist": "a--b", "start": "b->a"}, "blacklisted arc 'b' -> 'a'"),
        ({}, {"blacklist": [("a", "bb")]}, "did you mean 'b'"),
        ({}, {"blacklist": ("a", "b")}, "no arc"),
        ({}, {"blacklist": [("a", "b", "c")]}, "pairs"),
        ({}, {"blacklist": 3}, "as pairs"),
        ({}, {"search": "taboo"}, "did you mean 'tabu'"),
        ({}, {"search": []}, "no search"),
        ({}, {"score": "aic"}, "no score"),
        ({}, {"bootstrap": True}, "whole number"),
        ({}, {"bootstrap": -1}, "whole number"),
        ({}, {"seed": 0.5}, "seed"),
        ({}, {"max_parents": "2"}, "parent limit"),
        ({}, {"tabu_length": 0}, "tabu length"),
        ({}, {"bootstrap": 5, "threshold": 85}, "from 0 to 1"),
        ({}, {"threshold": 0.5}, "needs a bootstrap"),
        ({}, {"resamples": [[0, 20]]}, "from 0 to 19"),
        ({}, {"resamples": [[-1, 2]]}, "from 0 to 19"),
        ({}, {"resamples": 7}, "lists of positions"),
        ({}, {"resamples": [[0, 1]], "bootstrap": 2}, "leave it out"),
        ({}, {"bootstrap": 1, "column_orders": [[0, 0, 1]]}, "every column once"),
        ({"g": ["x"] * 20}, {"group": "g", "bootstrap": 2}, "two groups"),
    ],
)
def test_refusals_name_the_cause(extra, options, message):
    with pytest.raises(ep.Error, match=message):
        ep.learn(TABLE | extra, **options)


def notices(table, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ep.learn(table, **options)
    return [str(each.message) for each in caught]


def test_collinear_columns_are_named():
    a, b, c = VALUES.T
    assert notices(TABLE) == []
    for d in a - 2 * c + 7, a + 10**5 * c:
        (exact,) = notices(TABLE | {"d": d})
        assert exact.startswith("Column 'd' is exactly collinear with 'a' and 'c';")
    (rounded,) = notices(TABLE | {"d": b / 10 + c / 3})
    assert rounded.startswith("Column 'd' is collinear with 'b' and 'c' up to rounding")
    assert notices(TABLE | {f"d{k}": k * a for k in range(1, 9)})[-1].startswith("3 more")


def test_a_wide_table_reports_only_what_its_width_does_not_explain():
    table = np.random.default_rng(0).normal(size=(12, 30))
    assert notices(table, max_parents=2) == []
    table[:, 29] = 2 * table[:, 25]
    (twin,) = notices(table, max_parents=2)
    assert twin.startswith("Column 29 is exactly collinear with 25;")


@pytest.mark.parametrize("seed", range(20))
def test_collinearity_is_found_among_columns_that_are_all_nearly_collinear(seed):
    random = np.random.default_rng(seed)
    rows = np.outer(random.integers(100, 300, 6), random.integers(1, 50, 7))
    table = np.repeat(rows + random.integers(-3, 4, rows.shape), 2, axis=0)
    # Six distinct rows leave five dimensions to seven columns.
    assert len(notices(table)) >= 2


def test_collinear_columns_that_once_made_the_report_divide_by_zero():
    table = ep.read_data(Path(__file__).with_name("collinear.csv"))
    assert any("collinear" in text for text in notices(table))


def test_rows_are_dropped_only_on_request():
    with pytest.warns(ep.Notice, match="1 of 20"):
        learned = ep.learn(TABLE | {"c": [np.nan, *TABLE["c"][1:]]}, drop_incomplete=True)
    assert learned.nodes == ep.learn(VALUES[1:], names=list("abc")).nodes


def test_what_needs_a_bootstrap_or_groups_says_so():
    learned = ep.learn(TABLE)
    for use in learned.thresholds, lambda: learned.strengths["a", "b"], learned.leave_groups_out:
        with pytest.raises(ep.Error, match="This needs"):
            use()


def complete(size):
    arcs = list(combinations(range(size), 2))
    return ep.BayesianNetwork(ep.Graph(arrows=arcs), dict.fromkeys(arcs, 1))


NEARLY = TABLE | {"d": TABLE["a"] / 10}


@pytest.mark.filterwarnings("ignore::exactpaths.Notice")
@pytest.mark.parametrize(
    ("module", "name", "size", "job"),
    [
        (dag_search, "CLIMBED", 3, lambda: ep.learn(TABLE)),
        (dag_search, "VARIABLES", 3, lambda: ep.learn(TABLE, search="optimal")),
        (dag_search, "TABU_LENGTH", 7, lambda: ep.learn(TABLE, search="tabu", tabu_length=7)),
        (dag_search, "CLIMBING_WORK", 5 * 27, lambda: ep.learn(TABLE, 5)),
        (dag_search, "OPTIMAL_WORK", 5 * 8, lambda: ep.learn(TABLE, 5, search="optimal")),
        (optimal, "EXACT_MINORS", 4, lambda: ep.learn(NEARLY, search="optimal")),
        (learning, "RESAMPLES", 5, lambda: ep.learn(TABLE, 5)),
        (network, "PARENT_PAIRS", 1 + 4 + 9, lambda: complete(4)),
        (structural, "DRAWN", 40, lambda: complete(4).sample(10)),
        (treks, "TREKS", 2, lambda: complete(3).treks(1, 2)),
        (treks, "STATES", 3, lambda: complete(3).treks(1, 2)),
    ],
)
def test_each_limit_from_both_sides(module, name, size, job, monkeypatch):
    limit = getattr(module, name)
    monkeypatch.setattr(module, name, replace(limit, most=size))
    job()
    monkeypatch.setattr(module, name, replace(limit, most=size - 1))
    with pytest.raises(ep.TooLarge, match=limit.what):
        job()


def test_large_requests_are_refused_before_any_work():
    with pytest.raises(ep.TooLarge, match="23 and the limit is 22"):
        ep.learn(np.random.default_rng(0).normal(size=(40, 23)), search="optimal")
    with pytest.raises(ep.TooLarge, match="max_edges"):
        complete(30).treks(28, 29)
    assert len(complete(30).treks(28, 29, max_edges=2)) == 29


def test_a_group_is_a_name_and_not_a_column():
    with pytest.raises(ep.Error, match="name of the grouping column"):
        ep.learn(TABLE, group=np.arange(3))


def test_the_polynomials_of_all_ancestors_count_together(monkeypatch):
    from exactpaths.polynomials.guards import MEGABYTES

    monkeypatch.setitem(vars(MEGABYTES), "most", 1)
    dag = ep.Graph(arrows=[(u, v) for v in range(30) for u in range(v)])
    with pytest.raises(ep.TooLarge, match="in megabytes") as refusal:
        ep.derive(dag, "Sigma[28, 29]")
    assert "_check_held" in [entry.name for entry in refusal.traceback]
