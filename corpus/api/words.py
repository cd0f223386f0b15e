"""Words, their senses and the history of changes to them."""

from typing import Any

from django.db.models import prefetch_related_objects
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_corpus, get_word
from corpus.inventory import WORD_ORDERS, Entry, find_words, inventories, inventory
from corpus.lookup import get_change, get_sense
from corpus.models import Change, Role, Sense, Word
from corpus.services.changes import undo_change
from corpus.services.tags import MAX_GLOSS, MAX_LABEL, MAX_LABELS, describe_sense
from wsdreview.accounts.access import user_of
from wsdreview.rest import Pagination, paged, read, texts_field


class SenseSerializer(serializers.Serializer[Sense]):
    id = serializers.IntegerField(read_only=True)
    label = serializers.CharField(max_length=MAX_LABEL)  # type: ignore[assignment]
    gloss = serializers.CharField(max_length=MAX_GLOSS, allow_blank=True)
    translations = serializers.ListField(child=serializers.CharField(max_length=MAX_LABEL), max_length=MAX_LABELS)


class CountedSenseSerializer(SenseSerializer):
    instances = serializers.IntegerField(help_text="In the train and dev splits.")
    merged = texts_field(help_text="Labels of the senses merged into it.")


class WordSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    lemma = serializers.CharField()
    pos = serializers.CharField()
    instances = serializers.IntegerField(help_text="In all splits.")
    senses = CountedSenseSerializer(many=True)


class WordQuery(serializers.Serializer[Any]):
    search = serializers.CharField(default="", allow_blank=True, help_text="Starts of names, separated by commas.")
    ordering = serializers.RegexField(f"^({'|'.join(WORD_ORDERS)})$", default="size", help_text="size or name.")


class ChangeSerializer(serializers.ModelSerializer):
    actor = serializers.CharField(source="actor.username")
    action = serializers.CharField(help_text="retag, confirm, describe or undo.")

    class Meta:
        model = Change
        fields = ["id", "instance", "sense", "actor", "action", "summary", "before", "after", "undoes", "created"]


def _described(word: Word, entries: list[Entry]) -> dict[str, Any]:
    """In the shape of `WordSerializer`, which is slow over the thousands of senses that a page of words can have."""
    senses = [
        {name: getattr(entry.sense, name) for name in ("id", "label", "gloss", "translations")}
        | {"instances": entry.count, "merged": entry.merged}
        for entry in entries
    ]
    named = {name: getattr(word, name) for name in ("id", "name", "lemma", "pos")}
    return named | {"instances": word.size, "senses": senses}


@extend_schema(tags=["words"])
class Words(APIView):
    @extend_schema(summary="List words with their senses", parameters=[WordQuery], responses=WordSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        corpus = get_corpus(request, name)
        query = read(WordQuery, request)
        pages = Pagination()
        found = find_words(corpus, query["search"], query["ordering"])
        words = pages.paginate_queryset(found, request)
        prefetch_related_objects(words, "senses")
        senses = inventories(words)
        return pages.get_paginated_response([_described(word, senses[word.pk]) for word in words])


@extend_schema(tags=["words"])
class OneWord(APIView):
    @extend_schema(summary="Get a word with its senses", responses=WordSerializer)
    def get(self, request: Request, name: str, word_id: int) -> Response:
        word = get_word(request, name, word_id)
        return Response(_described(word, inventory(word)))


@extend_schema(tags=["words"], responses=SenseSerializer)
class OneSense(APIView):
    @extend_schema(summary="Get a sense")
    def get(self, request: Request, sense_id: int) -> Response:
        return Response(SenseSerializer(get_sense(request, sense_id)).data)

    @extend_schema(summary="Rename, gloss or translate a sense", request=SenseSerializer)
    def patch(self, request: Request, sense_id: int) -> Response:
        sense = get_sense(request, sense_id, Role.MANAGER)
        given = read(SenseSerializer, request, partial=True)
        describe_sense(sense=sense, actor=user_of(request), **given)
        return Response(SenseSerializer(sense).data)


@extend_schema(tags=["words"])
class Changes(APIView):
    @extend_schema(summary="List changes to a word's tags and senses", responses=ChangeSerializer(many=True))
    def get(self, request: Request, name: str, word_id: int) -> Response:
        return paged(request, get_word(request, name, word_id).changes.select_related("actor"), ChangeSerializer)


@extend_schema(tags=["words"])
class Undo(APIView):
    @extend_schema(summary="Undo a change to a tag or a sense", request=None, responses=ChangeSerializer)
    def post(self, request: Request, change_id: int) -> Response:
        change = get_change(request, change_id, Role.ANNOTATOR)
        undone = undo_change(change=change, actor=user_of(request), corpus=change.word.corpus)
        return Response(ChangeSerializer(undone).data)


urlpatterns = [
    path("corpora/<str:name>/words/", Words.as_view(), name="words"),
    path("corpora/<str:name>/words/<int:word_id>/", OneWord.as_view(), name="word"),
    path("corpora/<str:name>/words/<int:word_id>/changes/", Changes.as_view(), name="changes"),
    path("senses/<int:sense_id>/", OneSense.as_view(), name="sense"),
    path("changes/<int:change_id>/undo/", Undo.as_view(), name="undo-change"),
]
