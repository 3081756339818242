"""DAGs and chain graphs in the engines. The single graph's evaluator is the reference."""

from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest

import exactpaths as ep
from exactpaths.budget import Budget
from exactpaths.engines.all_graphs import AtOnce, all_graphs
from exactpaths.engines.polynomial import exhaust, exhaustion
from exactpaths.engines.search import sample
from exactpaths.engines.work import without_matrix
from exactpaths.instances.chain_graphs import chain_graphs, levelled
from exactpaths.instances.matrices import random_parameters
from exactpaths.kernel import Rejected, certificate
from exactpaths.kernel.counterexample import check_counterexample
from exactpaths.language import Instance, Undefined, parse


@pytest.mark.parametrize("on", ["dag", "chain"])
def test_the_numbered_graphs_hold_every_graph(on):
    graphs = all_graphs(on, 4)
    numbered = {graphs.graph(number) for number in range(1 << graphs.bits)}
    for graph, _ in chain_graphs(4):
        order = graph.topological_order()
        lines, arrows = (
            [(order.index(u), order.index(v)) for u, v in edges]
            for edges in (graph.lines, graph.arrows)
        )
        assert (ep.Graph(lines, arrows, range(4)) in numbered) == (on == "chain" or not lines)


@pytest.mark.parametrize("on", ["dag", "chain"])
@pytest.mark.parametrize(
    "text",
    [
        "separated(x, y, A)",
        "separated(x | z, y, parents(y))",
        "ancestors(x) & descendants(z) <= neighbours(A) | children(y)",
        "distance(x, y) > size(A) or tree(G)",
        "any(separated(x, y, S) for S in subsets(~{x, y}) if size(S) != 1)",
        "sum(1 / size(parents(v)) for v in descendants(x) if connected(v, y)) > 1",
        "prod(2 for u, v in edges(G) if not arrow(u, v) and not arrow(v, u)) < 4",
    ],
)
def test_all_graphs_at_once_agree_with_each_alone(on, text):
    term, graphs, rng = parse(text, on=on).conclusion, all_graphs(on, 5), Random(text)
    for _ in range(6):
        x, y, z, w = rng.sample(range(5), 4)
        scope = {"x": x, "y": y, "z": z, "A": frozenset(rng.sample([z, w], rng.randint(0, 2)))}
        values = AtOnce(graphs, Budget()).values(term, scope, graphs.every)
        for number in rng.sample(range(1 << graphs.bits), 60):
            try:
                expected = [without_matrix(Budget(), graphs.graph(number)).value(term, scope)]
            except Undefined:
                expected = []
            assert [value for value, its in values.items() if its >> number & 1] == expected


def test_a_dag_means_what_a_bayesian_network_does():
    rng = Random(1)
    dag = levelled([(0, 1), (0, 2), (1, 2), (1, 3), (2, 4), (3, 4)], [0, 2, 1, 4, 3])
    rows = random_parameters(dag, rng, "both signs")
    slopes = {(u, v): -rows[v][u] / rows[v][v] for u, v in dag.arrows}
    network = ep.BayesianNetwork(dag, slopes, {v: 1 / rows[v][v] for v in range(5)})
    model = Instance.on(dag, rows, [Fraction(1)] * 5, {}).evaluator()

    def value(text, x, y):
        return model.value(parse(f"{text} > 0", on="dag").conclusion.args[0], {"x": x, "y": y})

    for x, y in pairwise([0, 4, 1, 3, 2, 0, 3]):
        assert value("cov(x, y)", x, y) == network.covariance(x, y)
        assert value("effect(x, y)", x, y) == network.total_effect(x, y)
        squares = sum(trek.weight**2 for trek in network.treks(x, y))
        assert value("sum(weight(tau)**2 for tau in treks(x, y))", x, y) == squares


@pytest.mark.parametrize(
    ("on", "text", "where", "size"),
    [
        ("dag", "slope(y, x, parents(x)) == effect(x, y)", None, 5),
        ("dag", "independent(x, y, C)", "separated(x, y, C)", 5),
        ("dag", "arrow(x, y)", "coefficient(x, y) != 0", 5),
        ("dag", "separated(x, y, parents(x)) or y in descendants(x)", None, 6),
        ("chain", "cov(x, y, C) == 0", "separated(x, y, C)", 4),
        ("chain", "not separated(x, y, C)", "adjacent(x, y)", 5),
    ],
)
def test_the_default_reach(on, text, where, size):
    reach = exhaust(parse(text, where, on))
    assert (reach.max_vertices, reach.counterexample) == (size, None)


FALSE = [
    ("dag", "separated(x, y, z)", "separated(x, y) and z not in descendants({x, y})", 5),
    ("dag", "K[x, y] == 0", "not adjacent(x, y)", 3),
    ("dag", "slope(y, x, C) == effect(x, y)", "C & descendants(x) == {} and arrow(x, y)", 3),
    ("dag", "effect(x, y) == coefficient(x, y)", "children(x) <= parents(y) | y", 3),
    ("chain", "K[x, y] == 0", "not adjacent(x, y) and children(x) & children(y) == {}", 4),
]


@pytest.mark.parametrize(("on", "text", "where", "size"), FALSE)
def test_exhaustion_stops_at_the_first_failure(on, text, where, size):
    statement = parse(text, where, on)
    assert check_counterexample(statement, exhaust(statement).counterexample.to_json()).size == size
    assert exhaust(statement, size - 1).counterexample is None


@pytest.mark.parametrize(("on", "text", "where", "size"), FALSE[:4])
def test_sampling_finds_a_smallest_counterexample_in_small_numbers(on, text, where, size):
    statement = parse(text, where, on)
    found = check_counterexample(statement, sample(statement).counterexample.to_json())
    assert found.size == size and all(abs(x) <= 3 for row in found.parameters for x in row)


def test_a_statement_that_depends_on_the_numbering_is_never_bounded():
    assert exhaust(parse("all(x != v for u, v in edges(G))", "size(V) == 1")).max_vertices is None
    assert exhaust(parse("prod(K[u, v]**0 for u, v in edges(G)) == 1"), 3).max_vertices == 3


def test_a_matrix_that_the_dag_cannot_give_is_rejected():
    statement = parse("cov(x, y) == 0", "parents(x) == parents(y) == {}", "dag")
    collider = Instance((), ((2, 0, 1), (0, 2, 1), (1, 1, 2)), (1, 1, 1), {"x": 0, "y": 1})
    data = {**collider.to_json(), "arrows": [[0, 2], [1, 2]]}
    with pytest.raises(Rejected, match="no model of the graph"):
        ep.Settlement.certified(certificate(statement, counterexample=data))


def test_the_largest_size_that_can_be_asked_for(both_sides):
    statement = parse("x != y", on="dag")
    both_sides(exhaustion.DIRECTED, 6, lambda: exhaustion.check_size(statement, 6))
