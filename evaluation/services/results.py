"""Stores a system's answers, and scores them against the senses as those now stand."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from django.db.models import Sum

from corpus.models import Corpus, Word
from corpus.services.tags import labels_of
from evaluation.models import Evaluation, Result
from evaluation.mt.glossary import Glossary, Rendering
from evaluation.scoring.answers import Answer, write_answers
from evaluation.scoring.scorer import Score, score
from evaluation.services.inventory import Inventory, inventories_of
from evaluation.services.questions import references, scored_instances
from evaluation.systems.base import Outcome

_SCORE_FIELDS = ["correct", "attempted", "total", "basis"]
#: A process keeps the sheets of evaluations up to this size.
_KEPT_ANSWERS = 10_000


class Gold:
    """The right senses of a corpus's instances under one protocol, for some words or all that have results."""

    def __init__(self, corpus: Corpus, protocol: str, word_ids: Collection[int] | None = None) -> None:
        # A test set may have a few hundred of a corpus's many thousand words.
        scored = Result.objects.filter(evaluation__corpus=corpus, evaluation__protocol=protocol)
        chosen: Iterable[int] = scored.values_list("word", flat=True) if word_ids is None else word_ids
        self.words: dict[int, Word] = corpus.words.filter(pk__in=chosen).in_bulk()
        self._instances = scored_instances(corpus, protocol).filter(word__in=chosen)
        self._chosen, self.whole = chosen, word_ids is None
        self._revisions = protocol, frozenset((pk, word.revision) for pk, word in self.words.items())

    def __eq__(self, other: object) -> bool:
        """Equal ones have the same keys and labels, though not always the same glosses."""
        return isinstance(other, Gold) and self._revisions == other._revisions

    def __hash__(self) -> int:
        return hash(self._revisions)

    @cached_property
    def inventories(self) -> dict[int, Inventory]:
        return inventories_of(self._chosen)

    @cached_property
    def keys(self) -> dict[int, dict[int, list[str]]]:
        """The labels of each tagged instance, by word id and then instance id."""
        keys: dict[int, dict[int, list[str]]] = defaultdict(dict)
        for pk, word_id, sense_ids in self._instances.values_list("pk", "word_id", "sense_ids"):
            # A sense newer than the inventory raised its word's revision, so this score will be made again.
            if word_id in self.words and sense_ids and self.inventories[word_id].current.keys() >= set(sense_ids):
                keys[word_id][pk] = labels_of(sense_ids, self.inventories[word_id].current)
        return keys

    def basis(self, result: Result, language: str) -> str:
        return f"{self.words[result.word_id].revision} {self.inventories[result.word_id].digest if language else ''}"


class Sheet(NamedTuple):
    """One word's answers under today's labels, with the right senses of those instances that have any."""

    result: Result
    word: Word
    answers: dict[int, Answer]
    key: dict[int, list[str]]


def renderings_of(result: Result) -> dict[int, Rendering]:
    return {int(pk): Rendering(*fields) for pk, fields in result.renderings.items()}


def _mark(result: Result, language: str, gold: Gold) -> Sheet:
    """Bring the result's answers and score up to date, without saving it."""
    inventory, basis = gold.inventories[result.word_id], gold.basis(result, language)
    if language and result.basis != basis:
        glossary = Glossary(inventory.glosses, language)
        result.answers = {str(pk): glossary.answer(rendering) for pk, rendering in renderings_of(result).items()}
    answers = {int(pk): inventory.resolve(answer, result.sense_ids) for pk, answer in result.answers.items()}
    key = {pk: labels for pk, labels in gold.keys[result.word_id].items() if pk in answers}
    vars(result).update(vars(score(answers, key)), basis=basis)
    return Sheet(result, gold.words[result.word_id], answers, key)


def build_results(evaluation: Evaluation, outcomes: Iterable[Outcome]) -> list[Result]:
    """Unsaved rows, already scored."""
    outcomes = list(outcomes)
    gold = Gold(evaluation.corpus, evaluation.protocol, [outcome.word.pk for outcome in outcomes])
    results = []
    for outcome in outcomes:
        inventory = gold.inventories[outcome.word.pk]
        labels = {label for answer in outcome.answers.values() for label in answer}
        result = Result(
            evaluation=evaluation,
            word=outcome.word,
            answers=outcome.answers,
            sense_ids={label: pk for label in labels if (pk := inventory.find(label))},
            renderings=outcome.renderings,
            occurrences=outcome.occurrences,
        )
        results.append(_mark(result, evaluation.language, gold).result)
    return results


def sheets(evaluation: Evaluation, gold: Gold) -> list[Sheet]:
    """The evaluation's sheets for the words of `gold`, by name. Scores that had gone stale are stored again."""
    keeps = evaluation.done and not evaluation.language and gold.whole
    if keeps and evaluation.results.aggregate(size=Sum("total", default=0))["size"] <= _KEPT_ANSWERS:
        return [sheet._replace(word=gold.words[sheet.word.pk]) for sheet in _kept(evaluation, evaluation.created, gold)]
    return _marked(evaluation, gold)


@lru_cache(8)
def _kept(evaluation: Evaluation, created: datetime, gold: Gold) -> list[Sheet]:
    """People go back and forth between an evaluation's pages, and each of those needs all its sheets."""
    return _marked(evaluation, gold)


def _marked(evaluation: Evaluation, gold: Gold) -> list[Sheet]:
    results = evaluation.results.all() if len(gold.words) > 1 else evaluation.results.filter(word__in=gold.words)
    marked, stale = [], []
    for result in results if evaluation.language else results.defer("renderings"):
        if result.word_id in gold.words:
            before = result.basis
            marked.append(_mark(result, evaluation.language, gold))
            stale += [result] * (result.basis != before)
    if stale:
        Result.objects.bulk_update(stale, _SCORE_FIELDS + ["answers"] * bool(evaluation.language), batch_size=100)
    return sorted(marked, key=lambda sheet: sheet.word.name)


def all_sheets(evaluation: Evaluation) -> list[Sheet]:
    return sheets(evaluation, Gold(evaluation.corpus, evaluation.protocol))


def with_scores(corpus: Corpus, evaluations: Iterable[Evaluation]) -> list[Evaluation]:
    """The evaluations, each with its `score` if it is done. Answers are read only where a score is stale."""
    listed = list(evaluations)
    done = [evaluation for evaluation in listed if evaluation.done]
    golds = {protocol: Gold(corpus, protocol) for protocol in {evaluation.protocol for evaluation in done}}
    stored = defaultdict(list)
    for result in Result.objects.filter(evaluation__in=done).only("evaluation", "word", *_SCORE_FIELDS):
        stored[result.evaluation_id].append(result)
    for evaluation in done:
        gold, results = golds[evaluation.protocol], stored[evaluation.pk]
        if any(result.basis != gold.basis(result, evaluation.language) for result in results):
            results = [sheet.result for sheet in sheets(evaluation, gold)]
        evaluation.score = Score.sum(result.score for result in results)
    return listed


def summary(evaluation: Evaluation, marked: Sequence[Sheet]) -> dict[str, Any]:
    """The result of `evaluate --json`, and of the API."""
    total = Score.sum(sheet.result.score for sheet in marked)
    figures = {
        "id": evaluation.pk,
        "system": evaluation.system,
        "label": evaluation.label,
        "protocol": evaluation.protocol,
        "accuracy": total.recall,
        "instances": sum(len(sheet.answers) for sheet in marked),
        **total.as_json(),
        "words": {sheet.word.name: sheet.result.score.recall for sheet in marked},
    }
    coverage = {sheet.word.name: count for sheet in marked if (count := sheet.result.occurrences) is not None}
    return figures | {"coverage": coverage} if coverage else figures


def answer_file(evaluation: Evaluation) -> Iterator[str]:
    """The lines of a Senseval answer file, for the instances that were attempted."""
    answers = {pk: answer for sheet in all_sheets(evaluation) for pk, answer in sheet.answers.items() if answer}
    named = references(scored_instances(evaluation.corpus, evaluation.protocol))
    return write_answers((reference, answers[pk]) for reference, pk in named.items() if pk in answers)
