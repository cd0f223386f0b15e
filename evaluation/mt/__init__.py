"""Scores machine translation as word-sense disambiguation."""
