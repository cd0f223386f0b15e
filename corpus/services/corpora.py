"""Creates, configures and deletes corpora."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, models, transaction

from corpus.job_access import scope_of
from corpus.models import Corpus
from wsdreview.errors import ConflictError, InputError
from wsdreview.jobs.services import drop_scope

#: Called, inside the change's transaction, with a corpus whose `verdicts_needed` has changed.
ON_VERDICTS_NEEDED: list[Callable[[Corpus], None]] = []


def create_corpus(*, name: str, **settings: Any) -> Corpus:
    corpus = Corpus(name=name, **settings)
    _validate(corpus)
    try:
        with transaction.atomic():
            corpus.save()
    except IntegrityError:
        raise InputError("A corpus of this name already exists.") from None
    return corpus


def lock_corpus(corpus_id: int) -> Corpus:
    """The corpus as it is now, which it will stay until the transaction ends."""
    corpus = Corpus.objects.select_for_update(no_key=True).filter(pk=corpus_id).first()
    if corpus is None:
        raise ConflictError("The corpus has been deleted.")
    return corpus


@transaction.atomic
def configure_corpus(*, corpus: Corpus, **settings: Any) -> None:
    """Change the description, the languages or the verdicts that a rule needs."""
    needed = lock_corpus(corpus.pk).verdicts_needed
    for name, value in settings.items():
        setattr(corpus, name, value)
    _validate(corpus)
    corpus.save(update_fields=list(settings))
    if settings.get("verdicts_needed", needed) != needed:
        for callback in ON_VERDICTS_NEEDED:
            callback(corpus)


def _validate(corpus: Corpus) -> None:
    try:
        corpus.full_clean()
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None


@transaction.atomic
def delete_corpus(*, corpus: Corpus, typed_name: str) -> None:
    """Delete the corpus with all that belongs to it, if the caller has typed its name."""
    if typed_name.strip() != corpus.name.strip():
        raise InputError(f"Nothing was deleted. To delete this corpus, type its name exactly: {corpus.name}")
    drop_scope(scope=scope_of(corpus))
    Corpus.objects.select_for_update().filter(pk=corpus.pk).first()
    # Django's own cascade loads every row that has dependants: gigabytes, for a large corpus.
    for model, lookup in reversed(parts_of_a_corpus().items()):
        rows = model._base_manager.filter(**{lookup: corpus.pk})
        rows._raw_delete(rows.db)
    corpus.delete()


def parts_of_a_corpus() -> dict[type[models.Model], str]:
    """Each model of any app whose rows cannot exist without a corpus, with the lookup of that corpus, nearest first."""
    lookups: dict[type[models.Model], str] = {}
    queue: list[tuple[type[models.Model], str]] = [(Corpus, "pk")]
    for model, lookup in queue:
        for relation in model._meta.get_fields(include_hidden=True):
            if isinstance(relation, models.ManyToOneRel) and not relation.field.null:
                part = relation.field.model
                if part not in lookups:
                    lookups[part] = f"{relation.field.name}__{lookup}"
                    queue.append((part, lookups[part]))
    return lookups
