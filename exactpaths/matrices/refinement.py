"""The inverse of a definite matrix to about 30 digits, at the speed of BLAS, with proven bounds.

A column x of the inverse in doubles is corrected by its residual r = e − Ax, and the error that is
left is at most ‖A⁻¹‖·‖r‖. The residual is exact but for a tiny bounded part, since A and x are cut
into slices so short that their products are not rounded. docs/algorithms.md has the details.
"""

from functools import reduce
from operator import iadd

import numpy as np

from exactpaths.matrices.approximate import approximate_inverse
from exactpaths.matrices.balls import TINY, Balls, two_sum
from exactpaths.matrices.floating import ROUNDOFF, Array
from exactpaths.matrices.products import SparsityPattern

_SLICES, _MOST_CORRECTIONS = 3, 5
# This factor makes up for the rounding in the bounds themselves, which are sums of positive terms.
_UPWARDS = 1.01


class Refinement:
    """Works on A = SKS, where the powers of two in `scales` bring the diagonal of K near 1."""

    def __init__(self, K: Balls) -> None:
        self.size = n = len(K.high)
        self.scales = np.ldexp(1.0, -(np.frexp(K.high.diagonal())[1] // 2))
        self._pattern = pattern = SparsityPattern((K.high != 0) | (K.radius != 0))
        units, norm = np.outer(self.scales, self.scales), pattern.norm
        entries = Balls(*map(pattern.of, (K.high, K.low, K.radius))).scaled(pattern.of(units))
        high, low = entries.high, entries.low
        try:
            self.approximate: Array = approximate_inverse(K.high * units)
        except np.linalg.LinAlgError:
            self.approximate = np.full((n, n), np.nan)
        # n products of two slices, and three such sums, add up within 53 bits.
        self._bits = (51 - n.bit_length()) // 2
        self._rounding = (n + 8) * ROUNDOFF
        self._slices, self._rests = self._cut(high, low)
        self._slice_norms = list(map(norm, self._slices))
        self._rest_norms = list(map(norm, self._rests))
        self._doubt = norm(entries.radius + 4 * ROUNDOFF * np.abs(low)) + n * TINY
        size = _norm(self.approximate)
        hidden = (self._rounding * norm(high) + self._doubt) * size
        excess = (pattern.residual(high, self.approximate) + hidden) * _UPWARDS
        self.norm = size / (1 - excess) * _UPWARDS if excess < 0.5 else np.inf
        """A bound on the greatest row sum of |A⁻¹|; infinite if doubles cannot give one."""
        self._error = self.norm * excess
        """No entry of the approximate inverse X is further from A⁻¹ than ‖A⁻¹‖·‖I − AX‖."""

    def may_be_below(self, bound: float) -> Array:
        """As `Enclosure.may_be_below`, from the doubles alone. Where they are NaN, it is true."""
        X, error = self.approximate, self._error
        roots = np.sqrt(X.diagonal() + error)
        return ~(np.abs(X) > (np.outer(bound * roots, roots) + error + TINY) * _UPWARDS)

    def _cut(self, high: Array, low: Array) -> tuple[list[Array], list[Array]]:
        """The slices of A, and what each leaves of it, but for a rounding that is counted."""
        unit, slices, rests = 2.0 ** np.frexp(np.abs(high).max())[1], [], []
        for _ in range(_SLICES):
            unit *= 2.0**-self._bits
            slices.append(np.rint((high + low) / unit) * unit)
            high = high - slices[-1]
            rests.append(high + low)
        return slices, rests

    def columns(self, wanted: Array) -> Balls:
        """These columns of the inverse of K."""
        X, first = self.approximate, self.approximate.take(wanted, axis=1)
        identity = (np.arange(self.size)[:, None] == wanted).astype(float)
        residual, doubt = self._less_product(identity, first, _SLICES)
        solution = Balls.of(first)
        for _ in range(_MOST_CORRECTIONS):
            correction = X @ residual
            solution += correction
            residual, more = self._less_product(residual, correction, 1)
            doubt += more
            if not (_largest(residual) > 64 * doubt).any():
                break
        radius = solution.radius + self.norm * (_largest(residual) + doubt)
        found = Balls(solution.high, solution.low, radius * _UPWARDS)
        return found.scaled(np.outer(self.scales, self.scales[wanted]))

    def _less_product(self, start: Array, x: Array, depth: int) -> tuple[Array, Array]:
        """start − Ax, exact in its first `depth` orders, and a bound on each column's error."""
        largest = _largest(x)
        unit = np.ldexp(1.0, np.frexp(largest)[1].clip(-800))
        slices, rests = [], [x]
        for _ in range(depth):
            unit = unit * 2.0**-self._bits
            slices.append(np.rint(rests[-1] / unit) * unit)
            rests.append(rests[-1] - slices[-1])
        A = self._slices
        terms = [self._products(A, slices[order::-1]) for order in range(depth)]
        terms.append(self._products([*A[:depth], self._rests[depth - 1]], rests[::-1]))
        sizes = sum(self._slice_norms[i] * _largest(rests[depth - i]) for i in range(depth))
        doubt = self._rounding * (sizes + self._rest_norms[depth - 1] * largest)
        doubt += self._doubt * largest + TINY
        errors = np.zeros_like(start)
        for term in terms:
            start, error = two_sum(start, -term)
            errors += np.abs(error)
        return start, doubt + errors.max(axis=0)

    def _products(self, parts: list[Array], factors: list[Array]) -> Array:
        """The sum of each factor times the part of A that stands at its place."""
        total: Array = reduce(iadd, map(self._pattern.times, parts, factors))
        return total


def _largest(columns: Array) -> Array:
    return np.asarray(np.abs(columns).max(axis=0))


def _norm(matrix: Array) -> float:
    return float(abs(matrix).sum(axis=1).max())
