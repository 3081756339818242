"""Until `learn` calls `read_arcs`."""

from pathlib import Path

from exactpaths.files.graphs import read_arcs
from exactpaths.files.networks import Edge, Network


def edges_in(path: Path, weighted: bool) -> Network:
    return Network([], [Edge(str(u), str(v)) for u, v in read_arcs(path)])
