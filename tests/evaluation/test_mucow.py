import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.formats.sources import Source, open_source
from evaluation.mt.mucow import score_suite
from wsdreview.errors import InputError


def source(name, text):
    return Source.of(name, text.encode(), "utf-8")


KEY = source("key.txt", "7\tnews\tbank\tmargem beira\tbanco\n")
SUITE = source("suite.json", json.dumps([{"ambig word": "banco", "origin": "news", "errors": [{}, {}]}]))


@pytest.mark.parametrize(
    ("output", "lemmas", "outcome"),
    [
        ("Na Margem, choveu.", "banco", "positive"),
        ("A beira do banco", "beira", "negative"),
        ("Nas margens", "em o margem", "positive"),
        ("No rio\u2028largo", "em o rio", "unknown"),
        ("\n", "\n", "unknown"),
    ],
)
def test_words_are_searched_before_lemmas(output, lemmas, outcome):
    result = score_suite(KEY, source("output", output), source("lemmas", lemmas))
    assert result[outcome] == result["words"]["bank"][outcome] == result["origins"]["news"][outcome] == 1


@pytest.mark.parametrize(("costs", "correct"), [("1\n2\n3\n\n", 1), ("2\n3\n1", 0), ("1\n1\n2", 0)])
def test_the_reference_must_cost_least(costs, correct):
    assert score_suite(SUITE, source("costs", costs))["correct"] == correct


@pytest.mark.parametrize(
    ("suite", "output", "cause"),
    [
        (KEY, "one\ntwo\n", "2 lines, but there are 1 items"),
        (SUITE, "1\n2\n", "2 lines, but there are 3 references"),
        (SUITE, "1\nnan\n2", "line 2: “nan” is no number"),
        (source("key", "7 news bank margem banco"), "x", "five fields"),
        (source("suite", "[1]"), "1", "not a MuCoW scoring suite"),
        (source("suite", "[" * 100_000), "1", "not a MuCoW scoring suite"),
    ],
)
def test_a_bad_file_gets_its_cause(suite, output, cause):
    with pytest.raises(InputError, match=cause):
        score_suite(suite, source("output", output))


@given(
    st.sampled_from([(KEY, "beira"), (SUITE, "1\n2\n3")]), st.integers(0, 70), st.integers(0, 9), st.text(max_size=3)
)
def test_a_damaged_suite_is_refused_or_scored(files, at, cut, added):
    suite, output = files
    with contextlib.suppress(InputError):
        damaged = source("suite", suite.text()[:at] + added + suite.text()[at + cut :])
        assert score_suite(damaged, source("output", output))["total"] == 1


def test_published_results(data):
    def read(name):
        return open_source(data / "mucow" / name)

    output = "newstest2019.Helsinki_NLP.6860.en-fi"
    translated = score_suite(read("en-fi.key.txt"), read(output), read(f"{output}.parsed.toklemma"))
    assert (translated["positive"], translated["negative"], translated["unknown"]) == (356, 184, 290)
    scored = score_suite(read("cs-en.mucow.scoring.json"), read("nematus.score.cs-en.mucow.txt"))
    assert (scored["correct"], scored["total"]) == (2986, 3791)
