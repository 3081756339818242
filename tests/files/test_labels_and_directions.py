"""Columns that only label rows, and words that say which way the arrows go."""

import numpy as np
import pandas as pd
import pytest

import exactpaths as ep
from exactpaths.files.variables import read_groups

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(RANDOM.normal(size=(30, 3)).cumsum(axis=1).round(3), columns=list("abc"))
COLLIDER = "{},a,b,c\na,0,0,0\nb,0,0,0\nc,1,1,0\n"


def test_the_index_of_a_sorted_frame_is_no_variable(saved):
    path = saved(FRAME.sort_values("a").reset_index().to_csv())
    assert ep.read_observations(path).names == ("a", "b", "c")


@pytest.mark.parametrize(
    "name", ["ID number", "Patient No.", "Case No.", "subj_num", "S.No", "MRN"]
)
def test_an_id_in_any_order_is_no_variable(saved, name):
    path = saved(FRAME.assign(**{name: RANDOM.permutation(900)[:30] + 100}).to_csv(index=False))
    assert ep.read_observations(path).names == ("a", "b", "c")
    assert ep.read_observations(path, columns=["a", name]).names == ("a", name)


@pytest.mark.parametrize(
    ("name", "numbers"), [("Index", [*range(15)] * 2), ("order", RANDOM.permutation(30))]
)
def test_what_may_number_the_rows_is_named(saved, name, numbers):
    with pytest.warns(ep.Notice, match=f"'{name}' may only label the rows"):
        ep.read_observations(saved(FRAME.set_axis(numbers).rename_axis(name).to_csv()))


@pytest.mark.parametrize("numbers", [[*range(15)] * 2, RANDOM.permutation(5000)[:30]])
def test_the_index_of_a_stacked_or_sampled_frame_is_refused(saved, numbers):
    path = saved(FRAME.set_axis(numbers).reset_index().to_csv(index=False))
    with pytest.raises(ep.Error, match="--ignore index"):
        ep.read_observations(path)
    assert ep.read_observations(path, ignore=["index"]).names == ("a", "b", "c")
    assert ep.read_observations(path, columns=["index", "a"]).names == ("index", "a")


def test_row_numbers_with_decimals_are_no_variable(saved):
    frame = FRAME.set_axis(range(60, 90)).reset_index()
    path = saved(frame.astype(float).to_csv(index=False))
    assert ep.read_observations(path).names == ("a", "b", "c")


@pytest.mark.parametrize("below", ["# yr kg mol", "# --- --- ---", "# (y) (kg) (mol)"])
def test_a_header_in_a_comment_above_units_or_a_rule(saved, below):
    rows = FRAME.to_csv(sep=" ", index=False, header=False)
    table = ep.read_observations(saved(f"# a b c\n{below}\n{rows}", "x.txt"))
    assert (table.names, table.rows) == (("a", "b", "c"), 30)


def test_means_with_errors_are_no_row_names(saved):
    text = FRAME.assign(a=[f"{x} ± 0.1" for x in FRAME.a]).to_csv(index=False)
    with pytest.raises(ep.Error, match="--ignore a"):
        ep.read_observations(saved(text))


def test_dates_are_headings(saved):
    dates = ("2021-01-01", "2021-01-02", "2021-01-03")
    table = ep.read_observations(saved(FRAME.set_axis(dates, axis=1).to_csv(index=False)))
    assert (table.names, table.rows) == (dates, 30)


def test_a_comma_in_a_heading_shifts_no_name(saved):
    with pytest.raises(ep.Error, match="a heading may hold a comma"):
        ep.read_observations(saved("a,sleep, hours,c\n1,2,4\n2,1,3\n4,4,1\n"), ignore=["c"])
    assert ep.read_data(saved("a,b,c\n1,2,\n2,1,\n"))["c"] == [None, None]


@pytest.mark.parametrize("mark", ["(none)", "[]", "∅", "character(0)", "no parents", "0", "root"])
def test_a_mark_for_no_parent_is_no_vertex(saved, mark):
    with pytest.raises(ep.Error, match="may stand for no vertex"):
        ep.read_graph(saved(f"node,parents\nage,{mark}\nsalt,{mark}\nbp,age\n"))


def test_such_a_word_with_a_row_of_its_own_is_a_vertex(saved):
    assert str(ep.read_graph(saved("node,parents\nroot,\nshoot,root\n"))) == "root->shoot"


@pytest.mark.parametrize("corner", ["to/from", "child", "effect \\ cause", "Target/Source"])
def test_a_corner_may_put_the_heads_in_the_rows(saved, corner):
    path = saved(COLLIDER.format(corner))
    with pytest.raises(ep.Error, match="--arrows column-to-row"):
        ep.read_graph(path)
    assert str(ep.read_graph(path, arrows="column-to-row")) == "a->c, b->c"


def test_a_corner_may_put_the_tails_in_the_rows(saved):
    text = "from/to,a,b,target\na,0,0,1\nb,0,0,1\ntarget,0,0,0\n"
    assert str(ep.read_graph(saved(text))) == "a->target, b->target"


@pytest.mark.parametrize(
    "headings",
    ["Outcome,Cause", "variable,influenced by", "node,predecessor", "downstream,upstream"],
)
def test_headings_may_put_the_head_first(saved, headings):
    assert set(ep.read_graph(saved(f"{headings}\nbp,age\nbp,salt\n")).arrows) == {
        ("age", "bp"),
        ("salt", "bp"),
    }


def test_an_example_shows_which_way_the_rows_were_taken(saved):
    with pytest.warns(ep.Notice, match="arrows such as bp -> age"):
        ep.read_graph(saved("task,needs\nbp,age\nbp,salt\n"), directed=True, header=True)


def test_a_codebook_is_no_list_of_edges(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        codes = pd.DataFrame({"variable": list("abc"), "description": ["one", "two", "three"]})
        codes.to_excel(book, sheet_name="codes", index=False)
        FRAME.corr().to_excel(book, sheet_name="matrix")
    with pytest.warns(ep.Notice, match="what stands on 'codes'"):
        model = ep.read_model(path, "correlation")
    assert float(model.correlation("a", "c")) == pytest.approx(FRAME.a.corr(FRAME.c))


def test_a_list_of_columns_is_ignored_beside_a_matrix_or_edges(saved):
    matrix = ",CR,AVE,a,b\na,.9,.6,1,\nb,.8,.5,.3,1\n"
    assert ep.read_model(saved(matrix), "correlation", ignore=["CR,AVE"]).names == ("a", "b")
    edges = "from,to,weight,wave,site\na,b,.3,1,x\nb,c,.2,2,y\n"
    assert ep.read_model(saved(edges), ignore=["wave, site"]).names == ("a", "b", "c")


@pytest.mark.parametrize("names", [("heart rate", "6 min walk", "x"), ("1st grade", "3 back", "y")])
def test_printed_names_may_begin_with_a_number(saved, names):
    R = FRAME.set_axis(names, axis=1).corr().round(2)
    model = ep.read_model(saved(R.to_string(), "printed.txt"), "correlation")
    assert model.names == names
    assert float(model.correlation(*names[:2])) == R.iloc[0, 1]


def test_empty_cells_of_an_adjacency_matrix_are_named(saved):
    with pytest.raises(ep.Error, match="is empty where a number is needed"):
        ep.read_graph(saved(",a,b,c,d\na,,1,0,1\nb,,,1,\nc,,,,\nd,,,,\n"))


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("regulator,effect,target\nA,activation,B\nB,repression,C\n", "A->B, B->C"),
        ("gene1,gene2,regulator,effect\nA,B,miR1,up\nB,C,miR2,down\n", "A--B, B--C"),
        ("causes,effects\nNa+,bp\nbp,stroke\n", '"Na+"->bp, bp->stroke'),
        ("Effects of diet\nrow/column,a,b,c\na,0,0,1\nb,0,0,1\nc,0,0,0\n", "a->c, b->c"),
    ],
)
def test_like_words_elsewhere_turn_no_arrow(saved, text, graph):
    assert ep.read_graph(saved(text)) == ep.read_graph(graph)


def test_a_flag_named_case_is_a_variable(saved, recwarn):
    table = FRAME.assign(case=[0, 1] * 15)
    ep.read_observations(saved(table.to_csv(index=False)))
    ep.Model.from_data(table)
    assert not [x for x in recwarn if "label" in str(x.message)]


@pytest.mark.parametrize("mark", ["?", "#N/A", ".", "-", "NA"])
def test_a_missing_first_weight_is_no_heading(saved, mark):
    with pytest.raises(ep.Error, match="from 'p' to 'q' has the weight"):
        ep.read_model(saved(f"p\tq\t{mark}\nr\ts\t.2\ns\tt\t.1\n"))


def test_names_in_a_comment_that_are_also_units(saved):
    rows = FRAME.to_csv(sep=" ", index=False, header=False)
    path = saved(f"# simulated test data\n# day month year\n{rows}", "x.txt")
    assert ep.read_observations(path).names == ("day", "month", "year")


def test_points_for_thousands_between_commas(saved):
    path = saved("pay,age\n1.234,31\n2.310,45\n987,28\n")
    with pytest.raises(ep.Error, match="--decimal"):
        ep.read_data(path)
    assert ep.read_data(path, decimal=",")["pay"] == [1234, 2310, 987]
    assert ep.read_data(saved("pay,age\n1.500,31\n2.250,45\n999,28\n"))["pay"] == [1.5, 2.25, 999]


def test_doses_below_every_column(saved):
    rows = (FRAME.clip(-2, 2) * 2 + 10).round(2).to_csv(index=False, header=False)
    with pytest.raises(ep.Error, match="--header or --no-header"):
        ep.read_observations(saved(f"1.5,3.0,4.0\n{rows}"))


def test_a_matrix_with_rows_in_another_order_and_case_is_no_data(saved):
    with pytest.raises(ep.Error, match="square matrix"):
        ep.read_observations(saved(",p,q,r\nR,0.2,0.4,1\nQ,0.5,1,0.4\nP,1,0.5,0.2\n"))


def test_matrices_side_by_side_under_marked_headings(saved):
    with pytest.raises(ep.Error, match="several matrices side by side"):
        ep.read_model(saved(",x_t1,y_t1,x_t2,y_t2\nx,0,0.3,0,0.1\ny,0.3,0,0.1,0\n"))


@pytest.mark.parametrize("name", ["Code", "VPN", "lfd. Nr.", "N°"])
def test_a_rising_code_names_the_rows_and_a_repeated_one_is_a_variable(saved, name):
    rising, repeated = np.arange(30) * 3 + 101, RANDOM.integers(1, 6, 30)
    path = saved(FRAME.assign(**{name: rising}).to_csv(index=False))
    assert ep.read_observations(path).names == ("a", "b", "c")
    path = saved(FRAME.assign(**{name: repeated}).to_csv(index=False))
    assert ep.read_observations(path).names == ("a", "b", "c", name)


def test_ones_and_zeros_for_all_variables_are_a_mask():
    model = ep.Model.from_precision(np.eye(4) + 0.25)
    with pytest.raises(ep.Error, match="not a mask"):
        model.given(np.array([0, 0, 1, 1]))
    assert model.given(np.array([0, 1])).names == (2, 3)


@pytest.mark.parametrize("diagonal", ["", "-"])
def test_a_matrix_that_is_ticked_by_hand_has_no_edge_in_an_empty_cell(saved, diagonal):
    lines = f",a,b,c\na,{diagonal},1,\nb,1,{diagonal},1\nc,,1,{diagonal}\n"
    assert ep.read_graph(saved(lines)) == ep.read_graph("a--b--c")
    arrows = f",a,b,c\na,{diagonal},1,\nb,,{diagonal},\nc,,1,{diagonal}\n"
    assert ep.read_graph(saved(arrows), arrows="row-to-column") == ep.read_graph("a->b<-c")


def test_a_pivot_of_pandas_is_ticked_too(saved):
    edges = pd.DataFrame({"one": list("abbc"), "other": list("bacb"), "edge": 1})
    path = saved(edges.pivot_table(index="one", columns="other", values="edge").to_csv())
    assert ep.read_graph(path) == ep.read_graph("a--b--c")


def test_ticks_in_one_triangle_may_be_lines_or_arrows(saved):
    path = saved(",a,b,c\na,,1,\nb,,,1\nc,,,\n")
    with pytest.raises(ep.Error, match="lines or arrows"):
        ep.read_graph(path)
    assert ep.read_graph(path, directed=False) == ep.read_graph("a--b--c")
    assert ep.read_graph(path, directed=True) == ep.read_graph("a->b->c")


def test_the_other_sheets_of_a_workbook_of_groups_are_reported(tmp_path):
    groups = pd.DataFrame({"variable": ["a", "b"], "group": ["x", "y"]})
    with pd.ExcelWriter(tmp_path / "groups.xlsx") as book:
        for name in ("old", "new"):
            groups.to_excel(book, sheet_name=name, index=False)
    with pytest.warns(ep.Notice, match="the sheet 'new'"):
        assert read_groups(tmp_path / "groups.xlsx") == {"a": "x", "b": "y"}


@pytest.mark.parametrize("text", ["a,c\nb,c\n", "a c {}\nb c {}\n"])
def test_bare_rows_are_said_to_be_taken_for_lines(saved, text):
    with pytest.warns(ep.Notice, match="taken for lines, unless --directed"):
        assert ep.read_graph(saved(text)) == ep.read_graph("a--c--b")


def test_an_edge_that_has_another_weight_the_other_way(saved):
    with pytest.raises(ep.Error, match="'a' to 'b' is also listed the other way"):
        ep.read_model(saved("from,to,weight\na,b,0.3\nb,c,0.2\nb,a,0.1\n"))
