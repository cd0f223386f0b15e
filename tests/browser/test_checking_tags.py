from corpus.models import Change
from tests.browser.driver import expect
from tests.corpus.alignment.texts import PAIRS, make_automatic, write_files


def test_tags_are_checked_by_keyboard_and_a_failed_save_is_shown(open_as, come, annotator, assert_accessible):
    make_automatic(come)
    page = open_as(annotator, "/c/verbs/check/", color_scheme="dark", intercepts=True)
    assert_accessible(page)

    def press(key, then):
        page.keyboard.press(key)
        expect(page.get_by_text(then)).to_be_visible()

    press("j", "3 left to check, 1 of them skipped")
    page.keyboard.press("k")
    expect(page.get_by_text("3 left to check", exact=True)).to_be_visible()
    press("1", "changed “regressar” to “voltar”")
    press("Enter", "confirmed “vir”")
    expect(page.get_by_label("Word").get_by_role("option")).to_have_text(["All words", "come.v (1)"])
    press("z", "2 left to check")
    expect(page.get_by_label("Word").get_by_role("option")).to_have_text(["All words", "come.v (2)"])
    page.route("**/check/*/", lambda route: route.fulfill(status=429, content_type="text/plain", body="Slow down."))
    press("n", "Slow down.")
    expect(page.get_by_text("2 left to check")).to_be_visible()
    page.unroute_all()
    page.keyboard.type("enadar")
    press("Enter", "changed “vir” to “nadar”")
    press("n", "Nothing to check")
    assert Change.objects.count() == 5
    assert_accessible(page)


def test_two_files_are_previewed_and_stored(open_as, corpus, manager, tmp_path, run_jobs, assert_accessible):
    page = open_as(manager, "/c/verbs/align/")
    for name, path in zip(("source", "target"), write_files(tmp_path), strict=True):
        page.locator(f"[name={name}]").set_input_files(path)
    assert_accessible(page)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("cell", name=PAIRS[0][1])).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Start").click()
    page.wait_for_url("**/jobs/*/")
    run_jobs()
    page.goto("/c/verbs/align/")
    page.get_by_role("link", name="verbs-text").click()
    expect(page.get_by_text(f"{len(PAIRS)} sentence pairs")).to_be_visible()
    assert_accessible(page)
