"""A statement that does not mention the graph says the same with K and Sigma exchanged.

The search makes K sparse, small and simple. On the dual statement it does that to Sigma.
"""

from dataclasses import replace

from exactpaths.engines.goals import has_graph
from exactpaths.instances.matrices import inverse, support
from exactpaths.language import Instance, Statement, Term
from exactpaths.language.syntax import name

_EXCHANGED = {name("K"): name("Sigma"), name("Sigma"): name("K")}


def dual(statement: Statement) -> Statement | None:
    """None for a statement that has no dual."""
    if has_graph(statement) or _EXCHANGED.keys().isdisjoint(statement.walk()):
        return None
    conclusion, *hypotheses = map(_exchanged, (statement.conclusion, *statement.hypotheses))
    return replace(statement, conclusion=conclusion, hypotheses=tuple(hypotheses))


def _exchanged(term: Term) -> Term:
    return _EXCHANGED.get(term) or replace(term, args=tuple(map(_exchanged, term.args)))


def inverted(instance: Instance) -> Instance:
    """The matching instance of the dual statement."""
    rows = inverse(instance.parameters)
    return replace(instance, edges=tuple(support(rows)), parameters=rows)


def speaks_of_covariances(statement: Statement) -> bool:
    """Whether it has Sigma outside the words that are as plain in terms of K."""
    plain_in_K = ("IF", "partial", "inflated", "weight")
    return any(name("Sigma") in term.args for term in statement.walk() if term.op not in plain_in_K)
