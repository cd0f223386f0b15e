"""Hides the rules of a word that has lost its last instance, until it has instances again."""

from collections.abc import Collection

from rules.models import Rule
from rules.services.stamps import restamp


def follow_words(word_ids: Collection[int], visible: bool) -> None:
    Rule.objects.filter(word__in=word_ids, pending=visible).update(pending=not visible)
    restamp(word_ids)
