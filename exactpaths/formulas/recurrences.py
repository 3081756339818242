"""Linear recurrences with constant coefficients: finding the shortest, and solving it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from exactpaths.language import Arithmetic
from exactpaths.matrices.polynomials import RationalFunction, variables
from exactpaths.matrices.polynomials.minors import ONE, ZERO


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


class DoesNotSplit(Exception):
    """A characteristic root is not a rational function of the parameter."""


class ClosedForms:
    """Solutions in the variables: the parameter, m = n − `offset`, and base^m for some `bases`.

    The parameter is r, or else t with r = t/(1 + t²), in which x² − x + r² has rational roots.
    """

    MOST_BASES = 6

    def __init__(self, offset: int, in_t: bool) -> None:
        self.offset, self.in_t = offset, in_t
        self.parameter, self.m, *self.powers = variables(2 + self.MOST_BASES)
        self.r = self.parameter / (1 + self.parameter**2) if in_t else self.parameter
        self.bases: list[RationalFunction] = []

    def lift(self, function: RationalFunction) -> RationalFunction:
        """A function of r, as one of the parameter."""
        return ONE.of(function([self.r]))

    def solve(self, recurrence: Recurrence) -> RationalFunction:
        roots, first = self._roots(recurrence), recurrence.start - self.offset
        basis = [(root, k) for root, multiplicity in roots for k in range(multiplicity)]
        rows = [
            [*(root**m * m**k for root, k in basis), self.lift(value)]
            for m, value in enumerate(recurrence.initial, first)
        ]
        # Elimination leaves in the corner the combination that has the initial values.
        rows.append([*(-self._power(root) * self.m**k for root, k in basis), ZERO])
        closed: RationalFunction = Arithmetic().schur(rows, len(basis))[0][0]
        return closed

    def _roots(self, recurrence: Recurrence) -> list[tuple[RationalFunction, int]]:
        x, characteristic = self.m, ONE
        for coefficient in recurrence.coefficients:
            characteristic = characteristic * x - self.lift(coefficient)
        roots = []
        for factor, multiplicity in characteristic.factored().powers.items():
            if (degree := factor.polynomial.degrees()[1]) > 1:
                raise DoesNotSplit
            if degree:
                slope = ONE.of(factor.polynomial.derivative(1))
                roots.append((x - ONE.of(factor.polynomial) / slope, multiplicity))
        return roots

    def _power(self, root: RationalFunction) -> RationalFunction:
        """root^m."""
        root, power = root.factored(), ONE
        parts = [(ONE.product([(factor, 1)]), e) for factor, e in root.powers.items()]
        for base, exponent in [*parts, (ONE.of(root.coefficient), 1)]:
            if base != 1:
                if base not in self.bases:
                    self.bases.append(base)
                if len(self.bases) > self.MOST_BASES:
                    raise DoesNotSplit
                power *= self.powers[self.bases.index(base)] ** exponent
        return power

    def point(self, n: int) -> list[RationalFunction]:
        """The variables at one n."""
        m = n - self.offset
        powers = [base**m for base in self.bases]
        return [self.parameter, ONE.of(fmpq(m)), *powers, *[ONE] * (self.MOST_BASES - len(powers))]
