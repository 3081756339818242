"""`oracle vectors` and `oracle check`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from exactpaths.cli.output import Json, Seed, show
from exactpaths.errors import Error, quoted
from exactpaths.writing import write_file

commands = typer.Typer()
_oracle = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
commands.add_typer(_oracle, name="oracle", help="Check floating-point code against true values.")

Quantity = Annotated[
    str,
    typer.Argument(
        metavar="QUANTITY",
        help="covariance, weight, partial_weight, inflation_factor, decomposition or betweenness.",
    ),
]
Precision = Annotated[str, typer.Option(help="double or single.")]
Families = Annotated[
    list[str] | None,
    typer.Option(
        "--family",
        "--families",
        metavar="NAME,...",
        help="small, signs, weak, ill-conditioned, scales, chains, sparse, determinants or "
        "permuted; all by default.",
    ),
]
Sizes = Annotated[
    list[str] | None,
    typer.Option(
        "--size", "--sizes", metavar="N,...", help="Numbers of variables, for the families' own."
    ),
]
MaxSize = Annotated[int | None, typer.Option(metavar="N", help="Leave out larger cases.")]


def _selection(families: list[str] | None, sizes: list[str] | None) -> dict[str, Any]:
    def listed(words: list[str]) -> list[str]:
        return [part.strip() for word in words for part in word.split(",")]

    try:
        numbers = list(map(int, listed(sizes))) if sizes else None
    except ValueError:
        typed = quoted(",".join(sizes or []))
        raise Error(f"Give sizes as whole numbers, as in 5,80, not {typed}.") from None
    return {"families": families and listed(families), "sizes": numbers}


@_oracle.command()
def vectors(
    quantity: Quantity,
    precision: Precision = "double",
    seed: Seed = 0,
    families: Families = None,
    sizes: Sizes = None,
    max_size: MaxSize = None,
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

    selection = _selection(families, sizes)
    drawn = oracle.vectors(quantity, precision, seed=seed, max_size=max_size, **selection)
    data = (drawn.to_lines() if lines else str(drawn)).encode()
    if output:
        write_file(output, data)
    else:
        # As bytes, so that lines end alike on every system.
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


@_oracle.command()
def check(
    quantity: Quantity,
    command: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- COMMAND...]", help="A program that answers lines of JSON."),
    ] = None,
    answers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Judge answers to `oracle vectors` instead.")
    ] = None,
    precision: Precision = "double",
    seed: Seed = 0,
    families: Families = None,
    sizes: Sizes = None,
    max_size: MaxSize = None,
    timeout: Annotated[float, typer.Option(help="Seconds allowed for each answer.")] = 10,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw error against condition number.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Judge a program, or a file of its answers. The exit status is 1 if a case fails."""
    from exactpaths import oracle

    if bool(command) == bool(answers):
        raise Error("Give either a program, as in `-- Rscript impl.R`, or --answers FILE.")
    if plot:
        from exactpaths.plots.drawing import picture_format, save
        from exactpaths.plots.errors import oracle_errors

        picture_format(plot)
    code = oracle.Answers(answers) if answers else oracle.Command(command or [], timeout)
    selection = _selection(families, sizes)
    report = oracle.check(code, quantity, precision, seed=seed, max_size=max_size, **selection)
    if plot:
        save(oracle_errors(report), plot)
    show(report if as_json else repr(report), as_json)
    raise typer.Exit(0 if report.passed else 1)
