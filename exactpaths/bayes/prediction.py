"""Predicting one node for new rows, in doubles."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from exactpaths.bayes.bounds import Floats
from exactpaths.bayes.regression import Regression
from exactpaths.errors import Error, notice, quoted
from exactpaths.exact import rational
from exactpaths.graphs import Lookup, Name
from exactpaths.graphs.names import in_other_case
from exactpaths.inputs.checks import check_unit, listing
from exactpaths.inputs.data import named_columns
from exactpaths.inputs.names import is_shuffled
from exactpaths.matrices.definite import Value
from exactpaths.matrices.floating import Array
from exactpaths.tables import Rows, Table, headings, listed
from exactpaths.weights.origin import assignments

# A value that lies so many standard deviations from its mean may be a code such as −99.
_FAR = 10
# Beside a mean of so many standard deviations, doubles keep under six digits of a value's distance.
_LOST = 1e10


class Prediction(NamedTuple):
    """A row's number, from 1, with the mean and standard deviation of the predicted node.

    Examples
    --------
    >>> prediction = ep.BayesianNetwork("a->b", {("a", "b"): 2}).predict({"a": [3]}, "b")[0]
    >>> f"{prediction.mean:g} ± {prediction.sd:g}"
    '6 ± 1'
    """

    row: int
    mean: float
    sd: float


class Predictions(Rows[Prediction]):
    """The predictions of one node for some rows.

    NumPy takes it for the array of means. `BayesianNetwork.predict` makes it.

    Attributes
    ----------
    node
        The name of the node.
    means, sds
        Arrays with an entry for each row: the node's mean and standard deviation given that row.
    given
        The nodes whose values were used, in the rows that have them.

    Examples
    --------
    >>> network = ep.BayesianNetwork("a->b", {("a", "b"): 2})
    >>> np.array(network.predict({"a": [1, 3]}, "b"))
    array([2., 6.])
    """

    def __init__(
        self, node: Name, means: Floats, sds: Floats, given: list[Name], _do: Mapping[Name, Value]
    ) -> None:
        numbers = range(1, len(means) + 1)
        super().__init__(list(map(Prediction, numbers, means.tolist(), sds.tolist())))
        self.node, self.means, self.sds, self.given, self._do = node, means, sds, given, _do

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.means, dtype)

    def table(self) -> Table:
        values = f"each row's values of {listed(self.given)}" if self.given else "nothing"
        title = f"The mean of {self.node} in the model given {values}"
        if self._do:
            title += f", after setting {assignments(self._do)}"
        facts = {"node": self.node, "given": self.given, "do": self._do, "implied": True}
        columns = headings(*Prediction._fields)
        return Table(columns, self._rows, title, name="predictions", facts=facts)


def predictions(
    nodes: Mapping[Name, Regression],
    means: Floats,
    table: object,
    node: Name,
    do: Mapping[Name, Value],
) -> Predictions:
    names = Lookup(nodes, "node")
    target = names.position(node)
    values = _values(table, list(nodes), target)
    # Each row of `errors` gives one node's standardised error, so that K = errorsᵀ·errors.
    errors = np.eye(len(nodes))
    for row, (name, regression) in zip(errors, nodes.items(), strict=True):
        check_unit(f"Node {quoted(name)}", regression.sd)
        for parent, coefficient in regression.coefficients.items():
            row[names.position(parent)] = -float(coefficient)
        row /= float(regression.sd)
    scales = np.linalg.norm(errors, axis=0)
    errors, surprises = errors / scales, (values - means) * scales
    deviations = np.linalg.norm(np.linalg.inv(errors), axis=1) / scales
    _check_means(list(nodes), values, means / deviations)
    _remark_on_far_values(list(nodes), values, (values - means) / deviations)
    predicted, sds = np.empty((2, len(values)))
    gaps, alike = np.isnan(values), defaultdict(list)
    for number, pattern in enumerate(gaps):
        alike[pattern.tobytes()].append(number)
    for rows in alike.values():
        unknown = gaps[rows[0]]
        # Given the known values, the unknown ones solve a least-squares problem in the errors.
        solver = np.linalg.pinv(errors[:, unknown])[unknown[:target].sum()] / scales[target]
        slopes = -solver @ errors[:, ~unknown]
        predicted[rows] = means[target] + surprises[np.ix_(rows, ~unknown)] @ slopes
        sds[rows] = np.linalg.norm(solver)
    given = [name for v, name in enumerate(nodes) if not gaps[:, v].all()]
    return Predictions(names.name(node), predicted, sds, given, do)


def _check_means(nodes: list[Name], values: Floats, scaled_means: Floats) -> None:
    is_observed = ~np.isnan(values).all(axis=0)
    if len(lost := np.flatnonzero(is_observed & (np.abs(scaled_means) > _LOST))):
        raise Error(
            f"Node {quoted(nodes[lost[0]])} varies too little beside its mean to predict in "
            "doubles; subtract a constant from it and fit again, or use query."
        )


def _remark_on_far_values(nodes: list[Name], values: Floats, scores: Floats) -> None:
    distances = np.nan_to_num(np.abs(scores))
    if distances.max(initial=0) > _FAR:
        row, v = np.unravel_index(distances.argmax(), distances.shape)
        notice(
            f"In row {row + 1}, the value {values[row, v]:.12g} of {quoted(nodes[v])} lies "
            f"{distances[row, v]:.0f} standard deviations from its mean; if it marks a missing "
            "value, name it with --na (na= in read_data)."
        )


def _values(table: object, nodes: list[Name], target: int) -> Floats:
    """A column for each node, with NaN for what is not known, which the target never is."""
    is_bare = isinstance(table, np.ndarray) and table.shape[1:] == (len(nodes),)
    if is_bare and is_shuffled(nodes):
        raise Error(
            "The nodes 0, 1, ... are not in that order, so an array's columns could go by either; "
            "give a DataFrame or a mapping of columns."
        )
    columns, names = named_columns(table, nodes if is_bare else None), Lookup(nodes)
    used = {name: v for name in columns if (v := names.get(name)) not in (None, target)}
    others, taken = [name for name in columns if name not in names], {target, *used.values()}
    if slip := in_other_case(others, (name for v, name in enumerate(nodes) if v not in taken)):
        column, node = map(quoted, slip)
        raise Error(f"Column {column} may be the node {node}; rename it.")
    if not used:
        raise Error(f"No column is another node of the network, whose nodes are {listing(nodes)}.")
    if list(columns) == list(range(len(nodes) - 1)) and target in map(names.get, columns):
        raise Error(
            f"The table has {len(columns)} columns without names, for {len(nodes)} nodes; add one "
            f"for node {nodes[target]} too, whose values are not used."
        )
    if others:
        notice(f"The network has no node for {listing(others)}, which the predictions do not use.")
    values = np.full((len(next(iter(columns.values()))), len(nodes)), np.nan)
    for name, v in used.items():
        try:
            values[:, v] = _doubles(columns[name])
        except (Error, OverflowError) as error:
            raise Error(f"Column {quoted(name)}: {error}") from None
    return values


def _doubles(column: Array) -> Floats:
    """NaN where a value is missing."""
    if column.dtype.kind in "biuf" or set(map(type, column)) <= {Decimal, float, type(None)}:
        doubles: Floats = column.astype(float)
        if not np.isinf(doubles).any():
            return doubles
    return np.array([np.nan if x is None or x != x else float(rational(x)) for x in column])
