"""How well a word's accepted rules do, and what accepting one more would change."""

from dataclasses import dataclass, field
from functools import lru_cache

from corpus.columns import load_table
from corpus.models import Word
from corpus.table import Rows
from rules.engine.assembly import Ranked, Score, assemble, held_out, in_order
from rules.engine.conditions import features_of
from rules.models import Rule, Status
from rules.services.rulesets import applied_rules, ranked, with_learned_weights


@dataclass(frozen=True)
class Effect:
    #: "dev", or "train" for a word with no dev instances, where the figures are optimistic.
    split: str
    #: The accepted rules, leaving out the rule in question, and then with it.
    before: Score
    after: Score
    #: The rows of the word's table that the rule turns right, and wrong.
    fixed_rows: Rows
    broken_rows: Rows

    @property
    def fixed(self) -> int:
        return self.fixed_rows.bit_count()

    @property
    def broken(self) -> int:
        return self.broken_rows.bit_count()


@dataclass(frozen=True)
class _Snapshot:
    """A word at a revision. Model instances compare by id alone."""

    word: Word
    revision: int
    #: The table's sense column, which is made anew whenever the word's table is.
    senses: object = field(repr=False)


def effect(word: Word, rule: Rule | None = None) -> Effect:
    """`rule` may be an unsaved draft. For a rule that is accepted already, this is what it contributes."""
    accepted = word.rules.filter(status=Status.ACCEPTED, pending=False)
    snapshot = _Snapshot(word, word.revision, load_table(word).senses)
    everything = _accepted(snapshot, frozenset(accepted.values_list("pk", "kind", "rank", "sense__label")))
    candidate = rule and _candidate(rule)
    others = tuple(one for one in everything if not candidate or one.entry[:2] != candidate.entry[:2])
    split, before, was_right = _score(snapshot, others)
    _, after, is_right = _score(snapshot, (*others, candidate) if candidate else others)
    return Effect(split, before, after, is_right & ~was_right, was_right & ~is_right)


def _candidate(rule: Rule) -> Ranked:
    candidate = ranked(rule)
    if rule.pk and candidate.entry.weight is not None:
        return ranked(*with_learned_weights(Rule.objects.select_related("sense").filter(pk=rule.pk)))
    return candidate


@lru_cache(64)
def _accepted(snapshot: _Snapshot, _standing: frozenset[tuple[object, ...]]) -> tuple[Ranked, ...]:
    """`_standing` is all that can change about the rules, so it keys the cache."""
    return tuple(map(ranked, applied_rules(snapshot.word.rules.order_by("pk"), "accepted")))


@lru_cache(256)
def _score(snapshot: _Snapshot, rules: tuple[Ranked, ...]) -> tuple[str, Score, Rows]:
    table = load_table(snapshot.word, features_of(*(one.entry.conditions for one in rules)))
    train, (split, rows) = table.tagged("train"), held_out(table)
    if not train and not rules:
        return split, Score(rows.bit_count(), 0, 0, 0), 0
    decisions = assemble(snapshot.word.name, table, train, in_order(rules, table, train)).decide(table.columns, rows)
    return split, Score.of(decisions, table, rows), decisions.right(table.senses)
