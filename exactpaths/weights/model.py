"""A concentration graph model: how one is made, and the models that follow from it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from exactpaths.errors import Error, notice
from exactpaths.exact import Exact
from exactpaths.graphs import Name
from exactpaths.graphs.paths import balance, members
from exactpaths.inputs import parts
from exactpaths.inputs.data import observations
from exactpaths.inputs.frames import has_values
from exactpaths.inputs.names import Names
from exactpaths.matrices.definite import support_graph
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.weights import saving
from exactpaths.weights.all_paths import NetworkMethods
from exactpaths.weights.base import Vertices
from exactpaths.weights.entries import MatrixMethods
from exactpaths.weights.inflation import InflationMethods
from exactpaths.weights.one_path import PathMethods
from exactpaths.weights.origin import Origin
from exactpaths.weights.signs import Signs
from exactpaths.writing import File

if TYPE_CHECKING:
    from exactpaths.matrices.symbols import Expression
    from exactpaths.weights.region import DefiniteRegion


class Model(MatrixMethods, InflationMethods, PathMethods, NetworkMethods):
    """A Gaussian graphical model: a concentration matrix K = Σ⁻¹ that vanishes off a graph.

    Do not call the class itself. Make a model with `from_precision`, `from_covariance`,
    `from_correlation`, `from_partial_correlations`, `from_data` or `symbolic`, or with the
    functions `read_model` and `fit`. Then ask it for:

    - the paths behind an association: `decompose`, `flow`, `strongest_paths`
    - one path: `weight`, `factors`, `partial_weight`
    - the variables that paths run through: `betweenness`, `pair_betweenness`
    - entries and edges: `covariance`, `correlation`, `partial_correlation`, `edges`
    - collinearity: `inflation_factor`, `marginal_collinearity`, `residual_collinearity`
    - another model: `given`, `marginal`

    Answers are exact numbers, or SymPy expressions if the entries have symbols. In the formulas,
    κ_uv and σ_uv are the entries of K and of the covariance matrix Σ, Σ_AA is the block of Σ on a
    set A, and R is the matrix of partial correlations. The quantities are those of Roverato and
    Castelo, *Path Weights in Concentration Graphs*.

    Examples
    --------
    >>> K = [[2, -1, 0], [-1, 2, -1], [0, -1, 2]]
    >>> model = ep.Model.from_precision(K, names=["a", "b", "c"])
    >>> model.correlation("a", "c")
    Exact(1/3)
    >>> [term.path for term in model.decompose("a", "c")]
    [('a', 'b', 'c')]
    """

    @staticmethod
    def from_precision(
        K: object, names: Names = None, graph: object = None, zero_below: object = None
    ) -> Model:
        """The model with a given concentration (precision) matrix.

        Parameters
        ----------
        K
            A positive definite matrix: lists, NumPy, pandas, scipy.sparse or SymPy. Text means the
            decimal that is written, and a float its exact binary value.
        names
            A name for each variable; by default a DataFrame's labels, or else 0, 1, ...
        graph
            The model's graph, if it is not to be read from the zeros of K.
        zero_below
            Set partial correlations smaller than this to zero, and keep the others as they are.

        Examples
        --------
        >>> ep.Model.from_precision([[2, -1], [-1, 2]], names=["a", "b"])
        <Model with 2 variables and 1 edges>
        """
        return _made("precision", parts.precision(K, names, graph, zero_below))

    @staticmethod
    def from_covariance(
        S: object, names: Names = None, graph: object = None, zero_below: object = None
    ) -> Model:
        """The model with given covariances or, on a graph, the maximum-likelihood fit to them.

        Parameters
        ----------
        S
            A covariance matrix, in any form that `from_precision` takes.
        names
            A name for each variable; by default a DataFrame's labels, or else 0, 1, ...
        graph
            The graph to fit. The model then agrees with S on its edges and on the diagonal.
        zero_below
            Drop the edges whose partial correlation is smaller than this, and fit what is left.

        Examples
        --------
        >>> S = [[4, 2, 0], [2, 4, 2], [0, 2, 4]]
        >>> ep.Model.from_covariance(S, list("abc"), graph="a--b--c").covariance("a", "c")
        Exact(1)
        """
        return _made("covariance", parts.covariance(S, names, graph, zero_below))

    @staticmethod
    def from_correlation(
        R: object, names: Names = None, graph: object = None, zero_below: object = None
    ) -> Model:
        """As `from_covariance`, but results are correlations unless another measure is asked for.

        Parameters
        ----------
        R
            A correlation matrix, in any form that `from_precision` takes.
        names, graph, zero_below
            As for `from_covariance`.

        Examples
        --------
        >>> ep.Model.from_correlation([[1, "0.3"], ["0.3", 1]]).decompose(0, 1).title
        'The correlation of 0 and 1 is 0.3'
        """
        return _made("correlation", parts.correlation(R, names, graph, zero_below))

    @staticmethod
    def from_data(
        table: object,
        graph: object = None,
        names: Names = None,
        zero_below: object = None,
        *,
        columns: Iterable[Name] = (),
        ignore: Iterable[Name] = (),
        drop_incomplete: bool = False,
    ) -> Model:
        """The model of some observations, through their sample covariances with divisor n − 1.

        Parameters
        ----------
        table
            Observations in rows: an array, a DataFrame or a mapping of columns.
        graph, names, zero_below
            As for `from_covariance`.
        columns, ignore, drop_incomplete
            As for `fit`.

        Examples
        --------
        >>> data = {"a": [1, 2, 3, 4], "b": [1, 3, 2, 4]}
        >>> ep.Model.from_data(data).correlation("a", "b")
        Exact(4/5)
        """
        sample = observations(table, names, drop_incomplete, ignore=ignore, columns=columns)
        return _made("data", parts.data(sample, graph, zero_below))

    @staticmethod
    def from_partial_correlations(
        R: object, names: Names = None, graph: object = None, zero_below: object = None
    ) -> Model:
        """The model with K = I − R. Its results are correlations by default.

        Parameters
        ----------
        R
            Partial correlations: a matrix with a diagonal of 0, 1 or −1, or a NetworkX graph with
            "weight" on its edges.
        names, graph, zero_below
            As for `from_precision`.

        Examples
        --------
        >>> R = [[0, "0.5", 0], ["0.5", 0, "0.5"], [0, "0.5", 0]]
        >>> ep.Model.from_partial_correlations(R).correlation(0, 2)
        Exact(1/3)
        """
        return _made("partial", parts.partial_correlations(R, names, graph, zero_below))

    @staticmethod
    def symbolic(graph: object, entries: object = "generic") -> Model:
        """A model whose methods return SymPy expressions.

        Parameters
        ----------
        graph
            A graph, a list of edges such as "a--b, b--c", or a family such as "cycle:5".
        entries
            "generic" (k_0_1, ...), "partial" (K = I − R, with r_0_1, ...), "equal" (one r on every
            edge), the matrix K, or a mapping from pairs of names to the entries of K.

        Examples
        --------
        >>> ep.Model.symbolic("path:2", "equal").correlation(0, 1)
        r
        """
        from exactpaths.inputs.symbolic import symbolic_parts  # SymPy is slow to load.

        return Model(*symbolic_parts(graph, entries))

    @staticmethod
    def from_json(data: object) -> Model:
        """The model that `save` wrote.

        Parameters
        ----------
        data
            What `json.load` reads from the file.

        Examples
        --------
        >>> import json, pathlib
        >>> ep.Model.from_precision([[2, -1], [-1, 2]]).save("model.json")
        >>> ep.Model.from_json(json.loads(pathlib.Path("model.json").read_text())).covariance(0, 1)
        Exact(1/3)
        """
        return Model(*saving.read(data))

    def save(self, path: File) -> None:
        """Write the model as JSON, exactly. `read_model` and every command read it.

        Parameters
        ----------
        path
            The file, whose name should end in `.json`.

        Examples
        --------
        >>> ep.read_model("diet-women").save("women.json")
        >>> ep.read_model("women.json").precision() == ep.read_model("diet-women").precision()
        True
        """
        saving.save(self, path)

    def __repr__(self) -> str:
        edges = sum(mask.bit_count() for mask in self.graph.masks) // 2
        return f"<Model with {len(self.names)} variables and {edges} edges>"

    def given(self, B: Vertices) -> Model:
        """The model of the other variables given those in B: K and the graph without B.

        Its results say what was conditioned on.

        Parameters
        ----------
        B
            A collection of variables. Their values do not matter to any covariance.

        Examples
        --------
        >>> chain = ep.Model.from_precision([[2, -1, 0], [-1, 2, -1], [0, -1, 2]])
        >>> chain.given([1]).covariance(0, 2)
        Exact(0)
        """
        if hasattr(B, "columns"):
            raise Error("A table is no set of variables; give names, or one row as table.iloc[0].")
        if has_values(B):
            notice("This model has no means, so the values that were given change nothing in it.")
            B = list(B.keys())
        gone = self.graph.positions(B)
        kept = self._rest(gone)
        if not kept:
            raise Error("Conditioning on every variable leaves none.")
        origin = replace(self.origin, given=(*self.origin.given, *self.graph.names(gone)))
        model = Model(self.K.submatrix(kept), self.graph.induced(self.graph.names(kept)), origin)
        model._unconditioned = self.unconditioned
        return model

    def marginal(self, A: Vertices) -> Model:
        """The model of the variables in A alone, whose concentration matrix is (Σ_AA)⁻¹.

        Parameters
        ----------
        A
            A collection of variables.

        Examples
        --------
        >>> chain = ep.Model.from_precision([[2, -1, 0], [-1, 2, -1], [0, -1, 2]])
        >>> chain.marginal([0, 2]).partial_correlation(0, 2)
        Exact(1/3)
        """
        kept = self.graph.positions(A)
        if not kept:
            raise Error("A marginal model needs at least one variable.")
        K = self.K.marginal(kept)
        # The graph of a DAG's marginal is not its moral graph.
        is_dag = self.origin.kind == "dag" and len(kept) < self.K.size
        origin = replace(self.origin, kind="precision") if is_dag else self.origin
        return Model(K, support_graph(K, self.graph.names(kept)), origin)

    @property
    def symbols(self) -> tuple[Expression, ...]:
        """The SymPy symbols that the entries depend on."""
        from exactpaths.inputs.symbolic import free_symbols  # SymPy is slow to load.

        return free_symbols(self.K)

    def subs(self, values: object, value: object = None) -> Model:
        """The model with values for symbols; a model of exact numbers if no symbol is left.

        Parameters
        ----------
        values
            A mapping from symbols or their names to values; or one symbol.
        value
            The value of that one symbol.

        Examples
        --------
        >>> ep.Model.symbolic("path:3", "equal").subs("r", "1/2").correlation(0, 2)
        Exact(1/3)
        """
        from exactpaths.inputs import symbolic  # As in `symbols`.

        K = symbolic.symbolic_matrix(self.K)
        replaced = symbolic.replacements(K.source.symbols.atoms, values, value)
        do = {
            v: x if isinstance(x, Exact) else x.xreplace(replaced)
            for v, x in self.origin.do.items()
        }
        after = symbolic.substitute(K, self.graph, replaced)
        return Model(after, self.graph, replace(self.origin, do=do))

    def definite_region(self) -> DefiniteRegion:
        """The values of the symbols at which K is positive definite.

        Examples
        --------
        >>> print(ep.Model.symbolic("path:2", "equal").definite_region())
        -1 < r < 1
        """
        from exactpaths.inputs.symbolic import symbolic_matrix  # As in `symbols`.
        from exactpaths.weights.region import DefiniteRegion

        return DefiniteRegion(symbolic_matrix(self.K))

    def is_mtp2(self) -> bool:
        """Whether no partial correlation is negative, so that no weight is either.

        Examples
        --------
        >>> ep.Model.from_precision([[2, -1], [-1, 2]]).is_mtp2()
        True
        """
        return all(sign > 0 for *_, sign in self._edge_signs())

    def signed_mtp2(self) -> Signs:
        """Whether changing the signs of some variables makes the model MTP2.

        The result is true with such `signs`, or false with a `frustrated_cycle` that forbids them.

        Examples
        --------
        >>> ep.Model.from_precision([[3, 1, 1], [1, 3, 1], [1, 1, 3]]).signed_mtp2()
        Signs(signs=None, frustrated_cycle=(1, 0, 2))
        """
        signs, cycle = balance(self.K.size, self._edge_signs())
        if cycle:
            return Signs(None, self.graph.names(cycle))
        return Signs(dict(zip(self.names, signs, strict=True)), None)

    def _edge_signs(self) -> list[tuple[int, int, int]]:
        K = self.K
        pairs = ((u, v) for u, mask in enumerate(K.support) for v in members(mask & -2 << u))
        if isinstance(K, RationalMatrix):  # Rounding keeps a sign, even on a zero.
            signs = np.where(np.signbit(K.doubles.matrix), 1, -1).tolist()
            return [(u, v, signs[u][v]) for u, v in pairs]
        return [(u, v, -K.sign(K.entry(u, v))) for u, v in pairs]


def _made(kind: str, made: parts.Parts) -> Model:
    return Model(made.K, made.graph, Origin(kind, rows=made.rows, observed=made.observed))
