"""The systems that learn from parallel text, and reach senses through their glosses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from corpus.features import FEATURES
from corpus.models import Instance, Word
from corpus.models.parallel import ParallelText
from corpus.table import Column, Table, extract, to_indices
from corpus.tokens import Tokens
from evaluation.classifiers.folds import Fold
from evaluation.models import Evaluation
from evaluation.mt.glossary import Glossary, Rendering
from evaluation.services.inventory import Inventory
from evaluation.services.questions import asked_instances, one_line
from evaluation.systems.base import Outcome, Progress, asked_rows, folds_of, instances_of, table_of
from evaluation.systems.learners import classifier_features
from wsdreview.errors import InputError
lazy from corpus.alignment.bitext import Bitext
lazy from evaluation.classifiers.examples import Examples
lazy from evaluation.classifiers.models import classify, ensemble
lazy from evaluation.smt import Occurrence, Variant, coverage, tagged_examples, translate_targets


def _start(evaluation: Evaluation, words: Sequence[Word]) -> tuple[Bitext, list[Outcome]]:
    if not (text := ParallelText.objects.ready().filter(pk=evaluation.options["parallel_id"]).first()):
        raise InputError("The parallel text has been deleted.")
    bitext = _without_asked(text, evaluation, words)
    counts = coverage(bitext, {word.name: word.lemma for word in words})
    return bitext, [Outcome(word, occurrences=counts[word.name]) for word in words]


def _without_asked(text: ParallelText, evaluation: Evaluation, words: Sequence[Word]) -> Bitext:
    """A system must not learn from the translations of the sentences that it is asked."""
    instances = asked_instances(evaluation.corpus, evaluation.protocol).filter(word__in=words)
    asked, whole = set(map(one_line, instances.values_list("sentence__text", flat=True))), text.bitext()
    seen = asked.intersection(one_line(source) for source, _ in whole.pairs)
    if 2 * len(seen) > len(asked):
        raise InputError(
            f"“{text}” has {len(seen):,} of the {len(asked):,} sentences to be scored, with their translations, so the "
            "system would be given the answers. Choose another parallel text, or import a test split from elsewhere."
        )
    if not seen:
        return whole
    pairs = [pair for pair in whole.pairs if one_line(pair[0]) not in seen]
    return Bitext(pairs, text.source_language, text.target_language)


def smt(evaluation: Evaluation, words: Sequence[Word], progress: Progress) -> list[Outcome]:
    bitext, outcomes = _start(evaluation, words)
    variant = Variant(evaluation.options["variant"])
    glosses = {word.name: Inventory.of(word).glosses for word in words}
    candidates = {name: [gloss for each in senses.values() for gloss in each] for name, senses in glosses.items()}
    tables = [table_of(word) for word in words]
    # The plain system never sees a tagged instance, so it has nothing to hold out.
    folds = [
        [Fold(0, asked_rows(evaluation, table))] if variant == Variant.PLAIN else folds_of(evaluation, word, table)
        for word, table in zip(words, tables, strict=True)
    ]
    for round_ in zip(*folds, strict=True):
        asked, examples = [], []
        for outcome, table, fold in zip(outcomes, tables, round_, strict=True):
            word = outcome.word
            asked += [(outcome, instance) for instance in instances_of(table, fold.test)]
            senses = (sense for row in to_indices(fold.train) for sense in table.senses.values(row))
            examples += [(word.name, word.lemma, gloss) for sense in senses for gloss in glosses[word.name][sense]]
        occurrences = [Occurrence(each.word.name, at.sentence.tokens(), at.position) for each, at in asked]
        translations = translate_targets(bitext, occurrences, variant, examples, candidates, progress)
        for (outcome, instance), (sentence, target) in zip(asked, translations, strict=True):
            outcome.renderings[instance.pk] = Rendering(sentence, target, target)
    return outcomes


def unsupervised(evaluation: Evaluation, words: Sequence[Word], progress: Progress) -> Iterator[Outcome]:
    """A word is not attempted if none of its translations in the text maps to a sense."""
    bitext, outcomes = _start(evaluation, words)
    found = defaultdict(list)
    for example in tagged_examples(bitext, {word.name: (word.lemma, word.pos) for word in words}):
        found[example.word].append(example)
    for done, outcome in enumerate(outcomes):
        progress(done / len(outcomes))
        table, glossary = table_of(outcome.word), Glossary(Inventory.of(outcome.word).glosses, bitext.target.language)
        examples = [
            (example.tokens, example.position, sorted(senses))
            for example in found[outcome.word.name]
            if (senses := glossary.senses(Rendering("", example.translation, example.translation)))
        ]
        asked = instances_of(table, asked_rows(evaluation, table))
        outcome.answers = {instance.pk: {} for instance in asked}
        if examples and asked:
            chosen = _classify(examples, asked, evaluation.corpus.language)
            outcome.answers = {instance.pk: {sense: 1.0} for instance, sense in zip(asked, chosen, strict=True)}
        yield outcome


def _classify(examples: list[tuple[Tokens, int, list[str]]], asked: list[Instance], language: str) -> list[str]:
    names = classifier_features(language)
    if examples[0][0].tagset != asked[0].sentence.tagset:
        # The same tag would mean one thing in training and another in the test.
        names = [name for name in names if FEATURES[name].needs != "tags"]
    targets = [example[:2] for example in examples] + [(each.sentence.tokens(), each.position) for each in asked]
    senses = Column.of([example[2] for example in examples] + [[]] * len(asked))
    splits = Column.of([["train"]] * len(examples) + [["test"]] * len(asked))
    table = Table(extract(targets, names), senses, splits, np.arange(len(targets)))
    return classify(ensemble, Examples.of(table, table.tagged("train"), splits.having("test")))
