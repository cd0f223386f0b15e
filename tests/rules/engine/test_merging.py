from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corpus.table import Column, Table
from rules.engine.conditions import Condition, canonical, match
from rules.engine.folding import MatchedRule
from rules.engine.merging import merged, subsumes
from rules.engine.refining import refinements
from wsdreview.errors import InputError

# Every combination of values that a single-valued and a set-valued feature can have.
WORLD = list(product([None, "a", "b", "c", "d"], [None, "", "a", "b", "ab", "c", "ac", "abc"]))
COLUMNS = {"bwr_1": Column.of(one for one, _ in WORLD), "near_5": Column.of(many for _, many in WORLD)}
EVERYWHERE = (1 << len(WORLD)) - 1

TYPED = st.lists(
    st.builds(
        Condition,
        st.sampled_from(list(COLUMNS)),
        st.sampled_from(["in", "in", "not_in"]),
        st.lists(st.sampled_from("abc"), min_size=1, max_size=2).map(tuple),
    ),
    min_size=1,
    max_size=3,
)
RULES = TYPED.filter(lambda typed: where(typed)).map(canonical)


def where(conditions):
    return match(conditions, COLUMNS, EVERYWHERE)


@given(TYPED)
def test_the_canonical_form_means_the_same(typed):
    try:
        assert where(canonical(typed)) == where(typed)
    except InputError:
        assert not where(typed)


@given(RULES, RULES)
def test_subsumption_holds_on_any_text(general, specific):
    assert subsumes(general, general)
    assert not subsumes(general, specific) or not where(specific) & ~where(general)


@given(RULES, RULES, RULES)
def test_a_merge_matches_exactly_what_its_sources_did(one, two, three):
    for sources in ([one, two], [two, three], [one, two, three]):
        union = 0
        for source in sources:
            union |= where(source)
        assert (result := merged(sources)) is None or where(result) == union


@given(RULES, st.lists(st.sampled_from("xy"), min_size=len(WORLD), max_size=len(WORLD)))
def test_a_refinement_removes_more_errors_than_right_sentences(conditions, senses):
    table = Table(COLUMNS, Column.of(senses), Column.of([("train",)] * len(WORLD)), np.arange(len(WORLD)))
    rule = MatchedRule.on(table, 1, conditions, "x")
    for suggestion in refinements(rule, table):
        counts = suggestion.rule.counts
        assert rule.counts.wrong - counts.wrong > rule.counts.right - counts.right >= 0
