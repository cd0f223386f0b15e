"""Apertium's lexical selection rules."""

from rules.exports.lrx.writer import FORMAT

__all__ = ["FORMAT"]
