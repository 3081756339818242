"""Results name the options and the values that went into them."""

import numpy as np
import pandas as pd
import pytest

import exactpaths as ep

FRAME = pd.DataFrame(
    np.random.default_rng(0).normal(size=(80, 4)).cumsum(axis=1).round(3), columns=list("abcd")
)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("data.csv", index=False)
    FRAME.corr().to_csv("correlations.csv")
    ep.fit(FRAME, ranks=True).given(["d"]).save("fit.json")
    ep.BayesianNetwork.fit("a->b->c->d", FRAME).save("dag.json")


@pytest.mark.parametrize("option", [["--zero-below", "0.3"], ["--select", "bic"]])
def test_an_option_that_reaches_only_one_network(run, option):
    found = run("edges", "data.csv", "--kind", "data", "--compare", "fit.json", *option)
    assert found.status == 0
    assert f"fit.json is no table, so it is compared without {option[0]}" in found.err


def test_an_example_has_its_own_kind(run):
    found = run(
        "edges", "correlations.csv", "--kind", "correlation", "--compare", "diet-men", "--csv"
    )
    assert (found.status, "soup" in found.out) == (0, True)
    assert "holds partial correlations" in run("edges", "diet-men", "--kind", "covariance").err


def test_gamma_is_refused_by_its_name(run):
    assert "--gamma applies only to --select glasso" in run("edges", "fit.json", "--gamma", 1).err


def test_a_prediction_names_what_it_was_given(run):
    found = run("predict", "dag.json", "data.csv", "d", "--columns", "a,b", "--json")
    assert found.json["given"] == ["a", "b"]
    assert "values of a, b and c" in run("predict", "dag.json", "data.csv", "d", "--csv").err


@pytest.mark.parametrize("command", [["recover"], ["separated", "a", "c"]])
def test_json_says_what_a_saved_model_was_given(run, command):
    found = run(command[0], "fit.json", *command[1:], "--json").json
    assert (found["given"], found["ranks"]) == (["d"], True)


def test_standard_errors_are_said_to_be_of_the_consensus(run):
    err = run("learn", "data.csv", "--bootstrap", 5, "--standard-errors", "--csv").err
    assert "in the consensus" in err


def test_a_picture_is_refused_before_its_model_is_made(run, tmp_path):
    # These weights are not positive definite, which would be found later.
    (tmp_path / "star.csv").write_text("".join(f"hub,v{i},0.9\n" for i in range(1500)))
    assert "vertices in a picture is 1,501" in run("edges", "star.csv", "--plot", "x.png").err


def test_an_example_takes_a_threshold_beside_a_saved_model(run):
    assert run("edges", "diet-men", "--compare", "fit.json", "--zero-below", ".1").status == 0
