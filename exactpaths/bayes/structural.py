"""What follows from one linear regression for each node of a DAG."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from functools import cached_property
from typing import Any, overload

import numpy as np

from exactpaths.bayes import strings
from exactpaths.bayes.bounds import Floats
from exactpaths.bayes.evidence import Conditional
from exactpaths.bayes.matrices import Equations, NetworkMatrix
from exactpaths.bayes.prediction import Predictions, predictions
from exactpaths.bayes.regression import Regression
from exactpaths.bayes.treks import Treks, treks
from exactpaths.errors import Error, Limit, whole_number
from exactpaths.exact import Exact, rational
from exactpaths.graphs import Edge, Graph, Name
from exactpaths.graphs.conversion import Arcs
from exactpaths.inputs.frames import has_values
from exactpaths.inputs.resampling import generator
from exactpaths.matrices.conversion import to_exact, to_fmpq
from exactpaths.matrices.definite import Definite, Value
from exactpaths.tables import Table, Tabular, cell_text, counted, headings
from exactpaths.weights import Model
from exactpaths.weights.base import scope_of
from exactpaths.weights.origin import Origin, assignments

DRAWN = Limit("number of values in a sample", 100_000_000, "draw it in parts, with other seeds")


class StructuralModel(Tabular, Model):
    """The questions that a `BayesianNetwork` answers. That class checks and stores parameters."""

    def __init__(self, dag: Graph, nodes: dict[Name, Regression]) -> None:
        self.dag, self.nodes = dag, nodes
        super().__init__(self._concentration, dag.moral_graph(), Origin("dag"))

    @property
    def interventions(self) -> dict[Name, Value]:
        """The values that were set to make this network, if `intervene` made it."""
        return dict(self.origin.do)

    @property
    def is_symbolic(self) -> bool:
        """Whether the parameters are SymPy expressions."""
        return not isinstance(self.nodes[self.names[0]].variance, Exact)

    @property
    def _zero(self) -> Value:
        """Of the same kind as the parameters: an `Exact`, or SymPy's."""
        return 0 * self.nodes[self.names[0]].variance

    def _scalar(self, value: Value) -> Any:
        """A number as FLINT's rational, whose long values add much sooner than an `Exact`'s."""
        return value if self.is_symbolic else to_fmpq(rational(value))

    def _concentration(self) -> Definite:
        dag, nodes, scalar = self.dag, self.nodes.values(), self._scalar
        slopes = [{dag.position(u): scalar(b) for u, b in n.coefficients.items()} for n in nodes]
        rank = {dag.position(name): i for i, name in enumerate(dag.topological_order())}
        equations = Equations(slopes, [scalar(node.variance) for node in nodes], rank)
        if not self.is_symbolic:
            return NetworkMatrix(equations)
        # This loads SymPy, which is slow.
        from exactpaths.bayes.symbolic import network_matrix

        return network_matrix(equations)

    def _require_numbers(self, action: str) -> None:
        if self.is_symbolic:
            raise Error(f"A network with symbols cannot {action}; give its parameters as numbers.")

    @property
    def arcs(self) -> list[Edge]:
        """The pairs (parent, child)."""
        return Arcs(self.dag.arrows)

    @property
    def model_string(self) -> str:
        """The DAG as text such as `[a][b|a]`, with each node's parents after the bar."""
        return strings.model_string(self.dag)

    def direct_effect(self, x: Name, y: Name) -> Value:
        """The coefficient of x in the regression of y on its parents; 0 if x is none of them.

        Parameters
        ----------
        x, y
            The cause and the effect.

        Examples
        --------
        >>> network = ep.BayesianNetwork("a->b->c", {("a", "b"): 2, ("b", "c"): 3})
        >>> network.direct_effect("a", "b"), network.direct_effect("a", "c")
        (Exact(2), Exact(0))
        """
        x, y = map(self.dag.lookup.name, (x, y))
        return self.nodes[y].coefficients.get(x, self._zero)

    def total_effect(self, x: Name, y: Name) -> Value:
        """The change in y when x is set one unit higher.

        It is the sum, over the directed paths from x to y, of the products of their coefficients.

        Parameters
        ----------
        x, y
            The cause and the effect.

        Examples
        --------
        >>> ep.BayesianNetwork("a->b->c", {("a", "b"): 2, ("b", "c"): 3}).total_effect("a", "c")
        Exact(6)
        """
        x, y = map(self.dag.lookup.name, (x, y))
        return self._propagated(self.dag.ancestral_set([y]), lambda name: int(name == x))[y]

    def mean(self, x: Name) -> Value:
        """The mean of a node: its entry in (I − B)⁻¹ times the intercepts.

        Parameters
        ----------
        x
            Its name.

        Examples
        --------
        >>> ep.BayesianNetwork("a->b", {("a", "b"): 2}, intercepts={"a": 3}).mean("b")
        Exact(6)
        """
        return self._means[self.dag.lookup.name(x)]

    @cached_property
    def _means(self) -> dict[Name, Value]:
        return self._propagated(self.nodes, lambda name: self.nodes[name].intercept)

    def variance(self, x: Name) -> Value:
        """The variance of a node, σ_xx. That of its error is `nodes[x].variance`.

        Parameters
        ----------
        x
            Its name.

        Examples
        --------
        >>> ep.BayesianNetwork("a->b", {("a", "b"): 2}).variance("b")
        Exact(5)
        """
        return self.covariance(x, x)

    def _propagated(
        self, ancestors: Container[Name], own: Callable[[Name], Value]
    ) -> dict[Name, Value]:
        """(I − B)⁻¹ times a vector, on a set that holds the parents of each of its nodes."""
        values: dict[Name, Any] = {}
        for name in filter(ancestors.__contains__, self.dag.topological_order()):
            node = self.nodes[name]
            inherited = (self._scalar(b) * values[u] for u, b in node.coefficients.items())
            values[name] = sum(inherited, self._scalar(own(name) + self._zero))
        return values if self.is_symbolic else {name: to_exact(x) for name, x in values.items()}

    @overload
    def given(self, B: Mapping[Name, object]) -> Conditional: ...
    @overload
    def given(self, B: Iterable[Name]) -> Model: ...
    def given(self, B: Iterable[Name] | Mapping[Name, object]) -> Model:
        """The other variables, given that some were observed.

        With values, the result is a `Conditional`, which has means and variances. With names
        alone it is the `Model` of the others, which does not depend on the values.

        Parameters
        ----------
        B
            A mapping from names to values, or just names.

        Examples
        --------
        >>> seen = ep.BayesianNetwork("a->b", {("a", "b"): 2}).given({"b": 5})
        >>> seen.mean("a"), seen.variance("a")
        (Exact(2), Exact(1/5))
        """
        if has_values(B):
            return Conditional(self, self._means, B)
        return super().given(B)

    def predict(self, table: object, node: Name) -> Predictions:
        """For each new row, the mean of a node given all the row's other values, in doubles.

        Children and other descendants count as evidence too. A missing cell or column is left
        unknown, and a column for the node itself is not looked at.

        Parameters
        ----------
        table
            A DataFrame or a mapping of columns, or an array with a column for every node.
        node
            The name of the node to predict.

        Examples
        --------
        >>> network = ep.BayesianNetwork("a->b->c", {("a", "b"): 2, ("b", "c"): 1})
        >>> network.predict({"a": [1, 1], "c": [None, 4]}, "b").means.round(6)
        array([2., 3.])
        """
        self._require_numbers("predict")
        means = np.array([float(self.mean(name)) for name in self.names])
        return predictions(self.nodes, means, table, node, self.interventions)

    def treks(
        self,
        x: Name,
        y: Name,
        measure: str | None = None,
        max_edges: int | None = None,
        top: int | None = None,
    ) -> Treks:
        """Wright's decomposition of an association over the paths x ← ... ← source → ... → y.

        A trek's covariance weight is the variance of its source times the coefficients along it.

        Parameters
        ----------
        x, y
            The two nodes.
        measure
            "covariance", "correlation" or "inflated".
        max_edges
            List only the treks of at most this many arcs.
        top
            List only this many of the strongest treks.

        Examples
        --------
        >>> network = ep.BayesianNetwork("a->b, a->c", {("a", "b"): 2, ("a", "c"): 3})
        >>> network.treks("b", "c")[0]
        Trek(path=('b', 'a', 'c'), source='a', weight=Exact(6))
        """
        scope = scope_of(self, self.measure(measure), max_edges)
        return treks(self.dag, self.nodes, self.K, x, y, scope, top)

    def sample(self, rows: int, seed: int = 0) -> dict[Name, Floats]:
        """Random observations in doubles, as a mapping of columns.

        Parameters
        ----------
        rows
            How many to draw.
        seed
            The same seed gives the same observations.

        Examples
        --------
        >>> ep.BayesianNetwork("a->b", {("a", "b"): 2}).sample(100)["b"].shape
        (100,)
        """
        DRAWN.check(whole_number("number of rows", rows) * len(self.names))
        self._require_numbers("be sampled")
        errors = generator(seed).standard_normal((len(self.names), rows))
        columns = dict(zip(self.names, errors, strict=True))
        for name in self.dag.topological_order():
            node = self.nodes[name]
            columns[name] *= float(node.sd)
            columns[name] += float(node.intercept)
            for parent, coefficient in node.coefficients.items():
                columns[name] += float(coefficient) * columns[parent]
        return columns

    def to_dot(self) -> str:
        """The DAG in Graphviz's DOT language, with each arc labelled by its coefficient.

        Examples
        --------
        >>> print(ep.BayesianNetwork("a->b", {("a", "b"): "1/2"}).to_dot(), end="")
        digraph {
          "a"
          "b"
          "a" -> "b" [label="0.5"]
        }
        """
        labels = {arc: cell_text(self.direct_effect(*arc)) for arc in self.arcs}
        title = self.title if self.interventions else ""
        return strings.graph_text("digraph", self.dag, labels, title)

    def to_dagitty(self) -> str:
        """The DAG as text for dagitty. It has no coefficients, as dagitty's are standardised.

        Examples
        --------
        >>> print(ep.BayesianNetwork("a->b", {("a", "b"): "1/2"}).to_dagitty(), end="")
        dag {
          "a"
          "b"
          "a" -> "b"
        }
        """
        return strings.graph_text("dag", self.dag, {})

    @property
    def title(self) -> str:
        """The network's size in words."""
        size = f"{counted(len(self.names), 'node')} and {counted(len(self.arcs), 'arc')}"
        after = f", after setting {assignments(self.interventions)}" if self.interventions else ""
        return f"A network of {size}{after}"

    def parameters(self) -> Table:
        """A row for each parameter. `parent` is empty for an intercept or an sd.

        Examples
        --------
        >>> ep.BayesianNetwork("a->b", {("a", "b"): 2}).parameters().rows[3]
        ('b', 'coefficient', 'a', Exact(2))
        """
        rows = [(name, *row) for name, node in self.nodes.items() for row in node.table().rows]
        columns, whole = headings("node", "parameter", "parent", "value"), self.table()
        return Table(columns, rows, whole.title, whole.notes, keys=3)

    def table(self) -> Table:
        def terms(node: Regression) -> str:
            return ", ".join(f"{u}: {cell_text(b)}" for u, b in node.coefficients.items())

        rows = [(name, node.intercept, node.sd, terms(node)) for name, node in self.nodes.items()]
        notes = [] if strings.unwritable(self.dag) else [self.model_string]
        return Table(headings("node", "intercept", "sd", "coefficients"), rows, self.title, notes)
