"""Predictions keep each value with its node, and each row with its number."""

from pathlib import Path

import numpy as np
import pytest

import exactpaths as ep

CHAIN = ep.BayesianNetwork("a->b->c", {("a", "b"): 2, ("b", "c"): 3})


@pytest.fixture
def predict(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CHAIN.save("net.json")

    def predict(text, *options):
        Path("new.csv").write_text(text)
        return run("predict", "net.json", "new.csv", "c", "--json", *options)

    return predict


def means(done):
    return [round(row["mean"], 9) for row in done.json["predictions"]]


def test_an_array_without_the_target_is_refused_unless_that_is_last():
    network = ep.BayesianNetwork("0->1->2", {(0, 1): 2, (1, 2): 3})
    assert network.predict(np.array([[1.0, 2.0]]), 2).means == pytest.approx([6])
    with pytest.raises(ep.Error, match="add one for node 0"):
        network.predict(np.array([[2.0, 6.0]]), 0)


@pytest.mark.parametrize("labels", [("Low", "Mean", "High"), ("Minimum", "Median", "Maximum")])
def test_scenarios_are_no_summaries(predict, labels):
    rows = "".join(f"{label},0,{b}\n" for b, label in enumerate(labels))
    assert means(predict("case,a,b\n" + rows)) == [0, 3, 6]


def test_only_the_gaps_of_other_nodes_drop_a_row(predict):
    done = predict("a,b,c,remark\n0,1,,\n0,,,late\n1,2,,\n", "--drop-incomplete")
    assert means(done) == [3, 6]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a,b\n0,1\n,\n1,2\n", "line 3 is not counted"),
        ("a,b\n0,1\n-99,2\n", "the value -99 of 'a' lies 99 standard deviations"),
        ("a,B\n0,1\n1,2\n", "may be the node 'b'"),
        ("a,b,z\n0,1,5\n2,5\n1,2,5\n", "Line 3 has fewer cells"),
    ],
)
def test_what_may_mislead_is_said(predict, text, said):
    assert said in predict(text).err


def test_headings_that_are_all_in_another_case_are_named_as_the_cause():
    with pytest.raises(ep.Error, match="'A' may be the node 'a'"):
        ep.BayesianNetwork("a->b", {("a", "b"): 2}).predict({"A": [1], "B": [2]}, "b")
