"""Estimated betweenness: its time, its precision, and whether its standard errors are honest."""

import time
from collections.abc import Iterator

import networkx as nx
import numpy as np

import exactpaths as ep
from benchmarks.harness import Figure, peak_memory, seconds, speedup
from benchmarks.networks import partial_correlations


def _network(vertices: int, edges: int) -> np.ndarray:
    return partial_correlations(nx.gnm_random_graph(vertices, edges, seed=1))


def _columns(found) -> np.ndarray:
    """The estimates, and their standard errors."""
    return np.array([(value, value.standard_error) for value in found.values()]).T


def _against_certified() -> Iterator[Figure]:
    model, found = ep.Model.from_partial_correlations(_network(25, 158)), {}
    yield speedup(
        "25 vertices and 158 edges, against the certified values",
        lambda: model.betweenness(estimate=True),
        lambda: found.update(model.betweenness()),
        30,
        repeats=1,
        clock=time.process_time,
    )
    truth = np.array(list(found.values()), float)
    runs = np.array([_columns(model.betweenness(estimate=True, seed=seed)) for seed in range(10)])
    errors = runs[:, 0] - truth
    worst = np.abs(errors / truth).max(axis=1) * 100
    detail = f"at most {worst.max():.2g}% over ten seeds"
    yield Figure("Its largest error", worst[0], "%", at_most=2, detail=detail)
    covered = (np.abs(errors) < 2 * runs[:, 1]).mean() * 100
    yield Figure("Values within two standard errors, over ten seeds", covered, "%", at_least=90)


def _hundred() -> Iterator[Figure]:
    model, found = ep.Model.from_partial_correlations(_network(100, 1000)), {}
    taken = seconds(lambda: found.update(model.betweenness()), time.process_time)
    values, errors = _columns(found)
    yield Figure("100 vertices and 1,000 edges", taken, "s of CPU", at_most=5)
    yield Figure("Its median standard error", np.median(errors / values) * 100, "%", at_most=2)


def _large() -> Iterator[Figure]:
    script = (
        "import sys, time, numpy, exactpaths as ep\n"
        "R = numpy.frombuffer(sys.stdin.buffer.read()).reshape(450, 450)\n"
        "found = ep.Model.from_partial_correlations(R).betweenness().values()\n"
        "print(time.process_time(), numpy.median([v.standard_error / v for v in found if v]))"
    )
    memory, printed = peak_memory(
        "Its peak memory", 2000, "-c", script, stdin=_network(450, 3000).tobytes()
    )
    taken, error = map(float, printed.split())
    yield Figure("450 vertices and 3,000 edges", taken, "s of CPU", at_most=60)
    yield Figure("Its median standard error", error * 100, "%", at_most=5)
    yield memory


def figures() -> Iterator[Figure]:
    yield from _against_certified()
    yield from _hundred()
    yield from _large()
