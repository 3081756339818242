"""An evaluator that pays for its work, so that no statement can hang an engine."""

from collections.abc import Iterator, Sequence
from typing import Any

from exactpaths.budget import Budget
from exactpaths.graphs import Graph
from exactpaths.language import Arithmetic, Evaluator, Term
from exactpaths.language.matrix import Entry, Rows
from exactpaths.language.meaning import Assignment, Item

# Words whose value takes a search of the graph.
_SEARCHES = ("separated", "ancestors", "descendants", "connected", "distance")


class Metered(Evaluator):
    """Pays for each term, and for each path or trek that it lists."""

    def __init__(
        self,
        budget: Budget,
        arithmetic: Arithmetic,
        graph: Graph,
        precision: Rows,
        delta: Sequence[Entry] = (),
    ) -> None:
        super().__init__(arithmetic, graph, precision, delta)
        self.budget = budget
        self.term_cost = 4.0

    def value(self, term: Term, assignment: Assignment) -> Any:
        if term.args:
            self.budget.charge(self.term_cost)
        return super().value(term, assignment)

    def applied(self, term: Term, values: Sequence[Any]) -> Any:
        if term.op in _SEARCHES:
            self.budget.charge(
                5 + len(self.V) + (len(self.graph.lines) + len(self.graph.arrows)) / 2
            )
        return super().applied(term, values)

    def scopes(self, loop: Term, assignment: Assignment) -> Iterator[Assignment]:
        for scope in super().scopes(loop, assignment):
            self.budget.charge(2)
            yield scope

    def _listed(self, routes: Iterator[Item]) -> list[Item]:
        def paid(route: Item) -> Item:
            self.budget.charge(len(self.V))
            return route

        return super()._listed(map(paid, routes))
