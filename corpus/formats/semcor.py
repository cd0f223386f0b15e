"""SemCor's tag files, as XML or as the original SGML."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from sys import intern

from corpus.formats.markup import Element, elements, inherited, text_of
from corpus.formats.records import Hints, Item, Passage, Target, named, with_neighbours
from corpus.formats.sources import Source
from corpus.tagging.tags import ASK
from corpus.tokens import Tokens

# The digit that starts a WordNet sense key's lexsn. 5 is a satellite adjective.
_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


def add_token(tokens: Tokens, form: str, lemma: str, tag: str, verb: bool) -> str:
    """Append a token, or for a verb such as come_back a token a word. Returns the lemma that names its word."""
    if not (verb and ("_" in lemma or "_" in form)):
        forms, lemmas = [form], [lemma]
    else:
        forms = [part for part in re.split("[_ ]", form) if part] or [form]
        lemma = lemma.strip("_").partition("_")[0]
        lemmas = [lemma, *[""] * (len(forms) - 1)]
    tokens.forms += forms
    tokens.lemmas += lemmas
    tokens.tags += [intern(tag), *[ASK] * (len(forms) - 1)]
    return lemma


def read(source: Source, text: str, hints: Hints) -> Iterator[Item]:
    hints.language = "en"
    sentences = elements(source.name, text, "s")
    passages = (_passage(sentence, PurePosixPath(source.name).stem, n) for n, sentence in enumerate(sentences, 1))
    return with_neighbours(passage for passage in passages if passage.tokens.forms)


def _passage(sentence: Element, file: str, number: int) -> Passage:
    tokens, targets = Tokens("", [], tagset="penn"), []
    prefix = f"{inherited(sentence, 'filename') or file}.s{sentence.get('snum', number)}"
    for token in sentence.iter("wf", "punc"):
        if not (form := text_of(token)):
            continue
        if token.tag == "punc":
            add_token(tokens, form, form, ASK, verb=False)
            continue
        lemma, lexsn, tag = token.get("lemma", ""), token.get("lexsn", "").strip(), token.get("pos", "")
        position, pos = len(tokens.forms), _POS.get(lexsn[:1], "")
        verb = pos == "v" or tag.startswith("VB")
        # SemCor gives VB to thousands of prepositions and particles that its annotators passed over.
        if tag == "VB" and not lexsn and (token.get("ot") or token.get("dc")):
            tag = ASK
        # A name's lemma is its class, such as "person".
        own = form if token.get("pn") else lemma
        first = add_token(tokens, form, own, tag.partition("|")[0], verb)
        if lemma and lexsn:
            senses = [f"{lemma}%{key.strip()}" for key in lexsn.split(";") if key.strip()]
            word = named(first if pos == "v" and own == lemma else lemma, pos)
            targets.append(Target(word, senses, position, id=f"{prefix}.t{position}"))
    tokens.text = " ".join(tokens.forms)
    return Passage(tokens, targets, line=sentence.sourceline)
