"""Sums and products over sets of vertices and over paths."""

from exactpaths.engines.prover.library.lemma import Lemma, choose, cite, induct, show

_IN_A_SUM = "sum(K[s, t] for s in V)"
_FORM = "sum(delta[u] * delta[v] * {} for u in A for v in A)"

LEMMAS = (
    Lemma(
        "row-times-other-column",
        "Off its diagonal, ΣK is zero.",
        "sum(Sigma[x, v] * K[v, y] for v in V) == 0",
        cues=[_IN_A_SUM],
        sketch=[cite("axiom-inverse")],
    ),
    Lemma(
        "row-times-own-column",
        "On its diagonal, ΣK is one.",
        "sum(Sigma[x, v] * K[v, x] for v in V) == 1",
        cues=[_IN_A_SUM, "all(K[s, t] == 0 for s in V)"],
        sketch=[cite("axiom-inverse")],
    ),
    Lemma(
        "schur-covariance",
        "Schur's formula for a conditional covariance.",
        "cov(x, y, B) == Sigma[x, y]"
        " - sum(Sigma[x, u] * inv(Sigma[B])[u, v] * Sigma[v, y] for u in B for v in B)",
        cues=["sum(inv(Sigma[B])[s, t] for s in V)"],
        sketch=[cite("axiom-schur-complement", B="B")],
    ),
    Lemma(
        "schur-variance",
        "Schur's formula for a conditional variance.",
        "var(x, B) == Sigma[x, x]"
        " - sum(Sigma[x, u] * inv(Sigma[B])[u, v] * Sigma[v, x] for u in B for v in B)",
        cues=["sum(inv(Sigma[B])[s, t] for s in V)"],
        sketch=[cite("axiom-schur-complement", B="B")],
    ),
    Lemma(
        "quadratic-form",
        "A quadratic form in a definite matrix is not negative.",
        f"{_FORM.format('Sigma[u, v]')} >= 0",
        induction="A",
        sketch=[
            choose("z", "A != {}"),
            show("~{z} != {}"),
            induct(A="A - {z}", Sigma="given(Sigma, {z})"),
        ],
    ),
    Lemma(
        "loewner-order",
        "Conditioning lowers a covariance matrix as a quadratic form.",
        f"{_FORM.format('cov(u, v, C)')} <= {_FORM.format('cov(u, v, B)')}",
        "B <= C and A & C == {}",
        cues=[
            "sum(delta[s] for s in A); sum(cov(s, t, B) for s in V); sum(cov(s, t, C) for s in V)"
        ],
        induction="C",
        sketch=[choose("z", "C - B != {}"), induct(A="A", B="B", C="C - {z}")],
    ),
    Lemma(
        "hadamard-for-cofactors",
        "Hadamard's inequality for the inverse of a marginal.",
        "prod(det(Sigma[A - {v}]) / det(Sigma[A]) for v in A) >= 1 / det(Sigma[A])",
        cues=["prod(det(Sigma) for s in A)"],
    ),
    Lemma(
        "hadamard",
        "Hadamard's inequality.",
        "det(Sigma[A]) <= prod(Sigma[v, v] for v in A)",
        cues=["prod(Sigma[s, s] for s in A)"],
    ),
    Lemma(
        "paths-given",
        "A conditional covariance is the sum of the weights of the paths that avoid what is given.",
        "cov(x, y, C) == sum(weight(pi, given(Sigma, C)) for pi in paths(x, y, ~C))",
        cues=["sum(1 for pi in paths(x, y)); given(Sigma, C)"],
        level=2,
    ),
)
