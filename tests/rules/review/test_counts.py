"""Previews, concordances and stored counts against a recount that shares no code with them."""

from collections import Counter
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.engine.conditions import to_json
from tests.factories import add_word
from tests.rules.engine.test_merging import RULES

SIDE = st.lists(st.sampled_from("abcd"), max_size=7)
INSTANCES = st.lists(
    st.tuples(SIDE, SIDE, st.sampled_from(["x", "y", "y;x", ""]), st.sampled_from(["train", "train", "dev", "test"])),
    max_size=12,
)
NUMBERS = count()


def naive_group(conditions, left, right, senses):
    known = {"bwr_1": set(right[:1]) or None, "near_5": set(left[-5:] + right[:5])}
    holds = all(
        known[feature] is not None and bool(known[feature] & set(values)) == (op == "in")
        for feature, op, values in conditions
    )
    return [["rest", "missed"], ["wrong", "right"]][holds]["x" in senses]


@settings(max_examples=25)
@given(INSTANCES, RULES)
def test_every_count_agrees_with_a_naive_recount(api, annotator, corpus, instances, conditions):
    instances = [([], [], "x", "train"), *instances]
    rows = [(" ".join([*left, "*w", *right]), senses, split) for left, right, senses, split in instances]
    word = add_word(corpus, f"w{next(NUMBERS)}", rows)
    groups = [
        (split, naive_group(conditions, left, right, senses)) for left, right, senses, split in instances if senses
    ]
    train = {name: groups.count(("train", name)) for name in ("right", "wrong", "missed", "rest")}

    client = api(annotator)
    body = {"corpus": "verbs", "word": word.name, "sense": "x", "conditions": to_json(conditions)}
    preview = client.post("/api/v1/rules/preview/", body).json()
    stored = client.post("/api/v1/rules/", body).json()
    examples = client.get(f"/api/v1/rules/{stored['id']}/examples/").json()["results"]

    assert preview["counts"] == stored["counts"] == train
    assert stored["dev"] == {name: groups.count(("dev", name)) for name in ("right", "wrong")}
    assert [example["group"] for example in examples] == list(
        Counter({name: train[name] for name in ("wrong", "right", "missed")}).elements()
    )
    for example in examples:
        tokens, target = example["tokens"], example["target"]
        assert example["group"] == naive_group(conditions, tokens[:target], tokens[target + 1 :], example["senses"])
