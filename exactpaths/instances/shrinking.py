"""Make a failing instance simpler: fewer vertices, then fewer edges, then smaller entries."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, combinations_with_replacement, pairwise, takewhile
from math import gcd, isqrt, lcm
from random import Random

from exactpaths.graphs.paths import members
from exactpaths.instances.graphs import Pair
from exactpaths.instances.matrices import (
    Precision,
    Rows,
    frozen,
    is_definite,
    random_precision,
    rescaled,
    support,
)
from exactpaths.language import Arithmetic, Instance
from exactpaths.language.instance import Value

_BITS = 512
_SCALES = [*range(1, 11), 12, 16, 20, 30, 50, *(10**k for k in [*range(2, 9), *range(12, 130, 4)])]
_FRESH_MATRICES = ["tiny integers"] * 6 + ["both signs", "strong cliques"]


def _weight(rows: Rows) -> int:
    pairs = [x.as_integer_ratio() for row in rows for x in row]
    return sum((abs(p) + 3) * q for p, q in pairs) * (1 if all(q == 1 for _, q in pairs) else 100)


def complexity(instance: Instance) -> tuple[int, ...]:
    """The order in which instances count as simpler. A fraction weighs more than an integer."""
    return (
        instance.size,
        len(instance.edges),
        _weight([*instance.precision, instance.delta]),
        sum(x < 0 for x in instance.delta),
        sum(len(value) for value in instance.assignment.values() if not isinstance(value, int)),
    )


def shrink(instance: Instance, fails: Callable[[Instance], bool], trials: int = 1500) -> Instance:
    """The simplest instance that greedy steps reach, asking `fails` at most `trials` times.

    `fails` sees only valid instances: definite, zero off the edges, with every path intact.
    """
    rng = Random(0)
    while True:
        start = instance
        for step in (_fewer_vertices, _fewer_edges, _rounded, _smaller_entries, _smaller_sets):
            improved = True
            while improved:
                improved, to_beat = False, complexity(instance)
                for candidate in step(instance, rng):
                    if complexity(candidate) < to_beat and is_definite(candidate.precision):
                        if (trials := trials - 1) < 0:
                            return instance
                        if improved := fails(candidate):
                            instance = candidate
                            break
        if instance is start:
            return instance


def path_edges(assignment: Mapping[str, Value]) -> set[Pair]:
    paths = (value for value in assignment.values() if isinstance(value, tuple))
    return {(min(step), max(step)) for path in paths for step in pairwise(path)}


def without_vertex(instance: Instance, gone: int, rows: Rows) -> Instance:
    """The instance on the other vertices, with the matrix given. A path closes over the gap."""

    def renamed(value: Value) -> Value:
        if isinstance(value, int):
            return value - (value > gone)
        return type(value)(v - (v > gone) for v in value if v != gone)

    assignment = {word: renamed(value) for word, value in instance.assignment.items()}
    kept = {(u - (u > gone), v - (v > gone)) for u, v in instance.edges if gone not in (u, v)}
    edges = tuple(sorted(kept.union(support(rows), path_edges(assignment))))
    delta = instance.delta[:gone] + instance.delta[gone + 1 :]
    return Instance(edges, frozen(rows), delta, assignment)


def with_entry(rows: Rows, u: int, v: int, value: Fraction | int) -> Precision:
    changed = [list(row) for row in rows]
    changed[u][v] = changed[v][u] = value
    return frozen(changed)


def _with_fresh_matrices(smaller: list[Instance], rng: Random) -> Iterator[Instance]:
    """Each instance as it is, and then with new matrices, as the old one may no longer fail."""
    yield from smaller
    for kind in _FRESH_MATRICES if len(smaller) < 30 else ():
        for instance in smaller:
            yield replace(instance, precision=random_precision(instance.graph, rng, kind))


def _fewer_vertices(instance: Instance, rng: Random) -> Iterator[Instance]:
    """Condition on a vertex, or marginalise over it."""
    named = {value for value in instance.assignment.values() if isinstance(value, int)}
    for path in instance.assignment.values():
        named |= {path[0], path[-1]} if isinstance(path, tuple) else set()
    smaller = []
    for gone in reversed(range(instance.size) if instance.size > 1 else ()):
        if gone not in named:
            order = [gone, *(v for v in range(instance.size) if v != gone)]
            rows = [[instance.precision[u][v] for v in order] for u in order]
            smaller.append(without_vertex(instance, gone, [row[1:] for row in rows[1:]]))
            yield smaller[-1]
            yield without_vertex(instance, gone, Arithmetic().schur(rows, 1))
    yield from _with_fresh_matrices(smaller, rng)


def _fewer_edges(instance: Instance, rng: Random) -> Iterator[Instance]:
    def without(gone: set[Pair]) -> Instance:
        rows = instance.precision
        for u, v in gone:
            rows = with_entry(rows, u, v, 0)
        edges = tuple(edge for edge in instance.edges if edge not in gone)
        return replace(instance, edges=edges, precision=rows)

    spare = sorted(set(instance.edges) - path_edges(instance.assignment))
    groups = [set(spare)] * (len(spare) > 1) + [{edge} for edge in spare]
    yield from _with_fresh_matrices([without(group) for group in groups], rng)
    # A vertex between two others is bypassed: one edge then does the work of two.
    rows = instance.precision
    for v, around in enumerate(map(members, instance.graph.masks)):
        bypassed = {edge for edge in spare if v in edge}
        if len(bypassed) == len(around) == 2:
            (a, b), shorter = around, without(bypassed)
            entry = rows[a][b] - rows[a][v] * rows[v][b] / rows[v][v]
            edges = tuple(sorted({*shorter.edges, (a, b)}))
            yield replace(
                shorter, edges=edges, precision=with_entry(shorter.precision, a, b, entry)
            )


def _correlations(rows: Rows) -> list[list[int]]:
    """The matrix scaled to a diagonal of 2**_BITS."""
    roots = [
        isqrt((row[v].denominator << 8 * _BITS) // row[v].numerator) for v, row in enumerate(rows)
    ]
    return [
        [x.numerator * s * t // x.denominator >> 7 * _BITS for x, t in zip(row, roots, strict=True)]
        for row, s in zip(rows, roots, strict=True)
    ]


def _with_diagonal(unit: list[list[int]], diagonal: list[int], extra: int = 0) -> Precision:
    """Scale `_correlations` to a whole diagonal and round; then add `extra` to the diagonal."""
    return frozen(
        [
            (x * isqrt(d * e << 128) >> _BITS + 63) + 1 >> 1 if u != v else d + extra
            for v, (x, e) in enumerate(zip(row, diagonal, strict=True))
        ]
        for u, (row, d) in enumerate(zip(unit, diagonal, strict=True))
    )


def roundings(rows: Rows, most: int = 10**16) -> Iterator[Precision]:
    """The matrix ever more finely rounded: rescaled to whole numbers, and on its own scale."""
    unit, largest = _correlations(rows), max(row[v] for v, row in enumerate(rows))
    for scale in takewhile(most.__ge__, _SCALES):
        yield from (_with_diagonal(unit, [scale] * len(rows), extra) for extra in (0, 1))
        yield frozen([round(Fraction(x * scale, largest)) for x in row] for row in rows)
        yield frozen([Fraction(round(x * scale), scale) for x in row] for row in rows)


def whole_multiple(rows: Rows) -> Precision:
    """The least multiple of the matrix that has whole entries."""
    numbers = [x for row in rows for x in row]
    times = Fraction(lcm(*(x.denominator for x in numbers)), gcd(*(x.numerator for x in numbers)))
    return frozen([x * times for x in row] for row in rows)


def _rounded(instance: Instance, rng: Random) -> Iterator[Instance]:
    rows = instance.precision
    yield replace(instance, delta=tuple(Fraction(1 if d > 0 else -1) for d in instance.delta))
    yield from _with_fresh_matrices([instance], rng)
    most = max(abs(x.numerator) * x.denominator for row in rows for x in row)
    for rounded in chain(roundings(rows, most - 1), [whole_multiple(rows)]):
        yield replace(instance, precision=rounded)
    # Which diagonals round well is a matter of luck.
    unit = _correlations(rows)
    for _ in range(min(4 * most, 160) // instance.size if most > 3 else 0):
        top = rng.randint(1, most)
        diagonal = [rng.randint(1, top) for _ in rows]
        yield replace(instance, precision=_with_diagonal(unit, diagonal))


def _simpler(number: Fraction) -> list[Fraction]:
    sign = 1 if number > 0 else -1
    steps = [number - sign * max(1, abs(number) // part) for part in (2, 4, 16, 256, 1 << 999)]
    near = [number.limit_denominator(most) for most in (1, 10, 1000)]
    inverse = [Fraction(1, round(1 / number))] if 0 < abs(number) < 1 else []
    return list(dict.fromkeys([Fraction(0), Fraction(sign), *near, *inverse, *steps]))


def _smaller_entries(instance: Instance, rng: Random) -> Iterator[Instance]:
    rows, delta = instance.precision, instance.delta
    for v, d in enumerate(delta):
        for value in filter(None, [Fraction(1), *_simpler(d)] if d != 1 else []):
            yield replace(instance, delta=(*delta[:v], value, *delta[v + 1 :]))
    pairs = [
        (u, v) for u, v in combinations_with_replacement(range(instance.size), 2) if rows[u][v]
    ]
    rng.shuffle(pairs)
    for u, v in pairs:
        for factor in (2, 3, 5, 10) if u == v else ():
            scales = [Fraction(1, factor if w == v else 1) for w in range(instance.size)]
            yield replace(instance, precision=rescaled(rows, scales))
        for value in _simpler(rows[u][v]):
            yield replace(instance, precision=with_entry(rows, u, v, value))


def _smaller_sets(instance: Instance, rng: Random) -> Iterator[Instance]:
    sets = {word: A for word, A in instance.assignment.items() if isinstance(A, frozenset)}
    for words in (*combinations(sets, 1), tuple(sets)):
        for v in range(instance.size):
            smaller = {word: sets[word] - {v} for word in words}
            yield replace(instance, assignment={**instance.assignment, **smaller})
