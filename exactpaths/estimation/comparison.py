"""Whether the networks of two groups differ: in edges, in paths and in betweenness."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from math import hypot

import numpy as np

from exactpaths.errors import Error, notice, quoted, whole_number
from exactpaths.estimation.bootstrap import KEPT, rough_betweenness
from exactpaths.estimation.differences import LEVEL, Difference, GroupComparison
from exactpaths.estimation.estimator import (
    Estimator,
    Select,
    Singular,
    estimator_for,
    in_units,
    scaled_columns,
)
from exactpaths.estimation.fitted import FittedModel
from exactpaths.estimation.permutation import p_values, permuted
from exactpaths.estimation.repeating import repeat, without_singular
from exactpaths.exact import Exact
from exactpaths.graphs import Lookup, Name
from exactpaths.inputs.checks import listing
from exactpaths.inputs.data import complete_rows, observations
from exactpaths.inputs.names import Names
from exactpaths.inputs.observations import Observations
from exactpaths.inputs.resampling import RESAMPLES, clusters, rows_by_label
from exactpaths.matrices.definite import Value
from exactpaths.matrices.floating import Array
from exactpaths.paths import doubles, measures
from exactpaths.tables import Estimate, counted

# With more variables, the groups' own betweenness is estimated, as it is in the permutations.
_CERTIFIED = 20
_SLOW = 80


def compare(
    table: object,
    x: Name = None,
    y: Name = None,
    *,
    by: Name,
    select: Select = None,
    graph: object = None,
    permutations: int = 1000,
    seed: int = 0,
    measure: str = "correlation",
    top: int = 10,
    betweenness: bool = True,
    ranks: bool = False,
    gamma: float | None = None,
    group: Name = None,
    jobs: int = 1,
    columns: Iterable[Name] = (),
    ignore: Iterable[Name] = (),
    names: Names = None,
    drop_incomplete: bool = False,
) -> GroupComparison:
    """Test where the networks of two groups differ, by permuting the rows between them.

    Each permutation chooses and fits both graphs anew. The adjusted p-values hold the chance of
    any false finding, in all the tables together, to their level when the groups do not differ.

    Parameters
    ----------
    table
        An array with observations in rows, a DataFrame or a mapping of columns.
    x, y
        Two variables whose paths to compare too.
    by
        The column with the two groups' labels. A difference is the first minus the second, in the
        labels' sorted order.
    select, graph, ranks, gamma, columns, ignore, names, drop_incomplete
        As in `fit`.
    permutations
        Their number R. No adjusted p-value is below the number of tables over R + 1.
    seed, jobs
        The same seed gives the same result, whatever the number of processes.
    measure
        That of the paths' weights: "correlation", "covariance" or "inflated".
    top
        How many paths to test. They are the strongest in both groups pooled, which favours neither.
    betweenness
        Whether to compare betweenness, which takes most of the time.
    group
        A column of labels, such as schools, whose rows are not independent. One that lies in a
        single group moves whole, and one that spans both is shuffled within itself.

    Examples
    --------
    >>> one = ep.BayesianNetwork("a->b, c", {("a", "b"): 1}).sample(200, seed=1)
    >>> other = ep.BayesianNetwork("a, b, c", {}).sample(200, seed=2)
    >>> table = {name: [*one[name], *other[name]] for name in "abc"}
    >>> found = ep.compare({**table, "arm": [1] * 200 + [2] * 200}, by="arm", permutations=99)
    >>> found.edges[0].item, found.edges[0].adjusted_p
    (('a', 'b'), 0.02)
    """
    data = _with_labels(table, by, group, names, drop_incomplete, ignore, columns)
    by = Lookup(data.labels, "column").name(by)
    estimator = estimator_for(data.names, select, graph, ranks, gamma)
    count, size = whole_number("number of permutations", permutations, 1), len(data.names)
    top, measure = whole_number("value of top", top, 1), measures.checked(measure)
    RESAMPLES.check(count)
    KEPT.check(count * (size**2 // 2 + top))
    if (x is None) != (y is None):
        raise Error("Name two variables to compare their paths, or none.")
    if ranks and measure == "covariance":
        raise Error("Ranks have no units, and so no covariances to compare; leave out the measure.")
    if size < 2:
        raise Error("A comparison of networks needs at least two variables.")
    ends = [] if x is None else [Lookup(data.names, "variable").position(end) for end in (x, y)]
    groups = _two_groups(data, by)
    if betweenness and size > _SLOW:
        notice(
            f"With {size:,} variables, betweenness slows the permutations; leave it out with "
            "--no-betweenness (betweenness=False in Python)."
        )
    models = {label: _fitted(data, rows, estimator, by, label) for label, rows in groups.items()}

    pooled = _pooled(data, groups.values(), estimator.ranks, measure == "covariance")
    paths = _chosen_paths(pooled, estimator, ends, top) if ends else []
    first = np.isin(np.arange(data.rows), next(iter(groups.values())))
    job = _Statistics(pooled, first, clusters(data.groups), estimator, paths, measure, betweenness)
    jobs = 1 if estimator.name == "function" else jobs
    outcomes = repeat(job, range(count + 1), seed, jobs, "permutation")
    if isinstance(outcomes[0], Singular):
        raise outcomes[0]
    draws, left_out = without_singular(outcomes[1:], "permutation")
    tested = {name: np.array([d[name] for d in [outcomes[0], *draws]]) for name in outcomes[0]}

    found = _differences(list(models.values()), tested, paths, measure, seed)
    facts = {
        "by": by,
        "permutations": count,
        "singular": count - len(draws),
        "seed": seed,
        "select": estimator.name,
        "implied": any(model.origin.implied for model in models.values()),
        "ranks": estimator.ranks,
        "group": data.group,
    }
    if ends:
        facts |= {"x": data.names[ends[0]], "y": data.names[ends[1]], "measure": measure}
    notes = [*_method(estimator, count, seed, data.group), *left_out]
    if any(isinstance(row.difference, Estimate) for row in found.get("vertices", ())):
        notes.append("± is the error from sampling paths, not the uncertainty of the data.")
    facts["too_few_permutations"] = len(tested) / (len(draws) + 1) > LEVEL
    if facts["too_few_permutations"]:
        notes.append(f"With so few permutations, no adjusted p-value can reach {LEVEL}.")
    return GroupComparison(models, found, notes, facts)


def _with_labels(
    table: object,
    by: Name,
    group: Name,
    names: Names,
    drop_incomplete: bool,
    ignore: Iterable[Name],
    columns: Iterable[Name],
) -> Observations:
    if not isinstance(by, Hashable):
        raise Error("Name the column of the two groups with by, and put its labels in the table.")
    if by is None or by == group:
        raise Error("Name the column of the two groups with by (--by); group is for clusters.")
    labels = [] if isinstance(table, Observations) else [by]
    return observations(
        table, names, drop_incomplete, group, ignore=ignore, columns=columns, labels=labels
    )


def _two_groups(data: Observations, by: Name) -> dict[Name, Array]:
    groups = rows_by_label(data.labels[by])
    if len(groups) > 2:
        raise Error(
            f"Column {quoted(by)} has {len(groups):,} groups, {listing(list(map(str, groups)))}, "
            "and a comparison needs two; keep the rows of two, or merge some."
        )
    with suppress(TypeError):
        groups = dict(sorted(groups.items()))
    return groups


def _fitted(
    data: Observations, rows: Array, estimator: Estimator, by: Name, label: Name
) -> FittedModel:
    which = f"The group {by} = {label}, of {counted(len(rows), 'row')},"
    if len(rows) < 3:
        raise Error(f"{which} is too small to fit.")
    try:
        return FittedModel(data.take(rows), estimator)
    except Singular as error:
        raise Error(f"{which} cannot be fitted. {error}") from None


def _pooled(
    data: Observations, groups: Iterable[Array], ranks: bool, keep_scale: bool
) -> Observations:
    """The rows with each group's own means taken out, and its scales unless those are compared.

    Otherwise a difference in means alone would pass for correlation in the mixed groups.
    """
    pooled = np.empty((data.rows, len(data.names)))
    for rows in groups:
        columns, units = scaled_columns(data.take(rows).ranks() if ranks else data.take(rows))
        centred = columns.T - columns.mean(axis=1)
        pooled[rows] = centred * units if keep_scale else centred / centred.std(axis=0)
    # Rounding to a grid keeps the table's whole numbers short.
    grid = np.ldexp(1.0, np.frexp(np.abs(pooled).max(axis=0))[1] - 45)
    rounded = np.round(pooled / grid) * grid
    return complete_rows(dict(zip(data.names, rounded.T, strict=True)), [], drop_incomplete=False)


def _chosen_paths(
    pooled: Observations, estimator: Estimator, ends: list[int], top: int
) -> list[tuple[int, ...]]:
    """The strongest of the pooled rows, which no permutation changes, and the edge itself."""
    model = FittedModel(pooled, estimator)
    x, y = model.graph.names(ends)
    paths = [model.graph.path(term.path) for term in model.decompose(x, y, top=top)]
    # An edge that has opposite signs in the two groups may vanish from the pooled rows.
    return list(dict.fromkeys([*paths, tuple(ends)]))


@dataclass(frozen=True)
class _Statistics:
    """The statistics of one permutation. Number 0 leaves the groups as they are."""

    pooled: Observations
    first: Array
    clusters: Sequence[Array]
    estimator: Estimator
    paths: Sequence[tuple[int, ...]]
    measure: str
    betweenness: bool

    def __call__(self, number: int, random: np.random.Generator) -> dict[str, Array]:
        first = permuted(self.first, self.clusters, random) if number else self.first
        one, other = (self._values(np.flatnonzero(rows), random) for rows in (first, ~first))
        return {name: one[name] - other[name] for name in one}

    def _values(self, rows: Array, random: np.random.Generator) -> dict[str, Array]:
        _, K, deviations = self.estimator(self.pooled.take(rows))
        values = {"edges": doubles.partial_correlations(K)[np.triu_indices(len(K), 1)]}
        if self.paths:
            unit = in_units(deviations, self.paths[0][0], self.paths[0][-1], self.measure)
            values["paths"] = unit * doubles.weights(K, self.paths, self.measure)
        if self.betweenness:
            values["vertices"] = rough_betweenness(K, random)
        return values


def _differences(
    models: Sequence[FittedModel],
    tested: Mapping[str, Array],
    paths: Sequence[tuple[int, ...]],
    measure: str,
    seed: int,
) -> dict[str, list[Difference]]:
    """The groups' exact values with the p-values, each table from its clearest difference down."""
    names, graph = models[0].names, models[0].graph
    values: dict[str, dict[int, tuple[Name, list[Value]]]] = {name: {} for name in tested}
    for i, (u, v) in enumerate(np.transpose(np.triu_indices(len(names), 1)).tolist()):
        if any(model.graph.masks[u] >> v & 1 for model in models):
            edge = graph.names([u, v])
            values["edges"][i] = edge, [model.partial_correlation(*edge) for model in models]
    for i, path in enumerate(paths):
        values["paths"][i] = graph.names(path), [_weight(model, path, measure) for model in models]
    if "vertices" in tested:
        shares = [m.betweenness(estimate=len(names) > _CERTIFIED, seed=seed) for m in models]
        values["vertices"] = {i: (v, [each[v] for each in shares]) for i, v in enumerate(names)}
    found = {}
    for name, draws in tested.items():
        # Partial correlations share one scale, and weights and betweenness do not.
        alone, adjusted = p_values(draws, studentise=name != "edges")
        # Bonferroni's rule joins the tables.
        adjusted = np.minimum(1, len(tested) * adjusted)
        tests = np.transpose([draws.mean(axis=0), alone, adjusted]).tolist()
        rows = [
            Difference(item, first, second, _minus(first, second), *tests[i])
            for i, (item, (first, second)) in values[name].items()
        ]
        found[name] = sorted(rows, key=lambda d: (d.adjusted_p, d.p, -abs(float(d.difference))))
    return found


def _weight(model: FittedModel, path: tuple[int, ...], measure: str) -> Value:
    is_there = all(model.graph.masks[u] >> v & 1 for u, v in pairwise(path))
    return model.weight(model.graph.names(path), measure) if is_there else Exact(0)


def _minus(one: Value, other: Value) -> Value:
    if isinstance(one, Estimate) or isinstance(other, Estimate):
        errors = (getattr(each, "standard_error", 0) for each in (one, other))
        return Estimate(float(one) - float(other), hypot(*errors))
    return one - other


def _method(estimator: Estimator, count: int, seed: int, group: Name) -> list[str]:
    clustered = "" if group is None else f" that respect {group}"
    return [
        f"p-values are from {counted(count, 'permutation')}{clustered} (seed {seed}), with each "
        f"group fitted on {estimator.words}. Adjusted ones allow for every test in these tables.",
        "By chance: the mean difference when the groups are shuffled, against which a difference "
        "is tested. It is not zero, mainly because a larger group gets more edges.",
    ]
