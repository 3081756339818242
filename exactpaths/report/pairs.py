"""The pairs of variables in a report, and everything that the page shows of each."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise

import numpy as np

from exactpaths.errors import Error, Limit, notice, quoted
from exactpaths.exact import Exact
from exactpaths.graphs import Edge, Name
from exactpaths.plots.drawing import number_label
from exactpaths.tables import counted
from exactpaths.tables.cells import chosen_digits, visible
from exactpaths.weights import Model
from exactpaths.weights.flow import EdgeFlow, Flow
from exactpaths.weights.terms import Decomposition

PAIRS = Limit("number of pairs in a report", 1_000, "list fewer")
# By default a report has every pair of a small network, and only the strongest of a larger one.
ALL_PAIRS_UP_TO, DEFAULT_PAIRS = 40, 50
# The flows of all pairs together, which set the size of the file; and those of one pair.
_FLOWS, _FLOWS_OF_A_PAIR = 48_000, (40, 400)


def chosen_pairs(model: Model, pairs: Iterable[Edge] | None) -> tuple[list[Edge], str]:
    """The pairs, the one to show first leading, and in words how they were chosen."""
    if pairs is not None:
        listed = _listed(model, pairs)
        return listed, counted(len(listed), "listed pair")
    size = np.abs(np.asarray(model.correlation(), float))
    ranked = sorted(combinations(range(len(size)), 2), key=lambda pair: -size[pair])
    every = [(model.names[u], model.names[v]) for u, v in ranked]
    if len(size) <= ALL_PAIRS_UP_TO:
        return every, f"all {len(every):,}"
    words = f"the {DEFAULT_PAIRS} most strongly correlated of {len(every):,}"
    notice(f"The report has {words} pairs; choose others with --pairs (pairs in Python).")
    return every[:DEFAULT_PAIRS], words


def _listed(model: Model, pairs: Iterable[Edge]) -> list[Edge]:
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        raise Error(f"Give pairs as a list such as [('a', 'b')], not {quoted(pairs)}.")
    found: dict[frozenset[Name], Edge] = {}
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise Error(f"A pair is two variables, such as ('a', 'b'), and {quoted(pair)} is not.")
        x, y = map(model.graph.lookup.name, pair)
        if x == y:
            raise Error(f"A pair is two different variables, and one has {quoted(x)} twice.")
        found.setdefault(frozenset((x, y)), (x, y))
        PAIRS.check(len(found))
    if not found:
        raise Error("The list of pairs is empty.")
    return list(found.values())


class PairWriter:
    """Turns results into the lists that report.js reads. Variables and edges go by number.

    Every figure is text by then, and every width a whole percentage, so the page computes nothing.
    """

    def __init__(self, model: Model, edges: Sequence[Edge], pairs: int) -> None:
        self._position = {name: i for i, name in enumerate(model.names)}
        self._edge = {way: i for i, edge in enumerate(edges) for way in (edge, edge[::-1])}
        self._most_flows = int(np.clip(_FLOWS // pairs, *_FLOWS_OF_A_PAIR))
        self._digits = chosen_digits()
        self.used_edges: set[int] = set()

    def written(self, flow: Flow, paths: Decomposition) -> Mapping[str, object]:
        ends = {flow.x, flow.y}
        listed = [
            edge
            for rank, edge in enumerate(flow)
            if rank < self._most_flows or edge.tail in ends or edge.head in ends
        ]
        others = len(flow) - len(listed)
        sums = [] if paths.complete else [("all other paths", paths.remainder)]
        sums.append(("total", paths.total))
        sizes = [*(term.weight for term in paths), *(size for _, size in sums)]
        # By their digits, since a weight that equals the total would be slow to prove so.
        unit = max(map(abs, sizes), key=lambda size: size.decimal())
        return {
            "x": self._position[flow.x],
            "y": self._position[flow.y],
            "title": visible(flow.title),
            "paths": [
                [
                    [self._position[name] for name in term.path],
                    [self._edge_number(edge) for edge in pairwise(term.path)],
                    *self._figures(term.weight, paths.total, unit),
                ]
                for term in paths
            ],
            "sums": [[words, *self._figures(size, paths.total, unit)] for words, size in sums],
            "flows": [self._flow(edge, flow) for edge in listed],
            "unlisted": f"{counted(others, 'smaller flow')} not listed." if others else "",
            "groups": [self._group_flow(edge, flow) for edge in flow.between_groups],
        }

    def _edge_number(self, edge: Edge) -> int:
        self.used_edges.add(self._edge[edge])
        return self._edge[edge]

    def _flow(self, edge: EdgeFlow, flow: Flow) -> list[object]:
        ends = self._position[edge.tail], self._position[edge.head]
        figures = self._figures(edge.flow, flow.total, flow[0].flow)
        return [*ends, self._edge_number((edge.tail, edge.head)), *figures]

    def _group_flow(self, edge: EdgeFlow, flow: Flow) -> list[object]:
        figures = self._figures(edge.flow, flow.total, flow.between_groups[0].flow)
        return [visible(str(edge.tail)), visible(str(edge.head)), *figures]

    def _figures(self, size: Exact, total: Exact, unit: Exact) -> tuple[str, str, int]:
        """A number, its share of the total, and the length of its bar, which has its sign."""
        share = f"{_ratio(size, total):.1%}".replace("-", "−") if total else ""
        length = round(100 * _ratio(size, abs(unit))) if unit else 0
        return number_label(size, self._digits), share, length


def _ratio(above: Exact, below: Exact) -> float:
    """Through doubles, which is quick, unless they cannot hold the two numbers."""
    a, b = float(above), float(below)
    return a / b if 1e-290 < abs(b) < 1e290 else float(above / below)
