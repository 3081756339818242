"""One matrix of correlations, as statistics programs print and export it."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

NAMES = ("calm", "sleep_quality", "focus")
PRINTED = {
    "SPSS": """Correlations,,,,
,,calm,sleep_quality,focus
calm,Pearson Correlation,1,.500**,.100
,Sig. (2-tailed),,.000,.322
,N,100,100,100
sleep_quality,Pearson Correlation,.500**,1,.600**
,Sig. (2-tailed),.000,,.000
,N,100,100,100
focus,Pearson Correlation,.100,.600**,1
,Sig. (2-tailed),.322,.000,
,N,100,100,100
**. Correlation is significant at the 0.01 level (2-tailed).,,,,
""",
    "SPSS, Spearman, decimal commas": """;;;calm;sleep_quality;focus
Spearman's rho;calm;Correlation Coefficient;1,000;,500**;,100
;;Sig. (2-tailed);.;,000;,322
;sleep_quality;Correlation Coefficient;,500**;1,000;,600**
;;Sig. (2-tailed);,000;.;,000
;focus;Correlation Coefficient;,100;,600**;1,000
;;Sig. (2-tailed);,322;,000;.
""",
    "JASP": """Pearson's Correlations
Variable\t\tcalm\t\tsleep_quality\t\tfocus
1. calm\tPearson's r\t—
\tp-value\t—
2. sleep_quality\tPearson's r\t0.500\t***\t—
\tp-value\t< .001\t\t—
3. focus\tPearson's r\t0.100\t\t0.600\t***\t—
\tp-value\t0.322\t\t< .001\t\t—
* p < .05, ** p < .01, *** p < .001
""",
    "Stata, with p-values": """. pwcorr calm sleep_quality focus, sig star(.05)

             |     calm sleep_~y    focus
-------------+---------------------------
        calm |   1.0000
             |
sleep_quality |   0.5000*  1.0000
             |   0.0000
             |
       focus |   0.1000   0.6000*  1.0000
             |   0.3222   0.0000
""",
    "Stata, wrapped": """(obs=100)

             |     calm sleep_quality
-------------+------------------
        calm |   1.0000
sleep_quality |   0.5000   1.0000
       focus |   0.1000   0.6000

             |    focus
-------------+---------
       focus |   1.0000
""",
    "lavaan": """               calm slp_ql focus
calm          1.000
sleep_quality 0.500  1.000
focus         0.100  0.600 1.000
""",
    "as.dist": "     calm sleep_quality\nsleep_quality 0.5\nfocus 0.1 0.6\n",
    "tibble": """# A tibble: 3 × 4
  term           calm sleep_quality focus
  <chr>         <dbl>         <dbl> <dbl>
1 calm            1             0.5   0.1
2 sleep_quality   0.5           1     0.6
3 focus           0.1           0.6   1
""",
    "reliabilities": """Variable,M,SD,1,2,3
1. calm,3.1,0.8,(.85),,
2. sleep_quality,2.9,0.7,.50**,(.78),
3. focus,3.4,0.9,.10,.60**,(.91)
""",
    "intervals and subheadings": """Variable,1,2,3
Predictors,,,
1. calm,—,,
2. sleep_quality,.50**,—,
,"[.34, .63]",,
Outcomes,,,
3. focus,.10,.60**,—
,"[-.10, .29]","[.46, .71]",
""",
    "pairs": "from,to,correlation\ncalm,sleep_quality,.5\ncalm,focus,.1\nsleep_quality,focus,.6\n",
}


def correlations(model):
    a, b, c = model.names
    return [model.correlation(*pair) * 10 for pair in ((a, b), (a, c), (b, c))]


@pytest.mark.parametrize("case", PRINTED)
def test_printed_correlations(case, saved):
    path = saved(PRINTED[case])
    model = ep.read_model(path, "correlation")
    assert (model.names, correlations(model)) == (NAMES, [5, 1, 6])
    with pytest.raises(ep.Error, match="--kind"):
        ep.read_model(path)


R = np.array([[1, 0.5, 0.1], [0.5, 1, 0.6], [0.1, 0.6, 1]])


@pytest.mark.parametrize("text", [str(R), repr(R)])
def test_as_numpy_prints_them(text, saved):
    assert correlations(ep.read_model(saved(text), "correlation")) == [5, 1, 6]


@pytest.mark.parametrize("names", [range(12), [f"item{i}" for i in range(12)]])
def test_as_pandas_wraps_them(names, saved):
    frame = pd.DataFrame(np.eye(12) * 0.75 + 0.25, names, names)
    model = ep.read_model(saved(frame.to_string(line_width=40)), "correlation")
    assert list(model.names) == list(names)
    assert model.correlation(names[0], names[11]) == Fraction(1, 4)


def test_the_dots_of_a_sparse_matrix_are_zeros(saved):
    text = '3 x 3 sparse Matrix of class "dsCMatrix"\n  a b c\na . 0.3 .\nb 0.3 . 0.2\nc . 0.2 .\n'
    assert ep.read_model(saved(text)).graph == ep.read_graph("a--b--c")


def test_variables_are_chosen_from_correlations_but_not_from_precisions(saved):
    path = saved(PRINTED["lavaan"])
    model = ep.read_model(path, "correlation", ignore=["sleep_quality"])
    assert (model.names, model.correlation("calm", "focus") * 10) == (("calm", "focus"), 1)
    with pytest.raises(ep.Error, match="condition on it"):
        ep.read_model(path, "precision", columns=["calm", "focus"])
