"""The filter that the queue, the list of rules and the API share. Its state is the query string."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, reduce
from operator import or_
from typing import Any

from django import forms
from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import Contains
from django.http import QueryDict

from corpus.features import SETTINGS, get_feature
from corpus.models import Corpus, Sense, Word
from corpus.tokens import fold
from rules.engine.counts import Counts
from rules.engine.measures import MEASURES
from rules.models import Rule, Status
from rules.models.rules import UNDER_REVIEW
from rules.models.runs import Origin
from rules.review.ranking import COMPARISONS, LABELS, PassingRules, RankedRules, Ranking, Threshold, kept_ids
from rules.services.stamps import Reading, state_of
from wsdreview.errors import InputError, ParameterError

MAX_THRESHOLDS = 10
#: The orderings that the database does by itself.
_COLUMNS = {
    "id": "pk",
    "word": "word__name",
    "sense": "sense__label",
    "text": "notation",
    "status": "status",
    **{name: name for name in Counts._fields},
}
_ORDERINGS = {"word": "Word", "sense": "Sense", "text": "Conditions", "status": "Status", "id": "Age", **LABELS}
_STATUSES = {
    "review": UNDER_REVIEW,
    **{status.value: [status] for status in Status},
}


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ParameterError({name: [error.message]}) from None


class RuleFilter(forms.Form):
    word = forms.CharField(required=False, max_length=200, help_text="A word such as come.v, or a lemma.")
    sense = forms.CharField(required=False, max_length=200, help_text="A sense's label.")
    status = forms.ChoiceField(
        required=False,
        choices=[("review", "Under review"), *Status.choices, ("all", "All")],
        help_text="`review` is selected, accepted, rejected and disputed together.",
    )
    setting = forms.ChoiceField(
        required=False,
        choices=[("", "Any"), *((name, name) for name in SETTINGS), ("relational", "Relational learner")],
        help_text="Rules with an origin in this setting.",
    )
    feature = forms.CharField(required=False, max_length=40, help_text="Rules that test this feature.")
    search = forms.CharField(required=False, max_length=200, help_text="Text in the conditions or the sense.")
    where = forms.Field(
        required=False,
        widget=forms.MultipleHiddenInput,
        help_text="A threshold on a count or measure, such as `error<0.2`. Repeat it for several.",
    )
    # Each form copies a list of choices, but not a function.
    ordering = forms.ChoiceField(
        required=False,
        choices=lambda: [(f"{sign}{key}", label) for key, label in _ORDERINGS.items() for sign in ("", "-")],
        help_text="A count, a measure, or id, word, sense, text or status. A leading minus puts the highest first.",
    )
    # The page's controls, which add to `where` and `ordering`.
    measure = forms.ChoiceField(required=False, choices=lambda: [("", "Any measure"), *LABELS.items()])
    comparison = forms.ChoiceField(required=False, choices=[(sign, sign) for sign in COMPARISONS])
    limit = forms.FloatField(required=False)
    PAGE_FIELDS = ("measure", "comparison", "limit")

    def __init__(self, query: QueryDict, **defaults: str) -> None:
        super().__init__(query)
        if not self.is_valid():
            raise ParameterError({name: [f"{errors[0]}{self._offer(name)}"] for name, errors in self.errors.items()})
        self.chosen: dict[str, Any] = {name: self.cleaned_data[name] or defaults.get(name, "") for name in self.fields}
        with _blamed_on("feature"):
            self._feature = self.chosen["feature"] and get_feature(self.chosen["feature"]).name
        with _blamed_on("where"):
            self.thresholds = self._read_thresholds()

    def _read_thresholds(self) -> list[Threshold]:
        thresholds = [Threshold.parse(text) for text in (self.chosen["where"] or [])[: MAX_THRESHOLDS + 1] if text]
        if self.chosen["measure"] and (limit := self.cleaned_data["limit"]) is not None:
            thresholds.append(Threshold(self.chosen["measure"], self.chosen["comparison"] or ">=", limit))
        if len(thresholds) > MAX_THRESHOLDS:
            raise InputError(f"Give at most {MAX_THRESHOLDS} thresholds.")
        return thresholds

    def _offer(self, name: str) -> str:
        choices = [value for value, _ in getattr(self.fields[name], "choices", ()) if value and value[0] != "-"]
        return f" Choose from {', '.join(choices)}." if choices else ""

    @cached_property
    def query(self) -> QueryDict:
        """The shortest query string that gives this filter."""
        query = QueryDict(mutable=True)
        for name, value in self.cleaned_data.items():
            if value and name not in ("where", *self.PAGE_FIELDS):
                query[name] = value
        if self.thresholds:
            query.setlist("where", list(map(str, self.thresholds)))
        return query

    @property
    def orderings(self) -> list[tuple[str, str]]:
        """The choices of the page's sort menu: each measure with its best rules first, then the other way round."""
        lowest_best = {"word", "sense", "text", "status", "id", "wrong"}
        lowest_best |= {key for key, measure in MEASURES.items() if not measure.higher_is_better}
        best = [("-" * (key not in lowest_best) + key, label) for key, label in _ORDERINGS.items()]
        return best + [("-" * (key in lowest_best) + key, f"{label}, reversed") for key, label in _ORDERINGS.items()]

    def _rules(self, corpora: list[Corpus], word: Word | None) -> QuerySet[Rule]:
        chosen, rules = self.chosen, Rule.objects.visible()
        senses = Sense.objects.filter(word__corpus__in=corpora)
        # Naming the corpus beside a word would lead the database to a less selective index.
        if word:
            rules, senses = rules.filter(word=word), word.senses.all()
        elif name := chosen["word"]:
            rules = rules.filter(word__in=Word.objects.called(name).filter(corpus__in=corpora))
        elif self._reads_every_rule and connection.vendor == "sqlite":
            # Reading the table straight through takes half the time, and "+ 0" keeps the corpus's index out of it.
            rules = rules.alias(owner=F("corpus") + 0).filter(owner__in=[corpus.pk for corpus in corpora])
            by_text, by_sense = (Rule.objects.filter(test).values("pk") for test in self._searches(Sense.objects.all()))
            rules = rules.filter(pk__in=by_text.union(by_sense, all=True))
        elif not chosen["sense"]:
            rules = rules.filter(corpus__in=corpora)
        if chosen["sense"]:
            rules = rules.filter(sense__in=senses.filter(label=chosen["sense"]))
        if chosen["status"] not in ("", "all"):
            rules = rules.filter(status__in=_STATUSES[chosen["status"]])
        if setting := chosen["setting"]:
            origins = Origin.objects.visible().filter(Q(setting=setting) | Q(learner=setting), rule=OuterRef("pk"))
            rules = rules.filter(Exists(origins))
        if self._feature:
            rules = rules.filter(Contains(Cast("conditions", TextField()), f'"feature": "{self._feature}"'))
        if chosen["search"]:
            # The rules are of the right corpora already, and joining each sense to its word would cost more.
            rules = rules.filter(or_(*self._searches(senses if word else Sense.objects.all())))
        return rules

    @property
    def _reads_every_rule(self) -> bool:
        """Whether this is a search that no index narrows."""
        chosen = self.chosen
        return bool(chosen["search"]) and not chosen["sense"] and chosen["status"] in ("", "all", Status.DROPPED)

    def _searches(self, senses: QuerySet[Sense]) -> tuple[Q, Q]:
        text = self.chosen["search"]
        # Values are folded, but pasted conditions have their keywords in capitals.
        in_notation = reduce(or_, (Q(notation__contains=form) for form in sorted({fold(text), text})))
        return in_notation, Q(sense__in=senses.filter(label__icontains=text))

    def listing(self, corpora: list[Corpus], word: Word | None = None) -> Any:
        """The ids of the corpora's rules that pass, or of one word's, in order. It can be counted and sliced."""
        rules, ordering = self._rules(corpora, word), self.chosen["ordering"] or "id"
        key, descending = ordering.removeprefix("-"), ordering.startswith("-")
        chosen = self.chosen
        # Sorting a search by a count would lead the database to read the rules through an index, which is slower.
        by_counts = key in LABELS and bool(key not in _COLUMNS or self.thresholds or chosen["search"])
        ranking = Ranking(tuple(self.thresholds), key if by_counts else "right", descending)
        # These read every rule, and a count followed by a page would read them twice.
        scans = chosen["search"] or chosen["feature"] or chosen["setting"]
        if not by_counts:
            rules = rules.order_by("-" * descending + _COLUMNS[key], "pk")
            if not self.thresholds and not scans:
                return rules.values_list("pk", flat=True)
        rows = rules.values_list(*(Counts._fields if by_counts or self.thresholds else ()), "pk")
        if word or chosen["word"]:
            return ranking.ids(rows, by_counts)
        statuses = key == "status" or chosen["status"] not in ("", "all")
        state = state_of(corpora, statuses=statuses, labels=key == "sense" or bool(chosen["sense"] or chosen["search"]))
        if scans or chosen["sense"]:
            return kept_ids(ranking, Reading.of(rows, state), by_counts)
        return (RankedRules if by_counts else PassingRules)(rules, ranking, state)


def rules_with_ids(ids: Iterable[int]) -> list[Rule]:
    """A page of a listing, with each rule's corpus, word and sense."""
    ids = list(ids)
    found = Rule.objects.select_related("word", "sense").prefetch_related("corpus").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]
