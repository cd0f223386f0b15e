"""Features beyond the paper's, for the relational learner and the classifiers."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from corpus.features import syntax, wordnet
from corpus.features.base import Feature, TokenFeature
from corpus.features.paper import PAPER_FEATURES, at_offset, dependent
from corpus.tagsets import WordClass
from corpus.tokens import Tokens

#: Each value that a feature finds around a target, with the tokens that give it.
Findings = Iterable[tuple[str, Sequence[int]]]
Scan = Callable[[Tokens, int], Findings]

_SYNTAX = "syntactic relation"
_PERSONS = {"i", "me", "you", "he", "him", "she", "her", "we", "us", "who", "whom", "someone", "anyone", "everyone"}


@dataclass(frozen=True, kw_only=True)
class ScanFeature(Feature):
    """The values that `scan` finds. A set of them is empty, not unknown, if the sentence has what the scan needs."""

    scan: Scan
    #: The column of `Tokens` without which the feature is unknown.
    column: str = "lemmas"

    def read(self, tokens: Tokens, target: int) -> Sequence[str] | None:
        if self.needs == "wordnet":
            wordnet.load()
        if not getattr(tokens, self.column):
            return None
        values = list({value: None for value, _ in self.scan(tokens, target) if value})
        return values if self.many else values[:1] or None

    def locate(self, tokens: Tokens, target: int, values: Collection[str] | None = None) -> Sequence[int]:
        found = self.scan(tokens, target) if getattr(tokens, self.column) else ()
        return sorted({at for value, places in found if value and (values is None or value in values) for at in places})


class TagRunFeature(ScanFeature):
    @property
    def gives_tags(self) -> bool:
        return True


@dataclass(frozen=True, kw_only=True)
class WindowFeature(Feature):
    """The lemmas within a reach of the target, without the target itself."""

    #: How many tokens to each side, or None for the whole sentence.
    left: int | None = None
    right: int | None = None
    #: Whether the text around the sentence counts too.
    wider: bool = False
    many: bool = True

    def _bounds(self, tokens: Tokens, target: int) -> tuple[int, int]:
        start = 0 if self.left is None else max(0, target - self.left)
        return start, len(tokens.forms) if self.right is None else min(len(tokens.forms), target + self.right + 1)

    def read(self, tokens: Tokens, target: int) -> Sequence[str] | None:
        if not tokens.lemmas:
            return None
        lemmas, (start, stop) = tokens.lemma_values, self._bounds(tokens, target)
        values = dict.fromkeys(
            lemmas[start:target] + lemmas[target + 1 : stop] + (tokens.context if self.wider else [])
        )
        values.pop("", None)
        return list(values)

    def locate(self, tokens: Tokens, target: int, values: Collection[str] | None = None) -> Sequence[int]:
        near, lemmas = range(*self._bounds(tokens, target)), tokens.lemma_values
        return [at for at in near if at != target and (values is None or lemmas[at] in values)]

    def outside(self, tokens: Tokens, values: Collection[str]) -> Sequence[str]:
        return [value for value in values if value in tokens.context] if self.wider else ()


def _letter_case(tokens: Tokens, target: int) -> Findings:
    # A sentence's first word is capitalised whatever it means.
    form = tokens.forms[target]
    if form.islower() or (target and form.lower() != form):
        yield "lower case" if form.islower() else "capitalised", (target,)


def _target() -> Iterator[Feature]:
    own = partial(TokenFeature, source="target word", find=at_offset(0))
    yield own(name="form", phrase="the word's own form", column="form_values")
    yield own(name="tag", phrase="the word's own tag", needs="tags", column="tag_values")
    yield ScanFeature(name="case", phrase="the word itself", source="target word", scan=_letter_case, column="forms")


def _gram(offsets: range, column: str) -> Scan:
    def scan(tokens: Tokens, target: int) -> Findings:
        start, stop = target + offsets.start, target + offsets.stop
        values = getattr(tokens, column)[max(start, 0) : stop]
        if len(values) == len(offsets) and all(values):
            if 0 in offsets:
                values[-offsets.start] = "_"
            yield " ".join(values), [at for at in range(start, stop) if at != target]

    return scan


def _grams() -> Iterator[Feature]:
    for name, offsets, what in (
        ("l2", range(-2, 0), "the pair of {} before"),
        ("r2", range(1, 3), "the pair of {} after"),
        ("l3", range(-3, 0), "the run of three {} before"),
        ("r3", range(1, 4), "the run of three {} after"),
        ("lr", range(-1, 2), "the frame of {} around it"),
    ):
        words, tags = _gram(offsets, "lemma_values"), _gram(offsets, "tag_values")
        yield ScanFeature(name=f"gram_{name}", phrase=what.format("words"), source="n-gram", scan=words)
        yield TagRunFeature(name=f"pgram_{name}", phrase=what.format("tags"), source="n-gram", needs="tags", scan=tags)


def _windows() -> Iterator[Feature]:
    window = partial(WindowFeature, source="context word")
    for reach, number in ((3, "three"), (5, "five"), (10, "ten")):
        yield window(name=f"near_{reach}", phrase=f"the words within {number} tokens", left=reach, right=reach)
    yield window(name="left_3", phrase="the three words before", left=3, right=0)
    yield window(name="right_3", phrase="the three words after", left=0, right=3)
    yield window(name="sentence", phrase="the words of the sentence")
    yield window(name="context", phrase="the words of the wider context", wider=True)


def _lemmas_at(find: syntax.Finder) -> Scan:
    return lambda tokens, target: [(tokens.lemma_values[at], (at,)) for at in find(tokens, target)]


def _phrases(tokens: Tokens, target: int) -> Findings:
    for places in syntax.prepositional_phrases(tokens, target):
        yield " ".join(tokens.lemma_values[at] for at in places).strip(), places


def _dependent_relations(tokens: Tokens, target: int) -> Findings:
    return [(tokens.relation_values[at], (at,)) for at in tokens.dependents(target)]


def _labelled_dependents(tokens: Tokens, target: int) -> Findings:
    return [(f"{tokens.relation_values[at]}:{tokens.lemma_values[at]}", (at,)) for at in tokens.dependents(target)]


def _syntax() -> Iterator[Feature]:
    one = partial(TokenFeature, source=_SYNTAX, needs="parse")
    yield one(name="rel", phrase="the word's relation to its head", find=at_offset(0), column="relation_values")
    yield one(name="head", phrase="the governing word", find=syntax.governor)
    yield one(name="phead", phrase="the tag of the governing word", find=syntax.governor, column="tag_values")
    yield one(name="head_prep", phrase="the governing preposition", find=syntax.own_preposition)
    yield one(name="prt", phrase="the particle", find=dependent("prt"))
    yield one(name="iobj", phrase="the indirect object", find=dependent("iobj"))
    yield one(name="comp", phrase="the complement", find=dependent("xcomp", "ccomp", "acomp", "attr", "oprd"))
    yield one(name="det", phrase="the determiner", find=dependent("det", "poss", "nmod:poss"))
    modifiers = syntax.dependents("amod", "compound", "compound:nn", "nummod", "advmod", "npadvmod")
    for name, phrase, scan in (
        ("mod", "the modifiers", _lemmas_at(modifiers)),
        ("prep", "the dependent prepositions", _lemmas_at(syntax.prepositions)),
        ("pobj", "the objects of its prepositions", _lemmas_at(syntax.prepositional_objects)),
        ("prep_obj", "the prepositional phrases", _phrases),
        ("deps", "the dependents", _labelled_dependents),
        ("dep_rels", "the relations of its dependents", _dependent_relations),
    ):
        yield ScanFeature(name=name, phrase=phrase, source=_SYNTAX, needs="parse", many=True, scan=scan, column="heads")


@lru_cache(100_000)
def _classes_of(lexicon: wordnet.WordNet, lemma: str, word_class: WordClass | None, kinds: bool) -> Sequence[str]:
    if lemma in _PERSONS:
        lemma, word_class = "person", WordClass.NOUN
    if word_class not in (WordClass.NOUN, WordClass.VERB):
        return ()
    if kinds:
        return (word_class is WordClass.NOUN and lexicon.kinds(lemma)) or ()
    found = lexicon.word_class(lemma, "noun" if word_class is WordClass.NOUN else "verb")
    return (found,) if found else ()


def _wordnet_scan(find: syntax.Finder, *, kinds: bool) -> Scan:
    def scan(tokens: Tokens, target: int) -> Findings:
        for at in find(tokens, target):
            for value in _classes_of(wordnet.load(), tokens.lemma_values[at], tokens.classes[at], kinds):
                yield value, (at,)

    return scan


def _at_most_one(find: Callable[[Tokens, int], int | None]) -> syntax.Finder:
    return lambda tokens, target: [] if (at := find(tokens, target)) is None else [at]


def _nouns_nearby(tokens: Tokens, target: int) -> list[int]:
    near = range(max(0, target - 5), min(len(tokens.forms), target + 6))
    return [at for at in near if at != target and tokens.classes[at] is WordClass.NOUN]


def _wordnet() -> Iterator[Feature]:
    feature = partial(ScanFeature, source="WordNet class", needs="wordnet")
    for name, what, find, many, column in (
        ("subj", "the subject", _at_most_one(dependent("nsubj", "nsubj:pass")), False, "heads"),
        ("obj", "the object", _at_most_one(dependent("obj")), False, "heads"),
        ("head", "the governing word", _at_most_one(syntax.governor), False, "heads"),
        ("pobj", "the objects of its prepositions", syntax.prepositional_objects, True, "heads"),
        ("near", "the nouns within five tokens", _nouns_nearby, True, "tags"),
    ):
        classes, kinds = _wordnet_scan(find, kinds=False), _wordnet_scan(find, kinds=True)
        phrase = f"the WordNet {'classes' if many else 'class'} of {what}"
        yield feature(name=f"{name}_class", phrase=phrase, many=many, scan=classes, column=column)
        yield feature(
            name=f"{name}_isa", phrase=f"the WordNet hypernyms of {what}", many=True, scan=kinds, column=column
        )


RELATIONAL_FEATURES: list[Feature] = [*_target(), *_grams(), *_windows(), *_syntax(), *_wordnet()]


def usable_features(language: str) -> list[str]:
    """The names of all features that this machine can read for the language. WordNet's are for English only."""
    with_wordnet = language.lower().partition("-")[0] == "en" and wordnet.installed()
    return [f.name for f in (*PAPER_FEATURES, *RELATIONAL_FEATURES) if with_wordnet or f.needs != "wordnet"]
