"""Conditions on sets as regions of a Venn diagram that hold no vertex.

A region is an intersection of sets and of complements. Each set is a variable, the singleton of a
vertex, or a term such as `parents(x)` that is not looked into.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import product

from exactpaths.language.syntax import CONDITION, EMPTY, NAMES, SET, VERTEX, Term, V, name

# Each set, with whether the region lies inside it.
Region = frozenset[tuple[Term, bool]]

# A set that falls into more regions than this is not looked into.
_MOST_REGIONS = 256


def regions_of(A: Term, inside: bool = True) -> list[Region]:
    """Regions whose union is a set, or its complement."""
    if A == V:
        return [frozenset()] if inside else []
    if A.op == "~":
        return regions_of(A.args[0], not inside)
    if A.op not in ("|", "&", "without", "set"):
        return [frozenset([(A, inside)])]
    parts = [
        regions_of(arg, inside != (A.op == "without" and i == 1)) for i, arg in enumerate(A.args)
    ]
    is_union = (A.op in ("|", "set")) == inside
    found = [r for part in parts for r in part] if is_union else intersection(*parts)
    return found if len(found) <= _MOST_REGIONS else [frozenset([(A, inside)])]


def intersection(*unions: list[Region]) -> list[Region]:
    """The regions that several unions of regions have in common."""
    joined = (frozenset().union(*regions) for regions in product(*unions))
    return [*dict.fromkeys(region for region in joined if len(dict(region)) == len(region))]


def emptied(condition: Term) -> list[Region] | None:
    """The regions that are empty just when a condition holds; None if it is of another kind."""

    def between(A: Term, B: Term, in_second: bool) -> list[Region]:
        return intersection(regions_of(A), regions_of(B, in_second))

    match condition.op, condition.args:
        case "not", [Term(op="in", args=(v, A))]:
            return between(v, A, True)
        case "!=", [u, v] if u.sort is VERTEX:
            return between(u, v, True)
        case "==", [Term(op="size", args=(A,)), Term(op="number", value=0)]:
            return regions_of(A)
        case "in" | "<=" | ">=" | "==" as op, [A, B] if A.sort in (SET, VERTEX):
            forwards = between(A, B, False) if op != ">=" else []
            return forwards + (between(B, A, False) if op in (">=", "==") else [])
    return None


def is_covered(region: Region, others: Iterable[Region]) -> bool:
    """Whether a region lies within the union of some others."""
    sides = dict(region)
    meeting = [r for r in others if all(sides.get(A, inside) == inside for A, inside in r)]
    if not meeting:
        return False
    undecided = min((other - region for other in meeting), key=len)
    if not undecided:
        return True
    A, _ = next(iter(undecided))
    return all(is_covered(region | {(A, inside)}, meeting) for inside in (False, True))


def is_empty(region: Region) -> Term:
    """The condition that a region is empty, in the form that reads best."""
    ordered = in_order(region)
    within = [A for A, inside in ordered if inside]
    outside = union([A for A, inside in ordered if not inside])
    if not within:
        return Term("==", CONDITION, (outside, V))
    first, *rest = within
    if first.sort is not VERTEX:
        return Term("==" if outside == EMPTY else "<=", CONDITION, (_common(within), outside))
    if not rest:
        return Term("in", CONDITION, (first, outside))
    if outside == EMPTY and len(rest) == 1 and rest[0].sort is VERTEX:
        return Term("!=", CONDITION, (first, rest[0]))
    barred = _common(rest) if outside == EMPTY else Term("without", SET, (_common(rest), outside))
    return Term("not", CONDITION, (Term("in", CONDITION, (first, barred)),))


def in_order(region: Region) -> list[tuple[Term, bool]]:
    """Vertices first, then set variables, each in the order of the alphabet."""
    return sorted(region, key=lambda s: (s[0].sort is not VERTEX, s[0].op != "name", repr(s[0])))


def union(parts: list[Term]) -> Term:
    """Of sets and vertices."""
    vertices = tuple(name(word) for word in NAMES if name(word) in parts and NAMES[word] is VERTEX)
    sets = [part for part in parts if part.sort is SET]
    sets += [Term("set", SET, vertices)] if vertices or not sets else []
    return reduce(lambda A, B: Term("|", SET, (A, B)), sets)


def _common(parts: list[Term]) -> Term:
    return reduce(lambda A, B: Term("&", SET, (A, B)), (union([part]) for part in parts))
