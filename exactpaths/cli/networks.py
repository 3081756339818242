"""The commands that analyse a network: paths, edges and betweenness."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from exactpaths.cli.output import Csv, Json, Latex, show
from exactpaths.errors import Error, TooLarge, notice, quoted

if TYPE_CHECKING:
    from exactpaths.graphs import Name
    from exactpaths.weights import Model
    from exactpaths.weights.terms import Decomposition, Term

commands = typer.Typer()

# A longer list of paths is written line by line.
MOST_IN_TABLE = 10_000

Source = Annotated[
    str, typer.Argument(metavar="MODEL", help="A file, or the example diet-women or diet-men.")
]
Kind = Annotated[
    str | None,
    typer.Option(help="What the file holds: precision, covariance, correlation, partial or data."),
]
GraphOption = Annotated[
    str | None,
    typer.Option(help="The model's graph: a file, a list such as 'a--b, b--c', or 'cycle:5'."),
]
ZeroBelow = Annotated[
    str | None, typer.Option(metavar="T", help="Drop partial correlations smaller than T.")
]
MaxEdges = Annotated[int | None, typer.Option(metavar="L", help="Only paths of at most L edges.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw a picture: .png, .svg or .pdf.")
]
Compare = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help="A second network, read with the same options."),
]


@commands.command()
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
    kind: Kind = None,
    graph: GraphOption = None,
    zero_below: ZeroBelow = None,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
    as_latex: Latex = False,
) -> None:
    """Split the association of X and Y over its paths.

    Without X and Y, list the strongest paths over all pairs, by inflated weight.
    """
    if every and top is not None:
        raise Error("Choose one of --top and --all.")
    top = 20 if top is None and not every else top
    (model,) = _models([source], kind, graph, zero_below, plot).values()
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
            if not every or plot or as_latex:
                raise
            _stream(model.decompose(ends[0], ends[1], measure, 0), max_edges, as_json, as_csv)
            return
    _draw(plot, lambda plots: plots.paths(found))
    if every and len(found) > MOST_IN_TABLE and not as_latex:
        _write(found, found, found.complete, as_json, as_csv)
    else:
        show(found, as_json, as_csv, as_latex)
        if (as_csv or as_latex) and ends and not found.complete:
            notice(_sums(found.total, found.remainder))


@commands.command()
def edges(
    source: Source,
    compare: Compare = None,
    kind: Kind = None,
    graph: GraphOption = None,
    zero_below: ZeroBelow = None,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
    as_latex: Latex = False,
) -> None:
    """List each edge's partial correlation and its weight in the network (NIPC)."""
    models = _models([source, compare], kind, graph, zero_below, plot)
    results = {title: model.edges() for title, model in models.items()}
    _draw(plot, lambda plots: plots.network(*models.values(), titles=list(models)))
    show(_together(results, keys=2), as_json, as_csv, as_latex)


@commands.command()
def betweenness(
    source: Source,
    max_edges: MaxEdges = None,
    compare: Compare = None,
    kind: Kind = None,
    graph: GraphOption = None,
    zero_below: ZeroBelow = None,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
    as_latex: Latex = False,
) -> None:
    """Rank the variables by the path weight that passes through them."""
    models = _models([source, compare], kind, graph, zero_below, plot)
    results = {title: model.betweenness(max_edges) for title, model in models.items()}
    _draw(plot, lambda plots: plots.betweenness(*results.values(), titles=list(results)))
    together = _together(results, keys=1)
    show(together, as_json, as_csv, as_latex)
    for note in together.table().notes if as_csv or as_latex else ():
        notice(note)


def _models(
    sources: list[str | None],
    kind: str | None,
    graph: str | None,
    zero_below: str | None,
    plot: Path | None,
) -> dict[str, Model]:
    """By title. A picture that could not be saved is refused before the work is done."""
    from exactpaths.files import read_model

    if plot is not None:
        from exactpaths.plots.drawing import picture_format

        picture_format(plot)
    files = [source for source in sources if source is not None]
    if len(set(files)) < len(files):
        raise Error("Give --compare a different network.")
    stems = [Path(file).stem for file in files]
    titles = stems if len(set(stems)) == len(stems) else files
    return {t: read_model(f, kind, graph, zero_below) for t, f in zip(titles, files, strict=True)}


def _variable(model: Model, text: str) -> Name:
    """The name that was typed, which may be a number."""
    name = next((name for name in model.names if str(name) == text), text)
    model.graph.position(name)
    return name


def _together(results: dict[str, Any], keys: int) -> Any:
    from exactpaths.tables import Comparison

    return Comparison(results, keys) if len(results) > 1 else next(iter(results.values()))


def _draw(file: Path | None, picture: Callable[[Any], Any]) -> None:
    if file is not None:
        from exactpaths import plots

        plots.save(picture(plots), file)


def _stream(pair: Decomposition, max_edges: int | None, as_json: bool, as_csv: bool) -> None:
    from exactpaths.weights.decomposition import stream

    terms = stream(pair.model, pair.x, pair.y, pair.measure, max_edges)
    notice("There are too many paths to hold, so they come unranked; --top gives the strongest.")
    _write(pair, terms, False, as_json, as_csv)


def _write(
    pair: Decomposition, terms: Iterable[Term], absolute: bool, as_json: bool, as_csv: bool
) -> None:
    from exactpaths.tables import streams
    from exactpaths.weights.terms import COLUMNS

    if as_json and as_csv:
        raise Error("Choose one of --json and --csv.")
    keys = [*COLUMNS, *["absolute_share"] * absolute]
    sums = {"total": pair.total, "remainder": pair.total}

    def rows() -> Iterator[list[object]]:
        for term in terms:
            sums["remainder"] -= term.weight
            yield [getattr(term, key) for key in keys]

    if as_json:
        lines = streams.json_lines("paths", keys, rows(), sums)
    else:
        lines = (streams.csv_lines if as_csv else streams.text_lines)(keys, rows())
    for line in lines:
        print(line)
    if not as_json:
        (notice if as_csv else print)(_sums(**sums))


def _sums(total: object, remainder: object) -> str:
    from exactpaths.tables import cell_text

    return f"The total is {cell_text(total)}, and the listed paths leave {cell_text(remainder)}."
