"""Formulas on DAGs and chain graphs, against covariances built from the structural equations."""

from fractions import Fraction as F
from random import Random

import pytest
import sympy
from sympy import Matrix, Rational

import exactpaths as ep
from exactpaths.graphs import as_graph
from exactpaths.language import Arithmetic, Evaluator, parse_term

DAG = "u->x, u->y, z->x, x->m, m->y, x->y, x->c, y->c"
CHAIN = "z->x, u->y, x--m, m--y, y->c, x->c"
TERMS = [
    'slope("y", "x", {"z", "c"})',
    'cor("z", "u", "c")',
    'r2("y", {"x", "m", "z"})',
    'var("m", ~{"m"}) * det(K)',
    'cov("z", "y") / cov("z", "x")',
    'sum(cov(v, "y") for v in ancestors("m") | parents("c"))',
    'IF({"x", "u"})',
]
ON_A_DAG = [
    'slope("y", "x", "u") - effect("x", "y")',
    'coefficient("x", "y") + effect("z", "c") + effect("c", "z")',
    'sum(weight(tau) for tau in treks("m", "c"))',
]


def by_definition(graph, values, term, on):
    """In each component Q·X + L·(its parents) is noise with the covariance Q."""
    names, size = graph.vertices, len(graph.vertices)
    Q, L = sympy.diag(*(1 / values[f"v_{v}"] for v in names)), sympy.zeros(size)
    for line in graph.lines:
        i, j = graph.positions(line)
        Q[i, j] = Q[j, i] = values["k_{}_{}".format(*line)]
    for u, v in graph.arrows:
        L[graph.position(v), graph.position(u)] = -values[f"b_{u}_{v}"] / values[f"v_{v}"]
    K = Matrix((Q + L).T * Q.inv() * (Q + L)).tolist()
    evaluator = Evaluator(Arithmetic(), graph, [[F(x.p, x.q) for x in row] for row in K])
    return float(evaluator.value(parse_term(term, on), {}))


@pytest.mark.parametrize(
    ("graph", "on", "term"),
    [*((DAG, "dag", x) for x in TERMS + ON_A_DAG), *((CHAIN, "chain", x) for x in TERMS)],
)
def test_terms(graph, on, term):
    formula, random = ep.derive(graph, term), Random(term)
    ranges = {"v": (50, 150), "b": (-300, 300), "k": (-30, 30)}
    values = {
        str(x): Rational(random.randint(*ranges[str(x)[0]]) or 1, 100)
        for x in formula.model.symbols
    }
    expected = by_definition(as_graph(graph), values, term, on)
    assert float(formula.subs(values)) == pytest.approx(expected, rel=1e-12)


def test_an_instrument_amplifies_bias():
    formula = ep.derive("u->x, u->y, z->x, x->y", "slope(y, x, z) - effect(x, y)")
    assert str(formula) == "b_u_x*b_u_y*v_u/(v_x + b_u_x**2*v_u)"
    assert str(formula.region) == "always"


def test_a_network_keeps_its_own_symbols():
    a = sympy.Symbol("a")
    network = ep.BayesianNetwork("x->m, m->y", {("x", "m"): a, ("m", "y"): 2 * a})
    assert ep.derive(network, "effect(x, y) + var(m)").expression == 1 + 3 * a**2


def test_a_covariance_splits_by_trek():
    formula = ep.derive("u->x, u->y, x->y", "cov(x, y)")
    weights = [trek.weight for trek in formula.by_paths()]
    assert len(weights) == 2 and sympy.expand(sum(weights) - formula.expression) == 0


@pytest.mark.parametrize(
    ("graph", "term", "options", "cause"),
    [
        (DAG, "var(x)", {"entries": "equal"}, "path coefficients"),
        (DAG, "var(x)", {"minors": True}, "undirected"),
        (CHAIN, "effect(z, x)", {}, "effect"),
        ("x--y", "effect(x, y)", {}, "effect"),
    ],
)
def test_refusals(graph, term, options, cause):
    with pytest.raises(ep.Error, match=cause):
        ep.derive(graph, term, **options)
