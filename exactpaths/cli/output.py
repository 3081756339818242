"""What the commands share: their output options, and showing a result."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from exactpaths.cli.guards import refuse_unused
from exactpaths.errors import Error, notice
from exactpaths.tables import (
    Table,
    Tabular,
    cell_text,
    exact_json,
    for_terminal,
    significant_digits,
)
from exactpaths.tables.export import json_text
from exactpaths.tables.one_row import OneRow

if TYPE_CHECKING:
    from collections.abc import Iterable

    from exactpaths.graphs import Name
    from exactpaths.plots.style import Options
    from exactpaths.weights import Model


def _use_digits(context: typer.Context, digits: int | None) -> int | None:
    """The choice holds until the command ends, so a command need not pass it on."""
    context.with_resource(significant_digits(digits))
    return digits


def _use_exact(context: typer.Context, wanted: bool) -> bool:
    context.with_resource(exact_json(wanted))
    return wanted


def _option(metavar: str, text: str) -> object:
    return typer.Option(metavar=metavar, help=text)


Json = Annotated[bool, typer.Option("--json", help="Print JSON, with exact numbers.")]
ExactJson = Annotated[
    bool,
    typer.Option(
        "--exact-json",
        callback=_use_exact,
        help="As --json, with exact numbers even where a large model makes them slow.",
    ),
]
Csv = Annotated[bool, typer.Option("--csv", help="Print the table as CSV.")]
Latex = Annotated[bool, typer.Option("--latex", help="Print LaTeX.")]
Digits = Annotated[
    int | None,
    typer.Option(
        "--digits",
        metavar="N",
        callback=_use_digits,
        help="Significant digits to print: 6 by default, and 17 in CSV.",
    ),
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same output.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw a picture: .png, .svg or .pdf.")
]
GroupsFile = Annotated[Path | None, _option("FILE", "Two columns: each variable and its group.")]
LabelsFile = Annotated[Path | None, _option("FILE", "Two columns: a variable and its label.")]
Layout = Annotated[
    str | None,
    _option("NAME|FILE", "spring, circle, layers (for a DAG), or a file of variable, x and y."),
]


@dataclass
class Output:
    """The form in which a result is printed."""

    as_json: Json = False
    as_csv: Csv = False
    as_latex: Latex = False
    digits: Digits = None
    as_exact_json: ExactJson = False

    def __post_init__(self) -> None:
        self.as_json |= self.as_exact_json
        check_one_form(self.as_json, self.as_csv, self.as_latex)

    def show(self, result: Tabular | OneRow) -> None:
        show(result, self.as_json, self.as_csv, self.as_latex)


@dataclass
class Picture:
    """Where a picture goes. One that could not be saved is refused before the work is done."""

    plot: Plot = None
    title: Annotated[str | None, _option("TEXT", "The picture's title.")] = None
    size: Annotated[
        str | None, _option("W[xH]", "The picture's size, such as 7x5 (inches) or 85mm.")
    ] = None

    def __post_init__(self) -> None:
        self.options: dict[str, object] = {"title": self.title, "size": self.size}
        if self.plot is None:
            self.refuse_without_plot(title=self.title, size=self.size)
            return
        # Matplotlib is slow to load.
        from exactpaths.plots.drawing import picture_format
        from exactpaths.plots.page import size_in_inches

        picture_format(self.plot)
        if self.size is not None:
            size_in_inches(self.size)

    def refuse_without_plot(self, **given: object) -> None:
        if self.plot is None:
            refuse_unused("changes a picture, so it needs --plot FILE", **given)

    def draw(self, name: str, *results: object, **options: object) -> None:
        """If a picture is wanted, save what the function `name` of `plots` makes of the results."""
        if self.plot is not None:
            from exactpaths import plots

            plots.save(getattr(plots, name)(*results, **self.options, **options), self.plot)


@dataclass
class VariablePicture(Picture):
    """A picture of variables."""

    groups: GroupsFile = None
    labels: LabelsFile = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.refuse_without_plot(labels=self.labels)
        self.options |= appearance(self.groups, self.labels, None)

    def only_colours(self) -> None:
        """For a command that does not also use the groups for its numbers."""
        self.refuse_without_plot(groups=self.groups)

    def check_names(self, names: "Iterable[Name]", is_dag: bool = False) -> None:
        """Refuse groups, labels or a layout that do not suit the variables, before the work."""
        if self.plot is not None:
            from exactpaths.plots.style import check_options

            check_options(names, cast("Options", self.options), is_dag)

    def read_groups(self) -> Any:
        """Each variable's group, or None."""
        return self.options["groups"]


@dataclass
class GraphPicture(VariablePicture):
    """A picture of a graph."""

    layout: Layout = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.refuse_without_plot(layout=self.layout)
        self.options["layout"] = appearance(None, None, self.layout)["layout"]

    def check_variables(self, count: int) -> None:
        """Refuse a picture of too many variables, before a model is fitted to them."""
        if self.plot is not None:
            from exactpaths.plots.networks import check_variables

            check_variables(count, self.options["layout"])


@dataclass
class NetworkPicture(GraphPicture):
    """A picture of a graph whose edges have strengths."""

    hide_below: Annotated[
        float | None, _option("T", "Do not draw edges weaker than T; no number changes.")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.refuse_without_plot(hide_below=self.hide_below)
        self.options["hide_below"] = self.hide_below

    def check_network(self, *models: "Model") -> None:
        """Refuse a picture of too many variables or edges, before any result is computed."""
        if self.plot is not None:
            from exactpaths.plots.networks import check_network

            check_network(models, cast("Options", self.options))


def appearance(groups: Path | None, labels: Path | None, layout: str | None) -> dict[str, Any]:
    """The options `groups`, `labels` and `layout` of a picture, with their files read."""
    # Like the rest of the package, the readers are loaded only by a command that needs them.
    from exactpaths import files

    file = layout if layout and (Path(layout).suffix or Path(layout).exists()) else None
    return {
        "groups": groups and files.read_groups(groups),
        "labels": labels and files.read_labels(labels),
        "layout": files.read_layout(file) if file else layout,
    }


def check_one_form(as_json: bool, as_csv: bool, as_latex: bool) -> None:
    if as_json + as_csv + as_latex > 1:
        raise Error("Choose one of --json, --csv and --latex.")


def show(
    result: Tabular | OneRow,
    as_json: bool = False,
    as_csv: bool = False,
    as_latex: bool = False,
) -> None:
    """Print a result through its `to_json`, `to_csv` or `to_latex`, or else for a reader."""
    check_one_form(as_json, as_csv, as_latex)
    if as_json:
        print(json_text(result.to_json()))
    elif as_csv or as_latex:
        print((result.to_csv() if as_csv else result.to_latex()).rstrip("\n"))
        # CSV has only the rows, so what they are goes to standard error.
        if as_csv and isinstance(result, Tabular) and (words := summary(result.table())):
            notice(words)
    else:
        # A table fits itself to the terminal.
        print(result if isinstance(result, Tabular) else for_terminal(str(result)))


def summary(table: Table) -> str:
    """All that a table says besides its rows."""
    totals = [": ".join(map(cell_text, total.values())) for total in table.totals]
    parts = filter(None, ["; ".join(filter(None, [table.title, *totals])), *table.notes])
    return " ".join(part if part.endswith(".") else f"{part}." for part in parts)
