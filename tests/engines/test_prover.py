from collections import Counter
from random import Random

import pytest

import exactpaths as ep
from exactpaths import kernel
from exactpaths.engines import settle
from exactpaths.engines.prover import find_proof
from exactpaths.engines.search import Search, sample
from exactpaths.engines.settlement import Settlement
from exactpaths.kernel.axioms import axiom_stated
from exactpaths.kernel.regions import cases
from exactpaths.language import parse
from tests.statements import Writer

# None of these is in the catalogue. A hypothesis follows the semicolon.
THEOREMS = """
IF(A | B | C | D) <= IF(A) * IF(B) * IF(C) * IF(D)
IF(A, B | C) == IF(A, B) * IF(A, C, given(Sigma, B))
IF(A - B) * IF(B - A) <= IF(A) * IF(B)
2 * abs(Sigma[x, y]) < Sigma[x, x] + Sigma[y, y]
IF({x}) >= 1 / (1 - partial(Sigma)[x, y]**2)
Sigma[x, x] + Sigma[y, y] >= given(Sigma, A)[x, x] + given(Sigma, A)[y, y]
IF(A) + IF(B) <= 1 + IF(A) * IF(B)
max(IF(A), IF(B))**2 >= IF(A | B)
sqrt(2) * IF(A) > 1.414
IF(A) <= prod(IF({v}) for v in A)
prod(given(Sigma, B)[v, v] for v in A) <= prod(Sigma[v, v] for v in A)
all(IF({v}) >= 1 for v in A)
abs(Sigma[x, y]) <= sum(abs(weight(pi)) for pi in paths(x, y))
sum(weight(pi, given(Sigma, ~P)) * IF(P) for pi in paths(x, y)) == Sigma[x, y]
given(Sigma, {z})[x, y] == Sigma[x, y] - Sigma[x, z] * Sigma[z, y] / Sigma[z, z]
size(A | B) + size(A & B) == size(A) + size(B)
IF(A, B) <= IF(A, C); separated(A, B, C)
corr(Sigma)[x, y] == corr(Sigma)[x, z] * corr(Sigma)[z, y]; separated({x}, {y}, {z})
weight(pi) == -K[x, y] * det(K[~P]) / det(K); size(P) == 2
det(K[A]) == prod(K[v, v] for v in A); size(A) <= 1
given(Sigma, A)[x, y] == 0; unique(pi) and z in P & A
IF(A) >= IF(B); IF(A) >= IF(C) >= IF(B)
"""


@pytest.mark.parametrize("line", THEOREMS.strip().splitlines())
def test_statements_from_no_paper_are_proved(line):
    found = ep.prove(*line.split("; "))
    assert found.verdict == "proved" and found.instances
    assert found.to_latex().count(r"\[") == found.to_latex().count(r"\]") > 0
    assert all(axiom in repr(found) for axiom in found.axioms)


@pytest.mark.parametrize("block", range(6))
def test_prover_and_search_never_disagree(block):
    counts = Counter()
    for seed in range(500 * block, 500 * (block + 1)):
        statement = Writer(Random(seed)).statement()
        proof = None if axiom_stated(statement) else find_proof(statement)
        found = sample(statement, seed, instances=25 if proof else 3)
        if proof:
            assert found.counterexample is None, seed
            assert Settlement.certified(kernel.certificate(statement, proof=proof)).derivation
        counts["proved" if proof else "refuted" if found.counterexample else "open"] += 1
    assert min(counts["proved"], counts["refuted"]) > 75


def test_the_lines_of_a_derivation_are_statements():
    lines = ep.prove("IF(A | B) <= IF(A) * IF(B)").derivation.splitlines()
    cited = [line.split("KOT")[1] for line in lines if "KOT" in line]
    assert len(lines) <= 10 and len(cited) == 3
    assert all(ep.prove(each).verdict == "proved" for each in cited)


@pytest.mark.parametrize(
    ("statement", "supposed"),
    [
        ("not unique(pi) or Sigma[x, y] == weight(pi)", "Suppose that\n    unique(pi)"),
        ("implies(mtp2(K), Sigma[x, y] >= 0)", "supposing that\n    mtp2(K)"),
        ("all(K[v, x] == 0 for v in A - {x} if not adjacent(v, x))", "not adjacent(v', x)"),
        ("sum(K[v, v] for v in A) >= 0", "which is not negative"),
        ("(K[x, x] + K[y, y] + K[z, z])**25 > 0", "a sum of 351"),
    ],
)
def test_a_derivation_states_what_it_supposes(statement, supposed):
    assert supposed in ep.prove(statement).derivation


def test_huge_constants_stand_for_themselves():
    assert find_proof(parse("(1e4400)**size(A) >= sqrt(2e4400)")) is None


def test_bounds_that_are_nearly_true_are_not_proved():
    for statement in ("IF(A) >= 1 + 1e-40", "IF(A) > 1", "abs(phi(pi)) < 1 - 1e-40"):
        assert find_proof(parse(statement)) is None
    assert ep.prove("IF(A) > 1 - 1e-40").verdict == "proved"


def test_an_axiom_is_not_proved_from_itself():
    found = ep.prove("Sigma[x, y] == sum(weight(pi) for pi in paths(x, y))", max_vertices=4)
    assert (found.verdict, found.max_vertices, found.axioms) == ("bounded", 4, ())


def test_untested_outranks_a_vacuous_proof():
    assert find_proof(parse("det(K) < 0", "x in A - A")) is not None
    assert ep.prove("det(K) < 0", "x in A - A", time=1).verdict == "untested"


def test_a_disagreement_is_an_internal_error(monkeypatch):
    monkeypatch.setattr(settle, "sample", lambda *_, **__: Search(None, 0, 0))
    monkeypatch.setattr(settle, "find_proof", lambda *_: {})
    with pytest.raises(settle.Disagreement):
        ep.prove("IF(A) == 1")


def test_a_verdict_is_no_truth_value():
    found = ep.prove("IF(A) == 1")
    for each in (found, found.verdict):
        with pytest.raises(ep.Error):
            bool(each)


def test_assert_proved():
    ep.assert_proved("IF(A) >= 1")
    with pytest.raises(AssertionError, match="counterexample on 2 vertices"):
        ep.assert_proved("IF(A) <= 1", at_least="tested")


def test_limit_on_regions():
    assert len(cases(parse("size(A | B | C | D | {x, y, z}) > 0"))) == 16**3
    with pytest.raises(ep.TooLarge, match="Venn regions"):
        ep.prove("size(A | B | C | D | {x, y, z, u}) > 0")


def test_command_line(run, tmp_path):
    file = tmp_path / "proof.json"
    proved = run("prove", "-IF(A) <= -1", "--certificate", file, "--json")
    assert (proved.status, proved.json["axioms"]) == (0, ["KOT", "MINOR", "POS"])
    assert run("recheck", file).status == 0
    file.write_text(file.read_text().replace("<= -1", "<= -2"))
    assert run("recheck", file).status == 1

    refuted = run("prove", "weight(pi) >= 0", "--where", "x in A", "--where", "y in A", "--json")
    found = refuted.json["counterexample"]
    (a, b), (_, c) = [map(ep.Exact, row) for row in found["precision"]]
    assert refuted.status == 1 and found["assignment"]["A"] == [0, 1]
    assert found["sides"][0]["left"]["exact"] == str(-b / (a * c - b * b))

    assert (
        run(
            "prove", "abs(phi(pi)) < 2**(2 - size(P))", "--where", "chordless(pi)", "--time", 0.5
        ).status
        == 3
    )
    assert run("prove", "IF(A) >=").status == run("recheck", tmp_path / "none.json").status == 2
