"""`derive`: a term as a formula."""

import os
from dataclasses import replace
from typing import Annotated

import typer

from exactpaths.cli.options import grouped
from exactpaths.cli.output import Output, Picture
from exactpaths.cli.reading import GraphOptions
from exactpaths.errors import Error, notice, quoted
from exactpaths.graphs.families import named_family
from exactpaths.tables import Tabular

commands = typer.Typer()

GRAPH = (
    "cycle:5, 'a--b, b->c' or a file; or for every size path:n, cycle:n, star:n, complete:n, "
    "wheel:n, band:n:2, grid:2xn or bipartite:mxn."
)
TERM = 'Such as "Sigma[0, 2]", "weight([0, 1, 2])" or, for every size, "corr(Sigma)[k, n - 1]".'
ENTRIES = (
    "generic (k_0_1, ...; the default), partial (K = I - R), equal (one r) "
    "or classes (a symbol for each class of edges)."
)
AT = "The members to draw, such as n=5,10,20. May be repeated for other letters."


@commands.command()
@grouped
def derive(
    graph: Annotated[str, typer.Argument(help=GRAPH)],
    term: Annotated[str, typer.Argument(help=TERM)],
    entries: Annotated[str | None, typer.Option(metavar="KIND", help=ENTRIES)] = None,
    minors: Annotated[bool, typer.Option("--minors", help="Name the minors of K.")] = False,
    paths: Annotated[bool, typer.Option("--paths", help="Split an entry by path.")] = False,
    region: Annotated[bool, typer.Option("--region", help="Say where K is definite.")] = False,
    series: Annotated[
        int | None,
        typer.Option(metavar="ORDER", help="Expand, up to but not including this degree."),
    ] = None,
    code: Annotated[str | None, typer.Option(metavar="numpy|r", help="Print code.")] = None,
    at: Annotated[list[str] | None, typer.Option(metavar="LETTER=VALUES", help=AT)] = None,
    *,
    reading: GraphOptions,
    picture: Picture,
    output: Output,
) -> None:
    """Give a term as a formula, on one graph or for every size of a family."""
    # SymPy is slow to load.
    from exactpaths import formulas
    from exactpaths.formulas.shown import Series, Shown

    if minors + paths + (series is not None) > 1:
        raise Error("Choose one of --minors, --paths and --series.")
    if code is not None and (paths or region or output.as_json or output.as_latex):
        raise Error(
            "--code prints one expression; leave out --paths, --region, --json and --latex."
        )
    if output.as_csv and (region or not paths):
        raise Error("--csv prints the table of --paths, and nothing else.")
    if picture.plot is None and at:
        raise Error("--at chooses the curves of a picture, so it needs --plot FILE.")
    if picture.plot is not None and minors:
        raise Error("A picture needs a formula in one symbol; leave out --minors.")
    family = None if os.path.isfile(graph) else named_family(graph)
    if family and family.letters and (minors or paths or region or series is not None):
        raise Error("--minors, --paths, --region and --series need a number in place of n.")

    reader = reading
    if reading.directed is None and (entries is not None or minors):
        # Only an undirected graph takes these options, so a matrix keeps any arrows, to be refused.
        reader = replace(reading, directed=False, arrows=reading.arrows or "row-to-column")
    read, curves = graph if family else reader.graph(graph), dict(map(_values, at or []))
    reading.refuse_unread(graph)
    formula = formulas.derive(read, term, entries, minors)
    picture.draw("formula", formula, at=curves)
    result: Shown | Tabular = formula
    if isinstance(formula, formulas.Formula) and paths:
        result = formula.by_paths()
        if output.as_json:
            table = result.table()
            result = replace(table, facts={**formula.subject.facts, **table.facts})
    elif isinstance(formula, formulas.Formula) and series is not None:
        result = Series(formula.series(series), formula.subject)
    # On standard error, so that the formula can be pasted as it is printed.
    notice(f"{formula.subject.title}.")
    if isinstance(result, Shown) and code is not None:
        print(result.code(code))
    elif region and not isinstance(formula, formulas.FormulaInN):
        output.show(formulas.WithRegion(result, formula.region))
    else:
        output.show(result)


def _values(option: str) -> tuple[str, list[int]]:
    letter, _, values = option.partition("=")
    try:
        return letter.strip(), [int(value) for value in values.split(",")]
    except ValueError:
        raise Error(f"--at takes whole numbers, as in n=5,10,20; not {quoted(option)}.") from None
