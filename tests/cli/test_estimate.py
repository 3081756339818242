import csv
import io

import numpy as np
import pandas as pd
import pytest

SURVEY = "examples/survey.csv"
ITEMS = SURVEY, "--ignore", "shift,ward"
RESAMPLED = "--kind", "data", "--select", "bic", "--bootstrap", 20


def test_every_command_reads_what_fit_saves(run, tmp_path):
    saved, picture = tmp_path / "net.json", tmp_path / "net.svg"
    found = run("fit", *ITEMS, "--save", saved, "--plot", picture, "--json").json
    assert found["rows"] == 800 and picture.exists()
    edges = run("edges", saved, "--json").json["edges"]
    assert [{key: row[key] for key in found["edges"][0]} for row in edges] == found["edges"]
    gap, observed = found["gaps"][0], pd.read_csv(SURVEY).corr(numeric_only=True)
    ends = gap["from"], gap["to"]
    paths = run("paths", saved, *ends, "--measure", "correlation", "--json").json
    assert paths["total"] == gap["implied"]
    assert float(paths["observed"]["decimal"]) == pytest.approx(observed.loc[ends])
    assert run("separated", saved, *ends, "--json").json["separated"] is False
    assert run("flow", saved, *ends).status == run("betweenness", saved).status == 0


def test_fit_takes_a_graph_columns_and_ranks(run):
    options = "--columns", "stress,sleep,mood", "--graph", "stress--sleep--mood", "--ranks"
    found = run("fit", SURVEY, *options, "--json").json
    assert (len(found["edges"]), found["ranks"], found["select"]) == (2, True, "graph")


@pytest.mark.parametrize(
    ("command", "ends", "key"),
    [
        ("paths", ["stress", "mood", "--given", "pain"], "paths"),
        ("paths", [], "paths"),
        ("flow", ["stress", "mood", "--top", 3], "edges"),
        ("edges", [], "edges"),
        ("betweenness", ["--top", 3], "vertices"),
        ("betweenness", ["--pair", "stress", "mood"], "vertices"),
    ],
)
def test_rows_gain_intervals(run, tmp_path, command, ends, key):
    arguments = command, *ITEMS, *ends, *RESAMPLED
    rows = run(*arguments, "--json", "--plot", tmp_path / "picture.svg").json[key]
    plain = run(*arguments[:-2], "--json").json[key]
    assert [{name: row[name] for name in plain[0]} for row in rows] == plain
    for row in rows:
        assert row["interval"][0] <= row["interval"][1] and len(row["rank_interval"]) == 2
        assert command == "betweenness" or 0 <= row["present"] <= 1


def test_the_seed_and_the_clusters_count(run):
    def intervals(*options):
        rows = csv.DictReader(io.StringIO(run("edges", *RESAMPLED, "--csv", *options).out))
        return [row["interval_low"] for row in rows]

    first = intervals(*ITEMS)
    assert first and first == intervals(*ITEMS, "--seed", 0, "--jobs", 1)
    assert first != intervals(*ITEMS, "--seed", 1)
    assert first != intervals(SURVEY, "--ignore", "shift", "--group", "ward") != []


def test_compare(run, tmp_path):
    arguments = "compare", SURVEY, "stress", "mood", "--by", "shift", "--group", "ward"
    arguments += "--permutations", 59
    found = run(*arguments, "--json", "--plot", tmp_path / "picture.svg").json
    assert [group["label"] for group in found["groups"]] == ["day", "night"]
    assert (found["edges"][0]["from"], found["edges"][0]["to"]) == ("stress", "sleep")
    rows = found["edges"] + found["paths"] + found["vertices"]
    assert all(0 < row["p"] <= row["adjusted_p"] <= 1 for row in rows)
    listed = pd.read_csv(io.StringIO(run(*arguments, "--csv").out))
    assert np.allclose(listed["difference"], [float(row["difference"]["decimal"]) for row in rows])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", *ITEMS, "--save", "net.csv"], ".json"),
        (["fit", *ITEMS, "--gamma", 0], "only to --select glasso"),
        (["edges", "diet-women", "--bootstrap", 10], "--kind data"),
        (["edges", *ITEMS, "--kind", "data", "--group", "ward"], "add --bootstrap"),
        (["edges", *ITEMS, *RESAMPLED, "--zero-below", 0.1], "--zero-below"),
        (["edges", *ITEMS, *RESAMPLED, "--compare", "diet-men"], "compare"),
        (["compare", SURVEY, "--by", "ward", "--ignore", "shift"], "80 groups"),
    ],
)
def test_refusals(run, arguments, message):
    result = run(*arguments)
    assert (result.status, result.out) == (2, "") and message in result.err
