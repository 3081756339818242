"""A number as the recipe that makes it, which is followed in balls first and exactly on demand."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from itertools import islice
from threading import RLock
from typing import Any, Protocol

from flint import arb, ctx, fmpq, fmpz

FIRST_BITS = 128
"""The precision of the first ball, whose entries of an inverse come from doubles."""
_EXACTLY = 0
# Arb has one working precision for all threads.
_PRECISION = RLock()


class Costs(Protocol):
    """What balls and exact values cost in the matrix that a number comes from."""

    @property
    def precisions(self) -> tuple[int, ...]:
        """Those at which a ball costs much less than the exact value."""

    @property
    def settles_ties(self) -> bool:
        """Whether numbers that may be equal are compared sooner exactly than by tighter balls."""

    def is_affordable(self, count: float) -> bool:
        """Whether this many exact values would take no more than seconds."""


class Lazy:
    """A leaf has a ball from `enclose(bits)` and an exact value from `compute()`.

    Any other step applies those two functions to the balls, or the exact values, of its operands.
    Arithmetic builds a longer recipe, and each result is remembered.
    """

    __slots__ = ("_compute", "_enclose", "_known", "_operands", "costs", "steps")

    def __init__(
        self,
        costs: Costs,
        enclose: Callable[..., arb],
        compute: Callable[..., Any],
        *operands: Lazy,
    ) -> None:
        self.costs, self._enclose, self._compute = costs, enclose, compute
        self._operands = operands
        self.steps: float = sum([each.steps for each in operands], 1.0)
        """The length of the recipe, in which a part counts as often as it is used."""
        self._known: dict[int, Any] = {}

    @staticmethod
    def of(costs: Costs, value: Lazy | fmpq | fmpz | int) -> Lazy:
        if isinstance(value, Lazy):
            return value
        return Lazy(costs, lambda _: arb(value), lambda: fmpq(value))

    def apply(self, operation: Callable[..., Any], *others: Lazy) -> Lazy:
        """An operation that balls and exact values both have."""
        return Lazy(self.costs, operation, operation, self, *others)

    def balls(self) -> Iterator[arb]:
        """Ever tighter finite balls around the number."""
        for bits in self.costs.precisions:
            if (ball := self.ball(bits)).is_finite():
                yield ball

    def ball(self, bits: int) -> arb:
        if bits not in self._known:
            with _PRECISION, ctx.workprec(bits):
                self._evaluate(bits)
        ball: arb = self._known[bits]
        return ball

    def exact(self) -> Any:
        if _EXACTLY not in self._known:
            self._evaluate(_EXACTLY)
        return self._known[_EXACTLY]

    def _evaluate(self, bits: int) -> None:
        """Without recursion, as a sum of many terms is a deep recipe."""
        stack = [self]
        while stack:
            step = stack[-1]
            if missing := [each for each in step._operands if bits not in each._known]:
                stack += missing
            elif bits not in stack.pop()._known:
                values = [each._known[bits] for each in step._operands]
                if bits == _EXACTLY:
                    step._known[bits] = step._compute(*values)
                else:
                    step._known[bits] = step._enclose(*values) if values else step._enclose(bits)

    def sign(self, tries: int | None = None) -> int:
        """From the exact value, if so many balls leave it open."""
        for ball in islice(self.balls(), tries):
            if ball > 0 or ball < 0 or ball.is_zero():
                return (ball > 0) - (ball < 0)
        value = self.exact()
        return int(value > 0) - int(value < 0)

    def __reduce__(self) -> tuple[object, ...]:
        """A recipe cannot be stored, so its value is."""
        value = fmpq(self.exact())
        return fmpq, (value.p, value.q)

    def _binary(self, operation: Callable[..., Any], left: object, right: object) -> Lazy:
        if not isinstance(left, _OPERANDS) or not isinstance(right, _OPERANDS):
            return NotImplemented  # type: ignore[no-any-return]
        return Lazy.of(self.costs, left).apply(operation, Lazy.of(self.costs, right))

    def __add__(self, other: object) -> Lazy:
        return self._binary(operator.add, self, other)

    def __sub__(self, other: object) -> Lazy:
        return self._binary(operator.sub, self, other)

    def __rsub__(self, other: object) -> Lazy:
        return self._binary(operator.sub, other, self)

    def __mul__(self, other: object) -> Lazy:
        return self._binary(operator.mul, self, other)

    def __truediv__(self, other: object) -> Lazy:
        return self._binary(operator.truediv, self, other)

    def __rtruediv__(self, other: object) -> Lazy:
        return self._binary(operator.truediv, other, self)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Lazy:
        return self.apply(operator.neg)

    def __bool__(self) -> bool:
        return self.sign() != 0


_OPERANDS = (Lazy, int, fmpq, fmpz)
