import csv
import io
from fractions import Fraction

import numpy as np
import pytest

import exactpaths as ep

INDICATORS = "examples/indicators.csv"


@pytest.fixture
def table(tmp_path):
    """a -> b -> c, with R's column of row names and a grouping column."""
    values = np.random.default_rng(0).normal(size=(60, 3)).cumsum(axis=1)
    rows = [f'"{i + 1}",L{i // 4},{a:.2f},{b:.2f},{c:.2f}' for i, (a, b, c) in enumerate(values)]
    (path := tmp_path / "table.csv").write_text("\n".join(['"",land,a,b,c', *rows]))
    return path


def test_the_whole_workflow(run, tmp_path):
    picture, saved = tmp_path / "net.png", tmp_path / "net.json"
    options = "--bootstrap", 40, "--plot", picture, "--save", saved, "--json"
    result = run("learn", INDICATORS, *options).json
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert result["model_string"].startswith("[15.1.2][3.3.2][9.a.1][5.5.1|3.3.2]")
    assert result["score"]["decimal"].startswith("795.37486356225")
    assert result["nodes"]["5.5.1"].keys() >= {"intercept", "coefficients", "sd"}
    assert len(result["strengths"]) == 25 * 24
    consensus = result["consensus"]
    strong = {
        frozenset((row["from"], row["to"]))
        for row in result["strengths"]
        if Fraction(row["strength"]["exact"]) > 0.5
    }
    edges = consensus["arcs"] + consensus["undirected"] + consensus["skipped"]
    assert set(map(frozenset, edges)) == strong

    fitted = ep.BayesianNetwork.fit(consensus["model_string"], ep.read_data(INDICATORS))
    total = run("paths", saved, "15.a.1", "3.2.1", "--top", 1, "--json").json["total"]
    assert total["exact"] == str(fitted.covariance("15.a.1", "3.2.1"))
    assert run("separated", saved, *consensus["arcs"][0], "--json").json["separated"] is False
    assert run("recover", saved, "--hidden", "8.1.1", "--json").json["edges"]


def test_the_coefficients_that_are_printed_are_those_that_are_saved(run, tmp_path):
    saved = tmp_path / "net.json"
    printed = run("learn", INDICATORS, "--bootstrap", 10, "--save", saved).out
    network = ep.read_model(saved)
    assert network.dag != ep.learn(ep.read_data(INDICATORS)).dag
    assert printed.count("intercept") == 1
    assert "\n".join(network.to_text().splitlines()[1:28]) in printed


def test_standard_errors(run, table):
    command = "learn", table, "--ignore", "land", "--standard-errors"
    expected = ep.BayesianNetwork.fit("a->b->c", ep.read_data(table)).standard_errors()
    assert run(*command, "--csv").out == expected.to_csv()
    assert run(*command, "--json").json["standard_errors"] == expected.to_json()
    consensus = run(*command, "--bootstrap", 5, "--json").json["consensus"]
    assert consensus["network"]["standard_errors"] == expected.to_json()


def test_json_output_is_a_saved_network_too(run, table, tmp_path):
    (saved := tmp_path / "out.json").write_text(
        run("learn", table, "--ignore", "land", "--json").out
    )
    assert run("separated", saved, "a", "c", "--given", "b", "--json").json["separated"] is True


def test_lists_typed_and_from_a_file(run, table, tmp_path):
    def learned(*options):
        return run("learn", table, "--ignore", "land", "--json", *options).json["model_string"]

    assert learned() == "[a][b|a][c|b]"
    assert learned("--whitelist", "c->b", "--blacklist", "c->b, a->b") == "[c][b|c][a|b]"
    assert learned("--start", "[c][b|c][a|b]") == "[c][b|c][a|b]"
    assert learned("--model", "c->a") == "[c][a|c]"
    assert learned("--maxp", 0, "--search", "optimal") == "[a][b][c]"
    (banned := tmp_path / "banned.csv").write_text("from,to\na,b\nb,a\nc,a\na,c\n")
    assert learned("--blacklist", banned) == "[a][b][c|b]"


def test_sensitivity_and_other_formats(run, table):
    command = "learn", table, "--group", "land", "--bootstrap", 10
    reports = run(*command, "--sensitivity", "--json").json["sensitivity"]
    assert list(reports) == ["arcs", "thresholds", "groups", "column_orders", "normalisations"]
    assert [row["variant"] for row in reports["groups"]] == [f"L{g}" for g in range(15)]
    assert "without each group" in run(*command, "--sensitivity").out
    rows = list(csv.DictReader(io.StringIO(run(*command, "--csv").out)))
    assert rows[0] | {"direction": ""} == {"from": "a", "to": "b", "strength": "1", "direction": ""}
    assert run(*command[:4], "--csv").out.startswith("node,parameter,parent,value\na,intercept,,")
    assert run(*command, "--latex").out.count(r"\begin{tabular}") == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Column 'land'"),
        (["--group", "lend"], "did you mean 'land'"),
        (["--group", "land", "--plot", "net.gif"], ".png"),
        (["--group", "land", "--save", "net.csv"], ".json"),
        (
            ["--ignore", "land", "--model", "[a]", "--bootstrap", 5],
            "--bootstrap does not go with --model",
        ),
        (["--ignore", "land", "--whitelist", "absent.csv"], "absent.csv"),
    ],
)
def test_refusals(run, table, options, message):
    result = run("learn", table, *options)
    assert (result.status, result.out) == (2, "") and message in result.err
