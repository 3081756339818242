"""Make a failing case simpler: fewer vertices, then fewer edges, then shorter numbers."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import Any, TypeVar

import numpy as np

from exactpaths.oracle.cases import PRECISIONS, Case, unit_diagonal
from exactpaths.oracle.implementations import Implementation
from exactpaths.oracle.judging import Result, judge
from exactpaths.oracle.minors import Doubles

T = TypeVar("T")

_SECONDS = 2.5


def shrink(failure: Result, implementation: Implementation) -> Result:
    """The simplest fair case with the same kind of failure that greedy steps reach in time."""
    if not implementation.batch or failure.kind == "timeout":
        return failure
    deadline, ids = time.monotonic() + _SECONDS, count(1)

    def candidates(case: Case, step: Callable[[Case], Iterator[Case]]) -> Iterator[Case]:
        to_beat = _complexity(case)
        for candidate in step(case):
            if time.monotonic() > deadline:
                return
            if _complexity(candidate) < to_beat:
                numbered = replace(candidate, id=next(ids))
                yield from [numbered] * numbered.is_fair()

    def first_failure(cases: Iterator[Case]) -> Result | None:
        while batch := list(islice(cases, implementation.batch)):
            for result in map(judge, batch, implementation.answers(batch)):
                if result.kind == failure.kind:
                    return result
        return None

    while True:
        start = failure
        for step in (_fewer_vertices, _fewer_edges, _all_rounded, _one_rounded, _smaller_sets):
            while simpler := first_failure(candidates(failure.case, step)):
                failure = simpler
        if failure is start:
            return failure


def _complexity(case: Case) -> tuple[int, ...]:
    entries = case.K[case.K != 0].tolist()
    listed = sum(len(value) for value in case.arguments.values() if isinstance(value, list))
    return case.size, len(entries), sum(len(repr(abs(x))) for x in entries), listed


def _with_matrix(case: Case, K: Doubles) -> Case:
    with np.errstate(over="ignore"):
        return replace(case, K=K.astype(PRECISIONS[case.precision].dtype).astype(float) + 0.0)


def _chunks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """All of the items, then halves, then quarters, down to each alone."""
    length = len(items)
    while length:
        yield from (items[i : i + length] for i in range(0, len(items), length))
        length //= 2


def _fewer_vertices(case: Case) -> Iterator[Case]:
    ends = {case.arguments.get("x"), case.arguments.get("y")}
    for gone in _chunks([v for v in reversed(range(case.size)) if v not in ends]):
        kept = sorted(set(range(case.size)).difference(gone))
        new = {v: i for i, v in enumerate(kept)}
        arguments: dict[str, Any] = {
            name: [new[v] for v in value if v in new] if isinstance(value, list) else new[value]
            for name, value in case.arguments.items()
        }
        if min(len(kept), len(arguments.get("path", kept))) >= 2 and arguments.get("A", kept):
            yield replace(case, K=case.K[np.ix_(kept, kept)], arguments=arguments)


def _fewer_edges(case: Case) -> Iterator[Case]:
    """The path keeps its own edges: a weight of zero would hide the fault."""
    for gone in _chunks(np.argwhere(np.triu(case.K, 1)).tolist()):
        K, (us, vs) = case.K.copy(), np.transpose(gone)
        K[us, vs] = K[vs, us] = 0
        if (candidate := replace(case, K=K)).crosses_zero == case.crosses_zero:
            yield candidate


def _rounded(K: Doubles, digits: int) -> Doubles:
    rounded = np.zeros_like(K)
    rounded[K != 0] = [float(f"{x:.{digits}g}") for x in K[K != 0].tolist()]
    return rounded


def _all_rounded(case: Case) -> Iterator[Case]:
    """Plain matrices with the same signs first, and then K to ever more digits."""
    K = case.K
    edges = np.sign(K) - np.eye(case.size)
    plain = edges + np.diag(abs(edges).sum(axis=0) + 1)
    uneven = plain + np.diag(np.arange(case.size))
    typical = 2.0 ** np.round(np.log2(K.diagonal()).mean())
    for matrix in (plain, uneven, plain * _rounded(np.array([typical]), 1), plain * typical):
        yield _with_matrix(case, matrix)
    unit = unit_diagonal(K)
    for digits in (1, 2, 3):
        yield _with_matrix(case, np.sign(K) * np.round(abs(unit) * 10**digits).clip(1))
    for digits in (1, 2, 3, 4, 6, 9, 13):
        yield _with_matrix(case, _rounded(unit, digits))
        yield _with_matrix(case, _rounded(K, digits))


def _one_rounded(case: Case) -> Iterator[Case]:
    for u, v in np.argwhere(np.triu(case.K)).tolist():
        entry = case.K[u, v]
        for simpler in {np.sign(entry), *(float(f"{entry:.{digits}g}") for digits in (1, 3))}:
            K = case.K.copy()
            K[u, v] = K[v, u] = simpler
            yield _with_matrix(case, K)


def _smaller_sets(case: Case) -> Iterator[Case]:
    for name, least in (("given", 0), ("A", 1)):
        vertices = case.arguments.get(name, [])
        for gone in _chunks(vertices):
            if len(kept := [v for v in vertices if v not in gone]) >= least:
                yield replace(case, arguments={**case.arguments, name: kept})
