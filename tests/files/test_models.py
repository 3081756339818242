import io
import json
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

R = [["0", "0.35", "-0.125"], ["0.35", "0", "0.2"], ["-0.125", "0.2", "0"]]
EXACT = [[Fraction(r) for r in row] for row in R]
ABC, NUMBERS = ("a", "b", "c"), (0, 1, 2)
FULL = "a,0,.35,-.125\nb,.35,0,.2\nc,-.125,.2,0\n"
BARE = "0 .35 -.125\n.35 0 .2\n-.125 .2 0\n"

PARTIAL = {
    "both labels": (",a,b,c\n" + FULL, ABC),
    "a word in the corner": ("item,a,b,c\n" + FULL, ABC),
    "header one short": ("a,b,c\n" + FULL, ABC),
    "rows only": (FULL, ABC),
    "columns only": ("a b c\n" + BARE, ABC),
    "no labels": (BARE, NUMBERS),
    "header of savetxt": ("# a b c\n" + BARE, ABC),
    "title, no labels": ("Table 1\n" + BARE, NUMBERS),
    "long title, no labels": ("Partial correlations of the three items\n" + BARE, NUMBERS),
    "title, rows only": ("Table 1\n" + FULL, ABC),
    "titles and notes": ("Table 1,,,\nN,200,,\n,,,\n,a,b,c\n" + FULL + "\nNote. Made up.\n", ABC),
    "columns in another order": (",c,a,b\na,-.125,0,.35\nb,.2,.35,0\nc,0,-.125,.2\n", ABC),
    "columns in capitals": (",A,B,C\n" + FULL, ABC),
    "numbered columns": (",1,2,3\n" + FULL, ABC),
    "default pandas": (",0,1,2\n0,0,.35,-.125\n1,.35,0,.2\n2,-.125,.2,0\n", NUMBERS),
    "pandas without index": ("0 1 2\n" + BARE, NUMBERS),
    "pandas without header": ("0,0,.35,-.125\n1,.35,0,.2\n2,-.125,.2,0\n", NUMBERS),
    "default R": (
        '"","V1","V2","V3"\n"1",0,.35,-.125\n"2",.35,0,.2\n"3",-.125,.2,0\n',
        ("V1", "V2", "V3"),
    ),
    "R console": (
        "  [,1] [,2] [,3]\n[1,] 0 .35 -.125\n[2,] .35 0 .2\n[3,] -.125 .2 0\n",
        ("1", "2", "3"),
    ),
    "names that R has mended": (
        ",red.meat,X2nd,c\nred meat,0,.35,-.125\n2nd,.35,0,.2\nc,-.125,.2,0\n",
        ("red meat", "2nd", "c"),
    ),
    "names that are numbers": (
        ",30,10,20\n10,-.125,0,.35\n20,.2,.35,0\n30,0,-.125,.2\n",
        ("10", "20", "30"),
    ),
    "codes": (
        ",15.1,15.a.1,3.2\n15.1,0,.35,-.125\n15.a.1,.35,0,.2\n3.2,-.125,.2,0\n",
        ("15.1", "15.a.1", "3.2"),
    ),
    "names like the heads of an edge list": (
        ",x,y,weight\nx,0,.35,-.125\ny,.35,0,.2\nweight,-.125,.2,0\n",
        ("x", "y", "weight"),
    ),
    "odd names": (
        "\t=1+1\t[red]\ta&b, c\n=1+1\t0\t.35\t-.125\n[red]\t.35\t0\t.2\na&b, c\t-.125\t.2\t0\n",
        ("=1+1", "[red]", "a&b, c"),
    ),
    "decimal commas": (";a;b;c\na;0;0,35;-0,125\nb;0,35;0;0,2\nc;-0,125;0,2;0\n", ABC),
    "blanks and decimal commas": ("0 0,35 -0,125\n0,35 0 0,2\n-0,125 0,2 0\n", NUMBERS),
    "Windows": ("\ufeff,a,b,c\r\n" + FULL.replace("\n", "\r\n"), ABC),
    "margins": (",,,,\n,,a,b,c\n" + "".join(f",{row},\n" for row in FULL.split()), ABC),
    "lower triangle": (",a,b,c\na,0\nb,.35***,0\nc,−.125*,1/5,0\n", ABC),
    "upper triangle": (",a,b,c\na,0,.35,-.125\nb,,0,.2\nc,NA,,0\n", ABC),
    "upper triangle in blanks": ("a b c\na 0 .35 -.125\nb   0 .2\nc     0\n", ABC),
    "bare triangle": ("-1\n.35 -1\n-1/8 2e-1 -1\n", NUMBERS),
    "diagonal of −1": ("-1 .35 -.125\n.35 -0.9999999999999999 .2\n-.125 .2 -1\n", NUMBERS),
    "labels on the right": ("a,b,c,\n0,.35,-.125,a\n.35,0,.2,b\n-.125,.2,0,c\n", ABC),
    "named index": ("  a b c\nitem\n" + FULL.replace(",", " "), ABC),
    "wrapped": ("  a b\na 0 .35\nb .35 0\nc -.125 .2\n  c\na -.125\nb .2\nc 0\n", ABC),
    "Markdown": (
        "| |a|b|c|\n|---|---|---|---|\n|a|0|.35|-.125|\n|b|.35|0|.2|\n|c|-.125|.2|0|\n",
        ABC,
    ),
    "edges": ("from,to,weight\na,b,.35\na,c,-.125\nb,c,.2\n", ABC),
    "edges from R": ('"from" "to" "weight"\n"1" a b .35\n"2" a c -.125\n"3" b c .2\n', ABC),
    "edges without a header": ("a b .35\na c -.125\nb c .2\n", ABC),
    "edges under any header": ("one,other,size\na,b,.35\na,c,-.125\nb,c,.2\n", ABC),
    "edges both ways": ("a b .35\nb a .35\na c -.125\nb c .2\n", ABC),
    "numbered edges": ("0 1 .35\n0 2 -.125\n1 2 .2\n", NUMBERS),
    "edges from Gephi": (
        "Source,Target,Type,Id,Weight\na,b,Undirected,0,.35\na,c,Undirected,1,-.125\n"
        "b,c,Undirected,2,.2\n",
        ABC,
    ),
    "edges from NetworkX": (
        "a b {'weight': 0.35}\na c {'weight': np.float64(-0.125)}\nb c {'weight': 0.2}\n",
        ABC,
    ),
}


@pytest.mark.parametrize("case", PARTIAL)
def test_partial_correlations_are_recognised_in_every_layout(case, saved):
    text, names = PARTIAL[case]
    model = ep.read_model(saved(text))
    assert (model.names, model.partial_correlation().tolist()) == (names, EXACT)


PRINTED = {
    "dashes": "\ta\tb\tc\na\t—\nb\t.35**\t—\nc\t−.125\t.2\t—\n",
    "hyphens": "a -\nb .35 -\nc -.125 .2 -\n",
    "dashes and no row labels": "a,b,c\n—,.35,-.125\n.35,—,.2\n-.125,.2,—\n",
    "empty diagonal": ",a,b,c\na,,,\nb,.35,,\nc,-.125,.2,\n",
    "empty diagonal above": ",a,b,c\na,,.35,-.125\nb,,,.2\nc,,,\n",
    "no last column": "Item,1,2\n1. a,—\n2. b,.35,—\n3. c,-.125,.2\n",
    "no first row or last column": ",a,b\nb,.35\nc,-.125,.2\n",
    "summary columns": "Item\tM\tSD\t1\t2\t3\n1. a\t2.4\t1.1\t—\n2. b\t3\t1\t.35\t—\n"
    "3. c\t4\t2\t-.125\t.2\t—\nNote. N = 2,436.\n",
    "summary rows": "Item,1,2,3\n1. a,1\n2. b,.35,1\n3. c,-.125,.2,1\nM,2,3,4\nSD,1,1,2\n",
    "numbered in blanks": "Item 1 2 3\n1. a 1\n2. b .35 1\n3. c -.125 .2 1\n",
}


@pytest.mark.parametrize("case", PRINTED)
def test_correlations_as_papers_print_them(case, saved):
    model = ep.read_model(saved(PRINTED[case]), "correlation")
    assert model.names == ABC
    assert [model.correlation(*pair) for pair in ("ab", "ac", "bc")] == [*EXACT[0][1:], EXACT[1][2]]
    with pytest.raises(ep.Error, match="--kind"):
        ep.read_model(saved(PRINTED[case]))


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("2 1\n1 2\n", None, "--kind"),
        ("1 .5\n.5 1\n", None, "--kind"),
        ("2 1\n1 2\n", "correlation", "1 on its diagonal"),
        ("2 1\n1 2\n", "partial", "diagonal"),
        ("2 1\n1 2\n", "precison", "did you mean 'precision'"),
        (BARE, "precision", "diagonal entry of 0 is 0"),
        ("a b .3\n", "covariance", "needs its diagonal"),
        ("2 1 0\n1 2 1\n", "precision", "not square"),
        ("age,score,rate\n20,3,.5\n30,4,.25\n40,5,.1\n50,7,.2\n", None, "--kind data"),
        (",a,b\na,1,.3\nb,.5,1\n", "correlation", "not symmetric: row 'a', column 'b'"),
        (",a,b\na,1,0\nb,.5,1\n", "correlation", "not symmetric"),
        (",a,b\na,0,.3\nz,.3,0\n", None, "Row 'z' has no column"),
        (",a,a\na,0,.3\na,.3,0\n", None, "used 2 times"),
        (",a,b,c\n" + FULL.replace("b,.35", "b,NaN"), None, "Row 'b', column 'a' has 'NaN'"),
        (",a,b,c\n" + FULL.replace("b,.35", "b,O.35"), None, "has 'O.35'"),
        (",a,b,c\na,0\nb,,0\nc,.1,.2,0\n", None, "Row 'b', column 'a' is empty"),
        ("Item,Items,1,2\n1. a,5,—\n2. b,4,.3,—\n", "correlation", "'Items'"),
        ("a;b\n0;0,3\n0.3;0\n", None, "mix decimal marks"),
        ("a\tb\n2,000\t1,100\n1,100\t2,000\n", "covariance", "decimals or thousands"),
        ("a b .3\na b .4\n", None, "listed twice"),
        ("a b O.3\nb c .4\nc d .1\n", None, "weight 'O.3'"),
        ("a b .3\nb a .4\n", None, "also listed the other way"),
        ("from,to\na,b\n", None, "no weight"),
        ("from,to,weight,type\na,b,.3,directed\n", None, "is an arrow"),
        ("sleep worry .3\nSleep mood .2\n", None, "both 'sleep' and 'Sleep'"),
        ("a b .9\nb c .9\n", None, "not positive definite"),
        ("0 1/0\n1/0 0\n", None, "not a number"),
        ("0 1e-999999999\n1e-999999999 0\n", None, "exponent"),
        ("", None, "is empty"),
        ("only words here\n", None, "no matrix"),
        (",a,b\na,0,.3\nb,.3,0\n".encode("utf-16"), None, "not UTF-8"),
    ],
)
def test_refusals_name_their_cause(text, kind, cause, saved):
    with pytest.raises(ep.Error, match=cause):
        ep.read_model(saved(text), kind)


def test_files_that_libraries_write(tmp_path):
    frame = pd.DataFrame(np.array(R, float), ["=1+1", "b", "c"], ["=1+1", "b", "c"])
    with pd.ExcelWriter(tmp_path / "r.xlsx") as book:
        pd.Series(["A cover sheet"]).to_excel(book, sheet_name="About", index=False)
        frame.to_excel(book, sheet_name="R", startrow=2, startcol=1)
    nx.write_graphml(nx.from_pandas_adjacency(frame), tmp_path / "r.graphml")
    frame.to_csv(tmp_path / "r.tsv", sep="\t")
    (tmp_path / "r.txt").write_text(str(frame))
    for name in ("r.xlsx", "r.graphml", "r.tsv", "r.txt"):
        model = ep.read_model(tmp_path / name)
        assert (model.names[0], model.partial_correlation().tolist()) == ("=1+1", EXACT)
    np.save(tmp_path / "r.npy", frame.to_numpy())
    assert ep.read_model(tmp_path / "r.npy").partial_correlation(0, 1) == Fraction(0.35)


def test_an_exported_table_of_edges_reads_back(saved):
    model = ep.read_model("diet-men")
    again = ep.read_model(saved(model.edges().to_csv()))
    assert again.correlation("soup", "poultry") == model.correlation("soup", "poultry")


def test_a_saved_bayesian_network(saved):
    x, noise = np.random.default_rng(0).integers(99, size=(2, 30))
    learned = ep.learn({"x": x, "y": 2 * x + noise})
    path = saved(json.dumps(learned.to_json()), "network.json")
    assert ep.read_graph(path).arrows == tuple(learned.arcs) == (("x", "y"),)
    assert ep.read_model(path).covariance("x", "y") == learned.covariance("x", "y")


@pytest.mark.parametrize("name", ["x.xlsx", "x.npy", "x.graphml", "x.json"])
def test_damaged_files(name, saved):
    with pytest.raises(ep.Error, match="Cannot read"):
        ep.read_model(saved("PK, and nothing more", name))


def test_a_pickled_array_is_not_loaded(saved):
    np.save(content := io.BytesIO(), np.array([[Fraction(1)]]))
    with pytest.raises(ep.Error, match="allow_pickle"):
        ep.read_model(saved(content.getvalue(), "x.npy"), "precision")


@pytest.mark.parametrize(
    ("path", "cause"), [("absent.csv", "No such file"), ("diet-woman", "diet-women"), (3, "name")]
)
def test_sources_that_are_not_there(path, cause):
    with pytest.raises(ep.Error, match=cause):
        ep.read_model(path)


CELL = st.sampled_from([*'01a b-#"', "", "", "2", ".3", "0,3", "1.", "M", "from", "to", "->", "²"])


@settings(max_examples=300)
@given(st.lists(st.lists(CELL, max_size=5), max_size=5), st.sampled_from(",; \t"))
def test_any_table_is_read_or_refused(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join(map(separator.join, rows)), encoding="utf-8")
    for read in (ep.read_model, ep.read_data, ep.read_graph):
        try:
            assert isinstance(read(path), ep.Model | dict | ep.Graph)
        except ep.Error as error:
            assert "\n" not in str(error)


def test_a_name_that_looks_like_a_comment_is_not_dropped(tmp_path):
    file = tmp_path / "edges.csv"
    file.write_text("from,to,weight\nage,income,0.2\n# of visits,age,0.3\n")
    with pytest.raises(ep.Error, match="may be a row or a comment"):
        ep.read_model(file)
    file.write_text(file.read_text().replace("# of visits", '"# of visits"'))
    assert ep.read_model(file).names == ("age", "income", "# of visits")
