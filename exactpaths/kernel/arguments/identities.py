"""Contradictions among the signs of polynomials.

An identity says that a sum of products of polynomials is zero. That leaves each polynomial in it
only some signs, and a proof ends when one is left with none.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from exactpaths.budget import Budget
from exactpaths.kernel.arguments.polynomials import Polynomial, expand
from exactpaths.kernel.arguments.terms import (
    ANY_SIGN,
    NIL,
    Signs,
    product_of_signs,
    sum_of_signs,
)
from exactpaths.kernel.rejection import require

Factor = TypeVar("Factor")
Known = Mapping[Polynomial, Signs]
Product = tuple[int, tuple[tuple[Polynomial, int], ...]]


@dataclass(frozen=True, eq=False)
class Identity:
    """The products add up to zero, which restricts the signs of `target`."""

    target: Polynomial
    products: tuple[Product, ...]

    def signs(self, known: Known, budget: Budget) -> Signs:
        require(not expand(self.products, budget).terms, "an identity is false")
        return signs_left(self.target, self.products, known)


@dataclass(frozen=True, eq=False)
class Exclusion:
    """To suppose that `target` has one of the `excluded` signs leads to a contradiction."""

    target: Polynomial
    excluded: Signs
    by: Sequence[Identity | Exclusion]

    def signs(self, known: Known, budget: Budget) -> Signs:
        possible = known.get(self.target, ANY_SIGN)
        refute({**known, self.target: possible & self.excluded}, self.by, budget)
        return possible - self.excluded


def refute(known: Known, steps: Sequence[Identity | Exclusion], budget: Budget) -> None:
    known = dict(known)
    budget.charge(len(known))
    for step in steps:
        known[step.target] = step.signs(known, budget)
    require(not all(known.values()), "the signs of its polynomials give no contradiction")


def signs_left(
    target: Factor,
    products: Sequence[tuple[int, Sequence[tuple[Factor, int]]]],
    known: Mapping[Factor, Signs],
) -> Signs:
    """The signs of the target with which the products can add up to zero."""

    def signs_of_sum(sign: int) -> Signs:
        total = NIL
        for c, factors in products:
            signs = frozenset([(c > 0) - (c < 0)])
            for factor, power in factors:
                own = [sign] if factor == target else known.get(factor, ANY_SIGN)
                signs = product_of_signs(signs, frozenset(s**power for s in own))
            total = sum_of_signs(total, signs)
        return total

    return frozenset(sign for sign in known.get(target, ANY_SIGN) if 0 in signs_of_sum(sign))
