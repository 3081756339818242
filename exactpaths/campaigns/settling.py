"""Settles each claim by the best engine that can."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from exactpaths.campaigns.report import Entry, Verification
from exactpaths.engines.outcome import STRENGTHS, Finding, Verdict
from exactpaths.engines.polynomial import check_size
from exactpaths.engines.settle import Certificate, deadline_after, settle
from exactpaths.engines.settlement import Settlement
from exactpaths.errors import Error, quoted, unknown
from exactpaths.kernel.axioms import axiom_stated
from exactpaths.progress import track
from exactpaths.theorems import CATALOGUE, SOURCES, Claim, Computation, Effort
from exactpaths.workers import Lost, Workers

# A claim of the catalogue travels to a worker as its id.
Sent = str | Claim

_SOURCE_OF = {claim: name for name, source in SOURCES.items() for claim in source.CLAIMS}


def sent(claim: Claim | Computation) -> Sent:
    return claim if isinstance(claim, Claim) and claim not in _SOURCE_OF else claim.id


def received(claim: Sent) -> Claim | Computation:
    return CATALOGUE[claim] if isinstance(claim, str) else claim


@dataclass(frozen=True)
class _Task:
    claims: tuple[Sent, ...]
    effort: Effort
    lemmas: Mapping[str, Certificate]


def settle_claims(
    claims: Sequence[Claim | Computation], effort: Effort, workers: Workers
) -> Verification:
    """A claim is settled after those that it is `using`, and may cite those that were proved."""
    _check_size(claims, effort.max_vertices)
    waiting, entries = _with_lemmas(claims), dict[str, Entry]()
    while waiting:
        ready = [claim for claim in waiting if all(id in entries for id in _using(claim))]
        if not ready:
            raise Error(f"{waiting[0].id} uses claims that in turn use one another.")
        waiting = [claim for claim in waiting if not all(id in entries for id in _using(claim))]
        tasks = [_Task(group, effort, _proofs(group, entries)) for group in _groups(ready)]
        for task, result in track(workers.map(_settled, tasks), "Settling", len(tasks)):
            if isinstance(result, Lost):
                lost = Finding(Verdict.UNTESTED, f"its worker failed: {result.reason}")
                result = [replace(entry(received(c), lost), as_expected=False) for c in task.claims]
            entries |= {each.id: each for each in result}
    return Verification([entries[claim.id] for claim in claims])


def catalogue_lemmas(ids: Sequence[str], seconds: float | None) -> dict[str, Certificate]:
    """The proofs of some claims of the catalogue. An axiom needs none; the rest is refused."""
    if not isinstance(ids, str | list | tuple):
        raise Error(f"Lemmas are given as a list of ids, and {quoted(ids)} is not one.")
    claims = [lemma(id, CATALOGUE) for id in dict.fromkeys([ids] if isinstance(ids, str) else ids)]
    claims = [claim for claim in claims if not is_axiom(claim)]
    report = settle_claims(claims, Effort(seconds=seconds), Workers(None, 1))
    for each in report:
        if each.verdict != Verdict.PROVED:
            raise Error(
                f"{each.id} is {each.verdict}, and a proof can rest only on what is proved."
            )
    return {each.id: each.proof for each in report if each.proof}


def lemma(id: str, known: Mapping[str, Claim | Computation]) -> Claim:
    """The claim with this id, if it is of a kind that a proof can cite."""
    if not isinstance(id, str) or id not in known:
        raise unknown("lemma", id, known)
    if isinstance(claim := known[id], Computation) or claim.exists:
        raise Error(f"{id} is not a statement about all graphs, so it cannot be a lemma.")
    return claim


def is_axiom(claim: Claim | Computation) -> bool:
    return isinstance(claim, Claim) and not claim.exists and bool(axiom_stated(claim.parsed()))


def _check_size(claims: Iterable[Claim | Computation], max_vertices: int | None) -> None:
    for claim in claims if max_vertices else ():
        try:
            if isinstance(claim, Claim):
                check_size(claim.parsed(), max_vertices)
            elif claim.largest:
                claim.largest.check(max_vertices or 0)
        except Error as refusal:
            raise type(refusal)(f"{claim.id}: {refusal}") from None


def _using(claim: Claim | Computation) -> tuple[str, ...]:
    return claim.using if isinstance(claim, Claim) else ()


def _with_lemmas(claims: Sequence[Claim | Computation]) -> list[Claim | Computation]:
    """The claims, and those of the catalogue that they use."""
    found = list(claims)
    for claim in found:
        found += [CATALOGUE[id] for id in _using(claim) if all(id != each.id for each in found)]
    return found


def _proofs(group: Iterable[Sent], entries: Mapping[str, Entry]) -> dict[str, Certificate]:
    used = (entries[id] for claim in map(received, group) for id in _using(claim))
    return {each.id: each.proof for each in used if each.proof}


def _groups(claims: Sequence[Claim | Computation]) -> Iterator[tuple[Sent, ...]]:
    """The computations of a source share their work, so they go together, and first."""
    computations = [claim for claim in claims if isinstance(claim, Computation)]
    for source in SOURCES:
        if group := [claim.id for claim in computations if _SOURCE_OF[claim] == source]:
            yield tuple(group)
    yield from ((sent(claim),) for claim in claims if isinstance(claim, Claim))


def _settled(task: _Task) -> list[Entry]:
    entries = []
    for each in task.claims:
        claim, effort = received(each), task.effort
        if isinstance(claim, Computation):
            entries.append(entry(claim, claim.settle(effort)))
            continue
        # The long search is for what is in doubt. The tests run it on the `tested` statements.
        hard = isinstance(each, Claim) or claim.exists or claim.expected == Verdict.REFUTED
        deadline = deadline_after(effort.seconds)
        found = settle(
            claim.parsed(), effort.seed, deadline, effort.max_vertices, hard, task.lemmas
        )
        entries.append(entry(claim, found))
    return entries


def entry(claim: Claim | Computation, found: Finding) -> Entry:
    verdict, evidence, reach = found.verdict, found.evidence, found.max_vertices
    if isinstance(claim, Claim) and claim.exists:
        if verdict == Verdict.REFUTED:
            verdict, evidence = Verdict.PROVED, evidence.replace("counterexample", "witness")
        elif verdict == Verdict.PROVED:
            verdict, evidence = Verdict.REFUTED, f"the opposite holds {evidence}"
        else:
            verdict, evidence, reach = Verdict.UNTESTED, "no witness was found", None
    kind = "axiom" if is_axiom(claim) else "statement"
    return Entry(
        verdict,
        evidence,
        found.instances,
        reach,
        id=claim.id,
        source=_SOURCE_OF.get(claim, claim.place),
        place=claim.place,
        kind="computation" if isinstance(claim, Computation) else kind,
        expected=claim.expected,
        as_expected=verdict.meets(STRENGTHS[-1] if claim.expected is None else claim.expected),
        settlement=found if isinstance(found, Settlement) else None,
    )
