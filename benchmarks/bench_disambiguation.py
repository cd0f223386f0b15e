"""Applying rules: beside spaCy's Matcher on tagged text, on raw text at two sizes, and for the review card."""

import io
import os
import time
import tracemalloc
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from django.core.management import call_command

from benchmarks.harness import data_folder, p95, report, seconds, start_site
from corpus.tagging import configured_model
from corpus.tokens import Tokens
from rules.engine.disambiguation import Disambiguator
from rules.engine.ruleset import Entry, RuleSet

VERBS = "come.v,get.v,give.v,go.v,look.v,make.v,take.v"
# A token without a tag may be a verb.
VERB_TAGS = ["", "vb", "vbd", "vbg", "vbn", "vbp", "vbz"]


def command(*arguments: object) -> None:
    call_command(*arguments, stdout=io.StringIO(), stderr=io.StringIO())


def best_cpu(work: Callable[[], object], times: int = 3) -> float:
    taken = []
    for _ in range(times):
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    return min(taken)


def pattern(lemma: str, rule: Entry) -> tuple[list[dict[str, Any]], int]:
    """A rule on the words and tags around a verb as a token pattern, with the verb's place in it."""
    tokens: dict[int, dict[str, Any]] = {0: {"LEMMA": lemma, "TAG": {"IN": VERB_TAGS}}}
    for feature, _, (value,) in rule.conditions:
        offset = int(feature[-1]) * (1 if feature[-3] == "r" else -1)
        tokens.setdefault(offset, {})["TAG" if feature.startswith("p") else "LEMMA"] = value
    return [tokens.get(offset, {}) for offset in range(min(tokens), max(tokens) + 1)], -min(tokens)


def against_matcher(rule_set: RuleSet, sentences: list[Tokens]) -> None:
    from spacy.matcher import Matcher
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    vocab = Vocab()
    matcher, rules = Matcher(vocab), {}
    for word in rule_set.words.values():
        for rule in word.rules:
            tokens, place = pattern(word.lemma, rule)
            matcher.add(str(rule.id), [tokens])
            rules[vocab.strings[str(rule.id)]] = len(rules), rule.id, place
    docs = [Doc(vocab, one.forms, lemmas=one.lemma_values, tags=one.tag_values) for one in sentences]
    disambiguator = Disambiguator(rule_set)

    # A fresh copy for each pass, so that nothing folded in an earlier one is reused.
    copies = [list(map(replace, sentences)) for _ in range(4)]

    def ours() -> list[Any]:
        return list(disambiguator.disambiguate_tagged(copies.pop()))

    first: dict[tuple[int, int], int | None] = {}
    for line, doc in enumerate(docs, 1):
        for (_, rule_id, place), start in sorted((rules[key], start) for key, start, _ in matcher(doc)):
            first.setdefault((line, start + place), rule_id)
    assert first and first == {(one.line, one.position): one.rules[0].id for one in ours() if one.rules}, (
        "the matchers disagree"
    )
    own, peer = best_cpu(ours), best_cpu(lambda: [matcher(doc) for doc in docs], 2)
    report(f"Tagged text, {len(rules)} rules", len(sentences) / own, "sentences/s")
    report("… against spaCy's Matcher", peer / own, "x", at_least=2)


def on_raw_text(rule_set: RuleSet) -> None:
    import spacy

    lines = (data_folder() / "parallel-en-pt" / "newstest2019-src.eng.txt").read_text("utf-8").splitlines()
    disambiguator, nlp = Disambiguator(rule_set), spacy.load(configured_model("en"), exclude=["ner"])

    def run(texts: list[str]) -> None:
        deque(disambiguator.disambiguate(texts), 0)

    run(lines)
    whole = best_cpu(partial(run, lines), 2)
    # Tenths differ in how many of their lines have a verb of the rule set, so all ten are averaged.
    tenth = best_cpu(lambda: [run(lines[start::10]) for start in range(10)], 2) / 10
    report("Raw news text", len(lines) / whole, "lines/s")
    report("… against only tagging it with spaCy", best_cpu(lambda: deque(nlp.pipe(lines), 0), 1) / whole, "x")
    report("… time at ten times the input", whole / tenth, "x", at_most=12)
    peaks = []
    for texts in (lines[::10], lines):
        tracemalloc.start()
        run(texts)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    report("… working memory at ten times the input", peaks[1] / peaks[0], "x", at_most=12)


def for_the_card() -> None:
    from corpus.naming import corpus_named
    from rules.services.effects import effect

    command("import_corpus", "line", data_folder() / "line-hard-interest" / "line.pos")
    command("induce", "line")
    command("induce", "line", "--learner", "relational")
    word = corpus_named("line").words.get()
    selected = list(word.rules.filter(status="selected").select_related("sense").order_by("key"))
    accepted = [rule for rule in selected if rule.proposed][:25] + [rule for rule in selected if not rule.proposed][:25]
    word.rules.filter(pk__in=[rule.pk for rule in accepted]).update(outcome="accepted")
    effect(word)
    times = [seconds(partial(effect, word, rule)) for rule in selected if rule not in accepted]
    report(f"A rule's effect on 50 accepted ones, {word.size:,} instances, p95", 1000 * p95(times), "ms", at_most=10)


def main() -> None:
    start_site()
    from corpus.models import Sentence
    from corpus.naming import corpus_named
    from rules.services.rulesets import current_rule_set

    # The corpora have their own tags, and nothing here needs their parse.
    models, os.environ["WSDREVIEW_MODELS"] = os.environ.get("WSDREVIEW_MODELS", ""), "en="
    command("import_corpus", "semcor", data_folder() / "semcor3.zip", "--words", VERBS)
    command("induce", "semcor", "--feature-settings", "S1")
    rule_set = current_rule_set(corpus_named("semcor"), "selected")
    sentences = [sentence.tokens() for sentence in Sentence.objects.all()]
    against_matcher(rule_set, sentences)
    few = {name: replace(word, rules=word.rules[:5]) for name, word in rule_set.words.items()}
    against_matcher(replace(rule_set, words=few), sentences)
    for_the_card()
    os.environ["WSDREVIEW_MODELS"] = models
    on_raw_text(rule_set)


if __name__ == "__main__":
    main()
