import pytest
from django.core.management import CommandError
from django.urls import reverse

from evaluation.reports.errors import Selection, cases, unmapped
from evaluation.scoring.scorer import Score
from evaluation.services.questions import sentences_to_translate
from evaluation.services.results import all_sheets
from tests.commands import command, result_of
from tests.evaluation.conftest import TEST, scored
from tests.factories import add_rule, add_word

OUTPUT = "ela vem atrás amanhã\nele veio aqui amanhã\nela entrou\nele surge na mente\n"


@pytest.fixture
def translated(tested, send):
    assert send("translations", OUTPUT).error == ""
    return tested.corpus.evaluations.get()


def test_each_test_sentence_is_listed_once(tested):
    add_word(tested.corpus, "back.r", [("she/PRP come/VB *back/RB tomorrow/NN", "atrás", "test")])
    assert len(sentences_to_translate(tested.corpus)) == len(TEST)
    assert command("export_sentences", "verbs").startswith("she come back tomorrow\nhe come here tomorrow\n")


def test_inflected_translations_are_mapped_and_the_rest_reported(translated):
    assert scored(translated).score == Score(2, 3, 4)
    assert [each.example for each in unmapped(all_sheets(translated))] == ["ele surge na mente"]


def test_a_new_gloss_changes_the_score(translated, tested, client, manager):
    client.force_login(manager)
    sense = tested.senses.get(label="ocorrer")
    client.post(reverse("unmapped", args=["verbs", translated.pk]), {"sense": sense.pk, "gloss": "surgir"})
    assert scored(translated).score == Score(3, 4, 4)
    assert unmapped(all_sheets(translated)) == []


def test_only_an_accepted_rule_counts_as_correcting_the_system(translated, tested):
    rule = add_rule(tested, "IF bwr_1 = back THEN voltar")
    assert cases(translated, Selection(show="corrected")) == []
    tested.rules.update(outcome="accepted")
    [case] = cases(translated, Selection(show="corrected"))
    assert (case.rule.id, case.answer, case.rendering.sentence) == (rule.pk, {"vir": 1}, "ela vem atrás amanhã")


def test_a_gloss_that_translates_another_word_is_not_taken_for_the_target(corpus, send):
    things = {"bread": "pão", "milk": "leite", "rice": "arroz", "fish": "peixe", "wine": "vinho", "salt": "sal"}
    rows = [(f"have {thing} and *get water", "ter", "test") for thing in things]
    add_word(corpus, "get.v", rows + [(f"*get {thing}", "ter", "test") for thing in things])
    lines = [f"ter {thing} e buscar água" for thing in things.values()] + [f"buscar {t}" for t in things.values()]
    send("translations", "\n".join(lines))
    assert [each[1:3] for each in unmapped(all_sheets(corpus.evaluations.get()))] == [("buscar", 12)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("uma\nduas\n", "sent.txt has 2 lines, but there are 4 sentences to translate in verbs."),
        ("she come back tomorrow\nhe come here tomorrow\nshe come in\n\n", "only the untranslated sentences"),
    ],
)
def test_a_wrong_file_gets_its_cause(tested, send, text, cause):
    assert cause in send("translations", text).error
    assert not tested.corpus.evaluations.exists()


def test_the_command_scores_a_corpus_or_a_suite(tested, tmp_path):
    (output := tmp_path / "output").write_text(OUTPUT, encoding="utf-8")
    assert result_of("score_mt", output, "--corpus", "verbs")["accuracy"] == 0.5
    (key := tmp_path / "key").write_text("1\tbooks\tcome\tentrou\tveio\n" * 4)
    assert command("score_mt", output, "--suite", key) == "1 positive, 1 negative and 2 unknown of 4.\n"


def test_the_papers_experiment_runs_from_a_parallel_text(tested, tmp_path):
    people = {"she": "ela", "he": "ele", "mary": "maria", "john": "joão"}
    phrases = {"come back": "volta", "come here": "vem aqui", "live here": "mora aqui", "sleep": "dorme"}
    pairs = [f"{who} {does}\t{people[who]} {phrases[does]}\n" for who in people for does in phrases]
    (text := tmp_path / "text.tsv").write_text("".join(pairs * 3), encoding="utf-8")
    command("import_parallel", "chat", text, "--from", "en", "--to", "pt")
    results = {each["label"]: each for each in result_of("evaluate", "verbs", "--system", "paper")["systems"]}
    assert len(results) == 10
    assert results["SMT"]["coverage"] == results["Unsupervised"]["coverage"] == {"come.v": 24}
    assert results["SMT with restricted candidates"]["attempted"] == results["Unsupervised"]["attempted"] == 4
    assert results["Unsupervised"]["correct"] >= 1


@pytest.mark.parametrize("system", ["smt", "unsupervised"])
def test_no_system_learns_from_the_translations_of_test_sentences(tested, tmp_path, system):
    asked = list(tested.instances.filter(split="test").values_list("sentence__text", flat=True))
    for name, sentences in (("some", asked[:2]), ("most", asked[:3])):
        pairs = "".join(f"{each}\tela volta\n" for each in ["we come back", "you come back", *sentences])
        (text := tmp_path / f"{name}.tsv").write_text(pairs, encoding="utf-8")
        command("import_parallel", name, text, "--from", "en", "--to", "pt")
    assert result_of("evaluate", "verbs", "--system", system, "--parallel", "some")["coverage"] == {"come.v": 2}
    with pytest.raises(CommandError, match="3 of the 4 sentences"):
        command("evaluate", "verbs", "--system", system, "--parallel", "most")
