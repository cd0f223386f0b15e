import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from django.core.management import CommandError

from corpus.features import wordnet
from corpus.models import Word
from rules.engine.disambiguation import Disambiguator
from rules.engine.document import from_document
from rules.engine.notation import parse_rule
from rules.engine.ruleset import Entry, RuleSet, SenseEntry, WordRules
from rules.services.releases import MAX_CHARACTERS, MAX_TEXTS
from tests.commands import command, result_of
from tests.factories import add_rule, tagged
from wsdreview.errors import InputError

ADDRESS = "/api/v1/corpora/verbs/releases/latest/disambiguate/"
LINES = ["She came back late. Did they come in?", "", "Nothing to see.", "Café crowds come here.", "Winter is coming."]
IN_PYTHON = """
import json, sys
from rules.engine.disambiguation import Disambiguator
answers = Disambiguator.load(sys.argv[1]).disambiguate(open(sys.argv[2], encoding="utf-8"))
print(json.dumps([answer.to_json() for answer in answers]))
assert "django" not in sys.modules
"""


def rule_set(name, *rules, language="en", tagset=""):
    entries = tuple(Entry(*parse_rule(text)) for text in rules)
    senses = tuple(map(SenseEntry, dict.fromkeys(["usual", *(entry.sense for entry in entries)])))
    lemma, _, pos = name.partition(".")
    return RuleSet(language, tagset, {name: WordRules(name, lemma, pos, senses, entries)})


def senses(rules, texts, **options):
    return [answer.sense for answer in Disambiguator(rules, **options).disambiguate(texts)]


def test_page_api_command_and_python_agree(english, api, client, reader, accepted, release, tmp_path):
    (tmp_path / "rules.json").write_bytes(api(reader).get("/api/v1/corpora/verbs/releases/1/").content)
    (tmp_path / "text.txt").write_text("\r\n".join(LINES), "utf-8")
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "wsdreview.settings", "WSDREVIEW_HOME": str(tmp_path / "no")}
    files, root = [tmp_path / "rules.json", tmp_path / "text.txt"], Path(__file__).parents[3]

    def output(*arguments):
        return json.loads(subprocess.check_output([sys.executable, *arguments], cwd=root, env=environment))

    by_api = api(reader).post(ADDRESS, {"texts": LINES}).json()["results"]
    assert [(one["line"], one["form"], one["sense"], [r["id"] for r in one["rules"]]) for one in by_api] == [
        (1, "came", "voltar", [accepted[0].pk]),
        (1, "come", "entrar", [accepted[1].pk]),
        (4, "come", "vir", [accepted[3].pk]),
        (5, "coming", "vir", []),
    ]
    assert [one["fallback"] for one in by_api] == [False, False, False, True]
    assert all(LINES[one["line"] - 1][one["start"] : one["end"]] == one["form"] for one in by_api)
    client.force_login(reader)
    page = client.post("/c/verbs/releases/1/try/", {"text": "\r\n".join(LINES)})
    assert [result["answer"].to_json() for result in page.context["results"]] == by_api
    assert "<b><u>came</u></b> <mark>back</mark>" in page.text
    assert output("manage.py", "disambiguate", *files, "--json")["results"] == by_api
    assert output("-c", IN_PYTHON, *files) == by_api
    assert not (tmp_path / "no").exists()


def test_windows_stop_at_a_sentence_and_context_at_a_line():
    rules = rule_set("bank", "near_5 = fish THEN near", "context = fish THEN wider")
    assert senses(rules, ["Fish by the bank.", "We fished. The bank was wet.", "The bank."]) == [
        "near",
        "wider",
        "usual",
    ]


def test_another_part_of_speech_is_passed_over_unless_it_is_marked(english):
    rules = rule_set("bank.n", "bwl_1 = river THEN shore", tagset="penn")
    assert senses(rules, "They banked the money near the river bank.") == ["shore"]
    (answer,) = Disambiguator(rules).disambiguate("Hello. They <head>banked</head> it near the river bank.")
    assert (answer.form, answer.span) == ("banked", (12, 18))


@pytest.mark.parametrize("lemma", ["go", "leave", "be", "woman", "party", "well", "stop"])
def test_screening_sentences_loses_no_occurrence(english, lemma):
    texts = [
        "He went.",
        "I'm gonna run.",
        "She left.",
        "Women agree.",
        "Parties stopped.",
        "She did better.",
        "We were.",
    ]
    disambiguator = Disambiguator(rule_set(lemma, tagset="penn"))
    unscreened = [answer.line for answer in disambiguator.disambiguate_tagged(disambiguator.tagger.tag(texts))]
    assert unscreened
    assert [answer.line for answer in disambiguator.disambiguate(texts)] == unscreened


def test_decomposed_accents_and_phrases_are_found():
    assert senses(rule_set("café", "bwr_1 = noir THEN drink"), "Un cafe\u0301 noir.") == ["drink"]
    assert senses(rule_set("look up", "near_3 = word THEN seek"), "Look at it. She looked up words.") == ["seek"]


def test_chinese_is_segmented_and_tagged_as_its_corpus_was(chinese):
    rules = rule_set("使", "pbwr_1 = r THEN make", language="zh", tagset="pku")
    assert senses(rules, ["这件事使我很高兴。", "大使使用电脑。"]) == ["make"]
    assert senses(rule_set("天地", "bwl_1 = 新 THEN world", language="zh", tagset="pku"), "开辟了新天地。") == ["world"]
    assert "PKU" in Disambiguator(rules).notices[0]


@pytest.mark.parametrize(
    ("language", "with_model", "rows"),
    [
        (
            "en",
            True,
            {
                "e-mail.n": ["I sent an e-mail.", "Two e-mails came."],
                "well-known.a": ["She is well-known."],
                "c++": ["I write C++ daily."],
                "can.v": ["I can swim."],
                "data.n": ["I have the data."],
                "good.a": ["He is <head>better</head> now.", "She is <head>better</head> today."],
                "hot dog.n": ["He ate two hot dogs."],
                "look after.v": ["They <head>looked after</head> him.", "We <head>look</head> after her."],
            },
        ),
        (
            "pt",
            False,
            {
                "ir.v": ["Ele <head>foi</head> lá.", "Ela <head>foi</head> cedo."],
                "dar.v": ["Ele deu-me o livro.", "<head>Dá-lo-ei</head> hoje."],
            },
        ),
        ("ja", False, {"プログラム": ["これはプログラムです。"]}),
    ],
)
def test_a_release_finds_its_words_in_its_own_training_sentences(db, request, tmp_path, language, with_model, rows):
    if with_model:
        request.getfixturevalue("english")
    pairs = [(text, word) for word, texts in rows.items() for text in texts]
    (tmp_path / "a.csv").write_text("sentence,word,sense\n" + "".join(f"{t},{w},x\n" for t, w in pairs), "utf-8")
    command("import_corpus", "odd", tmp_path / "a.csv", "--language", language)
    disambiguator = Disambiguator(from_document(json.loads(command("export_rules", "odd", "--format", "json"))))
    expected = [(line, word) for line, (_, word) in enumerate(pairs, 1)]
    for texts in ([text for text, _ in pairs], [re.sub("</?head>", "", text) for text, _ in pairs]):
        assert [(answer.line, answer.word) for answer in disambiguator.disambiguate(texts)] == expected


def test_a_name_or_one_wrong_mark_makes_no_alias(db, english, tmp_path):
    texts = ["He <head>has</head> come.", "We saw <head>Day</head>.", "I met <head>Day</head>.", "They come."]
    (tmp_path / "a.csv").write_text("sentence,word,sense\n" + "".join(f"{text},come,x\n" for text in texts))
    command("import_corpus", "odd", tmp_path / "a.csv", "--language", "en")
    assert json.loads(command("export_rules", "odd", "--format", "json"))["words"][0]["aliases"] == []


@pytest.mark.parametrize(
    ("names", "text", "found"),
    [
        (["like", "like.v"], "I like dogs like these.", ["like.v", "like"]),
        (
            ["well.r", "well-known.a"],
            "He is well known. She is well-known, and sings well.",
            ["well-known.a"] * 2 + ["well.r"],
        ),
        (["high_school.n", "school.n"], "A high-school teacher left school.", ["high_school.n", "school.n"]),
        (["come.v", "go.v"], 'She <head sats="x">came</head> <sat id="x">back</sat> and went out.', ["come.v"]),
    ],
)
def test_each_occurrence_is_answered_once(english, names, text, found):
    words = {name: rule_set(name).words[name] for name in names}
    assert [one.word for one in Disambiguator(RuleSet("en", "penn", words)).disambiguate(text)] == found


def test_a_form_that_spells_a_verb_is_not_that_verb(english):
    assert senses(rule_set("saw.v", tagset="penn"), "He sawed a log.") == ["usual"]
    assert senses(rule_set("saw.v", tagset="penn"), "I saw him.") == []


def test_a_mark_on_an_unknown_word_is_reported(api, reader, release, english):
    for _ in range(2):
        answer = api(reader).post(ADDRESS, {"texts": ["We <head>came</head>.", "We <head>left</head>."]}).json()
        assert [one["line"] for one in answer["results"]] == [1]
        assert answer["notices"] == ["Line 2 marks “left”, which is none of the rules' words."]


def test_tagged_sentences_need_no_model():
    disambiguator = Disambiguator(rule_set("come.v", "pbwr_1 = rp THEN entrar", tagset="penn"), model="")
    sentences = [tagged(text)[0] for text in ("a/DT *come/NN in/RP", "we/PRP *come/VB in/RP")]
    assert [(one.line, one.sense) for one in disambiguator.disambiguate_tagged(sentences)] == [(2, "entrar")]


TREEBANK = """# text = We came in
1 We we PRON PRP _ 2 nsubj _ _
2 came come VERB VBD _ 0 root _ _
3 in in ADP RP _ 2 prt _ _

# text = A come
1 A a DET DT _ 2 det _ _
2 come come NOUN NN _ 0 root _ _

# text = Come in May
1 Come come VERB VB _ 0 root _ _
2 in in ADP IN _ 3 case _ _
3 May May PROPN NNP _ 1 obl _ _
"""


@pytest.fixture
def on_treebank(come, monkeypatch, tmp_path):
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=")
    add_rule(come, "pbwr_1 = rp AND subj = we THEN entrar")
    command("export_rules", "verbs", "--status", "selected", "--output", tmp_path / "rules.json")

    def answers(text):
        (tmp_path / "text.txt").write_text(re.sub(r"(?m)^\d.*", lambda line: line[0].replace(" ", "\t"), text))
        results = result_of("disambiguate", tmp_path / "rules.json", tmp_path / "text.txt")["results"]
        return [(one["line"], one["start"], one["sense"], one["fallback"]) for one in results]

    return answers


def test_the_command_reads_a_treebank_without_a_model(on_treebank):
    assert on_treebank(TREEBANK) == [(1, 3, "entrar", False), (3, 0, "vir", True)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("_ 3 case", "_ _ _", "dependencies, which sentence 3 lacks"),
        ("2 come come", "3 come come", "the ID 2"),
    ],
)
def test_a_treebank_that_the_rules_cannot_read_is_refused(on_treebank, old, new, message):
    with pytest.raises(CommandError, match=message):
        on_treebank(TREEBANK.replace(old, new))


def test_what_this_machine_lacks_is_never_passed_over_in_silence(monkeypatch, tmp_path):
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=")
    monkeypatch.setenv("WSDREVIEW_WORDNET", str(tmp_path))
    with pytest.raises(InputError, match="dependencies, which needs a spaCy model"):
        senses(rule_set("take.v", "obj = bus THEN pegar", tagset="penn"), "Take the bus.")
    with pytest.raises(InputError, match="wordnet-base"):
        Disambiguator(rule_set("take.v", "obj_class = food THEN tomar"))
    assert "dictionary" in Disambiguator(rule_set("take.v", "bwr_1 = off THEN tirar", tagset="penn")).notices[0]


@pytest.mark.skipif(not wordnet.installed(), reason="needs WordNet: install wordnet-base")
def test_another_version_of_wordnet_is_refused():
    with pytest.raises(InputError, match=r"WordNet 1\.7"):
        Disambiguator(replace(rule_set("take.v", "obj_class = food THEN tomar"), wordnet="1.7"))


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"texts": "Come."},
        {"texts": [""] * (MAX_TEXTS + 1)},
        {"text": "a" * (MAX_CHARACTERS + 1)},
        {"text": "a " * 9000},
        {"text": "we come, " * 300},
    ],
    ids=["empty", "not a list", "many", "long", "one long sentence", "many occurrences"],
)
def test_a_request_past_the_limits_is_refused(api, reader, release, body):
    assert api(reader).post(ADDRESS, body).status_code == 400


def test_raw_text_is_split_as_the_treebank_split_its_contractions(db, tmp_path, monkeypatch):
    monkeypatch.setenv("WSDREVIEW_MODELS", "es=")

    def sentence(text, forms, sense):
        misc = ["_", f"Word=venir|Sense={sense}", *"___"]
        rows = ("\t".join([str(n + 1), form, *"_______", misc[n]]) for n, form in enumerate(forms.split()))
        return "\n".join([f"# text = {text}", *rows, "", ""])

    origin, goal = sentence("Ana viene del mar", "Ana viene de el mar", "origen"), "Ana viene hoy"
    (tmp_path / "es.conllu").write_text(origin * 6 + sentence(goal, goal, "llegar") * 9, "utf-8")
    command("import_corpus", "es", tmp_path / "es.conllu", "--language", "es")
    add_rule(Word.objects.get(), "bwr_1 = de AND bwr_3 = mar THEN origen", outcome="accepted")
    rules = from_document(json.loads(command("export_rules", "es", "--format", "json")))
    assert rules.contractions == {"del": ["de", "el"]}
    answers = list(
        Disambiguator(rules).disambiguate(["Del norte viene del mar.", "Del sur <head>viene</head> del mar."])
    )
    assert [(each.sense, each.span) for each in answers] == [("origen", (10, 15)), ("origen", (8, 13))]


def test_an_alias_is_found_in_text_without_spaces():
    rules = rule_set("かける", language="ja")
    rules.words["かける"] = replace(rules.words["かける"], aliases=("かけ",))
    assert [each.form for each in Disambiguator(rules).disambiguate("椅子にかけた。")] == ["かけ"]


def test_turkish_capitals_lead_to_their_own_lower_case():
    assert len(senses(rule_set("ışık", language="tr"), ["Işık parlak.", "IŞIK PARLAK.", "İşık yok."])) == 2
    assert len(senses(rule_set("iş", language="tr"), "İş bitti.")) == 1
