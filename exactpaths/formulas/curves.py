"""The values of a formula in one symbol across the region where K is definite."""

from __future__ import annotations

from math import cos, nan, pi, sqrt
from typing import NamedTuple

from flint import fmpq

from exactpaths.errors import DivisionByZero
from exactpaths.matrices.symbolic import SymbolicMatrix
from exactpaths.polynomials import Radical

POINTS = 201
# How far an interval without an end is followed.
REACH = 4


class Curve(NamedTuple):
    """Points of a formula's graph. A value that is missing is NaN, and breaks the line.

    Parameters
    ----------
    symbol
        The name of the symbol.
    label
        The member of a family, such as `n = 5`; empty for a formula on one graph.
    x, y
        The values of the symbol, and of the formula.

    Examples
    --------
    >>> [curve] = ep.derive("path:2", "K[0, 1]", "equal").curves()
    >>> curve.symbol, curve.y[0] == -curve.x[0]
    ('r', True)
    """

    symbol: str
    label: str
    x: list[float]
    y: list[float]


def curve(symbol: str, label: str, number: Radical, K: SymbolicMatrix, variables: int = 1) -> Curve:
    """Each value is computed exactly and then rounded. The points crowd towards the ends."""
    xs: list[float] = []
    ys: list[float] = []
    for start, end, inside in K.assumed_line.intervals:
        low = float(start.high if start else inside - REACH)
        high = float(end.low if end else inside + REACH)
        shares = ((1 - cos(pi * (i + 0.5) / POINTS)) / 2 for i in range(POINTS))
        points = [low + (high - low) * share for share in shares]
        xs += [*points, high]
        ys += [*(_value(number, [fmpq(*x.as_integer_ratio())] * variables) for x in points), nan]
    return Curve(symbol, label, xs, ys)


def _value(number: Radical, point: list[fmpq]) -> float:
    try:
        return sum(float(a(point)) * sqrt(float(p(point))) for a, p in number.terms)
    except (DivisionByZero, OverflowError, ValueError):
        return nan
