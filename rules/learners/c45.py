"""The paper's study as a learner."""

from django import forms

from corpus.features import SETTINGS
from corpus.models import Word
from corpus.table import Table
from rules.engine.findings import Findings
from rules.engine.plan import Plan
from rules.learners.base import Learner, NumbersField, Options
lazy from rules.engine.study import study

SETTING_LABELS = {
    "S1": "words and tags within five tokens",
    "S2": "S1, subject and object",
    "S3": "collocations",
    "S4": "S3, subject and object",
    "S5": "content words, their tags, subject and object",
}
_PAPER = Plan()
_LIMITS = _PAPER.thresholds


def _share(label: str, initial: float | None, help_text: str, most: float = 1) -> forms.FloatField:
    return forms.FloatField(
        label=label, initial=initial, help_text=help_text, min_value=0, max_value=most, required=initial is not None
    )


def _count(label: str, initial: int, help_text: str, least: int = 1, most: int = 100_000) -> forms.IntegerField:
    return forms.IntegerField(label=label, initial=initial, help_text=help_text, min_value=least, max_value=most)


class StudyForm(forms.Form):
    groups = {
        "Trees": ["feature_settings", "min_counts", "confidences", "min_sense_count"],
        "The paper’s filter": ["max_error", "min_novelty", "min_coverage", "min_support", "min_criteria"],
        "The evidence test": ["min_right", "min_bound"],
    }

    feature_settings = forms.MultipleChoiceField(
        label="Feature settings",
        choices=[(name, f"{name}: {label}") for name, label in SETTING_LABELS.items()],
        initial=list(_PAPER.feature_settings),
        widget=forms.CheckboxSelectMultiple,
    )
    min_counts = NumbersField(
        forms.IntegerField(min_value=1, max_value=100_000),
        label="Value filters (N)",
        initial=list(_PAPER.min_counts),
        help_text="A value must occur N times with one sense. Each N gets its own trees.",
    )
    confidences = NumbersField(
        forms.FloatField(min_value=0.001, max_value=1),
        label="Pruning confidences",
        initial=list(_PAPER.confidences),
        help_text="Lower prunes more. 1 is the paper’s “unpruned”.",
    )
    min_sense_count = _count("Instances a sense needs", _PAPER.min_sense_count, "Rarer senses are left out of trees.")
    max_error = _share(
        "Error below", _LIMITS.max_error, "Empty means the error of always guessing the commonest sense."
    )
    min_novelty = _share("Novelty at least", _LIMITS.min_novelty, "Support beyond chance, up to 0.25.", most=0.25)
    min_coverage = _share("Coverage at least", _LIMITS.min_coverage, "The share of instances that a rule matches.")
    min_support = _share("Support at least", _LIMITS.min_support, "The share of instances that it gets right.")
    min_criteria = _count("Criteria to meet", _LIMITS.min_criteria, "Of novelty, coverage and support.", 0, 3)
    min_right = _count("Right at least", _LIMITS.min_right, "Instances that a rule must get right.")
    min_bound = _share(
        "Lower bound above", _LIMITS.min_bound, "Precision’s 95% lower bound. It must also beat the sense’s share."
    )

    def clean_feature_settings(self) -> list[str]:
        return [name for name in SETTINGS if name in self.cleaned_data["feature_settings"]]


def _learn(table: Table, options: Options, word: Word) -> Findings:
    return study(table, Plan.of(options))


LEARNER = Learner(
    name="c45",
    label="Decision trees",
    description="Grows C4.5 trees, makes a rule of each branch, and selects the rules that pass either of two tests.",
    form=StudyForm,
    features=lambda options, corpus: Plan.of(options).features,
    learn=_learn,
    min_sense_count=lambda options: options["min_sense_count"],
)
