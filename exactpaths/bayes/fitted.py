"""A network whose regressions are fitted to a table, with its score."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq

from exactpaths.bayes.network import BayesianNetwork
from exactpaths.bayes.regression import least_squares
from exactpaths.bayes.results import Regression, Rows
from exactpaths.bayes.rules import dag_of
from exactpaths.bayes.sample import Sample
from exactpaths.bayes.scores import Score
from exactpaths.bayes.strings import find
from exactpaths.errors import Error
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import mask_of, members
from exactpaths.inputs.names import Names
from exactpaths.inputs.observations import Observations, named_columns, observations
from exactpaths.matrices.arithmetic import to_fmpq
from exactpaths.tables import Approximate, Table, to_json


class ArcEffect(NamedTuple):
    tail: Name
    head: Name
    score_change: Approximate


class FittedNetwork(BayesianNetwork):
    """The exact regressions are computed when they are first needed."""

    is_symbolic = False

    def __init__(self, table: Observations, parents: list[int], score: Score) -> None:
        self._table, self._parents, self._score = table, parents, score
        self.dag = dag_of(Graph(vertices=table.names), parents)
        self.rows = table.rows

    @cached_property
    def nodes(self) -> dict[Name, Regression]:  # type: ignore[override]
        return {
            name: least_squares(self._table, v, members(self._parents[v]), self._score)
            for v, name in enumerate(self.dag.vertices)
        }

    def _residuals(self, node: Regression) -> tuple[fmpq, int]:
        k = len(node.coefficients)
        return to_fmpq(node.variance.as_fraction()) * self._score.divisor(self.rows, k), k

    @cached_property
    def score(self) -> Approximate:
        """The BIC: the log-likelihood less (ln n)/2 for each parameter. Higher is better."""
        return self._score.total(self.rows, map(self._residuals, self.nodes.values()))

    @cached_property
    def node_scores(self) -> dict[Name, Approximate]:
        total, nodes = self._score.total, self.nodes.items()
        return {name: total(self.rows, [self._residuals(node)]) for name, node in nodes}

    def arc_effects(self) -> Rows[ArcEffect]:
        """The change in the score when each arc is deleted, the greatest loss first."""
        sample, effects = Sample(self._table), []
        for arc in self.arcs:
            (u, v), without = self.dag.positions(arc), self._parents.copy()
            without[v] ^= 1 << u
            effects.append(ArcEffect(*arc, self._score.difference(sample, without, self._parents)))
        effects.sort(key=lambda effect: effect.score_change)
        return Rows(["from", "to", "score_change"], effects, "The score when an arc is deleted")

    def to_json(self) -> dict[str, Any]:
        saved = super().to_json()
        for node, score in zip(saved["nodes"].values(), self.node_scores.values(), strict=True):
            node["score"] = to_json(score)
        return saved | {"score": to_json(self.score), "score_name": self._score.name}

    def table(self) -> Table:
        table = super().table()
        score = f"Score ({self._score.name}) on {self.rows:,} rows: {self.score:.6f}"
        return replace(table, notes=[*table.notes, score])


def fitted(table: Observations, parents: list[int], score: Score) -> FittedNetwork:
    """Refused now, and not on first use, if a node's regression is singular."""
    network = FittedNetwork(table, parents, score)
    _ = network.nodes
    return network


def fit(dag: Graph, table: Any, score: str, names: Names, drop_incomplete: bool) -> FittedNetwork:
    columns = named_columns(table, names)
    header = Graph(vertices=columns)
    places = [find(header, name) for name in dag.vertices]
    if len(set(places)) < len(places):
        raise Error("Two nodes of the DAG stand for one column; rename one.")
    position = {place: v for v, place in enumerate(sorted(places))}
    parents = [0] * len(places)
    for place, tails in zip(places, dag.adjacency.parents, strict=True):
        parents[position[place]] = mask_of(position[places[u]] for u in tails)
    used = {name: columns[name] for name in header.names(position)}
    return fitted(observations(used, None, drop_incomplete), parents, Score(score))
