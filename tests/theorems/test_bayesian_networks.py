from random import Random

import pytest

from exactpaths import Graph
from exactpaths.instances.families import as_graph
from exactpaths.theorems import bayesian_networks
from exactpaths.theorems.claim import Effort

CLAIMS = {claim.id: claim for claim in bayesian_networks.CLAIMS}


@pytest.mark.parametrize("id", CLAIMS)
def test_each_claim_has_its_verdict(id):
    claim = CLAIMS[id]
    finding = claim.settle(Effort())
    assert finding.verdict == claim.expected
    assert (finding.verdict == "bounded") == bool(finding.max_vertices) == bool(claim.on_graph)
    for graph in ("cycle:5", "complete:6", "grid:3x3") if claim.on_graph else ():
        trials = [claim.on_graph(as_graph(graph), Random(seed)) for seed in range(4)]
        assert True in trials and False not in trials


@pytest.mark.parametrize("id", CLAIMS)
def test_each_claim_fails_when_what_it_rests_on_is_wrong(id, monkeypatch):
    true = bayesian_networks._Generic.covariance

    def confounded(net):
        return [[entry + net.variance[0] for entry in row] for row in true(net)]

    monkeypatch.setattr(bayesian_networks._Generic, "covariance", confounded)
    monkeypatch.setattr(Graph, "pattern", Graph.skeleton)
    assert CLAIMS[id].settle(Effort()).verdict == "refuted"
