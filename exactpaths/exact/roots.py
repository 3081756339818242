"""Integer combinations of square roots.

A root is a pair (radicand, coefficient). Radicands are kept unlike: none is a square, and nor is
the product of two. Such roots are linearly independent of each other and of 1 over the rationals
(Besicovitch, 1940), so a combination is zero only when it is empty.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import gcd, isqrt

from exactpaths.errors import Limit

Roots = tuple[tuple[int, int], ...]

UNLIKE_ROOTS = Limit("number of unlike square roots in a number", 512, "work with float() of it")
_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)
_RESIDUES = 64 * 63 * 65
_SQUARE_RESIDUES = [{k * k % modulus for k in range(modulus)} for modulus in (64, 63, 65)]


def whole_root(n: int) -> int:
    """The square root of a positive integer if it is whole, and 0 otherwise."""
    r, (by64, by63, by65) = n % _RESIDUES, _SQUARE_RESIDUES
    if r % 64 in by64 and r % 63 in by63 and r % 65 in by65 and (root := isqrt(n)) ** 2 == n:
        return root
    return 0


def split_square(n: int) -> tuple[int, int]:
    """(a, b) with n = a²b, where b is 1 or no square. Small squares go, for the reader's sake."""
    outside = 1
    for p in _SMALL_PRIMES:
        while n % (p * p) == 0:
            outside, n = outside * p, n // (p * p)
    root = whole_root(n)
    return (outside * root, 1) if root else (outside, n)


def merged(terms: Iterable[tuple[int, int]]) -> tuple[int, Roots]:
    """The integer part and the unlike roots of a sum of coefficient·√radicand."""
    found = {1: 0}
    for radicand, coefficient in terms:
        if radicand in found:
            found[radicand] += coefficient
            continue
        for other in found:
            if whole_root(radicand * other):
                # Like radicands are square multiples of their greatest common divisor.
                common = gcd(radicand, other)
                earlier = found.pop(other) * isqrt(other // common)
                found[common] = earlier + coefficient * isqrt(radicand // common)
                break
        else:
            found[radicand] = coefficient
            UNLIKE_ROOTS.check(len(found) - 1)
    whole = found.pop(1)
    return whole, tuple(sorted(term for term in found.items() if term[1]))


def product(left: tuple[int, int], right: tuple[int, int]) -> tuple[int, int]:
    common = gcd(left[0], right[0])
    return (left[0] // common) * (right[0] // common), left[1] * right[1] * common


def conjugate(roots: Roots) -> Roots:
    """The image under a field automorphism that changes the sign of at least one root."""
    radicands = [radicand for radicand, _ in roots]
    rest = factor = radicands[0]
    while True:
        parts = [_strip(radicand, factor) for radicand in radicands]
        shared = next((g for _, part in parts if (g := gcd(part, factor)) > 1), 1)
        if shared > 1:
            factor = factor // shared if whole_root(shared) else shared
        elif any(power % 2 for power, _ in parts):
            # `factor` is no square and is coprime to all else, so √factor may change sign alone.
            signs = [-1 if power % 2 else 1 for power, _ in parts]
            return tuple((r, sign * c) for (r, c), sign in zip(roots, signs, strict=True))
        else:
            rest = factor = _strip(rest, factor)[1]


def _strip(n: int, factor: int) -> tuple[int, int]:
    power = 0
    while n % factor == 0:
        power, n = power + 1, n // factor
    return power, n


def enclosure(whole: int, roots: Roots, bits: int) -> tuple[int, int]:
    """Integers strictly below and above 2**bits times the sum, if it has a root."""
    low = high = whole << bits
    for radicand, coefficient in roots:
        term = coefficient * _root_below(radicand, bits)
        low, high = low + term + min(coefficient, 0), high + term + max(coefficient, 0)
    return low, high


@lru_cache(maxsize=1024)
def _root_below(radicand: int, bits: int) -> int:
    """The numbers in a table often share a radicand."""
    return isqrt(radicand << 2 * bits)
