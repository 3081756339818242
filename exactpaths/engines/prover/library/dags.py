"""Regressions and effects in DAGs."""

from exactpaths.engines.prover.library.lemma import Lemma, choose, cite, induct, show

LAST_VERTEX = "any(children(v) & A == {} and descendants(v) & A <= ancestors(v) for v in A)"
_BLANKET = "parents(x) | children(x) | parents(children(x))"
_IN_K = "all(K[x, v] == 0 for v in ~(C | {x}))"

LEMMAS = (
    Lemma(
        "local-markov",
        "Given its parents, a variable is independent of all that does not descend from it.",
        "independent(x, ~(descendants(x) | parents(x)), parents(x))",
        on="dag",
    ),
    Lemma(
        "uncorrelated-given-parents",
        "Given its parents, a variable is uncorrelated with any that is not its descendant.",
        "cov(x, y, parents(x)) == 0",
        "y not in descendants(x)",
        on="dag",
        cues=["parents(x)"],
        level=0,
    ),
    Lemma(
        "no-common-cause",
        "Variables with no common ancestor are uncorrelated.",
        "cov(x, y) == 0",
        "ancestors(x) & ancestors(y) == {}",
        on="dag",
        cues=["ancestors(x); ancestors(y)"],
        sketch=[cite("axiom-common-ancestor", A="{x}", B="{y}")],
    ),
    Lemma(
        "root",
        "A variable without parents descends from no other.",
        "ancestors(x) == {x}",
        "parents(x) == {}",
        on="dag",
        cues=["parents(x)"],
        level=0,
        sketch=[choose("y", "ancestors(x) != {x}"), cite("axiom-descent", x="y", y="x")],
    ),
    Lemma(
        "descent-is-transitive",
        "A descendant of a descendant is a descendant.",
        "descendants(y) <= descendants(x) and ancestors(x) <= ancestors(y)",
        "y in descendants(x)",
        on="chain",
        cues=[""],
        sketch=[
            cite("axiom-lineage", A="{y}", B="{x}"),
            cite("axiom-lineage", A="{x}", B="{y}"),
        ],
    ),
    Lemma(
        "child-is-a-descendant",
        "An arrow leads to a descendant, and never back from one.",
        "y in descendants(x) and x not in descendants(y)",
        "x in parents(y)",
        on="chain",
        cues=["parents(y)"],
        level=0,
    ),
    Lemma(
        "sibling",
        "A variable does not descend from one that has all its parents.",
        "y not in descendants(x)",
        "parents(y) <= parents(x)",
        on="dag",
        cues=["parents(x); parents(y)"],
        level=0,
        sketch=[
            cite("axiom-descent", x="x", y="y"),
            choose("z", "any(x in ancestors(v) for v in parents(y))"),
        ],
    ),
    Lemma(
        "residual-of-a-sink",
        "Given all else, a variable without children has its residual variance.",
        "K[x, x] * var(x, parents(x)) == 1",
        "children(x) == {}",
        on="dag",
        cues=["K[x, x]"],
        sketch=[
            show(
                "descendants(x) <= {x}",
                choose("y", "not descendants(x) <= {x}"),
                cite("axiom-descent", x="x", y="y"),
            )
        ],
    ),
    Lemma(
        "no-effect",
        "A variable has no effect on what does not descend from it.",
        "y in descendants(x) or effect(x, y) == 0",
        on="dag",
        cues=["effect(x, y)"],
    ),
    Lemma(
        "covariance-through-parents",
        "A variable's covariance with what does not descend from it passes through its parents.",
        "cov(x, y) == sum(coefficient(v, y) * cov(x, v) for v in parents(y))",
        "x not in descendants(y)",
        on="dag",
        cues=["sum(cov(x, s) for s in parents(y))"],
        sketch=[
            show(
                "sum(coefficient(v, y) * cov(x, v) for v in parents(y))"
                " == sum(slope(y, v, parents(y) - {v}) * cov(v, x) for v in parents(y))"
            ),
            show("x not in parents(y)", cite("normal-equations", x="x", y="y", A="parents(y)")),
            cite("covariance-by-slopes", x="x", y="y", A="parents(y)"),
        ],
    ),
    Lemma(
        "outside-the-blanket",
        "K is zero between a variable and all but its parents, its children and their parents.",
        "K[x, y] == 0",
        f"y not in {_BLANKET}",
        on="dag",
        sketch=[
            show(
                "children(x) & children(y) == {}",
                choose("z", "children(x) & children(y) != {}"),
                cite("axiom-relatives-of-sets", y="y", A="children(x)"),
            ),
            cite("axiom-moral-graph", x="x", y="y"),
        ],
    ),
    Lemma(
        "markov-blanket",
        "Given those, a variable is independent of all the rest.",
        "independent(x, ~(C | {x}), C)",
        f"{_BLANKET} <= C | {{x}}",
        on="dag",
        cues=["parents(children(x)); given(Sigma, C)"],
        level=0,
        sketch=[
            show(_IN_K, choose("y", f"not {_IN_K}"), cite("outside-the-blanket", x="x", y="y")),
            cite("zeros-in-a-row", x="x", C="C"),
        ],
    ),
    Lemma(
        "sink",
        "Every DAG has a variable without children.",
        "any(children(v) == {} for v in V)",
        on="dag",
        cues=["any(children(s) != {} for s in V)", "all(children(s) != {} for s in V)"],
        sketch=[cite("axiom-last-vertex", A="V")],
    ),
    Lemma(
        "ancestral-factorisation",
        "On an ancestral set, the determinant is the product of the residual variances.",
        "det(Sigma[A]) == prod(var(v, parents(v)) for v in A)",
        "all(parents(v) <= A for v in A)",
        on="dag",
        cues=["?prod(1 for v in A)"],
        induction="A",
        sketch=[
            show("A != {}"),
            cite("axiom-last-vertex", A="A"),
            choose("z", LAST_VERTEX),
            induct(A="A - {z}"),
            show("all(parents(v) <= A - {z} for v in A - {z})"),
            show(
                "descendants(z) & A <= {z}",
                choose("u", "not descendants(z) & A <= {z}"),
            ),
        ],
    ),
)
