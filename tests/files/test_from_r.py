"""Tables as R writes and prints them, each beside honest tables that look much the same."""

import re
import shlex
import warnings
from fractions import Fraction

import numpy as np
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

PRINTED = {
    "tibble": """# A tibble: 3 × 3
    pay `life span`  rain
  <dbl>       <dbl> <dbl>
1   310        69.5  15.1
2   620        71.2  11.3
3   450        70.6   7.8
""",
    "tibble that has lost its alignment": """pay `life span` rain
 <dbl> <dbl> <dbl>
1 310 69.5 15.1
2 620 71.2 11.3
3 450 70.6 7.8
""",
    "data.table": """     pay life span  rain
   <i64>     <num> <num>
1:   310      69.5  15.1
2:   620      71.2  11.3
3:   450      70.6   7.8
""",
}


@pytest.mark.parametrize("case", PRINTED)
def test_a_name_with_a_blank_above_a_row_of_types(case, saved):
    data = ep.read_data(saved(PRINTED[case]))
    assert {name: list(map(float, column)) for name, column in data.items()} == {
        "pay": [310, 620, 450],
        "life span": [69.5, 71.2, 70.6],
        "rain": [15.1, 11.3, 7.8],
    }


def test_a_matrix_in_a_tibble_has_backticks_on_one_side(saved):
    text = """  variable    pay `life span`  rain
  <chr>     <dbl>       <dbl> <dbl>
1 pay        1           0.25   0.1
2 life span  0.25        1      0.3
3 rain       0.1         0.3    1
"""
    assert ep.read_model(saved(text), "correlation").correlation("pay", "life span") == 0.25


@pytest.mark.parametrize("header", ["pay life span rain", "pay rain"])
def test_a_header_must_match_its_types(header, saved):
    with pytest.raises(ep.Error, match="above the types of 3 columns"):
        ep.read_data(saved(f"{header}\n <dbl> <dbl> <dbl>\n1 310 69.5 15.1\n2 620 71.2 11.3\n"))


FILTERED = [1, 2, 4, 7, 8, 9, 13, 14, 20, 21, 22, 31]
SHUFFLED = [9, 3, 17, 1, 12, 22, 5, 8, 14, 2, 19, 11]
SCATTERED = [412, 77, 950, 231, 608, 19, 845, 333, 190, 764, 501, 288]


def table(header, *columns):
    """These columns, and measurements under the other headings."""
    others = np.random.default_rng(1).normal(size=(header.count(",") + 1, len(columns[0])))
    rows = zip(*columns, *others[len(columns) :].round(2), strict=True)
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("header", "numbers"),
    [
        ("X,a,b", FILTERED),
        ("X,y,x1", SHUFFLED),
        ("X,a,b", range(41, 53)),
        ("X,a,b", [61_000 + i for i in FILTERED]),
        ('"X","a","b"', SCATTERED),
        ("index,a,b", SCATTERED),
    ],
)
def test_old_row_numbers_are_refused_until_an_option_settles_them(header, numbers, saved):
    path, (first, *others) = saved(table(header, numbers)), header.replace('"', "").split(",")
    with pytest.raises(ep.Error, match=f"may only number the rows.*--ignore {first},"):
        ep.read_data(path)
    assert list(ep.read_data(path, ignore=[first])) == others
    assert list(ep.read_data(path, columns=others)) == others
    assert ep.read_data(path, columns=[first, *others])[first] == list(numbers)


def test_row_numbers_of_a_table_that_was_read_back_twice(saved):
    path = saved(table("X.1,X,a,b", SHUFFLED, FILTERED))
    for ignored, refused in ([], "'X.1'"), (["X.1"], "'X'"):
        with pytest.raises(ep.Error, match=f"{refused} may only number"):
            ep.read_data(path, ignore=ignored)
    assert list(ep.read_data(path, ignore=["X.1", "X"])) == ["a", "b"]
    assert list(ep.read_data(saved(table("...1,a,b", SCATTERED)))) == ["a", "b"]


@pytest.mark.parametrize(
    ("header", "numbers"),
    [
        ('"X","Y","Z"', FILTERED),
        ("X,M,Y1", SHUFFLED),
        ("X,response", FILTERED),
        ("X.1,X.2,X.3", SHUFFLED),
        ("X,a,b", SCATTERED),
        ("X,a,b", FILTERED[:9]),
        ("X,a,b", [*FILTERED, 31]),
        ("X,a,b", [x - 5 for x in FILTERED]),
        ("X,a,b", range(10, 130, 10)),
        ("X,a,b", [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]),
        ("X,a,b", range(1990, 2010)),
    ],
)
def test_a_variable_x_of_whole_numbers(header, numbers, saved):
    assert next(iter(ep.read_data(saved(table(header, numbers))).values())) == list(numbers)


ZERO_DIAGONAL = ",a,b,c\na,0,{0},{1}\nb,{0},0,{2}\nc,{1},{2},0\n"


def test_a_diagonal_of_zero_means_partial_correlations_unless_the_kind_is_given(saved):
    path = saved(ZERO_DIAGONAL.format(0.5, 0.1, 0.4))
    with pytest.warns(ep.Notice, match="diagonal of 0 was taken for partial.*--kind"):
        assert ep.read_model(path).partial_correlation("a", "c") == Fraction("0.1")
    with pytest.warns(ep.Notice, match="diagonal of 0 stands for 1"):
        model = ep.read_model(path, "correlation")
    assert model.correlation("a", "c") == Fraction("0.1")
    partial = (0.1 - 0.5 * 0.4) / ((1 - 0.5**2) * (1 - 0.4**2)) ** 0.5
    assert float(model.partial_correlation("a", "c")) == pytest.approx(partial)
    with warnings.catch_warnings(action="error"):
        ep.read_model(path, "partial")
    with pytest.raises(ep.Error, match="1 on its diagonal"):
        ep.read_model(saved("0,.5\n.5,1\n"), "correlation")


@pytest.mark.parametrize("values", [("2e-8", "7e-5", "1e-12"), ("3e-9", "0.004", "0.31")])
def test_p_values_are_no_partial_correlations(values, saved):
    path = saved(ZERO_DIAGONAL.format(*values))
    with pytest.raises(ep.Error, match=r"may be p-values.*--kind"):
        ep.read_model(path)
    assert ep.read_model(path, "partial").partial_correlation("a", "b") == Fraction(values[0])


@pytest.mark.parametrize(
    "values",
    [
        ("0.3", "2e-17", "0.4"),
        ("3e-17", "1e-18", "0.4"),
        ("0.002", "0.0005", "0.001"),
        ("2e-8", "-7e-5", "0.2"),
    ],
)
def test_weak_partial_correlations_are_no_p_values(values, saved):
    model = ep.read_model(saved(ZERO_DIAGONAL.format(*values)))
    assert model.partial_correlation("b", "c") == Fraction(values[2])


def test_a_list_of_some_correlations_says_what_the_others_were_taken_for(saved):
    with pytest.warns(ep.Notice, match="correlation 0, which is wrong if weak ones were left out"):
        model = ep.read_model(saved("Var1,Var2,Freq\na,b,.5\nb,c,.4\n"), "correlation")
    assert model.correlation("a", "c") == 0


def test_the_first_cure_for_zeros_beside_arcs_keeps_every_arc(run, saved):
    path = saved("from,to,strength,raw p\na,b,0,0\nb,c,1e-5,0\n")
    refused = run("separated", path, "a", "c", "--directed")
    cure = shlex.split(re.search(r"--ignore '.*?'", refused.err)[0])
    assert run("separated", path, "a", "c", "--directed", *cure).out.startswith("Not separated")


ESTIMATES = """lhs,op,rhs,est,se,z,pvalue
m,~,x,{},0.1,20,0
y,~,m,0.5,0.1,5,0
x,~~,x,0.9,0,NA,NA
ab,:=,a*b,1.0,0.2,5,0
"""


def test_the_estimates_of_lavaan_as_a_graph(saved):
    with pytest.warns(ep.Notice, match="the definition of 'ab'"):
        assert ep.read_graph(saved(ESTIMATES.format(2.1))) == ep.read_graph("x->m, m->y")
    with pytest.raises(ep.Error, match="A 0 under 'est' may"):
        ep.read_graph(saved(ESTIMATES.format(0)))
    with pytest.raises(ep.Error, match="A 0 under 'pvalue' may"):
        ep.read_graph(saved("node1,node2,pvalue\na,b,0\na,c,0.7\n"))


def test_the_covariances_of_lavaan_are_refused_with_the_way_to_save_them(saved):
    path = saved("lhs,op,rhs,est\na,~~,b,0.5\na,~~,a,2\nb,~~,b,3\n")
    with pytest.raises(ep.Error, match=r"fitted\(fit\)\$cov"):
        ep.read_model(path, "covariance", weight="est")


DATA = np.random.default_rng(2).normal(size=(12, 3)).round(2)
ROWS = "".join(",".join(map(str, row)) + "\n" for row in DATA)


@pytest.mark.parametrize("option", ["--model", "--start"])
def test_learn_takes_the_coding_of_a_matrix(option, run, saved):
    dag = saved('"","a","b","c"\n"a",0,1,0\n"b",0,0,0\n"c",0,0,0\n', "dag.csv")
    command = "learn", saved(f"a,b,c\n{ROWS}"), option, dag
    assert "--arrows row-to-column" in run(*command).err
    assert run(*command, "--arrows", "row-to-column").status == 0
    assert run(*command[:3], "a->b, c", "--arrows", "row-to-column").status == 2
    if option == "--model":
        nodes = run(*command, "--arrows", "column-to-row", "--json").json["nodes"]
        slope = float(nodes["a"]["coefficients"]["b"]["decimal"])
        assert slope == pytest.approx(np.polyfit(DATA[:, 1], DATA[:, 0], 1)[0])


@pytest.mark.parametrize(
    ("graph", "names"),
    [("V1--V2, V3", "a b c"), ("1--2, 3", "0 1 2"), ("X1--X2, X3", "x2 x3 x1")],
)
def test_numbered_vertices_that_may_mean_other_places(graph, names):
    with pytest.raises(ep.Error, match="no variable for the graph's vertex"):
        ep.Model.from_data(DATA, graph, names.split())


@pytest.mark.parametrize(
    "text",
    [
        '6 x 6 sparse Matrix of class "dsCMatrix"\n\n',
        '6 x 6 Matrix of class "dsyMatrix"\n     [,1] [,2] [,3] [,4] [,5] [,6]\n',
    ],
)
def test_the_title_of_a_printed_matrix_is_no_header(text, saved):
    K = np.eye(6) - (np.eye(6, k=1) + np.eye(6, k=-1)) / 4
    text += "".join(f"[{i},] {' '.join(map(str, row))}\n" for i, row in enumerate(K, 1))
    assert ep.read_model(saved(text), "precision").partial_correlation("2", "3") == 0.25


def test_row_names_with_blanks_and_numbers_are_named_as_the_cause(saved):
    rows = ["Ace 1", "Ace GT 2", "Bolt 3", "Colt 4 Door 5", "Dart 6"]
    with pytest.raises(ep.Error, match="'Ace GT' on line 3 has a blank"):
        ep.read_observations(saved("a b\n" + "".join(f"{row}.5 7.25\n" for row in rows)))


@pytest.mark.parametrize("types", ["<numeric> <numeric>", "<cm> <kg>", "<dbl> <dbl>"])
def test_types_above_named_rows_leave_the_header(saved, types):
    data = ep.read_data(saved(f"    tall heavy\n  {types}\nAnn 171 63\nBob 184 81\nCy 168 72\n"))
    assert {name: list(column) for name, column in data.items()} == {
        "tall": [171, 184, 168],
        "heavy": [63, 81, 72],
    }


def test_a_tibble_may_mark_its_row_names_with_a_star(saved):
    text = PRINTED["tibble"].replace("\n  <dbl>", "\n* <dbl>")
    assert list(ep.read_data(saved(text))) == ["pay", "life span", "rain"]


@pytest.mark.parametrize("title", ["Partial correlations", "p-values"])
def test_a_diagonal_of_zeros_is_no_correlation_against_the_title(saved, title):
    path = saved(f"{title}\n,a,b,c\na,0,.3,.2\nb,.3,0,.4\nc,.2,.4,0\n")
    with pytest.raises(ep.Error, match=f"speaks of '{title}"):
        ep.read_model(path, kind="correlation")


def test_a_path_fixed_at_zero_is_settled_by_either_option(saved):
    path = saved("lhs,op,rhs,est,se,pvalue\nb,~,a,0.5,0.1,0\nc,~,b,0,0,NA\n")
    assert ep.read_graph(path, weight="est").arrows == (("a", "b"),)
    assert set(ep.read_graph(path, ignore=["est"]).arrows) == {("a", "b"), ("b", "c")}
