"""The review screen's state: the user's queue under a filter, and the rule on show."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import QueryDict
from django.urls import reverse

from corpus.models import Word
from rules.engine.folding import MatchedRule
from rules.models import Rule, Status, Verdict
from rules.review.filters import RuleFilter
from rules.review.queue import Card, Queue
from wsdreview.accounts.models import User

CARDS_LISTED = 40
QUEUES_TRIED = 8


class Desk:
    def __init__(self, word: Word, user: User, query: QueryDict) -> None:
        self.word, self.user = word, user
        self.filter = RuleFilter(query, status="review")

    @cached_property
    def queue(self) -> Queue:
        return Queue(self.word, self.user)

    @cached_property
    def cards(self) -> list[Card]:
        """The cards whose rule, or one of whose variants, passes the filter."""
        if not self.filter.query:
            return self.queue.cards
        places = {pk: place for place, pk in enumerate(self.filter.listing([self.word.corpus], self.word))}

        def place(card: Card) -> int | None:
            return next((places[rule.id] for rule in (card.rule, *card.variants) if rule.id in places), None)

        cards = [card for card in self.queue.cards if place(card) is not None]
        return sorted(cards, key=lambda card: place(card) or 0) if self.filter.chosen["ordering"] else cards

    def url(self, name: str = "review-word") -> str:
        """One of the word's review addresses with the filter, ready for one more parameter."""
        query = self.filter.query.urlencode()
        return f"{reverse(name, args=[self.word.corpus.name, self.word.pk])}?{query}{'&' * bool(query)}"

    def next_open(self, passed: Collection[int] = ()) -> int | None:
        """The rule to judge next. Cards that the user has passed over come up again at the end."""
        waiting = [card.rule.id for card in self.cards if card.is_open]
        return next((pk for pk in waiting if pk not in passed), next(iter(waiting), None))

    @cached_property
    def next_word(self) -> Word | None:
        """The next word with an open card, going round from the last word to the first.

        An accepted rule's variants stay selected, so only a word's queue shows whether it is finished. Beyond the
        first few words, one that nobody has begun is taken instead.
        """
        selected = Rule.objects.visible().filter(status=Status.SELECTED, word=OuterRef("pk"))
        words = self.word.corpus.words.filter(Exists(selected)).exclude(pk=self.word.pk)
        words = words.alias(earlier=Q(name__lt=self.word.name)).order_by("earlier", "name")
        for word in words[:QUEUES_TRIED]:
            if any(card.is_open for card in Queue(word, self.user).cards):
                return word
        return words.exclude(Exists(Verdict.objects.filter(rule__word=OuterRef("pk")))).first()

    def around(self, rule_id: int | None) -> dict[str, Any]:
        """Where the rule stands in the list: its card, the page that lists it and its neighbours."""
        holder = self.queue.card_holding(rule_id) if rule_id else None
        ids = [card.rule.id for card in self.cards]
        at = ids.index(holder.rule.id) if holder and holder.rule.id in ids else -1
        page = Paginator(self.cards, CARDS_LISTED).page(max(at, 0) // CARDS_LISTED + 1)
        family: list[MatchedRule] = [holder.rule, *holder.variants] if holder else []
        after = [rule.id for rule in family].index(rule_id) + 1 if rule_id and family else 0
        return {
            "holder": holder,
            "page": page,
            "earlier_page": ids[page.start_index() - 2] if page.has_previous() else None,
            "later_page": ids[page.end_index()] if page.has_next() else None,
            "previous": ids[at - 1] if at > 0 else None,
            "next": ids[at + 1] if at + 1 < len(ids) else None,
            "next_variant": family[after % len(family)].id if len(family) > 1 else None,
            "passed": ",".join(str(card.rule.id) for card in self.cards[: max(at, 0)] if card.is_open),
        }
