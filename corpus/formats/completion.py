"""Takes passages as readers give them to passages as they are stored: tagged, with each target on a token."""

from collections.abc import Iterable, Iterator
from itertools import tee

from corpus.formats.records import Passage
from corpus.tagging import Tagger
from corpus.tokens import Tokens


def completed(passages: Iterable[Passage], tagger: Tagger) -> Iterator[Passage]:
    waiting, feeding = tee(passages)
    sentences = tagger.complete(_with_forms(passage, tagger) for passage in feeding)
    for tokens, passage in zip(sentences, waiting, strict=True):
        if not tokens.context and (passage.before or passage.after):
            tokens.context = tagger.context(f"{passage.before} {passage.after}")
        passage.tokens = tokens
        yield passage


def _with_forms(passage: Passage, tagger: Tagger) -> Tokens:
    if passage.tokens.forms:
        return passage.tokens
    tokens = tagger.split(passage.tokens.text, [target.span for target in passage.targets if target.span])
    spans = tokens.spans()
    for target in passage.targets:
        start = target.span[0] if target.span else 0
        target.position = next(index for index, (_, end) in enumerate(spans) if end > start)
    return tokens
