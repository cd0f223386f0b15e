from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from corpus.columns import load_table
from corpus.models import Instance
from corpus.services.splits import draw, put_dev_back, set_dev_aside, split_sizes
from tests.factories import COME, add_word


@given(st.lists(st.integers(0, 40), max_size=200), st.floats(0.01, 0.5), st.integers(0, 1000))
def test_a_draw_keeps_equal_texts_together_whatever_their_order(numbers, share, seed):
    pairs = [(pk, f"Sentence {number}." if pk % 2 else f"sentence  {number}") for pk, number in enumerate(numbers)]
    drawn = draw(pairs, share, seed)
    assert drawn == draw(reversed(pairs), share, seed)
    assert not {numbers[pk] for pk in drawn} & {number for pk, number in enumerate(numbers) if pk not in drawn}
    assert abs(len(drawn) - share * len(numbers)) <= max(map(numbers.count, numbers), default=0) / 2 + 0.5


def test_a_file_sorted_by_sense_is_shuffled_by_the_seed():
    pairs = [(pk, f"sentence {pk}") for pk in range(1000)]
    drawn = draw(pairs, 0.2, 0)
    assert len(drawn) == 200
    assert 70 < sum(pk < 500 for pk in drawn) < 130
    assert drawn != draw(pairs, 0.2, 1)


def test_tables_follow_the_split_with_or_without_stored_columns(corpus, come):
    go = add_word(corpus, "go.v", COME)
    load_table(come, ["bwr_1"])
    set_dev_aside(corpus=corpus, share=0.3)
    for word in (come, go):
        revision = word.revision
        word.refresh_from_db()
        assert word.revision == revision + 1
        assert load_table(word).tagged("dev").bit_count() == 6


def test_putting_back_leaves_uploaded_splits_alone(corpus, come):
    add_word(corpus, "come.v", [("*come/VB on/RP", "vir", "dev"), ("*come/VB by/RP", "vir", "test")])
    before = list(Instance.objects.order_by("pk").values_list("split"))
    set_dev_aside(corpus=corpus, share=0.5)
    assert split_sizes(corpus) == {"train": 10, "dev": 11, "test": 1}
    assert put_dev_back(corpus=corpus) == 10
    assert list(Instance.objects.order_by("pk").values_list("split")) == before


def test_the_api_draws_once_and_only_for_a_manager(api, come, manager, annotator):
    url = reverse("api:dev-split", args=["verbs"])
    assert api(annotator).post(url, {}).status_code == 403
    assert api(manager).post(url, {"share": 0.9}).status_code == 400
    assert api(manager).delete(url).status_code == 400
    answer = api(manager).post(url, {"seed": 7}).json()
    assert answer == {"train": 16, "dev": 4, "test": 0, "set_aside": {"share": 0.2, "seed": 7}}
    assert api(manager).post(url, {}).status_code == 409
    assert api(manager).delete(url).json()["train"] == 20


def test_the_page_sets_aside_and_puts_back(client, corpus, come, manager):
    client.force_login(manager)
    page = client.post(reverse("set-dev-aside", args=["verbs"]), {"percent": 25, "seed": 3}, follow=True).text
    assert "Set 5 instances aside" in page
    assert "25% is set aside, with seed 3" in page
    client.post(reverse("put-dev-back", args=["verbs"]))
    assert split_sizes(corpus)["dev"] == 0
