"""The command that learns a Bayesian network."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from exactpaths.cli.guards import refuse_unused
from exactpaths.cli.options import grouped
from exactpaths.cli.output import NetworkPicture, Output, Seed
from exactpaths.cli.reading import Arrows, FileOptions
from exactpaths.errors import Error, notice, quoted
from exactpaths.graphs import Graph
from exactpaths.graphs.edge_text import has_edge

commands = typer.Typer()

Text = str | None
Data = Annotated[Path, typer.Argument(metavar="DATA", help="A table with a row for each case.")]
Save = Annotated[
    Path | None, typer.Option(metavar="FILE.json", help="Save it, for the other commands to read.")
]


def _option(name: str, metavar: str, text: str) -> object:
    return typer.Option(*name.split(), metavar=metavar, help=text)


@commands.command()
@grouped
def learn(
    data: Data,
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
    arrows: Arrows = None,
    score: Annotated[str, _option("--score", "bic-g|bic-ml", "The score to maximise.")] = "bic-g",
    tabu_length: Annotated[
        int | None, _option("--tabu-length", "T", "How many graphs are tabu; 10.")
    ] = None,
    shuffle: Annotated[
        bool | None, typer.Option(help="Shuffle each resample's columns, as by default.")
    ] = None,
    cpdag: Annotated[
        bool | None, typer.Option(help="Count each resample's arcs by its CPDAG, as by default.")
    ] = None,
    standard_errors: Annotated[
        bool, typer.Option("--standard-errors", help="Give those of the coefficients.")
    ] = False,
    sensitivity: Annotated[
        bool, typer.Option("--sensitivity", help="Report what the network depends on.")
    ] = False,
    save: Save = None,
    *,
    reading: FileOptions,
    picture: NetworkPicture,
    output: Output,
) -> None:
    """Learn a Gaussian Bayesian network from a table, with the strength of each arc.

    With --bootstrap, the network that is printed, drawn and saved is the consensus. In JSON it is
    under the key `consensus`.
    """
    from exactpaths import bayes
    from exactpaths.bayes.report import SEVERAL_TABLES, Findings

    check_save(save)
    picture.only_colours()
    if sensitivity and output.as_csv:
        raise Error(SEVERAL_TABLES)
    if search != "tabu":
        refuse_unused("applies only to --search tabu", tabu_length=tabu_length)
    if search == "optimal":
        refuse_unused("applies only to --search hc or tabu; leave it out", start=start)
    if not os.path.exists(model or start or ""):
        refuse_unused("applies only to a matrix in the file of --model or --start", arrows=arrows)
    if not bootstrap:
        refuse_unused(
            "applies to resamples, so it needs --bootstrap R", shuffle=shuffle, cpdag=cpdag
        )
    if group is not None and not (bootstrap or sensitivity or model):
        notice("Without --bootstrap or --sensitivity, --group only leaves its column out.")
    if model is not None:
        refuse_unused(
            "does not go with --model, which fits one DAG; use --start to search from it",
            search=None if search == "hc" else search,
            bootstrap=bootstrap or None,
            sensitivity=sensitivity or None,
            whitelist=whitelist or None,
            blacklist=blacklist or None,
            max_parents=max_parents,
            threshold=threshold,
            start=start,
            group=group,
        )
        refuse_unused(
            "does not go with --model, whose DAG names the columns", columns=reading.columns or None
        )
        dag = _dag(model, arrows)
        picture.check_variables(len(dag.vertices))
        # A gap in a column that the DAG does not name must cost no row.
        table = replace(reading, columns=list(map(str, dag.vertices))).observations(data)
        network = bayes.BayesianNetwork.fit(dag, table, score=score)
        found = Findings(network, standard_errors=standard_errors)
    else:
        table = reading.observations(data, group)
        picture.check_names(table.names, is_dag=True)
        learned = bayes.learn(
            table,
            bootstrap,
            seed,
            search=search,
            score=score,
            whitelist=_arcs(whitelist),
            blacklist=_arcs(blacklist),
            max_parents=max_parents,
            start=None if start is None else _dag(start, arrows),
            tabu_length=10 if tabu_length is None else tabu_length,
            threshold=threshold,
            shuffle=shuffle is not False,
            cpdag=cpdag is not False,
        )
        analyses = learned.sensitivity(seed) if sensitivity else {}
        found = Findings(learned, learned.consensus, analyses, standard_errors)
    if save:
        found.final.save(save)
    picture.draw("dag", found.consensus or found.network)
    output.show(found)


def check_save(save: Path | None) -> None:
    if save and save.suffix.lower() != ".json":
        raise Error(f"A saved network's name ends in .json, and {quoted(str(save))} does not.")


def _dag(given: str, arrows: str | None) -> Graph:
    from exactpaths.files import read_given_graph

    return read_given_graph(given, directed=True, arrows=arrows)


def _arcs(given: list[str] | None) -> list[object]:
    """Typed arcs as they are, and those of files. A list may hold a cycle, which no graph does."""
    from exactpaths.files import read_arcs

    def is_file(text: str) -> bool:
        is_named_so = text.lower().endswith((".csv", ".tsv", ".txt", ".xlsx"))
        return os.path.isfile(text) or (is_named_so and not has_edge(text))

    lists = (read_arcs(each) if is_file(each) else [each] for each in given or [])
    return [arc for arcs in lists for arc in arcs]
