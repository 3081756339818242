"""The commands that start from a table of observations: fit and compare."""

from typing import Annotated

import typer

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
    model = estimation.fit(reading.observations(data), **selection.fit_options(graph))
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
        str, typer.Option(help="For paths: correlation, covariance or inflated.")
    ] = "correlation",
    top: Annotated[
        int, typer.Option(metavar="K", help="Test the K strongest paths of both groups pooled.")
    ] = 10,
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

    found = estimation.compare(
        reading.observations(data, group, [by]),
        x,
        y,
        by=by,
        permutations=permutations,
        seed=seed,
        measure=measure,
        top=top,
        betweenness=betweenness,
        group=group,
        jobs=cores(jobs),
        **selection.fit_options(graph),
    )
    picture.draw("differences", found)
    output.show(found)
