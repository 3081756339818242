"""Separation, and local recovery of chain graphs when variables are hidden.

**The statements about chain graphs are reconstructed.** The source is a paper on local structure
recovery of chain graphs after marginalisation, in a copy that had lost every symbol and figure.
Each statement was rebuilt from the prose, so a reading that is refuted need not be what its authors
meant.

Chain graphs have the Lauritzen–Wermuth–Frydenberg meaning. The vertices fall into A, B and C, where
C separates A from B and only C may be empty; B is hidden. The procedure joins two observed vertices
that no observed set separates, marks w on the edge u–w if u and some v have separators and w is in
none of them, and reports the chordless paths that are marked inwards on their two end edges alone.
Those end edges are the reported arrows.

In the statements, `O` is the observed set, `joined(u, v)` says that the procedure joins u and v,
and `marked(u, w)` that it marks w on the edge u–w. The other claims speak of two graphs, of all
models at once, or of paths in what is recovered, which the language cannot say. They are computed
on one graph of each isomorphism class up to a stated size, and on samples beyond it.
"""

from functools import partial

from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.instances.chain_graphs import ENUMERATED
from exactpaths.theorems.chain_graphs import checks
from exactpaths.theorems.chain_graphs.cases import Check, settle, try_once
from exactpaths.theorems.claim import Claim, Computation, Effort

# The checks of a group share one pass over the graphs, and with it their separations or recoveries.
_GROUPS = (
    (checks.completeness,),
    (checks.equivalence,),
    (
        checks.whole_complex,
        checks.complex_arrows,
        checks.all_directions,
        checks.arrows_at_a,
        checks.chordless_complex,
        checks.reported_complex,
    ),
)


def _finding(check: Check, effort: Effort) -> Finding:
    return settle(next(group for group in _GROUPS if check in group), effort)[check]


def _exhausted(
    id: str, place: str, check: Check, says: str, expected: Verdict = Verdict.BOUNDED
) -> Computation:
    on_graph = partial(try_once, check) if expected == Verdict.BOUNDED else None
    finding = partial(_finding, check)
    return Computation(id, place, says, finding, expected, _RECONSTRUCTED, on_graph, ENUMERATED)


def _stated(id: str, place: str, says: str, statement: str, where: str | None, *let: str) -> Claim:
    note = f"{says} {_RECONSTRUCTED}"
    return Claim(id, place, statement, where, Verdict.BOUNDED, note=note, on="chain", let=let)


_RECONSTRUCTED = "Reconstructed from the prose of a copy that had lost its symbols."
_HIDDEN = "separated(A, B, C) and A | B | C == V"
_SEPARABLE = "any(separated(x, y, S) for S in subsets(V - {x, y}))"
_JOINED = (
    "O = A | C",
    "joined(u, v) = not any(separated(u, v, S) for S in subsets(O - {u, v}))",
)
_MARKED = (
    "marked(u, w) = joined(u, w) and any(not joined(u, v) and not any(separated(u, v, S | w) "
    "for S in subsets(O - {u, v, w})) for v in O - {u, w})"
)
_CORRECTED = "Chain graphs, corrected"
_CONCENTRATION = "Concentration graphs"

CLAIMS = (
    _stated(
        "separation-is-moralisation",
        "Chain graphs, separation",
        "No route from x to y is open given C exactly when C separates them in the moral graph of "
        "the ancestral set H: some side of x has no moral edge to the rest of H.",
        "iff(separated(x, y, C), any(side(S | x) for S in subsets(H - C - {x, y})))",
        None,
        "H = ancestors(C | {x, y})",
        "married(v) = parents(ancestors(v) & descendants(v))",
        "side(S) = (neighbours(S) | parents(S) | children(S)) & H <= C "
        "and all(married(v) & S == {} or married(v) <= S | C for v in H)",
    ),
    Claim(
        "separation-is-vanishing-minor",
        "Chain graphs, separation",
        "cov(x, y, C) == 0",
        "separated(x, y, C)",
        note="The global Markov property: the minor of Σ with rows x, C and columns y, C is zero. "
        f"{_RECONSTRUCTED}",
        on="chain",
    ),
    _exhausted(
        "separation-is-complete",
        "Chain graphs, separation",
        checks.completeness,
        "If S does not separate x from y, then in some Gaussian model of the graph the minor of Σ "
        "with rows x, S and columns y, S is not zero.",
    ),
    _exhausted(
        "markov-equivalence",
        "Chain graphs, separation",
        checks.equivalence,
        "Two chain graphs have the same separations exactly when they have the same skeleton and "
        "the same complexes.",
    ),
    _stated(
        "recovery-within-a",
        "Chain graphs, Theorem 2",
        "If some set separates two vertices of A, then some observed set does.",
        "not joined(x, y)",
        f"{_HIDDEN} and {{x, y}} <= A and {_SEPARABLE}",
        *_JOINED,
    ),
    _stated(
        "recovery-across-a-c",
        "Chain graphs, Theorem 3",
        "If some set separates a vertex of A from one of C, then some observed set does.",
        "not joined(x, y)",
        f"{_HIDDEN} and x in A and y in C and {_SEPARABLE}",
        *_JOINED,
    ),
    _exhausted(
        "recovery-complex",
        "Chain graphs, Theorem 4",
        checks.whole_complex,
        "A complex with at most one vertex outside A is observed, and is reported exactly.",
    ),
    _exhausted(
        "recovery-complex-arrows",
        "Chain graphs, Theorem 5",
        checks.complex_arrows,
        "If both parents of a complex lie in A, then both of its arrows are reported.",
    ),
    _exhausted(
        "recovery-all-directions",
        "Chain graphs, prose",
        checks.all_directions,
        "Every reported arrow is one that recovery with nothing hidden would report.",
        Verdict.REFUTED,
    ),
    _stated(
        "recovery-skeleton",
        _CORRECTED,
        "Every edge between observed vertices is found, and every spurious edge lies within C.",
        "iff(joined(x, y), adjacent(x, y)) or (joined(x, y) and {x, y} <= C)",
        f"{_HIDDEN} and {{x, y}} <= O",
        *_JOINED,
    ),
    _stated(
        "recovery-arrowheads",
        _CORRECTED,
        "A mark at y on the edge x–y means that y is no ancestor of x. If the edge is real, it is "
        "x → y; and so it is in every equivalent graph, since that has the same marks.",
        "y not in ancestors(x) and implies(adjacent(x, y), arrow(x, y))",
        f"{_HIDDEN} and {{x, y}} <= O and marked(x, y)",
        *_JOINED,
        _MARKED,
    ),
    _exhausted(
        "recovery-arrows-at-a",
        _CORRECTED,
        checks.arrows_at_a,
        "A reported arrow that touches A is the arrow of a complex, and every arrow of a complex "
        "that has its tail in A is reported.",
    ),
    _exhausted(
        "recovery-chordless-complex",
        _CORRECTED,
        checks.chordless_complex,
        "An observed complex is reported exactly when no spurious edge is a chord of it.",
    ),
    _exhausted(
        "recovery-reported-complex",
        _CORRECTED,
        checks.reported_complex,
        "A reported complex is real exactly when none of its edges is spurious.",
    ),
    Claim(
        "separation-removes-paths",
        _CONCENTRATION,
        "iff(separated({x}, {y}, C), all(size(P & C) > 0 for pi in paths(x, y)))",
    ),
    Claim(
        "separation-partial-covariance",
        _CONCENTRATION,
        "given(Sigma, C)[x, y] == 0",
        "separated({x}, {y}, C)",
    ),
    Claim(
        "separation-inflation-factor",
        _CONCENTRATION,
        "IF(A, B, given(Sigma, C)) == 1",
        "separated(A, B, C)",
    ),
    Claim("graphoid-symmetry", "Graphoid rules", "independent(B, A, C)", "independent(A, B, C)"),
    Claim(
        "graphoid-decomposition",
        "Graphoid rules",
        "independent(A, B, C)",
        "independent(A, B | D, C)",
    ),
    Claim(
        "graphoid-weak-union",
        "Graphoid rules",
        "independent(A, B, C | D)",
        "independent(A, B | D, C)",
    ),
    Claim(
        "graphoid-contraction",
        "Graphoid rules",
        "independent(A, B | D, C)",
        "independent(A, B, C | D) and independent(A, D, C)",
    ),
    Claim(
        "graphoid-intersection",
        "Graphoid rules",
        "independent(A, B | D, C)",
        "independent(A, B, C | D) and independent(A, D, C | B)",
    ),
    Claim(
        "gaussoid-composition",
        "Gaussoid rules",
        "independent(A, B | D, C)",
        "independent(A, B, C) and independent(A, D, C)",
    ),
    Claim(
        "gaussoid-weak-transitivity",
        "Gaussoid rules",
        "independent(x, z, C) or independent(y, z, C)",
        "independent(x, y, C) and independent(x, y, C | z)",
    ),
)
