"""What the review pages say."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from corpus.features import FEATURES
from corpus.models import Sentence
from corpus.services.tags import describe_sense, retag
from corpus.tag_meanings import TAG_MEANINGS
from corpus.tagsets import WORD_CLASSES
from rules.engine.measures import MEASURES
from rules.services.sense_merging import merge_senses
from rules.services.verdicts import decide
from rules.views.review import WORDS_LISTED
from tests.factories import add_rule, add_word
from tests.rules.review.conftest import give


@pytest.fixture
def page(client, manager):
    client.force_login(manager)
    return lambda address: client.get(address, follow=True).text


def test_every_measure_is_named_and_explained(page, back):
    text = page(f"/rules/{back.pk}/measures/")
    assert '<dt>Precision</dt><dd class="num">0.857</dd>' in text
    assert MEASURES["accuracy"].meaning in text
    assert "<dt></dt>" not in text


@pytest.mark.parametrize(
    ("earlier", "undone", "offered"),
    [(None, "reject", "new"), ("useful", "reject", "new"), ("useful", "useful", "old")],
)
def test_an_undone_verdict_leaves_its_comment_in_the_box(page, api, manager, back, earlier, undone, offered):
    if earlier:
        give(manager, earlier, back, comment="old")
    give(manager, undone, back, comment="new")
    api(manager).post("/api/v1/corpora/verbs/undo/")
    assert f'name="comment" value="{offered}"' in page(back.get_absolute_url())


@pytest.mark.parametrize(("label", "now"), [("vir", "chegar"), ("regressar", "voltar"), ("42", "entrar")])
def test_notation_may_name_a_sense_as_it_was_before_a_renaming_or_merge(client, manager, come, label, now):
    senses = {sense.label: sense for sense in come.senses.all()}
    for sense, new in (("vir", "chegar"), ("entrar", "42"), ("entrar", "entrar")):
        describe_sense(sense=senses[sense], actor=manager, label=new)
    merge_senses(sense=senses["regressar"], into=senses["voltar"], user=manager)
    client.force_login(manager)
    client.post(f"/c/verbs/review/{come.pk}/editor/", {"typed_in": "notation", "notation": f"bwr_1 = up THEN {label}"})
    assert come.rules.get().sense.label == now


def test_a_word_is_listed_with_the_instances_that_cards_count(page, corpus, back):
    add_word(corpus, "come.v", [("*come/VB", "vir", "test"), ("*come/VB", "vir", "dev"), ("*come/VB", "")])
    assert f'<td class="num">{back.counts.total}</td>' in page("/c/verbs/review/")


def test_words_without_rules_are_explained_in_as_many_queries_however_many(page, corpus, back):
    def listed():
        with CaptureQueriesContext(connection) as queries:
            return page("/c/verbs/review/"), len(queries)

    add_word(corpus, "go.v", [("*go/VB", "ir")])
    _, few = listed()
    for number in range(WORDS_LISTED):
        add_word(corpus, f"w{number}.v", [("*w/VB", "x", "test")])
    text, many = listed()
    assert many <= few
    for expected in ("No run has studied it", "It has no tagged training sentence", "And 1 more"):
        assert expected in text
    assert "Write a rule for come.v" not in text


def test_a_gloss_stands_in_for_a_bare_code(page, corpus, manager):
    word = add_word(corpus, "add.v", [("*add/VB up/RP", "42601"), ("*add/VB up/RP", "42602"), ("*add/VB", "say")])
    for label, gloss in (("42601", "to combine"), ("42602", "to <total>"), ("say", "to remark")):
        word.senses.filter(label=label).update(gloss=gloss)
    give(manager, "useful", add_rule(word, "bwr_1 = up THEN 42602"))
    card = page(add_rule(word, "pbwr_1 = rp THEN 42601").get_absolute_url())
    assert "→ <bdi>to &lt;total&gt;</bdi></a> on" in card
    for text in (card, page("/c/verbs/")):
        assert "<bdi>to combine</bdi>" in text
        assert "<bdi>4260" not in text
    assert "<bdi>say</bdi>" in text


@pytest.mark.parametrize(
    ("tagset", "condition", "expected"),
    [
        ("pku", "pbwr_1 = p", "P (preposition)"),
        ("ctb", "phead = vv", "VV (verb)"),
        ("ud", "tag = propn", "PROPN (proper noun)"),
        ("penn", 'pgram_lr = "prp _ rp"', "PRP _ RP (personal pronoun + the word + particle)"),
        ("penn", "bwr_1 = in", "the next word is in then"),
        ("other", "pbwr_1 = p", "the tag of the next word is p then"),
    ],
)
def test_a_card_explains_the_tags_that_it_knows(page, corpus, come, tagset, condition, expected):
    corpus.tagset = tagset
    corpus.save()
    text = strip_tags(page(add_rule(come, f"{condition} THEN vir").get_absolute_url()))
    assert expected.lower() in " ".join(text.lower().split())


def test_every_tag_with_a_word_class_has_a_meaning():
    for tagset, classes in WORD_CLASSES.items():
        assert classes.keys() <= TAG_MEANINGS[tagset].keys()


def test_a_word_that_matches_outside_the_sentence_is_named(page, corpus):
    word = add_word(corpus, "bank.n", [("the *bank", "money"), ("a *bank cent", "money")])
    Sentence.objects.update(context=["<cost>", "cent", "river"])
    rule = add_rule(word, "context in {cent, <cost>, loan} THEN money")
    text = strip_tags(page(f"/rules/{rule.pk}/sentences/?group=right"))
    assert text.count("In the wider context") == text.count("In the wider context: &lt;cost&gt;, cent") == 1


def test_the_rules_sense_leads_a_lines_senses_and_its_gloss_loses_its_full_stop(page, corpus, manager):
    word = add_word(corpus, "bank.n", [("the *bank", "shore;42")])
    describe_sense(sense=word.senses.get(label="42"), actor=manager, gloss="A lender.")
    text = page(f"/rules/{add_rule(word, 'bwl_1 = the THEN 42').pk}/sentences/?group=right")
    assert "<bdi>A lender, shore</bdi>" in text
    assert "The sense is A lender, and" in strip_tags(text)


def test_a_code_has_its_gloss_on_the_order_page_and_in_the_sense_menu(page, corpus, manager):
    word = add_word(corpus, "bank.n", [("the *bank", "bank%1:14:00::")])
    describe_sense(sense=word.senses.get(), actor=manager, gloss="a lender")
    add_rule(word, 'bwl_1 = the THEN "bank%1:14:00::"', outcome="accepted")
    assert "bank%1:14:00:: – a lender" in page(f"/c/verbs/words/{word.pk}/order/")
    assert "bank%1:14:00:: – a lender" in page(f"/c/verbs/review/{word.pk}/editor/")


def test_conditions_are_worded_in_reading_order(page, come):
    rule = add_rule(come, "bwl_2 = a AND col_5 = b THEN vir")
    assert "the second word before is a and the first noun after is b" in strip_tags(page(rule.get_absolute_url()))
    assert not [one.name for one in FEATURES.values() if {"left", "right"} & set(one.phrase.split())]


def test_the_list_of_rules_follows_a_corrected_tag_at_once(page, come, back, manager):
    assert "6 of 7" in page("/c/verbs/rules/")
    retag(instance=come.instances.get(sentence__text="you come back home"), senses=["voltar"], seen=None, actor=manager)
    assert "7 of 7" in page("/c/verbs/rules/")


@pytest.fixture
def typed(client, manager, come):
    client.force_login(manager)
    address = f"/c/verbs/review/{come.pk}/"
    return lambda part, text: strip_tags(
        client.post(f"{address}{part}/", {"typed_in": "notation", "notation": text}).text
    )


def test_the_editor_names_a_value_that_no_training_sentence_has(typed, corpus):
    add_word(corpus, "come.v", [("*come zzzy", "vir", "test")])
    text = typed("preview", "bwr_1 in {here, bakc, zzz} THEN vir")
    assert "No training sentence has “bakc” as bwr_1. Did you mean “back”?" in text
    assert "No training sentence has “zzz” as bwr_1.\n" in text
    assert "“here”" not in text


@pytest.mark.parametrize("errors", [1, 2])
def test_the_editor_suggests_a_negation_only_if_it_removes_several_errors(typed, corpus, errors):
    right = [(f"*come along x{number}", "vir") for number in range(4)]
    add_word(corpus, "come.v", right + [("*come along zz", "entrar")] * errors)
    assert (" not " in typed("suggestions", "bwr_1 = along THEN vir")) == (errors > 1)


def test_a_negated_condition_highlights_nothing(page, api, manager, come):
    rule = add_rule(come, "bwr_1 = back AND bwr_2 != home THEN voltar")
    for address in (f"/rules/{rule.pk}/sentences/?group=right", f"/c/verbs/review/{come.pk}/editor/?rule={rule.pk}"):
        assert set(re.findall("<mark>(.*?)</mark>", page(address))) == {"back"}
    card = page(rule.get_absolute_url())
    assert "<mark>today" not in card
    assert card.count('class="cue"') == 1
    assert api(manager).get(f"/api/v1/rules/{rule.pk}/examples/").json()["results"][0]["marked"] == [2]


def test_a_rule_is_not_called_accepted_until_it_has_enough_verdicts(page, two_needed, manager, colleague, come, back):
    rival = add_rule(come, "bwr_2 = today THEN vir")
    give(manager, "useful", back, rival)
    text = page(rival.get_absolute_url())
    assert "Conflicts with a rule that you would accept" in text
    assert text.count("awaits a colleague") == 2
    give(colleague, "useful", back)
    assert "Conflicts with the accepted rule" in page(rival.get_absolute_url())
    assert "1 accepted rule, and 1 awaiting a colleague" in page(f"/c/verbs/review/{come.pk}/")


def test_a_variant_of_a_rejected_rule_says_so(page, manager, back, back_today, here):
    give(manager, "reject", back)
    assert "A variant of a rejected rule, bwr_1 = back." in " ".join(
        strip_tags(page(back_today.get_absolute_url())).split()
    )
    assert "A variant of" not in page(here.get_absolute_url())


def test_a_card_says_when_it_only_restates_the_most_frequent_sense(page, here, back):
    assert "Accuracy stays the same" in page(here.get_absolute_url())
    assert "Accuracy stays the same" not in page(back.get_absolute_url())


@pytest.mark.parametrize("tried", [0, 8])
def test_the_next_word_goes_round_and_skips_finished_words(page, monkeypatch, corpus, manager, back, back_today, tried):
    monkeypatch.setattr("rules.review.desk.QUEUES_TRIED", tried)
    do, go, run = (
        add_rule(add_word(corpus, f"{lemma}.v", [(f"*{lemma} on", "x")]), "bwr_1 = on THEN x")
        for lemma in ("do", "go", "run")
    )
    finished = f"/c/verbs/review/{go.word_id}/"
    give(manager, "useful", back, go)
    assert "Next word: <bdi>run.v" in page(finished)
    give(manager, "useful", run)
    assert "Next word: <bdi>do.v" in page(finished)
    give(manager, "useful", do)
    assert "All words" in page(finished)


def test_a_settled_dispute_offers_only_the_opposite_and_says_what_is_left(client, page, manager, annotator, back, here):
    give(manager, "useful", back, here)
    give(annotator, "reject", back, here)
    assert "Reject the rule" in page(back.get_absolute_url())
    decide(rule=back, user=manager, accept=True)
    text = page(back.get_absolute_url())
    assert "Reject it instead" in text
    assert "See the open disputes" in text
    assert 'value="accept"' not in text
    assert "notice warning" not in text
    text = client.post(f"/c/verbs/review/{here.word_id}/decision/?rule={here.pk}", {"decision": "reject"}).text
    assert "Accept it instead" in text
    assert "All disputes are settled" in text


def test_a_sense_that_only_the_test_split_has_is_not_offered(page, api, manager, corpus, come, back):
    add_word(corpus, "come.v", [("*come/VB across/RP", "encontrar", "test"), ("*come/VB up/RP", "surgir", "dev")])
    refusal = api(manager).post(f"/api/v1/rules/{back.pk}/edit/", {"text": "bwr_1 = up THEN subir"}).text
    for text in (page(f"/c/verbs/review/{come.pk}/"), page(f"/c/verbs/review/{come.pk}/editor/"), refusal):
        assert "surgir" in text
        assert "encontrar" not in text
