import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.tokens import fold
from rules.engine.conditions import Condition, canonical
from rules.engine.notation import parse_rule, write_rule
from rules.review.drafts import join_values, split_values
from wsdreview.errors import InputError

AWKWARD = st.sampled_from(["and", "then", "in", "not", "class", ",", "{", '"', "\\", "!", "!=", "a b", "“", "é", "中"])
VALUES = (AWKWARD | st.text(min_size=1, max_size=6)).filter(lambda value: value == fold(value.strip()))
CONDITIONS = st.lists(
    st.builds(
        Condition,
        st.sampled_from(["bwr_1", "obj", "near_5"]),
        st.sampled_from(["in", "not_in"]),
        st.lists(VALUES, min_size=1, max_size=3).map(tuple),
    ),
    min_size=1,
    max_size=3,
    unique_by=lambda condition: condition.feature,
)


@given(CONDITIONS, VALUES)
def test_a_written_rule_reads_back(conditions, sense):
    conditions = canonical(conditions)
    assert parse_rule(write_rule(conditions, sense)) == (conditions, sense)


@given(st.lists(VALUES.filter(str.isprintable).filter(lambda value: "  " not in value), min_size=1, max_size=4))
def test_a_box_of_values_reads_back(values):
    assert split_values(join_values(tuple(values))) == tuple(values)


@given(CONDITIONS, st.data())
def test_damaged_notation_is_read_or_refused(conditions, data):
    text = write_rule(canonical(conditions), "vir")
    start = data.draw(st.integers(0, len(text)))
    damaged = text[:start] + data.draw(st.text(max_size=3) | AWKWARD) + text[start + data.draw(st.integers(0, 4)) :]
    try:
        read, _ = parse_rule(damaged)
    except InputError as error:
        assert error.message
    else:
        assert read == canonical(read)


@pytest.mark.parametrize(
    "typed",
    [
        "IF col_1 = up THEN CLASS = levantar",
        "if BWR_1=Up then levantar",
        "bwr_1 in {up} THEN levantar",
        "IF bwr_1 is “up” THEN levantar",
        "IF bwr_1 in {up, down} AND col_1 != down THEN levantar",
    ],
)
def test_spellings_of_one_rule(typed):
    assert parse_rule(typed) == ((Condition("bwr_1", "in", ("up",)),), "levantar")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("IF brw_1 = up", "Did you mean “bwr_1”"),
        ("IF bwr_1 up", "Expected =, !=, in or not in"),
        ("IF bwr_1 = ,", "punctuation goes in quotes"),
        ('IF bwr_1 = "up', "no partner"),
        ("IF bwr_1 = up AND col_1 = down", "contradict"),
        ("IF bwr_1 = up THEN ir embora", "quote one that has spaces"),
        ("", "a feature"),
        ("x" * 30_000, "at most"),
    ],
)
def test_mistakes_are_named(typed, message):
    with pytest.raises(InputError, match=message):
        parse_rule(typed)
