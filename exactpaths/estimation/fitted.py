"""Choosing a graph for a table, and fitting it by maximum likelihood."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from exactpaths.errors import whole_number
from exactpaths.estimation.bootstrap import Bootstrap
from exactpaths.estimation.estimator import (
    Estimator,
    Select,
    correlations,
    estimator_for,
    graph_of,
)
from exactpaths.exact import Exact
from exactpaths.graphs import Name
from exactpaths.inputs.data import observations
from exactpaths.inputs.likelihood import loss, one_thread
from exactpaths.inputs.names import Names
from exactpaths.inputs.observations import Observations
from exactpaths.tables import Rows, Table, Tabular, counted, headings
from exactpaths.weights import Model


def fit(
    table: object,
    select: Select = None,
    graph: object = None,
    *,
    ranks: bool = False,
    gamma: float | None = None,
    group: Name = None,
    columns: Iterable[Name] = (),
    ignore: Iterable[Name] = (),
    names: Names = None,
    drop_incomplete: bool = False,
) -> FittedModel:
    """Choose a graph for a table, and fit it by maximum likelihood.

    The fitted K is zero off the graph, and its inverse agrees with the sample covariances on the
    edges and the diagonal. So no weight is shrunk, however the graph was chosen.

    Parameters
    ----------
    table
        An array with observations in rows, a DataFrame or a mapping of columns.
    select
        "bic" (the default) adds and deletes edges while the BIC falls. "glasso" takes the graph
        of the graphical lasso with the least extended BIC, and needs scikit-learn. "none" keeps
        every edge. A function is given the rows as an array, and returns a graph or a matrix
        whose entries are zero where there is no edge.
    graph
        A graph to fit, in place of choosing one.
    ranks
        Use Spearman's rank correlations.
    gamma
        The extended BIC's γ, for "glasso": each edge costs ln n + 4γ ln p. It is 0.5 by default.
    group
        A column of labels, such as schools, whose groups `bootstrap` resamples whole.
    columns, ignore
        The columns to use, or those to leave out.
    names
        The names of an array's columns.
    drop_incomplete
        Drop the rows that have missing cells, which are otherwise refused.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->b->c", {("a", "b"): 1, ("b", "c"): 1}).sample(500)
    >>> model = ep.fit(table)
    >>> model.graph.lines
    (('a', 'b'), ('b', 'c'))
    >>> f"{model.correlation('a', 'c'):.3f}"
    '0.595'
    """
    data = observations(table, names, drop_incomplete, group, ignore=ignore, columns=columns)
    return FittedModel(data, estimator_for(data.names, select, graph, ranks, gamma))


class Gap(NamedTuple):
    """Two variables with no edge, and their observed correlation less the one in the model.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->b", {("a", "b"): 1}).sample(500)
    >>> (gap,) = ep.fit(table, graph="a, b").gaps()
    >>> gap.implied, gap.gap == gap.observed
    (Exact(0), True)
    """

    x: Name
    y: Name
    observed: Exact
    implied: Exact
    gap: Exact


class FittedModel(Tabular, Model):
    """A `Model` that was fitted to `rows` observations. It prints its edges and how well it fits.

    `fit` makes it.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->b->c", {("a", "b"): 1, ("b", "c"): 1}).sample(500)
    >>> model = ep.fit(table)
    >>> model.rows, len(model.edges()), model.gaps()[0][:2]
    (500, 2, ('a', 'c'))
    """

    def __init__(self, _table: Observations, _estimator: Estimator) -> None:
        self._table, self._estimator, self.rows = _table, _estimator, _table.rows
        with one_thread():
            self._network = _estimator(_table)
            self._R, _ = correlations(_table.ranks() if _estimator.ranks else _table)
        names = _table.names
        graph = None if _estimator.name == "none" else graph_of(self._network.free, names)
        # Without a threshold, entries of the inverse that are tiny by chance would be refused.
        threshold = 0 if graph is None else None
        if _estimator.ranks:
            model = Model.from_correlation(self._R, names, graph, threshold)
        else:
            model = Model.from_data(_table, graph, zero_below=threshold)
        origin = replace(model.origin, rows=self.rows, ranks=_estimator.ranks)
        super().__init__(model.K, model.graph, origin)

    @property
    def bic(self) -> float:
        """−2 ln L + (p + edges) ln n, for variables scaled to unit variance; lower is better."""
        size = len(self.names)
        twice = self.rows * (size * np.log(2 * np.pi) + loss(self._R, self._network.K))
        return float(twice + (size + len(self.graph.lines)) * np.log(self.rows))

    def gaps(self, top: int = 5) -> Rows[Gap]:
        """The pairs whose observed correlation is furthest from the one that the model implies.

        The two agree wherever there is an edge, so a large gap points to an edge that is missing.

        Parameters
        ----------
        top
            How many pairs to list.

        Examples
        --------
        >>> table = ep.BayesianNetwork("a->b->c", {("a", "b"): 1, ("b", "c"): 1}).sample(500)
        >>> f"{ep.fit(table, graph='a--b, a--c').gaps()[0].gap:.2f}"
        '0.36'
        """
        pairs = np.argwhere(np.triu(~self._network.free))
        sizes = np.abs(self._R - np.linalg.inv(self._network.K))[*pairs.T]
        rows = []
        for u, v in pairs[np.argsort(-sizes, kind="stable")[: whole_number("value of top", top)]]:
            x, y = self.names[u], self.names[v]
            observed = self.origin.observed_association(x, y, "correlation")
            if observed is None:  # The two columns are collinear.
                observed = Exact(round(self._R[u, v]))
            implied = self.correlation(x, y)
            rows.append(Gap(x, y, observed, implied, observed - implied))
        title = "The largest gaps between observed correlations and those in the model"
        return Rows.of(Table(headings("from", "to", *Gap._fields[2:]), rows, title, keys=2))

    def bootstrap(self, resamples: int = 1000, seed: int = 0, jobs: int = 1) -> Bootstrap:
        """Draw the rows again with replacement, and choose and fit the graph anew each time.

        Parameters
        ----------
        resamples
            How often. A 95% interval needs about 1,000 to be steady.
        seed
            The same seed gives the same result, whatever `jobs` is.
        jobs
            The number of processes. A function of your own always runs in this one.

        Examples
        --------
        >>> table = ep.BayesianNetwork("a->b->c", {("a", "b"): 1, ("b", "c"): 1}).sample(500)
        >>> model = ep.fit(table)
        >>> model.bootstrap(100).intervals(model.edges())["a", "b"].present
        1.0
        """
        return Bootstrap(self, self._table, self._estimator, resamples, seed, jobs)

    def table(self) -> Table:
        edges = [(x, y, self.partial_correlation(x, y)) for x, y in self.graph.lines]
        size, ranks = len(self.names), self._estimator.ranks
        title = (
            f"{counted(len(edges), 'edge')} among {counted(size, 'variable')}, "
            f"fitted to {'the rank correlations of ' if ranks else ''}{self.rows:,} rows"
        )
        notes = [f"Maximum likelihood on {self._estimator.words}. The BIC is {self.bic:.2f}."]
        facts = {
            "rows": self.rows,
            "variables": list(self.names),
            "select": self._estimator.name,
            "ranks": ranks,
            "bic": self.bic,
        }
        columns = headings("from", "to", "partial_correlation")
        return Table(columns, edges, title, notes, keys=2, name="edges", facts=facts)

    def tables(self) -> list[Table]:
        gaps = self.gaps()
        return [self.table(), gaps.table()] if gaps else [self.table()]

    def to_json(self) -> dict[str, object]:
        return {**super().to_json(), "gaps": self.gaps().to_json()}
