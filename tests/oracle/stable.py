"""Three independent stable implementations of the six quantities, for the oracle to pass."""

from itertools import combinations, pairwise

import mpmath
import networkx as nx
import numpy as np
import scipy.linalg


class Stable:
    """Scales K to a unit diagonal. A subclass gives the inverse and ratios of minors."""

    def __init__(self, dtype=np.float64):
        self.dtype = dtype

    def scaled(self, K):
        K = K.astype(self.dtype)
        roots = np.sqrt(np.diag(K))
        return K / np.outer(roots, roots), roots

    def ratio(self, C, above, below):
        """The product of the minors on the sets `above`, over the minor on `below`."""
        logs = [self.log_det(C[np.ix_(S, S)]) if len(S) else 0 for S in (below, *above)]
        return np.exp(sum(logs[1:]) - logs[0])

    def covariance(self, K):
        C, roots = self.scaled(K)
        return self.inverse(C) / np.outer(roots, roots)

    def weight(self, K, path):
        return self.partial_weight(K, path, [])

    def partial_weight(self, K, path, given):
        return self.scaled_weight(*self.scaled(K), path, given)

    def scaled_weight(self, C, roots, path, given=()):
        kept = [v for v in range(len(C)) if v not in given]
        product = np.prod([-C[u, v] for u, v in pairwise(path)])
        ratio = self.ratio(C, [[v for v in kept if v not in path]], kept)
        return product * ratio / roots[path[0]] / roots[path[-1]]

    def inflation_factor(self, K, A):
        every = list(range(len(K)))
        return self.ratio(self.scaled(K)[0], [A, [v for v in every if v not in A]], every)

    def paths(self, graph, x, y):
        return map(tuple, nx.all_simple_paths(graph, x, y))

    def decomposition(self, K, x, y):
        scaled = self.scaled(K)
        return {p: self.scaled_weight(*scaled, p) for p in self.paths(nx.Graph(K != 0), x, y)}

    def betweenness(self, K):
        graph, totals = nx.Graph(K != 0), [0] * len(K)
        for part in map(sorted, nx.connected_components(graph)):
            C, ones = self.scaled(K[np.ix_(part, part)])[0], [1] * len(part)
            own = nx.Graph(K[np.ix_(part, part)] != 0)
            for x, y in combinations(range(len(part)), 2):
                sizes = {p: abs(self.scaled_weight(C, ones, p)) for p in self.paths(own, x, y)}
                total = sum(sizes.values())
                for v in set().union(*sizes) - {x, y}:
                    totals[part[v]] += sum(w for p, w in sizes.items() if v in p) / total
        return totals


class Cholesky(Stable):
    def log_det(self, C):
        return 2 * np.log(np.diag(scipy.linalg.cholesky(C))).sum()

    def inverse(self, C):
        return scipy.linalg.cho_solve(scipy.linalg.cho_factor(C), np.eye(len(C), dtype=C.dtype))


class LU(Stable):
    def log_det(self, C):
        return np.log(abs(np.diag(scipy.linalg.lu_factor(C)[0]))).sum()

    def inverse(self, C):
        return scipy.linalg.lu_solve(scipy.linalg.lu_factor(C), np.eye(len(C), dtype=C.dtype))


class Mpmath(Stable):
    """At 53 bits, like the others, but with no bound on exponents and so with no logarithms."""

    def scaled(self, K):
        roots = np.array([mpmath.sqrt(x) for x in np.diag(K)])
        return K / np.outer(roots, roots), roots

    def ratio(self, C, above, below):
        minors = [mpmath.det(C[np.ix_(S, S)].tolist()) if len(S) else 1 for S in (below, *above)]
        return mpmath.fprod(minors[1:]) / minors[0]

    def inverse(self, C):
        return np.array(mpmath.inverse(C.tolist()).tolist())
