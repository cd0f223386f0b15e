"""A run's work on one word: learning, and storing what was found where nobody sees it yet."""

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from corpus.columns import load_table
from corpus.models import Word
from corpus.table import Table
from rules.engine.conditions import Condition, to_json
from rules.engine.counts import Counts
from rules.engine.findings import Findings, GrownTree, Source
from rules.engine.notation import write_conditions
from rules.engine.selection import passes_evidence
from rules.learners import get_learner
from rules.models.rules import Rule, rule_key
from rules.models.runs import Counted, Origin, Run, Study, Tree
from rules.services.catalogue import count_fields
from rules.services.history import lock_words
from rules.services.recount import COUNT_FIELDS, recount
from wsdreview.batches import batches
from wsdreview.bulk import Insert

#: Rules written in one transaction: few enough that a verdict never waits long for SQLite's one write lock.
BATCH = 500
#: A word with fewer instances is quicker to extract again than to store as columns.
STORED_COLUMNS_FROM = 50

_RULE_COLUMNS = ("key", "sense_id", "conditions", "notation", *COUNT_FIELDS)
_TABLES = [f"{table}_{cell}" for table in ("known", "unknown") for cell in Counts._fields]
_ORIGIN_COLUMNS = ("rule_id", "evident", *_TABLES, *Source._fields[2:])

Batch = Callable[[], AbstractContextManager[None]]


class _Draft(NamedTuple):
    key: str
    row: tuple[Any, ...]
    evident: bool
    sources: list[Source]


def study_word(*, run: Run, word: Word, attempt: int, batch: Batch) -> Study:
    """Each write is made inside `batch()`, a transaction that only the job's current attempt can enter."""
    learner = get_learner(run.learner)
    recount(word)
    table = load_table(word, learner.features(run.options, run.corpus), store=word.size >= STORED_COLUMNS_FROM)
    # Read before the learning, during which someone may rename a sense.
    sense_ids = dict(word.senses.values_list("label", "pk"))
    findings = learner.learn(table, run.options, word)
    drafts = list(_drafts(table, findings, sense_ids))
    study = Study(run=run, word=word, attempt=attempt, revision=word.revision, **findings.sample._asdict())
    study.tree_count, study.branches = len(findings.trees), sum(tree.branches for tree in findings.trees)
    study.rules, study.usable = len(drafts), sum(len(draft.sources) for draft in drafts)
    study.selected = sum(
        learner.proposes or draft.evident or any(source.selected for source in draft.sources) for draft in drafts
    )
    with batch():
        study.save()
        Insert(Tree, GrownTree._fields, findings.trees, study_id=study.pk).run()
    for some in batches(drafts, BATCH):
        _store(study, some, batch)
    return study


def _drafts(table: Table, findings: Findings, sense_ids: dict[str, int]) -> Iterator[_Draft]:
    @cache
    def spelt(condition: Condition) -> tuple[str, str]:
        return write_conditions([condition]), json.dumps(to_json([condition])[0])

    for (conditions, sense), sources in findings.rules.items():
        notations, documents = zip(*map(spelt, conditions), strict=True)
        notation = " AND ".join(notations)
        key, fields = rule_key(notation, sense_ids[sense]), count_fields(conditions, sense, table)
        counts = [fields[name] for name in COUNT_FIELDS]
        evident = findings.thresholds is not None and passes_evidence(Counts(*counts[:4]), findings.thresholds)
        yield _Draft(key, (key, sense_ids[sense], f"[{', '.join(documents)}]", notation, *counts), evident, sources)


def _store(study: Study, drafts: list[_Draft], batch: Batch) -> None:
    word, rows = study.word, [draft.row for draft in drafts]
    rules = Insert(
        Rule, _RULE_COLUMNS, rows, skip_existing=True, corpus_id=word.corpus_id, word_id=word.pk, pending=True
    )
    found = [
        (key, evident, *source.known, *source.unknown, *source[2:])
        for key, _, evident, sources in drafts
        for source in sources
    ]
    ids = Rule.objects.filter(word=word, key__in=[draft.key for draft in drafts]).values_list("key", "pk")
    origins = Insert(Origin, _ORIGIN_COLUMNS, found, study_id=study.pk, learner=study.run.learner)
    # If the word has changed and been recounted since its table was loaded, these counts make it stale again.
    recounted = Counted.objects.filter(word=word, revision__gt=study.revision)
    with batch():
        lock_words([word.pk])
        rules.run()
        origins.translate("rule_id", dict(ids))
        origins.run()
        recounted.update(revision=study.revision)


def discard(studies: QuerySet[Study]) -> None:
    """Delete studies that will never be shown, with the rules that nothing else has found."""
    for study in studies:
        with transaction.atomic():
            lock_words([study.word_id])
            study.delete()
        orphans = Rule.objects.filter(~Exists(Origin.objects.filter(rule=OuterRef("pk"))), word=study.word_id)
        # The rules of a word without instances are all pending, also those that people wrote.
        orphans = orphans.filter(word__size__gt=0)
        while True:
            with transaction.atomic():
                lock_words([study.word_id])
                ids = list(orphans.filter(pending=True).values_list("pk", flat=True)[:BATCH])
                if not ids:
                    break
                Rule.objects.filter(pk__in=ids).only("pk").delete()
