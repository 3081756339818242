"""Digits-first results are held to the exact code, which small models use."""

import copy
import math
import operator
import pickle
import random
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from flint import arb, ctx, fmpq, fmpq_mat

import exactpaths as ep
from benchmarks.networks import partial_correlations
from exactpaths.inputs import parts
from exactpaths.matrices import digits_first, enclosures, integer, products, rational
from exactpaths.matrices.balls import Balls, two_doubles
from exactpaths.matrices.batch import Batch
from exactpaths.matrices.deferred import Deferred
from exactpaths.matrices.entrywise import Entrywise
from exactpaths.matrices.rational import RationalMatrix, sparse_rows
from exactpaths.matrices.refinement import Refinement
from exactpaths.matrices.sparse_inverse import sparse_inverse
from exactpaths.paths import listing
from exactpaths.tables import export, to_json

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")


def balls_of(fractions):
    return Balls.of_pairs(*np.array([two_doubles(*x.as_integer_ratio()) for x in fractions]).T)


def ends(balls):
    for high, low, radius in zip(
        *map(np.ravel, (balls.high, balls.low, balls.radius)), strict=True
    ):
        if math.isfinite(high + low + radius):
            middle = Fraction(high) + Fraction(low)
            yield middle - Fraction(radius), middle + Fraction(radius)
        else:
            yield -math.inf, math.inf


def random_fractions(rng, spread):
    def one():
        size = Fraction(rng.getrandbits(120) + 1, rng.getrandbits(120) + 1)
        return rng.choice([-1, 1]) * size * Fraction(2) ** rng.randint(-spread, spread)

    return [one() for _ in range(300)]


@pytest.mark.parametrize("spread", [0, 60, 1100])
@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_balls_hold_the_true_result(operation, spread):
    rng = random.Random(spread)
    a, b = random_fractions(rng, spread), random_fractions(rng, spread)
    b[:50] = [x * (1 + Fraction(1, 2**k)) for k, x in enumerate(a[:50], 70)]
    with np.errstate(all="ignore"):
        once = operation(balls_of(a), balls_of(b))
        twice = operation(balls_of(b), once)
        root = (once * once).sqrt()
    true = list(map(operation, a, b))
    for found, exact in (once, true), (twice, map(operation, b, true)), (root, map(abs, true)):
        assert all(low <= x <= high for (low, high), x in zip(ends(found), exact, strict=True))
    if spread < 100:
        assert np.nanmedian(root.radius / root.high) < 1e-28


@pytest.mark.parametrize("digits", [1, 6, 17, 18])
def test_balls_round_correctly_or_not_at_all(digits):
    rng = random.Random(digits)
    ordinary = random_fractions(rng, 200)
    tie = [Fraction(2 * rng.randrange(10 ** (digits - 1), 10**digits) + 1, 2000) for _ in range(50)]
    tie += [Fraction(2 * rng.randrange(2**52, 2**53) + 1, 2**60) for _ in range(50)]
    hard = [*tie, Fraction(1), Fraction(1, 4), Fraction(10**digits - 1), Fraction(1, 1000)]
    values = ordinary + [
        x * (1 + Fraction(k, 10**e)) for x in hard for k in (-1, 0, 1) for e in (25, 40)
    ]
    balls = balls_of(values)
    doubles, (mantissas, exponents) = balls.doubles(), balls.decimals(digits)
    for x, double, mantissa, exponent in zip(values, doubles, mantissas, exponents, strict=True):
        assert math.isnan(double) or double == float(x)
        assert not mantissa or str(Decimal(f"{mantissa}e{exponent}")) == str(
            ep.Exact(x).decimal(digits)
        )
    assert np.isfinite(doubles[:300]).all() and (digits == 1 or mantissas[:300].all())


def conditioned(size, digits_lost, seed):
    """A dense matrix of fractions with wild scales, whose condition number is 10**digits_lost."""
    rng = np.random.default_rng(seed)
    Q = np.linalg.qr(rng.normal(size=(size, size))).Q
    Q = fmpq_mat([[fmpq(round(x * 10**6), 10**6) for x in row] for row in Q])
    spectrum = fmpq_mat(size, size)
    for v in range(size):
        spectrum[v, v] = fmpq(1, 10 ** (digits_lost * v // (size - 1)))
    rows = (Q * spectrum * Q.transpose()).tolist()
    scales = [fmpq(7, 3) ** int(k) for k in rng.integers(-60, 60, size)]
    return [[x * scales[u] * scales[v] for v, x in enumerate(row)] for u, row in enumerate(rows)]


@pytest.mark.parametrize("digits_lost", [1, 4, 8, 12, 15, 17, 30])
def test_an_enclosure_holds_the_inverse_however_nearly_singular(digits_lost, monkeypatch):
    rows, every = conditioned(18, digits_lost, seed=digits_lost), range(18)
    inverse = [x for row in fmpq_mat(rows).inv().tolist() for x in row]
    first = RationalMatrix(sparse_rows(rows)).enclosures[1].whole()
    for (low, high), x in zip(ends(first), inverse, strict=True):
        assert low <= Fraction(int(x.p), int(x.q)) <= high
    if digits_lost <= 8:
        assert np.median(first.radius / abs(first.high)) < 1e-27 * 10**digits_lost
    # By inversion; and where doubles allow it, by iteration with dense and with sparse products.
    for part, python_cost in (0, 8), (1e9, 8), (1e9, 0.5):
        monkeypatch.setattr(enclosures, "_ITERATED_PART", part)
        monkeypatch.setattr(enclosures, "_PYTHON_COST", python_cost)
        with ctx.workprec(256):
            found = RationalMatrix(sparse_rows(rows)).enclosures[1].block(every, every, 256)
        with ctx.workprec(2000):
            for ball, x in zip((ball for row in found for ball in row), inverse, strict=True):
                assert ball.contains(arb(x)) and ball.rel_accuracy_bits() > 60


@pytest.mark.parametrize("digits_lost", [1, 12, 30])
def test_an_enclosure_holds_a_schur_complement(digits_lost):
    rows, kept = conditioned(18, digits_lost, seed=0), [5, 0, *range(6, 18)]
    Sigma = fmpq_mat(rows).inv()
    exact = fmpq_mat([[Sigma[u, v] for v in kept] for u in kept]).inv().entries()
    found = RationalMatrix(sparse_rows(rows)).marginal(kept).enclosures[0]
    assert isinstance(found, enclosures.Complement)
    for (low, high), x in zip(ends(found.whole()), exact, strict=True):
        assert low <= Fraction(int(x.p), int(x.q)) <= high
    with ctx.workprec(256):
        balls = [ball for row in found.block(range(14), range(14), 256) for ball in row]
    with ctx.workprec(2000):
        for ball, x in zip(balls, exact, strict=True):
            assert ball.contains(arb(x)) and ball.rel_accuracy_bits() > 60


def falling_off(graph, seed, strength):
    """Weak edges of both signs between variables in unlike units; no entry is a double."""
    rng = random.Random(seed)
    units = [fmpq(7, 3) ** rng.randint(-30, 30) for _ in graph]
    rows = [[unit * unit * (u == v) for v in range(len(graph))] for u, unit in enumerate(units)]
    for u, v in nx.convert_node_labels_to_integers(graph).edges:
        r = fmpq(rng.choice([-1, 1]) * rng.randrange(10**17, 10**18), 10**18) * strength
        rows[u][v] = rows[v][u] = r * units[u] * units[v]
    return rows


@pytest.mark.parametrize("strength", [fmpq(1, 5), fmpq(1, 3000), fmpq(1, 10**30)])
@pytest.mark.parametrize(
    "graph", [nx.path_graph(30), nx.grid_2d_graph(3, 9), nx.circulant_graph(28, [1, 2])]
)
def test_an_enclosure_holds_tiny_entries_closely(graph, strength):
    rows = falling_off(graph, len(graph), strength)
    found = RationalMatrix(sparse_rows(rows)).enclosures[1].whole()
    for (low, high), x in zip(ends(found), fmpq_mat(rows).inv().entries(), strict=True):
        assert low <= Fraction(int(x.p), int(x.q)) <= high
    assert (found.radius < 1e-19 * abs(found.high))[abs(found.high) > 1e-230].all()


@pytest.mark.parametrize("digits_lost", [1, 6, 12, 15, 17])
def test_entrywise_bounds_hold_however_poor_the_first_inverse(digits_lost):
    rows = falling_off(nx.grid_2d_graph(3, 7), digits_lost, fmpq(1, 50))
    K = RationalMatrix(sparse_rows(rows)).enclosures[0].whole()
    first, rng = Refinement(K), np.random.default_rng(digits_lost)
    X = first.approximate * (1 + rng.normal(size=(21, 21)) * 10.0 ** (digits_lost - 17))
    found = Entrywise(K, first.scales, X).columns(np.arange(21))
    for (low, high), x in zip(ends(found), fmpq_mat(rows).inv().entries(), strict=True):
        assert low <= Fraction(int(x.p), int(x.q)) <= high
    assert np.isfinite(found.radius).all() or digits_lost > 12


def estimated_network(seed):
    return partial_correlations(nx.gnm_random_graph(9, 14, seed=seed))


def on_a_rounding_boundary():
    """Its covariance of 0 and 1 is half way between two doubles, that of 0 and 2 two decimals."""
    S = [[fmpq(u == v) * 3 + fmpq(1, 3 + u + v) for v in range(7)] for u in range(7)]
    S[0][1] = S[1][0] = fmpq(2**53 + 1, 2**55)
    S[0][2] = S[2][0] = fmpq(1234565, 10**7)
    S[0][3] = S[3][0] = fmpq(0)
    return ep.Model.from_precision(fmpq_mat(S).inv().tolist())


MODELS = {
    "sparse": lambda: ep.Model.from_partial_correlations(estimated_network(0)),
    "short decimals": lambda: ep.Model.from_partial_correlations(
        estimated_network(5).round(2).astype(str).tolist()
    ),
    "ties": lambda: ep.Model.from_partial_correlations(
        nx.to_numpy_array(nx.circular_ladder_graph(4)) / 4
    ),
    "zeros in the inverse": lambda: ep.Model.from_covariance(
        [[Fraction(1, 3) ** abs(u - v) for v in range(8)] for u in range(8)]
    ),
    "data": lambda: ep.Model.from_data(np.random.default_rng(0).normal(size=(20, 7))),
    "conditional": lambda: MODELS["data"]().given([6]),
    "marginal": lambda: MODELS["sparse"]().marginal([0, 1, 2, 3, 4, 5, 7]).given([7]),
    "nearly singular": lambda: ep.Model.from_precision(conditioned(6, 13, 0)),
    "singular to doubles": lambda: ep.Model.from_precision(conditioned(6, 25, 0)),
    "boundary": on_a_rounding_boundary,
    "underflow": lambda: ep.Model.from_partial_correlations(
        [["3e-200" if (u - v) % 7 in (1, 6) else 0 for v in range(7)] for u in range(7)]
    ),
}


def everything(model):
    results = [model.precision(), model.correlation(), model.partial_correlation(), model.edges()]
    results += [model.strongest_paths(8), model.pair_betweenness(0, 5, groups={"a": [1, 2]})]
    for measure in "correlation", "inflated":
        results += [model.decompose(0, 5, measure, top) for top in (3, None)]
        results.append(model.flow(0, 2, measure, groups={"a": [1, 3], "b": [4, 5]}))
    shown = [(r.to_text(), r.to_csv(), r.to_csv(40), r.to_pandas().to_dict()) for r in results]
    shown += [result.to_json() for result in results[4:7]]
    values = model.inflation_factor([0, 1], [2]), model.residual_collinearity()
    return [*shown, np.array(model.covariance()).tolist(), *map(float, values), model.graph]


@pytest.mark.parametrize("name", MODELS)
def test_no_result_changes(name, monkeypatch):
    exactly = MODELS[name]()
    assert not isinstance(exactly.covariance(0, 0), Deferred)
    expected = everything(exactly)
    monkeypatch.setattr(rational, "_QUICK_EXACTLY", 2)
    monkeypatch.setattr(listing, "_SHORT_BITS", 0)
    monkeypatch.setattr(digits_first, "_EXACT_RATIO", 0)
    model = MODELS[name]()
    assert isinstance(model.covariance(0, 0), Deferred)
    for found, wanted in zip(everything(model), expected, strict=True):
        assert found == wanted


@pytest.fixture
def no_exact_minors(monkeypatch):
    def refuse(*_):
        raise AssertionError("An exact minor was computed.")

    monkeypatch.setattr(integer.IntegerMatrix, "__init__", refuse)


@pytest.mark.parametrize("kind", ["data", "sparse"])
def test_usual_results_need_no_exact_minor(kind, no_exact_minors):
    rng = np.random.default_rng(1)
    if kind == "data":
        data = rng.normal(size=(400, 70))
        model, expected = ep.Model.from_data(data), np.corrcoef(data.T)
    else:
        R = partial_correlations(nx.gnm_random_graph(300, 600, seed=1))
        model, Sigma = ep.Model.from_partial_correlations(R), np.linalg.inv(np.eye(300) - R)
        expected = Sigma / np.sqrt(np.outer(Sigma.diagonal(), Sigma.diagonal()))
    assert np.allclose(model.correlation(), expected, rtol=1e-9, atol=1e-13)
    for each in model, model.given([3, 4]):
        paths, flow = each.decompose(0, 1, "correlation", 5), each.flow(0, 1, "correlation")
        for result in paths, flow, each.strongest_paths(5), each.decompose(0, 1, max_edges=2):
            assert result.to_csv() and str(result)
        assert float(sum(flow.first_steps.values())) == float(paths.total)
        assert max(each.edges(), key=lambda edge: abs(edge.nipc)).nipc ** 2 < 100


def test_a_deferred_number_is_an_exact_one():
    model = ep.Model.from_partial_correlations(partial_correlations(nx.cycle_graph(20)).round(2))
    a, b = model.correlation(0, 1), model.inflated_correlation(2, 5)
    A, B = ep.Exact(a), ep.Exact(b)
    assert isinstance(a, Deferred) and type(A) is ep.Exact
    for f in (operator.add, operator.sub, operator.mul, operator.truediv):
        assert f(a, b) == f(A, b) == f(a, B) == f(A, B)
        assert str(f(Fraction(2, 3), b)) == str(f(Fraction(2, 3), B))
    assert (hash(a), str(-abs(a)), f"{a:.30f}", round(a, 4)) == (
        hash(A),
        str(-abs(A)),
        f"{A:.30f}",
        round(A, 4),
    )
    assert not a - A and a * a == A**2 == a**2 and a <= A < a + Fraction(1, 10**900)
    assert pickle.loads(pickle.dumps(a)) == copy.deepcopy(a) == A
    assert sum([b] * 5000) == 5000 * B
    with pytest.raises(ZeroDivisionError):
        b / (a - A)


def test_an_array_gives_the_model_that_its_entries_do():
    K = np.linalg.inv(np.cov(np.random.default_rng(0).normal(size=(20, 50))))
    messages = []
    for matrix in K, K.tolist():
        with pytest.warns(ep.Notice, match="triangles differ") as caught:
            messages.append((ep.Model.from_precision(matrix).precision(), str(caught[0].message)))
    assert messages[0] == messages[1]
    K[3, 4] += 0.1
    with pytest.raises(ep.Error, match="not symmetric: row 3, column 4"):
        ep.Model.from_precision(K)


def test_json_leaves_out_exact_values_that_would_take_minutes():
    def total(size):
        data = np.random.default_rng(0).normal(size=(2 * size, size))
        return ep.Model.from_data(data).covariance(0, 1)

    assert total(30).is_affordable() and not total(300).is_affordable()
    assert not total(30).is_affordable(among=100_000)
    assert not sum([total(30)] * 100_000).is_affordable()
    assert set(to_json(total(300))) == {"decimal"}


def test_exact_json_on_demand(monkeypatch, run, tmp_path):
    K = np.eye(20) - partial_correlations(nx.cycle_graph(20))
    np.save(file := tmp_path / "K.npy", K)
    command = "edges", file, "--kind", "precision"
    expected = run(*command, "--json").json
    assert "exact" in expected["edges"][0]["nipc"]
    monkeypatch.setattr(digits_first, "_AFFORDABLE_DIGITS", 0)
    monkeypatch.setattr(digits_first, "_SHORT_DIGITS", 0)
    short = run(*command, "--json")
    assert "exact" not in short.json["edges"][0]["nipc"] and "--exact-json" in short.err
    assert run(*command, "--exact-json").json == expected
    monkeypatch.setitem(vars(export.EXACT_DIGITS), "most", 1000)
    assert run(*command, "--exact-json").status == 2


@pytest.mark.parametrize("digits", [1, 2, 6, 17, 18, 19])
def test_a_batch_is_written_as_single_numbers_are(digits):
    rng = random.Random(digits)
    sizes = (Fraction(10) ** rng.randint(-25, 25) for _ in range(600))
    fractions = [Fraction(rng.randint(-(10**9), 10**9), 7**10) * size for size in sizes]
    fractions += [Fraction(x) for x in ("0", "0.25", "1e-7", "999999.5", "-0.0000012", "1e6")]
    numbers = list(map(ep.Exact, fractions))
    costs = ep.Model.from_precision(np.eye(20)).K.digits_first
    batch = Batch(balls_of(fractions), numbers.__getitem__, costs)
    assert sum(map(bool, batch.certain_texts(digits))) > 400 or digits > 18
    assert batch.significant(digits) == [f"{number.decimal(digits):g}" for number in numbers]
    for found, number in zip(batch, numbers, strict=True):
        assert found.significant(digits) == f"{number.decimal(digits):g}"
        assert found.decimal(digits).as_tuple() == number.decimal(digits).as_tuple()


def test_variables_that_no_path_joins_need_no_exact_zero(no_exact_minors):
    graph = nx.disjoint_union(nx.cycle_graph(20), nx.cycle_graph(20))
    model = ep.Model.from_partial_correlations(partial_correlations(graph))
    assert "is 0 in the model" in model.flow(0, 30).to_text()
    assert model.decompose(0, 30, top=5).total == 0


def test_shares_of_groups_need_no_exact_values(no_exact_minors):
    model = ep.Model.from_data(np.random.default_rng(0).normal(size=(100, 40)))
    found = model.pair_betweenness(0, 1, 2, {v: f"g{v % 3}" for v in range(40)})
    assert "g0" in found.to_text() and {0.0, 1.0} < set(map(float, found.normalised.values()))


def test_a_threshold_needs_no_exact_zeros(no_exact_minors, monkeypatch):
    monkeypatch.setattr(parts, "_fitted", lambda S, graph, _: parts.Parts(None, graph))
    S = 0.5 ** abs(np.subtract.outer(range(80), range(80)))
    assert parts.covariance(S, None, None, "1e-9").graph == ep.Graph(pairwise(range(80)))


def test_rounded_zeros_are_refused_from_the_first_bounds(monkeypatch):
    monkeypatch.setattr(enclosures.Inverse, "tight_block", None)
    with pytest.raises(ep.Error, match="3,081 edges at the level of rounding"):
        ep.Model.from_covariance(0.7 ** abs(np.subtract.outer(range(80), range(80))))


def test_a_sparse_inverse_is_found_without_inverting(no_exact_minors):
    r, size = Fraction(7, 10), 80
    S = [[r ** abs(u - v) for v in range(size)] for u in range(size)]
    model = ep.Model.from_covariance(S)
    assert model.graph == ep.Graph(pairwise(range(size)))
    assert model.precision(0, 0) == 1 / (1 - r * r)
    assert model.precision(5, 5) == (1 + r * r) / (1 - r * r)
    assert model.precision(6, 5) == -r / (1 - r * r)


def test_a_tiny_entry_of_the_inverse_is_not_taken_for_zero():
    K = fmpq_mat((5 * np.eye(12, dtype=int)).tolist())
    for u in range(11):
        K[u, u + 1] = K[u + 1, u] = -1
    K[3, 11] = K[11, 3] = fmpq(1, 10**90)
    u, v = np.triu_indices(12, 2)
    assert sparse_inverse(RationalMatrix(sparse_rows(K.inv().tolist())), u, v) is None
    K[3, 11] = K[11, 3] = 0
    found = sparse_inverse(RationalMatrix(sparse_rows(K.inv().tolist())), u, v)
    assert found.rows == sparse_rows(K.tolist())


def test_a_marginal_with_tiny_edges_needs_no_exact_entries(no_exact_minors):
    R = partial_correlations(nx.power(nx.path_graph(160), 2)) / 3
    marginal = ep.Model.from_partial_correlations(R).marginal(range(0, 160, 2))
    assert len(marginal.graph.lines) == math.comb(80, 2)
    assert 0 < abs(marginal.partial_correlation(0, 158)) < 1e-100


def test_results_of_a_large_model_pickle():
    model = ep.Model.from_partial_correlations(partial_correlations(nx.wheel_graph(18)))
    for result in model.decompose(1, 9, top=3), model.flow(1, 9), model.correlation():
        assert pickle.loads(pickle.dumps(result)).to_csv() == result.to_csv()


@pytest.mark.parametrize("gap", [fmpq(1, 3), fmpq(1, 10**7)])
def test_sparse_slices_hold_the_inverse_too(gap, monkeypatch):
    monkeypatch.setattr(products, "_LEAST_SIZE", 0)
    monkeypatch.setattr(products, "_MOST_DENSITY", 1)
    monkeypatch.setattr(products, "_ROWS", 5)
    monkeypatch.setattr(enclosures, "_COLUMNS", 7)
    laplacian = nx.laplacian_matrix(nx.grid_2d_graph(4, 6)).toarray().tolist()
    rows = [
        [fmpq(x, 7) + gap * (u == v) for v, x in enumerate(row)] for u, row in enumerate(laplacian)
    ]
    found = RationalMatrix(sparse_rows(rows)).enclosures[1].whole()
    for (low, high), x in zip(ends(found), fmpq_mat(rows).inv().entries(), strict=True):
        assert low <= Fraction(int(x.p), int(x.q)) <= high
    assert (found.radius < 1e-20 * found.high).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_weak_pairs_are_those_of_the_exact_inverse(seed):
    size, rng = 20, random.Random(seed)
    pairs = [(u, v) for v in range(size) for u in range(v)]
    # Most are far smaller than the rounding of an inverse in doubles.
    sizes = {pair: fmpq(rng.randint(1, 9), 10 ** rng.randint(2, 30)) for pair in pairs}
    K = fmpq_mat(np.eye(size, dtype=int).tolist())
    for (u, v), r in sizes.items():
        K[u, v] = K[v, u] = rng.choice([-1, 1]) * r
    M = RationalMatrix(sparse_rows(K.inv().tolist())).inverse().digits_first
    for power in range(1, 30, 4):
        u, v = M.weak_pairs(ep.Exact(f"1e-{power}"))
        weak = {pair for pair in pairs if sizes[pair] < fmpq(1, 10**power)}
        assert set(zip(u.tolist(), v.tolist(), strict=True)) == weak


def test_short_decimals_are_printed_without_tighter_bounds(monkeypatch):
    monkeypatch.setattr("exactpaths.matrices.lazy.Lazy.balls", None)
    texts = [f"0.{u % 3 + 1}{u % 9 + 1}" for u in range(40)]
    chain = nx.Graph((u, u + 1, {"weight": text}) for u, text in enumerate(texts))
    edges = ep.Model.from_partial_correlations(chain).edges()
    assert [edge.partial_correlation.significant(6) for edge in edges] == texts
