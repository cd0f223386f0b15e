"""Whatever is done to a file, a reader refuses it by name or yields passages that can be stored."""

import gzip
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.formats.completion import completed
from corpus.tagging import get_tagger
from tests.corpus.formats import samples
from wsdreview.errors import InputError

BOOK = samples.workbook([["sentence", "word", "sense"], ["Go home.", "go", 1]])
TAGGED = samples.SENSEVAL.replace("<head>art</head>", '<s><wf pos="DT">a</wf><head><wf pos="NN">art</wf></head></s>')
SEGMENTED = (
    '<lexelt item="中医"><instance id="1"><context>学<head>中医</head>院</context><postagging><word pos="v"><token>学'
    '</token></word><word><token>中医院</token><subword pos="n"><token>中医</token></subword></word></postagging>'
    "</instance></lexelt>"
)
FILES = {
    "a.csv": samples.CSV,
    "a.tsv": samples.CSV.replace(",", "\t"),
    "a.xlsx": BOOK,
    "plain.xml": samples.SENSEVAL,
    "tagged.xml": TAGGED,
    "segmented.xml": SEGMENTED,
    "semcor.xml": samples.SEMCOR,
    "all.xml": samples.ALL_WORDS,
    "a.conllu": samples.CONLLU,
    "a.jsonl": samples.JSONL,
    "a.key": "art.n art.1 skill/1 craft\n",
    "senses.xml": '<lexelt item="art.n"><sense id="craft" gloss="a skill" translation="arte"/></lexelt>',
    "a.zip": samples.zipped({"a.csv": samples.CSV}),
    "a.tar": samples.tarred({"a.csv": samples.CSV})[:1024],
    "a.gz": gzip.compress(samples.CSV.encode(), mtime=0),
}
PIECES = [*"\0\n\t \"'<>&,;|_-[]{}9²\u2028\x1c", "<head>", "</head>", "\\ud800", "\\u0000", "null", "&#0;", "&#xD800;"]
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3)),
    min_size=1,
    max_size=3,
)


def damaged(content, changes):
    data = content.encode() if isinstance(content, str) else content
    for share, removed, added in changes:
        at = int(share * len(data))
        data = data[:at] + added + data[at + removed :]
    return data


def assert_refused_or_storable(read, files):
    try:
        reading = read(files, language="xx")
    except InputError:
        return
    for passage in completed(reading.found, get_tagger("xx", reading.tagset)):
        tokens = passage.tokens
        assert {len(tokens.lemmas), len(tokens.tags), len(tokens.heads)} <= {0, len(tokens.forms)}
        assert all(0 <= target.position < len(tokens.forms) for target in passage.targets)
        texts = [tokens.text, *tokens.forms, *tokens.lemmas, *(sense for t in passage.targets for sense in t.senses)]
        assert b"\0" not in "".join(texts).encode()


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=60)
@given(changes=edits)
def test_a_damaged_file(read, name, changes):
    beside = {"b.xml": samples.SENSEVAL} if name in ("a.key", "senses.xml") else {}
    assert_refused_or_storable(read, {name: damaged(FILES[name], changes), **beside})


@given(changes=edits, part=st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"]))
def test_a_workbook_damaged_inside(read, changes, part):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as book:
        members = {name: book.read(name) for name in book.namelist()}
    assert_refused_or_storable(read, {"a.xlsx": samples.zipped({**members, part: damaged(members[part], changes)})})
