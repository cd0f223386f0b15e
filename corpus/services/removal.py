"""Takes a finished import out of its corpus again. Rules, verdicts and releases stay."""

from collections import Counter

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from corpus.job_access import scope_of
from corpus.models import Change, Corpus, Import, Instance, Sentence, StoredColumn
from corpus.models.corpora import DevSplit
from corpus.services.corpora import lock_corpus
from corpus.services.storing import delete_unused_senses, resize
from wsdreview.batches import batches
from wsdreview.errors import ConflictError
from wsdreview.jobs.models import Job


def parts_of(source: Import) -> QuerySet[Import]:
    """Every split of the import's upload. They share sentences and files, so they can only go together."""
    together = Q(attempt=source.attempt, digest=source.digest) if source.attempt else Q(pk=source.pk)
    return Import.objects.visible().filter(together, corpus=source.corpus_id).order_by("pk")


@transaction.atomic
def remove_import(*, source: Import) -> int:
    """Returns how many instances went. The same files can then be imported again."""
    corpus = lock_corpus(source.corpus_id)
    if job := Job.objects.whole().active().filter(scope=scope_of(corpus), user__isnull=False).first():
        raise ConflictError(f"Nothing was removed, because “{job.title}” is under way. Let it end, or cancel it.")
    if not (parts := list(parts_of(source))):
        raise ConflictError("The import has already been removed.")
    instances = Instance.objects.filter(source__in=parts)
    sizes = Counter(dict(instances.values_list("word").annotate(Count("pk"))))
    # Words are locked before their instances, as in the correction of a tag.
    resize({word: -size for word, size in sizes.items()})
    senses = {pk for ids in instances.values_list("sense_ids", flat=True).iterator() for pk in ids}
    _leave_dev_split(corpus, instances)
    # Django's own cascade would load every instance and sentence.
    for rows in (Change.objects.filter(instance__in=instances), instances, Sentence.objects.filter(source__in=parts)):
        rows._raw_delete(rows.db)
    parts_of(source).delete()
    for words in batches(sizes):
        StoredColumn.objects.filter(word__in=words).delete()
        delete_unused_senses(words, senses)
    if not corpus.imports.visible().exists():
        Corpus.objects.filter(pk=corpus.pk).update(tagset="")
    return sizes.total()


def _leave_dev_split(corpus: Corpus, instances: QuerySet[Instance]) -> None:
    if split := DevSplit.objects.filter(corpus=corpus).first():
        split.instance_ids = sorted(set(split.instance_ids) - set(instances.values_list("pk", flat=True)))
        if split.instance_ids:
            split.save(update_fields=["instance_ids"])
        else:
            split.delete()
