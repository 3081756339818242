"""The keys and values of GML."""

import random
from fractions import Fraction

import networkx
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

NODES = 'node [ id 0 label "a" ] node [ id 1 label "b" ]'
NAMES = ["heart rate", "größe", "R&D", 'the "best"', "a [mg]", "# of falls", "睡眠", "x&notes", "7"]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("kind", [networkx.Graph, networkx.MultiGraph])
def test_a_model_that_networkx_wrote(tmp_path, kind, seed):
    draw, graph = random.Random(seed), kind()
    graph.add_nodes_from(draw.sample(NAMES, len(NAMES)), place=[1.5, {"z": 2}], more={"size": 3})
    pairs = {tuple(sorted(draw.sample(NAMES, 2))) for _ in range(8)}
    weights = {pair: f"{draw.choice('+-')}{draw.randint(1, 99)}e-{seed + 3}" for pair in pairs}
    graph.add_weighted_edges_from((*pair, float(text)) for pair, text in weights.items())
    networkx.write_gml(graph, tmp_path / "g.gml")
    model = ep.read_model(tmp_path / "g.gml")
    assert list(model.names) == list(graph)
    assert len(model.graph.lines) == len(weights)
    for pair, text in weights.items():
        assert model.partial_correlation(*pair) == Fraction(text)


def test_a_weight_keeps_every_digit(saved):
    digits = "0.123456789012345678901234567890123"
    path = saved(f"graph [ {NODES} edge [ source 0 target 1 weight {digits} ] ] # end", "g.gml")
    assert ep.read_model(path).partial_correlation("a", "b") == Fraction(digits)


def test_several_graphs(saved):
    path = saved(f"graph [ {NODES} ] graph [ directed 1 {NODES} edge [ source 1 target 0 ] ]")
    with pytest.raises(ep.Error, match="holds 2 graphs; choose one with --table"):
        ep.read_graph(path)
    assert str(ep.read_graph(path, table=2)) == "b->a"


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("edge [ source 0 ] ]", "has no target"),
        ("edge [ source 0 target 2 ] ]", "ends at no node"),
        ("edge [ source 0 target 1 target 0 ] ]", "ends at no node"),
        ("edge [ source 0 target 1 weight 0.1 weight 0.2 ] ]", "not a number"),
        ("edge [ source 0 target 1 weight 0.1 0.2 ] ]", "'0.2' is no key"),
        ("edge [ source 0 target 1 weight 0.1 ]", "ends before a bracket is closed"),
        ("edge 5 ]", "edge is not followed by brackets"),
        ("node [ id 1 ] ]", "same id"),
        ("] ]", "']' is no key"),
        ("a [ " * 60, "nested over 50 deep"),
    ],
)
def test_refusals(saved, rest, cause):
    with pytest.raises(ep.Error, match=cause):
        ep.read_model(saved(f"graph [ {NODES} {rest}", "g.gml"))


def test_ids_entities_and_a_decimal_zero(saved):
    nodes = 'node [ id "007" ] node [ id "x&notes;&amp;" ]'
    text = f'graph [ directed 0.0 {nodes} edge [ source "007" target "x&notes;&#38;" ] ]'
    assert ep.read_graph(saved(text, "g.gml")).lines == (("007", "x&notes;&"),)
