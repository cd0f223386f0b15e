import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evaluation.services.evaluations import start_evaluations
from evaluation.services.files import submit_file
from evaluation.services.results import with_scores
from tests.factories import add_word

TEST = [
    ("she/PRP *come/VB back/RB tomorrow/NN", "voltar", "test"),
    ("he/PRP *come/VB here/RB tomorrow/NN", "vir", "test"),
    ("she/PRP *come/VB in/RP", "entrar", "test"),
    ("he/PRP *come/VB to/IN mind/NN", "ocorrer", "test"),
]


@pytest.fixture(autouse=True)
def _no_models(monkeypatch):
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=,zh=,pt=")


@pytest.fixture
def tested(come):
    """come.v with the four test instances of `TEST`. Their last sense is one that training never shows."""
    return add_word(come.corpus, "come.v", TEST)


@pytest.fixture
def evaluate(corpus, run_jobs):
    """`evaluate("mfs")` runs a system as a command would, and returns its scored evaluation."""

    def run(system, **options):
        job = start_evaluations(corpus=corpus, user=None, systems=[system], **options)
        run_jobs()
        job.refresh_from_db()
        assert job.status == "done", job.error
        return scored(corpus.evaluations.get(job=job))

    return run


@pytest.fixture
def send(corpus, manager, run_jobs):
    """`send("answers", text)` uploads a file as the manager, and returns its job once that has ended."""

    def run(kind, text, name="sent.txt", **given):
        file = SimpleUploadedFile(name, text.encode())
        job = submit_file(corpus=corpus, user=manager, kind=kind, file=file, encoding="utf-8", **given)
        run_jobs()
        job.refresh_from_db()
        return job

    return run


def scored(evaluation):
    return with_scores(evaluation.corpus, [evaluation])[0]


def ids_of_test(word):
    return list(word.instances.filter(split="test").order_by("pk").values_list("pk", flat=True))
