"""Parallel texts, tagging words from them, and the automatic tags that wait to be checked."""

from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus import checking
from corpus.access import get_corpus
from corpus.api.instances import InstanceSerializer
from corpus.columns import current_senses
from corpus.formats.records import split_names
from corpus.models import Corpus, Role
from corpus.models.parallel import ParallelText
from corpus.services.aligning import start_alignment
from corpus.services.parallel import Files, clean_name, delete_text, start_text_import
from corpus.services.tags import labels_of
from corpus.services.uploads import receive
from wsdreview.accounts.access import user_of
from wsdreview.jobs.serializers import JobProblemSerializer, JobSerializer, started
from wsdreview.rest import Pagination, paged, read, texts_field

PAIRS_SHOWN = 20
_WORDS = "Such as `come.v,get.v`."


class ParallelTextSerializer(serializers.ModelSerializer):
    pairs = serializers.IntegerField(source="size")
    corpus = serializers.SerializerMethodField(help_text="Null for a text of the site, or one that is shared.")

    class Meta:
        model = ParallelText
        fields = ["id", "name", "source_language", "target_language", "pairs", "corpus", "shared", "created"]

    def get_corpus(self, text: ParallelText) -> str | None:
        """A shared text is also seen by people who must not learn that its corpus exists."""
        return text.corpus.name if text.corpus and not text.shared else None


class PairSerializer(serializers.Serializer[Any]):
    sentence = serializers.CharField()
    translation = serializers.CharField()

    def to_representation(self, instance: tuple[str, str]) -> dict[str, str]:
        return dict(zip(self.fields, instance, strict=True))


class ParallelFilesSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="Sentences, one a line; or a table or TMX. It may be zipped or gzipped.")
    translations = serializers.FileField(required=False, help_text="Line for line with `file`.")
    source_language = serializers.CharField(max_length=20)
    target_language = serializers.CharField(max_length=20)
    columns = serializers.CharField(default="", help_text="Of a table, by heading or number, such as `2,1`.")
    encoding = serializers.CharField(default="", max_length=40, help_text="By default it is detected.")


class ParallelUploadSerializer(ParallelFilesSerializer):
    name = serializers.CharField(max_length=80)
    words = serializers.CharField(default="", help_text=f"To tag at once. {_WORDS}")
    induce = serializers.BooleanField(default=False, help_text="Induce rules for the words afterwards.")


class ParallelPreviewSerializer(serializers.Serializer[Any]):
    pairs = serializers.IntegerField()
    first = PairSerializer(many=True)
    notes = texts_field(help_text="How each file was read.")
    skipped = JobProblemSerializer(many=True)


class AlignmentSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(help_text="The name of a stored parallel text.")
    words = texts_field(help_text='Such as `["come.v", "get.v"]`.')
    split = serializers.RegexField("^(train|dev|test)$", default="train", help_text="train, dev or test.")
    induce = serializers.BooleanField(default=False, help_text="Induce rules for the words afterwards.")


class AutomaticTagSerializer(InstanceSerializer):
    word = serializers.CharField(source="instance.word.name")


class AutomaticTagQuery(serializers.Serializer[Any]):
    word = serializers.CharField(default="", allow_blank=True, help_text="Only this word, such as `come.v`.")


def _files(request: Request, corpus: Corpus, given: dict[str, Any]) -> Files:
    sent = [given[side] for side in ("file", "translations") if side in given]
    uploads = receive(corpus=corpus, files=sent, user=user_of(request))
    languages = given["source_language"], given["target_language"]
    return Files([upload.pk for upload in uploads], *languages, split_names(given["columns"]), given["encoding"])


def _text(request: Request, **where: object) -> ParallelText:
    return get_object_or_404(ParallelText.objects.visible_to(user_of(request)), **where)


@extend_schema(tags=["parallel text"])
class Texts(APIView):
    @extend_schema(summary="List the parallel texts that you may use", responses=ParallelTextSerializer(many=True))
    def get(self, request: Request) -> Response:
        texts = ParallelText.objects.visible_to(user_of(request)).select_related("corpus")
        return paged(request, texts, ParallelTextSerializer)


@extend_schema(tags=["parallel text"])
class OneText(APIView):
    @extend_schema(summary="Get a parallel text", responses=ParallelTextSerializer)
    def get(self, request: Request, text_id: int) -> Response:
        return Response(ParallelTextSerializer(_text(request, pk=text_id)).data)

    @extend_schema(summary="Delete a parallel text", responses={204: None})
    def delete(self, request: Request, text_id: int) -> Response:
        delete_text(text=_text(request, pk=text_id), user=user_of(request))
        return Response(status=204)


@extend_schema(tags=["parallel text"])
class Pairs(APIView):
    @extend_schema(summary="List a text's sentence pairs", responses=PairSerializer(many=True))
    def get(self, request: Request, text_id: int) -> Response:
        text, pages = _text(request, pk=text_id), Pagination()
        numbers = pages.paginate_queryset(range(text.size), request)
        pairs = text.pairs(numbers[0], numbers[-1] + 1) if numbers else []
        return pages.get_paginated_response(PairSerializer(pairs, many=True).data)


@extend_schema(tags=["parallel text"])
class TextUploads(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Upload a parallel text, and tag words in it",
        request=ParallelUploadSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, name: str) -> Response:
        corpus = get_corpus(request, name, Role.MANAGER)
        given = read(ParallelUploadSerializer, request)
        common: dict[str, Any] = {"corpus": corpus, "name": clean_name(given["name"]), "user": user_of(request)}
        files = _files(request, corpus, given)
        if given["words"]:
            return started(request, start_alignment(text=files, words=given["words"], induce=given["induce"], **common))
        return started(request, start_text_import(files=files, **common))


@extend_schema(tags=["parallel text"])
class TextPreview(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="See how files would be read as parallel text",
        request=ParallelFilesSerializer,
        responses=ParallelPreviewSerializer,
    )
    def post(self, request: Request, name: str) -> Response:
        corpus = get_corpus(request, name, Role.MANAGER)
        found = _files(request, corpus, read(ParallelFilesSerializer, request)).read()
        shown = {"pairs": len(found.pairs), "first": found.pairs[:PAIRS_SHOWN], "notes": found.notes}
        return Response(ParallelPreviewSerializer(shown | {"skipped": map(asdict, found.skipped)}).data)


@extend_schema(tags=["parallel text"])
class Alignments(APIView):
    @extend_schema(
        summary="Tag words in a stored parallel text", request=AlignmentSerializer, responses={202: JobSerializer}
    )
    def post(self, request: Request, name: str) -> Response:
        corpus = get_corpus(request, name, Role.MANAGER)
        given = read(AlignmentSerializer, request)
        text = _text(request, name=given.pop("text"))
        return started(request, start_alignment(corpus=corpus, text=text, user=user_of(request), **given))


@extend_schema(tags=["parallel text"])
class AutomaticTags(APIView):
    @extend_schema(
        summary="List unconfirmed automatic tags, least certain first",
        description="Confirm or correct one with `PUT instances/{id}/tag/`.",
        parameters=[AutomaticTagQuery],
        responses=AutomaticTagSerializer(many=True),
    )
    def get(self, request: Request, name: str) -> Response:
        corpus, pages = get_corpus(request, name), Pagination()
        queue = checking.unchecked(corpus, **read(AutomaticTagQuery, request))
        instances = pages.paginate_queryset(queue.select_related("word", "sentence"), request)
        senses = {word: current_senses(word) for word in {instance.word for instance in instances}}
        rows = [{"instance": each, "senses": labels_of(each.sense_ids, senses[each.word])} for each in instances]
        return pages.get_paginated_response(AutomaticTagSerializer(rows, many=True).data)


urlpatterns = [
    path("parallel-texts/", Texts.as_view(), name="parallel-texts"),
    path("parallel-texts/<int:text_id>/", OneText.as_view(), name="parallel-text"),
    path("parallel-texts/<int:text_id>/pairs/", Pairs.as_view(), name="parallel-pairs"),
    path("corpora/<str:name>/parallel-texts/", TextUploads.as_view(), name="parallel-uploads"),
    path("corpora/<str:name>/parallel-texts/preview/", TextPreview.as_view(), name="parallel-preview"),
    path("corpora/<str:name>/alignments/", Alignments.as_view(), name="alignments"),
    path("corpora/<str:name>/automatic-tags/", AutomaticTags.as_view(), name="automatic-tags"),
]
