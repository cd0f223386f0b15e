"""What a corpus holds, for its pages and API. Nothing here counts or shows a test instance's senses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Count, QuerySet

from corpus.features import FEATURES
from corpus.models import Change, Corpus, Instance, Sense, Split, Word
from corpus.services.changes import may_undo
from wsdreview.accounts.models import User

HISTORY_SHOWN = 20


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
    """Each word's senses, commonest first. A sense that no instance has is listed only if it is described."""
    senses = {sense.pk: sense for sense in Sense.objects.filter(word__in=words)}
    entries = {pk: Entry(sense) for pk, sense in senses.items() if not sense.merged_into_id}
    counts_as = {}
    for pk, sense in senses.items():
        while sense.merged_into_id:
            sense = senses[sense.merged_into_id]
        counts_as[pk] = sense.pk
        if pk != sense.pk:
            entries[sense.pk].merged.append(senses[pk].label)

    tagged: Counter[int] = Counter()
    instances = Instance.objects.visible().filter(word__in=words).exclude(split=Split.TEST)
    for word_id, ids, count in instances.values_list("word_id", "sense_ids").annotate(Count("pk")):
        tagged[word_id] += count * bool(ids)
        # A sense made since the first query is left for the next request.
        for pk in {counts_as[pk] for pk in ids if pk in counts_as}:
            entries[pk].count += count

    by_word = defaultdict(list)
    for entry in sorted(entries.values(), key=lambda entry: (-entry.count, entry.sense.label)):
        if entry.count or entry.sense.gloss or entry.sense.translations:
            entry.share = entry.count / (tagged[entry.sense.word_id] or 1)
            by_word[entry.sense.word_id].append(entry)
    return {word.pk: by_word[word.pk] for word in words}


def instance_features(instance: Instance) -> dict[str, Sequence[str]]:
    """The values of each feature that is known for the instance."""
    tokens = instance.sentence.tokens()
    read = {name: feature.read(tokens, instance.position) for name, feature in FEATURES.items()}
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
