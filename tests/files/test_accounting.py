"""Every number in a file matters to the result, or the note on the reading says why it does not."""

import logging
import re

import numpy as np
import pandas as pd
import pytest

import exactpaths as ep

EDGES = "a,b,0.3\nb,c,0.2\nc,d,0.1\n"
SUMMARY = "Random network\n\n  model:\n   [a][b|a]\n  nodes: 2\n  arcs: 1\n"


def numbered(rows):
    return "".join(f"{i},{row}\n" for i, row in enumerate(rows.split(), 1))


@pytest.fixture
def note(saved, caplog, recwarn):
    def note(read, text, **options):
        with caplog.at_level(logging.INFO, "exactpaths"):
            read(saved(text), **options)
        return " ".join([*caplog.messages, *(str(each.message) for each in recwarn)])

    return note


@pytest.mark.parametrize(
    ("read", "text", "said"),
    [
        (ep.read_model, ",from,to,weight\n" + numbered(EDGES), "column 1 names the rows"),
        (ep.read_model, "Id,from,to,weight\n" + numbered(EDGES), "column 'Id' names the rows"),
        (ep.read_graph, EDGES, "any weight but 0 is an edge"),
        (ep.read_graph, "0 .3 0\n.3 0 .2\n0 .2 0\n", "any weight but 0 is an edge"),
        (ep.read_graph, "1 1 0\n1 1 1\n0 1 1\n", "skipped the diagonal"),
        (ep.read_graph, SUMMARY, "only the model string"),
    ],
)
def test_numbers_that_are_not_used_are_reported(note, read, text, said):
    assert said in note(read, text)


@pytest.mark.filterwarnings("error::exactpaths.Notice")
@pytest.mark.parametrize(
    ("read", "text"),
    [
        (lambda path: ep.read_model(path).precision().to_csv(), "from,to,weight\n" + EDGES),
        (
            lambda path: ep.read_model(path, "partial").precision().to_csv(),
            "0 .3 0\n.3 0 .2\n0 .2 0\n",
        ),
        (ep.read_data, "x;y\n1,5;2\n2,5;7\n4;3\n"),
        (ep.read_graph, ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n"),
    ],
)
def test_no_digit_changes_without_a_trace(saved, read, text):
    first = read(saved(text))
    for digit in re.finditer(r"\d", text):
        other = "0" if digit[0] == "1" else "1"
        changed = text[: digit.start()] + other + text[digit.end() :]
        try:
            assert read(saved(changed)) != first, changed
        except (ep.Error, ep.Notice):
            continue


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


SCORES = pd.DataFrame(np.random.default_rng(0).normal(20, 4, (30, 3)).round(1), columns=[*"xyz"])


@pytest.mark.parametrize("statistic", ["sum", "mean"])
@pytest.mark.parametrize("has_grand_row", [False, True])
@pytest.mark.parametrize("cuts", [[12], [4, 19]])
def test_blocks_that_end_in_their_summaries(saved, statistic, has_grand_row, cuts):
    def summary(block):
        return getattr(block, statistic)(axis=0).round(2)

    blocks = np.split(SCORES.to_numpy(), cuts)
    rows = [row for block in blocks for row in (*block, summary(block))]
    rows += [summary(SCORES.to_numpy())] * has_grand_row
    with pytest.raises(ep.Error, match=r"holds the (totals|means)"):
        ep.read_observations(saved("x,y,z\n" + lines(rows)))


def test_a_row_that_is_a_total_by_chance_is_kept(saved):
    rows = [[1, 2], [2, 1], [1, 1], [4, 4], [3, 5], [2, 2], [5, 1], [1, 3], [2, 4]]
    assert ep.read_observations(saved("x,y\n" + lines(rows))).rows == 9


@pytest.mark.parametrize("header", [",x,y,z\n", ""])
@pytest.mark.parametrize("label", ["95% CI", "Reference"])
def test_a_word_among_numbered_labels_without_a_heading(saved, header, label):
    rows = [[f"P{i}", *row] for i, row in enumerate(SCORES.to_numpy())] + [[label, 18, 21, 19]]
    with pytest.raises(ep.Error, match=f"{label}' on line"):
        ep.read_observations(saved(header + lines(rows)))
    columns = [*"xyz"] if header else [0, 1, 2]
    assert ep.read_observations(saved(header + lines(rows)), columns=columns).rows == 31


def test_a_letter_in_place_of_a_number_is_a_label_like_the_others(saved):
    labels = [f"chr{each}" for each in (*range(1, 29), "X", "Y")]
    assert ep.read_observations(saved(SCORES.set_axis(labels).to_csv())).rows == 30


def test_decimals_with_a_spare_zero_are_no_thousands(saved):
    path = saved("height\trating\tg\n1.720\t1.000\t1\n1.650\t3.000\t2\n1.800\t2.000\t1\n")
    assert float(ep.read_data(path)["height"][0]) == 1.72


@pytest.mark.filterwarnings("error:The value")
def test_ranks_and_centred_values_are_not_taken_for_codes():
    x = [i * 7 % 11 for i in range(40)]
    ep.learn({"x": x[:20], "y": [0] * 15 + [1, 2, 3, 4, 5]}).renormalise()
    table = {"x": x, "y": ([10] * 7 + [11] * 12 + [18]) * 2, "arm": [0] * 20 + [1] * 20}
    assert ep.compare(table, by="arm", measure="covariance", permutations=20).models


def test_a_matrix_as_spss_saves_it_is_no_data(saved):
    text = "ROWTYPE_,VARNAME_,a,b,c\nMEAN,,20,7,3\nN,,40,40,40\n"
    text += "CORR,a,1,.4,.2\nCORR,b,.4,1,.1\nCORR,c,.2,.1,1\n"
    with pytest.raises(ep.Error, match="square matrix"):
        ep.read_observations(saved(text), ignore=["ROWTYPE_", "VARNAME_"])


@pytest.mark.parametrize(("separator", "mark", "other"), [(";", ",", "."), ("\t", ".", ",")])
def test_a_mark_beside_whole_numbers_may_set_off_thousands(saved, separator, mark, other):
    rows = [["income", "age"], [f"1{mark}200", 25], [f"2{mark}500", 41], [f"3{mark}100", 38]]
    path = saved(lines(rows, separator))
    with pytest.raises(ep.Error, match="--decimal"):
        ep.read_data(path)
    assert ep.read_data(path, decimal=other)["income"] == [1200, 2500, 3100]
    assert float(ep.read_data(path, decimal=mark)["income"][0]) == 1.2


def test_a_first_column_that_rises_may_label_the_rows(note):
    text = SCORES.assign(Proband=3 * SCORES.index + 101)[["Proband", *"xyz"]].to_csv(index=False)
    assert "'Proband' may only label the rows" in note(ep.read_observations, text)


@pytest.mark.parametrize("analyse", [ep.fit, ep.learn, ep.Model.from_data])
def test_a_table_in_python_gets_the_notices_of_a_file(analyse):
    with pytest.warns(ep.Notice, match="-99 lies far from the others in 'y'"):
        analyse(SCORES.assign(y=SCORES.y.mask(SCORES.index == 7, -99)))
    with pytest.warns(ep.Notice, match="'index' may only label"):
        analyse(SCORES.reset_index())
