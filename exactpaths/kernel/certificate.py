"""Certificates: plain data that say why a statement is true or false."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from exactpaths.kernel.axioms import axiom_stated
from exactpaths.kernel.counterexample import check_counterexample
from exactpaths.kernel.forms import Unsupported
from exactpaths.kernel.proof import Leaf, check_proof
from exactpaths.kernel.rules import Rejected, require
from exactpaths.language import Instance, Statement, parse

FORMAT = "exactpaths-certificate/1"


@dataclass(frozen=True)
class Checked:
    """What the kernel accepted: a counterexample, or else the leaves of a proof."""

    statement: Statement
    counterexample: Instance | None = None
    leaves: tuple[Leaf, ...] = ()
    axioms: tuple[str, ...] = ()


def certificate(statement: Statement, **evidence: Any) -> dict[str, Any]:
    """Wrap a `proof` or a `counterexample`. This vouches for nothing; `check` does."""
    typed = {"statement": statement.text, "where": statement.where}
    return {"format": FORMAT, **typed, "digest": _digest(statement), **evidence}


def check(data: Any) -> Checked:
    """Accept a certificate, or raise `Rejected` with the reason."""
    try:
        require(data["format"] == FORMAT, f"its format is not {FORMAT}")
        statement = parse(data["statement"], data["where"])
        # Soundness does not rest on this; it shows an edit even where the evidence would still do.
        require(data["digest"] == _digest(statement), "its statement was edited")
        require(("proof" in data) != ("counterexample" in data), "it needs one kind of evidence")
        if "counterexample" in data:
            return Checked(statement, check_counterexample(statement, data["counterexample"]))
        require(not axiom_stated(statement), "an axiom is never proved from itself")
        leaves, axioms = check_proof(statement, data["proof"])
        return Checked(statement, None, tuple(leaves), tuple(sorted(axioms)))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, Unsupported):
        raise Rejected("The certificate is rejected: it is malformed.") from None


def _digest(statement: Statement) -> str:
    return hashlib.sha256(json.dumps([statement.text, statement.where]).encode()).hexdigest()[:16]
