"""What the catalogue holds: statements, and computations for what no statement can say."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from exactpaths.engines.outcome import Finding, Verdict
from exactpaths.errors import Limit
from exactpaths.graphs import Graph
from exactpaths.kernel.axioms import AXIOM_OF, AXIOMS
from exactpaths.language import Statement, parse

_parse = lru_cache(1024)(parse)


@dataclass(frozen=True)
class Effort:
    seed: int = 0
    max_vertices: int | None = None
    """The size to exhaust graphs up to; None leaves each claim its default."""
    seconds: float | None = None
    """For each claim."""


@dataclass(frozen=True)
class Claim:
    """A statement of the language. With `exists`, it says that some instance satisfies it."""

    id: str
    place: str
    statement: str
    where: str | None = None
    expected: Verdict | None = Verdict.PROVED
    """None accepts whatever is neither refuted nor untested. A better verdict always passes."""
    exists: bool = False
    note: str = ""
    on: str = "undirected"
    let: tuple[str, ...] = ()
    using: tuple[str, ...] = ()
    """The ids of claims that its proof may cite."""
    max_vertices: int | None = None
    """The size to exhaust graphs up to, where the engines' own default would take too long."""

    @staticmethod
    def axiom(id: str, place: str, expected: Verdict, note: str = "") -> "Claim":
        """One of the kernel's axioms, which the other engines check."""
        name = AXIOM_OF[id]
        axiom, note = AXIOMS[name], f"The axiom {name}. {note}".strip()
        return Claim(id, place, *axiom.claims[id], expected, note=note, on=axiom.on)

    def parsed(self) -> Statement:
        """What the engines are given: for a claim of existence, its denial."""
        statement = f"not ({self.statement})" if self.exists else self.statement
        return _parse(statement, self.where, self.on, self.let)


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
    largest: Limit | None = None
    """On the size that it can exhaust graphs up to."""
