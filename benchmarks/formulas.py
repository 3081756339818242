"""Closed forms, against SymPy's fastest route to a symbolic inverse."""

import time
from collections.abc import Iterator

import sympy
from sympy.core.cache import clear_cache
from sympy.polys.matrices import DomainMatrix

import exactpaths as ep
from benchmarks.harness import Figure, peak_memory, seconds, speedup

TERM = "Sigma[0, 1]"
K9_TERMS = 152_531
FIRST_ASKED = [
    ("path:n", "corr(Sigma)[0, n - 1]"),
    ("cycle:n", "Sigma[0, k]"),
    ("wheel:n", "Sigma[0, 1]"),
    ("grid:2xn", "det(K)"),
    ("band:n:2", "Sigma[0, 0]"),
    ("bipartite:mxn", "IF({0})"),
    ("u->x, u->y, z->x, x->y", "slope(y, x, z) - effect(x, y)"),
]


def derived(graph: str, entries: str) -> sympy.Expr:
    clear_cache()
    return ep.derive(graph, TERM, entries).expression


def printed(graph: str, term: str) -> str:
    clear_cache()
    return str(ep.derive(graph, term))


def by_adjugate(size: int) -> sympy.Expr:
    clear_cache()
    K = sympy.Matrix(size, size, lambda u, v: sympy.Symbol(f"k_{min(u, v)}_{max(u, v)}"))
    adjugate, det = DomainMatrix.from_Matrix(K).adj_det()
    return adjugate[0, 1].element.as_expr() / det.as_expr()


def generic_k7() -> Figure:
    ours, theirs = (f.as_numer_denom() for f in (derived("complete:7", "generic"), by_adjugate(7)))
    assert [part.expand() for part in ours] == list(theirs)
    return speedup(
        f"`{TERM}` on generic K7 as a SymPy expression, against `DomainMatrix.adj_det`",
        lambda: derived("complete:7", "generic"),
        lambda: by_adjugate(7),
        at_least=4,
        clock=time.process_time,
    )


def generic_k9() -> Figure:
    job = f'Peak memory of `derive complete:9 "{TERM}"`'
    figure, formula = peak_memory(job, 1000, "-m", "exactpaths", "derive", "complete:9", TERM)
    below = formula.partition("/")[2]
    assert below.count(" + ") + below.count(" - ") + 1 == K9_TERMS
    return figure


def figures() -> Iterator[Figure]:
    yield generic_k9()
    yield generic_k7()
    for graph, term in FIRST_ASKED:
        taken = seconds(lambda graph=graph, term=term: printed(graph, term), time.process_time)
        yield Figure(f"`{term}` on `{graph}`, derived and printed", taken, "s", at_most=3)
    for graph in ("cycle:30", "grid:5x5", "cycle:n"):
        taken = seconds(lambda graph=graph: derived(graph, "equal"), time.process_time)
        yield Figure(f"`{TERM}` on `{graph}` with equal entries", taken, "s", at_most=1)
