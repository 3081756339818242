"""The syntax tree, and the vocabulary with the sort of every word."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any


class Sort(Enum):
    NUMBER = "a number"
    VERTEX = "a vertex"
    SET = "a set of vertices"
    PATH = "a path"
    MATRIX = "a matrix"
    GRAPH = "the graph"
    CONDITION = "a condition"
    RANGE = "a range"


NUMBER, VERTEX, SET, PATH, MATRIX, GRAPH, CONDITION, RANGE = Sort

NAMES = {
    **dict.fromkeys("xyzuvw", VERTEX),
    **dict.fromkeys("ABCDPV", SET),
    "pi": PATH,
    "K": MATRIX,
    "Sigma": MATRIX,
    "G": GRAPH,
}

# Each function's arguments and result.
FUNCTIONS: dict[str, tuple[tuple[Sort, ...], Sort]] = {
    "size": ((SET,), NUMBER),
    "det": ((MATRIX,), NUMBER),
    **dict.fromkeys(["inv", "corr", "inflated", "scaled"], ((MATRIX,), MATRIX)),
    "given": ((MATRIX, SET), MATRIX),
    "weight": ((PATH, MATRIX), NUMBER),
    "IF": ((SET, SET, MATRIX), NUMBER),
    "phi": ((PATH,), NUMBER),
    **dict.fromkeys(["abs", "sqrt", "sign"], ((NUMBER,), NUMBER)),
    **dict.fromkeys(["min", "max"], ((NUMBER, NUMBER), NUMBER)),
    **dict.fromkeys(["iff", "implies"], ((CONDITION, CONDITION), CONDITION)),
    "adjacent": ((VERTEX, VERTEX), CONDITION),
    **dict.fromkeys(["chordless", "unique"], ((PATH,), CONDITION)),
    "tree": ((GRAPH,), CONDITION),
    **dict.fromkeys(["mtp2", "signed_mtp2", "diagonal"], ((MATRIX,), CONDITION)),
    "separated": ((SET, SET, SET), CONDITION),
    "uncorrelated": ((SET, SET, MATRIX), CONDITION),
}
LOOPS = {"sum": NUMBER, "prod": NUMBER, "all": CONDITION, "any": CONDITION}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


@dataclass(frozen=True)
class Term:
    """One node. Defaults are filled in and chains of comparisons are conjunctions.

    Besides the keys of FUNCTIONS, `op` is one of:

    - `number`, `vertex` (an actual one), `name`: leaves that hold a `value`;
    - `+ - * / ** neg`; `| & ~ without set`; `path` (actual vertices); `and or not in`;
    - a comparison, of numbers, sets, vertices or matrices;
    - `submatrix(M, A)`, `entry(M, u, v)`, `partial(M, u, v)`, `delta(v)`;
    - a key of LOOPS, over `(range, body)` or `(range, body, filter)`. A range is `vertices(A)`,
      `edges(pi)` or `paths(x, y, A)`, and its `value` holds the names that it binds.
    """

    op: str
    sort: Sort
    args: tuple[Term, ...] = ()
    value: Any = None

    def walk(self) -> Iterator[Term]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    @cached_property
    def free(self) -> frozenset[str]:
        """The variables that occur free. `P` counts as `pi`."""
        if self.op == "name":
            name = "pi" if self.value == "P" else self.value
            return frozenset() if name in ("V", "K", "Sigma", "G") else frozenset([name])
        if self.op in LOOPS:
            over, *inner = self.args
            return over.free | frozenset().union(*(arg.free for arg in inner)) - set(over.value)
        return frozenset().union(*(arg.free for arg in self.args))

    def conjuncts(self) -> list[Term]:
        if self.op != "and":
            return [self]
        return [part for arg in self.args for part in arg.conjuncts()]


def name(word: str) -> Term:
    return Term("name", NAMES.get(word, VERTEX), value=word)


@dataclass(frozen=True)
class Statement:
    """A conclusion and its hypotheses, with the text of both as it was typed."""

    conclusion: Term
    hypotheses: tuple[Term, ...]
    text: str
    where: str | None = None

    @cached_property
    def variables(self) -> dict[str, Sort]:
        """The free variables. A free `pi` brings its ends `x` and `y` with it."""
        free = self.conclusion.free.union(*(each.free for each in self.hypotheses))
        free |= {"x", "y"} if "pi" in free else set()
        return {word: sort for word, sort in NAMES.items() if word in free}

    def names(self, sort: Sort) -> list[str]:
        return [word for word, its in self.variables.items() if its is sort]

    def walk(self) -> Iterator[Term]:
        for condition in (self.conclusion, *self.hypotheses):
            yield from condition.walk()

    @cached_property
    def uses_delta(self) -> bool:
        return any(term.op in ("delta", "scaled") for term in self.walk())
