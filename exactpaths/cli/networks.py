"""The commands that analyse a network: paths, flow, edges and betweenness."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from exactpaths.cli import long_lists
from exactpaths.cli.guards import is_example, is_saved, refuse_unused
from exactpaths.cli.options import grouped
from exactpaths.cli.output import NetworkPicture, Output, VariablePicture
from exactpaths.cli.reading import Given, Reading, SizeCheck, Source
from exactpaths.cli.resampling import Resampling
from exactpaths.errors import Error, TooLarge, naming, notice, quoted, whole_number
from exactpaths.tables import Comparison, Tabular, listed

if TYPE_CHECKING:
    from exactpaths.graphs import Name
    from exactpaths.weights import Betweenness, Edges, Model

commands = typer.Typer()

DEFAULT_TOP = 20
DENSE_MAX_EDGES = 3

T = TypeVar("T")

MeasureOption = Annotated[str | None, typer.Option(help="covariance, correlation or inflated.")]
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
    measure: MeasureOption = None,
    given: Given = None,
    top: Annotated[
        int | None, typer.Option(metavar="K", help="List the strongest K; 20 by default.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="List every path.")] = False,
    min_edges: Annotated[
        int | None, typer.Option(metavar="L", help="Over all pairs: paths of at least L edges.")
    ] = None,
    max_edges: MaxEdges = None,
    treks: Annotated[
        bool, typer.Option("--treks", help="For a saved DAG: split along its arrows instead.")
    ] = False,
    *,
    reading: Reading,
    resampling: Resampling,
    picture: NetworkPicture,
    output: Output,
) -> None:
    """Split the association of X and Y over its paths.

    Without X and Y, list the strongest paths over all pairs, by inflated weight.
    """
    if every and top is not None:
        raise Error("Choose one of --top and --all.")
    picture.only_colours()
    top = DEFAULT_TOP if top is None and not every else top
    named = [v for v in (x, y) if v is not None]
    [read] = _models([source], reading, resampling, picture).values()
    model, ends = _conditioned(read, given, named)
    if len(ends) == 1:
        raise Error("Name two variables, or none for all pairs.")
    if ends:
        refuse_unused(
            "applies only to all pairs, so it does not go with X and Y", min_edges=min_edges
        )
    if treks:
        if not (ends and hasattr(model, "treks")) or picture.plot:
            raise Error("--treks needs a saved DAG and two variables, and no --given or --plot.")
        output.show(model.treks(*ends, measure, max_edges, top))
    elif ends and resampling.bootstrap:
        search = partial(model.decompose, ends[0], ends[1], measure, top)
        decomposition = _searched(search, max_edges)
        _present(resampling.intervals(decomposition), "paths", decomposition, picture, output)
    elif ends:
        _decompose(model, ends, measure, top, max_edges, picture, output)
    elif top is None or measure not in (None, "inflated"):
        raise Error("Name two variables; all pairs are compared only by --top inflated weights.")
    else:
        least = 1 if min_edges is None else min_edges
        found = _searched(partial(model.strongest_paths, top, least), max_edges, least)
        _present(resampling.intervals(found), "paths", found, picture, output)


def _searched(search: Callable[[int | None], T], max_edges: int | None, min_edges: int = 1) -> T:
    """The strongest paths, or else the strongest short ones if no length was asked for."""
    # NumPy is slow to load.
    from exactpaths.paths.search.ranking import TooDense

    try:
        return search(max_edges)
    except TooDense:
        if max_edges is not None or min_edges > DENSE_MAX_EDGES:
            raise
    notice(
        "The graph is too dense to rank paths of any length, so only those of up to "
        f"{DENSE_MAX_EDGES} edges are ranked. Set another length with --max-edges, or see "
        "them all summed up by the command flow."
    )
    return search(DENSE_MAX_EDGES)


def _decompose(
    model: Model,
    ends: list[Name],
    measure: str | None,
    top: int | None,
    max_edges: int | None,
    picture: NetworkPicture,
    output: Output,
) -> None:
    x, y = ends
    try:
        found = _searched(partial(model.decompose, x, y, measure, top), max_edges)
    except TooLarge:
        if top is not None or picture.plot or output.as_latex:
            raise
        long_lists.write_unranked(model.decompose(x, y, measure, 0, max_edges), output)
        return
    picture.draw("paths", found)
    if len(found) > long_lists.MOST_IN_TABLE and not output.as_latex:
        long_lists.write(found, output)
    else:
        output.show(found)


@commands.command()
@grouped
def flow(
    source: Source,
    x: Annotated[str, typer.Argument(metavar="X", help="Where the association starts.")],
    y: Annotated[str, typer.Argument(metavar="Y", help="Where it ends.")],
    measure: MeasureOption = None,
    given: Given = None,
    top: Annotated[
        int | None, typer.Option(metavar="K", help="Show only the K largest flows.")
    ] = None,
    *,
    reading: Reading,
    resampling: Resampling,
    picture: NetworkPicture,
    output: Output,
) -> None:
    """Split the association of X and Y over all its paths, by the edges that they cross."""
    if output.as_csv and picture.plot is None:
        refuse_unused(
            "adds a second table, which CSV cannot hold; use --json", groups=picture.groups
        )
    [read] = _models([source], reading, resampling, picture).values()
    model, (start, end) = _conditioned(read, given, [x, y])
    found = model.flow(start, end, measure, picture.read_groups())
    shown = resampling.intervals(found if top is None else found.top(top))
    _present(shown, "flow", found, picture, output)


@commands.command()
@grouped
def edges(
    source: Source,
    given: Given = None,
    compare: Compare = None,
    *,
    reading: Reading,
    resampling: Resampling,
    picture: NetworkPicture,
    output: Output,
) -> None:
    """List each edge's partial correlation and its weight in the network (NIPC)."""
    picture.only_colours()
    read = _models([source, compare], reading, resampling, picture, picture.check_variables)
    models = {title: model for title, (model, _) in _each_conditioned(read, given, []).items()}
    picture.check_network(*models.values())
    results = {title: model.edges() for title, model in models.items()}
    shown = resampling.intervals(_together(results, keys=2))
    picture.draw("network", *models.values(), titles=list(models), intervals=_bounds(shown))
    output.show(shown)


@commands.command()
@grouped
def betweenness(
    source: Source,
    pair: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="X Y", help="The shares of this one association; with --groups, by group."
        ),
    ] = None,
    given: Given = None,
    top: Annotated[int | None, typer.Option(metavar="K", help="List only the greatest K.")] = None,
    max_edges: MaxEdges = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Estimate from a sample of paths, at any size.")
    ] = False,
    compare: Compare = None,
    *,
    reading: Reading,
    resampling: Resampling,
    picture: VariablePicture,
    output: Output,
) -> None:
    """Rank the variables by the path weight that passes through them.

    A network too large for certified values gets estimates, with standard errors.
    """
    if top is not None:
        whole_number("value of --top", top)
    if pair is None:
        picture.only_colours()
    if pair is None and compare is not None:
        reason = "colours the bars of one network, so with --compare it needs --pair X Y"
        refuse_unused(reason, groups=picture.groups)
    results, seed = {}, resampling.seed
    read = _models([source, compare], reading, resampling, picture)
    for title, (model, ends) in _each_conditioned(read, given, pair or []).items():
        if ends:
            groups = picture.read_groups()
            found = model.pair_betweenness(ends[0], ends[1], max_edges, groups, estimate, seed)
        else:
            found = model.betweenness(max_edges, estimate, seed)
        results[title] = found
    if top is not None:
        results = {
            title: found.top(top, *(other for other in results.values() if other is not found))
            for title, found in results.items()
        }
    shown = resampling.intervals(_together(results, keys=1))
    picture.draw("betweenness", *results.values(), titles=list(results), intervals=_bounds(shown))
    output.show(shown)


def _models(
    sources: list[str | None],
    reading: Reading,
    resampling: Resampling,
    picture: VariablePicture,
    check: SizeCheck | None = None,
) -> dict[str, Model]:
    """The models by their titles."""
    files = [source for source in sources if source is not None]
    if len(set(files)) < len(files):
        raise Error("Give --compare a different network.")
    if len(files) > 1 and resampling.bootstrap:
        raise Error("--bootstrap is for one network; the command compare tests two groups.")
    stems = [Path(file).stem for file in files]
    titles = stems if len(set(stems)) == len(stems) else files
    is_mixed = len({(is_saved(file), is_example(file)) for file in files}) > 1
    models = []
    for file in files:
        options = (reading, resampling)
        own_reading, own_resampling = _own_options(file, *options) if is_mixed else options
        with naming(file if len(files) > 1 else ""), _shared_columns(len(files), reading):
            models.append(own_resampling.model(file, own_reading, check))
    reading.refuse_unread(*files)
    # Bars may be those of groups, and have their labels.
    groups = (picture.read_groups() or {}).values()
    picture.check_names([*(name for model in models for name in model.names), *groups])
    return dict(zip(titles, models, strict=True))


def _own_options(
    source: str, reading: Reading, resampling: Resampling
) -> tuple[Reading, Resampling]:
    """The options for one of two networks. Only a table takes those that make it a model."""
    if is_example(source):
        kept = Reading(graph=reading.graph, zero_below=reading.zero_below)
    elif is_saved(source):
        kept = Reading()
    else:
        return reading, resampling
    options = {**vars(reading), **vars(resampling)}
    changing = "graph", "zero_below", "columns", "ignore", "select", "ranks"
    if unused := [name for name in changing if options[name] and not getattr(kept, name, None)]:
        flags = listed([f"--{name.replace('_', '-')}" for name in unused])
        notice(f"{source} is no table, so it is compared without {flags}.")
    return kept, Resampling()


@contextmanager
def _shared_columns(files: int, reading: Reading) -> Iterator[None]:
    try:
        yield
    except Error as error:
        is_absent = "no column" in str(error) and reading.ignore
        if files == 1 or not (is_absent or "--ignore" in str(error)):
            raise
        raise Error(
            f"{error} Options apply to both files, so if only one has that column, name the "
            "shared ones with --columns instead."
        ) from None


def _conditioned(
    model: Model, given: list[str] | None, ends: Sequence[str]
) -> tuple[Model, list[Name]]:
    """The model given some variables, and the names of the ends as it has them."""
    lookup = model.graph.lookup
    hidden, named_ends = lookup.several(given or []), list(map(lookup.name, ends))
    for end in named_ends:
        if end in hidden:
            raise Error(f"{quoted(end)} is an end of the paths, so it cannot also be given.")
    return model.given(hidden) if hidden else model, named_ends


def _each_conditioned(
    models: Mapping[str, Model], given: list[str] | None, ends: Sequence[str]
) -> dict[str, tuple[Model, list[Name]]]:
    """Where there are two networks, a refusal names the one at fault."""
    found = {}
    for title, model in models.items():
        with naming(title if len(models) > 1 else ""):
            found[title] = _conditioned(model, given, ends)
    return found


def _together(results: Mapping[str, Betweenness | Edges], keys: int) -> Tabular:
    """Where networks differ in their variables, a blank need not mean that an edge is absent."""
    if len(results) == 1:
        return next(iter(results.values()))
    shared = set.intersection(*(set(result.model.names) for result in results.values()))
    own = {title: [v for v in x.model.names if v not in shared] for title, x in results.items()}
    notes = [f"Only {title} has {listed(names)}." for title, names in own.items() if names]
    return Comparison(results, keys, notes)


def _bounds(shown: Tabular) -> object:
    """The intervals to draw, if there was a bootstrap."""
    return getattr(shown, "bounds", None)


def _present(
    shown: Tabular, figure: str, drawn: Tabular, picture: NetworkPicture, output: Output
) -> None:
    picture.draw(figure, drawn, intervals=_bounds(shown))
    output.show(shown)
