import csv
import io
from fractions import Fraction

import pytest
import sympy

from exactpaths import Exact
from exactpaths.tables import Table, to_json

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
    assert "The first 1,000 of 2,000 rows" in Table({"n": "n"}, [[n] for n in range(2000)])._repr_html_()


def test_json_has_seventeen_digits():
    assert to_json(Exact("3/8")) == {"exact": "3/8", "decimal": "0.37500000000000000"}
