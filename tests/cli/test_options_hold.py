"""An option is used or refused before the work, and a result keeps all that it was asked for."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import exactpaths as ep
from exactpaths import bayes, estimation

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

ARCS = {("a", "b"): 1, ("b", "c"): 1, ("a", "c"): 1, ("c", "d"): 1}
NETWORK = ep.BayesianNetwork("a->b->c->d, a->c", ARCS)
TABLE = pd.DataFrame(NETWORK.sample(80)).round(2)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("s.csv", index=False)
    TABLE.assign(arm=[1, 2] * 40).to_csv("arms.csv", index=False)
    TABLE.corr().to_csv("r.csv")
    NETWORK.save("net.json")
    Path("about.csv").write_text("variable,label,group\nb,Bee,middle\nc,Sea,middle\n")


@pytest.mark.parametrize(
    "text",
    ["digraph { x -> z; y -> z }", "x -> z\ny -> z\n", "x\tpd\tz\ny\tpd\tz\n", "z ~ x + y\n"],
)
def test_arrows_that_a_file_marks_are_not_kept_under_undirected(run, text):
    Path("g.txt").write_text(text)
    assert run("separated", "g.txt", "x", "y").out == "Separated.\n"
    for option in (["--undirected"], ["--arrows", "column-to-row"], ["--table", "2"]):
        done = run("separated", "g.txt", "x", "y", *option)
        assert done.status == 2
        assert option[0] in done.err


def test_undirected_settles_the_rows_without_a_sign(run):
    Path("g.csv").write_text("from,to,type\nx,z,\ny,z,->\nw,z,->\n")
    assert str(ep.read_graph("g.csv", directed=False)) == "x--z, y->z, w->z"


def test_groups_and_labels_come_from_their_own_columns(run):
    done = run("betweenness", "net.json", "--pair", "a", "d", "--groups", "about.csv", "--csv")
    assert [line.split(",")[0] for line in done.out.split()] == ["group", "middle"]
    run("edges", "net.json", "--labels", "about.csv", "--plot", "p.svg")
    assert "Bee" in Path("p.svg").read_text()


@pytest.mark.parametrize("start", [["learn", "s.csv"], ["compare", "arms.csv", "--by", "arm"]])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--json", "--csv"], "Choose one"),
        (["--plot", "p.png", "--layout", "round"], "layout"),
        (["--plot", "p.png", "--labels", "wrong.csv"], "labels"),
    ],
)
def test_a_slip_in_the_output_is_refused_before_the_work(run, monkeypatch, start, options, cause):
    Path("wrong.csv").write_text("variable,label\nzz,Sleep\n")
    monkeypatch.delattr(bayes, "learn")
    monkeypatch.delattr(estimation, "compare")
    done = run(*start, *options)
    assert done.status == 2
    assert cause in done.err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("flow net.json a d --groups about.csv --csv", "use --json"),
        ("learn s.csv --model [a][b|a] --columns a", "--columns"),
        ("edges diet-women --select bic", "needs the observations"),
    ],
)
def test_an_option_that_cannot_be_served_is_refused(run, command, cause):
    done = run(*command.split())
    assert done.status == 2
    assert cause in done.err


def test_a_list_may_be_given(run):
    assert run("paths", "net.json", "a", "d", "--given", "b,c", "--json").json["given"] == [*"bc"]
    done = run("paths", "diet-women", "soup", "poultry", "--given", "cooked vegetable")
    assert "'cooked vegetables'" in done.err


def test_reading_one_search_says_that_its_consensus_is_skipped(run):
    Path("all.json").write_text(json.dumps(run("learn", "s.csv", "--bootstrap", 5, "--json").json))
    assert "skipped the consensus" in run("query", "all.json").err
    assert "consensus" not in run("query", "net.json").err


def test_covariances_without_units_name_their_scale(run):
    done = run("paths", "r.csv", "a", "d", "--kind", "correlation", "--measure", "covariance")
    assert "on the scale of the correlation matrix" in " ".join(done.out.split())
    assert ep.read_model("diet-men").covariance().title.endswith("on the scale of K = I − R")
    assert "scale" not in NETWORK.covariance().title


def test_a_learned_network_gives_the_observed_value_too():
    learned = ep.learn(TABLE, max_parents=1)
    observed = learned.decompose("a", "d", "correlation").observed
    assert float(observed) == pytest.approx(TABLE.corr()["a"]["d"])
    K = np.linalg.inv(TABLE[["a", "d", "b"]].cov())
    given = learned.given(["b"]).decompose("a", "d", "correlation").observed
    assert float(given) == pytest.approx(-K[0, 1] / np.sqrt(K[0, 0] * K[1, 1]))
    assert learned.intervene({"b": 1}).decompose("a", "d").observed is None


def test_a_part_of_the_treks_is_called_so():
    assert NETWORK.treks("a", "d", top=1).title.endswith("the strongest 1 of 2 treks")
    assert NETWORK.treks("a", "d", top=2).title.endswith("over 2 treks")


def test_a_marginal_is_not_called_a_moral_graph():
    assert "moral" in str(NETWORK.edges())
    assert "moral" not in str(NETWORK.marginal(["a", "d"]).edges())


def test_a_row_of_a_table_is_evidence():
    assert NETWORK.given(pd.Series({"c": 3.0})).mean("d") == 3
    assert NETWORK.given(pd.Series(["c"])).names == ("a", "b", "d")
    with pytest.warns(ep.Notice, match="no means"):
        NETWORK.given({"c": 3}).save("rest.json")


@pytest.mark.parametrize(
    "use", [ep.fit, lambda R: ep.learn(R, max_parents=1), lambda R: ep.Model.from_data(R, "a--b")]
)
def test_correlations_are_no_observations(use):
    with pytest.raises(ep.Error, match="square matrix of the variables"):
        use(TABLE.corr())


def test_a_rounded_zero_does_not_make_a_sample_exact(run):
    R = [[1, 0.4, 0, 0.03], [0.4, 1, 0.3, -0.02], [0, 0.3, 1, 0.35], [0.03, -0.02, 0.35, 1]]
    np.savetxt("p.csv", np.array(R) - np.eye(4), "%g", ",")
    assert "--samples" in run("recover", "p.csv", "--kind", "partial").err
    assert run("recover", "p.csv", "--kind", "partial", "--exact").status == 0
    sample = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 4))).corr().round(2)
    sample.loc[0, 1] = sample.loc[1, 0] = 0
    with pytest.raises(ep.Error, match="any sample"):
        ep.recover(sample)
    assert len(ep.recover([[1, 0, 0.3], [0, 1, 0.3], [0.3, 0.3, 1]]).edges) == 2


def test_a_matrix_is_compared_with_a_saved_model(run):
    assert run("edges", "r.csv", "--kind", "correlation", "--compare", "net.json").status == 0


def test_recheck_finds_a_certificate_under_any_name(run):
    Path("proofs").mkdir()
    for name in ("one.json", "other.cert"):
        ep.prove("IF(A) >= 1").save(Path("proofs", name))
    Path("proofs/notes.txt").write_text("Two proofs.")
    assert len(ep.recheck("proofs")) == 2


@pytest.mark.parametrize(
    "line",
    [
        "fit s.csv --graph a--b --graph b--c",
        "betweenness net.json --pair a c --pair b d",
        "edges net.json --plot one.png --plot=two.pdf",
        "oracle vectors weight -o one.json --output two.json",
    ],
)
def test_a_second_value_does_not_replace_the_first(run, line):
    done = run(*line.split())
    assert (done.status, done.out) == (2, "")
    assert "is given 2 times" in done.err


def test_a_recovery_from_a_fitted_model_says_so(run):
    run("fit", "s.csv", "--select", "none", "--save", "m.json")
    assert "model's graph is the true one" in run("recover", "m.json", "--json").json["note"]
    caveat = ep.recover(ep.fit(TABLE, ranks=True)).caveat
    assert "on ranks" in caveat and "model's graph" in caveat


def test_the_graph_of_a_saved_model_keeps_its_condition(run):
    ep.fit(TABLE).given(["c"]).save("given.json")
    NETWORK.intervene({"b": 3}).save("set.json")
    assert "given c, in the model" in run("separated", "given.json", "a", "d").err
    asked = run("separated", "given.json", "a", "d", "--given", "b", "--json").json
    assert asked["given"] == ["c", "b"]
    assert list(run("separated", "set.json", "a", "d", "--json").json["do"]) == ["b"]
    assert "after setting b = 3" in run("recover", "set.json", "--json").json["note"]
    assert "after setting b = 3" in ep.recover(NETWORK.intervene({"b": 3})).caveat


@pytest.mark.parametrize(("select", "implied"), [("bic", True), ("none", False)])
def test_a_comparison_says_whether_its_values_are_fitted(select, implied):
    found = ep.compare(TABLE.assign(arm=[1, 2] * 40), by="arm", select=select, permutations=19)
    assert found.to_json()["implied"] is implied
    assert ("in the fitted models" in found.title) is implied


def test_a_vertex_before_a_comma_is_said_to_have_no_edge(run):
    assert "no edge at age" in run("separated", "age, sex -> bmi", "age", "bmi").err


def test_export_says_what_it_read(run):
    assert "Read a saved model of 4 variables" in run("export", "net.json").err


def test_a_word_for_a_graph_is_not_called_a_file(run):
    assert "'cycle:5'" in run("fit", "s.csv", "--graph", "chain").err
