"""A campaign: every claim tried on every graph of a source."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from random import Random
from typing import Any

from exactpaths import kernel
from exactpaths.campaigns.journal import Journal
from exactpaths.campaigns.report import Entry, Verification
from exactpaths.campaigns.scheduling import Sent, entry, received, sent
from exactpaths.campaigns.sources import BATCH, GraphBatch, Supply
from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.engines.search import on_graph
from exactpaths.engines.settlement import Settlement
from exactpaths.errors import Error, notice
from exactpaths.graphs import Graph
from exactpaths.progress import track
from exactpaths.tables import counted
from exactpaths.theorems import CATALOGUE, Claim, Computation
from exactpaths.workers import Lost, Workers


@dataclass
class _Tally:
    """The sum of the finished batches: all before `reached`, apart from the `gaps`."""

    reached: int = 0
    gaps: set[int] = field(default_factory=set)
    digest: int = 0
    graphs: int = 0
    instances: Counter[str] = field(default_factory=Counter)
    too_costly: Counter[str] = field(default_factory=Counter)
    failures: dict[str, tuple[int, Any]] = field(default_factory=dict)
    """Each claim's failure in the earliest batch."""

    def has(self, number: int) -> bool:
        return number < self.reached and number not in self.gaps

    def add(self, record: Any) -> None:
        number = record["batch"]
        if self.has(number):
            return
        if not 0 <= number < self.reached + 1_000_000:
            raise ValueError
        self.gaps.update(range(self.reached, number))
        self.gaps.discard(number)
        self.reached = max(self.reached, number + 1)
        self.digest += record["digest"]
        self.graphs += record["graphs"]
        self.instances += Counter(dict(record["instances"]))
        self.too_costly += Counter(dict(record.get("too_costly", {})))
        for id, failure in record["failures"].items():
            if id not in self.failures or number < self.failures[id][0]:
                self.failures[id] = number, failure


def campaign(
    claims: Sequence[Claim | Computation],
    matched: Collection[str],
    source: Supply,
    seed: int,
    journal_path: str | os.PathLike[str] | None,
    workers: Workers,
) -> Verification:
    """`matched` holds the ids of the catalogue's claims that were not asked for by name."""
    tally, batches, journal = _Tally(), source.batches(), None
    if journal_path is not None:
        settings = {"source": source.name, "graphs": source.count, "instances": source.each}
        stated = [*map(_stated, claims)]
        journal = Journal(journal_path, {**settings, "seed": seed, "claims": stated})
        claims = _as_recorded(journal, claims, matched)
        batches = _resumed(journal, tally, batches)
    work = partial(_tried, tuple(map(sent, claims)), seed, source.each)
    total = source.count and -(-(source.count - tally.graphs) // BATCH)
    lost = []
    for batch, record in track(workers.map(work, batches), "Trying graphs", total):
        if isinstance(record, Lost):
            first = batch.number * BATCH + 1
            graphs = f"{first:,} to {first + len(batch.graphs) - 1:,}"
            lost.append(f"Graphs {graphs} were not tried, as their worker failed: {record.reason}.")
            continue
        if journal:
            journal.append(record)
        tally.add(record)
    if not tally.graphs and not lost:
        raise Error("The source holds no graph.")
    return Verification([_entry(claim, tally) for claim in claims], tally.graphs, lost)


def _stated(claim: Claim | Computation) -> list[object]:
    """How a journal knows a claim."""
    if isinstance(claim, Computation):
        return [claim.id]
    is_plain = claim.on == "undirected" and not claim.let
    return [
        claim.id,
        claim.parsed().text,
        claim.where,
        *([] if is_plain else [claim.on, [*claim.let]]),
    ]


def _as_recorded(
    journal: Journal, claims: Sequence[Claim | Computation], matched: Collection[str]
) -> Sequence[Claim | Computation]:
    """The claims to go on with. The catalogue may have grown or been reworded since the journal."""
    recorded = journal.recorded("claims")
    try:
        before = {each[0]: each for each in recorded}
    except (LookupError, TypeError):
        return claims
    kept = [claim for claim in claims if claim.id in before or claim.id not in matched]
    gone = [id for id in before if id not in {claim.id for claim in claims}]
    is_same = all(
        claim.id in before
        and (claim is CATALOGUE.get(claim.id) or before[claim.id] == _stated(claim))
        for claim in kept
    )
    if not (kept and is_same) or any(id in CATALOGUE or not matched for id in gone):
        return claims
    journal.expect("claims", recorded)
    if new := [claim.id for claim in claims if claim.id not in before]:
        notice(f"The journal has none of these claims, so they are left out: {', '.join(new)}.")
    if gone:
        notice(f"These claims of the journal are no longer tried: {', '.join(map(str, gone))}.")
    return kept


def _resumed(
    journal: Journal, tally: _Tally, batches: Iterator[GraphBatch]
) -> Iterator[GraphBatch]:
    """The batches that are left, once the source has proved to be the journal's."""
    try:
        for record in journal.records():
            tally.add(record)
    except (AttributeError, LookupError, TypeError, ValueError):
        raise journal.refusal("is damaged") from None
    digest, gaps = 0, []
    for batch in islice(batches, tally.reached):
        if tally.has(batch.number):
            digest += batch.digest
        else:
            gaps.append(batch)
    if digest != tally.digest:
        raise journal.refusal("records a campaign over other graphs")
    return chain(gaps, batches)


def _tried(claims: tuple[Sent, ...], seed: int, each: int, batch: GraphBatch) -> dict[str, Any]:
    graphs = [Graph(lines, arrows, range(size)) for size, lines, arrows in batch.graphs if size]
    instances: Counter[str] = Counter()
    too_costly: Counter[str] = Counter()
    failures: dict[str, Any] = {}
    for claim in map(received, claims):
        rng = Random(f"{seed} batch {batch.number} {claim.id}")
        for graph in filter(partial(_applies, claim), graphs):
            if isinstance(claim, Claim):
                found = on_graph(claim.parsed(), graph, rng, each)
                instances[claim.id] += found.instances
                too_costly[claim.id] += found.too_costly > 0 and not found.instances
                if found.counterexample:
                    failures[claim.id] = found.counterexample.to_json()
            elif claim.on_graph:
                results = [claim.on_graph(graph, rng) for _ in range(each)]
                instances[claim.id] += each - results.count(None)
                if False in results:
                    failures[claim.id] = [list(edge) for edge in graph.lines]
            if claim.id in failures:
                break
    return {
        "batch": batch.number,
        "digest": batch.digest,
        "graphs": len(batch.graphs),
        "instances": dict(+instances),
        "failures": failures,
        "too_costly": dict(+too_costly),
    }


def _applies(claim: Claim | Computation, graph: Graph) -> bool:
    """A graph without arrows suits every claim, since it can be oriented."""
    on = claim.on if isinstance(claim, Claim) else "undirected"
    return not graph.arrows or on == "chain" or (on == "dag" and not graph.lines)


def _entry(claim: Claim | Computation, tally: _Tally) -> Entry:
    """Sampling can only contradict what was expected by finding an instance."""
    met, costly = tally.instances[claim.id], tally.too_costly[claim.id]
    if claim.id not in tally.failures:
        skipped = f"too costly to evaluate on {counted(costly, 'graph')}"
        if met:
            evidence = f"no exception in {met:,} exact instances{f'; {skipped}' if costly else ''}"
            found = Finding(Verdict.TESTED, evidence, met)
        elif costly:
            found = Finding(Verdict.UNTESTED, f"{skipped}; try smaller or sparser ones")
        elif isinstance(claim, Computation) and not claim.on_graph:
            found = Finding(Verdict.UNTESTED, "it cannot be tried on a given graph")
        else:
            found = Finding(Verdict.UNTESTED, "no instance on these graphs met the hypotheses")
        # The catalogue has its proofs, but nothing else speaks for a claim of the user's.
        is_unchecked = costly and not met and claim is not CATALOGUE.get(claim.id)
        return replace(entry(claim, found), as_expected=not is_unchecked)
    _, failure = tally.failures[claim.id]
    if isinstance(claim, Computation):
        return entry(claim, Finding(Verdict.REFUTED, f"fails on the edges {failure}", met))
    certificate = kernel.certificate(claim.parsed(), counterexample=failure)
    return entry(claim, Settlement.certified(certificate, met))
