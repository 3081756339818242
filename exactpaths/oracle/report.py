"""The verdict on an implementation."""

import html
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from exactpaths.oracle import protocol
from exactpaths.oracle.cases import Case
from exactpaths.oracle.implementations import Implementation
from exactpaths.oracle.judging import Result
from exactpaths.oracle.suite import Suite
from exactpaths.tables import Table, Tabular

# A larger matrix is shown by its non-zero entries.
_WRITTEN_OUT = 8
_COLUMNS = {
    "family": "family",
    "cases": "cases",
    "failed": "failed",
    "worst_ulps": "worst error, ulps",
    "worst_share": "of the tolerance",
}


@dataclass(frozen=True, repr=False)
class Report(Tabular):
    """True if every case passed. Its table has a row for each family."""

    suite: Suite
    results: Sequence[Result]
    """One for each case that was run: a program that hangs or keeps crashing is given up on."""
    patterns: Sequence[str]
    shrunk: Result | None
    """The simplest failure that was found."""
    implementation: Implementation

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if not result.passed]

    @property
    def not_run(self) -> int:
        return len(self.suite.cases) - len(self.results)

    @property
    def passed(self) -> bool:
        return not self.failures and not self.not_run

    def __bool__(self) -> bool:
        return self.passed

    @property
    def test(self) -> str | None:
        """The shrunk failure as a test to paste."""
        return _test(self.shrunk.case, self.implementation.source) if self.shrunk else None

    @property
    def verdict(self) -> str:
        subject = f"{self.suite.quantity} in {self.suite.precision} precision"
        if self.passed:
            return f"PASSED: {subject}, all {len(self.results)} cases (seed {self.suite.seed})"
        rest = f", {self.not_run} more not run" if self.not_run else ""
        count = f"{len(self.failures)} of {len(self.results)} cases{rest}"
        return f"FAILED: {subject}, {count} (seed {self.suite.seed})"

    def table(self) -> Table:
        rows = []
        for family in self.suite.families:
            if results := [result for result in self.results if result.case.family == family]:
                ulps = [result.ulps for result in results if result.ulps is not None]
                shares = [r.error / r.case.tolerance for r in results if r.error is not None]
                failed = sum(not result.passed for result in results)
                rows.append([family, len(results), failed, _worst(ulps), _worst(shares)])
        return Table(_COLUMNS, rows, self.verdict)

    def _findings(self) -> list[str]:
        if not (self.shrunk and self.test):
            return []
        lines = [""]
        for kind, count in Counter(result.kind for result in self.failures).most_common():
            first = next(result for result in self.failures if result.kind == kind)
            where = f"{first.case.family}, {first.case.size} variables"
            lines.append(f"{kind} ({count}), first in case {first.case.id} ({where}):")
            lines.append(f"  it {first.cause}")
        lines += [f"Pattern: {pattern}" for pattern in self.patterns]
        lines += ["", f"On the simplest failing case it {self.shrunk.cause}:", "", self.test]
        if self.implementation.speaks_json and self.shrunk.case.size <= _WRITTEN_OUT:
            lines += ["", "As a line of input:", protocol.request_line(self.shrunk.case).strip()]
        return lines

    def __repr__(self) -> str:
        # The test is kept out of the table, where its lines would be wrapped.
        return "\n".join([str(self.table()), *self._findings()])

    def _repr_html_(self) -> str:
        findings = html.escape("\n".join(self._findings()))
        return f"{self.table()._repr_html_()}<pre>{findings}</pre>"

    def to_json(self) -> dict[str, Any]:
        return {
            "format": protocol.FORMAT,
            **self.suite.settings,
            "passed": self.passed,
            "cases": len(self.suite.cases),
            "not_run": self.not_run,
            "by_family": [
                {key: _finite(cell) for key, cell in row.items()} for row in self.table().to_json()
            ],
            "patterns": list(self.patterns),
            "failures": list(map(_failure, self.failures)),
            "shrunk": self.shrunk
            and {
                **_failure(self.shrunk),
                "case": protocol.vector(self.shrunk.case),
                "test": self.test,
            },
        }


def _worst(errors: list[float]) -> float | None:
    return float(f"{max(errors):.3g}") if errors else None


def _finite(cell: object) -> object:
    """JSON has no infinity."""
    return "inf" if cell == np.inf else cell


def _failure(result: Result) -> dict[str, Any]:
    case = result.case
    where = {"id": case.id, "family": case.family, "size": case.size}
    return where | {"kind": result.kind, "cause": result.cause}


def _test(case: Case, source: str) -> str:
    K = case.K.tolist()
    if case.size <= _WRITTEN_OUT:
        matrix = ["K = [", *(f"    {row}," for row in K), "]"]
    else:
        entries = ", ".join(f"({u}, {v}, {K[u][v]})" for u, v in np.argwhere(np.triu(case.K)))
        matrix = [
            f"K = [[0.0] * {case.size} for _ in range({case.size})]",
            f"for u, v, entry in [{entries}]:",
            "    K[u][v] = K[v][u] = entry",
        ]
    arguments = [source, f'"{case.quantity}"', "K", *map(repr, case.arguments.values())]
    arguments += ['precision="single"'] * (case.precision == "single")
    body = [*matrix, f"ep.oracle.assert_case({', '.join(arguments)})"]
    head = f"import exactpaths as ep\n\ndef test_{case.quantity}_regression():"
    return "\n    ".join([head, *body])
