"""The axioms about graphs, and about how a graph bears on its models.

Those on chain graphs hold of undirected graphs and of DAGs too.
"""

from exactpaths.kernel.axioms.axiom import Axiom

GRAPH_AXIOMS = {
    "MARKOV": Axiom(
        "separation gives conditional independence",
        {"axiom-global-markov": ("independent(A, B, C)", "separated(A, B, C)")},
        on="chain",
    ),
    "SEPARATION": Axiom(
        "the rules of separation in every kind of graph",
        {
            "axiom-weak-union": (
                "separated(D, E, F)",
                "separated(A, B, C) and D <= A and E <= B and C <= F <= A | B | C",
            ),
            "axiom-contraction": (
                "separated(A, B | D, C)",
                "separated(A, B, C) and separated(A, D, B | C)",
            ),
            "axiom-intersection": (
                "separated(A, B | D, C)",
                "separated(A, B, C | D) and separated(A, D, B | C)",
            ),
            "axiom-separated-pairs": (
                "iff(separated(A, B, C), all(separated(u, v, C) for u in A for v in B))",
                None,
            ),
            "axiom-weak-transitivity": (
                "separated(A, z, C) or separated(B, z, C)",
                "separated(A, B, C) and separated(A, B, C | {z})",
            ),
            "axiom-inseparable": ("not separated(x, y, C)", "adjacent(x, y)"),
            "axiom-no-loops": ("not any(adjacent(v, v) for v in V)", None),
        },
        on="chain",
    ),
    "CUT": Axiom(
        "separation in an undirected graph",
        {
            "axiom-separation-by-paths": (
                "iff(separated(x, y, C), all(P & C != {} for pi in paths(x, y)))",
                None,
            ),
            "axiom-strong-union": (
                "separated(D, E, F)",
                "separated(A, B, C) and D <= A and E <= B and C <= F",
            ),
            "axiom-transitivity": (
                "separated(A, z, C) or separated(B, z, C)",
                "separated(A, B, C)",
            ),
            "axiom-neighbours": (
                "iff(y in neighbours(A), y not in A and any(adjacent(v, y) for v in A))",
                None,
            ),
            "axiom-boundary": (
                "A & neighbours(A) == {} and separated(A, ~(A | neighbours(A)), neighbours(A) - A)",
                None,
            ),
            "axiom-connected": ("iff(connected(x, y), not separated(x, y, {}))", None),
        },
    ),
    "SUBPATH": Axiom(
        "the parts of a path",
        {
            "axiom-halves": (
                "visited(subpath(pi, x, z)) | visited(subpath(pi, z, y)) == P"
                " and visited(subpath(pi, x, z)) & visited(subpath(pi, z, y)) == {z}"
                " and x in visited(subpath(pi, x, z)) and y in visited(subpath(pi, z, y))",
                None,
            ),
            "axiom-last-edge": (
                "any(visited(subpath(pi, v, y)) == {v, y} for v in P - {y})"
                " and visited(subpath(pi, x, y)) == P",
                None,
            ),
            "axiom-chordless-halves": (
                "chordless(subpath(pi, x, z)) and chordless(subpath(pi, z, y)) and separated("
                "visited(subpath(pi, x, z)) - {z}, P - visited(subpath(pi, x, z)) - {z}, ~P | {z})",
                "chordless(pi)",
            ),
            "axiom-edge-is-a-path": (
                "iff(adjacent(x, y), any(P == {x, y} for pi in paths(x, y)))",
                None,
            ),
            "axiom-only-path": ("separated(x, y, z)", "unique(pi) and z in P"),
            "axiom-one-of-the-paths": (
                "abs(weight(pi, given(Sigma, C)))"
                " <= sum(abs(weight(pi, given(Sigma, C))) for pi in paths(x, y, ~C))",
                None,
            ),
            "axiom-zero-weight": (
                "any(K[u, v] == 0 for u, v in edges(pi))",
                "weight(pi) == 0",
            ),
        },
    ),
    "DISTANCE": Axiom(
        "a distance is the length of a shortest path",
        {
            "axiom-shortest-path": (
                "any(size(P) == distance(x, y) + 1 for pi in paths(x, y))",
                "connected(x, y)",
            ),
            "axiom-no-shorter-path": ("size(P) >= distance(x, y) + 1", None),
            "axiom-triangle": ("distance(x, y) <= distance(x, z) + distance(z, y)", None),
        },
    ),
    "TREE": Axiom(
        "a tree is connected, its models are signed MTP2, and three vertices have a median",
        {
            "axiom-tree-connected": (
                "signed_mtp2(K) and all(connected(u, v) for u in V for v in V)",
                "tree(G)",
            ),
            "axiom-median": (
                "any(separated({x} - {v}, {y, z} - {v}, v) and separated({y} - {v}, {z} - {v}, v)"
                " for v in V)",
                "tree(G)",
            ),
        },
    ),
    "FAMILY": Axiom(
        "parents, children, ancestors and descendants",
        {
            "axiom-arrow": (
                "iff(arrow(x, y), y in children(x)) and iff(arrow(x, y), x in parents(y))"
                " and iff(y in descendants(x), x in ancestors(y))",
                None,
            ),
            "axiom-lines": (
                "iff(adjacent(x, y), arrow(x, y) or arrow(y, x) or y in neighbours(x))"
                " and iff(y in neighbours(x), x in neighbours(y))"
                " and neighbours(x) <= ancestors(x) & descendants(x) - {x}",
                None,
            ),
            "axiom-relatives": (
                "A | parents(A) <= ancestors(A) and A | children(A) <= descendants(A)"
                " and A & (parents(A) | children(A)) == {}",
                None,
            ),
            "axiom-relatives-of-sets": (
                "iff(y in ancestors(A), any(y in ancestors(v) for v in A))"
                " and iff(y in descendants(A), any(y in descendants(v) for v in A))"
                " and iff(y in parents(A), y not in A and any(y in parents(v) for v in A))"
                " and iff(y in children(A), y not in A and any(y in children(v) for v in A))",
                None,
            ),
            "axiom-lineage": (
                "implies(A <= ancestors(B), ancestors(A) <= ancestors(B))"
                " and implies(A <= descendants(B), descendants(A) <= descendants(B))",
                None,
            ),
            "axiom-acyclic": (
                "parents(x) & descendants(x) == {} and children(x) & ancestors(x) == {}"
                " and not arrow(x, x)",
                None,
            ),
            "axiom-last-vertex": (
                "any(children(v) & A == {} and descendants(v) & A <= ancestors(v) for v in A)",
                "A != {}",
            ),
            "axiom-local-markov": (
                "separated(x, ancestors(A | {x}) - {x} - parents(x) - neighbours(x),"
                " (parents(x) | neighbours(x)) - {x})",
                "children(x) & ancestors(A | {x}) == {}",
            ),
        },
        on="chain",
    ),
    "DAG": Axiom(
        "descent and d-separation in a DAG",
        {
            "axiom-descent": (
                "iff(y in descendants(x), any(y in descendants(v) for v in children(x)))"
                " and iff(x in ancestors(y), any(x in ancestors(v) for v in parents(y)))",
                None,
            ),
            "axiom-no-lines": (
                "iff(adjacent(x, y), arrow(x, y) or arrow(y, x))"
                " and descendants(x) & ancestors(x) == {x}",
                None,
            ),
            "axiom-non-descendants": (
                "separated(x, ~(descendants(x) | parents(x)) - {x}, parents(x) - {x})",
                None,
            ),
            "axiom-common-ancestor": (
                "iff(separated(A, B, {}), ancestors(A) & ancestors(B) == {})",
                None,
            ),
            "axiom-moral-graph": (
                "iff(separated(x, y, ~{x, y}), not adjacent(x, y)"
                " and children(x) & children(y) == {})",
                None,
            ),
            "axiom-collider": (
                "not separated(x, y, C)",
                "arrow(x, z) and arrow(y, z) and descendants(z) & C != {}",
            ),
            "axiom-directed-path": (
                "descendants(x) & ancestors(y) & C != {}",
                "y in descendants(x) and separated(x, y, C)",
            ),
        },
        on="dag",
    ),
    "EFFECT": Axiom(
        "coefficients and effects in a DAG, as slopes and as sums",
        {
            "axiom-coefficient": (
                "coefficient(x, y) == slope(y, x, parents(y) - {x, y}) * size({x} & parents(y))",
                None,
            ),
            "axiom-own-effect": ("effect(x, x) == 1 and coefficient(x, x) == 0", None),
            "axiom-effect-by-steps": (
                "effect(x, y) == sum(coefficient(x, v) * effect(v, y) for v in children(x))"
                " and effect(x, y) == sum(effect(x, v) * coefficient(v, y) for v in parents(y))",
                None,
            ),
            "axiom-effect-as-slope": (
                "effect(x, y) == slope(y, x, parents(x) - {x, y}) * size({y} - parents(x))",
                None,
            ),
            "axiom-trek-rule": (
                "all(Sigma[x, y] == sum(weight(tau) for tau in treks(x, y)) for x in V for y in V)",
                None,
            ),
        },
        on="dag",
    ),
}
