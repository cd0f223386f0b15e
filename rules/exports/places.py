"""Where in a sentence each feature looks, as data from which patterns can be written.

A feature that is not here is reported as inexpressible. The tests hold each entry to the feature's own reading.
"""

from typing import Literal, NamedTuple

from corpus.features import FEATURES
from corpus.features.paper import WINDOW
from corpus.features.relational import WindowFeature
from corpus.tagsets import WordClass
from rules.exports.base import Inexpressible

Layer = Literal["lemma", "tag", "form", "relation"]
CONTENT = tuple(word_class for word_class in WordClass if word_class is not WordClass.PREPOSITION)


class Run(NamedTuple):
    """The tokens at these offsets from the target. A value has a part for each, with "_" for the target in a frame."""

    offsets: range
    layer: Layer

    def parts(self, value: str) -> dict[int, str]:
        if len(self.offsets) == 1:
            return {self.offsets[0]: value}
        parts = dict(zip(self.offsets, value.split(" "), strict=False))
        if value.count(" ") + 1 != len(self.offsets) or not all(parts.values()) or parts.pop(0, "_") != "_":
            raise Inexpressible(f"“{value}” cannot be divided among {len(self.offsets)} tokens.")
        return parts


class First(NamedTuple):
    """The lemma of the nearest token of these classes on one side."""

    step: int
    classes: tuple[WordClass, ...]
    layer: Layer = "lemma"


class Content(NamedTuple):
    """The n-th content word on one side, within `WINDOW` tokens."""

    step: int
    nth: int
    layer: Layer


class Window(NamedTuple):
    """The lemmas within so many tokens to each side, or None for as far as the sentence goes."""

    left: int | None
    right: int | None
    layer: Layer = "lemma"


Place = Run | First | Content | Window


def _places() -> dict[str, Place]:
    own = range(1)
    places: dict[str, Place] = {"form": Run(own, "form"), "tag": Run(own, "tag"), "rel": Run(own, "relation")}
    layers: dict[str, Layer] = {"": "lemma", "p": "tag"}
    grams = {"l2": range(-2, 0), "r2": range(1, 3), "l3": range(-3, 0), "r3": range(1, 4), "lr": range(-1, 2)}
    for prefix, layer in layers.items():
        places |= {f"{prefix}gram_{name}": Run(offsets, layer) for name, offsets in grams.items()}
        for side, step in (("l", -1), ("r", 1)):
            for nth in range(1, WINDOW + 1):
                places[f"{prefix}bw{side}_{nth}"] = Run(range(step * nth, step * nth + 1), layer)
                places[f"{prefix}cw{side}_{nth}"] = Content(step, nth, layer)
    for number, word_class in ((5, WordClass.NOUN), (7, WordClass.ADJECTIVE), (9, WordClass.VERB)):
        places |= {f"col_{number}": First(1, (word_class,)), f"col_{number + 1}": First(-1, (word_class,))}
    places["col_11"] = First(1, (WordClass.PREPOSITION, WordClass.PARTICLE))
    for name, feature in FEATURES.items():
        if isinstance(feature, WindowFeature) and not feature.wider:
            places[name] = Window(feature.left, feature.right)
    return places


PLACES = _places()


def unavailable(name: str, consumer: str) -> Inexpressible:
    """Why a consumer cannot test the feature."""
    feature = FEATURES[name]
    lacks = {"wordnet": "has no WordNet", "parse": "has no parse"}.get(feature.needs, "has no way")
    return Inexpressible(f"{consumer} {lacks} to test {feature.phrase} ({name}).")
