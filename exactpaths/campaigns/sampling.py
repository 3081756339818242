"""A campaign: every claim tried on every graph of a source."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain, islice
from random import Random
from typing import Any

from exactpaths import kernel
from exactpaths.campaigns.journal import Journal
from exactpaths.campaigns.report import Entry, Report
from exactpaths.campaigns.settling import Sent, entry, received, sent
from exactpaths.campaigns.sources import BATCH, Batch, Source
from exactpaths.campaigns.workers import Lost, Workers
from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.engines.search import on_graph
from exactpaths.engines.settlement import Settlement
from exactpaths.errors import Error
from exactpaths.instances.graphs import numbered
from exactpaths.progress import track
from exactpaths.theorems import Claim, Computation

_parsed = lru_cache(1024)(Claim.parsed)


@dataclass
class _Tally:
    """The sum of the finished batches: all before `reached`, apart from the `gaps`."""

    reached: int = 0
    gaps: set[int] = field(default_factory=set)
    digest: int = 0
    graphs: int = 0
    instances: Counter[str] = field(default_factory=Counter)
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
        for id, failure in record["failures"].items():
            if id not in self.failures or number < self.failures[id][0]:
                self.failures[id] = number, failure


def campaign(
    claims: Sequence[Claim | Computation],
    source: Source,
    seed: int,
    journal_path: str | os.PathLike[str] | None,
    workers: Workers,
) -> Report:
    tally, batches, journal = _Tally(), source.batches(), None
    if journal_path is not None:
        stated = [
            [c.id, c.parsed().text, c.where] if isinstance(c, Claim) else [c.id] for c in claims
        ]
        settings = {"source": source.name, "graphs": source.count, "instances": source.each}
        journal = Journal(journal_path, {**settings, "seed": seed, "claims": stated})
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
    return Report([_entry(claim, tally) for claim in claims], tally.graphs, lost)


def _resumed(journal: Journal, tally: _Tally, batches: Iterator[Batch]) -> Iterator[Batch]:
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


def _tried(claims: tuple[Sent, ...], seed: int, each: int, batch: Batch) -> dict[str, Any]:
    graphs = [numbered(*graph) for graph in batch.graphs if graph[0]]
    instances: Counter[str] = Counter()
    failures: dict[str, Any] = {}
    for claim in map(received, claims):
        rng = Random(f"{seed} batch {batch.number} {claim.id}")
        for graph in graphs:
            if isinstance(claim, Claim):
                found = on_graph(_parsed(claim), graph, rng, each)
                instances[claim.id] += found.instances
                if found.counterexample:
                    failures[claim.id] = found.counterexample.to_json()
            elif claim.on_graph:
                results = [claim.on_graph(graph, rng) for _ in range(each)]
                instances[claim.id] += each - results.count(None)
                if False in results:
                    failures[claim.id] = [list(edge) for edge in graph.lines]
            if claim.id in failures:
                break
    counts = {"graphs": len(batch.graphs), "instances": dict(+instances), "failures": failures}
    return {"batch": batch.number, "digest": batch.digest, **counts}


def _entry(claim: Claim | Computation, tally: _Tally) -> Entry:
    """Sampling can only contradict what was expected by finding an instance."""
    met = tally.instances[claim.id]
    if claim.id not in tally.failures:
        if met:
            found = Finding(Verdict.TESTED, f"no exception in {met:,} exact instances", met)
        elif isinstance(claim, Computation) and not claim.on_graph:
            found = Finding(Verdict.UNTESTED, "it cannot be tried on a given graph")
        else:
            found = Finding(Verdict.UNTESTED, "no instance on these graphs met the hypotheses")
        return replace(entry(claim, found), as_expected=True)
    _, failure = tally.failures[claim.id]
    if isinstance(claim, Computation):
        return entry(claim, Finding(Verdict.REFUTED, f"fails on the edges {failure}", met))
    certificate = kernel.certificate(claim.parsed(), counterexample=failure)
    return entry(claim, Settlement.certified(certificate, met))
