"""A word's train and dev instances, and the correction of their tags."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus import concordance
from corpus.access import get_word
from corpus.api.words import ChangeSerializer
from corpus.columns import current_senses
from corpus.inventory import UNTAGGED, find_rows, instance_features
from corpus.lookup import get_instance
from corpus.models import Instance, Role
from corpus.services.tags import MAX_LABEL, MAX_LABELS, labels_of, retag
from wsdreview.accounts.access import user_of
from wsdreview.rest import Pagination, read, texts_field


class InstanceSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="instance.pk")
    external_id = serializers.CharField(source="instance.external_id")
    senses = texts_field()
    split = serializers.CharField(source="instance.split")
    confidence = serializers.FloatField(
        source="instance.confidence", allow_null=True, help_text="Of an automatic tag that nobody has confirmed."
    )
    text = serializers.CharField(source="instance.sentence.text")
    translation = serializers.CharField(source="instance.sentence.translation")
    tokens = texts_field(source="instance.sentence.forms")
    target = serializers.IntegerField(source="instance.position", help_text="Index in `tokens`, from 0.")


class InstanceDetailSerializer(InstanceSerializer):
    word = serializers.CharField(source="instance.word.name")
    lemmas = texts_field(source="instance.sentence.lemmas")
    tags = texts_field(source="instance.sentence.tags")
    features = serializers.DictField(child=texts_field(), help_text="The values of each known feature.")
    history = ChangeSerializer(many=True, help_text="Changes to its tag, latest first.")


class InstanceQuery(serializers.Serializer[Any]):
    search = serializers.CharField(default="", allow_blank=True, help_text="Text in the sentence or its translation.")
    sense = serializers.CharField(default="", allow_blank=True, help_text=f"A label, or `{UNTAGGED}`.")
    split = serializers.ChoiceField(["train", "dev"], required=False)
    order = serializers.ChoiceField(list(concordance.ORDERS), default="corpus")


class TagSerializer(serializers.Serializer[Any]):
    senses = serializers.ListField(
        child=serializers.CharField(max_length=MAX_LABEL),
        max_length=MAX_LABELS,
        help_text="Labels, which may be new. The present ones confirm an automatic tag, and none untags.",
    )
    seen = texts_field(
        required=False, help_text="The labels that you saw. If they have changed since, the answer is 409."
    )


def _detail(instance: Instance) -> Response:
    detail = {
        "instance": instance,
        "senses": labels_of(instance.sense_ids, current_senses(instance.word)),
        "features": instance_features(instance),
        "history": instance.changes.select_related("actor"),
    }
    return Response(InstanceDetailSerializer(detail).data)


@extend_schema(tags=["words"])
class Instances(APIView):
    @extend_schema(
        summary="List a word's train and dev instances",
        parameters=[InstanceQuery],
        responses=InstanceSerializer(many=True),
    )
    def get(self, request: Request, name: str, word_id: int) -> Response:
        word = get_word(request, name, word_id)
        query = read(InstanceQuery, request)
        pages = Pagination()
        rows = pages.paginate_queryset(find_rows(word, **query), request)
        return pages.get_paginated_response(InstanceSerializer(concordance.lines(word, rows), many=True).data)


@extend_schema(tags=["words"])
class OneInstance(APIView):
    @extend_schema(summary="Get an instance with its features and history", responses=InstanceDetailSerializer)
    def get(self, request: Request, instance_id: int) -> Response:
        return _detail(get_instance(request, instance_id))


@extend_schema(tags=["words"])
class Tag(APIView):
    @extend_schema(summary="Correct or confirm a tag", request=TagSerializer, responses=InstanceDetailSerializer)
    def put(self, request: Request, instance_id: int) -> Response:
        instance = get_instance(request, instance_id, Role.ANNOTATOR)
        tag = read(TagSerializer, request)
        retag(instance=instance, senses=tag["senses"], seen=tag.get("seen"), actor=user_of(request))
        return _detail(instance)


urlpatterns = [
    path("corpora/<str:name>/words/<int:word_id>/instances/", Instances.as_view(), name="instances"),
    path("instances/<int:instance_id>/", OneInstance.as_view(), name="instance"),
    path("instances/<int:instance_id>/tag/", Tag.as_view(), name="instance-tag"),
]
