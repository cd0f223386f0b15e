"""Where one system goes wrong: its confusions, its unmapped translations and the sentences behind both."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpus import concordance
from corpus.models import Instance, Word
from corpus.table import to_rows
from evaluation.models import Evaluation
from evaluation.mt.glossary import Rendering
from evaluation.reports.comparison import chosen_evaluations
from evaluation.scoring.answers import Answer
from evaluation.scoring.scorer import credit
from evaluation.scoring.statistics import confusion_matrix, confusions
from evaluation.services.results import Gold, Sheet, renderings_of, sheets
from rules.engine.ruleset import Entry
from rules.services.rulesets import applied_rules, build_word
from wsdreview.errors import InputError

#: Which of a system's answers to list.
SHOWN = {
    "all": "All sentences",
    "wrong": "Wrong answers",
    "unattempted": "Not attempted",
    "corrected": "Wrong, where a reviewed rule is right",
}


def word_sheet(evaluation: Evaluation, word_id: int) -> Sheet:
    if not (found := sheets(evaluation, Gold(evaluation.corpus, evaluation.protocol, [word_id]))):
        raise InputError(f"{evaluation} has no answers for that word.")
    return found[0]


class Confusion(NamedTuple):
    right: str
    #: "" where there was none.
    answer: str
    instances: float


def confusions_of(sheet: Sheet) -> list[Confusion]:
    cells = confusion_matrix((sheet.answers[pk], senses) for pk, senses in sheet.key.items())
    return [Confusion(*cell, round(count, 2)) for cell, count in sorted(cells.items(), key=lambda item: -item[1])]


class Unmapped(NamedTuple):
    word: Word
    #: "" where the target's translation was not found.
    translation: str
    instances: int
    example: str


def unmapped(marked: Sequence[Sheet]) -> list[Unmapped]:
    """The translations that are a gloss of no sense, the commonest first."""
    found = []
    for sheet in marked:
        left = [rendering for pk, rendering in renderings_of(sheet.result).items() if not sheet.answers[pk]]
        examples = {rendering.lemma: rendering.sentence for rendering in reversed(left)}
        counts = Counter(rendering.lemma for rendering in left)
        found += [Unmapped(sheet.word, lemma, count, examples[lemma]) for lemma, count in counts.items()]
    return sorted(found, key=lambda each: (not each.translation, -each.instances, each.word.name, each.translation))


@dataclass(frozen=True, kw_only=True)
class Selection:
    show: str = "all"
    word: int | None = None
    #: A cell of the word's confusion matrix, in which an `answer` of "" stands for none.
    right: str = ""
    answer: str = ""
    #: The lemma that the target became.
    translation: str = ""
    #: Another evaluation that did better on the sentence.
    beaten_by: int | None = None


@dataclass
class Case:
    """One answer of a system."""

    instance_id: int
    word: Word
    senses: list[str]
    answer: Answer
    rendering: Rendering | None
    rival_answer: Answer | None = None
    rule: Entry | None = None
    #: Set by `with_sentences`.
    line: concordance.Line | None = None

    @property
    def text(self) -> str:
        return self.line.instance.sentence.text if self.line else ""

    @property
    def credit(self) -> float:
        return credit(self.answer, self.senses)

    @property
    def answered(self) -> list[str]:
        return list(self.answer)

    @property
    def is_wrong(self) -> bool:
        return bool(self.senses and self.answer) and not self.credit


def cases(evaluation: Evaluation, selection: Selection) -> list[Case]:
    gold = Gold(evaluation.corpus, evaluation.protocol, [selection.word] if selection.word else None)
    rival: dict[int, Answer] = {}
    if selection.beaten_by:
        chosen_evaluations(evaluation.corpus, [evaluation.pk, selection.beaten_by])
        other = evaluation.corpus.evaluations.get(pk=selection.beaten_by)
        rival = {pk: answer for sheet in sheets(other, gold) for pk, answer in sheet.answers.items()}
    found: list[Case] = []
    for sheet in sheets(evaluation, gold):
        renderings = renderings_of(sheet.result) if evaluation.language else {}
        every = (
            Case(pk, sheet.word, sheet.key.get(pk, []), answer, renderings.get(pk), rival.get(pk))
            for pk, answer in sorted(sheet.answers.items())
        )
        kept = [case for case in every if _is_selected(case, selection)]
        found += _corrected(sheet.word, kept) if selection.show == "corrected" else kept
    return found


def _is_selected(case: Case, wanted: Selection) -> bool:
    if wanted.right and not (case.senses and (wanted.right, wanted.answer) in confusions(case.answer, case.senses)):
        return False
    if wanted.translation and not (case.rendering and case.rendering.lemma == wanted.translation):
        return False
    if wanted.beaten_by and credit(case.rival_answer or {}, case.senses) <= case.credit + 1e-9:
        return False
    return {"all": True, "unattempted": not case.answer}.get(wanted.show, case.is_wrong)


def _corrected(word: Word, wrong: list[Case]) -> Iterator[Case]:
    """Those where the accepted rules, applied as a release would apply them, choose a right sense."""
    rules = applied_rules(word.rules.all(), "accepted") if wrong else []
    if not rules or not (built := build_word(word, rules)):
        return
    by_id = {case.instance_id: case for case in wrong}
    table = built.table.take(to_rows(np.isin(built.table.ids, list(by_id))))
    for pk, choice in zip(table.ids.tolist(), built.rule_set.choose(table.columns, len(table)), strict=True):
        if choice.sense in by_id[pk].senses and choice.rules and choice.rules[0].sense == choice.sense:
            by_id[pk].rule = choice.rules[0]
            yield by_id[pk]


def with_sentences(page: Sequence[Case]) -> list[Case]:
    """The cases with their sentences, in one query."""
    instances = Instance.objects.select_related("sentence").in_bulk([case.instance_id for case in page])
    for case in page:
        if instance := instances.get(case.instance_id):
            case.line = concordance.line(instance, case.senses)
    return [case for case in page if case.line]
