"""The commands that start from a table of observations: fit and compare."""

from typing import Annotated

import typer

from exactpaths.cli.guards import refuse_unused
from exactpaths.cli.learn import Data, Save, check_save
from exactpaths.cli.options import grouped
from exactpaths.cli.output import NetworkPicture, Output, Seed
from exactpaths.cli.reading import FileOptions, GraphOption
from exactpaths.cli.resampling import Group, Jobs, Selection, cores

commands = typer.Typer()


@commands.command()
@grouped
def fit(
    data: Data,
    graph: GraphOption = None,
    save: Save = None,
    *,
    selection: Selection,
    reading: FileOptions,
    picture: NetworkPicture,
    output: Output,
) -> None:
    """Choose a graph for a table, by stepwise BIC unless told otherwise, and fit it."""
    from exactpaths import estimation

    check_save(save)
    picture.only_colours()
    table = reading.observations(data)
    picture.check_variables(len(table.names))
    picture.check_names(table.names)
    model = estimation.fit(table, **selection.fit_options(graph))
    if save:
        model.save(save)
    picture.draw("network", model)
    output.show(model)


@commands.command()
@grouped
def compare(
    data: Data,
    x: Annotated[str | None, typer.Argument(metavar="X", help="One end of the paths.")] = None,
    y: Annotated[str | None, typer.Argument(metavar="Y", help="The other end.")] = None,
    *,
    by: Annotated[str, typer.Option(metavar="COLUMN", help="The labels of the two groups.")],
    permutations: Annotated[int, typer.Option(metavar="R", help="Permute R times.")] = 1000,
    measure: Annotated[
        str | None,
        typer.Option(help="For paths: correlation (the default), covariance or inflated."),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(metavar="K", help="Test the K strongest paths of both groups pooled; 10."),
    ] = None,
    betweenness: Annotated[bool, typer.Option(help="Compare betweenness too.")] = True,
    graph: GraphOption = None,
    selection: Selection,
    seed: Seed = 0,
    group: Group = None,
    jobs: Jobs = None,
    reading: FileOptions,
    picture: NetworkPicture,
    output: Output,
) -> None:
    """Test where two groups differ: in edges, in betweenness and in the paths from X to Y."""
    from exactpaths import estimation

    picture.only_colours()
    if x is None:
        refuse_unused("applies to paths, so it needs their ends X and Y", measure=measure, top=top)
    table = reading.observations(data, group, [by])
    picture.check_variables(len(table.names))
    picture.check_names(table.names)
    found = estimation.compare(
        table,
        x,
        y,
        by=by,
        permutations=permutations,
        seed=seed,
        measure="correlation" if measure is None else measure,
        top=10 if top is None else top,
        betweenness=betweenness,
        group=group,
        jobs=cores(jobs),
        **selection.fit_options(graph),
    )
    picture.draw("differences", found)
    output.show(found)
