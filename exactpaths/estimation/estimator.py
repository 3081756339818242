"""One way to get from rows to a network, in doubles. Every resample repeats it whole."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import NamedTuple

import numpy as np

from exactpaths.errors import Error, quoted, unknown
from exactpaths.estimation.lasso import lasso
from exactpaths.estimation.stepwise import stepwise
from exactpaths.graphs import Graph, Lookup, Name
from exactpaths.graphs.conversion import as_lines
from exactpaths.inputs.checks import check_unit, listing
from exactpaths.inputs.likelihood import maximum
from exactpaths.inputs.observations import Observations
from exactpaths.inputs.parts import graph_to_fit
from exactpaths.inputs.suspects import SINGULAR, collinear
from exactpaths.matrices.floating import Array, adjacency
from exactpaths.weights import Model

Select = str | Callable[[Array], object] | None

METHODS = ("bic", "glasso", "none")


class Singular(Error):
    """These rows have no maximum-likelihood fit."""


class Fit(NamedTuple):
    free: Array
    """The graph as a Boolean matrix, with the diagonal."""
    K: Array
    """The fitted concentration matrix of the variables scaled to unit variance."""
    deviations: Array
    """The standard deviations that they were divided by."""


@dataclass(frozen=True, eq=False)
class Estimator:
    select: str | Callable[[Array], object] | Array
    """One of METHODS, the user's function, or a graph that is fixed."""
    ranks: bool
    gamma: float

    @property
    def name(self) -> str:
        if isinstance(self.select, str):
            return self.select
        return "function" if callable(self.select) else "graph"

    @property
    def words(self) -> str:
        return {
            "bic": "the graph chosen by stepwise BIC",
            "glasso": f"the graph chosen by the graphical lasso (EBIC, γ = {self.gamma:g})",
            "none": "the complete graph",
            "function": "the graph that the given function chose",
            "graph": "the given graph",
        }[self.name]

    @property
    def is_fixed(self) -> bool:
        return self.name in ("none", "graph")

    def __call__(self, table: Observations) -> Fit:
        table = table.ranks() if self.ranks else table
        R, deviations = correlations(table)
        found: tuple[Array, Array] | None
        if self.name in METHODS:
            _refuse_collinear(R, table, may_be_wide=self.name == "glasso")
        if self.name == "bic":
            found = stepwise(R, table.rows)
        elif self.name == "glasso":
            found = lasso(R, table.rows, self.gamma)
        elif self.name == "none":
            K = np.linalg.inv(R)
            found = np.ones(R.shape, bool), (K + K.T) / 2
        else:
            if callable(self.select):
                free = _chosen_graph(self.select(table.values.copy()), table.names)
            else:
                free = np.asarray(self.select)
            fit = maximum(R, free)
            found = fit and (free, fit.K)
        if found is None:
            _refuse_collinear(R, table, may_be_wide=True)
            sparser = "a larger --gamma" if self.name == "glasso" else "a sparser graph"
            raise Singular(
                f"The correlations of {table.rows:,} rows are singular or nearly so on "
                f"{self.words}; leave out any column that others determine, or give {sparser} or "
                "more rows."
            )
        free, K = found
        return Fit(free, K, np.ones(len(R)) if self.ranks else deviations)


def in_units(deviations: Array, x: int, y: int, measure: str) -> Array:
    """What turns an association of the standardised x and y into one in the units of the data."""
    product = deviations[..., x] * deviations[..., y]
    return np.asarray(product if measure == "covariance" else np.ones_like(product))


def estimator_for(
    names: tuple[Name, ...], select: Select, graph: object, ranks: bool, gamma: float | None
) -> Estimator:
    """From a user's options."""
    if not (select is None or callable(select) or (isinstance(select, str) and select in METHODS)):
        raise unknown("way to select a graph", select, METHODS)
    if graph is not None and select not in (None, "none"):
        raise Error("A graph is either given (--graph) or chosen (--select); leave out one.")
    if gamma is not None and select != "glasso":
        raise Error("The extended BIC's gamma (--gamma) applies only to --select glasso.")
    gamma = 0.5 if gamma is None else gamma
    if not isinstance(gamma, Real) or not 0 <= float(gamma) <= 1:
        raise Error(f"The extended BIC's gamma is a number from 0 to 1, not {quoted(gamma)}.")
    if graph is None:
        return Estimator(select or "bic", bool(ranks), float(gamma))
    free = adjacency(graph_to_fit(graph, names).masks) | np.eye(len(names), dtype=bool)
    return Estimator(free, bool(ranks), float(gamma))


def scaled_columns(table: Observations) -> tuple[Array, Array]:
    """The columns as rows, shifted and scaled into [−1, 1], and what each was divided by.

    The shift is exact, so a large mean costs no digits.
    """
    whole = (table.parts - table.parts[:, :, :1]).sum(axis=0)
    widths = np.abs(whole).max(axis=1)
    units = [Fraction(width) * scale for width, scale in zip(widths, table.scales, strict=True)]
    for name, unit in zip(table.names, units, strict=True):
        if not unit:
            raise Singular(f"Column {quoted(name)} is constant.")
        check_unit(f"Column {quoted(name)}", unit)
    return (whole / widths[:, None]).astype(float), np.array(units, float)


def correlations(table: Observations) -> tuple[Array, Array]:
    """The correlation matrix and the standard deviations."""
    columns, units = scaled_columns(table)
    S = np.atleast_2d(np.cov(columns))
    deviations = np.sqrt(S.diagonal())
    R = S / np.outer(deviations, deviations)
    np.fill_diagonal(R, 1)
    return R, deviations * units


def _refuse_collinear(R: Array, table: Observations, may_be_wide: bool) -> None:
    """No graph that joins collinear columns can be fitted, and those are the best by any score."""
    distinct = np.count_nonzero(np.bincount(table.kept))
    if distinct > len(R):
        found = collinear(R)
    elif may_be_wide:
        # Enough of any columns are collinear here, so only copies are sought.
        found = np.argwhere(np.triu(np.abs(R), 1) > 1 - SINGULAR)[:1].ravel().tolist()
    else:
        raise Singular(
            f"{distinct:,} distinct rows are too few for {len(R):,} variables; check that "
            "observations are in rows, use fewer columns, or choose the graph with glasso "
            "(--select glasso)."
        )
    if found:
        names = listing([table.names[v] for v in found])
        raise Singular(f"The columns {names} are collinear, or very nearly; leave one out.")


def _chosen_graph(graph: object, names: tuple[Name, ...]) -> Array:
    """What the user's function gave, as a Boolean matrix. An edge either way is an edge."""
    free = np.eye(len(names), dtype=bool)
    # An array of two columns may list the edges.
    if isinstance(graph, np.ndarray) and graph.shape != free.shape and graph.shape[1:] > (2,):
        raise Error(f"The function that chooses the graph must cover {len(names)} variables.")
    if isinstance(graph, np.ndarray) and graph.shape == free.shape:
        if not np.isfinite(graph).all():
            raise Error("The function that chooses the graph gave a matrix with missing entries.")
        free |= graph != 0
    else:
        try:
            found = graph.graph if isinstance(graph, Model) else as_lines(graph)
        except Error as error:
            raise Error(f"The function that chooses the graph must return one. {error}") from None
        by_position = not set(found.vertices) <= set(names)
        by_position &= set(found.vertices) <= set(range(len(names)))
        lookup = Lookup(range(len(names)) if by_position else names, "variable")
        for x, y in found.lines + found.arrows:
            free[lookup.position(x), lookup.position(y)] = True
    return free | free.T


def graph_of(free: Array, names: tuple[Name, ...]) -> Graph:
    pairs = np.argwhere(np.triu(free, 1)).tolist()
    return Graph([(names[u], names[v]) for u, v in pairs], vertices=names)
