"""The axioms of the prover.

No engine can give these for every size, so each is proved here in prose and checked by the other
engines. Throughout, K is symmetric positive definite, Σ is its inverse, D(S) = det K_SS with
D(∅) = 1, and K/B is the Schur complement of B in K.

In a chain graph, a *component* is what lines connect. No cycle follows lines and arrows forwards
and holds an arrow, so the components can be ordered with every arrow pointing to a later one. An(S)
holds S and every vertex from which lines and arrows lead forwards to S. H(S) is the *moral graph*
of An(S): its edges as lines, and a line between any two parents of one of its components. By
definition, C separates A from B if every path from A to B in H(A ∪ B ∪ C) meets C.
"""

from dataclasses import replace

from exactpaths.engines.outcome import Verdict
from exactpaths.kernel.axioms import AXIOM_OF
from exactpaths.theorems.claim import Claim

# The polynomial engine settles identities and facts about graphs, and these are neither.
_ONLY_SAMPLED = {"POS", "KOT", "HAD", "EDGE", "EQ", "MTP2", "ENTRIES", "MEANS"}
_ALSO_SAMPLED = {"axiom-zero-weight", "axiom-tree-connected", "axiom-one-of-the-paths"}
# There are many axioms, so `verify` stays quick only on small graphs. It can be asked for more.
_SIZES = {"undirected": 4, "dag": 4, "chain": 3}


def _claim(id: str, axiom: str) -> Claim:
    is_sampled = axiom in _ONLY_SAMPLED or id in _ALSO_SAMPLED
    claim = Claim.axiom(id, axiom, Verdict.TESTED if is_sampled else Verdict.BOUNDED)
    return replace(claim, max_vertices=_SIZES[claim.on])


# The axioms with other ids are stated in the path-weights paper, and are among its claims.
CLAIMS = tuple(_claim(id, axiom) for id, axiom in AXIOM_OF.items() if id.startswith("axiom-"))

PROOFS = {
    "POS": """
A principal submatrix of a definite matrix is definite: pad a vector with zeros. So is the inverse,
as zᵀK⁻¹z = wᵀKw for w = K⁻¹z, and so, by BLOCK, is a Schur complement. A definite matrix has
positive eigenvalues, hence a positive determinant and a positive diagonal.
""",
    "BLOCK": """
Let A and B partition the index, and let L be the identity with −K_AB K_BB⁻¹ in its (A, B) block.
Then LKLᵀ is block diagonal, with blocks K/B and K_BB. Inverting, K⁻¹ = Lᵀ diag((K/B)⁻¹, K_BB⁻¹) L,
whose (A, A) block is (K/B)⁻¹. So Σ_AA = (K/B)⁻¹, and with K and Σ exchanged, Σ/B = K_AA⁻¹.

The inverse of a submatrix of a submatrix does not depend on the steps taken, so neither does a
Schur complement: eliminating B and then one vertex z is eliminating B ∪ z. That is the pivot
formula. For A = {x, y}, the inverse of the 2 × 2 matrix K/B has −(K/B)_xy / det(K/B) off its
diagonal. Thus scaled to a unit diagonal, K/B and its inverse have opposite entries at (x, y).
Σ is definite too, so all this holds with Σ for K.
""",
    "MINOR": """
The matrix L in the proof of BLOCK has determinant 1, so det K = det(K/B) D(B), which is Schur's
identity. Since Σ_AA is the inverse of K/B, det Σ_AA = D(B) / det K, which is Jacobi's. Both hold
for any definite matrix, and so for submatrices and Schur complements of K and Σ.
""",
    "SCALE": """
For a diagonal Δ, (ΔMΔ)_SS = Δ_SS M_SS Δ_SS, so a minor on S gains the product of δ_v² over S, and
an entry gains δ_u δ_v. The inverse is Δ⁻¹M⁻¹Δ⁻¹, so by BLOCK a Schur complement is scaled as M is.
Along a path each inner vertex meets two edges and each end meets one, so the product of the entries
gains δ_x δ_y times the product of δ_v² over the inner vertices.
""",
    "KOT": """
For v outside S, g(v | S) = D(S ∪ v) / D(S) is the entry of K/S at v. It is the least value of zᵀKz
over vectors with z_v = 1 that vanish off S ∪ v, so it cannot grow when S grows. Now add the
vertices of A − B one at a time, both to A ∩ B and to B. The factors g that this gives for
D(A) / D(A ∩ B) are each at least those for D(A ∪ B) / D(B).
""",
    "HAD": """
For R disjoint from S, D(S ∪ R) / D(S) is the product over v in R of g(v | S ∪ the vertices of R
before v). By the proof of KOT each factor is at most g(v | S) and at least g(v | S ∪ R − v). The
first bound is Hadamard's inequality for a Schur complement of K, and by MINOR the second is the
same for one of Σ.
""",
    "TWO": """
A symmetric 2 × 2 matrix with a unit diagonal and ρ off it has determinant 1 − ρ².
""",
    "EDGE": """
By TWO and POS each factor is less than 1 in size, and a path has at least one edge.
""",
    "JW": """
For x ≠ y, Σ_xy det K is the cofactor of K at (y, x): the determinant of K with row y replaced by
the unit vector at x. In its Leibniz expansion only permutations that send y to x count. The cycle
through y of such a permutation is a path from x to y, closed by that step. If the path has the
vertex set P, the cycle has the sign (−1)^(|P|+1) and contributes the product of the entries of K
along the path, which is zero unless it is a path of the graph. The permutations of the other
vertices add up to D(V − P). Dividing by det K gives the sum of the weights (2).

Nothing was used but that K is invertible and vanishes off the graph. So the theorem holds for K_AA
on the subgraph induced by A, and for scalings; it does not hold for marginals.
""",
    "PATH": """
The paths of the subgraph induced by A are those paths that stay in A. A path without a chord
induces a subgraph that is that path alone, so no other joins its ends there. A chord is a short
cut, which gives a second path. Hence an edge is chordless, and so is a path that is the only one
between its ends. Two different paths between the same ends contain a cycle, so a tree, being
connected, has exactly one.
""",
    "ZERO": """
Let C separate A from B, and let T avoid all three. In the subgraph induced by A ∪ B ∪ T no path
joins A to B, so T splits into T₁, which A reaches, and T₂, and K has no entry between A ∪ T₁ and
B ∪ T₂. Both D(A ∪ B ∪ T) D(T) and D(A ∪ T) D(B ∪ T) then equal D(A ∪ T₁) D(B ∪ T₂) D(T₁) D(T₂).
If C separates A from B, it also separates their subsets, and so does any larger set.
""",
    "EQ": """
Let M be definite. By MINOR, det M_(A∪B) / (det M_AA det M_BB) = det(I − XXᵀ), where
X = M_AA^(−1/2) M_AB M_BB^(−1/2). The eigenvalues of XXᵀ lie in [0, 1), so this is 1 exactly when
X = 0, that is, when M_AB = 0. Splitting off one vertex at a time, det M is the product of its
diagonal exactly when every step is an equality, that is, when M is diagonal.
""",
    "MTP2": """
Under MTP2 no entry of K off the diagonal is positive, and the same holds for K_AA. By POS every
weight (2) of K_AA is then at least 0, and by JW so is every entry of its inverse. Under signed MTP2
this applies to SKS for a diagonal matrix S of signs, so by SCALE a correlation of x and y is zero
or has the sign s_x s_y. In a product of covariances around a cycle each sign occurs twice.
""",
    "ENTRIES": """
These are the definitions of `uncorrelated`, `diagonal` and `mtp2`. A scaling is invertible, so no δ
is zero.
""",
    "SUMS": """
The first is ΣK = I, entry by entry. The second is the entry at (x, y) of
Σ/B = Σ − Σ_·B Σ_BB⁻¹ Σ_B·, which defines the Schur complement.
""",
    "MEANS": """
If one of the numbers is 0, so is their product. Otherwise let m be their mean. As t ≤ exp(t − 1)
for every t, the product of the δ_v / m is at most the exponential of the sum of the δ_v / m − 1,
which is exp(0) = 1.
""",
    "COPY": """
Let X have the covariance Σ, and let A and C be disjoint. Write X_A = M X_C + ε, where ε is
uncorrelated with X_C and has the definite covariance (Σ/C)_AA. Take ε′ with that covariance and
uncorrelated with all of X, and add the variables X_S = M X_C + ε′. The pair (X, X_S) is an
invertible linear image of (X, ε′), so its covariance is definite, and its block on X is still Σ.
Given X_C, what is left of X_S is ε′, which is uncorrelated with the rest of X. And (X_S, X_C) has
the same covariance as (X_A, X_C), so det Σ_(S∪T) = det Σ_(A∪T) for every T within C.

This speaks of a larger model, so it is no statement of the language, and has no claim.
""",
    "MARKOV": """
The density of a model is the product, over the components, of the density of each given its
parents. W = An(A ∪ B ∪ C) is made of whole components and holds their parents, so integrating out
the others, from the last to the first, leaves the product over the components in W. In one factor,
two variables meet only if a line or an arrow joins them, or both are parents of the component. So
the inverse of Σ_WW vanishes off H(A ∪ B ∪ C). There C separates A from B, and by ZERO, MINOR and EQ
the block of Σ/C between A and B is zero.
""",
    "SEPARATION": """
*Weak union.* H(D ∪ E ∪ F) is a subgraph of H(A ∪ B ∪ C), and what avoids F avoids C.

*Intersection.* All three separations are in one graph H. A path in it from A to B ∪ D that avoids C
can be stopped at its first vertex in B ∪ D, and then it contradicts one of the hypotheses.

*Contraction.* Stop such a path in the same way. By the second hypothesis it ends in B, so by the
first it does not lie in H(A ∪ B ∪ C). Its first edge that does not leads to a vertex outside
An(A ∪ B ∪ C), or joins two parents of a component outside that set. From there lines and arrows
lead forwards to D without meeting An(A ∪ B ∪ C). So a path from A to D avoids B ∪ C, against the
second hypothesis.

For the rest we use walks. A *section* of a walk is a longest stretch of lines, which may be one
vertex. It is a *collider* if arrows point into it at both ends. A walk is *open* if its colliders
meet C and its other sections do not. Then C separates A from B just when no open walk joins them:

- From each vertex of an open walk, the walk leads forwards to a collider or to an end, so it lies
  in An(A ∪ B ∪ C). Replacing each collider by the line between its two parents gives a walk in H
  that avoids C.
- Conversely, in a path of H that avoids C, replace each line between parents by a collider in their
  component. Each collider lies in An(A), An(B) or An(C). If some outside An(C) lie in An(A), let
  the walk come from A to the last of them, backwards along lines and arrows; that avoids C. If some
  later ones lie outside An(C), leave the first of them forwards to B. To each collider that is left
  and misses C, add a detour forwards to the nearest vertex of C and back. The walk is now open.

*Pairs.* Whether a walk is open depends on C alone, and it joins one vertex of A to one of B.

*Weak transitivity.* Suppose that open walks lead from A to z and from B to z. Stop each where it
first meets z outside a collider, and join them. If the section at the joint is no collider, the
whole is open given C. If it is one, the whole is open given C ∪ z.

An edge between two vertices outside C is an open walk. No graph has an edge from a vertex to
itself.
""",
    "CUT": """
Without arrows, H is the union of some connected parts of the graph, so C separates A from B just
when every path between them meets C. That gives the first rule, strong union, and with C empty the
meaning of `connected`. If paths that avoid C led from z both to A and to B, they would join A to B,
which proves transitivity. The neighbours of A are by definition the vertices outside A that are
adjacent to it, so a path that leaves A does so through one of them.
""",
    "SUBPATH": """
A path visits no vertex twice, so an inner vertex z cuts it into two parts that share only z, and
the vertex before y starts a part that is one edge. A chord of a part is a chord of the whole. A
path that joins the two parts within P − z has an edge from one to the other, which is a chord. If a
path is the only one between its ends, none avoids its inner vertices. A weight is, up to sign, a
quotient of minors times the product of K along the path, and by POS only that product can vanish.

An edge is a path, and a path with no inner vertex is an edge.
A path that avoids C is one of the paths in the sum over those that do, and no term is negative.
""",
    "DISTANCE": """
The first two are the definition, as a path has one vertex more than it has edges. Shortest paths
from x to z and from z to y make a walk from x to y, and leaving out its cycles gives a path that is
no longer.
""",
    "TREE": """
A tree is connected by definition. Give one vertex the sign +, and move outwards: each other vertex
v is reached by one edge u–v, and takes a sign with s_u s_v K_uv ≤ 0. These are all the edges, so
the model is signed MTP2. For the median, let v be the first vertex of the path from z to x that
lies on the path from x to y. Each of the three paths between x, y and z passes through v, and by
PATH there are no others.
""",
    "FAMILY": """
The parents, children and neighbours of a set are the vertices outside it with an arrow into it, an
arrow from it, or a line to it. Its ancestors are An, and its descendants are the vertices that it
is an ancestor of. The first five claims restate this, given that one walk may follow another. A
parent of x that descended from x, or a child that was its ancestor, would close a forbidden cycle.

For the last vertex, take v in the last component that meets A. Its children lie in later
components. So do its descendants, but for those in its own component, which are its ancestors as
well.

For the local Markov property, the three sets make up W = An(A ∪ x). As x has no child in W, it is
a parent of no component there, and in H(W) it is joined only to its parents and its neighbours.
""",
    "DAG": """
A directed path between two different vertices has a first arrow and a last one. A DAG has no lines
and no directed cycle. The vertices that do not descend from x make up, with x, a set that holds its
ancestors and no child of x, so the local Markov property of FAMILY applies to it.

The rest follows from the walks of SEPARATION. Given nothing, a walk is open just when it has no
collider, that is, when it runs down from one vertex to both of its ends. Given all other vertices,
H is the moral graph of the whole DAG, and only an edge of it can join x and y. If z has a
descendant in C, its parents are joined in H. A directed path from x to y has no collider, so if C
separates them it meets C, at a descendant of x and an ancestor of y.
""",
    "EFFECT": """
A model of a DAG is X_y = Σ_x b_xy X_x + ε_y with uncorrelated errors, where the coefficient b_xy is
zero unless x is a parent of y. Each ε_y is uncorrelated with all that does not descend from y, so
the b_xy are the slopes of the regression of y on its parents. The effect of x on y is the sum, over
the directed paths from x to y, of the products of their coefficients; grouping the paths by their
first or their last arrow gives the two sums. No vertex is its own parent, and the only directed
path from a vertex to itself has no arrow, and so the product 1.

Solving the equations shows that the effect of x on y is the coefficient of ε_x in X_y. What is left
of X_x given its parents is ε_x, so the slope of y on x given them is cov(X_y, ε_x) / var(ε_x),
which is that effect. On a parent of x the effect is zero.

The trek rule follows by induction along the order of the vertices. For x = y the only trek is that
vertex, with its variance as weight. If x is later than y, then Σ_xy = Σ_p b_px Σ_py over the
parents p of x. Each trek from x to y starts with an arrow from one such p, and goes on as a trek
from p to y, on which x cannot lie.
""",
}
