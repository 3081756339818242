"""The searches as their definitions read, in fractions and 120-digit logarithms."""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product

import mpmath
import networkx
import numpy as np

REAL = mpmath.mp.clone()
REAL.dps = 120
TIE = REAL.mpf(10) ** -100


class Reference:
    def __init__(self, table, score="bic-g", whitelist=(), blacklist=(), max_parents=None):
        columns = [[Fraction(x) for x in column] for column in zip(*table, strict=True)]
        self.columns = [np.array(column) - sum(column) / len(column) for column in columns]
        self.rows, self.nodes = len(table), range(len(columns))
        self.unbiased, self.most = score == "bic-g", max_parents or len(columns)
        self.whitelist = frozenset(whitelist)
        self.blacklist = set(blacklist) - self.whitelist
        self.residual, self.local = cache(self.residual), cache(self.local)

    def residual(self, node, parents):
        """By Gram–Schmidt; None if the parents are collinear."""
        if not parents:
            return self.columns[node]
        y, x = (self.residual(v, parents[:-1]) for v in (node, parents[-1]))
        return None if x is None or not x.any() else y - x * (x @ y / (x @ x))

    def local(self, node, parents):
        residual, n, k = self.residual(node, parents), self.rows, len(parents)
        if residual is None or not residual.any():
            return -REAL.inf
        rss, d = residual @ residual, n - k - 1 if self.unbiased else n
        variance = REAL.mpf(rss.numerator) / rss.denominator / d
        return -(n * REAL.log(2 * REAL.pi * variance) + d + (k + 2) * REAL.log(n)) / 2

    def score(self, arcs):
        return sum(self.local(v, tuple(sorted(u for u, w in arcs if w == v))) for v in self.nodes)

    def is_legal(self, arcs):
        heads = [v for _, v in arcs]
        return (
            self.whitelist <= arcs
            and not arcs & self.blacklist
            and all(heads.count(v) <= self.most for v in heads)
            and networkx.is_directed_acyclic_graph(networkx.DiGraph(list(arcs)))
        )

    def best_neighbour(self, arcs, tabu=()):
        added = [arcs | {arc} for arc in permutations(self.nodes, 2) if arc not in arcs]
        deleted = [arcs - {arc} for arc in sorted(arcs)]
        turned = [arcs - {arc} | {arc[::-1]} for arc in sorted(arcs)]
        best, highest = None, -REAL.inf
        for graph in added + deleted + turned:
            if self.score(graph) > highest + TIE and graph not in tabu and self.is_legal(graph):
                best, highest = graph, self.score(graph)
        return best

    def gains(self, one, other):
        return one is not None and self.score(one) > self.score(other) + TIE

    def hc(self, start=()):
        arcs = self.whitelist | set(start)
        while self.gains(step := self.best_neighbour(arcs), arcs):
            arcs = step
        return arcs

    def tabu(self, length=10):
        visited, best, losses = [self.whitelist], self.whitelist, 0
        while (step := self.best_neighbour(visited[-1], visited[-length:])) is not None:
            if not self.gains(step, visited[-1]):
                if losses == length:
                    break
                losses += 1
            visited.append(step)
            if self.gains(step, best):
                best, losses = step, 0
        return best

    def optimum(self):
        """The greatest score, over every order and every set of earlier parents."""

        @cache
        def best(node, earlier):
            sets = (s for k in range(len(earlier) + 1) for s in combinations(earlier, k))
            needed = {u for u, v in self.whitelist if v == node}
            legal = (s for s in sets if needed <= set(s) and len(s) <= self.most)
            legal = (s for s in legal if not self.blacklist & set(product(s, [node])))
            return max((self.local(node, s) for s in legal), default=-REAL.inf)

        orders = permutations(self.nodes)
        return max(sum(best(v, tuple(sorted(o[:i]))) for i, v in enumerate(o)) for o in orders)


def awkward_table(random, variables, rows):
    """Whole numbers or fractions, often with exact ties, near ties or collinear columns."""
    kind = random.choice(["plain", "tiny", "mirrored", "nudged", "collinear", "near", "outlier"])
    spread = 2 if kind == "tiny" else 30
    table = np.array(
        [[random.randint(-spread, spread) for _ in range(variables)] for _ in range(rows)], object
    )
    for u, v in combinations(range(variables), 2):
        table[:, v] += random.choice([0, 0, 0, 1, -1]) * table[:, u]
    u, v, w = random.sample(range(variables), 3)
    if kind in ("mirrored", "nudged"):
        mirror = table.copy()
        mirror[:, [u, v]] = table[:, [v, u]]
        table = np.concatenate([table, mirror])
    if kind in ("collinear", "near"):
        table[:, w] = table[:, u] + random.randint(0, 2) * table[:, v]
    if kind in ("nudged", "near"):
        table[0, random.choice([u, w])] += Fraction(1, 10 ** random.choice([4, 8, 13, 25]))
    if kind == "outlier":
        table[0, [u, v]] += 10 ** random.choice([6, 9, 20])
    if any(len(set(column)) == 1 for column in table.T):
        return awkward_table(random, variables, rows)
    return table


def random_rules(random, variables):
    order = random.sample(range(variables), variables)
    return {
        "score": random.choice(["bic-g", "bic-ml"]),
        "whitelist": random.choice([[], [], [(order[0], order[1])]]),
        "blacklist": random.sample(list(permutations(order, 2)), random.choice([0, 0, 3])),
        "max_parents": random.choice([None, None, 1, 2]),
    }
