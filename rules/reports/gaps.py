"""What the accepted rules leave uncovered, among the tagged training and dev sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse

from corpus.columns import load_table
from corpus.concordance import lines
from corpus.models import Word
from corpus.table import Rows, Table, to_indices
from rules.engine.conditions import Conditions, features_of, from_json, match
from rules.reports.base import Items, Report
from rules.reports.charts import Bar, BarChart
from rules.reports.study import WORD
from rules.reports.tables import Cell, Heading, Row

MOST_BARS = 15
_SERIES = ["No rule matches", "Only rules of other senses match", "A rule of its sense matches"]


@dataclass
class Coverage:
    word: Word
    table: Table
    rules: list[tuple[Conditions, str]]

    def __post_init__(self) -> None:
        self.rows = self.table.tagged("train") | self.table.tagged("dev")
        self.matched = self.right = 0
        for conditions, sense in self.rules:
            matched = match(conditions, self.table.columns, self.rows)
            self.matched |= matched
            self.right |= matched & self.table.senses.having(sense)

    @cached_property
    def senses(self) -> dict[str, Rows]:
        """The rows of each sense that has some, the most frequent first."""
        rows = {sense: self.table.senses.having(sense) & self.rows for sense in sorted(self.table.senses.vocabulary)}
        return dict(sorted((pair for pair in rows.items() if pair[1]), key=lambda pair: -pair[1].bit_count()))

    @cached_property
    def rule_counts(self) -> Counter[str]:
        return Counter(sense for _, sense in self.rules)

    def parts(self, rows: Rows) -> list[int]:
        """How many of the rows fall in each of the chart's series."""
        return [(rows & part).bit_count() for part in (~self.matched, self.matched & ~self.right, self.right)]


class GapReport(Report):
    empty = ("There are no tagged sentences here yet.", "Go to the corpus", "corpus")
    choices = ("word", "status")

    def items(self) -> Items:
        return self.words.order_by("-size", "name")

    def coverages(self, words: Sequence[Word]) -> Iterator[Coverage]:
        by_word = defaultdict(list)
        for word_id, conditions, sense in (
            self.rules().filter(word__in=words).values_list("word", "conditions", "sense__label")
        ):
            by_word[word_id].append((from_json(conditions), sense))
        for word in words:
            rules = by_word[word.pk]
            yield Coverage(
                word, load_table(word, features_of(*(tests for tests, _ in rules)), store=bool(rules)), rules
            )


class Gaps(GapReport):
    key = "coverage"
    title = "Coverage"
    description = "For each word, the senses and sentences that no accepted rule covers."
    page_size = 10
    headings = [
        WORD,
        Heading("rules", "Rules"),
        Heading("senses", "Senses"),
        Heading("senses_without_rule", "Senses with no rule"),
        Heading("sentences", "Sentences"),
        Heading("uncovered", "Sentences that no rule matches"),
        Heading("uncovered_share", "Share", "percent"),
    ]

    def rows(self, items: Sequence[Word]) -> list[Row]:
        rows: list[Row] = []
        self._bars = []
        for found in self.coverages(items):
            name, parts = found.word.name, found.parts(found.rows)
            lacking = Cell(len(found.senses.keys() - found.rule_counts.keys()), self.link(UncoveredSenses.key, name))
            uncovered = Cell(parts[0], self.link(UncoveredSentences.key, name))
            share = parts[0] / sum(parts) if found.rows else None
            rows.append([name, len(found.rules), len(found.senses), lacking, sum(parts), uncovered, share])
            self._bars.append(Bar(name, parts))
        return rows

    def chart(self, items: Sequence[Word], rows: list[Row]) -> BarChart:
        return BarChart("Sentences", self._bars, _SERIES)


class UncoveredSenses(GapReport):
    key = "uncovered-senses"
    title = "Senses with no rule"
    description = "The senses that no accepted rule gives, word by word, the most frequent first."
    page_size = 5
    headings = [
        WORD,
        Heading("sense", "Sense", "text"),
        Heading("sentences", "Sentences"),
        Heading("share", "Share of the word", "percent"),
        Heading("matched_by_others", "Matched by rules of other senses"),
    ]

    def rows(self, items: Sequence[Word]) -> list[Row]:
        lacking = [
            (found.word.name, sense, rows.bit_count(), found.rows.bit_count(), (rows & found.matched).bit_count())
            for found in self.coverages(items)
            for sense, rows in found.senses.items()
            if sense not in found.rule_counts
        ]
        self._bars = [Bar(f"{name} → {sense}", [size - taken, taken]) for name, sense, size, _, taken in lacking]
        return [[name, sense, size, size / total, taken] for name, sense, size, total, taken in lacking]

    def chart(self, items: Sequence[Word], rows: list[Row]) -> BarChart | None:
        bars = sorted(self._bars, key=lambda bar: -sum(bar.values))[:MOST_BARS]
        return BarChart("The largest of those below, in sentences", bars, _SERIES[:2]) if bars else None


class UncoveredSentences(GapReport):
    key = "uncovered-sentences"
    title = "Uncovered sentences"
    description = "The sentences of one word that no accepted rule matches. Without a choice, it is the largest word."
    empty = ("Every tagged sentence is covered, or there is none.", "Go to the corpus", "corpus")
    page_size = 50
    headings = [
        WORD,
        Heading("sense", "Sense", "text"),
        Heading("sentence", "Sentence", "text"),
        Heading("target", "Target", "text"),
        Heading("translation", "Translation", "text"),
    ]

    @cached_property
    def _coverage(self) -> Coverage | None:
        return next(self.coverages(list(super().items()[:1])), None)

    def items(self) -> Items:
        return to_indices(found.rows & ~found.matched) if (found := self._coverage) else []

    def rows(self, items: Sequence[int]) -> list[Row]:
        if not self._coverage:
            return []
        word = self._coverage.word
        name = Cell(word.name, reverse("word", args=[self.corpus.name, word.pk]))
        sentences = [(line, line.instance.sentence) for line in lines(word, items)]
        return [
            [name, ";".join(line.senses), whole.text, line.target.text, whole.translation] for line, whole in sentences
        ]

    def chart(self, items: Sequence[int], rows: list[Row]) -> BarChart | None:
        if not (found := self._coverage):
            return None
        bars = [Bar(sense, found.parts(rows)) for sense, rows in list(found.senses.items())[:MOST_BARS]]
        return BarChart(f"Sentences of the main senses of {found.word.name}", bars, _SERIES)
