"""A Gaussian Bayesian network: a DAG with one linear regression for each node."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from exactpaths.bayes import saving
from exactpaths.bayes.bounds import Floats
from exactpaths.bayes.matrices import Equations, NetworkMatrix
from exactpaths.bayes.results import Regression, counted
from exactpaths.bayes.sample import generator
from exactpaths.bayes.strings import as_dag, find, model_string, unwritable
from exactpaths.bayes.treks import Treks, treks
from exactpaths.errors import Error, Limit, quoted, whole_number
from exactpaths.exact import Exact, rational
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.graph import Edge
from exactpaths.inputs.names import Names
from exactpaths.matrices.arithmetic import to_fmpq
from exactpaths.matrices.definite import Definite, Value
from exactpaths.matrices.rational import VARIABLES
from exactpaths.tables import Table, Tabular, cell_text
from exactpaths.weights import Model
from exactpaths.writing import write_file

if TYPE_CHECKING:
    from exactpaths.bayes.fitted import FittedNetwork

PARENT_PAIRS = Limit("sum of the squares of the nodes' numbers of parents", 2_000_000)
DRAWN = Limit("number of values in a sample", 100_000_000, "draw it in parts, with other seeds")


class BayesianNetwork(Tabular, Model):
    """X = μ + BX + ε, where B is zero off a DAG and ε is normal with a diagonal covariance D.

    It is also the `Model` with K = (I − B)ᵀD⁻¹(I − B), whose `graph` is the moral graph.
    """

    has_scale = True

    def __init__(
        self,
        dag: Any,
        coefficients: Mapping[Edge, object],
        variances: Mapping[Name, object] | None = None,
        intercepts: Mapping[Name, object] | None = None,
    ) -> None:
        """`coefficients` maps each arc (parent, child) to a number or a SymPy expression.

        `dag` is a model string or a graph. Variances default to 1 and intercepts to 0.
        """
        self.dag = dag = as_dag(dag)
        VARIABLES.check(len(dag.vertices))
        PARENT_PAIRS.check(sum(len(parents) ** 2 for parents in dag.adjacency.parents))
        slopes = _by_position("coefficients", coefficients, self._arc)
        spreads = _by_position("variances", variances, lambda name: find(dag, name))
        centres = _by_position("intercepts", intercepts, lambda name: find(dag, name))
        value = _converter([*slopes.values(), *spreads.values(), *centres.values()])
        self.nodes: dict[Name, Regression] = {}
        for v, (name, parents) in enumerate(zip(dag.vertices, dag.adjacency.parents, strict=True)):
            for u in (u for u in parents if (u, v) not in slopes):
                raise Error(f"The arc {dag.route_text(dag.names([u, v]))} has no coefficient.")
            variance = value(spreads.get(v, 1))
            if variance <= 0 if isinstance(variance, Exact) else variance.is_nonpositive:
                raise Error(f"The variance of {quoted(name)} must be positive.")
            row = {dag.vertices[u]: value(slopes[u, v]) for u in sorted(parents)}
            self.nodes[name] = Regression(value(centres.get(v, 0)), row, variance)

    def _arc(self, arc: Any) -> tuple[int, int]:
        if not isinstance(arc, tuple) or len(arc) != 2:
            raise Error(f"A coefficient's key is a pair (parent, child), not {quoted(arc)}.")
        u, v = (find(self.dag, name) for name in arc)
        if u not in self.dag.adjacency.parents[v]:
            raise Error(f"The DAG has no arc from {quoted(arc[0])} to {quoted(arc[1])}.")
        return u, v

    @staticmethod
    def symbolic(graph: Any, entries: Any = "generic") -> BayesianNetwork:
        """With the coefficients `b_parent_child` and the positive variances `v_node`."""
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
        dag: Any,
        table: Any,
        *,
        score: str = "bic-g",
        names: Names = None,
        drop_incomplete: bool = False,
    ) -> FittedNetwork:
        """Exact least squares on the columns that a DAG or a model string names."""
        from exactpaths.bayes.fitted import fit

        return fit(as_dag(dag), table, score, names, drop_incomplete)

    @staticmethod
    def from_json(data: Any) -> BayesianNetwork:
        """From the plain data that `to_json` gives."""
        return BayesianNetwork(*saving.read(data))

    def to_json(self) -> dict[str, Any]:
        return saving.written(self.dag, self.nodes)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write JSON, which `read_model` and `read_graph` read if its name ends in `.json`."""
        if not isinstance(path, str | os.PathLike):
            raise Error(f"{quoted(path)} is not the name of a file.")
        write_file(path, json.dumps(self.to_json(), indent=1) + "\n")

    @property
    def arcs(self) -> list[Edge]:
        return list(self.dag.arrows)

    @property
    def model_string(self) -> str:
        return model_string(self.dag)

    @property
    def names(self) -> tuple[Name, ...]:
        return self.dag.vertices

    @cached_property
    def graph(self) -> Graph:  # type: ignore[override]
        return self.dag.moral_graph()

    @cached_property
    def is_symbolic(self) -> bool:
        return not isinstance(self.nodes[self.names[0]].variance, Exact)

    @cached_property
    def K(self) -> Definite:  # type: ignore[override]
        scalar = (lambda x: x) if self.is_symbolic else (lambda x: to_fmpq(rational(x)))
        dag, nodes = self.dag, self.nodes.values()
        slopes = [{dag.position(u): scalar(b) for u, b in n.coefficients.items()} for n in nodes]
        rank = {dag.position(name): i for i, name in enumerate(dag.topological_order())}
        equations = Equations(slopes, [scalar(node.variance) for node in nodes], rank)
        if not self.is_symbolic:
            return NetworkMatrix(equations)
        from exactpaths.bayes.symbolic import symbolic_matrix

        return symbolic_matrix(equations)

    def direct_effect(self, x: Name, y: Name) -> Value:
        """The coefficient of x in the regression of y; 0 if there is no such arc."""
        x, y = (self.names[self.dag.position(name)] for name in (x, y))
        return self.nodes[y].coefficients.get(x, 0 * self.nodes[y].variance)

    def total_effect(self, x: Name, y: Name) -> Value:
        """The change in y when x is set one unit higher: Σ over directed paths of ∏ coefficient."""
        source = self.names[self.dag.position(x)]
        return self._propagated(y, lambda name: int(name == source))

    def mean(self, x: Name) -> Value:
        return self._propagated(x, lambda name: self.nodes[name].intercept)

    def _propagated(self, target: Name, own: Callable[[Name], Value]) -> Value:
        """An entry of (I − B)⁻¹ times a vector."""
        ancestors = self.dag.ancestral_set([target])
        values: dict[Name, Value] = {}
        for name in filter(ancestors.__contains__, self.dag.topological_order()):
            node = self.nodes[name]
            inherited = sum(
                (b * values[u] for u, b in node.coefficients.items()), 0 * node.variance
            )
            values[name] = own(name) + inherited
        return values[target]

    def treks(
        self, x: Name, y: Name, measure: str | None = None, max_edges: int | None = None
    ) -> Treks:
        """Wright's decomposition of the association over the paths x ← ... ← source → ... → y."""
        return treks(self, x, y, self.measure(measure), max_edges)

    def sample(self, rows: int, seed: int = 0) -> dict[Name, Floats]:
        """Random observations in doubles, as a mapping of columns."""
        DRAWN.check(whole_number("number of rows", rows) * len(self.names))
        if self.is_symbolic:
            raise Error("A network with symbols cannot be sampled; give its parameters as numbers.")
        errors = generator(seed).standard_normal((len(self.names), rows))
        columns = dict(zip(self.names, errors, strict=True))
        for name in self.dag.topological_order():
            node = self.nodes[name]
            columns[name] *= float(node.sd)
            columns[name] += float(node.intercept)
            for parent, coefficient in node.coefficients.items():
                columns[name] += float(coefficient) * columns[parent]
        return columns

    @property
    def title(self) -> str:
        return (
            f"A network of {counted(len(self.names), 'node')} and {counted(len(self.arcs), 'arc')}"
        )

    def parameters(self) -> Table:
        """A row for each parameter. `parent` is empty for an intercept or an sd."""
        rows: list[tuple[Name, str, Name, Value]] = []
        for name, node in self.nodes.items():
            rows.append((name, "intercept", None, node.intercept))
            rows += [(name, "coefficient", u, b) for u, b in node.coefficients.items()]
            rows.append((name, "sd", None, node.sd))
        return Table({key: key for key in ("node", "parameter", "parent", "value")}, rows)

    def table(self) -> Table:
        def terms(node: Regression) -> str:
            return ", ".join(f"{u}: {cell_text(b)}" for u, b in node.coefficients.items())

        columns = {key: key for key in ("node", "intercept", "sd", "coefficients")}
        rows = [(name, node.intercept, node.sd, terms(node)) for name, node in self.nodes.items()]
        notes = [] if unwritable(self.dag) else [self.model_string]
        return Table(columns, rows, self.title, notes)


def _by_position(what: str, given: object, position: Callable[[Any], Any]) -> dict[Any, object]:
    if not isinstance(given, Mapping | None):
        raise Error(f"Give the {what} as a mapping, not {quoted(given)}.")
    return {position(key): value for key, value in (given or {}).items()}


def _converter(parameters: list[object]) -> Callable[[Any], Value]:
    """Every parameter becomes an `Exact`, or a SymPy expression if any has symbols."""
    if not any(getattr(parameter, "free_symbols", None) for parameter in parameters):
        return lambda x: Exact(rational(x))
    from sympy import Rational

    return lambda x: x if getattr(x, "free_symbols", None) else Rational(rational(x))
