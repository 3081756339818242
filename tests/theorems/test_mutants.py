"""The checks can fail: a catalogue statement with one slip in it is refuted, or else is true."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from exactpaths.engines.prover import attempt_proof
from exactpaths.engines.search import hunt, sample
from exactpaths.language import Term, parse, text
from exactpaths.language.conditions import needs
from exactpaths.language.syntax import NUMBER
from exactpaths.theorems import SOURCES, Claim
from tests.statements import complemented, rewritten

REVERSED = {"<=": ">=", ">=": "<=", "<": ">", ">": "<", "==": "!=", "!=": "=="}
CLAIMS = [
    claim
    for claim in (*SOURCES["path-weights"].CLAIMS, *SOURCES["chain-graphs"].CLAIMS)
    if isinstance(claim, Claim) and claim.on == "undirected"
    if not claim.exists and claim.expected != "refuted"
]


def find_proof(statement, work=100_000):
    return attempt_proof(statement, work=work).certificate


def slips(term):
    """Of a comparison: a sign, an exponent, or its direction. None merely weakens it."""
    if term.op not in REVERSED or term.args[0].sort is not NUMBER:
        return
    yield replace(term, op=REVERSED[term.op])
    for i, side in enumerate(term.args):
        other = term.args[1 - i]
        if side.op == "number" or (term.op in ("==", "!=") and other.op == "number"):
            continue
        changes = []
        if term.op == "==" or term.op.startswith("><"[i]):
            changes.append(Term("neg", NUMBER, (side,)))
        if other.value != 0:
            power = Term("number", NUMBER, value=Fraction(2 if term.op == "==" else -1))
            changes.append(Term("**", NUMBER, (side, power)))
        for changed in changes:
            yield replace(term, args=(changed, other)[:: 1 - 2 * i])


def on_sets(statement):
    needed = {each for term in statement.walk() for each in needs(term)}
    return {each for each in needed if each.args[0].sort is not NUMBER}


def mutants(statement):
    for conclusion in rewritten(statement.conclusion, slips):
        yield parse(text(conclusion), statement.where)
    # A complement that changes where the terms are defined gives a claim about other instances.
    for conclusion in rewritten(statement.conclusion, complemented):
        mutant = parse(text(conclusion), statement.where)
        if on_sets(mutant) == on_sets(statement):
            yield mutant
    hypotheses = [f"({text(each)})" for each in statement.hypotheses]
    for i in range(len(hypotheses)):
        yield parse(statement.text, " and ".join(hypotheses[:i] + hypotheses[i + 1 :]))


def is_shown_true(claim, mutant):
    """For the survivors that the prover cannot take as they stand."""
    if claim.id == "inflation-is-vif":
        # A loop over {v} indexes a matrix without v, so only one-vertex graphs define the terms.
        on_more = parse(mutant.text, "size(V) > 1")
        return not sample(on_more).instances and find_proof(parse(mutant.text, "V == {v}"), 1e6)
    # The bound is at least 1, as a path has two vertices or more.
    weaker = "abs(phi(pi)) < (2**(2 - size(P)))**(-1)"
    return mutant.text == weaker and find_proof(parse("abs(phi(pi)) < 1 and size(P) >= 2"), 1e6)


@pytest.mark.parametrize("half", [0, 1])
def test_mutants_are_refuted_or_true(half):
    verdicts = Counter()
    for claim in CLAIMS[half::2]:
        each = {(m.conclusion, m.hypotheses): m for m in mutants(claim.parsed())}
        assert each, claim.id
        for mutant in each.values():
            if sample(mutant, instances=40).counterexample:
                verdicts["refuted"] += 1
                # The prover is slow to fail, so it gets every fifth.
                assert verdicts["refuted"] % 5 or find_proof(mutant) is None, mutant.text
            elif is_shown_true(claim, mutant) or find_proof(mutant, 1e6):
                verdicts["true"] += 1
            else:
                assert hunt(mutant).counterexample, mutant.text
                verdicts["refuted"] += 1
    assert verdicts["refuted"] >= 0.95 * verdicts.total() > 250
