"""What the attributes of an edge say of its weight and its direction."""

from fractions import Fraction

import networkx as nx
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

NODES = 'node [ id 0 label "a" ] node [ id 1 label "b" ] node [ id 2 label "directed c" ]'


@pytest.fixture(params=["gml", "graphml", "edgelist", "dot"])
def written(request, tmp_path):
    """A file of one edge with these attributes."""

    def written(**attributes):
        path = tmp_path / f"network.{request.param}"
        if request.param == "dot":
            pairs = (f'{key}="{value}"' for key, value in attributes.items())
            path.write_text(f"graph {{ a -- b [{', '.join(pairs)}] }}")
        else:
            getattr(nx, f"write_{request.param}")(nx.Graph([("a", "b", attributes)]), path)
        return path

    return written


def test_partial_correlations_come_before_other_weights(written):
    with pytest.warns(ep.Notice, match="'pcor'.*skipped.*'weight'"):
        model = ep.read_model(written(weight=0.2, pcor=-0.2))
    assert model.partial_correlation("a", "b") == Fraction(-1, 5)


@pytest.mark.parametrize("other", [{"sign": -1}, {"sign": "-"}, {"color": "red"}, {"p": 0.01}])
def test_weights_beside_signs_or_numbers_must_be_named(other, written):
    file = written(weight=0.2, **other)
    with pytest.raises(ep.Error, match="--weight"):
        ep.read_model(file)
    assert ep.read_model(file, weight="weight").partial_correlation("a", "b") == Fraction(1, 5)


def test_a_graph_reports_the_numbers_that_it_does_not_use(written):
    with pytest.warns(ep.Notice, match="skipped the numbers.*'weight'"):
        assert ep.read_graph(written(weight=0.2, note="x")) == ep.read_graph("a--b")


@pytest.mark.parametrize(
    ("start", "arrow", "line"),
    [
        ("graph [", "directed 1", ""),
        ("graph [ directed 1", "graphics [ width 2 ]", "directed 0"),
        ("graph [ directed 1", 'graphics [ arrow "last" ]', 'graphics [ arrow "none" ]'),
        (
            'Creator "yFiles"\ngraph [ directed 1',
            'graphics [ targetArrow "standard" ]',
            'graphics [ fill "#000000" ]',
        ),
    ],
)
def test_each_edge_of_gml_has_its_own_direction(start, arrow, line, saved):
    text = f"{start} {NODES} edge [ source 1 target 0 {arrow} ] edge [ source 1 target 2 {line} ] ]"
    assert ep.read_graph(saved(text)) == ep.read_graph("b -> a, b -- directed c")


def test_an_id_of_gml_in_two_spellings(saved):
    text = "graph [ node [ id 1.0 ] node [ id 2 ] edge [ source 2 target 1 ] ]"
    assert len(ep.read_graph(saved(text)).lines) == 1


@pytest.mark.parametrize(("mark", "edge"), [("none", "a--b"), ("standard", "a<-b")])
def test_graphml_as_yed_draws_it(mark, edge, saved):
    text = (
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" '
        'xmlns:y="http://www.yworks.com/xml/graphml">'
        '<key for="edge" id="d" yfiles.type="edgegraphics"/><graph edgedefault="directed">'
        '<node id="a"/><node id="b"/><edge source="a" target="b"><data key="d"><y:PolyLineEdge>'
        f'<y:Arrows source="{mark}" target="none"/></y:PolyLineEdge></data></edge>'
        "</graph></graphml>"
    )
    assert ep.read_graph(saved(text)) == ep.read_graph(edge)


@pytest.mark.parametrize("hidden", ["style=invis", "color=transparent", 'color="#ff000000"'])
def test_an_invisible_edge_is_reported(hidden, saved):
    file = saved(f'digraph {{ a -> b [color="#ff0000"]; a -> c [{hidden}] }}')
    with pytest.warns(ep.Notice, match="1 invisible edge"):
        assert ep.read_graph(file) == ep.read_graph("a->b, c")


@pytest.mark.parametrize("style", ["color=blue", "penwidth=1", "penwidth=2.5, fontsize=9"])
def test_a_style_that_holds_no_signs_leaves_the_weights_plain(style, saved):
    text = f"graph {{ a -- b [weight=0.25, {style}]; b -- c [weight=0.5, {style}] }}"
    assert ep.read_model(saved(text)).partial_correlation("b", "c") == 0.5


def test_a_comment_in_dot_is_no_code(saved):
    text = '// DiagrammeR::grViz("model.dot")\ndigraph { a -> b [label="x"] }\n'
    assert ep.read_graph(saved(text)) == ep.read_graph("a->b")


def test_a_default_for_all_elements(saved):
    text = (
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
        '<key id="w" for="all" attr.name="weight" attr.type="double"><default>0.25</default></key>'
        '<graph edgedefault="undirected"><node id="a"/><node id="b"/><edge source="a" target="b"/>'
        "</graph></graphml>"
    )
    assert ep.read_model(saved(text, "all.graphml")).partial_correlation("a", "b") == 0.25
