"""What a corpus holds, for its pages and API. Nothing here counts or shows a test instance's senses."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import or_

import numpy as np
from django.db import connection
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Collate
from django.db.models.lookups import IContains, IStartsWith

from corpus.columns import load_table, tag_counts
from corpus.concordance import ordered_rows
from corpus.features import FEATURES
from corpus.formats.records import loosely
from corpus.models import Change, Corpus, Instance, Sense, Split, Word
from corpus.models.words import after_merges
from corpus.services.changes import may_undo
from corpus.table import Column, to_rows
from wsdreview.accounts.models import User

HISTORY_SHOWN = 20
WORD_ORDERS = {"size": ["-size", "name"], "name": ["name"]}
#: Asks `find_rows` for the instances without a sense.
UNTAGGED = "(untagged)"


@dataclass
class Entry:
    """A sense with its train and dev instances, counting those of the senses merged into it."""

    sense: Sense
    count: int = 0
    share: float = 0.0
    merged: list[str] = field(default_factory=list)


def inventory(word: Word) -> list[Entry]:
    return inventories([word])[word.pk]


def inventories(words: Sequence[Word]) -> dict[int, list[Entry]]:
    """Each word's senses, commonest first. A sense that no instance has is listed only if it is described.

    For many words, prefetch their senses.
    """
    senses = {sense.pk: sense for word in words for sense in word.senses.all()}
    entries = {pk: Entry(sense) for pk, sense in senses.items() if not sense.merged_into_id}
    counts_as = after_merges({pk: sense.merged_into_id for pk, sense in senses.items()})
    for pk, sense in senses.items():
        if sense.merged_into_id:
            entries[counts_as[pk]].merged.append(sense.label)

    counts, tagged = sense_counts(words, counts_as)
    for pk, entry in entries.items():
        entry.count = counts[pk]

    by_word = defaultdict(list)
    for entry in sorted(entries.values(), key=lambda entry: (-entry.count, entry.sense.label)):
        if entry.count or entry.sense.gloss or entry.sense.translations:
            entry.share = entry.count / (tagged[entry.sense.word_id] or 1)
            by_word[entry.sense.word_id].append(entry)
    return {word.pk: by_word[word.pk] for word in words}


def sense_counts(words: Sequence[Word], counts_as: Mapping[int, int]) -> tuple[Counter[int], Counter[int]]:
    """The train and dev instances of each sense, and the tagged ones of each word, by id."""
    counts, tagged = Counter[int](), Counter[int]()
    for word_id, tags in tag_counts(words).items():
        for ids, count in tags:
            tagged[word_id] += count * bool(ids)
            for pk in {counts_as.get(pk, pk) for pk in ids}:
                counts[pk] += count
    return counts, tagged


def training_sizes(words: Iterable[Word]) -> Counter[int]:
    """For each word's id, its tagged training instances, which are what rules are counted on."""
    tagged = Instance.objects.visible().filter(word__in=words, split=Split.TRAIN).exclude(sense_ids=[])
    return Counter(dict(tagged.values_list("word").annotate(number=Count("*"))))


def spelled_alike(entries: Iterable[Entry]) -> list[tuple[Entry, Entry]]:
    """Each sense that differs from a commoner one only in case or a full stop, with that one."""
    first: dict[str, Entry] = {}
    ranked = sorted(entries, key=lambda entry: (-entry.count, entry.sense.label != loosely(entry.sense.label)))
    pairs = ((entry, first.setdefault(loosely(entry.sense.label), entry)) for entry in ranked)
    return [(entry, commoner) for entry, commoner in pairs if entry is not commoner]


def find_words(corpus: Corpus, search: str = "", order: str = "size") -> QuerySet[Word]:
    """The words whose names start with any of the comma-separated searches, in one of `WORD_ORDERS`."""
    words = corpus.words.visible()
    starts = [part.strip() for part in search.split(",")[:50] if part.strip()]
    matches = reduce(or_, (_matching("name", start, at_start=True) for start in starts), Q())
    return words.filter(matches).order_by(*WORD_ORDERS.get(order, WORD_ORDERS["size"]))


def open_instances(word: Word, search: str = "") -> QuerySet[Instance]:
    """The word's train and dev instances whose sentence or translation holds the search, if there is one."""
    instances = word.instances.visible().exclude(split=Split.TEST)
    if search := search.strip():
        return instances.filter(_matching("sentence__text", search) | _matching("sentence__translation", search))
    return instances


def find_rows(word: Word, *, search: str = "", sense: str = "", split: str = "", order: str = "corpus") -> list[int]:
    """The numbers of the matching train and dev rows of the word's table, in one of the concordance's orders."""
    table = load_table(word)
    rows = table.splits.having(Split.TRAIN) | table.splits.having(Split.DEV)
    if split:
        rows &= table.splits.having(split)
    if sense:
        rows &= to_rows(table.senses.sizes == 0) if sense == UNTAGGED else table.senses.having(sense)
    if search.strip():
        rows &= to_rows(np.isin(table.ids, _found(word, table.splits, search)))
    return ordered_rows(word, rows, order)


@lru_cache(16)
def _found(word: Word, splits: Column, search: str) -> np.ndarray:
    """The ids that a search finds, kept for paging and sorting. Each revision of the word has its own `splits`."""
    return np.array(open_instances(word, search).values_list("pk", flat=True), np.int64)


def _matching(name: str, text: str, *, at_start: bool = False) -> Q:
    text = unicodedata.normalize("NFC", text[:200])
    # SQLite's LIKE ignores the case of ASCII letters only, and its regular expressions are slow.
    if all(letter.isascii() or letter.lower() == letter.upper() for letter in text):
        # This is all that PostgreSQL's C collation ignores too, which is a third quicker than the site's own.
        column = Collate(name, "C") if connection.vendor == "postgresql" else F(name)
        return Q((IStartsWith if at_start else IContains)(column, text))
    return Q(**{f"{name}__iregex": "^" * at_start + re.escape(text)})


def instance_features(instance: Instance) -> dict[str, Sequence[str]]:
    """The values of each feature that is known for the instance."""
    tokens = instance.sentence.tokens()
    read = {name: feature.read(tokens, instance.position) for name, feature in sorted(FEATURES.items())}
    return {name: values for name, values in read.items() if values}


def history(changes: QuerySet[Change], user: User, corpus: Corpus) -> Iterable[tuple[Change, bool]]:
    """The latest changes, each with whether the user is offered its undo."""
    latest = list(changes.select_related("actor")[:HISTORY_SHOWN])
    undone = {change.undoes_id for change in latest}
    offered, subjects = [], set()
    for change in latest:
        subject = (change.instance_id, change.sense_id)
        standing = change.action != Change.Action.UNDO and change.pk not in undone
        offered.append((change, standing and subject not in subjects and may_undo(change, user, corpus)))
        if standing:
            subjects.add(subject)
    return offered
