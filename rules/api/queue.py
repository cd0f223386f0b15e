"""A word's queue of cards, a rule's warnings, and the team's agreement."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_corpus, get_word
from rules.access import get_rule
from rules.api.rules import filter_parameters
from rules.api.serializers import BriefRuleSerializer, CountsSerializer, brief
from rules.engine.measures import wilson_interval
from rules.review.desk import Desk
from rules.review.evidence import Evidence
from rules.review.queue import Card, Queue
from rules.review.team import agreement_figures
from rules.services.effects import effect
from wsdreview.accounts.access import user_of
from wsdreview.rest import Pagination


class VariantSerializer(BriefRuleSerializer):
    refinement = serializers.BooleanField(help_text="Whether it is more precise than its card's rule.")


class CardSerializer(serializers.Serializer[Any]):
    rule = BriefRuleSerializer()
    state = serializers.CharField(help_text="For you: open, accepted, rejected or disputed.")
    adds = serializers.DictField(
        child=serializers.IntegerField(), help_text="`right` and `wrong` where no accepted rule is right."
    )
    variants = VariantSerializer(many=True)


def _card_json(card: Card) -> dict[str, Any]:
    return {
        "rule": brief(card.rule),
        "state": card.state,
        "adds": {"right": card.adds_right, "wrong": card.adds_wrong},
        "variants": [brief(variant) | {"refinement": variant.refines(card.rule)} for variant in card.variants],
    }


@extend_schema(tags=["review"])
class Cards(APIView):
    @extend_schema(summary="List a word's cards", parameters=filter_parameters(), responses=CardSerializer(many=True))
    def get(self, request: Request, name: str, word_id: int) -> Response:
        """The judged cards, then the open ones by what they add to the accepted rules."""
        desk, pages = Desk(get_word(request, name, word_id), user_of(request), request.query_params), Pagination()
        return pages.get_paginated_response(list(map(_card_json, pages.paginate_queryset(desk.cards, request))))


class ConflictSerializer(BriefRuleSerializer):
    shared = serializers.IntegerField(help_text="Training sentences that both rules match.")


def _interval() -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="95%, of the precision.")


class StandingSerializer(serializers.Serializer[Any]):
    accuracy = serializers.FloatField(allow_null=True)
    coverage = serializers.FloatField(allow_null=True)


class EffectSerializer(serializers.Serializer[Any]):
    split = serializers.CharField(help_text="dev, or train for a word with no dev instances.")
    before = StandingSerializer(help_text="The word's accepted rules without this one.")
    after = StandingSerializer(help_text="And with it.")
    fixed = serializers.IntegerField(help_text="Answers that it turns right.")
    broken = serializers.IntegerField(help_text="Answers that it turns wrong.")


class EvidenceSerializer(serializers.Serializer[Any]):
    counts = CountsSerializer()
    interval = _interval()
    dev = CountsSerializer(allow_null=True, help_text="Null without a dev split.")
    dev_interval = _interval()
    effect = EffectSerializer()
    collapses = serializers.BooleanField(help_text="Whether it is much less precise on the dev split.")
    conflicts = ConflictSerializer(
        many=True, help_text="Accepted rules that give some of its sentences another sense, unless both are evidence."
    )


@extend_schema(tags=["review"])
class RuleEvidence(APIView):
    @extend_schema(summary="Get a rule's held-out figures and warnings", responses=EvidenceSerializer)
    def get(self, request: Request, rule_id: int) -> Response:
        rule = get_rule(request, rule_id)
        evidence, queue = Evidence(rule.word, rule.tests, rule.sense.label), Queue(rule.word, user_of(request))
        counts, dev = evidence.counts, evidence.held_out
        figures = {
            "counts": counts,
            "interval": wilson_interval(counts.right, counts.covered),
            "dev": dev,
            "dev_interval": wilson_interval(dev.right, dev.covered) if dev else None,
            "effect": effect(rule.word, rule),
            "collapses": evidence.collapses,
            "conflicts": [brief(other) | {"shared": shared} for other, shared in queue.conflicts(rule)],
        }
        return Response(EvidenceSerializer(figures).data)


class CoefficientsSerializer(serializers.Serializer[Any]):
    percent = serializers.FloatField(allow_null=True, help_text="The share of agreeing pairs, from 0 to 1.")
    alpha = serializers.FloatField(allow_null=True, help_text="Krippendorff's alpha.")
    ac1 = serializers.FloatField(allow_null=True, help_text="Gwet's AC1.")


class AgreementSerializer(serializers.Serializer[Any]):
    rules = serializers.IntegerField(help_text="Rules with two or more verdicts.")
    useful = CoefficientsSerializer()
    unexpected = CoefficientsSerializer()
    accepted = CoefficientsSerializer()


@extend_schema(tags=["review"])
class Agreement(APIView):
    @extend_schema(summary="Get the annotators' agreement", responses=AgreementSerializer)
    def get(self, request: Request, name: str) -> Response:
        return Response(agreement_figures(get_corpus(request, name)))


urlpatterns = [
    path("corpora/<str:name>/words/<int:word_id>/queue/", Cards.as_view(), name="queue"),
    path("rules/<int:rule_id>/evidence/", RuleEvidence.as_view(), name="rule-evidence"),
    path("corpora/<str:name>/agreement/", Agreement.as_view(), name="agreement"),
]
