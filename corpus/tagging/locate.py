"""Finds the occurrences of a word in a sentence."""

import re
from collections.abc import Sequence
from functools import lru_cache

from corpus.tagging.languages import UNSPACED
from corpus.tagging.tagger import Tagger
from corpus.tagging.text import WORD, lemmatizer
from corpus.tagsets import WORD_CLASSES, WordClass
from corpus.tokens import Span, Tokens, fold

POS_CLASSES = {"n": WordClass.NOUN, "v": WordClass.VERB, "a": WordClass.ADJECTIVE, "r": WordClass.ADVERB}
ALIAS_SHARE = 0.02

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


@lru_cache(100)
def tags_of(pos: str, tagset: str) -> tuple[str, ...]:
    """The tags that a word of a part of speech (n, v, a or r) may have, or none if that is not known."""
    tags = [tag for tag, word_class in WORD_CLASSES.get(tagset, {}).items() if word_class is POS_CLASSES.get(pos)]
    # To the features a modal is no verb, but can.v is one.
    return (*tags, "md") if (tagset, pos) == ("penn", "v") else tuple(tags)


def has_pos(tokens: Tokens, position: int, pos: str) -> bool:
    """Whether a token has the part of speech. It does where either is unknown."""
    tag, tags = tokens.tag_value(position), tags_of(pos, tokens.tagset)
    return not (tag and tags) or tag in tags


def alias_at(tokens: Tokens, position: int, lemma: str) -> str:
    """The folded form of a word's token, if its lemma would not lead to the word.

    A phrase's first word is none, nor is a name, such as those that SemCor gives as instances of person.
    """
    form = tokens.forms[position]
    if (tokens.lemmas and fold(tokens.lemmas[position]) == lemma) or (position and form[0].isupper()):
        return ""
    return fold(form) if len(WORD.findall(form)) >= len(WORD.findall(lemma)) else ""


def is_likely_alias(form: str, lemma: str, count: int, instances: int) -> bool:
    """One that looks unlike its lemma must be common, or a single wrong mark would turn another word into this one."""
    return form.startswith(lemma[: max(3, len(lemma) - 2)]) or count >= max(2, ALIAS_SHARE * instances)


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
        inside = language in UNSPACED or not lemma.isascii()
        pattern = re.escape(lemma) if inside else rf"(?!\B\w){re.escape(lemma)}(?<!\w\B)"
        return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]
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
