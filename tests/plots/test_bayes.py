import pytest
from matplotlib.collections import LineCollection

import exactpaths as ep


def test_arcs_point_down_and_widen_with_strength():
    consensus = ep.learn(ep.read_data("examples/indicators.csv"), 20).consensus
    (axes,) = ep.plots.dag(consensus).axes
    heights = {text.get_text(): text.get_position()[1] for text in axes.texts}
    assert heights.keys() == set(consensus.dag.vertices)
    assert all(heights[u] > heights[v] for u, v in consensus.arcs)
    lines, tips = axes.collections
    assert isinstance(lines, LineCollection) and len(tips.get_paths()) == len(consensus.arcs)
    strengths = [consensus.strengths[arc].strength for arc in consensus.dag.arrows]
    drawn = sorted(set(zip(strengths, lines.get_linewidths(), strict=True)))
    assert [width for _, width in drawn] == sorted({width for _, width in drawn})


def test_a_network_without_arcs_and_with_awkward_names(tmp_path):
    network = ep.BayesianNetwork(ep.Graph(vertices=[r"$\bad{$", "<b>"]), {})
    ep.plots.save(ep.plots.dag(network), tmp_path / "net.svg")
    assert "&lt;b&gt;" in (tmp_path / "net.svg").read_text()
    with pytest.raises(ep.Error, match="neither"):
        ep.plots.dag("a->b")
