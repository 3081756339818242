"""A table of observations as exact integers, and its exact scatter matrix."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from exactpaths.graphs import Name
from exactpaths.inputs import integers
from exactpaths.inputs.decimals import Array

Positions = Array | Sequence[int] | slice

_ALL = slice(None)
# Larger units are cut to this, so that no value overflows.
_LARGEST_UNIT = Fraction(10**200)


class Moments(NamedTuple):
    """The number of rows n, the column sums s, and C = nXᵀX − ssᵀ, all in Python integers.

    Examples
    --------
    >>> _ = open("marks.csv", "w").write("x,y\\n1,2.5\\n2,2\\n4,7\\n")
    >>> marks = ep.read_observations("marks.csv")
    >>> marks.moments().sums.tolist()
    [7, 115]
    """

    rows: int
    sums: Array
    scatter: Array


@dataclass(frozen=True, eq=False, repr=False)
class Observations:
    """Complete rows of exact numbers, as `read_observations` gives them.

    The value in row i and column j is `whole[i, j] * scales[j]`. Every function that takes a data
    table takes these too.

    Examples
    --------
    >>> _ = open("marks.csv", "w").write("x,y\\n1,2.5\\n2,2\\n4,7\\n")
    >>> marks = ep.read_observations("marks.csv")
    >>> marks.names, marks.rows
    (('x', 'y'), 3)
    """

    names: tuple[Name, ...]
    parts: Array
    """The whole numbers, indexed by part, column and row; see `integers`."""
    scales: tuple[Fraction, ...]
    kept: Array
    """The position of each row in the original table."""
    labels: Mapping[Name, Array] = field(default_factory=dict)
    """The columns that were kept aside, which are no variables."""
    group: Name = None
    """Which of those groups the rows, if any."""

    def __repr__(self) -> str:
        return f"<{self.rows:,} observations of {len(self.names)} variables>"

    @property
    def rows(self) -> int:
        """The number of observations."""
        return len(self.kept)

    @property
    def groups(self) -> Array | None:
        """Each row's label in the grouping column."""
        return self.labels.get(self.group)

    @cached_property
    def whole(self) -> Array:
        """In doubles where those hold them exactly, and otherwise in Python integers."""
        return (self.parts[0] if len(self.parts) == 1 else integers.python_integers(self.parts)).T

    @cached_property
    def values(self) -> Array:
        """The table in doubles, each within three roundoffs."""
        exact = self.parts.dtype == object
        scales = np.array(self.scales, object if exact else float)
        return np.asarray(self.parts.sum(axis=0).T * scales, float)

    @cached_property
    def centred(self) -> Array:
        """The columns as rows, shifted to about their means and scaled into [−1, 1].

        Each double is within two roundoffs, since the shift is one of the column's own values.
        """
        centred = np.empty(self.parts.shape[1:])
        for j, parts in enumerate(self.parts.swapaxes(0, 1)):
            rough = parts.sum(axis=0)
            middle = np.abs(rough * self.rows - rough.sum()).argmin()
            shifted = (parts - parts[:, [middle]]).sum(axis=0)
            centred[j] = shifted / (np.abs(shifted).max() or 1)
        return centred

    @cached_property
    def _moments(self) -> Moments:
        return self.moments()

    @property
    def sums(self) -> Array:
        """The sum of each column of `whole`."""
        return self._moments.sums

    @property
    def scatter(self) -> Array:
        """nXᵀX − ssᵀ for X = `whole`: n(n − 1) times its covariance matrix."""
        return self._moments.scatter

    def moments(self, rows: Positions = _ALL, columns: Positions = _ALL) -> Moments:
        """The moments of a part of `whole`.

        Parameters
        ----------
        rows, columns
            Their positions; all by default. Rows may repeat.

        Examples
        --------
        >>> _ = open("marks.csv", "w").write("x,y\\n1,2.5\\n2,2\\n4,7\\n")
        >>> marks = ep.read_observations("marks.csv")
        >>> marks.moments([0, 0, 2], [0]).scatter.tolist()
        [[18]]
        """
        gram = integers.gram(self.parts[:, columns][:, :, rows])
        count, sums = gram[0, 0], gram[0, 1:]
        return Moments(count, sums, count * gram[1:, 1:] - np.outer(sums, sums))

    def take(self, rows: Positions | None = None, columns: Positions | None = None) -> Observations:
        """A part of the table, in which a column may be constant.

        Parameters
        ----------
        rows, columns
            Their positions; all by default. Rows may repeat.

        Examples
        --------
        >>> _ = open("marks.csv", "w").write("x,y\\n1,2.5\\n2,2\\n4,7\\n")
        >>> marks = ep.read_observations("marks.csv")
        >>> marks.take([2, 0]).values.tolist()
        [[4.0, 7.0], [1.0, 2.5]]
        """
        rows, columns = (_ALL if each is None else each for each in (rows, columns))
        places = np.arange(len(self.names))[columns]
        return Observations(
            tuple(self.names[j] for j in places),
            self.parts[:, columns][:, :, rows],
            tuple(self.scales[j] for j in places),
            self.kept[rows],
            {name: column[rows] for name, column in self.labels.items()},
            self.group,
        )

    def ranks(self) -> Observations:
        """Each value's rank in its column, from 1; ties share the mean of their ranks.

        Examples
        --------
        >>> _ = open("marks.csv", "w").write("x,y\\n1,2.5\\n2,2\\n4,7\\n")
        >>> marks = ep.read_observations("marks.csv")
        >>> marks.ranks().values.tolist()
        [[1.0, 2.0], [2.0, 1.0], [3.0, 3.0]]
        """
        # Complex numbers sort by their real part first.
        keys = self.parts[0] if len(self.parts) == 1 else self.parts[0] + 1j * self.parts[1]
        doubled = np.empty(keys.shape)
        for j, column in enumerate(keys):
            _, places, counts = np.unique(column, return_inverse=True, return_counts=True)
            doubled[j] = (2 * counts.cumsum() - counts + 1)[places]
        return replace(self, parts=doubled[None], scales=(Fraction(1, 2),) * len(keys))

    def is_constant(self, column: int, rows: Positions = _ALL) -> bool:
        """Whether a column has one value only.

        Parameters
        ----------
        column
            Its position.
        rows
            The positions of the rows to look at; all by default.

        Examples
        --------
        >>> _ = open("marks.csv", "w").write("x,y\\n1,2.5\\n2,2\\n4,7\\n")
        >>> marks = ep.read_observations("marks.csv")
        >>> marks.is_constant(0), marks.is_constant(0, [1, 1])
        (False, True)
        """
        parts = self.parts[:, column][:, rows]
        return bool((parts == parts[:, :1]).all())


def in_doubles(table: Observations) -> Iterator[tuple[Name, Array]]:
    """Each column with its name, roughly; none if doubles cannot hold them."""
    for name, column, scale in zip(table.names, in_last_digits(table), table.scales, strict=False):
        yield name, column * float(min(scale, _LARGEST_UNIT))


def in_last_digits(table: Observations) -> Iterator[Array]:
    """Each column in doubles, in units of its last digit; none if doubles cannot hold them."""
    if table.parts.dtype != object:
        yield from (parts.sum(axis=0) for parts in table.parts.swapaxes(0, 1))
