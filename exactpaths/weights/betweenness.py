"""Betweenness as users receive it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property, cmp_to_key
from math import hypot, inf, nextafter, ulp
from numbers import Real

import numpy as np
from numpy.typing import DTypeLike

from exactpaths.errors import Error, quoted, whole_number
from exactpaths.graphs import Name
from exactpaths.matrices.definite import Value
from exactpaths.matrices.floating import Array
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.paths.betweenness import all_pairs, certified, estimated, listed_groups, one_pair
from exactpaths.paths.measures import edge_limit, ends
from exactpaths.paths.shares.task import Share
from exactpaths.tables import Approximate, Estimate, Table, Tabular, headings
from exactpaths.weights.base import ModelBase, graph_notes, scope_of
from exactpaths.weights.groups import Groups, labels, partition

_ESTIMATED = (
    "These are estimates from a random sample of paths, with their standard errors (±); "
    "another seed gives slightly different values."
)


class Betweenness(Tabular, Mapping[Name, Value]):
    """The share of absolute path weight that passes through each variable, or each group.

    A value is exact, or an `Approximate` with a proven `error`. If the result is `estimated`, it is
    an `Estimate`: a float with a `standard_error`. With a `pair`, the values are shares of that one
    association. `Model.betweenness` and `Model.pair_betweenness` make this result.

    Examples
    --------
    >>> found = ep.read_model("diet-women").betweenness()
    >>> max(found, key=found.get), found.estimated
    ('red meat', False)
    """

    def __init__(
        self,
        _model: ModelBase,
        _found: Mapping[Name, Share] | Mapping[Name, Estimate],
        _max_edges: int | None,
        _pair: tuple[Name, Name] | None = None,
        _groups: Mapping[Name, Name] | None = None,
    ) -> None:
        self.model, self.max_edges, self.pair, self.groups = _model, _max_edges, _pair, _groups
        self.scope = scope_of(_model, None, _max_edges)
        self._shares = {name: each for name, each in _found.items() if isinstance(each, Share)}
        self._estimates = {name: x for name, x in _found.items() if isinstance(x, Estimate)}
        self.estimated = bool(self._estimates)
        self._every: dict[Name, Value] = dict(_found)
        self._every.update((name, self._shown(share)) for name, share in self._shares.items())
        self._values, self._greatest = self._every, ""

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        """NumPy takes a mapping for its names, which would pass for values if they are numbers."""
        if all(isinstance(name, Real) for name in self):
            raise Error("Give list(result.values()) for the values, or list(result) for the names.")
        return np.array(list(self), dtype)

    @property
    def title(self) -> str:
        """What the values are."""
        what = "Estimated betweenness" if self.estimated else "Betweenness"
        ends = f" for {self.pair[0]} and {self.pair[1]}" if self.pair else ""
        every = " over all paths" if self.max_edges is None else ""
        words = self.scope.words
        comma = "," if every and words and not words.startswith(" (") else ""
        return f"{what}{ends}{every}{comma}{words}"

    @cached_property
    def normalised(self) -> dict[Name, Value]:
        """From 0 for the least value to 1 for the greatest; None if they cannot be told apart."""
        if not self._ranked:
            return dict.fromkeys(self._every)
        return self._normalised_estimates() if self.estimated else self._normalised_shares()

    def _normalised_shares(self) -> dict[Name, Value]:
        high, low = (self._shares[name].value for name in (self._ranked[0], self._ranked[-1]))
        error = max(share.error for share in self._shares.values())
        span = float(self.model.K.value(high - low)) if error else inf
        if not high - low or span <= 4 * error:
            return dict.fromkeys(self._every)
        bound = 4.01 * error / (span - 2 * error)
        found = {name: (share.value - low) / (high - low) for name, share in self._shares.items()}
        # Bounds alone could not show that these two are whole numbers.
        found[self._ranked[0]], found[self._ranked[-1]] = map(self.model.K.scalar, (1, 0))
        return {name: self._shown(Share(value, bound)) for name, value in found.items()}

    def _normalised_estimates(self) -> dict[Name, Value]:
        high, low = (self._estimates[name] for name in (self._ranked[0], self._ranked[-1]))
        if high - low <= 3 * hypot(high.standard_error, low.standard_error):
            return dict.fromkeys(self._every)
        found: dict[Name, Value] = {}
        for name, value in self._estimates.items():
            t = (value - low) / (high - low)
            errors = value.standard_error, t * high.standard_error, (1 - t) * low.standard_error
            found[name] = Estimate(t, hypot(*errors) / (high - low))
        return found

    @cached_property
    def _ranked(self) -> list[Name]:
        """Greatest first; empty if the order depends on symbols."""
        if self.estimated:
            return sorted(self._every, key=self._every.__getitem__, reverse=True)
        K, shares = self.model.K.digits_first, self._shares
        by_value = cmp_to_key(lambda a, b: K.sign(shares[b].value - shares[a].value))
        try:
            return sorted(shares, key=by_value)
        except Error:
            return []

    def _shown(self, share: Share) -> Value:
        value = self.model.K.digits_first.value(share.value)
        if not share.error:
            return value
        rounded = float(value)
        return Approximate(rounded, nextafter(share.error + ulp(rounded), inf))

    def top(self, count: int, *others: Betweenness) -> Betweenness:
        """The same result with only the greatest values, in their order.

        Parameters
        ----------
        count
            How many to keep. They are still `normalised` among all.
        others
            The results to compare it with. Their greatest are kept too, so that no value is absent.

        Examples
        --------
        >>> list(ep.read_model("diet-women").betweenness().top(1))
        ['red meat']
        """
        count = whole_number("value of top", count)
        if not all(isinstance(each, Betweenness) for each in others):
            raise Error("After the count, give only other results of betweenness.")
        if any(each._every and not each._ranked for each in (self, *others)):
            raise Error("The order depends on the values of the symbols; give numbers for them.")
        kept = {name for each in (self, *others) for name in each._ranked[:count]} & {*self}
        shorter = copy(self)
        shorter._values = {name: self[name] for name in self._ranked if name in kept}
        shorter._greatest = f"{count:,} in either network" if others else ""
        return shorter

    def __getitem__(self, name: Name) -> Value:
        return self._values[name]

    def __iter__(self) -> Iterator[Name]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def table(self) -> Table:
        names = [name for name in self._ranked or self if name in self._values]
        notes = [_ESTIMATED] if self.estimated else []
        if errors := [value.error for value in self.values() if isinstance(value, Approximate)]:
            notes.append(
                f"Rounded: each value is within {max(errors) * 1.05:.1e} of the exact one."
            )
        if len(self) < len(self._every):
            greatest = self._greatest or f"{len(self):,} of {len(self._every):,}"
            notes.append(f"The greatest {greatest}.")
        x, y = self.pair or (None, None)
        return Table(
            headings("group" if self.groups else "vertex", "betweenness", "normalised"),
            [(name, self[name], self.normalised[name]) for name in names],
            self.title,
            notes + graph_notes(self.model),
            lesser=["normalised"],
            name="vertices",
            facts={"x": x, "y": y, "estimated": self.estimated, **self.scope.facts},
        )


def betweenness(model: ModelBase, max_edges: int | None, estimate: bool, seed: int) -> Betweenness:
    K, max_edges, seed = model.K, edge_limit(max_edges), whole_number("seed", seed)
    plan = all_pairs(K, max_edges)
    shares = None if estimate else certified(K, plan)
    if shares is None:
        values = estimated(_numbers(model), plan, seed)
        return Betweenness(model, dict(zip(model.names, values, strict=True)), max_edges)
    return Betweenness(model, dict(zip(model.names, shares, strict=True)), max_edges)


def pair_betweenness(
    model: ModelBase,
    x: Name,
    y: Name,
    max_edges: int | None,
    groups: Groups | None,
    estimate: bool,
    seed: int,
) -> Betweenness:
    K, (u, v) = model.K, ends(model.graph, x, y)
    max_edges, seed = edge_limit(max_edges), whole_number("seed", seed)
    grouped = None if groups is None else labels(model, groups)
    named = _inner_groups(model, grouped or {}, u, v)
    sets, pair = list(named.values()), (model.names[u], model.names[v])
    plan = one_pair(K, u, v, max_edges, as_one=bool(grouped))
    shares: Sequence[Share] | None = None
    if grouped and not estimate:
        shares = listed_groups(K, u, v, max_edges, sets)
    elif not estimate and (of_vertices := certified(K, plan)):
        shares = [of_vertices[w] for (w,) in sets]
    if shares is not None:
        return Betweenness(model, dict(zip(named, shares, strict=True)), max_edges, pair, grouped)
    values = estimated(_numbers(model), plan, seed, [*sets, [u], [v]] if grouped else None)
    found = {label: values[members[0]] for label, members in named.items()}
    return Betweenness(model, found, max_edges, pair, grouped)


def _inner_groups(
    model: ModelBase, grouped: Mapping[Name, Name], u: int, v: int
) -> dict[Name, list[int]]:
    """The vertices of each group, and of each variable in none, without the two ends."""
    named: dict[Name, list[int]] = {}
    for label, members in partition(model.graph, grouped, (u, v)):
        if members[0] not in (u, v) and named.setdefault(label, members) is not members:
            raise Error(f"A group and a variable outside it are both named {quoted(label)}.")
    return named


def _numbers(model: ModelBase) -> RationalMatrix:
    if not isinstance(model.K, RationalMatrix):
        raise Error("An estimate needs numbers; give values for the symbols with subs.")
    return model.K
