"""Section 2: concentration graphs and the covariance decomposition."""

from exactpaths.engines.outcome import Verdict
from exactpaths.theorems.claim import Claim

CLAIMS = (
    Claim(
        "induced-paths",
        "Section 2.1",
        "all(P <= A for pi in paths(x, y, A)) and sum(1 for pi in paths(x, y, A))"
        " == sum(1 for pi in paths(x, y) if P <= A)",
        expected=Verdict.BOUNDED,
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
)
