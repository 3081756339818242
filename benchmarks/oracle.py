"""The oracle's expected values, against the definitions in mpmath at 50 digits."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import mpmath
import numpy as np

import exactpaths as ep
from benchmarks.harness import Figure, seconds, speedup


def dense(size: int) -> np.ndarray:
    factor = np.random.default_rng(size).normal(size=(size, 2 * size))
    K = factor @ factor.T
    return (K + K.T) / 2


def chain(size: int) -> np.ndarray:
    above = np.diag(np.random.default_rng(size).uniform(0.3, 0.49, size - 1), 1)
    return np.eye(size) - above - above.T


@mpmath.workdps(50)
def mpmath_weight(K: np.ndarray, path: list[int]) -> float:
    rest = [v for v in range(len(K)) if v not in path]
    product = mpmath.fprod(-K[u, v] for u, v in pairwise(path))
    return float(product * mpmath.det(K[np.ix_(rest, rest)].tolist()) / mpmath.det(K.tolist()))


@mpmath.workdps(50)
def mpmath_covariance(K: np.ndarray) -> np.ndarray:
    return np.array(mpmath.inverse(K.tolist()).tolist(), dtype=float)


def compared(job: str, quantity: str, K: np.ndarray, *arguments: object) -> Figure:
    ours = partial(ep.oracle.expected, quantity, K, *arguments)
    peer = partial(
        {"weight": mpmath_weight, "covariance": mpmath_covariance}[quantity], K, *arguments
    )
    assert np.array_equal(ours(), peer())
    calls = range(max(1, 2000 // len(K) ** 2))
    return speedup(job, lambda: [ours() for _ in calls], lambda: [peer() for _ in calls], 10)


def figures() -> Iterator[Figure]:
    for size in (3, 5, 10, 20, 40):
        yield compared(f"Expected weight, {size} variables, dense", "weight", dense(size), [0, 1])
    yield compared("Expected weight, chain of 80", "weight", chain(80), list(range(20, 60)))
    for size in (3, 5, 10, 20, 40):
        yield compared(f"Expected Σ, {size} variables, dense", "covariance", dense(size))
    for quantity in ep.oracle.QUANTITIES:
        taken = seconds(partial(ep.oracle.vectors, quantity))
        yield Figure(f"Every case of {quantity}, with its expected value", taken, "s")
