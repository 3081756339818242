import io
import random
import re
import sys
from fractions import Fraction

import pytest

from exactpaths import Error, Exact
from exactpaths.tables import (
    Approximate,
    Comparison,
    Estimate,
    Interval,
    Table,
    cell_text,
    for_terminal,
    headings,
)
from exactpaths.tables.cells import DIGITS
from exactpaths.tables.terminal import text_width

WORDS = ["a", "soup", "cooked vegetables", "睡眠の質", "sleep_quality_over_the_last_four_weeks"]


def random_table(seed):
    draw = random.Random(seed)
    keys = [f"{draw.choice(['w', 'partial_weight', 'inflation_factor'])}_{i}" for i in range(9)]
    keys = keys[: draw.randint(1, 9)]

    def number():
        return Exact(Fraction(draw.randint(-(10**9), 10**9), 7) / 10 ** draw.randint(0, 22))

    rows = [
        (tuple(draw.choices(WORDS, k=draw.randint(1, 7))), *(number() for _ in keys))
        for _ in range(draw.randint(1, 6))
    ]
    lesser = draw.sample(keys, draw.randint(0, len(keys) - 1))
    title = f"The correlation of {' and '.join(WORDS)} is {cell_text(number())}"
    return Table(headings("path", *keys), rows, title, lesser=lesser)


@pytest.mark.parametrize("width", [40, 61, 80, 132])
def test_every_number_is_whole_or_its_column_is_named(width):
    for seed in range(60):
        table = random_table(seed)
        text = table.to_text(width=width)
        assert max(map(text_width, text.splitlines())) <= width
        body, _, left_out = " ".join(text.split()).partition("Left out to fit:")
        for i, (key, heading) in enumerate(list(table.columns.items())[1:], 1):
            if heading in left_out:
                assert key in table.lesser
            else:
                assert {cell_text(row[i]) for row in table.rows} <= set(body.split())


def test_the_least_useful_column_goes_first():
    table = Table(headings(*"nabc"), [("x", *[Exact("-1/13")] * 3)], lesser=("b", "a"))
    assert "Left out" not in table.to_text(width=37)
    assert table.to_text(width=36).splitlines()[0].split() == ["n", "a", "c"]
    assert table.to_text(width=20).splitlines()[0].split() == ["n", "c"]


def test_a_wide_matrix_continues_in_blocks_that_repeat_the_names():
    table = Table(headings(*"nabcdef"), [(name, *[Exact("1/3")] * 6) for name in ("one", "two")])
    blocks = [block.splitlines() for block in table.to_text(width=40).split("\n\n")]
    assert [block[0].split() for block in blocks] == [list("nabc"), list("ndef")]
    assert all(block[3].startswith("two") for block in blocks)


def test_a_path_is_wrapped_between_its_names():
    table = Table(headings("path", "w"), [(("red meat", "fried potatoes", "whole bread"), 1)])
    lines = table.to_text(width=30).splitlines()[2:]
    assert [line.removesuffix("1").strip() for line in lines] == [
        "red meat – fried potatoes –",
        "whole bread",
    ]


def test_groups_are_subheadings_for_readers_and_a_column_for_programs():
    rows = [("paper", "a"), ("paper", "b"), ("slides", "c")]
    table = Table(headings("source", "claim"), rows, group="source")
    assert str(table).splitlines()[2:] == ["paper", "a", "b", "", "slides", "c"]
    assert table.to_csv().splitlines()[:2] == ["source,claim", "paper,a"]


def test_compared_columns_are_left_out_together_and_the_title_stays():
    one = Table(headings("v", "main", "other"), [("x", 1, 2)], "Up to 4 edges", lesser=["other"])
    text = Comparison({"women": one, "men": one}).to_text(width=30)
    assert text.startswith("Up to 4 edges")
    assert "fit: other (women), other (men)." in " ".join(text.split())


def test_digits(both_sides):
    table = Table(headings("x"), [(Exact("2/3"),)])
    assert table.to_text(digits=2).endswith("0.67")
    assert table.to_csv(digits=30) == f"x\n0.{'6' * 29}7\n"
    both_sides(DIGITS, 9, lambda: table.to_text(digits=9))
    with pytest.raises(Error, match="digits"):
        table.to_text(digits=0)
    assert str(table).endswith("0.666667")


def test_a_bounded_number_shows_no_digit_past_its_bound():
    table = Table(headings("x"), [(Approximate(76.371270123, 3e-7),)])
    assert table.to_text(digits=15).split()[-1] == "76.37127"


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (Estimate(76.37127, 0.414), "76.37 ± 0.41"),
        (Estimate(12345.678, 234), "12350 ± 230"),
        (Estimate(0.5, 0.001), "0.5000 ± 0.0010"),
        (Estimate(3, 0), "3 ± 0"),
        (Interval(-0.25, 1 / 3), "[-0.25, 0.333333]"),
        (Interval(1, 7), "[1, 7]"),
    ],
)
def test_uncertain_numbers(cell, text):
    assert cell_text(cell) == text


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.mark.parametrize("encoding", ["cp1252", "ascii", "utf-8"])
def test_print_fits_the_terminal_and_its_encoding(encoding, monkeypatch):
    monkeypatch.setattr(sys, "stdout", Terminal(io.BytesIO(), encoding))
    monkeypatch.setenv("COLUMNS", "40")
    rows = [(("IL-1β", "größe", "TNF-α") * 3, "↔", Estimate(-0.0761654, 1e-7))]
    print(Table(headings("path", "sign", "x"), rows, "K = I − R"), flush=True)
    print(for_terminal("ω ≈ -0.0761654, " * 9), flush=True)
    text = sys.stdout.buffer.getvalue().decode(encoding)
    assert max(map(len, text.splitlines())) <= 40
    assert len(re.findall(r"-0\.0761654", text)) == 10
    assert ("↔" if encoding == "utf-8" else "<->") in text
