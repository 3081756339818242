"""Printed tables whose cells hold blanks or nothing are read by the places of their columns."""

import numpy as np
import pandas as pd
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

NAMES = ["age", "IL-6", "conscientiousness", "Life Exp", "item 12", "age at onset", "Stress (PSS)"]


def sample(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(12, 5)) * 10.0 ** rng.integers(0, 3, 5)
    return pd.DataFrame(values.round(2), columns=rng.permutation(NAMES)[:5].tolist())


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("options", [{}, {"justify": "left"}, {"line_width": 50}], ids=str)
def test_data_with_empty_cells(seed, options, saved):
    frame = sample(seed)
    frame.iloc[0, 0] = frame.iloc[5, 2] = np.nan
    read = ep.read_data(saved(frame.to_string(na_rep="", **options)))
    pd.testing.assert_frame_equal(pd.DataFrame(read).astype(float), frame)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("width", [None, 70])
def test_correlations(seed, width, saved):
    R = sample(seed).corr().round(3)
    model = ep.read_model(saved(R.to_string(line_width=width)), "correlation")
    pd.testing.assert_frame_equal(model.correlation().to_pandas(), R)


def test_an_empty_cell_far_down_a_long_table(saved):
    frame = pd.DataFrame(np.arange(24_000).reshape(-1, 3) / 4, columns=list("abc"))
    frame.iloc[-5, 0] = np.nan
    read = ep.read_data(saved(frame.to_string(na_rep="")))
    pd.testing.assert_frame_equal(pd.DataFrame(read).astype(float), frame)


EDGES = {
    "pandas": "        from        to  weight\n0 heart rate       age    0.25\n"
    "1        age  low mood   -0.50\n",
    "R, where long names reach past a gap": "        from       to weight\n"
    "1 heart rate      age   0.25\n2        age low mood  -0.50\n",
    "tibble": "# A tibble: 2 × 3\n  from       to       weight\n  <chr>      <chr>     <dbl>\n"
    "1 heart rate age        0.25\n2 age        low mood  -0.5 \n",
    "data.table": "         from       to weight\n       <char>   <char>  <num>\n"
    "1: heart rate      age   0.25\n2:        age low mood  -0.50\n",
    "polars": "shape: (2, 3)\n│ from       ┆ to       ┆ weight │\n"
    "│ ---        ┆ ---      ┆ ---    │\n│ str        ┆ str      ┆ f64    │\n"
    "╞════════════╪══════════╪════════╡\n│ heart rate ┆ age      ┆ 0.25   │\n"
    "│ age        ┆ low mood ┆ -0.5   │\n",
}


@pytest.mark.parametrize("case", EDGES)
def test_edges(case, saved):
    model = ep.read_model(saved(EDGES[case]))
    assert model.names == ("heart rate", "age", "low mood")
    assert model.partial_correlation("heart rate", "age") == 0.25
    assert model.partial_correlation("age", "low mood") == -0.5


@pytest.mark.parametrize(
    "text",
    [
        '     from to  \n[1,] "Q1" "Q3"\n[2,] "Q2" "Q3"\n',
        " from to\nQ1 Q3\n Q2   Q3\n",
        "from to\n  Q1 Q3\n  Q2 Q3\n",
    ],
)
def test_columns_that_touch_stay_apart(text, saved):
    assert ep.read_graph(saved(text), directed=True) == ep.read_graph("Q1->Q3, Q2->Q3")


def test_a_row_of_missing_cells_is_no_row_of_types(saved):
    text = "    x    y\n  1.5    3\n <NA> <NA>\n  2.5    1\n"
    assert ep.read_data(saved(text), na=["<NA>"]) == {"x": [1.5, None, 2.5], "y": [3, None, 1]}


def test_polars_says_where_it_left_columns_out(saved):
    with pytest.raises(ep.Error, match="cut short"):
        ep.read_data(saved("│ a   ┆ … ┆ z   │\n│ 1.5 ┆ … ┆ 2.5 │\n│ 0.5 ┆ … ┆ 4.5 │\n"))


@pytest.mark.parametrize(
    "text",
    [
        "    name age score\n    Hannah 85 95\n    Bob 32 55\n    Nicholas 18 73\n    Leo 71 97\n",
        " name post anxiety\n Gil 66 24\n Leo 34 38\n Hannah 63 31\n Ivo 32 21\n",
        "subject dose change\nP01 85 -0.13\nP02 66  0.64\nP03 16 -0.54\n",
        "subject age score\nS1 23  4.5\nS2 31  3.5\nS3 45  1.0\n",
        "Sex Age  Score\nM 23     1.5\nF 31     2.5\nF 45     3.1\n",
    ],
)
def test_a_typed_table_that_lines_up_by_chance_is_read_word_by_word(text, saved):
    header, *rows = map(str.split, text.splitlines())
    read = ep.read_data(saved(text))
    for j in 1, 2:
        assert list(map(str, read[header[j]])) == [row[j] for row in rows]


def test_labelled_rows_of_whole_numbers_need_not_line_up(saved):
    path = saved("    anxiety pre\n   Bob 48 74\n   Ivo 70 41\n   Hannah 65 28\n   Jo 44 83\n")
    assert ep.read_data(path) == {"anxiety": [48, 70, 65, 44], "pre": [74, 41, 28, 83]}


def test_a_sign_is_no_part_of_a_name(saved):
    with pytest.raises(ep.Error):
        ep.read_model(saved("node1  node2   weight\nage -- bmi     0.3\nbmi -- bp      0.2\n"))


def test_a_row_with_one_number_is_no_header(saved):
    text = "name age score\n Ann  10    36\n Max        31\n Leo  52    64\n"
    assert ep.read_data(saved(text)) == {"age": [10, None, 52], "score": [36, 31, 64]}


def test_tabs_and_blanks_may_be_mixed(saved):
    read = ep.read_data(saved("age\tx\n1 36.5\n6\t15.5\n7\t32\n"))
    assert read == {"age": [1, 6, 7], "x": [36.5, 15.5, 32]}


def test_a_name_alone_among_rows_with_tabs_is_no_edge(saved):
    graph = ep.read_graph(saved("a\tb\nb\tc\nc\td\nheart rate\n"))
    assert graph == ep.read_graph("a--b--c--d, heart rate")


def test_a_row_with_another_separator_is_no_note(saved):
    with pytest.raises(ep.Error, match="Line 2 holds the numbers"):
        ep.read_data(saved("age,x\n1 36.1\n6,15.9\n7,32.1\n4,11.2\n"))


def test_a_wrapped_triangle_whose_first_block_has_one_column(saved):
    text = "      a  \\\na      \nb   0.5\nc   0.1\n\n      b  c\na\nb\nc   0.2\n"
    model = ep.read_model(saved(text), "correlation")
    assert [model.correlation(*pair) * 10 for pair in ("ab", "ac", "bc")] == [5, 1, 2]
