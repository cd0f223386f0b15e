"""Previewing, editing and merging rules, and merging senses."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_word
from corpus.features import get_feature
from corpus.lookup import get_sense
from corpus.models import Role
from rules.access import find_word, get_rule, get_rules
from rules.api.rules import ExampleSerializer, examples_json
from rules.api.serializers import (
    BriefRuleSerializer,
    ConditionSerializer,
    ContentSerializer,
    CountsSerializer,
    RuleSerializer,
    VerdictSerializer,
    brief,
    full,
    marks_of,
    read_content,
)
from rules.api.verdicts import DoneSerializer
from rules.engine.conditions import to_json
from rules.engine.measures import all_measures
from rules.engine.merging import Relation
from rules.review import suggestions
from rules.review.drafts import Draft
from rules.review.queue import Queue
from rules.services import editing, sense_merging
from wsdreview.accounts.access import user_of
from wsdreview.errors import InputError
from wsdreview.rest import id_field, paged, read

PREVIEW_EXAMPLES = 20


class EditSerializer(ContentSerializer):
    """The new rule as `text`, or its changed `conditions` or `sense`."""

    verdict = VerdictSerializer(required=False, help_text="Yours on the result. Left out: as before, else useful.")


@extend_schema(tags=["review"])
class Edit(APIView):
    @extend_schema(summary="Edit a rule", request=EditSerializer, responses=RuleSerializer)
    def post(self, request: Request, rule_id: int) -> Response:
        """Makes or finds the rule that supersedes this one. The answer is 409 if someone has replaced it first."""
        source, given = get_rule(request, rule_id, Role.ANNOTATOR), read(EditSerializer, request)
        conditions, sense = read_content(given, source.word, source)
        marks = marks_of(given["verdict"]) if "verdict" in given else None
        rule = editing.write_rule(
            word=source.word, conditions=conditions, sense=sense, user=user_of(request), sources=[source], marks=marks
        )
        return Response(full([rule])[0])


class MergeSerializer(serializers.Serializer[Any]):
    rules = serializers.ListField(child=id_field(), min_length=1, max_length=editing.MAX_SOURCES)
    keep = id_field(required=False, help_text="The rule that replaces the rest. Left out: one that means the same.")


@extend_schema(tags=["review"])
class Merge(APIView):
    @extend_schema(summary="Merge rules", request=MergeSerializer, responses=RuleSerializer)
    def post(self, request: Request) -> Response:
        given = read(MergeSerializer, request)
        rules = get_rules(request, given["rules"], Role.ANNOTATOR)
        keep = get_rule(request, given["keep"], Role.ANNOTATOR) if "keep" in given else None
        return Response(full([editing.merge_rules(rules=rules, user=user_of(request), keep=keep)])[0])


@extend_schema(tags=["review"])
class Unmerge(APIView):
    @extend_schema(summary="Bring back the rules that this one replaced", request=None, responses=RuleSerializer)
    def post(self, request: Request, rule_id: int) -> Response:
        rule = get_rule(request, rule_id, Role.ANNOTATOR)
        editing.restore_rules(rules=list(rule.sources.all()), user=user_of(request))
        return Response(full([rule])[0])


@extend_schema(tags=["review"])
class Restore(APIView):
    @extend_schema(summary="Bring back one superseded rule", request=None, responses=RuleSerializer)
    def post(self, request: Request, rule_id: int) -> Response:
        editing.restore_rules(rules=[get_rule(request, rule_id, Role.ANNOTATOR)], user=user_of(request))
        return Response(full([get_rule(request, rule_id)])[0])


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


class DuplicateSerializer(BriefRuleSerializer):
    relation = serializers.ChoiceField([relation.name.lower() for relation in Relation])
    reason = serializers.CharField()


@extend_schema(tags=["review"])
class Duplicates(APIView):
    @extend_schema(summary="Suggest rules to merge with this one", responses=DuplicateSerializer(many=True))
    def get(self, request: Request, rule_id: int) -> Response:
        rule = get_rule(request, rule_id)
        found = [
            brief(one.rule) | {"relation": one.relation.name.lower(), "reason": one.relation.value}
            for one in suggestions.merges(Queue(rule.word, user_of(request)), rule)
        ]
        return paged(request, found, DuplicateSerializer)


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


class SenseMergeSerializer(serializers.Serializer[Any]):
    into = id_field(help_text="The id of another sense of the word.")


@extend_schema(tags=["words"])
class MergeSense(APIView):
    @extend_schema(summary="Merge a sense into another", request=SenseMergeSerializer, responses=DoneSerializer)
    def post(self, request: Request, sense_id: int) -> Response:
        sense = get_sense(request, sense_id, Role.MANAGER)
        into = get_sense(request, read(SenseMergeSerializer, request)["into"], Role.MANAGER)
        return Response({"event": sense_merging.merge_senses(sense=sense, into=into, user=user_of(request)).pk})


urlpatterns = [
    path("rules/preview/", Preview.as_view(), name="rule-preview"),
    path("rules/merge/", Merge.as_view(), name="rule-merge"),
    path("rules/<int:rule_id>/edit/", Edit.as_view(), name="rule-edit"),
    path("rules/<int:rule_id>/unmerge/", Unmerge.as_view(), name="rule-unmerge"),
    path("rules/<int:rule_id>/restore/", Restore.as_view(), name="rule-restore"),
    path("rules/<int:rule_id>/duplicates/", Duplicates.as_view(), name="rule-duplicates"),
    path("corpora/<str:name>/words/<int:word_id>/values/", Values.as_view(), name="feature-values"),
    path("senses/<int:sense_id>/merge/", MergeSense.as_view(), name="sense-merge"),
]
