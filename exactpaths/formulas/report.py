"""A formula in n as users receive it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NoReturn

import sympy

from exactpaths.errors import Error
from exactpaths.formulas.closed_forms import n, r, t
from exactpaths.formulas.families import FAMILIES, Sequence
from exactpaths.formulas.formula import Shown
from exactpaths.language import Term, text
from exactpaths.matrices.symbolic_printing import latex, readable
from exactpaths.matrices.symbols import Expression, Symbols
from exactpaths.polynomials import Radical, RationalFunction, Region

# The root of r = t/(1 + t²) between −1 and 1.
T = 2 * r / (1 + sympy.sqrt(1 - 4 * r**2))


@dataclass(frozen=True)
class NamedSequence:
    """function(n) = coefficients[0]·function(n − 1) + ..., after the `initial` values by n."""

    function: Any
    meaning: str
    coefficients: list[Expression]
    initial: dict[int, Expression]

    @staticmethod
    def of(name: str, sequence: Sequence) -> NamedSequence:
        def shown(function: RationalFunction) -> Expression:
            return Symbols([r]).expression(Radical.of(Region(), function))

        recurrence = sequence.recurrence
        return NamedSequence(
            sympy.Function(name),
            sequence.meaning,
            list(map(shown, recurrence.coefficients)),
            dict(enumerate(map(shown, recurrence.initial), recurrence.start)),
        )

    def _earlier(self) -> list[Expression]:
        return [c * self.function(n - k) for k, c in enumerate(self.coefficients, 1) if c]

    @property
    def equation(self) -> Expression:
        return sympy.Eq(self.function(n), sympy.Add(*self._earlier()), evaluate=False)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": str(self.function),
            "meaning": self.meaning,
            "equation": str(self.equation),
            "coefficients": list(map(str, self.coefficients)),
            "initial": {str(k): str(value) for k, value in self.initial.items()},
        }

    def __str__(self) -> str:
        initial = (f"{self.function(k)} = {readable(value)}" for k, value in self.initial.items())
        earlier = " + ".join(map(readable, self._earlier())).replace("+ -", "- ")
        lines = [f"{self.function(n)} = {earlier or 0}", *initial]
        return "\n    ".join([f"  {self.function(n)} is {self.meaning}:", *lines])


@dataclass(frozen=True, repr=False)
class FormulaInN(Shown):
    """A term on every graph of a family from `least_n` vertices on, with one r on all edges.

    If `in_t`, it speaks of |r| < 1/2 and `closed_form` may hold t = 2r/(1 + √(1 − 4r²)). It was
    compared with direct computation up to n = `confirmed_to`, and is `proved` if the bound on the
    order of the recurrences covers every larger n.
    """

    family: str
    term: Term
    closed_form: Expression
    in_t: bool
    least_n: int
    proved: bool
    confirmed_to: int
    in_sequences: Expression | None
    recurrences: list[NamedSequence]
    closed_limit: Expression | None

    @property
    def expression(self) -> Expression:
        """The closed form in r and n alone."""
        return self.closed_form.xreplace({t: T})

    @property
    def limit(self) -> Expression | None:
        """As n grows, for an r at which K stays definite; None if none was found."""
        return None if self.closed_limit is None else self.closed_limit.xreplace({t: T})

    @property
    def latex(self) -> str:
        return latex(self.closed_form) + (
            rf",\quad t = {latex(T)}" if self.closed_form.has(t) else ""
        )

    def series(self, order: int = 6) -> NoReturn:
        raise Error(
            "A series in r needs one graph, as its first terms vary with n; give n a value."
        )

    def _known_symbols(self) -> list[Expression]:
        return [n, r]

    def _check(self, given: dict[Expression, Expression]) -> None:
        size, entry = given.get(n, n), given.get(r, r)
        if size.is_Rational and not (size.is_Integer and size >= self.least_n):
            raise Error(f"The formula holds for whole n from {self.least_n} on, not for {size}.")
        if entry.is_Rational and self.in_t and abs(2 * entry) >= 1:
            raise Error("The formula holds for -1/2 < r < 1/2; derive it with a number for n.")
        if size.is_Integer and entry.is_Rational and size > 1:
            extremes = FAMILIES[self.family].eigenvalues(size)
            if any(entry * eigenvalue >= 1 for eigenvalue in extremes):
                raise Error("At these values K is not positive definite; take r closer to 0.")

    def to_json(self) -> dict[str, Any]:
        def optional(formula: Expression | None) -> str | None:
            return None if formula is None else str(formula)

        return {
            **super().to_json(),
            "closed_form": str(self.closed_form),
            "t": str(T) if self.closed_form.has(t) else None,
            "r": "-1/2 < r < 1/2" if self.in_t else "K is positive definite",
            "least_n": self.least_n,
            "proved": self.proved,
            "confirmed_to": self.confirmed_to,
            "in_sequences": optional(self.in_sequences),
            "recurrences": [sequence.to_json() for sequence in self.recurrences],
            "limit": optional(self.limit),
        }

    def __repr__(self) -> str:
        where = "wherever K is positive definite"
        if self.in_t:
            where = "and -1/2 < r < 1/2" + f", where t = {readable(T)}" * self.closed_form.has(t)
        lines = [f"{text(self.term)} = {readable(self.closed_form)}"]
        lines += [f"  for n >= {self.least_n} {where}.", self._limit(), self._evidence()]
        if self.recurrences:
            named = self.in_sequences is not None
            lines.append(f"By recurrences it is {self.in_sequences}:" if named else "It rests on:")
        return "\n".join([*lines, *map(str, self.recurrences)])

    def _limit(self) -> str:
        always = FAMILIES[self.family].always
        if not self.closed_form.has(n):
            return "It does not depend on n."
        if always is None:
            return "It has no limit in n: only at r = 0 does K stay definite."
        where = f"{always[0]} < r < {always[1]}, where K stays definite"
        if self.closed_limit is None:
            return f"No finite limit in n was found for all {where}."
        return f"As n grows it tends to {readable(self.closed_limit)} for {where}."

    def _evidence(self) -> str:
        checked = f"exactly for n = {self.least_n} to {self.confirmed_to}"
        if not self.proved:
            return f"Not proved: a recurrence was guessed, and only confirmed {checked}."
        order = FAMILIES[self.family].order
        return f"Proved: its minors obey recurrences of order at most {order}. Confirmed {checked}."
