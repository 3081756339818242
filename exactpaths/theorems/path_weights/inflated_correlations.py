"""Section 4: the inflated correlation matrix."""

from exactpaths.engines.outcome import Verdict
from exactpaths.theorems.claim import Claim
from exactpaths.theorems.path_weights import finite_checks

CLAIMS = (
    Claim(
        "partial-correlation-formula",
        "Section 4",
        "corr(given(Sigma, ~{u, v}))[u, v] == -K[u, v] / sqrt(K[u, u] * K[v, v])"
        " == partial(Sigma)[u, v]",
        note="It needs u ≠ v, which is not printed.",
    ),
    Claim(
        "inflated-matrix",
        "(9)",
        "inv(corr(K)) == inflated(Sigma) and all(inv(corr(K))[u, v]"
        " == sqrt(K[u, u]) * Sigma[u, v] * sqrt(K[v, v]) for u in V for v in V)",
    ),
    Claim("inflated-diagonal", "Lemma 4.1", "inflated(Sigma)[v, v] == IF({v})"),
    Claim(
        "inflated-entry",
        "Lemma 4.1, (10)",
        "inflated(Sigma)[u, v] == Sigma[u, v] * sqrt(K[u, u] * K[v, v])"
        " == corr(Sigma)[u, v] * sqrt(IF({u}) * IF({v}))",
    ),
    Claim(
        "inflated-bivariate",
        "Lemma 4.1",
        "inflated(Sigma)[u, v] == corr(Sigma)[u, v] / (1 - corr(Sigma)[u, v]**2)",
        where="V == {u, v}",
    ),
    Claim(
        "inflated-determinant",
        "Lemma 4.1",
        "det(inflated(Sigma)) == 1 / det(corr(K)) == det(Sigma) / prod(given(Sigma, ~{v})[v,"
        " v] for v in V)",
    ),
    Claim("inflated-determinant-bound", "Lemma 4.1", "det(inflated(Sigma)) >= 1"),
    Claim(
        "inflated-determinant-one-iff",
        "Lemma 4.1",
        "iff(det(inflated(Sigma)) == 1, diagonal(K))",
        note="K is diagonal exactly when its inverse is.",
    ),
    Claim("inflation-monotone", "after Lemma 4.1", "IF({v}) >= IF({v}, A - {v})", where="v in A"),
    Claim(
        "inflated-correlation-monotone",
        "after Lemma 4.1",
        "inflated(Sigma)[u, v] >= inflated(Sigma[A])[u, v]",
        expected=Verdict.REFUTED,
        note="Inflated correlations grow in size, not in value.",
    ),
    Claim(
        "inflated-correlation-monotone-corrected",
        "after Lemma 4.1",
        "abs(inflated(Sigma)[u, v]) >= abs(inflated(Sigma[A])[u, v])"
        " and sign(inflated(Sigma)[u, v]) == sign(inflated(Sigma[A])[u, v])",
    ),
    finite_checks.NEUMANN_SERIES,
    Claim(
        "conditional-inflated-matrix",
        "end of section 4",
        "inflated(given(Sigma, ~A)) == given(inflated(Sigma), ~A) == inv(corr(K)[A])",
    ),
    Claim(
        "conditional-correlation-differs",
        "end of section 4",
        "corr(given(Sigma, ~A))[u, v] != given(corr(Sigma), ~A)[u, v]",
        exists=True,
    ),
)
