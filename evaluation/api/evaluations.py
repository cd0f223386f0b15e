"""Running systems, sending files, and the evaluations that come of both."""

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.access import get_corpus
from corpus.models import Role, Sense
from evaluation.access import get_evaluation
from evaluation.api.serializers import AddedGlossesSerializer, EvaluationSerializer, SuiteScoreSerializer
from evaluation.inputs import EvaluationFile, NewEvaluation, NewGloss
from evaluation.reports import downloads
from evaluation.services.evaluations import delete_evaluation, start_evaluations
from evaluation.services.files import submit_file
from evaluation.services.glosses import add_glosses
from evaluation.services.results import with_scores
from wsdreview.accounts.access import user_of
from wsdreview.jobs.serializers import JobSerializer, started
from wsdreview.rest import Pagination, paged, read

TAGS = ["evaluation"]


@extend_schema(
    methods=["GET"],
    operation_id="evaluations_list",
    summary="List evaluations",
    tags=TAGS,
    responses=EvaluationSerializer(many=True),
)
@extend_schema(
    methods=["POST"],
    operation_id="evaluations_create",
    summary="Run systems",
    tags=TAGS,
    request=NewEvaluation,
    responses={202: JobSerializer},
)
@api_view(["GET", "POST"])
def evaluations(request: Request, name: str) -> Response:
    """A corpus's evaluations, the latest first. A manager runs systems; the job's result lists the `evaluations`."""
    if request.method == "POST":
        corpus = get_corpus(request, name, Role.MANAGER)
        job = start_evaluations(corpus=corpus, user=user_of(request), **read(NewEvaluation, request))
        return started(request, job)
    corpus, pages = get_corpus(request, name), Pagination()
    page = with_scores(corpus, pages.paginate_queryset(corpus.evaluations.all(), request))
    return pages.get_paginated_response(EvaluationSerializer(page, many=True).data)


@extend_schema(
    methods=["GET"],
    operation_id="evaluations_retrieve",
    summary="Get an evaluation",
    tags=TAGS,
    responses=EvaluationSerializer,
)
@extend_schema(
    methods=["DELETE"],
    operation_id="evaluations_destroy",
    summary="Delete an evaluation",
    tags=TAGS,
    responses={204: None},
)
@api_view(["GET", "DELETE"])
def evaluation(request: Request, name: str, evaluation_id: int) -> Response:
    """One evaluation. A manager can delete it."""
    if request.method == "DELETE":
        delete_evaluation(evaluation=get_evaluation(request, name, evaluation_id, Role.MANAGER))
        return Response(status=204)
    found = get_evaluation(request, name, evaluation_id)
    return Response(EvaluationSerializer(with_scores(found.corpus, [found])[0]).data)


@extend_schema(
    operation_id="evaluations_upload",
    summary="Send a file to score or to score with",
    tags=TAGS,
    request=EvaluationFile,
    responses={202: JobSerializer},
)
@api_view(["POST"])
@parser_classes([MultiPartParser])
def upload(request: Request, name: str) -> Response:
    """Send answers, translations or MuCoW output to score, or a test key, a sense map or glosses. For managers."""
    corpus = get_corpus(request, name, Role.MANAGER)
    return started(request, submit_file(corpus=corpus, user=user_of(request), **read(EvaluationFile, request)))


@extend_schema(
    operation_id="evaluations_source_text",
    summary="Get the sentences to translate",
    tags=TAGS,
    responses={(200, "text/plain"): str},
)
@api_view(["GET"])
def source_text(request: Request, name: str) -> StreamingHttpResponse:
    """The sentences for an MT system to translate, one a line. For managers."""
    return downloads.sentences(get_corpus(request, name, Role.MANAGER))


@extend_schema(
    operation_id="evaluations_add_gloss",
    summary="Add a gloss",
    tags=TAGS,
    request=NewGloss,
    responses=AddedGlossesSerializer,
)
@api_view(["POST"])
def glosses(request: Request, name: str) -> Response:
    """Add a gloss to a sense. Evaluations of translations follow at once. For managers."""
    corpus, given = get_corpus(request, name, Role.MANAGER), read(NewGloss, request)
    sense = get_object_or_404(Sense, pk=given["sense"], word__corpus=corpus)
    return Response({"added": add_glosses(sense=sense, glosses=[given["gloss"]], actor=user_of(request))})


@extend_schema(
    operation_id="evaluations_suites_list",
    summary="List MuCoW results",
    tags=TAGS,
    responses=SuiteScoreSerializer(many=True),
)
@api_view(["GET"])
def suites(request: Request, name: str) -> Response:
    """Results on MuCoW suites, the latest first."""
    return paged(request, get_corpus(request, name).suite_scores.all(), SuiteScoreSerializer)


urlpatterns = [
    path("corpora/<str:name>/evaluations/", evaluations, name="evaluations"),
    path("corpora/<str:name>/evaluations/<int:evaluation_id>/", evaluation, name="evaluation"),
    path("corpora/<str:name>/evaluations/uploads/", upload, name="evaluation-upload"),
    path("corpora/<str:name>/evaluations/source-text/", source_text, name="source-text"),
    path("corpora/<str:name>/evaluations/glosses/", glosses, name="glosses"),
    path("corpora/<str:name>/evaluations/suites/", suites, name="suite-scores"),
]
