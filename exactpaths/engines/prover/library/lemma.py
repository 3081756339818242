"""The form of a lemma of the prover's library."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exactpaths.language import Statement, parse

# A step as a certificate holds it.
Written = dict[str, Any]


@dataclass(frozen=True)
class Lemma:
    """A classical result, when the prover should cite it, and a sketch of its own proof.

    `cues` are described in `prover.cues`, and `level` is the effort from which they count.
    The steps of `sketch` are written as in a certificate; the prover fills in the rest.
    """

    id: str
    says: str
    statement: str
    where: str | None = None
    on: str = "undirected"
    cues: Sequence[str] = ()
    level: int = 1
    induction: str | None = None
    sketch: Sequence[Written] = ()
    is_for_any_delta: bool = False
    """Whether any function may stand for `delta`. The kernel checks that the proof allows it."""

    def parsed(self) -> Statement:
        return parse(self.statement, self.where, self.on)


def show(condition: str, *by: Written) -> Written:
    return {"show": condition, "by": list(by)}


def cite(lemma: str, **at: str) -> Written:
    return {"cite": lemma, "at": at}


def induct(**at: str) -> Written:
    return {"induct": at}


def choose(words: str, fact: str) -> Written:
    return {"name": words.split(), "from": fact}


def cut(loop: str, vertex: str | None = None) -> Written:
    return {"cut": loop, "at": vertex}


def add(fact: str, weights: str) -> Written:
    return {"add": fact, "weights": weights}


def sum_of(term: str, vertices: str = "V") -> str:
    """The text of a sum in which v runs over some vertices."""
    return f"sum({term} for v in {vertices})"
