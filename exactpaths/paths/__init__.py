"""Algorithms on the paths of a matrix and its graph: listing, the strongest, betweenness."""
