"""Everything that one run of the workflow shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from exactpaths.bayes.consensus import Consensus
from exactpaths.bayes.fitted import FittedNetwork
from exactpaths.bayes.results import Rows
from exactpaths.errors import Error
from exactpaths.tables import Table, Tabular


@dataclass(frozen=True)
class Report:
    network: FittedNetwork
    consensus: Consensus | None = None
    sensitivity: Mapping[str, Rows[Any]] = field(default_factory=dict)

    def _tables(self) -> list[Table]:
        parts: list[Tabular | None] = [self.network, self.consensus, *self.sensitivity.values()]
        return [part.table() for part in parts if part is not None]

    def to_json(self) -> dict[str, Any]:
        reports = {name: rows.to_json() for name, rows in self.sensitivity.items()}
        return self.network.to_json() | ({"sensitivity": reports} if reports else {})

    def to_csv(self) -> str:
        """The strength of every pair after a bootstrap, and otherwise the regressions."""
        if self.sensitivity:
            raise Error(
                "The sensitivity analysis has several tables; use --json in place of --csv."
            )
        return (self.consensus.strengths if self.consensus else self.network.parameters()).to_csv()

    def to_latex(self) -> str:
        return "\n".join(table.to_latex() for table in self._tables())

    def __str__(self) -> str:
        return "\n\n".join(map(str, self._tables()))

    def __rich__(self) -> Any:
        from rich.console import Group

        return Group(*[part for table in self._tables() for part in ("", table)][1:])
