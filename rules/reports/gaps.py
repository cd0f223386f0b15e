"""What the accepted rules leave uncovered, among the tagged training and dev sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from django.db.models import QuerySet, prefetch_related_objects
from django.urls import reverse

from corpus.columns import load_table
from corpus.concordance import lines
from corpus.inventory import sense_counts
from corpus.models import Sense, Word
from corpus.models.words import after_merges
from corpus.table import Column, Rows, to_indices
from corpus.templatetags.pages import short_name
from rules.engine.conditions import features_of, from_json, match
from rules.models import Rule
from rules.reports.base import Items, Report
from rules.reports.charts import Bar, BarChart
from rules.reports.study import WORD
from rules.reports.tables import Cell, Heading, Row
from wsdreview.batches import batches

MOST_BARS = 15
_WRONG, _RIGHT = "Only rules of other senses match", "A rule of its sense matches"
_SERIES = ["No rule matches", _WRONG, _RIGHT]
_WORDS_AT_ONCE = 100


class Coverage:
    """Where some rules of a word match."""

    def __init__(self, word: Word, rules: QuerySet[Rule]) -> None:
        found = [
            (from_json(conditions), sense) for conditions, sense in rules.values_list("conditions", "sense__label")
        ]
        table = load_table(word, features_of(*(conditions for conditions, _ in found)), store=bool(found))
        self.word, self.rows = word, table.tagged("train") | table.tagged("dev")
        self.rule_counts = Counter(sense for _, sense in found)
        self.matched = self.right = 0
        for conditions, sense in found:
            matched = match(conditions, table.columns, self.rows)
            self.matched |= matched
            self.right |= matched & table.senses.having(sense)
        of_sense = {sense: table.senses.having(sense) & self.rows for sense in sorted(table.senses.vocabulary)}
        #: The rows of each sense that has some, the most frequent first.
        self.senses = {
            sense: rows for sense, rows in sorted(of_sense.items(), key=lambda pair: -pair[1].bit_count()) if rows
        }

    def parts(self, rows: Rows) -> list[int]:
        """How many of the rows fall in each of the chart's series."""
        return [(rows & part).bit_count() for part in (~self.matched, self.matched & ~self.right, self.right)]


# Rules never change, so a coverage holds for as long as its word's revision and the ids of its rules do. The key is
# that revision's sense column, and an entry goes when the column leaves memory.
_latest: WeakKeyDictionary[Column, tuple[set[int], Coverage]] = WeakKeyDictionary()


class GapReport(Report):
    empty = ("There are no tagged sentences here yet.", "Go to the corpus", "corpus")
    choices = ("word", "status")

    def items(self) -> Items:
        return self.words.order_by("-size", "name")

    def coverages(self, words: Sequence[Word]) -> Iterator[Coverage]:
        ids = defaultdict(set)
        for word_id, pk in self.rules().filter(word__in=words).values_list("word", "pk"):
            ids[word_id].add(pk)
        for word in words:
            revision, own = load_table(word, store=bool(ids[word.pk])).senses, ids[word.pk]
            known = _latest.get(revision)
            if not known or known[0] != own:
                known = _latest[revision] = own, Coverage(word, Rule.objects.filter(pk__in=own))
            yield known[1]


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
        Heading("uncovered_share", "Share uncovered", "percent"),
    ]

    def rows(self, items: Sequence[Word]) -> list[Row]:
        rows: list[Row] = []
        self._bars = []
        for found in self.coverages(items):
            name, parts = found.word.name, found.parts(found.rows)
            lacking = Cell(len(found.senses.keys() - found.rule_counts.keys()), self.link(UncoveredSenses.key, name))
            uncovered = Cell(parts[0], self.link(UncoveredSentences.key, name))
            share = parts[0] / sum(parts) if found.rows else None
            rows.append([name, found.rule_counts.total(), len(found.senses), lacking, sum(parts), uncovered, share])
            _, wrong, right = (part / (sum(parts) or 1) for part in parts)
            self._bars.append(Bar(name, [right, wrong], f"{sum(parts[1:]):,} of {sum(parts):,}"))
        return rows

    def chart(self, items: Sequence[Word], rows: list[Row]) -> BarChart:
        return BarChart("Sentences that a rule covers", self._bars, [_RIGHT, _WRONG], maximum=1)


class UncoveredSenses(GapReport):
    key = "uncovered-senses"
    title = "Senses with no rule"
    description = "The senses that no accepted rule gives, word by word, the most frequent first."
    page_size = 5
    headings = [
        WORD,
        Heading("sense", "Sense", "text"),
        Heading("gloss", "Gloss", "text"),
        Heading("sentences", "Sentences"),
        Heading("share", "Share of the word", "percent"),
        Heading("matched_by_others", "Matched by rules of other senses"),
    ]

    def rows(self, items: Sequence[Word]) -> list[Row]:
        coverages = list(self.coverages(items))
        prefetch_related_objects(items, "senses")
        rows: list[Row] = []
        for word, found in zip(items, coverages, strict=True):
            for sense, own in found.senses.items():
                if sense not in found.rule_counts:
                    size, taken = own.bit_count(), (own & found.matched).bit_count()
                    rows.append(
                        [word.name, sense, word.glosses.get(sense, ""), size, size / found.rows.bit_count(), taken]
                    )
        return rows

    def chart(self, items: Sequence[Word], rows: list[Row]) -> BarChart | None:
        """Of all the chosen words, whichever page is on show."""
        gaps: list[tuple[int, int]] = []
        for words in batches(self.words.order_by("-size", "name").iterator(_WORDS_AT_ONCE), _WORDS_AT_ONCE):
            # No sense is larger than its word, which rules out most words of a large corpus.
            if len(gaps) == MOST_BARS and words[0].size <= gaps[-1][1]:
                break
            gaps = sorted([*gaps, *self._gaps(words)], key=lambda gap: (-gap[1], gap[0]))[:MOST_BARS]
        senses = Sense.objects.select_related("word").in_bulk(dict(gaps))
        bars = [Bar(f"{senses[pk].word.name} → {short_name(senses[pk])}", [count]) for pk, count in gaps]
        return BarChart("The largest of all, in sentences", bars) if bars else None

    def _gaps(self, words: list[Word]) -> list[tuple[int, int]]:
        """The id and size of each of their senses that has no rule."""
        ruled = set(self.rules().filter(word__in=words).values_list("sense", flat=True))
        merged = Sense.objects.filter(word__in=words).exclude(merged_into=None).values_list("pk", "merged_into")
        counts, _ = sense_counts(words, after_merges(dict(merged)))
        return [(pk, count) for pk, count in counts.items() if pk not in ruled]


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
