"""Verdicts, decisions on disputes, history and undo."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_corpus
from corpus.models import Role
from rules.access import get_event, get_rule, get_rules
from rules.api.serializers import RuleSerializer, VerdictSerializer, full, marks_of
from rules.models import Event, Verdict
from rules.review.timeline import timeline
from rules.services import history, verdicts
from wsdreview.accounts.access import user_of
from wsdreview.rest import Flag, id_field, paged, read


@extend_schema(tags=["review"])
class OwnVerdict(APIView):
    @extend_schema(summary="Get your verdict on a rule", responses=VerdictSerializer)
    def get(self, request: Request, rule_id: int) -> Response:
        verdict = get_rule(request, rule_id).verdicts.filter(user=user_of(request)).first()
        if verdict is None:
            raise NotFound("You have given no verdict on this rule.")
        return Response(VerdictSerializer(verdict).data)

    @extend_schema(summary="Give or change your verdict", request=VerdictSerializer, responses=VerdictSerializer)
    def put(self, request: Request, rule_id: int) -> Response:
        rule, user = get_rule(request, rule_id, Role.ANNOTATOR), user_of(request)
        verdicts.judge(rules=[rule], user=user, marks=marks_of(read(VerdictSerializer, request)))
        return Response(VerdictSerializer(get_object_or_404(user.verdicts, rule=rule)).data)

    @extend_schema(summary="Withdraw your verdict", responses={204: None})
    def delete(self, request: Request, rule_id: int) -> Response:
        verdicts.judge(rules=[get_rule(request, rule_id, Role.ANNOTATOR)], user=user_of(request), marks=None)
        return Response(status=204)


@extend_schema(tags=["review"])
class Verdicts(APIView):
    @extend_schema(summary="List everyone's verdicts on a rule", responses=VerdictSerializer(many=True))
    def get(self, request: Request, rule_id: int) -> Response:
        """Empty until you have given your own or, for readers and managers, until the rule has an outcome."""
        rule = get_rule(request, rule_id)
        return paged(request, verdicts.visible_verdicts(rule, rule.corpus, user_of(request)), VerdictSerializer)


class BulkVerdictSerializer(VerdictSerializer):
    rules = serializers.ListField(child=id_field(), min_length=1, max_length=verdicts.MAX_BULK)

    class Meta:
        model = Verdict
        fields = ["rules", "useful", "unexpected", "comment"]


class DoneSerializer(serializers.Serializer[Any]):
    event = serializers.IntegerField(allow_null=True, help_text="The event to undo it by. Null if nothing changed.")


@extend_schema(tags=["review"])
class BulkVerdict(APIView):
    @extend_schema(summary="Give one verdict on several rules", request=BulkVerdictSerializer, responses=DoneSerializer)
    def post(self, request: Request) -> Response:
        given = read(BulkVerdictSerializer, request)
        rules = get_rules(request, given["rules"], Role.ANNOTATOR)
        event = verdicts.judge(rules=rules, user=user_of(request), marks=marks_of(given))
        return Response({"event": event.pk if event else None})


class DecisionSerializer(serializers.Serializer[Any]):
    accept = Flag()
    version = serializers.IntegerField(
        required=False, help_text="The rule's version as you saw it. Needed to overrule an earlier decision."
    )


@extend_schema(tags=["review"])
class Decision(APIView):
    @extend_schema(summary="Settle a dispute", request=DecisionSerializer, responses=RuleSerializer)
    def put(self, request: Request, rule_id: int) -> Response:
        rule = get_rule(request, rule_id, Role.MANAGER)
        verdicts.decide(rule=rule, user=user_of(request), **read(DecisionSerializer, request))
        return Response(full([get_rule(request, rule_id)])[0])


class EventSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    created = serializers.DateTimeField()
    actor = serializers.CharField()
    action = serializers.CharField(help_text=", ".join(Event.Action.values))
    text = serializers.CharField()
    rules: Any = serializers.PrimaryKeyRelatedField(many=True, read_only=True, pk_field=serializers.IntegerField())
    comment = serializers.CharField()
    undone = serializers.BooleanField()
    can_undo = serializers.BooleanField()


@extend_schema(tags=["review"])
class History(APIView):
    @extend_schema(summary="List a rule's history, latest first", responses=EventSerializer(many=True))
    def get(self, request: Request, rule_id: int) -> Response:
        rule = get_rule(request, rule_id)
        return paged(request, timeline(rule, rule.corpus, user_of(request)), EventSerializer)


class UndoneSerializer(serializers.Serializer[Any]):
    event = serializers.IntegerField(source="pk")
    action = serializers.CharField()
    rule = serializers.IntegerField(source="rule_id", allow_null=True)


@extend_schema(tags=["review"])
class Undo(APIView):
    @extend_schema(summary="Undo an action with all its effects", request=None, responses=UndoneSerializer)
    def post(self, request: Request, event_id: int) -> Response:
        event = get_event(request, event_id)
        return Response(UndoneSerializer(history.undo(event=event, user=user_of(request), corpus=event.corpus)).data)


@extend_schema(tags=["review"])
class UndoLatest(APIView):
    @extend_schema(summary="Undo your latest review action in a corpus", request=None, responses=UndoneSerializer)
    def post(self, request: Request, name: str) -> Response:
        corpus, user = get_corpus(request, name, Role.ANNOTATOR), user_of(request)
        undone = history.undo(event=history.latest_undoable(corpus, user), user=user, corpus=corpus)
        return Response(UndoneSerializer(undone).data)


urlpatterns = [
    path("rules/<int:rule_id>/verdict/", OwnVerdict.as_view(), name="rule-verdict"),
    path("rules/<int:rule_id>/verdicts/", Verdicts.as_view(), name="rule-verdicts"),
    path("rules/bulk-verdict/", BulkVerdict.as_view(), name="bulk-verdict"),
    path("rules/<int:rule_id>/decision/", Decision.as_view(), name="rule-decision"),
    path("rules/<int:rule_id>/history/", History.as_view(), name="rule-history"),
    path("events/<int:event_id>/undo/", Undo.as_view(), name="undo"),
    path("corpora/<str:name>/undo/", UndoLatest.as_view(), name="undo-latest"),
]
