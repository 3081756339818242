"""Total effects in a DAG, which are the inverse of I − B for the matrix B of coefficients."""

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

_ONWARD = "sum(coefficient({}, v) * effect(v, {}) for v in V)"
_COLUMN = f"all(effect(u, y) - {_ONWARD.format('u', 'y')} == size({{u}} & {{y}}) for u in V)"
ROW_OF_EFFECTS = (
    "all(effect({0}, u) - sum(coefficient({0}, v) * effect(v, u) for v in V)"
    " == size({{u}} & {{{0}}}) for u in V)"
)
_LAST_STEP, _MEDIATORS = "effect(x, v) * coefficient(v, y)", "descendants(x) & parents(y) - {x}"
POSITIVE = "all(coefficient(u, v) >= 0 for u, v in edges(G))"
ON_SIGNS = "+all(coefficient(s, t) >= 0 for s in V)"


def _vanishes(term: str, vertices: str, *by: Written) -> Written:
    """Shows that a sum is zero, by steps about any one vertex z of its range."""
    total = sum_of(term, vertices)
    return show(f"{total} == 0", choose("z", f"{total} != 0"), show(f"z in {vertices}"), *by)


LEMMAS = (
    Lemma(
        "no-arrow",
        "A coefficient is zero where there is no arrow.",
        "arrow(x, y) or coefficient(x, y) == 0",
        on="dag",
        cues=["coefficient(x, y)"],
        level=0,
    ),
    Lemma(
        "effect-by-first-steps",
        "An effect is the sum over first steps of a coefficient times the effect from there.",
        f"effect(x, y) == {_ONWARD.format('x', 'y')}",
        on="dag",
        sketch=[
            cite("axiom-effect-by-steps", x="x", y="y"),
            cite("axiom-own-effect", x="x"),
            show("sum(coefficient(x, v) * effect(v, y) for v in ~{x} - children(x)) == 0"),
        ],
    ),
    Lemma(
        "no-feedback",
        "No step from a variable leads back to it.",
        f"effect(x, x) - {_ONWARD.format('x', 'x')} == 1",
        on="dag",
        sketch=[cite("axiom-own-effect", x="x"), show(f"{_ONWARD.format('x', 'x')} == 0")],
    ),
    Lemma(
        "column-of-effects",
        "The effects on a variable are a column of the inverse of I − B.",
        _COLUMN,
        on="dag",
        sketch=[
            choose("x", f"not {_COLUMN}"),
            show("x != y", cite("no-feedback", x="y")),
            cite("effect-by-first-steps", x="x", y="y"),
        ],
    ),
    Lemma(
        "row-of-effects",
        "The same equations, for one cause and all its effects.",
        ROW_OF_EFFECTS.format("x"),
        on="dag",
        sketch=[
            choose("y", f"not {ROW_OF_EFFECTS.format('x')}"),
            show("x != y", cite("no-feedback", x="x")),
            cite("effect-by-first-steps", x="x", y="y"),
        ],
    ),
    Lemma(
        "solution-by-effects",
        "A value is the sum of all residuals, each times its effect.",
        "delta[y] == sum(effect(v, y)"
        " * (delta[v] - sum(coefficient(u, v) * delta[u] for u in V)) for v in V)",
        on="dag",
        sketch=[cite("column-of-effects", y="y"), add(_COLUMN, "sum(delta[w] for w in V)")],
        is_for_any_delta=True,
    ),
    Lemma(
        "mediation-by-last-steps",
        "An effect is direct, or comes through a parent that descends from the cause.",
        f"effect(x, y) == coefficient(x, y) + {sum_of(_LAST_STEP, _MEDIATORS)}",
        on="dag",
        cues=["effect(x, y); parents(y)"],
        sketch=[
            cite("axiom-effect-by-steps", x="x", y="y"),
            cite("axiom-own-effect", x="x"),
            _vanishes(
                _LAST_STEP,
                "parents(y) - descendants(x) - {x, y}",
                cite("no-effect", x="x", y="z"),
            ),
        ],
    ),
    Lemma(
        "mediation-by-first-steps",
        "An effect is direct, or goes through a child that is an ancestor of the outcome.",
        "effect(x, y) == coefficient(x, y)"
        " + sum(coefficient(x, v) * effect(v, y) for v in children(x) & ancestors(y) - {y})",
        on="dag",
        cues=["effect(x, y); children(x)"],
        sketch=[
            cite("axiom-effect-by-steps", x="x", y="y"),
            cite("axiom-own-effect", x="y"),
            _vanishes(
                "coefficient(x, v) * effect(v, y)",
                "children(x) - ancestors(y) - {x, y}",
                cite("no-effect", x="z", y="y"),
            ),
        ],
    ),
    Lemma(
        "positive-effects",
        "If no coefficient is negative, no effect is.",
        "all(effect(x, v) >= 0 for v in V)",
        POSITIVE,
        on="dag",
        induction="descendants(x)",
        sketch=[
            choose("y", "not all(effect(x, v) >= 0 for v in V)"),
            show("x != y", cite("axiom-own-effect", x="x")),
            cite("axiom-effect-by-steps", x="x", y="y"),
            choose("z", "sum(coefficient(x, v) * effect(v, y) for v in children(x)) < 0"),
            show("z in children(x)"),
            show("z != x"),
            show("descendants(z) < descendants(x)", cite("descent-is-transitive", x="x", y="z")),
            induct(x="z"),
            show("z != y", cite("axiom-own-effect", x="y")),
        ],
    ),
    Lemma(
        "positive-effect",
        "Then an effect is at least its direct part.",
        "effect(x, y) >= coefficient(x, y) >= 0",
        POSITIVE,
        on="dag",
        cues=[f"=?effect(x, y); {ON_SIGNS}"],
        level=0,
        sketch=[
            cite("positive-effects", x="x"),
            show("coefficient(x, y) >= 0"),
            cite("mediation-by-last-steps", x="x", y="y"),
            choose("z", f"{sum_of(_LAST_STEP, _MEDIATORS)} < 0"),
            show(f"z in {_MEDIATORS}"),
        ],
    ),
)
