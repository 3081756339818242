"""Best-first search for the paths of the largest inflated weight; see docs/algorithms.md.

Doubles only give upper bounds, as logarithms. Exact weights decide the ranking.
"""
