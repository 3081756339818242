"""From a graph and a term to a formula."""

import re
from typing import Any

from exactpaths.errors import Error, unknown
from exactpaths.formulas.families import FAMILIES
from exactpaths.formulas.formula import Formula, NamedFormula
from exactpaths.formulas.in_n import formula_in_n
from exactpaths.language import parse_term
from exactpaths.weights import Model


def derive(graph: Any, term: str, entries: Any = None, minors: bool = False) -> Any:
    """A term of the statement language, such as `Sigma[0, 2]`, as a formula in the entries of K.

    `graph` and `entries` are as for `Model.symbolic`, or `graph` is a symbolic model. It may also
    be `path:n`, `cycle:n`, `star:n` or `complete:n`, whose entries are equal.

    The result is a `Formula`, a `FormulaInN`, or with `minors` a `NamedFormula`.
    """
    parsed = parse_term(term)
    if family := growing_family(graph):
        if not (entries is None or (isinstance(entries, str) and entries == "equal")):
            raise Error("A formula in n needs equal entries; ask for those, or give n a value.")
        if minors:
            raise Error("A formula in n names its minors already, as recurrences.")
        return formula_in_n(family, parsed)
    if not isinstance(graph, Model):
        graph = Model.symbolic(graph, "generic" if entries is None else entries)
    elif entries is not None:
        raise Error("A model has its entries already; leave them out.")
    return (NamedFormula if minors else Formula)(graph, parsed)


def growing_family(graph: object) -> str | None:
    """The name in `cycle:n` and the like."""
    found = isinstance(graph, str) and re.fullmatch(r"\s*([a-z]+)\s*:\s*n\s*", graph.lower())
    if found and found[1] not in FAMILIES:
        raise unknown("family with formulas in n called", found[1], FAMILIES)
    return found[1] if found else None
