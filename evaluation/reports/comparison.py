"""Several evaluations side by side, on the instances that all of them were asked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from django.urls import reverse
from numpy.typing import NDArray

from corpus.models import Corpus, Word
from evaluation.models import Evaluation, Protocol, SenseHierarchy
from evaluation.scoring.answers import Answer
from evaluation.scoring.scorer import Grain, SenseMap, credit
from evaluation.scoring.statistics import bootstrap_interval, holm, paired_p_value
from evaluation.services.results import Gold, sheets
from rules.reports.charts import Bar, BarChart
from rules.reports.tables import Cell, Heading, ReportTable, Row
from wsdreview.errors import InputError
from wsdreview.wording import counted

MAX_SYSTEMS = 20
TABLES = ("systems", "words", "pairs")
SIGNIFICANT = 0.05


@dataclass(eq=False)
class Standing:
    evaluation: Evaluation
    #: The evaluation's label, with its number if another has the same.
    name: str
    #: For each compared instance.
    credits: NDArray[np.float64]
    attempted: int

    @cached_property
    def accuracy(self) -> float:
        return float(self.credits.mean())

    @cached_property
    def interval(self) -> tuple[float, float]:
        return bootstrap_interval(self.credits)

    @property
    def url(self) -> str:
        return self.evaluation.get_absolute_url()

    @property
    def precision(self) -> float | None:
        return float(self.credits.sum() / self.attempted) if self.attempted else None


def chosen_evaluations(corpus: Corpus, ids: Sequence[int]) -> list[Evaluation]:
    if not 0 < len(set(ids)) <= MAX_SYSTEMS:
        raise InputError(f"Choose from 1 to {MAX_SYSTEMS} evaluations to compare.")
    found = corpus.evaluations.filter(done=True).in_bulk(ids)
    if missing := set(ids) - found.keys():
        raise InputError(f"{corpus.name} has no finished evaluation {min(missing)}.")
    if len({evaluation.protocol for evaluation in found.values()}) > 1:
        raise InputError("Some of these were scored on the test split and some by cross-validation. Choose one kind.")
    return [found[pk] for pk in sorted(found)]


def _sense_map(corpus: Corpus, grain: Grain) -> SenseMap:
    if grain == "fine":
        return {}
    if not (hierarchy := SenseHierarchy.objects.filter(corpus=corpus).first()):
        raise InputError(f"Scoring at {grain} grain needs a sense map. Upload one first.")
    return hierarchy.ancestors


def _credit(answer: Answer, right: list[str], grain: Grain, sense_map: SenseMap, names: dict[str, list[str]]) -> float:
    """A sense map has the labels of the corpus's files. A renamed or merged sense earns the best of what those earn."""
    if not names:
        return credit(answer, right, grain, sense_map)
    right = [name for label in right for name in names.get(label, [label])]
    return sum(
        max(credit({name: share}, right, grain, sense_map) for name in names.get(label, [label]))
        for label, share in answer.items()
    )


class Comparison:
    def __init__(self, corpus: Corpus, evaluations: Sequence[Evaluation], grain: Grain = "fine") -> None:
        self.corpus, self.grain, self.protocol = corpus, grain, Protocol(evaluations[0].protocol)
        gold, sense_map = Gold(corpus, self.protocol), _sense_map(corpus, grain)
        mapped = {*sense_map, *(parent for ancestors in sense_map.values() for parent, _ in ancestors)}
        marked = [sheets(evaluation, gold) for evaluation in evaluations]
        answers = [{pk: sheet.answers[pk] for sheet in each for pk in sheet.key} for each in marked]
        common = set(answers[0]).intersection(*answers)
        key = {pk: senses for sheet in marked[0] for pk, senses in sheet.key.items() if pk in common}
        #: Whether some system was also asked instances that are not compared.
        self.narrowed = any(len(each) > len(key) for each in answers)
        self.size = len(key)
        #: Each word's stretch of the credits.
        self.words: dict[Word, slice] = {}
        start, names = 0, dict[int, dict[str, list[str]]]()
        for sheet in marked[0]:
            names |= dict.fromkeys(sheet.key, gold.inventories[sheet.word.pk].names_in(mapped) if mapped else {})
            if size := len(common & sheet.key.keys()):
                self.words[sheet.word] = slice(start, start := start + size)
        results = [sheet.result for each in marked for sheet in each]
        self.occurrences = {each.word_id: each.occurrences for each in results if each.occurrences is not None}
        labels = Counter(evaluation.label for evaluation in evaluations)
        standings = [
            Standing(
                evaluation,
                evaluation.label + f" #{evaluation.pk}" * (labels[evaluation.label] > 1),
                np.array([_credit(given[pk], key[pk], grain, sense_map, names[pk]) for pk in key], float),
                sum(bool(given[pk]) for pk in key),
            )
            for evaluation, given in zip(evaluations, answers, strict=True)
        ]
        #: The best first. There are none while no instance has a known sense.
        self.standings = sorted(standings, key=lambda standing: -standing.accuracy) if key else []

    @property
    def coverage(self) -> str:
        counts = [self.occurrences[word.pk] for word in self.words if word.pk in self.occurrences]
        present, common = sum(count > 0 for count in counts), sum(count >= 10 for count in counts)
        if len(counts) == 1:
            return f"The parallel text has the word {counted(counts[0], 'time')}."
        covered = f"The parallel text has {present} of the {len(counts)} words, {common} of them 10 times or more."
        return covered if counts else ""

    @cached_property
    def effect_of_review(self) -> str:
        """What review did for the relational learner, if it is here both with and without the reviewed rules."""
        latest = {each.evaluation.system: each for each in sorted(self.standings, key=lambda each: each.evaluation.pk)}
        if not latest.keys() >= {"rules", "reviewed"}:
            return ""
        before, after = latest["rules"], latest["reviewed"]
        p = paired_p_value(before.credits, after.credits)
        verdict = "unlikely to be chance" if p < SIGNIFICANT else "within the reach of chance"
        return (
            f"The relational learner scores {after.accuracy:.1%} with the reviewed rules and {before.accuracy:.1%} "
            f"without them. The difference is {verdict} (p = {p:.2g})."
        )

    def table(self, name: str) -> ReportTable:
        """One of `TABLES`."""
        return self.systems() if name == "systems" else self.by_word() if name == "words" else self.pairs()

    def systems(self) -> ReportTable:
        headings = [
            Heading("system", "System", "text"),
            Heading("accuracy", "Accuracy", "percent"),
            Heading("low", "95% from", "percent"),
            Heading("high", "95% to", "percent"),
            Heading("precision", "Precision", "percent"),
            Heading("attempted", "Attempted"),
            Heading("instances", "Instances"),
        ]
        rows: list[Row] = [
            [Cell(each.name, each.url), each.accuracy, *each.interval, each.precision, each.attempted, self.size]
            for each in self.standings
        ]
        note = (
            f"Accuracy ({self.grain} grain, {self.protocol.label}) counts an instance that was not attempted as wrong, "
            f"and precision leaves it out. Intervals come from resampling the instances. {self.coverage}"
        )
        return ReportTable("Systems", headings, rows, note=note.strip())

    def chart(self) -> BarChart:
        bars = [
            Bar(each.name, [each.accuracy], f"{each.accuracy:.1%}", each.url, each.interval) for each in self.standings
        ]
        return BarChart("Accuracy, with 95% intervals", bars, maximum=1)

    def by_word(self, words: Sequence[Word] | None = None) -> ReportTable:
        headings = [Heading("word", "Word", "text"), Heading("instances", "Instances")]
        headings += [Heading("occurrences", "In parallel text")] * bool(self.occurrences)
        blanks = [None] * bool(self.occurrences)
        headings += [Heading(f"{each.name} accuracy", each.name, "percent") for each in self.standings]
        rows = [self._word_row(word) for word in (self.words if words is None else words)]
        totals: Row = ["All", self.size, *blanks, *(each.accuracy for each in self.standings)]
        note = "" if self.grain == "fine" else f"At {self.grain} grain. Confusions are given at fine grain only."
        return ReportTable("Accuracy by word", headings, rows, totals, note)

    def _word_row(self, word: Word) -> Row:
        stretch = self.words[word]
        cells = [
            Cell(float(each.credits[stretch].mean()), f"{url}?word={word.pk}" if self.grain == "fine" else "")
            for each, url in zip(self.standings, self._confusion_urls, strict=True)
        ]
        occurrences = [self.occurrences.get(word.pk)] * bool(self.occurrences)
        return [word.name, stretch.stop - stretch.start, *occurrences, *cells]

    @cached_property
    def _confusion_urls(self) -> list[str]:
        return [reverse("confusions", args=[self.corpus.name, each.evaluation.pk]) for each in self.standings]

    def pairs(self, *, link_sentences: bool = False) -> ReportTable:
        headings = [
            Heading("first", "System", "text"),
            Heading("second", "Against", "text"),
            Heading("difference", "Lead", "percent"),
            Heading("wins", "Better on"),
            Heading("losses", "Worse on"),
            Heading("p", "p", "number"),
            Heading("adjusted_p", "Adjusted p", "number"),
        ]
        pairs = list(combinations(self.standings, 2))
        p_values = [paired_p_value(first.credits, second.credits) for first, second in pairs]

        def beats(winner: Standing, loser: Standing) -> Cell:
            url = reverse("evaluation-sentences", args=[self.corpus.name, loser.evaluation.pk])
            count = int((winner.credits > loser.credits + 1e-9).sum())
            linked = link_sentences and count and self.grain == "fine"
            return Cell(count, f"{url}?beaten_by={winner.evaluation.pk}" if linked else "")

        rows: list[Row] = [
            [
                first.name,
                second.name,
                first.accuracy - second.accuracy,
                beats(first, second),
                beats(second, first),
                p,
                Cell(adjusted, mark="*" * (adjusted < SIGNIFICANT)),
            ]
            for (first, second), p, adjusted in zip(pairs, p_values, holm(p_values), strict=True)
        ]
        note = (
            "A paired randomisation test over the instances. Adjusted p allows for testing every pair (Holm's method), "
            f"and * marks one below {SIGNIFICANT}."
        )
        return ReportTable("Paired tests", headings, rows, note=note)


def compare(corpus: Corpus, ids: Sequence[int], grain: Grain = "fine") -> Comparison:
    return Comparison(corpus, chosen_evaluations(corpus, ids), grain)
