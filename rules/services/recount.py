"""Keeps rules' plain counts in step with their word's instances."""

from collections.abc import Callable, Sequence

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from corpus.columns import current_senses, load_table
from corpus.models import Corpus, Word
from rules.engine.conditions import features_of, from_json
from rules.engine.counts import Counts
from rules.models.rules import Rule
from rules.models.runs import Counted
from rules.services.catalogue import count_fields
from rules.services.history import lock_words
from rules.services.stamps import restamp
from wsdreview import bulk

COUNT_FIELDS = (*Counts._fields, "dev_right", "dev_wrong")


def stale_words() -> QuerySet[Word]:
    """Words whose instances have changed since their rules were counted."""
    behind = Q(counted__isnull=True) | Q(counted__revision__lt=F("revision"))
    return Word.objects.filter(behind, Exists(Rule.objects.filter(word=OuterRef("pk"))))


def recount(word: Word) -> bool:
    """Bring the counts of the word's rules up to date, and say whether they were stale. If not, this is one query."""
    if Counted.objects.filter(word=word, revision=F("word__revision")).exists():
        return False
    while not _try_recount(word):
        pass
    return True


def recount_stale(corpus: Corpus, progress: Callable[[int, int, str], object] = lambda *_: None) -> int:
    """Recount each stale word of the corpus, and return how many there were."""
    words = list(stale_words().filter(corpus=corpus))
    for done, word in enumerate(words):
        progress(done, len(words), word.name)
        recount(word)
    return len(words)


def freshen(rules: Sequence[Rule]) -> None:
    """Give loaded rules their current counts, without waiting for the job. If none is stale, this is one query."""
    if stale := list(stale_words().filter(pk__in={rule.word_id for rule in rules})):
        for word in stale:
            recount(word)
        counts = Rule.objects.only(*COUNT_FIELDS).in_bulk([rule.pk for rule in rules])
        for rule in rules:
            vars(rule).update({name: getattr(counts.get(rule.pk, rule), name) for name in COUNT_FIELDS})


def _try_recount(word: Word) -> bool:
    """Counting holds no lock, so it is void if the word changes meanwhile."""
    word.refresh_from_db(fields=["revision", "size"])
    stored = list(word.rules.values_list("pk", "sense_id", "conditions", *COUNT_FIELDS))
    tests = [from_json(row[2]) for row in stored]
    changed = []
    if stored:
        table, senses = load_table(word, features_of(*tests)), current_senses(word)
        for (pk, sense_id, _, *before), conditions in zip(stored, tests, strict=True):
            counts = count_fields(conditions, senses[sense_id].label, table)
            if (after := [counts[name] for name in COUNT_FIELDS]) != before:
                changed.append((*after, pk))
    with transaction.atomic():
        lock_words([word.pk])
        if Word.objects.filter(pk=word.pk).exclude(revision=word.revision).exists():
            return False
        bulk.update(Rule, COUNT_FIELDS, changed)
        if changed:
            restamp([word.pk])
        # A rule added meanwhile may have been counted at an earlier revision. The word then stays stale.
        if not word.rules.filter(pk__gt=max((row[0] for row in stored), default=0)).exists():
            Counted.objects.bulk_create(
                [Counted(word=word, revision=word.revision)],
                update_conflicts=True,
                update_fields=["revision"],
                unique_fields=["word"],
            )
    return True
