"""Archives, limits and what XML may not do."""

import gzip

import pytest

from corpus.formats import limits
from corpus.formats.sources import Source, open_sources
from tests.corpus.formats.samples import CSV, SENSEVAL, tarred, workbook, zipped
from wsdreview.errors import InputError


def test_archives_are_opened_and_their_other_files_left_alone(read):
    members = {
        "set/a.csv.gz": gzip.compress(CSV.encode()),
        "set/b.xlsx": workbook([["sentence", "word", "sense"], ["Go.", "go", "ir"]]),
        "set/README": "Some sentences.",
        "set/logo.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        "__MACOSX/set/._a.csv": b"\0\5\26\7",
    }
    reading = read({"set.zip": zipped(members)})
    assert (len(reading.targets), reading.faults) == (4, [])
    assert [file.name for file in reading.corpus_files] == ["set/a.csv", "set/b.xlsx"]


def test_a_gzipped_tar(read):
    assert len(read({"set.tgz": gzip.compress(tarred({"set/a.csv": CSV, "set/b.xml": SENSEVAL}))}).targets) == 4


def test_a_given_encoding_need_not_fit_the_readme(read):
    reading = read({"set.zip": zipped({"a.csv": CSV, "README": "Olá".encode("cp1252")})}, encoding="utf-8")
    assert (len(reading.targets), reading.faults) == (3, [])


def test_a_file_given_twice_is_read_once(read):
    assert len(read({"a.csv": CSV, "copy.csv": CSV}).targets) == 3


def test_only_line_feeds_and_carriage_returns_end_lines():
    assert Source.of("a", "a\u2028b\fc\r\nd\re\n".encode()).lines() == ["a\u2028b\fc", "d", "e"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        open_sources([tmp_path / "absent.csv"])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (gzip.compress(b" " * 2**21), "more than 1 MB when unpacked"),
        (zipped({"a": b" " * 2**21}), "more than 1 MB when unpacked"),
        (zipped({str(number): "" for number in range(11)}), "more than 10 files"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))), "nested more than 3 deep"),
        (zipped({"a.csv": CSV})[:-30], "damaged"),
        (gzip.compress(CSV.encode())[:-12], "damaged"),
    ],
    ids=["gzip", "zip", "files", "depth", "cut zip", "cut gzip"],
)
def test_an_archive_past_a_limit_is_refused(read, monkeypatch, content, reason):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MB)
    monkeypatch.setattr(limits, "FILES", 10)
    with pytest.raises(InputError, match=reason):
        read({"a": content})


def test_a_gzip_that_is_heading_far_past_the_limit_is_not_unpacked_up_to_it(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 20 * limits.MB)
    with pytest.raises(InputError) as refused:
        read({"a": gzip.compress(b" " * limits.MB) * 5_000})
    assert refused.value.problems[0].file == "a (judging by its start)"


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.xml", SENSEVAL.replace("It", "<b>" * 70 + "</b>" * 70), "nested more than 64"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + SENSEVAL, "holds other entities"),
        ("a.xml", SENSEVAL.replace("It", "x " * 200_000), "context is longer"),
        ("a.csv", CSV + "go " + "x" * 10_000 + ",go,ir", "longer than 10,000 characters"),
        ("a.csv", CSV + "go" + " x" * 2_000 + ",go,ir", "more than 2,000 tokens"),
        ("a.csv", CSV + "go" + "!?" * 2_000 + ",go,ir", "more than 2,000 tokens"),
        ("a.csv", CSV + "go,go," + "x" * 201, "longer than 200 characters"),
        ("a.csv", CSV + "go,go," + "|".join(map(str, range(51))), "more than 50 senses"),
        ("a.csv", CSV + "x," * 1_001, "more than 1,000 columns"),
        ("a.csv", CSV + "x,go,ir\n" * 10_001, "stopped after 10,000 problems"),
    ],
    ids=lambda value: value[:28],
)
def test_content_past_a_limit_is_refused(read, name, content, reason):
    assert reason in read({name: content}).faults[0][1]


def test_xml_reads_no_outside_file(read, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden")
    dtd = tmp_path / "a.dtd"
    dtd.write_text('<!ENTITY other "hidden">')
    prologue = f'<!DOCTYPE a SYSTEM "{dtd.as_uri()}" [<!ENTITY leak SYSTEM "{secret.as_uri()}">]>'
    (passage,) = read({"a.xml": prologue + SENSEVAL.replace("baking", "&leak; &other;")}).found
    assert passage.tokens.text == "The art of &leak; &other; is old."


def test_one_line_in_another_encoding_is_named_and_garbles_nothing():
    data = "A habitação é boa.\n".encode() * 50 + "A mão.\n".encode("cp1252")
    with pytest.raises(InputError, match="line 51: the text is not utf-8"):
        Source.of("mixed.txt", data).text()


def test_invisible_characters_in_a_table_are_not_data(read):
    plain = "sentence,word,sense\nThe bank fell.,bank,a\n"
    pasted = "sentence,word,sense\nThe \u200eba\xadnk fell.,bank\u200f,a\u200b\n"
    assert read({"a.csv": pasted}).found == read({"a.csv": plain}).found != []
