"""Reads Senseval's files into a corpus: another system's answers, the test split's key and a sense map."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.urls import reverse

from corpus.columns import relabelled
from corpus.formats import limits
from corpus.models import Instance
from evaluation.models import Evaluation, Protocol, Result, SenseHierarchy
from evaluation.scoring.answers import read_answers, read_key, read_sense_map
from evaluation.services.files import Commit, Delivery
from evaluation.services.inventory import Inventory
from evaluation.services.questions import asked_instances, by_instance, protocol_of, scored_instances
from evaluation.services.results import build_results
from evaluation.systems.base import Outcome
from wsdreview.errors import InputError


def uploaded(delivery: Delivery, system: str, protocol: str, outcomes: Iterable[Outcome], language: str = "") -> Commit:
    """Makes an evaluation of a system that ran elsewhere."""
    evaluation = Evaluation(
        corpus=delivery.corpus,
        author=delivery.user,
        system=system,
        label=delivery.label,
        protocol=protocol,
        language=language,
        done=True,
    )
    results = build_results(evaluation, outcomes)

    def commit() -> dict[str, Any]:
        evaluation.save()
        Result.objects.bulk_create(results, batch_size=100)
        return {
            "summary": f"Scored {evaluation}.",
            "url": evaluation.get_absolute_url(),
            "evaluations": [evaluation.pk],
        }

    return commit


def score_answers(delivery: Delivery) -> Commit:
    corpus, file, protocol = delivery.corpus, delivery.file, protocol_of(delivery.corpus)
    asked = dict(asked_instances(corpus, protocol).values_list("pk", "word_id"))
    where = f"the test split of {corpus.name}" if protocol == Protocol.TEST else corpus.name
    answers = by_instance(read_answers(file.text(), file.name), scored_instances(corpus, protocol), file.name, where)
    outcomes = {pk: Outcome(word) for pk, word in corpus.words.in_bulk(set(asked.values())).items()}
    for pk, word_id in asked.items():
        outcomes[word_id].answers[pk] = answers.get(pk, {})
    return uploaded(delivery, "answers", protocol, outcomes.values())


def _back(delivery: Delivery) -> str:
    return reverse("evaluations", args=[delivery.corpus.name])


def add_key(delivery: Delivery) -> Commit:
    """The key's senses replace those of the test instances that it names. Earlier evaluations are scored again."""
    corpus, file = delivery.corpus, delivery.file
    if protocol_of(corpus) != Protocol.TEST:
        raise InputError(f"{corpus.name} has no test split for the key to describe. Import the test sentences first.")
    instances = asked_instances(corpus, Protocol.TEST)
    words = dict(instances.values_list("pk", "word_id"))
    labels: dict[int, dict[int, list[str]]] = defaultdict(dict)
    joined = by_instance(read_key(file.text(), file.name), instances, file.name, f"the test split of {corpus.name}")
    for pk, senses in joined.items():
        if len(senses) > limits.SENSES_AN_INSTANCE or max(map(len, senses)) > limits.NAME_CHARACTERS:
            raise InputError(
                f"{file.name} gives an instance more than {limits.SENSES_AN_INSTANCE} senses, "
                f"or one of more than {limits.NAME_CHARACTERS} characters."
            )
        labels[words[pk]][pk] = list(dict.fromkeys(senses))

    def commit() -> dict[str, Any]:
        for word in corpus.words.filter(pk__in=labels).order_by("pk").select_for_update(no_key=True):
            inventory, tagged = Inventory.of(word), labels[word.pk]
            used = dict.fromkeys(label for senses in tagged.values() for label in senses)
            ids = {label: inventory.find(label) or word.senses.create(label=label).pk for label in used}
            rows = [Instance(pk=pk, sense_ids=[ids[label] for label in senses]) for pk, senses in tagged.items()]
            Instance.objects.bulk_update(rows, ["sense_ids", "confidence"], batch_size=500)
            relabelled(word)
        return {
            "summary": f"Set the senses of {len(joined):,} of {len(words):,} test instances.",
            "url": _back(delivery),
        }

    return commit


def add_sense_map(delivery: Delivery) -> Commit:
    ancestors = read_sense_map(delivery.file.text(), delivery.file.name)

    def commit() -> dict[str, Any]:
        SenseHierarchy.objects.update_or_create(corpus=delivery.corpus, defaults={"ancestors": ancestors})
        return {"summary": "Comparisons can now be scored at coarse and mixed grain.", "url": _back(delivery)}

    return commit
