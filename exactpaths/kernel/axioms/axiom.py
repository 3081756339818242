"""The form of an axiom."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Axiom:
    says: str
    claims: dict[str, tuple[str, str | None]]
    """The statement and the hypotheses of each claim, by id."""
    on: str = "undirected"
