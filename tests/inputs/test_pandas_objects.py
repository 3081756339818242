"""The labels of a DataFrame or a Series count, as they would in a file."""

import numpy as np
import pandas as pd
import pytest

import exactpaths as ep

TABLE = pd.DataFrame(ep.BayesianNetwork("a->b->c", {("a", "b"): 2, ("b", "c"): 1}).sample(60))


@pytest.mark.parametrize("headings", [("to", "from"), ("Child", "Parent"), ("target", "source")])
def test_arcs_follow_their_headings(headings):
    arcs = pd.DataFrame([("b", "a"), ("c", "b")], columns=headings)
    assert ep.BayesianNetwork.fit(arcs, TABLE).arcs == [("a", "b"), ("b", "c")]
    assert {("a", "b"), ("b", "c")}.isdisjoint(ep.learn(TABLE, blacklist=arcs).arcs)


def test_a_blacklist_may_hold_loops():
    learned = ep.learn(TABLE, blacklist=[(u, "a") for u in "abc"])
    assert "a" not in [head for _, head in learned.arcs]


def test_series_in_different_orders_are_refused():
    with pytest.raises(ep.Error, match="different orders"):
        ep.fit({"a": TABLE.a.sort_values(), "b": TABLE.b})
    assert ep.fit({"a": TABLE.a[1:].to_numpy(), "b": TABLE.b[:-1]}).rows == 59


def test_rows_of_summaries_are_refused():
    with pytest.raises(ep.Error, match="'mean' may sum up"):
        ep.fit(pd.concat([TABLE, TABLE.describe()]))


def test_a_matrix_and_a_frame_combine_by_name():
    fitted, sample = ep.Model.from_data(TABLE).covariance(), TABLE.cov().iloc[::-1, ::-1]
    assert np.allclose(fitted - sample, 0)
    assert np.allclose(sample / fitted, 1)
