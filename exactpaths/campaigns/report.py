"""The verdicts of one run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.engines.settlement import Settlement
from exactpaths.tables import Table, Tabular


@dataclass(frozen=True, kw_only=True)
class Entry(Finding):
    id: str
    place: str
    expected: Verdict | None
    as_expected: bool
    settlement: Settlement | None = None
    """For a statement, the details; for a claim of existence, those of its denial."""

    @property
    def axioms(self) -> tuple[str, ...]:
        return () if self.settlement is None else self.settlement.axioms

    def to_json(self) -> dict[str, Any]:
        found = None if self.settlement is None else self.settlement.counterexample
        keys = ("id", "place", "verdict", "expected", "as_expected", "evidence", "axioms")
        result = {key: getattr(self, key) for key in (*keys, "max_vertices", "instances")}
        result["axioms"] = list(self.axioms)
        return result | ({"counterexample": found.to_json()} if found else {})


class Report(Tabular, Sequence[Entry]):
    """One entry a claim, by position or by id. True when all went as expected."""

    def __init__(
        self, claims: Sequence[Entry], graphs: int | None = None, lost: Sequence[str] = ()
    ):
        self.claims, self.graphs, self.lost = tuple(claims), graphs, tuple(lost)

    @property
    def passed(self) -> bool:
        return not self.lost and all(entry.as_expected for entry in self.claims)

    def __bool__(self) -> bool:
        return self.passed

    def __len__(self) -> int:
        return len(self.claims)

    def __getitem__(self, key: Any) -> Any:
        return {e.id: e for e in self.claims}[key] if isinstance(key, str) else self.claims[key]

    def table(self) -> Table:
        columns = {"id": "claim", "place": "place", "verdict": "verdict", "evidence": "evidence"}
        rows = [
            (e.id, e.place, f"{e.verdict}{' (!)' * (not e.as_expected)}", e.evidence) for e in self
        ]
        counts = Counter(str(entry.verdict) for entry in self)
        tally = ", ".join(f"{counts[v]} {v}" for v in map(str, Verdict) if counts[v])
        over = "" if self.graphs is None else f" over {self.graphs:,} graphs"
        surprises = [
            f"(!) {e.id} was expected to be {'true' if e.expected is None else e.expected}."
            for e in self
            if not e.as_expected
        ]
        fine = " Every verdict is the expected one." * (not surprises)
        return Table(columns, rows, notes=[f"{tally}{over}.{fine}", *surprises, *self.lost])

    def to_json(self) -> dict[str, Any]:
        campaign = {} if self.graphs is None else {"graphs": self.graphs, "lost": list(self.lost)}
        return {"claims": [entry.to_json() for entry in self], "passed": self.passed, **campaign}
