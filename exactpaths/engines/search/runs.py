"""The quick pass, the hard search and the trial on one graph, as runs over drawn instances."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, repeat
from math import inf
from random import Random

from exactpaths.budget import Budget
from exactpaths.engines.goals import Goal, reads_graph, reads_matrix, wanted_of
from exactpaths.engines.search.costs import ExactEvaluator
from exactpaths.engines.search.layouts import Layout, Layouts
from exactpaths.engines.search.shrinking import shrunk
from exactpaths.engines.search.tuning import Tuner
from exactpaths.graphs import Graph
from exactpaths.instances.graphs import edges_of, every_graph, numbered, random_graph
from exactpaths.instances.matrices import (
    extreme,
    is_definite,
    random_delta,
    random_precision,
    support,
)
from exactpaths.instances.shrinking import complexity, roundings
from exactpaths.language import Instance, Statement
from exactpaths.language.instance import Value
from exactpaths.language.syntax import VERTEX

# Hypotheses such as size(V) >= 30 can make a graph grow to this many vertices.
_MOST_VERTICES = 40
_WORK_OF_AN_INSTANCE = 450


@dataclass(frozen=True)
class Search:
    counterexample: Instance | None
    instances: int
    """How many different exact instances met the hypotheses and had every term defined."""
    tried: int


def sample(
    statement: Statement, seed: int = 0, instances: int = 200, deadline: float | None = None
) -> Search:
    """A quick pass over about so many instances, or fewer if they are costly; smallest first."""
    run = _Run(statement, Random(seed), Budget(deadline=deadline))

    def look() -> bool:
        return run.sample(run.small_graphs(), instances, instances * _WORK_OF_AN_INSTANCE)

    # A bound that failed by luck on a large graph may fail narrowly on a smaller one.
    bounds = any(t.op in ("<", "<=", ">", ">=") and reads_matrix(t) for t in statement.walk())
    descents = bounds * max(0, instances - 100) * 2_000
    look()
    run.look_below(lambda: look() or run.minimise(descents), instances)
    return run.result


def hunt(statement: Statement, seed: int = 0, deadline: float | None = None) -> Search:
    """The hard search, of a few seconds. A deadline on `time.monotonic()` only cuts it short."""
    run = _Run(statement, Random(seed), Budget(deadline=deadline), hard=True)
    run.hunt(1)
    run.look_below(lambda: run.hunt(0.25), 400)
    return run.result


def on_graph(statement: Statement, graph: Graph, rng: Random, instances: int) -> Search:
    """Instances on one graph. A counterexample is shrunk, and so may lie on a smaller one."""
    run = _Run(statement, rng, Budget(), fixed=True)
    plain = numbered(len(graph.vertices), edges_of(graph.masks))
    run.sample(repeat(plain, 3 * instances + 3), instances, 1e6 + 1e5 * instances, each=2e6)
    return run.result


def in_case(
    statement: Statement, graph: Graph, assignment: Mapping[str, Value], deadline: float | None
) -> Instance | None:
    """A counterexample from a few matrices on one graph, under one assignment."""
    run = _Run(statement, Random(0), Budget(deadline=deadline))
    with run.budget.at_most(200_000):
        any(run.refutes(run.filled(graph, assignment)) for _ in range(12))
    return run.found


class _Run:
    """One search. If `fixed`, graphs stay as they are given; if `hard`, matrices go to extremes."""

    def __init__(
        self,
        statement: Statement,
        rng: Random,
        budget: Budget,
        fixed: bool = False,
        hard: bool = False,
    ) -> None:
        self.statement, self.rng, self.budget = statement, rng, budget
        self.fixed, self.hard = fixed, hard
        self.least, self.most = max(1, len(statement.names(VERTEX))), _MOST_VERTICES
        self.found: Instance | None = None
        self.met: set[object] = set()
        self.tried = 0
        # Terms are slow to hash, so those of the statement go by their identity.
        self._numeric = {id(term) for term in statement.walk() if reads_matrix(term)}
        self._graphic = {id(term) for term in statement.walk() if reads_graph(term)}
        self._layouts: dict[tuple[tuple[int, bool], ...], Layouts] = {}

    @property
    def result(self) -> Search:
        return Search(self.found, len(self.met), self.tried)

    def look_below(self, look: Callable[[], object], instances: int) -> None:
        """Look again for a counterexample with fewer vertices, and then with fewer edges."""
        best = None
        while self.found is not best and (best := self.found) and best.size > self.least:
            self.most = best.size - 1
            look()
        if (best := self.found) and best.size <= 5:
            self.most = best.size
            sparser = [g for g in every_graph(best.size) if len(g.lines) < len(best.edges)]
            graphs = (graph for graph in sparser for _ in range(3 * best.size))
            self.sample(graphs, 3 * instances, 2 * instances * _WORK_OF_AN_INSTANCE)

    def small_graphs(self) -> Iterator[Graph]:
        """Every graph of up to four vertices in order of size, then random ones that grow.

        Larger complete graphs come in between, as most false identities fail there at once.
        """
        for size in range(self.least, min(4, self.most) + 1):
            for graph in every_graph(size):
                yield from [graph] * (2 if size < 4 else 1)
                yield self._graph(max(4, size + 1, self.least + 2), "complete")
        for drawn in count():
            top = max(self.least, min(7, 4 + drawn // 8, self.most))
            yield self._graph(max(self.rng.randint(self.least, top) for _ in range(2)))

    def large_graphs(self) -> Iterator[Graph]:
        while True:
            size = self.rng.choice((7, 8, 9, 10, 10, 10, 11, 12, 13, 16, 21))
            yield self._graph(size, self.rng.choice(("cycle", "tree", None, None)))

    def _graph(self, size: int, kind: str | None = None) -> Graph:
        size = max(self.least, min(size, self.most))
        self.budget.spent += 10 * size + size**2
        return random_graph(size, self.rng, kind)

    def sample(self, graphs: Iterator[Graph], instances: int, work: float, each: float = 0) -> bool:
        """Whether random instances hold a counterexample. A third of the work is aimed at one.

        An instance that needs more work than `each` is dropped, with later graphs as dense as its.
        While hardly any instance has met the hypotheses, the work is doubled.
        """
        start, before, aiming, most_edges = self.budget.spent, len(self.met), 0.0, inf
        for graph in graphs:
            met, spent = len(self.met) - before, self.budget.spent - start
            allowed = work if met >= min(10, instances) or self.found else 2 * work + 20_000
            if met >= instances or spent > allowed or self.budget.left <= 0:
                break
            self.budget.spent += 20
            if len(graph.lines) > most_edges:
                continue
            aimed, affordable = 3 * aiming < spent and self.rng.random() < 0.5, False
            with self.budget.at_most(each or min(max(work / 12, 20_000), 100_000)):
                if self._attempt(graph, aimed):
                    return True
                affordable = True
            aiming += aimed * (self.budget.spent - start - spent)
            if met and not (affordable or aimed or self.fixed):
                most_edges = max(6, 0.8 * len(graph.lines))
        return False

    def hunt(self, share: float) -> bool:
        return (
            self.sample(self.small_graphs(), 10_000, share * 0.4e6)
            or self.minimise(share * 2e6)
            or self.sample(self.large_graphs(), 10_000, share * 0.8e6)
        )

    def _plan(self, graph: Graph, aimed: bool) -> tuple[Layout | None, list[Goal], Tuner]:
        """A layout, and the goals that are left to the matrix."""
        wanted = wanted_of(self.statement, self.rng, aimed)
        numeric = [goal for goal in wanted if id(goal.term) in self._numeric]
        others = [goal for goal in wanted if id(goal.term) not in self._numeric]
        key = tuple((id(term), truth) for term, truth in others)
        if key not in self._layouts:
            self._layouts[key] = Layouts(self.statement, others, self.rng, self.budget, self.fixed)
        may_fill = not (self.fixed or any(id(term) in self._graphic for term, _ in others))
        tuner = Tuner(self.rng, self.budget, may_fill)
        return self._layouts[key].draw(graph, self.most), numeric, tuner

    def _attempt(self, graph: Graph, aimed: bool) -> bool:
        layout, wanted, tuner = self._plan(graph, aimed)
        if layout is None:
            self.tried += 1
            return False
        return self.refutes(tuner.tuned(self.filled(layout.graph, layout.assignment), wanted))

    def filled(self, graph: Graph, assignment: Mapping[str, Value]) -> Instance:
        rng, size = self.rng, len(graph.vertices)
        self.budget.charge(30 + 2 * size**2 + size**4 / 200)
        precision = random_precision(graph, rng)
        if self.hard and rng.random() < 0.6 / size:
            precision = extreme(precision, rng)
        delta = random_delta(size, rng) if self.statement.uses_delta else (Fraction(1),) * size
        return Instance(edges_of(graph.masks), precision, delta, assignment)

    def minimise(self, work: float) -> bool:
        """Whether descents in floating point, each on its own layout, find a counterexample."""
        rng, end = self.rng, self.budget.spent + work
        for drawn in count():
            if not self._numeric or self.budget.spent >= end or self.budget.left <= 0:
                break
            extra = drawn if drawn < 4 else rng.choice((1, 2, 3, 3, 3, 3, 4, 4, 5, 6, 8, 10))
            size = self.most if self.found and drawn % 2 == 0 else self.least + extra
            graph = self._graph(size, rng.choice(("complete", "complete", None)))
            self.budget.spent += 500
            with self.budget.at_most(max(work / 5, 100_000)):
                if any(map(self.refutes, self._descended(graph))):
                    return True
        return False

    def _descended(self, graph: Graph) -> Iterator[Instance]:
        """The end of a descent, ever more finely rounded, with its equations solved exactly."""
        from exactpaths.engines.search.slack import propose

        layout, wanted, tuner = self._plan(graph, aimed=True)
        if layout is None:
            return
        edges, equations = edges_of(layout.graph.masks), [g for g in wanted if g.is_equation]
        if equations and self.rng.random() < 0.5:
            # Zeros that meet the equations are kept through the descent.
            start = tuner.tuned(self.filled(layout.graph, layout.assignment), equations)
            layout = replace(layout, graph=numbered(layout.size, support(start.precision)))
        if proposal := propose(layout, wanted, self.rng, self.budget):
            edges = tuple(sorted({*edges, *proposal.edges}))
            for rows in filter(is_definite, roundings(proposal.precision)):
                yield tuner.tuned(replace(proposal, edges=edges, precision=rows), equations)

    def refutes(self, instance: Instance) -> bool:
        """Evaluate an instance exactly and count it. A simpler counterexample is kept."""
        if self.found and complexity(instance)[:2] >= complexity(self.found)[:2]:
            return False
        self.tried += 1
        holds = ExactEvaluator(instance, self.budget).holds(self.statement, instance.assignment)
        if holds is not None:
            rows = (*instance.precision, instance.delta)
            numbers = [x.as_integer_ratio() for row in rows for x in row]
            self.met.add((instance.edges, *numbers, *instance.assignment.values()))
        if holds is False:
            self.found = shrunk(self.statement, instance, self.rng, self.budget.deadline)
        return holds is False
