"""What the kernel takes for granted. Each axiom is proved in prose in proofs/axioms.md.

The statements here are the axioms as claims of the catalogue, where the other engines check them.
"""

from dataclasses import dataclass
from functools import cache

from exactpaths.language import Statement, Term, parse


@dataclass(frozen=True)
class Axiom:
    says: str
    claims: dict[str, tuple[str, str | None]]
    """The statement and the hypotheses of each claim, by id."""


AXIOMS = {
    "POS": Axiom(
        "principal minors are positive",
        {"axiom-positive-minors": ("min(det(K[A]), det(Sigma[A])) > 0", None)},
    ),
    "BLOCK": Axiom(
        "the inverse of a partitioned matrix",
        {
            "partitioned-inverse": (
                "given(Sigma, ~A) == inv(K[A]) and inv(Sigma[A]) == given(K, ~A)",
                None,
            ),
            "axiom-inverse-of-a-pair": (
                "inv(K[A | {x, y}])[x, y] * det(K[A | {x, y}]) == -given(K, A)[x, y] * det(K[A])",
                None,
            ),
            "axiom-pivot": (
                "given(K, A | {z})[x, y] == given(K, A)[x, y]"
                " - given(K, A)[x, z] * given(K, A)[z, y] / given(K, A)[z, z]",
                None,
            ),
        },
    ),
    "MINOR": Axiom(
        "the determinant identities of Schur and Jacobi",
        {
            "schur-determinant": (
                "det(Sigma[A | B]) == det(given(Sigma, B)[A]) * det(Sigma[B])",
                None,
            ),
            "jacobi-minor": (
                "det(Sigma[B]) == det(K[~B]) / det(K)"
                " and det(given(Sigma, ~A)[B]) == det(K[A - B]) / det(K[A])",
                None,
            ),
        },
    ),
    "SCALE": Axiom(
        "a diagonal scaling multiplies minors and entries by its factors",
        {
            "axiom-scaling": (
                "det(scaled(K)[A]) == det(K[A]) * prod(delta[v]**2 for v in A)"
                " and inv(scaled(K))[x, y] * delta[x] * delta[y] == Sigma[x, y]",
                None,
            )
        },
    ),
    "KOT": Axiom(
        "Koteljanskii's inequality",
        {
            "axiom-koteljanskii": (
                "det(K[A | B]) / det(K[B]) <= det(K[A]) / det(K[A & B])",
                None,
            )
        },
    ),
    "HAD": Axiom(
        "Hadamard's inequality",
        {
            "axiom-hadamard": (
                "det(given(K, B)[A]) <= prod(given(K, B)[v, v] for v in A)"
                " and det(given(Sigma, B)[A]) <= prod(given(Sigma, B)[v, v] for v in A)",
                None,
            )
        },
    ),
    "TWO": Axiom(
        "the determinant of a 2 × 2 correlation matrix",
        {
            "axiom-two-by-two": (
                "det(corr(given(K, A))[{x, y}]) == 1 - corr(given(K, A))[x, y]**2",
                None,
            )
        },
    ),
    "EDGE": Axiom(
        "a product of correlations along a path is less than 1 in size",
        {
            "axiom-edge-product": (
                "prod(corr(given(K, A - {u, v}))[u, v]**2 for u, v in edges(pi)) < 1",
                None,
            )
        },
    ),
    "JW": Axiom(
        "the covariance decomposition of Jones and West",
        {
            "covariance-decomposition-corrected": (
                "Sigma[x, y] == sum(weight(pi) for pi in paths(x, y))",
                None,
            )
        },
    ),
    "PATH": Axiom(
        "chordless and unique paths",
        {
            "chordless-iff-only-path": (
                "iff(chordless(pi), sum(1 for pi in paths(x, y, P)) == 1)",
                None,
            ),
            "edge-is-chordless": ("chordless(pi)", "size(P) == 2"),
            "unique-path-chordless": ("chordless(pi)", "unique(pi)"),
            "axiom-tree-paths": ("sum(1 for pi in paths(x, y)) == 1", "tree(G)"),
        },
    ),
    "ZERO": Axiom(
        "a minor factorises over sets that the graph separates",
        {
            "axiom-separated-minors": (
                "det(K[A | B | C]) * det(K[C]) == det(K[A | C]) * det(K[B | C])",
                "separated(A, B, ~(A | B | C)) and C & (A | B) == {}",
            )
        },
    ),
    "EQ": Axiom(
        "the cases of equality in the inequalities of Fischer and Hadamard",
        {
            "axiom-equality-cases": (
                "iff(uncorrelated(A, B, K), det(K[A | B]) == det(K[A]) * det(K[B]))"
                " and iff(diagonal(K[A]), det(K[A]) == prod(K[v, v] for v in A))",
                None,
            )
        },
    ),
    "MTP2": Axiom(
        "under MTP2 no correlation is negative, whatever is given",
        {"axiom-mtp2-correlations": ("corr(inv(K[A]))[x, y] >= 0", "mtp2(K)")},
    ),
}


def axiom_stated(statement: Statement) -> str | None:
    """The axiom that this very statement is, if any. An axiom is never proved from itself."""
    return _stated().get((statement.conclusion, statement.hypotheses))


@cache
def _stated() -> dict[tuple[Term, tuple[Term, ...]], str]:
    parsed = ((parse(*c), name) for name, axiom in AXIOMS.items() for c in axiom.claims.values())
    return {(each.conclusion, each.hypotheses): name for each, name in parsed}
