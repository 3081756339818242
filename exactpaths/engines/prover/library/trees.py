"""Separation and correlations in trees."""

from exactpaths.engines.prover.library.graphs import AN_EDGE, LAST_EDGE, THE_PATH
from exactpaths.engines.prover.library.lemma import Lemma, choose, cite, cut, induct, show

_MEDIAN = (
    "any(cor(x, y) == cor(x, v) * cor(v, y) and cor(x, z) == cor(x, v) * cor(v, z)"
    " and cor(y, z) == cor(y, v) * cor(v, z) for v in V)"
)
_XY, _XZ, _XU = "cor(x, y) * cor(z, u)", "cor(x, z) * cor(y, u)", "cor(x, u) * cor(y, z)"
_SPLIT = "separated({{{}, {}}} - {{w}}, {{{}, {}}} - {{w}}, w)"
_PAIRINGS = ("xyzu", "xzyu", "xuyz")
_QUARTET = f"any({' or '.join(_SPLIT.format(*each) for each in _PAIRINGS)} for w in V)"
_DOMINATE = f"{_XZ} == {_XU} and abs({_XZ}) == abs({_XU}) <= abs({_XY})"
_CENTRE = (
    "any(separated({x} - {v}, {y, z} - {v}, v) and separated({y} - {v}, {z} - {v}, v) for v in V)"
)
_TURNS = (("A", "B", "D"), ("B", "D", "A"), ("D", "A", "B"))
_BRANCHES = (cite("quartet", x="x", y="y", z="z", u="u"),)
_STEPS = "prod(-K[u, v] for u, v in edges(pi))"
_FARTHEST = "any(all(not separated(x, u, v) for u in {0} - {{v}}) for v in {0})"
_HIDES_NONE = "all(not separated(x, u, {0}) for u in A - {{{0}}})"
_ONLY_NEIGHBOUR = "all(u == {1} for u in A if adjacent(u, {0}))"
_LEAF = f"any(any({_ONLY_NEIGHBOUR.format('v', 'w')} for w in A - {{v}}) for v in A)"
_MARKOV = "all(inv(Sigma[{0}])[u, v] == 0 for u in {0} for v in {0} - {{u}} if not adjacent(u, v))"
_IS_A_LEAF = f"{{y, z}} <= A and {_ONLY_NEIGHBOUR.format('z', 'y')} and {_MARKOV.format('A')}"
_OVER_EDGES = "prod(1 - cor(u, v)**2 for u in {} for v in {} if adjacent(u, v))"

LEMMAS = (
    Lemma(
        "paths-of-a-tree",
        "In a tree every path is the only one between its ends.",
        "unique(pi)",
        "tree(G)",
        cues=["+tree(G)"],
        level=0,
    ),
    Lemma(
        "median",
        "In a tree, the correlations among three vertices factorise through one vertex.",
        _MEDIAN,
        "tree(G)",
        cues=["+tree(G)"],
        level=3,
        sketch=[cite("axiom-median", x="x", y="y", z="z")],
    ),
    Lemma(
        "three-branches",
        "Of three sets that are separated from each other, a vertex joins at most one.",
        " or ".join(f"separated({S} | {{u}}, {T} | {U}, C)" for S, T, U in _TURNS),
        "separated(A, B, C) and separated(B, D, C) and separated(D, A, C)",
        sketch=[
            *(cite("axiom-transitivity", A=S, B=T, C="C", z="u") for S, T, _ in _TURNS),
            *(cite("separated-unions", A=S, B="{u}", D=T, E=U, C="C") for S, T, U in _TURNS),
        ],
    ),
    Lemma(
        "quartet",
        "In a tree, some vertex splits any four into two pairs.",
        _QUARTET,
        "tree(G)",
        sketch=[
            cite("axiom-median", x="x", y="y", z="z"),
            choose("v", _CENTRE),
            show("v != u"),
            cite("three-branches", A="{x} - {v}", B="{y} - {v}", D="{z} - {v}", C="{v}", u="u"),
        ],
    ),
    Lemma(
        "product-across",
        "Correlations multiply across a vertex that separates.",
        "cor(x, y) == cor(x, w) * cor(w, y) and abs(cor(x, y)) == abs(cor(x, w)) * abs(cor(w, y))",
        "separated(x, y, w)",
    ),
    Lemma(
        "split-pairs",
        "If a vertex splits two pairs in a tree, a tetrad vanishes and the pairs dominate.",
        _DOMINATE,
        "tree(G) and separated({x, y}, {z, u}, w)",
        cues=["+tree(G); +separated({x, y}, {z, u}, {w})"],
        level=0,
        sketch=[
            *(cite("product-across", x=x, y=y, w="w") for x in "xy" for y in "zu"),
            cite("axiom-tree-connected"),
            cite("path-product", x="x", y="y", z="w", C="{}"),
            cite("path-product", x="z", y="u", z="w", C="{}"),
        ],
    ),
    Lemma(
        "split-at-a-member",
        "The same holds if the vertex is one of the four.",
        _DOMINATE,
        "tree(G) and separated(y, {z, u}, x)",
        cues=["+tree(G); +separated({y}, {z, u}, {x})"],
        level=0,
        sketch=[
            *(cite("product-across", x="y", y=y, w="x") for y in "zu"),
            cite("axiom-tree-connected"),
            cite("path-product", x="z", y="u", z="x", C="{}"),
        ],
    ),
    Lemma(
        "tetrad",
        "In a tree, some two of the three pairings of four vertices have the same product.",
        f"{_XY} == {_XZ} or {_XY} == {_XU} or {_XZ} == {_XU}",
        "tree(G)",
        cues=["+tree(G)"],
        sketch=_BRANCHES,
    ),
    Lemma(
        "four-point",
        "In a tree, no pairing of four vertices has a product that is the one smallest in size.",
        f"abs({_XY}) >= abs({_XZ}) or abs({_XY}) >= abs({_XU})",
        "tree(G)",
        cues=["+tree(G)"],
        sketch=_BRANCHES,
    ),
    Lemma(
        "edge-of-a-tree",
        "In a tree, an entry of K on an edge is that of the inverse of the pair's covariance.",
        "K[x, y] * det(Sigma[{x, y}]) == -Sigma[x, y]",
        "tree(G) and adjacent(x, y)",
        cues=["+tree(G); +adjacent(x, y)"],
        sketch=[
            cite("axiom-edge-is-a-path", x="x", y="y"),
            choose("pi", AN_EDGE),
            cite("only-path-has-no-chord", **THE_PATH),
            cite("weight-as-a-product", **THE_PATH),
            cut(_STEPS),
        ],
    ),
    Lemma(
        "neighbours-in-a-tree",
        "In a tree, a vertex separates its neighbours from each other.",
        "separated(x, y, z)",
        "tree(G) and adjacent(x, z) and adjacent(y, z)",
        cues=["+tree(G); +adjacent(x, z); +adjacent(y, z)"],
        level=0,
        sketch=[
            cite("axiom-median", x="x", y="y", z="z"),
            choose("v", _CENTRE),
            show("v != x", show("not separated(y, z, x)")),
        ],
    ),
    Lemma(
        "first-step-in-a-tree",
        "In a tree, some neighbour of a vertex is another given vertex or separates the two.",
        "adjacent(x, y) or any(adjacent(v, y) and separated(x, y, v) for v in ~{x, y})",
        "tree(G)",
        cues=["+tree(G); any(1 > 0 for s in V)", "+tree(G); all(1 > 0 for s in V)"],
        level=2,
        sketch=[
            cite("axiom-tree-connected"),
            cite("axiom-connected", x="x", y="y"),
            cite("axiom-separation-by-paths", x="x", y="y", C="{}"),
            choose("pi", "not all(P & {} != {} for pi in paths(x, y))"),
            cite("axiom-last-edge", **THE_PATH),
            choose("z", LAST_EDGE),
            cite("adjacent-ends", pi="subpath(pi, z, y)", x="z", y="y"),
        ],
    ),
    Lemma(
        "decay-along-a-path",
        "On the only path between two vertices, no two are less correlated than the ends.",
        "cor(x, y)**2 <= cor(z, u)**2",
        "tree(G) and z in P and u in P",
        cues=["+tree(G); P; cov(z, u, C)"],
        level=0,
        sketch=[
            cite("axiom-halves", pi="pi", x="x", y="y", z="z"),
            show("cor(x, y)**2 <= cor(x, z)**2 and cor(x, y)**2 <= cor(z, y)**2"),
            show(
                "u not in visited(subpath(pi, x, z))",
                cite("paths-of-a-tree", pi="subpath(pi, x, z)", x="x", y="z"),
                cite("axiom-only-path", pi="subpath(pi, x, z)", x="x", y="z", z="u"),
            ),
            cite("paths-of-a-tree", pi="subpath(pi, z, y)", x="z", y="y"),
            cite("axiom-only-path", pi="subpath(pi, z, y)", x="z", y="y", z="u"),
        ],
    ),
    Lemma(
        "tree-product",
        "In a tree, a correlation is the product of those along the path.",
        "cor(x, y) == prod(cor(u, v) for u, v in edges(pi))",
        "tree(G)",
        cues=["+tree(G); prod(1 for u, v in edges(pi))"],
    ),
    Lemma(
        "distance-in-a-tree",
        "In a tree, every path is a shortest one.",
        "distance(x, y) == size(P) - 1",
        "tree(G)",
        cues=["+tree(G); distance(x, y); P"],
        induction="P",
        sketch=[
            show(
                "P != {x, y}", cite("adjacent-ends", **THE_PATH), cite("distance-one", x="x", y="y")
            ),
            choose("z", "P - {x, y} != {}"),
            cite("axiom-halves", z="z", **THE_PATH),
            cite("axiom-only-path", z="z", **THE_PATH),
            cite("axiom-tree-connected"),
            cite("distance-through-a-separator", x="x", y="y", z="z"),
            induct(pi="subpath(pi, x, z)", x="x", y="z"),
            induct(pi="subpath(pi, z, y)", x="z", y="y"),
        ],
    ),
    Lemma(
        "between-in-a-tree",
        "In a tree, a vertex through which distances add up separates.",
        "separated(x, y, z)",
        "tree(G) and distance(x, y) == distance(x, z) + distance(z, y)",
        cues=["?+tree(G); distance(x, y); distance(x, z); distance(z, y)"],
        sketch=[
            cite("axiom-tree-connected"),
            cite("axiom-median", x="x", y="y", z="z"),
            choose("v", _CENTRE),
            show("v != z"),
            show(
                "v != x",
                cite("distance-through-a-separator", x="y", y="z", z="x"),
                cite("distance-one", x="x", y="z"),
            ),
            show(
                "v != y",
                cite("distance-through-a-separator", x="x", y="z", z="y"),
                cite("distance-one", x="y", y="z"),
            ),
            *(cite("distance-through-a-separator", x=x, y=y, z="v") for x, y in ("xy", "xz", "zy")),
            cite("distance-one", x="v", y="z"),
        ],
    ),
    Lemma(
        "farthest-vertex",
        "In a tree, some vertex of a set cuts none of the others off from a given vertex.",
        _FARTHEST.format("A"),
        "tree(G) and A != {} and x not in A",
        induction="A",
        sketch=[
            choose("z", "A != {}"),
            choose("w", f"not {_HIDES_NONE.format('z')}"),
            induct(x="x", A="A - {z}"),
            choose("y", _FARTHEST.format("A - {z}")),
            show("separated(x, z, y)", choose("t", f"not {_HIDES_NONE.format('y')}")),
            show(
                "w != y",
                cite("axiom-intersection", A="{x}", B="{y}", D="{z}", C="{}"),
                cite("axiom-tree-connected"),
                cite("axiom-connected", x="x", y="y"),
            ),
            cite("axiom-strong-union", A="{x}", B="{w}", C="{z}", D="{x}", E="{w}", F="{y, z}"),
            cite("axiom-contraction", A="{x}", B="{z}", D="{w}", C="{y}"),
        ],
    ),
    Lemma(
        "leaf",
        "Of two or more vertices of a tree, one has at most one neighbour among the others.",
        _LEAF,
        "tree(G) and x in A and A != {x}",
        sketch=[
            cite("farthest-vertex", x="x", A="A - {x}"),
            choose("z", _FARTHEST.format("A - {x}")),
            choose("y", f"not {_ONLY_NEIGHBOUR.format('z', 'x')}"),
            show("y != z"),
            choose("t", f"not {_ONLY_NEIGHBOUR.format('z', 'y')}"),
            show("t != z"),
            show("separated(y, t, z)", cite("neighbours-in-a-tree", x="y", y="t", z="z")),
            show("t != x"),
            cite("axiom-transitivity", A="{y}", B="{t}", C="{z}", z="x"),
        ],
    ),
    Lemma(
        "leaf-is-screened-off",
        "A leaf of a marginal is independent of the rest given its neighbour.",
        "independent(z, A - {y, z}, y) and (adjacent(y, z) or cov(y, z) == 0)",
        _IS_A_LEAF,
        sketch=[
            cite("independence-in-the-inverse", A="{z}", B="A - {y, z}", C="{y}"),
            show("independent(z, A - {y, z}, y)"),
        ],
    ),
    Lemma(
        "marginal-without-a-leaf",
        "A marginal that is Markov to its part of the graph stays so without a leaf.",
        _MARKOV.format("A - {z}"),
        _IS_A_LEAF,
    ),
    Lemma(
        "edges-without-a-leaf",
        "The edge to a leaf adds one factor, in each direction, to a product over edges.",
        f"{_OVER_EDGES.format('A', 'A')}"
        f" == {_OVER_EDGES.format('A - {z}', 'A - {z}')} * (1 - cor(y, z)**2)**2",
        f"{{y, z}} <= A and {_ONLY_NEIGHBOUR.format('z', 'y')}"
        " and (adjacent(y, z) or cov(y, z) == 0)",
        sketch=[
            show(
                f"{_OVER_EDGES.format('A - {y, z}', 'A')}"
                f" == {_OVER_EDGES.format('A - {y, z}', 'A - {z}')}"
            ),
            show("prod(1 - cor(z, v)**2 for v in A - {y, z} if adjacent(z, v)) == 1"),
        ],
    ),
    Lemma(
        "determinant-without-a-leaf",
        "A variable that depends on one other alone adds one factor to a determinant.",
        "det(corr(Sigma)[A]) == det(corr(Sigma)[A - {z}]) * (1 - cor(y, z)**2)",
        "{y, z} <= A and independent(z, A - {y, z}, y)",
    ),
    Lemma(
        "determinant-of-a-subtree",
        "If a marginal is Markov to its part of a tree, its determinant is a product over edges.",
        f"det(corr(Sigma)[A])**2 == {_OVER_EDGES.format('A', 'A')}",
        f"tree(G) and {_MARKOV.format('A')}",
        induction="A",
        sketch=[
            choose("x", "A != {}"),
            show("A != {x}"),
            cite("leaf", x="x", A="A"),
            choose("z", _LEAF),
            choose("y", f"any({_ONLY_NEIGHBOUR.format('z', 'w')} for w in A - {{z}})"),
            cite("leaf-is-screened-off", y="y", z="z", A="A"),
            cite("marginal-without-a-leaf", y="y", z="z", A="A"),
            cite("edges-without-a-leaf", y="y", z="z", A="A"),
            cite("determinant-without-a-leaf", y="y", z="z", A="A"),
            induct(A="A - {z}"),
        ],
    ),
    Lemma(
        "determinant-of-a-tree",
        "The formula of Chow and Liu, in which each edge is met in both directions.",
        f"det(corr(Sigma))**2 == {_OVER_EDGES.format('V', 'V')}",
        "tree(G)",
        cues=["+tree(G); prod(1 for s in V)"],
        sketch=[
            cite("determinant-of-a-subtree", A="V"),
            show(_MARKOV.format("V")),
        ],
    ),
)
