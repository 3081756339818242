"""The options that say how a file is read."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Annotated, cast

import typer

from exactpaths.cli.guards import is_saved, refuse_unused
from exactpaths.errors import quoted

if TYPE_CHECKING:
    from exactpaths.files.options import ReadingOptions
    from exactpaths.graphs import Graph
    from exactpaths.inputs.observations import Observations
    from exactpaths.weights import Model
    from exactpaths.writing import File

# It may refuse a table for its number of variables, before a model is made of it.
SizeCheck = Callable[[int], None]

Source = Annotated[
    str, typer.Argument(metavar="MODEL", help="A file, or the example diet-women or diet-men.")
]
Kind = Annotated[
    str | None,
    typer.Option(help="What the file holds: precision, covariance, correlation, partial or data."),
]
Given = Annotated[
    list[str] | None, typer.Option(metavar="V", help="Condition on V; may be repeated, or a list.")
]
GraphOption = Annotated[
    str | None,
    typer.Option(help="The model's graph: a file, a list such as 'a--b, b--c', or 'cycle:5'."),
]
Arrows = Annotated[
    str | None,
    typer.Option(
        metavar="row-to-column|column-to-row",
        help="Which way the arrows of an adjacency matrix go; pcalg's go from column to row.",
    ),
]
ZeroBelow = Annotated[
    str | None,
    typer.Option(metavar="T", help="Drop partial correlations below T; refit data or covariances."),
]


@dataclass(frozen=True)
class FileOptions:
    """What every command that reads a file takes."""

    table: Annotated[
        int | None, typer.Option(metavar="N", help="Read table N of a file that holds several.")
    ] = None
    weight: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The weights in a list of edges.")
    ] = None
    header: Annotated[
        bool | None,
        typer.Option("--header/--no-header", help="Whether the first row names the columns."),
    ] = None
    decimal: Annotated[
        str | None, typer.Option(metavar=".|,", help="The decimal mark of numbers such as 1.234.")
    ] = None
    na: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Marks a missing cell, as -99 may; can be repeated."),
    ] = None
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Leave this column out; can be repeated."),
    ] = None
    columns: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B,...", help="Use only these columns; can be repeated."),
    ] = None
    drop_incomplete: Annotated[
        bool, typer.Option("--drop-incomplete", help="Drop the rows that have missing cells.")
    ] = False

    @property
    def options(self) -> "ReadingOptions":
        """As keyword arguments of the functions that read files."""
        given = {field.name: getattr(self, field.name) for field in fields(FileOptions)}
        return cast("ReadingOptions", given)

    def _given(self) -> dict[str, object]:
        """The options for a table's layout, with None for those that were left out."""
        lists = {name: getattr(self, name) or None for name in ("na", "ignore", "columns")}
        return {**self.options, **lists, "drop_incomplete": self.drop_incomplete or None}

    def refuse_unread(self, *sources: str) -> None:
        """Refuse these options if no source is a file that they apply to.

        Call it after reading, so that a missing file is refused as such.
        """
        if all(is_saved(source) or not os.path.exists(source) for source in sources):
            what = "a saved model" if is_saved(sources[0]) else "no file"
            reason = f"says how to read a table, and {quoted(sources[0])} is {what}; leave it out"
            # Typed DOT text may hold several graphs, of which --table chooses one.
            used = {"table": None} if sources[0].count("{") > 1 else {}
            refuse_unused(reason, **(self._given() | used))

    def observations(
        self, source: "File", group: str | None = None, labels: Iterable[str] = ()
    ) -> "Observations":
        """A data table, with the `group` column and any other `labels` kept aside."""
        from exactpaths.files import read_observations

        return read_observations(source, group, labels, **self.options)


@dataclass(frozen=True)
class GraphOptions(FileOptions):
    """How a file, or a typed list, becomes a graph."""

    directed: Annotated[
        bool | None,
        typer.Option(
            "--directed/--undirected",
            help="Whether the rows of a list of edges are arrows or lines.",
        ),
    ] = None
    arrows: Arrows = None

    def _given(self) -> dict[str, object]:
        return super()._given() | {"directed": self.directed, "arrows": self.arrows}

    def graph(self, source: str) -> "Graph":
        from exactpaths.files import read_graph

        return read_graph(source, self.directed, self.arrows, **self.options)


@dataclass(frozen=True)
class _ModelOptions:
    kind: Kind = None
    graph: GraphOption = None
    zero_below: ZeroBelow = None


@dataclass(frozen=True)
class Reading(FileOptions, _ModelOptions):
    """How a file becomes a model."""

    def model(self, source: str, check: SizeCheck | None = None) -> "Model":
        from exactpaths.files.models import read_checked_model

        return read_checked_model(
            source, self.kind, self.graph, self.zero_below, self.options, check
        )
