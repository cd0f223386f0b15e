"""Finds the occurrences of a word in a sentence."""

import re
from collections.abc import Sequence

from corpus.tagging.languages import UNSPACED
from corpus.tagging.tagger import Tagger
from corpus.tagging.text import WORD, lemmatizer
from corpus.tagsets import WORD_CLASSES, WordClass
from corpus.tokens import Span, Tokens, fold

POS_CLASSES = {"n": WordClass.NOUN, "v": WordClass.VERB, "a": WordClass.ADJECTIVE, "r": WordClass.ADVERB}

# Forms that are also words of their own, which the dictionary therefore leaves alone.
_IRREGULAR = {
    "bear": "bore born",
    "bind": "bound",
    "bite": "bit",
    "break": "broke broken",
    "fall": "fell",
    "feel": "felt",
    "find": "found",
    "grind": "ground",
    "leave": "left",
    "lie": "lay",
    "life": "lives",
    "rise": "rose",
    "see": "saw",
    "shoot": "shot",
    "speak": "spoke",
    "think": "thought",
    "win": "won",
    "wind": "wound",
}


def occurs_at(tokens: Tokens, position: int, lemma: str, pos: str = "") -> bool:
    """Whether a tagged token has the folded lemma and, where both are known, the part of speech (n, v, a or r)."""
    if tokens.lemma_values[position] != lemma:
        return False
    tag, classes = tokens.tag_values[position], WORD_CLASSES.get(tokens.tagset)
    return not (tag and classes and pos in POS_CLASSES) or classes.get(tag) == POS_CLASSES[pos]


def positions(forms: Sequence[str], lemmas: Sequence[str], lemma: str) -> list[range]:
    """The runs of tokens whose folded forms or lemmas spell the lemma, which may be several words."""
    parts = WORD.findall(lemma)
    found = [range(at, at + 1) for at in range(len(forms)) if lemma in (forms[at], lemmas[at])]
    if found or len(parts) < 2:
        return found
    runs = (range(at, at + len(parts)) for at in range(len(forms) - len(parts) + 1))
    return [run for run in runs if all(part in (forms[at], lemmas[at]) for at, part in zip(run, parts, strict=True))]


def dictionary_spans(text: str, lemma: str, language: str) -> list[Span]:
    """Where the lemma occurs in raw text, going by forms and dictionary lemmas."""
    if language in UNSPACED or not re.fullmatch(r"[\w '-]+|\S*[^\x00-\u02ff]\S*", lemma) or not WORD.search(lemma):
        return [match.span() for match in re.finditer(re.escape(lemma), text, re.IGNORECASE)]
    words = list(WORD.finditer(text))
    lemmatize = lemmatizer(language)
    forms = [word[0].lower() for word in words]
    runs = positions(forms, [lemmatize(form) for form in forms], lemma)
    # A capital can change the entry, as German's nouns do.
    runs = runs or positions(forms, [lemmatize(word[0]) for word in words], lemma)
    if not runs and language == "en":
        first = lemma.partition(" ")[0]
        inflected = _english_forms(first)
        runs = positions(forms, [first if form in inflected else form for form in forms], lemma)
    return [(words[run[0]].start(), words[run[-1]].end()) for run in runs]


def _english_forms(lemma: str) -> set[str]:
    """The dictionary takes "writing" and "means" for nouns, and gives no verb for them."""
    plain = {lemma + suffix for suffix in ("s", "es", "ed", "ing")}
    stem = lemma[:-1] if lemma.endswith("e") else lemma + lemma[-1:]
    return {*plain, f"{stem}ed", f"{stem}ing", *_IRREGULAR.get(lemma, "").split()}


def model_spans(text: str, lemma: str, tagger: Tagger) -> list[Span]:
    """The same, going by the model, which knows from the sentence that "'s" is a form of be."""
    tokens = next(tagger.tag([text]))
    spans = tokens.spans()
    runs = positions(tokens.form_values, tokens.lemma_values, fold(lemma))
    return [(spans[run[0]][0], spans[run[-1]][1]) for run in runs]
