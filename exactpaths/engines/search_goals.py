"""What an instance must meet, read off a statement. This only steers: evaluation decides."""

from collections.abc import Iterator
from functools import reduce
from random import Random
from typing import NamedTuple

from exactpaths.language import Term
from exactpaths.language.syntax import LOOPS, MATRIX, SET, name

_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Goal(NamedTuple):
    """A condition without connectives, and the truth value wanted of it."""

    term: Term
    truth: bool

    @property
    def relation(self) -> str | None:
        """For a comparison, the one that is wanted between its sides."""
        op = self.term.op
        return None if op not in _OPPOSITE else op if self.truth else _OPPOSITE[op]

    @property
    def is_equation(self) -> bool:
        """Whether only a thin set of matrices is likely to meet it."""
        return self.relation == "==" or (
            self.truth and self.term.op in ("uncorrelated", "diagonal")
        )


def goals(condition: Term, truth: bool, rng: Random) -> list[Goal]:
    """Goals that together give a condition the truth value; of alternatives, one at random."""
    match condition.op, condition.args:
        case "not", [inner]:
            return goals(inner, not truth, rng)
        case "iff", [left, right]:
            first = rng.random() < 0.5
            parts, every = [(left, first), (right, first == truth)], True
        case "implies", [premise, conclusion]:
            parts, every = [(premise, not truth), (conclusion, truth)], not truth
        case "and" | "or", args:
            parts, every = [(arg, truth) for arg in args], truth == (condition.op == "and")
        case _:
            return [Goal(condition, truth)]
    return [
        goal for part in (parts if every else [rng.choice(parts)]) for goal in goals(*part, rng)
    ]


def reads_matrix(term: Term) -> bool:
    return any(each.sort is MATRIX or each.op in ("phi", "delta") for each in term.walk())


def reads_graph(term: Term) -> bool:
    """Whether the value can change with the edges while the matrix and the variables stay."""
    predicates = ("adjacent", "chordless", "unique", "tree", "separated", "paths")
    return any(each.op in predicates for each in term.walk())


def _sets(op: str, *args: Term) -> Term:
    return Term(op, SET, args)


def _index(M: Term) -> Term:
    match M.op:
        case "name":
            return name("V")
        case "submatrix":
            return M.args[1]
        case "given":
            return _sets("without", _index(M.args[0]), M.args[1])
    return _index(M.args[0])


def _needs_empty(term: Term) -> list[Term]:
    match term.op, term.args:
        case "submatrix" | "given", [M, A]:
            return [_sets("without", A, _index(M))]
        case "entry" | "partial", [M, u, v]:
            return [_sets("without", _sets("set", u, v), _index(M))]
        case "weight", [_, M]:
            return [_sets("without", name("P"), _index(M))]
        case "IF" | "uncorrelated", [A, B, M]:
            return [_sets("&", A, B), _sets("without", _sets("|", A, B), _index(M))]
        case "separated", [A, B, C]:
            return [_sets("&", A, B), _sets("&", _sets("|", A, B), C)]
    return []


def empty_if_defined(term: Term) -> Iterator[Term]:
    """Sets that are empty when the term is defined and no loop in it has an empty range."""
    yield from _needs_empty(term)
    for arg in term.args:
        for empty in empty_if_defined(arg):
            over = term.args[0]
            binds = term.op in LOOPS and arg is not over and empty.free & set(over.value)
            yield _over_range(empty, over) if binds else empty


def _over_range(A: Term, over: Term) -> Term:
    """Widen a bound vertex or path to all that it ranges over, where it has to lie in an index."""
    whole = name("P") if over.op == "edges" else over.args[-1]
    if A.op == "without" and not A.args[1].free & set(over.value):
        inside, index = A.args
        if inside.op == "set" or inside.value == "P":
            others = [v for v in inside.args if v.value not in over.value]
            return _sets("without", _sets("|", whole, _sets("set", *others)), index)
    return _sets("set")


def empty_if_met(goal: Goal) -> Term | None:
    """The set that is empty exactly when the goal is met, if it has that form."""
    left, right = (*goal.term.args, *goal.term.args)[:2]
    if goal.term.op == "in":
        return _sets("without" if goal.truth else "&", _sets("set", left), right)
    if left.sort is SET and goal.truth:
        differences = {"<=": [(left, right)], ">=": [(right, left)]}
        differences["=="] = [(left, right), (right, left)]
        parts = [_sets("without", *pair) for pair in differences.get(goal.term.op, [])]
        return reduce(lambda A, B: _sets("|", A, B), parts) if parts else None
    if goal.relation in ("==", "<=") and left.op == "size" and right.value == 0:
        return left.args[0]
    return None


def contains(A: Term, words: frozenset[str]) -> bool:
    """Whether a set holds a vertex that has just these names and lies in just these sets."""
    match A.op:
        case "name":
            return A.value == "V" or A.value in words
        case "set":
            return any(v.value in words for v in A.args)
        case "~":
            return not contains(A.args[0], words)
    left, right = (contains(arg, words) for arg in A.args)
    return {"|": left or right, "&": left and right, "without": left and not right}[A.op]
