import pickle
import random
from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import pytest
from flint import fmpq, fmpq_mat
from hypothesis import given
from hypothesis import strategies as st

from exactpaths import TooLarge, strategies
from exactpaths.errors import Limit
from exactpaths.matrices import integer, rational, residues
from exactpaths.matrices.rational import RationalMatrix, sparse_rows


def matrix(rows):
    return RationalMatrix(sparse_rows(rows))


def block(rows, vertices):
    return fmpq_mat([[rows[u][v] for v in vertices] for u in vertices])


def dominant(graph, seed=0, digits=6):
    rng, n = random.Random(seed), len(graph)
    rows = [[fmpq()] * n for _ in range(n)]
    for u, v in graph.edges:
        rows[u][v] = rows[v][u] = fmpq(rng.randint(1, 10**digits), rng.choice([-7, 10**digits]))
    for v, row in enumerate(rows):
        row[v] = sum(map(abs, row)) + fmpq(1, 3)
    return rows


def laplacian(n, shift):
    rows = [[fmpq(-(abs(u - v) == 1)) for v in range(n)] for u in range(n)]
    for v, row in enumerate(rows):
        row[v] = shift - sum(row)
    return rows


def check_against_dense(K, rows, sets):
    inverse = fmpq_mat(rows).inv().tolist()
    for A in sets:
        assert K.minor(A) == block(rows, A).det()
        assert K.inverse_minor(A) == block(inverse, A).det()
        assert K.inverse_block(A) == block(inverse, A).tolist()
        if 0 < len(A) < 10:
            marginal, places = K.marginal(A), range(len(A))
            entries = [[marginal.entry(u, v) for v in places] for u in places]
            assert entries == block(inverse, A).inv().tolist()


@given(strategies.precision_matrices(), st.data())
def test_small_matrices_in_any_units(integers, data):
    units = st.sampled_from([fmpq(1), fmpq(-3, 7), fmpq(10) ** 100, fmpq(2) ** -300])
    d = [data.draw(units) for _ in integers]
    rows = [[x * d[u] * d[v] for v, x in enumerate(row)] for u, row in enumerate(integers)]
    sets = [data.draw(st.lists(st.sampled_from(range(len(d))), unique=True)) for _ in range(3)]
    K = matrix(rows)
    assert K.indefinite_part() == []
    check_against_dense(K, rows, sets)
    check_against_dense(K.inverse(), fmpq_mat(rows).inv().tolist(), sets)


@pytest.mark.parametrize("graph", [nx.cycle_graph(22), nx.gnm_random_graph(22, 50, seed=1)])
def test_large_marginals_and_conditionals_of_each_other(graph):
    rng, start = random.Random(0), dominant(graph, digits=2)
    for steps in product(["marginal", "submatrix", "inverse"], repeat=3):
        K, rows = matrix(start), start
        for step in steps:
            A, inverse = rng.sample(range(K.size), K.size - 2), fmpq_mat(rows).inv().tolist()
            if step == "inverse":
                K, rows = K.inverse(), inverse
            else:
                K = getattr(K, step)(A)
                rows = (block(rows, A) if step == "submatrix" else block(inverse, A).inv()).tolist()
        assert K.rows == pickle.loads(pickle.dumps(K)).rows == sparse_rows(rows)
        assert K.cofactor(0b101) == K.integers.cofactor(0b101)
        check_against_dense(K, rows, [[3, 1], rng.sample(range(K.size), 14)])


@pytest.mark.parametrize(
    "graph",
    [
        nx.random_regular_graph(4, 86, seed=1),
        nx.complete_graph(33),
        nx.disjoint_union(nx.path_graph(45), nx.star_graph(40)),
    ],
    ids=["regular", "complete", "forest"],
)
def test_large_matrices(graph):
    rows, n = dominant(graph, digits=2), len(graph)
    sets = [random.Random(size).sample(range(n), size) for size in (0, 1, 2, 5, 12)]
    K = matrix(rows)
    check_against_dense(K, rows, sets)
    assert K.minor(range(n)) == fmpq_mat(rows).det()


def test_primes_that_divide_a_pivot_or_a_scale_are_replaced():
    rows = dominant(nx.path_graph(40))
    primes = fmpq(1)
    for prime in residues._primes(64)[:30].tolist():
        primes *= prime
    rows[0][0], rows[0][1], rows[1][0] = primes, fmpq(1), fmpq(1)
    rows[9][9] += 1 / primes
    check_against_dense(matrix(rows), rows, [[0, 9, 39]])


def test_units_cost_no_digits():
    rows, rng = dominant(nx.path_graph(30)), random.Random(0)
    d = [fmpq(10) ** rng.choice([-100, 100]) for _ in rows]
    scaled = [[x * d[u] * d[v] for v, x in enumerate(row)] for u, row in enumerate(rows)]
    assert matrix(scaled).integers.bits < 2 * matrix(rows).integers.bits


@given(st.integers(1, 6), st.randoms(use_true_random=False))
def test_the_indefinite_part_is_a_smallest_one(n, rng):
    rows = [[0] * n for _ in range(n)]
    for u in range(n):
        rows[u][u] = rng.randint(2, 4)
        for v in range(u):
            rows[u][v] = rows[v][u] = rng.randint(-2, 2)
    sets = (A for size in range(n + 1) for A in combinations(range(n), size))
    smallest = next((A for A in sets if block(rows, A).det() <= 0), ())
    part = matrix(rows).indefinite_part()
    assert len(part) == len(smallest)
    assert not part or block(rows, part).det() <= 0


@pytest.mark.parametrize("n", [20, 100])
def test_definiteness_is_exact_where_doubles_cannot_tell(n):
    tiny = fmpq(1, 10**30)
    assert matrix(laplacian(n, tiny)).indefinite_part() == []
    assert matrix(laplacian(n, fmpq())).indefinite_part() == list(range(n))
    assert matrix(laplacian(n, -tiny)).indefinite_part() == list(range(n))
    assert matrix(laplacian(n, fmpq())).minor(range(n)) == 0


def test_an_indefinite_clique_is_found_in_a_dense_matrix():
    clique = range(3, 40, 4)
    rows = [[Fraction(1, 1000)] * 40 for _ in range(40)]
    for u in range(40):
        for v in clique if u in clique else ():
            rows[u][v] = Fraction(-12, 100)
        rows[u][u] = 1
    assert matrix(rows).indefinite_part() == list(clique)


def test_matrices_pickle_after_use():
    K = matrix(dominant(nx.cycle_graph(4))).inverse()
    assert K.inverse_minor([0, 2]) == pickle.loads(pickle.dumps(K)).inverse_minor([0, 2])


def test_the_limit_on_variables():
    most = rational.VARIABLES.most
    assert RationalMatrix([{v: fmpq(1)} for v in range(most)]).size == most
    with pytest.raises(TooLarge, match="number of variables"):
        RationalMatrix([{v: fmpq(1)} for v in range(most + 1)])


@pytest.mark.parametrize(
    ("module", "name", "most"),
    [
        (integer, "DIGITS", 500),
        (rational, "BLOCK_DIGITS", 2_000),
        (residues, "STORED", 20_000),
        (residues, "WORK", 20_000),
    ],
)
def test_the_limits_on_cost(monkeypatch, module, name, most):
    what = getattr(module, name).what
    monkeypatch.setattr(module, name, Limit(what, most))
    assert matrix(dominant(nx.cycle_graph(35))).inverse_block([0, 1])
    with pytest.raises(TooLarge, match=what):
        matrix(dominant(nx.cycle_graph(70))).inverse_block([0, 1])
