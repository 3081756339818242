"""Every method of `Model` against the definitions, and against the witnesses of the errata."""

from fractions import Fraction as F
from itertools import combinations, product
from random import Random

import networkx
import numpy
import pytest
import sympy

import exactpaths as ep
from exactpaths.instances.graphs import random_graph
from exactpaths.instances.matrices import random_precision
from exactpaths.language import Arithmetic, Evaluator, parse_term

MATRICES = {"covariance": "{}", "correlation": "corr({})", "inflated": "inflated({})"}
PAIR = [[2, -1], [-1, 2]]
TRI = [[2, 1, 1], [1, 2, 1], [1, 1, 2]]


def model(K):
    return ep.Model.from_precision(K)


def of_edges(size, edges):
    """K = I − R."""
    K = [[F(u == v) for v in range(size)] for u in range(size)]
    for (u, v), r in edges.items():
        K[u][v] = K[v][u] = -r
    return model(K)


class Case:
    """A random model, whose `term`s come from the definitions."""

    def __init__(self, seed):
        self.rng = rng = Random(seed)
        K = random_precision(random_graph(rng.randint(3, 6), rng), rng)
        self.K, self.model = K, model(K)
        self.V = list(range(len(K)))
        self.evaluator = Evaluator(
            Arithmetic(), self.model.graph, K, [F(v + 1, 2) * (-1) ** v for v in self.V]
        )
        self.delta = dict(enumerate(self.evaluator.delta))
        self.network = self.model.graph.to_networkx()
        every = [p for x, y in combinations(self.V, 2) for p in self.between(x, y)]
        self.paths = rng.sample(every, min(4, len(every)))

    def between(self, x, y):
        return list(networkx.all_simple_paths(self.network, x, y))

    def term(self, text):
        return self.evaluator.value(parse_term(text), {})

    def some(self, without=()):
        return {v for v in self.V if v not in without and self.rng.random() < 0.5}


def written(vertices):
    return f"{{{', '.join(map(str, vertices))}}}"


@pytest.fixture(params=range(30))
def case(request):
    return Case(request.param)


def test_matrices(case):
    m = case.model
    for method, matrix in [
        (m.precision, "K"),
        (m.covariance, "Sigma"),
        (m.correlation, "corr(Sigma)"),
        (m.inflated_correlation, "inv(corr(K))"),
        (m.partial_correlation, "partial(Sigma)"),
    ]:
        whole = method()
        for x, y in product(case.V, repeat=2):
            assert method(x, y) == whole[x, y] == whole[x][y] == case.term(f"{matrix}[{x}, {y}]")


def test_conditioning_and_marginalising(case):
    m, (x, y) = case.model, case.rng.sample(case.V, 2)
    B = case.some(without=[x, y])
    A = [y, x, *B]
    given = f"given(Sigma, {written(B)})"
    assert (
        m.given(B).covariance(x, y)
        == m.partial_covariance(x, y, B)
        == case.term(f"{given}[{x}, {y}]")
    )
    assert m.given(B).correlation(x, y) == case.term(f"corr({given})[{x}, {y}]")
    assert m.partial_covariance(x, y) == case.term(f"given(Sigma, ~{{{x}, {y}}})[{x}, {y}]")
    assert m.partial_covariance(x, x) == case.term(f"1 / K[{x}, {x}]")
    marginal = m.marginal(A)
    assert marginal.names == tuple(A)
    for u, v in product(A, repeat=2):
        assert marginal.precision(u, v) == case.term(f"inv(Sigma[{written(A)}])[{u}, {v}]")
        assert marginal.covariance(u, v) == m.covariance(u, v)
    edges = {frozenset(pair) for pair in combinations(A, 2) if marginal.precision(*pair)}
    assert set(map(frozenset, marginal.graph.lines)) == edges


def test_inflation_factors(case):
    m, A = case.model, case.some()
    B = case.some(without=A)
    assert m.inflation_factor(A) == case.term(f"IF({written(A)})")
    assert m.inflation_factor(A, on=B) == case.term(f"IF({written(A)}, {written(B)})")
    blocks = [A, B, set(case.V) - A - B]
    marginal = " * ".join(f"det(Sigma[{written(block)}])" for block in blocks)
    residual = " * ".join(f"det(given(Sigma, ~{written(block)}))" for block in blocks)
    assert m.partition_inflation_factor(blocks) == case.term(f"{marginal} / det(Sigma)")
    assert m.partition_inflation_factor(blocks, True) == case.term(f"det(Sigma) / ({residual})")
    assert m.marginal_collinearity() == case.term("1 / det(corr(Sigma))")
    assert m.residual_collinearity() == case.term("det(inflated(Sigma))")


def test_weights_and_their_factors(case):
    m = case.model
    for path, (measure, matrix) in product(case.paths, MATRICES.items()):
        P, B = written(path), case.some(without=path)
        weight = case.term(f"weight({path}, {matrix.format('Sigma')})")
        partial = case.term(f"weight({path}, {matrix.format(f'given(Sigma, ~{P})')})")
        assert m.weight(path, measure) == m.weight(path[::-1], measure) == weight
        assert m.partial_weight(path, measure) == partial
        assert m.partial_weight(path, measure, given=B) == case.term(
            f"weight({path}, {matrix.format(f'given(Sigma, {written(B)})')})"
        )
        assert m.factors(path, measure) == (
            partial,
            case.term(f"IF({P})"),
            weight / partial / case.term(f"IF({P})"),
        )
        assert measure == "correlation" or m.factors(path, measure).endpoint_factor == 1
        scaled = case.term(f"weight({path}, scaled({matrix.format('Sigma')}))")
        assert m.weight(path, measure, case.delta) == scaled


def test_phi_and_the_bound(case):
    m = case.model
    for path, (measure, matrix) in product(case.paths, MATRICES.items()):
        x, y, M = path[0], path[-1], f"scaled({matrix.format('Sigma')})"
        bound = case.term(f"det(inflated(Sigma)) / sqrt(inv({M})[{x}, {x}] * inv({M})[{y}, {y}])")
        assert m.weight_bound(x, y, measure, case.delta) == bound
        assert abs(m.weight(path, measure, case.delta)) < bound
        assert m.phi(path) == case.term(f"phi({path})")


def test_chordless_and_unique_paths(case):
    for path in case.paths:
        inside = case.network.subgraph(path).number_of_edges()
        assert case.model.is_chordless(path) == (inside == len(path) - 1)
        assert case.model.is_unique(path) == (len(case.between(path[0], path[-1])) == 1)


def test_edges(case):
    m = case.model
    assert [(edge.x, edge.y) for edge in m.edges()] == list(m.graph.lines)
    for x, y, partial_correlation, nipc in m.edges():
        pair, rho = f"{{{x}, {y}}}", f"partial(Sigma)[{x}, {y}]"
        assert partial_correlation == case.term(rho)
        assert nipc == m.nipc(x, y) == case.term(f"{rho} / (1 - {rho}**2) * IF({pair})")
        assert m.networked_partial_correlation(x, y) == case.term(f"{rho} * IF({pair})")
        assert m.networked_partial_covariance(x, y) == case.term(
            f"given(Sigma, ~{pair})[{x}, {y}] * IF({pair})"
        )


def test_signs(case):
    m, K, lines = case.model, case.K, case.model.graph.lines

    def suits(signs):
        return all(signs[u] * signs[v] * K[u][v] < 0 for u, v in lines)

    assert m.is_mtp2() == suits([1] * len(K))
    found = m.signed_mtp2()
    assert bool(found) == any(map(suits, product([1, -1], repeat=len(K))))
    if found:
        assert suits(found.signs) and found.frustrated_cycle is None
    else:
        cycle = found.frustrated_cycle
        entries = [K[u][v] for u, v in zip(cycle, cycle[1:] + cycle[:1], strict=True)]
        assert len(set(cycle)) == len(cycle) > 2 and all(entries)
        assert sum(entry > 0 for entry in entries) % 2


def test_betweenness(case):
    totals = dict.fromkeys(case.V, 0)
    for x, y in combinations(case.V, 2):
        sizes = [(p, abs(case.evaluator.K.inv.weight(p))) for p in case.between(x, y)]
        whole = sum(size for _, size in sizes) or 1
        shares = {
            v: sum(s for p, s in sizes if v in p) / ep.Exact(whole) for v in set(case.V) - {x, y}
        }
        assert dict(case.model.pair_betweenness(x, y)) == shares
        totals = {v: total + shares.get(v, 0) for v, total in totals.items()}
    assert dict(case.model.betweenness()) == totals


def test_a_scaling_of_mixed_signs_turns_the_weight_against_phi():
    m, delta = model(PAIR), {0: 1, 1: -1}
    assert m.weight([0, 1], delta=delta) == F(-1, 3)
    assert m.weight_bound(0, 1, delta=delta) == F(2, 3)
    assert m.phi([0, 1]) == F(1, 2)


def test_witnesses_on_the_triangle():
    m = model(TRI)
    assert m.inflated_correlation(0, 1) == F(-1, 2)
    assert m.marginal([0, 1]).inflated_correlation(0, 1) == F(-3, 8)
    assert m.networked_partial_correlation(0, 1) == F(-3, 4)
    assert m.weight([0, 1], "correlation") == F(-2, 3)
    assert (m.partial_weight([0, 1]), m.weight([0, 1])) == (F(-1, 3), F(-1, 2))
    assert m.inflation_factor([0, 1]) == F(3, 2)
    assert (m.weight([0, 2, 1]), m.covariance(0, 1)) == (F(1, 4), F(-1, 4))
    assert m.given([2]).correlation(0, 1) == F(-1, 2)
    assert set(m.betweenness().values()) == {F(1, 3)}
    assert set(m.betweenness().normalised.values()) == {None}


def test_other_witnesses():
    assert model([[1, -1], [-1, 4]]).weight([0, 1]) == F(1, 3)
    assert model(PAIR).networked_partial_correlation(0, 1) == F(1, 2)
    assert model([[3, -2], [-2, 3]]).nipc(0, 1) == F(6, 5)
    assert model([[3, 2, 2], [2, 3, 2], [2, 2, 3]]).weight([0, 1], "correlation") == F(-6, 5)
    assert model([[2, -1, 0], [-1, 2, -1], [0, -1, 2]]).correlation(0, 2) == F(1, 3)
    diagonal = model([[1, 0, 0], [0, 1, 0], [0, 0, 4]])
    assert (diagonal.weight_bound(0, 1), diagonal.weight_bound(0, 2)) == (1, F(1, 2))
    assert set(diagonal.betweenness().values()) == {0}
    weak = dict.fromkeys([(2, 3), (3, 4), (0, 4)], F(1, 10))
    assert of_edges(5, {(0, 1): F(3, 5), (1, 2): F(3, 5), **weak}).phi([0, 1, 2]) == F(891, 2500)


def test_phi_comes_near_its_bound_on_a_complete_graph():
    t, size = 99, 4
    m = model([[t + (u == v) for v in range(size)] for u in range(size)])
    assert abs(m.phi(range(size))) == F(t, 1 + t) ** (size - 1)


def test_no_scaling_makes_all_edge_weights_networked_partial_correlations():
    m = of_edges(4, {(0, 1): F(1, 2), **dict.fromkeys([(1, 2), (2, 3), (0, 3)], F(1, 4))})
    ratio = {e: m.networked_partial_correlation(*e) / m.weight(e) for e in m.graph.lines}
    assert {ratio[0, 1] * ratio[2, 3], ratio[1, 2] * ratio[0, 3]} == {F(45, 64), F(225, 256)}


def test_a_whole_matrix_converts():
    whole = ep.Model.from_precision(PAIR, names=["a", "b"]).covariance()
    assert whole == [[F(2, 3), F(1, 3)], [F(1, 3), F(2, 3)]]
    assert whole["a", "b"] == F(1, 3) and whole.shape == (2, 2)
    assert numpy.asarray(whole).tolist() == [[2 / 3, 1 / 3], [1 / 3, 2 / 3]]
    assert sympy.Matrix(whole) == sympy.Matrix(PAIR).inv()
    assert whole.to_pandas().loc["b", "a"] == 1 / 3


def test_partial_correlations_default_to_the_correlation_measure():
    m = ep.Model.from_partial_correlations([[0, "0.5"], ["0.5", 0]])
    assert m.weight([0, 1]) == m.given([]).weight([0, 1]) == F(1, 2)
    with pytest.warns(ep.Notice, match="no covariance scale"):
        assert m.weight([0, 1], "covariance") == F(2, 3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: m.covariance("soup", "beens"), "did you mean 'beans'"),
        (lambda m: m.covariance("soup"), "two variables"),
        (lambda m: m.covariance()["soup"], "two names"),
        (lambda m: m.covariance()["soup", "rice", "beans"], "two names"),
        (lambda m: m.weight(["soup", "rice"]), "no edge"),
        (lambda m: m.weight(["soup", "beans", "soup"]), "twice"),
        (lambda m: m.weight(["soup"]), "at least two"),
        (lambda m: m.weight("soup"), "collection"),
        (lambda m: m.weight(["soup", "beans"], "corelation"), "did you mean 'correlation'"),
        (lambda m: m.weight(["soup", "beans"], ["inflated"]), "no measure"),
        (lambda m: m.weight(["soup", "beans"], delta={"soup": 0}), "different from zero"),
        (lambda m: m.weight(["soup", "beans"], delta=[1, 2, 3]), "mapping"),
        (lambda m: m.weight_bound("soup", "soup"), "two different"),
        (lambda m: m.partial_weight(["soup", "beans"], given=["soup"]), "overlap"),
        (lambda m: m.partial_covariance("soup", "rice", ["rice"]), "overlap"),
        (lambda m: m.inflation_factor(["soup"], on=["soup"]), "overlap"),
        (lambda m: m.partition_inflation_factor([["soup"], ["rice"]]), "none has 'beans'"),
        (lambda m: m.partition_inflation_factor(3), "collections"),
        (lambda m: m.given(m.names), "leaves none"),
        (lambda m: m.marginal([]), "at least one"),
        (lambda m: m.nipc("soup", "rice"), "no edge"),
        (lambda m: m.subs({"r": 1}), "no symbols"),
        (lambda m: m.definite_region(), "no symbols"),
    ],
)
def test_refusals(call, cause):
    K = [[2, -1, 0], [-1, 2, -1], [0, -1, 2]]
    with pytest.raises(ep.Error, match=cause):
        call(ep.Model.from_precision(K, names=["soup", "beans", "rice"]))
