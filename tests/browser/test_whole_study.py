"""From signing in to fetching a release, with nothing done behind the pages."""

import json
from importlib.resources import files
from urllib.request import Request, urlopen

from tests.browser.driver import expect
from tests.factories import PASSWORD


def test_the_papers_study(open_as, admin, worker, live_server):
    page = open_as(None, "/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Name").fill("study")
    page.get_by_role("button", name="Create and upload").click()
    page.get_by_label("Choose files").set_input_files(str(files("rules") / "demo" / "come.conllu"))
    page.get_by_label("Then induce rules").uncheck()
    page.get_by_role("button", name="Import 107 instances").click()
    page.get_by_role("link", name="Induce rules").click(timeout=60_000)
    page.get_by_role("button", name="Start a run").click()
    page.get_by_role("link", name="Review rules").click(timeout=90_000)
    page.get_by_role("link", name="come.v").click()

    notation = page.locator("#card header code")
    expect(notation).to_have_text("IF bwr_1 = back THEN voltar")
    page.get_by_role("button", name="Useful").click()
    expect(notation).to_have_text("IF bwr_1 = here THEN vir")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Values").fill("here, with")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(notation).to_have_text("IF bwr_1 in {here, with} THEN vir")
    page.get_by_role("link", name="out → sair").click()
    expect(notation).to_have_text("IF bwr_1 = out THEN sair")
    page.get_by_role("button", name="Merge").click()
    page.locator("#merge").get_by_role("checkbox").first.check()
    page.get_by_role("button", name="Merge and accept").click()
    expect(page.get_by_text("Replaces 1 rule")).to_be_visible()

    page.get_by_role("link", name="Releases").click()
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_role("heading", name="Release 1")).to_be_visible()
    page.goto("/account/")
    page.get_by_label("What will use it?").fill("a script")
    page.get_by_role("button", name="Create token").click()
    headers = {"Authorization": f"Token {page.locator('#secret').inner_text()}"}
    with urlopen(Request(f"{live_server.url}/api/v1/corpora/study/releases/latest/", headers=headers)) as answer:
        assert {rule["text"] for rule in json.load(answer)["rules"]} == {
            "IF bwr_1 = back THEN voltar",
            "IF bwr_1 in {here, with} THEN vir",
            "IF bwr_1 = out THEN sair",
        }
