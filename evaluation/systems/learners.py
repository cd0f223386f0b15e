"""The systems that learn from, or were made from, one word's tagged instances."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache, partial

from corpus.columns import current_senses
from corpus.features import SETTINGS
from corpus.features.relational import usable_features
from corpus.models import Instance, Word
from corpus.table import Rows, Table, to_flags
from corpus.tagging.languages import UNSPACED
from evaluation.classifiers.encoder import Encoder, Passage
from evaluation.classifiers.folds import Fold
from evaluation.models import Evaluation
from evaluation.systems.base import Answerer, asked_rows, instances_of, table_of, trained
from rules.engine.assembly import assemble, senses_of
from rules.engine.conditions import features_of
from rules.engine.ruleset import WordRules
from rules.learners.relational import reviewed_rules
from rules.services.releases import find_release, rule_set_of
from wsdreview.errors import InputError
lazy from evaluation.classifiers import models
lazy from evaluation.classifiers.examples import WEIGHTS, Examples
lazy from evaluation.classifiers.models import MODELS, classify
lazy from rules.engine.relational import learn, learner_features
lazy from rules.engine.study import tree_answers

Prepared = tuple[Table, Answerer]


def most_frequent(evaluation: Evaluation, word: Word) -> Prepared:
    table = table_of(word)
    return table, trained(lambda fold: [senses_of(table, fold.train)[0].label] * fold.test.bit_count())


def tree(evaluation: Evaluation, word: Word) -> Prepared:
    table = table_of(word, SETTINGS["S4"])

    def answer(fold: Fold) -> Sequence[str]:
        return tree_answers(table.take(fold.train), table.take(fold.test).columns, fold.test.bit_count())

    return table, trained(answer)


def _apply(rules: WordRules, table: Table, rows: Rows) -> list[str]:
    return [choice.sense for choice in rules.choose(table.take(rows).columns, rows.bit_count())]


def relational(evaluation: Evaluation, word: Word, *, reviewed: bool = False) -> Prepared:
    """With `reviewed`, the learner builds on the accepted rules and proposes none that people turned down."""
    accepted, banned = reviewed_rules(word) if reviewed else ([], set())
    tested = features_of(*(rule.conditions for rule in accepted))
    table = table_of(word, {*learner_features(evaluation.corpus.language), *tested})

    def answer(fold: Fold) -> Sequence[str]:
        found = learn(table, fold.train, background=accepted, banned=banned)
        return _apply(assemble(word.name, table, fold.train, [*accepted, *found]), table, fold.test)

    return table, trained(answer)


def release(evaluation: Evaluation, word: Word) -> Prepared:
    if not (published := find_release(evaluation.corpus, evaluation.options["release"])):
        raise InputError("The release no longer exists.")
    if not (rules := rule_set_of(published).words.get(word.name)):
        return table_of(word), lambda fold: ()
    table, renamed = table_of(word, rules.features), _labels_since(word, published.created)
    return table, lambda fold: [renamed.get(label, label) for label in _apply(rules, table, fold.test)]


def _labels_since(word: Word, moment: datetime) -> dict[str, str]:
    """For each label that a sense had at that moment, the label that it counts under now."""
    renamings = word.changes.filter(created__gt=moment, before__has_key="label").order_by("-pk")
    earlier = dict(renamings.values_list("sense", "before"))
    current, labels = current_senses(word), dict[str, str]()
    # A sense that has been made since may have taken over a label, so the older sense is entered last.
    for sense in word.senses.order_by("-pk"):
        labels[earlier[sense.pk]["label"] if sense.pk in earlier else sense.label] = current[sense.pk].label
    return labels


def classifier_features(language: str) -> list[str]:
    return [name for name in usable_features(language) if name in WEIGHTS]


def classifier(name: str, evaluation: Evaluation, word: Word) -> Prepared:
    table = table_of(word, classifier_features(evaluation.corpus.language))
    return table, trained(lambda fold: classify(MODELS[name], Examples.of(table, *fold)))


_encoder = lru_cache(maxsize=1)(Encoder)


def _passage(instance: Instance, language: str) -> Passage:
    sentence, space = instance.sentence, "" if language in UNSPACED else " "
    start, end = sentence.tokens().spans()[instance.position]
    target = sentence.text[start:end] or sentence.forms[instance.position]
    return Passage(
        sentence.before + space + sentence.text[:start], target, sentence.text[end:] + space + sentence.after
    )


def contextual(evaluation: Evaluation, word: Word) -> Prepared:
    language, encoder = evaluation.corpus.language, _encoder(evaluation.options["model"])
    table = table_of(word, classifier_features(language))
    if not table.tagged("train"):
        return table, lambda fold: ()
    used = table.tagged("train") | asked_rows(evaluation, table)
    vectors = encoder.encode([_passage(instance, language) for instance in instances_of(table, used)])

    def answer(fold: Fold) -> Sequence[str]:
        train, test = (vectors[to_flags(rows, len(table))[to_flags(used, len(table))]] for rows in fold)
        return models.classify(partial(models.contextual, train, test), Examples.of(table, *fold))

    return table, trained(answer)
