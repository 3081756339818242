"""Numbers that may be codes for a missing value, such as −99."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from exactpaths.graphs import Name
from exactpaths.inputs.checks import listing
from exactpaths.inputs.decimals import Array, Decimals
from exactpaths.inputs.observations import Column, Observations

_USUAL = [sign * (10**k - less) for sign in (1, -1) for k in range(1, 8) for less in (1, 2, 3)]
_USUAL += [-1, 77, 88, 777, 888, -77, -88, -777, -888]
# A value of any size is remarked on if it lies this many times the others' range beyond them.
_FAR = 20


def without_codes(column: Column, codes: Sequence[Decimal | Fraction]) -> Column:
    """The column with these values missing."""
    if not codes:
        return column
    if not isinstance(column, Decimals) and column.dtype.kind == "f":
        return np.where(np.isin(column, list(map(float, codes))), np.nan, column)
    if not isinstance(column, Decimals):
        return np.fromiter((None if x in codes else x for x in column.tolist()), object)
    found = column.missing.copy()
    for exponent in np.unique(column.exponents).tolist():
        for digits in (Fraction(code) / Fraction(10) ** exponent for code in codes):
            if digits.denominator == 1 and abs(digits) < 10**19:
                same = (column.exponents == exponent) & (column.digits == abs(digits.numerator))
                found |= same & ((column.negative == (digits < 0)) | (digits == 0))
    return Decimals(column.digits * ~found, column.exponents, column.negative, found)


def in_last_digits(table: Observations) -> Iterator[Array]:
    """Each column in doubles, in units of its last digit; none if doubles cannot hold them."""
    if table.parts.dtype != object:
        yield from (parts.sum(axis=0) for parts in table.parts.swapaxes(0, 1))


def far_values(table: Observations) -> Iterator[str]:
    """A remark on each value that lies so far from the rest of its column that it may be a code."""
    found: dict[float, list[Name]] = {}
    for name, column, scale in zip(table.names, in_last_digits(table), table.scales, strict=False):
        for far in _far(column * float(min(scale, Fraction(10**200)))):
            found.setdefault(far, []).append(name)
    for far, names in list(found.items())[:3]:
        yield (
            f"The value {far:.12g} lies far from the others in {listing(names)}; if it marks a "
            f"missing value, give --na {far:.12g} --drop-incomplete."
        )


def _far(column: Array) -> Iterator[float]:
    ends = column.min(), column.max()
    for end, other in (ends, ends[::-1]):
        value = float(f"{end:.12g}")
        rest = column != end
        if value in _USUAL:
            # Codes come in families, such as 97, 98 and 99, and at both ends.
            rest &= (np.abs(column - end) > 2.5) | (abs(value) < 50)
            rest &= (column != other) | (abs(other) < 50)
        others = column[rest]
        if len(others) >= 5 and (spread := np.ptp(others)):
            gap = max(others.min() - end, end - others.max())
            # A negative code stands out sooner among values that are all positive.
            least = _FAR if value not in _USUAL else 0.25 if end < 0 < others.min() else 1
            if gap > spread * least:
                yield value
