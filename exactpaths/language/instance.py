"""An instance of a statement: a graph, a matrix and a value for each variable."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from exactpaths.exact import fraction_text
from exactpaths.graphs import Graph
from exactpaths.language.matrix import Arithmetic
from exactpaths.language.meaning import Evaluator

Value = int | frozenset[int] | tuple[int, ...]


@dataclass(frozen=True)
class Instance:
    """Vertices are 0, 1, ...; a set is a frozenset and a path is a tuple.

    The graph has the lines `edges` and the `arrows`, and `precision` is K.
    """

    edges: tuple[tuple[int, int], ...]
    precision: tuple[tuple[Fraction, ...], ...]
    delta: tuple[Fraction, ...]
    assignment: Mapping[str, Value]
    arrows: tuple[tuple[int, int], ...] = ()

    @property
    def size(self) -> int:
        return len(self.precision)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.edges, self.arrows, vertices=range(self.size))

    def evaluator(self, arithmetic: Arithmetic | None = None) -> Evaluator:
        arithmetic = arithmetic or Arithmetic()
        rows = [[arithmetic.entry(value) for value in row] for row in self.precision]
        return Evaluator(arithmetic, self.graph, rows, [arithmetic.entry(d) for d in self.delta])

    def to_json(self) -> dict[str, Any]:
        def plain(value: Value) -> int | list[int]:
            if isinstance(value, int):
                return value
            return sorted(value) if isinstance(value, frozenset) else list(value)

        return {
            "vertices": list(range(self.size)),
            "edges": [list(edge) for edge in self.edges],
            "arrows": [list(arrow) for arrow in self.arrows],
            "precision": [[fraction_text(value) for value in row] for row in self.precision],
            "delta": [fraction_text(value) for value in self.delta],
            "assignment": {word: plain(value) for word, value in self.assignment.items()},
        }
