"""A counterexample as people read it: the model, the variables and the value of each side."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from exactpaths.exact import Exact, fraction_text
from exactpaths.language import Evaluator, Instance, Statement, Term, text
from exactpaths.language.meaning import Assignment
from exactpaths.language.syntax import CONDITION, MATRIX, NUMBER
from exactpaths.matrices.arithmetic import FlintArithmetic
from exactpaths.tables import cell_text, to_json

_MOST_COMPARISONS = 6


@dataclass(frozen=True)
class Sides:
    """A comparison that has a part in the failure, under the values of any loop variables."""

    comparison: Term
    bound: Assignment
    left: Exact
    right: Exact

    def to_json(self) -> dict[str, Any]:
        values = {"bound": self.bound, "left": self.left, "right": self.right}
        return {"comparison": text(self.comparison), **to_json(values)}


def sides(statement: Statement, instance: Instance) -> list[Sides]:
    evaluator = instance.evaluator(FlintArithmetic())
    found = _sides(evaluator, statement.conclusion, instance.assignment, {})
    return [each for each, _ in zip(found, range(_MOST_COMPARISONS), strict=False)]


def _sides(model: Evaluator, term: Term, scope: Assignment, bound: Assignment) -> Iterator[Sides]:
    truth = model.value(term, scope)
    if term.op in ("all", "any"):
        for inner in model.scopes(term, scope):
            if model.value(term.args[1], inner) == truth:
                names = {word: inner[word] for word in term.args[0].value}
                yield from _sides(model, term.args[1], inner, {**bound, **names})
                break
    elif term.args[0].sort is CONDITION:
        for part in term.args:
            if term.op not in ("and", "or") or model.value(part, scope) == truth:
                yield from _sides(model, part, scope, bound)
    elif term.args[0].sort is NUMBER:
        yield Sides(term, bound, *(model.value(side, scope) for side in term.args))
    elif term.args[0].sort is MATRIX and term.op in ("==", "!="):
        yield from _entries(model, term, scope, bound)


def _entries(model: Evaluator, term: Term, scope: Assignment, bound: Assignment) -> Iterator[Sides]:
    """The first entry in which two matrices differ."""
    M, N = (model.value(side, scope) for side in term.args)
    shared = [v for v in M.index if v in N.index]
    for u, v in ((u, v) for u in shared for v in shared):
        if M.entry(u, v) != N.entry(u, v):
            yield Sides(term, {**bound, "entry": (u, v)}, M.entry(u, v), N.entry(u, v))
            return


def described(statement: Statement, instance: Instance) -> list[str]:
    edges = ", ".join(f"{u}–{v}" for u, v in instance.edges) or "none"
    cells = [[fraction_text(value) for value in row] for row in instance.precision]
    width = max(len(cell) for row in cells for cell in row)
    lines = [f"vertices  {', '.join(map(str, range(instance.size)))}", f"edges     {edges}"]
    for i, row in enumerate(cells):
        lines.append(f"{' ' if i else 'K':10}[{'  '.join(cell.rjust(width) for cell in row)}]")
    if statement.uses_delta:
        lines.append(f"delta     {', '.join(map(fraction_text, instance.delta))}")
    if instance.assignment:
        lines.append(
            f"with      {_assigned({w: instance.assignment[w] for w in statement.variables})}"
        )
    for each in sides(statement, instance):
        at = f" at {_assigned(each.bound)}" if each.bound else ""
        for side, value in zip(each.comparison.args, (each.left, each.right), strict=True):
            if text(side) != str(value):
                lines.append(f"{text(side)} = {_value(value)}{at}")
    return lines


def _assigned(assignment: Assignment) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, frozenset):
            return f"{{{', '.join(map(str, sorted(value)))}}}"
        return str(list(value) if isinstance(value, tuple) else value)

    return ", ".join(f"{word} = {shown(value)}" for word, value in assignment.items())


def _value(number: Exact) -> str:
    exact = str(number)
    return exact if len(exact) < 8 else f"{exact} ≈ {cell_text(number)}"
