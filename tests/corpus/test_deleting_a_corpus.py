import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse

from corpus.models import Corpus
from corpus.services.corpora import delete_corpus, parts_of_a_corpus
from corpus.services.splits import set_dev_aside
from corpus.services.tags import retag
from rules.services.runs import start_run
from rules.services.verdicts import Marks, judge
from tests.factories import COME, add_rule, add_word


def fill(corpus, user):
    word = add_word(corpus, "come.v", COME)
    judge(rules=[add_rule(word, "IF bwr_1 = back THEN voltar")], user=user, marks=Marks(True, False))
    retag(instance=word.instances.earliest("pk"), senses=["vir"], seen=None, actor=user)
    set_dev_aside(corpus=corpus)
    start_run(corpus=corpus, user=user)


def row_counts():
    return {model: model._base_manager.count() for model in apps.get_models()}


def test_everything_of_the_corpus_goes_and_nothing_else(corpus, admin):
    fill(corpus, admin)
    before = row_counts()
    other = Corpus.objects.create(name="other")
    fill(other, admin)
    delete_corpus(corpus=other, typed_name="other")
    connection.check_constraints()
    assert row_counts() == before


def test_no_model_is_left_pointing_at_a_deleted_part():
    parts = parts_of_a_corpus()
    for model in apps.get_models(include_auto_created=True):
        for field in model._meta.concrete_fields:
            assert model in parts or field.related_model not in parts, field


def test_the_number_of_queries_does_not_grow(corpus, admin, django_assert_max_num_queries):
    for number in range(30):
        add_word(corpus, f"word{number}", COME[:3])
    with django_assert_max_num_queries(2 * len(parts_of_a_corpus()) + 20):
        delete_corpus(corpus=corpus, typed_name="verbs")


@pytest.mark.parametrize(("typed", "left"), [("", 1), ("Verbs", 1), ("verbs", 0)])
def test_the_page_needs_the_name_typed(client, come, manager, typed, left):
    client.force_login(manager)
    client.post(reverse("delete-corpus", args=["verbs"]), {"name": typed})
    assert Corpus.objects.count() == left


def test_the_api_needs_the_name_again_from_a_manager(api, come, manager, annotator):
    url = reverse("api:corpus", args=["verbs"])
    assert api(annotator).delete(f"{url}?confirm=verbs").status_code == 403
    assert api(manager).delete(url).status_code == 400
    assert api(manager).delete(f"{url}?confirm=verbs").status_code == 204
    assert not Corpus.objects.exists()
