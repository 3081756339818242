"""Rows under the observations that sum them up."""

import numpy as np
import pandas as pd
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

DATA = pd.DataFrame(np.random.default_rng(0).normal(20, 4, (30, 3)).round(3), columns=[*"xyz"])
NUMBERED = [f"P{i}" for i in range(1, 31)]
NAMED = [a + b for a in "bcdfg" for b in ("an", "en", "il", "on", "ut", "yx")]


def with_summaries(labels, **statistics):
    summaries = DATA.agg(list(statistics.values())).round(2).set_axis(list(statistics))
    return pd.concat([DATA.set_axis(labels), summaries]).to_csv(index_label="who")


@pytest.mark.parametrize("labels", [NUMBERED, NAMED])
@pytest.mark.parametrize(
    ("mean", "sd"), [("M", "SD"), ("AVERAGE", "STDEV.S"), ("Mean", "St. Dev.")]
)
def test_known_labels_are_skipped(labels, mean, sd, saved):
    path = saved(with_summaries(labels, **{mean: "mean", sd: "std"}))
    assert np.allclose(ep.read_observations(path).values, DATA)


def test_an_unknown_label_under_a_known_one(saved):
    with pytest.raises(ep.Error, match="rows below 'Mean' on line 32"):
        ep.read_observations(saved(with_summaries(NAMED, Mean="mean", Schiefe="skew")))


def test_a_word_among_numbered_labels(saved):
    path = saved(with_summaries(NUMBERED, Schiefe="skew"))
    with pytest.raises(ep.Error, match=r"'Schiefe' on line 32.*--ignore who"):
        ep.read_observations(path)
    with pytest.raises(ep.Error, match="far from the others"):
        ep.read_observations(path, ignore=["who"])
    *lines, last = with_summaries(NUMBERED).splitlines()
    path = saved("\n".join([*lines, "pilot," + last.partition(",")[2]]))
    assert ep.read_observations(path, ignore=["who"]).rows == 30


def test_a_word_above_dates(saved):
    text = DATA.set_axis([f"1/{day}/1959" for day in range(1, 31)]).to_csv(header=False)
    with pytest.raises(ep.Error, match="'Transform:' on line 2"):
        ep.read_observations(saved(f"date,x,y,z\nTransform:,5,2,5\n{text}"))


@pytest.mark.parametrize(
    ("statistics", "what"),
    [
        ({"Mittel": "mean", "Streuung": "std", "Schiefe": "skew"}, "means"),
        ({"Mediana": "median"}, "medians"),
        ({"Streuung": "std"}, "standard deviations"),
    ],
)
def test_values_give_away_summaries_under_any_label(statistics, what, saved):
    with pytest.raises(ep.Error, match=rf"\(line 32\) holds the {what}"):
        ep.read_observations(saved(with_summaries(NAMED, **statistics)))


@pytest.mark.parametrize(("statistic", "what"), [("max", "maxima"), ("min", "minima")])
def test_extremes_are_summaries_only_after_a_gap(statistic, what, saved):
    row = DATA.agg([statistic]).round(3).to_csv(index=False, header=False)
    with pytest.raises(ep.Error, match=f"holds the {what}"):
        ep.read_observations(saved(f"{DATA.to_csv(index=False)},,\n{row}"))
    assert ep.read_observations(saved(DATA.to_csv(index=False) + row)).rows == 31


@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_ratings_are_not_taken_for_summaries(line_end, saved):
    rng = np.random.default_rng(1)
    for rows in range(8, 60):
        ratings = pd.DataFrame(rng.integers(1, 6, (rows, 3 + rows % 4))).add_prefix("q")
        ratings.index = pd.Index(["F", "M", "M", "F"] * rows, name="sex")[:rows]
        path = saved(ratings.to_csv(lineterminator=line_end))
        assert ep.read_observations(path, group="sex").rows == rows


@pytest.mark.parametrize("place", [0, 15, 30])
def test_totals_beside_a_column_of_rates(place, saved):
    row = pd.DataFrame({"x": DATA.x.sum(), "y": DATA.y.sum(), "z": 21.5}, index=["Zy"]).round(3)
    rows = DATA.set_axis(NAMED)
    path = saved(pd.concat([rows[:place], row, rows[place:]]).to_csv(index_label="who"))
    with pytest.raises(ep.Error, match=rf"line {place + 2}\) holds totals"):
        ep.read_observations(path)
    second = pd.concat([rows[:1], row, rows[1:]]).to_csv(index_label="who")
    assert ep.read_observations(saved(second)).rows == 31


@pytest.mark.parametrize("label", ["World", "EU27", "All countries", "Overall"])
def test_a_label_for_all_the_rows(label, saved):
    path = saved(DATA.set_axis([*NAMED[:-1], label]).to_csv(index_label="who"))
    with pytest.raises(ep.Error, match=f"'{label}' on line 31"):
        ep.read_observations(path)
    assert ep.read_observations(path, ignore=["who"]).rows == 30
