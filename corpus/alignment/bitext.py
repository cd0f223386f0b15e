"""Parallel text, cut into the words that are aligned."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from corpus.alignment.aligner import Aligner, Progress, Sentences
from corpus.alignment.lemmas import Readings
from corpus.tagging import Tagger, get_tagger
from corpus.tagging.languages import UNSPACED
from corpus.tagging.text import WORD, lemmatizer
from corpus.tokens import Tokens, fold

# A hyphen ends a word, which frees a verb from its clitics (dá-me). An apostrophe does not: lemmatisers know l'arbre.
_TOKEN = re.compile(rf"{WORD.pattern}(?:['’]{WORD.pattern})*|\S")
# English contractions are two words, and are cut where spaCy cuts them: it|'s, do|n't.
_CONTRACTION = re.compile(r"(?<=\w)(?=(?:(?<!\bai)(?<!\bsha)n['’]t|['’](?:s|m|d|re|ve|ll))\b)", re.IGNORECASE)
#: The likeliest lemma of each contracted word that stands for several. A parse tells which it is.
_CONTRACTED = {("en", "'s"): "be", ("en", "'d"): "would"}
_CHARACTER = re.compile(r"[0-9A-Za-zÀ-ɏ]+|\S")


class Side:
    """The sentences of one language."""

    def __init__(self, texts: Sequence[str], language: str, known: Collection[str] = ()) -> None:
        self.texts, self.language = texts, language
        self.tagger = get_tagger(language)
        self._known = set(known)
        self._longest = max(map(len, known), default=0)

    @property
    def needs_word_list(self) -> bool:
        return self.language in UNSPACED and not self.tagger.model

    def split(self, text: str) -> list[str]:
        if self.language == "en" and ("'" in text or "’" in text):
            return [word for token in _TOKEN.findall(text) for word in _CONTRACTION.split(token)]
        if self.language not in UNSPACED:
            return _TOKEN.findall(text)
        return self.tagger.split(text).forms if self.tagger.model else list(self._longest_matches(text))

    def _longest_matches(self, text: str) -> Iterator[str]:
        at = 0
        while character := _CHARACTER.search(text, at):
            start = character.start()
            pieces = (text[start : start + size] for size in range(self._longest, len(character[0]), -1))
            word = next((piece for piece in pieces if piece in self._known), character[0])
            at = start + len(word)
            yield word

    def lemma(self, form: str) -> str:
        form = _plain(form)
        return _CONTRACTED.get((self.language, form)) or lemmatizer(self.language)(form)

    def agreed_lemma(self, form: str, proposed: str) -> str:
        """A model's lemma if the form can have it, else the dictionary's. Small models invent lemmas."""
        form = _plain(form)
        if (self.language, form) in _CONTRACTED:
            return proposed
        if form in self.forms.ids and proposed in (form, *self.readings.others(form)):
            return proposed
        return self.lemma(form)

    @cached_property
    def forms(self) -> Sentences:
        return Sentences(map(self.split, self.texts)).mapped(_plain)

    @cached_property
    def lemmas(self) -> Sentences:
        return self.forms.mapped(self.readings.lemma)

    @cached_property
    def readings(self) -> Readings:
        return Readings({form: self.lemma(form) for form in self.forms.vocabulary}, _irregular_forms(self.tagger))

    def parse(self, indices: Sequence[int]) -> Iterator[Tokens]:
        """Those sentences with all that the language's tagger can tell of them."""
        texts = (self.texts[index] for index in indices)
        if self.language in UNSPACED:
            return self.tagger.complete(Tokens(text, self.split(text)) for text in texts)
        return self.tagger.tag(texts)

    def places(self, tokens: Tokens) -> list[int | None]:
        """For each token of a sentence that a tagger has cut its own way, the aligned word in which it starts."""
        words = Tokens(tokens.text, self.split(tokens.text)).spans()
        word_at = {at: place for place, span in enumerate(words) for at in range(*span)}
        return [word_at.get(start) if end > start else None for start, end in tokens.spans()]


def _plain(form: str) -> str:
    return fold(form).replace("’", "'")


def _irregular_forms(tagger: Tagger) -> dict[str, list[str]]:
    """The exceptions that the model's lemmatiser lists. simplemma does not know that "left" may be a form of leave."""
    forms: dict[str, list[str]] = {}
    if tagger.model and "lemmatizer" in tagger.nlp.pipe_names:
        lookups = getattr(tagger.nlp.get_pipe("lemmatizer"), "lookups", None)
        for exceptions in lookups.get_table("lemma_exc", {}).values() if lookups else ():
            for form, lemmas in exceptions.items():
                forms.setdefault(form, []).extend(lemmas)
    return forms


class Bitext:
    """Sentence pairs. Each step is taken when it is first needed, and once."""

    def __init__(
        self, pairs: Sequence[tuple[str, str]], source_language: str, target_language: str, known: Collection[str] = ()
    ) -> None:
        self.pairs = pairs
        self.source = Side([source for source, _ in pairs], source_language, known)
        self.target = Side([target for _, target in pairs], target_language)
        self._aligner: Aligner | None = None

    def knowing(self, words: Collection[str]) -> Bitext:
        """The text with these source words kept whole, where its language has neither spaces nor a model."""
        if not self.source.needs_word_list:
            return self
        return Bitext(self.pairs, self.source.language, self.target.language, words)

    def aligner(self, progress: Progress | None = None) -> Aligner:
        """The aligner of the two sides' lemmas."""
        if self._aligner is None:
            self._aligner = Aligner(self.source.lemmas, self.target.lemmas, progress)
        return self._aligner
