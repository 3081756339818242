"""Formulas in n in which each sequence has a name, for roots that have no useful closed form."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import reduce
from math import prod
from operator import mul, or_

from flint import fmpq, fmpq_mat, fmpz

from exactpaths.formulas.families.forms import Atom, Forms, Monomial, NoFormula, moved
from exactpaths.formulas.families.minors import FamilyMatrix
from exactpaths.formulas.families.positions import Coordinates, Count, constant_part
from exactpaths.formulas.families.recurrences import Characteristic, Recurrence, Values
from exactpaths.matrices.symbols import Expression
from exactpaths.polynomials import Minors, Radical, RationalFunction, Region
from exactpaths.polynomials.factors import Factor, ring
from exactpaths.polynomials.minors import ONE, ZERO

# A sequence, read from some place on.
Shifted = tuple[Recurrence, int]


class NamedSequences(Forms):
    """Each value of a sequence, such as a(n − 1), is a variable."""

    def __init__(self, K: FamilyMatrix, coordinates: Coordinates) -> None:
        super().__init__(K, coordinates)
        self._sequences: list[Recurrence] = []
        self._ones = Recurrence(Characteristic.of(K.x - 1), 0, [ONE], "1")
        # For each direction, such as n − k, some linearly independent atoms that run in it.
        self._bases: dict[Count, list[Atom]] = defaultdict(list)
        self._reduced: dict[tuple[Count, Recurrence], RationalFunction] = {}

    def value(self, sequence: Recurrence, count: Count) -> RationalFunction:
        lowest = next(value for value in sequence.initial if value).numerator()
        if (lowest if isinstance(lowest, fmpz) else lowest.coeffs()[-1]) < 0:
            # A sequence reads better if it begins positive for small r.
            return -self.value(-sequence, count)
        known = next((other for other in self._sequences if other.is_same(sequence)), None)
        if known is None:
            self._sequences.append(sequence)
        return self.variable(Atom(count, sequence=known or sequence))

    def reduced(self, function: RationalFunction) -> RationalFunction:
        """In sequences that are linearly independent."""
        return self.replaced(function, self._in_basis)

    def reduced_region(self, region: Region, minors: Collection[RationalFunction]) -> Region:
        reduced = list(map(self.reduced, minors))
        if reduced == list(minors):
            return region
        # The weights of a combination may change sign where no minor does.
        fresh = Region(region.signs, weak=self.counts)
        for minor in reduced:
            fresh.add_positive(minor)
        return fresh

    def merged(self, number: Radical) -> Radical:
        """With one sequence in place of each long linear combination of them."""

        def product(function: RationalFunction) -> RationalFunction:
            powers = (self._merged(f) ** e for f, e in function.factored().powers.items())
            return prod(powers, start=ONE.of(function.coefficient))

        return Radical(number.region, [(product(a), radicand) for a, radicand in number.terms])

    def _merged(self, factor: Factor) -> RationalFunction:
        whole, used = ONE.product([(factor, 1)]), sorted(factor.variables & self.atoms.keys())
        weights = [ONE.of(factor.polynomial.derivative(v)) for v in used]
        directions = {self.atoms[v].count - constant_part(self.atoms[v].count) for v in used}
        parts = [
            (w, s, constant_part(c))
            for w, (c, _, s) in zip(weights, map(self.atoms.__getitem__, used), strict=True)
            if s
        ]
        if (
            len(parts) < 2
            or len(directions) > 1
            or any(w.variables & self.atoms.keys() for w in weights)
        ):
            return whole
        if len(parts) < len(used) or whole != sum(
            map(mul, weights, map(self.variables.__getitem__, used)), ZERO
        ):
            return whole
        bound, start = reduce(or_, (s.characteristic for _, s, _ in parts)), 1
        values = [
            sum((moved(w, ring(self.first)) * s(n + shift) for w, s, shift in parts), ZERO)
            for n in range(start, start + bound.order)
        ]
        sequence = Recurrence.of(bound, start, values, "a sum of minors of K")
        return self.value(sequence, directions.pop()) if sequence.initial else whole

    def _in_basis(self, atom: Atom) -> RationalFunction:
        if atom.sequence is None:
            return self.variable(atom)
        if (key := (atom.count, atom.sequence)) not in self._reduced:
            basis = self._bases[atom.count - constant_part(atom.count)]
            shifted = [(a.sequence, constant_part(a.count)) for a in [*basis, atom] if a.sequence]
            # So many values decide whether a combination of them all is zero.
            order = reduce(or_, (sequence.characteristic for sequence, _ in shifted)).order
            *known, new = ([s(shift + i) for i in range(order)] for s, shift in shifted)
            if (weights := _combination(known, new, len(self.K.parameters) + 1)) is None:
                basis.append(atom)
                weights = [*[ZERO] * len(known), ONE]
            parts = (self.lift(w) * self.variable(a) for w, a in zip(weights, basis, strict=True))
            self._reduced[key] = sum(parts, ZERO)
        return self._reduced[key]

    def summed(self, function: RationalFunction, z: Expression, last: Count) -> RationalFunction:
        """Σ a(z)·b(last − z) obeys the product of the characteristic polynomials of a and b."""
        moving = self.varying(function, z)
        front, terms = self.by_monomials(function, self.atoms.__contains__, z)
        if not moving:
            return function * self.number(last + 1)
        sums: dict[Monomial, list[tuple[RationalFunction, Shifted, Shifted]]] = defaultdict(list)
        for monomial, coefficient in terms.items():
            sides = {z: (self._ones, 0), last - z: (self._ones, 0)}
            for v, exponent in (power for power in monomial if power[0] in moving):
                count, _, sequence = self.atoms[v]
                side = count - constant_part(count)
                if sequence is None or exponent != 1 or sides.get(side) != (self._ones, 0):
                    raise NoFormula("a summand is not linear in the minors")
                sides[side] = sequence, constant_part(count)
            fixed = tuple(power for power in monomial if power[0] not in moving)
            sums[fixed].append((moved(coefficient, ring(self.first)), sides[z], sides[last - z]))
        total = ZERO
        for fixed, products in sums.items():
            if (sequence := _convolution(products)).initial:
                others = (self.variables[v] ** exponent for v, exponent in fixed)
                total += prod(others, start=self.value(sequence, last))
        return front * total


def _convolution(products: Sequence[tuple[RationalFunction, Shifted, Shifted]]) -> Recurrence:
    bound = reduce(or_, (a.characteristic * b.characteristic for _, (a, _), (b, _) in products))
    values = [
        sum(
            (
                c * a(i + z) * b(j + last - z)
                for c, (a, i), (b, j) in products
                for z in range(last + 1)
            ),
            ZERO,
        )
        for last in range(bound.order)
    ]
    return Recurrence.of(bound, 0, values, "a sum of minors of K")


def _combination(known: Sequence[Values], new: Values, count: int) -> list[RationalFunction] | None:
    """The weights with which some independent vectors add up to a new one, if any are found."""
    if not known:
        return None
    # Any point shows cheaply which places to solve at; the weights are then checked at all.
    point = [fmpq(101 + 6 * v) for v in range(count)]
    echelon, rank = fmpq_mat([[x(point) for x in vector] for vector in known]).rref()
    if rank < len(known):
        return None
    places = [next(j for j, x in enumerate(row) if x) for row in echelon.tolist()]
    minor = Minors([{j: x[i] for j, i in enumerate(places) if x[i]} for x in [*known, new]])
    every = (1 << rank) - 1
    weights = [
        minor(every ^ 1 << i | 1 << rank, every) * (-1) ** (rank - 1 - i) / minor(every, every)
        for i in range(rank)
    ]
    columns = zip(new, *known, strict=True)
    fits = all(y == sum(map(mul, weights, xs), ZERO) for y, *xs in columns)
    return weights if fits else None
