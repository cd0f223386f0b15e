"""The relational learner through import, induce and release: accuracy on the test sets, time and memory.

`python -m benchmarks.bench_relational --folds 4` cross-validates on the training sets instead. Choose settings by that.
"""

import argparse
import json
import os
from collections import defaultdict

import numpy as np

from benchmarks.harness import data_folder, report, run, scratch_folder
from benchmarks.sites import (
    command,
    command_apart,
    start_site,
)
from corpus.features import wordnet
from corpus.table import to_rows
from rules.engine.assembly import assemble
from rules.engine.document import from_document
from rules.engine.relational import learn, learner_features

#: Each corpus's name, folder and goal.
CORPORA = [("Senseval-3", "senseval3-english", 71.0), ("Chinese", "semeval2007-chinese", 70.0)]


def released_accuracy(name: str) -> float:
    """Publishes, and then applies only what the release's document says to the test sentences."""
    from corpus.models import Instance, Sense
    from corpus.naming import corpus_named
    from rules.services.releases import publish

    corpus = corpus_named(name)
    rule_set = from_document(json.loads(publish(corpus=corpus, user=None, status="selected").document))
    assert max(len(word.rules) for word in rule_set.words.values()) <= 40
    labels, by_word = dict(Sense.objects.values_list("pk", "label")), defaultdict(list)
    for instance in Instance.objects.filter(word__corpus=corpus, split="test").select_related("word", "sentence"):
        by_word[instance.word.name].append(instance)
    right = []
    for word, instances in by_word.items():
        choices = rule_set.words[word].apply([(one.sentence.tokens(), one.position) for one in instances])
        right += [c.sense in map(labels.get, one.sense_ids) for c, one in zip(choices, instances, strict=True)]
    return 100 * sum(right) / len(right)


def cross_validated(name: str, folds: int) -> float:
    from corpus.columns import load_table
    from corpus.naming import corpus_named

    corpus, right, total = corpus_named(name), 0, 0
    for word in corpus.words.visible():
        table = load_table(word, learner_features(corpus.language), store=False)
        table = table.take(table.tagged("train"))
        fold_of_row = np.random.default_rng(0).permutation(len(table)) % folds
        for fold in range(folds):
            train, held_out = to_rows(fold_of_row != fold), to_rows(fold_of_row == fold)
            rules = assemble(word.name, table, train, learn(table, train))
            right += rules.decide(table.columns, held_out).right(table.senses).bit_count()
        total += len(table)
    return 100 * right / total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int)
    folds = parser.parse_args().folds
    start_site()
    for name, folder, goal in CORPORA:
        command("import_corpus", name, data_folder() / folder)
        if folds:
            report(f"{name}, {folds}-fold cross-validation", cross_validated(name, folds), "%")
            continue
        _, taken, megabytes = command_apart("induce", name, "--learner", "relational")
        report(f"{name}, learning every word", taken, "s", at_most=60)
        report("… peak memory", megabytes, "MB", at_most=1000)
        report("… accuracy of the release on the test set", released_accuracy(name), "%", at_least=goal)
    if wordnet.installed() and not folds:
        os.environ["WSDREVIEW_WORDNET"] = str(scratch_folder())
        name, _, goal = CORPORA[0]
        command_apart("induce", name, "--learner", "relational")
        report(f"{name} without WordNet", released_accuracy(name), "%", at_least=goal)


if __name__ == "__main__":
    run(main)
