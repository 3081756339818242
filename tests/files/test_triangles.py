"""Triangles of correlations: wrapped in blocks, without a last column, or above statistics."""

import random
from fractions import Fraction
from itertools import combinations

import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

NAMES = ["stress", "sleep", "mood", "pain", "worry", "energy", "focus", "hunger", "calm"]
R = {
    pair: f"{random.Random(str(pair)).randint(-9, 9) / 100:.2f}" for pair in combinations(NAMES, 2)
}


def assert_is_read(path, size, **options):
    model = ep.read_model(path, "correlation", **options)
    assert list(model.names) == NAMES[:size]
    for pair in combinations(model.names, 2):
        assert model.correlation(*pair) == Fraction(R[pair])


def cell(row, column, diagonal):
    return diagonal if row == column else R.get((column, row), "")


def wrapped(size, width, diagonal):
    """As R prints a character matrix: every block repeats all the labels."""
    lines = []
    for start in range(0, size, width):
        columns = NAMES[:size][start : start + width]
        lines.append(" " * 7 + "".join(f"{name:>8}" for name in columns))
        for row in NAMES[:size]:
            lines.append(f"{row:7}" + "".join(f"{cell(row, x, diagonal):>8}" for x in columns))
    return lines


@pytest.mark.parametrize("diagonal", ["1.00", ""])
@pytest.mark.parametrize("width", [3, 4])
@pytest.mark.parametrize("size", range(4, 10))
def test_a_triangle_that_r_has_wrapped(saved, size, width, diagonal):
    assert_is_read(saved("\n".join(wrapped(size, width, diagonal))), size)


@pytest.mark.parametrize("size", [5, 9])
def test_a_last_block_of_one_bare_cell(saved, size):
    lines = wrapped(size, 4, "1.00")[: -size - 1]
    assert_is_read(saved("\n".join([*lines, "[1]  1.00"])), size)


def paper(size, columns, diagonal, below=(), numbered=True):
    header = map(str, range(1, columns + 1)) if numbered else NAMES[:columns]
    lines = [",".join(["Variable", *header])]
    for number, row in enumerate(NAMES[:size], 1):
        label = f"{number}. {row}" if numbered else row
        lines.append(",".join([label, *(cell(row, x, diagonal) for x in NAMES[:columns])]))
    lines += [",".join([label, *[f"0.{5 + j}1" for j in range(columns)]]) for label in below]
    return "\n".join(lines)


@pytest.mark.parametrize("diagonal", ["1", "—", ""])
def test_a_numbered_variable_without_a_column(saved, diagonal):
    assert_is_read(saved(paper(5, 4, diagonal)), 5)


@pytest.mark.parametrize("numbered", [True, False])
@pytest.mark.parametrize("diagonal", ["1", "—"])
@pytest.mark.parametrize("below", [["M", "SD", "Stability"], ["Cronbach's α"], ["M", "Loading"]])
def test_statistics_below_are_no_variables(saved, below, diagonal, numbered):
    assert_is_read(saved(paper(4, 4, diagonal, below, numbered)), 4)


@pytest.mark.parametrize(("label", "numbered"), [("Stability", True), ("AVE", False)])
def test_a_last_row_that_may_be_a_statistic(saved, label, numbered):
    path = saved(paper(4, 4, "—", [label], numbered))
    with pytest.raises(ep.Error, match=f"complete '{label}', or leave that out with --ignore"):
        ep.read_model(path, "correlation")
    assert_is_read(path, 4, ignore=[label])


def test_labels_in_a_column_beside_row_numbers(saved):
    rows = [
        " ".join([str(i), x, *(cell(x, y, "") for y in NAMES[:4])])
        for i, x in enumerate(NAMES[:4], 1)
    ]
    assert_is_read(saved("\n".join([" ".join(["term", *NAMES[:4]]), *rows])), 4)


@pytest.mark.parametrize("diagonal", ["1", "—"])
@pytest.mark.parametrize("label", ["5. AVE", "5. SD"])
def test_a_numbered_statistic_is_no_variable(saved, diagonal, label):
    with pytest.raises(ep.Error, match="not square"):
        ep.read_model(saved(paper(4, 4, diagonal, [label])), "correlation")


def test_no_variance_is_made_up_for_a_variable_without_a_column(saved):
    with pytest.raises(ep.Error, match="not square"):
        ep.read_model(saved(paper(5, 4, "4")), "covariance")
