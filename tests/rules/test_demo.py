import json
import os
import subprocess
import sys

import pytest
from django.conf import settings

from corpus.models import Corpus, Instance
from corpus.services.corpora import delete_corpus
from rules.services.demo import load_demo
from wsdreview.jobs.inline import run_here


def interrupted_at(kind):
    def run_job(job):
        if job.kind == kind:
            raise KeyboardInterrupt
        run_here(job)

    return run_job


def test_the_demo_loads_without_spacy(tmp_path):
    script = (
        "import sys; sys.modules['spacy'] = None; sys.argv = ['wsdreview', 'load_demo', '--json'];"
        "from wsdreview.cli import main; main()"
    )
    kept = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    environment = kept | {"WSDREVIEW_HOME": str(tmp_path), "DJANGO_SETTINGS_MODULE": "wsdreview.settings"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, cwd=settings.ASSETS, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert json.loads(done.stdout)["loaded"]


def test_an_interrupted_load_is_completed_without_duplicates(db):
    for kind in ("import", "induce"):
        with pytest.raises(KeyboardInterrupt):
            load_demo(run_job=interrupted_at(kind))
    assert load_demo(run_job=run_here)[0]
    assert not load_demo(run_job=run_here)[0]

    demo = Corpus.objects.get()
    assert "model-written and model-labelled" in demo.description
    assert Instance.objects.count() == 753
    assert [word.size >= 100 for word in demo.words.all()] == [True] * 7
    assert not Instance.objects.filter(sentence__translation="").exists()
    selected = demo.rules.visible().filter(status="selected").select_related("sense")
    assert {"IF bwr_1 = back THEN voltar", "IF bwr_1 = for THEN procurar"} <= {rule.text for rule in selected}


def test_a_deleted_demo_comes_back_only_when_asked_for(db):
    with pytest.raises(KeyboardInterrupt):
        load_demo(run_job=interrupted_at("import"))
    delete_corpus(corpus=Corpus.objects.get(), typed_name="Demo")
    assert "was deleted" in load_demo(run_job=run_here)[1]
    assert not Corpus.objects.exists()
    with pytest.raises(KeyboardInterrupt):
        load_demo(run_job=interrupted_at("import"), again=True)
    assert Corpus.objects.get().name == "Demo"


def test_a_users_own_corpus_named_demo_is_left_alone(db):
    Corpus.objects.create(name="Demo")
    assert not load_demo(run_job=run_here)[0]
    assert not Instance.objects.exists()
