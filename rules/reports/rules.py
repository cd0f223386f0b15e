"""Reports on the rules that review has kept. They read outcomes, and never who gave which verdict."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

from django.db.models import Count, F, TextField
from django.db.models.functions import Cast
from django.urls import reverse

from corpus.features import FEATURES
from rules.engine.measures import MEASURES, PAPER_MEASURES
from rules.models import Rule, Status
from rules.models.rules import UNDER_REVIEW
from rules.models.runs import Origin
from rules.reports.base import NO_ACCEPTED, Items, Report
from rules.reports.charts import Bar, BarChart, Point, ScatterChart
from rules.reports.study import WORD
from rules.reports.tables import Cell, Heading, Row
from rules.services.stamps import Reading, state_of

MOST_BARS = 15
MOST_POINTS = 600

_RULE = Heading("rule", "Rule", "code")
_FIGURES = [
    Heading("right", "Right"),
    Heading("wrong", "Wrong"),
    *(Heading(key, MEASURES[key].label, "number" if key == "novelty" else "percent") for key in PAPER_MEASURES),
]


def _figures(rule: Rule) -> Row:
    return [rule.right, rule.wrong, *(MEASURES[key](rule.counts) for key in PAPER_MEASURES)]


def _fetched(ids: Sequence[int]) -> list[Rule]:
    """Reports sort ids alone, which is much quicker than sorting whole rules."""
    found = Rule.objects.select_related("word", "sense").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


class Accepted(Report):
    key = "accepted"
    title = "Accepted rules"
    description = "Each word’s rules, with the settings and value filters that found them (the paper’s Table 5)."
    empty = NO_ACCEPTED
    choices = ("word", "status")
    page_size = 50
    headings = [
        WORD,
        Heading("word_rules", "Its rules"),
        Heading("settings", "Settings", "text"),
        Heading("min_counts", "N", "text"),
        _RULE,
        *_FIGURES,
    ]

    def items(self) -> Items:
        return self.rules().order_by("word__name", "-right", "pk").values_list("pk", flat=True)

    @cached_property
    def _sizes(self) -> Counter[int]:
        return Counter(dict(self.rules().values_list("word").annotate(number=Count("*"))))

    def rows(self, items: Sequence[int]) -> list[Row]:
        settings, counts = defaultdict(set), defaultdict(set)
        origins = Origin.objects.visible().filter(rule__in=items)
        for pk, learner, setting, count in origins.values_list("rule", "learner", "setting", "min_count"):
            settings[pk].add(setting or learner)
            counts[pk].update([count] if count else [])
        return [
            [
                rule.word.name,
                self._sizes[rule.word_id],
                ", ".join(sorted(settings[rule.pk])) or "written",
                ",".join(map(str, sorted(counts[rule.pk]))),
                Cell(rule.text, rule.get_absolute_url()),
                *_figures(rule),
            ]
            for rule in _fetched(items)
        ]

    def chart(self, items: Sequence[int], rows: list[Row]) -> BarChart | None:
        most = dict(self._sizes.most_common(MOST_BARS))
        names = dict(self.corpus.words.filter(pk__in=most).values_list("pk", "name"))
        bars = [Bar(names[pk], [count], url=self.link(self.key, names[pk])) for pk, count in most.items()]
        title = "Rules of each word" if len(self._sizes) <= MOST_BARS else "The words with the most rules"
        return BarChart(title, bars) if len(bars) > 1 else None


@lru_cache(8)
def _tested_together(conditions: Reading) -> Counter[tuple[str, ...]]:
    # Picking the names out of the text is several times quicker than parsing each rule's JSON.
    names = re.compile(r'"feature": "(\w+)"').findall
    return Counter(tuple(names(text)) for (text,) in conditions.rows())


class Usage(Report):
    """How many rules test something. A rule counts once under each thing that it tests."""

    empty = NO_ACCEPTED
    choices = ("word", "status")
    page_size = 200

    @cached_property
    def _combinations(self) -> Counter[tuple[str, ...]]:
        texts = self.rules().values_list(Cast("conditions", TextField()))
        return _tested_together(Reading.of(texts, state_of([self.corpus], statuses=True, labels=False)))

    def tally(self, group: Callable[[str], str]) -> list[tuple[str, int, float, int]]:
        """Each group of features, the rules that test it, their share, and those that test nothing else."""
        used, alone = Counter[str](), Counter[str]()
        for features, count in self._combinations.items():
            groups = set(map(group, features))
            for name in groups:
                used[name] += count
                alone[name] += count * (len(groups) == 1)
        total = self._combinations.total()
        ranked = sorted(used.items(), key=lambda pair: (-pair[1], pair[0]))
        return [(name, count, count / total, alone[name]) for name, count in ranked]

    def chart(self, items: Sequence[tuple[str, int, float, int]], rows: list[Row]) -> BarChart:
        bars = [Bar(name, [alone, count - alone]) for name, count, _, alone in items[:MOST_BARS]]
        return BarChart(f"Of {self._combinations.total():,} rules, those that test it", bars, ["Alone", "With others"])


_USE = [Heading("rules", "Rules"), Heading("share", "Share", "percent"), Heading("alone", "Alone")]


class Features(Usage):
    key = "features"
    title = "Features used"
    description = "Which features the accepted rules test."
    headings = [
        Heading("feature", "Feature", "text"),
        Heading("meaning", "Meaning", "text"),
        Heading("source", "Knowledge source", "text"),
        *_USE,
    ]

    def items(self) -> Items:
        return self.tally(str)

    def rows(self, items: Sequence[tuple[str, int, float, int]]) -> list[Row]:
        return [[name, FEATURES[name].phrase, FEATURES[name].source, *use] for name, *use in items]


class Sources(Usage):
    key = "sources"
    title = "Knowledge sources"
    description = "Which kinds of knowledge the accepted rules draw on."
    headings = [Heading("source", "Knowledge source", "text"), *_USE]

    def items(self) -> Items:
        return self.tally(lambda name: FEATURES[name].source)

    def rows(self, items: Sequence[Row]) -> list[Row]:
        return list(items)


class Errors(Report):
    key = "errors"
    title = "Error against coverage"
    description = "The rules under review, on their training sentences. The best are low and to the right."
    empty = ("No rule is under review yet.", "Go to runs", "runs")
    page_size = 50
    headings = [WORD, _RULE, Heading("status", "Status", "text"), *_FIGURES]
    _SERIES = {
        Status.SELECTED: "Open",
        Status.REJECTED: "Rejected",
        Status.ACCEPTED: "Accepted",
        Status.DISPUTED: "Disputed",
    }

    def items(self) -> Items:
        # "+ 0" keeps the database from reading every dropped rule in the index of counts to save a small sort.
        return self.rules(UNDER_REVIEW).order_by((F("right") + 0).desc(), "pk").values_list("pk", flat=True)

    def rows(self, items: Sequence[int]) -> list[Row]:
        return [
            [rule.word.name, Cell(rule.text, rule.get_absolute_url()), rule.status, *_figures(rule)]
            for rule in _fetched(items)
        ]

    def chart(self, items: Sequence[int], rows: list[Row]) -> ScatterChart:
        fields = ("pk", "word__name", "notation", "sense__label", "status", "right", "wrong", "missed", "rest")
        rules = Rule.objects.filter(pk__in=self.items()[:MOST_POINTS]).values_list(*fields)
        series: list[str] = list(self._SERIES)
        address = reverse("rule", args=[0]).replace("/0/", "/{}/")
        points = [
            Point(
                (right + wrong) / (right + wrong + missed + rest),
                wrong / (right + wrong),
                f"{word}: {notation} → {sense}, right in {right} of {right + wrong}",
                series.index(status),
                address.format(pk),
            )
            for pk, word, notation, sense, status, right, wrong, missed, rest in rules
            if right + wrong and status in series
        ]
        title = (
            "A dot for each rule" if len(rules) < MOST_POINTS else f"The {MOST_POINTS} rules that are most often right"
        )
        points.sort(key=lambda point: point.series)
        return ScatterChart(title, "Coverage", "Error", points, list(self._SERIES.values()))
