"""The relational learner as a run's learner."""

from django import forms

from corpus.columns import load_table
from corpus.models import Corpus, Word
from corpus.table import Table
from rules.engine.assembly import in_order
from rules.engine.conditions import Conditions, features_of, from_json
from rules.engine.findings import Findings, weighted
from rules.engine.ruleset import Entry
from rules.learners.base import Learner, Options
from rules.models import Status
from rules.services.rulesets import applied_rules, ranked
lazy from rules.engine.relational import learn, learner_features

_RULED_OUT = [Status.REJECTED, Status.SUPERSEDED, Status.DISPUTED]


class RelationalForm(forms.Form):
    max_rules = forms.IntegerField(
        label="Rules a word",
        initial=40,
        min_value=1,
        max_value=200,
        help_text="At most this many new rules, beside those already accepted.",
    )


def reviewed_rules(word: Word) -> tuple[list[Entry], set[tuple[Conditions, str]]]:
    """What review has settled: the accepted rules in their order, and the rules never to propose."""
    accepted = list(applied_rules(word.rules.all(), "accepted"))
    table = load_table(word, features_of(*(rule.tests for rule in accepted)))
    ruled_out = word.rules.filter(status__in=_RULED_OUT).values_list("conditions", "sense__label")
    banned = {(from_json(conditions), sense) for conditions, sense in ruled_out}
    return in_order(map(ranked, accepted), table, table.tagged("train")), banned


def _features(options: Options, corpus: Corpus) -> list[str]:
    return learner_features(corpus.language)


def _learn(table: Table, options: Options, word: Word) -> Findings:
    background, banned = reviewed_rules(word)
    if missing := features_of(*(rule.conditions for rule in background)) - table.columns.keys():
        table = load_table(word, [*table.columns, *missing])
    found = learn(table, table.tagged("train"), options["max_rules"], background=background, banned=banned)
    return weighted(table, [(rule.conditions, rule.sense, rule.weight or 0.0) for rule in found])


LEARNER = Learner(
    name="relational",
    label="Relational learner",
    description=(
        "Finds a few weighted rules a word, over context words, n-grams, dependencies and WordNet classes. "
        "It builds on the accepted rules and never proposes a rejected one."
    ),
    form=RelationalForm,
    features=_features,
    learn=_learn,
    proposes=True,
)
