"""The transfer matrix of a repeated piece, whose characteristic polynomial every minor obeys.

A determinant is a signed sum over the ways to choose entries that use each row and each column
once. Choose them piece by piece. All that later choices need to know of earlier ones is the
*state*: which rows and columns of the last few pieces are used. So adding a piece multiplies the
vector of partial sums by one fixed matrix, whatever lies before or after.

In a state, bit 2v stands for row v and bit 2v + 1 for column v.
"""

from collections import defaultdict
from collections.abc import Mapping

from exactpaths.polynomials import Minors, RationalFunction
from exactpaths.polynomials.minors import ONE, ZERO

# The non-zero entries of K in the rows and columns of the new piece.
Entries = Mapping[tuple[int, int], RationalFunction]


def characteristic_polynomial(
    entries: Entries, frontier: int, leaving: range, excess: int, x: RationalFunction
) -> RationalFunction:
    """det(x − T), on the states that use `excess` more rows than columns, which T keeps.

    The vertices below `frontier` are those in a state, and the new piece comes after them. Those
    in `leaving` have no entry in any later piece.
    """
    states = [state for state in range(4**frontier) if _excess(state) == excess]
    place = {state: i for i, state in enumerate(states)}
    rows = []
    for state in states:
        row = {
            place[after]: -sum_ for after, sum_ in _step(state, entries, leaving).items() if sum_
        }
        rows.append(row | {place[state]: x + row.get(place[state], ZERO)})
    every = (1 << len(states)) - 1
    return Minors(rows)(every, every).factored()


def _excess(state: int) -> int:
    return sum((state >> bit & 1) * (-1) ** bit for bit in range(state.bit_length()))


def _step(state: int, entries: Entries, leaving: range) -> dict[int, RationalFunction]:
    """One row of T: the signed sum of the choices that lead to each next state."""
    sums: dict[int, RationalFunction] = defaultdict(lambda: ZERO, {state: ONE})
    for (u, v), entry in entries.items():
        row, column = 1 << 2 * u, 1 << 2 * v + 1
        for used, value in list(sums.items()):
            if not used & (row | column):
                swaps = (used & column - 1).bit_count() + ((used | column) & row - 1).bit_count()
                sums[used | row | column] += value * entry * (-1) ** swaps
    low, high = 2 * leaving.start, 2 * leaving.stop
    full = (1 << high) - (1 << low)
    return {
        used % (1 << low) | used >> high << low: value
        for used, value in sums.items()
        if used & full == full
    }
