"""Formulas in n, against the definitions on graphs larger than any that found them."""

from dataclasses import replace
from fractions import Fraction as F
from itertools import product
from random import Random

import pytest
import sympy
from sympy import Rational

import exactpaths as ep
from exactpaths.formulas import closed_forms, families
from exactpaths.formulas.recurrences import shortest
from exactpaths.instances.families import family
from exactpaths.language import Evaluator, parse_term
from exactpaths.matrices.arithmetic import FlintArithmetic

n, r = sympy.symbols("n r")
FAMILIES = list(families.FAMILIES)
PROVED = [
    "Sigma[0, 1]",
    "corr(Sigma)[1, 3] - 1",
    "weight([0, 1], corr(Sigma)) * size(V - {2})",
    "IF({0, 2}, ~{0, 1, 2}, inflated(Sigma))",
    "phi([1, 0]) + det(inflated(Sigma))",
    "partial(given(Sigma, {2})[{0, 1, 4}])[1, 4]",
    "sum(abs(Sigma[0, v]) for v in {1, 2} if adjacent(0, v))",
    "K[0, 2] / given(K, ~{0, 1})[0, 0]",
]
OTHERS = [
    ("star", "det(corr(Sigma))", True),
    ("complete", "det(corr(given(Sigma, {1})))", True),
    ("cycle", "det(corr(Sigma))", True),
    ("cycle", "sum(Sigma[v, v] for v in V)", True),
    ("star", "sum(corr(Sigma)[u, v] for u in V for v in V - {2} if u != v)", True),
    ("complete", "prod(Sigma[1, v] for v in V)", True),
    ("path", "sum(weight(pi) for pi in paths(0, 2))", True),
    ("path", "sum(Sigma[v, v] for v in V) / size(V)", False),
    ("cycle", "sum(Sigma[0, v] for v in V)", False),
    ("cycle", "sum(weight(pi, corr(Sigma)) for pi in paths(0, 2))", False),
    ("cycle", "sum(weight(pi) for pi in paths(0, 2) if size(P) <= 3)", False),
    ("path", "(-1)**size(V) * det(K)", False),
]


def direct(name, size, value, term):
    graph, arithmetic = family(name, size), FlintArithmetic()
    K = [
        [arithmetic.entry(F(u == v) - value * (graph.masks[u] >> v & 1)) for v in range(size)]
        for u in range(size)
    ]
    return sympy.sympify(Evaluator(arithmetic, graph, K).value(parse_term(term), {}), strict=True)


def close(a, b, digits=40):
    return abs((a - b).evalf(60)) <= abs(b.evalf()) * 10**-digits


@pytest.mark.parametrize(("name", "term", "proved"), [*product(FAMILIES, PROVED, [True]), *OTHERS])
def test_the_formula_holds_from_the_least_n_and_far_beyond(name, term, proved):
    formula = ep.derive(f"{name}:n", term)
    assert formula.proved == proved
    assert formula.expression.free_symbols <= {n, r}
    for size in (formula.least_n, formula.least_n + 1, formula.confirmed_to + 6):
        # At r = t/(1 + t²) with a rational t, the closed form is computed exactly.
        for t in (F(1, 31), F(-1, 7)):
            value = t / (1 + t * t)
            assert close(formula.subs({"n": size, "r": value}), direct(name, size, value, term))


@pytest.mark.parametrize("name", FAMILIES)
def test_the_recurrences_give_the_term(name):
    term, value, size = "corr(Sigma)[0, 2] * IF({1})", Rational(-1, 9), 20
    formula, known = ep.derive(f"{name}:n", term), {}
    for sequence in formula.recurrences:
        for k in range(min(sequence.initial), size + 1):
            step = sequence.initial.get(k, sequence.equation.rhs.subs(n, k))
            known[sequence.function(k)] = step.xreplace(known).subs(r, value)
    found = formula.in_sequences.subs(n, size).xreplace(known).subs(r, value)
    assert close(found, direct(name, size, F(-1, 9), term))


@pytest.mark.parametrize("name", FAMILIES)
def test_the_order_bound_holds_for_any_minor(name):
    rng = Random(0)
    members = families.Members(name, parse_term("K[0, 3]"))
    for count in (0, 1, 2, 2, 3, 3, 4):
        rows, columns = (sum(1 << v for v in rng.sample(range(4), count)) | 16 for _ in "RC")
        values = [members.minor_at(size, rows, columns) for size in range(5, 17)]
        assert len(shortest(values)) <= families.FAMILIES[name].order


@pytest.mark.parametrize("name", ["path", "cycle", "complete"])
def test_the_interval_for_every_n_is_where_the_intervals_close_in(name):
    low, high = map(Rational, families.FAMILIES[name].always)
    interval = ep.Model.symbolic(f"{name}:24", "equal").definite_region().interval
    assert 0 <= low - interval.start.evalf() < 0.05 and 0 <= interval.end.evalf() - high < 0.05


def test_shortest_recurrences():
    assert shortest([F(k) for k in (0, 1, 1, 2, 3, 5)]) == [1, 1]
    assert shortest([F(k * k) for k in range(8)]) == [3, -3, 1]
    assert shortest([F(k) for k in (7, 1, 2, 4, 8)]) == [2, 0]
    assert shortest([F(0)] * 4) == []


@pytest.mark.parametrize(
    ("graph", "term", "least"),
    [
        ("cycle:n", "Sigma[0, 1]", 3),
        ("cycle:n", "K[0, 2]", 4),
        ("cycle:n", "partial(Sigma)[0, 4]", 6),
        ("path:n", "det(K)", 1),
        ("star:n", "Sigma[3, 4]", 5),
    ],
)
def test_the_least_n(graph, term, least):
    assert ep.derive(graph, term).least_n == least


@pytest.mark.parametrize(
    ("graph", "term", "size"),
    [
        ("cycle:n", "Sigma[0, 1]", 200),
        ("path:n", "corr(Sigma)[1, 3] - abs(Sigma[0, 1])", 200),
        ("path:n", "sum(Sigma[v, v] for v in V) / size(V)", 10**9),
        ("complete:n", "IF({0, 1})", 10**9),
        ("complete:n", "size(V) * corr(Sigma)[0, 1]", 10**9),
    ],
)
def test_the_limit_is_approached(graph, term, size):
    formula = ep.derive(graph, term)
    assert not formula.limit.has(n)
    far = formula.expression.evalf(30, subs={n: size, r: Rational(-3, 10)})
    assert close(far, formula.limit.subs(r, Rational(-3, 10)), 7)


@pytest.mark.parametrize(
    ("graph", "term"),
    [
        ("star:n", "Sigma[0, 1]"),
        ("path:n", "det(Sigma)"),
        ("cycle:n", "size(V)"),
        ("path:n", "(-1)**size(V)"),
    ],
)
def test_no_limit_is_claimed_where_there_is_none(graph, term):
    assert ep.derive(graph, term).limit is None


def test_a_sign_that_only_large_graphs_fix_is_not_used_on_small_ones():
    assert ep.derive("complete:n", "abs(1 + 5 * K[0, 1])").subs({"r": "0.4"}) == 1
    # The loop shows 1 − 2r > 0, but only from three vertices on.
    term = "0 * sum(det(K[{0, 1, v}]) for v in V) + abs(1 + 2 * K[0, 1])"
    formula = ep.derive("complete:n", term)
    assert (formula.expression, formula.least_n) == (1 - 2 * r, 3)


def test_a_pattern_that_ends_is_never_called_proved():
    formula = ep.derive("path:n", "sum(1 for v in V if size(V) > 40)")
    assert not formula.proved and "Not proved" in str(formula)


@pytest.mark.parametrize(
    ("graph", "term", "entries", "cause"),
    [
        ("cycle:n", "Sigma[0, 1]", "generic", "equal entries"),
        ("grid:n", "Sigma[0, 1]", None, "no family"),
        ("cycle:n", "Sigma['a', 1]", None, "'a' is none"),
        ("cycle:n", "weight([0, 4])", None, "no edge"),
        ("path:n", "det(corr(Sigma))", None, "No linear recurrence"),
        ("path:n", "1 / K[0, 2]", None, "division by zero"),
        ("path:n", "sum(1 for v in {0} if size(V) == 40)", None, "not known"),
        ("path:n", "1 / (1 + corr(Sigma)[0, 1])", None, "sum of roots"),
    ],
)
def test_refusals(graph, term, entries, cause):
    with pytest.raises(ep.Error, match=cause):
        ep.derive(graph, term, entries)


def test_the_largest_vertex():
    most = families.LARGEST_VERTEX.most
    assert ep.derive("path:n", f"Sigma[0, {most}]").least_n == most + 1
    with pytest.raises(ep.TooLarge):
        ep.derive("path:n", f"Sigma[0, {most + 1}]")


@pytest.mark.parametrize(("name", "size"), [("TERMS", 6), ("BASES", 1)])
def test_limits(name, size, monkeypatch):
    limit = getattr(closed_forms, name)
    monkeypatch.setattr(closed_forms, name, replace(limit, most=size))
    assert ep.derive("complete:n", "det(K)").proved
    monkeypatch.setattr(closed_forms, name, replace(limit, most=size - 1))
    with pytest.raises(ep.TooLarge, match=limit.what):
        ep.derive("complete:n", "det(K)")


@pytest.mark.parametrize("name", families.FAMILIES)
@pytest.mark.parametrize("size", [4, 5])
def test_values_are_refused_exactly_where_k_is_not_definite(name, size):
    in_n, fixed = ep.derive(f"{name}:n", "K[0, 1]"), ep.derive(f"{name}:{size}", "K[0, 1]", "equal")
    for value in (Rational(k, 24) for k in range(-25, 26)):
        if value in fixed.region.interval and not (in_n.in_t and abs(2 * value) >= 1):
            assert in_n.subs({"n": size, "r": value}) == fixed.subs("r", value) == -value
            continue
        with pytest.raises(ep.Error):
            in_n.subs({"n": size, "r": value})
        if value not in fixed.region.interval:
            with pytest.raises(ep.Error, match="not positive definite"):
                fixed.subs("r", value)


@pytest.mark.parametrize(
    ("values", "message"),
    [({"n": 2}, "from 3 on"), ({"n": "5.5"}, "whole n"), ({"r": "0.5"}, "-1/2 < r < 1/2")],
)
def test_values_outside_the_claim_are_refused(values, message):
    with pytest.raises(ep.Error, match=message):
        ep.derive("cycle:n", "Sigma[0, 1]").subs(values)
