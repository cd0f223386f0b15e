"""What the editor and the merge panel propose."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import reduce
from itertools import islice
from operator import or_

import numpy as np

from corpus.columns import load_table
from corpus.features.relational import usable_features
from corpus.models import Word
from corpus.table import Table
from corpus.tokens import fold
from rules.engine.conditions import Conditions, features_of
from rules.engine.folding import MatchedRule
from rules.engine.merging import Relation, merged, relation
from rules.engine.refining import Suggestion, refinements, simplifications
from rules.models import Rule, Status
from rules.review.queue import Queue

MOST_COMPLETIONS = 12
MOST_MERGES = 30
MOST_UNSEEN = 3
HEADINGS = {
    Relation.GENERAL: "Broader rules",
    Relation.SPECIFIC: "Narrower rules",
    Relation.VALUE_SET: "The same rule with other values",
    Relation.COINCIDES: "Rules that happen to match the same sentences",
}


def edits(word: Word, conditions: Conditions, sense: str) -> list[Suggestion]:
    table = load_table(word, {*usable_features(word.corpus.language), *features_of(conditions)})
    rule = MatchedRule.on(table, 0, conditions, sense)
    return [*simplifications(rule, table), *refinements(rule, table)]


def completions(word: Word, feature: str, prefix: str) -> list[tuple[str, int]]:
    """The feature's commonest training values that start with the prefix, with their frequencies."""
    table = load_table(word, [feature])
    column, prefix = table.columns[feature], fold(prefix.strip())
    frequencies = column.frequencies(table.tagged("train"))
    commonest = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)].tolist()
    codes = [code for code in commonest if column.vocabulary[code].startswith(prefix)][:MOST_COMPLETIONS]
    return [(column.vocabulary[code], int(frequencies[code])) for code in codes]


def unseen_values(table: Table, conditions: Conditions) -> list[tuple[str, str, str]]:
    """The first few values that no training sentence has, each after its feature and before the nearest real one."""
    train, found = table.tagged("train"), []
    unseen = (
        (name, value)
        for name, _, values in conditions
        for value in values
        if not table.columns[name].having(value) & train
    )
    for name, value in islice(unseen, MOST_UNSEEN):
        column = table.columns[name]
        seen = (column.vocabulary[code] for code in np.flatnonzero(column.frequencies(train)).tolist())
        # This runs at each keystroke, and comparing with a whole vocabulary would be slow.
        real = [other for other in seen if other[:1] == value[:1]]
        found.append((name, value, next(iter(get_close_matches(value, real, n=1)), "")))
    return found


@dataclass(frozen=True)
class MergeCandidate:
    rule: MatchedRule
    relation: Relation
    state: str


def merges(queue: Queue, rule: Rule) -> list[MergeCandidate]:
    """Rules in the queue that repeat this one, the clearest cases first. Nothing is merged until a person asks."""
    own, ranks = queue.matched(rule), list(Relation)
    found = [
        MergeCandidate(other, related, queue.states[pk])
        for pk, other in queue.rules.items()
        if pk != rule.pk and queue.states[pk] != Status.REJECTED and (related := relation(own, other))
    ]
    return sorted(found, key=lambda one: (ranks.index(one.relation), one.rule.complexity))[:MOST_MERGES]


@dataclass(frozen=True)
class MergeOutcome:
    #: The one rule that means the same as all of them, if there is one.
    result: MatchedRule | None
    kept: MatchedRule
    #: The sentences that only the others get right.
    lost: int

    @property
    def keeping_differs(self) -> bool:
        return not self.result or self.result.conditions != self.kept.conditions


def merge_outcome(word: Word, own: MatchedRule, others: Sequence[MatchedRule]) -> MergeOutcome:
    """What merging the others with a rule would give, and what keeping that rule alone would."""
    conditions = merged([rule.conditions for rule in (own, *others)])
    result = MatchedRule.on(load_table(word, features_of(conditions)), 0, conditions, own.sense) if conditions else None
    right = reduce(or_, (rule.right for rule in others), 0)
    return MergeOutcome(result, own, (right & ~own.right).bit_count())
