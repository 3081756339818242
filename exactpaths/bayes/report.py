"""Everything that one run of `learn` shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from exactpaths.bayes.consensus import Consensus, fit_or_notice
from exactpaths.bayes.network import FittedNetwork
from exactpaths.bayes.sensitivity import Analysis
from exactpaths.errors import Error
from exactpaths.tables import Table, Tabular

SEVERAL_TABLES = "The sensitivity analysis has several tables; use --json in place of --csv."


@dataclass(frozen=True, repr=False)
class Findings(Tabular):
    """The network of the whole table, with what else was asked for."""

    network: FittedNetwork
    consensus: Consensus | None = None
    sensitivity: Mapping[str, Analysis] = field(default_factory=dict)
    standard_errors: bool = False

    @property
    def final(self) -> FittedNetwork:
        """The network whose coefficients are printed and saved."""
        return self.consensus.network if self.consensus else self.network

    def tables(self) -> list[Table]:
        tables = self._with_consensus(self.consensus) if self.consensus else [self.network.table()]
        if self.standard_errors:
            tables.append(self._standard_errors())
        for name, rows in self.sensitivity.items():
            table = rows.table()
            if self.consensus and name != "thresholds":
                table = replace(table, title=f"{table.title}, for one search of the whole table")
            tables.append(table)
        return tables

    def _with_consensus(self, consensus: Consensus) -> list[Table]:
        whole = self.network.table()
        if not fit_or_notice(consensus):
            return [consensus.table(), whole]
        fit = consensus.network.table()
        other = (
            f"One search of the whole table finds {len(self.network.arcs):,} arcs, with the score "
            f"{self.network.score:.6f}; leave out --bootstrap to see that network."
        )
        title = "The consensus, fitted to the whole table"
        return [consensus.table(), replace(fit, title=title, notes=[fit.notes[-1], other])]

    def _standard_errors(self) -> Table:
        table = self.final.standard_errors().table()
        return replace(table, title=f"{table.title}, in the consensus") if self.consensus else table

    def table(self) -> Table:
        """For CSV: the standard errors if asked for, the strengths if any, or the regressions."""
        if self.sensitivity:
            raise Error(SEVERAL_TABLES)
        if self.standard_errors:
            return self._standard_errors()
        return self.consensus.strengths.table() if self.consensus else self.network.parameters()

    def to_json(self) -> dict[str, Any]:
        found = self.network.to_json()
        if self.standard_errors:
            errors = self.final.standard_errors().to_json()
            final = found["consensus"]["network"] if self.consensus else found
            final["standard_errors"] = errors
        if self.sensitivity:
            found["sensitivity"] = {name: rows.to_json() for name, rows in self.sensitivity.items()}
        return found
