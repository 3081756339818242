"""`derive`: a term as a formula."""

from typing import Annotated, Any

import typer

from exactpaths.cli.output import Csv, Json, Latex, show
from exactpaths.errors import Error

commands = typer.Typer()

GRAPH = "cycle:5, grid:3x4, 'a--b, b--c' or a file; or path:n, cycle:n, star:n or complete:n."
ENTRIES = "generic (k_0_1, ...; the default), partial (K = I - R) or equal (one r)."


@commands.command()
def derive(
    graph: Annotated[str, typer.Argument(help=GRAPH)],
    term: Annotated[str, typer.Argument(help='Such as "Sigma[0, 2]" or "weight([0, 1, 2])".')],
    entries: Annotated[str | None, typer.Option(metavar="KIND", help=ENTRIES)] = None,
    minors: Annotated[bool, typer.Option("--minors", help="Name the minors of K.")] = False,
    paths: Annotated[bool, typer.Option("--paths", help="Split an entry by path.")] = False,
    region: Annotated[bool, typer.Option("--region", help="Say where K is definite.")] = False,
    series: Annotated[
        int | None,
        typer.Option(metavar="ORDER", help="Expand, up to but not including this degree."),
    ] = None,
    code: Annotated[str | None, typer.Option(metavar="numpy|r", help="Print code.")] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    as_latex: Latex = False,
) -> None:
    """Give a term as a formula in the entries of K, on one graph or for every n."""
    from exactpaths import formulas
    from exactpaths.files import read_graph
    from exactpaths.formulas.deriving import growing_family
    from exactpaths.formulas.formula import Plain

    if minors + paths + (series is not None) > 1:
        raise Error("Choose one of --minors, --paths and --series.")
    if code is not None and (paths or region or as_json or as_latex):
        raise Error(
            "--code prints one expression; leave out --paths, --region, --json and --latex."
        )
    if as_csv and (region or not paths):
        raise Error("--csv prints the table of --paths, and nothing else.")
    result: Any
    if growing_family(graph):
        if minors or paths or region or series is not None:
            raise Error("--minors, --paths, --region and --series need a number in place of n.")
        result = formulas.derive(graph, term, entries)
    else:
        result = formula = formulas.derive(read_graph(graph), term, entries, minors)
        if paths:
            result = formula.by_paths()
        if series is not None:
            result = Plain(formula.series(series))
        if region:
            result = formulas.WithRegion(result, formula.model.definite_region())
    if code is None:
        show(result, as_json, as_csv, as_latex)
    else:
        print(result.code(code))
