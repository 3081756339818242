"""The whole workflow: search for a DAG, fit it, resample, and form the consensus."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from exactpaths.bayes import sensitivity
from exactpaths.bayes.bootstrap import (
    Positions,
    Strengths,
    arc_strengths,
    given_positions,
    require_resamples,
)
from exactpaths.bayes.bounds import Indices
from exactpaths.bayes.collinearity import report_collinearity
from exactpaths.bayes.consensus import Candidate, Consensus, candidates, checked_strength
from exactpaths.bayes.dag_search import METHODS, DagSearch, Found
from exactpaths.bayes.network import FittedNetwork
from exactpaths.bayes.rules import Rules, dag_of, parent_masks
from exactpaths.bayes.sample import Sample
from exactpaths.bayes.scores import Score
from exactpaths.bayes.sensitivity import Analysis, Change, Level
from exactpaths.errors import Error, notice, quoted, whole_number
from exactpaths.exact import Exact
from exactpaths.graphs import Graph, Name
from exactpaths.inputs.data import complete_rows, named_columns, observations
from exactpaths.inputs.names import Names
from exactpaths.inputs.observations import Observations
from exactpaths.inputs.resampling import RESAMPLES, clusters, generator, resample, rows_by_label
from exactpaths.progress import track
from exactpaths.tables import Rows, Table, listed, to_json


def learn(
    table: object,
    bootstrap: int = 0,
    seed: int = 0,
    *,
    search: str = "hc",
    score: str = "bic-g",
    whitelist: object = (),
    blacklist: object = (),
    max_parents: int | None = None,
    start: object = None,
    tabu_length: int = 10,
    group: Name = None,
    threshold: object = None,
    shuffle: bool = True,
    cpdag: bool = True,
    resamples: Positions | None = None,
    column_orders: Positions | None = None,
    columns: Iterable[Name] = (),
    ignore: Iterable[Name] = (),
    names: Names = None,
    drop_incomplete: bool = False,
) -> LearnedNetwork:
    """Learn a Gaussian Bayesian network: search for the DAG of greatest BIC, and fit it.

    Parameters
    ----------
    table
        An array with observations in rows, a DataFrame or a mapping of columns.
    bootstrap
        Repeat the search on this many resamples, to give each arc a strength and a direction.
    seed
        The same seed gives the same resamples.
    search
        "hc" (hill climbing), "tabu" or "optimal".
    score
        "bic-g", with unbiased variances, or "bic-ml".
    whitelist, blacklist
        Arcs that must be there, and arcs that must not: pairs, or text such as "a->b, b->c".
    max_parents
        The most parents that a node may have.
    start
        The DAG at which "hc" and "tabu" begin.
    tabu_length
        How many recent graphs the tabu search avoids.
    group
        The name of a column whose groups are resampled whole.
    threshold
        The strength that an edge of the consensus must exceed; by default a half.
    shuffle
        Shuffle each resample's columns, since their order breaks ties.
    cpdag
        Count a resample's arc as undirected if an equivalent DAG reverses it.
    resamples, column_orders
        Lists of row positions and of column positions, in place of random ones.
    columns, ignore
        The columns to use, or those to leave out.
    names
        The names of an array's columns.
    drop_incomplete
        Drop the rows that have missing cells, which are otherwise refused.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->c, b->c", {("a", "c"): 2, ("b", "c"): 1}).sample(500)
    >>> ep.learn(table, search="optimal").model_string
    '[a][b][c|a:b]'
    """
    if not isinstance(group, Hashable):
        raise Error("Give the name of the grouping column, and put its labels in the table.")
    data = observations(table, names, drop_incomplete, group, ignore=ignore, columns=columns)
    if max_parents is not None:
        max_parents = whole_number("parent limit", max_parents)
    elif len(data.names) >= data.rows:
        raise Error(
            f"There are {len(data.names)} variables and only {data.rows} rows; set a parent limit "
            "with max_parents (--max-parents), or check that observations are in rows."
        )
    rules = Rules.of(Graph(vertices=data.names), whitelist, blacklist, start, max_parents)
    method = DagSearch(search, rules, Score(score), whole_number("tabu length", tabu_length, 1))
    count, samples = _samples(data, bootstrap, seed, shuffle, resamples, column_orders)
    method.check_cost(max(count, 1))
    level = None if threshold is None else checked_strength(threshold)
    if level is not None and not count:
        raise Error("A threshold needs a bootstrap; add bootstrap=200 (--bootstrap 200).")
    if start is not None and search == "optimal":
        notice("An optimal search has no start, so `start` changes nothing.")
    if tabu_length != 10 and search != "tabu":
        notice('`tabu_length` changes nothing without search="tabu".')
    if not (count or (shuffle and cpdag)):
        notice("`shuffle` and `cpdag` change nothing without a bootstrap.")
    if rules.start.any():
        # This refuses a starting graph that cannot be fitted.
        FittedNetwork(data, parent_masks(rules.start), method.score)
    report_collinearity(data)
    found = next(method.run(data, [Sample(data)]))
    if found.certified is False:
        notice("Too many DAGs score the same up to rounding, so the optimum is not certified.")
    strengths = arc_strengths(data, method, samples, count, cpdag)
    learned = LearnedNetwork(data, method, found, strengths, level)
    if rules.required.any() and learned.consensus:
        _notice_lacking(learned.consensus.dag, dag_of(learned.dag, parent_masks(rules.required)))
    return learned


def _notice_lacking(consensus: Graph, whitelist: Graph) -> None:
    """A resample in which a column is constant has no arc at it, not even a required one."""
    kept = set(consensus.arrows)
    if lacking := [f"{u} -> {v}" for u, v in whitelist.arrows if (u, v) not in kept]:
        notice(f"The consensus lacks {listed(lacking)} of the whitelist; try a lower threshold.")


def _samples(
    data: Observations,
    count: object,
    seed: object,
    shuffle: bool,
    resamples: Positions | None,
    column_orders: Positions | None,
) -> tuple[int, Iterator[Sample]]:
    count, size = whole_number("number of resamples", count), len(data.names)
    # Two streams, so that the rows drawn do not depend on whether columns are shuffled.
    for_rows, for_columns = generator(seed).spawn(2)
    groups = clusters(data.groups) if count else []
    picks: Iterable[Indices] = (resample(data.rows, groups, for_rows) for _ in range(count))
    if resamples is not None:
        picks = given_positions("resamples", resamples, data.rows)
        if count not in (0, len(picks)):
            raise Error(f"There are {len(picks)} resamples and bootstrap is {count}; leave it out.")
        count = len(picks)
    RESAMPLES.check(count)
    orders: Iterable[Indices | None]
    if column_orders is None:
        orders = (for_columns.permutation(size) if shuffle else None for _ in range(count))
    else:
        orders = given = given_positions("column orders", column_orders, size)
        if len(given) != count or any(sorted(order) != list(range(size)) for order in given):
            raise Error("Give one column order for each resample, with every column once.")
    return count, (Sample(data, *pair) for pair in zip(picks, orders, strict=True))


class LearnedNetwork(FittedNetwork):
    """The Bayesian network that `learn` finds on the whole table, fitted to that table.

    After a bootstrap it also has the `strengths` of the arcs, and their `consensus`.

    Attributes
    ----------
    strengths
        How often the resamples have each arc; empty without a bootstrap.

    Examples
    --------
    >>> table = ep.BayesianNetwork("a->b", {("a", "b"): 2}).sample(100)
    >>> learned = ep.learn(table, bootstrap=10)
    >>> learned.arcs, learned.consensus.undirected
    ([('a', 'b')], [('a', 'b')])
    """

    def __init__(
        self,
        table: Observations,
        search: DagSearch,
        found: Found,
        strengths: Strengths,
        threshold: Exact | None,
    ) -> None:
        super().__init__(table, found.parents, search.score)
        self._search, self._threshold, self.strengths = search, threshold, strengths
        self.certified = found.certified
        """Whether an optimal search is certain that no DAG scores higher; None for the others."""

    @cached_property
    def _ranked(self) -> list[Candidate]:
        require_resamples(self.strengths)
        return candidates(self.strengths)

    @cached_property
    def consensus(self) -> Consensus | None:
        """The edges that most resamples have; None without a bootstrap."""
        return self.consensus_at(self._threshold) if self.strengths.resamples else None

    def consensus_at(self, threshold: object) -> Consensus:
        """The edges of strength above `threshold`; with None, those above a half.

        Parameters
        ----------
        threshold
            A strength from 0 to 1.

        Examples
        --------
        >>> table = ep.BayesianNetwork("a->b", {("a", "b"): 2}).sample(100)
        >>> ep.learn(table, bootstrap=10).consensus_at("0.9").undirected
        [('a', 'b')]
        """
        level = None if threshold is None else checked_strength(threshold)
        return Consensus(self.strengths, self._ranked, level, self._table, self._score)

    def thresholds(self) -> Rows[Level]:
        """The consensus at every distinct threshold, from the highest down to 0.

        Examples
        --------
        >>> table = ep.BayesianNetwork("a->b", {("a", "b"): 2}).sample(100)
        >>> ep.learn(table, bootstrap=10).thresholds()[-1].edges
        1
        """
        return sensitivity.levels(self._ranked)

    def leave_groups_out(self) -> Rows[Change]:
        """The edges that change when the search runs without each group in turn.

        Examples
        --------
        >>> table = ep.BayesianNetwork("a->b", {("a", "b"): 2}).sample(100)
        >>> learned = ep.learn({**table, "site": [1, 2] * 50}, group="site")
        >>> [change.changes for change in learned.leave_groups_out()]
        [0, 0]
        """
        if self._table.groups is None:
            raise Error("This needs groups; name their column with group= (--group).")
        groups, every = rows_by_label(self._table.groups), np.arange(self.rows)
        samples = (Sample(self._table, np.delete(every, rows)) for rows in groups.values())
        return self._changes(list(groups), samples, "Edges that change without each group")

    def reorder_columns(self, times: int = 10, seed: int = 0) -> Rows[Change]:
        """The edges that change when the search runs on the columns in random orders.

        Parameters
        ----------
        times
            The number of orders.
        seed
            The same seed gives the same orders.

        Examples
        --------
        >>> table = ep.BayesianNetwork("a->b", {("a", "b"): 2}).sample(100)
        >>> [change.changes for change in ep.learn(table).reorder_columns(3)]
        [0, 0, 0]
        """
        RESAMPLES.check(whole_number("number of orders", times))
        random, size = generator(seed), len(self.names)
        samples = (Sample(self._table, None, random.permutation(size)) for _ in range(times))
        return self._changes(range(1, times + 1), samples, "Edges that change with column order")

    def _changes(
        self, labels: Sequence[Name], samples: Iterable[Sample], title: str
    ) -> Rows[Change]:
        self._search.check_cost(len(labels))
        results = track(self._search.run(self._table, samples), "Searching", len(labels))
        variants = zip(labels, (found.parents for found in results), strict=True)
        return sensitivity.changes(self._search, self.dag, self._parents, variants, title)

    def renormalise(self, tables: Mapping[Name, object] | None = None) -> Rows[Change]:
        """The edges that change when the search runs on other versions of the table.

        Parameters
        ----------
        tables
            The versions by label. By default they are the table's ranks, its logarithms if it is
            positive, and the table centred within its groups if it has any.

        Examples
        --------
        >>> table = ep.BayesianNetwork("a->b", {("a", "b"): 2}).sample(100)
        >>> [(change.variant, change.changes) for change in ep.learn(table).renormalise()]
        [('ranks', 0)]
        """
        if not isinstance(tables, Mapping | None):
            raise Error("Give the other versions of the table as a mapping from labels to tables.")
        variants = []
        for label, table in tables.items() if tables else sensitivity.normalisations(self._table):
            columns = named_columns(table, self.names if isinstance(table, np.ndarray) else None)
            if absent := [name for name in self.names if name not in columns]:
                raise Error(f"The table {quoted(label)} has no column {quoted(absent[0])}.")
            used = {name: columns[name] for name in self.names}
            # The user's tables are checked as any other; ranks must not pass for codes such as 99.
            data = observations(used) if tables else complete_rows(used, [], drop_incomplete=False)
            variants.append((label, next(self._search.run(data, [Sample(data)])).parents))
        title = "Edges that change with the normalisation"
        return sensitivity.changes(self._search, self.dag, self._parents, variants, title)

    def sensitivity(self, seed: int = 0) -> dict[str, Analysis]:
        """Every analysis of what the network depends on that applies to it, by name.

        Parameters
        ----------
        seed
            That of the random column orders.

        Examples
        --------
        >>> table = ep.BayesianNetwork("a->b", {("a", "b"): 2}).sample(100)
        >>> list(ep.learn(table).sensitivity())
        ['arcs', 'column_orders', 'normalisations']
        """
        reports: dict[str, Analysis] = {"arcs": self.arc_effects()}
        if self.consensus:
            reports["thresholds"] = self.thresholds()
        if self._table.groups is not None:
            reports["groups"] = self.leave_groups_out()
        reports["column_orders"] = self.reorder_columns(seed=seed)
        return reports | {"normalisations": self.renormalise()}

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "search": self._search.method,
            "certified": self.certified,
            "resamples": self.strengths.resamples,
            "constant": to_json(self.strengths.constant),
            "strengths": self.strengths.to_json(),
            "consensus": self.consensus and self.consensus.to_json(),
        }

    @property
    def title(self) -> str:
        """The network's size and its search, in words."""
        return f"{super().title}, by {METHODS[self._search.method]}"

    def table(self) -> Table:
        table = super().table()
        verdicts = {None: [], True: ["Optimality is certified."], False: ["It may not be optimal."]}
        return replace(table, notes=[*table.notes, *verdicts[self.certified]])
