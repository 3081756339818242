"""`report`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from exactpaths.cli.options import grouped
from exactpaths.cli.output import Digits, GroupsFile, LabelsFile, Layout, Seed, appearance
from exactpaths.cli.reading import Given, Reading, Source
from exactpaths.cli.resampling import Selection
from exactpaths.errors import Error, quoted

commands = typer.Typer()


@commands.command()
@grouped
def report(
    source: Source,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.html", help="Where to write the page.")
    ],
    pairs: Annotated[
        str | None,
        typer.Option(
            metavar="LIST|FILE",
            help="The pairs to offer, such as 'a--b, a--c'. By default all, up to 40 variables.",
        ),
    ] = None,
    measure: Annotated[
        str, typer.Option(help="correlation, covariance or inflated.")
    ] = "correlation",
    given: Given = None,
    top: Annotated[int, typer.Option(metavar="K", help="List the strongest K paths.")] = 10,
    max_edges: Annotated[
        int | None, typer.Option(metavar="L", help="List only paths of at most L edges.")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's heading.")] = None,
    groups: GroupsFile = None,
    labels: LabelsFile = None,
    layout: Layout = None,
    seed: Seed = 0,
    digits: Digits = None,
    *,
    reading: Reading,
    selection: Selection,
) -> None:
    """Write a network as one web page, to explore without Python."""
    from exactpaths.files import read_given_graph
    from exactpaths.plots.layout import DRAWN_VERTICES
    from exactpaths.report import write
    from exactpaths.report.pairs import PAIRS

    if output.suffix.lower() not in (".html", ".htm") and output != Path("/dev/stdout"):
        raise Error(f"A report's name ends in .html, and {quoted(str(output))} does not.")
    listed = None if pairs is None else read_given_graph(pairs, directed=False).skeleton().lines
    PAIRS.check(len(listed or ()))
    looks = appearance(groups, labels, layout)
    # Variables that are given are not drawn.
    model = selection.chosen_model(
        source, reading, lambda count: DRAWN_VERTICES.check(count - len(given or ()))
    )
    reading.refuse_unread(source)
    if given:
        model = model.given(model.graph.lookup.several(given))
    options = {
        f"--{name.replace('_', '-')}": Path(value).name if name == "graph" else value
        for name, value in (asdict(reading) | asdict(selection)).items()
        if value is not None and (value is not False or name == "header")
    }
    write(
        model,
        output,
        pairs=listed,
        measure=measure,
        top=top,
        max_edges=max_edges,
        title=f"Paths in {Path(source).stem}" if title is None else title,
        seed=seed,
        # The page is for others, so it names files without the folders that they are in.
        settings={"Read from": Path(source).name, **options},
        **looks,
    )
