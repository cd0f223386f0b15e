"""Tells any process whether a corpus's rules have changed, without reading them.

A review action is told by its event. Whatever else shows, hides, recounts or selects rules must call `restamp`.
"""

import secrets
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet, Sum

from corpus.models import Corpus, Word
from rules.models.review import Event
from rules.models.rules import Rule, Stamp


def restamp(word_ids: Iterable[int]) -> None:
    """Call it inside the change's transaction, which holds the words' locks."""
    stamps = [Stamp(word_id=pk, value=secrets.randbits(40)) for pk in set(word_ids)]
    Stamp.objects.bulk_create(stamps, update_conflicts=True, update_fields=["value"], unique_fields=["word"])


def state_of(corpora: Sequence[Corpus], *, statuses: bool, labels: bool) -> Hashable:
    """It stays the same for as long as the visible rules and their counts do, and if asked their other parts."""
    return (
        Stamp.objects.filter(word__corpus__in=corpora).aggregate(sum=Sum("value"))["sum"],
        # Events are counted because on PostgreSQL one with a lower id may commit later.
        statuses and Event.objects.filter(corpus__in=corpora).count(),
        labels and Word.objects.filter(corpus__in=corpora).aggregate(sum=Sum("revision"))["sum"],
    )


@dataclass(frozen=True)
class Reading:
    """A query that may read every rule. Equal ones give equal rows, so what is made of those can be kept."""

    sql: str
    parameters: tuple[Any, ...]
    #: Changes whenever the rows would.
    state: Hashable

    @classmethod
    def of(cls, rows: QuerySet[Rule, Any], state: Hashable) -> Self:
        try:
            return cls(*rows.query.sql_with_params(), state)
        except EmptyResultSet:
            return cls("", (), state)

    def rows(self) -> list[tuple[Any, ...]]:
        """The ORM would convert each of tens of thousands of rows, which takes half as long again."""
        if not self.sql:
            return []
        with connection.cursor() as cursor:
            cursor.execute(self.sql, self.parameters)
            return cursor.fetchall()
