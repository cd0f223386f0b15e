"""Builds the rule set that a corpus's rules make as they now stand."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import Count, OuterRef, QuerySet, Subquery, prefetch_related_objects

from corpus.columns import label_tables, load_table
from corpus.features import FEATURES, wordnet
from corpus.models import Corpus, Instance, Sense, Split, Word
from corpus.table import Table
from corpus.tagging.locate import is_likely_alias
from rules.engine.assembly import Ranked, assemble, in_order
from rules.engine.conditions import features_of
from rules.engine.ruleset import Entry, RuleSet, WordRules
from rules.models import Kind, Rule, Status
from rules.models.runs import Origin
from rules.services.catalogue import count_fields
from rules.shapes import rules_json
from wsdreview.batches import batches
from wsdreview.errors import ConflictError
lazy from rules.engine.document import describe_words

#: The rules that decide, for each `--status`. "all" lists the others too, but applies no more.
APPLIED = {
    "accepted": [Status.ACCEPTED],
    "selected": [Status.ACCEPTED, Status.SELECTED],
    "all": [Status.ACCEPTED, Status.SELECTED],
}


@dataclass(frozen=True)
class Built:
    """A word's rule set, with the stored rules (in the same order) and the table that it was made from."""

    word: Word
    rule_set: WordRules
    rules: list[Rule]
    table: Table


def with_learned_weights(rules: QuerySet[Rule]) -> list[Rule]:
    """Sets `learned`: the weight that a learner last gave the rule, or else the mean of the rules that it replaced."""
    origins = Origin.objects.filter(rule=OuterRef("pk"), weight__isnull=False).visible().order_by("-pk")
    learned = Subquery(origins.values("weight")[:1])
    found = list(rules.annotate(learned=learned))
    heirs = [rule for rule in found if rule.kind == Kind.EVIDENCE and rule.learned is None]
    if not heirs:
        return list(found)
    replaced = Rule.objects.filter(word__in={rule.word_id for rule in heirs}, status=Status.SUPERSEDED)
    sources = defaultdict(list)
    for pk, successor, weight in replaced.values_list("pk", "superseded_by", learned):
        sources[successor].append((pk, weight))

    def inherited(rule_id: int) -> float | None:
        weights = [known for pk, weight in sources[rule_id] if (known := weight or inherited(pk))]
        return sum(weights) / len(weights) if weights else None

    for rule in heirs:
        rule.learned = inherited(rule.pk)
    return list(found)


def ranked(rule: Rule) -> Ranked:
    weight = (getattr(rule, "learned", None) or 0.0) if rule.kind == Kind.EVIDENCE else None
    return Ranked(Entry(rule.tests, rule.sense.label, weight, rule.pk), rule.rank)


def applied_rules(rules: QuerySet[Rule], status: str) -> list[Rule]:
    return with_learned_weights(rules.filter(pending=False, status__in=APPLIED[status]).select_related("sense"))


def build_word(word: Word, rules: Iterable[Rule], table: Table | None = None) -> Built | None:
    """None for a word with neither a rule nor a training instance. `rules` come from `applied_rules`."""
    by_id = {rule.pk: rule for rule in rules}
    if table is None:
        table = load_table(word, features_of(*(rule.tests for rule in by_id.values())), store=bool(by_id))
    train = table.tagged("train")
    if not train and not by_id:
        return None
    entries = in_order(map(ranked, by_id.values()), table, train)
    rule_set = assemble(word.name, table, train, entries, word.lemma, word.pos)
    return Built(word, rule_set, [by_id[entry.id or 0] for entry in entries], table)


def build_words(corpus: Corpus, status: str, words: Collection[Word] | None = None) -> Iterator[Built]:
    """Every word that has something to answer with, by name, with its aliases and its senses' glosses."""
    stored, by_word = corpus.rules.all() if words is None else corpus.rules.filter(word__in=words), defaultdict(list)
    for rule in applied_rules(stored, status):
        by_word[rule.word_id].append(rule)
    chosen = corpus.words.visible() if words is None else corpus.words.filter(pk__in=[word.pk for word in words])
    for batch in batches(sorted(chosen, key=lambda word: word.name)):
        prefetch_related_objects(batch, "senses")
        # Most words of a large corpus have no rule, and a few queries for each would take most of the time.
        tables = label_tables([word for word in batch if not by_word[word.pk]])
        aliases = _aliases(batch)
        for word in batch:
            if built := build_word(word, by_word[word.pk], tables.get(word.pk)):
                yield _for_readers(built, aliases[word.pk])


def _aliases(words: Collection[Word]) -> dict[int, dict[str, int]]:
    """By word id, how many training instances have each."""
    found: dict[int, dict[str, int]] = defaultdict(dict)
    instances = Instance.objects.visible().filter(word__in=words, split=Split.TRAIN).exclude(alias="")
    for word_id, alias, count in instances.values_list("word", "alias").annotate(Count("pk")):
        found[word_id][alias] = count
    return found


def _for_readers(built: Built, aliases: dict[str, int]) -> Built:
    word = built.word
    known = {sense.label: sense for sense in word.senses.all()}
    if any(sense.label not in known for sense in built.rule_set.senses):
        raise ConflictError(f"The senses of {word} changed just now. Try again.")
    senses = tuple(
        sense._replace(gloss=known[sense.label].gloss, translations=tuple(known[sense.label].translations))
        for sense in built.rule_set.senses
    )
    size = built.table.tagged("train").bit_count()
    likely = sorted(form for form, count in aliases.items() if is_likely_alias(form, word.lemma, count, size))
    return replace(built, rule_set=replace(built.rule_set, senses=senses, aliases=tuple(likely)))


def to_rule_set(corpus: Corpus, words: Iterable[WordRules]) -> RuleSet:
    by_name = {word.name: word for word in words}
    tests_classes = any(FEATURES[name].needs == "wordnet" for word in by_name.values() for name in word.features)
    # Where imports disagree, the largest comes last and wins.
    found = corpus.imports.visible().order_by("size", "pk").values_list("contractions", flat=True)
    contractions = dict(sorted({form: parts for each in found for form, parts in each.items()}.items()))
    version = wordnet.load().version if tests_classes else None
    return RuleSet(corpus.language, corpus.tagset, by_name, version, contractions)


def current_rule_set(corpus: Corpus, status: str = "accepted") -> RuleSet:
    return to_rule_set(corpus, (built.rule_set for built in build_words(corpus, status)))


class Parts(NamedTuple):
    """A document whose rules are read from the database a batch at a time, as they are asked for."""

    rule_set: RuleSet
    #: All but the rules.
    head: dict[str, Any]
    rules: Iterator[dict[str, Any]]

    def whole(self) -> dict[str, Any]:
        return self.head | {"rules": list(self.rules)}


def _parts(corpus: Corpus, status: str, words: Iterable[Built]) -> Parts:
    rule_sets, rules = [], []
    for built in words:
        rule_sets.append(built.rule_set)
        for rule, entry in zip(built.rules, built.rule_set.rules, strict=True):
            # The stored counts may be waiting for a recount, and the document must agree with itself.
            vars(rule).update(count_fields(entry.conditions, entry.sense, built.table))
            rule.word = built.word
        rules += built.rules
    entries = (entry for word in rule_sets for entry in word.rules)
    items = (item | {"weight": entry.weight} for item, entry in zip(_described(rules), entries, strict=True))
    about = {"corpus": corpus.name, "target_language": corpus.target_language, "release": None, "status": status}
    rule_set = to_rule_set(corpus, rule_sets)
    return Parts(rule_set, describe_words(rule_set, about), items)


def to_document(corpus: Corpus, status: str, words: Iterable[Built]) -> dict[str, Any]:
    return _parts(corpus, status, words).whole()


def current_parts(corpus: Corpus, status: str = "accepted", words: Collection[Word] | None = None) -> Parts:
    """The document that a release would have. With "all", the rules that are not applied follow those that are."""
    parts = _parts(corpus, status, build_words(corpus, status, words))
    if status != "all":
        return parts
    return parts._replace(rules=chain(parts.rules, _described(_not_applied(corpus, parts.rule_set))))


def _not_applied(corpus: Corpus, rule_set: RuleSet) -> Iterator[Rule]:
    """No cursor stays open while a slow client reads, and a rule judged meanwhile is not listed twice."""
    applied = {entry.id for word in rule_set.words.values() for entry in word.rules}
    others = corpus.rules.visible().exclude(status__in=APPLIED["all"]).order_by("word_id", "pk")
    ids = (pk for pk in array("q", others.values_list("pk", flat=True).iterator()) if pk not in applied)
    for batch in batches(ids):
        rules = list(Rule.objects.filter(pk__in=batch).order_by("word_id", "pk"))
        # A batch has few words and senses, which a join would build again for each rule.
        senses = Sense.objects.select_related("word").in_bulk({rule.sense_id for rule in rules})
        for rule in rules:
            rule.sense = senses[rule.sense_id]
            rule.word = rule.sense.word
        yield from (rule for rule in rules if rule.word.name in rule_set.words and rule.status not in APPLIED["all"])


def _described(rules: Iterable[Rule]) -> Iterator[dict[str, Any]]:
    for batch in batches(rules):
        yield from rules_json(batch)
