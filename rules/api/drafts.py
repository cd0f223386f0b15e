"""Help with a rule that is being written: its counts, its sentences and the values that it could test."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_word
from corpus.features import get_feature
from rules.access import find_word, get_rule
from rules.api.rules import ExampleSerializer, examples_json
from rules.api.serializers import (
    BriefRuleSerializer,
    ConditionSerializer,
    ContentSerializer,
    CountsSerializer,
    brief,
    read_content,
)
from rules.engine.conditions import to_json
from rules.engine.measures import all_measures
from rules.review import suggestions
from rules.review.drafts import Draft
from wsdreview.errors import InputError
from wsdreview.rest import id_field, paged, read

PREVIEW_EXAMPLES = 20


class PreviewSerializer(ContentSerializer):
    """A draft of a change to `rule`, or of a new rule for `word` in `corpus`."""

    rule = id_field(required=False)
    corpus = serializers.CharField(required=False, max_length=80)
    word = serializers.CharField(required=False, max_length=200)
    suggest = serializers.BooleanField(default=False, help_text="Also suggest conditions to drop and to add.")


class ChangedSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    examples = ExampleSerializer(many=True, help_text=f"The first {PREVIEW_EXAMPLES}.")


class SuggestionSerializer(BriefRuleSerializer):
    change = serializers.ChoiceField(["drop", "add"])
    condition = ConditionSerializer()


class PreviewedSerializer(BriefRuleSerializer):
    id = serializers.IntegerField(allow_null=True, help_text="The stored rule that the draft equals, if any.")
    dev = CountsSerializer(allow_null=True, help_text="Null without a dev split.")
    measures = serializers.DictField(child=serializers.FloatField(allow_null=True))
    gained = ChangedSerializer()
    lost = ChangedSerializer()
    suggestions = SuggestionSerializer(many=True)


@extend_schema(tags=["review"])
class Preview(APIView):
    @extend_schema(summary="Count a draft without storing it", request=PreviewSerializer, responses=PreviewedSerializer)
    def post(self, request: Request) -> Response:
        given = read(PreviewSerializer, request)
        source = get_rule(request, given["rule"]) if "rule" in given else None
        if not source and not {"corpus", "word"} <= given.keys():
            raise InputError("Give the rule that the draft changes, or its corpus and word.")
        word = source.word if source else find_word(request, given["corpus"], given["word"])
        draft = Draft(word, *read_content(given, word, source), source)
        evidence = draft.evidence
        suggested = suggestions.edits(word, draft.conditions, evidence.sense) if given["suggest"] else []
        changes = {
            name: {"count": rows.bit_count(), "examples": examples_json(of, of.ordered(rows)[:PREVIEW_EXAMPLES])}
            for name, of, rows in (("gained", evidence, draft.gained), ("lost", draft.before or evidence, draft.lost))
        }
        return Response(
            {
                "id": draft.existing.pk if draft.existing else None,
                "sense": evidence.sense,
                "text": draft.text,
                "conditions": to_json(draft.conditions),
                "counts": evidence.counts._asdict(),
                "dev": evidence.held_out._asdict() if evidence.held_out else None,
                "measures": all_measures(evidence.counts),
                **changes,
                "suggestions": [
                    brief(one.rule) | {"change": one.change, "condition": to_json([one.condition])[0]}
                    for one in suggested
                ],
            }
        )


class ValueQuery(serializers.Serializer[Any]):
    feature = serializers.CharField(max_length=40)
    prefix = serializers.CharField(default="", allow_blank=True, max_length=200)


class ValueSerializer(serializers.Serializer[Any]):
    value = serializers.CharField()
    count = serializers.IntegerField(help_text="Training instances that have it.")


@extend_schema(tags=["review"])
class Values(APIView):
    @extend_schema(summary="Complete a feature's value", parameters=[ValueQuery], responses=ValueSerializer(many=True))
    def get(self, request: Request, name: str, word_id: int) -> Response:
        word, query = get_word(request, name, word_id), read(ValueQuery, request)
        found = suggestions.completions(word, get_feature(query["feature"]).name, query["prefix"])
        return paged(request, [{"value": value, "count": count} for value, count in found], ValueSerializer)


urlpatterns = [
    path("rules/preview/", Preview.as_view(), name="rule-preview"),
    path("corpora/<str:name>/words/<int:word_id>/values/", Values.as_view(), name="feature-values"),
]
