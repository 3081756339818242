"""The commands that analyse a network: paths, edges and betweenness."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from exactpaths.cli.options import grouped
from exactpaths.cli.output import Output, Picture
from exactpaths.cli.reading import Reading, Source
from exactpaths.errors import Error, TooLarge, notice, quoted

if TYPE_CHECKING:
    from exactpaths.graphs import Name
    from exactpaths.weights import Model
    from exactpaths.weights.terms import Decomposition, Term

commands = typer.Typer()

# A longer list of paths is written line by line.
MOST_IN_TABLE = 10_000

MaxEdges = Annotated[int | None, typer.Option(metavar="L", help="Only paths of at most L edges.")]
Compare = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help="A second network, read with the same options."),
]


@commands.command()
@grouped
def paths(
    source: Source,
    x: Annotated[str | None, typer.Argument(metavar="X", help="One end of the paths.")] = None,
    y: Annotated[str | None, typer.Argument(metavar="Y", help="The other end.")] = None,
    measure: Annotated[
        str | None, typer.Option(help="covariance, correlation or inflated.")
    ] = None,
    given: Annotated[
        list[str] | None, typer.Option(metavar="V", help="Condition on V; may be repeated.")
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="K", help="List the strongest K; 20 by default.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="List every path.")] = False,
    min_edges: Annotated[
        int | None, typer.Option(metavar="L", help="Over all pairs: paths of at least L edges.")
    ] = None,
    max_edges: MaxEdges = None,
    *,
    reading: Reading,
    picture: Picture,
    output: Output,
) -> None:
    """Split the association of X and Y over its paths.

    Without X and Y, list the strongest paths over all pairs, by inflated weight.
    """
    if every and top is not None:
        raise Error("Choose one of --top and --all.")
    top = 20 if top is None and not every else top
    (model,) = _models([source], reading).values()
    hidden = [_variable(model, text) for text in given or []]
    ends = [_variable(model, text) for text in (x, y) if text is not None]
    for name in set(ends).intersection(hidden):
        raise Error(f"{quoted(name)} is an end of the paths, so it cannot also be given.")
    model = model.given(hidden) if hidden else model
    found: Any
    if not ends:
        if top is None or measure not in (None, "inflated"):
            raise Error(
                "Name two variables; all pairs are compared only by --top inflated weights."
            )
        found = model.strongest_paths(top, 1 if min_edges is None else min_edges, max_edges)
    elif len(ends) == 1 or min_edges is not None:
        raise Error("Name two variables, or none for all pairs, where --min-edges applies.")
    else:
        try:
            found = model.decompose(ends[0], ends[1], measure, top, max_edges)
        except TooLarge:
            if not every or picture.plot or output.as_latex:
                raise
            _stream(model.decompose(ends[0], ends[1], measure, 0), max_edges, output)
            return
    picture.draw(lambda plots: plots.paths(found))
    if every and len(found) > MOST_IN_TABLE and not output.as_latex:
        _write(found, found, found.complete, output)
    else:
        output.show(found)
        if (output.as_csv or output.as_latex) and ends and not found.complete:
            notice(_sums(found.total, found.remainder))


@commands.command()
@grouped
def edges(
    source: Source,
    compare: Compare = None,
    *,
    reading: Reading,
    picture: Picture,
    output: Output,
) -> None:
    """List each edge's partial correlation and its weight in the network (NIPC)."""
    models = _models([source, compare], reading)
    results = {title: model.edges() for title, model in models.items()}
    picture.draw(lambda plots: plots.network(*models.values(), titles=list(models)))
    output.show(_together(results, keys=2))


@commands.command()
@grouped
def betweenness(
    source: Source,
    max_edges: MaxEdges = None,
    compare: Compare = None,
    *,
    reading: Reading,
    picture: Picture,
    output: Output,
) -> None:
    """Rank the variables by the path weight that passes through them."""
    models = _models([source, compare], reading)
    results = {title: model.betweenness(max_edges) for title, model in models.items()}
    picture.draw(lambda plots: plots.betweenness(*results.values(), titles=list(results)))
    together = _together(results, keys=1)
    output.show(together)
    for note in together.table().notes if output.as_csv or output.as_latex else ():
        notice(note)


def _models(sources: list[str | None], reading: Reading) -> dict[str, Model]:
    """The models by their titles."""
    files = [source for source in sources if source is not None]
    if len(set(files)) < len(files):
        raise Error("Give --compare a different network.")
    stems = [Path(file).stem for file in files]
    titles = stems if len(set(stems)) == len(stems) else files
    return {t: reading.model(f) for t, f in zip(titles, files, strict=True)}


def _variable(model: Model, text: str) -> Name:
    """The name that was typed, which may be a number."""
    name = next((name for name in model.names if str(name) == text), text)
    model.graph.position(name)
    return name


def _together(results: dict[str, Any], keys: int) -> Any:
    from exactpaths.tables import Comparison

    return Comparison(results, keys) if len(results) > 1 else next(iter(results.values()))


def _stream(pair: Decomposition, max_edges: int | None, output: Output) -> None:
    from exactpaths.weights.decomposition import stream

    terms = stream(pair.model, pair.x, pair.y, pair.measure, max_edges)
    notice("There are too many paths to hold, so they come unranked; --top gives the strongest.")
    _write(pair, terms, False, output)


def _write(pair: Decomposition, terms: Iterable[Term], absolute: bool, output: Output) -> None:
    from exactpaths.tables import streams
    from exactpaths.weights.terms import COLUMNS

    if output.as_json and output.as_csv:
        raise Error("Choose one of --json and --csv.")
    keys = [*COLUMNS, *["absolute_share"] * absolute]
    sums = {"total": pair.total, "remainder": pair.total}

    def rows() -> Iterator[list[object]]:
        for term in terms:
            sums["remainder"] -= term.weight
            yield [getattr(term, key) for key in keys]

    if output.as_json:
        lines = streams.json_lines("paths", keys, rows(), sums)
    else:
        lines = (streams.csv_lines if output.as_csv else streams.text_lines)(keys, rows())
    for line in lines:
        print(line)
    if not output.as_json:
        (notice if output.as_csv else print)(_sums(**sums))


def _sums(total: object, remainder: object) -> str:
    from exactpaths.tables import cell_text

    return f"The total is {cell_text(total)}, and the listed paths leave {cell_text(remainder)}."
