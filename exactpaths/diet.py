"""The two dietary intake networks, as built-in examples.

The figures are those of Table 1 in Roverato and Castelo, *Path Weights in Concentration Graphs*,
on the principal intake networks of Iqbal et al. (2016).
"""

from fractions import Fraction

from exactpaths.weights import Model

# Each edge's partial correlation and printed NIPC, in hundredths.
TABLE_1: dict[str, dict[tuple[str, str], tuple[int, int]]] = {
    "diet-women": {
        ("cooked vegetables", "red meat"): (9, 16),
        ("cooked vegetables", "sauce"): (13, 18),
        ("cooked vegetables", "mushrooms"): (18, 23),
        ("cooked vegetables", "cabbage"): (22, 29),
        ("cooked vegetables", "potatoes"): (17, 23),
        ("cooked vegetables", "legumes"): (17, 23),
        ("whole bread", "refined bread"): (-37, -45),
        ("processed meat", "refined bread"): (17, 23),
        ("processed meat", "red meat"): (31, 46),
        ("legumes", "red meat"): (7, 11),
        ("fried potatoes", "red meat"): (6, 9),
        ("poultry", "red meat"): (29, 42),
        ("sauce", "red meat"): (20, 29),
        ("potatoes", "red meat"): (18, 28),
        ("potatoes", "cabbage"): (14, 17),
        ("potatoes", "legumes"): (10, 13),
        ("soup", "legumes"): (20, 23),
    },
    "diet-men": {
        ("cooked vegetables", "red meat"): (11, 19),
        ("cooked vegetables", "sauce"): (15, 21),
        ("cooked vegetables", "mushrooms"): (21, 28),
        ("cooked vegetables", "cabbage"): (29, 39),
        ("cooked vegetables", "potatoes"): (13, 19),
        ("cooked vegetables", "legumes"): (12, 17),
        ("whole bread", "refined bread"): (-34, -40),
        ("processed meat", "refined bread"): (20, 26),
        ("processed meat", "red meat"): (25, 37),
        ("poultry", "red meat"): (28, 39),
        ("sauce", "red meat"): (23, 33),
        ("potatoes", "red meat"): (21, 31),
        ("potatoes", "cabbage"): (15, 19),
        ("soup", "legumes"): (27, 30),
    },
}


def network(name: str) -> Model:
    """The model of "diet-women" or "diet-men"."""
    edges = {frozenset(edge): Fraction(r, 100) for edge, (r, _) in TABLE_1[name].items()}
    foods = list(dict.fromkeys(food for edge in TABLE_1[name] for food in edge))
    R = [[edges.get(frozenset((x, y)), 0) for y in foods] for x in foods]
    return Model.from_partial_correlations(R, names=foods)
