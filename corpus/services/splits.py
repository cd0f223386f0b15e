"""Sets part of the training instances aside as a dev split, and puts it back."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Count, F, Sum

from corpus.columns import relabelled
from corpus.models import Corpus, Instance, Split, Word
from corpus.models.corpora import DevSplit
from corpus.services.corpora import lock_corpus
from corpus.tokens import text_key
from wsdreview.batches import batches
from wsdreview.errors import ConflictError, InputError

MIN_SHARE, MAX_SHARE, DEFAULT_SHARE = 0.01, 0.5, 0.2
MAX_SEED = 2**31 - 1
_BATCH = 5000


def split_sizes(corpus: Corpus) -> dict[str, int]:
    """Nearly all instances are for training, so those are not counted but left over."""
    others = Instance.objects.filter(source__in=corpus.imports.visible()).exclude(split=Split.TRAIN)
    counted = dict(others.values_list("split").annotate(number=Count("*")))
    total = corpus.words.aggregate(total=Sum("size", default=0))["total"]
    return dict.fromkeys(Split.values, 0) | {Split.TRAIN.value: total - sum(counted.values())} | counted


def draw(instances: Iterable[tuple[int, str]], share: float, seed: int) -> list[int]:
    """The ids of about that share of (id, sentence text) pairs. Equal texts go together, or dev would leak into train.

    Texts are shuffled by a seeded hash, so the draw does not depend on the order of the files.
    """
    groups = defaultdict(list)
    for pk, text in instances:
        groups[hashlib.blake2b(f"{seed} {text_key(text)}".encode(), digest_size=8).digest()].append(pk)
    wanted = round(share * sum(map(len, groups.values())))
    drawn: list[int] = []
    for key in sorted(groups):
        # A group is taken if that brings the size no further from the goal.
        if len(drawn) + len(groups[key]) / 2 <= wanted:
            drawn += groups[key]
    return sorted(drawn)


def set_dev_aside(*, corpus: Corpus, share: float = DEFAULT_SHARE, seed: int = 0) -> DevSplit:
    if not MIN_SHARE <= share <= MAX_SHARE:
        raise InputError(f"The dev split can take from {MIN_SHARE:.0%} to {MAX_SHARE:.0%} of the training instances.")
    # Drawn before the transaction, so that verdicts do not wait for it.
    train = Instance.objects.visible().filter(source__corpus=corpus, split=Split.TRAIN)
    ids = draw(train.values_list("pk", "sentence__text").iterator(), share, seed)
    with transaction.atomic():
        if _locked_split(corpus):
            raise ConflictError("A dev split is already set aside. Put it back before drawing another.")
        if not ids:
            raise InputError("There are too few different training sentences to set that share aside.")
        _move(ids, Split.DEV)
        return DevSplit.objects.create(corpus=corpus, share=share, seed=seed, instance_ids=ids)


@transaction.atomic
def put_dev_back(*, corpus: Corpus) -> int:
    """Returns how many instances went back to train."""
    split = _locked_split(corpus)
    if not split:
        raise InputError("No dev split is set aside. Instances that were uploaded as dev stay there.")
    _move(split.instance_ids, Split.TRAIN)
    split.delete()
    return len(split.instance_ids)


def _locked_split(corpus: Corpus) -> DevSplit | None:
    lock_corpus(corpus.pk)
    return DevSplit.objects.filter(corpus=corpus).first()


def _move(ids: Sequence[int], split: Split) -> None:
    instances = [Instance.objects.filter(pk__in=batch) for batch in batches(ids, _BATCH)]
    word_ids = {pk for batch in instances for pk in batch.values_list("word_id", flat=True)}
    # Words are locked before their instances, as in the correction of a tag.
    for some in batches(sorted(word_ids), _BATCH):
        # Only a word with stored columns has any to keep. The thousands of others take one statement.
        with_columns = Word.objects.filter(pk__in=some, columns__isnull=False).distinct()
        for word in with_columns:
            relabelled(word)
        others = set(some) - {word.pk for word in with_columns}
        Word.objects.filter(pk__in=others).update(revision=F("revision") + 1)
    for batch in instances:
        batch.update(split=split)
