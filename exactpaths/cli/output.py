"""What the commands share: their output options, and showing a result."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from exactpaths.errors import Error
from exactpaths.tables import significant_digits
from exactpaths.tables.export import json_text


def _use_digits(context: typer.Context, digits: int | None) -> int | None:
    """The choice holds until the command ends, so a command need not pass it on."""
    context.with_resource(significant_digits(digits))
    return digits


Json = Annotated[bool, typer.Option("--json", help="Print JSON, with every number exact.")]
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


@dataclass(frozen=True)
class Output:
    """The form in which a result is printed."""

    as_json: Json = False
    as_csv: Csv = False
    as_latex: Latex = False
    digits: Digits = None

    def show(self, result: Any) -> None:
        show(result, self.as_json, self.as_csv, self.as_latex)


@dataclass(frozen=True)
class Picture:
    """Where a picture goes. One that could not be saved is refused before the work is done."""

    plot: Plot = None

    def __post_init__(self) -> None:
        if self.plot is not None:
            from exactpaths.plots.drawing import picture_format

            picture_format(self.plot)

    def draw(self, figure: Callable[[Any], Any]) -> None:
        """Save what `figure` makes from the module `plots`, which is slow to load."""
        if self.plot is not None:
            from exactpaths import plots

            plots.save(figure(plots), self.plot)


def show(result: Any, as_json: bool = False, as_csv: bool = False, as_latex: bool = False) -> None:
    """Print a result through its `to_json`, `to_csv` or `to_latex`, or else for a reader."""
    if as_json + as_csv + as_latex > 1:
        raise Error("Choose one of --json, --csv and --latex.")
    if as_json:
        print(json_text(result.to_json()))
    elif as_csv or as_latex:
        print((result.to_csv() if as_csv else result.to_latex()).rstrip("\n"))
    else:
        print(result)
