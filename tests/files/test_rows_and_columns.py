"""Rows and columns of a data file that are no observations or no variables."""

import pytest

import exactpaths as ep
from exactpaths.files import read_observations

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

ROWS = ["1.2,3.4,2.2", "2.3,1.1,0.4", "0.7,2.8,3.9", "3.1,0.2,1.5", "1.9,2.2,2.0"]
BODY = "".join(f"{row}\n" for row in ROWS)
NAMED = "name,x,y,z\n" + "".join(f"s{i},{row}\n" for i, row in enumerate(ROWS))
RATINGS = "a,b\n" + "".join(f"{i % 7 + 1},{i % 5 + 1}\n" for i in range(12))


@pytest.mark.parametrize(
    ("text", "report"),
    [
        (NAMED + "Median,1.9,2.2,2.0\nMax,3.1,3.4,3.9\n", "line 7 .'Median.* line 8 .'Max"),
        (NAMED + "Min,0.7,0.2,0.4\nMax,3.1,3.4,3.9\n", "line 7 .'Min"),
        (NAMED.replace("s3", "Subtotal,4.2,7.3,6.5\ns3"), "line 5 .'Subtotal"),
        ("x,y,z\ncm,kg,years\n" + BODY, "line 2 .'cm kg years"),
        ("x,y,z\nµmol/L,mmHg,ng/mL\n" + BODY, "line 2"),
        (NAMED + "SEM,0.42,0.58,0.57\n", "line 7 .'SEM"),
        (
            "month,x,y,z\n" + "".join(f"{8 + i:02}.2020,{row}\n" for i, row in enumerate(ROWS)),
            "column 'month'",
        ),
        (
            "month,x,y,z\n" + "".join(f"2020.{8 + i:02},{row}\n" for i, row in enumerate(ROWS)),
            "column 'month'",
        ),
        ("x,y,z\n(pt),[mg/dl],%\n" + BODY, "line 2"),
        ("Wave 1\nx,y,z\n" + BODY + "Source: made up\n", "line 1 .'Wave 1'.; line 8"),
        (
            "month,x,y,z\n" + "".join(f"{8 + i:02}/2020,{row}\n" for i, row in enumerate(ROWS)),
            "column 'month'",
        ),
    ],
)
def test_what_is_skipped_is_reported_in_one_line(text, report, saved):
    with pytest.warns(
        ep.Notice, match=f"Read data of 5 rows and 3 columns.*skipped.*{report}"
    ) as notes:
        found = read_observations(saved(text))
    assert len(notes) == 1
    assert (found.names, found.sums[0] * found.scales[0] * 10) == (("x", "y", "z"), 92)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NAMED.replace("s2", '"s2'), "Line 4 opens a quote"),
        (NAMED.replace("s1", '"s1').replace("s3", 's3"'), "Line 3 opens a quote"),
        ('"x\n(cm)",y,z\n' + BODY + "1,oops,3\n", "'oops' on line 8"),
        ("x,y,z\n" + BODY + "absent,sick,away\n", "'absent' on line 7"),
        ("x,y,z\n" + BODY + "9.2,9.7,10.0\n", "holds the totals"),
        (NAMED + "Mittel,1.84,1.94,2.0\n", "holds the means"),
        (NAMED + "Max,3.1,3.4,3.9\n", "holds the maxima"),
        (NAMED.replace("s3", "Mean WT,1.4,2.4,2.2\ns3"), "'Mean WT' on line 5"),
        (",a,b\na,1,0.5\nb,0.5,1\n", "square matrix"),
        ("a,b,c\n3,4,5\n1.1,1.2,1.3\n1,.5,.1\n.5,1,.3\n.1,.3,1\n", "square matrix"),
        (NAMED.replace("s0", "all5,9.2,9.7,10.0\ns0"), r"line 2\) holds the totals"),
        ("a,b,c\n2,1,0.5\n1,3,.2\n.5,.2,4\n", "square matrix"),
        (
            "x,day,ward\n1,1/2,A\n2,2/14,B\n5,3/15,A\n",
            "'day' and 'ward' hold text.*--ignore day,ward",
        ),
        ("  x y\n1 2 4\n2 3 1\n3 5 5\n# … with 187 more rows\n", "cut short"),
    ],
)
def test_refusals(text, cause, saved):
    with pytest.raises(ep.Error, match=cause):
        read_observations(saved(text))


def test_names_that_only_look_like_summaries_or_row_numbers(saved):
    assert read_observations(saved(NAMED + "Max,1.2,1.7,1.0\n")).rows == 6
    assert read_observations(saved("NO,O3\n14,22.2\n28,10.4\n11,33.9\n")).names == ("NO", "O3")
    assert read_observations(saved("No.,O3,CO\n1,22.2,1\n2,10.4,5\n4,3.9,2\n")).names == (
        "O3",
        "CO",
    )


def test_a_title_that_was_taken_for_the_header_is_shown(saved, run):
    path = saved("Wave one scores\n" + BODY.replace(",", " "))
    assert "('Wave', 'one', 'scores')" in run("learn", path).err
    assert "skipped line 1 ('Wave one scores')" in run("learn", path, "--no-header").err


@pytest.mark.parametrize("code", ["-99", "-99.0", "999", "9999.00", "-9"])
def test_codes_for_missing_values(code, saved):
    path = saved(RATINGS + f"{code},3\n2,4\n")
    with pytest.warns(ep.Notice, match=f"far from the others in 'a'.*--na {float(code):g} "):
        read_observations(path)
    with pytest.raises(
        ep.Error, match=r"no value in observation 13 \(line 14\).*--drop-incomplete"
    ):
        read_observations(path, na=[int(float(code))])
    assert read_observations(path, na=[int(float(code))], drop_incomplete=True).rows == 13


@pytest.mark.parametrize(("cell", "na"), [("*", []), ("#NULL!", []), (".a", []), ("no", ["no"])])
def test_marks_of_missing_values(cell, na, saved):
    path = saved(RATINGS + f"{cell},{cell}\n2,4\n")
    assert read_observations(path, na=na, drop_incomplete=True).rows == 13
    assert ep.read_data(path, na=na)["a"][12:] == [None, 2]


def test_columns_are_chosen_before_rows_are_dropped(saved):
    path = saved("id,sex,x,y,z\n1,f,1,2,NA\n1,m,2,1,NA\n2,f,4,4,1\n")
    found = read_observations(path, group="id", labels=["sex"], columns=["y,x"])
    assert (found.names, found.rows, list(found.groups)) == (("y", "x"), 3, [1, 1, 2])
    assert list(found.labels["sex"]) == ["f", "m", "f"]
    with pytest.raises(ep.Error, match="no column 'Z'; did you mean 'z'"):
        read_observations(path, ignore=["Z"])


def test_a_clean_file_gives_one_line_and_no_warning(saved, run, recwarn):
    path = saved("x,y,z\n" + BODY)
    line = f"Note: Read data of 5 rows and 3 columns from {path} ('x', 'y', 'z').\n"
    assert run("learn", path).err == line
    read_observations(path)
    assert not recwarn
