"""A concentration graph model, and everything that the path-weights paper defines on it.

Equation numbers are those of Roverato and Castelo, *Path Weights in Concentration Graphs*.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import prod
from typing import TYPE_CHECKING, Any

from exactpaths.errors import Error, notice, quoted
from exactpaths.graphs import Graph, Name
from exactpaths.graphs.paths import Path, balance, is_chordless, is_unique, members
from exactpaths.inputs import parts
from exactpaths.inputs.names import Names
from exactpaths.matrices.definite import Definite, Scalar, Value, support_graph
from exactpaths.paths import measures
from exactpaths.progress import track
from exactpaths.weights.betweenness import Betweenness, betweenness, pair_betweenness
from exactpaths.weights.decomposition import decompose, strongest_paths
from exactpaths.weights.results import Edges, Factors, NamedMatrix, Signs
from exactpaths.weights.terms import Decomposition, StrongestPaths

if TYPE_CHECKING:
    from exactpaths.weights.region import DefiniteRegion

Vertices = Iterable[Name]
Measure = str | None

_MANY_EDGES = 300


class Model:
    """A positive definite concentration matrix K, with inverse Σ, that vanishes off a graph.

    A `measure` is "covariance", "correlation" or "inflated". It defaults to covariance, or to
    correlation for a model made from partial correlations, which has no covariance scale.
    """

    def __init__(self, K: Definite, graph: Graph, has_scale: bool = True) -> None:
        """For the package's own use: models come from the `from_...` constructors."""
        self.K, self.graph, self.has_scale = K, graph, has_scale

    @staticmethod
    def from_precision(
        K: Any, names: Names = None, graph: Any = None, zero_below: object = None
    ) -> Model:
        """From lists, NumPy, pandas, scipy.sparse or SymPy. Names default to 0, 1, ..."""
        return Model(*parts.precision(K, names, graph, zero_below))

    @staticmethod
    def from_covariance(
        S: Any, names: Names = None, graph: Any = None, zero_below: object = None
    ) -> Model:
        """From covariances or correlations; with a `graph`, the maximum-likelihood model on it."""
        return Model(*parts.covariance(S, names, graph, zero_below))

    @staticmethod
    def from_data(
        table: Any, graph: Any = None, names: Names = None, zero_below: object = None
    ) -> Model:
        """From observations in rows, through their sample covariance matrix."""
        return Model(*parts.data(table, names, graph, zero_below))

    @staticmethod
    def from_partial_correlations(
        R: Any, names: Names = None, graph: Any = None, zero_below: object = None
    ) -> Model:
        """K = I − R, from a matrix or a NetworkX graph with "weight" on its edges."""
        return Model(*parts.partial_correlations(R, names, graph, zero_below), has_scale=False)

    @staticmethod
    def symbolic(graph: Any, entries: Any = "generic") -> Model:
        """A model whose methods return SymPy expressions.

        `entries` is "generic" (k_0_1, ...), "partial" (K = I − R, with r_0_1, ...), "equal" (one
        r on every edge), the matrix K, or a mapping from pairs of names to the entries of K.
        """
        from exactpaths.inputs.symbolic import symbolic_parts

        return Model(*symbolic_parts(graph, entries))

    @property
    def names(self) -> tuple[Name, ...]:
        return self.graph.vertices

    def __repr__(self) -> str:
        return f"<Model with {len(self.names)} variables and {len(self.graph.lines)} edges>"

    def measure(self, measure: Measure = None) -> str:
        """The measure that is meant."""
        if measure is None:
            return "covariance" if self.has_scale else "correlation"
        if measure == "covariance" and not self.has_scale:
            notice("Partial correlations fix no covariance scale; this takes K = I − R.")
        return measures.checked(measure)

    # Matrices. Each method gives one entry, or the whole matrix when it has no arguments.

    def precision(self, x: Name = None, y: Name = None) -> Value:
        """K."""
        return self._entries(x, y, lambda u, v: self.K.value(self.K.entry(u, v)))

    def covariance(self, x: Name = None, y: Name = None) -> Value:
        """Σ."""
        return self._association(x, y, "covariance")

    def correlation(self, x: Name = None, y: Name = None) -> Value:
        """Ω: Σ scaled to a unit diagonal."""
        return self._association(x, y, "correlation")

    def inflated_correlation(self, x: Name = None, y: Name = None) -> Value:
        """(I − R)⁻¹, equation (9)."""
        return self._association(x, y, "inflated")

    def partial_correlation(self, x: Name = None, y: Name = None) -> Value:
        """R: −κ_xy/√(κ_xx κ_yy), and zero on the diagonal."""
        K = self.K

        def entry(u: int, v: int) -> Value:
            if u == v or not K.entry(u, v):
                return K.value(K.scalar(0))
            return K.value(-K.entry(u, v), 1 / measures.squared_scale(K, "inflated", u, v))

        return self._entries(x, y, entry)

    def partial_covariance(self, x: Name, y: Name, given: Vertices | None = None) -> Value:
        """The covariance of x and y given some variables, by default all others."""
        others = [name for name in self.names if name not in (x, y)] if given is None else given
        _, gone = self.graph.disjoint([x, y], others)
        return self.given([self.names[v] for v in gone]).covariance(x, y)

    def _association(self, x: Name, y: Name, measure: str) -> Value:
        K, measure = self.K, self.measure(measure)
        whole = K.inverse_block(range(K.size)) if x is None and y is None else None

        def entry(u: int, v: int) -> Value:
            covariance = whole[u][v] if whole else K.inverse_entry(u, v)
            return K.value(covariance, measures.squared_scale(K, measure, u, v))

        return self._entries(x, y, entry)

    def _entries(self, x: Name, y: Name, entry: Callable[[int, int], Value]) -> Value:
        if x is None and y is None:
            return NamedMatrix.symmetric(self.graph, entry)
        if x is None or y is None:
            raise Error("Give two variables for an entry, or none for the whole matrix.")
        return entry(self.graph.position(x), self.graph.position(y))

    # Other models

    def given(self, B: Vertices) -> Model:
        """The model of the other variables given those in B: K and the graph without B."""
        kept = self._rest(self.graph.positions(B))
        if not kept:
            raise Error("Conditioning on every variable leaves none.")
        graph = self.graph.induced([self.names[v] for v in kept])
        return Model(self.K.submatrix(kept), graph, self.has_scale)

    def marginal(self, A: Vertices) -> Model:
        """The model of the variables in A alone, on the graph of its own concentration matrix."""
        kept = self.graph.positions(A)
        if not kept:
            raise Error("A marginal model needs at least one variable.")
        K = self.K.marginal(kept)
        return Model(K, support_graph(K, [self.names[v] for v in kept]), self.has_scale)

    def _rest(self, vertices: Iterable[int]) -> list[int]:
        return sorted(set(range(self.K.size)).difference(vertices))

    # Symbols

    @property
    def symbols(self) -> tuple[Any, ...]:
        """The SymPy symbols that the entries depend on."""
        from exactpaths.inputs.symbolic import free_symbols

        return free_symbols(self.K)

    def subs(self, values: Any, value: object = None) -> Model:
        """The model with values for symbols; a rational one if no symbol is left.

        Give a mapping from symbols or their names, or one symbol and its `value`.
        """
        from exactpaths.inputs.symbolic import substitute, symbolic_matrix

        K = substitute(symbolic_matrix(self.K), self.graph, values, value)
        return Model(K, self.graph, self.has_scale)

    def definite_region(self) -> DefiniteRegion:
        """The values of the symbols at which K is positive definite."""
        from exactpaths.inputs.symbolic import symbolic_matrix
        from exactpaths.weights.region import DefiniteRegion

        return DefiniteRegion(symbolic_matrix(self.K))

    # Inflation factors

    def inflation_factor(self, A: Vertices, on: Vertices | None = None) -> Value:
        """det Σ_AA det Σ_BB / det Σ_(A∪B), equation (3), where B is `on` or else the rest."""
        K = self.K
        a, b = self.graph.disjoint(A, () if on is None else on)
        if on is None:
            return K.value(K.inverse_minor(a) * K.minor(a))
        return K.value(K.inverse_minor(a) * K.inverse_minor(b) / K.inverse_minor(a + b))

    def partition_inflation_factor(
        self, blocks: Iterable[Vertices], residual: bool = False
    ) -> Value:
        """∏ det Σ_AA / det Σ over blocks that partition the variables.

        With `residual`, det Σ / ∏ det Σ_AA·Ā.
        """
        if not isinstance(blocks, Iterable):
            raise Error("Give the blocks as collections of names, such as [[0, 1], [2]].")
        K, sets = self.K, self.graph.disjoint(*blocks)
        if missing := self._rest(v for block in sets for v in block):
            raise Error(f"The blocks are no partition: none has {quoted(self.names[missing[0]])}.")
        minor = K.minor if residual else K.inverse_minor
        return K.value(prod(map(minor, sets)) / minor(range(K.size)))

    def marginal_collinearity(self) -> Value:
        """∏ σ_vv / det Σ = 1/det Ω, equation (7)."""
        return self.partition_inflation_factor([name] for name in self.names)

    def residual_collinearity(self) -> Value:
        """det Σ / ∏ σ_vv·rest, equation (8): the determinant of the inflated correlations."""
        return self.partition_inflation_factor(([name] for name in self.names), residual=True)

    # One path

    def weight(
        self, path: Vertices, measure: Measure = None, delta: Mapping[Name, object] | None = None
    ) -> Value:
        """Equation (2). With `delta`, the weight in ΔMΔ, where M is the measure's matrix."""
        K, steps = self.K, self.graph.path(path)
        factor, square = self._scale(steps[0], steps[-1], measure, delta)
        weight = K.value(measures.weight(K, steps), square)
        return factor * weight if delta else weight

    def factors(self, path: Vertices, measure: Measure = None) -> Factors:
        """The weight as partial weight × inflation factor × endpoint factor, equation (13)."""
        return Factors(*measures.factors(self.K, self.graph.path(path), self.measure(measure)))

    def partial_weight(
        self, path: Vertices, measure: Measure = None, given: Vertices | None = None
    ) -> Value:
        """The weight given some variables off the path, by default all of them."""
        steps = self.graph.path(path)
        names = [self.names[v] for v in steps]
        gone = self._rest(steps) if given is None else self.graph.disjoint(names, given)[1]
        return self.given([self.names[v] for v in gone]).weight(names, measure)

    def phi(self, path: Vertices) -> Value:
        """φ of section 6.3, strictly between −1 and 1: the weight over its bound."""
        K, steps = self.K, self.graph.path(path)
        square = measures.squared_scale(K, "inflated", steps[0], steps[-1])
        return K.value(measures.weight(K, steps) / self._collinearity(), square)

    def weight_bound(
        self, x: Name, y: Name, measure: Measure = None, delta: Mapping[Name, object] | None = None
    ) -> Value:
        """The bound (27), which the size of every x–y weight stays strictly below."""
        K, (u, v) = self.K, measures.ends(self.graph, x, y)
        factor, square = self._scale(u, v, measure, delta)
        square = square / measures.squared_scale(K, "inflated", u, v)
        return abs(factor) * K.value(self._collinearity(), square)

    def _collinearity(self) -> Scalar:
        every = range(self.K.size)
        return prod(self.K.entry(v, v) for v in every) / self.K.minor(every)

    def _scale(
        self, x: int, y: int, measure: Measure, delta: Mapping[Name, object] | None
    ) -> tuple[Value, Scalar]:
        """(a, b) such that a·√b turns a covariance of x and y into what was asked for."""
        K = self.K
        if not isinstance(delta, Mapping | None):
            raise Error("Give delta as a mapping from names to numbers.")
        scales = {self.graph.position(name): K.multiplier(d) for name, d in (delta or {}).items()}
        if 0 in scales.values():
            raise Error("Every delta must be different from zero.")
        factor = scales.get(x, 1) * scales.get(y, 1)
        return factor, measures.squared_scale(K, self.measure(measure), x, y)

    def is_chordless(self, path: Vertices) -> bool:
        return is_chordless(self.graph.masks, self.graph.path(path))

    def is_unique(self, path: Vertices) -> bool:
        """Whether no other path joins its ends."""
        return is_unique(self.graph.masks, self.graph.path(path))

    # Edges

    def networked_partial_covariance(self, x: Name, y: Name) -> Value:
        """The covariance weight of the edge."""
        return self.weight([x, y], "covariance")

    def networked_partial_correlation(self, x: Name, y: Name) -> Value:
        """The partial correlation times the edge's inflation factor."""
        K, edge = self.K, self.graph.path([x, y])
        square = 1 / measures.squared_scale(K, "inflated", *edge)
        return K.value(measures.weight(K, edge) * K.minor(edge), square)

    def nipc(self, x: Name, y: Name) -> Value:
        """The networked inflated partial correlation (26): the inflated weight of the edge."""
        return self.weight([x, y], "inflated")

    def edges(self) -> Edges:
        """Every edge with its partial correlation and NIPC."""
        lines = self.graph.lines
        shown = track(lines, "Edges") if len(lines) > _MANY_EDGES else lines
        return Edges([(*e, self.partial_correlation(*e), self.nipc(*e)) for e in shown])

    # Signs

    def is_mtp2(self) -> bool:
        """Whether no partial correlation is negative."""
        return all(sign > 0 for *_, sign in self._edge_signs())

    def signed_mtp2(self) -> Signs:
        """True, with signs that make the model MTP2; or false, with a cycle that forbids them."""
        signs, cycle = balance(self.K.size, self._edge_signs())
        return Signs(dict(zip(self.names, signs, strict=False)) or None, self._named(cycle) or None)

    def _edge_signs(self) -> list[tuple[int, int, int]]:
        K = self.K
        pairs = ((u, v) for u, mask in enumerate(K.support) for v in members(mask) if u < v)
        return [(u, v, -K.sign(K.entry(u, v))) for u, v in pairs]

    def _named(self, path: Path | Sequence[int]) -> tuple[Name, ...]:
        return tuple(self.names[v] for v in path)

    # All paths

    def decompose(
        self,
        x: Name,
        y: Name,
        measure: Measure = None,
        top: int | None = None,
        max_edges: int | None = None,
    ) -> Decomposition:
        """The association of x and y as a sum over paths (Theorem 2.1), strongest first.

        `top` keeps the strongest so many and `max_edges` the short ones; the remainder is exact.
        """
        return decompose(self, x, y, self.measure(measure), top, max_edges)

    def strongest_paths(
        self, top: int = 20, min_edges: int = 1, max_edges: int | None = None
    ) -> StrongestPaths:
        """The strongest paths over all pairs, by inflated weight, which Corollary 6.5 allows."""
        return strongest_paths(self, top, min_edges, max_edges)

    def betweenness(self, max_edges: int | None = None) -> Betweenness:
        """B(v): the sum over pairs of the share of absolute weight that passes through v."""
        return betweenness(self, max_edges)

    def pair_betweenness(self, x: Name, y: Name, max_edges: int | None = None) -> Betweenness:
        """B_xy(v), equation (28), for every other vertex v."""
        return pair_betweenness(self, x, y, max_edges)
