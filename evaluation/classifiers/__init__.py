"""Dedicated word-sense classifiers, after Carpuat and Wu (2005)."""
