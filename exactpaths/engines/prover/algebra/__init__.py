"""Finds the polynomial identities by which facts about numbers contradict each other."""
