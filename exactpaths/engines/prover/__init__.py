"""The prover for every size. It only proposes certificates; the kernel decides."""

from exactpaths.engines.prover.proving import Attempt, attempt_proof, is_lemma

__all__ = ["Attempt", "attempt_proof", "is_lemma"]
