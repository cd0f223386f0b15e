"""From an empty site to induced rules, through the upload page."""

import pytest

from corpus.models import Instance
from tests.browser.driver import expect
from tests.corpus.test_uploading import ROWS, TABLE

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture(autouse=True)
def _no_model(monkeypatch):
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=")


def test_dropped_files_become_rules_to_review(open_as, admin, worker, assert_accessible):
    page = open_as(admin, "/")
    page.get_by_label("Name").fill("my verbs")
    page.get_by_role("button", name="Create and upload").click()
    expect(page.get_by_text("No spaCy model is installed")).to_be_visible()
    assert_accessible(page)

    page.evaluate(DROP, ["verbs.csv", TABLE])
    page.evaluate(DROP, ["more.csv", "sentence,word,sense\nCome back!,come.v,voltar\n"])
    expect(page.get_by_role("button", name="Import 14 instances")).to_be_visible()
    page.get_by_label("come.v").check()
    expect(page.get_by_label("Import only these words")).to_have_value("come.v")
    assert_accessible(page)
    page.get_by_role("button", name="Import the chosen words").click()

    expect(page.get_by_text("Added 13 instances of 1 word")).to_be_visible()
    expect(page.get_by_role("link", name="Review the rules")).to_be_visible(timeout=60_000)
    assert_accessible(page)


def test_an_untidy_table_is_mapped_and_its_bad_row_skipped(open_as, manager, worker, assert_accessible):
    table = "Frase,Verbo,Tradução\n" + "".join(ROWS) + "Nothing here.,come.v,vir\n"
    page = open_as(manager, "/c/verbs/upload/", color_scheme="dark", viewport={"width": 768, "height": 1024})
    page.get_by_label("Choose files").set_input_files(
        {"name": "frases.csv", "mimeType": "text/csv", "buffer": table.encode("cp1252")}
    )
    expect(page.get_by_role("button", name="Import")).to_be_disabled()
    for role, heading in (("Sentence", "Frase"), ("Word", "Verbo"), ("Sense", "Tradução")):
        page.get_by_label(f"{role} column").select_option(label=heading)
    expect(page.get_by_role("row", name="frases.csv 14")).to_contain_text("does not occur")
    assert_accessible(page)
    page.get_by_label("Then induce rules").uncheck()
    page.get_by_label("Skip the invalid rows").check()
    page.get_by_role("button", name="Import 12 instances").click()

    expect(page.get_by_role("link", name="Induce rules")).to_be_visible()
    expect(page.get_by_text("1 invalid and skipped")).to_be_visible()
    assert Instance.objects.visible().count() == 12
