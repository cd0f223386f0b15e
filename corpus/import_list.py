"""A corpus's imports as people made them: one for each upload, however many splits it held."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count

from corpus.models import Corpus, Import, Instance, Split
from corpus.models.corpora import DevSplit


@dataclass(frozen=True)
class Listed:
    #: The first of the upload's parts.
    source: Import
    #: Its instances in each split that has any, as they are now.
    sizes: dict[str, int]

    @property
    def size(self) -> int:
        return sum(self.sizes.values())


def by_upload(corpus: Corpus) -> list[list[Import]]:
    """The parts of each upload, the latest upload first."""
    uploads = defaultdict(list)
    for part in corpus.imports.visible().order_by("pk"):
        uploads[(part.attempt, part.digest) if part.attempt else part.pk].append(part)
    return list(reversed(uploads.values()))


def listed(corpus: Corpus, uploads: Sequence[Sequence[Import]]) -> list[Listed]:
    moved = _set_aside(corpus, (part for parts in uploads for part in parts if part.split == Split.TRAIN))
    entries = []
    for parts in uploads:
        sizes = Counter(dict.fromkeys(Split.values, 0))
        for part in parts:
            sizes[part.split] += part.size - moved[part.pk]
            sizes[Split.DEV] += moved[part.pk]
        entries.append(Listed(parts[0], dict(+sizes)))
    return entries


def _set_aside(corpus: Corpus, parts: Iterable[Import]) -> Counter[int]:
    """How many of each part's instances the dev split has taken. Without one, no instance needs reading."""
    if not DevSplit.objects.filter(corpus=corpus).exists():
        return Counter()
    dev = Instance.objects.filter(source__in=list(parts), split=Split.DEV)
    return Counter(dict(dev.values_list("source").annotate(number=Count("*"))))
