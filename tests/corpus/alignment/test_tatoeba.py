import io
import json

from django.core.management import call_command

VERBS = "come.v,get.v,give.v,go.v,look.v,make.v,take.v"
#: The rules that Specia, Nunes and Stevenson (2005) found in their corpus.
PAPER = {
    ("come.v", "back", "voltar"),
    ("come.v", "here", "vir"),
    ("look.v", "like", "parecer"),
    ("look.v", "for", "procurar"),
    ("get.v", "up", "levantar"),
}


def test_the_papers_rules_are_selected_from_parallel_text_alone(db, data, english):
    def run(*arguments):
        output = io.StringIO()
        call_command(*arguments, stdout=output, stderr=io.StringIO())
        return json.loads(output.getvalue())

    files = [str(data / "parallel-en-pt" / f"tatoeba-test-v2021-08-07.{language}") for language in ("eng", "por")]
    summary = run("align", "tatoeba", *files, "--from", "en", "--to", "pt", "--words", VERBS, "--json")
    assert summary["added"] >= 1300
    assert ",".join(summary["words"]) == VERBS
    run("induce", "tatoeba", "--json")
    selected = run("export_rules", "tatoeba", "--status", "selected", "--format", "json")["rules"]
    next_word = {
        (rule["word"], *condition["values"], rule["sense"])
        for rule in selected
        for condition in rule["conditions"]
        if len(rule["conditions"]) == 1
        and condition["op"] == "in"
        and condition["feature"] in ("bwr_1", "cwr_1", "col_11")
    }
    assert next_word >= PAPER
