"""The instances on which a corpus scores systems, and the names by which files refer to them."""

from django.db.models import QuerySet

from corpus.models import Corpus, Instance, Split
from evaluation.models import Protocol
from evaluation.scoring.answers import Reference, as_field
from wsdreview.errors import InputError


def instances_in(corpus: Corpus) -> QuerySet[Instance]:
    return Instance.objects.visible().filter(source__corpus=corpus)


def protocol_of(corpus: Corpus) -> Protocol:
    return Protocol.TEST if instances_in(corpus).filter(split=Split.TEST).exists() else Protocol.FOLDS


def asked_instances(corpus: Corpus, protocol: str) -> QuerySet[Instance]:
    """The test split or, for cross-validation, every tagged training instance."""
    instances = instances_in(corpus).order_by("pk")
    if protocol == Protocol.TEST:
        return instances.filter(split=Split.TEST)
    instances = instances.filter(split=Split.TRAIN).exclude(sense_ids=[])
    if not instances.exists():
        raise InputError(f"{corpus.name} has no test split and no tagged training instance. Import some first.")
    return instances


def scored_instances(corpus: Corpus, protocol: str) -> QuerySet[Instance]:
    """All that may have been asked: since a cross-validation, some may have been untagged or set aside as dev."""
    splits = [Split.TEST] if protocol == Protocol.TEST else [Split.TRAIN, Split.DEV]
    return instances_in(corpus).filter(split__in=splits).order_by("pk")


def references(instances: QuerySet[Instance]) -> dict[Reference, int]:
    """Each instance's word and id, as the corpus's export has them: the later of two equal ids gets a suffix."""
    found: dict[Reference, int] = {}
    for pk, word, external_id in instances.values_list("pk", "word__name", "external_id"):
        item, name = as_field(word), as_field(external_id) or str(pk)
        found[item, f"{name[:180]}-{pk}" if (item, name) in found else name] = pk
    return found


def sentences_to_translate(corpus: Corpus) -> list[str]:
    """Each distinct sentence of the asked instances, on one line."""
    texts = asked_instances(corpus, protocol_of(corpus)).values_list("sentence__text", flat=True)
    return list(dict.fromkeys(map(one_line, texts)))


def one_line(text: str) -> str:
    return " ".join(text.split())
