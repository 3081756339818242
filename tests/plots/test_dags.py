import math

import networkx as nx
import pytest
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.legend import Legend

import exactpaths as ep
from exactpaths.graphs import as_graph
from exactpaths.plots.drawing import BLUE, VERMILION


def drawn_arcs(axes):
    """The width and colour of each line, by the labels that are nearest to its ends."""

    def nearest(point):
        return min(axes.texts, key=lambda text: math.dist(text.get_position(), point)).get_text()

    lines, arcs = axes.collections[0], {}
    for points, width, colour in zip(
        lines.get_segments(), lines.get_linewidths(), lines.get_colors(), strict=True
    ):
        ends = nearest(points[0]), nearest(points[-1])
        arcs[ends] = arcs[ends[::-1]] = width, to_hex(colour).upper()
    return arcs


def test_arcs_point_down_and_widen_with_strength():
    consensus = ep.learn(ep.read_data("examples/indicators.csv"), 20).consensus
    (axes,) = ep.plots.dag(consensus).axes
    heights = {text.get_text(): text.get_position()[1] for text in axes.texts}
    assert heights.keys() == set(consensus.dag.vertices)
    assert all(heights[u] > heights[v] for u, v in consensus.arcs)
    lines, tips = axes.collections
    assert isinstance(lines, LineCollection) and len(tips.get_paths()) == len(consensus.arcs)
    arcs = drawn_arcs(axes)
    drawn = sorted({(consensus.strengths[arc].strength, arcs[arc][0]) for arc in consensus.arcs})
    assert [width for _, width in drawn] == sorted({width for _, width in drawn})
    hollow = sum(tuple(colour) == (1, 1, 1, 1) for colour in tips.get_facecolors())
    assert 0 < hollow == sum(consensus.strengths[arc].direction < 0.75 for arc in consensus.arcs)


def test_arcs_show_the_sign_and_the_standardised_size():
    # The variance of b is 10, so the small coefficient out of it counts for more than a's.
    slopes = {("a", "b"): 3, ("b", "c"): "-1/2", ("a", "d"): "3/4"}
    (axes,) = ep.plots.dag(ep.BayesianNetwork("[a][b|a][c|b][d|a]", slopes)).axes
    arcs = drawn_arcs(axes)
    assert [arcs[arc][1] for arc in slopes] == [BLUE, VERMILION, BLUE]
    assert arcs["a", "b"][0] > arcs["b", "c"][0] > arcs["a", "d"][0]
    legend = [text.get_text() for each in axes.findobj(Legend) for text in each.get_texts()]
    assert legend == ["standardised coefficient 0.95", "standardised coefficient −0.85"]


@pytest.mark.parametrize(("dag", "uncertain"), [("[a][b|a][c|b]", 2), ("[a][c][b|a:c]", 0)])
def test_only_learned_arcs_that_an_equivalent_dag_reverses_are_hollow(dag, uncertain):
    truth = ep.BayesianNetwork(dag, dict.fromkeys(as_graph(dag).arrows, 1))
    learned = ep.learn(truth.sample(2000), search="optimal")
    for network, expected in [(learned, uncertain), (truth, 0)]:
        _, tips = ep.plots.dag(network).axes[0].collections
        assert [tuple(colour) for colour in tips.get_facecolors()].count((1, 1, 1, 1)) == expected


@pytest.mark.parametrize("share", [0.1, 0.45, 1])
def test_a_dense_dag_is_not_one_column(share):
    arcs = [(u, v) for u, v in nx.gnp_random_graph(27, share, seed=1).edges]
    network = ep.BayesianNetwork(ep.Graph(arrows=arcs), dict.fromkeys(arcs, "1/9"))
    (axes,) = ep.plots.dag(network).axes
    across = [text.get_position()[0] / axes.get_xlim()[1] for text in axes.texts]
    assert len({int(5 * place) for place in across}) >= 4


def test_a_network_without_arcs_and_with_awkward_names(tmp_path):
    network = ep.BayesianNetwork(ep.Graph(vertices=[r"$\bad{$", "<b>"]), {})
    ep.plots.save(ep.plots.dag(network), tmp_path / "net.svg")
    assert "&lt;b&gt;" in (tmp_path / "net.svg").read_text()
    with pytest.raises(ep.Error, match="neither"):
        ep.plots.dag("a->b")


def test_standardised_coefficients_at_scales_beyond_doubles():
    network = ep.BayesianNetwork("[a][b|a]", {("a", "b"): "3e400"}, {"a": "1e-400", "b": "16e400"})
    (legend,) = ep.plots.dag(network).findobj(Legend)
    assert legend.get_texts()[0].get_text() == "standardised coefficient 0.6"
