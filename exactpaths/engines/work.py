"""Counted work, so that an engine stops at the same place on every machine."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from math import inf
from typing import Any

from exactpaths.errors import TooLarge
from exactpaths.graphs import Graph
from exactpaths.graphs.paths import Path, mask_of, simple_paths
from exactpaths.language import Evaluator, Term
from exactpaths.language.meaning import PATHS, Assignment, Vertices


class Spent(Exception):
    """The work that was allowed has been done, or the deadline has passed."""


class Meter:
    """A unit of work is about a microsecond. The deadline is on `time.monotonic()`."""

    def __init__(self, limit: float = inf, deadline: float | None = None) -> None:
        self.spent, self.limit = 0.0, limit
        self.deadline = inf if deadline is None else deadline

    @property
    def left(self) -> float:
        return self.limit - self.spent if time.monotonic() < self.deadline else 0

    def charge(self, work: float) -> None:
        """Call before the work is done; what cannot be afforded is refused and not counted."""
        if work > self.left:
            raise Spent
        self.spent += work

    @contextmanager
    def at_most(self, work: float) -> Iterator[None]:
        """Abandon the block quietly if it needs more than this, or passes a stated limit."""
        outer, self.limit = self.limit, min(self.limit, self.spent + work)
        try:
            with suppress(Spent, TooLarge):
                yield
        finally:
            self.limit = outer


class Metered(Evaluator):
    """An evaluator that pays for each term and for each path that it lists."""

    def __init__(self, meter: Meter, arithmetic: Any, graph: Graph, *model: Any) -> None:
        super().__init__(arithmetic, graph, *model)
        self.meter = meter
        self.term_cost = 4.0

    def value(self, term: Term, assignment: Assignment) -> Any:
        if term.args:
            self.meter.charge(self.term_cost)
        return super().value(term, assignment)

    def paths(self, x: int, y: int, inside: Vertices) -> list[Path]:
        if (x, y, inside) not in self._paths:
            found = []
            for path in islice(
                simple_paths(self.graph.masks, x, y, mask_of(inside)), PATHS.most + 1
            ):
                self.meter.charge(len(inside))
                found.append(path)
            PATHS.check(len(found))
            self._paths[x, y, inside] = found
        return self._paths[x, y, inside]
