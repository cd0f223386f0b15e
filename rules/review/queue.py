"""A word's review queue as one user sees it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from weakref import WeakKeyDictionary

from corpus.columns import load_table
from corpus.models import Word
from corpus.table import Column, Rows
from rules.engine.conditions import features_of, from_json
from rules.engine.folding import MatchedRule, fold, possible_heads
from rules.models import Kind, Rule, Status, Verdict
from rules.models.rules import UNDER_REVIEW
from wsdreview.accounts.models import User


@dataclass
class _Matches:
    rules: dict[int, MatchedRule] = field(default_factory=dict)
    heads: dict[int, list[int]] = field(default_factory=dict)


# Rules never change, so their matches hold for as long as the word's revision does. The key is that revision's sense
# column, and an entry goes when the column leaves memory.
_matches: WeakKeyDictionary[Column, _Matches] = WeakKeyDictionary()


def _match_all(word: Word, ids: Collection[int]) -> _Matches:
    known = _matches.get(load_table(word).senses, _Matches())
    if known.heads.keys() == ids:
        return known
    rules = {pk: known.rules[pk] for pk in ids if pk in known.rules}
    wanted = Rule.objects.filter(pk__in=[pk for pk in ids if pk not in rules])
    new = [(pk, from_json(tests), sense) for pk, tests, sense in wanted.values_list("pk", "conditions", "sense__label")]
    revision = word.revision
    table = load_table(word, features_of(*(tests for _, tests, _ in new)))
    if word.revision != revision:
        return _match_all(word, ids)
    rules |= {pk: MatchedRule.on(table, pk, tests, sense) for pk, tests, sense in new}
    _matches[table.senses] = matches = _Matches(rules, possible_heads(rules.values()))
    return matches


@dataclass(frozen=True)
class Card:
    rule: MatchedRule
    variants: list[MatchedRule]
    #: "open" while the user has it to judge; then "accepted", "rejected" or "disputed".
    state: str
    #: Its right and wrong sentences among those that no accepted rule gets right.
    adds_right: int
    adds_wrong: int

    @property
    def is_open(self) -> bool:
        return self.state == "open"


class Queue:
    """Until a rule has an outcome, the user's own verdict stands for one, so nobody waits for a colleague."""

    def __init__(self, word: Word, user: User) -> None:
        self.word = word
        rules = word.rules.visible().filter(status__in=UNDER_REVIEW)
        self.states = {pk: outcome or "open" for pk, outcome in rules.values_list("pk", "outcome")}
        # A dropped rule with a first verdict needs the colleagues' too. The slice cuts nothing off: it has PostgreSQL
        # plan this subquery alone, where for a join it may choose to walk every rule of the site.
        standing = word.rules.exclude(status=Status.SUPERSEDED)[: 2**31]
        verdicts = Verdict.objects.filter(rule__in=standing).order_by("updated")
        self._judged: dict[int, int] = {}
        #: The rules whose state is only the user's own verdict.
        self.provisional: set[int] = set()
        for order, (pk, judge, *marks) in enumerate(verdicts.values_list("rule", "user", "useful", "unexpected")):
            self._judged[pk] = order
            if self.states.setdefault(pk, "open") == "open" and judge == user.pk:
                self.states[pk] = Status.ACCEPTED.value if any(marks) else Status.REJECTED.value
                self.provisional.add(pk)
        matches = _match_all(word, self.states.keys())
        self.rules, self._heads = matches.rules, matches.heads
        self.accepted = [self.rules[pk] for pk in self._in_state(Status.ACCEPTED)]

    def _in_state(self, state: str) -> set[int]:
        return {pk for pk, own in self.states.items() if own == state}

    @cached_property
    def _covered(self) -> Rows:
        return reduce(or_, (rule.right for rule in self.accepted), 0)

    def card(self, rule: MatchedRule, variants: Iterable[int] = ()) -> Card:
        new = rule.matched & ~self._covered
        adds_right = (new & rule.right).bit_count()
        folded = [self.rules[pk] for pk in variants]
        return Card(rule, folded, self.states.get(rule.id, "open"), adds_right, new.bit_count() - adds_right)

    @cached_property
    def cards(self) -> list[Card]:
        """The judged cards in the order of judging, then the open ones by what they add."""
        accepted, rejected = self._in_state(Status.ACCEPTED), self._in_state(Status.REJECTED)
        folded = fold(self._heads, judged=self._judged, accepted=accepted, rejected=rejected)
        cards = [self.card(self.rules[pk], variants) for pk, variants in folded.items()]
        done = sorted((card for card in cards if not card.is_open), key=lambda card: self._judged.get(card.rule.id, 0))
        waiting = sorted((card for card in cards if card.is_open), key=lambda card: card.adds_wrong - card.adds_right)
        return done + waiting

    @property
    def reviewed(self) -> int:
        return sum(not card.is_open for card in self.cards)

    @property
    def accepted_by_all(self) -> int:
        """The number of accepted rules that wait for no colleague."""
        return sum(rule.id not in self.provisional for rule in self.accepted)

    def card_holding(self, rule_id: int) -> Card | None:
        holders = (card for card in self.cards if any(rule.id == rule_id for rule in (card.rule, *card.variants)))
        return next(holders, None)

    def rejected_head(self, rule_id: int) -> MatchedRule | None:
        """The simplest rejected rule that this one is a variant of."""
        return next((self.rules[pk] for pk in self._heads[rule_id] if self.states[pk] == Status.REJECTED), None)

    def matched(self, rule: Rule) -> MatchedRule:
        """Any rule of the word, whether or not it is in the queue."""
        if rule.pk in self.rules:
            return self.rules[rule.pk]
        return MatchedRule.on(load_table(self.word, features_of(rule.tests)), rule.pk, rule.tests, rule.sense.label)

    def conflicts(self, rule: Rule) -> list[tuple[MatchedRule, int]]:
        """The accepted rules that give another sense to some of this rule's sentences, and to how many.

        Evidence rules are meant to overlap, so two of them never conflict.
        """
        own = self.matched(rule)
        rivals = [other for other in self.accepted if other.sense != own.sense]
        if rule.kind == Kind.EVIDENCE:
            kinds = dict(Rule.objects.filter(pk__in=[other.id for other in rivals]).values_list("pk", "kind"))
            rivals = [other for other in rivals if kinds.get(other.id) == Kind.DECISIVE]
        shared = [(other, (other.matched & own.matched).bit_count()) for other in rivals]
        return sorted((pair for pair in shared if pair[1]), key=lambda pair: (-pair[1], pair[0].id))
