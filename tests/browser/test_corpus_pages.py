"""Correcting tags, editing senses and the settings, as a manager does them."""

from corpus.models import Corpus
from tests.browser.driver import expect
from tests.factories import COME, add_rule, add_word


def test_a_tag_is_found_corrected_and_undone(open_as, corpus, come, annotator, assert_accessible):
    add_word(corpus, "get.v", COME[:3])
    page = open_as(annotator, "/")
    page.get_by_role("link", name="verbs", exact=True).click()
    assert_accessible(page)
    page.get_by_role("searchbox").fill("co")
    expect(page.get_by_role("link", name="get.v")).to_be_hidden()
    page.get_by_role("link", name="come.v").click()
    page.get_by_role("searchbox").fill("envelopes")
    expect(page.locator(".line")).to_have_count(1)

    page.locator(".line").get_by_role("button", name="vir").click()
    page.get_by_label("Or type a new one").fill("chegar")
    page.keyboard.press("Enter")
    expect(page.locator("#senses")).to_contain_text("chegar")
    expect(page.locator(".line .tag")).to_have_text("chegar")
    assert_accessible(page)
    page.get_by_role("dialog").get_by_role("button", name="Undo").click()
    expect(page.locator(".line .tag")).to_have_text("vir")
    page.keyboard.press("Escape")
    expect(page.get_by_role("searchbox")).to_have_value("envelopes")
    assert_accessible(page)


def test_a_dialog_leaves_the_focus_with_a_quick_typist(open_as, come, annotator):
    page = open_as(annotator, f"/c/verbs/words/{come.pk}/")
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.locator(".line .tag").first.click()
    typed = page.get_by_label("Or type a new one")
    typed.fill("chegar")
    page.clock.run_for(1000)
    expect(typed).to_be_focused(timeout=1000)


def test_a_sense_is_renamed_and_the_name_is_undone(open_as, come, manager, assert_accessible):
    page = open_as(manager, f"/c/verbs/words/{come.pk}/", color_scheme="dark")
    page.get_by_role("button", name="Edit voltar").click()
    page.get_by_label("Label").fill("vir")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Merge the two senses instead")
    assert_accessible(page)
    page.get_by_label("Label").fill("retornar")
    page.keyboard.press("Enter")
    expect(page.locator(".line .tag").first).to_have_text("retornar")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".line .tag").first).to_have_text("voltar")


def test_a_dev_split_is_set_aside_and_the_corpus_deleted(open_as, come, manager, assert_accessible):
    page = open_as(manager, "/c/verbs/settings/", viewport={"width": 768, "height": 1024})
    assert_accessible(page)
    page.get_by_role("button", name="Set aside").click()
    expect(page.get_by_text("20% is set aside")).to_be_visible()
    for typed, answer in (("verb", "Nothing was deleted"), ("verbs", "Deleted verbs")):
        page.get_by_label("to confirm").fill(typed)
        page.get_by_role("button", name="Delete corpus").click()
        expect(page.get_by_text(answer)).to_be_visible()
    assert not Corpus.objects.exists()
    assert_accessible(page)


def test_a_narrow_screen_hides_no_sense_unannounced_and_keeps_glosses_to_a_line(open_as, reader, corpus):
    word = add_word(corpus, "add.v", [("*add/VB up/RP", str(42601 + number)) for number in range(12)])
    word.senses.update(gloss="to combine something with something else, often to increase the amount")
    add_rule(word, "bwr_1 = up THEN 42601")
    page = open_as(reader, f"/c/verbs/words/{word.pk}/", viewport={"width": 768, "height": 2000})
    expect(page.locator(".senses > li").nth(9)).to_be_in_viewport(ratio=0.99)
    page.get_by_text("2 more").click()
    expect(page.locator(".senses > li").nth(11)).to_be_in_viewport(ratio=0.99)
    page.goto("/c/verbs/rules/")
    assert page.get_by_text("to combine").bounding_box()["height"] < 30
