"""Template helpers that every corpus page shares."""

import re
from collections import Counter
from functools import lru_cache
from itertools import accumulate

from django import template
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.text import Truncator

from corpus.features.sense_keys import SENSE_KEY
from corpus.models import Corpus, Role, Sense, Word
from corpus.tagging.languages import language_name
from corpus.typography import printed_text

register = template.Library()
register.filter("printed", printed_text)
register.filter(language_name)

_TABS = [
    ("corpus", "Corpus", Role.READER),
    ("runs", "Runs", Role.READER),
    ("review", "Review", Role.READER),
    ("rules", "Rules", Role.READER),
    ("releases", "Releases", Role.READER),
    ("reports", "Reports", Role.READER),
    ("evaluations", "Evaluation", Role.READER),
    ("corpus-settings", "Settings", Role.MANAGER),
]


@register.filter
def corpus_tabs(current: str, corpus: Corpus) -> str:
    return format_html_join(
        "",
        '<a href="{}"{}>{}</a>',
        (
            (reverse(name, args=[corpus.name]), " aria-current=page" * (name == current.strip()), label)
            for name, label, role in _TABS
            if corpus.role >= role
        ),
    )


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    """A share from 0 to 1 as a percentage, or a dash when there is none."""
    return "–" if share is None else f"{share:.{decimals}%}"


def _is_code(label: str) -> bool:
    """A WordNet sense key or a bare number, which tells a reader nothing."""
    return not any(map(str.isalpha, label)) or bool(SENSE_KEY.fullmatch(label))


def _depths(text: str) -> list[int]:
    """How many parentheses are open after each character."""
    return list(accumulate((letter in "(（") - (letter in ")）") for letter in text))


def _name(label: str, gloss: str) -> str:
    """It goes into lists and sentences, so a gloss loses its full stop and any parentheses around the whole of it."""
    if not gloss or not _is_code(label):
        return label
    if gloss[0] + gloss[-1] in ("()", "（）") and all(_depths(gloss)[:-1]):
        gloss = gloss[1:-1].strip()
    return gloss.removesuffix(".") or label


def _without_asides(name: str) -> str:
    """Less what is in parentheses, and the quoted examples that end a WordNet gloss."""
    depths = _depths(name)
    if depths[-1] or min(depths) < 0:
        return name
    kept = "".join(letter for letter, depth in zip(name, depths, strict=True) if not depth and letter not in ")）")
    kept = re.sub(r" (?=[,;:])", "", " ".join(kept.split())).partition('; "')[0].strip(",;: ")
    return kept if any(map(str.isalnum, kept)) else name


@lru_cache(maxsize=256)
def _names(glosses: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """For a word's glossed senses. Asides stay only where they tell two of them apart."""
    whole = {label: _name(label, gloss) for label, gloss in glosses}
    short = {label: name if name == label else _without_asides(name) for label, name in whole.items()}
    uses = Counter(short.values())
    return {label: name if uses[name] == 1 else whole[label] for label, name in short.items()}


@register.filter
def sense_name(labels: str | list[str], word: Word | None) -> str:
    """Senses where there is room for little. A code's gloss stands in for it."""
    names = _names(tuple(word.glosses.items())) if word else {}
    return ", ".join(names.get(label, label) for label in _listed(labels))


@register.filter
def led_by(labels: list[str], first: str) -> list[str]:
    return sorted(labels, key=lambda label: label != first)


@register.filter
def short_name(sense: Sense) -> str:
    """For a sense whose word's other senses are not at hand, so that its gloss cannot safely lose more."""
    return _name(sense.label, sense.gloss)


@register.filter
def full_name(labels: str | list[str], word: Word) -> str:
    """Senses where there is room for a code and the start of its gloss."""
    names = {label: sense_name(label, word) for label in _listed(labels)}
    return ", ".join(
        label if name == label else f"{label} – {Truncator(name).chars(60)}" for label, name in names.items()
    )


@register.filter
def glossed(labels: str | list[str], word: Word | None) -> str:
    """Senses with their glosses, one a line, for a tooltip."""
    glosses = word.glosses if word else {}
    return "\n".join(f"{label} ({glosses[label]})" if label in glosses else label for label in _listed(labels))


def _listed(labels: str | list[str]) -> list[str]:
    return [labels] if isinstance(labels, str) else labels
