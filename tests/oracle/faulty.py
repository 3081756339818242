"""Deliberately faulty implementations, each with words that its report must contain."""

import math
from itertools import islice, pairwise

import numpy as np

from tests.oracle.stable import LU

good = LU()
FAULTS = []
BY_PATH = ("weight", "partial_weight", "decomposition")
BY_MINORS = (*BY_PATH, "inflation_factor", "betweenness")


def fault(*quantities, says=""):
    """Registers a function of one quantity, or a subclass for several."""

    def register(code):
        for quantity in quantities:
            function = getattr(code(), quantity) if isinstance(code, type) else code
            FAULTS.append((code.__name__, quantity, function, says))
        return code

    return register


@fault("decomposition", says="other labels")
def sorted_without_labels(K, x, y):
    weights = good.decomposition(K, x, y)
    return dict(zip(weights, sorted(weights.values(), key=abs, reverse=True), strict=True))


@fault("betweenness", says="other labels")
def betweenness_sorted(K):
    return sorted(good.betweenness(K))


@fault("partial_weight", says="`given` is ignored")
def conditioning_ignored(K, path, given):
    return good.weight(K, path)


@fault("partial_weight", says="given every vertex off the path")
def always_given_all(K, path, given):
    return good.partial_weight(K, path, [v for v in range(len(K)) if v not in path])


@fault("partial_weight")
def only_the_first_is_given(K, path, given):
    return good.partial_weight(K, path, given[:1])


@fault(*BY_PATH, says="omits exactly one vertex")
class DropsADimension(LU):
    def log_det(self, C):
        return np.linalg.slogdet(np.squeeze(C))[1]


@fault("weight", says="takes in every vertex")
def empty_determinant_is_zero(K, path):
    return good.weight(K, path) * (len(path) < len(K))


@fault("decomposition", says="Only long paths")
class Cutoff(LU):
    def paths(self, graph, x, y):
        return (path for path in super().paths(graph, x, y) if len(path) <= 21)


@fault("decomposition", "betweenness")
class FirstPathsOnly(LU):
    def paths(self, graph, x, y):
        return islice(super().paths(graph, x, y), 100)


@fault("decomposition", says="Only weak paths")
def weak_paths_dropped(K, x, y):
    return {path: w for path, w in good.decomposition(K, x, y).items() if abs(w) > 1e-15}


@fault("covariance", "weight", "decomposition", "betweenness")
class WeakEdgesAreZero(LU):
    def scaled(self, K):
        C, roots = super().scaled(K)
        return np.where(abs(C) < 1e-11, 0, C), roots


@fault("covariance", *BY_MINORS, says="I + R")
class PlusR(LU):
    def scaled(self, K):
        return super().scaled(2 * np.diag(np.diag(K)) - K)


@fault("weight", says="even length in vertices")
def sign_forgotten(K, path):
    return good.weight(K, path) * (-1) ** (len(path) - 1)


@fault("weight", says="even length in edges")
def one_minus_sign(K, path):
    return good.weight(K, path) * (-1) ** len(path)


@fault("weight", says="absolute value")
def sign_lost_in_logarithms(K, path):
    return abs(good.weight(K, path))


@fault("weight", says="overflow or underflow")
def plain_determinants(K, path):
    rest = [v for v in range(len(K)) if v not in path]
    product = math.prod(-K[u, v] for u, v in pairwise(path))
    return product * np.linalg.det(K[np.ix_(rest, rest)]) / np.linalg.det(K)


@fault("weight", "partial_weight", "inflation_factor", says="overflow or underflow")
class PlainDeterminantsAfterScaling(LU):
    def log_det(self, C):
        return np.log(np.linalg.det(C))


@fault("weight", says="overflow or underflow")
def subnormal_determinant(K, path):
    """Falls back on logarithms when the determinant is 0 or infinite, but not when subnormal."""
    log_det = np.linalg.slogdet(K)[1]
    rounded = np.exp(log_det)
    return good.weight(K, path) * (np.exp(log_det - np.log(rounded)) if 0 < rounded < 1 else 1)


@fault("covariance", *BY_PATH, "inflation_factor", says="80 variables or more")
class NanFrom80(LU):
    def scaled(self, K):
        C, roots = super().scaled(K)
        return C * (np.nan if len(K) >= 80 else 1), roots


@fault("weight", says="constant factor of 1.03")
def three_per_cent(K, path):
    return 1.03 * good.weight(K, path)


@fault("betweenness", says="constant factor of 2")
def ordered_pairs(K):
    return 2 * np.array(good.betweenness(K))


@fault("weight", says="never put back")
def scale_forgotten(K, path):
    return good.weight(good.scaled(K)[0], path)


@fault("covariance", says="scale of correlations")
def correlations(K):
    return good.scaled(good.covariance(K))[0]


@fault("inflation_factor", says="reciprocal")
def upside_down(K, A):
    return 1 / good.inflation_factor(K, A)


@fault("weight")
def path_sorted(K, path):
    return good.weight(K, sorted(path))


@fault("covariance", says="condition number")
def normal_equations(K):
    C, roots = good.scaled(K)
    return np.linalg.solve(C @ C, C) / np.outer(roots, roots)


@fault("covariance", says="condition number")
def truncated_spectrum(K):
    C, roots = good.scaled(K)
    return np.linalg.pinv(C, rcond=1e-11) / np.outer(roots, roots)


@fault("covariance", "weight", "inflation_factor")
class Jitter(LU):
    def scaled(self, K):
        C, roots = super().scaled(K)
        return C + 1e-12 * np.eye(len(K)), roots


@fault("decomposition", says="from y to x")
def reversed_paths(K, x, y):
    return good.decomposition(K, y, x)


@fault("decomposition", says="counted from 1")
def counted_from_one(K, x, y):
    return {tuple(v + 1 for v in p): w for p, w in good.decomposition(K, x, y).items()}


@fault("decomposition", says="extra paths")
def edge_always_listed(K, x, y):
    return {(x, y): 0.0} | good.decomposition(K, x, y)


@fault("decomposition", says="no path joins")
def needs_a_path(K, x, y):
    return good.decomposition(K, x, y) or None


@fault("weight", says="crosses a zero")
def logarithm_of_zero(K, path):
    return math.copysign(math.exp(math.log(abs(w := good.weight(K, path)))), w)


@fault("covariance", says="wrong shape")
def flattened(K):
    return good.covariance(K).ravel()
