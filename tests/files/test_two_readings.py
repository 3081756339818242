"""A file with two readings is refused, and the option that the refusal names settles it."""

from fractions import Fraction

import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

ONE = "a,0,0.3,0\nb,0.3,0,0.2\nc,0,0.2,0\n"
TWO = "a,0,-0.1,0.4\nb,-0.1,0,0\nc,0.4,0,0\n"
BESIDE = list(zip(ONE.split(), TWO.split(), strict=True))
TWO_NETWORKS = {
    "titles": f"Women\n,a,b,c\n{ONE}\nMen\n,a,b,c\n{TWO}",
    "headers": f",a,b,c\n{ONE},a,b,c\n{TWO}",
    "labels": ONE + TWO,
    "an empty line": "0 .3 0\n.3 0 .2\n0 .2 0\n\n0 -.1 .4\n-.1 0 0\n.4 0 0\n",
    "an R list": f"$women\n,a,b,c\n{ONE}\n$men\n,a,b,c\n{TWO}".replace(",", " "),
    "a column of groups": "sex,,a,b,c\n"
    + "".join(f"{sex},{row}\n" for sex, rows in (("F", ONE), ("M", TWO)) for row in rows.split()),
    "side by side": "Weights\n,one,,,two\nVariable,a,b,c,a,b,c\n"
    + "".join(f"{left}{right[1:]}\n" for left, right in BESIDE),
    "side by side, with labels": ",a,b,c,,,a,b,c\n"
    + "".join(f"{left},,{right}\n" for left, right in BESIDE),
    "lists": "Women\nfrom,to,weight\na,b,.3\nb,c,.2\nMen\nfrom,to,weight\na,b,-.1\na,c,.4\n",
    "lists under one header": "from,to,weight\nWomen\na,b,.3\nb,c,.2\nMen\na,b,-.1\na,c,.4\n",
    "graphs": "graph { a--b [weight=.3] } graph { a--b [weight=-.1] }",
}


@pytest.mark.parametrize("case", TWO_NETWORKS)
def test_two_networks(case, saved):
    path = saved(TWO_NETWORKS[case])
    with pytest.raises(ep.Error, match=r"holds 2 .*--table"):
        ep.read_model(path)
    for table, first in (1, "0.3"), (2, "-0.1"):
        model = ep.read_model(path, table=table)
        assert model.partial_correlation(*model.names[:2]) == Fraction(first)
    with pytest.raises(ep.Error, match="no table 3"):
        ep.read_model(path, table=3)


def test_correlations_and_then_their_p_values(saved):
    path = saved(
        "Correlations\n  a b\na 1.00 0.16\nb 0.16 1.00\nSample Size\n[1] 40\n"
        "P values\n  a b\na 0.00 0.34\nb 0.34 0.00\n"
    )
    with pytest.raises(ep.Error, match="--table"):
        ep.read_model(path)
    with pytest.raises(ep.Error, match="may be p-values"):
        ep.read_model(path, table=2)
    assert ep.read_model(path, "correlation", table=1).correlation("a", "b") == Fraction("0.16")


@pytest.mark.parametrize(
    ("header", "cells", "weight"),
    [
        ("r,partial_r", "0.5,0.3", "partial_r"),
        ("weight,sign", "0.3,-1", "weight"),
        ("weight,direction", "0.3,negative", "weight"),
        ("weight,interaction", "0.3,inhibition", "weight"),
        ("pcor,sign", "0.3,-", "pcor"),
        ("score,rank", "0.3,1.5", "score"),
        ("p", "0.3", "p"),
    ],
)
def test_weights_that_must_be_named(header, cells, weight, saved):
    path = saved(f"from,to,{header}\na,b,{cells}\n")
    with pytest.raises(ep.Error, match="--weight"):
        ep.read_model(path)
    assert ep.read_model(path, weight=weight).partial_correlation("a", "b") == Fraction("0.3")


def test_arrows_with_a_weight_both_ways_are_a_network(saved):
    path = saved("regulator,target,score,rank\ng1,g2,0.4,1.5\ng2,g1,0.4,1.5\n")
    assert ep.read_model(path, weight="score").partial_correlation("g1", "g2") == Fraction("0.4")


def test_a_column_that_may_tell_networks_apart(saved):
    path = saved("group,from,to,weight\nwomen,a,b,.3\nmen,b,c,.2\n")
    with pytest.raises(ep.Error, match="--ignore"):
        ep.read_model(path)
    assert ep.read_model(path, ignore=["group"]).names == ("a", "b", "c")


@pytest.mark.parametrize(("true", "false"), [("True", "False"), ("yes", "no")])
def test_a_column_that_may_say_which_pairs_are_edges(true, false, saved):
    path = saved(f"node1,node2,kept\na,b,{true}\nb,c,{false}\n")
    with pytest.raises(ep.Error, match=r"'kept' may tell which rows.*--ignore"):
        ep.read_graph(path)
    assert len(ep.read_graph(path, ignore=["kept"]).lines) == 2


@pytest.mark.parametrize("title", ["Correlations", "Table 2. Zero-order correlations", "Spearman"])
def test_a_title_that_tells_against_partial_correlations(title, saved):
    path = saved(f"{title}\n,a,b,c\n{ONE}")
    with pytest.raises(ep.Error, match="--kind, such as correlation or partial"):
        ep.read_model(path)
    assert ep.read_model(path, "partial").partial_correlation("a", "b") == Fraction("0.3")
    assert ep.read_model(saved(f"Partial correlations\n,a,b,c\n{ONE}")).names == ("a", "b", "c")


ROWS = "2.04,1.19,0.13\n-2.56,-2.19,-1.72\n0.42,0.78,0.14\n-0.57,-0.16,0.25\n"


def test_a_first_row_that_is_unlike_the_others(saved):
    path = saved("101,205,307\n" + ROWS)
    with pytest.raises(ep.Error, match="--header or --no-header"):
        ep.read_data(path)
    assert list(ep.read_data(path, header=True)) == ["101", "205", "307"]
    assert ep.read_data(path, header=False)[0][0] == 101


def test_two_rows_of_words(saved):
    path = saved("Q1,Q2,Q3\nHow calm?,How rested?,How keen?\n" + ROWS)
    with pytest.raises(ep.Error, match="Lines 1 and 2"):
        ep.read_data(path)
    assert list(ep.read_data(path, header=True)) == ["Q1", "Q2", "Q3"]
    assert list(ep.read_data(path, header=False)) == [0, 1, 2]


@pytest.mark.parametrize("between", ["\nx,y,z\n", "Men\nx,y,z\n", "u,v,w\n", "Men\n"])
def test_two_tables_of_data(between, saved):
    path = saved(f"x,y,z\n{ROWS}{between}1,5,3\n4,4,1\n2,7,5\n")
    with pytest.raises(ep.Error, match="holds 2 tables"):
        ep.read_data(path)
    assert next(iter(ep.read_data(path, table=2).values())) == [1, 4, 2]


def test_an_adjacency_matrix_under_numbers(saved):
    path = saved("10,20,30\n0,1,0\n0,0,0\n0,1,0\n")
    with pytest.raises(ep.Error, match="--header"):
        ep.read_graph(path)
    assert ep.read_graph(path, header=True) == ep.read_graph("10->20<-30")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0\n0.3,0\n0.2,0.4,0\n", "of 3 variables.* or of 4"),
        ("a,b,NA\nc,d,0.2\nd,e,0.1\n", "the weight 'NA' on line 1"),
        ("a,b,n.s.\nc,d,0.2\nd,e,0.1\n", "the weight 'n.s.' on line 1"),
        ("a,b,\nc,d,0.2\nd,e,0.1\n", "no weight on line 1"),
        ("from,to,weight,from,to,weight\na,b,.3,a,c,.1\n", "side by side"),
        ("from,to\na,b,.3\nb,c,.2\n", "Line 2 .* headings"),
    ],
)
def test_what_no_option_settles(text, cause, saved):
    with pytest.raises(ep.Error, match=cause):
        ep.read_model(saved(text), "partial")


def test_a_further_file_is_not_told_of_options(saved):
    graph = saved("driver,result\nrain,mud\nmud,fall\n", "graph.csv")
    with pytest.raises(ep.Error, match="headings or an edge") as refusal:
        ep.read_model("diet-men", graph=graph)
    assert " --" not in str(refusal.value) and "such as a--b" in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause", "edges"),
    [
        ("1 2 4\n2 1 3\n3 2 4\n4 1 3\n", "adjacency list", 3),
        ("4 3\n1 2\n2 3\n1 4\n", "may count the vertices", 4),
    ],
)
def test_bare_numbers_that_may_be_no_edges(text, cause, edges, saved):
    with pytest.raises(ep.Error, match=f"{cause}.*--no-header"):
        ep.read_graph(path := saved(text))
    assert len(ep.read_graph(path, header=False).lines) == edges


def test_lists_side_by_side_whose_headings_were_renamed(saved):
    path = saved("from,to,weight,from.1,to.1,weight.1\na,b,.3,a,b,.2\na,c,.1,b,c,.4\n")
    with pytest.raises(ep.Error, match="side by side"):
        ep.read_model(path, weight="weight.1")


def test_doses_above_responses(saved):
    path = saved("0.5,1.5\n" + "".join(f"{40 + i}.5,{60 - i}.25\n" for i in range(20)))
    with pytest.raises(ep.Error, match="--header or --no-header"):
        ep.read_data(path)
    assert list(ep.read_data(path, header=True)) == ["0.5", "1.5"]


EDGES = "a,b,0.5\na,c,0.1\nb,c,0.4\n"


@pytest.mark.parametrize(
    "text",
    [
        f"Korrelationen\n{EDGES}",
        f"# Pearson's r\n{EDGES}",
        f"from,to,value\n{EDGES}Note. Values are correlations.\n",
        "from,to,estimate,method\n" + EDGES.replace("\n", ",Spearman\n"),
        "# Correlations\na -- b: 0.5\na -- c: 0.1\nb -- c: 0.4\n",
    ],
)
def test_words_anywhere_may_tell_against_partial_correlations(text, saved):
    with pytest.raises(ep.Error, match=r"speaks of.*--kind"):
        ep.read_model(path := saved(text))
    assert ep.read_model(path, "correlation").correlation("a", "c") == Fraction("0.1")


def test_a_column_of_two_values_may_hold_the_signs_of_positive_weights(saved):
    text = "from,to,weight,relation\na,b,.3,direct\nb,c,{},inverse\nc,d,.1,direct\n"
    with pytest.raises(ep.Error, match="put any signs before the weights"):
        ep.read_model(saved(text.format(0.25)))
    assert ep.read_model(saved(text.format(-0.25))).partial_correlation("b", "c") == -0.25


def test_blocks_of_rows_under_any_heading_may_be_networks(saved):
    with pytest.raises(ep.Error, match="'tissue' may tell which rows"):
        ep.read_model(saved("tissue,from,to,weight\nx,a,b,.3\nx,b,c,.2\ny,a,c,.4\ny,c,d,.1\n"))


def test_numbered_titles_may_head_networks(saved):
    text = "Model 1\na -> b\nb -> c\n\nModel 2\na -> c\n"
    with pytest.raises(ep.Error, match="may head several networks"):
        ep.read_graph(saved(text))
    assert len(ep.read_graph(saved(text.replace("Model", "# Step"))).arrows) == 3


def test_the_default_headings_of_r_say_nothing_of_direction(saved):
    with pytest.raises(ep.Error, match="--directed"):
        ep.read_graph(saved('"","V1","V2"\n"1","a","c"\n"2","b","c"\n'))


def test_a_comma_between_semicolons_may_set_off_thousands(saved):
    with pytest.raises(ep.Error, match="--decimal"):
        ep.read_data(path := saved("x;y\n1,234;1\n987;2\n2,310;5\n"))
    assert ep.read_data(path, decimal=".")["x"] == [1234, 987, 2310]


@pytest.mark.parametrize(
    "text", ["x\ty\n1.234\t2.311\n3.421\t1.118\n", "x;y\n1,234;2,311\n3,421;1,118\n"]
)
def test_a_mark_that_may_set_off_thousands_is_reported(text, saved):
    with pytest.warns(ep.Notice, match="has decimals, unless --decimal"):
        assert Fraction(ep.read_data(saved(text))["x"][0]) == Fraction("1.234")
    assert ep.read_data(saved(text), decimal="," if "." in text else ".")["x"][0] == 1234


@pytest.mark.parametrize("heading", ["tissue", "organ"])
def test_a_column_that_names_networks(heading, saved):
    rows = "a,b,.3,liver\nb,c,-.2,liver\nd,e,.2,lung\ne,c,.1,lung\n"
    path = saved(f"from,to,pcor,{heading}\n{rows}")
    with pytest.raises(ep.Error, match=f"'{heading}' may tell which rows"):
        ep.read_model(path)
    assert len(ep.read_model(path, ignore=[heading]).edges()) == 4


def test_a_header_of_times_that_partly_lie_among_the_values(saved):
    rows = [f"{78 + i},{126 - 2 * i},{133 + i % 5},{92 + 4 * i}" for i in range(12)]
    path = saved("\n".join(["0,30,60,120", *rows]))
    with pytest.raises(ep.Error, match="--header or --no-header"):
        ep.read_data(path)
    assert list(ep.read_data(path, header=True)) == ["0", "30", "60", "120"]


def test_a_name_with_a_dash_needs_quotes_in_dagitty():
    with pytest.raises(ep.Error, match="'IL-6' on line 1 may be one name or an edge"):
        ep.read_graph("dag { IL-6 -> CRP }")
    assert ep.read_graph('dag { "IL-6" -> CRP [fontname=Times-Bold] }').vertices == ("IL-6", "CRP")


def test_a_weight_with_an_exponent_in_dot(saved):
    model = ep.read_model(saved("graph { a -- b [weight=2e-05] }"))
    assert model.partial_correlation("a", "b") == Fraction("2e-05")


def test_a_mistyped_first_weight_is_no_heading(saved):
    with pytest.raises(ep.Error, match=r"the weight 'O\.3' on line 1"):
        ep.read_model(saved("IL6\tCRP\tO.3\nTNF\tIL1\t0.2\nIL1\tIL8\t0.3\n"))
