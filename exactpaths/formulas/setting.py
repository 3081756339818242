"""What a term speaks of: a symbolic model, and the graph that the term calls G."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from exactpaths.bayes import BayesianNetwork
from exactpaths.bayes.symbolic import chain_matrix
from exactpaths.errors import Error
from exactpaths.formulas.evaluation import FormulaEvaluator
from exactpaths.graphs import Graph
from exactpaths.inputs.symbolic import symbolic_matrix
from exactpaths.matrices.symbolic import SymbolicMatrix
from exactpaths.weights import Model


@dataclass(frozen=True)
class FormulaSetting:
    """A model's own graph is undirected, while `graph` keeps any arrows. `sizes` are m and n."""

    model: Model
    graph: Graph
    sizes: Mapping[str, int] = field(default_factory=dict)

    @staticmethod
    def of_model(model: Model) -> FormulaSetting:
        return FormulaSetting(
            model, model.dag if isinstance(model, BayesianNetwork) else model.graph
        )

    @staticmethod
    def of_graph(graph: Graph, entries: object, sizes: Mapping[str, int]) -> FormulaSetting:
        if not graph.arrows:
            return FormulaSetting(
                Model.symbolic(graph, "generic" if entries is None else entries), graph, sizes
            )
        if not (entries is None or (isinstance(entries, str) and entries == "generic")):
            raise Error(
                "With arrows the symbols are path coefficients and variances; "
                "leave out the entries, or give a BayesianNetwork with symbols of your own."
            )
        if graph.lines:
            return FormulaSetting(Model(chain_matrix(graph), graph.moral_graph()), graph, sizes)
        return FormulaSetting(BayesianNetwork.symbolic(graph), graph, sizes)

    @property
    def K(self) -> SymbolicMatrix:
        return symbolic_matrix(self.model.K)

    @property
    def graph_class(self) -> str:
        """The word for the graph's kind in the statement language."""
        if isinstance(self.model, BayesianNetwork):
            return "dag"
        return "chain" if self.graph.arrows else "undirected"

    def evaluator(self) -> FormulaEvaluator:
        model, graph, coefficients = self.model, self.graph, {}
        if isinstance(model, BayesianNetwork):
            coefficients = {
                (graph.position(u), graph.position(v)): self.K.scalar(model.direct_effect(u, v))
                for u, v in graph.arrows
            }
        return FormulaEvaluator(graph, self.K, self.letters, coefficients)

    @property
    def letters(self) -> Mapping[str, int]:
        """Unless the graph's name says otherwise, n is the number of vertices."""
        return {"n": len(self.graph.vertices), **self.sizes}
