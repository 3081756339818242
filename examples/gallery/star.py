"""The star: two leaves are correlated only through the centre, and the other leaves inflate it."""

import exactpaths as ep

star = ep.Model.symbolic("star:4", "partial")
partial_weight, inflation_factor, _ = star.factors([1, 0, 2])
print("Covariance of two leaves:", star.covariance(1, 2))
print("  partial weight:", partial_weight)
print("  inflation factor:", inflation_factor)
assert partial_weight * inflation_factor == star.covariance(1, 2)

print("K is definite where")
print(star.definite_region())
print()
print(ep.derive("star:n", "IF({0, 1, 2})"))
