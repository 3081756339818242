"""The concentration matrix of a DAG or a chain graph whose parameters have symbols."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from math import prod

from sympy import Symbol

from exactpaths.bayes.matrices import Equations
from exactpaths.errors import Error
from exactpaths.graphs import Graph
from exactpaths.graphs.paths import mask_of, members
from exactpaths.matrices.symbolic import MinorSource, SymbolicMatrix
from exactpaths.matrices.symbols import Symbols
from exactpaths.polynomials import Minors, RationalFunction, guards
from exactpaths.polynomials.minors import bordered

_FEW_TERMS = 1_000


def network_matrix(given: Equations) -> SymbolicMatrix:
    """From regressions with SymPy parameters."""
    symbols = Symbols.of([*given.variances, *(b for row in given.slopes for b in row.values())])
    slopes = [{u: symbols.function(b) for u, b in row.items()} for row in given.slopes]
    variances = list(map(symbols.function, given.variances))
    return _of_regressions(symbols, Equations(slopes, variances, given.rank))


def chain_matrix(graph: Graph) -> SymbolicMatrix:
    """In the coefficients `b_parent_child`, the variances `v_x` and the concentrations `k_x_y`.

    The first two are those of each vertex's regression on its parents and neighbours. A line has
    the concentration of its ends given the parents of their component.
    """
    slopes = {(u, v): Symbol(f"b_{u}_{v}", real=True) for u, v in graph.arrows}
    lines = {(u, v): Symbol(f"k_{u}_{v}", real=True) for u, v in graph.lines}
    variances = {v: Symbol(f"v_{v}", positive=True) for v in graph.vertices}
    every = [*slopes.values(), *lines.values(), *variances.values()]
    if len(set(every)) < len(every):
        raise Error("These names would give two parameters one symbol; rename a vertex.")
    symbols = Symbols.of(every)
    # The row of a vertex in the concentration matrix of its component and their parents.
    rows = [{v: symbols.function(1 / x)} for v, x in enumerate(variances.values())]
    for (u, v), slope in slopes.items():
        rows[graph.position(v)][graph.position(u)] = symbols.function(-slope / variances[v])
    for line, concentration in lines.items():
        i, j = graph.positions(line)
        rows[i][j] = rows[j][i] = symbols.function(concentration)
    return _of_regressions(symbols, _in_turn(graph, rows))


def _in_turn(graph: Graph, rows: list[dict[int, RationalFunction]]) -> Equations:
    """Each vertex regressed on its component's parents and earlier vertices."""
    minor, slopes, variances = Minors(rows), {}, {}
    for component, parents in graph.families:
        for i, v in enumerate(component):
            later = mask_of(component[i + 1 :])
            pivot = minor(later | 1 << v, later | 1 << v)
            variances[v] = minor(later, later) / pivot
            entries = ((u, bordered(minor, later, v, u)) for u in [*parents, *component[:i]])
            slopes[v] = {u: -entry / pivot for u, entry in entries if entry}
    every = range(len(rows))
    rank = {v: i for i, v in enumerate(slopes)}
    return Equations([slopes[v] for v in every], [variances[v] for v in every], rank)


def _of_regressions(symbols: Symbols, equations: Equations) -> SymbolicMatrix:
    equations = replace(equations, check=_check_held)
    entries = [{v: x for v, x in row.items() if x} for row in equations.concentration()]
    region = symbols.region()
    det = RationalFunction.of(prod(map(region.add_positive, equations.variances)))
    minor = partial(_minor, equations, Minors(entries), det)
    K = MinorSource(minor, symbols, region, len(entries)).matrix()
    K.rows = entries
    assumed = symbols.region()
    K.source.always_definite = all(assumed.sign(x, strict=True) == 1 for x in equations.variances)
    return K


def _minor(
    equations: Equations, of_K: Minors, det: RationalFunction, rows: int, columns: int
) -> RationalFunction:
    """Multiplied out, a large minor of K has a great many terms that cancel, so Σ gives those."""
    size = len(equations.slopes)
    if 2 * rows.bit_count() <= size:
        return of_K(rows, columns)
    # Jacobi's identity gives it from the complementary minor of Σ.
    down, across = (members((1 << size) - 1 ^ mask) for mask in (columns, rows))
    block = [
        {j: x for j, v in enumerate(across) if (x := equations.covariance(u, v))} for u in down
    ]
    every = mask_of(range(len(block)))
    sign = -1 if sum(down + across) % 2 else 1
    return Minors(block)(every, every) * sign / det


def _check_held(newest: RationalFunction, held: Iterable[RationalFunction | int]) -> None:
    """Each ancestor has a polynomial of its own, and all of them must fit in memory at once."""
    large = [factor.polynomial for factor in newest.powers if len(factor.polynomial) > _FEW_TERMS]
    if large:
        factors = {factor for value in held for factor in RationalFunction.of(value).powers}
        terms = sum(len(factor.polynomial) for factor in factors)
        # While two are added, each is copied and their sum is made.
        guards.check_size(3 * terms, large[0].context().nvars(), bits=0)
