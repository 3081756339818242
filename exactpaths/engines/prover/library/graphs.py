"""Separation and paths, chiefly in undirected graphs."""

from exactpaths.engines.prover.library.lemma import Lemma, choose, cite, cut, induct, show

_LEAF = {"A": "{y}", "B": "~(C | {y, z})", "C": "C | {z}"}
_ALONG = "prod(partial(Sigma)[u, v] for u, v in edges({}))"
_UNEXPLAINED = "prod(1 - cor(u, v)**2 for u, v in edges(pi))"
THE_PATH = {"pi": "pi", "x": "x", "y": "y"}
_FIRST, _SECOND = "visited(subpath(pi, x, z)) - {z}", "visited(subpath(pi, z, y)) - {z}"
_BETWEEN_HALVES = f"IF({_FIRST}, {_SECOND}, given(Sigma, z))"
_GIVEN_ALONG = "prod(cor(u, v, C) for u, v in edges(pi))"
_EACH_SEPARATES = "all(separated({0}, C | {{v}}) for v in {1} - {{{0}}})"
_UP_TO_Z = _EACH_SEPARATES.format("x, z", "visited(subpath(pi, x, z))")
_FROM_Z = _EACH_SEPARATES.format("z, y", "visited(subpath(pi, z, y))")
_IN_THE_PATH = "all(separated(x, y, ~P | {v}) for v in P - {x, y})"
_FAITHFUL = "signed_mtp2(K) and all(K[u, v] != 0 for u in V for v in V if adjacent(u, v))"
_STEPS = "prod(-K[u, v] for u, v in edges(pi))"
AN_EDGE = "any(P == {x, y} for pi in paths(x, y))"
_SHORTEST = "any(size(P) == distance(x, y) + 1 for pi in paths(x, y))"
LAST_EDGE = "any(visited(subpath(pi, v, y)) == {v, y} for v in P - {y})"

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
        "only-path-has-no-chord",
        "A chord would give a second path.",
        "chordless(pi) and Sigma[x, y] == weight(pi)",
        "unique(pi)",
        cues=[
            "+unique(pi); weight(pi)",
            "+unique(pi); chordless(pi)",
            "+unique(pi); weight(pi, corr(Sigma))",
        ],
    ),
    Lemma(
        "weight-given",
        "Conditioning on vertices off a path divides its weight by an inflation factor.",
        "weight(pi) == weight(pi, given(Sigma, C)) * IF(P, C)",
        cues=["weight(pi, given(Sigma, C))"],
        level=0,
    ),
    Lemma(
        "weight-in-correlations",
        "A weight in the correlation matrix is that in Σ over the standard deviations of its ends.",
        "weight(pi, corr(Sigma)) * sqrt(var(x) * var(y)) == weight(pi)",
        cues=["weight(pi, corr(Sigma))"],
    ),
    Lemma(
        "adjacent-ends",
        "The ends of a path with no inner vertex are adjacent.",
        "adjacent(x, y)",
        "P == {x, y}",
        sketch=[cite("axiom-edge-is-a-path", x="x", y="y")],
    ),
    Lemma(
        "distance-one",
        "Adjacent vertices are at distance 1, and others at a distance of at least 2.",
        "(adjacent(x, y) and distance(x, y) == 1) or (not adjacent(x, y) and distance(x, y) >= 2)",
        cues=["distance(x, y)"],
        sketch=[
            cite("axiom-edge-is-a-path", x="x", y="y"),
            cite("axiom-shortest-path", x="x", y="y"),
            show(
                "distance(x, y) >= 1 and (adjacent(x, y) or distance(x, y) >= 2)",
                choose("pi", _SHORTEST),
                show("P != {x, y}"),
                choose("z", "P != {x, y}"),
            ),
            show("adjacent(x, y)"),
            choose("pi", AN_EDGE),
        ],
    ),
    Lemma(
        "distance-through-a-separator",
        "Distances add across a vertex that separates.",
        "distance(x, y) == distance(x, z) + distance(z, y)",
        "separated(x, y, z)",
        cues=["+separated({x}, {y}, {z}); distance(x, y)"],
        sketch=[
            cite("axiom-shortest-path", x="x", y="y"),
            choose("pi", _SHORTEST),
            show("z in P"),
            cite("axiom-halves", z="z", **THE_PATH),
            cite("axiom-no-shorter-path", pi="subpath(pi, x, z)", x="x", y="z"),
            cite("axiom-no-shorter-path", pi="subpath(pi, z, y)", x="z", y="y"),
        ],
    ),
    Lemma(
        "neighbours-separate",
        "A set that holds the neighbours of a vertex separates it from all the rest.",
        "separated(x, ~(C | {x}), C)",
        "all(v in C for v in V if adjacent(x, v))",
        cues=["?all(adjacent(x, s) for s in V)", "?any(adjacent(x, s) for s in V)"],
        sketch=[cite("axiom-boundary", A="{x}"), show("neighbours(x) <= C")],
    ),
    Lemma(
        "separated-from-a-path",
        "What is separated from one end of a path that avoids the separator is so from the other.",
        "iff(separated(z, x, C), separated(z, y, C))",
        "P & C == {}",
        sketch=[
            cite("axiom-transitivity", A="{z}", B="{y}", C="C", z="x"),
            cite("axiom-transitivity", A="{z}", B="{x}", C="C", z="y"),
            cite("axiom-separation-by-paths", x="x", y="y", C="C"),
        ],
    ),
    Lemma(
        "union-of-separated",
        "What is separated from each of two sets is separated from their union.",
        "separated(A, B | D, C)",
        "separated(A, B, C) and separated(A, D, C)",
        on="chain",
        cues=["+separated(A, B, C); +separated(A, D, C); separated(A, B | D, C)"],
        sketch=[
            *(cite("axiom-separated-pairs", A="A", B=S, C="C") for S in ("B", "D", "B | D")),
            choose("x", "not all(separated(u, v, C) for u in A for v in B | D)"),
            choose("y", "not all(separated(x, v, C) for v in B | D)"),
        ],
    ),
    Lemma(
        "separated-unions",
        "Unions are separated when their parts are.",
        "separated(A | B, D | E, C)",
        "separated(A, D, C) and separated(A, E, C) and separated(B, D, C) and separated(B, E, C)",
        sketch=[
            *(cite("union-of-separated", A=S, B="D", D="E", C="C") for S in "AB"),
            cite("union-of-separated", A="D | E", B="A", D="B", C="C"),
        ],
    ),
    Lemma(
        "weight-as-a-product",
        "A weight is a minor of Σ times the product of −K along the path.",
        f"weight(pi) == det(Sigma[P]) * {_STEPS}",
    ),
    Lemma(
        "weights-of-halves",
        "The weights of the two parts of a path give its own, up to an inflation factor.",
        f"weight(pi) * var(z) * {_BETWEEN_HALVES} == weight(subpath(pi, x, z))"
        f" * weight(subpath(pi, z, y)) and {_BETWEEN_HALVES} >= 1",
        cues=["weight(subpath(pi, x, z))"],
        sketch=[
            cite("information-is-not-negative", A=_FIRST, B=_SECOND, Sigma="given(Sigma, z)"),
            cite("weight-as-a-product", **THE_PATH),
            cite("weight-as-a-product", pi="subpath(pi, x, z)", x="x", y="z"),
            cite("weight-as-a-product", pi="subpath(pi, z, y)", x="z", y="y"),
            cut(_STEPS, "z"),
        ],
    ),
    Lemma(
        "product-through-separators",
        "If each inner vertex of a path separates its ends, correlations multiply along it.",
        f"cor(x, y, C) == {_GIVEN_ALONG}",
        f"P & C == {{}} and {_EACH_SEPARATES.format('x, y', 'P')}",
        induction="P",
        sketch=[
            show("P - {x, y} != {}", cut(_GIVEN_ALONG)),
            choose("z", "P - {x, y} != {}"),
            cite("axiom-halves", z="z", **THE_PATH),
            show(
                _UP_TO_Z,
                choose("w", f"not {_UP_TO_Z}"),
                cite(
                    "separated-from-a-path",
                    pi="subpath(pi, z, y)",
                    x="z",
                    y="y",
                    z="x",
                    C="C | {w}",
                ),
            ),
            show(
                _FROM_Z,
                choose("w", f"not {_FROM_Z}"),
                cite(
                    "separated-from-a-path",
                    pi="subpath(pi, x, z)",
                    x="x",
                    y="z",
                    z="y",
                    C="C | {w}",
                ),
            ),
            cut(_GIVEN_ALONG, "z"),
            induct(pi="subpath(pi, x, z)", x="x", y="z", C="C"),
            induct(pi="subpath(pi, z, y)", x="z", y="y", C="C"),
        ],
    ),
    Lemma(
        "chordless-product",
        "Given all that is off a chordless path, correlations multiply along it.",
        "cor(x, y, ~P) == prod(cor(u, v, ~P) for u, v in edges(pi))",
        "chordless(pi)",
        cues=["+chordless(pi); prod(cov(s, t, C) for s, t in edges(pi))"],
        sketch=[
            show(
                _IN_THE_PATH,
                choose("z", f"not {_IN_THE_PATH}"),
                cite("axiom-halves", z="z", **THE_PATH),
                cite("axiom-chordless-halves", z="z", **THE_PATH),
            ),
            cite("product-through-separators", C="~P", **THE_PATH),
        ],
    ),
    Lemma(
        "vanishing-weight",
        "A weight is zero only if K is zero on an edge of the path.",
        "any(K[u, v] == 0 for u in P for v in P if adjacent(u, v))",
        "weight(pi) == 0",
        cues=["?all(K[s, t] != 0 for s in V)"],
        sketch=[cite("axiom-zero-weight", **THE_PATH)],
    ),
    Lemma(
        "faithful-pair",
        "Under signed MTP2, with K not zero on any edge, only separation makes a covariance zero.",
        "separated(x, y, C) or cov(x, y, C) != 0",
        _FAITHFUL,
        cues=["?+signed_mtp2(K); cov(x, y, C); all(K[s, t] != 0 for s in V)"],
        sketch=[
            cite("axiom-separation-by-paths", x="x", y="y", C="C"),
            choose("pi", "not all(P & C != {} for pi in paths(x, y))"),
            cite("weight-within-covariance", C="C", **THE_PATH),
            cite("weight-given", C="C", **THE_PATH),
            show("weight(pi) == 0"),
            cite("vanishing-weight", **THE_PATH),
        ],
    ),
    Lemma(
        "faithfulness",
        "In such a model every conditional independence is a separation.",
        "separated(A, B, C)",
        f"{_FAITHFUL} and independent(A, B, C)",
        cues=["?+signed_mtp2(K); -separated(A, B, C)"],
        level=0,
        sketch=[
            cite("axiom-separated-pairs", A="A", B="B", C="C"),
            choose("x", "not all(separated(u, v, C) for u in A for v in B)"),
            choose("y", "not all(separated(x, v, C) for v in B)"),
            cite("faithful-pair", x="x", y="y", C="C"),
        ],
    ),
    Lemma(
        "chow-liu-bound",
        "A path of pairs explains no more than all dependence among its vertices.",
        f"det(corr(Sigma)[P]) <= {_UNEXPLAINED}",
        cues=["prod(1 for s, t in edges(pi))"],
        induction="P",
        sketch=[
            show("P - {x, y} != {}", cut(_UNEXPLAINED)),
            choose("z", "P - {x, y} != {}"),
            show(
                "det(corr(Sigma)[P]) <= det(corr(Sigma)[visited(subpath(pi, x, z))])"
                " * det(corr(Sigma)[visited(subpath(pi, z, y))])"
            ),
            cut(_UNEXPLAINED, "z"),
            induct(pi="subpath(pi, x, z)", x="x", y="z"),
            induct(pi="subpath(pi, z, y)", x="z", y="y"),
        ],
    ),
    Lemma(
        "last-pivot",
        "The partial correlation on the edge to a leaf, in terms of two pivots of K.",
        "partial(Sigma)[y, z]**2 * K[z, z] * var(z, C | {y}) == 1 - 1 / (K[y, y] * var(y, C))",
        "independent(y, ~(C | {y, z}), C | {z})",
        sketch=[
            cite("irrelevant-to-variance", x="y", D="C | {z}", E="~{y}", **_LEAF),
            cite("irrelevant-to-slope", x="y", z="z", D="C", E="~{y, z}", **_LEAF),
        ],
    ),
    Lemma(
        "chordless-product-bound",
        "On a chordless path each further edge halves the bound on the product of correlations.",
        f"({_ALONG.format('pi')} * 2**size(P))**2 <= 16 * (1 - 1 / (K[y, y] * var(y, ~P)))",
        "chordless(pi)",
        cues=["+chordless(pi); prod(1 for u, v in edges(pi))"],
        induction="P",
        sketch=[
            show("P != {x, y}", cut(_ALONG.format("pi"))),
            cite("axiom-last-edge", **THE_PATH),
            choose("z", LAST_EDGE),
            show("z != x"),
            cite("axiom-chordless-halves", pi="pi", x="x", y="y", z="z"),
            show("2**size(P) == 2 * 2**size(visited(subpath(pi, x, z)))"),
            induct(pi="subpath(pi, x, z)", x="x", y="z"),
            show(
                f"({_ALONG.format('subpath(pi, x, z)')} * 2**size(visited(subpath(pi, x, z))))**2"
                " <= 4 * K[z, z] * var(z, ~P | {y})"
            ),
            cut(_ALONG.format("pi"), "z"),
            cut(_ALONG.format("subpath(pi, z, y)")),
            cite("last-pivot", y="y", z="z", C="~P"),
        ],
    ),
    Lemma(
        "phi-within-product",
        "The bounded weight is at most the product of the partial correlations.",
        f"abs(phi(pi)) <= abs({_ALONG.format('pi')})",
        cues=["phi(pi)"],
    ),
    Lemma(
        "phi-on-a-chordless-path",
        "On a chordless path each further edge halves the bound on the bounded weight.",
        "abs(phi(pi)) < 2**(2 - size(P))",
        "chordless(pi)",
        cues=["+chordless(pi); phi(pi)"],
        sketch=[
            cite("chordless-product-bound", **THE_PATH),
            show(f"({_ALONG.format('pi')} * 2**size(P))**2 < 16"),
            show(f"abs({_ALONG.format('pi')}) * 2**size(P) < 4"),
            cite("phi-within-product", **THE_PATH),
        ],
    ),
)
