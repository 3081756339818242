"""The quick way to a model from a large matrix, with no work in Python for each entry.

It serves only a matrix that is plainly fine. Any other goes the general way, which names the fault.
"""

from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from exactpaths.graphs import Name
from exactpaths.inputs import checks
from exactpaths.inputs.decimals import Decimals
from exactpaths.inputs.entries import ENTRIES, Rows, Square
from exactpaths.inputs.names import Labels, Names, checked_names
from exactpaths.inputs.observations import Observations
from exactpaths.matrices.arrayed import ArrayMatrix, ExactEntry
from exactpaths.matrices.balls import Balls, powers_of_ten
from exactpaths.matrices.conversion import to_fmpq
from exactpaths.matrices.floating import Array, surely_definite
from exactpaths.matrices.rational import VARIABLES

# Smaller matrices are worked on exactly, and need no balls.
_SMALLEST_SIZE = 17
# No entry, and no product of two units, may be further from 1 than this power of ten.
_RANGE = 240


class ArraySquare(Square):
    """A `Square` that is known by balls and by a function for one entry, as `ArrayMatrix` is."""

    def __init__(self, names: Labels, balls: Balls, entry: ExactEntry) -> None:
        VARIABLES.check(len(names))
        self.names, self.balls, self._entry = tuple(names), balls, entry

    def __reduce__(self) -> tuple[object, ...]:
        return Square, (self.names, self.rows)

    @cached_property
    def rows(self) -> Rows:  # type: ignore[override]
        present = (np.flatnonzero(row).tolist() for row in self.balls.high)
        return [{v: self._entry(u, v) for v in row} for u, row in enumerate(present)]

    def entry(self, u: int, v: int) -> fmpq:
        return self._entry(u, v)


def from_doubles(matrix: Any, names: Names = None) -> ArraySquare | None:
    """From a NumPy array or a DataFrame, or from what one of these functions has given."""
    if isinstance(matrix, ArraySquare):
        return matrix if names is None else None
    labels = None
    if hasattr(matrix, "iloc") and hasattr(matrix, "columns"):
        labels = list(matrix.columns)
        if list(matrix.index) != labels or set(matrix.dtypes) != {np.dtype(float)}:
            return None
        matrix = matrix.to_numpy()
    if not _is_plain(matrix) or not (names is None or isinstance(names, list | tuple)):
        return None
    final, order = checked_names(names, labels, len(matrix))
    array = matrix.take(order, 0).take(order, 1).astype(float, copy=False)
    return ArraySquare(
        final, Balls.of(array), lambda u, v: fmpq(*array.item(u, v).as_integer_ratio())
    )


def _is_plain(matrix: object) -> bool:
    if type(matrix) is not np.ndarray or matrix.dtype not in (np.float64, np.float32):
        return False
    if matrix.ndim != 2 or not _SMALLEST_SIZE <= len(matrix) == matrix.shape[1]:
        return False
    VARIABLES.check(len(matrix))
    sizes = np.abs(matrix[matrix != 0]).astype(float, copy=False)
    if not 0 < len(sizes) <= ENTRIES.most:
        return False
    return bool(10.0**-_RANGE < sizes.min() <= sizes.max() < 10.0**_RANGE)


def from_decimals(names: Labels, u: Array, v: Array, values: Decimals) -> ArraySquare | None:
    """From the entries that are not zero, in the rows u and the columns v."""
    size = len(names)
    if size < _SMALLEST_SIZE or not len(values) or np.abs(values.exponents).max() > _RANGE:
        return None
    # Each half of 64 bits is exact as a double.
    upper, lower = np.divmod(values.digits, np.uint64(2**32))
    signs = np.where(values.negative, -1.0, 1.0)
    some = Balls.of_sum(signs * upper * 2**32, signs * lower) * powers_of_ten(values.exponents)
    places, unit = np.full((size, size), -1, np.int32), cache(lambda k: fmpq(10) ** k)
    places[u, v] = np.arange(len(values))

    def entry(u: int, v: int) -> fmpq:
        if (i := places.item(u, v)) < 0:
            return fmpq()
        value: fmpq = unit(values.exponents.item(i)) * values.digits.item(i)
        return -value if values.negative.item(i) else value

    return ArraySquare(names, some.placed(size, u, v), entry)


def covariances(sample: Observations) -> Square:
    """Those of a sample, with the divisor n − 1."""
    n, size, scatter = sample.rows, len(sample.names), sample.scatter
    scales = [to_fmpq(scale) for scale in sample.scales]
    units = [scale / (n * (n - 1)) for scale in scales]

    def entry(u: int, v: int) -> fmpq:
        value: fmpq = units[u] * scales[v] * scatter[u, v]
        return value

    u, v = np.nonzero(np.triu(scatter != 0))
    is_moderate = all(10 ** (-_RANGE // 4) < scale < 10 ** (_RANGE // 4) for scale in sample.scales)
    if size < _SMALLEST_SIZE or sample.parts.dtype == object or not is_moderate:
        S = Square(sample.names, [{} for _ in scales])
        for i, j in zip(u.tolist(), v.tolist(), strict=True):
            S.rows[i][j] = S.rows[j][i] = entry(i, j)
        return S
    left, right = Balls.of_rationals(units), Balls.of_rationals(scales)
    some = Balls.of_integers(scatter[u, v]) * left[u] * right[v]
    return ArraySquare(sample.names, some.placed(size, u, v, mirrored=True), entry)


class CheckedArray(NamedTuple):
    matrix: ArrayMatrix
    names: tuple[Name, ...]


def plainly_definite(matrix: object, names: Names, is_partial: bool = False) -> CheckedArray | None:
    """The mean of a large matrix and its transpose, or I less that; None if it is in any doubt."""
    square = from_doubles(matrix, names)
    if square is None or (is_partial and checks.partial_diagonal(square) is None):
        return None
    if is_partial:
        square = _from_partial_correlations(square)
    high, low = square.balls.high, square.balls.low
    if high.diagonal().min() <= 0:
        return None
    gaps = np.abs((high - high.T) + (low - low.T))
    K = _mean(square, gaps > 0) if gaps.any() else ArrayMatrix(square.balls, square.entry)
    if K is None or not surely_definite(K.doubles.matrix):
        return None
    if gaps.any():
        _report_asymmetry(square, gaps, -1 if is_partial else 1)
    return CheckedArray(K, square.names)


def _from_partial_correlations(R: ArraySquare) -> ArraySquare:
    K = Balls(-R.balls.high, -R.balls.low, R.balls.radius.copy())
    for part, value in (K.high, 1), (K.low, 0), (K.radius, 0):
        np.fill_diagonal(part, value)
    return ArraySquare(R.names, K, lambda u, v: fmpq(1) if u == v else -R.entry(u, v))


def _mean(square: ArraySquare, is_uneven: Array) -> ArrayMatrix | None:
    """None if an entry nearly cancels its mirror image."""
    given, (u, v) = square.balls, np.nonzero(np.triu(is_uneven))
    means = (given[u, v] + given[v, u]) * 0.5
    if (np.abs(means.high) < 1e-6 * np.abs(given.high[u, v])).any():
        return None
    parts = np.array([given.high, given.low, given.radius])
    parts[:, u, v] = parts[:, v, u] = means.high, means.low, means.radius
    return ArrayMatrix(Balls(*parts), lambda u, v: (square.entry(u, v) + square.entry(v, u)) / 2)


def _report_asymmetry(square: ArraySquare, gaps: Array, sign: int) -> None:
    """The pair whose triangles differ most gets the notice, or the refusal, of any other matrix."""
    roots = np.sqrt(square.balls.high.diagonal())
    worst = sorted(divmod(int((gaps / roots / roots[:, None]).argmax()), len(gaps)))
    cells = [(i, j, square.entry(u, v)) for i, u in enumerate(worst) for j, v in enumerate(worst)]
    checks.symmetrise(Square.of_cells([square.names[v] for v in worst], cells), sign)
