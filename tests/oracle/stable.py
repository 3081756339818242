"""Independent right implementations of every quantity, for the oracle to pass."""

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

    def partial_correlation(self, S):
        return 2 * np.eye(len(S)) - self.scaled(self.inverse(self.scaled(S)[0]))[0]

    def inflated_weight(self, K, path):
        return self.scaled_weight(self.scaled(K)[0], [1] * len(K), path)

    def correlation_weight(self, K, path):
        C = self.scaled(K)[0]
        return self.scaled_weight(C, np.diag(self.inverse(C)) ** 0.5, path)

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


class Spectral(Stable):
    def log_det(self, C):
        return np.log(np.linalg.eigvalsh(C)).sum()

    def inverse(self, C):
        values, vectors = np.linalg.eigh(C)
        return (vectors / values) @ vectors.T


class QR(Stable):
    def log_det(self, C):
        return np.log(abs(np.diag(np.linalg.qr(C, "r")))).sum()

    def inverse(self, C):
        Q, R = np.linalg.qr(C)
        return scipy.linalg.solve_triangular(R, Q.T)


class Logarithms(Stable):
    """Never scales K: NumPy's own inverse, and logarithms of everything."""

    def log_minor(self, K, S):
        return np.linalg.slogdet(K[np.ix_(S, S)])[1]

    def covariance(self, K):
        return np.linalg.inv(K)

    def partial_correlation(self, S):
        K = np.linalg.inv(S)
        R = -K / np.sqrt(np.outer(np.diag(K), np.diag(K)))
        np.fill_diagonal(R, 1)
        return R

    def log_ratio(self, K, path, given):
        kept = [v for v in range(len(K)) if v not in given]
        return self.log_minor(K, [v for v in kept if v not in path]) - self.log_minor(K, kept)

    def partial_weight(self, K, path, given, more=0):
        edges = -K[path[:-1], path[1:]]
        logarithm = np.log(abs(edges)).sum() + self.log_ratio(K, path, given) + more
        return np.prod(np.sign(edges)) * np.exp(logarithm)

    def inflated_weight(self, K, path):
        return self.partial_weight(K, path, [], np.log(np.diag(K)[[path[0], path[-1]]]).sum() / 2)

    def correlation_weight(self, K, path):
        variances = np.diag(np.linalg.inv(K))[[path[0], path[-1]]]
        return self.partial_weight(K, path, [], -np.log(variances).sum() / 2)

    def inflation_factor(self, K, A):
        return np.exp(self.log_minor(K, A) + self.log_ratio(K, A, []))

    def decomposition(self, K, x, y):
        return {p: self.weight(K, list(p)) for p in self.paths(nx.Graph(K != 0), x, y)}

    def scaled_weight(self, C, roots, path):
        return self.weight(C, list(path))


class FromSigma(Logarithms):
    """The product of the edges times det Σ_PP, in logarithms."""

    def log_ratio(self, K, path, given):
        kept = [v for v in range(len(K)) if v not in given]
        return self.log_minor(np.linalg.inv(K[np.ix_(kept, kept)]), list(map(kept.index, path)))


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


class Moralisation:
    """Separation in the moral graph of an ancestral set, with NetworkX."""

    def ancestral(self, n, lines, arrows, vertices):
        graph = nx.DiGraph([*lines, *(line[::-1] for line in lines), *arrows])
        graph.add_nodes_from(range(n))
        return set(vertices).union(*(nx.ancestors(graph, v) for v in vertices))

    def parts(self, undirected):
        """The sets whose parents are married."""
        return nx.connected_components(undirected)

    def married(self, parents):
        return combinations(parents, 2)

    def separation(self, n, lines, arrows, X, Y, given):
        kept = self.ancestral(n, lines, arrows, [*X, *Y, *given])
        moral = nx.empty_graph(kept)
        moral.add_edges_from(line for line in lines if kept.issuperset(line))
        for part in list(self.parts(moral)):
            moral.add_edges_from(self.married(sorted({u for u, v in arrows if v in part} & kept)))
        moral.add_edges_from(arrow for arrow in arrows if kept.issuperset(arrow))
        moral.remove_nodes_from(given)
        return not any(nx.node_connected_component(moral, x) & set(Y) for x in X)


class Routes:
    """A search for an open route. A state is a vertex, whether an arrow points into its section,
    and whether that section has met the given set."""

    def key(self, state):
        return state

    def may_enter(self, w, route):
        return True

    def separation(self, n, lines, arrows, X, Y, given):
        steps = {v: [] for v in range(n)}
        for (forth, back), edges in (("--", lines), ("><", arrows)):
            for u, v in edges:
                steps[u].append((forth, v))
                steps[v].append((back, u))
        queue, seen = [((x, False, False), (x,)) for x in X], set()
        for (v, head, met), route in queue:
            if v in Y and not met:
                return False
            for step, w in steps[v]:
                if step == "-":
                    state = (w, head, met or w in given)
                elif met == (head and step == "<"):
                    state = (w, step == ">", w in given)
                else:
                    continue
                if self.key(state) not in seen and self.may_enter(w, route):
                    seen.add(self.key(state))
                    queue.append((state, (*route, w)))
        return True
