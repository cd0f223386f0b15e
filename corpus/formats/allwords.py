"""All-words XML in the unified format of Raganato, Camacho-Collados and Navigli. Its senses are in a key."""

from collections.abc import Iterator
from itertools import groupby

from corpus.formats.markup import Element, elements, inherited, text_of
from corpus.formats.records import POS_LETTERS, Hints, Item, Passage, Target, named, with_neighbours
from corpus.formats.semcor import add_token
from corpus.formats.sources import Source
from corpus.tokens import Tokens
from wsdreview.errors import Problem

# The format uses the universal tags that came before Universal Dependencies renamed these.
_RENAMED = {".": "PUNCT", "PRT": "PART", "CONJ": "CCONJ"}


def read(source: Source, text: str, hints: Hints) -> Iterator[Item]:
    problems: list[Problem] = []

    def sentences() -> Iterator[tuple[str, Passage]]:
        for sentence in elements(source.name, text, "sentence"):
            hints.language = hints.language or inherited(sentence, "lang")
            yield inherited(sentence, "id"), _passage(sentence, source.name, problems)

    for _, document in groupby(sentences(), lambda pair: pair[0]):
        yield from with_neighbours(passage for _, passage in document)
    yield from problems


def _passage(sentence: Element, file: str, problems: list[Problem]) -> Passage:
    tokens, targets = Tokens("", []), []
    for token in sentence.iter("wf", "instance"):
        form, lemma, tag = text_of(token), token.get("lemma", "").strip(), token.get("pos", "").strip()
        if token.tag == "instance" and not (form and lemma):
            problems.append(Problem(file, token.sourceline, "the instance needs both its text and a lemma"))
        if not form:
            continue
        position = len(tokens.forms)
        first = add_token(tokens, form, lemma, _RENAMED.get(tag, tag), verb=tag == "VERB")
        if token.tag == "instance" and lemma:
            word = named(first, POS_LETTERS.get(tag, ""))
            targets.append(Target(word, position=position, id=token.get("id", "").strip()))
    tokens.text = " ".join(tokens.forms)
    return Passage(tokens, targets, line=sentence.sourceline)
