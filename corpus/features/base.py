"""What a feature is: a named reading of a target's surroundings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from corpus.tokens import Tokens


@dataclass(frozen=True, kw_only=True)
class Feature(ABC):
    name: str
    #: The feature as the subject of "… is “back”", such as "the next word".
    phrase: str
    #: The knowledge source that reports count it under.
    source: str
    #: What a sentence must have for the feature to be known.
    needs: Literal["tokens", "tags", "parse", "wordnet"] = "tokens"
    #: Whether an instance has a set of values, rather than one.
    many: bool = False

    @property
    def gives_tags(self) -> bool:
        """Whether its values are part-of-speech tags, or runs of them."""
        return False

    @abstractmethod
    def read(self, tokens: Tokens, target: int) -> Sequence[str] | None:
        """One instance's distinct values, or None when unknown. Only a `many` feature may give none or several."""

    @abstractmethod
    def locate(self, tokens: Tokens, target: int, values: Collection[str] | None = None) -> Sequence[int]:
        """Positions of the tokens that give one of `values`, or any value, for highlighting."""

    def outside(self, tokens: Tokens, values: Collection[str]) -> Sequence[str]:
        """Those of `values` that it finds beyond the sentence, where there is no token to highlight."""
        return ()


@dataclass(frozen=True, kw_only=True)
class TokenFeature(Feature):
    """One column's entry at the one token that `find` picks."""

    find: Callable[[Tokens, int], int | None]
    column: Literal["form_values", "lemma_values", "tag_values", "relation_values"] = "lemma_values"

    @property
    def gives_tags(self) -> bool:
        return self.column == "tag_values"

    def read(self, tokens: Tokens, target: int) -> Sequence[str] | None:
        position = self.find(tokens, target)
        if position is None:
            return None
        value = tokens.tag_value(position) if self.column == "tag_values" else getattr(tokens, self.column)[position]
        return (value,) if value else None

    def locate(self, tokens: Tokens, target: int, values: Collection[str] | None = None) -> Sequence[int]:
        position = self.find(tokens, target)
        if position is None or (values is not None and getattr(tokens, self.column)[position] not in values):
            return ()
        return (position,)
