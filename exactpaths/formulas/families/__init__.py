"""Formulas that hold for every size of a family of graphs. docs/formulas.md gives the argument."""
