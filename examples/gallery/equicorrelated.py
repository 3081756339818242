"""The equicorrelated model: all correlations are equal, and so are all partial correlations."""

import sympy

import exactpaths as ep

rho = sympy.Symbol("rho")
model = ep.Model.from_covariance(sympy.Matrix(4, 4, lambda u, v: 1 if u == v else rho))
print("Definite for", model.definite_region())
print("Partial correlation:", model.partial_correlation(0, 1))
print(model.decompose(0, 1))

print("\nThe other way round, for every n:")
correlation = ep.derive("complete:n", "corr(Sigma)[0, 1]")
print(correlation)
assert sympy.cancel(correlation.subs({"n": 4, "r": model.partial_correlation(0, 1)})) == rho
