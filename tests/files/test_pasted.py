"""Text that came through a web page, an e-mail, a word processor or a spreadsheet."""

from fractions import Fraction

import numpy as np
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

DOT = "digraph {\n  rain -> wet;\n  wet -> slip;\n}\n"
ROWS = np.random.default_rng(3).normal([45, 24, 130], [13, 2.7, 10], (30, 3)).round(1)
DATA = "id,age,bmi,sbp\n" + "".join(f"{i},{a},{b},{c}\n" for i, (a, b, c) in enumerate(ROWS, 1))


@pytest.mark.parametrize(
    "text",
    [
        "•\train → wet\n•\twet → slip\n",
        "o\train -> wet\no\twet -> slip\n",
        "rain \uf0e0 wet\nwet \uf0e0 slip\n",
        "rain -&gt; wet\nwet -&gt; slip\n",
        "**rain** → **wet**\n**wet** → **slip**\n",
        "- `rain -> wet`\n- `wet -> slip`\n",
        "> rain -> wet\n> wet -> slip\n",
        "rain -> wet\u200b\n\ufeffwet -> slip\n",
        "'cause','effect'\n'rain','wet'\n'wet','slip'\n",
        "Variable,Depends on\nwet,rain\nslip,wet\n",
        f"Figure 1. The assumed DAG\n\n{DOT}\nSource: made up\n",
        f"```{{dot, echo=FALSE}}\n// rain -> wet is assumed\n{DOT}```\n",
        f"Here it is:\n\n```\n{DOT}```\n\nPaste it into the editor.\n",
    ],
)
def test_a_pasted_graph(text, saved):
    graph = ep.read_graph(saved(text))
    assert (len(graph.vertices), set(graph.arrows)) == (3, {("rain", "wet"), ("wet", "slip")})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- rain, wet\n- wet, slip\n", "'- wet' may be 'wet' with a bullet"),
        ("1. rain, wet\n2. wet, slip\n", "may be 'wet' with a bullet"),
        ("rain,wet  # not sure\nwet,slip\n", "or a remark"),
        ("rain,wet*\nwet,slip\n", "or a remark"),
        ("Rain -> Wet\nwet -> Slip\n", "both 'Wet' and 'wet'"),
        ('dag {\n"rain [pos=""1,2""]"\nrain -> wet\n}\n', "doubled the quotes"),
        (f"{DOT}slip → fall\n", "Cannot read"),
        (f"{DOT}slip -> fall\n", "Cannot read"),
    ],
)
def test_no_vertex_is_split_and_no_edge_lost(text, cause, saved):
    with pytest.raises(ep.Error, match=cause):
        ep.read_graph(saved(text), header=False)


@pytest.mark.parametrize(
    "text",
    [
        "\t\tsleep\t\tmood\t\tstress\nsleep\t\t1\t\t.4\t\t-.3\n"
        "mood\t\t.4\t\t1\t\t-.2\nstress\t-.3\t\t-.2\t\t1\n",
        ",sleep,mood,stress;;\nsleep,1,.4,-.3;;\nmood,.4,1,-.2;;\nstress,-.3,-.2,1;;\n",
        ">        sleep mood stress\n> sleep    1    .4   -.3\n"
        "> mood    .4     1   -.2\n> stress -.3   -.2     1\n",
    ],
)
def test_a_pasted_matrix(text, saved):
    model = ep.read_model(saved(text), "correlation")
    assert model.correlation("sleep", "stress") == Fraction("-0.3")


def test_none_is_no_parent(saved):
    with pytest.raises(ep.Error, match="no vertex"):
        ep.read_graph(saved("node,parent\nrain,none\nwet,rain\n"))


def test_names_that_are_shown_to_be_two(saved):
    assert len(ep.read_graph(saved('"lacI" -> "LacI"\n"LacI" -> lacZ\n')).vertices) == 3
    assert len(ep.read_graph(saved("cause,effect\nBMI,BMI*\nBMI,CVD\n")).vertices) == 3


def test_empty_cells_between_tabs_keep_their_places(saved):
    path = saved("\tage\ta\tb\n0\t41\t1.5\t\n1\t52\t\t2.5\n2\t47\t4.5\t\n")
    assert ep.read_data(path)["b"] == [None, 2.5, None]
    path = saved("\ta\tb\tc\na\t\t.4\t-.25\nb\t.4\t\t-.2\nc\t-.25\t-.2\n")
    assert ep.read_model(path, "partial").partial_correlation("a", "c") == -0.25
    path = saved("x\ty\tz\n1\t\t3\n4\t5\n\t8\t9\n")
    with pytest.raises(ep.Error, match="Line 3 has fewer cells"):
        ep.read_data(path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("".join(f'"{line}"\n' for line in DATA.split()), "Text to Columns"),
        (DATA + ",45.2,23.9,131.0\n,13.05,2.71,9.81\n", "From line 32 on"),
        (DATA + "31,{:.1f},{:.1f},{:.1f}\n".format(*ROWS.mean(axis=0)), "the means of the others"),
        ("id,bmi,income\n1,22.8,1,654\n2,21.7,1,797\n3,23.0,2,758\n", "a comma set off thousands"),
    ],
)
def test_data_that_a_spreadsheet_has_marked(text, cause, saved):
    with pytest.raises(ep.Error, match=cause):
        ep.read_observations(saved(text))


def test_dot_from_a_word_processor(saved):
    assert ep.read_graph(saved("digraph { “heart rate” -> bp }")).arrows == (("heart rate", "bp"),)
    with pytest.raises(ep.Error, match="both 'wet' and 'Wet'"):
        ep.read_graph(saved("digraph { rain -> wet; Wet -> slip }"))
    assert len(ep.read_graph(saved('digraph { "lacI" -> "LacI" }')).vertices) == 2


def test_semicolons_after_rows_of_names(saved):
    assert str(ep.read_graph(saved("cause,effect;\na,b;\nb,c;\n"))) == "a->b, b->c"


@pytest.mark.parametrize("row", [0, 1, 2, 3])
@pytest.mark.parametrize(
    ("text", "read"),
    [
        (DATA, ep.read_data),
        ("from,to,weight\na,b,.3\nb,c,.2\nc,d,.1\n", ep.read_model),
        (",a,b,c\na,0,.3,0\nb,.3,0,.2\nc,0,.2,0\n", ep.read_model),
    ],
)
def test_a_remark_beside_a_table_is_skipped(saved, text, read, row):
    def values(path):
        found = read(path)
        return found if isinstance(found, dict) else found.partial_correlation().to_json()

    lines = text.splitlines()
    lines[row] += ",,ask the lab"
    with pytest.warns(ep.Notice, match="skipped 'ask the lab', beside the table"):
        with_remark = values(saved("\n".join(lines)))
    assert with_remark == values(saved(text))


def test_numbers_and_headed_columns_beside_a_table_are_no_remarks(saved):
    lines = DATA.splitlines()
    for cell in ("17.5", "max"):
        with pytest.raises(ep.Error, match="every column needs a name"):
            ep.read_data(saved("\n".join([*lines[:3], f"{lines[3]},,{cell}", *lines[4:]])))
    columns = ep.read_data(saved("\n".join([lines[0] + ",,note", lines[1] + ",,late", *lines[2:]])))
    assert columns["note"][:2] == ["late", None]
