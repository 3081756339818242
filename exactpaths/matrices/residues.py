"""Minors of a large integer matrix, by sparse elimination modulo many primes at once.

The last axis of every array runs over the primes.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from math import isqrt

import numpy as np
from flint import fmpq, fmpz

from exactpaths.errors import Limit
from exactpaths.graphs.paths import Masks, mask_of, members
from exactpaths.matrices.floating import Array

Rows = Sequence[Mapping[int, fmpz]]

_CURE = "use fewer digits, edges or variables"
STORED = Limit("number of residues that exact elimination stores", 400_000_000, _CURE)
WORK = Limit("number of operations in exact elimination", 60_000_000_000, _CURE)
# Primes lie just below 2**25, so that 8,192 products of residues add up within 64 bits.
_PRIME_BITS = 25
_CACHED_RESIDUES = 80_000_000


class Residues:
    """A·diag(t) = L D Lᵀ for integer rows A and the rationals t that make the product symmetric.

    No minor of A may have more than `bits` bits. Elimination stops at a leading minor of zero.
    """

    def __init__(self, rows: Rows, t: Sequence[fmpq], bits: int) -> None:
        needed = _primes_needed(bits)
        around = [mask_of(row) & ~(1 << v) for v, row in enumerate(rows)]
        reading = sum(x.bit_length() for row in rows for x in row.values()) // 16
        self._rounds, _ = _minimum_degree(around, needed, reading)
        self.order = [v for each in self._rounds for v in each]
        rank = {v: i for i, v in enumerate(self.order)}
        self._below = [np.array(sorted(members(m), key=rank.__getitem__), int) for m in around]
        count = needed + 4 + needed // 1000
        while True:
            self._primes = _primes(1 << count.bit_length())[:count]
            self._unlucky = np.zeros(count, bool)
            self._eliminate(rows, t)
            if count - self._unlucky.sum() >= needed:
                break
            count *= 2
        self._remainders = _Remainders(self._primes[~self._unlucky])
        self._solved: dict[int, tuple[Array, Array]] = {}

    def leading_minors(self) -> list[fmpz]:
        """The minors on the first 1, 2, ... vertices of `order`, up to the first that is zero."""
        return [self._lift(minor[None])[0] for minor in self._minors]

    def determinant(self) -> fmpz:
        """Zero if any leading minor is, as it must be for a semidefinite matrix."""
        return self._lift(self._minors[-1][None])[0]

    def adjugate(self, u: int, columns: Sequence[int]) -> list[fmpz]:
        """Entries of row u of the adjugate of A."""
        p = self._primes
        reached, solution = self._solve(u)
        left = solution * self._reciprocals[reached] % p
        sums = []
        for v in columns:
            others, right = self._solve(v)
            _, i, j = np.intersect1d(reached, others, assume_unique=True, return_indices=True)
            sums.append(np.einsum("kp,kp->p", left[i], right[j]))
        return self._lift(np.array(sums) % p * (self._minors[-1] * self._t[u] % p) % p)

    def _eliminate(self, rows: Rows, t: Sequence[fmpq]) -> None:
        p = self._primes
        above, below = self._of([x.p for x in t]), self._of([x.q for x in t])
        self._t, over_t = above * self._inverted(below) % p, below * self._inverted(above) % p
        self._lower: dict[int, Array] = {}
        self._minors: list[Array] = []
        minor = np.ones_like(p)
        self._reciprocals = np.zeros_like(self._t)
        pivots = np.zeros_like(self._t)
        updates: list[list[tuple[int, int]]] = [[] for _ in rows]
        places = np.zeros(len(rows), int)
        for independent in self._rounds:
            for v in independent:
                reach = [v, *self._below[v].tolist()]
                places[reach] = range(len(reach))
                column = self._of([rows[u].get(v, 0) for u in reach]) * self._t[v]
                for earlier, i in updates[v]:
                    lower, touched = self._lower[earlier][i:], self._below[earlier][i:]
                    where = slice(None) if len(touched) == len(reach) else places[touched]
                    column[where] -= lower * (lower[0] * pivots[earlier] % p)
                column %= p
                pivots[v], self._lower[v] = column[0], column[1:].astype(np.int32)
                self._minors.append(minor := minor * pivots[v] % p * over_t[v] % p)
                if not pivots[v][~self._unlucky].any():
                    return
                for i, u in enumerate(reach[1:]):
                    updates[u].append((v, i))
            self._reciprocals[independent] = self._inverted(pivots[independent])
            for v in independent:
                self._lower[v][:] = self._lower[v] * self._reciprocals[v] % p

    def _solve(self, v: int) -> tuple[Array, Array]:
        """The rows at which column v of L⁻¹ is not zero, and its entries there."""
        if v not in self._solved:
            reached = [v]
            while len(self._below[reached[-1]]):
                reached.append(self._below[reached[-1]][0])
            places = np.zeros(len(self.order), int)
            places[reached] = range(len(reached))
            column = np.zeros((len(reached), len(self._primes)), np.int64)
            column[0] = 1
            for i, u in enumerate(reached):
                column[i] %= self._primes
                dense = len(self._below[u]) == len(reached) - i - 1
                where = slice(i + 1, None) if dense else places[self._below[u]]
                column[where] -= self._lower[u] * column[i]
            while len(self._solved) > max(1, _CACHED_RESIDUES // column.size):
                del self._solved[next(iter(self._solved))]
            self._solved[v] = np.array(reached), column.astype(np.int32)
        return self._solved[v]

    def _of(self, integers: Sequence[fmpz | int]) -> Array:
        p = self._primes
        residues = np.zeros((len(integers), len(p)), np.int64)
        for row, integer in zip(residues, map(int, integers), strict=True):
            data = abs(integer).to_bytes((integer.bit_length() + 31) // 32 * 4, "big")
            for digit in np.frombuffer(data, ">u4").tolist():
                row[:] = ((row << 32) + (digit if integer > 0 else -digit)) % p
        return residues

    def _inverted(self, values: Array) -> Array:
        """Reciprocals, by one Fermat power for all rows. A prime that divides a row is unlucky."""
        p = self._primes
        self._unlucky |= (values == 0).any(axis=0)
        products = np.ones((len(values) + 1, len(p)), np.int64)
        for i, value in enumerate(values):
            products[i + 1] = products[i] * value % p
        inverse = np.ones_like(p)
        for bit in reversed(range(_PRIME_BITS)):
            inverse = inverse * inverse % p * np.where((p - 2) >> bit & 1, products[-1], 1) % p
        for i in reversed(range(len(values))):
            products[i], inverse = products[i] * inverse % p, inverse * values[i] % p
        return products[:-1]

    def _lift(self, residues: Array) -> list[fmpz]:
        return self._remainders.integers(residues[:, ~self._unlucky])


class _Remainders:
    """The Chinese remainder theorem, along a tree of products of the primes."""

    def __init__(self, primes: Array) -> None:
        self._primes = primes
        level = np.array([fmpz(p) for p in primes.tolist()], object)
        self._levels = []
        while len(level) > 1:
            self._levels.append(level := np.append(level, [fmpz(1)] * (len(level) % 2)))
            level = level[::2] * level[1::2]
        self._modulus, others = level[0], np.array([fmpz(1)], object)
        for level in reversed(self._levels):
            siblings = level.reshape(-1, 2)[:, ::-1].ravel()
            others = np.repeat(others, 2)[: len(level)] * siblings % level
        pairs = zip(others, primes.tolist(), strict=False)
        self._weights = np.array([pow(int(other), -1, p) for other, p in pairs])

    def integers(self, residues: Array) -> list[fmpz]:
        """For each row, the integer nearest to zero that has those residues."""
        sums = (residues * self._weights % self._primes).astype(object)
        for level in self._levels:
            if sums.shape[1] < len(level):
                sums = np.hstack([sums, np.zeros((len(sums), 1), object)])
            sums = sums[:, ::2] * level[1::2] + sums[:, 1::2] * level[::2]
        half = self._modulus // 2
        return [(total + half) % self._modulus - half for total in sums[:, 0]]


def _primes_needed(bits: int) -> int:
    return bits // (_PRIME_BITS - 1) + 2


def elimination_work(support: Masks, bits: int) -> int:
    """The number of operations that exact elimination would take."""
    return _minimum_degree(list(support), _primes_needed(bits), 0)[1]


def _minimum_degree(around: list[int], primes: int, work: int) -> tuple[list[list[int]], int]:
    """Rounds of non-adjacent pivots, and the work in all. `around` becomes their later neighbours.

    An elimination that would pass a limit is refused here, before any arithmetic.
    """
    size = len(around)
    degree, rounds, stored = np.array([mask.bit_count() for mask in around]), [], 0
    # An eliminated vertex gets a degree that no other can have.
    gone = 2 * size + 3
    while (least := int(degree.min(initial=gone))) < gone:
        touched, independent = 0, []
        # No degree falls by more than one a pivot, so this much is still to come.
        STORED.check(primes * (stored + 6 * size + least**2 // 2))
        WORK.check(primes * (work + least**3 // 6))
        low = np.flatnonzero(degree <= max(2, least * 9 // 8))
        for v in low[degree[low].argsort(kind="stable")].tolist():
            if not touched >> v & 1:
                independent.append(v)
                touched |= around[v]
                count = around[v].bit_count()
                stored, work = stored + count, work + count**2 // 2
                for u in members(around[v]):
                    around[u] = (around[u] | around[v]) & ~(1 << u | 1 << v)
        rounds.append(independent)
        changed = members(touched)
        degree[changed], degree[independent] = [around[u].bit_count() for u in changed], gone
    return rounds, primes * work


@cache
def _primes(count: int) -> Array:
    """At least this many of the largest primes of `_PRIME_BITS` bits."""
    top = 1 << _PRIME_BITS
    start = top - 20 * count - 2000
    composite = np.zeros(top - start, bool)
    for factor in (2, *range(3, isqrt(top) + 1, 2)):
        composite[-start % factor :: factor] = True
    return start + np.flatnonzero(~composite)[::-1]
