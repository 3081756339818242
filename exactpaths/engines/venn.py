"""Where a vertex may lie in the Venn diagram of a statement's sets.

A role holds a vertex's names, and "P" if it is on the path. A region holds the set variables
that contain it.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from exactpaths.kernel.regions import Scope, mask, outside
from exactpaths.language import Statement, Term
from exactpaths.language.conditions import EMPTY, ZERO, conditions, needs
from exactpaths.language.syntax import CONDITION, LOOPS, NAMES, SET

Words = frozenset[str]


def _scope(words: Words) -> Scope:
    return {word: int(word == "V" or word in words) for word in NAMES}


def pointwise(condition: Term) -> Term | None:
    """The condition as an inclusion or an equality of sets, if it is one."""
    if condition.op == "==" and condition.args[0].op == "size" and condition.args[1] == ZERO:
        return Term("==", CONDITION, (condition.args[0].args[0], EMPTY))
    return None if outside(condition, _scope(frozenset())) is None else condition


def _breaks_a_loop(term: Term, scope: Scope) -> Iterator[int | None]:
    """What loops would exclude if each bound name took its whole range at once: a guess."""
    if term.op in LOOPS and len(term.args) == 2:
        over, body = term.args
        whole = scope["P"] if over.op == "edges" else mask(over.args[-1], scope)
        scope = {**scope, **{"P" if word == "pi" else word: whole for word in over.value}}
        yield from (outside(condition, scope) for condition in needs(body))
    for arg in term.args if term.op not in LOOPS or len(term.args) == 2 else ():
        yield from _breaks_a_loop(arg, scope)


class Venn:
    def __init__(self, statement: Statement, hypotheses: Sequence[Term]) -> None:
        self.statement, self.sets = statement, statement.names(SET)
        self.regions = [
            frozenset(words)
            for count in range(len(self.sets) + 1)
            for words in combinations(self.sets, count)
        ]
        self._rules = [*filter(None, map(pointwise, [*conditions(statement), *hypotheses]))]
        self._allowed: dict[Words, list[Words]] = {}
        self._likely: dict[Words, list[Words]] = {}

    def allowed(self, role: Words) -> list[Words]:
        """In any other region the vertex breaks a hypothesis or leaves a term undefined."""
        if role not in self._allowed:
            self._allowed[role] = [
                region
                for region in self.regions
                for scope in [_scope(role | region)]
                if not any(outside(rule, scope) for rule in self._rules)
            ]
        return self._allowed[role]

    def likely(self, role: Words) -> list[Words]:
        """The allowed regions in which the bodies of loops seem to be defined too."""
        if role not in self._likely:
            parts = (self.statement.conclusion, *self.statement.hypotheses)
            self._likely[role] = [
                region
                for region in self.allowed(role)
                for scope in [_scope(role | region)]
                if not any(any(_breaks_a_loop(part, scope)) for part in parts)
            ]
        return self._likely[role]
