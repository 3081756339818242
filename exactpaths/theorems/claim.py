"""What the catalogue holds: statements, and computations for what no statement can say."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.graphs import Graph


@dataclass(frozen=True)
class Effort:
    seed: int = 0
    max_vertices: int | None = None
    """The size to exhaust graphs up to; None leaves each claim its default."""


@dataclass(frozen=True)
class Claim:
    """A statement of the language. With `exists`, it says that some instance satisfies it."""

    id: str
    place: str
    statement: str
    where: str | None = None
    expected: Verdict = Verdict.PROVED
    exists: bool = False
    note: str = ""


@dataclass(frozen=True)
class Computation:
    """A claim about graphs alone, about whole matrices or about printed tables."""

    id: str
    place: str
    says: str
    settle: Callable[[Effort], Finding]
    expected: Verdict = Verdict.PROVED
    note: str = ""
    on_graph: Callable[[Graph, Random], bool | None] | None = None
    """One random trial on a given undirected graph, for campaigns; None if it does not apply."""
