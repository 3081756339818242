import networkx as nx
import pytest

import exactpaths as ep
from exactpaths.graphs import as_graph, families


def test_brackets_hold_a_model_string_unless_edges_join_them():
    assert as_graph("[a][b|a]") == ep.Graph(arrows=[("a", "b")])
    assert as_graph("[red] → [blue]") == ep.Graph(arrows=[("[red]", "[blue]")])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("path:5", nx.path_graph(5)),
        ("cycle:5", nx.cycle_graph(5)),
        ("star:5", nx.star_graph(4)),
        ("complete:5", nx.complete_graph(5)),
        ("wheel:6", nx.wheel_graph(6)),
        ("band:7:2", nx.power(nx.path_graph(7), 2)),
        ("band:3:9", nx.complete_graph(3)),
        ("grid:2x4", nx.convert_node_labels_to_integers(nx.grid_2d_graph(2, 4), 0, "sorted")),
        ("Bipartite: 2x3", nx.complete_bipartite_graph(2, 3)),
    ],
)
def test_families_are_numbered_as_in_networkx(name, expected):
    assert as_graph(name) == as_graph(expected)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("wheel:3", "smallest graph of this family is wheel:4"),
        ("grid:0x3", "grid:1x1"),
        ("band:5", "band:5:2"),
        ("band:n:2", "band:5:2"),
        ("band:5:n", "width of a band"),
        ("grid:mxn", "One side"),
        ("wheal:5", "did you mean 'wheel'"),
    ],
)
def test_refusals(name, cause):
    with pytest.raises(ep.Error, match=cause):
        as_graph(name)


@pytest.mark.parametrize(
    ("largest", "size", "refused"),
    [("path:18", 18, "path:19"), ("complete:8", 8, "complete:9"), ("grid:3x4", 12, "grid:1x19")],
)
def test_the_limit_on_a_family(largest, size, refused, monkeypatch):
    monkeypatch.setattr(families, "FAMILY_SIZE", ep.errors.Limit("size", 36))
    assert len(as_graph(largest).vertices) == size
    with pytest.raises(ep.TooLarge):
        as_graph(refused)
