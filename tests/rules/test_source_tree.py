import re

import pytest

from rules.services.runs import start_run
from tests.factories import add_rule, add_word


@pytest.fixture
def wide(corpus, run_jobs):
    """The rule for the rarest of forty values of one feature."""
    rows = [(f"*go <w{number}>", f"s{number % 2}") for number in range(40) for _ in range(4 if number else 3)]
    word = add_word(corpus, "go.v", rows)
    start_run(corpus=corpus, options={"feature_settings": ["S1", "S3"]})
    run_jobs()
    return word.rules.get(notation="bwr_1 = <w0>")


def values(response):
    return re.findall(r"<bdi>&lt;(w\d+)&gt;</bdi>", response.text)


def test_a_big_tree_opens_at_the_rules_branch_and_gives_the_rest_on_request(client, reader, wide):
    client.force_login(reader)
    page = client.get(f"/rules/{wide.pk}/tree/")
    assert page.text.count("<option") == wide.origins.count() == 8
    assert re.search(r'aria-current="true">\s*<code>bwr_1 = <bdi>&lt;w0&gt;', page.text)
    seen = values(page)
    assert len(seen) == 4
    while more := re.search(r'hx-get="([^"]*skip=\d+)"', page.text):
        page = client.get(more[1].replace("&amp;", "&"))
        seen += values(page)
    assert sorted(seen) == sorted(f"w{number}" for number in range(40))


def test_a_leaf_shows_the_gloss_of_a_sense_whose_label_is_a_code(client, reader, corpus, run_jobs):
    word = add_word(corpus, "add.v", [("*add up", "42601"), ("*add to", "42602")] * 5)
    word.senses.filter(label="42601").update(gloss="to sum")
    start_run(corpus=corpus)
    run_jobs()
    client.force_login(reader)
    assert "<bdi>to sum</bdi>" in client.get(f"/rules/{word.rules.get(notation='bwr_1 = up').pk}/tree/").text


def test_the_api_gives_the_whole_tree_of_the_chosen_origin(api, reader, wide):
    origin = wide.origins.visible().last()
    tree = api(reader).get(f"/api/v1/rules/{wide.pk}/tree/", {"origin": origin.pk}).json()
    root, leaf = (tree["nodes"][number] for number in tree["path"])
    assert (tree["origin"]["id"], len(tree["nodes"]), root["feature"], root["weight"]) == (origin.pk, 41, "bwr_1", 159)
    assert leaf == {"parent": 0, "value": "<w0>", "feature": None, "sense": "s0", "weight": 3, "errors": 0}


def test_what_does_not_exist_or_is_not_yours_is_not_found(client, api, reader, outsider, wide):
    written = add_rule(wide.word, "IF bwr_2 = x THEN s0")
    others = wide.word.rules.exclude(pk__in=[wide.pk, written.pk]).first().origins.first()
    client.force_login(reader)
    assert "did not come from a tree" in client.get(f"/rules/{written.pk}/tree/").text
    assert api(reader).get(f"/api/v1/rules/{written.pk}/tree/").status_code == 404
    for query, status in [({"origin": others.pk}, 404), ({"node": 999}, 404), ({"node": "x"}, 400)]:
        assert client.get(f"/rules/{wide.pk}/tree/", query).status_code == status
    client.force_login(outsider)
    assert client.get(f"/rules/{wide.pk}/tree/").status_code == 404
    assert api(outsider).get(f"/api/v1/rules/{wide.pk}/tree/").status_code == 404


def test_a_leaf_names_its_figures_and_the_tab_says_what_was_dropped(client, reader, corpus, come, run_jobs):
    start_run(corpus=corpus, options={"feature_settings": ["S1"]})
    run_jobs()
    client.force_login(reader)
    text = client.get(f"/rules/{come.rules.get(notation='bwr_1 = back').pk}/tree/").text
    assert "6 sentences, 0 wrong" in text
    assert "left out 1 sentence of rare senses" in text
