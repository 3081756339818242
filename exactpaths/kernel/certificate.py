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
from exactpaths.language.instance import Instance
from exactpaths.language.parser import parse
from exactpaths.language.syntax import Statement

FORMAT, FORMAT_1 = "exactpaths-certificate/2", "exactpaths-certificate/1"
_WITHOUT_RULES = {"neighbours", "connected", "distance", "subsets", "graph_edges"}


@dataclass(frozen=True)
class Checked:
    """What the kernel accepted: a counterexample, or else the leaves of a proof."""

    statement: Statement
    counterexample: Instance | None = None
    leaves: tuple[Leaf, ...] = ()
    axioms: tuple[str, ...] = ()


def certificate(statement: Statement, **evidence: Any) -> dict[str, Any]:
    """Wrap a `proof` or a `counterexample`. This vouches for nothing; `check` does."""
    typed: dict[str, Any] = {"statement": statement.text, "where": statement.where}
    typed |= {"on": statement.on, "let": list(statement.let)}
    return {"format": FORMAT, **typed, "digest": _digest(list(typed.values())), **evidence}


def has_rules_for(statement: Statement) -> bool:
    """Whether the kernel's rules cover the statement's class of graphs and all its words."""
    return statement.on == "undirected" and not any(
        term.op in _WITHOUT_RULES for term in statement.walk()
    )


def check(data: Any) -> Checked:
    """Accept a certificate, or raise `Rejected` with the reason."""
    try:
        require(data["format"] in (FORMAT, FORMAT_1), f"its format is not {FORMAT}")
        typed = [data["statement"], data["where"]]
        typed += [data["on"], data["let"]] if data["format"] == FORMAT else []
        statement = parse(*typed)
        # Soundness does not rest on this; it shows an edit even where the evidence would still do.
        require(data["digest"] == _digest(typed), "its statement was edited")
        require(("proof" in data) != ("counterexample" in data), "it needs one kind of evidence")
        if "counterexample" in data:
            return Checked(statement, check_counterexample(statement, data["counterexample"]))
        require(not axiom_stated(statement), "an axiom is never proved from itself")
        require(has_rules_for(statement), "no rule covers its kind of graph or one of its words")
        leaves, axioms = check_proof(statement, data["proof"])
        return Checked(statement, None, tuple(leaves), tuple(sorted(axioms)))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, Unsupported):
        raise Rejected("The certificate is rejected: it is malformed.") from None


def _digest(typed: list[Any]) -> str:
    return hashlib.sha256(json.dumps(typed).encode()).hexdigest()[:16]
