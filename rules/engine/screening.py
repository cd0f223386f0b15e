"""Tells which sentences cannot hold a wanted word, so that they need no tagging, which takes nearly all the time."""

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from corpus.tagging import Tagger
from corpus.tagging.languages import UNSPACED
from corpus.tagging.text import WORD
from corpus.tokens import fold

#: Whether a token of this form may turn out to have one of the lemmas, or is one of the forms.
Screen = Callable[[str], bool]


def make_screen(tagger: Tagger, lemmas: Collection[str], forms: Collection[str]) -> Screen:
    """It passes every form where the model's lemmas cannot be foreseen, as a statistical lemmatiser's cannot."""
    # A phrase cannot occur without its first word.
    wanted = {*lemmas, *forms, *(first for lemma in lemmas for first in WORD.findall(lemma)[:1])}
    components = dict(tagger.nlp.pipeline) if tagger.model else {}
    if tagger.language in UNSPACED and not any("lemmatizer" in name for name in components):
        return lambda form: fold(form) in wanted
    lemmatizer: Any = components.get("lemmatizer")
    if tagger.language != "en" or getattr(lemmatizer, "mode", "") != "rule":
        return lambda form: True
    irregular = _irregular_forms(lemmatizer, components.get("attribute_ruler"), wanted)
    if irregular is None:
        return lambda form: True
    endings = {("", "")} | {
        tuple(rule) for rules in lemmatizer.lookups.get_table("lemma_rules").values() for rule in rules
    }

    @lru_cache(100_000)
    def passes(form: str) -> bool:
        form = fold(form)
        regular = (form.removesuffix(old) + new for old, new in endings if form.endswith(old))
        return form in irregular or not wanted.isdisjoint([*regular, *WORD.findall(form)[:1]])

    return passes


def _irregular_forms(lemmatizer: Any, ruler: Any, wanted: set[str]) -> set[str] | None:
    """The forms that the model lists for these lemmas, or None if it has a pattern that is more than one form."""
    tables = lemmatizer.lookups.get_table("lemma_exc").values()
    forms = [form for table in tables for form, lemmas in table.items() if not wanted.isdisjoint(lemmas)]
    for rule in ruler.patterns if ruler else ():
        if fold(rule["attrs"].get("LEMMA", "")) in wanted:
            forms += [pattern[rule["index"]].get("LOWER") for pattern in rule["patterns"]]
    return set(forms) if all(isinstance(form, str) for form in forms) else None
