"""Terms on one member of a family, from NetworkX's graphs and the language's own definitions."""

import re
from fractions import Fraction

import networkx as nx
import sympy

import exactpaths as ep
from exactpaths.graphs.paths import mask_of, simple_paths
from exactpaths.language import Evaluator, parse_term
from exactpaths.matrices.arithmetic import FlintArithmetic

GRAPHS = {
    "path": nx.path_graph,
    "cycle": nx.cycle_graph,
    "star": lambda n: nx.star_graph(n - 1),
    "complete": nx.complete_graph,
    "wheel": nx.wheel_graph,
    "band": lambda n, width: nx.power(nx.path_graph(n), width),
    "grid": lambda m, n: nx.convert_node_labels_to_integers(nx.grid_2d_graph(m, n), 0, "sorted"),
    "bipartite": nx.complete_bipartite_graph,
}


class WithLetters(Evaluator):
    letters: dict
    most_edges = None

    def value(self, term, assignment):
        if term.op == "letter":
            return self.constant(self.letters[term.value])
        if term.op == "position":
            return self._actual(int(self.value(term.args[0], assignment)))
        return super().value(term, assignment)

    def paths(self, x, y, inside):
        return list(simple_paths(self.graph.masks, x, y, mask_of(inside), self.most_edges))


def direct(family, term, letters, entry):
    """`entry` is r, or a function that gives R on an edge."""
    name, written = family.split(":", 1)
    sizes = [int(letters.get(size, size)) for size in re.split("[x:]", written)]
    network = GRAPHS[name](*sizes)
    graph, arithmetic = ep.Graph(network.edges, vertices=range(len(network))), FlintArithmetic()
    K = [[arithmetic.entry(int(u == v)) for v in graph.vertices] for u in graph.vertices]
    for u, v in network.edges:
        K[u][v] = K[v][u] = arithmetic.entry(-Fraction(entry(u, v) if callable(entry) else entry))
    evaluator = WithLetters(arithmetic, graph, K)
    evaluator.letters = letters
    if bound := re.search(r"size\(P\) [<=]= (\d)", term):
        evaluator.most_edges = int(bound[1])
    return sympy.sympify(evaluator.value(parse_term(term), {}), strict=True)


def close(a, b, digits=40):
    return abs(a.evalf(60) - b.evalf(60)) <= abs(b.evalf()) * 10**-digits
