"""Fills in the columns that a sentence lacks, with a spaCy model or, without one, a tokenizer and simplemma."""

import gc
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice, pairwise
from typing import Any

lazy import spacy
lazy from spacy.tokens import Doc

from corpus.tagging.languages import UNSPACED, configured_model, model_installed
from corpus.tagging.tags import ASK, TAGSETS, convert
from corpus.tagging.text import CLITICS, WORD, lemmatizer
from corpus.tokens import Span, Tokens
from wsdreview.errors import InputError

#: Sentences go through the model in batches of about this many tokens, which bounds its memory.
_BATCH_TOKENS = 1_500
_FINE_TAGSETS = {"en": "penn", "zh": "ctb"}
# spaCy does not promise that a pipeline is safe to load or run from several threads, and web servers have them.
_lock = threading.RLock()


@cache
def _load(language: str, model: str) -> Any:
    if model:
        try:
            nlp = spacy.load(model, exclude=["ner", "senter"])
        except (OSError, ImportError, ValueError) as error:
            raise InputError(f"The spaCy model {model} cannot be loaded: {error}") from error
        # The model stays for good, and walking its objects at each collection took a tenth of an import's time.
        gc.freeze()
        return nlp
    try:
        return spacy.blank(language)
    except ImportError:  # spaCy lacks the language, or its tokenizer needs another package.
        return spacy.blank("zh" if language in UNSPACED else "xx")


class Tagger:
    """Gives every sentence tags of one tagset. The model is loaded when a sentence first needs it."""

    def __init__(self, language: str, model: str = "", tagset: str = "") -> None:
        self.language = language
        self.model = model
        self._native = _FINE_TAGSETS.get(language, "ud")
        self.tagset = tagset or (self._native if model else "")

    @property
    def nlp(self) -> Any:
        """The spaCy pipeline, which is blank without a model."""
        with _lock:
            return _load(self.language, self.model)

    @cached_property
    def layers(self) -> frozenset[str]:
        """What it gives raw text, in the terms of `Feature.needs`."""
        components = set(self.nlp.pipe_names) if self.model else set()
        tags = components & {"tagger", "morphologizer"} and self.tagset in TAGSETS
        return frozenset(["tokens", *(["tags"] if tags else []), *(["parse"] if "parser" in components else [])])

    def context(self, text: str) -> list[str]:
        """The distinct folded lemmas of a long text, from a dictionary rather than the model."""
        words = filter(WORD.match, self.split(text).forms) if self.language in UNSPACED else WORD.findall(text)
        return list(dict.fromkeys(map(lemmatizer(self.language), words)))

    def split(self, text: str, keep: Sequence[Span] = ()) -> Tokens:
        """Only the forms. A token starts and ends with each span of `keep`, and one without a space is one token."""
        with _lock:
            bounds = {at for token in self.nlp.tokenizer(text) for at in (token.idx, token.idx + len(token))}
        if clitics := CLITICS.get(self.language):
            bounds.update(found.start() for found in clitics.finditer(text))
        for start, end in keep:
            if len(text[start:end].split()) == 1:
                bounds.difference_update(range(start, end))
        bounds.update(at for span in keep for at in span)
        return Tokens(text, [form for start, end in pairwise(sorted(bounds)) if (form := text[start:end].strip())])

    def tag(self, texts: Iterable[str]) -> Iterator[Tokens]:
        """Each text as one sentence, in order."""
        return self.complete(self.split(text) for text in texts)

    def complete(self, sentences: Iterable[Tokens]) -> Iterator[Tokens]:
        """Each sentence with what it lacked, in order. Its own tokens, lemmas, parse and tags are kept.

        Tags of another tagset are replaced by the model's, or without a model converted.
        """
        remaining = iter(sentences)
        while batch := _take(remaining):
            needed = [bool(self.model) and self._lacks(tokens) for tokens in batch]
            parsed = iter(self._parse([tokens for tokens, need in zip(batch, needed, strict=True) if need]))
            for tokens, need in zip(batch, needed, strict=True):
                yield self._merge(tokens, next(parsed) if need else Tokens(tokens.text, tokens.forms))

    def _lacks(self, tokens: Tokens) -> bool:
        tagged = tokens.tags and tokens.tagset == self.tagset and ASK not in tokens.tags
        return bool(tokens.forms) and not (tagged and tokens.lemmas and tokens.heads)

    def _parse(self, batch: list[Tokens]) -> list[Tokens]:
        if not batch:
            return []
        with _lock:
            docs = [Doc(self.nlp.vocab, words=tokens.forms, spaces=tokens.spaces()) for tokens in batch]
            docs = list(self.nlp.pipe(docs, batch_size=len(docs)))
            return [self._read(tokens, doc) for tokens, doc in zip(batch, docs, strict=True)]

    def _read(self, tokens: Tokens, doc: Any) -> Tokens:
        made = Tokens(tokens.text, tokens.forms, [token.lemma_ for token in doc])
        if "tags" in self.layers:
            given = "ud" if self.tagset == "ud" else self._native
            made.tags = convert([token.pos_ if given == "ud" else token.tag_ for token in doc], given, self.tagset)
        if "parse" in self.layers:
            made.heads = [-1 if (head := token.head.i) == token.i else head for token in doc]
            made.relations = [token.dep_ for token in doc]
        return made

    def _merge(self, own: Tokens, made: Tokens) -> Tokens:
        blank = [""] * len(own.forms)
        lemmas = [
            given or found or lemmatizer(self.language)(form)
            for form, given, found in zip(own.forms, own.lemmas or blank, made.lemmas or blank, strict=True)
        ]
        if own.tags and (own.tagset == self.tagset or not self.tagset):
            tags = [found if tag == ASK else tag for tag, found in zip(own.tags, made.tags or blank, strict=True)]
        else:
            tags = made.tags or convert(own.tags, own.tagset, self.tagset)
        parse = own if own.heads else made
        return replace(
            own,
            lemmas=lemmas,
            tags=tags if any(tags) else [],
            heads=parse.heads,
            relations=parse.relations,
            tagset=self.tagset or own.tagset,
        )


def _take(sentences: Iterator[Tokens]) -> list[Tokens]:
    batch, size = [], 0
    for tokens in islice(sentences, _BATCH_TOKENS):
        batch.append(tokens)
        if (size := size + len(tokens.forms)) >= _BATCH_TOKENS:
            break
    return batch


def get_tagger(language: str, tagset: str = "", model: str | None = None) -> Tagger:
    """A tagger with the model, by default the language's configured one, if it is installed.

    `model=""` asks for none. Without a `tagset`, tags are in the model's own.
    """
    model = configured_model(language) if model is None else model
    return Tagger(language, model if model_installed(language, model) else "", tagset)
