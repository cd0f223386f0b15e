"""Scores an MT system's output, on a corpus's sentences or on a MuCoW suite."""

from typing import Any

from corpus.models import Split
from evaluation.models import SuiteScore
from evaluation.mt.lines import exact_lines
from evaluation.mt.mucow import describe_score, score_suite
from evaluation.services.files import Commit, Delivery
from evaluation.services.questions import asked_instances, instances_in, one_line, protocol_of
from evaluation.services.senseval import uploaded
from evaluation.systems.base import Outcome
from wsdreview.errors import InputError
lazy from corpus.alignment import Bitext, Occurrence
lazy from evaluation.mt.finding import find_renderings

#: How many of the corpus's own translated sentences help the aligner to learn.
MAX_REFERENCE_PAIRS = 50_000
MAX_TRANSLATION_CHARACTERS = 20_000


def score_translations(delivery: Delivery) -> Commit:
    corpus, file, protocol = delivery.corpus, delivery.file, protocol_of(delivery.corpus)
    instances = list(asked_instances(corpus, protocol).select_related("sentence", "word"))
    sentences = dict.fromkeys(one_line(each.sentence.text) for each in instances)
    lines = exact_lines(file, len(sentences), f"sentences to translate in {corpus.name}")
    pairs = list(zip(sentences, map(one_line, lines), strict=True))
    _check(file.name, pairs)
    numbers = {sentence: number for number, sentence in enumerate(sentences)}
    occurrences = []
    for each in instances:
        tokens = each.sentence.tokens()
        tokens.text = one_line(tokens.text)
        pair = numbers[tokens.text]
        occurrences.append(Occurrence(pair, tokens, each.position, each.word.lemma, tokens.classes[each.position]))
    bitext = Bitext(pairs + _reference_pairs(delivery), corpus.language, delivery.language)
    bitext = bitext.knowing({form for each in occurrences for form in each.tokens.forms})
    outcomes = {each.word_id: Outcome(each.word) for each in instances}
    for each, rendering in zip(instances, find_renderings(bitext, occurrences, delivery.progress), strict=True):
        outcomes[each.word_id].renderings[each.pk] = rendering
    return uploaded(delivery, "translations", protocol, outcomes.values(), delivery.language)


def _check(file: str, pairs: list[tuple[str, str]]) -> None:
    if all(translation in ("", sentence) for sentence, translation in pairs):
        raise InputError(f"{file} holds only the untranslated sentences. Upload your MT system's output.")
    for number, (_, translation) in enumerate(pairs, 1):
        if len(translation) > MAX_TRANSLATION_CHARACTERS:
            raise InputError(f"Line {number} of {file} is longer than {MAX_TRANSLATION_CHARACTERS:,} characters.")


def _reference_pairs(delivery: Delivery) -> list[tuple[str, str]]:
    if delivery.language != delivery.corpus.target_language:
        return []
    translated = instances_in(delivery.corpus).exclude(split=Split.TEST).exclude(sentence__translation="")
    pairs = translated.order_by("pk").values_list("sentence__text", "sentence__translation")
    return list(dict.fromkeys(pairs[:MAX_REFERENCE_PAIRS]))


def score_mucow(delivery: Delivery) -> Commit:
    suite = delivery.sources["suite"]
    result = score_suite(suite, delivery.file, delivery.sources.get("lemmas"))

    def commit() -> dict[str, Any]:
        saved = SuiteScore.objects.create(
            corpus=delivery.corpus, label=delivery.label, suite=suite.name[:255], result=result
        )
        return {"summary": describe_score(result), "url": saved.get_absolute_url(), "suite": saved.pk}

    return commit
