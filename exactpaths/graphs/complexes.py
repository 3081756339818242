"""Complexes: chordless paths u -> w -- ... -- w' <- v. They may be exponentially many.

The edges need not form a chain graph, since local recovery looks for complexes too: `adjacent`
holds every edge, `lines` those without an arrowhead, and `tails[w]` those with one at w.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from exactpaths.errors import Limit
from exactpaths.graphs.paths import Path
from exactpaths.graphs.separation import Around, trace

COMPLEX_STEPS = Limit(
    "number of steps in a search for complexes",
    10_000_000,
    "the pattern gives their arrows without listing them",
)


# The start of a complex, and the vertices that would give it a repeat or a chord if it went on.
Start = tuple[Path, set[int]]


@dataclass
class ComplexSearch:
    adjacent: Sequence[set[int]]
    lines: Around
    tails: Around
    steps: int = 0

    def arrows(self) -> list[tuple[int, int]]:
        """The arrows that end some complex."""
        return [(path[0], path[1]) for path, near in self._starts() if self._goes_on(path, near)]

    def complexes(self) -> list[Path]:
        """Every complex, read from its lower parent."""
        found: list[Path] = []
        stack = [*self._starts()]
        while stack:
            path, near = stack.pop()
            if self._shortest(path, near):
                found += [(*path, v) for v in self.tails[path[-1]] if v > path[0] and v not in near]
                stack += self._longer(path, near)
        return sorted(found)

    def _starts(self) -> Iterator[Start]:
        arrows = sorted((u, w) for w, tails in enumerate(self.tails) for u in tails)
        for u, from_u in groupby(arrows, itemgetter(0)):
            near = {u, *self.adjacent[u]}
            yield from ((arrow, near) for arrow in from_u)

    def _longer(self, path: Path, near: set[int]) -> list[Start]:
        nearer = near | self.adjacent[path[-1]]
        self.steps += len(nearer)
        COMPLEX_STEPS.check(self.steps)
        return [((*path, w), nearer) for w in self.lines[path[-1]] if w not in near]

    def _goes_on(self, path: Path, near: set[int]) -> bool:
        stack, self.steps = [(path, near)], 0
        while stack:
            if whole := self._shortest(*(start := stack.pop())):
                # In a chain graph the shortest completion is chordless, and the search ends here.
                on_path = set(whole)
                if sum(len(on_path & self.adjacent[v]) for v in whole) == 2 * (len(whole) - 1):
                    return True
                stack += self._longer(*start)
        return False

    def _shortest(self, path: Path, near: set[int]) -> Path | None:
        """A shortest way to go on by lines and then against an arrow, keeping out of `near`."""
        queue, before = [path[-1]], {path[-1]: -1}
        for w in queue:
            self.steps += 1
            for v in self.tails[w]:
                if v not in near:
                    return (*path[:-1], *trace(before, w), v)
            for v in self.lines[w]:
                if v not in near and v not in before:
                    before[v] = w
                    queue.append(v)
        return None
