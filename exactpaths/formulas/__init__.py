"""Closed forms of terms: on one graph, or on a family of graphs for every n."""

from exactpaths.formulas.deriving import derive
from exactpaths.formulas.formula import Formula, NamedFormula, WithRegion
from exactpaths.formulas.report import FormulaInN

__all__ = ["Formula", "FormulaInN", "NamedFormula", "WithRegion", "derive"]
