"""Settles many claims, lemmas first, and shares them among processes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from exactpaths.campaigns.report import Entry, Verification
from exactpaths.engines.outcome import STRENGTHS, Finding, Verdict
from exactpaths.engines.polynomial import check_size
from exactpaths.engines.prover import is_lemma
from exactpaths.engines.settle import Lemmas, deadline_after, settle
from exactpaths.engines.settlement import Settlement
from exactpaths.errors import Error, naming, quoted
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
    lemmas: Lemmas


def settle_claims(
    claims: Sequence[Claim | Computation], effort: Effort, workers: Workers
) -> Verification:
    """A claim is settled after those that it is `using`, and may cite those that were proved."""
    _check_size(claims, effort.max_vertices)
    waiting, entries = _with_lemmas(claims), dict[str, Entry]()
    while waiting:
        open_ids = {claim.id for claim in waiting}
        ready = [claim for claim in waiting if open_ids.isdisjoint(_using(claim))]
        if not ready:
            raise Error(f"{waiting[0].id} uses claims that in turn use one another.")
        waiting = [claim for claim in waiting if not open_ids.isdisjoint(_using(claim))]
        tasks = [
            _Task(group, effort, _offered(_using(received(group[0])), entries))
            for group in _groups(ready)
        ]
        for task, result in track(workers.map(_settled, tasks), "Settling", len(tasks)):
            if isinstance(result, Lost):
                lost = Finding(Verdict.UNTESTED, f"its worker failed: {result.reason}")
                result = [replace(entry(received(c), lost), as_expected=False) for c in task.claims]
            entries |= {each.id: each for each in result}
    return Verification([entries[claim.id] for claim in claims])


def catalogue_lemmas(ids: Sequence[str], seconds: float | None) -> Lemmas:
    """Claims of the catalogue, to be cited. Those that are not proved are refused."""
    if not isinstance(ids, str | list | tuple):
        raise Error(f"Lemmas are given as a list of ids, and {quoted(ids)} is not one.")
    ids = [ids] if isinstance(ids, str) else ids
    for id in ids:
        check_lemma(id, CATALOGUE)
    claims = [CATALOGUE[id] for id in dict.fromkeys(ids) if not is_lemma(id)]
    entries = {e.id: e for e in settle_claims(claims, Effort(seconds=seconds), Workers(None, 1))}
    for id, each in entries.items():
        if not each.proof:
            raise Error(f"{id} is {each.verdict}, and a proof can rest only on what is proved.")
    return _offered(ids, entries)


def check_lemma(id: object, known: Mapping[str, Claim | Computation]) -> None:
    """Refuse an id unless it is that of a claim which a proof could cite."""
    if not isinstance(id, str) or not (id in known or is_lemma(id)):
        near = get_close_matches(str(id)[:200], known, n=1)
        cure = f"did you mean {quoted(near[0])}?" if near else "`exactpaths verify` lists the ids."
        raise Error(f"There is no lemma {quoted(id)} in the catalogue or earlier in a file; {cure}")
    claim = known.get(id)
    if isinstance(claim, Computation) or (claim and claim.exists):
        raise Error(f"{id} is not a statement about all graphs, so it cannot be a lemma.")


def is_axiom(claim: Claim | Computation) -> bool:
    return isinstance(claim, Claim) and not claim.exists and bool(axiom_stated(claim.parsed()))


def _check_size(claims: Iterable[Claim | Computation], max_vertices: int | None) -> None:
    for claim in claims if max_vertices else ():
        with naming(claim.id):
            if isinstance(claim, Claim):
                check_size(claim.parsed(), max_vertices)
            elif claim.largest:
                claim.largest.check(max_vertices or 0)


def _using(claim: Claim | Computation) -> tuple[str, ...]:
    return claim.using if isinstance(claim, Claim) else ()


def _with_lemmas(claims: Sequence[Claim | Computation]) -> list[Claim | Computation]:
    """The claims, and those of the catalogue that they use."""
    found = {claim.id: claim for claim in claims}
    needed = [id for claim in claims for id in _using(claim)]
    for id in needed:
        if id not in found and not is_lemma(id):
            found[id] = CATALOGUE[id]
            needed += _using(found[id])
    return list(found.values())


def _offered(ids: Iterable[str], entries: Mapping[str, Entry]) -> Lemmas:
    """Those of the lemmas that were proved, and those that the prover knows by their ids."""
    proofs = {id: entries[id].proof if id in entries else None for id in ids}
    return {id: proof for id, proof in proofs.items() if proof or is_lemma(id)}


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
        size = effort.max_vertices or claim.max_vertices
        # The prover is slow to fail, and the catalogue says where it would.
        tries_proof = hard or claim.expected == Verdict.PROVED
        found = settle(
            claim.parsed(), effort.seed, deadline, size, hard, task.lemmas, tries_proof=tries_proof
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
