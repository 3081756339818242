"""`separated` and `recover`."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from exactpaths.cli.output import Csv, Json, Latex, show
from exactpaths.errors import Error
from exactpaths.graphs import Graph, Name

commands = typer.Typer()

_GRAPH = "A list such as 'a--b, b->c, d', a family such as cycle:5, or a file."
_SEVERAL = "Name several with spaces or commas between them."
Directed = Annotated[bool, typer.Option("--directed", help="Read an edge list's rows as arrows.")]


class _WithLists(TyperCommand):
    """Reads `--hidden a b` as `--hidden a --hidden b`, once every argument has been given."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = {word: p for p in self.params if p.param_type_name == "option" for word in p.opts}
        wanted = sum(p.param_type_name == "argument" for p in self.params)
        words, spelled, listing = iter(args), [], ""
        for word in words:
            if word.startswith("--"):
                option: Any = options.get(name := word.partition("=")[0])
                listing = name if option and option.multiple else ""
                takes_next = option and not option.is_flag and word == name
                spelled += [word, *islice(words, 1 if takes_next else 0)]
            else:
                spelled += [listing, word] if listing and wanted <= 0 else [word]
                wanted -= 1
        return super().parse_args(ctx, spelled)


@dataclass(frozen=True)
class _Answer:
    graph: Graph
    route: tuple[Name, ...] | None

    def to_json(self) -> Any:
        from exactpaths.tables import to_json

        return to_json({"separated": self.route is None, "route": self.route})

    def __str__(self) -> str:
        if self.route is None:
            return "Separated."
        return f"Not separated: the route {self.graph.route_text(self.route)} is open."


def _names(graph: Graph, words: list[str]) -> list[Name]:
    """The vertices that were typed. A name with a comma or a space in it is matched whole."""
    spelled = {str(name): name for name in graph.vertices}
    for separator in ",", None:
        parts = ([word] if word in spelled else word.split(separator) for word in words)
        words = [part.strip() for each in parts for part in each if part.strip()]
    return [spelled.get(word, word) for word in words]


@commands.command(cls=_WithLists)
def separated(
    graph: Annotated[str, typer.Argument(metavar="GRAPH", help=_GRAPH)],
    x: Annotated[str, typer.Argument(metavar="X", help="A vertex, or several as in a,b.")],
    y: Annotated[str, typer.Argument(metavar="Y", help="Likewise.")],
    given: Annotated[
        list[str] | None, typer.Option(metavar="V", help=f"A vertex to condition on. {_SEVERAL}")
    ] = None,
    directed: Directed = False,
    as_json: Json = False,
) -> None:
    """Say whether X and Y are separated in a graph, and show an open route if not."""
    from exactpaths.files import read_graph

    read = read_graph(graph, directed or None)
    X, Y, S = (_names(read, words) for words in ([x], [y], given or []))
    if not X or not Y:
        raise Error("X and Y must each name at least one vertex.")
    show(_Answer(read, read.open_route(X, Y, S)), as_json)


@commands.command(cls=_WithLists)
def recover(
    graph: Annotated[
        str, typer.Argument(metavar="GRAPH", help=f"{_GRAPH} With --kind, a matrix or data.")
    ],
    hidden: Annotated[
        list[str] | None, typer.Option(metavar="V", help=f"A hidden variable. {_SEVERAL}")
    ] = None,
    interest: Annotated[
        list[str] | None,
        typer.Option(
            metavar="V",
            help="A variable whose edges must be sure. Without --hidden, a graph is recovered "
            "from these and the fewest others.",
        ),
    ] = None,
    kind: Annotated[
        str | None, typer.Option(help="data, covariance, correlation, precision or partial.")
    ] = None,
    samples: Annotated[
        int | None, typer.Option(help="Test a matrix as an estimate from so many observations.")
    ] = None,
    alpha: Annotated[
        float | None, typer.Option(help="The level of each Fisher's z test; 0.01 by default.")
    ] = None,
    zero_below: Annotated[
        str | None, typer.Option(help="In an exact matrix, smaller partial correlations are zero.")
    ] = None,
    directed: Directed = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the truth beside what is recovered.")
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    as_latex: Latex = False,
) -> None:
    """Recover a chain graph with some variables hidden, and say which edges can be trusted."""
    from exactpaths import files, recovery

    tested = kind == "data" or (kind is not None and samples is not None)
    if samples is not None and kind in (None, "data"):
        raise Error("--samples goes with a matrix, such as --kind covariance.")
    if alpha is not None and not tested:
        raise Error("--alpha goes with --kind data, or with a matrix and --samples.")
    if zero_below is not None and (tested or kind is None):
        raise Error("--zero-below goes with an exact matrix, such as --kind covariance.")

    source: recovery.Source
    level = recovery.ALPHA if alpha is None else alpha
    if kind is None:
        source = recovery.Separations(files.read_graph(graph, directed or None))
    elif kind == "data":
        source = recovery.FisherZ(files.read_data(graph), level)
    elif tested:
        source = recovery.FisherZ(files.read_model(graph, kind, zero_below=0), level, samples)
    else:
        model = files.read_model(graph, kind, zero_below=0)
        source = recovery.ExactMinors(model, zero_below=zero_below)

    B, A = (words and _names(source.variables, words) for words in (hidden, interest))
    found = recovery.recover(source, B, A)
    if plot:
        from exactpaths.plots import recovered, save

        save(recovered(found), plot)
    show(found, as_json, as_csv, as_latex)
