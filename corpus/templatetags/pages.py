"""Template helpers that every corpus page shares."""

from django import template
from django.urls import reverse
from django.utils.html import format_html_join

from corpus.models import Corpus, Role

register = template.Library()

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
