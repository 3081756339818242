"""Proofs by cases on a Venn diagram, in which every term is a monomial in the minors of K."""

from exactpaths.engines.prover.cases.branching import find_cases

__all__ = ["find_cases"]
