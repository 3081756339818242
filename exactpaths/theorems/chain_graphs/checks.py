"""The claims about chain graphs as predicates. See `Check` for what they yield."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, combinations, pairwise, product
from math import comb

from flint import fmpq_mat, fmpz, fmpz_mat

from exactpaths.graphs import Graph
from exactpaths.graphs.paths import Path, is_chordless, mask_of, reachable
from exactpaths.graphs.separation import open_route
from exactpaths.matrices.polynomials import (
    Minors,
    PolynomialArithmetic,
    RationalFunction,
    variables,
)
from exactpaths.matrices.polynomials.minors import ZERO
from exactpaths.recovery.gaussian import concentration, random_concentration
from exactpaths.theorems.chain_graphs.cases import (
    Case,
    Check,
    Marginal,
    Vertices,
    every_question,
    subsets,
)

Outcomes = Iterator[str | None]
Faults = Iterator[str]

# Equivalence is judged by all separations, whose number doubles with each vertex.
MOST_COMPARED = 8


def _set(vertices: Iterable[int]) -> str:
    return f"{{{', '.join(map(str, sorted(vertices)))}}}"


def moralisation(case: Case) -> Outcomes:
    @cache
    def moral(ancestral: Vertices) -> tuple[int, ...]:
        lines = [edge for edge in case.graph.lines if ancestral.issuperset(edge)]
        arrows = [edge for edge in case.graph.arrows if ancestral.issuperset(edge)]
        return Graph(lines, arrows, range(case.size)).moral_graph().masks

    for x, y, S in case.questions():
        ancestral = case.ancestors[x].union(case.ancestors[y], *(case.ancestors[v] for v in S))
        cut = not reachable(moral(ancestral), 1 << x, ~mask_of(S)) >> y & 1
        agree = cut == case.separated(x, y, S)
        yield None if agree else f"the criteria differ on {x} and {y} given {_set(S)}"


def vanishing_minor(case: Case) -> Outcomes:
    """One rational model shows that a minor is not always zero, and polynomials that it is."""
    every = range(case.size)

    def draw() -> list[list[fmpz]]:
        K = random_concentration(case.graph, case.random)
        dense = fmpq_mat([[row.get(v, 0) for v in every] for row in K])
        return dense.inv().numer_denom()[0].tolist()

    def vanishes(Sigma: list[list[fmpz]], x: int, y: int, S: Vertices) -> bool:
        return not fmpz_mat([[Sigma[u][v] for v in (y, *S)] for u in (x, *S)]).det()

    Sigma, generic = draw(), cache(lambda: _generic_minors(case.graph))
    for x, y, S in case.questions():
        zero, separated = vanishes(Sigma, x, y, S), case.separated(x, y, S)
        if zero and case.whole:
            # By Jacobi's identity, a minor of Σ vanishes with the complementary one of K.
            rest = mask_of(every) ^ mask_of([x, y, *S])
            zero = not generic()(rest | 1 << x, rest | 1 << y)
        elif zero and not separated:
            zero = all(vanishes(draw(), x, y, S) for _ in range(3))
        yield None if zero == separated else f"the minor misjudges {x} and {y} given {_set(S)}"


def _generic_minors(graph: Graph) -> Minors:
    """The minors of K, with a variable for each entry of Q and L."""
    size, (neighbours, parents, _) = len(graph.vertices), graph.adjacency
    Q = [_row(size, v, [v, *near]) for v, near in enumerate(neighbours)]
    L = [_row(size, v, tails) for v, tails in enumerate(parents)]

    def inverse(part: list[int]) -> list[list[RationalFunction]]:
        return _inverse(size, tuple((v, frozenset(Q[v])) for v in part))

    return Minors(concentration(graph, Q, L, inverse))


@lru_cache(maxsize=4096)
def _inverse(size: int, rows: tuple[tuple[int, Vertices], ...]) -> list[list[RationalFunction]]:
    """Q⁻¹ on a component, which many graphs share."""
    Q = [(_row(size, u, near), u) for u, near in rows]
    block = [[row.get(v, ZERO) for _, v in Q] for row, _ in Q]
    return [[*row] for row in PolynomialArithmetic().inv(block)]


def _row(size: int, u: int, columns: Iterable[int]) -> dict[int, RationalFunction]:
    return {v: _variables(size)[comb(max(u, v) + 1, 2) + min(u, v)] for v in columns}


@cache
def _variables(size: int) -> list[RationalFunction]:
    return variables(comb(size + 1, 2))


def equivalence(case: Case) -> Outcomes:
    """Separations fix the skeleton, so it is enough to compare the graphs on each skeleton."""
    if (case.whole and case.graph.arrows) or case.size > MOST_COMPARED:
        return
    apart = [(x, y, S) for x, y, S in every_question(case.size) if y not in case.graph.adjacent[x]]
    pairs = {(x, y) for x, y, _ in apart}
    seen: dict[object, Graph] = {}
    for first, *others in case.siblings().values():
        separations, *theirs = (
            frozenset(q for q in apart if not open_route(graph.adjacency, q[:1], q[1:2], q[2]))
            for graph in (first, *others)
        )
        if {(x, y) for x, y, _ in separations} != pairs:
            yield f"{first} has a pair that is neither adjacent nor separable"
        if (twin := seen.setdefault(separations, first)) is not first:
            yield f"{first} and {twin} share their separations but not their complexes"
        yield None
        for other, its in zip(others, theirs, strict=True):
            yield None if its == separations else f"{first} and {other} differ in separations"


def on_partitions(faults: Callable[[Case, Vertices, Marginal], Faults]) -> Check:
    """A claim about every partition with A ⊥ B | C, in which only C may be empty."""

    def check(case: Case) -> Outcomes:
        for A, found in case.partitions:
            fault = next(faults(case, A, found), None)
            yield fault and f"with A = {_set(A)} and B = {_set(found.B)}, {fault}"

    return check


def _inseparable(case: Case, pairs: Iterable[tuple[int, int]], observed: Vertices) -> Faults:
    """No set at all separates adjacent vertices, so only the others can tell against a claim."""
    for u, v in pairs:
        if v not in case.graph.adjacent[u]:
            pool = observed - {u, v}
            likely = pool & (case.ancestors[u] | case.ancestors[v])
            if not any(case.separated(u, v, S) for S in chain([likely], subsets([*pool]))):
                yield f"no observed set separates {u} and {v}"


@on_partitions
def within_a(case: Case, A: Vertices, found: Marginal) -> Faults:
    return _inseparable(case, combinations(A, 2), found.observed)


@on_partitions
def across_a_c(case: Case, A: Vertices, found: Marginal) -> Faults:
    return _inseparable(case, product(A, found.observed - A), found.observed)


def _ends(path: Path) -> set[tuple[int, int]]:
    return {(path[0], path[1]), (path[-1], path[-2])}


def _real_arrows(case: Case) -> set[tuple[int, int]]:
    return {arrow for path in case.complexes for arrow in _ends(path)}


@on_partitions
def whole_complex(case: Case, A: Vertices, found: Marginal) -> Faults:
    for path in case.complexes:
        if len(set(path) - A) <= 1 and path not in found.complexes:
            yield f"the complex {case.graph.route_text(path)} is not reported"


@on_partitions
def complex_arrows(case: Case, A: Vertices, found: Marginal) -> Faults:
    for path in case.complexes:
        if {path[0], path[-1]} <= A and not _ends(path).issubset(found.arrows):
            yield f"an arrow of {case.graph.route_text(path)} is not reported"


@on_partitions
def all_directions(case: Case, A: Vertices, found: Marginal) -> Faults:
    for u, w in found.arrows:
        if (u, w) not in _real_arrows(case):
            yield f"{u}->{w} is reported and is no arrow of a complex"


@on_partitions
def skeleton(case: Case, A: Vertices, found: Marginal) -> Faults:
    for u in found.observed:
        real = found.observed.intersection(case.graph.adjacent[u])
        for v in real ^ found.adjacent[u]:
            if v in real or u in A:
                yield f"the pair {u}, {v} is wrongly {'left apart' if v in real else 'joined'}"


@on_partitions
def arrowheads(case: Case, A: Vertices, found: Marginal) -> Faults:
    for u, w in found.marks:
        if w in case.ancestors[u]:
            yield f"there is a mark at {w}, an ancestor of {u}"
        if w in case.graph.adjacent[u]:
            for other in case.siblings()[case.complexes]:
                if u not in other.adjacency.parents[w]:
                    yield f"{u}->{w} is marked, and the equivalent {other} lacks it"


@on_partitions
def arrows_at_a(case: Case, A: Vertices, found: Marginal) -> Faults:
    real = _real_arrows(case)
    for u, w in real.symmetric_difference(found.arrows):
        if u in A or (w in A and (u, w) not in real):
            yield f"{u}->{w} is wrongly {'left out' if (u, w) in real else 'reported'}"


@on_partitions
def chordless_complex(case: Case, A: Vertices, found: Marginal) -> Faults:
    for path in filter(found.observed.issuperset, case.complexes):
        if is_chordless([*map(mask_of, found.adjacent)], path) != (path in found.complexes):
            yield f"chords do not decide whether {case.graph.route_text(path)} is reported"


@on_partitions
def reported_complex(case: Case, A: Vertices, found: Marginal) -> Faults:
    for path in found.complexes:
        if all(v in case.graph.adjacent[u] for u, v in pairwise(path)) != (path in case.complexes):
            yield f"spurious edges do not decide whether the complex {path} is real"
