"""Closed forms of terms: on one graph, or on a family of graphs for every n."""

from exactpaths.formulas.curves import Curve
from exactpaths.formulas.deriving import derive
from exactpaths.formulas.families.named import NamedSequence
from exactpaths.formulas.families.result import FormulaInN
from exactpaths.formulas.formula import Formula, NamedFormula, WithRegion
from exactpaths.weights.region import DefiniteRegion

__all__ = [
    "Curve",
    "DefiniteRegion",
    "Formula",
    "FormulaInN",
    "NamedFormula",
    "NamedSequence",
    "WithRegion",
    "derive",
]
