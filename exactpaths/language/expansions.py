"""Writes out the words that need more than a definition: traces, and loops over the edges of G."""

from dataclasses import replace
from fractions import Fraction

from exactpaths.language.substitution import fresh, is_symmetric
from exactpaths.language.syntax import (
    CONDITION,
    EMPTY,
    NUMBER,
    RANGE,
    SET,
    VERTEX,
    Term,
    V,
    index,
    name,
)

_TWO = Term("number", NUMBER, value=Fraction(2))


def unconditioned(term: Term) -> Term:
    """The term with `Sigma` in place of `given(Sigma, {})`."""
    if term.op == "given" and term.args[1] == EMPTY:
        return term.args[0]
    return replace(term, args=tuple(map(unconditioned, term.args)))


def without_traces(term: Term) -> Term:
    args = tuple(map(without_traces, term.args))
    if term.op != "trace":
        return replace(term, args=args)
    [M] = args
    v = name(fresh(VERTEX, M.free))
    over = Term("vertices", RANGE, (index(M),), (v.value,))
    return Term("sum", NUMBER, (over, Term("entry", NUMBER, (M, v, v))))


def over_pairs(loop: Term, on: str) -> Term:
    """A loop over the edges of G as one over pairs of vertices, where that means the same.

    Each line is then met in both directions, so a sum is halved and a product is left as it is.
    """
    over, body, *only = loop.args
    u, v = over.value
    if on != "dag" and (loop.op == "prod" or not ignores_direction(loop)):
        return loop
    joined = Term("arrow" if on == "dag" else "adjacent", CONDITION, (name(u), name(v)))

    def each(word: str, *parts: Term) -> Term:
        return Term(loop.op, loop.sort, (Term("vertices", RANGE, (V,), (word,)), *parts))

    if only:
        # A filter is evaluated at edges alone, so it gets a loop of its own, over one vertex.
        just_v = Term("vertices", RANGE, (Term("set", SET, (name(v),)),), (v,))
        body = Term(loop.op, loop.sort, (just_v, body, *only))
    pairs = each(u, each(v, body, joined))
    return Term("/", NUMBER, (pairs, _TWO)) if on != "dag" and loop.op == "sum" else pairs


def ignores_direction(loop: Term) -> bool:
    """Whether a loop over the edges of G plainly treats the two ends of an edge alike."""
    over, *inner = loop.args
    return all(is_symmetric(part, *over.value) for part in inner)
