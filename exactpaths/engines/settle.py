"""Gives each engine its turn at a statement."""

import time

from exactpaths import kernel
from exactpaths.engines.outcome import Verdict
from exactpaths.engines.polynomial import exhaust
from exactpaths.engines.prover import find_proof
from exactpaths.engines.search import hunt, sample
from exactpaths.engines.settlement import Settlement
from exactpaths.errors import Error, whole_number
from exactpaths.kernel.axioms import axiom_stated
from exactpaths.kernel.regions import cases
from exactpaths.language import Instance, Statement, parse


class Disagreement(AssertionError):
    """Two engines contradict each other. This is a fault in exactpaths, never in the input."""


def prove(
    statement: str,
    where: str | None = None,
    *,
    seed: int = 0,
    time: float | None = None,
    max_vertices: int | None = None,
) -> Settlement:
    """Prove a statement for every size, refute it exactly, or say how far it was checked.

    `time` bounds the run in seconds; `max_vertices` is the size to check an identity up to.
    """
    check_effort(seed, time, max_vertices)
    return settle(parse(statement, where), int(seed), deadline_after(time), max_vertices)


def assert_proved(statement: str, where: str | None = None, *, at_least: str = "proved") -> None:
    """For tests: fail, showing any counterexample, unless the verdict is `at_least` or better."""
    __tracebackhide__ = True
    ranks = [Verdict.PROVED, Verdict.BOUNDED, Verdict.TESTED]
    if at_least not in ranks:
        raise Error('at_least is "proved", "bounded" or "tested".')
    found = prove(statement, where)
    if found.verdict not in ranks[: ranks.index(Verdict(at_least)) + 1]:
        raise AssertionError(repr(found))


def check_effort(seed: object, seconds: object, max_vertices: object) -> None:
    whole_number("seed", seed)
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise Error("The time allowed must be a positive number of seconds.")
    if max_vertices is not None:
        whole_number("number of vertices", max_vertices, 1)


def deadline_after(seconds: float | None) -> float | None:
    return None if seconds is None else time.monotonic() + seconds


def settle(
    statement: Statement,
    seed: int = 0,
    deadline: float | None = None,
    max_vertices: int | None = None,
    hard: bool = True,
) -> Settlement:
    """`hard` runs the long search on what is not proved."""
    cases(statement)  # Too many regions are refused before any work is done.
    found = sample(statement, seed, deadline=deadline)
    if found.counterexample:
        return _refuted(statement, found.counterexample, found.instances)
    instances, tried = found.instances, found.tried

    provable = statement.on == "undirected" and not axiom_stated(statement)
    proof = find_proof(statement, deadline) if provable else None
    if not instances or (hard and proof is None):
        found = hunt(statement, seed, deadline)
        instances, tried = instances + found.instances, tried + found.tried
        if found.counterexample:
            return _refuted(statement, found.counterexample, instances, proof)
    if proof is not None and instances:
        return Settlement.certified(kernel.certificate(statement, proof=proof), instances)

    reach = exhaust(statement, max_vertices, deadline)
    if reach.counterexample:
        return _refuted(statement, reach.counterexample, instances, proof)
    stopped = " before the time ran out" if deadline and time.monotonic() > deadline else ""
    if not instances:
        evidence = f"none of {tried:,} instances tried{stopped} met the hypotheses"
        return Settlement(Verdict.UNTESTED, evidence, statement=statement)
    if reach.max_vertices and reach.instances:
        evidence = f"every graph of up to {reach.max_vertices} vertices and every matrix on it"
        return Settlement(
            Verdict.BOUNDED, evidence, instances, reach.max_vertices, statement=statement
        )
    evidence = f"no exception in {instances:,} exact instances{stopped}, which is not a proof"
    return Settlement(Verdict.TESTED, evidence, instances, statement=statement)


def _refuted(
    statement: Statement, instance: Instance, instances: int, proof: object = None
) -> Settlement:
    if proof is not None:
        raise Disagreement(f"{statement.text} was both proved and refuted.")
    certificate = kernel.certificate(statement, counterexample=instance.to_json())
    return Settlement.certified(certificate, instances)
