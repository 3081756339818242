"""Results say what they are, options are used or refused, and refusals come before the work."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

import exactpaths as ep
from exactpaths.plots.layout import DRAWN_VERTICES

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

CHAIN = ep.BayesianNetwork("a->b->c->d", {("a", "b"): 2, ("b", "c"): 3, ("c", "d"): 1})


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = np.array(list(CHAIN.sample(60).values())).T.round(2)
    np.savetxt("s.csv", rows, "%g", ",", header="a,b,c,d", comments="")
    with_arms = np.column_stack([rows, [1, 2] * 30])
    np.savetxt("arms.csv", with_arms, "%g", ",", header="a,b,c,d,arm", comments="")
    Path("g.csv").write_text("variable,group\na,early\nb,early\nc,late\nd,late\n")
    CHAIN.save("net.json")
    ep.Model.from_data(rows, names=list("abcd")).save("full.json")


def test_predictions_keep_the_numbers_of_their_rows(run):
    Path("new.csv").write_text("a,c\n1,6\n,1\n2,12\n")
    done = run("predict", "net.json", "new.csv", "d", "--drop-incomplete", "--csv")
    rows = list(csv.DictReader(io.StringIO(done.out)))
    # The mean of d is c.
    assert [(row["row"], round(float(row["mean"]), 9)) for row in rows] == [("1", 6), ("3", 12)]
    assert "incomplete rows, 1 of 3" in done.err


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("query net.json --given a=1 --do c=2 --csv", "given a = 1, after setting c = 2"),
        ("fit s.csv --ranks --csv", "rank correlations of 60 rows"),
        ("predict net.json s.csv d --csv", "The mean of d"),
        ("learn s.csv --csv", "by hill climbing"),
        ("learn s.csv --bootstrap 3 --csv", "Arcs in 3 resamples"),
        ("recover s.csv --kind data --hidden b --csv", "Hidden: b"),
        ("compare arms.csv --by arm --permutations 3 --jobs 1 --csv", "first group is arm = 1"),
        ("compare arms.csv a c --by arm --permutations 3 --jobs 1 --csv", "paths from a to c"),
        ("separated a->b->c a c --given b", "separation of a from c, given b"),
        ("derive cycle:4 det(K) --entries equal", "det(K) on cycle:4, with K = I − R and equal"),
        ("derive a->b var(b) --latex", "var(b) on a->b, with path coefficients"),
    ],
)
def test_the_heading_is_on_standard_error(command, words, run):
    done = run(*command.split())
    assert (done.status, done.err.count(words), done.out.count(words)) == (0, 1, 0)


@pytest.mark.parametrize("form", ["", "--series 3", "--paths", "--minors", "--region"])
def test_the_json_of_a_formula_says_what_it_is_of(form, run):
    found = run("derive", "path:3", "Sigma[0, 2]", "--entries", "equal", "--json", *form.split())
    expected = {"term": "Sigma[0, 2]", "graph": "path:3", "entries": "equal"}
    assert expected.items() <= found.json.items()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("recover s.csv --kind data --hidden b --alpha 0.2", ["with b hidden", "0.2,"]),
        ("derive cycle:4 det(K) --entries equal", ["det(K) on cycle:4", "equal entries"]),
        ("edges full.json --compare net.json", ["full: Partial correlations<", "net: Partial"]),
        ("betweenness full.json --compare net.json", ["full: Betweenness", "moral graph"]),
    ],
)
def test_a_picture_says_what_it_is(command, words, run):
    assert run(*command.split(), "--plot", "p.svg", "--size", "14").status == 0
    assert all(each in Path("p.svg").read_text() for each in words)


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("learn s.csv", "--tabu-length 5"),
        ("learn s.csv", "--no-cpdag"),
        ("learn s.csv --model [a][b|a]", "--no-shuffle"),
        ("learn s.csv --search optimal", "--start a->b"),
        ("compare arms.csv --by arm", "--top 3"),
        ("compare arms.csv --by arm", "--measure covariance"),
        ("betweenness net.json --plot p.svg", "--layout circle"),
        ("betweenness net.json --plot p.svg", "--hide-below 0.1"),
        ("betweenness net.json --compare full.json --plot p.svg", "--groups g.csv"),
        ("recover a->b --plot p.svg", "--hide-below 0.1"),
        *[
            (command, "--groups g.csv")
            for command in (
                *("paths net.json", "edges net.json", "betweenness net.json", "recover a->b"),
                *("fit s.csv", "learn s.csv", "compare arms.csv --by arm"),
            )
        ],
        ("separated a->b a b", "--ignore a"),
        ("separated a->b a b", "--undirected"),
        ("separated net.json a b", "--arrows row-to-column"),
        ("recover path:3", "--table 1"),
        ("recover s.csv --kind data", "--directed"),
        ("derive path:n det(K)", "--columns a"),
        ("derive a--b det(K) --entries equal", "--directed"),
        ("edges net.json", "--no-header"),
        ("flow diet-women soup sauce", "--drop-incomplete"),
        ("report net.json -o p.html", "--na -99"),
    ],
)
def test_an_option_that_would_change_nothing_is_refused(command, option, run):
    done = run(*command.split(), *option.split())
    assert (done.status, done.out) == (2, "")
    assert option.split()[0] in done.err


@pytest.mark.parametrize(
    "command",
    [
        "learn s.csv --search tabu --tabu-length 5 --start a->b --bootstrap 2 --no-cpdag",
        "flow net.json a d --groups g.csv",
        "betweenness net.json --pair a d --groups g.csv --estimate --seed 1",
        "edges list.csv --header --compare net.json",
        "separated graph{a--b}graph{a;b} a b --table 2",
    ],
)
def test_an_option_that_is_used_is_accepted(command, run):
    Path("list.csv").write_text("from,to,weight\na,b,0.3\nb,c,0.4\n")
    assert run(*command.split()).status == 0


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("edges s.csv --kind data --plot p.png", "is 4 and the limit is 3"),
        ("edges s.csv --kind data --select bic --plot p.png", "is 4 and the limit is 3"),
        ("report s.csv --kind data -o p.html", "is 4 and the limit is 3"),
        ("fit s.csv --plot p.png", "is 4 and the limit is 3"),
        ("compare arms.csv --by arm --plot p.png", "is 4 and the limit is 3"),
        ("recover path:4 --plot p.png", "is 4 and the limit is 3"),
        ("edges full.json --plot p.png", "is 4 and the limit is 3"),
        ("paths s.csv a b --kind data --bootstrap 200000", "is 200,000 and the limit is 100,000"),
    ],
)
def test_a_limit_is_checked_before_the_work(command, words, run, monkeypatch):
    monkeypatch.setitem(vars(DRAWN_VERTICES), "most", 3)
    for work in (
        *("estimation.fit", "estimation.compare", "recovery.recover"),
        *("weights.Model.from_data", "weights.Model.edges"),
    ):
        monkeypatch.setattr(f"exactpaths.{work}", None)
    assert words in run(*command.split()).err


def test_advice_can_be_followed(run):
    dense = ", ".join(f"v{u}->v{v}" for v in range(16) for u in range(v))
    for graph, term in ("grid:6x6", "Sigma[0, 35]"), ("complete:12", "Sigma[0, 1]"):
        done = run("derive", graph, term, "--entries", "equal", "--paths")
        assert done.err.endswith("the limit is 20,000; use a smaller graph.\n")
    network = ep.BayesianNetwork(dense, dict.fromkeys(ep.read_graph(dense).arrows, 1))
    network.save("dense.json")
    assert "(--max-edges)" in run("paths", "dense.json", "v14", "v15", "--treks").err
    refusal = run("paths", "dense.json", "v0", "v1", "--top", 200_000).err
    assert "is 200,000 and the limit is 100,000" in refusal
    saved = run("paths", "full.json", "a", "d").out
    assert "The graph is complete" in saved
    assert "--" not in saved


def test_the_greatest_of_two_networks_have_both_values(run):
    command = "betweenness", "diet-women", "--compare", "diet-men", "--csv"
    top, every = (run(*command, *more).out.splitlines() for more in (["--top", 5], []))
    assert len(top) == 7 and set(top) < set(every)


def test_a_clash_of_options_is_refused_before_the_data_are_read(run):
    done = run("learn", "s.csv", "--sensitivity", "--csv")
    assert done.status == 2 and "Read" not in done.err


def test_the_note_on_a_complete_graph_advises_an_option_that_works(run):
    command = "edges", "s.csv", "--kind", "data", "--ranks"
    assert "--graph or --select." in " ".join(run(*command).out.split())
    assert run(*command, "--select", "bic").status == 0


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("recheck proof.json", "Read 1 certificate from proof.json"),
        ("verify own.toml --jobs 1", "Read 1 claim from own.toml"),
        ("verify phi-bound --graphs two.g6 --jobs 1", "Read 2 graphs from two.g6"),
        ("edges list.csv --ignore p", "without 'p'"),
        ("predict net.json new.csv d", "no value in 1 cell"),
    ],
)
def test_every_file_that_is_read_is_accounted_for(run, command, words):
    ep.prove("IF(A) >= 1").save("proof.json")
    Path("own.toml").write_text('[[claim]]\nstatement = "IF(A) >= 1"\n')
    Path("two.g6").write_text("Bw\nCF\n")
    Path("list.csv").write_text("from,to,weight,p\na,b,0.3,0.01\nb,c,0.2,0.04\n")
    Path("new.csv").write_text("a,c\n1,6\n,1\n")
    done = run(*command.split())
    assert done.status == 0 and words in done.err


@pytest.mark.parametrize("make", [ep.Model.from_data, ep.learn, ep.fit])
def test_functions_of_data_take_the_same_options(make):
    table = ep.read_data("s.csv")
    clean = make({name: table[name][1:] for name in "abc"}).covariance()
    table["a"][0] = None
    for choice in ({"ignore": ["d"]}, {"columns": [*"abc"]}):
        assert make(table, drop_incomplete=True, **choice).covariance() == clean


def test_recovery_drops_incomplete_rows_if_asked():
    table = ep.read_data("s.csv")
    clean = ep.recover({name: column[1:] for name, column in table.items()})
    table["a"][0] = None
    with pytest.raises(ep.Error, match="drop_incomplete=True"):
        ep.recover(table)
    assert str(ep.recover(table, drop_incomplete=True)) == str(clean)


@pytest.mark.parametrize("result", [CHAIN, ep.Model.from_precision([[1]])])
def test_nothing_is_saved_over_a_table(result):
    before = Path("s.csv").read_text()
    with pytest.raises(ep.Error, match="would be lost"):
        result.save("s.csv")
    assert Path("s.csv").read_text() == before
    for _ in range(2):
        result.save("any.name")


def test_a_comparison_names_the_variables_that_one_network_lacks(run):
    CHAIN.marginal([*"abc"]).save("part.json")
    for command in ("edges", "betweenness"):
        assert "Only net has d." in run(command, "net.json", "--compare", "part.json").out
        done = run(command, "net.json", "--compare", "part.json", "--json")
        assert done.json["notes"] == ["Only net has d."]
        done = run(command, "net.json", "--compare", "part.json", "--given", "d")
        assert "part: There is no vertex 'd'" in done.err


def test_a_dag_that_was_given_something_names_its_moral_graph(run):
    arcs = dict.fromkeys([("e", "a"), ("a", "c"), ("b", "c")], 1)
    ep.BayesianNetwork("e->a->c, b->c", arcs).given(["e"]).save("given.json")
    assert "in the model's moral graph" in run("separated", "given.json", "a", "b").err


@pytest.mark.parametrize("way", ["given", "marginal"])
def test_no_edge_is_guaranteed_between_the_parents_in_a_saved_model(way, run):
    arcs = dict.fromkeys([("e", "a"), ("a", "c"), ("b", "c")], 1)
    network = ep.BayesianNetwork("e->a->c, b->c", arcs)
    (network.given(["e"]) if way == "given" else network.marginal([*"abc"])).save("rest.json")
    edges = run("recover", "rest.json", "--interest", "a", "b", "--json").json["edges"]
    assert [edge["guaranteed"] for edge in edges] == [False] * 3
    CHAIN.given(["a"]).save("chain.json")
    assert all(edge["guaranteed"] for edge in run("recover", "chain.json", "--json").json["edges"])


def test_the_noise_in_a_saved_sample_is_not_guaranteed(run):
    edges = run("recover", "full.json", "--json").json["edges"]
    assert [edge["guaranteed"] for edge in edges] == [False] * 6


def test_python_tells_of_an_option_that_changes_nothing():
    table = CHAIN.sample(50)
    with pytest.raises(ep.Error, match="only to --select glasso"):
        ep.fit(table, gamma=0.25)
    with pytest.warns(ep.Notice, match="no start"):
        ep.learn(table, search="optimal", start="a->b")
    with pytest.warns(ep.Notice, match="tabu_length"):
        ep.learn(table, tabu_length=3)


def test_two_arrowheads_at_a_variable_of_interest_void_the_guarantee():
    arcs = dict.fromkeys([("a", "b"), ("h", "b"), ("h", "c"), ("d", "c")], 1)
    seen = ep.BayesianNetwork("a->b, h->b, h->c, d->c", arcs).marginal([*"abcd"])
    found = ep.recover(seen, interest=["b"])
    guaranteed = {str(edge): edge.guaranteed for edge in found.edges}
    assert guaranteed["a -> b"] and not guaranteed["b <-> c"]
    assert "has failed" in found.to_json()["note"]


def test_a_group_is_told_from_the_end_that_has_its_name():
    flows = CHAIN.flow("a", "d", groups={"d": ["b", "c"]}).between_groups
    assert {flow[:2] for flow in flows} == {("a", "d (group)"), ("d (group)", "d")}


def test_a_formula_says_what_its_model_was_given():
    formula = ep.derive(ep.Model.symbolic("cycle:4", "equal").given([3]), "cov(0, 2)")
    assert "cov(0, 2) given 3 on" in formula.subject.title
    assert formula.to_json()["condition"] == "given 3"


def test_pictures_hide_no_doubt():
    found = ep.compare(ep.read_data("arms.csv"), by="arm", permutations=9)
    titles = [
        axes.get_title(side)
        for axes in ep.plots.differences(found).axes
        for side in ("left", "center")
    ]
    assert "Too few permutations to tell" in titles
    [axes] = ep.plots.formula(ep.derive("path:20", "cor(0, 19)", "equal")).axes
    low, high = axes.get_ylim()
    assert all(low <= y <= high for y in axes.lines[0].get_ydata() if np.isfinite(y))


def test_sensitivity_beside_a_consensus_says_which_network_it_is_of(run):
    done = run("learn", "s.csv", "--bootstrap", 5, "--sensitivity")
    assert "column order, for one search of the whole table" in done.out
    assert "threshold, for one search" not in done.out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--whitelist a--d", "'a' -- 'd' in both directions; give it one"),
        ("--model a->b --sensitivity", "--sensitivity does not go with --model"),
    ],
)
def test_learn_names_what_is_at_fault(run, options, words):
    done = run("learn", "s.csv", *options.split())
    assert done.status == 2 and words in done.err


def test_a_whitelisted_arc_that_the_consensus_lacks_is_named():
    table = ep.read_data("s.csv") | {"rare": [1] + [0] * 59}
    with pytest.warns(ep.Notice, match="consensus lacks rare -> a of the whitelist"):
        ep.learn(table, bootstrap=20, whitelist="rare->a", threshold="0.95")


def test_a_variant_that_is_skipped_is_named():
    table = ep.read_data("s.csv") | {"site": [1, 2, 3] * 20, "gdp": [5, 9, 6] * 20}
    with pytest.warns(ep.Notice, match="'gdp' is constant in each"):
        ep.learn(table, group="site").renormalise()


def test_certificates_that_no_page_holds_are_named(run):
    assert "stay in" not in run("verify", "phi-bound", "--write", "out", "--jobs", 1).err
    done = run("verify", "weight-over-bound", "--write", "out", "--jobs", 1)
    assert "phi-bound.json" in done.err and Path("out/certificates/phi-bound.json").exists()
    CHAIN.save("out/net.json")
    assert "net.json: This file is no certificate" in run("recheck", "out").err


def test_a_missed_counterexample_is_not_called_expected(run):
    Path("own.toml").write_text('[[claim]]\nstatement = "IF(A) >= 1"\nexpected = "refuted"\n')
    done = run("verify", "own.toml", "--graphs", "tree:4", "--instances", 3, "--jobs", 1)
    assert done.status == 0 and "Every verdict" not in done.out


def test_a_picture_of_no_answers():
    def decline(K):
        raise ep.oracle.Declined

    [axes] = ep.plots.oracle_errors(ep.oracle.check(decline, "covariance", max_size=3)).axes
    assert "Every case was declined." in [text.get_text() for text in axes.texts]
    ep.plots.save(axes.figure, "errors.png")


def test_a_refusal_names_the_one_of_two_files_and_a_cure_for_both(run):
    Path("wide.csv").write_text(Path("s.csv").read_text().replace("\n", ",x\n"))
    both = ("edges", "s.csv", "--kind", "data", "--compare", "wide.csv")
    refusal = run(*both).err
    assert "wide.csv: Column 'x'" in refusal and "--columns" in refusal
    assert run(*both, "--columns", "a,b,c,d").status == 0


def test_graphs_from_a_closed_input_are_refused(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    done = run("verify", "inflation-at-least-one", "--graphs", "-", "--jobs", 1)
    assert done.status == 2
    assert "Standard input is closed" in done.err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("big.gml", "graph [" + " node [ id 1 ]" * 5001),
        ("big.graphml", "<graphml><graph>" + '<node id="1"/>' * 5001),
    ],
    ids=["gml", "graphml"],
)
def test_too_many_variables_are_refused_before_they_are_parsed(name, text, run):
    # The files are cut short, which a parser would be the first to say.
    Path(name).write_text(text)
    assert "the limit is 5,000" in run("edges", name).err
