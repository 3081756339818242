"""Claims about sums and products that may hold term by term."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

from exactpaths.engines.prover.calculating import frame_for
from exactpaths.engines.prover.sights import SIGMA, compared, different, parts, tidy, truth
from exactpaths.engines.prover.state import Move, State
from exactpaths.kernel.arguments.context import Context
from exactpaths.kernel.arguments.loops import Loops
from exactpaths.kernel.arguments.steps import Cite
from exactpaths.kernel.arguments.terms import (
    ONE,
    ZERO,
    joined,
    make,
    negation,
    number,
    plain_signs,
    stripped,
)
from exactpaths.language.substitution import fresh, substitute
from exactpaths.language.syntax import LOOPS, Term, name

_MOST_LOOPS = 6


def termwise_claims(state: State) -> Iterator[list[Term]]:
    """Claims that might help if they held. Each list has a weak one first, then stronger ones."""
    context = state.context
    facts = _with_open_loops(state)
    central = [fact for fact in facts if fact in state.central]
    if not central:
        return
    frame = frame_for(context, central, facts)
    loops = Loops(context, frame.reference, frame.vertices)
    expanded = {fact: _combination(loops, fact) for fact in facts}
    every = {context.venn.key(s): s for terms in expanded.values() for _, s in terms}
    sums = [s for s in every.values() if s.op == "sum"][:_MOST_LOOPS]
    for fact in central:
        if _is_pure(stripped(fact)[0]) and written_out(context, fact) == fact:
            yield [negation(fact)]
        terms = [make("*", c, s) if c != ONE else s for c, s in expanded[fact] if s.op == "sum"]
        if not terms:
            continue
        own = {context.venn.key(s) for _, s in expanded[fact]}
        others = [s for s in sums if context.venn.key(s) not in own]
        for count in range(3):
            for some, ops in product(combinations(others, count), product("+-", repeat=count)):
                total = joined("+", terms, ZERO)
                for op, s in zip(ops, some, strict=True):
                    total = make(op, total, s)
                yield [make(relation, total, ZERO) for relation in ("<=", ">=", "==")]
    for kind in ("sum", "prod"):
        alike = [s for s in every.values() if s.op == kind][:_MOST_LOOPS]
        for a, b in combinations(alike, 2):
            yield [make(relation, a, b) for relation in ("<=", ">=", "==")]


def sign_claims(state: State) -> Iterator[Sequence[Term]]:
    """For each loop, what its value may be compared with: the strongest claim first."""
    context = state.context
    facts = _with_open_loops(state)
    if not any(fact in state.central for fact in facts) and not any(
        fact.term.op in LOOPS for fact in state.facts(0)
    ):
        return
    frame = frame_for(context, facts, facts)
    loops = Loops(context, frame.reference, frame.vertices)
    every = {context.venn.key(s): s for fact in facts for _, s in _combination(loops, fact)}
    for s in list(every.values())[:_MOST_LOOPS]:
        neutral = ZERO if s.op == "sum" else ONE
        if s.op == "prod" or -1 in plain_signs(s) or s.args[2:] or s.args[1] != ONE:
            relations = ("==", ">=", "<=") if s.op == "prod" or -1 in plain_signs(s) else ("==",)
            yield [make(relation, s, neutral) for relation in relations]


def quadratic_forms(state: State) -> Iterator[Move]:
    """Cites that a double sum of f(u)·f(v)·M[u, v] is not negative, for each f and M in sight."""
    context = state.context
    loops = Loops(context, SIGMA, ())
    for term in dict.fromkeys(parts(state.central)):
        if (
            term.op != "sum"
            or term.args[1].op != "sum"
            or not state.is_new("form", term, context.words)
        ):
            continue
        for _, outer in _combination(loops, make("==", term, ZERO)):
            factors = list(_factors(outer.args[1]))
            weights = [f for f in factors if f.op != "sum"]
            inner = [f for each in factors if each.op == "sum" for f in _factors(each.args[1])]
            for M in (f.args[0] for f in inner if f.op == "entry" and f.args[1] != f.args[2]):
                if M.free <= context.words and outer.args[0].op == "vertices":
                    delta = replace(outer, args=(outer.args[0], joined("*", weights, ONE)))
                    at = {"A": outer.args[0].args[0], "Sigma": M, "delta": delta}
                    yield Cite("quadratic-form", at), 1
                    for v in different(context)[:1]:
                        yield Cite("quadratic-form-at-a-vertex", {**at, "x": v}), 1


def _factors(term: Term) -> Iterator[Term]:
    return (f for arg in term.args for f in _factors(arg)) if term.op == "*" else iter([term])


def _with_open_loops(state: State) -> list[Term]:
    facts = (fact for fact in compared(state.context) if fact not in state.aside)
    return [f for f in facts if has_loops(f) and has_loops(written_out(state.context, f))]


def has_loops(fact: Term) -> bool:
    return any(term.op in ("sum", "prod") for term in parts([fact]))


def _is_pure(comparison: Term) -> bool:
    return all(side.op in ("sum", "prod", "number") for side in comparison.args)


def _combination(loops: Loops, fact: Term) -> list[tuple[Term, Term]]:
    """The loops that are left of a comparison in normal form, each with its coefficient."""
    found = []
    for c, factors in loops.monomials(make("-", *stripped(fact)[0].args)):
        wholes = [f for f, _ in factors.values() if f.op == "whole"]
        for whole in wholes:
            others = [
                make("**", f, number(k)) if k != 1 else f
                for f, k in factors.values()
                if f is not whole and k.denominator == 1
            ]
            roots = [
                make("**", make("sqrt", f), number(2 * k))
                for f, k in factors.values()
                if k.denominator == 2
            ]
            coefficient = joined("*", [*([number(c)] if c != 1 else []), *others, *roots], ONE)
            if whole.args[0].args[0].op in ("vertices", "paths"):
                found.append((_written(loops.context, coefficient), _written(loops.context, whole)))
    return found


def _written(context: Context, term: Term) -> Term:
    """A term of a normal form, in the statement language."""

    def plain(part: Term, taken: frozenset[str]) -> Term:
        if part.op == "whole":
            return plain(part.args[0], taken)
        if part.op in LOOPS and "'" in part.args[0].value[0]:
            over, *inner = part.args
            words = []
            for word in over.value:
                sort = name(word.rstrip("'")).sort
                words.append(word.rstrip("'") if len(word.rstrip("'")) > 1 else fresh(sort, taken))
                taken |= {words[-1]}
            values = {old: name(new) for old, new in zip(over.value, words, strict=True)}
            inner = [substitute(each, values) for each in inner]
            part = replace(part, args=(replace(over, value=tuple(words)), *inner))
        return replace(part, args=tuple(plain(arg, taken) for arg in part.args))

    return tidy(context, plain(term, context.words))


def written_out(context: Context, term: Term) -> Term:
    """With each loop over named vertices replaced by its terms, where those are known."""
    if term.op not in LOOPS:
        args = tuple(written_out(context, arg) for arg in term.args)
        if (term.op in ("+", "-") and args[1] == ZERO) or (
            term.op == "*" and args[1] in (ZERO, ONE)
        ):
            return args[1] if (term.op, args[1]) == ("*", ZERO) else args[0]
        return args[1] if (term.op, *args[:1]) == ("+", ZERO) else replace(term, args=args)
    over, body, *only = term.args
    if term.op in ("all", "any") or over.op != "vertices":
        return term
    inside = [v for v in different(context) if truth(context, make("in", v, *over.args))]
    if not truth(context, make("<=", *over.args, make("set", *inside))):
        return term
    terms = []
    for v in inside:
        at = {over.value[0]: v}
        passes = [truth(context, substitute(test, at)) for test in only]
        if None in passes:
            return term
        if all(passes):
            terms.append(written_out(context, substitute(body, at)))
    return joined("+", terms, ZERO) if term.op == "sum" else joined("*", terms, ONE)
