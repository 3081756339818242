"""Section 2: concentration graphs and the covariance decomposition."""

from exactpaths.engines.outcome import Verdict
from exactpaths.theorems.claim import Claim

_STEPPING = "sum(weight(pi) for pi in paths(x, y) for w, z in edges(pi) if w == {} and z == {})"

CLAIMS = (
    Claim(
        "induced-paths",
        "Section 2.1",
        "all(P <= A for pi in paths(x, y, A)) and sum(1 for pi in paths(x, y, A))"
        " == sum(1 for pi in paths(x, y) if P <= A)",
    ),
    Claim.axiom("partitioned-inverse", "Section 2.1", Verdict.BOUNDED),
    Claim(
        "conditional-adapted",
        "Section 2.1",
        "inv(given(Sigma, ~A))[x, y] == 0",
        where="not adjacent(x, y)",
    ),
    Claim(
        "covariance-decomposition",
        "Theorem 2.1",
        "all(Sigma[x, y] == sum(weight(pi) for pi in paths(x, y)) for x in V for y in V)",
        expected=Verdict.REFUTED,
        note="Printed for all x and y. A path has two different ends, so for x = y the sum is"
        " empty.",
    ),
    Claim.axiom(
        "covariance-decomposition-corrected", "Theorem 2.1", Verdict.BOUNDED, "It needs x ≠ y."
    ),
    Claim(
        "edge-flow",
        "a consequence of Theorem 2.1",
        f"all({_STEPPING.format('u', 'v')} - {_STEPPING.format('v', 'u')}"
        " == -K[u, v] * (Sigma[x, u] * Sigma[v, y] - Sigma[x, v] * Sigma[u, y])"
        " for u in V for v in V)",
        expected=Verdict.BOUNDED,
        max_vertices=4,
        note="Not in the paper. The weights of the paths that step from u to v, less those that"
        " step from v to u, are the flow that `Model.flow` gives.",
    ),
)
