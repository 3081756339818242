"""Exact evaluation that pays for its work beforehand, so that no statement can hang it."""

from functools import reduce
from typing import Any

from exactpaths.engines.work import Meter, Metered
from exactpaths.exact import Exact
from exactpaths.language import Instance, Term
from exactpaths.language.matrix import Rows
from exactpaths.language.meaning import Assignment, in_pairs
from exactpaths.matrices.arithmetic import FlintArithmetic, to_fmpq


class _Paid(FlintArithmetic):
    def __init__(self, meter: Meter, entry_cost: float) -> None:
        self.meter, self.entry_cost = meter, entry_cost

    def sqrt(self, number: Exact) -> Any:
        self.meter.charge(25 + 10 * self.entry_cost)
        return super().sqrt(number)

    def det(self, rows: Rows) -> Any:
        self.meter.charge(15 + self.entry_cost * len(rows) ** 2)
        return super().det(rows)

    def inv(self, rows: Rows) -> Rows:
        self.meter.charge(15 + 2 * self.entry_cost * len(rows) ** 2)
        return super().inv(rows)

    def schur(self, rows: Rows, count: int) -> Rows:
        self.meter.charge(10 + self.entry_cost * count * len(rows) ** 2)
        return super().schur(rows, count)


class ExactEvaluator(Metered):
    """Long numbers cost more, and so do sums of many unlike roots."""

    def __init__(self, instance: Instance, meter: Meter) -> None:
        size = instance.size
        meter.charge(40 + 2 * size**2)
        rows = [[to_fmpq(x) for x in row] for row in instance.precision]
        length = size * max(x.height_bits() for row in rows for x in row) / 300
        arithmetic = _Paid(meter, 0.5 + size / 20 + length * (1 + length / 8))
        super().__init__(meter, arithmetic, instance.graph, rows, [*map(to_fmpq, instance.delta)])
        self.term_cost = 5 + 2 * length * (1 + length)

    def value(self, term: Term, assignment: Assignment) -> Any:
        if term.op in ("weight", "phi"):
            self.meter.charge(self.term_cost * len(assignment["pi"]))
        if term.op not in ("+", "-", "*", "/", "**"):
            return super().value(term, assignment)
        left, right = (self.value(arg, assignment) for arg in term.args)
        match term.op:
            case "+" | "-":
                return self._sum(left, right if term.op == "+" else -right)
            case "*":
                return self._product(left, right)
            case "/":
                self._pay_for_pairs((1 + _roots(left)) * 2 ** min(_roots(right), 60))
                return self._divide(left, right)
        power, roots = min(abs(int(right)), 10**6), min(_roots(left), 60)
        terms = 2**roots if right < 0 else min(2**roots, (1 + roots) ** power)
        self.meter.charge(terms**2 * (self.term_cost + (left.bit_length() * power / 1000) ** 2))
        return self._power(left, right)

    def _pay_for_pairs(self, pairs: int) -> None:
        self.meter.charge(self.term_cost * pairs * (1 + pairs // 8))

    def _sum(self, a: Exact, b: Exact) -> Exact:
        self._pay_for_pairs(1 + (_roots(a) + _roots(b)) // 2)
        return a + b

    def _product(self, a: Exact, b: Exact) -> Exact:
        self._pay_for_pairs((1 + _roots(a)) * (1 + _roots(b)))
        return a * b

    def _loop(self, loop: Term, assignment: Assignment) -> Any:
        if loop.op not in ("sum", "prod"):
            return super()._loop(loop, assignment)
        terms = [self.value(loop.args[1], scope) for scope in self.scopes(loop, assignment)]
        if loop.op == "sum":
            return in_pairs(self._sum, [Exact(0), *terms])
        self.meter.charge((sum(map(Exact.bit_length, terms)) / 1000) ** 2)
        return reduce(self._product, terms, Exact(1))


def _roots(number: Exact) -> int:
    return 0 if number.is_rational else len(number.terms())
