import pytest
from django.urls import reverse

from rules.services.rulesets import current_rule_set
from tests.factories import add_rule, tagged


@pytest.fixture
def exception(come, accepted):
    """Right once, so by default it is tried after the rule that it is an exception to."""
    return add_rule(come, "gram_r2 = “back home” THEN regressar", outcome="accepted")


def sense(corpus):
    return current_rule_set(corpus).words["come.v"].apply([tagged("you *come back home")])[0].sense


def test_a_manager_puts_an_exception_first_and_takes_it_back(api, manager, corpus, come, accepted, exception):
    address = reverse("api:rule-order", args=["verbs", come.pk])
    default = [accepted[0].pk, accepted[1].pk, exception.pk]
    assert (api(manager).get(address).data["rules"], sense(corpus)) == (default, "voltar")
    assert api(manager).put(address, {"rules": [exception.pk]}).data["rules"] == [exception.pk, *default[:2]]
    assert sense(corpus) == "regressar"
    assert api(manager).put(address, {"rules": []}).data["rules"] == default


def test_the_page_moves_rules_and_switches_their_kind(client, manager, corpus, come, accepted, exception):
    client.force_login(manager)

    def decisive_after(**change):
        page = client.post(reverse("rule-order", args=["verbs", come.pk]), change, follow=True)
        return [row["rule"] for row in page.context["decisive"]]

    back, into = accepted[:2]
    assert decisive_after(rule=back.pk, place=3) == [into, exception, back]
    assert decisive_after(rule=exception.pk, place=1) == [exception, into, back]
    assert decisive_after() == [back, into, exception]
    assert decisive_after(rule=back.pk, kind="evidence") == [into, exception]
    assert sense(corpus) == "regressar"


def test_a_bad_order_changes_nothing(api, manager, come, accepted, exception):
    address = reverse("api:rule-order", args=["verbs", come.pk])
    before = api(manager).put(address, {"rules": [exception.pk]}).data
    for ids, status in (([accepted[0].pk] * 2, 400), ([accepted[0].pk, accepted[2].pk], 409), ([10**9], 409)):
        assert api(manager).put(address, {"rules": ids}).status_code == status
    assert api(manager).get(address).data == before


def test_only_managers_order_and_switch(api, client, manager, annotator, outsider, come, accepted):
    kind = reverse("api:rule-kind", args=[accepted[0].pk])
    for user, status in ((annotator, 403), (outsider, 404)):
        client.force_login(user)
        assert client.post(reverse("rule-order", args=["verbs", come.pk])).status_code == status
        assert api(user).put(reverse("api:rule-order", args=["verbs", come.pk]), {"rules": []}).status_code == status
        assert api(user).put(kind, {"kind": "evidence"}).status_code == status
    assert api(manager).put(kind, {"kind": "evidence"}).data == {"kind": "evidence"}


def test_a_new_order_is_in_the_history_and_is_undone_as_a_whole(api, manager, annotator, come, accepted, exception):
    client, address = api(manager), reverse("api:rule-order", args=["verbs", come.pk])
    earlier = client.put(address, {"rules": [accepted[1].pk]}).data
    client.put(address, {"rules": [exception.pk]})
    [entry] = client.get(reverse("api:rule-history", args=[exception.pk])).data["results"]
    assert (entry["actor"], entry["text"]) == (manager.username, "put this rule at place 1 in the order")
    assert api(annotator).post(reverse("api:undo", args=[entry["id"]])).status_code == 403
    assert client.post(reverse("api:undo", args=[accepted[1].events.earliest("pk").pk])).status_code == 409
    assert client.post(reverse("api:undo", args=[entry["id"]])).status_code == 200
    assert client.get(address).data == earlier


def test_undoing_a_change_of_kind_brings_the_place_back(api, manager, come, accepted, exception):
    client, address = api(manager), reverse("api:rule-order", args=["verbs", come.pk])
    earlier = client.put(address, {"rules": [exception.pk]}).data
    client.put(reverse("api:rule-kind", args=[exception.pk]), {"kind": "evidence"})
    assert exception.pk not in client.get(address).data["rules"]
    assert client.post(reverse("api:undo-latest", args=["verbs"])).data["action"] == "kind"
    assert client.get(address).data == earlier
    texts = [entry["text"] for entry in client.get(reverse("api:rule-history", args=[exception.pk])).data["results"]]
    assert texts[:2] == ["undid a change of kind", "made this rule evidence"]
