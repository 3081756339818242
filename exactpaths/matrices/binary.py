"""A matrix that was given as doubles, whose entries become fractions only if they are needed."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from exactpaths.matrices.balls import Balls, two_sum
from exactpaths.matrices.enclosures import Enclosure, Given, Inverse
from exactpaths.matrices.floating import Array, masks_of
from exactpaths.matrices.rational import RationalMatrix, SparseRows


class BinaryMatrix(RationalMatrix):
    """The exact mean of an array and its transpose. No entry may be near overflow or underflow."""

    def __init__(self, array: Array) -> None:
        super().__init__([{}] * len(array))
        self._array = array
        self._high, self._low = two_sum(array / 2, array.T / 2)

    def __reduce__(self) -> tuple[Any, ...]:
        return BinaryMatrix, (self._array,)

    @cached_property
    def rows(self) -> SparseRows:
        present = (np.flatnonzero(row).tolist() for row in self._high)
        return [{v: self.entry(u, v) for v in row} for u, row in enumerate(present)]

    @cached_property
    def support(self) -> tuple[int, ...]:  # type: ignore[override]
        return masks_of((self._high != 0) & ~np.eye(self.size, dtype=bool))

    @cached_property
    def enclosures(self) -> tuple[Enclosure, Enclosure]:
        K = Given(self.size, self.entry, lambda: Balls(self._high, self._low, 0 * self._high))
        return K, Inverse(K)

    def entry(self, u: int, v: int) -> fmpq:
        high, low = self._high.item(u, v), self._low.item(u, v)
        value = fmpq(*high.as_integer_ratio())
        return value + fmpq(*low.as_integer_ratio()) if low else value

    def submatrix(self, vertices: Sequence[int]) -> RationalMatrix:
        if self._is_everything(vertices):
            return self
        return BinaryMatrix(self._array[np.ix_(vertices, vertices)])
