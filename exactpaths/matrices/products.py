"""Products with a matrix of doubles that skip its zeros, where they are worth skipping.

SciPy's sparse matrices take longer to load than all the products of a command take here.
"""

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

_LEAST_SIZE, _MOST_DENSITY = 500, 0.02
# So many rows are multiplied at a time, which keeps what they read in the processor's cache.
_ROWS = 32


class SparsityPattern:
    """Where a square matrix may be non-zero. Its entries there are given in the order of `of`."""

    def __init__(self, present: NDArray[np.bool_]) -> None:
        self._size = size = len(present)
        self.is_sparse = size >= _LEAST_SIZE and present.mean() <= _MOST_DENSITY
        if not self.is_sparse:
            return
        self._cells = np.flatnonzero(present)
        counts = np.bincount(self._cells // size, minlength=size)
        starts = counts.cumsum() - counts
        # The row of a hub is multiplied whole, as padding others to its length would fill memory.
        self._hubs = np.flatnonzero(counts > size / 16)
        is_held = present[self._hubs]
        self._hub_places = np.where(is_held, starts[self._hubs, None] + is_held.cumsum(1) - 1, -1)
        counts[self._hubs] = 0
        # Rows of about the same length go together, and are padded with the place -1.
        self._blocks = []
        for rows in np.array_split(counts.argsort(), size // _ROWS):
            steps = np.arange(counts[rows].max())
            places = np.where(steps < counts[rows, None], starts[rows, None] + steps, -1)
            self._blocks.append((rows, places[:, None], self._cells[places] % size))

    def of(self, matrix: Doubles) -> Doubles:
        """The entries of a matrix that has this pattern."""
        return matrix.take(self._cells) if self.is_sparse else matrix

    def times(self, entries: Doubles, x: Doubles) -> Doubles:
        """The product of the matrix of these entries and the matrix x."""
        if not self.is_sparse:
            return entries @ x
        padded, product = np.append(entries, 0), np.empty(x.shape)
        for rows, places, columns in self._blocks:
            product[rows] = (padded[places] @ x.take(columns, axis=0))[:, 0]
        product[self._hubs] = padded[self._hub_places] @ x
        return product

    def residual(self, entries: Doubles, x: Doubles) -> float:
        """The `norm` of I − Ax, where A is the matrix of these entries."""
        product = self.times(entries, x)
        np.fill_diagonal(product, product.diagonal() - 1)
        return float(np.abs(product, out=product).sum(axis=1).max())

    def norm(self, entries: Doubles) -> float:
        """The greatest row sum of absolute values."""
        if self.is_sparse:
            return float(np.bincount(self._cells // self._size, np.abs(entries)).max())
        return float(np.abs(entries).sum(axis=1).max())
