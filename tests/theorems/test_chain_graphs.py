from random import Random

import pytest

from exactpaths.graphs import Graph, as_graph
from exactpaths.theorems.chain_graphs import CLAIMS, cases, checks
from exactpaths.theorems.claim import Computation, Effort

COMPUTATIONS = [claim for claim in CLAIMS if isinstance(claim, Computation)]


@pytest.mark.parametrize("claim", COMPUTATIONS, ids=lambda claim: claim.id)
def test_verdict(claim):
    finding = claim.settle(Effort(max_vertices=4))
    assert finding.verdict == claim.expected
    assert finding.max_vertices == (4 if claim.expected == "bounded" else None)
    assert "reconstructed" in finding.evidence.lower()
    if claim.on_graph:
        graphs = map(as_graph, ["a", "a--b--c, d", "cycle:7", "grid:4x5"] * 3)
        assert {claim.on_graph(graph, Random(i)) for i, graph in enumerate(graphs)} - {None} == {
            True
        }


def verdict(check, most=4):
    return cases.settle.__wrapped__((check,), Effort(max_vertices=most))[check].verdict


def test_the_other_reading_of_theorem_4_is_refuted():
    @checks.on_partitions
    def observed_complexes_are_reported(case, A, found):
        for path in filter(found.observed.issuperset, case.complexes):
            if path not in found.complexes:
                yield "one is lost"

    assert verdict(observed_complexes_are_reported) == "refuted"


@pytest.mark.parametrize("check", [checks.completeness, checks.equivalence])
def test_a_separation_that_ignores_arrowheads_is_caught(check, monkeypatch):
    right = cases.open_route

    def wrong(adjacency, start, end, given):
        lines = [[*a, *b, *c] for a, b, c in zip(*adjacency, strict=True)]
        return right((lines, [()] * len(lines), [()] * len(lines)), start, end, given)

    monkeypatch.setattr(cases, "open_route", wrong)
    monkeypatch.setattr(checks, "open_route", wrong)
    assert verdict(check) == "refuted"


@pytest.mark.parametrize(
    "check",
    [
        checks.whole_complex,
        checks.complex_arrows,
        checks.arrows_at_a,
        checks.chordless_complex,
        checks.reported_complex,
    ],
)
def test_recovery_from_a_wrong_graph_is_caught(check, monkeypatch):
    right = cases.Separations

    def wrong(graph):
        return right(Graph(graph.lines, [(v, u) for u, v in graph.arrows], graph.vertices))

    monkeypatch.setattr(cases, "Separations", wrong)
    assert verdict(check) == "refuted"


@pytest.mark.parametrize("blind", [True, False])
def test_a_trial_of_equivalence_catches_wrong_complexes(blind, monkeypatch):
    def wrong(graph):
        return frozenset() if blind else frozenset((u, w, (w + 3) % 8) for u, w in graph.arrows)

    monkeypatch.setattr(cases, "_complexes", wrong)
    trials = (cases.try_once(checks.equivalence, as_graph("cycle:8"), Random(i)) for i in range(50))
    assert False in trials
