"""The quick way to a model from a large array of doubles, with no work in Python for each entry.

It serves only an array that is plainly fine. Any other goes the general way, which names the fault.
"""

from typing import Any, NamedTuple

import numpy as np

from exactpaths.graphs import Name
from exactpaths.inputs import checks
from exactpaths.inputs.entries import ENTRIES, square
from exactpaths.inputs.names import Names, checked_names
from exactpaths.matrices.binary import BinaryMatrix
from exactpaths.matrices.floating import Array, surely_definite

_SMALLEST_SIZE, _RANGE = 17, 1e250


class Plain(NamedTuple):
    matrix: BinaryMatrix
    names: tuple[Name, ...]


def plain_array(matrix: Any, names: Names, is_partial: bool = False) -> Plain | None:
    """The array as a definite matrix, or I − R for partial correlations; None if not plain."""
    labels = None
    if hasattr(matrix, "iloc") and hasattr(matrix, "columns"):
        labels = list(matrix.columns)
        if list(matrix.index) != labels or set(matrix.dtypes) != {np.dtype(float)}:
            return None
        matrix = matrix.to_numpy()
    if not _is_plain(matrix) or not (names is None or isinstance(names, list | tuple)):
        return None
    final, order = checked_names(names, labels, len(matrix))
    array = matrix[np.ix_(order, order)].astype(float)
    if is_partial:
        if not any((array.diagonal() == value).all() for value in (0, 1, -1)):
            return None
        array = -array
        np.fill_diagonal(array, 1)
    if array.diagonal().min() <= 0 or not surely_definite(
        (K := BinaryMatrix(array)).doubles.matrix
    ):
        return None
    _report_asymmetry(array, final, -1 if is_partial else 1)
    return Plain(K, final)


def _is_plain(matrix: Any) -> bool:
    if type(matrix) is not np.ndarray or matrix.dtype not in (np.float64, np.float32):
        return False
    if matrix.ndim != 2 or not _SMALLEST_SIZE <= len(matrix) == matrix.shape[1]:
        return False
    sizes = np.abs(matrix[matrix != 0]).astype(float)
    return 0 < len(sizes) <= ENTRIES.most and bool(1 / _RANGE < sizes.min() <= sizes.max() < _RANGE)


def _report_asymmetry(array: Array, names: tuple[Name, ...], sign: int) -> None:
    """The pair whose triangles differ most gets the notice, or the refusal, of any other matrix."""
    roots = np.sqrt(array.diagonal())
    gaps = np.abs(array - array.T) / roots / roots[:, None]
    if gaps.any():
        worst = sorted(divmod(int(gaps.argmax()), len(array)))
        checks.symmetrise(square(array[np.ix_(worst, worst)], [names[v] for v in worst]), sign)
