"""Editing and merging rules, and merging senses."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.lookup import get_sense
from corpus.models import Role
from rules.access import get_rule, get_rules
from rules.api.serializers import (
    BriefRuleSerializer,
    ContentSerializer,
    RuleSerializer,
    VerdictSerializer,
    brief,
    full,
    marks_of,
    read_content,
)
from rules.api.verdicts import DoneSerializer
from rules.engine.merging import Relation
from rules.review import suggestions
from rules.review.queue import Queue
from rules.services import editing, sense_merging
from wsdreview.accounts.access import user_of
from wsdreview.rest import id_field, paged, read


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
    path("rules/merge/", Merge.as_view(), name="rule-merge"),
    path("rules/<int:rule_id>/edit/", Edit.as_view(), name="rule-edit"),
    path("rules/<int:rule_id>/unmerge/", Unmerge.as_view(), name="rule-unmerge"),
    path("rules/<int:rule_id>/restore/", Restore.as_view(), name="rule-restore"),
    path("rules/<int:rule_id>/duplicates/", Duplicates.as_view(), name="rule-duplicates"),
    path("senses/<int:sense_id>/merge/", MergeSense.as_view(), name="sense-merge"),
]
