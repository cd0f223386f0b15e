"""Tokens, lemmas, tags and parses for any language. Importing this package loads neither spaCy nor simplemma."""

from corpus.tagging.languages import configured_model, language_code, model_installed
from corpus.tagging.tagger import Tagger, get_tagger

__all__ = ["Tagger", "configured_model", "get_tagger", "language_code", "model_installed"]
