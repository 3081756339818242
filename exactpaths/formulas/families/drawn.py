"""The members of a family on which a formula in n is drawn."""

from collections.abc import Mapping, Sequence
from itertools import product

import sympy

from exactpaths.errors import Error, Limit, unknown, whole_number
from exactpaths.formulas.curves import Curve, curve
from exactpaths.formulas.families.closed_forms import ClosedForms
from exactpaths.formulas.families.derivation import Derivation
from exactpaths.formulas.families.member import ElasticMember
from exactpaths.formulas.families.ranges import Range
from exactpaths.inputs.symbolic import symbolic_parts
from exactpaths.matrices.symbols import Replacements

CURVES = Limit("number of curves in the picture of a formula", 12)
SIZE = Limit("size in the picture of a formula", 200)

# One value or several for some letters, by name.
Choices = Mapping[str, int | Sequence[int]]


def member_curves(found: Derivation, at: Choices) -> list[Curve]:
    """Each is evaluated anew, since a formula in t may not reach the ends of its region."""
    if len(found.K.names) > 1:
        raise Error("A picture needs a formula in one symbol; use equal entries.")
    family, forms, curves = found.K.family, ClosedForms(found.K, found.coordinates), []
    for letters in _members(found, at):
        Range(found).check(letters)
        SIZE.check(int(max(letters.values())))
        number = ElasticMember(forms, found.term, letters).number(found.term)
        lengths = family.lengths({str(x): int(value) for x, value in letters.items()})
        K, _ = symbolic_parts(family.graph(lengths), "equal")
        label = ", ".join(f"{x} = {value}" for x, value in letters.items())
        curves.append(curve(found.K.names[0], label, number, K, len(forms.variables)))
    return curves


def _members(found: Derivation, at: Choices) -> list[Replacements]:
    small = found.coordinates.at({y: least + 2 for y, least in found.least.items()})
    choices = {str(letter): [int(value)] for letter, value in small.items()}
    for word, values in at.items():
        if str(word) not in choices:
            raise unknown("size or position", str(word), choices)
        listed = values if isinstance(values, Sequence) else [values]
        choices[str(word)] = [whole_number(f"value of {word}", value) for value in listed]

    def member(values: Sequence[int]) -> Replacements:
        return dict(zip(small, map(sympy.Integer, values), strict=True))

    # The last letter is a size.
    if (size := found.K.family.letters[-1]) not in map(str, at):
        *others, _ = (max(values, default=0) for values in choices.values())
        holds = Range(found).holds
        least = next((i for i in range(3, SIZE.most) if holds(member([*others, i]))), SIZE.most)
        choices[size] = [least + step for step in (0, 3, 8, 20)]
    members = list(map(member, product(*choices.values())))
    if not members:
        raise Error("Give each letter at least one value.")
    CURVES.check(len(members))
    return members
