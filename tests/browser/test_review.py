import re

import pytest

from corpus.services.removal import remove_import
from corpus.services.tags import describe_sense
from rules.models import Rule, Verdict
from tests.browser.driver import expect
from tests.factories import add_rule, add_word
from tests.servers import wait_for


@pytest.fixture
def rules(transactional_db, come):
    texts = {
        "here": "bwr_1 = here THEN vir",
        "back": "bwr_1 = back THEN voltar",
        "today": "bwr_1 = back AND bwr_2 = today THEN voltar",
        "in": "bwr_1 = in THEN entrar",
        "with": "bwr_1 = with THEN vir",
    }
    return {name: add_rule(come, text) for name, text in texts.items()}


@pytest.fixture
def screen(come, rules):
    return f"/c/verbs/review/{come.pk}/"


def shows(page, notation):
    expect(page.locator("#card header code")).to_contain_text(f"IF {notation} THEN")


def given(user):
    return {verdict.rule.notation: verdict.label for verdict in user.verdicts.all()}


def test_a_whole_review_by_keyboard(open_as, assert_accessible, annotator, screen):
    page = open_as(annotator, screen)
    press = page.keyboard.press
    shows(page, "bwr_1 = here")
    assert_accessible(page)
    page.evaluate("window.sameDocument = true")
    press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    press("Escape")

    press("j")
    shows(page, "bwr_1 = back")
    expect(page.locator("#evidence .group.wrong mark")).to_have_text(["back"])
    press("v")
    shows(page, "bwr_1 = back AND bwr_2 = today")
    press("v")
    shows(page, "bwr_1 = back")
    press("3")
    expect(page.locator("#evidence .line")).to_have_count(6)
    press("c")
    page.keyboard.type("a phrasal verb")
    press("Enter")
    press("b")
    shows(page, "bwr_1 = in")
    press("r")
    shows(page, "bwr_1 = with")
    assert page.evaluate("window.sameDocument")

    page.reload()
    press("z")
    shows(page, "bwr_1 = in")
    # Typed faster than the cards load, each key still meets its own card. The skipped one comes last.
    page.keyboard.type("xru")
    expect(page.get_by_role("heading", name="You have reviewed every card")).to_be_visible()
    expect(page.locator("#progress")).to_contain_text("4 of 4 reviewed")
    assert given(annotator) == {
        "bwr_1 = back": "useful and unexpected",
        "bwr_1 = in": "unexpected",
        "bwr_1 = with": "rejected",
        "bwr_1 = here": "useful",
    }
    assert Verdict.objects.exclude(comment="").get().comment == "a phrasal verb"


def test_a_failed_save_is_shown_and_survives_a_reload(open_as, annotator, screen):
    page = open_as(annotator, screen, intercepts=True)
    # The refusal waits for the second key, which would otherwise send a verdict of its own.
    held = []
    page.route("**/verdict/**", lambda route: held.append(route))
    page.keyboard.type("uu")
    wait_for(lambda: page.evaluate("true") and held, "the verdict's request")
    held[0].fulfill(status=429, content_type="text/plain", body="Too busy.")
    expect(page.locator("#toasts")).to_contain_text("(come.v in verbs) is not saved. Too busy.")
    shows(page, "bwr_1 = here")
    page.unroute("**/verdict/**")
    page.reload()
    page.get_by_role("button", name="Retry").click()
    shows(page, "bwr_1 = back")
    assert given(annotator) == {"bwr_1 = here": "useful"}
    page.reload()
    expect(page.get_by_role("button", name="Retry")).to_have_count(0)


def test_editing_previews_while_typing_and_offers_the_merge(open_as, assert_accessible, annotator, rules):
    page = open_as(annotator, rules["today"].get_absolute_url(), color_scheme="dark")
    page.keyboard.press("e")
    page.get_by_label("Values").nth(1).fill("today, mon")
    expect(page.locator("#completions option")).to_have_attribute("value", "today, monday")
    page.get_by_label("Values").nth(1).fill("today, home")
    expect(page.locator("#preview")).to_contain_text("Gained 1 sentence")
    expect(page.locator("#notation")).to_have_value("IF bwr_1 = back AND bwr_2 in {home, today} THEN voltar")
    assert_accessible(page)
    page.locator("#notation").fill("IF bwr_1 back")
    expect(page.locator("#preview")).to_contain_text("Expected =")
    page.locator("#notation").fill(rules["today"].text.replace("today", "home"))
    expect(page.locator("#preview")).to_contain_text("Lost 3 sentences")
    page.get_by_role("button", name=re.compile("Drop the second word")).click()
    expect(page.get_by_label("Values")).to_have_count(1)
    page.get_by_role("button", name="Merge", exact=True).click()
    shows(page, "bwr_1 = back")
    assert Rule.objects.get(pk=rules["today"].pk).superseded_by == rules["back"]


def test_writing_merging_and_unmerging(open_as, assert_accessible, annotator, screen):
    page = open_as(annotator, screen)
    page.keyboard.press("n")
    page.get_by_label("Values").fill("nowhere")
    page.locator("#editor").get_by_label("Sense").select_option("vir")
    page.get_by_role("button", name="Add a condition").click()
    page.get_by_label("Remove this condition").last.click()
    page.get_by_label("Values").press("Enter")
    shows(page, "bwr_1 = nowhere")
    page.keyboard.press("m")
    expect(page.get_by_role("button", name="Merge and accept")).to_be_disabled()
    page.get_by_label("is here").check()
    expect(page.locator("#merge-outcome")).to_contain_text("is here or nowhere: right in 6 of 6")
    expect(page.locator("#merge-outcome")).to_contain_text("That loses 6 right sentences")
    assert_accessible(page)
    page.get_by_role("button", name="Merge and accept").click()
    shows(page, "bwr_1 in {here, nowhere}")
    expect(page.locator("#toasts")).to_contain_text("with your verdict “useful”")
    page.get_by_text("Replaces 2 rules").click()
    page.get_by_role("listitem").filter(has_text="is here").get_by_role("button", name="Unmerge").click()
    shows(page, "bwr_1 = here")
    page.keyboard.press("6")
    expect(page.locator("#evidence")).to_contain_text("restored this rule")


def test_the_merge_panel_offers_only_what_it_can_do(open_as, annotator, come, rules):
    twin = add_rule(come, "cwr_1 = back THEN voltar")
    page = open_as(annotator, rules["back"].get_absolute_url())
    merge, keep = (page.get_by_role("button", name=name) for name in ("Merge and accept", "Keep only this rule"))
    page.keyboard.press("m")
    page.get_by_role("group", name="Narrower rules").get_by_role("checkbox").check()
    expect(merge).to_be_enabled()
    expect(keep).to_have_count(0)
    page.get_by_role("group", name="match the same sentences").get_by_role("checkbox").check()
    expect(merge).to_be_disabled()
    expect(page.locator("#merge-outcome")).to_contain_text("No single rule means the same")
    keep.click()
    shows(page, "bwr_1 = back")
    assert set(rules["back"].sources.all()) == {twin, rules["today"]}


def test_two_annotators_at_once(open_as, assert_accessible, corpus, annotator, colleague, manager, rules, screen):
    corpus.verdicts_needed = 2
    corpus.save()
    first, second = open_as(annotator, screen), open_as(colleague, screen)
    first.keyboard.press("u")
    shows(first, "bwr_1 = back")
    second.reload()
    expect(second.get_by_label("Other verdicts")).to_have_count(0)
    second.keyboard.press("r")
    shows(second, "bwr_1 = back")

    for page, value in ((first, "home"), (second, "monday")):
        page.keyboard.press("e")
        page.locator("#notation").fill(f"IF bwr_1 = back AND bwr_2 != {value} THEN voltar")
        expect(page.get_by_label("Values")).to_have_count(2)
    first.get_by_role("button", name="Save", exact=True).click()
    shows(first, "bwr_1 = back AND bwr_2 != home")
    second.get_by_role("button", name="Save", exact=True).click()
    expect(second.locator("#preview")).to_contain_text("annotator has replaced")
    expect(second.locator("#notation")).to_have_value(re.compile("monday"))
    second.get_by_role("button", name="Save my draft as a new rule").click()
    shows(second, "bwr_1 = back AND bwr_2 != monday")
    assert Rule.objects.get(pk=rules["back"].pk).superseded_by.notation.endswith("home")

    page = open_as(manager, "/c/verbs/team/")
    assert_accessible(page)
    page.get_by_role("link", name="Decide").click()
    expect(page.get_by_label("Other verdicts").get_by_role("listitem")).to_have_count(2)
    page.keyboard.press("a")
    expect(page.locator("#card")).to_contain_text("a manager has accepted the rule")


def test_correcting_a_tag_from_the_concordance(open_as, annotator, rules):
    page = open_as(annotator, rules["back"].get_absolute_url())
    expect(page.locator(".figures")).to_contain_text("6 of 7")
    page.locator("#evidence").get_by_role("button", name="regressar").click()
    page.locator("#tag-senses").select_option(label="voltar")
    page.get_by_role("button", name="Save tag").click()
    expect(page.locator(".figures")).to_contain_text("7 of 7")


def test_filters_stay_in_the_address_and_bulk_verdicts(open_as, assert_accessible, annotator, screen):
    page = open_as(annotator, screen)
    page.keyboard.press("f")
    page.get_by_label("Sense").select_option("vir")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".entry")).to_have_count(2)
    page.keyboard.press("u")
    shows(page, "bwr_1 = with")
    assert "sense=vir" in page.url

    page.get_by_role("link", name="Rules", exact=True).click()
    page.get_by_label("Measure").select_option("error")
    page.get_by_label("Comparison").select_option(">")
    page.get_by_label("Limit").fill("0.1")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("tbody tr")).to_have_count(2)
    assert_accessible(page)
    page.get_by_label("Tick every rule").check()
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("tbody .badge")).to_have_text(["rejected"] * 2)
    page.get_by_role("button", name="Undo my last action").click()
    expect(page.locator("tbody .badge")).to_have_text(["selected"] * 2)


def test_merging_senses_and_undoing_it(open_as, assert_accessible, manager, come, rules):
    page = open_as(manager, f"/c/verbs/words/{come.pk}/merge-senses/")
    page.get_by_label("Merge", exact=True).select_option("regressar")
    page.get_by_label("Into").select_option("voltar")
    page.get_by_role("button", name="Merge senses").click()
    expect(page.get_by_label("Into")).to_contain_text("voltar (8)")
    assert_accessible(page)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("Into")).to_contain_text("voltar (7)")


def test_right_to_left_text_runs_outward_from_the_target(open_as, reader, corpus, transactional_db):
    word = add_word(corpus, "בא", [("הוא *בא <b>הביתה", "come")])
    page = open_as(reader, add_rule(word, "bwl_1 = הוא THEN come").get_absolute_url())
    before, target, after = (part.bounding_box()["x"] for part in page.locator(".kwic > *").all())
    assert before > target > after
    expect(page.locator(".kwic")).to_contain_text("<b>")
    expect(page.get_by_role("button", name="Useful")).to_have_count(0)


def test_a_comment_survives_an_undo_and_reaches_the_edited_rule(open_as, annotator, screen):
    page = open_as(annotator, screen)
    page.get_by_label("Comment").fill("of place")
    page.get_by_role("button", name="Reject").click()
    shows(page, "bwr_1 = back")
    page.keyboard.press("z")
    shows(page, "bwr_1 = here")
    expect(page.get_by_label("Comment")).to_have_value("of place")

    page.get_by_label("Comment").fill("of place, mostly")
    page.get_by_role("button", name="Edit").click()
    expect(page.locator("#editor").get_by_label("Comment")).to_have_value("of place, mostly")
    page.get_by_label("Values").fill("here, there")
    page.get_by_role("button", name="Save", exact=True).click()
    shows(page, "bwr_1 in {here, there}")
    assert Verdict.objects.get().comment == "of place, mostly"
    page.keyboard.press("z")
    shows(page, "bwr_1 = here")
    expect(page.get_by_role("button", name="unsaved draft")).to_have_count(0)


def test_a_rule_draft_is_kept_until_it_is_cancelled_or_saved(open_as, assert_accessible, annotator, screen):
    page = open_as(annotator, screen)
    marked = page.get_by_role("button", name="unsaved draft")
    page.keyboard.press("e")
    page.get_by_role("button", name="Add a condition").click()
    page.get_by_label("Feature", exact=True).last.select_option("bwr_2")
    page.get_by_label("Values").last.fill("friday")
    page.locator("#editor").get_by_label("Your verdict").first.select_option("both")
    page.locator(".entry", has_text="back").click()
    shows(page, "bwr_1 = back")
    expect(marked).to_have_count(0)
    page.keyboard.press("k")
    expect(marked).to_contain_text("Edit")
    assert_accessible(page)
    page.reload()
    marked.click()
    expect(page.locator("#notation")).to_have_value("IF bwr_1 = here AND bwr_2 = friday THEN vir")
    expect(page.locator("#editor [name=verdict]")).to_have_value("both")
    page.keyboard.press("Escape")
    shows(page, "bwr_1 = here")
    expect(marked).to_have_count(0)

    page.keyboard.press("n")
    page.locator("#notation").fill("IF bwr_1 = home THEN voltar")
    page.reload()
    marked.click()
    expect(page.get_by_label("Values")).to_have_value("home")
    page.get_by_role("button", name="Save", exact=True).click()
    shows(page, "bwr_1 = home")
    expect(marked).to_have_count(0)


def test_a_verdict_on_a_removed_word_is_explained_and_let_go(open_as, corpus, annotator, screen):
    page = open_as(annotator, screen)
    remove_import(source=corpus.imports.get())
    page.keyboard.press("u")
    expect(page.locator("#toasts")).to_contain_text("is not saved. come.v is no longer in verbs, because the import")
    expect(page.locator("#toasts").get_by_role("button")).to_have_text(["Dismiss"])
    assert page.evaluate("localStorage.length") == 0
    page.keyboard.press("6")
    expect(page.locator("#toasts")).to_contain_text("This has been removed since the page was loaded")


def test_a_draft_follows_a_sense_that_is_renamed_meanwhile(open_as, annotator, manager, rules, screen):
    page = open_as(annotator, screen)
    page.keyboard.press("e")
    expect(page.locator("#rule-sense")).to_have_value("vir")
    describe_sense(sense=rules["here"].sense, actor=manager, label="chegar")
    page.get_by_label("Values").fill("here, there")
    expect(page.locator("#preview")).to_contain_text("The sense “vir” is now “chegar”")
    expect(page.locator("#rule-sense")).to_have_value("chegar")
    describe_sense(sense=rules["here"].sense, actor=manager, label="aparecer")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#card header code")).to_have_text("IF bwr_1 in {here, there} THEN aparecer")


def test_writing_the_first_rule_of_a_word(open_as, assert_accessible, annotator, come):
    page = open_as(annotator, "/c/verbs/review/")
    assert_accessible(page)
    page.get_by_role("link", name="Write a rule for come.v").click()
    page.get_by_label("Values").fill("in")
    page.get_by_role("button", name="Save", exact=True).click()
    shows(page, "bwr_1 = in")


def test_a_long_rule_keeps_its_sense_in_the_queue(open_as, reader, come):
    rule = add_rule(come, "near_5 in {instrumentation, measurement, state, substance} AND bwr_1 = here THEN vir")
    page = open_as(reader, rule.get_absolute_url(), viewport={"width": 768, "height": 900})
    expect(page.locator(".gist")).to_contain_text("instrumentation / measurement / …")
    expect(page.locator(".gist").get_by_text("vir", exact=True)).to_be_in_viewport(ratio=0.99)


def test_a_merge_on_the_rules_page_keeps_its_ticks_and_offers_the_choice(
    open_as, assert_accessible, annotator, come, rules
):
    twin = add_rule(come, "cwr_1 = back THEN voltar")
    page = open_as(annotator, "/c/verbs/rules/")
    for rule in (rules["back"], twin, rules["here"]):
        page.get_by_label(f"Tick {rule}").check()
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("alert")).to_contain_text("same word and sense")
    page.get_by_label(f"Tick {rules['here']}").uncheck()
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose the one to keep")
    expect(page.get_by_label(f"Tick {twin}")).to_be_checked()
    assert_accessible(page)
    page.get_by_role("button", name=f"Keep this one: {twin}").click()
    expect(page.get_by_text(f"Merged, with your verdict “useful”: {twin}")).to_be_visible()


def test_every_tab_of_the_card_is_in_sight_at_1024_pixels(open_as, annotator, corpus, screen):
    add_word(corpus, "come.v", [("*come/VB here/RB", "vir", "dev")])
    page = open_as(annotator, screen, viewport={"width": 1024, "height": 900})
    expect(page.get_by_role("button", name="History")).to_be_in_viewport(ratio=0.95)
    assert page.locator("#evidence-tabs").evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")


def test_the_editors_verb_agrees_with_its_feature(open_as, annotator, come):
    rule = add_rule(come, "context = back THEN voltar")
    page = open_as(annotator, rule.get_absolute_url())
    page.keyboard.press("e")
    verbs = page.locator("#rows [name=op] option")
    expect(verbs).to_have_text(["include", "do not include"])
    page.locator("#rows").get_by_label("Feature").select_option("bwr_1")
    expect(verbs).to_have_text(["is", "is not"])


def test_a_phone_shows_whole_tabs_sentences_and_rows_without_key_hints(open_as, manager, come):
    rule = add_rule(come, "bwr_1 = back THEN voltar", outcome="accepted")
    add_word(come.corpus, "come.v", [("after all those long years abroad they *come back to the old farm", "vir")])
    phone = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
    page = open_as(manager, rule.get_absolute_url(), **phone)
    expect(page.get_by_role("link", name="Settings")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("kbd:visible")).to_have_count(0)
    line = page.locator(".kwic", has_text="old farm")
    for context in line.locator("> span > span").all():
        box = context.bounding_box()
        assert 0 < box["x"] < box["x"] + box["width"] < 390
    for path, cell in (
        ("/c/verbs/", ".share-key"),
        (f"/c/verbs/words/{come.pk}/order/", "#order td:has(a)"),
        ("/c/verbs/rules/", "#rules td:has(a)"),
    ):
        page.goto(path)
        assert page.locator(cell).bounding_box()["width"] > 180


def test_the_filters_of_the_rules_page_line_up_and_fold_away_on_a_phone(open_as, reader, rules):
    page = open_as(reader, "/c/verbs/rules/")
    threshold, order = (page.get_by_text(text, exact=True).bounding_box()["y"] for text in ("Threshold", "Sort by"))
    assert threshold == pytest.approx(order, abs=1)
    page.set_viewport_size({"width": 390, "height": 660})
    expect(page.locator("tbody tr").first).to_be_in_viewport()
    page.get_by_label("Show the filters").check()
    expect(page.get_by_label("Sort by")).to_be_visible()
