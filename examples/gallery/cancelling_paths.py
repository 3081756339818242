"""Two paths that cancel exactly: x and y are connected, yet independent for all a and b."""

import sympy

import exactpaths as ep

a, b = sympy.symbols("a b")
entries = {("x", "u"): -a, ("u", "y"): -b, ("x", "v"): -b, ("v", "y"): a}
square = ep.Model.symbolic("x--u--y, x--v--y", entries)

terms = square.decompose("x", "y")
print(terms)
assert terms.total == 0 and all(term.weight != 0 for term in terms)

print("Given u, one path is left:", square.given(["u"]).covariance("x", "y"))
print("\nAt a = 0.5 and b = 0.3:")
print(square.subs({a: "0.5", b: "0.3"}).decompose("x", "y"))
