"""The commands that put questions to a saved Bayesian network: query, predict and export."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exactpaths.cli.learn import Data
from exactpaths.cli.options import grouped
from exactpaths.cli.output import Output
from exactpaths.cli.reading import FileOptions
from exactpaths.errors import Error, choice, notice, quoted
from exactpaths.graphs import Name

if TYPE_CHECKING:
    from exactpaths.bayes import BayesianNetwork

commands = typer.Typer()

Network = Annotated[Path, typer.Argument(metavar="NETWORK", help="A file from learn --save.")]


@commands.command()
@grouped
def query(
    network: Network,
    given: Annotated[
        list[str] | None, typer.Option(metavar="V=X", help="V was observed at X; can be repeated.")
    ] = None,
    do: Annotated[
        list[str] | None, typer.Option(metavar="V=X", help="V is set to X; can be repeated.")
    ] = None,
    *,
    output: Output,
) -> None:
    """Give each node's mean and variance, given evidence or after an intervention."""
    evidence, interventions = _values(given), _values(do)
    if both := evidence.keys() & interventions.keys():
        raise Error(
            f"{quoted(min(both, key=str))} is either observed (--given) or set (--do), not both."
        )
    output.show(_read(network).intervene(interventions).given(evidence))


@commands.command()
@grouped
def predict(
    network: Network,
    data: Data,
    node: Annotated[str, typer.Argument(metavar="NODE", help="The node to predict.")],
    *,
    reading: FileOptions,
    output: Output,
) -> None:
    """Predict a node for each row of a table, from the row's other values."""
    from exactpaths.files import read_data

    # Incomplete rows are dropped last, so that the others keep their numbers.
    saved, columns = (
        _read(network),
        read_data(data, **replace(reading, drop_incomplete=False).options),
    )
    table = saved.predict(columns, node).table()
    if reading.drop_incomplete:
        nodes = saved.graph.lookup
        used = [x for name, x in columns.items() if nodes.get(name) not in (None, nodes.get(node))]
        rows = zip(table.rows, *used, strict=True)
        kept = [prediction for prediction, *cells in rows if None not in cells]
        if dropped := len(table.rows) - len(kept):
            notice(f"Skipped the incomplete rows, {dropped:,} of {len(table.rows):,}.")
        table = replace(table, rows=kept)
    output.show(table)


@commands.command()
@grouped
def export(
    network: Network,
    to: Annotated[str, typer.Option(metavar="dot|dagitty", help="The language.")] = "dot",
) -> None:
    """Print a Bayesian network's DAG for Graphviz or dagitty."""
    to = to.lower()
    choice("language", to, ["dot", "dagitty"])
    saved = _read(network)
    if saved.interventions:
        notice(f"{saved.title}.")
    print(saved.to_dot() if to == "dot" else saved.to_dagitty(), end="")


def _read(path: Path) -> "BayesianNetwork":
    from exactpaths.bayes import BayesianNetwork
    from exactpaths.files import read_model

    network = read_model(path) if path.suffix.lower() == ".json" else None
    if not isinstance(network, BayesianNetwork):
        raise Error(f"{path} is not a saved Bayesian network; write one with `learn --save`.")
    return network


def _split(option: str) -> list[str]:
    """`a=1, b=2` is two assignments, though a name may hold a comma too."""
    parts = option.split(",")
    return parts if all("=" in part for part in parts) else [option]


def _values(assignments: list[str] | None) -> dict[Name, str]:
    values: dict[Name, str] = {}
    for text in (each for option in assignments or [] for each in _split(option)):
        name, _, value = (part.strip() for part in text.rpartition("="))
        if not name:
            raise Error(f"Give a node with its value, as in bmi=35, not {quoted(text)}.")
        if name in values:
            raise Error(f"{quoted(name)} is given two values.")
        values[name] = value
    return values
