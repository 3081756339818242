"""The facts that say that some element exists, and what they say of it."""

from collections.abc import Sequence
from dataclasses import replace

from exactpaths.kernel.arguments.context import Context, membership
from exactpaths.kernel.arguments.terms import (
    POSITIVE,
    claimed_signs,
    constant,
    loop,
    make,
    negation,
    plain_signs,
    stripped,
)
from exactpaths.kernel.rejection import require
from exactpaths.language.substitution import fresh
from exactpaths.language.syntax import COMPARISONS, NUMBER, SET, VERTEX, Term, name


def witnessed(fact: Term, names: Sequence[Term], context: Context) -> tuple[Context, list[Term]]:
    """The context with the new names, and what a true fact says of the element that they name."""
    term, truth = stripped(fact)
    sorts = [each.sort for each in names]
    if (term.op, truth) in (("any", True), ("all", False)):
        over = term.args[0]
        require(sorts == [name(word).sort for word in over.value], "a name is of the wrong sort")
        inside, body, only = context.entering(term, names)
        inside = replace(inside, ends=over.args[:2]) if over.op == "paths" else inside
        return inside, [*membership(over, *names), *only, body if truth else negation(body)]
    require(term.op in COMPARISONS, "it names an element that no fact gives")
    if term.args[0].sort is SET:
        return context.naming(*names), [make("in", *names, _difference(term, truth, names))]
    return _summand(term, truth, names, context)


def _difference(term: Term, truth: bool, names: Sequence[Term]) -> Term:
    """A set that is not empty if the comparison of sets has that truth."""
    A, B = term.args
    more, fewer = make("without", A, B), make("without", B, A)
    differences = {
        ("<=", False): more,
        (">=", False): fewer,
        ("==", False): make("|", more, fewer),
        ("!=", True): make("|", more, fewer),
    }
    is_vertex = [each.sort for each in names] == [VERTEX]
    require(is_vertex and (term.op, truth) in differences, "it names an element that no fact gives")
    return differences[term.op, truth]


def _summand(
    term: Term, truth: bool, names: Sequence[Term], context: Context
) -> tuple[Context, list[Term]]:
    """If sums or products differ, they differ in the same way at some element."""
    signs = claimed_signs(term, truth)
    require(
        term.args[0].sort is NUMBER and 0 not in signs, "it names an element that no fact gives"
    )
    [element] = names
    loops: list[Term] = []

    def at_element(whole: Term) -> Term:
        loops.append(whole)
        over, body, *only = whole.args
        if over.op == "vertices":
            alone = make("&", *over.args, make("set", element))
            return replace(whole, args=(replace(over, args=(alone,)), body, *only))
        require(over.op == "paths", "it compares loops over different ranges")
        # A loop over one vertex, whose filter says that the path is in the range.
        x, _, inside = over.args
        word = fresh(VERTEX, context.words | whole.free)
        on_path = loop(whole.op, body, word, make("set", x), *only)
        return loop(whole.op, on_path, word, make("set", x), make("<=", name("P"), inside))

    def linear(side: Term) -> Term:
        if side.op in ("+", "-", "neg"):
            return replace(side, args=tuple(map(linear, side.args)))
        if side.op == "*":
            return make("*", side.args[0], linear(side.args[1]))
        require(side.op == "sum" or constant(side) == 0, "a side is no combination of sums")
        return at_element(side) if side.op == "sum" else side

    def multiplicative(side: Term) -> Term:
        if side.op == "*":
            return replace(side, args=tuple(map(multiplicative, side.args)))
        require(side.op == "prod" or constant(side) == 1, "a side is no product of products")
        is_ordered = len(signs) == 1
        require(not is_ordered or plain_signs(side) == POSITIVE, "a factor may not be positive")
        return at_element(side) if side.op == "prod" else side

    first = term.args[0]
    while first.op == "*":
        first = first.args[1]
    restricted = multiplicative if first.op == "prod" else linear
    found = replace(term, args=tuple(map(restricted, term.args)))
    ranges = [whole.args[0] for whole in loops]
    kinds = {(over.op, *map(context.venn.region, over.args[:-1])) for over in ranges}
    require(len(kinds) == 1, "it compares loops over different ranges")
    require(element.sort is name(ranges[0].value[0]).sort, "a name is of the wrong sort")
    context, facts = context.naming(element), [found if truth else negation(found)]
    if ranges[0].op == "paths":
        x, y, _ = ranges[0].args
        context = replace(context, ends=(x, y))
        facts = [*membership(replace(ranges[0], args=(x, y, name("V"))), element), *facts]
    return context, facts
