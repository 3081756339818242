"""The words about matrices, in terms of determinants and conditional covariances.

Every matrix of the language is a diagonal scaling of a block of a Schur complement of Σ, or of the
inverse of such a block. The same is true with K for Σ, so either may be the `reference`.
"""

from typing import NamedTuple

from exactpaths.kernel.arguments.context import Context
from exactpaths.kernel.arguments.terms import (
    ONE,
    ZERO,
    constant,
    is_whole,
    loop,
    make,
    number,
)
from exactpaths.language.substitution import fresh
from exactpaths.language.syntax import EMPTY, VERTEX, Term, V, name


class Block(NamedTuple):
    """The block on `vertices` of the reference given `given`, or the inverse of that block."""

    vertices: Term
    given: Term
    inverted: bool


def block(M: Term, reference: Term) -> Block:
    """What a matrix is, apart from its scaling."""
    if M.op == "name":
        return Block(V, EMPTY, M != reference)
    index, given, inverted = block(M.args[0], reference)
    if M.op in ("submatrix", "given"):
        kept = M.args[1] if M.op == "submatrix" else _without(index, M.args[1])
        gone = M.args[1] if M.op == "given" else _without(index, kept)
        # A block of an inverse is the inverse of a Schur complement, and the other way round.
        is_conditioned = inverted == (M.op == "submatrix")
        return Block(kept, _union(given, gone) if is_conditioned else given, inverted)
    return Block(index, given, inverted != (M.op == "inv"))


def scale(M: Term, v: Term) -> Term:
    """The number by which row v and column v of the block are multiplied."""
    if M.op == "name":
        return ONE
    inner = M.args[0]
    before = scale(inner, v)
    match M.op:
        case "inv":
            return ONE if before == ONE else make("/", ONE, before)
        case "corr":
            return make("/", before, make("sqrt", make("entry", inner, v, v)))
        case "inflated":
            return make("*", before, make("sqrt", make("entry", make("inv", inner), v, v)))
        case "scaled":
            return make("*", before, make("delta", v))
    return before


def conditional(reference: Term, u: Term, v: Term, given: Term) -> Term:
    return make("entry", make("given", reference, given), u, v)


def minor(reference: Term, S: Term) -> Term:
    return make("det", make("submatrix", reference, S))


def unfolded(term: Term, context: Context, reference: Term) -> Term:
    """An equal term that is nearer to the plain entries and minors, or else the term itself."""
    word = fresh(VERTEX, term.free) if term.op in ("det", "size", "**") else ""
    match term.op, term.args:
        case "entry", (M, u, v):
            index, given, inverted = block(M, reference)
            entry = conditional(reference, u, v, given)
            if inverted:
                whole = _union(given, index)
                entry = make("entry", make("inv", make("submatrix", reference, whole)), u, v)
            if scale(M, u) == ONE:
                return entry
            return make("*", make("*", scale(M, u), scale(M, v)), entry)
        case "det", (M,):
            index, given, inverted = block(M, reference)
            det = minor(reference, _union(given, index))
            det = det if given == EMPTY else make("/", det, minor(reference, given))
            det = make("/", ONE, det) if inverted else det
            if (factor := scale(M, name(word))) == ONE:
                return det
            return make("*", det, loop("prod", make("**", factor, number(2)), word, index))
        case "IF", (A, B, M):
            M = M if scale(M, name("x")) == ONE else _unscaled(M)
            above = make("*", minor(M, A), minor(M, B))
            return make("/", above, minor(M, make("|", A, B)))
        case "partial", (_, u, v) if context.holds(make("==", u, v)):
            return ZERO
        case "partial", (M, u, v) if context.holds(make("!=", u, v)):
            return make("neg", make("entry", make("corr", make("inv", M)), u, v))
        case "size", (A,):
            return loop("sum", ONE, word, A)
        case "min" | "max", (a, b):
            gap = make("abs", make("-", a, b))
            return make(
                "/", make("-" if term.op == "min" else "+", make("+", a, b), gap), number(2)
            )
        case "sign", (a,):
            for op, sign in ("<", -1), ("==", 0), (">", 1):
                if context.holds(make(op, a, ZERO)):
                    return number(sign)
        case "**", (base, exponent) if constant(exponent) is None and is_whole(exponent):
            return _power(term, context, base, exponent, word)
    return term


def _power(term: Term, context: Context, base: Term, exponent: Term, word: str) -> Term:
    is_nonzero = context.holds(make("!=", base, ZERO))
    match exponent.op, exponent.args:
        case "size", (A,):
            return loop("prod", base, word, A)
        case "+" | "-" as op, (a, b) if is_nonzero:
            return make("*" if op == "+" else "/", make("**", base, a), make("**", base, b))
        case "neg", (a,) if is_nonzero:
            return make("/", ONE, make("**", base, a))
        case "*", (a, b) if is_nonzero and constant(a) is not None:
            return make("**", make("**", base, b), a)
    return term


def _unscaled(M: Term) -> Term:
    if M.op in ("corr", "inflated", "scaled"):
        return _unscaled(M.args[0])
    return make(M.op, _unscaled(M.args[0]), *M.args[1:]) if M.args else M


def _union(A: Term, B: Term) -> Term:
    return B if A == EMPTY else make("|", A, B)


def _without(A: Term, B: Term) -> Term:
    return make("~", B) if A == V else make("without", A, B)
