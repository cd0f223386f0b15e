"""Copies a whole site to one archive and back, on either database."""
