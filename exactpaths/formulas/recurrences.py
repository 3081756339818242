"""Linear recurrences with constant coefficients, found from their first values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exactpaths.polynomials import RationalFunction
from exactpaths.polynomials.minors import ONE


def shortest(values: Sequence[Any]) -> list[Any]:
    """The fewest c with s(k) = c[0]·s(k − 1) + c[1]·s(k − 2) + ... (Berlekamp and Massey).

    If the whole sequence obeys a recurrence of order d, its first 2d values give its shortest.
    """
    current: list[Any] = [1]
    previous: list[Any] = [1]
    previous_error: Any = 1
    for k in range(len(values)):
        previous = [0, *previous]
        if error := sum(c * values[k - i] for i, c in enumerate(current)):
            grows = len(previous) > len(current)
            ratio, padding = error / previous_error, [0] * abs(len(previous) - len(current))
            pairs = zip(current + padding, previous + padding, strict=False)
            corrected = [a - ratio * b for a, b in pairs]
            if grows:
                previous, previous_error = current, error
            current = corrected
    return [-c for c in current[1:]]


@dataclass(frozen=True)
class Recurrence:
    """A sequence of rational functions of r, from n = `start` on."""

    start: int
    initial: list[RationalFunction]
    coefficients: list[RationalFunction]

    @staticmethod
    def of(start: int, values: Sequence[RationalFunction]) -> Recurrence:
        coefficients = [ONE.of(c) for c in shortest(values)]
        # A last coefficient of zero says that the first value is an exception.
        while coefficients and not coefficients[-1]:
            start, values, coefficients = start + 1, values[1:], coefficients[:-1]
        return Recurrence(start, list(values[: len(coefficients)]), coefficients)
