"""Separation against NetworkX, and local recovery."""

from collections.abc import Iterator
from itertools import product
from random import Random
from time import process_time

import networkx

import exactpaths as ep
from benchmarks.harness import Figure, seconds, speedup
from exactpaths.instances.chain_graphs import random_chain_graph
from exactpaths.recovery import chain_model
from exactpaths.theorems.chain_graphs import CLAIMS
from exactpaths.theorems.claim import Computation, Effort


def random_dag(size: int, random: Random) -> ep.Graph:
    """Two arrows a vertex, on average."""
    pairs = [tuple(sorted(random.sample(range(size), 2))) for _ in range(2 * size)]
    return ep.Graph(arrows=pairs, vertices=range(size))


def layered(layers: int, width: int = 3) -> ep.Graph:
    """Each layer points at all of the next. Vertex -1 stands apart, so a search must see it all."""
    steps = product(range(layers - 1), range(width), range(width))
    return ep.Graph([], [(k * width + i, (k + 1) * width + j) for k, i, j in steps], [-1])


def against_networkx(job: str, graph: ep.Graph, queries: list, at_least: float | None) -> Figure:
    peer = graph.to_networkx()

    def ours() -> list[bool]:
        return [graph.separated(*query) for query in queries]

    def theirs() -> list[bool]:
        return [networkx.is_d_separator(peer, *query) for query in queries]

    assert ours() == theirs()
    return speedup(job, ours, theirs, at_least)


def figures() -> Iterator[Figure]:
    random = Random(0)
    for size, count in (50, 2000), (5000, 40):
        draws = (random.sample(range(size), random.randint(2, 2 + size // 5)) for _ in range(count))
        queries = [({x}, {y}, set(given)) for x, y, *given in draws]
        job = f"Separation in a DAG of {size:,} vertices, against `is_d_separator`"
        yield against_networkx(job, random_dag(size, random), queries, 2)

    across = {0}, {-1}, set()
    job = "Separation in a layered DAG of 34 vertices, against `is_d_separator`"
    yield against_networkx(job, layered(11), [across], None)
    small, large = (
        min(seconds(lambda graph=graph: graph.separated(*across), process_time) for _ in range(9))
        for graph in (layered(1_000), layered(10_000))
    )
    job, detail = "Time for ten times the layers", f"{small:.3g} s, then {large:.3g} s"
    yield Figure(job, large / small, "×", at_most=15, detail=detail)

    for size, at_most in (200, 5), (500, None):
        graph = random_chain_graph(size, 3 / size, random)
        hidden = random.sample(range(size), size // 4)
        time = seconds(lambda graph=graph, hidden=hidden: ep.recover(graph, hidden))
        job = f"Recovery from a sparse graph of {size:,} vertices, a quarter hidden"
        yield Figure(job, time, "s", at_most=at_most)

    graph = random_chain_graph(30, 2 / 30, random)
    model, found = chain_model(graph), []
    time = seconds(lambda: found.append(ep.recover(model, range(5))))
    assert found[0].pattern() == ep.recover(graph, range(5)).pattern()
    yield Figure("Recovery by exact minors, 30 variables, 5 hidden", time, "s")

    exhausted = [claim for claim in CLAIMS if isinstance(claim, Computation)]
    time = seconds(lambda: [claim.settle(Effort()) for claim in exhausted])
    yield Figure("The claims about chain graphs, up to 5 vertices", time, "s")
