"""Regressions and effects in DAGs."""

LEMMAS = ()
