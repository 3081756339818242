"""Gaussian Bayesian networks, after Scutari's slides *The Regional Dimension* (2019).

Each node is a linear function of its parents plus an independent normal error: X = BX + ε, where
B is zero off a DAG and ε has the diagonal covariance D. So Σ = (I − B)⁻¹D(I − B)⁻ᵀ, whose entries
are polynomials in the coefficients and the error variances.

A claim about one fixed network is `proved` by expanding an identity in these symbols, which
settles it for all real coefficients and positive variances. That expansion is FLINT's, and leaves
no certificate for the kernel. A claim about all DAGs is `bounded`: it is settled in the same way
for every DAG up to a stated size, which is no proof for larger ones.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations, product
from math import prod
from random import Random
from typing import Any

from flint import fmpq_mpoly_ctx

from exactpaths.bayes import BayesianNetwork
from exactpaths.bayes.treks import trek_sides
from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.errors import TooLarge
from exactpaths.graphs import Graph
from exactpaths.theorems.claim import Computation, Effort

Matrix = list[list[Any]]


class _Generic:
    """A network on the nodes 0, 1, ... with a symbol for each coefficient and variance."""

    def __init__(self, size: int, arcs: list[tuple[int, int]]) -> None:
        self.nodes, self.dag = range(size), Graph(arrows=arcs, vertices=range(size))
        symbols = fmpq_mpoly_ctx.get(("t", size + len(arcs))).gens()
        self.variance, self.b = symbols[:size], dict(zip(arcs, symbols[size:], strict=True))

    def covariance(self) -> Matrix:
        """Σ, from each node written as a combination of the errors."""
        errors: dict[Any, list[Any]] = {}
        for v in self.dag.topological_order():
            parents = [(self.b[u, w], errors[u]) for u, w in self.b if w == v]
            errors[v] = [(e == v) + sum(b * row[e] for b, row in parents) for e in self.nodes]
        return [
            [
                sum(errors[u][e] * d * errors[v][e] for e, d in enumerate(self.variance))
                for v in self.nodes
            ]
            for u in self.nodes
        ]

    def scaled_concentration(self) -> Matrix:
        """det D · (I − B)ᵀD⁻¹(I − B): the quadratic form of the product of the regressions."""
        K: Matrix = [[0] * len(self.nodes) for _ in self.nodes]
        for w in self.nodes:
            weight = prod(d for v, d in enumerate(self.variance) if v != w)
            terms: list[tuple[int, Any]] = [
                (w, 1),
                *((u, -b) for (u, v), b in self.b.items() if v == w),
            ]
            for (u, one), (v, other) in product(terms, repeat=2):
                K[u][v] += one * other * weight
        return K

    def inverts(self) -> bool:
        S, K, scale = self.covariance(), self.scaled_concentration(), prod(self.variance)
        return all(
            sum(K[u][w] * S[w][v] for w in self.nodes) == scale * int(u == v)
            for u, v in product(self.nodes, repeat=2)
        )


def _det(rows: Matrix) -> Any:
    if not rows:
        return 1
    minors = ([row[:j] + row[j + 1 :] for row in rows[1:]] for j in range(len(rows)))
    return sum(
        (-1) ** j * x * _det(m) for j, (x, m) in enumerate(zip(rows[0], minors, strict=True)) if x
    )


def _given_middle(S: Matrix) -> Any:
    """The covariance of the two ends given the middle node, times the middle's variance."""
    return S[0][2] * S[1][1] - S[0][1] * S[1][2]


def _serial() -> bool:
    net = _Generic(3, [(0, 1), (1, 2)])
    S = net.covariance()
    return not _given_middle(S) and S[0][2] == net.b[0, 1] * net.b[1, 2] * net.variance[0]


def _divergent() -> bool:
    net = _Generic(3, [(1, 0), (1, 2)])
    S = net.covariance()
    return not _given_middle(S) and S[0][2] == net.b[1, 0] * net.b[1, 2] * net.variance[1]


def _convergent() -> bool:
    net = _Generic(3, [(0, 1), (2, 1)])
    S, explained_away = net.covariance(), net.b[0, 1] * net.b[2, 1]
    return not S[0][2] and _given_middle(S) == -explained_away * net.variance[0] * net.variance[2]


def _same_distributions() -> bool:
    """Regress against the first arc. The two ends change places, so this serves both ways."""
    for tail, head in (0, 1), (1, 0):
        net = _Generic(3, [(tail, head), (1, 2)])
        S, b, d = net.covariance(), net.b[1, 2], net.variance
        # The new root has the variance σ_hh, and `scaled` is σ_hh times the new Σ.
        root, slope, residual = S[head][head], S[tail][head], d[tail] * d[head]
        scaled: Matrix = [[0] * 3 for _ in range(3)]
        scaled[head][head], scaled[tail][tail] = root * root, slope * slope + residual
        scaled[0][1] = slope * root
        scaled[0][2], scaled[1][2] = b * scaled[0][1], b * scaled[1][1]
        scaled[2][2] = b * scaled[1][2] + d[2] * root
        if any(scaled[u][v] != root * S[u][v] for u in range(3) for v in range(u, 3)):
            return False
    return True


def _factorisation() -> bool:
    net = _Generic(6, [(0, 3), (3, 4), (2, 5), (4, 5)])
    return net.inverts() and _det(net.covariance()) == prod(net.variance)


def _identity(holds: Callable[[], bool], effort: Effort) -> Finding:
    if holds():
        return Finding(Verdict.PROVED, "an identity in generic coefficients and variances")
    return Finding(Verdict.REFUTED, "the identity fails in generic coefficients and variances")


def _complete(size: int) -> _Generic:
    """Every DAG on so many nodes is this one, renumbered and with some coefficients zero."""
    return _Generic(size, list(combinations(range(size), 2)))


def _forward_dags(size: int) -> Iterator[list[tuple[int, int]]]:
    pairs = list(combinations(range(size), 2))
    for kept in range(1 << len(pairs)):
        yield [pair for i, pair in enumerate(pairs) if kept >> i & 1]


def _trek_rule(size: int) -> bool:
    net = _complete(size)
    S = net.covariance()

    def weight(left: tuple[int, ...], right: tuple[int, ...]) -> Any:
        arcs = [arc for side in (left, right) for arc in zip(side[1:], side, strict=False)]
        return prod(net.b[arc] for arc in arcs) * S[left[-1]][left[-1]]

    return all(
        S[x][y] == sum(weight(*sides) for sides in trek_sides(net.dag, x, y, None))
        for x, y in combinations(net.nodes, 2)
    )


def _moral_graph(size: int) -> bool:
    for arcs in _forward_dags(size):
        net = _Generic(size, arcs)
        K = net.scaled_concentration()
        support = [(u, v) for u, v in combinations(net.nodes, 2) if K[u][v]]
        if Graph(support, vertices=net.nodes) != net.dag.moral_graph():
            return False
    return _complete(size).inverts()


def _score_equivalence(size: int) -> bool:
    """RSS is a ratio of two minors, so the score depends on the DAG through these counts alone."""
    dags = {
        frozenset((order[u], order[v]) for u, v in arcs)
        for arcs in _forward_dags(size)
        for order in permutations(range(size))
    }
    classes = defaultdict(set)
    for arcs in dags:
        dag = Graph(arrows=arcs, vertices=range(size))
        parents = list(map(frozenset, dag.adjacency.parents))
        above = Counter(each | {v} for v, each in enumerate(parents))
        below = Counter(parents)
        minors = frozenset((above - below).items()), frozenset((below - above).items())
        classes[dag.pattern()].add((minors, tuple(sorted(map(len, parents)))))
    return all(len(scores) == 1 for scores in classes.values())


def _up_to(holds: Callable[[int], bool], usual: int, most: int, effort: Effort) -> Finding:
    largest = min(effort.max_vertices or usual, most)
    for size in range(1, largest + 1):
        if not holds(size):
            return Finding(Verdict.REFUTED, f"fails for a DAG on {size} nodes")
    evidence = f"an identity for every DAG on up to {largest} nodes"
    return Finding(Verdict.BOUNDED, evidence, max_vertices=largest)


def _random_network(skeleton: Graph, random: Random) -> BayesianNetwork:
    """Positive coefficients, so that no two terms of a sum over treks cancel."""
    rank = {name: random.random() for name in skeleton.vertices}
    arcs = [(u, v) if rank[u] < rank[v] else (v, u) for u, v in skeleton.lines]
    slopes = {arc: random.randint(1, 2**20) for arc in arcs}
    variances = {name: random.randint(1, 2**20) for name in rank}
    return BayesianNetwork(Graph(arrows=arcs, vertices=rank), slopes, variances)


def _treks_on(skeleton: Graph, random: Random) -> bool | None:
    if not skeleton.lines:
        return None
    network, (x, y) = _random_network(skeleton, random), random.sample(skeleton.vertices, 2)
    try:
        return bool(sum(trek.weight for trek in network.treks(x, y)) == network.covariance(x, y))
    except TooLarge:
        return None


def _moral_on(skeleton: Graph, random: Random) -> bool | None:
    """Σ from total effects is inverted by K, and K vanishes off the moral graph."""
    if not skeleton.lines:
        return None
    network = _random_network(skeleton, random)
    x, names = random.choice(network.names), network.names
    shocks = {e: network.total_effect(e, x) * network.nodes[e].variance for e in names}
    column: dict[Any, Any] = {}
    for v in network.dag.topological_order():
        column[v] = shocks[v] + sum(b * column[u] for u, b in network.nodes[v].coefficients.items())
    return all(
        sum(network.precision(u, v) * column[v] for v in {u, *network.graph.boundary([u])})
        == int(u == x)
        for u in names
    )


def _scores_on(skeleton: Graph, random: Random) -> bool | None:
    """Reversing a covered arc, which links any two equivalent DAGs, keeps the product of RSS/d."""
    dag = _random_network(skeleton, random).dag if skeleton.lines else skeleton
    covered = [(u, v) for u, v in dag.arrows if dag.parents([v]) == {u, *dag.parents([u])}]
    if not covered:
        return None
    turned, rows = random.choice(covered), range(len(dag.vertices) + 5)
    other = Graph((), [arc[::-1] if arc == turned else arc for arc in dag.arrows], dag.vertices)
    table = {name: [random.getrandbits(30) for _ in rows] for name in dag.vertices}
    fits = [BayesianNetwork.fit(each, table).nodes.values() for each in (dag, other)]
    return bool(prod(node.variance for node in fits[0]) == prod(node.variance for node in fits[1]))


_CONNECTIONS = "Bayesian networks, fundamental connections"

CLAIMS = (
    Computation(
        "bayes-serial",
        _CONNECTIONS,
        "In N1 → N2 → N3 the ends are independent given N2, and their covariance is the product "
        "of the two coefficients and the variance of N1.",
        partial(_identity, _serial),
    ),
    Computation(
        "bayes-divergent",
        _CONNECTIONS,
        "In N1 ← N2 → N3 the ends are independent given N2, and their covariance is the product "
        "of the two coefficients and the variance of N2.",
        partial(_identity, _divergent),
    ),
    Computation(
        "bayes-serial-is-divergent",
        _CONNECTIONS,
        "The serial and the divergent connection describe the same covariance matrices.",
        partial(_identity, _same_distributions),
    ),
    Computation(
        "bayes-convergent",
        _CONNECTIONS,
        "In N1 → N2 ← N3 the ends are independent, and given N2 they are dependent unless a "
        "coefficient is zero. So it is equivalent to neither of the other two.",
        partial(_identity, _convergent),
    ),
    Computation(
        "bayes-factorisation",
        "Bayesian networks, distributions and linear models",
        "The joint normal density of the slides' network is P(N1) P(N2) P(N3) P(N4 | N1) "
        "P(N5 | N4) P(N6 | N3, N5): the two have one quadratic form and one determinant.",
        partial(_identity, _factorisation),
    ),
    Computation(
        "bayes-trek-rule",
        "Bayesian networks, Wright's rule",
        "The covariance of two nodes is the sum, over the paths between them with no collider, of "
        "the source's variance times the coefficients along the path.",
        partial(_up_to, _trek_rule, 6, 8),
        Verdict.BOUNDED,
        on_graph=_treks_on,
    ),
    Computation(
        "bayes-moral-graph",
        "Bayesian networks, concentration graphs",
        "Σ⁻¹ = (I − B)ᵀD⁻¹(I − B), and for generic parameters its graph is the moral graph.",
        partial(_up_to, _moral_graph, 5, 6),
        Verdict.BOUNDED,
        on_graph=_moral_on,
    ),
    Computation(
        "bayes-score-equivalence",
        "Bayesian networks, model selection",
        "DAGs with the same skeleton and v-structures have the same product of residual sums of "
        "squares and the same numbers of parents, and so the same BIC, on any data.",
        partial(_up_to, _score_equivalence, 4, 5),
        Verdict.BOUNDED,
        on_graph=_scores_on,
    ),
)
