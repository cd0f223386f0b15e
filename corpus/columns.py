"""Loads a word's `Table`. A column is extracted when first needed, then stored and kept in memory."""

import json
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Count, F

from corpus.models import Instance, Sense, Split, StoredColumn, Word
from corpus.models.instances import TOKEN_FIELDS
from corpus.models.words import after_merges
from corpus.table import Column, Table, extract
from corpus.tokens import Tokens
from wsdreview.bulk import Insert

#: A process keeps the columns of its most recently used words, up to this many instances in all.
CACHED_INSTANCES = 60_000

_SENSES, _SPLITS, _IDS = "#senses", "#splits", "#ids"
_LABELS = {_SENSES, _SPLITS, _IDS}
_LABEL_FIELDS = ("pk", "split", "sense_ids")
_STORED_FIELDS = ("name", "vocabulary", "sizes", "codes")


@dataclass
class _Loaded:
    size: int
    columns: dict[str, Column] = field(default_factory=dict)
    ids: np.ndarray | None = None


_cache: OrderedDict[tuple[int, int], _Loaded] = OrderedDict()
_cache_lock = threading.Lock()

#: Each distinct list of sense ids, with its number of instances.
TagCounts = list[tuple[list[int], int]]
#: A word with fewer instances is quick to count again.
_TAG_COUNTS_KEPT_FROM = 200
_tag_counts: dict[int, tuple[int, TagCounts]] = {}


def load_table(word: Word, features: Iterable[str] = (), *, store: bool = True) -> Table:
    """The word's instances in order of id, with the named features.

    If the word has changed since it was fetched, the table is the newer one, and `word.revision` is brought up to it.
    A caller that reads many words once passes `store=False`, which writes nothing.
    """
    names = set(features)
    while True:
        loaded = _cached(word)
        if missing := (names | _LABELS) - loaded.columns.keys():
            loaded.columns.update(_stored(word, missing))
        if not (missing := missing - loaded.columns.keys()):
            break
        made = _make(word, missing)
        revision = word.revision
        # Naming the senses drops any that were prefetched, which may be older than the revision.
        word.refresh_from_db(fields=["revision", "size", "senses"])
        if word.revision == revision:
            if store:
                _store(word, made)
            loaded.columns.update(made)
            break
    columns = loaded.columns
    if loaded.ids is None:
        loaded.ids = np.array(columns[_IDS].vocabulary, np.int64)
    return Table({name: columns[name] for name in names}, columns[_SENSES], columns[_SPLITS], loaded.ids)


def label_tables(words: Collection[Word]) -> dict[int, Table]:
    """Tables with no feature, by word id, in two queries. A word that has changed since it was fetched is left out.

    This is for a pass over many words whose senses were prefetched. Nothing is stored or kept.
    """
    labels = defaultdict(list)
    instances = Instance.objects.visible().filter(word__in=words).order_by("pk")
    for word_id, *row in instances.values_list("word", *_LABEL_FIELDS):
        labels[word_id].append(row)
    revisions = dict(Word.objects.filter(pk__in=[word.pk for word in words]).values_list("pk", "revision"))
    made = {word.pk: _label_columns(word, labels[word.pk]) for word in words if revisions.get(word.pk) == word.revision}
    return {
        pk: Table({}, columns[_SENSES], columns[_SPLITS], np.array(columns[_IDS].vocabulary, np.int64))
        for pk, columns in made.items()
    }


def relabelled(word: Word) -> None:
    """Record, inside the change's transaction, that senses or splits changed while the instances stayed the same."""
    Word.objects.filter(pk=word.pk).update(revision=F("revision") + 1)
    word.refresh_from_db(fields=["revision"])
    kept = word.columns.filter(revision=word.revision - 1).exclude(name__in=_LABELS)
    kept.update(revision=word.revision)


def current_senses(word: Word) -> dict[int, Sense]:
    """For the id of each of the word's senses, the sense that it counts as after merges."""
    senses = {sense.pk: sense for sense in word.senses.all()}
    counts_as = after_merges({pk: sense.merged_into_id for pk, sense in senses.items()})
    return {pk: senses[counts_as[pk]] for pk in senses}


def tag_counts(words: Sequence[Word]) -> dict[int, TagCounts]:
    """Of the train and dev instances, by word id. A process keeps those of a large word while its revision stands."""
    kept = ((word, _tag_counts.get(word.pk)) for word in words)
    found = {word.pk: entry[1] for word, entry in kept if entry and entry[0] == word.revision}
    missing = [word for word in words if word.pk not in found]
    found |= {word.pk: [] for word in missing}
    instances = Instance.objects.visible().filter(word__in=missing).exclude(split=Split.TEST)
    for word_id, ids, count in instances.values_list("word_id", "sense_ids").annotate(number=Count("*")):
        found[word_id].append((ids, count))
    _tag_counts.update({w.pk: (w.revision, found[w.pk]) for w in missing if w.size >= _TAG_COUNTS_KEPT_FROM})
    return found


def forget_cached() -> None:
    _tag_counts.clear()
    with _cache_lock:
        _cache.clear()


def _cached(word: Word) -> _Loaded:
    with _cache_lock:
        key = (word.pk, word.revision)
        if key not in _cache:
            total = sum(loaded.size for loaded in _cache.values())
            while _cache and (total + word.size > CACHED_INSTANCES or len(_cache) > 200):
                total -= _cache.popitem(last=False)[1].size
            _cache[key] = _Loaded(word.size)
        _cache.move_to_end(key)
        return _cache[key]


def _stored(word: Word, names: set[str]) -> dict[str, Column]:
    rows = word.columns.filter(revision=word.revision, name__in=names).values_list(*_STORED_FIELDS)
    return {
        name: Column(vocabulary, np.frombuffer(sizes, "<i4"), np.frombuffer(codes, "<i4"))
        for name, vocabulary, sizes, codes in rows
    }


def _make(word: Word, names: set[str]) -> dict[str, Column]:
    instances = Instance.objects.visible().filter(word=word).order_by("pk")
    made = {}
    if features := names - _LABELS:
        rows = instances.values_list("position", *(f"sentence__{name}" for name in TOKEN_FIELDS))
        made = extract([(Tokens(*row[1:]), row[0]) for row in rows], features)
    if names & _LABELS:
        made |= _label_columns(word, list(instances.values_list(*_LABEL_FIELDS)))
    return made


def _label_columns(word: Word, labels: Sequence[Sequence[Any]]) -> dict[str, Column]:
    senses = current_senses(word)
    return {
        _IDS: Column.of((str(pk),) for pk, _, _ in labels),
        _SPLITS: Column.of((split,) for _, split, _ in labels),
        _SENSES: Column.of(list(dict.fromkeys(senses[pk].label for pk in ids)) for _, _, ids in labels),
    }


def _store(word: Word, columns: dict[str, Column]) -> None:
    rows = [
        (name, json.dumps(column.vocabulary), *(part.astype("<i4").tobytes() for part in (column.sizes, column.codes)))
        for name, column in sorted(columns.items())
    ]
    insert = Insert(StoredColumn, _STORED_FIELDS, rows, skip_existing=True, word_id=word.pk, revision=word.revision)
    outdated = word.columns.filter(revision__lt=word.revision)
    with transaction.atomic():
        outdated.delete()
        insert.run()
