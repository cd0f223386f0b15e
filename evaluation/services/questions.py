"""The instances on which a corpus scores systems, and the names by which files refer to them."""

from collections.abc import Mapping

from django.db.models import QuerySet

from corpus.models import Corpus, Instance, Split
from evaluation.models import Protocol
from evaluation.scoring.answers import Reference, as_field, join
from wsdreview.errors import InputError


def instances_in(corpus: Corpus) -> QuerySet[Instance]:
    return Instance.objects.visible().filter(source__corpus=corpus)


def _test_instances(corpus: Corpus) -> QuerySet[Instance]:
    """Nothing moves into the test split, so naming the imports' split spares a look at every other instance."""
    return instances_in(corpus).filter(source__split=Split.TEST, split=Split.TEST).order_by("pk")


def protocol_of(corpus: Corpus) -> Protocol:
    return Protocol.TEST if _test_instances(corpus).exists() else Protocol.FOLDS


def asked_instances(corpus: Corpus, protocol: str) -> QuerySet[Instance]:
    """The test split or, for cross-validation, every tagged training instance."""
    if protocol == Protocol.TEST:
        return _test_instances(corpus)
    instances = instances_in(corpus).filter(split=Split.TRAIN).exclude(sense_ids=[]).order_by("pk")
    if not instances.exists():
        raise InputError(f"{corpus.name} has no test split and no tagged training instance. Import some first.")
    return instances


def scored_instances(corpus: Corpus, protocol: str) -> QuerySet[Instance]:
    """All that may have been asked: since a cross-validation, some may have been untagged or set aside as dev."""
    if protocol == Protocol.TEST:
        return _test_instances(corpus)
    return instances_in(corpus).exclude(split=Split.TEST).order_by("pk")


def references(instances: QuerySet[Instance]) -> dict[Reference, int]:
    """Each instance's word and id, as the corpus's export has them: the later of two equal ids gets a suffix."""
    found: dict[Reference, int] = {}
    # Training instances come before those set aside as dev, since an export of them alone knows of no others.
    for pk, word, external_id in instances.order_by("-split", "pk").values_list("pk", "word__name", "external_id"):
        item, name = as_field(word), as_field(external_id) or str(pk)
        found[item, f"{name[:180]}-{pk}" if (item, name) in found else name] = pk
    return found


def by_instance[T](given: Mapping[Reference, T], instances: QuerySet[Instance], file: str, where: str) -> dict[int, T]:
    """A file's entries by instance id. Where imports share ids, a file that has no suffix may mean either import."""
    named = references(instances)
    joined = join(given, named, file, where)
    unasked = set(instances.filter(split=Split.DEV).values_list("pk", flat=True))
    suffixed = {(item, name): name.removesuffix(f"-{pk}") for (item, name), pk in named.items() if pk not in unasked}
    twins = {later: plain for later, plain in suffixed.items() if plain != later[1] and (later[0], plain) in joined}
    if twins and joined.keys().isdisjoint(twins):
        (item, name), plain = next(iter(twins.items()))
        raise InputError(
            f"{file} may mean either of two imports that have the id “{item} {plain}”. Use the ids of the corpus's "
            f"export, where the later one is “{name}”. A key can also be uploaded together with its corpus file."
        )
    return {named[reference]: value for reference, value in joined.items()}


def sentences_to_translate(corpus: Corpus) -> list[str]:
    """Each distinct sentence of the asked instances, on one line."""
    texts = asked_instances(corpus, protocol_of(corpus)).values_list("sentence__text", flat=True)
    return list(dict.fromkeys(map(one_line, texts)))


def one_line(text: str) -> str:
    return " ".join(text.split())
