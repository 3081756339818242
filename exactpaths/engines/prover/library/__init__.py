"""Classical results that the prover may cite. Each rests on the axioms and on those before it.

Their proofs are stored in `proofs.jsonl`. `python -m exactpaths.engines.prover.library` finds those
that are missing or out of date. Nothing here is trusted: a certificate carries the proof of every
lemma that it cites.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

from exactpaths.engines.prover.library import (
    ancestry,
    dags,
    effects,
    entries,
    equations,
    graphs,
    matrices,
    positive,
    sums,
    trees,
)
from exactpaths.engines.prover.library.axioms import AXIOM_CUES
from exactpaths.engines.prover.library.lemma import Lemma

__all__ = [
    "AS_REGRESSIONS",
    "AXIOM_CUES",
    "EQUATIONS",
    "FOR_ANY_DELTA",
    "LEMMAS",
    "PROOFS",
    "Lemma",
    "stored",
]

LEMMAS = {
    lemma.id: lemma
    for part in (
        matrices,
        sums,
        positive,
        graphs,
        entries,
        trees,
        dags,
        ancestry,
        effects,
        equations,
    )
    for lemma in part.LEMMAS
}
# The lemmas that keep coefficients and effects as unknowns of their own.
EQUATIONS = {lemma.id for lemma in (*effects.LEMMAS, *equations.LEMMAS)}
# What these say of a DAG is about its regressions, and they are not cited beside its equations.
AS_REGRESSIONS = {
    *("axiom-coefficient", "axiom-effect-as-slope", "axiom-effect-by-steps"),
    *("axiom-non-descendants", "axiom-moral-graph", "uncorrelated-given-parents"),
}
FOR_ANY_DELTA = {id for id, lemma in LEMMAS.items() if lemma.is_for_any_delta}
PROOFS = Path(__file__).with_name("proofs.jsonl")


@cache
def stored() -> dict[str, dict[str, Any]]:
    """Each lemma as a certificate holds it, with the auxiliary lemmas of its proof before it."""
    return {entry["id"]: entry for entry in map(json.loads, PROOFS.read_text().splitlines())}
