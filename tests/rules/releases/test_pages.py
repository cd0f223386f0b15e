from rules.services.releases import publish
from tests.factories import COME, add_rule, add_word


def test_a_release_says_how_many_of_its_words_have_rules(client, corpus, accepted, manager):
    add_word(corpus, "get.v", COME)
    address = publish(corpus=corpus, user=manager).get_absolute_url()
    client.force_login(manager)
    assert "<dt>Words with rules</dt><dd>1 of 2</dd>" in client.get(address).text
    assert "1 of 2 words has rules: <bdi>come.v</bdi>." in client.get(f"{address}try/").text


def test_an_answer_names_a_rules_sense_only_if_it_is_another(english, client, release, manager):
    client.force_login(manager)
    page = client.post(f"{release.get_absolute_url()}try/", {"text": "They come home from here."})
    [result] = page.context["results"]
    assert [rule.sense == result["answer"].sense for rule in result["answer"].rules] == [True, False]
    assert page.text.count("points to") == 1
    assert f"points to <bdi>{result['answer'].rules[1].sense}</bdi>" in page.text


def test_releases_link_managers_to_the_order_of_words_with_accepted_rules(
    client, corpus, come, accepted, manager, reader
):
    add_rule(add_word(corpus, "get.v", COME), "bwr_1 = back THEN voltar")
    for user, links in ((manager, 1), (reader, 0)):
        client.force_login(user)
        page = client.get("/c/verbs/releases/").text
        assert page.count("/order/") == page.count(f"/words/{come.pk}/order/") == links
