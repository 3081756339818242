import csv
import io
from fractions import Fraction

import numpy as np
import pytest

from exactpaths import BayesianNetwork
from exactpaths.cli import long_lists
from exactpaths.errors import Limit
from exactpaths.paths import listing

K = np.array([[5, -1, 1, -1], [-1, 5, -2, 1], [1, -2, 6, -1], [-1, 1, -1, 4]])


@pytest.fixture
def precision(tmp_path):
    np.savetxt(tmp_path / "k.txt", K)
    return tmp_path / "k.txt", "--kind", "precision"


def exact(number):
    return Fraction(number["exact"])


def test_paths_add_up_and_take_numbers_for_names(run, precision):
    found = run("paths", *precision, 0, 3, "--top", 2, "--json").json
    weights = [exact(path["weight"]) for path in found["paths"]]
    assert exact(found["total"]) == pytest.approx(np.linalg.inv(K)[0, 3])
    assert len(weights) == 2 and sum(weights) + exact(found["remainder"]) == exact(found["total"])
    for path in found["paths"]:
        factors = [
            exact(path[k]) for k in ("partial_weight", "inflation_factor", "endpoint_factor")
        ]
        assert (
            np.prod(factors)
            == exact(path["weight"])
            == exact(path["share"]) * exact(found["total"])
        )


def test_an_exported_table_comes_with_what_it_leaves_out(run, precision):
    done = run("paths", *precision, 0, 3, "--top", 1, "--csv")
    (row,) = csv.DictReader(io.StringIO(done.out))
    assert f"other paths: {np.linalg.inv(K)[0, 3] - float(row['weight']):.6g}" in done.err


def test_paths_given_a_variable(run, precision):
    found = run("paths", *precision, 0, 3, "--given", 1, "--json").json
    assert [path["path"] for path in found["paths"]] == [[0, 3], [0, 2, 3]]
    assert exact(found["total"]) == pytest.approx(np.linalg.inv(K[[0, 2, 3]][:, [0, 2, 3]])[0, 2])


def test_the_papers_findings(run):
    soup = run("paths", "diet-women", "soup", "cooked vegetables", "--all", "--json").json["paths"]
    assert (len(soup), round(float(soup[0]["share"]["decimal"]), 3)) == (9, 0.814)
    triple = run("paths", "diet-men", "--min-edges", 2, "--max-edges", 2, "--json").json["paths"][0]
    assert set(triple["path"]) == {"processed meat", "red meat", "poultry"}
    edges = run("edges", "diet-women", "--json").json["edges"]
    assert max(round(float(edge["nipc"]["decimal"]), 2) for edge in edges) == 0.46
    vertices = run("betweenness", "diet-women", "--json").json["vertices"]
    assert [v["vertex"] for v in vertices if v["normalised"].get("exact") == "1"] == ["red meat"]


@pytest.mark.parametrize("streamed", [False, True])
def test_a_long_list_is_written_line_by_line(streamed, run, precision, monkeypatch):
    command = ("paths", *precision, 0, 3, "--all", "--max-edges", 2)
    whole = run(*command, "--json").json
    monkeypatch.setattr(long_lists, "MOST_IN_TABLE", 1)
    if streamed:
        monkeypatch.setattr(listing, "LISTED", Limit("size", 1))
    found = run(*command, "--json")
    assert ("unranked" in found.err) == streamed
    assert sorted(found.json["paths"], key=str) == sorted(whole["paths"], key=str)
    assert (found.json["total"], found.json["remainder"]) == (whole["total"], whole["remainder"])
    assert len(list(csv.DictReader(io.StringIO(run(*command, "--csv").out)))) == 3
    assert "0 – 2 – 3" in run(*command).out


def test_two_networks_are_joined_by_name(run):
    command = ("betweenness", "diet-women", "--compare", "diet-men")
    rows = {row["vertex"]: row for row in csv.DictReader(io.StringIO(run(*command, "--csv").out))}
    assert rows["fried potatoes"]["betweenness (diet-men)"] == ""
    assert rows["legumes"]["betweenness (diet-men)"] == "10"
    assert [n["network"] for n in run(*command, "--json").json["networks"]] == [*command[1::2]]


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        (("paths", "diet-men", "soup", "poultry"), "a.PNG", b"\x89PNG"),
        (("edges", "diet-men", "--compare", "diet-women"), "a.svg", b"<?xml"),
        (("betweenness", "diet-men"), "a.pdf", b"%PDF"),
    ],
)
def test_pictures(command, name, start, run, tmp_path):
    assert run(*command, "--plot", tmp_path / name).out == run(*command).out
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("sop", "sauce"), "did you mean 'soup'"),
        (("soup",), "Name two variables"),
        (("soup", "soup"), "two different"),
        (("soup", "sauce", "--given", "soup"), "cannot also be given"),
        (("soup", "sauce", "--top", 3, "--all"), "one of --top and --all"),
        (("soup", "sauce", "--measure", "corelation"), "'correlation'"),
        (("soup", "sauce", "--plot", "out.jpg"), ".png"),
        (("soup", "sauce", "--plot", "absent/out.png"), "Cannot write"),
        (("soup", "sauce", "--zero-below", "tiny"), "not a number"),
        (("--measure", "correlation"), "inflated"),
    ],
)
def test_refusals(arguments, cause, run):
    done = run("paths", "diet-men", *arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err


def test_flow_adds_up_and_takes_groups(run, precision, tmp_path):
    (tmp_path / "groups.csv").write_text("variable,group\n1,inner\n2,inner\n")
    found = run("flow", *precision, 0, 3, "--groups", tmp_path / "groups.csv", "--json").json
    assert exact(found["total"]) == pytest.approx(np.linalg.inv(K)[0, 3])
    for edges in found["edges"], found["groups"]:
        assert sum(exact(e["flow"]) for e in edges if e["from"] == 0) == exact(found["total"])
    assert {edge["to"] for edge in found["groups"]} == {"inner", 3}
    assert len(run("flow", *precision, 0, 3, "--top", 2, "--csv").out.splitlines()) == 3


def test_betweenness_of_a_pair_by_group_and_estimated(run, precision, tmp_path):
    (tmp_path / "groups.csv").write_text("variable,group\n1,inner\n2,inner\n")
    command = ("betweenness", *precision, "--pair", 0, 3, "--groups", tmp_path / "groups.csv")
    paths = run("paths", *precision, 0, 3, "--all", "--json").json["paths"]
    indirect = sum(exact(path["absolute_share"]) for path in paths if len(path["path"]) > 2)
    (row,) = run(*command, "--json", "--plot", tmp_path / "groups.png").json["vertices"]
    assert (row["group"], exact(row["betweenness"])) == ("inner", indirect)
    (row,) = run(*command, "--estimate", "--top", 1, "--json").json["vertices"]
    assert float(row["betweenness"]["decimal"]) == pytest.approx(indirect, rel=1e-4)


def test_a_comparison_keeps_the_limit_on_length(run):
    done = run("betweenness", "diet-women", "--compare", "diet-men", "--max-edges", 4)
    assert "up to 4 edges" in done.out


def test_a_saved_dag_is_split_over_its_moral_graph_or_its_treks(run, tmp_path):
    slopes = {("a", "c"): 1, ("b", "c"): 2}
    BayesianNetwork("[a][b][c|a:b]", slopes).save(file := tmp_path / "dag.json")
    assert "moral graph" in run("paths", file, "a", "c").out
    treks = run("paths", file, "b", "c", "--treks", "--json").json["treks"]
    assert [(trek["path"], exact(trek["weight"])) for trek in treks] == [(["b", "c"], 2)]
    assert "saved DAG" in run("paths", "diet-men", "soup", "sauce", "--treks").err


@pytest.mark.parametrize("size", [50, 130])
def test_a_graph_too_dense_to_rank_gets_its_short_paths_and_says_so(
    size, run, tmp_path, monkeypatch
):
    monkeypatch.setattr("exactpaths.paths.search.ranking.STEPS", Limit("steps", 5_000))
    S = np.cov(np.random.default_rng(0).normal(size=(size, size + 10)))
    np.save(tmp_path / "dense.npy", (S + S.T) / 2)
    command = "paths", tmp_path / "dense.npy", 0, 1, "--kind", "covariance", "--top", 3, "--csv"
    found, short = run(*command), run(*command, "--max-edges", 3)
    assert found.out == short.out != ""
    assert "too dense" in found.err and "paths of up to 3 edges" in found.err
