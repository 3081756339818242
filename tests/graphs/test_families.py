import pytest

import exactpaths as ep
from exactpaths.graphs import as_graph, families


def test_brackets_hold_a_model_string_unless_edges_join_them():
    assert as_graph("[a][b|a]") == ep.Graph(arrows=[("a", "b")])
    assert as_graph("[red] → [blue]") == ep.Graph(arrows=[("[red]", "[blue]")])


@pytest.mark.parametrize(
    ("largest", "size", "refused"),
    [("path:18", 18, "path:19"), ("complete:8", 8, "complete:9"), ("grid:3x4", 12, "grid:1x13")],
)
def test_the_limit_on_a_family(largest, size, refused, monkeypatch):
    monkeypatch.setattr(families, "FAMILY_SIZE", ep.errors.Limit("size", 36))
    assert len(as_graph(largest).vertices) == size
    with pytest.raises(ep.TooLarge):
        as_graph(refused)
