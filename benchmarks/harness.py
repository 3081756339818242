"""Timing two routes to one answer, side by side."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """A ratio, a time or a size, with its target."""

    job: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool:
        return (self.at_least or 0) <= self.value <= (self.at_most or float("inf"))


def seconds(run: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    gc.collect()
    start = clock()
    run()
    return clock() - start


def speedup(
    job: str,
    ours: Callable[[], object],
    peer: Callable[[], object],
    at_least: float | None,
    repeats: int = 3,
    clock: Callable[[], float] = time.perf_counter,
) -> Figure:
    """The peer's best time over ours. The two alternate, so both meet the same load."""
    rounds = [(seconds(ours, clock), seconds(peer, clock)) for _ in range(repeats)]
    mine, theirs = map(min, zip(*rounds, strict=True))
    return Figure(job, theirs / mine, "×", at_least, detail=f"{mine:.3g} s against {theirs:.3g} s")
