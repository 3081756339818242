"""Decides whether a certificate or a counterexample is valid. Standard library only."""
