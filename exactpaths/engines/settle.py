"""Gives each engine its turn at a statement."""

import time
from collections.abc import Mapping
from functools import partial
from itertools import count, takewhile
from math import inf
from typing import Any

from exactpaths import kernel
from exactpaths.engines.goals import has_numbers
from exactpaths.engines.outcome import Verdict
from exactpaths.engines.polynomial import Exhaustion, check_size, exhaust
from exactpaths.engines.prover import attempt_proof
from exactpaths.engines.prover.proving import WORK
from exactpaths.engines.search import Search, gather, hunt, sample
from exactpaths.engines.settlement import Settlement
from exactpaths.errors import Error, Limit, TooLarge, whole_number
from exactpaths.kernel.axioms import axiom_stated
from exactpaths.language import Statement
from exactpaths.language.syntax import GRAPH_CLASSES
from exactpaths.tables import counted
from exactpaths.workers import Lost, workers

Certificate = dict[str, Any]
# By id, the proof of each; None for one that the prover knows.
Lemmas = Mapping[str, Certificate | None]

JOBS = Limit("number of jobs", 256)
# With fewer instances than this that meet the hypotheses, the search looks for more.
_ENOUGH_INSTANCES = 100
_SAMPLE, _SMALL_SAMPLE = 200, 20


class Disagreement(AssertionError):
    """Two engines contradict each other. This is a fault in exactpaths, never in the input."""


def check_effort(seed: object, seconds: object, max_vertices: object, jobs: object) -> None:
    whole_number("seed", seed)
    JOBS.check(whole_number("number of jobs", jobs, 1))
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise Error("The time allowed must be a positive number of seconds.")
    if max_vertices is not None:
        whole_number("number of vertices", max_vertices, 1)


def deadline_after(seconds: float | None) -> float | None:
    return None if seconds in (None, inf) else time.monotonic() + (seconds or 0)


def settle(
    statement: Statement,
    seed: int = 0,
    deadline: float | None = None,
    max_vertices: int | None = None,
    hard: bool = True,
    lemmas: Lemmas | None = None,
    jobs: int = 1,
    tries_proof: bool = True,
) -> Settlement:
    """If `hard`, what is not proved gets the long search, on `jobs` cores until any deadline."""
    check_size(statement, max_vertices)
    # A statement that is expected to be proved needs instances only as a check on its proof.
    is_in_doubt = hard or not tries_proof
    search = sample(statement, seed, _SAMPLE if is_in_doubt else _SMALL_SAMPLE, deadline)
    if search.counterexample:
        return _refuted(statement, search)

    # A proof that fails is slow, so a short attempt and a short hunt come before the long ones.
    proof, lacked = None, ""
    if tries_proof and hard:
        proof, lacked = _attempt(statement, _by(deadline, 0.4, 2.5), lemmas, WORK / 8)
    if proof is None and hard:
        search += hunt(statement, seed + (1 << 30), _by(deadline, 0.5), effort=0.3)
        if search.counterexample:
            return _refuted(statement, search)
    if proof is None and tries_proof:
        proof, lacked = _attempt(statement, _by(deadline, 0.5), lemmas, WORK)
    if proof is not None:
        if not search.instances:
            search += gather(statement, 1, seed, deadline)
        if search.counterexample:
            raise Disagreement(f"{statement.text} was both proved and refuted.")
        if not search.instances:
            return _untested(statement, search, deadline)
        try:
            return Settlement.certified(proof, search.instances)
        except TooLarge:
            lacked = "It found a proof that is too long to check; a lemma may shorten it."

    reach = exhaust(statement, max_vertices, deadline)
    search += Search(reach.counterexample)
    if not search.counterexample and (hard or not search.instances):
        search += hunt(statement, seed, deadline, effort=0.6 if reach.max_vertices else 1)
    if not search.counterexample and hard and 0 < search.instances < _ENOUGH_INSTANCES:
        search += hunt(statement, seed + (1 << 31), deadline, effort=0.7)
    if not search.counterexample and hard and search.instances < _ENOUGH_INSTANCES:
        search += gather(statement, _ENOUGH_INSTANCES - search.instances, seed, deadline)
    was_cut = _has_passed(deadline)
    if not search.counterexample and hard and deadline and not was_cut:
        search += _until(deadline, statement, seed, jobs)
    if search.counterexample:
        return _refuted(statement, search)
    if not search.instances:
        return _untested(statement, search, deadline)
    return _unproved(statement, search, reach, max_vertices, lacked, was_cut)


def _attempt(
    statement: Statement, deadline: float | None, lemmas: Lemmas | None, work: float
) -> tuple[Certificate | None, str]:
    """The certificate of a proof, or else what the prover lacked."""
    if axiom_stated(statement):
        return None, ""
    attempt = attempt_proof(statement, deadline, lemmas or {}, work)
    return attempt.certificate, attempt.lacked


def _by(deadline: float | None, share: float, most: float = inf) -> float | None:
    """The deadline of a step that gets a share of the time left, and at most `most` seconds."""
    now = time.monotonic()
    return None if deadline is None else now + min(share * (deadline - now), most)


def _has_passed(deadline: float | None) -> bool:
    return deadline is not None and time.monotonic() > deadline


def _until(deadline: float, statement: Statement, seed: int, jobs: int) -> Search:
    """Hard searches with one new seed after another."""
    search = Search()
    rounds = takewhile(lambda _: not _has_passed(deadline), count(1))
    with workers(jobs, None) as pool:
        for _, found in pool.map(partial(_round, statement, seed, deadline), rounds):
            if not isinstance(found, Lost):
                search += found
            if search.counterexample:
                break
    return search


def _round(statement: Statement, seed: int, deadline: float, number: int) -> Search:
    """Every fourth is longer, which lets it afford larger graphs."""
    return hunt(statement, seed + (number << 32), deadline, effort=1 if number % 4 else 3)


def _refuted(statement: Statement, search: Search) -> Settlement:
    assert search.counterexample
    certificate = kernel.certificate(statement, counterexample=search.counterexample.to_json())
    return Settlement.certified(certificate, search.instances)


def _untested(statement: Statement, search: Search, deadline: float | None) -> Settlement:
    stopped = " before the time ran out" if _has_passed(deadline) else ""
    evidence = f"none of {search.tried:,} instances tried{stopped} met the hypotheses"
    if 2 * search.too_costly > search.tried:
        evidence = (
            f"{search.too_costly:,} of {search.tried:,} instances were too costly to evaluate"
        )
    return Settlement(Verdict.UNTESTED, evidence, statement=statement)


def _unproved(
    statement: Statement,
    search: Search,
    reach: Exhaustion,
    asked: int | None,
    lacked: str,
    was_cut: bool,
) -> Settlement:
    stopped = " before the time ran out" if was_cut else ""
    if size := reach.max_vertices:
        graph = "graph" if statement.on == "undirected" else GRAPH_CLASSES[statement.on]
        model = "matrix" if statement.on == "undirected" else "model"
        verdict, evidence = Verdict.BOUNDED, f"every {graph} of up to {_vertices(size)}"
        if has_numbers(statement):
            evidence += f" and every {model} on it"
        if asked and size < asked:
            evidence += f"; {asked} could not be reached{stopped}"
    else:
        instances = counted(search.instances, "exact instance")
        verdict, evidence = Verdict.TESTED, f"no exception in {instances}{stopped}"
        evidence += ", which is not a proof"
    return Settlement(
        verdict, evidence, search.instances, size, statement=statement, search=search, lacked=lacked
    )


def _vertices(size: int) -> str:
    return "1 vertex" if size == 1 else f"{size} vertices"
