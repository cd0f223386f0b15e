"""Corpora and their dev splits."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_corpus
from corpus.models import Corpus, Role
from corpus.models.corpora import DevSplit
from corpus.services import splits
from corpus.services.corpora import configure_corpus, create_corpus, delete_corpus
from wsdreview.accounts.access import user_of
from wsdreview.rest import paged, read


class CorpusSettingsSerializer(serializers.ModelSerializer):
    class Meta:
        model = Corpus
        fields = ["description", "language", "target_language", "verdicts_needed"]


class CorpusSerializer(serializers.ModelSerializer):
    role = serializers.SerializerMethodField(help_text="The caller's: reader, annotator or manager.")

    class Meta:
        model = Corpus
        fields = ["name", *CorpusSettingsSerializer.Meta.fields, "tagset", "role", "created"]
        read_only_fields = ["tagset"]

    def get_role(self, corpus: Corpus) -> str:
        return Role(corpus.role).name.lower()


class DrawSerializer(serializers.Serializer[Any]):
    share = serializers.FloatField(min_value=splits.MIN_SHARE, max_value=splits.MAX_SHARE, default=splits.DEFAULT_SHARE)
    seed = serializers.IntegerField(min_value=0, max_value=splits.MAX_SEED, default=0)


class SplitsSerializer(serializers.Serializer[Any]):
    train = serializers.IntegerField()
    dev = serializers.IntegerField()
    test = serializers.IntegerField()
    set_aside = DrawSerializer(allow_null=True, help_text="How the dev split was drawn, if a manager set it aside.")


@extend_schema(tags=["corpora"])
class Corpora(APIView):
    @extend_schema(summary="List your corpora", responses=CorpusSerializer(many=True))
    def get(self, request: Request) -> Response:
        return paged(request, Corpus.objects.visible_to(user_of(request)), CorpusSerializer)

    @extend_schema(summary="Create a corpus (admins)", request=CorpusSerializer, responses={201: CorpusSerializer})
    def post(self, request: Request) -> Response:
        if not user_of(request).is_superuser:
            raise PermissionDenied("Only an admin can create a corpus.")
        given = read(CorpusSerializer, request)
        name = create_corpus(**given).name
        return Response(CorpusSerializer(get_corpus(request, name)).data, status=201)


@extend_schema(tags=["corpora"])
class OneCorpus(APIView):
    @extend_schema(summary="Get a corpus", responses=CorpusSerializer)
    def get(self, request: Request, name: str) -> Response:
        return Response(CorpusSerializer(get_corpus(request, name)).data)

    @extend_schema(summary="Change a corpus's settings", request=CorpusSettingsSerializer, responses=CorpusSerializer)
    def patch(self, request: Request, name: str) -> Response:
        corpus = get_corpus(request, name, Role.MANAGER)
        given = read(CorpusSettingsSerializer, request, partial=True)
        configure_corpus(corpus=corpus, **given)
        return Response(CorpusSerializer(corpus).data)

    @extend_schema(
        summary="Delete a corpus with its rules, verdicts and releases",
        parameters=[OpenApiParameter("confirm", str, required=True, description="The corpus's name again.")],
        responses={204: None},
    )
    def delete(self, request: Request, name: str) -> Response:
        corpus = get_corpus(request, name, Role.MANAGER)
        delete_corpus(corpus=corpus, typed_name=request.query_params.get("confirm", ""))
        return Response(status=204)


@extend_schema(tags=["corpora"], responses=SplitsSerializer)
class Dev(APIView):
    @extend_schema(summary="Count the instances in each split")
    def get(self, request: Request, name: str) -> Response:
        return _splits(get_corpus(request, name))

    @extend_schema(summary="Set a share of the training instances aside as dev", request=DrawSerializer)
    def post(self, request: Request, name: str) -> Response:
        corpus = get_corpus(request, name, Role.MANAGER)
        given = read(DrawSerializer, request)
        splits.set_dev_aside(corpus=corpus, **given)
        return _splits(corpus)

    @extend_schema(summary="Put the instances that were set aside back", responses={200: SplitsSerializer})
    def delete(self, request: Request, name: str) -> Response:
        corpus = get_corpus(request, name, Role.MANAGER)
        splits.put_dev_back(corpus=corpus)
        return _splits(corpus)


def _splits(corpus: Corpus) -> Response:
    drawn = DevSplit.objects.filter(corpus=corpus).values("share", "seed").first()
    return Response({**splits.split_sizes(corpus), "set_aside": drawn})


urlpatterns = [
    path("corpora/", Corpora.as_view(), name="corpora"),
    path("corpora/<str:name>/", OneCorpus.as_view(), name="corpus"),
    path("corpora/<str:name>/dev-split/", Dev.as_view(), name="dev-split"),
]
