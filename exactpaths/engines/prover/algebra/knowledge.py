"""The signs that polynomials are known to have, and the lines of proof behind each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import count

from exactpaths.engines.prover.algebra.ring import Poly, Product, Ring
from exactpaths.kernel.arguments.identities import Exclusion, Identity, signs_left
from exactpaths.kernel.arguments.terms import ANY_SIGN, NEGATIVE, NIL, POSITIVE, Signs

_clock = count()


@dataclass(frozen=True, eq=False)
class Reason:
    """Why a polynomial has its signs: it is given, supposed, or follows from an identity.

    Where other signs were `excluded`, `by` is the contradiction that the supposition led to.
    """

    target: Poly
    rests_on: Sequence[Reason] = ()
    fact: int | None = None
    products: Sequence[Product] = ()
    excluded: Signs = frozenset()
    by: tuple[Reason, Reason] | None = None
    time: int = field(default_factory=lambda: next(_clock))

    def support(self) -> set[Reason]:
        """This reason and all that it rests on."""
        found, waiting = {self}, [self]
        while waiting:
            new = [each for each in waiting.pop().rests_on if each not in found]
            found.update(new)
            waiting += new
        return found

    def lines(self, after: int = -1) -> list[Identity | Exclusion]:
        """The lines of the proof that were found after a given time."""
        lines: list[Identity | Exclusion] = []
        for each in sorted(self.support(), key=lambda each: each.time):
            if each.time > after and each.by:
                supposition, end = each.by
                inner = end.lines(supposition.time)
                lines.append(Exclusion(each.target.for_the_kernel(), each.excluded, inner))
            elif each.time > after and each.products:
                products = tuple(
                    (c, tuple((f.for_the_kernel(), k) for f, k in factors))
                    for c, factors in each.products
                )
                lines.append(Identity(each.target.for_the_kernel(), products))
        return lines


class Contradiction(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class Knowledge:
    """Learns signs from identities until nothing changes, and raises `Contradiction` on one."""

    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self.known: dict[Poly, Signs] = {}
        self._reasons: dict[Poly, Reason] = {}
        # Identities hold in every branch, so the branches share them.
        self._identities: dict[Poly, list[Sequence[Product]]] = defaultdict(list)

    def __getitem__(self, p: Poly) -> Signs:
        return self.known.get(p, ANY_SIGN)

    def is_strict(self, p: Poly) -> bool:
        return self[p] in (POSITIVE, NEGATIVE)

    def signs_of(self, product: Product) -> Signs:
        c, factors = product
        signs = {(c > 0) - (c < 0)}
        for factor, power in factors:
            signs = {s * t**power for s in signs for t in self[factor]}
        return frozenset(signs)

    def give(self, p: Poly, signs: Signs, fact: int) -> None:
        self._narrow(Reason(p, self._behind([p]), fact), signs)

    def refutes(self, p: Poly, signs: Signs, attempt: Callable[[Knowledge], None]) -> bool:
        """Suppose that p has one of these signs. If the attempt contradicts that, learn so."""
        branch, supposition = copy(self), Reason(p, self._behind([p]))
        branch.known, branch._reasons = dict(self.known), dict(self._reasons)
        try:
            branch._narrow(supposition, signs)
            attempt(branch)
        except Contradiction as found:
            support = found.reason.support()
            if supposition not in support:
                raise
            outer = [each for each in support if each.time < supposition.time]
            reason = Reason(p, outer, excluded=signs, by=(supposition, found.reason))
            self._narrow(reason, ANY_SIGN - signs)
            return True
        return False

    def relate(self, products: Sequence[Product]) -> None:
        """Learn what follows from the products' adding up to zero, now and later."""
        for p in _members(products):
            if products not in self._identities[p]:
                self._identities[p].append(products)
        self._follow(products)

    def factor(self, p: Poly) -> None:
        c, factors = p.factored
        if (c, factors) != (1, ((p, 1),)):
            self.relate([(1, ((p, 1),)), (-c, factors)] if c else [(1, ((p, 1),))])

    def close(self, products: Sequence[Product]) -> None:
        """Raise the contradiction, if the products cannot add up to zero."""
        self._learn(self.ring.one, products)

    def _follow(self, products: Sequence[Product]) -> None:
        for p in _members(products):
            self._learn(p, products)

    def _learn(self, p: Poly, products: Sequence[Product]) -> None:
        self.ring.budget.charge(12 * len(products))
        if (signs := signs_left(p, products, self.known)) != self[p]:
            self._narrow(Reason(p, self._needed(p, products, signs), products=products), signs)

    def _needed(self, p: Poly, products: Sequence[Product], signs: Signs) -> list[Reason]:
        """The reasons for those signs in an identity without which it would say less."""
        known = {each: self[each] for each in (p, *_members(products)) if each in self.known}
        for each in sorted(known, key=lambda each: -self._reasons[each].time)[:6]:
            fewer = {other: its for other, its in known.items() if other is not each}
            if signs_left(p, products, fewer) == signs:
                known = fewer
        return self._behind(known)

    def _narrow(self, reason: Reason, signs: Signs) -> None:
        p = reason.target
        if self[p] <= signs:
            return
        self.known[p], self._reasons[p] = self[p] & signs, reason
        if not self.known[p]:
            raise Contradiction(reason)
        for products in list(self._identities[p]):
            self._follow(products)

    def _behind(self, polys: Iterable[Poly]) -> list[Reason]:
        return [self._reasons[p] for p in polys if p in self._reasons]

    def constraints(self, polys: Iterable[Poly]) -> list[Poly]:
        """The same knowledge in the simplest polynomials: factors, and products of several."""
        found: dict[Poly, None] = {}
        for p in polys:
            self.factor(p)
            factors = p.factored[1]
            found |= {f: None for f, _ in factors if self[f] != ANY_SIGN}
            if not self.signs_of(p.factored) <= self[p]:
                rest = self.ring.product(
                    [(f, 2 - k % 2) for f, k in factors if not self.is_strict(f)]
                )
                if rest is not p:
                    self.factor(rest)
                    strict = [(f, k) for f, k in factors if self.is_strict(f)]
                    spare = [(f, k - 2 + k % 2) for f, k in factors if not self.is_strict(f)]
                    others = (*strict, *((f, k) for f, k in spare if k))
                    self.relate([(1, ((p, 1),)), (-p.factored[0], ((rest, 1), *others))])
                found[rest if self[rest] != ANY_SIGN else p] = None
        return list(found)

    def is_zero(self, p: Poly) -> bool:
        return self[p] == NIL


def _members(products: Sequence[Product]) -> list[Poly]:
    return list(dict.fromkeys(f for _, factors in products for f, _ in factors))
