"""The relational learner through import, induce and release: accuracy on the test sets, time and memory.

`python -m benchmarks.bench_relational --folds 4` cross-validates on the training sets instead. Choose settings by that.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import time
from collections import defaultdict

import numpy as np
from django.core.management import call_command

from benchmarks.harness import data_folder, report, scratch_folder, start_site
from corpus.features import wordnet
from corpus.table import to_rows
from rules.engine.assembly import assemble
from rules.engine.document import from_document
from rules.engine.relational import learn, learner_features

#: Each corpus's name, folder and goal.
CORPORA = [("Senseval-3", "senseval3-english", 71.0), ("Chinese", "semeval2007-chinese", 70.0)]
# The child reports its own peak: the operating system's figure for it would include what it inherited from here.
_INDUCE = """
import sys, django
django.setup()
from django.core.management import call_command
call_command("induce", sys.argv[1], learner="relational", stdout=sys.stderr)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def induce(name: str) -> tuple[float, float]:
    """Seconds and peak megabytes of the command, in a process of its own."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", _INDUCE, name], capture_output=True, check=True)
    return time.perf_counter() - start, int(done.stdout) / 1024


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
        call_command("import_corpus", name, data_folder() / folder, stdout=io.StringIO(), stderr=io.StringIO())
        if folds:
            report(f"{name}, {folds}-fold cross-validation", cross_validated(name, folds), "%")
            continue
        seconds, megabytes = induce(name)
        report(f"{name}, learning every word", seconds, "s", at_most=60)
        report("… peak memory", megabytes, "MB", at_most=1000)
        report("… accuracy of the release on the test set", released_accuracy(name), "%", at_least=goal)
    if wordnet.installed() and not folds:
        os.environ["WSDREVIEW_WORDNET"] = str(scratch_folder())
        name, _, goal = CORPORA[0]
        induce(name)
        report(f"{name} without WordNet", released_accuracy(name), "%", at_least=goal)


if __name__ == "__main__":
    main()
