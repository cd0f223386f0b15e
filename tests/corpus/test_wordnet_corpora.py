"""Corpora such as SemCor have sense keys for labels and a space after every token. People must still read them."""

import pytest

from corpus.features import wordnet
from corpus.features.sense_keys import definition
from corpus.models import Sense, Sentence
from corpus.typography import printed_text

needs_wordnet = pytest.mark.skipif(not wordnet.installed(), reason="needs WordNet (Debian's wordnet-base)")

SEMCOR = """<contextfile><context filename="x"><s snum="1">
<punc>``</punc><wf pos="NN">Goats</wf><wf pos="VB" lemma="come" lexsn="2:38:00::">come</wf><punc>,</punc>
<wf pos="RB">slowly</wf><punc>''</punc><punc>.</punc>
</s></context></contextfile>"""


@needs_wordnet
@pytest.mark.parametrize(
    ("label", "word"),
    [
        ("bank%1:14:00::", "financial"),
        ("bank%1:17:01::", "sloping"),
        ("come%2:38:00::", "toward"),
        ("hard%3:00:06::", "not easy"),
        ("own%5:00:00:personal:00", "belonging"),
        ("not%4:02:00::", "negation"),
        ("come_back%2:38:00::", "come back (motion), a sense that this WordNet lacks"),
        ("own%5:00:00:red:00", "lacks"),
    ],
)
def test_a_sense_key_has_its_definition_without_the_examples(label, word):
    assert word in definition(label)
    assert '"' not in definition(label)


@pytest.mark.parametrize("label", ["voltar", "bank%1", "50%"])
def test_other_labels_have_none(label):
    assert definition(label) == ""


@needs_wordnet
@pytest.mark.parametrize(("edited", "gloss"), [("", "to arrive"), ("my own", "my own")])
def test_a_dictionary_replaces_wordnets_gloss_but_not_a_persons(load, edited, gloss):
    load({"a.xml": SEMCOR})
    if edited:
        Sense.objects.update(gloss=edited)
    load({"dictionary.xml": '<lexelt item="come.v"><sense id="come%2:38:00::" gloss="to arrive"/></lexelt>'})
    assert Sense.objects.get().gloss == gloss


def test_senses_have_no_gloss_without_wordnet(load, monkeypatch, tmp_path):
    monkeypatch.setenv("WSDREVIEW_WORDNET", str(tmp_path))
    load({"a.xml": SEMCOR})
    assert Sense.objects.get().gloss == ""


@needs_wordnet
def test_the_concordance_shows_glosses_and_printed_text(load, client, admin):
    load({"a.xml": SEMCOR})
    sense = Sense.objects.get()
    client.force_login(admin)
    page = client.get(f"/c/c/words/{sense.word_id}/").text
    assert sense.gloss
    assert f"<bdi>{sense.gloss}</bdi></button>" in page
    assert "<span>“Goats </span>" in page
    assert "<span>, slowly”.</span>" in page
    assert Sentence.objects.get().forms[0] == "``"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("`` I do n't ( yet ) , '' Al 's cat said .", "“I don't (yet),” Al's cat said."),
        ("Mr._Lee left New_York .", "Mr. Lee left New York."),
        ("Tu viens ?", "Tu viens ?"),
        ("Come back, now.", "Come back, now."),
        ("", ""),
    ],
)
def test_only_tokenised_text_is_respaced(text, shown):
    assert printed_text(text) == shown
