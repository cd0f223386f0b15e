"""Applying rules: beside spaCy's Matcher on tagged text, on raw text at two sizes, and for the review card."""

import tracemalloc
from collections import deque
from dataclasses import replace
from functools import partial
from typing import Any

from benchmarks.corpora import line, seven_verbs
from benchmarks.harness import cpu_seconds, data_folder, p95, report, run, seconds
from benchmarks.sites import command, start_site
from corpus.tagging import configured_model
from corpus.tokens import Tokens
from rules.engine.disambiguation import Disambiguator
from rules.engine.ruleset import Entry, RuleSet

# A token without a tag may be a verb.
VERB_TAGS = ["", "vb", "vbd", "vbg", "vbn", "vbp", "vbz"]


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
    matcher, rules = Matcher(vocab), dict[int, tuple[int, int | None, int]]()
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
    for number, doc in enumerate(docs, 1):
        for (_, rule_id, place), start in sorted((rules[key], start) for key, start, _ in matcher(doc)):
            first.setdefault((number, start + place), rule_id)
    assert first and first == {(one.line, one.position): one.rules[0].id for one in ours() if one.rules}, (
        "the matchers disagree"
    )
    own, peer = cpu_seconds(ours, 3), cpu_seconds(lambda: [matcher(doc) for doc in docs], 2)
    report(f"Tagged text, {len(rules)} rules", len(sentences) / own, "sentences/s")
    report("… against spaCy's Matcher", peer / own, "×", at_least=2)


def on_raw_text(rule_set: RuleSet) -> None:
    import spacy

    lines = (data_folder() / "parallel-en-pt" / "newstest2019-src.eng.txt").read_text("utf-8").splitlines()
    disambiguator, nlp = Disambiguator(rule_set), spacy.load(configured_model("en"), exclude=["ner"])

    def apply(texts: list[str]) -> None:
        deque(disambiguator.disambiguate(texts), 0)

    apply(lines)
    whole = cpu_seconds(partial(apply, lines), 2)
    # Tenths differ in how many of their lines have a verb of the rule set, so all ten are averaged.
    tenth = cpu_seconds(lambda: deque(map(apply, (lines[start::10] for start in range(10))), 0), 2) / 10
    report("Raw news text", len(lines) / whole, "lines/s")
    report("… against only tagging it with spaCy", cpu_seconds(lambda: deque(nlp.pipe(lines), 0), 1) / whole, "×")
    report("… time at ten times the input", whole / tenth, "×", at_most=12)
    peaks = []
    for texts in (lines[::10], lines):
        tracemalloc.start()
        apply(texts)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    report("… working memory at ten times the input", peaks[1] / peaks[0], "×", at_most=12)


def for_the_card() -> None:
    from corpus.naming import corpus_named
    from rules.services.effects import effect

    command("import_corpus", "line", line())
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

    command("import_corpus", "semcor", seven_verbs())
    command("induce", "semcor", "--feature-settings", "S1")
    rule_set = current_rule_set(corpus_named("semcor"), "selected")
    sentences = [sentence.tokens() for sentence in Sentence.objects.all()]
    against_matcher(rule_set, sentences)
    few = {name: replace(word, rules=word.rules[:5]) for name, word in rule_set.words.items()}
    against_matcher(replace(rule_set, words=few), sentences)
    for_the_card()
    on_raw_text(rule_set)


if __name__ == "__main__":
    run(main)
