"""Tables as consoles print them, with prompts, brackets, frames and names that hold blanks."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

R = np.array([[1, 0.5, -0.1], [0.5, 1, 0.6], [-0.1, 0.6, 1]])
FRAME = pd.DataFrame(R, list("abc"), list("abc"))
PHRASES = ["item 1", "sleep quality", "calm"]

UNNAMED = {
    "NumPy, wrapped": np.array2string(R, max_line_width=14),
    "NumPy, under a title": f"Correlation matrix:\n {R}",
    "NumPy, in IPython": f"Out[3]: \n{R.astype('f4')!r}",
    "NumPy, row by row": "\n".join(map(str, R)) + "\n",
    "lists": str([list(row) for row in R]),
    "MATLAB": ">> R = corrcoef(X)\n\nR =\n\n  1.0  0.5 -0.1\n  0.5  1.0  0.6\n -0.1  0.6  1.0\n",
    "MATLAB, wrapped": "R =\n\n Columns 1 through 2\n\n 1 .5\n .5 1\n -.1 .6\n\n"
    " Column 3\n\n -.1\n .6\n 1\n",
    "MATLAB code": "R = [1 0.5 -0.1; 0.5 1 0.6; -0.1 0.6 1];",
    "mat2str": "[1 0.5 -0.1;0.5 1 0.6;-0.1 0.6 1]",
    "LISREL": " 0.1D+01\n 0.5D+00 0.1D+01\n -0.1D+00 0.6D+00 0.1D+01\n",
}
NAMED = {
    "a title with a dash": f"Table 1 – Correlations\n{FRAME.to_csv()}",
    "a title with an arrow": f"Wave 1 -> wave 2\n{FRAME}",
    "knitr": "".join(f"## {line}\n" for line in str(FRAME).split("\n")),
    "a prompt": f"> round(cor(d), 2)\n{FRAME}\n> \n",
    "upper triangle": "  a   b    c\na   0.5 -0.1\nb        0.6\nc\n",
    "upper triangle, no empty row": ",b,c\na,.5,-.1\nb,,.6\n",
    "upper triangle, no empty column": "b c\na .5 -.1\nb .6\nc\n",
    "upper triangle, numbered from 2": "\t2\t3\n1. a\t.5\t-.1\n2. b\t\t.6\n3. c\n",
    "dashes, no last column": "Variable,1,2\na,-,\nb,.5,-\nc,-.1,.6\n",
    "means with deviations": "Variable,M (SD),1,2,3\n1. a,3.1 (0.8),1\n2. b,2.9 (0.7),.5,1\n"
    "3. c,6.8 (1.1),-.1,.6,1\n",
    "p-values in brackets": "Variables  (1)  (2)  (3)\n(1) a  1.0\n(2) b  0.5*  1.0\n  (0.001)\n"
    "(3) c  -0.1  0.6*  1.0\n  (0.539)  (0.000)\n",
    "SAS": "Pearson Correlation Coefficients, N = 40\n\n   a   b   c\n\na 1.0 0.5 -0.1\n"
    "  0.0010 0.5391\n\nb 0.5 1.0 0.6\n  0.0010 <.0001\n\nc -0.1 0.6 1.0\n  0.5391 <.0001\n",
    "SAS, all significant": "   a   b   c\n\na 1.0 0.5 -0.1\n  <.0001 <.0001\n\nb 0.5 1.0 0.6\n"
    "  <.0001 <.0001\n\nc -0.1 0.6 1.0\n  <.0001 <.0001\n",
    "SAS, exported": "Variable,a,b,c,Pa,Pb,Pc\na,1,.5,-.1,_,.01,.5\nb,.5,1,.6,.01,_,.01\n"
    "c,-.1,.6,1,.5,.01,_\n",
    "jamovi": " Correlation Matrix\n ──────────\n      a   b   c\n ──────────\n"
    " a  Pearson's r  —\n    p-value  —\n\n b  Pearson's r  0.5  —\n    p-value  < .001  —\n\n"
    " c  Pearson's r  -0.1  0.6  —\n    p-value  0.539  < .001  —\n ──────────\n",
    "Mplus, wrapped": "   Correlations\n     a    b\n  ____  ____\n a 1.0\n b 0.5 1.0\n"
    " c -0.1 0.6\n\n\n   Correlations\n     c\n  ____\n c 1.0\n",
    "esttab": '="",="a",="b",="c"\n="a",="1"\n="b",="0.5**",="1"\n="c",="-0.1",="0.6**",="1"\n',
    "Tetrad": "40\na\tb\tc\n1\n0.5\t1\n-0.1\t0.6\t1\n",
    "Markdown": "Results\n\n| | a | b | c |\n|-:|-:|-:|-:|\n| **a** | 1 | | |\n"
    "| **b** | .5(**) | 1 | |\n| **c** | -.1 ns | .6∗∗ | 1 |\n".replace("|-:", "|--:"),
    "stacked by pandas": FRAME.stack().to_csv(),
    "a melted triangle": "Var1,Var2,value\na,a,1\nb,a,.5\nc,a,-.1\na,b,NA\nb,b,1\nc,b,.6\nc,c,1\n",
}
CASES = {
    **{case: (text, [0, 1, 2]) for case, text in UNNAMED.items()},
    **{case: (text, list("abc")) for case, text in NAMED.items()},
    "phrases, by pandas": (pd.DataFrame(R, PHRASES, PHRASES).to_string(), PHRASES),
    "a scale named N": (",1,2\nO,-\nC,.5,-\nN,-.1,.6\n", list("OCN")),
    "a row of totals": (f"{FRAME.to_csv()}Total,1.4,2.1,1.5\n", list("abc")),
    "a row of counts": (",a,b,c\na,1\nb,.5,1\nc,-.1,.6,1\nN,40,40,39\n", list("abc")),
    "phrases, typed": ("a b 1\nc d .5 1\ne f -.1 .6 1\n", ["a b", "c d", "e f"]),
    "phrases, by R": (
        "              item 1 sleep quality calm\n"
        "item 1           1.0           0.5 -0.1\n"
        "sleep quality    0.5           1.0  0.6\n"
        "calm            -0.1           0.6  1.0\n",
        PHRASES,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_correlations(case, saved):
    text, names = CASES[case]
    model = ep.read_model(saved(text), "correlation")
    assert list(model.names) == names
    found = [model.correlation(names[u], names[v]) for u, v in [(0, 1), (0, 2), (1, 2)]]
    assert found == [Fraction(1, 2), Fraction(-1, 10), Fraction(3, 5)]


DATA = {
    "wrapped by R": "     x\ns1 1.5\ns2 2.5\ns3 4.5\n   y\ns1 3\ns2 1\ns3 7\n",
    "labels with blanks": "            x y\nMazda RX4 1.5 3\nValiant   2.5 1\nMerc 230  4.5 7\n",
    "Stata": ". list\n  +-------+\n  |   x y |\n  |-------|\n1. | 1.5 3 |\n2. | 2.5 1 |\n"
    "3. | 4.5 7 |\n  +-------+\n",
    "Qualtrics": 'x,y\nHow well?,How often?\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n'
    "1.5,3\n2.5,1\n4.5,7\n",
    "saved three times": ",Unnamed: 0.1,Unnamed: 0,x,y\n0,0,0,1.5,3\n1,1,1,2.5,1\n2,2,2,4.5,7\n",
}


@pytest.mark.parametrize("case", DATA)
def test_data(case, saved):
    x = [Decimal("1.5"), Decimal("2.5"), Decimal("4.5")]
    assert ep.read_data(saved(DATA[case])) == {"x": x, "y": [3, 1, 7]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (np.array2string(np.eye(9) + 0.5, threshold=9), "cut short"),
        (pd.DataFrame(np.eye(9)).to_string(max_cols=4), "cut short"),
        ("     x   y\n 1: 1.5 2.5\n 2: 2.5 1.5\n---        \n40: 0.5 0.1\n", "cut short"),
        ("S =\n\n   1.0e+03 *\n\n  1.5 0.2\n  0.2 2.5\n", r"divided these numbers by 1.0e\+03"),
        (",a,b\na,100%,50%\nb,50%,100%\n", "'100%' on line 2 is no plain number"),
        (",a,b\na,1,\nb,.5a,1\n", "'.5a' on line 3 is no plain number"),
        ("sleep 1\ncalm .5 1\nlow mood .1 .2 1\n", "'low mood' on line 3 has a blank"),
        ("\\begin{tabular}{lrr}\n & a & b \\\\\n", "is LaTeX"),
        ("structure(c(1, 0.5, 0.5, 1), dim = c(2L, 2L))", "dget"),
    ],
)
def test_refusals(text, cause, saved):
    with pytest.raises(ep.Error, match=cause):
        ep.read_model(saved(text), "correlation")


def test_what_only_looks_like_console_output(saved):
    read = ep.read_data(saved('x,log,Your age:\n1,"{""k"":[[1,2]]}",30\n2,none given,40\n'))
    assert read["Your age:"] == [30, 40] and read["log"][0] == '{"k":[[1,2]]}'
    assert len(ep.read_graph(saved("Network – wave 1\nu,v\na,b\nb,c\n")).lines) == 2


def test_a_title_with_a_word_for_each_column(saved):
    file = saved("Results of wave\n1 .5 -.1\n.5 1 .6\n-.1 .6 1\n")
    with pytest.raises(ep.Error, match="may be a title or the header"):
        ep.read_model(file, "correlation")
    assert ep.read_model(file, "correlation", header=False).names == (0, 1, 2)
    assert ep.read_model(file, "correlation", header=True).names == ("Results", "of", "wave")


def test_a_short_first_column_that_counts(saved):
    file = saved("1,.5,3\n2,.1,1\n3,.7,2\n4,.2,5\n5,.9,4\n")
    with pytest.raises(ep.Error, match="--ignore 0, or keep it with --no-header"):
        ep.read_data(file)
    assert list(ep.read_data(file, ignore=[0])) == [1, 2]
    assert list(ep.read_data(file, header=False)) == [0, 1, 2]


def test_the_groups_of_by_in_r_are_tables(saved):
    block = "d$am: {}\n     x    y\nx 1.00 {r}\ny {r} 1.00\n"
    path = saved(f"{block.format(0, r='0.25')}{'-' * 30} \n{block.format(1, r='0.50')}")
    assert ep.read_model(path, "correlation", table=1).correlation("x", "y") == 0.25
    assert ep.read_model(path, "correlation", table=2).correlation("x", "y") == 0.5
