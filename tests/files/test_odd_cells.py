"""Odd rows and cells of data: summaries, codes, short rows and labels."""

import re
import warnings

import numpy as np
import openpyxl
import pandas as pd
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

VALUES = np.random.default_rng(3).normal([50, 130, 24], [9, 7, 2], (30, 3)).round(1)
ROWS = [",".join(map(str, row)) for row in VALUES]
SD = VALUES.std(axis=0, ddof=1)


def written(values):
    return ",".join(f"{x:.3f}" for x in values)


@pytest.mark.parametrize(
    ("foot", "cause"),
    [
        ("30,30,30", "counts"),
        (written(SD / 30**0.5), "standard errors"),
        (written(SD**2), "variances"),
        (",,\n" + written(SD / VALUES.mean(axis=0)), "far from the others"),
    ],
)
def test_a_summary_without_a_label_is_refused(saved, foot, cause):
    with pytest.raises(ep.Error, match=cause):
        ep.read_observations(saved("\n".join(["x,y,z", *ROWS, foot])))


def test_an_observation_after_an_empty_row_is_kept(saved):
    assert ep.read_observations(saved("\n".join(["x,y,z", *ROWS[:-1], "", ROWS[-1]]))).rows == 30


def labelled(last):
    labels = [f"P{i}" for i in range(30 - len(last))] + last
    return "\n".join(["who,x,y,z", *map(",".join, zip(labels, ROWS, strict=True))])


@pytest.mark.parametrize("last", [["95% CI"], ["Q1", "Q3"], ["Cutoff (P90)"], ["25th percentile"]])
def test_a_label_with_a_digit_may_be_that_of_a_summary(saved, last):
    with pytest.raises(ep.Error, match="unlike the others"):
        ep.read_observations(saved(labelled(last)))


@pytest.mark.parametrize("last", [["P12b"], ["p40"], ["P7 (2)"], ["C1"]])
def test_a_repeat_or_another_series_is_kept(saved, last):
    assert ep.read_observations(saved(labelled(last))).rows == 30


def test_marks_of_missing_cells_may_be_listed(saved):
    table = ep.read_data(saved("x,y\n1,999\n-9,2\n3,9\n"), na=["999,-9"])
    assert table == {"x": [1, None, 3], "y": [None, 2, 9]}
    table = ep.read_data(saved("x;y\n1,5;99,9\n99;9\n2,5;3,5\n"), na=["99,9"])
    assert (table["x"][1], table["y"][:2]) == (99, [None, 9])
    table = ep.read_data(saved("x,y\n1,98\n99,2\n"), na="97,98,99")
    assert table == {"x": [1, None], "y": [None, 2]}
    assert ep.read_data(saved("x;y\n1;<0,1\n0;2\n"), na="<0,1") == {"x": [1, 0], "y": [None, 2]}
    with pytest.raises(ep.Error, match="one number or several"):
        ep.read_data(saved("x,y\n1,998\n999,2\n"), na="998,999")


def test_named_columns_are_read_beside_a_note_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["x", "y", "z"], *VALUES.tolist()]:
        book.active.append(row)
    book.active["E2"], book.active["F2"] = "mean", 50.2
    book.save(tmp_path / "side.xlsx")
    with pytest.warns(ep.Notice, match="right of the last heading"):
        table = ep.read_observations(tmp_path / "side.xlsx", columns=["x", "z"])
    assert table.values == pytest.approx(VALUES[:, [0, 2]])


def test_a_list_of_edges_is_no_data(saved):
    with pytest.raises(ep.Error, match="holds a list of edges"):
        ep.read_observations(saved("from,to,weight\na,b,0.3\nb,c,0.2\na,d,0.1\n"))


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_code_matches_the_number_that_numpy_stores_for_it(tmp_path, kind):
    values = VALUES.astype(kind)
    values[4, 1] = -999.9
    np.save(tmp_path / "v.npy", values)
    np.savetxt(tmp_path / "v.txt", values)
    for name in ("v.npy", "v.txt"):
        assert ep.read_observations(tmp_path / name, na="-999.9", drop_incomplete=True).rows == 29


def test_a_short_row_is_refused_where_its_gap_would_go_unseen(saved):
    file = saved("\n".join(["x,y,z", *ROWS[:9], "51.2,24.0", *ROWS[9:]]))
    assert ep.read_observations(file, drop_incomplete=True).rows == 30
    with pytest.raises(ep.Error, match="Line 11 has fewer cells"):
        ep.read_observations(file, ignore=["z"])
    remarks = saved("\n".join(["x,y,z,remark", ROWS[0] + ",late", *ROWS[1:]]))
    assert ep.read_observations(remarks, ignore=["remark"]).rows == 30


@pytest.mark.parametrize("labels", [("1.1", "1.10"), ("True", "False")])
def test_labels_stay_as_written_where_numbers_would_lose_them(saved, labels):
    rows = [f"{labels[i % 2]},{row}" for i, row in enumerate(ROWS)]
    table = ep.read_observations(saved("\n".join(["class,x,y,z", *rows])), group="class")
    assert set(table.groups) == set(labels)


def test_numbers_in_a_workbook_suit_any_decimal_mark(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["What the columns mean"])
    for row in [["x", "y"], [1.5, "2,25"], [2.125, "3,5"]]:
        (book["Data"] if "Data" in book else book.create_sheet("Data")).append(row)
    book.save(tmp_path / "b.xlsx")
    with pytest.warns(ep.Notice, match="sheet 'Data'"):
        table = ep.read_data(tmp_path / "b.xlsx", decimal=",")
    assert table == {"x": [1.5, 2.125], "y": [2.25, 3.5]}


def test_a_missing_label_is_no_group(saved):
    text = "g,x,y\nTRUE,1,2\nFALSE,2,3\nTRUE,4,1\nFALSE,5,5\nN/A,1,1\n"
    assert ep.read_observations(saved(text), group="g", drop_incomplete=True).rows == 4


@pytest.mark.parametrize("label", ["ratio", "spread"])
def test_a_last_row_of_rates_is_refused(saved, label):
    rows = [f"s{chr(97 + i % 26)}{chr(97 + i // 26)},{row}" for i, row in enumerate(ROWS)]
    with pytest.raises(ep.Error, match="far from the others"):
        ep.read_observations(saved("\n".join(["who,x,y,z", *rows, f"{label},0.18,0.05,0.08"])))


@pytest.mark.parametrize("row", ["500,500,500", "0.2,0.1,60"])
@pytest.mark.parametrize("line", [2, 32])
def test_ceilings_and_rates_at_either_end_are_named(saved, row, line):
    rows = [row, *ROWS] if line == 2 else [*ROWS, row]
    with pytest.warns(ep.Notice, match=rf"line {line}\) stands out"):
        assert ep.read_observations(saved("\n".join(["x,y,z", *rows]))).rows == 31


def test_a_row_that_numbers_the_columns(saved):
    with pytest.raises(ep.Error, match=r"line 2\) holds the numbers of the columns"):
        ep.read_observations(saved("\n".join(["x,y,z", "1,2,3", *ROWS])))


@pytest.mark.parametrize("labels", ["Q2 Q3 Q4 Q1", "DE FR US CR", "K1 K2 R1 R2"])
def test_a_last_code_among_its_like_is_no_statistic(saved, labels):
    rows = map(",".join, zip(labels.split(), ROWS, strict=False))
    assert ep.read_observations(saved("\n".join(["code,x,y,z", *rows]))).rows == 4


def test_a_title_of_two_cells_is_no_header(saved):
    text = "Source,Eurostat\n" + "\n".join(f"{row},{i * i % 7}" for i, row in enumerate(ROWS))
    assert ep.read_observations(saved(text)).names == (0, 1, 2, 3)


def test_a_series_may_start_at_zero(saved):
    assert ep.read_observations(saved("\n".join(["x,y,z", "0,0,0", *ROWS]))).rows == 31


@pytest.mark.parametrize("label", ["Mode", "Q1", "95% CI"])
def test_a_last_label_that_may_be_a_statistic(saved, label):
    rows = [f"s{chr(97 + i % 26)}{chr(97 + i // 26)},{row}" for i, row in enumerate(ROWS)]
    with pytest.raises(ep.Error, match=f"'{label}' on line 32 is unlike the others"):
        ep.read_observations(saved("\n".join(["who,x,y,z", *rows, f"{label},{ROWS[3]}"])))


def test_two_levels_of_an_index_without_names(saved):
    rows = [f"{i // 15},{i % 15},{row}" for i, row in enumerate(ROWS)]
    table = ep.read_observations(saved("\n".join([",,x,y,z", *rows])))
    assert (table.names, table.rows) == (("x", "y", "z"), 30)


def test_a_row_name_with_a_blank_between_blanks(saved):
    text = "x y\nOhio 1 2\nNew York 3 5\nUtah 4 4\nIowa 2 7\n"
    with pytest.raises(ep.Error, match="'New York' on line 3 has a blank in it"):
        ep.read_observations(saved(text))


def test_the_largest_observation_may_come_last(saved):
    assert ep.read_observations(saved("\n".join(["x,y,z", *ROWS, "400,900,170"]))).rows == 31


def test_a_low_last_rating_is_an_observation(saved):
    ratings = "a,b,c\n5,5,4\n4,5,5\n5,4,5\n5,5,5\n4,4,5\n5,4,4\n1,2,1\n"
    assert ep.read_observations(saved(ratings)).rows == 7


def test_a_description_alone_is_no_data(saved):
    with pytest.raises(ep.Error, match="no observations"):
        ep.read_observations(saved(pd.DataFrame(VALUES, columns=[*"xyz"]).describe().to_csv()))


def test_minima_and_maxima_are_known_by_their_values(saved):
    extremes = [written(VALUES.min(axis=0)), written(VALUES.max(axis=0))]
    with pytest.raises(ep.Error, match="one extreme of every column"):
        ep.read_observations(saved("\n".join(["x,y,z", *ROWS, *extremes])))


def test_a_negative_code_among_positive_values_gets_a_notice(saved):
    with pytest.warns(ep.Notice, match="--na -1"):
        ep.read_observations(saved("\n".join(["x,y,z", "-1,131,25", *ROWS])))


@pytest.mark.parametrize("rule", ["|-|-|-|", "|:-|-:|:-:|", "| -- | -- | -- |"])
def test_a_short_rule_of_markdown(rule, saved):
    path = saved(f"| |a|b|\n{rule}\n|a|1|.25|\n|b|.25|1|\n")
    assert ep.read_model(path, "correlation").correlation("a", "b") == 0.25


def test_a_row_of_dashes_under_the_rule_of_markdown_is_a_row(saved):
    path = saved("|a|b|c|\n|-|-|-|\n|-|-|-|\n|.25|-|-|\n|.2|.1|-|\n")
    assert ep.read_model(path, "correlation").correlation("a", "b") == 0.25


RATINGS = np.random.default_rng(0).integers(1, 6, 200)
INCOMES = np.random.default_rng(0).lognormal(7.7, 0.6, 200).round()


def remarked(column, saved):
    text = pd.DataFrame({"a": column, "b": INCOMES}).to_csv(index=False)
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        ep.read_observations(saved(text))
    found = (re.match(r"The value (\S+) lies far", str(each.message)) for each in notices)
    return {int(each[1]) for each in found if each}


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (RATINGS, [-9, -9, -8, -1, -1]),
        (RATINGS, [7, 8, 9]),
        (2 * RATINGS, [77, 88, 99]),
        (INCOMES, [-9, -9, -9]),
        (INCOMES, [-999]),
        (np.tile([-1, 0, 1, 2, 3, 1, 2, 0], 25), [-99]),
        (RATINGS / 2, [-1, -1, -1]),
        (np.tile([60, 62, 77, 65, 68, 70, 72, 61], 25), [999]),
    ],
)
def test_every_code_of_a_family_is_remarked_on(values, codes, saved):
    assert remarked([*codes, *values[len(codes) :]], saved) == set(codes)


@pytest.mark.parametrize("scale", [[-2, -1, 0, 1, 2], [-2, -1, 1, 2, 3], [-3, -1, 0, 1, 2]])
def test_a_scale_may_reach_below_zero(scale, saved):
    assert not remarked(np.repeat(scale, [5, 15, 50, 80, 50]), saved)


def test_ditto_marks_join_no_rows(saved):
    rows = [f"s{i},{row},{note}" for i, (row, note) in enumerate(zip(ROWS, 'a""aaa', strict=False))]
    with pytest.raises(ep.Error, match="Line 3 opens a quote"):
        ep.read_observations(saved("\n".join(["id,x,y,z,note", *rows])), ignore=["note"])


@pytest.mark.parametrize("units", ["mg/L,NTU,1", "0-10,0-10,0-10"])
def test_units_with_digits_are_named(units, saved):
    with pytest.raises(ep.Error, match=r"Line 2 holds .* may be units"):
        ep.read_observations(saved("\n".join(["x,y,z", units, *ROWS])))


def test_positions_above_ratings_may_be_a_header(saved):
    path = saved(pd.DataFrame(RATINGS[:90].reshape(30, 3) - 1).to_csv(index=False))
    with pytest.raises(ep.Error, match="--header or --no-header"):
        ep.read_observations(path)
    assert ep.read_observations(path, header=True).rows == 30


def test_a_heading_that_was_never_calculated(tmp_path):
    book = openpyxl.Workbook()
    for row in [['="x"', "y", "z"], *VALUES.tolist()]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(ep.Error, match="never calculated"):
        ep.read_observations(tmp_path / "book.xlsx")


@pytest.mark.parametrize("seed", range(5))
def test_whole_numbers_may_dip_below_zero(seed, saved):
    assert not remarked(np.random.default_rng(seed).normal(5, 4, 200).round(), saved)
