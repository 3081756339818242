"""The axioms of the prover.

No engine can give these for every size, so each is proved here in prose and checked by the other
engines. Throughout, K is symmetric positive definite, Σ is its inverse, D(S) = det K_SS with
D(∅) = 1, and K/B is the Schur complement of B in K.
"""

from exactpaths.engines.outcome import Verdict
from exactpaths.theorems.claim import Claim

# The axioms that the path-weights paper states are among its claims.
CLAIMS = (
    Claim.axiom("axiom-positive-minors", "POS", Verdict.TESTED),
    Claim.axiom("axiom-inverse-of-a-pair", "BLOCK", Verdict.BOUNDED),
    Claim.axiom("axiom-pivot", "BLOCK", Verdict.BOUNDED),
    Claim.axiom("axiom-scaling", "SCALE", Verdict.BOUNDED),
    Claim.axiom("axiom-koteljanskii", "KOT", Verdict.TESTED),
    Claim.axiom("axiom-hadamard", "HAD", Verdict.TESTED),
    Claim.axiom("axiom-two-by-two", "TWO", Verdict.BOUNDED),
    Claim.axiom("axiom-edge-product", "EDGE", Verdict.TESTED),
    Claim.axiom("axiom-tree-paths", "PATH", Verdict.BOUNDED),
    Claim.axiom("axiom-separated-minors", "ZERO", Verdict.BOUNDED),
    Claim.axiom("axiom-equality-cases", "EQ", Verdict.TESTED),
    Claim.axiom("axiom-mtp2-correlations", "MTP2", Verdict.TESTED),
)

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
or has the sign s_x s_y.
""",
}
