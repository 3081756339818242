"""The options that say how a graph is chosen from data, and how the rows are resampled."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from exactpaths.cli.guards import is_example, is_saved, refuse_unused
from exactpaths.cli.output import Seed
from exactpaths.cli.reading import Reading, SizeCheck
from exactpaths.errors import Error, notice, whole_number

if TYPE_CHECKING:
    from exactpaths.tables import Tabular
    from exactpaths.weights import Model

Group = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="Labels of clusters, such as schools, to resample whole."),
]
Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", help="Use N processes, by default all cores; results are the same."),
]


@dataclass(frozen=True)
class Selection:
    """How a graph is chosen."""

    select: Annotated[
        str | None, typer.Option(metavar="bic|glasso|none", help="Choose the graph from the data.")
    ] = None
    gamma: Annotated[
        float | None, typer.Option(metavar="G", help="The extended BIC's γ for glasso; 0.5.")
    ] = None
    ranks: Annotated[bool, typer.Option("--ranks", help="Use rank correlations.")] = False

    def fit_options(self, graph: str | None) -> dict[str, Any]:
        """As keyword arguments of `fit` and `compare`."""
        from exactpaths.files import read_given_graph

        options = {"select": self.select, "ranks": self.ranks, "gamma": self.gamma}
        return {**options, "graph": graph and read_given_graph(graph, directed=False)}

    def chosen_model(
        self,
        source: str,
        reading: Reading,
        check: SizeCheck | None = None,
        resamples: int = 0,
        group: str | None = None,
    ) -> "Model":
        """The model as it is read, or as it is fitted if any of these options asks for that."""
        if self.select != "glasso":
            refuse_unused("applies only to --select glasso", gamma=self.gamma)
        if self.select is None and not self.ranks and not resamples:
            return reading.model(source, check)
        options = self.fit_options(reading.graph)
        may_be_data = reading.kind == "data" or (reading.kind is None and self.select)
        if is_example(source) or is_saved(source) or not may_be_data:
            option = "--bootstrap" if resamples else "--select" if self.select else "--ranks"
            raise Error(
                f"{option} needs the observations themselves; give their table, with --kind data."
            )
        if reading.zero_below is not None:
            raise Error("--zero-below does not go with --select, --ranks or --bootstrap.")
        from exactpaths.estimation import fit
        from exactpaths.estimation.bootstrap import checked_resamples

        table = reading.observations(source, group)
        if resamples:
            checked_resamples(resamples, len(table.names))
        if check:
            check(len(table.names))
        if self.ranks:
            notice("Every value is for the ranks of the variables, scaled to unit variance.")
        options["select"] = self.select or "none"
        return fit(table, **options)


@dataclass(frozen=True)
class Resampling(Selection):
    """What lets a command that analyses a network start from data, and give intervals."""

    bootstrap: Annotated[
        int, typer.Option(metavar="R", help="Give 95% intervals from R resamples; 1000 is usual.")
    ] = 0
    seed: Seed = 0
    group: Group = None
    jobs: Jobs = None

    def model(self, source: str, reading: Reading, check: SizeCheck | None = None) -> "Model":
        """The model, with its rows kept if they are to be resampled."""
        if self.group is not None and not self.bootstrap:
            raise Error("--group says what to resample; add --bootstrap, or --ignore the column.")
        if self.jobs is not None:
            whole_number("number of jobs (--jobs)", self.jobs, 1)
        return self.chosen_model(source, reading, check, self.bootstrap, self.group)

    def intervals(self, result: "Tabular") -> "Tabular":
        """The result of a model from `model`, with intervals if they were asked for."""
        if not self.bootstrap:
            return result
        from exactpaths.estimation import FittedModel
        from exactpaths.estimation.bootstrap import Resampled

        assert isinstance(result, Resampled)
        model = result.model.unconditioned
        assert isinstance(model, FittedModel)
        return model.bootstrap(self.bootstrap, self.seed, cores(self.jobs)).intervals(result)


def cores(jobs: int | None) -> int:
    return min(os.cpu_count() or 1, 16) if jobs is None else jobs
