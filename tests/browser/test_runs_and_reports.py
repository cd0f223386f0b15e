from pathlib import Path

from rules.reports.catalogue import REPORTS
from rules.services.runs import start_run
from tests.browser.driver import expect
from tests.factories import add_word


def test_a_manager_runs_the_study_and_downloads_a_report(open_as, assert_accessible, manager, come, run_jobs):
    page = open_as(manager, "/c/verbs/runs/")
    page.get_by_text("Options and thresholds").click()
    page.get_by_label("Lower bound above").fill("40")
    page.get_by_role("button", name="Start a run").click()
    expect(page.get_by_text("less than or equal to 1")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Lower bound above").fill("0.3")
    page.get_by_role("button", name="Start a run").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("link", name="Review rules")).to_be_visible()
    expect(page.get_by_text("Lower bound above: 0.3")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("main").get_by_role("link", name="Reports").click()
    page.get_by_role("link", name="Sample data").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "come.v,20,4,19,3," in Path(download.value.path()).read_text()


def test_reports_are_accessible_in_the_dark_on_a_tablet(open_as, assert_accessible, reader, come, run_jobs):
    start_run(corpus=come.corpus)
    run_jobs()
    page = open_as(reader, color_scheme="dark", viewport={"width": 768, "height": 1000})
    for key in REPORTS:
        page.goto(f"/c/verbs/reports/{key}/?status=selected")
        assert page.evaluate("document.documentElement.scrollWidth") <= 768
        if key in ("filter", "errors", "releases"):
            assert_accessible(page)


def test_a_source_tree_opens_bit_by_bit(open_as, assert_accessible, corpus, annotator, run_jobs):
    rows = [(f"{left} *go w{n}", f"s{n}{left * (n == 1)}") for n in range(7) for left in "ab" for _ in range(5 + n % 2)]
    word = add_word(corpus, "go.v", rows)
    start_run(corpus=corpus)
    run_jobs()
    page = open_as(annotator, word.rules.get(notation="bwr_1 = w0").get_absolute_url())
    page.get_by_role("button", name="Tree", exact=True).click()
    tree = page.locator("#source-tree")
    expect(tree.locator("[aria-current]")).to_contain_text("bwr_1 = w0")
    tree.get_by_text("bwr_1 = w1").click()
    expect(tree.get_by_text("s1a")).to_be_visible()
    tree.get_by_role("button", name="3 more values of bwr_1").click()
    expect(tree.get_by_text("bwr_1 = w6")).to_be_visible()
    assert_accessible(page)
    tree.get_by_role("combobox").select_option(index=1)
    expect(tree.get_by_text("bwr_1 = w6")).to_be_hidden()
