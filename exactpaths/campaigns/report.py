"""The verdicts of one run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, overload

from exactpaths.engines import witness
from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.engines.settlement import Settlement
from exactpaths.tables import Table, Tabular, headings

_TALLIED = ("proved", "recomputed", "axiom", "bounded", "tested", "refuted", "untested")


@dataclass(frozen=True, kw_only=True)
class Entry(Finding):
    """What `verify` found of one claim: its `verdict`, the `evidence`, and whether `as_expected`.

    `source` names a part of the catalogue or a claim file, and `kind` is "statement", "axiom" or
    "computation". For a statement, `settlement` has the details; for a claim of existence, those
    of its denial.

    Examples
    --------
    >>> [entry] = ep.verify("weight-over-bound")
    >>> entry.place, entry.verdict, entry.as_expected
    ('Proposition 6.4', 'refuted', True)
    """

    id: str
    source: str
    place: str
    kind: str
    expected: Verdict | None
    as_expected: bool
    settlement: Settlement | None = None

    @property
    def axioms(self) -> tuple[str, ...]:
        """What the proof rests on, if there is one."""
        return () if self.settlement is None else self.settlement.axioms

    @property
    def proof(self) -> dict[str, Any] | None:
        """The certificate, if the claim was proved for every graph."""
        found = self.settlement
        is_proof = found is not None and found.verdict == self.verdict == Verdict.PROVED
        return found.certificate if found is not None and is_proof else None

    @property
    def counts_as(self) -> str:
        """The verdict, but "axiom" for one that holds, and "recomputed" without a certificate."""
        if self.kind == "axiom" and self.verdict.meets(Verdict.TESTED):
            return "axiom"
        is_recomputed = self.kind == "computation" and self.verdict == Verdict.PROVED
        return "recomputed" if is_recomputed else str(self.verdict)

    def to_json(self) -> dict[str, Any]:
        """The entry as plain data, with any counterexample.

        Examples
        --------
        >>> ep.verify("diet-soup-share")[0].to_json()["kind"]
        'computation'
        """
        found = None if self.settlement is None else self.settlement.counterexample
        keys = ("id", "source", "place", "kind", "verdict", "expected", "as_expected", "evidence")
        result = {key: getattr(self, key) for key in (*keys, "max_vertices", "instances")}
        result["axioms"] = list(self.axioms)
        return result | ({"counterexample": witness.as_json(found)} if found else {})


def tally(entries: Iterable[Entry]) -> str:
    """Such as "3 proved, 2 axioms, 1 refuted"."""
    counts = Counter(entry.counts_as for entry in entries)
    words = {"axiom": "axioms"} if counts["axiom"] > 1 else {}
    return ", ".join(f"{counts[key]} {words.get(key, key)}" for key in _TALLIED if counts[key])


class Verification(Tabular, Sequence[Entry]):
    """What `verify` gives: an `Entry` for each claim, by position or by id.

    It is true when all went as expected.

    Attributes
    ----------
    claims
        The entries.
    graphs
        For a campaign, the number of graphs that were tried.
    lost
        For a campaign, a sentence about each batch of graphs that could not be tried.

    Examples
    --------
    >>> report = ep.verify("weight-over-bound*")
    >>> report.passed, report["weight-over-bound-corrected"].verdict
    (True, 'proved')
    """

    def __init__(
        self, claims: Sequence[Entry], graphs: int | None = None, lost: Sequence[str] = ()
    ) -> None:
        self.claims, self.graphs, self.lost = tuple(claims), graphs, tuple(lost)

    @property
    def passed(self) -> bool:
        """Whether every verdict is the expected one or a better, and no batch was lost."""
        return not self.lost and all(entry.as_expected for entry in self.claims)

    def __bool__(self) -> bool:
        return self.passed

    def __len__(self) -> int:
        return len(self.claims)

    @overload
    def __getitem__(self, key: int | str) -> Entry: ...
    @overload
    def __getitem__(self, key: slice) -> Sequence[Entry]: ...
    def __getitem__(self, key: int | str | slice) -> Entry | Sequence[Entry]:
        return {e.id: e for e in self.claims}[key] if isinstance(key, str) else self.claims[key]

    def table(self) -> Table:
        sources: dict[str, list[Entry]] = {}
        for entry in self:
            sources.setdefault(entry.source, []).append(entry)
        rows = [
            (e.id, e.place, str(e.verdict) + ("" if e.as_expected else " (!)"), e.evidence, source)
            for source, entries in sources.items()
            for e in entries
        ]
        columns = {"id": "claim", **headings("place", "verdict", "evidence", "source")}
        tallies = [f"{source}: {tally(entries)}." for source, entries in sources.items()]
        notes = [*(tallies if len(sources) > 1 else []), *self._summary()]
        return Table(columns, rows, notes=notes, lesser=("evidence", "place"), group="source")

    def _summary(self) -> list[str]:
        surprises = [
            f"(!) {e.id} could not be tested."
            if e.verdict == Verdict.UNTESTED and (e.expected is None or self.graphs)
            else f"(!) {e.id} was expected to be {'true' if e.expected is None else e.expected}."
            for e in self
            if not e.as_expected
        ]
        total = tally(self) + ("." if self.graphs is None else f" over {self.graphs:,} graphs.")
        is_open = any(e.verdict == Verdict.UNTESTED for e in self) or any(
            e.verdict != Verdict.REFUTED for e in self if e.expected == Verdict.REFUTED
        )
        if not surprises and self.graphs and is_open:
            total += " No claim that should hold has failed, but these graphs leave some open."
        elif not surprises:
            is_better = any(e.expected not in (None, e.verdict) for e in self) and not self.graphs
            total += f" Every verdict is the expected one{' or better' if is_better else ''}."
        legend = []
        if any(entry.counts_as == "recomputed" for entry in self):
            legend.append("Recomputed: shown by an exact computation, which leaves no certificate.")
        return [*legend, total, *surprises, *self.lost]

    def to_json(self) -> dict[str, Any]:
        campaign = {} if self.graphs is None else {"graphs": self.graphs, "lost": list(self.lost)}
        counts = Counter(entry.counts_as for entry in self)
        summary = {key: counts[key] for key in _TALLIED}
        claims = [entry.to_json() for entry in self]
        return {"claims": claims, "summary": summary, "passed": self.passed, **campaign}
