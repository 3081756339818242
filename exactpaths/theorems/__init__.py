"""The catalogue: one module for each section of a source."""

from exactpaths.theorems import axioms, bayesian_networks, chain_graphs, classical, path_weights
from exactpaths.theorems.claim import Claim, Computation, Effort

__all__ = ["CATALOGUE", "SOURCES", "Claim", "Computation", "Effort"]

# Each module's docstring introduces its page of derivations.
SOURCES = {
    "path-weights": path_weights,
    "axioms": axioms,
    "classical": classical,
    "chain-graphs": chain_graphs,
    "bayesian-networks": bayesian_networks,
}
CATALOGUE: dict[str, Claim | Computation] = {
    claim.id: claim for source in SOURCES.values() for claim in source.CLAIMS
}
