"""Graph families, seeded generators of graphs and matrices, and shrinking."""
