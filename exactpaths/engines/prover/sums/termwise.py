"""Claims about sums and products that may hold term by term."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product

from exactpaths.engines.prover.calculating import calculation, frame_for
from exactpaths.engines.prover.sights import compared, condition, is_open, parts, tidy
from exactpaths.engines.prover.state import Move, State
from exactpaths.engines.prover.sums.expansions import (
    are_identities,
    has_loops,
    letters,
    loop_of,
    over,
    product_at,
    products,
    with_open_loops,
    written,
    written_out,
)
from exactpaths.kernel import Rejected
from exactpaths.kernel.arguments.loops import Loops, raised
from exactpaths.kernel.arguments.nested import nested
from exactpaths.kernel.arguments.steps import ABSURD, Add, Show
from exactpaths.kernel.arguments.terms import (
    ONE,
    POSITIVE,
    ZERO,
    joined,
    make,
    negation,
    number,
    plain_signs,
)
from exactpaths.kernel.arguments.witnesses import witnessed
from exactpaths.language.syntax import CONDITION, LOOPS, RANGE, VERTEX, Term, V, name

_MOST_LOOPS, _MOST_RATIOS = 6, 4


def plain_claims(state: State) -> Iterator[Term]:
    """What is to be shown, if it may be taken term by term as it stands."""
    for fact in filter(state.central.__contains__, with_open_loops(state)):
        loops = (term for term in parts([fact]) if term.op in LOOPS)
        is_wide = all(is_open(state.context, loop) for loop in loops)
        if is_wide and at_each(state, negation(fact)) != ABSURD:
            yield negation(fact)


def termwise_claims(state: State) -> Iterator[list[Term]]:
    """Claims that might help if they held, in groups from the simplest to the longest."""
    context = state.context
    facts = with_open_loops(state)
    central = [fact for fact in facts if fact in state.central]
    if not central:
        return
    facts = [*dict.fromkeys([*central, *facts])]
    relations = ("==",) if are_identities(central) else ("<=", ">=", "==")

    def distinct(loops: Iterable[Term]) -> list[Term]:
        wanted = (each for each in loops if each.op in ("sum", "prod"))
        return [*{context.venn.key(each): each for each in wanted}.values()][:_MOST_LOOPS]

    def comparisons(pairs: Iterable[tuple[Term, Term]]) -> list[Term]:
        alike = [(a, b) for a, b in pairs if a.op == b.op and a != b]
        alike += [(a, make("neg", b)) for a, b in alike if a.op == "sum"]
        return [make(relation, *pair) for pair in alike for relation in relations]

    typed = distinct(parts(facts))
    yield [*plain_claims(state), *comparisons(combinations(typed, 2))]
    frame = frame_for(context, central, facts)
    loops = Loops(context, frame.reference, frame.vertices)
    expanded = {fact: _combination(loops, fact) for fact in facts}
    normal = distinct(s for terms in expanded.values() for _, s in terms)
    yield comparisons([*combinations(normal, 2), *product(distinct(parts(central)), normal)])
    totals = {fact: total for fact in facts if (total := _total(expanded[fact])) != ZERO}
    yield [make(relation, total, ZERO) for total in totals.values() for relation in relations]
    for fact in filter(totals.__contains__, central):
        others = [other for other in totals if other != fact][:_MOST_LOOPS]
        multiples = [
            make("*", c, totals[other]) for other in others for c in _ratios(loops, fact, other)
        ]
        combined = [make("-", totals[fact], each) for each in multiples]
        yield [make(relation, total, ZERO) for total in combined for relation in relations]
        # Each fact is added to the statement's or taken from it, and then each two of them.
        signed = [(totals[other], make("neg", totals[other])) for other in others]
        for count in 1, 2:
            choices = (terms for some in combinations(signed, count) for terms in product(*some))
            combined = [joined("+", (totals[fact], *terms), ZERO) for terms in choices]
            yield [make(relation, total, ZERO) for total in combined for relation in relations]


def _ratios(loops: Loops, fact: Term, other: Term) -> list[Term]:
    """The positive numbers, or their opposites, by which one fact has a term of the other."""
    ours, theirs = (
        [
            joined("*", factors, ONE)
            for factors in products(loops, each)
            if not any(map(loop_of, factors))
        ]
        for each in (fact, other)
    )
    found: dict[Hashable, Term] = {}
    for a, b in product(ours, theirs):
        c, factors = loops.single(make("/", a, b))
        if all(plain_signs(factor) == POSITIVE for factor, _ in factors.values()):
            ratio = joined("*", [number(c), *(raised(*each) for each in factors.values())], ONE)
            found.setdefault(loops.context.venn.key(ratio), written(loops.context, ratio))
    return [*found.values()][:_MOST_RATIOS]


def _total(terms: Sequence[tuple[Term, Term]]) -> Term:
    return joined(
        "+", (make("*", c, s) if c != ONE else s for c, s in terms if s.op == "sum"), ZERO
    )


def element_for(state: State, claim: Term) -> Term:
    """A name for any one element of the claim's loops."""
    ranges = {term.args[0].op for term in parts([claim]) if term.op in ("sum", "prod")}
    return name("pi") if ranges == {"paths"} else state.fresh(VERTEX, claim)


def at_each(state: State, claim: Term) -> Term:
    """That a claim holds with its loops cut down to any one element. False if they cannot be."""
    element = element_for(state, claim)
    try:
        context, [*_, failure] = witnessed(negation(claim), [element], state.context)
    except Rejected:
        return ABSURD
    if element.sort is VERTEX:
        return over("all", negation(failure), {element: V})
    paths = Term("paths", RANGE, (*context.ends, V), ("pi",))
    return Term("all", CONDITION, (paths, negation(failure)))


def sign_claims(state: State) -> Iterator[Sequence[Term]]:
    """For each loop, what its value may be compared with: the strongest claim first."""
    context = state.context
    facts = with_open_loops(state)
    near = [condition(fact) for fact in state.facts(1)]
    if not any(fact in near for fact in facts) and not any(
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


def _combination(loops: Loops, fact: Term) -> list[tuple[Term, Term]]:
    """The loops that are left of a comparison in normal form, each with its coefficient."""
    found = []
    for factors in products(loops, fact):
        for factor in factors:
            whole = loop_of(factor)
            if whole and whole.args[0].args[0].op in ("vertices", "paths"):
                coefficient = joined("*", (f for f in factors if f is not factor), ONE)
                found.append((written(loops.context, coefficient), written(loops.context, whole)))
    return found


def pairwise_claims(state: State) -> Iterator[Add]:
    """Claims about all pairs of vertices, with the steps that add them up.

    A product of two sums is a double sum. Over one range, its terms at u, v and at v, u are taken
    together, and a single sum goes on the diagonal.
    """
    context = state.context
    facts = [fact for fact in with_open_loops(state) if fact in state.central]
    for fact in facts:
        loops = Loops(context, frame_for(context, facts, facts).reference, ())
        sums = [nested(joined("*", factors, ONE)) for factors in products(loops, fact)]
        double = [each for each in sums if len(each.ranges) == 2]
        if not double or any(each.filters for each in sums):
            continue
        u, v = letters(context, 2, fact)
        S, T = double[0].ranges.values()
        ranges = {u: tidy(context, S), v: tidy(context, T)}
        if not (S.free | T.free) <= context.words:
            continue
        regions = {v: context.venn.region(S) for v, S in ranges.items()}
        twice_on_the_diagonal = make(
            "*", number(2), make("size", make("&", make("set", u), make("set", v)))
        )
        terms = []
        for each in sums:
            theirs = [context.venn.region(S) for S in each.ranges.values()]
            for vertices in (u, v), (v, u):
                if theirs == [regions[w] for w in vertices]:
                    at = dict(zip(each.ranges, vertices, strict=True))
                    terms.append(product_at(context, each.factors, at))
            if theirs == [regions[u]] == [regions[v]]:
                term = product_at(context, each.factors, dict.fromkeys(each.ranges, u))
                terms.append(make("*", twice_on_the_diagonal, term))
        for relation in "<=", ">=", "==":
            claim = over("all", make(relation, joined("+", terms, ZERO), ZERO), ranges)
            yield Add(claim, over("sum", ONE, ranges))


def writings_out(state: State) -> Iterator[Move]:
    """Loops over named vertices alone, as their terms, which cues can see."""
    for fact in filter(state.central.__contains__, compared(state.context)):
        plain = written_out(state.context, fact) if has_loops(fact) else fact
        if plain != fact and state.is_new("written", plain):
            context = state.context.assuming([negation(plain)])
            with suppress(ArithmeticError, Rejected):
                if step := calculation(context, [fact, negation(plain)], [fact], 0):
                    yield Show(plain, [step]), 0
