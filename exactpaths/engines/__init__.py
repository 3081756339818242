"""Ways to settle one statement: search, polynomial identity and the prover."""
