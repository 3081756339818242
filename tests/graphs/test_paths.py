from itertools import pairwise

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from exactpaths import strategies
from exactpaths.graphs.paths import ball, blocks, crossings, mask_of, simple_paths

graphs = strategies.graphs(max_vertices=8)


@given(graphs, st.none() | st.integers(0, 5))
def test_simple_paths_come_in_order(graph, max_edges):
    expected = sorted(map(tuple, nx.all_simple_paths(graph.to_networkx(), 1, 0, max_edges)))
    assert list(simple_paths(graph.masks, 1, 0, max_edges=max_edges)) == expected


@given(graphs, st.integers(0, 4))
def test_balls(graph, radius):
    assert ball(graph.masks, 1, radius) == mask_of(nx.ego_graph(graph.to_networkx(), 0, radius))


@given(graphs)
def test_blocks(graph):
    network = graph.to_networkx()
    component = network.subgraph(nx.node_connected_component(network, 0))
    expected = sorted(map(mask_of, nx.biconnected_components(component)))
    assert sorted(block for _, block in blocks(graph.masks, 0)) == expected


@given(graphs)
def test_crossed_blocks_hold_exactly_the_vertices_of_the_paths(graph):
    paths = list(nx.all_simple_paths(graph.to_networkx(), 0, 1))
    crossed = crossings(graph.masks, 0, 1)
    covered = 0
    for *_, block in crossed:
        covered |= block
    assert covered == mask_of(v for path in paths for v in path)
    for path in paths:
        unavoidable = [v for v in path if all(v in other for other in paths)]
        assert [(a, b) for a, b, _ in crossed] == list(pairwise(unavoidable))
