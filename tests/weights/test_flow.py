from collections import defaultdict
from itertools import pairwise
from random import Random

import networkx as nx
import pytest
import sympy

import exactpaths as ep
from benchmarks.networks import integer_precision


def by_listing(model, x, y, measure):
    """The definition: each path adds its weight to every step that it takes."""
    net = defaultdict(int)
    for term in model.decompose(x, y, measure):
        for u, v in pairwise(term.path):
            net[u, v] += term.weight
            net[v, u] -= term.weight
    return net


def random_model(seed, size=8, edges=12):
    graph = nx.gnm_random_graph(size, edges, seed=seed)
    return ep.Model.from_precision(integer_precision(graph, 1))


@pytest.mark.parametrize("measure", ["covariance", "correlation", "inflated"])
@pytest.mark.parametrize("seed", range(12))
def test_a_flow_is_the_net_weight_of_the_paths_that_cross_an_edge(seed, measure):
    model = random_model(seed, edges=7 + seed)
    flow, net = model.flow(0, 7, measure), by_listing(model, 0, 7, measure)
    assert {frozenset(edge[:2]) for edge in flow} == set(map(frozenset, net))
    assert all(edge.flow == net[edge.tail, edge.head] for edge in flow)
    assert all(flow.across(u, v) == net[u, v] == -flow.across(v, u) for u, v in model.graph.lines)
    assert all(edge.share * flow.total == edge.flow for edge in flow)
    assert sum(flow.first_steps.values()) == flow.total
    sizes = [abs(edge.flow) for edge in flow]
    assert sizes == sorted(sizes, reverse=True)
    assert all(edge.share >= 0 for edge in flow if edge.tail != 0 and edge.head != 7)


@pytest.mark.parametrize("seed", range(12))
def test_flows_between_groups_add_up_those_of_their_edges(seed):
    model, label = random_model(seed), {1: "a", 2: "a", 3: "b", 4: "b", 5: "b", 0: "a"}
    alone = {0: 0, 6: 6, 7: 7}
    expected = defaultdict(int)
    for (u, v), weight in by_listing(model, 0, 7, None).items():
        expected[(label | alone)[u], (label | alone)[v]] += weight
    found = model.flow(0, 7, groups=label).between_groups
    assert found == model.flow(0, 7, groups={"a": [1, 2, 0], "b": [3, 4, 5]}).between_groups
    assert all(edge.flow == expected[edge.tail, edge.head] for edge in found)
    listed = {frozenset(edge[:2]) for edge in found}
    assert not any(weight for pair, weight in expected.items() if frozenset(pair) not in listed)


def test_paths_that_cancel_have_flows_but_no_shares():
    K = [[4, -1, 0, -1], [-1, 4, -1, 0], [0, -1, 4, 1], [-1, 0, 1, 4]]
    flow = ep.Model.from_precision(K).flow(0, 2)
    assert flow.total == 0 and flow.first_steps[1] == -flow.first_steps[3] > 0
    assert {edge.share for edge in flow} == {None}


def test_variables_that_no_path_joins():
    flow = ep.Model.from_precision([[1, 0], [0, 1]]).flow(0, 1, groups={})
    assert (list(flow), flow.total, flow.between_groups) == ([], 0, [])
    assert "No path joins them." in str(flow)


def test_a_symbolic_flow():
    model = ep.Model.symbolic("cycle:4", "partial")
    net = by_listing(model, 0, 2, None)
    assert all(sympy.simplify(e.flow - net[e.tail, e.head]) == 0 for e in model.flow(0, 2))


def test_refusals():
    model = ep.read_model("diet-women")
    with pytest.raises(ep.Error, match="two groups"):
        model.flow("soup", "sauce", groups={"a": ["legumes"], "b": ["legumes"]})
    with pytest.raises(ep.Error, match="did you mean 'legumes'"):
        model.flow("soup", "sauce", groups={"legume": "a"})
    with pytest.raises(ep.Error, match="No edge"):
        model.flow("soup", "sauce").across("soup", "sauce")


@pytest.mark.parametrize("seed", range(4))
def test_flows_that_vanish_with_a_tetrad_are_those_of_the_definition(seed):
    random = Random(seed)
    loadings = sympy.Matrix(18, 2, lambda *_: random.choice([0, 0, 1, -1, 2]))
    loadings[0, 0] = loadings[1, 0] = 1
    Sigma = loadings * loadings.T + sympy.eye(18)
    K = Sigma.inv()
    flow = ep.Model.from_covariance(Sigma.tolist()).flow(0, 1, "covariance")
    for u, v, size in ((edge.tail, edge.head, edge.flow) for edge in flow):
        assert size == ep.Exact(str(-K[u, v] * Sigma.extract([0, 1], [u, v]).det()))
    assert any(edge.flow == 0 for edge in flow) and any(edge.flow != 0 for edge in flow)
