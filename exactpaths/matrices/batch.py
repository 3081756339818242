"""A formula's values at many pairs of vertices, rounded all at once from their first bounds."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import overload

import numpy as np
from flint import arb

from exactpaths.exact import Exact
from exactpaths.exact.columns import ExactColumn
from exactpaths.matrices.balls import Balls
from exactpaths.matrices.deferred import STEPS_A_VALUE, Deferred, recipe_of
from exactpaths.matrices.enclosures import as_arb
from exactpaths.matrices.floating import Array
from exactpaths.matrices.lazy import FIRST_BITS, Costs, Lazy

# The digits that a 64-bit integer holds.
_MOST_AT_ONCE = 18


class Batch(ExactColumn):
    """`alone` makes the i-th number by itself, for whatever the `balls` leave open."""

    def __init__(self, balls: Balls, alone: Callable[[int], Exact], costs: Costs) -> None:
        self._balls, self.alone, self.costs = balls, alone, costs
        with np.errstate(all="ignore"):
            self._doubles = balls.doubles()
        self._texts: dict[int, list[str]] = {}
        # A number is made only once, since comparing it with a copy would need its exact value.
        self._made: dict[int, Exact] = {}

    def __len__(self) -> int:
        return len(self._doubles)

    def __reduce__(self) -> tuple[object, ...]:
        return list, (list(self),)

    def __iter__(self) -> Iterator[Exact]:
        return map(self._number, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Exact: ...
    @overload
    def __getitem__(self, index: slice) -> list[Exact]: ...
    def __getitem__(self, index: int | slice) -> Exact | list[Exact]:
        places = range(len(self))[index]
        return self._number(places) if isinstance(places, int) else list(map(self._number, places))

    def _number(self, i: int) -> Exact:
        if (number := self._made.get(i)) is None:
            number = self._made[i] = _InBatch(self, i, self._doubles.item(i))
        return number

    def doubles(self) -> Array:
        return self._completed(self._doubles.copy())

    def close_doubles(self) -> Array:
        """As `doubles`, but each may be the other neighbour of a number that lies near a tie."""
        return self._completed(self._balls.close_doubles())

    def _completed(self, doubles: Array) -> Array:
        for i in np.flatnonzero(np.isnan(doubles)).tolist():
            doubles[i] = float(self.alone(i))
        return doubles

    def total(self, places: Sequence[int]) -> Exact:
        """The sum of some of the numbers; there must be at least one."""
        with np.errstate(all="ignore"):
            first = self._balls[list(places)].total()
        recipe = self._from_ball(first, lambda: sum(map(self.alone, places), Exact()))
        # Such sums come in sets that use the whole batch, and so cost as much as it does.
        recipe.steps = STEPS_A_VALUE * len(self)
        return Deferred(recipe)

    def significant(self, digits: int) -> list[str]:
        texts = self.certain_texts(digits)
        return [text or self.alone(i).significant(digits) for i, text in enumerate(texts)]

    def certain_texts(self, digits: int) -> list[str]:
        """As `significant`, but with "" where the bounds leave a number's digits open."""
        if digits not in self._texts:
            texts = np.full(len(self), "", object)
            if 0 < digits <= _MOST_AT_ONCE:
                with np.errstate(all="ignore"):
                    mantissas, exponents = self._balls.decimals(digits)
                for exponent in set(exponents[mantissas != 0].tolist()):
                    for sign, has_sign in ("", mantissas > 0), ("-", mantissas < 0):
                        some = np.flatnonzero(has_sign & (exponents == exponent))
                        texts[some] = _written(sign, np.abs(mantissas[some]), exponent, digits)
            self._texts[digits] = texts.tolist()
        return self._texts[digits]

    def below(self, bound: Exact) -> Array:
        """The positions of the numbers that are smaller than the bound, roughly largest first."""
        balls, double = self._balls, float(bound)
        found = balls.magnitude() < double * (1 - 1e-12)
        above = np.abs(balls.high) - balls.radius > double * (1 + 1e-12)
        for i in np.flatnonzero(~(found | above)).tolist():
            found[i] = abs(self.alone(i)) < bound
        places = np.flatnonzero(found)
        return places[np.argsort(-np.abs(balls.high[places]), kind="stable")]

    def recipe(self, i: int) -> Lazy:
        """It starts from the bounds that are here, if they are tight."""
        if math.isnan(self._doubles[i]):
            return recipe_of(self.alone(i), self.costs)
        return self._from_ball(self._balls[i], lambda: self.alone(i))

    def _from_ball(self, first: Balls, number: Callable[[], Exact]) -> Lazy:
        own = cache(lambda: recipe_of(number(), self.costs))

        def enclose(bits: int) -> arb:
            if bits > FIRST_BITS:
                return own().ball(bits)
            return as_arb(float(first.high), float(first.low), float(first.radius))

        return Lazy(self.costs, enclose, lambda: own().exact())


def _written(sign: str, mantissas: Array, exponent: int, digits: int) -> list[str]:
    """Each mantissa of this many digits times 10**exponent, in `Decimal`'s style g.

    All such texts have one shape, so the digits are put into copies of a template.
    """
    nines = Decimal(f"{sign}{10**digits - 1}e{exponent}")
    model = f"{nines:g}\n"
    places = [i for i, character in enumerate(model) if character == "9"][:digits]
    lines = np.tile(np.frombuffer(model.encode(), np.uint8), (len(mantissas), 1))
    for place in reversed(places):
        mantissas, last = np.divmod(mantissas, 10)
        lines[:, place] = last + ord("0")
    return lines.tobytes().decode().splitlines()


class _InBatch(Deferred):
    __slots__ = ("_batch", "_place")

    def __init__(self, batch: Batch, place: int, double: float) -> None:
        self._lazy, self._double, self._batch, self._place = None, double, batch, place

    def _recipe(self) -> Lazy:
        if self._lazy is None:
            self._lazy = self._batch.recipe(self._place)
        return self._lazy

    def is_affordable(self, among: int = 1) -> bool:
        return self._batch.costs.is_affordable(max(among, len(self._batch)))

    def significant(self, digits: int) -> str:
        return self._batch.certain_texts(digits)[self._place] or super().significant(digits)

    def decimal(self, digits: int = 17) -> Decimal:
        text = self._batch.certain_texts(digits)[self._place]
        return Decimal(text) if text else self._batch.alone(self._place).decimal(digits)
