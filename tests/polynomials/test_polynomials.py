"""Rational functions, their minors, signs and roots, against plain rationals and SymPy."""

import operator
from dataclasses import replace
from math import prod
from random import Random

import pytest
import sympy
from flint import fmpq, fmpq_mat

import exactpaths as ep
from exactpaths.graphs.paths import mask_of
from exactpaths.language import Evaluator, parse_term
from exactpaths.matrices.symbols import Symbols
from exactpaths.polynomials import (
    Minors,
    PolynomialArithmetic,
    Radical,
    RationalFunction,
    Region,
    UnknownSign,
    determinants,
    factors,
    guards,
    radicals,
    variables,
)

x, y, z = variables(3)
ONE = RationalFunction.of(1)
POINT = [fmpq(3, 7), fmpq(-11, 5), fmpq(13, 2)]


@pytest.mark.parametrize("seed", range(30))
def test_arithmetic_agrees_with_rationals(seed):
    rng = Random(seed)
    pool = [*zip((x, y, z), POINT, strict=True), (ONE * 2, fmpq(2)), (ONE / -3, fmpq(-1, 3))]
    for _ in range(14):
        (f, a), (g, b) = rng.choices(pool, k=2)
        op = rng.choice([operator.add, operator.sub, operator.mul] + [operator.truediv] * bool(b))
        pool.append((op(f, g), op(a, b)))
    for function, value in pool:
        assert function(POINT) == function.factored()(POINT) == value
        assert bool(function) == bool(value)


def test_factoring_cancels():
    quotient = ((x * x - y * y) / (x + y)).factored()
    assert quotient.powers == (x - y).powers and quotient == x - y
    assert ((x * x - 1) / (x - 1) / (x + 1)).constant == 1
    assert (x / y).constant is None
    long = (2**80 * x + y) * (x + y) + 1 - 1
    assert len(long.powers) == 1 and len(long.factored().powers) == 2


@pytest.mark.parametrize("other", [y + z + 2, x + z, x * x - z, (x + y + z + 1) ** 4 + x * y])
def test_the_shortcut_never_calls_a_product_irreducible(other):
    long = (x + y + z + 1) ** 4 + x * y
    multiplied_out = ONE.of((long * other).numerator())
    assert multiplied_out.factored().powers == (long.factored() * other.factored()).powers


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("most_sets", [0, 5_000], ids=["elimination", "cofactors"])
def test_minors(seed, most_sets, monkeypatch):
    monkeypatch.setattr(determinants, "MOST_SETS", most_sets)
    rng = Random(seed)
    size, density = rng.randint(1, 7), rng.uniform(0.2, 0.9)
    pool = [x, -y, z, ONE, ONE / 2, x + 1, 1 / x + 1 / y, z / (x + 1)][: rng.randint(1, 8)]
    rows = [
        {v: rng.choice(pool) for v in range(size) if rng.random() < density} for _ in range(size)
    ]
    minor = Minors(rows)
    for count in range(size + 1):
        R, C = (sorted(rng.sample(range(size), count)) for _ in "RC")
        numbers = [[rows[u][v](POINT) if v in rows[u] else 0 for v in C] for u in R]
        assert minor(mask_of(R), mask_of(C))(POINT) == fmpq_mat(numbers).det()


def test_signs_follow_from_products_and_assumptions():
    region = Region(signs={2: -1})
    region.add_positive((x + y) * (x - y))
    region.add_positive((y - x) * x)
    assert region.sign((x + y) / x) == region.sign((x + y) / x, strict=True) == -1
    assert region.sign(x) is region.sign(x + y) is region.sign(z + 1) is None
    assert region.sign(z - y * y, strict=True) == -1
    assert (region.sign(y * y), region.sign(y * y, strict=True)) == (1, None)
    assert region.sign(x - x, strict=True) == 0


def test_an_interior_point_gives_the_sign_of_each_factor():
    region = Region(interior={0: 0})
    region.add_positive((1 - x * x) * y * y)
    assert (region.sign(x - 1), region.sign(x + 1), region.sign(y)) == (-1, 1, None)


@pytest.mark.parametrize("seed", range(20))
def test_radicals_agree_with_exact_numbers(seed):
    rng, region, symbols = Random(seed), Region(), Symbols(sympy.symbols("x y z"))
    at = {s: sympy.Rational(str(value)) for s, value in zip(symbols.atoms, POINT, strict=True)}
    radicands = [ONE, 2 * x, -y / z, 8 * x * y * y, (x + y) / y, 1 / (y * y)]
    pool = [
        (
            Radical.of(region, y + k, p),
            ep.Exact(str((y + k)(POINT))) * ep.Exact(str(p(POINT))).sqrt(),
        )
        for k, p in enumerate(radicands)
    ]
    for _ in range(4):
        (f, a), (g, b) = rng.sample(pool, 2)
        op = rng.choice([operator.add, operator.mul] + [operator.truediv] * (len(g.terms) < 3))
        pool.append((op(f, g), op(a, b)))
    for number, value in pool:
        assert float(symbols.expression(number).xreplace(at)) == pytest.approx(float(value), 1e-12)


def test_like_roots_merge():
    region = Region(signs={0: 1})
    assert not Radical.of(region, ONE, 8 * x**3) - Radical.of(region, 2 * x, 2 * x)
    assert Radical.of(region, ONE, y * y) - Radical.of(region, y)


@pytest.mark.parametrize(
    ("term", "vanishes"),
    [
        ("corr(Sigma)[0, 2] - sum(weight(pi, corr(Sigma)) for pi in paths(0, 2))", True),
        ("weight([0, 1]) - weight([0, 1], given(Sigma, {2})) * IF({0, 1})", True),
        ("given(K, {1})[0, 2] - inv(Sigma[{0, 2}])[0, 2]", True),
        ("sign(IF({0})) - 1", True),
        ("Sigma[0, 1] - weight([0, 1])", False),
    ],
)
def test_the_definitions_run_on_polynomials(term, vanishes):
    assert (not triangle().value(parse_term(term), {})) == vanishes


def triangle():
    a, b, c, d, e, f = variables(6)
    graph = ep.Graph([(0, 1), (1, 2), (0, 2)])
    return Evaluator(PolynomialArithmetic(), graph, [[a, d, e], [d, b, f], [e, f, c]])


def test_a_sign_that_may_be_zero_is_not_known():
    with pytest.raises(UnknownSign):
        triangle().value(parse_term("sign(K[0, 1]**2)"), {})


def generic(size):
    entries = iter(variables(size * size))
    rows = [{v: next(entries) for v in range(size)} for _ in range(size)]
    return Minors(rows)((1 << size) - 1, (1 << size) - 1)


def unlike_roots():
    return sum((Radical.of(Region(), ONE, x + k) for k in range(5)), Radical(Region(), []))


@pytest.mark.parametrize(
    ("module", "name", "size", "job"),
    [
        (determinants, "TERMS", 120, lambda: generic(5)),
        (determinants, "SYMBOLS", 600, lambda: generic(5)),
        (guards, "MEGABYTES", 1, lambda: (x + y + z + 1) ** 55 + 1),
        (guards, "PRODUCTS", 80, lambda: (x + y + z + 1) ** 3 + 1),
        (factors, "REDUCIBLE_TERMS", 4, lambda: ((x + 1) * (y + 1) + 1 - 1).factored()),
        (radicals, "ROOTS", 5, unlike_roots),
    ],
)
def test_limits(module, name, size, job, monkeypatch):
    limit = getattr(module, name)
    monkeypatch.setattr(module, name, replace(limit, most=size))
    assert job()
    monkeypatch.setattr(module, name, replace(limit, most=size - 1))
    with pytest.raises(ep.TooLarge, match=limit.what):
        job()


@pytest.mark.parametrize(
    "job",
    [
        lambda: generic(12),
        lambda: sum(variables(40)) ** 20 + 1,
        lambda: (x + 10**19_000) ** 1000 + 1,
        lambda: prod(sum(part) ** 5 for part in (variables(60)[:30], variables(60)[30:])) + 1,
    ],
)
def test_what_would_exhaust_memory_is_refused(job):
    with pytest.raises(ep.TooLarge, match="estimated"):
        job()
