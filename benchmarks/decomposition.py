"""All paths of a pair, and the strongest few of a network that has too many to list."""

import time
from collections.abc import Iterator
from itertools import count, pairwise
from math import prod

import networkx as nx
from flint import fmpq, fmpz_mat

import exactpaths as ep
from benchmarks.harness import Figure, speedup
from benchmarks.networks import integer_precision, partial_correlations

Weights = dict[tuple[int, ...], object]


def determinant_per_path(K: list[list[int]], x: int, y: int) -> Weights:
    """Covariance weights by one FLINT determinant for each path."""
    det, weights = fmpz_mat(K).det(), {}
    for path in nx.all_simple_paths(_graph(K), x, y):
        on_path = set(path)
        rest = [v for v in range(len(K)) if v not in on_path]
        numerator = fmpz_mat([[K[u][v] for v in rest] for u in rest]).det()
        for u, v in pairwise(path):
            numerator *= -K[u][v]
        weights[tuple(path)] = fmpq(numerator, det)
    return weights


def sympy_per_path(K: list[list[int]], x: int, y: int) -> Weights:
    """The same loop in SymPy."""
    from sympy import Matrix, Rational

    det, weights = Matrix(K).det(), {}
    for path in nx.all_simple_paths(_graph(K), x, y):
        rest = [v for v in range(len(K)) if v not in path]
        numerator = Matrix([[K[u][v] for v in rest] for u in rest]).det()
        weights[tuple(path)] = Rational(prod(-K[u][v] for u, v in pairwise(path)) * numerator, det)
    return weights


def _graph(K: list[list[int]]) -> nx.Graph:
    return nx.Graph((u, v) for u in range(len(K)) for v in range(u) if K[u][v])


def _all_paths(name: str, graph: nx.Graph, digits: int, peer, target: float) -> Figure:
    K, y = integer_precision(graph, digits), len(graph) - 1
    library, repeats = ("SymPy", 1) if peer is sympy_per_path else ("FLINT", 3)
    theirs: Weights = {}
    rounds = count(1)

    def ours() -> list[tuple[tuple[int, ...], ep.Exact]]:
        return [(term.path, term.weight) for term in ep.Model.from_precision(K).decompose(0, y)]

    def other() -> None:
        nonlocal theirs
        weights = peer(K, 0, y)
        # An answer kept from an earlier round would slow the garbage collector in later ones.
        theirs = weights if next(rounds) == repeats else {}

    job = f"All paths of {name}, {digits} digits, against a {library} determinant a path"
    ours()
    figure = speedup(job, ours, other, target, repeats, time.process_time)
    assert {path: weight.as_integer_ratio() for path, weight in ours()} == {
        path: (int(weight.p), int(weight.q)) for path, weight in theirs.items()
    }
    return figure


def _strongest() -> Figure:
    graph = nx.gnm_random_graph(25, 158, seed=1)
    R = partial_correlations(graph)

    def ours() -> list[tuple[tuple[int, ...], ep.Exact]]:
        found = ep.Model.from_partial_correlations(R).decompose(0, 24, top=100)
        return [(term.path, term.weight) for term in found]

    def listed() -> list[list[int]]:
        return list(nx.all_simple_paths(graph, 0, 24, cutoff=6))

    short = [term for term in ours() if len(term[0]) <= 6]
    by_listing = ep.Model.from_partial_correlations(R).decompose(0, 24, max_edges=5)
    assert short == [(term.path, term.weight) for term in by_listing[: len(short)]]
    job = "Top 100 paths of 25 vertices and 158 edges, against NetworkX listing those of 6 edges"
    return speedup(job, ours, listed, 20, clock=time.process_time)


def figures() -> Iterator[Figure]:
    for digits in (3, 15):
        yield _all_paths("K10", nx.complete_graph(10), digits, determinant_per_path, 4)
        yield _all_paths("a 5×5 grid", nx.grid_2d_graph(5, 5), digits, determinant_per_path, 3)
    yield _strongest()
    yield _all_paths("K10", nx.complete_graph(10), 3, sympy_per_path, 100)
    yield _all_paths("a 5×5 grid", nx.grid_2d_graph(5, 5), 3, sympy_per_path, 100)
