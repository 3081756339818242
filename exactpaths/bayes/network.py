"""Gaussian Bayesian networks: made from parameters, fitted to a table, and saved."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from flint import fmpq

from exactpaths.bayes import saving
from exactpaths.bayes.evidence import checked_values
from exactpaths.bayes.least_squares import least_squares, standard_errors
from exactpaths.bayes.regression import Regression
from exactpaths.bayes.rules import dag_of
from exactpaths.bayes.sample import Sample
from exactpaths.bayes.scores import Score
from exactpaths.bayes.strings import as_dag
from exactpaths.bayes.structural import StructuralModel
from exactpaths.errors import Error, Limit, quoted
from exactpaths.exact import Exact, rational
from exactpaths.graphs import Edge, Graph, Lookup, Name
from exactpaths.graphs.paths import mask_of, members
from exactpaths.inputs.data import named_columns, observations
from exactpaths.inputs.names import Names
from exactpaths.inputs.observations import Observations
from exactpaths.matrices.conversion import to_fmpq
from exactpaths.matrices.definite import Value
from exactpaths.matrices.rational import VARIABLES
from exactpaths.tables import Approximate, Rows, Table, headings, to_json
from exactpaths.weights.saving import saved_interventions, written_interventions
from exactpaths.writing import File, write_result

PARENT_PAIRS = Limit("sum of the squares of the nodes' numbers of parents", 2_000_000)

Key = TypeVar("Key")


class BayesianNetwork(StructuralModel):
    """X = μ + BX + ε, where B is zero off a DAG and ε is normal with a diagonal covariance D.

    It is also the `Model` with K = (I − B)ᵀD⁻¹(I − B), whose `graph` is the moral graph. `dag`
    is the DAG, and `nodes` has each node's regression.

    Parameters
    ----------
    dag
        A model string such as "[a][b|a]", text such as "a->b", pairs, or a graph.
    coefficients
        Maps each arc (parent, child) to a number or a SymPy expression.
    variances
        The variance of each node's error; 1 by default.
    intercepts
        Each node's intercept; 0 by default.

    Examples
    --------
    >>> network = ep.BayesianNetwork("a->b", {("a", "b"): "1/2"}, variances={"a": 4})
    >>> network.covariance("a", "b")
    Exact(2)
    """

    def __init__(
        self,
        dag: object,
        coefficients: Mapping[Edge, object],
        variances: Mapping[Name, object] | None = None,
        intercepts: Mapping[Name, object] | None = None,
    ) -> None:
        dag = as_dag(dag)
        VARIABLES.check(len(dag.vertices))
        PARENT_PAIRS.check(sum(len(parents) ** 2 for parents in dag.adjacency.parents))
        slopes = _by_position("coefficients", coefficients, lambda arc: _arc(dag, arc))
        spreads = _by_position("variances", variances, dag.lookup.position)
        centres = _by_position("intercepts", intercepts, dag.lookup.position)
        value = _converter([*slopes.values(), *spreads.values(), *centres.values()])
        nodes = {}
        for v, (name, parents) in enumerate(zip(dag.vertices, dag.adjacency.parents, strict=True)):
            if missing := [u for u in parents if (u, v) not in slopes]:
                arc = dag.route_text(dag.names([missing[0], v]))
                raise Error(f"The arc {arc} has no coefficient.")
            variance = value(spreads.get(v, 1))
            if variance <= 0 if isinstance(variance, Exact) else variance.is_nonpositive:
                raise Error(f"The variance of {quoted(name)} must be positive.")
            row = {dag.vertices[u]: value(slopes[u, v]) for u in sorted(parents)}
            nodes[name] = Regression(value(centres.get(v, 0)), row, variance)
        super().__init__(dag, nodes)

    @staticmethod
    def symbolic(graph: object, entries: object = "generic") -> BayesianNetwork:
        """The network with coefficients `b_parent_child` and positive variances `v_node`.

        Parameters
        ----------
        graph
            The DAG.
        entries
            Only "generic". For other symbols, give them to `BayesianNetwork` as its parameters.

        Examples
        --------
        >>> ep.BayesianNetwork.symbolic("x->y").covariance("x", "y")
        b_x_y*v_x
        """
        from sympy import Symbol

        if not isinstance(entries, str) or entries != "generic":
            raise Error("For other symbols, give them to BayesianNetwork as its parameters.")
        dag = as_dag(graph)
        slopes = {(u, v): Symbol(f"b_{u}_{v}", real=True) for u, v in dag.arrows}
        variances = {v: Symbol(f"v_{v}", positive=True) for v in dag.vertices}
        if len({*slopes.values(), *variances.values()}) < len(slopes) + len(variances):
            raise Error("These names would give two parameters one symbol; rename a node.")
        return BayesianNetwork(dag, slopes, variances)

    @staticmethod
    def fit(
        dag: object,
        table: object,
        *,
        score: str = "bic-g",
        names: Names = None,
        drop_incomplete: bool = False,
    ) -> FittedNetwork:
        """Regress each node of a DAG on its parents, by exact least squares.

        Parameters
        ----------
        dag
            The DAG. Columns that it does not name are left out.
        table
            An array with observations in rows, a DataFrame or a mapping of columns.
        score
            "bic-g" divides a node's residual sum of squares by n − k − 1, and "bic-ml" by n.
        names
            The names of an array's columns.
        drop_incomplete
            Drop the rows that have missing cells, which are otherwise refused.

        Examples
        --------
        >>> network = ep.BayesianNetwork.fit("x->y", {"x": [0, 1, 2, 3], "y": [1, 2, 5, 6]})
        >>> network.direct_effect("x", "y")
        Exact(9/5)
        """
        dag = as_dag(dag)
        if not isinstance(table, Observations):
            # A gap in a column that the DAG does not name must cost no row.
            columns = named_columns(table, names)
            named = set(map(Lookup(columns, "column").name, dag.vertices))
            used = {name: column for name, column in columns.items() if name in named}
            table = observations(used, None, drop_incomplete)
        places = list(map(Lookup(table.names, "column").position, dag.vertices))
        if len(set(places)) < len(places):
            raise Error("Two nodes of the DAG stand for one column; rename one.")
        position = {place: v for v, place in enumerate(sorted(places))}
        parents = [0] * len(places)
        for place, tails in zip(places, dag.adjacency.parents, strict=True):
            parents[position[place]] = mask_of(position[places[u]] for u in tails)
        return FittedNetwork(table.take(columns=list(position)), parents, Score(score))

    def intervene(self, values: Mapping[Name, object]) -> BayesianNetwork:
        """The network of the other nodes after some are set from outside: Pearl's do(x = value).

        Unlike evidence, setting a node says nothing about its causes. Its children's intercepts
        take up its value. This is a causal statement only if the arcs are causal.

        Parameters
        ----------
        values
            The value to which each of some nodes is set, by name.

        Examples
        --------
        >>> network = ep.BayesianNetwork("a->b->c", {("a", "b"): 2, ("b", "c"): 3})
        >>> after = network.intervene({"b": 5})
        >>> after.mean("a"), after.mean("c"), after.variance("c")
        (Exact(0), Exact(15), Exact(1))
        """
        fixed = checked_values(self.dag, values)
        nodes = {name: node for name, node in self.nodes.items() if name not in fixed}
        if not nodes:
            raise Error("Setting every node leaves none.")
        coefficients, variances, intercepts = _parameters(nodes)
        for parent, child in [arc for arc in coefficients if arc[0] in fixed]:
            intercepts[child] += coefficients.pop((parent, child)) * fixed[parent]
        after = BayesianNetwork(self.dag.induced(nodes), coefficients, variances, intercepts)
        after.origin = replace(after.origin, do=self.interventions | fixed)
        return after

    @staticmethod
    def from_json(data: object) -> BayesianNetwork:
        """The network that `to_json` describes.

        Parameters
        ----------
        data
            What `to_json` gave, or `json.load` read from a saved network.

        Examples
        --------
        >>> saved = ep.BayesianNetwork("a->b", {("a", "b"): 2}).to_json()
        >>> ep.BayesianNetwork.from_json(saved).arcs
        [('a', 'b')]
        """
        network = BayesianNetwork(*saving.read(data))
        assert isinstance(data, dict)
        network.origin = replace(network.origin, do=saved_interventions(data, network.names))
        return network

    def to_json(self) -> dict[str, Any]:
        """The DAG and the exact parameters as plain data, in the format of a saved network.

        Examples
        --------
        >>> ep.BayesianNetwork("a->b", {("a", "b"): 2}).to_json()["model_string"]
        '[a][b|a]'
        """
        return saving.written(self.dag, self.nodes) | written_interventions(self.interventions)

    def save(self, path: File) -> None:
        """Write the network as JSON, which `read_model`, `read_graph` and the commands read.

        Parameters
        ----------
        path
            The file, whose name should end in `.json`.

        Examples
        --------
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     ep.BayesianNetwork("a->b", {("a", "b"): 2}).save(f"{folder}/net.json")
        ...     ep.read_model(f"{folder}/net.json").arcs
        [('a', 'b')]
        """
        write_result(path, json.dumps(self.to_json(), indent=1) + "\n", ".json")


class ArcEffect(NamedTuple):
    """An arc, and the change in the score when it is deleted.

    Examples
    --------
    >>> network = ep.BayesianNetwork.fit("x->y", {"x": [0, 1, 2, 3], "y": [1, 2, 5, 6]})
    >>> network.arc_effects()[0][:2]
    ('x', 'y')
    """

    tail: Name
    head: Name
    score_change: Approximate


class Coefficient(NamedTuple):
    """A node's coefficient of a parent, or its intercept if `parent` is None.

    Examples
    --------
    >>> network = ep.BayesianNetwork.fit("x->y", {"x": [0, 1, 2, 3], "y": [1, 2, 5, 6]})
    >>> network.standard_errors()[-1].estimate
    Exact(9/5)
    """

    node: Name
    parent: Name
    estimate: Exact
    standard_error: Exact


class FittedNetwork(BayesianNetwork):
    """A network whose regressions are fitted to a table of `rows` rows, with its `score`.

    `BayesianNetwork.fit` and `learn` make it.

    Examples
    --------
    >>> network = ep.BayesianNetwork.fit("x->y", {"x": [0, 1, 2, 3], "y": [1, 2, 5, 6]})
    >>> network.rows, round(network.score, 3)
    (4, -12.506)
    """

    def __init__(self, table: Observations, parents: list[int], score: Score) -> None:
        self._table, self._parents, self._score, self.rows = table, parents, score, table.rows
        nodes = {
            name: least_squares(table, v, members(parents[v]), score)
            for v, name in enumerate(table.names)
        }
        super().__init__(dag_of(Graph(vertices=table.names), parents), *_parameters(nodes))
        self.origin = replace(self.origin, sample=table)

    def _residuals(self, node: Regression) -> tuple[fmpq, int]:
        k = len(node.coefficients)
        return to_fmpq(node.variance.as_fraction()) * self._score.divisor(self.rows, k), k

    @cached_property
    def score(self) -> Approximate:
        """The BIC: the log-likelihood less (ln n)/2 for each parameter. Higher is better."""
        return self._score.total(self.rows, map(self._residuals, self.nodes.values()))

    @cached_property
    def node_scores(self) -> dict[Name, Approximate]:
        """Each node's part of the score."""
        total, nodes = self._score.total, self.nodes.items()
        return {name: total(self.rows, [self._residuals(node)]) for name, node in nodes}

    def standard_errors(self) -> Rows[Coefficient]:
        """Each intercept and coefficient with its least-squares standard error.

        For a node with k parents these are the roots of the diagonal of s²(XᵀX)⁻¹, where
        s² = RSS/(n − k − 1). They take the DAG as given, so after a search they are too small.

        Examples
        --------
        >>> network = ep.BayesianNetwork.fit("x->y", {"x": [0, 1, 2, 3], "y": [1, 2, 5, 6]})
        >>> slope = network.standard_errors()[-1]
        >>> slope.parent, slope.estimate, slope.standard_error**2
        ('x', Exact(9/5), Exact(2/25))
        """
        rows: list[Coefficient] = []
        for (name, node), parents in zip(self.nodes.items(), self._parents, strict=True):
            errors = standard_errors(self._table, members(parents), self._residuals(node)[0])
            estimates = [(None, node.intercept), *node.coefficients.items()]
            rows += [Coefficient(name, *each, e) for each, e in zip(estimates, errors, strict=True)]
        note = (
            "A row with no parent is an intercept. The errors take the DAG as given, and the rows "
            "as independent."
        )
        return Rows.of(Table(headings(*Coefficient._fields), rows, "Coefficients", [note], keys=2))

    def arc_effects(self) -> Rows[ArcEffect]:
        """The change in the score when each arc is deleted, the greatest loss first.

        Examples
        --------
        >>> network = ep.BayesianNetwork.fit("x->y", {"x": [0, 1, 2, 3], "y": [1, 2, 5, 6]})
        >>> round(network.arc_effects()[0].score_change, 3)
        -5.109
        """
        sample, effects = Sample(self._table), []
        for arc in self.arcs:
            (u, v), without = self.dag.positions(arc), self._parents.copy()
            without[v] ^= 1 << u
            effects.append(ArcEffect(*arc, self._score.difference(sample, without, self._parents)))
        effects.sort(key=lambda effect: effect.score_change)
        columns = headings("from", "to", "score_change")
        return Rows.of(Table(columns, effects, "The score when an arc is deleted", keys=2))

    def to_json(self) -> dict[str, Any]:
        saved = super().to_json()
        for node, score in zip(saved["nodes"].values(), self.node_scores.values(), strict=True):
            node["score"] = to_json(score)
        scores = {"score": to_json(self.score), "score_name": self._score.name}
        return saved | scores | {"rows": self.rows}

    def table(self) -> Table:
        table = super().table()
        score = f"Score ({self._score.name}) on {self.rows:,} rows: {self.score:.6f}"
        return replace(table, notes=[*table.notes, score])


def _parameters(
    nodes: Mapping[Name, Regression],
) -> tuple[dict[Edge, Value], dict[Name, Value], dict[Name, Value]]:
    """The coefficients, variances and intercepts, as `BayesianNetwork` takes them."""
    return (
        {(u, v): b for v, node in nodes.items() for u, b in node.coefficients.items()},
        {name: node.variance for name, node in nodes.items()},
        {name: node.intercept for name, node in nodes.items()},
    )


def _arc(dag: Graph, arc: object) -> tuple[int, int]:
    if not isinstance(arc, tuple) or len(arc) != 2:
        raise Error(f"A coefficient's key is a pair (parent, child), not {quoted(arc)}.")
    u, v = map(dag.lookup.position, arc)
    if u not in dag.adjacency.parents[v]:
        raise Error(f"The DAG has no arc from {quoted(arc[0])} to {quoted(arc[1])}.")
    return u, v


def _by_position(what: str, given: object, position: Callable[[Name], Key]) -> dict[Key, object]:
    if not isinstance(given, Mapping | None):
        raise Error(f"Give the {what} as a mapping, not {quoted(given)}.")
    return {position(key): value for key, value in (given or {}).items()}


def _converter(parameters: list[object]) -> Callable[[object], Value]:
    """Every parameter becomes an `Exact`, or a SymPy expression if any has symbols."""
    if not any(getattr(parameter, "free_symbols", None) for parameter in parameters):
        return lambda x: Exact(rational(x))
    from sympy import Rational

    return lambda x: x if getattr(x, "free_symbols", None) else Rational(rational(x))
