"""Choosing a graph with scikit-learn's graphical lasso, whose penalty the extended BIC chooses."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from exactpaths.errors import Error
from exactpaths.inputs.likelihood import loss, maximum
from exactpaths.matrices.floating import Array
from exactpaths.progress import track

# The penalties, as shares of the least one that leaves no edge.
_SHARES = np.geomspace(1, 0.01, 65)


class _Solution(NamedTuple):
    ebic: float
    K: Array


def lasso(R: Array, rows: int, gamma: float) -> tuple[Array, Array] | None:
    """The graph of least extended BIC, and its maximum-likelihood K. None if that does not exist.

    Every eighth penalty is tried, and then ever nearer neighbours of the best.
    """
    largest = np.abs(R - np.eye(len(R))).max()
    solved = {0: _Solution(rows * len(R), np.eye(len(R)))}

    def best() -> int:
        return min(solved, key=lambda place: solved[place].ebic)

    def solve(places: Iterable[int]) -> None:
        for place in places:
            if 0 < place < len(_SHARES) and largest:
                solved[place] = _solution(R, rows, gamma, largest * _SHARES[place])

    for place in track(range(8, len(_SHARES), 8), "Choosing the penalty"):
        # Small penalties are the slow ones, and do not win once the criterion keeps rising.
        if place > max(best() + 16, 24):
            break
        solve([place])
    for step in 4, 2, 1:
        solve([best() - step, best() + step])
    K = solved[best()].K
    fit = maximum(R, K != 0, K)
    return None if fit is None else (K != 0, fit.K)


def _solution(R: Array, rows: int, gamma: float, penalty: float) -> _Solution:
    try:
        from sklearn.covariance import graphical_lasso
        from sklearn.exceptions import ConvergenceWarning
    except ImportError:
        raise Error(
            "The graphical lasso needs scikit-learn; install it with `pip install scikit-learn`."
        ) from None
    # Only the zeros are kept, and they settle long before the last digits do.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        try:
            _, K = graphical_lasso(R, penalty, tol=1e-5 * len(R), enet_tol=1e-7, max_iter=10)
        except FloatingPointError:
            return _Solution(np.inf, np.eye(len(R)))
    edges = np.count_nonzero(np.triu(K, 1))
    return _Solution(rows * loss(R, K) + edges * (np.log(rows) + 4 * gamma * np.log(len(R))), K)
