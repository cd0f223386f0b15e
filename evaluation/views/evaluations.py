"""The list of evaluations, and the pages that add to it."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from corpus.access import get_corpus
from corpus.formats.records import split_names
from corpus.job_access import scope_of
from corpus.models import Role, Split
from evaluation.access import get_evaluation
from evaluation.inputs import EvaluationFile, NewEvaluation
from evaluation.models import Protocol, Result, SenseHierarchy
from evaluation.reports import downloads
from evaluation.reports.comparison import MAX_SYSTEMS
from evaluation.services import evaluations as service
from evaluation.services.files import submit_file
from evaluation.services.questions import instances_in, protocol_of
from evaluation.services.results import with_scores
from evaluation.systems import SYSTEMS, VARIANTS
from wsdreview.accounts.access import user_of
from wsdreview.errors import InputError
from wsdreview.jobs.models import Job
from wsdreview.paging import page_of

_PAGE = 50
_USUAL = ["mfs", "tree", "rules", "ensemble"]


@require_GET
def evaluations(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name)
    page = page_of(request, corpus.evaluations.select_related("job"), _PAGE)
    listed, protocol = with_scores(corpus, page), protocol_of(corpus)
    # To begin with, the latest evaluation under each label is ticked.
    latest = {each.label: each.pk for each in reversed(listed) if each.done and each.protocol == protocol}
    results = Result.objects.filter(evaluation__in=listed, total__gt=0)
    words_scored = dict(results.values_list("evaluation").annotate(Count("pk")))
    context = {
        "corpus": corpus,
        "page": page,
        "evaluations": [(each, words_scored.get(each.pk, 0)) for each in listed],
        "word_count": corpus.words.visible().count(),
        "ticked": sorted(latest.values())[-MAX_SYSTEMS:],
        "has_test": protocol == Protocol.TEST,
        "untagged": instances_in(corpus).filter(split=Split.TEST, sense_ids=[]).count(),
        "suites": corpus.suite_scores.all()[:_PAGE],
    }
    return render(request, "evaluation/list.html", context)


@require_http_methods(["GET", "POST"])
def run(request: HttpRequest, name: str) -> HttpResponse:
    corpus, user, error = get_corpus(request, name, Role.MANAGER), user_of(request), ""
    sent = request.POST.copy()
    if request.method == "POST":
        sent.setlist("words", split_names(request.POST.get("words", "")))
        try:
            job = service.start_evaluations(corpus=corpus, user=user, **NewEvaluation.read(sent))
            return redirect("evaluation-job", name, job.pk)
        except InputError as refusal:
            error = refusal.message
    context = {
        "corpus": corpus,
        "error": error,
        "sent": request.POST,
        "ticked": sent.getlist("systems") if error else _USUAL,
        "ticked_variants": sent.getlist("variants", list(VARIANTS)),
        "systems": [(key, system, service.obstacle(key, corpus, user)) for key, system in SYSTEMS.items()],
        "variants": VARIANTS,
        "releases": corpus.releases.values_list("number", flat=True),
        "encoders": service.offered_encoders(corpus.language),
        "texts": service.parallel_texts(corpus, user),
        "has_test": protocol_of(corpus) == Protocol.TEST,
    }
    return render(request, "evaluation/run.html", context, status=400 if error else 200)


@require_http_methods(["GET", "POST"])
def files(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name, Role.MANAGER)
    if request.method == "POST":
        sent = request.POST.copy()
        sent.update(request.FILES)  # type: ignore[arg-type]
        job = submit_file(corpus=corpus, user=user_of(request), **EvaluationFile.read(sent))
        return redirect("evaluation-job", name, job.pk)
    context = {
        "corpus": corpus,
        "has_test": protocol_of(corpus) == Protocol.TEST,
        "has_sense_map": SenseHierarchy.objects.filter(corpus=corpus).exists(),
    }
    return render(request, "evaluation/files.html", context)


@require_GET
def follow(request: HttpRequest, name: str, job_id: int) -> HttpResponse:
    corpus = get_corpus(request, name)
    jobs = Job.objects.whole().filter(scope=scope_of(corpus), kind__startswith="evaluation")
    return render(request, "evaluation/job.html", {"corpus": corpus, "job": get_object_or_404(jobs, pk=job_id)})


@require_GET
def source_text(request: HttpRequest, name: str) -> StreamingHttpResponse:
    return downloads.sentences(get_corpus(request, name, Role.MANAGER))


@require_POST
def delete(request: HttpRequest, name: str, evaluation_id: int) -> HttpResponse:
    evaluation = get_evaluation(request, name, evaluation_id, Role.MANAGER)
    service.delete_evaluation(evaluation=evaluation)
    messages.success(request, f"Deleted the evaluation of {evaluation}.")
    return redirect("evaluations", name)


urlpatterns = [
    path("c/<str:name>/evaluations/", evaluations, name="evaluations"),
    path("c/<str:name>/evaluations/run/", run, name="run-systems"),
    path("c/<str:name>/evaluations/files/", files, name="evaluation-files"),
    path("c/<str:name>/evaluations/jobs/<int:job_id>/", follow, name="evaluation-job"),
    path("c/<str:name>/evaluations/source-text/", source_text, name="source-text"),
    path("c/<str:name>/evaluations/<int:evaluation_id>/delete/", delete, name="delete-evaluation"),
]
