"""The search for a counterexample. Whatever it reports has been evaluated exactly."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, repeat
from random import Random
from typing import Any

from exactpaths.engines.search_costs import ExactEvaluator
from exactpaths.engines.search_goals import Goal, goals, reads_graph, reads_matrix
from exactpaths.engines.search_layouts import Layout, Layouts
from exactpaths.engines.search_tuning import Tuner
from exactpaths.engines.work import Meter
from exactpaths.errors import Error
from exactpaths.graphs import Graph
from exactpaths.instances.graphs import edges_of, every_graph, numbered, random_graph
from exactpaths.instances.matrices import (
    extreme,
    is_definite,
    random_delta,
    random_precision,
    support,
)
from exactpaths.instances.shrinking import complexity, is_tiny, roundings, shrink, whole_multiple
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


def sample(statement: Statement, seed: int = 0, instances: int = 200) -> Search:
    """A quick pass over about so many instances, or fewer if they are costly; smallest first."""
    run = _Run(statement, Random(seed), Meter())

    def look() -> bool:
        return run.sample(run.graphs(7), instances, instances * _WORK_OF_AN_INSTANCE)

    look()
    while run.look_below(look):
        pass
    return run.result


def hunt(statement: Statement, seed: int = 0, deadline: float | None = None) -> Search:
    """The hard search, of a few seconds. A deadline on `time.monotonic()` only cuts it short."""
    run = _Run(statement, Random(seed), Meter(deadline=deadline), hard=True)
    run.hunt(1)
    while run.look_below(lambda: run.hunt(0.25)):
        pass
    return run.result


def on_graph(statement: Statement, graph: Graph, rng: Random, instances: int) -> Search:
    """Instances on one graph. A counterexample is shrunk, and so may lie on a smaller one."""
    run = _Run(statement, rng, Meter(), fixed=True)
    plain = numbered(len(graph.vertices), edges_of(graph.masks))
    run.sample(repeat(plain, 8 * instances + 8), instances, 1e6 + 1e5 * instances, each=2e6)
    return run.result


def in_case(
    statement: Statement, graph: Graph, assignment: Mapping[str, Value], deadline: float | None
) -> Instance | None:
    """A counterexample from a few matrices on one graph, under one assignment."""
    run = _Run(statement, Random(0), Meter(deadline=deadline))
    with run.meter.at_most(200_000):
        any(run.refutes(run.filled(graph, assignment)) for _ in range(12))
    return run.found


class _Run:
    """One search. If `fixed`, graphs stay as they are given; if `hard`, matrices go to extremes."""

    def __init__(
        self,
        statement: Statement,
        rng: Random,
        meter: Meter,
        fixed: bool = False,
        hard: bool = False,
    ) -> None:
        self.statement, self.rng, self.meter = statement, rng, meter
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

    def look_below(self, look: Callable[[], object]) -> bool:
        """Whether looking again finds a counterexample with fewer vertices."""
        best = self.found
        if best and best.size > self.least:
            self.most = best.size - 1
            look()
        return self.found is not best

    def graphs(self, largest: int) -> Iterator[Graph]:
        """Every small graph in order of size, and then random ones that slowly grow."""
        for size in range(self.least, min(4, self.most) + 1):
            yield from [graph for graph in every_graph(size) for _ in range(3 if size < 4 else 1)]
        for drawn in count():
            top = min(self.most, max(self.least, min(largest, 4 + drawn // 8)))
            size = max(self.rng.randint(self.least, top) for _ in range(2))
            self.meter.spent += 10 * size
            yield random_graph(size, self.rng)

    def sample(self, graphs: Iterator[Graph], instances: int, work: float, each: float = 0) -> bool:
        """Whether random instances hold a counterexample. A third of the work is aimed at one."""
        start, before, most, aiming = self.meter.spent, len(self.met), self.most, 0.0
        try:
            for graph in graphs:
                met, spent = len(self.met) - before, self.meter.spent - start
                enough = met >= min(10, instances) or self.found
                if met >= instances or spent > (work if enough else 2 * work + 20_000):
                    break
                if not self.meter.left:
                    break
                self.meter.spent += 20
                aimed, affordable = 3 * aiming < spent and self.rng.random() < 0.5, False
                with self.meter.at_most(each or min(max(work / 6, 20_000), 100_000)):
                    if self._attempt(graph, aimed):
                        return True
                    affordable = True
                aiming += aimed * (self.meter.spent - start - spent)
                if met and not (affordable or aimed):
                    self.most = min(self.most, max(self.least, 4, len(graph.vertices) - 1))
            return False
        finally:
            self.most = most

    def hunt(self, share: float) -> bool:
        return (
            self.sample(self.graphs(6), 10_000, share * 0.4e6)
            or self._minimise(share * 2e6)
            or self.sample(self.graphs(13), 10_000, share * 0.8e6)
        )

    def _goals(self, aimed: bool) -> list[Goal]:
        """To aim is to deny the conclusion."""
        wanted = [g for each in self.statement.hypotheses for g in goals(each, True, self.rng)]
        return wanted + (goals(self.statement.conclusion, False, self.rng) if aimed else [])

    def _plan(self, graph: Graph, aimed: bool) -> tuple[Layout | None, list[Goal], Tuner]:
        """A layout, and the goals that are left to the matrix."""
        wanted = self._goals(aimed)
        numeric = [goal for goal in wanted if id(goal.term) in self._numeric]
        others = [goal for goal in wanted if id(goal.term) not in self._numeric]
        key = tuple((id(term), truth) for term, truth in others)
        if key not in self._layouts:
            self._layouts[key] = Layouts(self.statement, others, self.rng, self.meter, self.fixed)
        may_fill = not (self.fixed or any(id(term) in self._graphic for term, _ in others))
        tuner = Tuner(self.rng, self.meter, may_fill)
        return self._layouts[key].draw(graph, self.most), numeric, tuner

    def _attempt(self, graph: Graph, aimed: bool) -> bool:
        layout, wanted, tuner = self._plan(graph, aimed)
        if layout is None:
            self.tried += 1
            return False
        return self.refutes(tuner.tuned(self.filled(layout.graph, layout.assignment), wanted))

    def filled(self, graph: Graph, assignment: Mapping[str, Value]) -> Instance:
        rng, size = self.rng, len(graph.vertices)
        self.meter.charge(30 + 2 * size**2 + size**4 / 200)
        precision = random_precision(graph, rng)
        if self.hard and rng.random() < 0.15:
            precision = extreme(precision, rng)
        delta = random_delta(size, rng) if self.statement.uses_delta else (Fraction(1),) * size
        return Instance(edges_of(graph.masks), precision, delta, assignment)

    def _minimise(self, work: float) -> bool:
        """Whether descents in floating point, each on its own layout, find a counterexample."""
        from exactpaths.engines.search_slack import propose

        rng, end = self.rng, self.meter.spent + work
        for drawn in count():
            if not self._numeric or self.meter.spent > end or not self.meter.left:
                break
            self.meter.spent += 500
            top = min(self.most, self.least + rng.choice((1, 2, 3, 3, 3, 3, 4, 4, 5, 6, 8, 10)))
            size = top if drawn > 3 else min(top, self.least + drawn)
            graph = random_graph(size, rng, rng.choice(("complete", "complete", None)))
            with self.meter.at_most(min(work / 4, 400_000)):
                layout, wanted, tuner = self._plan(graph, aimed=True)
                if layout and self._confirmed(layout, wanted, tuner, propose):
                    return True
        return False

    def _confirmed(self, layout: Layout, wanted: list[Goal], tuner: Tuner, propose: Any) -> bool:
        """Descend on the zeros of a matrix that meets the equations; then round, and check."""
        equations = [goal for goal in wanted if goal.is_equation]
        start = (
            tuner.tuned(self.filled(layout.graph, layout.assignment), equations)
            if equations
            else None
        )
        sparse = (
            layout
            if start is None
            else replace(layout, graph=numbered(layout.size, support(start.precision)))
        )
        proposal = propose(sparse, wanted, self.rng, self.meter)
        for rows in roundings(proposal.precision) if proposal else ():
            if is_definite(rows):
                edges = tuple(sorted({*edges_of(layout.graph.masks), *proposal.edges}))
                instance = replace(proposal, edges=edges, precision=rows)
                if self.refutes(tuner.tuned(instance, equations)):
                    return True
        return False

    def refutes(self, instance: Instance) -> bool:
        """Evaluate an instance exactly and count it. A counterexample is shrunk and kept."""
        self.tried += 1
        holds = ExactEvaluator(instance, self.meter).holds(self.statement, instance.assignment)
        if holds is not None:
            rows = (*instance.precision, instance.delta)
            numbers = [x.as_integer_ratio() for row in rows for x in row]
            self.met.add((instance.edges, *numbers, *instance.assignment.values()))
        if holds is False:
            self.found = min(filter(None, (self.found, self._shrunk(instance))), key=complexity)
        return holds is False

    def _shrunk(self, instance: Instance) -> Instance:
        """Shrinking has work of its own, so that what was found late is shrunk as well."""
        meter = Meter(0.7e6, self.meter.deadline)

        def fails(candidate: Instance) -> bool:
            with suppress(Error), meter.at_most(meter.limit):
                evaluator = ExactEvaluator(candidate, meter)
                return evaluator.holds(self.statement, candidate.assignment) is False
            return False

        instance = shrink(instance, fails)
        # Rounding breaks equations, so they are solved anew from tiny integers.
        tuner, best = Tuner(self.rng, meter, may_fill=True), instance
        for _ in range(0 if is_tiny(instance) else 40):
            equations = [g for g in self._goals(True) if g.is_equation and reads_matrix(g.term)]
            with suppress(Error), meter.at_most(20_000 * bool(equations)):
                tiny = random_precision(instance.graph, self.rng, "tiny integers")
                tuned = tuner.tuned(replace(instance, precision=tiny), equations)
                for each in (tuned, replace(tuned, precision=whole_multiple(tuned.precision))):
                    best = each if complexity(each) < complexity(best) and fails(each) else best
        return instance if best is instance else shrink(best, fails)
