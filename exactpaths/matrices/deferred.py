"""Exact numbers whose digits come from bounds, and whose exact form is computed only on demand."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from flint import arb

from exactpaths.errors import DivisionByZero, TooLarge
from exactpaths.exact import Exact
from exactpaths.exact.number import NUMBERS
from exactpaths.exact.rounding import Bounds, decimal_rounding, nearest_double
from exactpaths.matrices.lazy import Costs, Lazy

_LARGEST_POWER = 1_000
# A longer recipe than this combines several values of a model, and costs as much as they do.
STEPS_A_VALUE = 30


def _arithmetic(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Any:
    def method(self: Deferred, other: object) -> Deferred:
        if not isinstance(other, (Exact, *NUMBERS)):
            return NotImplemented  # type: ignore[no-any-return]
        left, right = (other, self) if reflected else (self, other)
        if operation is operator.truediv and not right:
            raise DivisionByZero("Division by zero.")
        costs = self._recipe().costs
        return Deferred(recipe_of(left, costs).apply(operation, recipe_of(right, costs)))

    return method


def recipe_of(number: object, costs: Costs) -> Lazy:
    if isinstance(number, Deferred):
        return number._recipe()
    exact = Exact(number)

    def enclose(_: int) -> arb:
        return sum((c * arb(r).sqrt() for r, c in exact._roots), arb(exact._whole)) / exact._below

    return Lazy(costs, enclose, lambda: exact)


def _comparison(compare: Callable[[Any, Any], bool]) -> Any:
    def method(self: Deferred, other: Any) -> bool:
        if not isinstance(other, (Exact, *NUMBERS)):
            return NotImplemented  # type: ignore[no-any-return]
        if self is other:
            return compare(0, 0)
        if not isinstance(other, Exact):
            if other != other or other in (math.inf, -math.inf):
                return compare(0.0, float(other))
            other = Exact(other)
        # Rounding keeps order, so doubles that differ settle it.
        mine = self._known_double()
        theirs = other._known_double() if isinstance(other, Deferred) else float(other)
        if mine < theirs or mine > theirs:
            return compare(mine, theirs)
        difference: Lazy = (self - other)._recipe()
        # Doubles that are known and equal suggest a tie, which no ball can show.
        is_tie_likely = mine == theirs and difference.costs.settles_ties
        return compare(difference.sign(tries=1 if is_tie_likely else None), 0)

    return method


class Deferred(Exact):
    """An `Exact` that rounds, compares and computes from its bounds wherever they suffice.

    A tie, an exact zero, `str` and `hash` fall back on the exact value, so no result differs.
    """

    __slots__ = ("_double", "_lazy")

    def __init__(self, lazy: Lazy) -> None:
        self._lazy: Lazy | None = lazy
        self._double: float | None = None

    def _recipe(self) -> Lazy:
        assert self._lazy is not None
        return self._lazy

    def _exact(self) -> Exact:
        exact: Exact = self._recipe().exact()
        return exact

    # All that `Exact` does and this class does not override reads these three.
    _whole = property(lambda self: self._exact()._whole)
    _roots = property(lambda self: self._exact()._roots)
    _below = property(lambda self: self._exact()._below)

    def is_affordable(self, among: int = 1) -> bool:
        recipe = self._recipe()
        return recipe.costs.is_affordable(max(among, recipe.steps / STEPS_A_VALUE))

    def _bounds(self) -> Iterator[Bounds]:
        yield from map(_ends, self._recipe().balls())
        yield from self._exact()._bounds()

    def _known_double(self) -> float:
        """The nearest double if the first ball gives it, and otherwise NaN."""
        if self._double is None:
            self._double = math.nan
            for low, high, below in map(_ends, islice(self._recipe().balls(), 1)):
                if (double := nearest_double(low, below)) == nearest_double(high, below):
                    self._double = double or math.nan
        return self._double

    def __float__(self) -> float:
        double = self._known_double()
        return double if double == double else self._rounded(nearest_double)

    def decimal(self, digits: int = 17) -> Decimal:
        try:
            return super().decimal(digits)
        except TooLarge:
            # The digits may be certain, and only whether their last zeros are needed may not.
            return self._rounded(decimal_rounding(digits))

    def sign(self) -> int:
        double = self._known_double()
        return (double > 0) - (double < 0) or self._recipe().sign()

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __neg__(self) -> Deferred:
        negative = Deferred(-self._recipe())
        negative._double = -self._known_double()
        return negative

    def __pow__(self, exponent: object) -> Exact:
        if type(exponent) is int and 0 <= exponent <= _LARGEST_POWER:
            return Deferred(self._recipe().apply(lambda base: base**exponent))
        return self._exact() ** exponent

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, reflected=True)
    __truediv__ = _arithmetic(operator.truediv)
    __rtruediv__ = _arithmetic(operator.truediv, reflected=True)
    __eq__ = _comparison(operator.eq)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __hash__ = Exact.__hash__

    def __repr__(self) -> str:
        # Where only the first ball is worth its cost, the exact value is quick to find.
        recipe = self._recipe()
        is_quick = len(recipe.costs.precisions) == 1 and recipe.steps <= 10 * STEPS_A_VALUE
        return repr(self._exact()) if is_quick else self._leading_digits()

    def __copy__(self) -> Deferred:
        return self

    def __deepcopy__(self, _: object) -> Deferred:
        return self


def _ends(ball: arb) -> Bounds:
    (middle, e), (radius, f) = ball.mid().man_exp(), ball.rad().man_exp()
    least = min(int(e), int(f), 0)
    centre, reach = int(middle) << int(e) - least, int(radius) << int(f) - least
    return centre - reach, centre + reach, 1 << -least
