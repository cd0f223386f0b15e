"""The words that have no rule to review, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet, Sum

from corpus.inventory import training_sizes
from corpus.models import Word
from rules.models import Rule
from rules.models.rules import UNDER_REVIEW
from rules.models.runs import Study
from wsdreview.wording import counted


@dataclass(frozen=True)
class IdleWord:
    word: Word
    size: int
    reason: str
    has_dropped: bool


def without_rules(words: QuerySet[Word]) -> QuerySet[Word]:
    """Largest first, since those are the likeliest to be worth a rule."""
    rules = Rule.objects.visible().filter(word=OuterRef("pk"), status__in=UNDER_REVIEW)
    return words.filter(~Exists(rules)).order_by("-size", "name")


def explained(words: Sequence[Word]) -> list[IdleWord]:
    studies = Study.objects.filter(word__in=words, state=Study.State.CURRENT)
    found, sizes = dict(studies.values_list("word").annotate(Sum("rules"))), training_sizes(words)
    return [
        IdleWord(word, sizes[word.pk], _reason(sizes[word.pk], found.get(word.pk)), bool(found.get(word.pk)))
        for word in words
    ]


def _reason(size: int, found: int | None) -> str:
    if not size:
        return "It has no tagged training sentence."
    if found is None:
        return "No run has studied it. A run skips a word without several sentences in each of two senses."
    if not found:
        return "The run found nothing that tells its senses apart. More sentences may help."
    return f"The run found {counted(found, 'rule')}, with too little evidence to be selected."
