"""Degenerate data and graphs get an answer, a notice or a refusal, and no empty result or crash."""

import numpy as np
import pandas as pd
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

ARCS = {("a", "b"): 1, ("b", "c"): 1, ("c", "d"): 1}
TABLE = pd.DataFrame(ep.BayesianNetwork("a->b->c->d", ARCS).sample(80)).round(2)


def test_the_gap_of_two_dummies_of_one_factor():
    table = {"y": [1, 3, 2, 5, 4, 3], "f": [0, 1, 0, 1, 0, 1], "m": [1, 0, 1, 0, 1, 0]}
    assert ep.fit(table, graph="y--f, m").gaps()[0][:3] == ("f", "m", -1)


@pytest.mark.parametrize("rows", [80, 4])
def test_the_lasso_does_not_answer_a_copied_column_with_the_empty_graph(rows):
    with pytest.raises(ep.Error, match="'a' and 'copy' are collinear"):
        ep.fit(TABLE.assign(copy=TABLE.a)[:rows], select="glasso")


def test_the_lasso_does_not_pass_over_a_best_graph_that_has_no_fit():
    rows = np.random.default_rng(0).normal(size=(3, 6))
    with pytest.raises(ep.Error, match=r"singular.*a larger --gamma"):
        ep.fit(rows, select="glasso", gamma=0)
    assert ep.fit(rows, select="glasso", gamma=1).rows == 3


def test_no_prediction_from_values_that_doubles_cannot_tell_apart():
    table = {"t": [17 * 10**17 + x for x in (0, 100, 30, 220, 170)], "y": [1, 3, 2, 7, 4]}
    with pytest.raises(ep.Error, match="'t' varies too little"):
        ep.BayesianNetwork.fit("t->y", table).predict(table, "y")


def test_shares_that_add_up_to_one_but_for_rounding():
    shares = TABLE.abs().div(TABLE.abs().sum(axis=1), axis=0)
    with pytest.warns(ep.Notice, match="collinear up to rounding"):
        ep.Model.from_data(shares)


def test_a_function_chooses_a_graph_on_all_columns():
    with pytest.raises(ep.Error, match="must cover 4 variables"):
        ep.fit(TABLE, select=lambda _: np.ones((3, 3)))


def test_a_series_without_symbols_is_its_value(run):
    done = run("derive", "a,b", "var(a)", "--entries", "partial", "--series", 2)
    assert done.status == 0 and done.out.split()[-1] == "1"


def test_predictions_past_the_range_of_doubles_are_refused():
    network = ep.BayesianNetwork.fit("a->b", TABLE.assign(a=TABLE.a * 1e170))
    with pytest.raises(ep.Error, match="change its unit"):
        network.predict({"a": [1e170]}, "b")


def test_another_version_of_the_table_is_checked_as_the_first_was():
    with pytest.raises(ep.Error, match="square matrix"):
        ep.learn(TABLE).renormalise({"correlations": TABLE.corr()})


def test_a_matrix_is_no_data_in_any_file_or_beside_its_means(tmp_path):
    beside = pd.concat([TABLE.mean().rename("M"), TABLE.std().rename("SD"), TABLE.corr()], axis=1)
    beside.assign(alpha=[0.7, 0.8, 0.9, 0.6]).to_csv(tmp_path / "paper.csv")
    np.save(tmp_path / "covariances.npy", TABLE.cov())
    np.savetxt(tmp_path / "correlations.txt", np.corrcoef(TABLE.T))
    for path in tmp_path.iterdir():
        with pytest.raises(ep.Error, match="square matrix"):
            ep.read_observations(path)
    with pytest.raises(ep.Error, match="square matrix"):
        ep.learn(beside, max_parents=1)


@pytest.mark.filterwarnings("error::exactpaths.Notice")
@pytest.mark.parametrize(
    ("values", "code"),
    [(np.arange(80) % 7 + 1, 9), (np.arange(80) % 5 + 1, 8), (np.arange(80) % 41 + 105, 0)],
)
def test_a_code_just_beyond_a_scale(values, code):
    ep.Model.from_data(TABLE.assign(e=values))
    with pytest.warns(ep.Notice, match=f"The value {code} lies far from the others in 'e'"):
        ep.Model.from_data(TABLE.assign(e=[code, *values[1:]]))


@pytest.mark.filterwarnings("error::exactpaths.Notice")
@pytest.mark.parametrize(
    "values", [[0] * 30 + [*range(20, 70)], [9, 12, 14, 16, 20] * 16, [2, 4, 6, 8] * 20]
)
def test_common_zeros_years_of_school_and_even_steps_are_no_codes(values):
    assert len(ep.Model.from_data(TABLE.assign(e=values)).names) == 5


@pytest.mark.parametrize(
    "texts",
    [["1/2021", "2/2021", "3/2021"], ["10/11", "11/12", "12/13"], ["120/80", "95/61", "131/77"]],
)
def test_text_with_a_slash_that_is_no_fraction(texts):
    with pytest.raises(ep.Error, match="no fraction"):
        ep.Model.from_data({"when": texts, "y": [1, 4, 2]})
    assert (
        ep.Model.from_data({"x": ["1/2", "3/2", "5/2"], "y": [1, 4, 2]}).covariance("x", "x") == 1
    )


def test_evidence_in_a_table_or_a_series():
    network = ep.BayesianNetwork("a->b->c->d", ARCS)
    with pytest.raises(ep.Error, match="iloc"):
        network.given(pd.DataFrame({"b": [2]}))
    assert ep.Model.from_data(TABLE).given(pd.Series({"b": 2})).names == ("a", "c", "d")
