"""The structural equations of a DAG, solved for Σ and for K.

With the coefficients B, the effects E and the residual variances D, the lemmas say in turn that
Σ(I − B) = EᵀD, that Σ = EᵀDE, and that K = (I − B)D⁻¹(I − B)ᵀ.
"""

from exactpaths.engines.prover.library.effects import ON_SIGNS, POSITIVE, ROW_OF_EFFECTS
from exactpaths.engines.prover.library.lemma import (
    Lemma,
    Written,
    add,
    choose,
    cite,
    induct,
    show,
    sum_of,
)

_RESIDUAL = "var({0}, parents({0}))"
_DX, _DY, _DV = map(_RESIDUAL.format, "xyv")
_EXPLAINED = "sum(coefficient(u, {1}) * cov({0}, u) for u in V)"
_BY_SLOPES = "sum(slope(y, v, parents(y) - {{v}}) * cov(v, {}) for v in parents(y))"
_TRACED = "effect(v, x) * effect(v, {}) * var(v, parents(v))"
_SHARED = "coefficient(x, v) * coefficient({}, v) / var(v, parents(v))"
_ARROWS = f"coefficient(x, y) / {_DY} + coefficient(y, x) / {_DX}"
_K_TIMES_EFFECTS = (
    "all(sum(K[x, w] * effect(v, w) for w in V)"
    f" == (size({{v}} & {{x}}) - coefficient(x, v)) / {_DV} for v in V)"
)
_OF_PARENTS = "sum(coefficient(u, y) * cov(y, u) for u in parents(y))"
_FORM = (
    "sum(coefficient(u, y) * coefficient(v, y) * cov(u, v) for u in parents(y) for v in parents(y))"
)


def _with_residual(x: str, y: str) -> str:
    """The equation for the covariance of x with the residual of y."""
    return f"cov({x}, {y}) - {_EXPLAINED.format(x, y)} == effect({y}, {x}) * {_RESIDUAL.format(y)}"


_EVERY_RESIDUAL = f"all({_with_residual('x', 'v')} for v in V)"
_EVERY_VARIABLE = f"all({_with_residual('v', 'y')} for v in V)"


def _solving_for_sigma(y: str) -> list[Written]:
    """The steps to the entry of Σ at x and y, which may be x itself."""
    return [
        cite("covariances-with-residuals", x="x"),
        add(_EVERY_RESIDUAL, f"sum(effect(w, {y}) for w in V)"),
        cite("solution-by-effects", y=y, delta="sum(cov(x, w) for w in V)"),
    ]


def _solving_for_k(y: str) -> list[Written]:
    """The same for the entry of K."""
    return [
        cite("precision-times-effects", x="x"),
        cite("axiom-own-effect", x="x"),
        add(_K_TIMES_EFFECTS, f"sum(coefficient({y}, t) for t in V)"),
        cite("row-of-effects", x=y),
        add(ROW_OF_EFFECTS.format(y), "sum(K[x, t] for t in V)"),
    ]


LEMMAS = (
    Lemma(
        "covariance-with-a-residual",
        "A variable's covariance with a residual is the residual's variance times its effect.",
        _with_residual("x", "y"),
        on="dag",
        sketch=[
            show(f"{_EXPLAINED.format('x', 'y')} == {_BY_SLOPES.format('x')}"),
            cite("axiom-effect-as-slope", x="y", y="x"),
            show("x not in parents(y)", cite("normal-equations", x="x", y="y", A="parents(y)")),
            cite("covariance-by-slopes", x="x", y="y", A="parents(y)"),
        ],
    ),
    Lemma(
        "variance-by-coefficients",
        "A variance is that of the residual, and what the parents explain.",
        _with_residual("y", "y"),
        on="dag",
        sketch=[
            show(f"{_EXPLAINED.format('y', 'y')} == {_BY_SLOPES.format('y')}"),
            cite("axiom-own-effect", x="y"),
            cite("explained-variance", y="y", A="parents(y)"),
        ],
    ),
    Lemma(
        "covariances-with-residuals",
        "The same equations, for one variable and every residual.",
        _EVERY_RESIDUAL,
        on="dag",
        sketch=[
            choose("y", f"not {_EVERY_RESIDUAL}"),
            show("x != y", cite("variance-by-coefficients", y="x")),
            cite("covariance-with-a-residual", x="x", y="y"),
        ],
    ),
    Lemma(
        "covariances-of-a-residual",
        "The same equations, for one residual and every variable.",
        _EVERY_VARIABLE,
        on="dag",
        sketch=[
            choose("x", f"not {_EVERY_VARIABLE}"),
            cite("covariances-with-residuals", x="x"),
        ],
    ),
    Lemma(
        "path-tracing",
        "A covariance is the sum over all sources of a residual variance times two effects.",
        f"cov(x, y) == {sum_of(_TRACED.format('y'))}",
        on="dag",
        cues=["cov(x, y, C); sum(effect(s, x) for s in V)"],
        sketch=_solving_for_sigma("y"),
    ),
    Lemma(
        "path-tracing-from-ancestors",
        "Only common ancestors add to that sum.",
        f"cov(x, y) == {sum_of(_TRACED.format('y'), 'ancestors(x) & ancestors(y)')}",
        on="dag",
        cues=["cov(x, y); ancestors(x); ancestors(y)"],
        sketch=[
            show(f"{sum_of(_TRACED.format('y'), '~ancestors(x)')} == 0"),
            show(f"{sum_of(_TRACED.format('y'), 'ancestors(x) - ancestors(y)')} == 0"),
            cite("path-tracing", x="x", y="y"),
        ],
    ),
    Lemma(
        "variance-by-sources",
        "A variance is the sum over all sources of a residual variance times a squared effect.",
        f"var(x) == {sum_of(_TRACED.format('x'))}",
        on="dag",
        cues=["cov(x, x); sum(effect(s, x) for s in V)"],
        sketch=_solving_for_sigma("x"),
    ),
    Lemma(
        "variance-by-ancestors",
        "Only ancestors add to that sum.",
        f"var(x) == {sum_of(_TRACED.format('x'), 'ancestors(x)')}",
        on="dag",
        cues=["cov(x, x); ancestors(x); sum(effect(s, x) for s in V)"],
        sketch=[
            show(f"{sum_of(_TRACED.format('x'), '~ancestors(x)')} == 0"),
            cite("variance-by-sources", x="x"),
        ],
    ),
    Lemma(
        "precision-times-effects",
        "A row of K times the effects of a variable is an entry of I − B over a residual variance.",
        _K_TIMES_EFFECTS,
        on="dag",
        sketch=[
            choose("y", f"not {_K_TIMES_EFFECTS}"),
            cite("covariances-of-a-residual", y="y"),
            add(_EVERY_VARIABLE, "sum(K[x, t] for t in V)"),
            cite("inverse-undoes", x="x", delta="sum(coefficient(w, y) for w in V)"),
            show("x != y", cite("row-times-own-column", x="x")),
            cite("row-times-other-column", x="y", y="x"),
        ],
    ),
    Lemma(
        "precision-by-coefficients",
        "An entry of K is a sum over the equations in which both variables occur.",
        f"K[x, y] == {sum_of(_SHARED.format('y'))} - ({_ARROWS})",
        on="dag",
        cues=["K[x, y]; sum(coefficient(x, s) for s in V)"],
        sketch=_solving_for_k("y"),
    ),
    Lemma(
        "precision-by-children",
        "Those are the equations of the two variables and of their common children.",
        f"K[x, y] == {sum_of(_SHARED.format('y'), 'children(x) & children(y)')} - ({_ARROWS})",
        on="dag",
        cues=["=K[x, y]"],
        level=0,
        sketch=[
            show(f"{sum_of(_SHARED.format('y'), '~children(x)')} == 0"),
            show(f"{sum_of(_SHARED.format('y'), 'children(x) - children(y)')} == 0"),
            cite("precision-by-coefficients", x="x", y="y"),
        ],
    ),
    Lemma(
        "diagonal-by-coefficients",
        "On its diagonal, K is a sum over the equations in which the variable occurs.",
        f"K[x, x] == 1 / {_DX} + {sum_of(_SHARED.format('x'))}",
        on="dag",
        cues=["K[x, x]; sum(coefficient(x, s) for s in V)"],
        sketch=_solving_for_k("x"),
    ),
    Lemma(
        "diagonal-by-children",
        "Those are its own equation and the equations of its children.",
        f"K[x, x] == 1 / {_DX} + {sum_of(_SHARED.format('x'), 'children(x)')}",
        on="dag",
        cues=["=K[x, x]; children(x)"],
        level=0,
        sketch=[
            show(f"{sum_of(_SHARED.format('x'), '~children(x)')} == 0"),
            cite("diagonal-by-coefficients", x="x"),
        ],
    ),
    Lemma(
        "variance-through-parents",
        "A variance is that of the residual and a quadratic form in the coefficients.",
        f"var(y) == {_DY} + {_FORM}",
        on="dag",
        cues=["cov(y, y); sum(sum(cov(s, t) for t in parents(y)) for s in parents(y))"],
        sketch=[
            cite("variance-by-coefficients", y="y"),
            cite("axiom-own-effect", x="y"),
            show(f"{_EXPLAINED.format('y', 'y')} == {_OF_PARENTS}"),
            show(
                f"{_OF_PARENTS} == {_FORM}",
                choose("z", f"{_OF_PARENTS} != {_FORM}"),
                show("z in parents(y)"),
                show("z != y"),
                cite("covariance-through-parents", x="z", y="y"),
            ),
        ],
    ),
    Lemma(
        "equation-given",
        "A variable's equation still gives its covariances, given what does not descend from it.",
        "cov(x, y, C) == sum(coefficient(v, y) * cov(x, v, C) for v in parents(y) - C)",
        "(C | {x}) & descendants(y) == {}",
        on="dag",
        cues=["cov(x, y, C); parents(y)"],
        level=0,
        induction="C",
        sketch=[
            show("C != {}", cite("covariance-through-parents", x="x", y="y")),
            choose("z", "C != {}"),
            induct(x="x", y="y", C="C - {z}"),
            induct(x="z", y="y", C="C - {z}"),
        ],
    ),
    Lemma(
        "positive-covariance",
        "Then no covariance is negative.",
        "cov(x, y) >= 0",
        POSITIVE,
        on="dag",
        cues=[f"=?cov(x, y, C); {ON_SIGNS}"],
        level=0,
        sketch=[
            cite("path-tracing", x="x", y="y"),
            choose("z", f"{sum_of(_TRACED.format('y'))} < 0"),
            cite("positive-effects", x="z"),
        ],
    ),
)
