"""Gathers the lemmas for a statement, looks for a proof, and says what it lacked."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from exactpaths.budget import Budget
from exactpaths.engines.prover.attempts import Attempts, Evidence, certified, statement_of
from exactpaths.engines.prover.library import LEMMAS, stored
from exactpaths.kernel.axioms import AXIOM_OF, says_the_same
from exactpaths.language import Statement

# About a microsecond each. With a deadline, half of the time may be used if that is more.
WORK = 10_000_000
_ABOUT_GRAPHS = {
    *("separated", "adjacent", "distance", "tree"),
    *("parents", "children", "ancestors", "descendants"),
}


@dataclass(frozen=True)
class Attempt:
    """A certificate for the kernel to check, or else what the prover lacked, in a sentence."""

    certificate: dict[str, Any] | None
    lacked: str = ""


def is_lemma(id: str) -> bool:
    """Whether the prover knows a lemma without being given its certificate."""
    return id in AXIOM_OF or id in LEMMAS


def attempt_proof(
    statement: Statement,
    deadline: float | None = None,
    lemmas: Mapping[str, Evidence | None] | None = None,
    work: float = WORK,
) -> Attempt:
    """`lemmas` are tried first. Each is the certificate of a proof, or None if `is_lemma`."""
    entries = dict(stored())
    for id in LEMMAS.keys() & entries.keys():
        if says_the_same(statement_of(entries[id]), statement):
            return Attempt(certified(statement, entries[id], entries))
    offered = [_included(id, each, entries) for id, each in (lemmas or {}).items()]
    if deadline is not None:
        work = max(work, (deadline - time.monotonic()) / 2 * 1e6)
    attempts = Attempts(statement, entries, Budget(work, deadline), offered)
    if (evidence := attempts.found()) is not None:
        return Attempt(certified(statement, evidence, attempts.entries))
    return Attempt(None, _lacked(statement, attempts.budget.left))


def _included(id: str, certificate: Evidence | None, entries: dict[str, Evidence]) -> str:
    """Add a lemma and those that it rests on, under ids that clash with none. Gives its id."""
    if certificate is None:
        return id
    ids: dict[str, str] = {}

    def renamed(steps: list[Evidence]) -> list[Evidence]:
        return [
            step
            | ({"cite": ids.get(step["cite"], step["cite"])} if "cite" in step else {})
            | ({"by": renamed(step["by"])} if "show" in step else {})
            for step in steps
        ]

    own = {key: certificate[key] for key in certificate.keys() - {"format", "digest", "lemmas"}}
    for entry in (*certificate.get("lemmas", ()), {"on": "undirected", "let": [], **own, "id": id}):
        old = entry["id"]
        if "argument" in entry:
            entry = entry | {
                "argument": entry["argument"] | {"steps": renamed(entry["argument"]["steps"])}
            }
        if old.startswith("step "):
            entry = entry | {"id": f"{id}, {old}"}
        while entry["id"] in AXIOM_OF or entries.get(entry["id"], entry) != entry:
            entry = entry | {"id": f"{entry['id']}'"}
        ids[old], entries[entry["id"]] = entry["id"], entry
    return ids[id]


def _lacked(statement: Statement, work_left: float) -> str:
    ops = {term.op for term in statement.walk()}
    if "graph_edges" in ops:
        return "It has no rules for this loop over the edges of G; a loop over pairs may do."
    if work_left < WORK / 20:
        return "It did all the work that it may; a longer --time, or a lemma, may help."
    if ops & {"sum", "prod"}:
        return "It found no way to compare the sums or products; a lemma about them may help."
    if ops & _ABOUT_GRAPHS:
        return "None of its facts about graphs settles this; a lemma about the graph may help."
    return "It found no polynomial identity that settles this; a lemma may help."
