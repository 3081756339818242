"""Putting terms in the place of variables, without a loop capturing any of their names."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from exactpaths.errors import Error
from exactpaths.language.syntax import CONSTANTS, LOOPS, NAMES, Sort, Term, name, visited


def fresh(sort: Sort, taken: Collection[str]) -> str:
    """The name of a vertex or a set that is not among those taken."""
    for word in ("v", "u", "w", "S", "T", *NAMES):
        if NAMES[word] is sort and word not in (*taken, *CONSTANTS, "P"):
            return word
    raise Error("The statement uses every letter, and its definitions need one more.")


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """The term with each free name in `values` replaced. Loops rename their own names if need be.

    A path that is put for `pi` takes `P` with it.
    """
    if term.free.isdisjoint(values):
        return term
    if term.op == "name":
        if term.value != "P":
            return values[term.value]
        return visited(values["pi"])
    if term.op not in LOOPS:
        return replace(term, args=tuple(substitute(arg, values) for arg in term.args))

    over, *inner = term.args
    outer_names = frozenset().union(*(part.free for part in inner)) - set(over.value)
    inside = {word: values[word] for word in outer_names if word in values}
    incoming = frozenset().union(*(value.free for value in inside.values()))
    words = list(over.value)
    for i, word in enumerate(over.value):
        if word in incoming:
            if word in ("pi", "tau"):
                raise Error(
                    f"A loop over {word} hides the {word} that a definition speaks of; "
                    f"make {word} a parameter, or write the definition out."
                )
            words[i] = fresh(NAMES[word], {*outer_names, *incoming, *words})
            inside[word] = name(words[i])
    over = replace(substitute(over, values), value=tuple(words))
    return replace(term, args=(over, *(substitute(part, inside) for part in inner)))


def is_symmetric(term: Term, u: str, v: str) -> bool:
    """Whether swapping two vertices plainly leaves the value, and where it is defined, the same."""
    return _unordered(term) == _unordered(substitute(term, {u: name(v), v: name(u)}))


_COMMUTATIVE = {
    *("+", "|", "&", "set", "and", "or", "iff", "==", "!=", "min", "max"),
    *("adjacent", "connected", "distance"),
}


def _unordered(term: Term) -> str:
    """A text that is blind to the order of arguments wherever their order cannot matter."""
    op, args = term.op, term.args
    if op in ("*", "/", "+", "-"):
        forwards, backwards = ("*", "/") if op in "*/" else ("+", "-")
        return f"{forwards}{sorted(_operands(term, forwards, backwards))}"
    is_even = op == "abs" or (op == "**" and args[1].op == "number" and args[1].value % 2 == 0)
    if is_even and args[0].op == "-":
        return f"{op}{sorted(map(_unordered, args[0].args))}{[*map(_unordered, args[1:])]}"
    parts = [_unordered(arg) for arg in args]
    if op in _COMMUTATIVE:
        parts.sort()
    elif op in ("entry", "partial"):
        parts[1:] = sorted(parts[1:])
    elif op in ("IF", "uncorrelated", "separated"):
        parts[:2] = sorted(parts[:2])
    return f"{op}<{term.value!r}>({', '.join(parts)})"


def _operands(term: Term, forwards: str, backwards: str) -> list[str]:
    """The factors of a product or the terms of a sum, with those that count backwards marked."""
    if term.op not in (forwards, backwards):
        return [_unordered(term)]
    left, right = term.args
    last = (
        _operands(right, forwards, backwards)
        if term.op == forwards
        else [backwards + _unordered(right)]
    )
    return _operands(left, forwards, backwards) + last
