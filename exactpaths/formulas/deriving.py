"""From a graph and a term to a formula."""

from __future__ import annotations

import sympy

from exactpaths.errors import Error, quoted
from exactpaths.formulas.families.result import FormulaInN
from exactpaths.formulas.formula import Formula, NamedFormula
from exactpaths.formulas.setting import FormulaSetting
from exactpaths.formulas.shown import Subject
from exactpaths.graphs import as_graph
from exactpaths.graphs.families import GraphFamily, named_family
from exactpaths.language import parse_term
from exactpaths.weights import Model
from exactpaths.weights.base import scope_of


def derive(
    graph: object, term: str, entries: object = None, minors: bool = False
) -> Formula | FormulaInN | NamedFormula:
    """A term of the statement language as a formula, on one graph or for every size of a family.

    Parameters
    ----------
    graph
        A graph, such as `"cycle:5"` or `"a--b, b->c"`; a symbolic model; or a family with a
        letter for its size, such as `"cycle:n"`, `"grid:2xn"` or `"bipartite:mxn"`.
    term
        A number, written with actual vertices. In a family these may be such as `k` or `n - 1`.
    entries
        As for `Model.symbolic`, or `"classes"` for one symbol on each class of a family's edges.
        The default is `"generic"`, or for every size `"equal"`. A graph with arrows has path
        coefficients and variances.
    minors
        Whether to name the minors of K instead of multiplying them out.

    Returns
    -------
    A `Formula`; for every size a `FormulaInN`; with `minors` a `NamedFormula`.

    Examples
    --------
    >>> ep.derive("path:3", "corr(Sigma)[0, 2]", "equal")
    r**2/((1 - r)*(1 + r))
    >>> ep.derive("path:n", "corr(Sigma)[0, n - 1]").closed_form
    t**(n - 1)*(1 - t**2)/(1 - t**(2*n))
    """
    if not isinstance(term, str):
        raise Error(f"A term is text, such as 'Sigma[0, 1]', and not {quoted(term)}.")
    written = " ".join(term.split())
    family = named_family(graph) if isinstance(graph, str) else None
    kind = entries if isinstance(entries, str) else None
    if family and family.letters:
        if entries is not None and kind not in ("equal", "classes"):
            raise Error("A formula in n needs equal entries, or classes; or give n a value.")
        if minors:
            raise Error("A formula in n names its minors already, as recurrences.")
        return FormulaInN(family, Subject(written, str(graph), kind or "equal"))
    if isinstance(graph, Model):
        if entries is not None:
            raise Error("A model has its entries already; leave them out.")
        setting = FormulaSetting.of_model(graph)
    else:
        given = _by_class(family, graph) if kind == "classes" else entries
        setting = FormulaSetting.of_graph(as_graph(graph), given, family.sizes if family else {})
    parsed = parse_term(term, setting.graph_class)
    if isinstance(graph, Model) or (kind is None and entries is not None):
        kind = "given"
    elif setting.graph.arrows:
        kind = "arrows"
    named = graph if isinstance(graph, str) and family else str(setting.graph)
    condition = scope_of(setting.model, None).condition.strip()
    subject = Subject(written, named, kind or "generic", condition)
    return (NamedFormula if minors else Formula)(setting, parsed, subject)


def _by_class(family: GraphFamily | None, graph: object) -> dict[tuple[int, int], object]:
    if family is None:
        raise Error(f"Only a family such as wheel:6 has classes of edges, not {quoted(graph)}.")
    return {(u, v): -sympy.Symbol(symbol) for u, v, symbol in family.edges(family.lengths({}))}
