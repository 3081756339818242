"""The prover for every size. It only proposes proofs; the kernel decides."""

from exactpaths.engines.prover.branching import find_proof

__all__ = ["find_proof"]
