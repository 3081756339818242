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

Graphs are exhausted up to a stated size, one for each isomorphism class, and sampled beyond it.
That is evidence, and no proof for larger graphs. The statements about concentration graphs are in
the statement language, where `uncorrelated(A, B, given(Sigma, C))` says that A ⊥ B | C.
"""

from functools import partial

from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.theorems.chain_graphs import checks
from exactpaths.theorems.chain_graphs.cases import Check, settle, try_once
from exactpaths.theorems.claim import Claim, Computation, Effort

# The checks of a group share one pass over the graphs, and with it their separations or recoveries.
_GROUPS = (
    (checks.moralisation, checks.vanishing_minor),
    (checks.equivalence,),
    (checks.within_a, checks.across_a_c),
    (
        checks.whole_complex,
        checks.complex_arrows,
        checks.all_directions,
        checks.skeleton,
        checks.arrowheads,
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
    note = "Reconstructed from the prose of a copy that had lost its symbols."
    on_graph = partial(try_once, check) if expected == Verdict.BOUNDED else None
    return Computation(id, place, says, partial(_finding, check), expected, note, on_graph)


def _ci(A: str, B: str, C: str) -> str:
    return f"uncorrelated({A}, {B}, given(Sigma, {C}))"


def _both(one: str, other: str) -> str:
    return f"{one} and {other}"


_CORRECTED = "Chain graphs, corrected"
_CONCENTRATION = "Concentration graphs"
_X, _Y, _Z = "{x}", "{y}", "{z}"

CLAIMS = (
    _exhausted(
        "separation-is-moralisation",
        "Chain graphs, separation",
        checks.moralisation,
        "No route from x to y is open given S exactly when S separates them in the moral graph "
        "of the ancestral set of x, y and S.",
    ),
    _exhausted(
        "separation-is-vanishing-minor",
        "Chain graphs, separation",
        checks.vanishing_minor,
        "S separates x from y exactly when the minor of Σ with rows x, S and columns y, S is zero "
        "in every Gaussian model that factorises over the graph.",
    ),
    _exhausted(
        "markov-equivalence",
        "Chain graphs, separation",
        checks.equivalence,
        "Two chain graphs have the same separations exactly when they have the same skeleton and "
        "the same complexes.",
    ),
    _exhausted(
        "recovery-within-a",
        "Chain graphs, Theorem 2",
        checks.within_a,
        "If some set separates two vertices of A, then some observed set does.",
    ),
    _exhausted(
        "recovery-across-a-c",
        "Chain graphs, Theorem 3",
        checks.across_a_c,
        "If some set separates a vertex of A from one of C, then some observed set does.",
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
    _exhausted(
        "recovery-skeleton",
        _CORRECTED,
        checks.skeleton,
        "Every edge between observed vertices is found, and every spurious edge lies within C.",
    ),
    _exhausted(
        "recovery-arrowheads",
        _CORRECTED,
        checks.arrowheads,
        "A mark at w on the edge u–w means that w is no ancestor of u. If the edge is real, it is "
        "u → w in every equivalent graph.",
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
        expected=Verdict.BOUNDED,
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
    Claim("graphoid-symmetry", "Graphoid rules", _ci("B", "A", "C"), _ci("A", "B", "C")),
    Claim("graphoid-decomposition", "Graphoid rules", _ci("A", "B", "C"), _ci("A", "B | D", "C")),
    Claim("graphoid-weak-union", "Graphoid rules", _ci("A", "B", "C | D"), _ci("A", "B | D", "C")),
    Claim(
        "graphoid-contraction",
        "Graphoid rules",
        _ci("A", "B | D", "C"),
        _both(_ci("A", "B", "C | D"), _ci("A", "D", "C")),
    ),
    Claim(
        "graphoid-intersection",
        "Graphoid rules",
        _ci("A", "B | D", "C"),
        _both(_ci("A", "B", "C | D"), _ci("A", "D", "C | B")),
        expected=Verdict.TESTED,
    ),
    Claim(
        "gaussoid-composition",
        "Gaussoid rules",
        _ci("A", "B | D", "C"),
        _both(_ci("A", "B", "C"), _ci("A", "D", "C")),
        expected=Verdict.TESTED,
    ),
    Claim(
        "gaussoid-weak-transitivity",
        "Gaussoid rules",
        f"{_ci(_X, _Z, 'C')} or {_ci(_Y, _Z, 'C')}",
        _both(_ci(_X, _Y, "C"), _ci(_X, _Y, "C | {z}")),
        expected=Verdict.TESTED,
    ),
)
