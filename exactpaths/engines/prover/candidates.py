"""The instances of the axioms that might bear on a branch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import combinations, permutations
from operator import and_, or_
from typing import Any

from exactpaths.graphs.paths import members
from exactpaths.kernel.forms import Form
from exactpaths.kernel.reduction import Branch

Step = dict[str, Any]
# All pairs give the shortest proofs, but only in a small lattice are they few enough.
_SMALL_LATTICE = 40
_LARGEST_LATTICE = 1_100


def cite(rule: str, *sets: int) -> Step:
    return {"axiom": rule, "sets": list(sets)}


def symbols(forms: Iterable[Form], kind: str) -> list[tuple[Any, ...]]:
    """The arguments of each symbol of a kind."""
    return sorted({s[1:] for form in forms for s in form.symbols() if s[0] == kind})


def about_correlations(branch: Branch, forms: list[Form]) -> Iterator[Step]:
    for x, y, T in sorted(branch.correlations):
        yield cite("TWO", x, y, T)
    for (T,) in symbols(forms, "path"):
        yield cite("EDGE", T)


def pivots(branch: Branch) -> Iterator[Step]:
    """Eliminations of one vertex that relate at least two of the correlations met so far."""
    seen = set(branch.correlations)
    for x, y, T in sorted(seen):
        for z in (1 << b for b in members(branch.diagram.single & ~x & ~y)):
            for u, v, w in permutations((x, y, z)):
                S = T & ~z
                related = {(u, v, S), (u, v, S | w), *((min(t, w), max(t, w), S) for t in (u, v))}
                if u < v and len(related & seen) > 1:
                    yield cite("BLOCK pivot", u, v, w, S)


def about_diagonals(forms: list[Form]) -> Iterator[Step]:
    """Regions that the facts treat alike are taken together first, for a shorter proof."""
    alike: dict[object, int] = defaultdict(int)
    terms = [dict(powers) for form in forms for powers in form.terms]
    diagonals = symbols(forms, "G")
    for r, S in diagonals:
        alike[S, S >> r & 1, *(term.get(("G", r, S)) for term in terms)] |= 1 << r
    groups = [(R, key[0]) for key, R in alike.items()]  # type: ignore[index]
    groups = list(dict.fromkeys(groups + [(1 << r, S) for r, S in diagonals]))
    for R, S in groups:
        yield cite("HAD inverse" if R & S else "HAD", R, S)
    for (R, S), (Q, T) in permutations(groups, 2):
        if R == Q and S & T == S:
            yield cite("KOT diagonal", R, S, T)


def about_separation(branch: Branch, sets: Iterable[int]) -> Iterator[Step]:
    separations = [s[2:] for s, sign in branch.known.items() if sign and s[1] == "separated"]
    for S in sorted({*sets, branch.diagram.scope["V"]}, reverse=True):
        for A, B, C in separations:
            if S & A and S & B:
                yield cite("ZERO", A, B, C, S & A, S & B, S & ~(A | B | C))


def incomparable(sets: Iterable[int]) -> list[tuple[int, int]]:
    return [(S, T) for S, T in combinations(sorted(sets), 2) if S & T not in (S, T)]


def lattice_pairs(sets: list[int]) -> list[tuple[int, int]]:
    """Pairs whose Koteljanskii inequalities imply all others that could help.

    Only the lattice that the sets generate matters, since a submodular function on it extends to
    all sets; and in it, the pairs that cover one set are enough.
    """
    blocks = members(reduce(or_, sets, 0))
    least = {reduce(and_, (S for S in sets if S >> b & 1)) for b in blocks}
    lattice, seen = [0], {0}
    squares: list[tuple[int, int]] = []
    for S in lattice:
        above = {S | each for each in least} - {S}
        covers = sorted(T for T in above if not any(U != T and U & T == U for U in above))
        squares += combinations(covers, 2)
        lattice += [T for T in covers if T not in seen]
        seen.update(covers)
        if len(lattice) > _LARGEST_LATTICE:
            # Too large to cover: take one round of unions and intersections.
            near = {U for S, T in incomparable(sets) for U in (S, T, S | T, S & T)}
            return incomparable(near) if len(near) < 200 else []
    return incomparable(lattice) if len(lattice) <= _SMALL_LATTICE else squares
