"""An instance of a statement: a graph, a matrix and a value for each variable."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactpaths.exact import fraction_text
from exactpaths.graphs import Graph
from exactpaths.language.matrix import Arithmetic
from exactpaths.language.meaning import Evaluator

Value = int | frozenset[int] | tuple[int, ...]


@dataclass(frozen=True)
class Instance:
    """Vertices are 0, 1, ...; a set is a frozenset and a path is a tuple."""

    edges: tuple[tuple[int, int], ...]
    precision: tuple[tuple[Fraction, ...], ...]
    delta: tuple[Fraction, ...]
    assignment: Mapping[str, Value]

    @property
    def size(self) -> int:
        return len(self.precision)

    @property
    def graph(self) -> Graph:
        return Graph(self.edges, vertices=range(self.size))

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
            "precision": [[fraction_text(value) for value in row] for row in self.precision],
            "delta": [fraction_text(value) for value in self.delta],
            "assignment": {word: plain(value) for word, value in self.assignment.items()},
        }
