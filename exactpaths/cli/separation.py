"""`separated` and `recover`."""

import os
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from exactpaths.cli.guards import CheckedCommand, is_saved, refuse_unused
from exactpaths.cli.options import grouped
from exactpaths.cli.output import GraphPicture, Json, Output
from exactpaths.cli.reading import GraphOptions
from exactpaths.errors import Error, notice
from exactpaths.graphs import Graph
from exactpaths.tables import for_terminal, listed, to_json
from exactpaths.tables.export import json_text

if TYPE_CHECKING:
    from exactpaths.recovery import Source
    from exactpaths.weights.origin import Scope

commands = typer.Typer()

_GRAPH = "A list such as 'a--b, b->c, d', a family such as cycle:5, or a file."
_SEVERAL = "Name several with spaces or commas between them."


class _WithLists(CheckedCommand):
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
class _Evidence:
    """What `recover` learns independences from."""

    kind: Annotated[
        str | None, typer.Option(help="data, covariance, correlation, precision or partial.")
    ] = None
    samples: Annotated[
        int | None, typer.Option(help="Test a matrix as an estimate from this many observations.")
    ] = None
    exact: Annotated[
        bool, typer.Option("--exact", help="Take a matrix for that of the population.")
    ] = False
    alpha: Annotated[
        float | None, typer.Option(help="The level of each Fisher's z test; 0.01 by default.")
    ] = None
    zero_below: Annotated[
        str | None, typer.Option(help="In an exact matrix, smaller partial correlations are zero.")
    ] = None

    def __post_init__(self) -> None:
        is_matrix = self.kind not in (None, "data")
        is_tested = self.kind == "data" or self.samples is not None
        if self.samples is not None and not is_matrix:
            raise Error("--samples goes with a matrix and its --kind, and no graph, model or data.")
        if self.exact and (is_tested or not is_matrix):
            raise Error("--exact goes with a matrix, such as --kind covariance, and no --samples.")
        if self.alpha is not None and not is_tested:
            raise Error("--alpha goes with --kind data, or with a matrix and --samples.")
        if self.zero_below is not None and (is_tested or not is_matrix):
            raise Error(
                "--zero-below goes with an exact matrix, such as --kind covariance --exact."
            )

    def source(self, file: str, reading: GraphOptions) -> "Source":
        from exactpaths import files, recovery
        from exactpaths.recovery.correlations import may_be_rounded

        alpha = recovery.ALPHA if self.alpha is None else self.alpha
        if self.kind is None:
            known = files.read_model(file) if is_saved(file) else _true_graph(file, reading)
            return recovery.Separations(known)
        reason = "says how to read a graph, so it does not go with --kind"
        refuse_unused(reason, directed=reading.directed, arrows=reading.arrows)
        if self.kind == "data":
            return recovery.FisherZ(reading.observations(file), alpha)
        model = files.read_model(file, self.kind, zero_below=0, **reading.options)
        if self.samples is not None:
            return recovery.FisherZ(model, alpha, self.samples)
        # Only a model has exact zeros among its partial correlations.
        may_be_model = self.kind in ("precision", "partial")
        if not (self.exact or (may_be_model and not may_be_rounded(model.partial_correlation()))):
            raise Error(
                "Sampling noise would pass for edges; give the number of observations with "
                "--samples N, or say with --exact that the matrix is that of the population."
            )
        return recovery.ExactMinors(model, zero_below=self.zero_below)


def _true_graph(source: str, reading: GraphOptions) -> Graph:
    """The graph that `recover` is given, which a table of other numbers must not pass for."""
    from exactpaths.files import NoGraph

    cure = "say what it holds with --kind data, covariance, correlation, precision or partial"
    try:
        graph = reading.graph(source)
    except NoGraph:
        raise Error(f"{source} is no adjacency matrix and no list of edges; {cure}.") from None
    size = len(graph.vertices)
    is_complete = size > 2 and 2 * len(graph.lines) == size * (size - 1)
    if is_complete and reading.directed is None and os.path.isfile(source):
        raise Error(
            f"{source} has an entry for every pair, as correlations have; {cure}, or give "
            "--undirected for the complete graph."
        )
    return graph


def _graph_and_scope(source: str, reading: GraphOptions) -> tuple[Graph, "Scope", str]:
    """With words for the graph. That of a saved model is of what the model was given or set."""
    from exactpaths.files import read_model
    from exactpaths.weights.base import scope_of, separation_graph, separation_graph_name
    from exactpaths.weights.origin import Scope

    if not is_saved(source):
        return reading.graph(source), Scope(None, (), None, implied=False), ""
    model = read_model(source)
    where = f", in the model's {separation_graph_name(model)}"
    return separation_graph(model), scope_of(model, None), where


@commands.command(cls=_WithLists)
@grouped
def separated(
    graph: Annotated[str, typer.Argument(metavar="GRAPH", help=_GRAPH)],
    x: Annotated[str, typer.Argument(metavar="X", help="A vertex, or several as in a,b.")],
    y: Annotated[str, typer.Argument(metavar="Y", help="Likewise.")],
    given: Annotated[
        list[str] | None, typer.Option(metavar="V", help=f"A vertex to condition on. {_SEVERAL}")
    ] = None,
    as_json: Json = False,
    *,
    reading: GraphOptions,
) -> None:
    """Say whether X and Y are separated in a graph, and show an open route if not."""
    read, scope, where = _graph_and_scope(graph, reading)
    reading.refuse_unread(graph)
    X, Y, S = (read.lookup.several(words) for words in ([x], [y], given or []))
    if not X or not Y:
        raise Error("X and Y must each name at least one vertex.")
    route = read.open_route(X, Y, S)
    # In a typed list, `a, b -> c` may have been meant as two arrows.
    alone = [v for v in X + Y if not read.adjacent[read.position(v)]]
    if alone and not os.path.exists(graph):
        notice(f"The graph has no edge at {listed(alone)}.")
    scope = replace(scope, given=(*scope.given, *S))
    if as_json:
        answer = {"separated": route is None, "route": route, "x": X, "y": Y}
        facts = {key: scope.facts[key] for key in ("given", "do", "ranks", "implied")}
        print(json_text(to_json(answer | facts)))
        return
    # Scripts read the answer, so the question goes to standard error.
    condition = scope.condition if scope.given else f" given nothing{scope.condition}"
    notice(f"The separation of {listed(X)} from {listed(Y)},{condition}{where}.")
    if route is None:
        print("Separated.")
    else:
        print(for_terminal(f"Not separated: the route {read.route_text(route)} is open."))


@commands.command(cls=_WithLists)
@grouped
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
    *,
    evidence: _Evidence,
    reading: GraphOptions,
    picture: GraphPicture,
    output: Output,
) -> None:
    """Recover a chain graph with some variables hidden, and say which edges can be trusted."""
    from exactpaths import recovery

    picture.only_colours()
    source = evidence.source(graph, reading)
    reading.refuse_unread(graph)
    B, A = (words and source.variables.lookup.several(words) for words in (hidden, interest))
    # Hidden variables are drawn only in a true graph.
    undrawn = 0 if evidence.kind is None else len(B or ())
    picture.check_variables(len(source.variables.vertices) - undrawn)
    found = recovery.recover(source, B, A)
    picture.draw("recovered", found)
    output.show(found)
