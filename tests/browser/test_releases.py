from rules.services.releases import publish
from tests.browser.driver import expect
from tests.factories import add_rule
from tests.servers import wait_for


def test_a_manager_orders_rules_publishes_and_tries_the_release(english, open_as, assert_accessible, manager, come):
    add_rule(come, "bwr_1 = back THEN voltar", outcome="accepted")
    add_rule(come, "gram_r2 = “back home” THEN regressar", outcome="accepted")
    add_rule(come, "near_5 = here THEN vir", outcome="accepted", kind="evidence")
    page = open_as(manager, f"/c/verbs/words/{come.pk}/order/", color_scheme="dark")
    page.get_by_role("button", name="Move rule 2 up").click()
    expect(page.locator("tbody tr").first).to_contain_text("regressar")
    assert_accessible(page)

    page.get_by_role("link", name="Releases").click()
    assert_accessible(page)
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_role("heading", name="Release 1")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="come.v").click()
    assert_accessible(page)

    page.get_by_role("link", name="Try it").click()
    page.get_by_label("Text").fill("He came back home. <b>Come</b> here!\nCome here.")
    expect(page.get_by_role("heading", name="come.v → regressar")).to_be_visible()
    expect(page.locator("mark").last).to_have_text("here")
    assert_accessible(page)


def test_the_focus_follows_a_rule_that_is_moved(open_as, manager, come):
    first = add_rule(come, "bwr_1 = here THEN vir", outcome="accepted")
    for text in ("bwr_1 = back THEN voltar", "bwr_1 = in THEN entrar"):
        add_rule(come, text, outcome="accepted")
    page = open_as(manager, f"/c/verbs/words/{come.pk}/order/")
    row = page.get_by_role("row").filter(has=page.locator(f"#kind-{first.pk}"))
    for pressed, focused in (
        ("Move rule 1 down", "Move rule 2 down"),
        ("Move rule 2 down", "Move rule 3 up"),
        ("First: rule 3", "Move rule 1 down"),
        ("Make evidence", "Make decisive"),
    ):
        row.get_by_role("button", name=pressed).press("Enter")
        expect(row.get_by_role("button", name=focused)).to_be_focused()


def test_try_it_is_busy_until_its_answer_comes(open_as, manager, corpus, come):
    add_rule(come, "bwr_1 = back THEN voltar", outcome="accepted")
    page = open_as(manager, f"/c/verbs/releases/{publish(corpus=corpus, user=manager).number}/try/", intercepts=True)
    busy, held = page.get_by_text("Working…"), []
    expect(busy).to_be_hidden()
    page.route("**/try/", lambda route: held.append(route))
    page.get_by_role("button", name="Disambiguate").click()
    expect(busy).to_be_visible()
    wait_for(lambda: page.evaluate("true") and held, "the request")  # Playwright hands over a route only during a call.
    held[0].continue_()
    expect(busy).to_be_hidden()


def test_the_api_reference_links_back_to_the_site(open_as, manager):
    page = open_as(manager, "/api/docs/")
    expect(page.get_by_role("link", name="Back to wsdreview")).to_have_attribute("href", "/")
