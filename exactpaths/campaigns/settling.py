"""Settles each claim by the best engine that can."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from exactpaths.campaigns.report import Entry, Report
from exactpaths.campaigns.workers import Lost, Workers
from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.engines.settle import deadline_after, settle
from exactpaths.engines.settlement import Settlement
from exactpaths.progress import track
from exactpaths.theorems import CATALOGUE, SOURCES, Claim, Computation, Effort

# A claim of the catalogue travels to a worker as its id.
Sent = str | Claim


def sent(claim: Claim | Computation) -> Sent:
    return claim if isinstance(claim, Claim) and claim != CATALOGUE.get(claim.id) else claim.id


def received(claim: Sent) -> Claim | Computation:
    return CATALOGUE[claim] if isinstance(claim, str) else claim


@dataclass(frozen=True)
class _Task:
    claims: tuple[Sent, ...]
    effort: Effort
    seconds: float | None


def settle_claims(
    claims: Sequence[Claim | Computation], effort: Effort, seconds: float | None, workers: Workers
) -> Report:
    tasks = [_Task(group, effort, seconds) for group in _groups(claims)]
    entries: dict[str, Entry] = {}
    for task, result in track(workers.map(_settled, tasks), "Settling", len(tasks)):
        if isinstance(result, Lost):
            lost = Finding(Verdict.UNTESTED, f"its worker failed: {result.reason}")
            result = [replace(entry(received(c), lost), as_expected=False) for c in task.claims]
        entries |= {each.id: each for each in result}
    return Report([entries[claim.id] for claim in claims])


def _groups(claims: Sequence[Claim | Computation]) -> Iterator[tuple[Sent, ...]]:
    """The computations of a source share their work, so they go together, and first."""
    for source in SOURCES.values():
        if group := [c.id for c in claims if isinstance(c, Computation) and c in source.CLAIMS]:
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
        deadline = deadline_after(task.seconds)
        found = settle(claim.parsed(), effort.seed, deadline, effort.max_vertices, hard)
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
    true = verdict not in (Verdict.REFUTED, Verdict.UNTESTED)
    return Entry(
        verdict,
        evidence,
        found.instances,
        reach,
        id=claim.id,
        place=claim.place,
        expected=claim.expected,
        as_expected=true if claim.expected is None else verdict == claim.expected,
        settlement=found if isinstance(found, Settlement) else None,
    )
