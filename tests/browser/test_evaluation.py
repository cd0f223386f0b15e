import re
import shutil
import subprocess

import pytest

from tests.browser.driver import expect
from tests.commands import command
from tests.evaluation.conftest import TEST
from tests.factories import add_rule, add_word

ENGLISH_PORTUGUESE = """sentence,word,sense,split
When will you <head>come</head> back?,come.v,voltar,train
They never <head>came</head> back.,come.v,voltar,train
Please <head>come</head> here.,come.v,vir,train
We <head>came</head> by train.,come.v,vir,train
My brother will <head>come</head> with us.,come.v,vir,test
The teacher <head>came</head> to the party.,come.v,vir,test
The children <head>came</head> in from the garden.,come.v,entrar,test
The pain <head>comes</head> and goes.,come.v,vir,test
She <head>takes</head> her son to school.,take.v,levar,train
We <head>take</head> coffee at ten.,take.v,tomar,train
The trip <head>takes</head> two hours.,take.v,levar,test
I will <head>take</head> you to the station.,take.v,levar,test
He <head>takes</head> his medicine.,take.v,tomar,test
They <head>make</head> a lot of money.,make.v,ganhar,test
She <head>makes</head> bread.,make.v,preparar,test
"""


@pytest.fixture
def apertium():
    """English into Portuguese by way of Spanish: a real MT system, which makes real errors of sense."""
    listed = (
        subprocess.run(["apertium", "-l"], capture_output=True, text=True).stdout if shutil.which("apertium") else ""
    )
    if not {"eng-spa", "es-pt_BR"} <= set(listed.split()):
        pytest.skip("needs apertium, apertium-eng-spa and apertium-es-pt")

    def translate(text):
        for pair in ("eng-spa", "es-pt_BR"):
            text = subprocess.run(["apertium", "-u", pair], input=text, capture_output=True, check=True).stdout
        return text

    return translate


def figure(page, name):
    return page.locator(".stats div", has_text=name).locator("dd")


def open_result(page):
    page.get_by_role("link", name="Open the result").click()


def test_running_systems_down_to_a_sentence(open_as, worker, come, manager, assert_accessible):
    add_word(come.corpus, "come.v", TEST)
    page = open_as(manager, "/c/verbs/evaluations/")
    assert_accessible(page)
    page.get_by_role("link", name="Choose systems to run").click()
    expect(page.get_by_label("Release", exact=True)).to_be_disabled()
    page.get_by_label("C4.5 tree").uncheck()
    assert_accessible(page)
    page.get_by_role("button", name="Run").click()
    open_result(page)
    expect(page.locator("#systems").get_by_role("row", name="Ensemble")).to_contain_text("75.0%")
    assert_accessible(page)
    page.locator("#words").get_by_role("link", name="25.0%").click()
    assert_accessible(page)
    page.get_by_role("row", name=re.compile("^entrar")).get_by_role("link").click()
    expect(page.locator(".cases > li")).to_have_text([re.compile("she come in")])
    assert_accessible(page)


def test_apertium_is_scored_through_the_page(
    open_as, worker, apertium, corpus, manager, assert_accessible, tmp_path, monkeypatch
):
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=,pt=")
    (table := tmp_path / "verbs.csv").write_text(ENGLISH_PORTUGUESE, encoding="utf-8")
    command("import_corpus", "verbs", table)
    add_rule(corpus.words.get(name="take.v"), "IF bwr_2 = to THEN levar", outcome="accepted")
    page = open_as(manager, "/c/verbs/evaluations/files/", color_scheme="dark")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the sentences").click()
    output = apertium(download.value.path().read_bytes())

    def upload(content):
        page.goto("/c/verbs/evaluations/files/")
        page.locator("#translations-file").set_input_files({"name": "out", "mimeType": "text/plain", "buffer": content})
        page.get_by_role("button", name="Score the translations").click()

    upload(output + b"one more\n")
    expect(page.get_by_text("out has 10 lines, but there are 9 sentences")).to_be_visible()
    upload(output)
    open_result(page)
    before = int(figure(page, "Mapped to a sense").inner_text().split()[0])
    assert_accessible(page)

    page.get_by_role("link", name="unmapped").click()
    assert_accessible(page)
    row = page.get_by_role("row", name="fazer")
    row.get_by_role("combobox").select_option(label="preparar")
    row.get_by_role("button", name="Add gloss").click()
    expect(figure(page, "Mapped to a sense")).to_have_text(f"{before + 2} of 9")

    page.get_by_role("link", name="out", exact=True).click()
    page.get_by_role("link", name="Where a reviewed rule does better").click()
    expect(page.locator(".cases > li")).to_have_text([re.compile("you to the station.*THEN levar", re.DOTALL)])
