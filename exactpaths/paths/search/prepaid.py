"""Bounds on the inflation factor of a path, which pay in advance for the most inflated vertices."""

from __future__ import annotations

from functools import cached_property
from math import log

import numpy as np

from exactpaths.graphs.paths import Path
from exactpaths.matrices.floating import inverse
from exactpaths.matrices.rational import RationalMatrix
from exactpaths.paths.search.request import Request, log_inflation

_TRUSTED_ERROR = 1e-4


class Prepaid:
    """Counts the inflation of the `paid` vertices whether or not a path visits them.

    `X` is the inflated correlation matrix given those vertices, and the identity on them.
    `allowance` covers the rounding in the logarithm of a variance that is found from it.
    """

    def __init__(self, K: RationalMatrix, request: Request, paid: list[int], turn: int) -> None:
        self.K, self.request, self._paid, self._turn = K, request, paid, turn
        self.free = np.delete(np.arange(K.size), paid)
        cut = K.doubles.matrix.copy()
        cut[paid] = cut[:, paid] = 0
        cut[paid, paid] = 1
        self.X, self._error = inverse(cut, request.max_edges + 1)
        self.allowance = 2 * self._error + 1e-9

    @staticmethod
    def least(K: RationalMatrix, request: Request) -> Prepaid:
        """Pays for the ends, and for as few other vertices as let doubles be trusted."""
        return Prepaid(K, request, list(request.ends or ()), 0)._trusted()

    def more(self) -> Prepaid:
        """Also pays for some of the vertices with the largest variances."""
        return self._next()._trusted()

    def of_vertices(self, path: Path) -> float:
        """A bound on the determinant of the path's inflated correlations, over that of its ends."""
        roots = np.linalg.cholesky(self.X.take(path, 0).take(path, 1)).diagonal()
        return self._inflation + 2 * sum(map(log, roots.tolist())) + len(path) * self.allowance

    @cached_property
    def _inflation(self) -> float:
        ends = self.request.ends or ()
        return log_inflation(self.K, self._paid) - log_inflation(self.K, ends) if self._turn else 0

    def _next(self) -> Prepaid:
        inflated = self.free[np.argsort(-np.abs(self.X.diagonal()[self.free]))]
        added = inflated[: 1 + self._turn**2 * self.K.size // 100].tolist()
        return Prepaid(self.K, self.request, self._paid + added, self._turn + 1)

    def _trusted(self) -> Prepaid:
        prepaid = self
        while prepaid._error >= _TRUSTED_ERROR:
            prepaid = prepaid._next()
        return prepaid
