"""Section 3: inflation factors."""

from exactpaths.engines.outcome import Verdict
from exactpaths.theorems.claim import Claim
from exactpaths.theorems.path_weights import finite_checks

CLAIMS = (
    Claim(
        "inflation-is-vif",
        "after (3)",
        "IF({v}) == 1 / (1 - sum(Sigma[v, u] * inv(Sigma[~{v}])[u, w] * Sigma[w, v] for u in"
        " ~{v} for w in ~{v}) / Sigma[v, v])",
        note="The quotient is the squared multiple correlation of v on the rest.",
    ),
    Claim(
        "vif-one-iff-uncorrelated",
        "Section 3",
        "IF({v}) >= 1 and iff(IF({v}) == 1, uncorrelated({v}, ~{v}))"
        " and iff(IF({u}) < IF({v}), 1 - given(Sigma, ~{u})[u, u] / Sigma[u, u] < 1 -"
        " given(Sigma, ~{v})[v, v] / Sigma[v, v])",
    ),
    Claim("inflation-at-least-one", "after (3)", "IF(A, B) >= 1"),
    Claim(
        "inflation-empty-set", "after (3)", "IF(A, B) == 1", where="size(A) == 0 or size(B) == 0"
    ),
    Claim(
        "inflation-residual-ratio",
        "Lemma 3.1, (4)",
        "IF(A, B) == det(Sigma[A]) / det(given(Sigma, B)[A])"
        " == det(Sigma[B]) / det(given(Sigma, A)[B])",
    ),
    Claim(
        "inflation-symmetric-residual",
        "Lemma 3.1, (5)",
        "IF(A, B) == det(Sigma[A | B]) / (det(given(Sigma, B)[A]) * det(given(Sigma, A)[B]))",
    ),
    Claim("inflation-from-concentration", "Lemma 3.1", "IF(A) == det(K[A]) * det(K[~A]) / det(K)"),
    Claim.axiom("schur-determinant", "proof of Lemma 3.1", Verdict.BOUNDED),
    Claim("inflation-from-correlation", "after Lemma 3.1", "IF(A, B, corr(Sigma)) == IF(A, B)"),
    finite_checks.DETERMINANT_EXTREMES,
    Claim(
        "marginal-collinearity",
        "(7)",
        "prod(Sigma[v, v] for v in V) / det(Sigma) == 1 / det(corr(Sigma))",
    ),
    Claim(
        "block-inflation",
        "around (7), (8)",
        "det(Sigma[A]) * det(Sigma[B]) * det(Sigma[~(A | B)]) >= det(Sigma) >="
        " det(given(Sigma, ~A)) * det(given(Sigma, ~B)) * det(given(Sigma, A | B))",
        where="A & B == {}",
        note="Both inflation factors of a partition are at least 1; stated here for three blocks.",
    ),
    Claim("residual-variance", "after (8)", "given(Sigma, ~{v})[v, v] == 1 / K[v, v]"),
    Claim(
        "hadamard-chain",
        "after (8)",
        "det(K) <= prod(K[v, v] for v in V) and prod(given(Sigma, ~{v})[v, v] for v in V) <="
        " det(Sigma) <= prod(Sigma[v, v] for v in V)",
    ),
    Claim(
        "collinearity-at-least-one",
        "end of section 3",
        "prod(Sigma[v, v] for v in V) / det(Sigma) >= 1"
        " and det(Sigma) / prod(given(Sigma, ~{v})[v, v] for v in V) >= 1",
    ),
)
