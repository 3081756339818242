"""Separation, paths and trees in undirected graphs."""

from exactpaths.engines.prover.library.lemma import Lemma, cite

_MEDIAN = (
    "any(cor(x, y) == cor(x, v) * cor(v, y) and cor(x, z) == cor(x, v) * cor(v, z)"
    " and cor(y, z) == cor(y, v) * cor(v, z) for v in V)"
)

LEMMAS = (
    Lemma(
        "separated-pair",
        "Separated vertices are uncorrelated, given the separator and anything more.",
        "cov(x, y, D) == 0",
        "separated(A, B, C) and x in A and y in B and C <= D",
        cues=["+separated(A, B, C); given(Sigma, D)"],
        level=0,
    ),
    Lemma(
        "pairwise-markov",
        "K is zero off the edges.",
        "K[x, y] == 0",
        "not adjacent(x, y)",
        cues=["-adjacent(x, y)"],
        level=0,
    ),
    Lemma(
        "paths-of-a-tree",
        "In a tree every path is the only one between its ends.",
        "unique(pi)",
        "tree(G)",
        cues=["+tree(G)"],
        level=0,
    ),
    Lemma(
        "only-path-has-no-chord",
        "A chord would give a second path.",
        "chordless(pi) and Sigma[x, y] == weight(pi)",
        "unique(pi)",
        cues=["+unique(pi)"],
    ),
    Lemma(
        "only-path-given",
        "Given vertices off the only path, the covariance is zero just when the weight is.",
        "iff(cov(x, y, C) == 0, weight(pi) == 0)",
        "unique(pi) and P & C == {}",
        cues=["+unique(pi); cov(x, y, C)"],
    ),
    Lemma(
        "vanishing-weight",
        "A weight is zero only if K is zero on an edge of the path.",
        "any(K[u, v] == 0 for u in P for v in P if adjacent(u, v))",
        "weight(pi) == 0",
        cues=["?+unique(pi); all(K[s, t] != 0 for s in V)"],
        sketch=[cite("axiom-zero-weight", pi="pi", x="x", y="y")],
    ),
)
