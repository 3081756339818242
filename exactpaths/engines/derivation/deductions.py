"""The facts of a proof with what each follows from, and the numbered lines of those it needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from exactpaths.engines.derivation.lines import Line, Sentence, indented, letter, listed
from exactpaths.language import Term
from exactpaths.language.syntax import NUMBER


@dataclass(eq=False)
class Deduction:
    """A fact, or with no `term` a sentence about the facts that it uses."""

    term: Term | None = None
    uses: Sequence[Deduction] = ()
    rule: str = ""
    """The axiom or lemma that gives the fact."""
    role: str = ""
    """What stands in place of a reason, such as "hypothesis"."""
    opening: Sequence[Line] = ()
    inner: Sequence[Deduction] = ()
    """A supposition and the contradiction that it leads to, which come before the fact."""
    closing: Sentence = ()
    """In this sentence, an empty string stands for the facts that are used."""
    identity: Term | None = None
    is_silent: bool = False
    """It gets no line, and whatever uses it names its rule and its reasons instead."""
    is_kept: bool = False
    """It gets a line even if nothing is known to use it."""


def left_side(deduction: Deduction) -> Term:
    """A symbol for the left side of a fact, which is printed as the fact's number in brackets."""
    return Term("letter", NUMBER, value=deduction)


def every(deductions: Iterable[Deduction]) -> Iterator[Deduction]:
    for deduction in deductions:
        yield from every(deduction.inner)
        yield deduction


def needed(deductions: Sequence[Deduction]) -> set[Deduction]:
    """The last deduction, those that must be kept, and all that they rest on."""
    found: set[Deduction] = set()
    waiting = [deductions[-1], *(each for each in deductions if each.is_kept)]
    while waiting:
        if (deduction := waiting.pop()) not in found:
            found.add(deduction)
            waiting += [*deduction.uses, *deduction.inner[:1], *deduction.inner[-1:]]
            waiting += [each for each in deduction.inner if each.is_kept]
    return found


@dataclass
class Numbering:
    wanted: set[Deduction]
    numbers: dict[Deduction, int] = field(default_factory=dict)

    def lines(self, deductions: Sequence[Deduction]) -> list[Line]:
        told = (each for each in deductions if each in self.wanted and not each.is_silent)
        return [line for each in told for line in self._lines(each)]

    def _lines(self, deduction: Deduction) -> Iterator[Line]:
        yield from deduction.opening
        yield from indented(self.lines(deduction.inner))
        reasons = self._reasons(deduction)
        if deduction.term is not None:
            self.numbers[deduction] = len(self.numbers) + 1
            words = deduction.role or (f"by {', '.join(reasons)}" if reasons else "")
            yield Line(words, deduction.term, f"({self.numbers[deduction]})")
        if deduction.closing:
            parts = (listed(reasons) if part == "" else (part,) for part in deduction.closing)
            yield Line(tuple(word for part in parts for word in part))
        if deduction.identity is not None:
            yield Line("identity", self._resolved(deduction.identity))

    def _reasons(self, deduction: Deduction) -> list[str]:
        rules, numbers = {deduction.rule}, set()
        seen, waiting = set(), list(deduction.uses)
        while waiting:
            if (used := waiting.pop()) in self.numbers:
                numbers.add(self.numbers[used])
            elif used not in seen:
                seen.add(used)
                rules.add(used.rule)
                waiting += used.uses
        return [*sorted(rules - {""}), *(f"({n})" for n in sorted(numbers))]

    def _resolved(self, term: Term) -> Term:
        if isinstance(term.value, Deduction):
            return letter(f"[{self.numbers[term.value]}]")
        return replace(term, args=tuple(map(self._resolved, term.args)))
