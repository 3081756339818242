from random import Random

import networkx as nx
import pytest

from exactpaths.errors import Error, TooLarge
from exactpaths.instances.graphs import (
    EVERY_GRAPH,
    GRAPH_KINDS,
    automorphisms,
    every_graph,
    random_graph,
    regular,
)

PROPERTIES = {
    "tree": nx.is_tree,
    "cycle": lambda G: nx.is_isomorphic(G, nx.cycle_graph(len(G))),
    "chordal": lambda G: nx.is_chordal(G) and nx.is_connected(G),
    "regular": nx.is_regular,
    "complete": lambda G: nx.density(G) == 1,
    "disconnected": lambda G: not nx.is_connected(G),
}


@pytest.mark.parametrize("kind", PROPERTIES)
def test_a_graph_is_of_its_kind(kind):
    rng = Random(0)
    for size in [*range(2, 12)] * 4:
        assert PROPERTIES[kind](random_graph(size, rng, kind).to_networkx())


@pytest.mark.parametrize("kind", GRAPH_KINDS)
def test_the_seed_fixes_the_graph(kind):
    for size in (1, 2, 9):
        one, other = (random_graph(size, Random(5), kind) for _ in range(2))
        assert (one.vertices, one.lines) == (tuple(range(size)), other.lines)


def test_regular_graphs_vary_and_impossible_ones_are_refused():
    graphs = [regular(10, 3, Random(seed)).to_networkx() for seed in range(12)]
    assert {degree for G in graphs for _, degree in G.degree} == {3}
    assert len({sum(nx.triangles(G).values()) for G in graphs}) > 1
    with pytest.raises(Error, match="No graph on 5 vertices"):
        regular(5, 3, Random(0))


@pytest.mark.parametrize("size", range(1, 7))
def test_every_graph_matches_the_atlas(size):
    def degrees(G):
        return sorted(degree for _, degree in G.degree)

    left = [(degrees(G), G) for G in nx.graph_atlas_g() if len(G) == size]
    for G in (graph.to_networkx() for graph in every_graph(size)):
        left.remove(next((d, H) for d, H in left if d == degrees(G) and nx.is_isomorphic(G, H)))
    assert not left


def test_every_graph_has_a_limit():
    assert len(every_graph(EVERY_GRAPH.most)) == 1044  # OEIS A000088
    with pytest.raises(TooLarge):
        every_graph(EVERY_GRAPH.most + 1)


def test_automorphisms_match_networkx():
    for graph in every_graph(5):
        G = graph.to_networkx()
        maps = nx.isomorphism.GraphMatcher(G, G).isomorphisms_iter()
        found = automorphisms(graph)
        assert found[0] == [0, 1, 2, 3, 4]
        assert sorted(found) == sorted([image[v] for v in range(5)] for image in maps)
