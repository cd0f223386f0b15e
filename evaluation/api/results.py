"""An evaluation in detail, and several compared."""

from django.http import HttpResponseBase, StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.access import get_corpus
from corpus.models import Role
from evaluation.access import get_finished
from evaluation.api import serializers
from evaluation.api.evaluations import TAGS
from evaluation.inputs import ComparisonQuery, SentenceQuery, TableQuery, WordQuery
from evaluation.reports import downloads, errors
from evaluation.reports.comparison import TABLES, compare
from evaluation.services.results import all_sheets
from wsdreview.rest import Pagination, paged, read


@extend_schema(
    operation_id="evaluations_words",
    summary="Get the scores by word",
    tags=TAGS,
    responses=serializers.WordScoreSerializer(many=True),
)
@api_view(["GET"])
def words(request: Request, name: str, evaluation_id: int) -> Response:
    """The score of each word."""
    return paged(request, all_sheets(get_finished(request, name, evaluation_id)), serializers.WordScoreSerializer)


@extend_schema(
    operation_id="evaluations_confusions",
    summary="Get a confusion matrix",
    tags=TAGS,
    parameters=[WordQuery],
    responses=serializers.ConfusionSerializer(many=True),
)
@api_view(["GET"])
def confusions(request: Request, name: str, evaluation_id: int) -> Response:
    """The cells of one word's confusion matrix that are not empty, the fullest first."""
    evaluation = get_finished(request, name, evaluation_id)
    sheet = errors.word_sheet(evaluation, read(WordQuery, request)["word"])
    return paged(request, errors.confusions_of(sheet), serializers.ConfusionSerializer)


@extend_schema(
    operation_id="evaluations_sentences",
    summary="List answered sentences",
    tags=TAGS,
    parameters=[SentenceQuery],
    responses=serializers.AnsweredSentenceSerializer(many=True),
)
@api_view(["GET"])
def sentences(request: Request, name: str, evaluation_id: int) -> Response:
    """The sentences with their answers. For managers."""
    evaluation, pages = get_finished(request, name, evaluation_id, Role.MANAGER), Pagination()
    found = errors.cases(evaluation, errors.Selection(**read(SentenceQuery, request)))
    page = errors.with_sentences(pages.paginate_queryset(found, request))
    return pages.get_paginated_response(serializers.AnsweredSentenceSerializer(page, many=True).data)


@extend_schema(
    operation_id="evaluations_unmapped",
    summary="List unmapped translations",
    tags=TAGS,
    responses=serializers.UnmappedSerializer(many=True),
)
@api_view(["GET"])
def unmapped(request: Request, name: str, evaluation_id: int) -> Response:
    """The translations that are a gloss of no sense, the commonest first. For managers."""
    marked = all_sheets(get_finished(request, name, evaluation_id, Role.MANAGER))
    return paged(request, errors.unmapped(marked), serializers.UnmappedSerializer)


@extend_schema(
    operation_id="evaluations_answers",
    summary="Download the answer file",
    tags=TAGS,
    responses={(200, "text/plain"): str},
)
@api_view(["GET"])
def answers(request: Request, name: str, evaluation_id: int) -> StreamingHttpResponse:
    """A Senseval answer file. For managers."""
    return downloads.answers(get_finished(request, name, evaluation_id, Role.MANAGER))


@extend_schema(
    operation_id="comparison",
    summary="Compare evaluations",
    tags=TAGS,
    parameters=[ComparisonQuery],
    responses=serializers.ComparisonSerializer,
)
@api_view(["GET"])
def comparison(request: Request, name: str) -> Response:
    """Evaluations side by side, with intervals and paired tests."""
    corpus, query = get_corpus(request, name), read(ComparisonQuery, request)
    compared = compare(corpus, query["id"], query["grain"])
    tables = {key: compared.table(key) for key in TABLES}
    return Response({key: list(map(table.record, table.rows)) for key, table in tables.items()})


@extend_schema(
    operation_id="comparison_table",
    summary="Download a table of a comparison",
    tags=TAGS,
    parameters=[TableQuery, OpenApiParameter("table", str, "path", enum=list(TABLES))],
    responses={(200, "text/csv"): str, (200, "application/x-tex"): str},
)
@api_view(["GET"])
def comparison_table(request: Request, name: str, table: str) -> HttpResponseBase:
    """One table of a comparison, as CSV or LaTeX."""
    return downloads.table(get_corpus(request, name), table, read(TableQuery, request))


_EVALUATION = "corpora/<str:name>/evaluations/<int:evaluation_id>"
urlpatterns = [
    path(f"{_EVALUATION}/words/", words, name="evaluation-words"),
    path(f"{_EVALUATION}/confusions/", confusions, name="confusions"),
    path(f"{_EVALUATION}/sentences/", sentences, name="evaluation-sentences"),
    path(f"{_EVALUATION}/unmapped/", unmapped, name="unmapped"),
    path(f"{_EVALUATION}/answers/", answers, name="evaluation-answers"),
    path("corpora/<str:name>/comparison/", comparison, name="comparison"),
    path("corpora/<str:name>/comparison/<slug:table>/", comparison_table, name="comparison-table"),
]
