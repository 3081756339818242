"""Matrices and minors over FLINT's rationals and polynomials."""
