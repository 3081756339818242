"""Section 6.3: upper and lower bounds."""

from exactpaths.engines.outcome import Verdict
from exactpaths.theorems.claim import Claim
from exactpaths.theorems.path_weights import finite_checks


def _bound(y: str) -> str:
    """The right side of (27), for paths from x. A residual variance is 1 / K[v, v]."""
    return f"det(inflated(Sigma)) * sqrt(delta[x]**2 / K[x, x] * delta[{y}]**2 / K[{y}, {y}])"


BOUND = _bound("y")

CLAIMS = (
    Claim(
        "weights-exceed-one",
        "Section 6.3",
        "abs(weight(pi, inflated(Sigma))) > 1 and abs(weight(pi, corr(Sigma))) > 1",
        exists=True,
    ),
    Claim("phi-bound", "Section 6.3", "abs(phi(pi)) < 1", note="Printed as a weak inequality."),
    Claim(
        "chordless-phi-bound",
        "not in the paper",
        "abs(phi(pi)) < 2**(2 - size(P))",
        where="chordless(pi)",
        note="A sharper bound, by induction along the path.",
    ),
    Claim("weight-bound", "Proposition 6.4, (27)", f"abs(weight(pi, scaled(Sigma))) <= {BOUND}"),
    Claim(
        "weight-over-bound",
        "Proposition 6.4",
        f"weight(pi, scaled(Sigma)) / ({BOUND}) == phi(pi)",
        expected=Verdict.REFUTED,
        note="The proof takes the root of a squared product of deltas, which loses its sign.",
    ),
    Claim(
        "weight-over-bound-corrected",
        "Proposition 6.4",
        f"weight(pi, scaled(Sigma)) / ({BOUND}) == sign(delta[x] * delta[y]) * phi(pi)",
    ),
    Claim(
        "bound-attained",
        "after Proposition 6.4",
        f"abs(weight(pi, scaled(Sigma))) == {BOUND}",
        expected=Verdict.REFUTED,
        exists=True,
        note="It would take partial correlations of ±1, which no definite matrix has.",
    ),
    Claim(
        "bound-attained-corrected",
        "after Proposition 6.4",
        f"abs(weight(pi, scaled(Sigma))) < {BOUND}",
    ),
    finite_checks.BOUND_SHARP,
    Claim(
        "off-path-minor-one-iff",
        "after Proposition 6.4",
        "iff(det(corr(K)[~P]) == 1, diagonal(K[~P]))",
    ),
    Claim(
        "off-path-no-edges",
        "after Proposition 6.4",
        "not adjacent(u, v)",
        where="{u, v} <= ~P and diagonal(K[~P])",
        expected=Verdict.REFUTED,
        note="K may vanish on an edge.",
    ),
    Claim(
        "off-path-no-edges-corrected",
        "after Proposition 6.4",
        "not adjacent(u, v)",
        where="{u, v} <= ~P and diagonal(K[~P]) and implies(adjacent(u, v), K[u, v] != 0)",
    ),
    Claim(
        "same-endpoints-same-bound",
        "after Proposition 6.4",
        f"all(abs(weight(pi, scaled(Sigma))) == {BOUND} * abs(phi(pi)) for pi in paths(x, y))",
        note="A common bound is not a common range: see chordless-phi-bound.",
    ),
    Claim(
        "different-endpoints-different-bound",
        "after Proposition 6.4",
        f"{BOUND} != {_bound('z')}",
        exists=True,
    ),
    Claim(
        "inflated-weight-bound",
        "Corollary 6.5",
        "abs(weight(pi, inflated(Sigma))) < det(inflated(Sigma))",
        note="Printed as a weak inequality.",
    ),
    Claim(
        "inflated-weight-ratio",
        "Corollary 6.5",
        "weight(pi, inflated(Sigma)) / det(inflated(Sigma)) == phi(pi)",
    ),
    finite_checks.VARIATION_INDEPENDENCE,
)
