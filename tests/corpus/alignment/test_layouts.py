"""Which columns, variants and files become the pairs, and what is refused instead."""

import pytest

from corpus.formats.parallel import read_parallel
from corpus.formats.sources import Source
from tests.corpus.alignment.test_reading import CSV, ENGLISH, PAIRS, PORTUGUESE, TMX, TSV, read, rows, tmx, unit
from wsdreview.errors import InputError

SPANISH = [
    "Vuelve mañana, por favor, y trae los libros del niño.",
    "Ella no quiere hablar con nosotros hoy, dijo él.",
    "El desayuno y el pan ya están listos en la cocina.",
]
CHINESE = ["请明天回来，好吗？", "他说，她不在这里。", "咖啡和面包，都好了。"]


def beside_english(translations):
    return "".join(f"{pair[0]}\t{text}\n" for pair, text in zip(PAIRS, translations, strict=True))


def read_files(files, languages=("en", "pt")):
    return read_parallel([Source.of(name, content.encode()) for name, content in files.items()], languages)


def reasons(found):
    return [problem.reason for problem in found.skipped]


@pytest.mark.parametrize(
    ("header", "pattern"),
    [
        ("sentence_id,sentence,translation_id,translation", "{n},{0},9{n},{1}"),
        ("source_lang,target_lang,source_text,target_text", "en,pt,{0},{1}"),
        ("sourceLang,targetLang,sourceString,targetString", "en,pt,{0},{1}"),
        ("source,text,translation", "tatoeba,{0},{1}"),
        ("source,text,translation", "The Daily News,{0},{1}"),
        ("English text,Portuguese text", "{0},{1}"),
        ("en_id,text_pt,text_en", "{n},{1},{0}"),
        ("Brazilian Portuguese,Source (English)", "{1},{0}"),
        ("English,Português", "{0},{1}"),
        ("", "s{n},{0},{1}"),
        ("", "eng,por,{0},{1}"),
        ("", "por,eng,{1},{0}"),
        ("", "tatoeba,{0},{1}"),
        ("", "Chapter {n},{0},{1}"),
        ("", "https://example.org/{n},{0},{1}"),
    ],
)
def test_ids_languages_and_labels_are_not_taken_for_the_text(header, pattern):
    found = read(header.replace(",", "\t") + "\n" + rows(pattern.replace(",", "\t")))
    assert (found.pairs, found.skipped) == (PAIRS, [])


@pytest.mark.parametrize("columns", [(), ("1", "2")])
def test_an_unknown_header_is_left_out_and_reported(columns):
    found = read("Inglês\tPortuguês\n" + TSV, columns=columns)
    assert (found.pairs, reasons(found)) == (PAIRS, ["“Inglês” is taken for a heading"])


def test_a_list_of_words_keeps_its_first_row():
    assert read("go\tir\nno\tnão\nhouse\tcasa\n").pairs == [("go", "ir"), ("no", "não"), ("house", "casa")]


def test_a_row_that_states_another_language_is_reported():
    found = read(rows("eng\tpor\t{0}\t{1}") + "eng\tspa\tCome here.\tVen aquí.\n")
    assert (found.pairs, reasons(found)) == (PAIRS, ["the row is in eng and spa, not en and pt"])


@pytest.mark.parametrize(
    ("asked", "other", "wanted"),
    [
        ("pt-BR", "pt-PT", "pt-BR"),
        ("pt-BR", "pt", "pt_br"),
        ("pt-BR", "pt-PT", "pt"),
        ("pt", "pt-PT", "pt"),
        ("zh-CN", "zh-Hant-TW", "zh-Hans-CN"),
        ("zh-Hans", "zh-TW", "zh-CN"),
        ("zh-TW", "zh-Hans", "zh-Hant"),
    ],
)
@pytest.mark.parametrize("form", ["table", "TMX", "files"])
def test_the_variant_asked_for_is_taken(asked, other, wanted, form):
    wrong, right = ("來。", "来。") if asked.startswith("zh") else ("Anda.", "Venha.")
    files = {
        "table": {"a.tsv": f"id\ten\t{other}\t{wanted}\n1\tCome.\t{wrong}\t{right}\n"},
        "TMX": {"a.tmx": tmx(unit(en="Come.", **{other: wrong, wanted: right}))},
        "files": {"a.en": "Come.", f"a.{wanted}": right, f"a.{other}": wrong},
    }
    assert read_files(files[form], ("en", asked)).pairs == [("Come.", right)]


def test_a_unit_in_another_variant_is_reported():
    memory = tmx(unit(en="Bus", pt_BR="Ônibus") + unit(en="Train", pt_PT="Comboio"))
    found = read(memory, languages=("en", "pt-BR"))
    assert (found.pairs, reasons(found)) == ([("Bus", "Ônibus")], ["the unit has pt-PT, not pt-BR"])
    assert "en to pt-BR and pt-PT" in read(memory).notes[0]


@pytest.mark.parametrize(("suffix", "table"), [("csv", "en,pt\n" + CSV), ("txt", "en,pt\n" + CSV), ("txt", TSV)])
def test_two_tables_are_read_one_after_the_other(suffix, table):
    found = read_files({f"a.{suffix}": table, f"b.{suffix}": table.replace("coffee", "tea")})
    assert found.pairs[:5] == PAIRS + PAIRS[:2]
    assert len(found.pairs) == 6


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.tsv": "en\tes\n" + beside_english(SPANISH)}, "no column for pt. Its headings are: en, es"),
        ({"a.tsv": "en\tes\nhouse\tcasa\ndog\tperro\n"}, "no column for pt"),
        ({"a.tsv": beside_english(SPANISH)}, "column 2 does not seem to be in pt"),
        ({"a.tsv": beside_english(CHINESE)}, "column 2 does not seem to be in pt"),
        ({"a.en": ENGLISH, "a.pt": "\n".join(CHINESE)}, "a.pt does not seem to be in pt"),
        ({"a.en": ENGLISH, "a.pt": ENGLISH}, "are the same text"),
        ({"a.tsv": rows("{0}\t{0}")}, "are the same text"),
        ({"a.tsv": "source\ttarget\n" + rows("{1}\t{0}")}, r"column 1 \(source\) seems to be in pt"),
        ({"a.tsv": "en\tpt-PT\tpt-BR\n" + rows("{0}\t{1}\t{1}")}, "may each be the pt text"),
        ({"a.tmx": tmx(unit(en="Bus", pt_PT="Autocarro", pt_BR="Ônibus"))}, "has pt-BR and pt-PT. Give one"),
        ({"a.tsv": rows("s{n}\t{0}")}, "no column for each language"),
        ({"a.tsv": TSV, "a.pt": PORTUGUESE}, "a.tsv is a table. Give it alone"),
        ({"a.en": rows("{n}\t{0}"), "a.pt": rows("{n}\t{1}")}, "Put both languages in one table"),
        ({"a.csv": 'Hi.\n"Yes, I do."\n', "b.csv": 'Oi.\n"Sim, eu quero."\n'}, "Put both languages in one table"),
        ({"a.csv": "en\nHi.\n", "b.csv": "pt\nOi.\n"}, "Put both languages in one table"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused(files, message):
    with pytest.raises(InputError, match=message):
        read_files(files)


@pytest.mark.parametrize("content", ["en\tpt-PT\n" + TSV, tmx(unit(en="Train", pt_PT="Comboio"))])
def test_a_file_with_only_another_variant_is_refused(content):
    with pytest.raises(InputError, match=r"pt-BR\. Its \w+ are: en, pt-PT"):
        read(content, languages=("en", "pt-BR"))


def test_a_text_of_unknown_words_is_read_with_a_warning():
    found = read(
        beside_english(["Tule takaisin huomenna kiitos.", "Hän ei ole täällä.", "Kahvi ja leipä ovat valmiita."])
    )
    assert len(found.pairs) == 3
    assert "are known in pt" in found.notes[1]


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("Come now.<ph>&lt;br/></ph>Go home.", "Come now. Go home."),
        ('Come<ph x="1"/><ph x="2"/>home<ph x="3"/>.', "Come home."),
        ("Come<ept>&lt;/p></ept><bpt>&lt;p></bpt>home", "Come home"),
        ("<bpt>{b}</bpt>C<ept>{/b}</ept>ome ho<ph>&lt;i></ph>me", "Come home"),
    ],
)
def test_a_tmx_code_parts_words_unless_it_only_styles_them(marked, text):
    assert read(tmx(unit(en=marked, pt="Venha."))).pairs == [(text, "Venha.")]


def test_a_further_text_in_one_language_is_reported():
    found = read(tmx(unit(en="Come.", pt="Venha.", por="Vem.")))
    assert (found.pairs, reasons(found)) == ([("Come.", "Venha.")], ["the unit has a further text in pt: “Vem.”"])


def test_tmx_is_read_in_any_namespace():
    assert read(TMX.replace("<tmx", '<tmx xmlns="urn:example"')).pairs == PAIRS
