"""Models with no negative partial correlation (MTP2), perhaps after some changes of sign."""

from exactpaths.engines.prover.library.lemma import Lemma, choose, cite, induct

_SIGNED = "+signed_mtp2(K)"
_LESS = "IF({0}, {1}, given(Sigma, D)) <= IF({0}, {1}, given(Sigma, C))"
_NESTED = "signed_mtp2(K) and C <= D"

LEMMAS = (
    Lemma(
        "mtp2-covariance",
        "Under MTP2 no covariance is negative, whatever is given.",
        "cov(x, y, C) >= 0",
        "mtp2(K)",
        cues=["+mtp2(K); given(Sigma, C)"],
        level=0,
    ),
    Lemma(
        "mtp2-conditioning",
        "Under MTP2 a covariance does not grow when more is given.",
        "cov(x, y, B) <= cov(x, y, A)",
        "mtp2(K) and A <= B",
        cues=["+mtp2(K); cov(x, y, A); cov(x, y, B)", "+mtp2(K); Sigma[A]; Sigma[B]"],
        induction="B",
        sketch=[
            choose("z", "B - A != {}"),
            induct(x="x", y="y", A="A", B="B - {z}"),
            cite("mtp2-covariance", x="x", y="z", C="B - {z}"),
            cite("mtp2-covariance", x="y", y="z", C="B - {z}"),
        ],
    ),
    Lemma(
        "mtp2-is-signed",
        "MTP2 is signed MTP2 with no change of sign.",
        "signed_mtp2(K)",
        "mtp2(K)",
        cues=["+mtp2(K)"],
    ),
    Lemma(
        "signs-stay",
        "Under signed MTP2 conditioning never reverses the sign of a covariance.",
        "cov(x, y, A) * cov(x, y, B) >= 0",
        "signed_mtp2(K)",
        cues=[f"{_SIGNED}; cov(x, y, A); cov(x, y, B)"],
        level=2,
    ),
    Lemma(
        "balanced-triangle",
        "Under signed MTP2 the product of the three covariances of a triangle is not negative.",
        "cov(x, y, C) * cov(y, z, C) * cov(z, x, C) >= 0",
        "signed_mtp2(K)",
        cues=[f"{_SIGNED}; Sigma[C]"],
        level=2,
    ),
    Lemma(
        "triangle-given-its-apex",
        "The same holds with one covariance taken given the third vertex.",
        "cov(x, y, C | {z}) * cov(y, z, C) * cov(z, x, C) >= 0",
        "signed_mtp2(K)",
    ),
    Lemma(
        "path-product",
        "Under signed MTP2 a correlation is in size at least the product through any vertex.",
        "abs(cor(x, y, C)) >= abs(cor(x, z, C) * cor(z, y, C))",
        "signed_mtp2(K)",
        cues=[f"{_SIGNED}; Sigma[C]"],
        level=2,
        sketch=[cite("triangle-given-its-apex", x="x", y="y", z="z", C="C")],
    ),
    Lemma(
        "one-more-given",
        "Under signed MTP2 conditioning on a vertex does not strengthen a correlation.",
        "cor(x, y, C | {z})**2 <= cor(x, y, C)**2",
        "signed_mtp2(K) and z not in C",
        sketch=[
            cite("triangle-given-its-apex", x="x", y="y", z="z", C="C"),
            cite("triangle-given-its-apex", x="x", y="z", z="y", C="C"),
            cite("triangle-given-its-apex", x="y", y="z", z="x", C="C"),
            cite("balanced-triangle", x="x", y="y", z="z", C="C"),
        ],
    ),
    Lemma(
        "conditioning-weakens",
        "Under signed MTP2 conditioning does not strengthen a correlation.",
        "cor(x, y, B)**2 <= cor(x, y, A)**2",
        "signed_mtp2(K) and A <= B",
        cues=[f"{_SIGNED}; cov(x, y, A); cov(x, y, B)"],
        induction="B",
        sketch=[
            choose("z", "B - A != {}"),
            induct(x="x", y="y", A="A", B="B - {z}"),
            cite("one-more-given", x="x", y="y", z="z", C="B - {z}"),
        ],
    ),
    Lemma(
        "information-of-a-pair",
        "The same, for the information that two variables share.",
        _LESS.format("x", "y"),
        _NESTED,
        sketch=[cite("conditioning-weakens", x="x", y="y", A="C", B="D")],
    ),
    Lemma(
        "information-about-a-set",
        "The same, for a variable and a set.",
        _LESS.format("x", "B"),
        _NESTED,
        induction="B",
        sketch=[
            choose("y", "B != {}"),
            induct(x="x", B="B - {y}", C="C | {y}", D="D | {y}"),
            cite("information-of-a-pair", x="x", y="y", C="C", D="D"),
        ],
    ),
    Lemma(
        "conditioning-lowers-information",
        "Under signed MTP2 conditioning lowers the information that two sets share.",
        _LESS.format("A", "B"),
        _NESTED,
        cues=[
            f"{_SIGNED}; IF(A, B, given(Sigma, C)); given(Sigma, D)",
            f"{_SIGNED}; det(K[A]); det(K[B]); given(Sigma, C); given(Sigma, D)",
            f"{_SIGNED}; det(Sigma[A]); det(Sigma[B]); given(Sigma, C); given(Sigma, D)",
        ],
        induction="A",
        sketch=[
            choose("x", "A != {}"),
            induct(A="A - {x}", B="B", C="C | {x}", D="D | {x}"),
            cite("information-about-a-set", x="x", B="B", C="C", D="D"),
        ],
    ),
    Lemma(
        "mtp2-weight",
        "Under MTP2 no weight is negative.",
        "weight(pi, given(Sigma, C)) >= 0",
        "mtp2(K)",
        cues=["+mtp2(K); weight(pi, given(Sigma, C))"],
        level=0,
    ),
    Lemma(
        "no-cancellation",
        "Under signed MTP2 the weights between two vertices do not cancel.",
        "sum(abs(weight(pi, given(Sigma, C))) for pi in paths(x, y, ~C)) == abs(cov(x, y, C))",
        "signed_mtp2(K)",
        cues=[f"{_SIGNED}; sum(abs(1) for pi in paths(x, y)); given(Sigma, C)"],
        sketch=[cite("paths-given", x="x", y="y", C="C")],
    ),
    Lemma(
        "weight-within-covariance",
        "Under signed MTP2 no weight exceeds the covariance in size.",
        "abs(weight(pi, given(Sigma, C))) <= abs(cov(x, y, C))",
        "signed_mtp2(K)",
        cues=[f"{_SIGNED}; cov(x, y, C)"],
        sketch=[
            cite("no-cancellation", x="x", y="y", C="C"),
            cite("axiom-one-of-the-paths", pi="pi", x="x", y="y", C="C"),
        ],
    ),
)
