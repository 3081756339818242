"""Sums and products over sets of vertices and over paths."""

from exactpaths.engines.prover.library.lemma import Lemma, Written, choose, cite, induct, show

_IN_A_SUM = "sum(K[s, t] for s in V)"
_FORM = "sum(delta[u] * delta[v] * {} for u in A for v in A)"
_SLOPES = (
    "sum(slope(y, v, A - {{v}}) * cov(v, {0}) for v in A)"
    " + var(y, A) * sum(Sigma[{0}, v] * inv(Sigma[A | {{y}}])[v, y] for v in A) == 0"
)
_DOMINANT = "all({0}[v, v] >= sum(abs({0}[u, v]) for u in {1} - {{v}}) for v in {1})"
_MARGIN = "{0}[{1}, {1}] - sum(abs({0}[u, {1}]) for u in {2})"
_BY_DELTA = "all(0 <= delta[v] <= " + _MARGIN.format("{0}", "v", "{1} - {{v}}") + " for v in {1})"

_ROW = (
    "K[v, v] * abs(Sigma[x, v]) - sum(abs(K[u, v] * Sigma[x, u]) for u in ~{v}) <= size({v} & {x})"
)
_PAIRS = "prod(det(Sigma[{{u, v}}]) for u in {} for v in ({}) - {{u}})"
_WITH_Z = "prod(det(Sigma[{z, v}]) for v in A - {z})"
_REST_OF_Z = "prod(var(z, A - {z}) for v in A - {z})"
_LENGTH = "sum(delta[u] * delta[v] * inv(Sigma[B])[u, v] for u in B for v in B)"
_APART = "(var({0}) + var({1}) - 2 * cov({0}, {1}))"
_XZ, _YZ = _APART.format("x", "z"), _APART.format("y", "z")
_TOGETHER = "(cov(x, y) - cov(x, z) - cov(y, z) + var(z))"
_LESS_Z = "(size({{w}} & {{{0}}}) - size({{w}} & {{z}}))"
_WEIGHT = "weight(pi, given(Sigma, C))"
_MIXED = "sum({} * delta[w] * size({{w}} & A) - {} * size({{w}} & {{x}}) for w in V)"
_WITH_X, _OF_A = "sum(delta[u] * Sigma[x, u] for u in A)", _FORM.format("Sigma[u, v]")


def _discriminant(variance: str, lemma: str, **at: str) -> list[Written]:
    """Cites a lemma about a quadratic form at three combinations of δ and the vertex x."""
    points = (variance, _WITH_X), (_WITH_X, _OF_A), ("1", _WITH_X)
    combined = [cite(lemma, A="A | {x}", delta=_MIXED.format(*each), **at) for each in points]
    return [cite("quadratic-form", A="A"), *combined]


LEMMAS = (
    Lemma(
        "row-times-other-column",
        "Off its diagonal, ΣK is zero.",
        "sum(Sigma[x, v] * K[v, y] for v in V) == 0",
        cues=[_IN_A_SUM, "sum(1 for s in A); K[x, y]"],
        sketch=[cite("axiom-inverse")],
    ),
    Lemma(
        "row-times-own-column",
        "On its diagonal, ΣK is one.",
        "sum(Sigma[x, v] * K[v, x] for v in V) == 1",
        cues=[
            _IN_A_SUM,
            "sum(1 for s in A); K[x, x]",
            "all(K[s, t] == 0 for s in V)",
            "any(K[s, t] == 0 for s in V)",
        ],
        sketch=[cite("axiom-inverse")],
    ),
    Lemma(
        "inverse-undoes",
        "Multiplying a vector by Σ and then by K gives it back.",
        "sum(K[x, v] * Sigma[v, u] * delta[u] for v in V for u in V) == delta[x]",
        is_for_any_delta=True,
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
        "normal-equations",
        "The slopes of a regression reproduce the covariance with each predictor.",
        "sum(slope(y, v, A - {v}) * cov(v, x) for v in A) == cov(x, y)",
        "x in A and y not in A",
        cues=["sum(Sigma[x, s] for s in A)"],
        sketch=[
            show(_SLOPES.format("x")),
            cite("row-times-other-column", x="x", y="y", Sigma="Sigma[A | {y}]"),
        ],
    ),
    Lemma(
        "covariance-by-slopes",
        "What a regression explains of a covariance, as a sum over the predictors.",
        "sum(slope(y, v, A - {v}) * cov(v, x) for v in A) == cov(x, y) - cov(x, y, A)",
        cues=["sum(cov(x, s) for s in A); cov(x, y, A)"],
    ),
    Lemma(
        "explained-variance",
        "The variance that a regression explains, as a sum over the predictors.",
        "sum(slope(y, v, A - {v}) * cov(v, y) for v in A) == var(y) - var(y, A)",
        cues=["sum(cov(y, s) for s in A); cov(y, y, A)"],
        sketch=[
            show(_SLOPES.format("y")),
            cite("row-times-own-column", x="y", Sigma="Sigma[A | {y}]"),
        ],
    ),
    Lemma(
        "orthogonal-predictors",
        "The variances that uncorrelated variables explain add up.",
        "sum(cov(y, v)**2 / var(v) for v in A) == var(y) - var(y, A)",
        "diagonal(Sigma[A])",
        cues=["?sum(Sigma[y, s] for s in A)"],
        induction="A",
        sketch=[
            choose("z", "A != {}"),
            show("diagonal(Sigma[A - {z}])"),
            induct(y="y", A="A - {z}"),
            show("independent(A - {z}, z)"),
            cite("independent-predictors", x="y", A="A - {z}", B="{z}", C="{}"),
        ],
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
        is_for_any_delta=True,
    ),
    Lemma(
        "quadratic-form-at-a-vertex",
        "A quadratic form is at least what one coordinate forces, so it is positive.",
        f"{_FORM.format('Sigma[u, v]')} >= delta[x]**2 * var(x, A - {{x}})",
        "x in A",
        cues=["sum(delta[s] for s in A); sum(Sigma[s, t] for s in A)"],
        induction="A",
        sketch=[
            choose("z", "A - {x} != {}"),
            show(
                f"{_FORM.format('Sigma[u, v]')} == sum(delta[v] * cov(v, z) for v in A)**2 / var(z)"
                " + sum(delta[u] * delta[v] * cov(u, v, z) for u in A - {z} for v in A - {z})"
            ),
            induct(x="x", A="A - {z}", Sigma="given(Sigma, {z})"),
        ],
        is_for_any_delta=True,
    ),
    Lemma(
        "covariance-of-differences",
        "The Cauchy–Schwarz inequality for two differences of variables.",
        f"{_TOGETHER}**2 < {_XZ} * {_YZ}",
        sketch=[
            show(f"{_YZ} > 0"),
            cite(
                "quadratic-form-at-a-vertex",
                x="x",
                A="{x, y, z}",
                delta=f"sum({_YZ} * {_LESS_Z.format('x')} - {_TOGETHER} * {_LESS_Z.format('y')}"
                " for w in V)",
            ),
        ],
    ),
    Lemma(
        "minkowski",
        "The standard deviation of a difference obeys the triangle inequality.",
        f"sqrt({_APART.format('x', 'y')}) < sqrt({_XZ}) + sqrt({_YZ})",
        cues=[f"sqrt({_APART.format('x', 'y')})"],
        sketch=[cite("covariance-of-differences", x="x", y="y", z="z")],
    ),
    Lemma(
        "covariance-with-a-sum",
        "The Cauchy–Schwarz inequality, for a variable and a combination of variables.",
        f"{_WITH_X}**2 <= var(x) * {_OF_A}",
        sketch=_discriminant("var(x)", "quadratic-form"),
        is_for_any_delta=True,
    ),
    Lemma(
        "explained-by-a-sum",
        "No combination of some variables explains more of a variance than the regression on them.",
        f"{_WITH_X}**2 <= (var(x) - var(x, A)) * {_OF_A}",
        sketch=[
            cite("conditioning-lowers-variance", x="x", A="{}", B="A"),
            *_discriminant("(var(x) - var(x, A))", "quadratic-form-at-a-vertex", x="x"),
        ],
        is_for_any_delta=True,
    ),
    Lemma(
        "least-squares",
        "No linear prediction has a smaller mean squared error than the regression.",
        f"var(x) - 2 * {_WITH_X} + {_OF_A} >= var(x, A)",
        sketch=[cite("quadratic-form-at-a-vertex", x="x", A="A | {x}", delta=_MIXED.format(1, 1))],
        is_for_any_delta=True,
    ),
    Lemma(
        "fiedler",
        "Fiedler's inequality: the entrywise product of Σ and K dominates the identity.",
        "sum(delta[u] * delta[v] * Sigma[u, v] * K[u, v] for u in V for v in V)"
        " >= sum(delta[v]**2 for v in V)",
        cues=["sum(delta[s] for s in V); sum(K[s, t] for s in V)"],
        induction="V",
        sketch=[
            choose("z", "V != {}"),
            cite(
                "quadratic-form-at-a-vertex",
                x="z",
                A="V",
                Sigma="K",
                delta="sum(delta[v] * Sigma[v, z] for v in V)",
            ),
            show("~{z} != {}"),
            induct(Sigma="given(Sigma, {z})"),
        ],
    ),
    Lemma(
        "dominance-of-marginals",
        "If K is diagonally dominant, it stays so when a variable is left out.",
        "inv(Sigma[~{z}])[x, x] >= sum(abs(inv(Sigma[~{z}])[u, x]) for u in ~{x, z})",
        "K[x, x] >= sum(abs(K[u, x]) for u in ~{x}) and K[z, z] >= sum(abs(K[u, z]) for u in ~{z})",
        sketch=[
            show(
                "sum(abs(inv(Sigma[~{z}])[u, x]) for u in ~{x, z})"
                " <= sum(abs(K[u, x]) for u in ~{x, z})"
                " + abs(K[x, z]) / K[z, z] * sum(abs(K[u, z]) for u in ~{x, z})"
            )
        ],
    ),
    Lemma(
        "ostrowski",
        "If K is diagonally dominant, no covariance exceeds a variance in size.",
        "abs(Sigma[x, y]) <= Sigma[x, x]",
        _DOMINANT.format("K", "V"),
        cues=["?sum(abs(K[s, t]) for s in V)"],
        induction="V",
        sketch=[
            choose("z", "~{x, y} != {}"),
            show(
                _DOMINANT.format("inv(Sigma[~{z}])", "~{z}"),
                choose("w", "not " + _DOMINANT.format("inv(Sigma[~{z}])", "~{z}")),
                cite("dominance-of-marginals", x="w", z="z"),
            ),
            induct(x="x", y="y", Sigma="Sigma[~{z}]"),
        ],
    ),
    Lemma(
        "dominance-is-inherited",
        "If K is diagonally dominant, so is the inverse of every marginal.",
        _DOMINANT.format("given(K, B)", "~B"),
        _DOMINANT.format("K", "V"),
        cues=["?all(abs(K[s, t]) >= 0 for s in V); -all(1 > 0 for s in ~B)"],
        induction="B",
        sketch=[
            show("B != {}"),
            choose("z", "B != {}"),
            choose("x", "not " + _DOMINANT.format("given(K, B)", "~B")),
            induct(B="B - {z}"),
            cite("dominance-of-marginals", x="x", z="z", Sigma="Sigma[~B | {z}]"),
        ],
    ),
    Lemma(
        "dominant-slopes",
        "Then the slopes of any regression add up to at most 1 in size.",
        "sum(abs(slope(x, v, A - {v})) for v in A) <= 1",
        f"x not in A and {_DOMINANT.format('K', 'V')}",
        cues=["?all(abs(K[s, t]) >= 0 for s in V); sum(1 for s in A)"],
        sketch=[cite("dominance-is-inherited", B="~(A | {x})")],
    ),
    Lemma(
        "margins-of-marginals",
        "By how much a row is dominant does not fall when a variable is left out.",
        f"{_MARGIN.format('inv(Sigma[~{z}])', 'x', '~{x, z}')}"
        f" >= {_MARGIN.format('K', 'x', '~{x}')}",
        f"{_MARGIN.format('K', 'z', '~{z}')} >= 0",
        sketch=[
            show(
                "sum(abs(inv(Sigma[~{z}])[u, x]) for u in ~{x, z})"
                " <= sum(abs(K[u, x]) for u in ~{x, z})"
                " + abs(K[x, z]) / K[z, z] * sum(abs(K[u, z]) for u in ~{x, z})"
            )
        ],
    ),
    Lemma(
        "determinant-above-margins",
        "The determinant is at least the product of any numbers by which the rows are dominant.",
        "det(K) >= prod(delta[v] for v in V)",
        _BY_DELTA.format("K", "V"),
        induction="V",
        sketch=[
            choose("z", "V != {}"),
            show("~{z} != {}"),
            show(
                _BY_DELTA.format("inv(Sigma[~{z}])", "~{z}"),
                choose("w", "not " + _BY_DELTA.format("inv(Sigma[~{z}])", "~{z}")),
                cite("margins-of-marginals", x="w", z="z"),
            ),
            induct(Sigma="Sigma[~{z}]"),
        ],
        is_for_any_delta=True,
    ),
    Lemma(
        "ostrowski-determinant",
        "If K is diagonally dominant, its determinant is at least the product of the margins.",
        f"det(K) >= prod({_MARGIN.format('K', 'v', 'V - {v}')} for v in V)",
        _DOMINANT.format("K", "V"),
        cues=["?prod(abs(K[s, t]) for s in V)"],
        sketch=[
            cite(
                "determinant-above-margins",
                delta=f"sum({_MARGIN.format('K', 'w', 'V - {w}')} for w in V)",
            )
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
        is_for_any_delta=True,
    ),
    Lemma(
        "mahalanobis",
        "The Mahalanobis length of a vector is at least that of any part of it.",
        f"{_FORM.format('inv(Sigma[A])[u, v]')} <= {_LENGTH}",
        "A <= B",
        induction="B",
        sketch=[choose("z", "B - A != {}"), induct(A="A", B="B - {z}")],
        is_for_any_delta=True,
    ),
    Lemma(
        "schur-product",
        "Schur's product theorem: the entrywise square of a definite matrix is semidefinite.",
        f"{_FORM.format('Sigma[u, v]**2')} >= 0",
        cues=["sum(delta[s] for s in A); sum(Sigma[s, t]**2 for s in A)"],
        induction="A",
        sketch=[
            choose("z", "A != {}"),
            show("~{z} != {}"),
            induct(A="A - {z}", Sigma="given(Sigma, {z})"),
            cite(
                "quadratic-form",
                A="A - {z}",
                Sigma="given(Sigma, {z})",
                delta="sum(delta[v] * Sigma[v, z] for v in V)",
            ),
            show(
                f"{_FORM.format('Sigma[u, v]**2')}"
                " >= sum(delta[v] * cov(v, z)**2 for v in A)**2 / var(z)**2"
            ),
        ],
        is_for_any_delta=True,
    ),
    Lemma(
        "triangle-inequality",
        "A sum is in size at most the sum of the sizes of its terms.",
        "abs(sum(delta[v] for v in A)) <= sum(abs(delta[v]) for v in A)",
        sketch=[
            show("sum(delta[v] for v in A) <= sum(abs(delta[v]) for v in A)"),
            show("sum(-delta[v] for v in A) <= sum(abs(delta[v]) for v in A)"),
        ],
        is_for_any_delta=True,
    ),
    Lemma(
        "dominance-of-a-row",
        "The equation ΣK = I, with the terms off the diagonal of K taken by their sizes.",
        f"all({_ROW} for v in V)",
        sketch=[
            choose("y", f"not all({_ROW} for v in V)"),
            cite("triangle-inequality", A="~{y}", delta="sum(K[u, y] * Sigma[x, u] for u in V)"),
            show("x != y", cite("row-times-own-column", x="x")),
            cite("row-times-other-column", x="x", y="y"),
        ],
    ),
    Lemma(
        "varah",
        "Varah's bound: margins of diagonal dominance in K bound the rows of Σ.",
        "sum(abs(Sigma[x, v]) * (K[v, v] - sum(abs(K[u, v]) for u in ~{v})) for v in V) <= 1",
        cues=["all(abs(K[s, t]) >= 0 for s in V)"],
        sketch=[cite("dominance-of-a-row", x="x")],
    ),
    Lemma(
        "hadamard-for-cofactors",
        "Hadamard's inequality for the inverse of a marginal.",
        "prod(det(Sigma[A - {v}]) / det(Sigma[A]) for v in A) >= 1 / det(Sigma[A])",
        cues=["prod(1 for s in A); det(Sigma)"],
    ),
    Lemma(
        "hadamard",
        "Hadamard's inequality.",
        "det(Sigma[A]) <= prod(Sigma[v, v] for v in A)",
        cues=["prod(Sigma[s, s] for s in A)"],
    ),
    Lemma(
        "hadamard-with-equality",
        "The determinant of a diagonal matrix is the product of its entries.",
        "det(Sigma[A]) == prod(Sigma[v, v] for v in A)",
        "diagonal(Sigma[A])",
        cues=["?prod(Sigma[s, s] for s in A)", "?det(corr(Sigma)[A]); all(1 > 0 for s in V)"],
    ),
    Lemma(
        "size-is-positive",
        "A set that is not empty has a positive size, by which one may divide.",
        "size(A) > 0",
        "A != {}",
        cues=["size(A); det(Sigma)"],
    ),
    Lemma(
        "determinant-and-trace",
        "A determinant is at most that of the multiple of the identity with the same trace.",
        "det(Sigma[A]) <= (trace(Sigma[A]) / size(A))**size(A)",
        cues=["sum(Sigma[s, s] for s in A); size(A)", "sum(Sigma[s, s] for s in A); +size(A) > 0"],
        sketch=[
            cite("hadamard", A="A"),
            cite("axiom-means", A="A", delta="sum(Sigma[v, v] for v in V)"),
        ],
    ),
    Lemma(
        "szasz-for-pairs",
        "Szász's inequality for the minors of order two.",
        f"det(Sigma[A])**(2 * (size(A) - 1)) <= {_PAIRS.format('A', 'A')}",
        cues=["det(Sigma[A]); prod(prod(1 for t in V) for s in A)"],
        induction="A",
        sketch=[
            choose("z", "A != {}"),
            induct(A="A - {z}"),
            show(
                f"{_PAIRS.format('A - {z}', 'A')}"
                f" == {_PAIRS.format('A - {z}', 'A - {z}')} * {_WITH_Z}"
            ),
            show(f"{_WITH_Z} >= prod(var(v) for v in A - {{z}}) * {_REST_OF_Z}"),
            cite("hadamard", A="A - {z}"),
            show(f"{_WITH_Z} >= det(Sigma[A - {{z}}]) * {_REST_OF_Z}"),
            show(
                "prod(det(Sigma[A]) for v in A - {z})"
                f" == prod(det(Sigma[A - {{z}}]) for v in A - {{z}}) * {_REST_OF_Z}"
            ),
        ],
    ),
    Lemma(
        "paths-given",
        "A conditional covariance is the sum of the weights of the paths that avoid what is given.",
        "cov(x, y, C) == sum(weight(pi, given(Sigma, C)) for pi in paths(x, y, ~C))",
        cues=["sum(1 for pi in paths(x, y)); given(Sigma, C)"],
    ),
    Lemma(
        "positive-weights",
        "If every weight is positive, their sizes add up to the covariance.",
        f"sum(abs({_WEIGHT}) for pi in paths(x, y, ~C)) == cov(x, y, C)",
        f"all({_WEIGHT} > 0 for pi in paths(x, y, ~C))",
        cues=["+all(weight(pi, given(Sigma, C)) > 0 for pi in paths(x, y))"],
        sketch=[cite("paths-given", x="x", y="y", C="C")],
    ),
    Lemma(
        "negative-weights",
        "If every weight is negative, their sizes add up to minus the covariance.",
        f"sum(abs({_WEIGHT}) for pi in paths(x, y, ~C)) == -cov(x, y, C)",
        f"all({_WEIGHT} < 0 for pi in paths(x, y, ~C))",
        cues=["+all(weight(pi, given(Sigma, C)) > 0 for pi in paths(x, y))"],
        sketch=[cite("paths-given", x="x", y="y", C="C")],
    ),
)
