"""`oracle vectors` and `oracle check`."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from exactpaths.cli.options import grouped
from exactpaths.cli.output import Output, Picture, Plot, Seed
from exactpaths.errors import Error, quoted
from exactpaths.writing import check_outputs, write_file

commands = typer.Typer()
_oracle = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
commands.add_typer(_oracle, name="oracle", help="Check floating-point code against true values.")

Quantity = Annotated[
    str,
    typer.Argument(
        metavar="QUANTITY",
        help="covariance, partial_correlation, weight, partial_weight, correlation_weight, "
        "inflated_weight, inflation_factor, decomposition, betweenness or separation.",
    ),
]
Families = Annotated[
    list[str] | None,
    typer.Option(
        "--family",
        "--families",
        metavar="NAME,...",
        help="small, signs, weak, ill-conditioned, scales, chains, sparse, determinants, permuted "
        "or extremes. For separation: small, undirected, dags, sections, descendants, repeats, "
        "sets or mixed. All by default.",
    ),
]
Sizes = Annotated[
    list[str] | None,
    typer.Option(
        "--size", "--sizes", metavar="N,...", help="Numbers of variables, for the families' own."
    ),
]


@dataclass(frozen=True)
class CaseOptions:
    """Which cases are asked."""

    precision: Annotated[str, typer.Option(help="double or single.")] = "double"
    seed: Seed = 0
    families: Families = None
    sizes: Sizes = None
    max_size: Annotated[int | None, typer.Option(metavar="N", help="Leave out larger cases.")] = (
        None
    )

    def keywords(self) -> dict[str, Any]:
        try:
            sizes = list(map(int, _listed(self.sizes))) if self.sizes else None
        except ValueError:
            typed = quoted(",".join(self.sizes or []))
            raise Error(f"Give sizes as whole numbers, as in 5,80, not {typed}.") from None
        families = _listed(self.families) if self.families else None
        return vars(self) | {"families": families, "sizes": sizes}


def _listed(words: list[str]) -> list[str]:
    return [part.strip() for word in words for part in word.split(",")]


def _print(data: bytes) -> None:
    """As bytes, so that lines end alike on every system."""
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


@_oracle.command()
@grouped
def vectors(
    quantity: Quantity,
    *,
    cases: CaseOptions,
    lines: Annotated[
        bool,
        typer.Option("--lines", help="Only the cases, one on each line, as `check` sends them."),
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a file.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="The output is JSON anyway.")] = False,
) -> None:
    """Write the cases and their true values as JSON."""
    from exactpaths import oracle

    check_outputs([output], inputs=[])
    drawn = oracle.vectors(quantity, **cases.keywords())
    data = (drawn.to_lines() if lines else str(drawn)).encode()
    if output:
        write_file(output, data)
    else:
        _print(data)


@_oracle.command()
@grouped
def check(
    quantity: Quantity,
    command: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- COMMAND...]", help="A program that answers lines of JSON."),
    ] = None,
    *,
    answers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Judge answers to `oracle vectors` instead.")
    ] = None,
    cases: CaseOptions,
    max_declined: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of cases that may be declined.")
    ] = 0.2,
    timeout: Annotated[float, typer.Option(help="Seconds allowed for each answer.")] = 10,
    plot: Plot = None,
    output: Output,
) -> None:
    """Judge a program, or a file of its answers. The exit status is 1 if it does not pass."""
    from exactpaths import oracle

    if bool(command) == bool(answers):
        raise Error("Give either a program, as in `-- Rscript impl.R`, or --answers FILE.")
    # Here --size chooses cases, so the picture's own options are not offered.
    picture = Picture(plot)
    if plot and quantity == "separation":
        raise Error("Separation has no rounding errors to draw; leave out --plot.")
    check_outputs([plot], inputs=[answers])
    code = oracle.Answers(answers) if answers else oracle.Command(command or [], timeout)
    report = oracle.check(code, quantity, max_declined=max_declined, **cases.keywords())
    picture.draw("oracle_errors", report)
    output.show(report)
    raise typer.Exit(0 if report.passed else 1)


@_oracle.command()
def client() -> None:
    """Print the R client, for a machine that has no exactpaths."""
    from exactpaths import oracle

    _print(oracle.R_CLIENT.read_bytes())
