"""Large sparse models, which are never inverted."""

import random
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
from flint import fmpq_mat, fmpz_mat

import exactpaths as ep
from benchmarks.harness import Figure, seconds

SCALE = 10**15


def _numerators(graph: nx.Graph) -> list[list[int]]:
    """SCALE·(I − R), for partial correlations of 15 digits."""
    rng = random.Random(0)
    K = [[SCALE * (u == v) for v in graph] for u in graph]
    for u, v in graph.edges:
        K[u][v] = K[v][u] = rng.choice([-1, 1]) * rng.randrange(SCALE // 10, SCALE // 4)
    return K


def _from_file(name: str, graph: nx.Graph, at_most: float | None) -> Figure:
    K, y = _numerators(graph), len(graph) - 1
    found: list[ep.Exact] = []
    solved: list[fmpq_mat] = []
    columns = fmpz_mat([[SCALE * (v == 0), SCALE * (v == y)] for v in range(len(K))])
    with TemporaryDirectory() as folder:
        file = Path(folder, "precision.csv")
        file.write_text("\n".join(",".join(f"{x}e-15" if x else "0" for x in row) for row in K))

        def ours() -> None:
            model = ep.read_model(file, kind="precision")
            top = model.decompose(0, y, top=10)
            found.append(sum(term.weight for term in top) + top.remainder)

        mine = seconds(ours, time.process_time)
    solve = seconds(lambda: solved.append(fmpz_mat(K).solve(columns)), time.process_time)
    assert found == [Fraction(int(solved[0][0, 1].p), int(solved[0][0, 1].q))]
    job = f"From the file of {name} to the top 10 paths, in two-column FLINT solves"
    return Figure(job, mine / solve, "×", at_most=at_most, detail=f"{mine:.3g} s and {solve:.3g} s")


def figures() -> Iterator[Figure]:
    yield _from_file("a 4-regular model of 500 variables", nx.random_regular_graph(4, 500, 1), 4)
    yield _from_file("a chain of 1,000 variables", nx.path_graph(1000), None)
