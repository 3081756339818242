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
from benchmarks.harness import Figure, seconds, speedup
from benchmarks.networks import simulated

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


def _learned_flow(size: int) -> Figure:
    """Both sides start from the saved network, and round every flow from 0 to 1 correctly."""
    saved, found = ep.learn(simulated(size, 2_000).round(3)).to_json(), {}

    def ours() -> None:
        flow = ep.BayesianNetwork.from_json(saved).flow(0, 1)
        found["ours"] = {(edge.tail, edge.head): float(edge.flow) for edge in flow}

    def peer() -> None:
        rows = ep.BayesianNetwork.from_json(saved).K.rows
        K = fmpq_mat([[row.get(v, 0) for v in range(size)] for row in rows])
        x, y = (
            K.solve(fmpq_mat([[int(v == 0), int(v == 1)] for v in range(size)]))
            .transpose()
            .tolist()
        )
        edges = [(u, v) for u, row in enumerate(rows) for v in row if u < v]
        flows = {(u, v): K[u, v] * (x[v] * y[u] - x[u] * y[v]) for u, v in edges}
        found["peer"] = {edge: int(flow.p) / int(flow.q) for edge, flow in flows.items() if flow}

    job = f"The flow in a learned DAG of {size} nodes, against a two-column FLINT solve"
    figure = speedup(job, ours, peer, 2, repeats=1, clock=time.process_time)
    forward = {(min(e), max(e)): x if e[0] < e[1] else -x for e, x in found["ours"].items() if x}
    assert forward and forward == found["peer"]
    return figure


def figures() -> Iterator[Figure]:
    yield _from_file("a 4-regular model of 500 variables", nx.random_regular_graph(4, 500, 1), 4)
    yield _from_file("a chain of 1,000 variables", nx.path_graph(1000), None)
    yield _learned_flow(100)
    yield _learned_flow(300)
