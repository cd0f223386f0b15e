"""Reports on the latest trees of each word: the paper's Tables 2 and 4, and the funnel."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from django.db.models import Count, Q, Sum

from rules.learners.c45 import SETTING_LABELS
from rules.models import Status
from rules.models.rules import UNDER_REVIEW
from rules.models.runs import Run, Study, Tree, pruning_label
from rules.reports.base import NO_RUN, Items, Report
from rules.reports.charts import Bar, BarChart
from rules.reports.tables import Cell, Heading, Row
from wsdreview.wording import counted

WORD = Heading("word", "Word", "text")


class StudyReport(Report):
    empty = NO_RUN

    def items(self) -> Items:
        return self.studies().select_related("word")

    def sums(self, *fields: str) -> list[int]:
        return [total or 0 for total in self.studies().aggregate(*(Sum(field) for field in fields)).values()]


class Sample(StudyReport):
    key = "sample"
    title = "Sample data"
    description = "Training sentences and senses before and after rare senses were dropped (the paper’s Table 2)."
    headings = [
        WORD,
        Heading("initial_instances", "Initial instances"),
        Heading("initial_senses", "Initial senses"),
        Heading("instances", "Remaining instances"),
        Heading("senses", "Remaining senses"),
        Heading("most_frequent", "Most frequent sense", "percent"),
    ]
    _FIELDS = ("initial_instances", "initial_senses", "instances", "senses", "majority")

    def rows(self, items: Sequence[Study]) -> list[Row]:
        return [self._row(study.word.name, *(getattr(study, name) for name in self._FIELDS)) for study in items]

    def totals(self) -> Row:
        return self._row("Total", *self.sums(*self._FIELDS))

    @staticmethod
    def _row(name: str, *figures: int) -> Row:
        *sizes, instances, senses, majority = figures
        return [name, *sizes, instances, senses, majority / instances if instances else None]

    def chart(self, items: Sequence[Study], rows: list[Row]) -> BarChart:
        bars = [
            Bar(s.word.name, [s.majority, s.instances - s.majority, s.initial_instances - s.instances]) for s in items
        ]
        return BarChart("Training sentences", bars, ["Most frequent sense", "Other senses", "Rare senses, dropped"])


class Filtered(StudyReport):
    key = "filter"
    title = "Rules by setting"
    description = "How many branches of each tree pass the paper’s filter (its Table 4)."
    note = "* The tree is a single leaf, the default rule. A rule that several trees share is counted in each."
    page_size = 12

    @cached_property
    def _variants(self) -> list[tuple[str, int]]:
        options = Run.objects.filter(pk__in=self.studies().values("run")).values_list("options", flat=True)
        pairs = {
            (count, setting) for run in options for count in run["min_counts"] for setting in run["feature_settings"]
        }
        return [(setting, count) for count, setting in sorted(pairs)]

    @cached_property
    def headings(self) -> list[Heading]:  # type: ignore[override]
        variants = [Heading(f"{setting}_n{count}".lower(), f"{setting} N={count}") for setting, count in self._variants]
        return [WORD, Heading("pruning", "Trees", "text"), *variants, Heading("total", "Total")]

    def rows(self, items: Sequence[Study]) -> list[Row]:
        cells: dict[int, dict[float, dict[tuple[str, int], Cell]]] = defaultdict(lambda: defaultdict(dict))
        self._trees = list(
            Tree.objects.filter(study__in=items).values_list(
                "study", "confidence", "setting", "min_count", "selected", "branches"
            )
        )
        for study, confidence, setting, count, selected, branches in self._trees:
            cells[study][confidence][setting, count] = Cell(selected, mark="" if branches else "*")
        return [
            [
                study.word.name,
                pruning_label(confidence),
                *map(trees.get, self._variants),
                sum(int(cell.value or 0) for cell in trees.values()),
            ]
            for study in items
            for confidence, trees in sorted(cells[study.pk].items())
        ]

    def chart(self, items: Sequence[Study], rows: list[Row]) -> BarChart:
        passed = Counter[tuple[float, str, int]]()
        for _, confidence, setting, count, selected, _ in self._trees:
            passed[confidence, setting, count] += selected
        confidences = sorted({confidence for confidence, _, _ in passed})
        bars = [
            Bar(f"{setting}, N={count}", [passed[confidence, setting, count] for confidence in confidences])
            for setting, count in self._variants
        ]
        legend = [f"{setting}: {SETTING_LABELS[setting]}." for setting in sorted(dict(self._variants))]
        note = " ".join([*legend, "N: a value that does not occur N times with one sense is unknown."])
        series = list(map(pruning_label, confidences))
        return BarChart("Branches that pass, for the words below", bars, series, note=note)


class Funnel(StudyReport):
    key = "funnel"
    title = "Funnel"
    description = "From branches to accepted rules: how much each step leaves for the next."
    note = (
        "A usable branch is right on a sentence with known values. The rules under review are those selected, with "
        "any that people wrote or another learner proposed, less those that an edit or merge replaced."
    )
    headings = [
        WORD,
        Heading("trees", "Trees"),
        Heading("branches", "Branches"),
        Heading("usable", "Usable branches"),
        Heading("rules", "Distinct rules"),
        Heading("selected", "Selected"),
        Heading("under_review", "Under review"),
        Heading("judged", "Judged"),
        Heading("accepted", "Accepted"),
    ]
    _FIELDS = ("tree_count", "branches", "usable", "rules", "selected")

    def rows(self, items: Sequence[Study]) -> list[Row]:
        statuses: dict[int, Counter[str]] = defaultdict(Counter)
        rules = self.rules(UNDER_REVIEW).filter(word__in=[study.word_id for study in items])
        for word, status, count in rules.values_list("word", "status").annotate(number=Count("*")):
            statuses[word][status] = count
        return [
            [study.word.name, *(getattr(study, name) for name in self._FIELDS), *_reviewed(statuses[study.word_id])]
            for study in items
        ]

    @cached_property
    def _totals(self) -> tuple[list[int], list[int]]:
        """Of all rules, and of the trees' alone."""
        rules = self.rules(UNDER_REVIEW).filter(word__in=self.studies().values("word"))
        of_trees = Count("pk", filter=Q(passes_filter=True) | Q(passes_evidence=True))
        counts = list(rules.values_list("status").annotate(number=Count("*"), of_trees=of_trees))
        sums = self.sums(*self._FIELDS)
        whole, part = (sums + _reviewed(Counter({row[0]: row[at] for row in counts})) for at in (1, 2))
        return whole, part

    def totals(self) -> Row:
        return ["Total", *self._totals[0]]

    def chart(self, items: Sequence[Study], rows: list[Row]) -> BarChart:
        """Only the trees' rules are drawn, so that each step is a part of the one before."""
        totals, of_trees = self._totals
        bars = [
            Bar(heading.label, [count], f"{count:,} + {counted(total - count, 'other')}" if total > count else "")
            for heading, count, total in zip(self.headings[2:], of_trees[1:], totals[1:], strict=True)
        ]
        note = "The others are not drawn: another learner proposed them, or people wrote or picked them."
        title = "The trees’ rules, on a logarithmic scale"
        return BarChart(title, bars, logarithmic=True, note=note if of_trees != totals else "")


def _reviewed(statuses: Counter[str]) -> list[int]:
    return [statuses.total(), statuses.total() - statuses[Status.SELECTED], statuses[Status.ACCEPTED]]
