"""Closed forms, against SymPy's fastest route to a symbolic inverse."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import sympy
from sympy.core.cache import clear_cache
from sympy.polys.matrices import DomainMatrix

import exactpaths as ep
from benchmarks.harness import Figure, seconds, speedup

TERM = "Sigma[0, 1]"
K9_TERMS = 152_531
WITH_PEAK = """
import atexit, resource, sys
from exactpaths.cli import main
atexit.register(lambda: print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=sys.stderr))
main()
"""


def derived(graph: str, entries: str) -> sympy.Expr:
    clear_cache()
    return ep.derive(graph, TERM, entries).expression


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
    with tempfile.TemporaryDirectory() as folder:
        path, start = Path(folder) / "k9.txt", time.perf_counter()
        with path.open("w") as output:
            command = [sys.executable, "-c", WITH_PEAK, "derive", "complete:9", TERM]
            done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, check=True)
        taken, below = time.perf_counter() - start, path.read_text().partition("/")[2]
    assert below.count(" + ") + below.count(" - ") + 1 == K9_TERMS
    job = f'Peak memory of `derive complete:9 "{TERM}"`'
    return Figure(job, int(done.stderr) / 1024, "MB", at_most=1000, detail=f"{taken:.2g} s in all")


def figures() -> Iterator[Figure]:
    # First, since a child's peak memory starts from its parent's.
    yield generic_k9()
    yield generic_k7()
    for graph in ("cycle:30", "grid:5x5", "cycle:n"):
        taken = seconds(lambda graph=graph: derived(graph, "equal"), time.process_time)
        yield Figure(f"`{TERM}` on `{graph}` with equal entries", taken, "s", at_most=1)
