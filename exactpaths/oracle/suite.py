"""The cases that a quantity, a seed and a choice of families and sizes stand for."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from exactpaths.errors import Error, Limit, notice, whole_number
from exactpaths.oracle.cases import PRECISIONS, VARIABLES, Case, choice
from exactpaths.oracle.draws import Draw
from exactpaths.oracle.families import FAMILIES, Recipe
from exactpaths.oracle.truth import QUANTITIES
from exactpaths.progress import track

ENTRIES = Limit("number of matrix entries in the oracle's cases", 10_000_000, "choose fewer sizes")
BETWEENNESS_VARIABLES = Limit("number of variables in an oracle case of betweenness", 150)


class Suite:
    """The cases, smallest first. Their ids depend on the settings, so that answers cannot stray.

    `sizes` replaces each family's own numbers of variables, and `max_size` drops the larger ones.
    """

    def __init__(
        self,
        quantity: str,
        precision: str = "double",
        *,
        seed: int = 0,
        families: Iterable[str] | None = None,
        sizes: Iterable[int] | None = None,
        max_size: int | None = None,
    ) -> None:
        self.quantity = choice("quantity", quantity, QUANTITIES)
        self.precision = choice("precision", precision, PRECISIONS)
        self.seed = whole_number("seed", seed)
        chosen = {choice("family", name, FAMILIES) for name in _several(families, FAMILIES)}
        self.families = [name for name in FAMILIES if name in chosen]
        self.sizes = None if sizes is None else sorted(set(map(self._size, _several(sizes, ()))))
        self.max_size = None if max_size is None else whole_number("largest size", max_size)

        plan = sorted(self._plan(), key=lambda step: step[2])
        ENTRIES.check(sum(size * size for *_, size, _ in plan))
        first = (1_000 + zlib.crc32(repr(self.settings).encode()) % 9_000) * 100_000
        drawn = (self._draw(first + i, *step) for i, step in enumerate(track(plan, "Drawing")))
        self.cases = list(filter(None, drawn))
        if not self.cases:
            raise Error("These families have no case of these sizes; choose others.")
        empty = chosen - {case.family for case in self.cases}
        if empty and families is not None:
            notice(f"At these sizes there is no case of {' or '.join(sorted(empty))}.")

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that make this suite again."""
        names = ("quantity", "precision", "seed", "families", "sizes", "max_size")
        return {name: getattr(self, name) for name in names}

    def _size(self, value: object) -> int:
        size = whole_number("size of a case", value, 2)
        (BETWEENNESS_VARIABLES if self.quantity == "betweenness" else VARIABLES).check(size)
        return size

    def _plan(self) -> Iterator[tuple[str, int, int, int]]:
        for family in self.families:
            for index, recipe in enumerate(FAMILIES[family]):
                for turn, size in enumerate(self._sizes(recipe)):
                    if size in recipe.possible and (self.max_size is None or size <= self.max_size):
                        yield family, index, size, turn

    def _sizes(self, recipe: Recipe) -> Iterable[int]:
        if self.sizes is not None:
            return [size for size in self.sizes for _ in range(4 if size <= 20 else 1)]
        return (self.quantity == "betweenness" and recipe.betweenness_sizes) or recipe.sizes

    def _draw(self, id: int, family: str, index: int, size: int, turn: int) -> Case | None:
        """A fair case; None where this precision leaves the recipe no room at this size."""
        seed = f"{self.seed} {family} {index} {size} {turn}"
        draw = Draw(seed, self.quantity, self.precision, size, turn)
        for _ in range(30 if size <= 50 else 3):
            K, path = FAMILIES[family][index].make(draw)
            K = K.astype(PRECISIONS[self.precision].dtype).astype(float) + 0.0
            case = Case(self.quantity, K, _arguments(draw, path), self.precision, family, id)
            if case.is_fair():
                return case
        return None


def _arguments(draw: Draw, path: list[int]) -> dict[str, Any]:
    others = draw.shuffled(v for v in range(draw.size) if v not in path)
    some = others[: draw.integer(1, min(max(1, len(others) // 2), 10))]
    any_set = draw.shuffled(range(draw.size))[: draw.integer(1, draw.size - 1)]
    every = {
        "path": path,
        "given": [some, [], sorted(some), sorted(others), others[1:]][draw.turn % 5],
        "A": any_set if draw.turn % 2 else path,
        "x": path[0],
        "y": path[-1],
    }
    return {name: every[name] for name in QUANTITIES[draw.quantity].arguments}


def _several(values: Any, default: Iterable[Any]) -> Iterable[Any]:
    if values is None:
        return default
    return values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
