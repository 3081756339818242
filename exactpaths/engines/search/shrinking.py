"""Shrinking a counterexample to a statement."""

from contextlib import suppress
from dataclasses import replace
from random import Random

from exactpaths.budget import Budget
from exactpaths.engines.goals import reads_matrix, wanted_of
from exactpaths.engines.search.costs import ExactEvaluator
from exactpaths.engines.search.duality import dual, inverted
from exactpaths.engines.search.tuning import Tuner
from exactpaths.errors import Error
from exactpaths.instances.matrices import random_parameters
from exactpaths.instances.shrinking import complexity, digits, shrink, whole_multiple
from exactpaths.language import Instance, Statement

_WORK = 0.7e6


def shrunk(statement: Statement, instance: Instance, rng: Random, deadline: float) -> Instance:
    """With small entries in K or, failing that, in Sigma."""
    best = _shrunk(statement, instance, rng, deadline)
    if digits(best.parameters) <= 3 or not (other := dual(statement)):
        return best
    rival = _shrunk(other, inverted(instance), rng, deadline)
    is_simpler = (rival.size, digits(rival.parameters)) < (best.size, digits(best.parameters))
    return inverted(rival) if is_simpler else best


def _shrunk(statement: Statement, instance: Instance, rng: Random, deadline: float) -> Instance:
    """This has work of its own, so that what was found late is shrunk as well."""
    budget = Budget(_WORK, deadline)

    def fails(candidate: Instance) -> bool:
        with suppress(Error), budget.at_most(_WORK):
            evaluator = ExactEvaluator(candidate, budget)
            return evaluator.holds(statement, candidate.assignment) is False
        return False

    best = instance = shrink(instance, fails, budget=budget)
    if digits(instance.parameters) == 1:
        return instance
    # Rounding breaks equations, so they are solved anew from small integers.
    budget = Budget(_WORK / 2, deadline)
    tuner = Tuner(rng, budget, may_fill=statement.on == "undirected")
    for kind in ["tiny integers", "tiny integers", "strong cliques", "both signs"] * 12:
        goals = wanted_of(statement, rng, aimed=True)
        if equations := [goal for goal in goals if goal.is_equation and reads_matrix(goal.term)]:
            with suppress(Error), budget.at_most(20_000):
                fresh = replace(instance, parameters=random_parameters(instance.graph, rng, kind))
                tuned = tuner.tuned(fresh, equations)
                for each in (tuned, replace(tuned, parameters=whole_multiple(tuned.parameters))):
                    best = each if complexity(each) < complexity(best) and fails(each) else best
    return instance if best is instance else shrink(best, fails, budget=budget)
