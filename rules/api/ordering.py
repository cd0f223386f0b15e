"""The order of a word's decisive rules, and each rule's kind."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_word
from corpus.models import Role, Word
from rules.access import get_rule
from rules.models import Kind
from rules.services.ordering import decisive_order, set_kind, set_order
from wsdreview.accounts.access import user_of
from wsdreview.rest import id_field, read


class OrderSerializer(serializers.Serializer[Any]):
    rules = serializers.ListField(child=id_field(), max_length=5000, help_text="Ids of accepted decisive rules.")


class KindSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Kind.choices)


def _order(word: Word) -> Response:
    return Response({"rules": decisive_order(word)})


@extend_schema(tags=["releases"], responses=OrderSerializer)
class Order(APIView):
    @extend_schema(summary="Get the order in which a word's accepted decisive rules are tried")
    def get(self, request: Request, name: str, word_id: int) -> Response:
        return _order(get_word(request, name, word_id))

    @extend_schema(summary="Put these rules first; none restores the default order", request=OrderSerializer)
    def put(self, request: Request, name: str, word_id: int) -> Response:
        word = get_word(request, name, word_id, Role.MANAGER)
        set_order(word=word, rule_ids=read(OrderSerializer, request)["rules"], user=user_of(request))
        return _order(word)


@extend_schema(tags=["releases"])
class RuleKind(APIView):
    @extend_schema(summary="Make a rule decisive or evidence", request=KindSerializer, responses=KindSerializer)
    def put(self, request: Request, rule_id: int) -> Response:
        rule, given = get_rule(request, rule_id, Role.MANAGER), read(KindSerializer, request)
        set_kind(rule=rule, kind=given["kind"], user=user_of(request))
        return Response(given)


urlpatterns = [
    path("corpora/<str:name>/words/<int:word_id>/order/", Order.as_view(), name="rule-order"),
    path("rules/<int:rule_id>/kind/", RuleKind.as_view(), name="rule-kind"),
]
