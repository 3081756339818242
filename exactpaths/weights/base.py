"""What a model is made of, which is all that its results need to know of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Self

from exactpaths.errors import notice
from exactpaths.graphs import Graph, Name
from exactpaths.matrices.definite import Definite
from exactpaths.paths import measures
from exactpaths.weights.origin import Origin, Scope

Vertices = Iterable[Name]
Measure = str | None

_MORAL = (
    "The edges are those of the DAG's moral graph; paths --treks (treks in Python) gives Wright's "
    "decomposition along its arrows."
)
_COMPLETE = "The graph is complete, as sampling and rounding leave no partial correlation at zero"


class ModelBase:
    """A concentration matrix `K`, the `graph` off which it vanishes, and their `origin`."""

    origin = Origin()
    _unconditioned: Self | None = None

    def __init__(
        self, K: Definite | Callable[[], Definite], graph: Graph, origin: Origin = origin
    ) -> None:
        self._K, self.graph, self.origin = K, graph, origin

    @cached_property
    def K(self) -> Definite:
        """The concentration matrix, in the package's own form. Users want `precision()`."""
        return self._K if isinstance(self._K, Definite) else self._K()

    @property
    def unconditioned(self) -> Self:
        """The model that this one was made from by `given`, or else this one."""
        return self._unconditioned or self

    @property
    def names(self) -> tuple[Name, ...]:
        """The variables, in the order of the matrix."""
        return self.graph.vertices

    @property
    def has_scale(self) -> bool:
        """Whether covariances have a meaning. Partial correlations alone give them none."""
        return self.origin.kind != "partial"

    def measure(self, measure: Measure = None) -> str:
        """The measure that the other methods will use.

        Parameters
        ----------
        measure
            "covariance", "correlation" or "inflated". The default is the covariance, or the
            correlation for a model that was made from correlations or partial correlations.

        Examples
        --------
        >>> ep.read_model("diet-women").measure()
        'correlation'
        """
        if measure is None:
            return "correlation" if self.origin.kind in ("partial", "correlation") else "covariance"
        measure = measures.checked(measure)
        if measure == "covariance" and not self.has_scale:
            notice("Partial correlations fix no covariance scale; this takes K = I − R.")
        return measure

    def _rest(self, vertices: Iterable[int]) -> list[int]:
        return sorted(set(range(self.K.size)).difference(vertices))


def separation_graph(model: ModelBase) -> Graph:
    """The DAG of a Bayesian network, and the concentration graph of any other model."""
    return getattr(model, "dag", model.graph)


def separation_graph_name(model: ModelBase) -> str:
    """A DAG that was given something keeps only its moral graph."""
    if hasattr(model, "dag"):
        return "DAG"
    return "moral graph" if model.origin.kind == "dag" else "concentration graph"


def scope_of(model: ModelBase, measure: str | None, max_edges: int | None = None) -> Scope:
    origin = model.origin
    return Scope(measure, origin.given, max_edges, origin.implied, origin.ranks, origin.do)


def scale_words(model: ModelBase) -> str:
    """The end of a title of covariances, where the input did not give their units."""
    scales = {"partial": "K = I − R", "correlation": "the correlation matrix"}
    scale = scales.get(model.origin.kind)
    return f", on the scale of {scale}" if scale else ""


def graph_notes(model: ModelBase) -> list[str]:
    """What a reader must know of the graph that a result's paths run in."""
    if model.origin.kind == "dag":
        return [_MORAL]
    size = len(model.names)
    is_complete = all(mask.bit_count() == size - 1 for mask in model.graph.masks)
    if not is_complete or size <= 3 or model.origin.implied:
        return []
    if model.origin.is_saved:
        return [f"{_COMPLETE}; fit and save the model again with a sparser graph."]
    cure = "--select" if model.origin.rows else "--zero-below"
    return [f"{_COMPLETE}; choose a graph with --graph or {cure}."]
