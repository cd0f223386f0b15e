"""How conditions and counts are shown. These run for every row of long lists, so they build their markup directly."""

from collections.abc import Iterable
from functools import cache
from html import escape
from itertools import groupby

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe

from corpus.features import FEATURES
from corpus.features.base import Feature
from corpus.features.relational import usable_features
from corpus.tag_meanings import tag_meaning
from corpus.templatetags.pages import glossed, sense_name
from rules.engine.conditions import Condition, Conditions
from rules.engine.counts import Counts
from rules.engine.measures import wilson_interval
from rules.engine.notation import write_conditions
from rules.engine.wording import clause, verbs
from rules.models import Rule
from rules.review.desk import Desk
from rules.review.queue import Card, Queue
from wsdreview.wording import counted

register = template.Library()

BRIEF_VALUES = 2


def _value(condition: Condition, value: str, tagset: str = "") -> str:
    if not FEATURES[condition.feature].gives_tags:
        return f'<bdi class="value">{escape(value)}</bdi>'
    meaning = tagset and tag_meaning(value, tagset)
    explanation = meaning and f' <span class="muted">({escape(meaning)})</span>'
    return f'<bdi class="tag-value">{escape(value)}</bdi>{explanation}'


@register.filter
def in_words(conditions: Conditions, tagset: str = "") -> SafeString:
    """With a tagset, each tag is followed by its meaning."""
    clauses = []
    for condition in conditions:
        subject, verb, values = clause(condition)
        clauses.append(f"{escape(subject)} {verb} " + " or ".join(_value(condition, value, tagset) for value in values))
    return mark_safe(" and ".join(clauses))


@register.filter
def in_brief(conditions: Conditions) -> SafeString:
    """The first few values of each condition, without the features."""
    return mark_safe(
        " + ".join(
            "not " * (test.op == "not_in")
            + " / ".join(_value(test, value) for value in test.values[:BRIEF_VALUES])
            + " / …" * (len(test.values) > BRIEF_VALUES)
            for test in conditions
        )
    )


@register.simple_tag
def queue_entry(card: Card, queue: Queue, url: str, current: Card | None) -> SafeString:
    rule, counts, waits = card.rule, card.rule.counts, card.rule.id in queue.provisional
    about = ["awaits a colleague"] * waits + [", ".join(test.feature for test in rule.conditions)]
    about += [counted(len(card.variants), "variant")] * bool(card.variants)
    return mark_safe(
        f'<a class="entry {card.state}{" provisional" * waits}" href="{escape(url)}rule={rule.id}" '
        f'title="{escape(glossed(rule.sense, queue.word))}"{" aria-current=true" * (card is current)}>'
        f'<span class="state"><span class="sr-only">{card.state}{" by you" * waits}</span></span> '
        f'<span class="gist"><span>{in_brief(rule.conditions)}</span> '
        f"<span>→ <bdi>{escape(sense_name(rule.sense, queue.word))}</bdi></span></span> "
        f'<span class="score">{counts.right}/{counts.covered}</span> <span class="about">{" · ".join(about)}</span></a>'
    )


register.filter("in_notation", write_conditions)
register.filter(verbs)


@register.filter
def interval(counts: Counts) -> str:
    """The 95% interval of the precision."""
    bounds = wilson_interval(counts.right, counts.covered)
    return f"{bounds[0] * 100:.0f}–{bounds[1]:.0%}" if bounds else ""


@register.simple_tag
def options(choices: Iterable[tuple[str, str]], selected: str) -> SafeString:
    rows = ((value, " selected" * (value == selected), label) for value, label in choices)
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)


def _feature_option(feature: Feature) -> str:
    name = feature.name
    return f'<option data-verbs="{",".join(verbs(name))}" value="{name}">{escape(feature.phrase)} ({name})</option>'


@cache
def _feature_options(names: tuple[str, ...]) -> str:
    sources = list(dict.fromkeys(FEATURES[name].source for name in names))
    features = sorted((FEATURES[name] for name in names), key=lambda feature: sources.index(feature.source))
    return "".join(
        f'<optgroup label="{escape(source.capitalize())}">' + "".join(map(_feature_option, group)) + "</optgroup>"
        for source, group in groupby(features, lambda feature: feature.source)
    )


@register.simple_tag
def feature_options(language: str, selected: str) -> SafeString:
    names = dict.fromkeys([*usable_features(language), *({selected} & FEATURES.keys())])
    return mark_safe(
        _feature_options(tuple(names)).replace(f'value="{selected}"', f'value="{selected}" selected', bool(selected))
    )


@register.simple_tag
def desk_url(desk: Desk, name: str, rule: Rule | None = None) -> str:
    """A review address that keeps the filter."""
    return f"{desk.url(name)}rule={rule.pk}" if rule else desk.url(name)
