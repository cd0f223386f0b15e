"""Fills a corpus with one of everything that an address can name."""

from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.models import Corpus, Role
from corpus.services import members
from corpus.services.imports import start_import
from corpus.services.parallel import Files, start_text_import
from corpus.services.splits import set_dev_aside
from corpus.services.tags import describe_sense, retag
from corpus.services.uploads import receive
from evaluation.services.evaluations import start_evaluations
from evaluation.services.files import submit_file
from rules.engine.notation import parse_rule
from rules.models.runs import Origin
from rules.services.editing import write_rule
from rules.services.releases import publish
from rules.services.runs import start_run
from rules.services.verdicts import Marks, judge
from tests.factories import COME, add_rule, add_word
from tests.harness import run_ready_jobs
from wsdreview.jobs.services import cancel

#: Only sentences of the test split have this word.
HELD_OUT = "quixotically"
TEST = [
    (f"she/PRP *come/VB {HELD_OUT}/RB", "vir", "test"),
    (f"he/PRP *come/VB back/RB {HELD_OUT}/RB", "voltar", "test"),
]
FILES = {
    "first.csv": "sentence,word,sense\nWe go home,go.v,ir\nThey go out,go.v,sair\n",
    "more.csv": "sentence,word,sense\nThey come late,come.v,chegar\n",
    "pairs.tsv": "en\tpt\nWe come back.\tNós voltamos.\nCome here.\tVenha aqui.\n",
    "output.txt": "ela surge\nele volta\n",
    "suite.txt": "1\tnews\tbank\tmargem\tbanco\n2\tnews\tbank\tbanco\tmargem\n",
}


def file(name):
    return SimpleUploadedFile(name, FILES[name].encode())


def fill(name, **people):
    """Returns ids and names by the path parameters that take them. `people` are its reader, annotator and manager."""
    corpus = _corpus(name, people)
    word = add_word(corpus, "come.v", COME + TEST)
    manager, annotator = people["manager"], people["annotator"]
    undivided = _corpus(f"{name}-undivided", people)
    add_word(undivided, "come.v", COME)
    values = {"name": name, "undivided": undivided.name, "word_id": word.pk, "key": "funnel", "table": "systems"}
    # A job is queued in the main corpus, and so its imports cannot be removed.
    values |= {"import_id": corpus.imports.earliest("pk").pk, "removable": undivided.imports.get().pk}
    values |= _members(corpus, people["reader"], manager) | _imports(corpus, manager) | _tags(word, annotator, manager)
    values |= _rules(word, **people) | _evaluations(corpus, manager)
    return values | {"queued": start_evaluations(corpus=corpus, user=manager, systems=["mfs"]).pk}


def _corpus(name, people):
    corpus = Corpus.objects.create(name=name, language="en", target_language="pt", tagset="penn")
    for role, user in people.items():
        corpus.memberships.create(user=user, role=Role[role.upper()])
    return corpus


def _members(corpus, reader, manager):
    invitation = members.invite(corpus=corpus, role=Role.READER, issuer=manager)
    return {
        "user_id": reader.pk,
        "username": reader.username,
        "invitation_id": invitation.pk,
        "secret": invitation.secret,
    }


def _done(job):
    run_ready_jobs()
    job.refresh_from_db()
    assert job.status == "done", job.error
    return job


def _imports(corpus, user):
    table, pairs = receive(corpus=corpus, files=[file("first.csv"), file("pairs.tsv")], user=user)
    job = _done(start_import(corpus=corpus, files=[table], user=user))
    files = Files([pairs.pk], "en", "pt")
    text = _done(start_text_import(name=f"{corpus.name}-pairs", files=files, corpus=corpus, user=user)).result
    cancelled = cancel(job=start_text_import(name="cancelled", files=files, corpus=corpus, user=user))
    return {"job_id": job.pk, "cancelled": cancelled.pk, "text_id": text["id"], "text": text["name"]}


def _tags(word, annotator, manager):
    first, *_, last = word.instances.filter(split="train").order_by("pk")
    word.instances.filter(pk=first.pk).update(confidence=0.5)
    sense = word.senses.get(label="voltar")
    return {
        "instance_id": first.pk,
        "test_instance": word.instances.filter(split="test").earliest("pk").pk,
        "sense_id": sense.pk,
        "other_sense": word.senses.get(label="regressar").pk,
        "change_id": retag(instance=last, senses=["vir", "entrar"], seen=None, actor=annotator).pk,
        "description": describe_sense(sense=sense, actor=manager, gloss="go back").pk,
    }


def _rules(word, reader, annotator, manager):
    corpus = word.corpus
    set_dev_aside(corpus=corpus)
    run = start_run(corpus=corpus, user=manager, words=["come"], options={"feature_settings": ["S1"]})
    _done(run.job)
    word.refresh_from_db()
    origin = Origin.objects.filter(rule__word=word, rule__sense__label="voltar").earliest("pk")
    rule = origin.rule
    replaced, rival, disputed = (add_rule(word, f"IF bwr_3 = {value} THEN voltar") for value in ("so", "now", "then"))
    write_rule(word=word, conditions=rule.tests, sense=rule.sense, user=annotator, sources=[replaced])
    judge(rules=[rule, disputed], user=manager, marks=Marks(True, False))
    judge(rules=[disputed], user=annotator, marks=Marks(False, False))
    # A reader keeps the verdicts that they gave in a higher role.
    judge(rules=[rule], user=reader, marks=Marks(True, False))
    conditions, _ = parse_rule("IF bwr_4 = away THEN voltar")
    written = write_rule(word=word, conditions=conditions, sense=rule.sense, user=annotator)
    ids = {"rule_id": rule, "replaced": replaced, "rival": rival, "disputed": disputed, "origin": origin, "run_id": run}
    ids["event_id"] = written.events.get()
    return {name: each.pk for name, each in ids.items()} | {"number": publish(corpus=corpus, user=manager).number}


def _evaluations(corpus, user):
    baseline = _done(start_evaluations(corpus=corpus, user=user, systems=["mfs"]))
    _done(submit_file(corpus=corpus, user=user, kind="translations", file=file("output.txt")))
    _done(submit_file(corpus=corpus, user=user, kind="mucow", file=file("output.txt"), suite=file("suite.txt")))
    return {
        "evaluation_id": corpus.evaluations.get(system="translations").pk,
        "baseline": corpus.evaluations.get(job=baseline).pk,
        "suite_id": corpus.suite_scores.get().pk,
    }
