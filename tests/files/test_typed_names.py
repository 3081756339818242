"""In typed edges a name is plain or stands in quotes, and never swallows syntax."""

from fractions import Fraction

import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

COLLIDER = ep.Graph(arrows=[("age", "bp"), ("salt", "bp")])
PLAIN = (
    "cooked vegetables|IL-6|pm2.5|item 1.1|Größe|CD4+|Na/K|BMI (kg/m2)|R&D|X[1]|Crohn's disease|"
    "15.a.1|25(OH)D|C18:1|body fat %|Temp (°C)|आय|U.S. income|BMI..kg.m2.|Na+/K+ ATPase|HER2-"
)
DOUBTFUL = (
    "H3: y|(1) y|y .35***|y 0.35|y\tstrong|y   weak|y - Smith 2019|y % known|y?|y*|y.|y (+)|"
    "y (p < .05)|y & z|y and z|y+z|y:z|'y'|E. coli|y ~ z + w|y >= 65"
)


@pytest.mark.parametrize("name", PLAIN.split("|"))
def test_plain_names(name, saved):
    text, graph = f"a -> {name}\n{name} -> b\n", ep.Graph(arrows=[("a", name), (name, "b")])
    assert ep.read_graph(text) == ep.read_graph(saved(text)) == graph


@pytest.mark.parametrize("name", DOUBTFUL.split("|"))
def test_doubtful_names_are_refused(name, saved):
    with pytest.raises(ep.Error, match="double quotes"):
        ep.read_graph(saved(f"a -> b\nb -> {name}\n"))


@pytest.mark.parametrize("name", [*DOUBTFUL.split("|"), "y->z", "y → z; w", "y # 1 // 2", "{y}"])
def test_quotes_hold_any_name(name, saved):
    text, graph = f'"{name}" -> b\na -> "{name}"\n', ep.Graph(arrows=[("a", name), (name, "b")])
    assert ep.read_graph(text) == ep.read_graph(saved(text)) == graph
    assert ep.read_model(saved(f'"{name}" -- b: 0.3\n')).names == (name, "b")


@pytest.mark.parametrize(
    "text",
    [
        "H1: age -> bp\nH2a: salt -> bp\n",
        "Our hypotheses\nH1. age → bp\nH2. salt → bp\n",
        "H1\tage -> bp\nH2\tsalt -> bp\n",
        "(1) age -> bp\n(2) salt -> bp\n",
        "a) age -> bp\nb) salt -> bp\n",
        "age -> bp .35***\nsalt -> bp -.2*\n",
        "age -> bp (β = .35)\nsalt -> bp (β = 1.2)\n",
        "1. age --> bp dd nl\n2. salt --> bp pd pl\n",
        "bp <--- age\nsalt ---> bp\n",
        "bp\t<---\tage\nbp\t<---\tsalt\n",
        "“age” -> bp\nsalt -> “bp”\n",
    ],
)
def test_what_stands_around_an_edge(text, saved):
    assert ep.read_graph(saved(text)) == COLLIDER


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("H1: a -> b\nb -> c\n", "as one name"),
        ("1: a -> b\n1: b -> c\n2: a -> c\n", "as one name"),
        ("A. muciniphila -> x\nB. fragilis -> y\n", "as one name"),
        ("H1 a -> b\nH2 b -> c\n", "may begin with a label"),
        ("a -| b\nb -| c\n", "as one name"),
        ("a -> b\nSalt intake -| b\n", "as one name"),
        ("My model\na -> b?\nb -> c\n", "as one name"),
        ("a -> b 35%\nb -> c 20%\n", "with a remark"),
        ('a -> b\n"b -> c"\n', "Cannot read"),
        ("a -> item 1.1\na -> item 1.2\n", "may be a weight or end a name"),
        ("a -- b r=.30\nb -- c r=-.20\n", "the word before ="),
        ("a -- b: p = .03\n", "the word before ="),
        ("child,parent\nbp,age;salt\nstroke,bp\n", "one vertex or several"),
        ("node,parents\nbp,age+salt\nstroke,bp\n", "one vertex or several"),
        ('parent,children\nage,"bp, salt"\nbp,stroke\n', "one vertex or several"),
        ("1 age\n2 bp\n#\n1 2\n", "format that is not read"),
        ("# made up\nage 1\nbp {}\nbp 0\n", "adjacency list"),
    ],
)
def test_refusals(text, cause, saved):
    with pytest.raises(ep.Error, match=cause):
        ep.read_graph(saved(text))


def test_a_symbol_before_a_weight_is_its_heading(saved):
    file = saved("item 1.1 -- low mood: r = 0.3\nlow mood -- item 1.2: r = -.2*\n")
    with pytest.raises(ep.Error, match="headed 'r'"):
        ep.read_model(file)
    model = ep.read_model(file, kind="partial")
    assert model.partial_correlation("low mood", "item 1.2") == Fraction(-1, 5)


def test_a_printed_graph_is_read_back_whatever_its_names():
    graph = ep.Graph([("fruit and nuts", "E. coli")], [("Vit. D", "a, b?")], ["alone!"])
    assert ep.read_graph(str(graph)) == graph


@pytest.mark.parametrize("remarks", [("positive", "negative"), ("(H1)", "(H2)")])
def test_a_remark_on_every_edge_is_no_part_of_a_name(remarks, saved):
    with pytest.raises(ep.Error, match="may be a remark"):
        ep.read_graph(saved("stress -> sleep {}\npain -> sleep {}\n".format(*remarks)))
    quoted = 'stress -> "sleep {}"\npain -> "sleep {}"\n'.format(*remarks)
    assert len(ep.read_graph(saved(quoted)).vertices) == 4


def test_the_printed_edges_of_a_directed_graph_are_arrows(saved):
    arrows = [("a", "heart rate"), ("b, c", "heart rate")]
    assert ep.read_graph(saved(f"OutEdgeView({arrows})\n")) == ep.Graph(arrows=arrows)


def test_a_hyphen_joins_two_names_before_a_weight(saved):
    model = ep.read_model(saved("IL-6 - heart rate: -0.25\nheart rate - mood: .5**\n"))
    assert model.names == ("IL-6", "heart rate", "mood")
    assert model.partial_correlation("IL-6", "heart rate") == -0.25


@pytest.mark.parametrize("text", ["smoke-tar, tar-cancer", "0-1, 1-2", "a–b, c"])
def test_edges_with_one_dash_are_no_vertices(text):
    with pytest.raises(ep.Error, match="may be an edge or a name"):
        ep.read_graph(text)
    alone = ep.Graph(vertices=text.split(", "))
    assert ep.read_graph(str(alone)) == alone


def test_codes_with_a_dash_are_vertices():
    assert ep.read_graph("IL-6, IL-8").vertices == ("IL-6", "IL-8")
