"""The features and settings of Specia, Nunes and Stevenson (2005)."""

from collections.abc import Callable, Iterator

from corpus.features.base import Feature, TokenFeature
from corpus.tagsets import WordClass
from corpus.tokens import Tokens

Finder = Callable[[Tokens, int], int | None]

WINDOW = 5
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
#: In reading order, which runs from right to left in some scripts.
_SIDES = {"l": (-1, "before"), "r": (1, "after")}
_CONTENT = {WordClass.NOUN, WordClass.VERB, WordClass.ADJECTIVE, WordClass.ADVERB, WordClass.PARTICLE}


def at_offset(offset: int) -> Finder:
    def find(tokens: Tokens, target: int) -> int | None:
        return target + offset if 0 <= target + offset < len(tokens.forms) else None

    return find


def dependent(*relations: str) -> Finder:
    def find(tokens: Tokens, target: int) -> int | None:
        return next((index for index in tokens.dependents(target) if tokens.relation_values[index] in relations), None)

    return find


def _outward(tokens: Tokens, target: int, step: int) -> range:
    return range(target + step, len(tokens.forms) if step > 0 else -1, step)


def _first_of(step: int, *wanted: WordClass) -> Finder:
    def find(tokens: Tokens, target: int) -> int | None:
        classes = tokens.classes
        return next((index for index in _outward(tokens, target, step) if classes[index] in wanted), None)

    return find


def _content_word(step: int, nth: int) -> Finder:
    def find(tokens: Tokens, target: int) -> int | None:
        classes, lemmas, left = tokens.classes, tokens.lemma_values, nth
        for index in _outward(tokens, target, step)[:WINDOW]:
            # The paper's rules count "to" as a content word, and taggers disagree on its class.
            if classes[index] in _CONTENT or (lemmas[index] == "to" and classes[index]):
                left -= 1
                if not left:
                    return index
        return None

    return find


def _tag_of(word: TokenFeature) -> TokenFeature:
    return TokenFeature(
        name=f"p{word.name}",
        phrase=f"the tag of {word.phrase}",
        source="part of speech",
        needs="tags",
        find=word.find,
        column="tag_values",
    )


def _windows() -> Iterator[Feature]:
    for letter, (step, side) in _SIDES.items():
        for nth, ordinal in enumerate(_ORDINALS, 1):
            adjacent = "the next word" if step > 0 else "the previous word"
            word = TokenFeature(
                name=f"bw{letter}_{nth}",
                phrase=adjacent if nth == 1 else f"the {ordinal} word {side}",
                source="nearby word",
                find=at_offset(step * nth),
            )
            content = TokenFeature(
                name=f"cw{letter}_{nth}",
                phrase=f"the {ordinal} content word {side}",
                source="content word",
                needs="tags",
                find=_content_word(step, nth),
            )
            yield from (word, _tag_of(word), content, _tag_of(content))


def _collocations() -> Iterator[Feature]:
    searches = [
        (f"{word_class} {side}", _first_of(step, word_class))
        for word_class in (WordClass.NOUN, WordClass.ADJECTIVE, WordClass.VERB)
        for step, side in (_SIDES["r"], _SIDES["l"])
    ]
    searches.append(("preposition or particle after", _first_of(1, WordClass.PREPOSITION, WordClass.PARTICLE)))
    for number, (what, find) in enumerate(searches, 5):
        yield TokenFeature(
            name=f"col_{number}", phrase=f"the first {what}", source="collocation", needs="tags", find=find
        )


def _arguments() -> Iterator[Feature]:
    for name, phrase, find in (
        ("subj", "the subject", dependent("nsubj", "nsubj:pass")),
        ("obj", "the object", dependent("obj")),
    ):
        yield TokenFeature(name=name, phrase=phrase, source="syntactic relation", needs="parse", find=find)


PAPER_FEATURES = [*_windows(), *_collocations(), *_arguments()]

#: The paper's first four collocations are the same tests as these window features.
ALIASES = {"col_1": "bwr_1", "col_2": "bwr_2", "col_3": "bwl_1", "col_4": "bwl_2"}


def _window_names(kind: str) -> list[str]:
    return [f"{tag}{kind}{side}_{nth}" for tag in ("", "p") for side in _SIDES for nth in range(1, WINDOW + 1)]


_COLLOCATIONS = [*ALIASES.values(), *(f"col_{number}" for number in range(5, 12))]
SETTINGS = {
    "S1": _window_names("bw"),
    "S2": [*_window_names("bw"), "subj", "obj"],
    "S3": _COLLOCATIONS,
    "S4": [*_COLLOCATIONS, "subj", "obj"],
    "S5": [*_window_names("cw"), "subj", "obj"],
}
