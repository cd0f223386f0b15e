from tests.browser.driver import expect
from tests.factories import add_rule


def test_a_reader_sees_what_a_format_leaves_out_and_downloads_it(open_as, assert_accessible, reader, come):
    for text in ("bwr_1 = back THEN voltar", "obj = home THEN voltar", "col_11 = in THEN entrar"):
        add_rule(come, text)
    page = open_as(reader, "/c/verbs/rules/", color_scheme="dark")
    page.get_by_text("Export", exact=True).click()
    page.get_by_role("link", name="Apertium .lrx").click()
    expect(page.get_by_text("1 of the 3 rules in use is left out")).to_be_visible()
    expect(page.locator("tbody tr")).to_contain_text(["Apertium has no parse", "differs"])
    assert_accessible(page)

    page.get_by_label("Format", exact=True).select_option("spacy")
    expect(page.get_by_text("The format expresses every rule.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "verbs-all.spacy.json"
