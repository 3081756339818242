"""Proofs by steps, each of which adds a true condition to those known, until two contradict."""
