from random import Random

from exactpaths import Graph
from exactpaths.graphs import as_graph
from exactpaths.theorems import CATALOGUE, Effort

SCORES = CATALOGUE["bayes-score-equivalence"]


def test_equivalent_dags_score_alike():
    finding = SCORES.settle(Effort())
    assert (finding.verdict, finding.max_vertices) == ("bounded", 4)
    for graph in ("cycle:5", "complete:6", "grid:3x3"):
        trials = [SCORES.on_graph(as_graph(graph), Random(seed)) for seed in range(4)]
        assert True in trials and False not in trials


def test_dags_that_only_share_a_skeleton_do_not(monkeypatch):
    monkeypatch.setattr(Graph, "pattern", Graph.skeleton)
    assert SCORES.settle(Effort()).verdict == "refuted"
