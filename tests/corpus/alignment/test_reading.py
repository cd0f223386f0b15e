import gzip
import io
import unicodedata
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.formats import limits, parallel
from corpus.formats.parallel import read_parallel
from corpus.formats.sources import Source, open_sources
from wsdreview.errors import InputError

PAIRS = [
    ("Come back tomorrow, please.", "Volte amanhã, por favor."),
    ('"She is not here," he said.', '"Ela não está aqui", disse ele.'),
    ("The coffee & the bread are ready.", "O café & o pão estão prontos."),
]
ENGLISH, PORTUGUESE = ("".join(f"{pair[side]}\n" for pair in PAIRS) for side in (0, 1))
TSV = "".join(f"{source}\t{target}\n" for source, target in PAIRS)
CSV = "".join(",".join('"' + cell.replace('"', '""') + '"' for cell in pair) + "\n" for pair in PAIRS)


def tmx(units):
    return f'<?xml version="1.0"?>\n<tmx version="1.4"><header srclang="en"/><body>\n{units}</body></tmx>'


def unit(**texts):
    variants = (f'<tuv xml:lang="{code.replace("_", "-")}"><seg>{text}</seg></tuv>' for code, text in texts.items())
    return f"<tu>{''.join(variants)}</tu>\n"


TMX = tmx("".join(unit(pt_BR=target, EN_us=source) for source, target in PAIRS))


def read(*contents, languages=("en", "pt"), columns=()):
    files = [content.encode() if isinstance(content, str) else content for content in contents]
    return read_parallel([Source.of(f"file{at}.txt", data) for at, data in enumerate(files, 1)], languages, columns)


def read_folder(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_parallel(open_sources([folder]), ("en", "pt"))


def rows(pattern):
    return "".join(pattern.format(*pair, n=number) + "\n" for number, pair in enumerate(PAIRS))


@pytest.mark.parametrize(
    "contents",
    [
        pytest.param([ENGLISH, PORTUGUESE], id="lines"),
        pytest.param([ENGLISH + "\n\n", PORTUGUESE.rstrip()], id="blank lines at one end"),
        pytest.param(["\ufeff" + ENGLISH.replace("\n", "\r\n"), unicodedata.normalize("NFD", PORTUGUESE)], id="NFD"),
        pytest.param([TSV], id="no header"),
        pytest.param([rows("{0}\t{1}\tCC-BY, by someone")], id="extra column"),
        pytest.param([rows("{1}\t{0}")], id="translation first"),
        pytest.param([rows("{n}\t{0}\t{n}\t{1}")], id="numbered"),
        pytest.param(["Our memory\n\nNote\tPortuguese\ten-US \n" + rows("ok\t{1}\t{0}")], id="title and languages"),
        pytest.param(["Sentence ,Translation\n\n" + CSV], id="roles"),
        pytest.param([CSV.replace('","', '";"').encode("cp1252")], id="semicolons in Windows-1252"),
        pytest.param([TMX], id="TMX"),
        pytest.param([TMX.encode("utf-16")], id="UTF-16 TMX"),
        pytest.param(
            [TMX.replace("xml:lang", "lang").replace("<tmx", '<tmx xmlns="http://www.lisa.org/tmx14"')], id="ns"
        ),
    ],
)
def test_every_form_gives_the_same_pairs(contents):
    found = read(*contents)
    assert (found.pairs, found.skipped) == (PAIRS, [])


def test_a_chinese_column_is_told_by_its_script():
    assert read("I need glue.\t我需要胶水。\tCC-BY\nRun!\t跑！\tCC-BY\n", languages=("zh", "en")).pairs[1] == (
        "跑！",
        "Run!",
    )


@pytest.mark.parametrize(
    ("header", "columns"), [("", ["3", "1"]), ("Revisto\tRascunho\tFrase\n", ["frase", "Revisto"])]
)
def test_columns_can_be_chosen(header, columns):
    assert read(header + rows("{1}\tdraft\t{0}"), columns=columns).pairs == PAIRS


def test_a_workbook_is_read_past_a_sheet_of_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Only a note"])
    sheet = book.create_sheet()
    for row in [("en", "pt"), *PAIRS]:
        sheet.append(row)
    book.save(tmp_path / "memory.xlsx")
    assert read_folder(tmp_path, {}).pairs == PAIRS


def test_a_folder_is_read_through_archives_and_strays_are_reported(tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("Books.en-pt.en", ENGLISH)
        archive.writestr("Books.en-pt.pt", PORTUGUESE)
    files = {"a.zip": packed.getvalue(), "b.tmx.gz": gzip.compress(TMX.encode()), "por.txt": TSV, "README": "Hi.\n"}
    found = read_folder(tmp_path, files | {"src.eng.txt": ENGLISH, "ref.por-BR.txt": PORTUGUESE})
    assert found.pairs == PAIRS * 4
    assert [problem.file for problem in found.skipped] == ["README"]


@pytest.mark.parametrize("separator", ["\u2028", "\f", "\x85", "\x0b"])
def test_only_a_line_feed_ends_a_line(separator):
    assert read(ENGLISH.replace(" back ", f" back{separator}"), PORTUGUESE).pairs == PAIRS


def test_a_pair_with_a_side_missing_or_too_long_is_reported_by_line():
    long = "word " * limits.SENTENCE_CHARACTERS
    found = read(f"Alone.\n\n{long}\n{ENGLISH}", f"\n\npalavra\n{PORTUGUESE}")
    assert found.pairs == PAIRS
    assert [str(problem) for problem in found.skipped] == [
        "file2.txt, line 1: the translation is missing",
        "file2.txt, line 3: a sentence has more than 10,000 characters",
    ]


def test_an_unquoted_comma_does_not_shift_the_cells():
    found = read("en,pt\nYes, I do.,Sim.\nCome.,Venha.\n")
    assert (found.pairs, found.skipped[0].line) == ([("Come.", "Venha.")], 2)


def test_tmx_drops_the_codes_that_omegat_writes_as_text():
    memory = tmx(unit(en="&lt;g0&gt;Come&lt;/g0&gt; back&lt;x1/&gt;soon.", pt="Volte logo."))
    assert read(memory).pairs == [("Come back soon.", "Volte logo.")]


def test_tmx_drops_formatting_codes_and_prefers_the_region_asked_for():
    marked = 'Take <bpt i="1">&lt;b&gt;</bpt>the<ept i="1">&lt;/b&gt;</ept> <hi>bus</hi><ph>{1}</ph>.'
    memory = tmx(unit(en=marked, pt_PT="Apanhe o autocarro.", pt_BR="Pegue o ônibus."))
    assert read(memory, languages=("en", "pt-BR")).pairs == [("Take the bus.", "Pegue o ônibus.")]


@pytest.mark.parametrize(
    ("contents", "options", "message"),
    [
        ([ENGLISH + "More.\n", PORTUGUESE], {}, "file1.txt has 4 lines and file2.txt has 3"),
        ([PORTUGUESE, ENGLISH], {}, "file1.txt seems to be in pt"),
        ([ENGLISH], {}, "Give the file of translations too"),
        (["Yes, I do.\nNo, I do not.\nWell, maybe he does.\n"], {}, "Give the file of translations too"),
        (["", ""], {}, "No sentence pairs"),
        ([TMX], {"languages": ("en", "de")}, "no text in de. Its languages are: en-US, pt-BR"),
        ([TMX[:-30]], {}, "the XML is broken"),
        ([TSV], {"languages": ("en", "English")}, "Both languages are en"),
        ([TSV], {"columns": ["1", "5"]}, "there is no column 5"),
        ([TSV], {"columns": ["a", "b"]}, "no header names the columns a and b"),
        ([TSV], {"columns": ["1", "1"]}, "Choose two columns"),
    ],
)
def test_a_refusal_names_its_cause(contents, options, message):
    with pytest.raises(InputError, match=message):
        read(*contents, **options)


def test_too_many_lines_are_refused_unread():
    with pytest.raises(InputError, match="more than 2,000,000 lines"):
        read("a\tb\n" * 2_100_000)


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(parallel, "MAX_PAIRS", 2)
    with pytest.raises(InputError, match="more than 2 sentence pairs"):
        read(TSV)


@pytest.mark.parametrize("contents", [[TSV], ["en,pt\n" + CSV], [TMX], [ENGLISH, PORTUGUESE]], ids=range(4))
@given(data=st.data())
def test_damage_gives_clean_pairs_or_a_message(contents, data):
    whole = contents[0].encode()
    start = data.draw(st.integers(0, len(whole)))
    filling = data.draw(st.binary(max_size=4) | st.sampled_from([b'"', b"\t", b"\n", b"<", b"\0", b",", b"</tu>"]))
    try:
        found = read(whole[:start] + filling + whole[start + data.draw(st.integers(0, 40)) :], *contents[1:])
    except InputError as error:
        assert error.message
    else:
        assert found.pairs
        assert all(
            side and side == side.strip() and not {"\0", "\n"} & set(side) for pair in found.pairs for side in pair
        )
