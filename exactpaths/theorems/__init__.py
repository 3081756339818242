"""The catalogue: one module for each section of a source."""
