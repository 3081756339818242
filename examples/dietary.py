"""The dietary analysis of Roverato and Castelo, *Path Weights in Concentration Graphs*.

It prints the tables and findings of section 7, and saves three pictures in the current directory.
"""

import exactpaths as ep
from exactpaths.tables import Comparison

models = {sex: ep.read_model(f"diet-{sex}") for sex in ("women", "men")}
ep.plots.save(ep.plots.network(*models.values(), titles=list(models)), "networks.png")

print("Table 1: each edge alone, and within its network")
print(Comparison({sex: model.edges() for sex, model in models.items()}, keys=2))

print("\nSigns")
for sex, model in models.items():
    signs = model.signed_mtp2().signs
    reversed_foods = [food for food, sign in signs.items() if sign != signs["red meat"]]
    print(f"For {sex}, every edge is positive once {' and '.join(reversed_foods)} changes sign.")

print("\nTable 2: the foods that paths run through")
betweenness = {sex: model.betweenness() for sex, model in models.items()}
print(Comparison(betweenness))
ep.plots.save(ep.plots.betweenness(*betweenness.values(), titles=list(models)), "betweenness.png")

for sex, model in models.items():
    print(f"\nPaths of three foods, {sex}")
    print(model.strongest_paths(top=3, min_edges=2, max_edges=2))

print("\nSoup and cooked vegetables")
for sex, model in models.items():
    found = model.decompose("soup", "cooked vegetables")
    route, share = " – ".join(found[0].path), found[0].share
    print(f"For {sex}, {route} carries {share:.1%}, and {len(found) - 1} other paths the rest.")
found = models["women"].decompose("soup", "cooked vegetables")
print(found)
ep.plots.save(ep.plots.paths(found), "paths.png")
