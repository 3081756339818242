"""Ways to settle one statement: search, polynomial identity and the prover."""

from exactpaths.engines.settle import assert_proved, prove

__all__ = ["assert_proved", "prove"]
