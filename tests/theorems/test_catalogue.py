"""The catalogue gets its verdicts, and proofs/ is what `verify --write` gives."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactpaths as ep
from exactpaths.engines.prover.library import LEMMAS
from exactpaths.engines.search import hunt, on_graph
from exactpaths.kernel.arguments.steps import Step
from exactpaths.kernel.axioms import AXIOMS
from exactpaths.language import Matrix
from exactpaths.strategies import graphs
from exactpaths.theorems import CATALOGUE, SOURCES, Claim, Effort, axioms
from exactpaths.theorems.path_weights import dietary_networks, finite_checks

PROOFS = Path(__file__).parents[2] / "proofs"


def of_another_model(model, betweenness=ep.Model.betweenness):
    size = len(model.names)
    chain = [[3 * (u == v) - (abs(u - v) == 1) for v in range(size)] for u in range(size)]
    return betweenness(ep.Model.from_precision(chain))


def contents(top):
    return {str(f.relative_to(top)): f.read_text() for f in top.rglob("*") if f.is_file()}


def test_verdicts_are_as_expected_and_proofs_is_up_to_date(tmp_path):
    shutil.copytree(PROOFS / "certificates", tmp_path / "certificates")
    shutil.copy(PROOFS / "rules.md", tmp_path)
    report = ep.verify(write=tmp_path, jobs=2)
    assert [entry.id for entry in report if not entry.as_expected] == []
    assert sum(report[c.id].verdict == "proved" for c in SOURCES["path-weights"].CLAIMS) >= 60
    for id in ("covariance-decomposition-corrected", "schur-determinant", "jacobi-minor"):
        assert report[id].max_vertices == 8
    assert all(report[id].verdict == "proved" for id in LEMMAS)
    assert contents(tmp_path) == contents(PROOFS), "run: exactpaths verify --write proofs"
    certified = {e.id for e in report if e.settlement is not None and e.settlement.certificate}
    assert {path.stem for path in ep.recheck(PROOFS)} == certified


def test_ids_are_unique_and_every_axiom_is_a_claim_with_a_proof():
    assert len(CATALOGUE) == sum(len(source.CLAIMS) for source in SOURCES.values())
    assert set(axioms.PROOFS) == set(AXIOMS)
    for axiom in AXIOMS.values():
        assert all(CATALOGUE[id].expected in ("bounded", "tested") for id in axiom.claims)


def test_every_step_of_an_argument_has_its_rule_stated():
    rules = (PROOFS / "rules.md").read_text()
    assert [step for step in Step.__subclasses__() if f"**{step.__name__}.**" not in rules] == []


@pytest.mark.parametrize(
    ("id", "owner", "attribute", "wrong"),
    [
        ("neumann-series", Matrix, "inflated", property(lambda M: M.corr)),
        ("betweenness-normalisation", ep.Model, "betweenness", of_another_model),
        ("variation-independence", finite_checks, "_diagonal", lambda M: M**0 / 1000),
    ],
)
def test_a_finite_check_fails_on_a_wrong_computation(id, owner, attribute, wrong, monkeypatch):
    monkeypatch.setattr(owner, attribute, wrong)
    assert CATALOGUE[id].settle(Effort()).verdict == "refuted"


def is_true_of_every_graph(claim):
    if isinstance(claim, Claim):
        return claim.exists == (claim.expected == "refuted")
    return claim.on_graph is not None


@pytest.mark.parametrize("id", [c.id for c in CATALOGUE.values() if is_true_of_every_graph(c)])
@settings(max_examples=12)
@given(graph=graphs(max_vertices=6), rng=st.randoms(use_true_random=True))
def test_claim_as_a_property(id, graph, rng):
    claim = CATALOGUE[id]
    if isinstance(claim, Claim):
        assert on_graph(claim.parsed(), graph, rng, 2).counterexample is None
    else:
        assert claim.on_graph(graph, rng) is not False


@pytest.mark.parametrize(
    "id", [c.id for c in CATALOGUE.values() if isinstance(c, Claim) and c.expected == "tested"]
)
def test_what_is_only_tested_survives_the_hard_search(id):
    found = hunt(CATALOGUE[id].parsed())
    assert found.instances and found.counterexample is None


def test_the_search_finds_that_proposition_6_4_loses_a_sign():
    for seed in range(3):
        [entry] = ep.verify("weight-over-bound", seed=seed)
        found = entry.settlement.counterexample
        assert found.size == 2 and found.delta[0] * found.delta[1] < 0


def test_one_printed_figure_differs():
    nipc, table = ep.verify(["diet-nipc", "diet-betweenness"])
    assert nipc.evidence.startswith("31 of 31")
    assert table.evidence.startswith("49 of 50") and "cabbage for men is 0.064966" in table.evidence
    first = ep.read_model("diet-women").decompose("soup", "cooked vegetables")[0]
    assert first.share == Fraction(514304388525, 631501863713)


@pytest.mark.parametrize("id", [id for id in CATALOGUE if id.startswith("diet-")])
def test_dietary_claims_fail_on_other_networks(id, monkeypatch):
    def other(name):
        foods = ep.read_model(name).names
        R = [
            [Fraction(-(u != v) * (abs(u - v) < 3), 9) for v in range(len(foods))]
            for u in range(len(foods))
        ]
        for x, y in ep.read_model(name).graph.lines:
            u, v = foods.index(x), foods.index(y)
            R[u][v] = R[v][u] = Fraction(-1, 50)
        return ep.Model.from_partial_correlations(R, names=foods)

    monkeypatch.setattr(dietary_networks, "network", other)
    assert ep.verify(id)[0].verdict == "refuted"
