import csv
import io
import json
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy

from exactpaths import Exact
from exactpaths.tables import Estimate, Interval, Table, headings, streams, to_json
from exactpaths.tables.export import json_text

NAMES = ["=1+1", "[red]", "$x_1", "a&b", "<b>", "two\nlines", "\x1b[2Jwiped"]
TABLE = Table({"name": "name", "x": "x"}, [(name, Fraction(-1, 3)) for name in NAMES])


def test_names_stay_text_in_a_spreadsheet():
    rows = list(csv.reader(io.StringIO(TABLE.to_csv())))
    assert rows[1:3] == [["'=1+1", "-0.33333333333333333"], ["[red]", "-0.33333333333333333"]]
    assert len(rows) == len(NAMES) + 1


def test_names_stay_text_in_latex_and_html():
    assert all(text in TABLE.to_latex() for text in (r"{[}red{]}", r"\$x\_1", r"a\&b"))
    assert "&lt;b&gt;" in TABLE._repr_html_()


@pytest.mark.parametrize("copies", [1, 100])
def test_names_stay_text_in_a_terminal(copies):
    table = Table(TABLE.columns, TABLE.rows * copies)
    for text in (table.to_text(width=80), str(table)):
        assert len(text.splitlines()) == len(table.rows) + 2
        assert "[red]" in text and r"two\nlines" in text and "\x1b" not in text


def test_columns_line_up_under_wide_characters():
    lines = str(Table({"a": "a", "b": "b"}, [("睡眠", 1), ("abcd", 22)])).splitlines()
    assert lines[2:] == ["睡眠    1", "abcd   22"]


def test_numbers_and_formulas_are_mathematics_in_latex():
    table = Table({"a": "a", "b": "b"}, [(Exact("-2e-30"), sympy.Symbol("r") ** 2)])
    assert r"$-2 \times 10^{-30}$ & $r^{2}$ \\" in table.to_latex()


def test_a_formula_is_shown_in_rising_powers():
    assert str(Table({"a": "a"}, [[1 - sympy.Symbol("r") ** 2]])).endswith("1 - r**2")


def test_a_notebook_gets_the_start_of_a_long_table():
    assert (
        "The first 1,000 of 2,000 rows"
        in Table({"n": "n"}, [[n] for n in range(2000)])._repr_html_()
    )


def test_json_has_seventeen_digits():
    assert to_json(Exact("3/8")) == {"exact": "3/8", "decimal": "0.37500000000000000"}


UNCERTAIN = Table(
    headings("v", "b", "interval"),
    [("x", Estimate(1.5, 0.25), Interval(1.0, 2.5)), ("y", Exact(3), None)],
    "Title",
    totals=[{"v": "total", "b": Exact("9/2")}],
    name="rows",
    facts={"total": Exact("9/2")},
)


def test_intervals_and_standard_errors_get_columns_of_their_own():
    assert UNCERTAIN.to_csv().splitlines() == [
        "v,b,b_standard_error,interval_low,interval_high",
        "x,1.5,0.25,1.0,2.5",
        "y,3,,,",
    ]
    assert UNCERTAIN.to_pandas().iloc[0].tolist() == ["x", 1.5, 0.25, 1.0, 2.5]


def test_json_has_the_title_the_facts_and_uncertain_numbers():
    data = json.loads(json_text(UNCERTAIN.to_json()))
    assert (data["title"], data["total"]["exact"]) == ("Title", "9/2")
    assert data["rows"][0] == {
        "v": "x",
        "b": {"decimal": "1.5000000000000000", "standard_error": 0.25},
        "interval": [1.0, 2.5],
    }


def test_the_title_and_the_total_reach_every_form_for_readers():
    for text in (str(UNCERTAIN), UNCERTAIN.to_latex(), UNCERTAIN._repr_html_()):
        assert "Title" in text and "total" in text and "4.5" in text


def test_an_estimate_survives_pickling():
    assert pickle.loads(pickle.dumps(Estimate(1.5, 0.25))).standard_error == 0.25


def test_a_table_without_rows():
    table = Table(headings("a", "b"), [])
    assert (table.to_csv(), table.to_json(), table.to_pandas().shape) == ("a,b\n", [], (0, 2))
    assert table.to_text(width=20).split()[:2] == ["a", "b"] and "a & b" in table.to_latex()


def test_streams_agree_with_whole_tables():
    rows = [((str(i), "=x"), Fraction(i, 7)) for i in range(5000)]
    table = Table(headings("path", "w"), rows)
    assert "\n".join(streams.csv_lines(["path", "w"], rows)) + "\n" == table.to_csv()
    streamed = json.loads("\n".join(streams.json_lines("rows", ["path", "w"], rows, {"n": 1})))
    assert streamed == {"rows": table.to_json(), "n": 1}


def test_a_formula_is_a_string_in_json_even_if_it_is_a_whole_number():
    assert to_json([sympy.Integer(1), np.int64(1)]) == ["1", 1]
