"""The cycle: two paths join any two vertices, and the long one fades as the cycle grows."""

import exactpaths as ep

five = ep.derive("cycle:5", "corr(Sigma)[0, 2]", "equal")
print(five.by_paths())
print("K is definite for", five.region)
print("Series:", five.series(5))
print("LaTeX:", five.latex)

every = ep.derive("cycle:n", "corr(Sigma)[0, 2]")
print(f"\n{every}")

r = {"r": "0.4"}
assert every.subs({"n": 5, **r}) == five.subs(r) == five.model.subs(r).correlation(0, 2)
for n in (5, 10, 20):
    print(f"At r = 0.4 and n = {n}:", every.subs({"n": n, **r}).evalf(6))
