"""What every report has: a table that is read a page at a time, and a chart."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.urls import reverse
from django.utils.http import urlencode

from corpus.models import Corpus, Word
from rules.models import Rule, Status
from rules.models.runs import Study
from rules.reports.charts import BarChart, ScatterChart
from rules.reports.tables import Heading, ReportTable, Row
from wsdreview.batches import batches
from wsdreview.forms import cleaned

Items = QuerySet[Any, Any] | Sequence[Any]
Chart = BarChart | ScatterChart
#: Items fetched at a time for a download.
CHUNK = 200


class Choices(forms.Form):
    """What a report can be narrowed by. Each report offers some of these."""

    word = forms.CharField(required=False, max_length=200, help_text="A word such as come.v, or a lemma.")
    status = forms.ChoiceField(
        label="Rules",
        required=False,
        choices=[("accepted", "Accepted"), ("selected", "Accepted or awaiting review")],
        help_text="`selected` adds the rules that await review to the accepted ones.",
    )
    old = forms.IntegerField(
        label="From release",
        required=False,
        min_value=1,
        max_value=10**9,
        help_text="By default, the one before `new`.",
    )
    new = forms.IntegerField(
        label="To release", required=False, min_value=1, max_value=10**9, help_text="By default, the latest release."
    )


class Report(ABC):
    """A page of a report is some of its `items`, such as words, each of which gives any number of rows."""

    key: ClassVar[str]
    title: ClassVar[str]
    description: ClassVar[str]
    #: What to say when there is nothing to show, and the label and URL name of the next step.
    empty: ClassVar[tuple[str, str, str]]
    choices: ClassVar[tuple[str, ...]] = ("word",)
    page_size: ClassVar[int] = 25
    headings: Sequence[Heading]
    note = ""

    def __init__(self, corpus: Corpus, query: QueryDict) -> None:
        self.corpus, self.chosen = corpus, cleaned(Choices({name: query.get(name) for name in self.choices}))

    @abstractmethod
    def items(self) -> Items: ...

    @abstractmethod
    def rows(self, items: Sequence[Any]) -> list[Row]: ...

    def totals(self) -> Row | None:
        return None

    def chart(self, items: Sequence[Any], rows: list[Row]) -> Chart | None:
        """Given one page's items and rows."""
        return None

    def table(self, rows: list[Row] | None = None) -> ReportTable:
        """With these rows, or else with every row."""
        return ReportTable(
            self.title, self.headings, self._all_rows() if rows is None else rows, self.totals(), self.note
        )

    def _all_rows(self) -> Iterator[Row]:
        for chunk in batches(self.items(), CHUNK):
            yield from self.rows(chunk)

    @cached_property
    def words(self) -> QuerySet[Word]:
        words, name = self.corpus.words.visible(), self.chosen["word"]
        return words.called(name) if name else words

    def rules(self, statuses: Sequence[str] = ()) -> QuerySet[Rule]:
        """The rules of the chosen words that have one of these statuses, or else the chosen status."""
        statuses = statuses or [Status.ACCEPTED, *[Status.SELECTED] * (self.chosen["status"] == "selected")]
        # "pending IN (0)" can use the index on SQLite, where "NOT pending" cannot.
        rules = Rule.objects.filter(corpus=self.corpus, pending__in=[False], status__in=statuses)
        return rules.filter(word__in=self.words) if self.chosen["word"] else rules

    def studies(self) -> QuerySet[Study]:
        """The latest study with trees of each chosen word, largest first."""
        studies = Study.objects.filter(run__in=self.corpus.runs.filter(learner="c45"), state=Study.State.CURRENT)
        studies = studies.filter(word__in=self.words) if self.chosen["word"] else studies
        return studies.order_by("-initial_instances", "pk")

    def link(self, key: str, word: str) -> str:
        """To another report, on one word."""
        return f"{self._reports_url}{key}/?{urlencode({'word': word, 'status': self.chosen['status'] or 'accepted'})}"

    @cached_property
    def _reports_url(self) -> str:
        return reverse("reports", args=[self.corpus.name])


NO_RUN = ("This report describes the decision trees of a run, and there is none yet.", "Go to runs", "runs")
NO_ACCEPTED = (
    "No rule has been accepted yet. Review some, or include the rules that await review.",
    "Review rules",
    "review",
)
