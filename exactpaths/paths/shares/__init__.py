"""Three ways to find the share of absolute weight that passes through each vertex."""
