"""Word alignment of parallel text, and sense tags from it. Importing this package loads numba."""

from corpus.alignment.bitext import Bitext
from corpus.alignment.senses import Occurrence, Translation, translate
from corpus.alignment.tagging import Tag, tag_senses

__all__ = ["Bitext", "Occurrence", "Tag", "Translation", "tag_senses", "translate"]
