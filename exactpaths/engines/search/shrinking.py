"""Shrinking a counterexample to a statement."""

from contextlib import suppress
from dataclasses import replace
from random import Random

from exactpaths.budget import Budget
from exactpaths.engines.goals import reads_matrix, wanted_of
from exactpaths.engines.search.costs import ExactEvaluator
from exactpaths.engines.search.tuning import Tuner
from exactpaths.errors import Error
from exactpaths.instances.matrices import random_precision
from exactpaths.instances.shrinking import complexity, shrink, whole_multiple
from exactpaths.language import Instance, Statement

_WORK = 0.7e6


def shrunk(statement: Statement, instance: Instance, rng: Random, deadline: float) -> Instance:
    """This has work of its own, so that what was found late is shrunk as well."""
    budget = Budget(_WORK, deadline)

    def fails(candidate: Instance) -> bool:
        with suppress(Error), budget.at_most(_WORK):
            evaluator = ExactEvaluator(candidate, budget)
            return evaluator.holds(statement, candidate.assignment) is False
        return False

    best = instance = shrink(instance, fails)
    if all(x.denominator == 1 and abs(x) < 10 for row in instance.precision for x in row):
        return instance
    # Rounding breaks equations, so they are solved anew from small integers.
    tuner = Tuner(rng, budget, may_fill=True)
    for kind in ["tiny integers", "tiny integers", "strong cliques", "both signs"] * 12:
        goals = wanted_of(statement, rng, aimed=True)
        if equations := [goal for goal in goals if goal.is_equation and reads_matrix(goal.term)]:
            with suppress(Error), budget.at_most(20_000):
                fresh = replace(instance, precision=random_precision(instance.graph, rng, kind))
                tuned = tuner.tuned(fresh, equations)
                for each in (tuned, replace(tuned, precision=whole_multiple(tuned.precision))):
                    best = each if complexity(each) < complexity(best) and fails(each) else best
    return instance if best is instance else shrink(best, fails)
