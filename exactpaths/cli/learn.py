"""`learn`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from exactpaths.cli.output import Csv, Json, Latex, Seed, show
from exactpaths.errors import Error, quoted

commands = typer.Typer()

Text = str | None


def _option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(*name.split(), metavar=metavar, help=text)


@commands.command()
def learn(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A table with a row for each case.")],
    search: Annotated[str, _option("--search", "hc|tabu|optimal", "How to find the DAG.")] = "hc",
    bootstrap: Annotated[int, _option("--bootstrap", "R", "Resample R times; 200 is usual.")] = 0,
    seed: Seed = 0,
    group: Annotated[Text, _option("--group", "COLUMN", "Resample its groups whole.")] = None,
    threshold: Annotated[
        Text, _option("--threshold", "T", "Keep the edges stronger than T, in place of 1/2.")
    ] = None,
    whitelist: Annotated[
        list[str] | None, _option("--whitelist", "ARCS", "Arcs to keep: 'a->b, b->c', or a file.")
    ] = None,
    blacklist: Annotated[
        list[str] | None, _option("--blacklist", "ARCS", "Arcs to forbid; a--b forbids both ways.")
    ] = None,
    max_parents: Annotated[
        int | None, _option("--max-parents --maxp", "K", "The most parents for a node.")
    ] = None,
    start: Annotated[Text, _option("--start", "DAG", "Begin the search at this DAG.")] = None,
    model: Annotated[
        Text, _option("--model", "DAG", "Fit this DAG, such as '[A][B|A]', with no search.")
    ] = None,
    score: Annotated[str, _option("--score", "bic-g|bic-ml", "The score to maximise.")] = "bic-g",
    tabu_length: Annotated[int, _option("--tabu-length", "T", "How many graphs are tabu.")] = 10,
    shuffle: Annotated[bool, typer.Option(help="Shuffle each resample's columns.")] = True,
    cpdag: Annotated[bool, typer.Option(help="Count each resample's arcs by its CPDAG.")] = True,
    ignore: Annotated[list[str] | None, _option("--ignore", "COLUMN", "Leave it out.")] = None,
    drop_incomplete: Annotated[
        bool, typer.Option("--drop-incomplete", help="Drop the rows that have missing cells.")
    ] = False,
    sensitivity: Annotated[
        bool, typer.Option("--sensitivity", help="Report what the network depends on.")
    ] = False,
    plot: Annotated[
        Path | None, _option("--plot", "FILE", "Draw the consensus, if any, or the network.")
    ] = None,
    save: Annotated[
        Path | None, _option("--save", "FILE.json", "Save the same for paths, separated, recover.")
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    as_latex: Latex = False,
) -> None:
    """Learn a Gaussian Bayesian network from a table, with the strength of each arc."""
    from exactpaths import bayes
    from exactpaths.bayes.report import Report

    if save and save.suffix.lower() != ".json":
        raise Error(f"A saved network's name ends in .json, and {quoted(str(save))} does not.")
    if plot:
        from exactpaths.plots.drawing import picture_format

        picture_format(plot)
    table, group_name = _table(data, ignore or [], group)
    if model is not None:
        searching = [bootstrap, threshold, whitelist, blacklist, start, sensitivity, group]
        if any(searching) or max_parents is not None or search != "hc":
            raise Error("--model fits one DAG and does not search; use --start to search from it.")
        fit = bayes.BayesianNetwork.fit
        report = Report(fit(_dag(model), table, score=score, drop_incomplete=drop_incomplete))
    else:
        learned = bayes.learn(
            table,
            bootstrap,
            seed,
            search=search,
            score=score,
            whitelist=_arcs(whitelist),
            blacklist=_arcs(blacklist),
            max_parents=max_parents,
            start=None if start is None else _dag(start),
            tabu_length=tabu_length,
            group=group_name,
            threshold=threshold,
            shuffle=shuffle,
            cpdag=cpdag,
            drop_incomplete=drop_incomplete,
        )
        report = Report(
            learned, learned.consensus, learned.sensitivity(seed) if sensitivity else {}
        )
    if plot:
        from exactpaths import plots

        plots.save(plots.dag(report.consensus or report.network), plot)
    if save:
        (report.consensus.network if report.consensus else report.network).save(save)
    show(report, as_json, as_csv, as_latex)


def _table(path: Path, ignored: list[str], group: str | None) -> tuple[dict[Any, Any], Any]:
    """The columns without the ignored ones, and the grouping column's name among them."""
    from exactpaths.bayes.strings import find
    from exactpaths.files import read_data
    from exactpaths.graphs import Graph

    table = read_data(path)
    header = Graph(vertices=table)
    left_out = header.names(find(header, name) for name in ignored)
    grouping = None if group is None else header.vertices[find(header, group)]
    table = {name: column for name, column in table.items() if name not in left_out}
    for name, column in table.items():
        if (
            name != grouping
            and all(isinstance(cell, str | None) for cell in column)
            and any(column)
        ):
            raise Error(
                f"Column {quoted(name)} holds text; resample by it with --group, "
                "or leave it out with --ignore."
            )
    return table, grouping


def _dag(given: str) -> Any:
    from exactpaths.files import read_graph

    return given if given.lstrip().startswith("[") else read_graph(given, directed=True)


def _arcs(given: list[str] | None) -> list[Any]:
    """Typed arcs as they are, and those of files. A list may hold a cycle, which no graph does."""
    from exactpaths.files.edges import edges_in
    from exactpaths.files.sheet import read_sheet

    arcs: list[Any] = []
    for each in given or []:
        if not os.path.isfile(each):
            arcs.append(each)
        elif listed := edges_in(read_sheet(Path(each)), weighted=False):
            edges = [edge for edge in listed.edges if edge.head]
            arcs += [(edge.tail, edge.head) for edge in edges if edge.sign != "<-"]
            arcs += [(edge.head, edge.tail) for edge in edges if edge.sign in ("<-", "--")]
        else:
            raise Error(f"{each} is no list of arcs; give it two columns, headed from and to.")
    return arcs
