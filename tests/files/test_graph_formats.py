"""Graphs as dagitty, Graphviz, Tetrad, igraph, bnlearn, pcalg and causal-learn write them."""

from fractions import Fraction

import networkx as nx
import pytest

import exactpaths as ep
from exactpaths import files

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

COLLIDER = ep.Graph(arrows=[("a", "c"), ("b", "c")])
CHAIN = ep.Graph([("a", "b")], [("b", "c"), ("d", "c")])
NODES = '<node id="a"/><node id="b"/><node id="c"/><node id="d"/>'


def graphml(graphs, keys=""):
    return f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{keys}{graphs}</graphml>'


WRITTEN = {
    "dagitty": ('dag {\nbb="0,0,1,1"\na [exposure,pos="0.2,0.2"]\na -> c\nb -> c\n}', COLLIDER),
    "dagitty on one line": ("dag { a -> c ; c <- b }", COLLIDER),
    "dagitty groups": ("pdag { a -- b  c <- {b d} }", CHAIN),
    "Graphviz": (
        '// made up\nstrict digraph G { rankdir=LR; node [shape=box]; a:n -> "b" [dir=none];\n'
        "subgraph cluster_0 { label=<<b>x</b>>; edge [dir=back]; c -> b } d -> c [weight=0];\n"
        "a -> d [style=invis] }",
        CHAIN,
    ),
    "DOT from igraph": (
        "/* igraph */\ndigraph {\n0 [ name=a ];\n1 [ name=b ];\n2 [ name=c ];\n0 -> 2;\n1 -> 2;\n}",
        COLLIDER,
    ),
    "DOT from causal-learn": (
        "digraph { 0 [label=a]; 1 [label=b]; 2 [label=c]; 3 [label=d];\n"
        "edge [dir=both, arrowtail=none]; 0 -> 1 [arrowhead=none]; 1 -> 2; 3 -> 2 }",
        CHAIN,
    ),
    "Tetrad": (
        "Graph Nodes:\na;b;c;(d)\n\nGraph Edges:\n1. a --- b\n2. b --> c dd nl\n"
        "3. d --> c [d --> c]:0.9;[no edge]:0.1;\n\nGraph Attributes:\nBIC: -10.3\n",
        CHAIN,
    ),
    "Tetrad's triples": (
        "Graph Nodes:\na,b,c\n\nGraph Edges:\n1. a --> c\n2. b --> c\n\n"
        "Ambiguous triples (i.e. list of triples for which there is ambiguous data):\n<a, c, b>",
        COLLIDER,
    ),
    "DiagrammeR": ("DiagrammeR::grViz(\"\ndigraph { 'a' -> c; b -> c }\", height = 9)", COLLIDER),
    "Quarto": ("```{dot}\n//| label: fig-dag\ndigraph { a -> c; b -> c }\n```\n", COLLIDER),
    "Tetrad's edges alone": ("1. a --> c\n2. b --> c\n", COLLIDER),
    "GML from igraph": (
        'Creator "igraph"\nVersion 1\ngraph\n[\n directed 1\n node [ id 0 name "a" ]\n'
        ' node [ id 1 name "b" ]\n node [ id 2 name "c" ]\n edge [ source 0 target 2 ]\n'
        " edge [ source 1 target 2 ]\n]\n",
        COLLIDER,
    ),
    "GraphML with a default kind": (
        graphml(
            f'<graph edgedefault="directed">{NODES}<edge source="a" target="b"/>'
            + "".join(
                f'<edge source="{v}" target="c"><data key="k">arrow</data></edge>' for v in "bd"
            )
            + "</graph>",
            '<key id="k" for="edge" attr.name="kind" attr.type="string">'
            "<default>line</default></key>",
        ),
        CHAIN,
    ),
    "mixed GraphML": (
        graphml(
            f'<graph edgedefault="directed">{NODES}<edge source="a" target="b" directed="false"/>'
            '<edge source="b" target="c"/><edge source="d" target="c"/></graph>'
        ),
        CHAIN,
    ),
    "bnlearn's model string": ('[1] "[a][b][c|a:b]"\n', COLLIDER),
    "causes and effects": ("cause,effect\na,c\nb,c\n", COLLIDER),
    "a column of arrows": ("ID,Variable 1,Dependency,Variable 2\n1,a,->,c\n2,c,<-,b\n", COLLIDER),
    "a title": ("My graph\na -> c\nb -> c\n", COLLIDER),
    "causal-learn's marks": (",a,b,c,d\na,0,-1,0,0\nb,-1,0,-1,0\nc,0,1,0,1\nd,0,0,-1,0\n", CHAIN),
    "pcalg's marks": (",a,b,c,d\na,0,3,0,0\nb,3,0,2,0\nc,0,3,0,3\nd,0,0,2,0\n", CHAIN),
    "pcalg's printed CPDAG": (
        "Adjacency Matrix 'amat' (3 x 3) of type ‘cpdag’:\n  a b c\na . . .\nb . . .\nc 1 1 .\n",
        COLLIDER,
    ),
}


@pytest.mark.parametrize("case", WRITTEN)
def test_graphs(case, saved):
    text, graph = WRITTEN[case]
    assert ep.read_graph(saved(text, "graph.txt")) == graph


@pytest.mark.parametrize(
    "text",
    [
        '"from","to"\n"a","b"\n"b","a"\n"b","c"\n"d","c"\n',
        '     from to\n[1,] "a"  "b"\n[2,] "b"  "a"\n[3,] "b"  "c"\n[4,] "d"  "c"\n',
    ],
)
def test_bnlearn_lists_a_line_both_ways(text, saved):
    assert ep.read_graph(saved(text), directed=True) == CHAIN
    assert sorted(map("".join, files.read_arcs(saved(text)))) == ["ab", "ba", "bc", "dc"]


def test_typed_text(saved):
    assert ep.read_graph("dag { a -> c <- b }") == ep.read_graph("{a b} -> c") == COLLIDER
    assert ep.read_graph(saved("0 0 -1\n0 0 -1\n1 1 0\n")).separated([0], [1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dag { x <-> y }", "'x' <-> 'y'"),
        ("digraph { x -> y [dir=both] }", "'x' <-> 'y'"),
        ("digraph { x -> y [dir=both, arrowtail=odot] }", "'x' o-> 'y'"),
        ("pag { x @-> y }", "'x' @-> 'y'"),
        ("mag { x -- y }", "selection"),
        ("Graph Nodes:\nx;y\n\nGraph Edges:\n1. x o-o y\n", "'x' o-o 'y'"),
        ("Graph Nodes:\nx;y\n\nGraph Edges:\n1. x --> z\n", "no edge between"),
        ("0,2,0\n1,0,1\n0,2,0\n", "neither a line nor an arrow"),
        ("0 1 0\n1 0 -1\n0 1 0\n", "<->"),
        ("0 2 0\n2 0 2\n0 2 0\n", "pcalg's mark.*--undirected"),
        ("0 1 0\n0 0 100\n0 100 0\n", "ggm's code.*--undirected"),
        ("dagitty('dag { a -> b }')\ndagitty('dag { b -> a }')", "several graphs"),
        ("a b d\nb c\nc d\nd\n", "adjacency list"),
        ("a: b d\nb: c\nc: d\n", "adjacency list"),
        ("a b\nb -> c\n", "line 1 lacks an end"),
        ("from,to,strength,direction\na,b,0.9,0.5\na,c,0,0\n", r"averaged.network\(x\)\)\.$"),
        (graphml('<graph><node id="a"><graph><node id="b"/></graph></node></graph>'), "nests"),
        (graphml('<graph><node id="a"/></graph>' * 2), "holds 2 graphs"),
        ("age,score\n20,3.5\n30,4.5\n41,1.5\n", "a row and a column for each vertex"),
        ("*Vertices 2\n*Arcs\n1 2\n", "Pajek"),
    ],
)
def test_refusals(text, cause, saved):
    with pytest.raises(ep.Error, match=cause):
        ep.read_graph(saved(text, "graph.txt"))


@pytest.mark.parametrize("name", ["cycle5", "absent.dot", "folder/absent"])
def test_a_word_is_no_graph(name):
    with pytest.raises(ep.Error, match=r"not a graph|No such file"):
        ep.read_graph(name)


def test_weights_in_gml(saved):
    text = "\n".join(nx.generate_gml(nx.Graph([("a", "b", {"weight": 0.3})])))
    for written in ("0.3", "3e-01"):
        model = ep.read_model(saved(text.replace("0.3", written), "network.gml"))
        assert model.partial_correlation("a", "b") == Fraction(3, 10)


@pytest.mark.parametrize("header", ["", "variable,group\n", "My groups\nNode,Community\n"])
def test_groups_and_layouts(header, saved):
    assert files.read_groups(saved(header + "a,one\nb,2\n")) == {"a": "one", "b": "2"}
    assert files.read_layout(saved('"","V1","V2"\n"a",0.5,1\n')) == {"a": (0.5, 1)}
    assert files.read_groups(saved("group,size,variable\none,3,a\n")) == {"a": "one"}
    with pytest.raises(ep.Error, match="two rows for 'a'"):
        files.read_groups(saved(header + "a,one\na,two\n"))


def test_an_adjacency_list_of_networkx_is_named(tmp_path):
    nx.write_adjlist(nx.DiGraph([("a", "c"), ("b", "c")]), tmp_path / "graph.txt")
    with pytest.raises(ep.Error, match="is an adjacency list of NetworkX"):
        ep.read_graph(tmp_path / "graph.txt")
