"""Complexes: chordless paths u -> w -- ... -- w' <- v. They may be exponentially many.

The edges need not form a chain graph, since local recovery looks for complexes too: `adjacent`
holds every edge, `lines` those without an arrowhead, and `tails[w]` those with one at w.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from exactpaths.errors import Limit
from exactpaths.graphs.paths import Path
from exactpaths.graphs.separation import Around, trace

COMPLEX_STEPS = Limit(
    "number of steps in a search for complexes",
    2_000_000,
    "the pattern gives their arrows without listing them",
)


@dataclass
class ComplexSearch:
    adjacent: Around
    lines: Around
    tails: Around
    steps: int = 0

    def arrows(self) -> list[tuple[int, int]]:
        """The arrows that end some complex."""
        return [arrow for arrow in self._heads() if self._begins_complex(arrow)]

    def complexes(self) -> list[Path]:
        """Every complex, read from its lower parent."""
        found: list[Path] = []
        stack: list[Path] = [*self._heads()]
        while stack:
            path = stack.pop()
            near = self._near(path)
            if self._shortest(path, near):
                found += [(*path, v) for v in self.tails[path[-1]] if v > path[0] and v not in near]
                stack += [(*path, w) for w in self.lines[path[-1]] if w not in near]
            self.steps += len(near) + len(self.tails[path[-1]])
            COMPLEX_STEPS.check(self.steps)
        return sorted(found)

    def _heads(self) -> Iterator[tuple[int, int]]:
        return ((u, w) for w, tails in enumerate(self.tails) for u in tails)

    def _begins_complex(self, arrow: Path) -> bool:
        stack, self.steps = [arrow], 0
        while stack:
            path = stack.pop()
            near = self._near(path)
            if whole := self._shortest(path, near):
                # In a chain graph the shortest completion is chordless, and the search ends here.
                on_path = set(whole)
                ends = sum(len(on_path.intersection(self.adjacent[v])) for v in whole)
                if ends == 2 * (len(whole) - 1):
                    return True
                COMPLEX_STEPS.check(self.steps)
                stack += [(*path, w) for w in self.lines[path[-1]] if w not in near]
        return False

    def _near(self, path: Path) -> set[int]:
        """The vertices that would give a longer path a repeat or a chord."""
        return set(path).union(*(self.adjacent[v] for v in path[:-1]))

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
