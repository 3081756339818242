"""The stationary AR(1) chain: one path joins any two times, and their correlation is a power."""

import sympy

import exactpaths as ep

a, size = sympy.Symbol("a"), 5
# X(t) = a·X(t − 1) + noise of variance 1.
entries = {(v, v + 1): -a for v in range(size - 1)}
entries |= {(v, v): 1 + a**2 for v in range(1, size - 1)}
chain = ep.Model.symbolic(f"path:{size}", entries)

print("K is definite for", chain.definite_region())
print("Variance:", chain.covariance(2, 2))
for lag in range(1, size):
    print(f"Correlation at lag {lag}:", chain.correlation(0, lag))
    assert chain.correlation(0, lag) == a**lag

print(chain.decompose(1, 3))

print("\nWith one partial correlation r on every edge, the ends have a smaller variance:")
print(ep.derive("path:n", "Sigma[0, 0]"))
