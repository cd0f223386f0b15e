"""Browsing rules and their sentences, and writing new ones."""

from typing import Any

from django import forms
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_corpus
from corpus.api.instances import InstanceSerializer
from corpus.concordance import ORDERS
from corpus.features import FEATURES
from corpus.models import Corpus, Role
from rules.access import find_word, get_rule, rule_of
from rules.api.serializers import ContentSerializer, RuleSerializer, VerdictSerializer, full, marks_of, read_content
from rules.review.evidence import GROUPS, Evidence
from rules.review.filters import RuleFilter, rules_with_ids
from rules.services.editing import write_rule
from wsdreview.accounts.access import user_of
from wsdreview.rest import Pagination, id_field, paged, read


def filter_parameters() -> list[OpenApiParameter]:
    return [
        OpenApiParameter(
            name,
            str,
            description=str(field.help_text),
            many=name == "where",
            enum=[value for value, _ in field.choices if value] if isinstance(field, forms.ChoiceField) else None,  # type: ignore[union-attr, misc]
        )
        for name, field in RuleFilter.base_fields.items()
        if name not in RuleFilter.PAGE_FIELDS
    ]


class NewRuleSerializer(ContentSerializer):
    corpus = serializers.CharField(max_length=80)
    word = serializers.CharField(max_length=200)
    verdict = VerdictSerializer(required=False, help_text="Yours on the new rule. Useful unless given.")


@extend_schema(tags=["rules"])
class Rules(APIView):
    @extend_schema(
        operation_id="rules_list",
        summary="List rules",
        parameters=[OpenApiParameter("corpus", str, description="Left out, all of yours."), *filter_parameters()],
        responses=RuleSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        name = request.query_params.get("corpus")
        corpora = [get_corpus(request, name)] if name else list(Corpus.objects.visible_to(user_of(request)))
        pages = Pagination()
        page = pages.paginate_queryset(RuleFilter(request.query_params).listing(corpora), request)
        return pages.get_paginated_response(full(rules_with_ids(page)))

    @extend_schema(summary="Write a rule", request=NewRuleSerializer, responses={201: RuleSerializer})
    def post(self, request: Request) -> Response:
        given = read(NewRuleSerializer, request)
        word = find_word(request, given["corpus"], given["word"], Role.ANNOTATOR)
        conditions, sense = read_content(given, word, None)
        marks = marks_of(given["verdict"]) if "verdict" in given else None
        rule = write_rule(word=word, conditions=conditions, sense=sense, user=user_of(request), marks=marks)
        return Response(full([rule])[0], status=201)


@extend_schema(tags=["rules"])
class OneRule(APIView):
    @extend_schema(summary="Get a rule", responses=RuleSerializer)
    def get(self, request: Request, rule_id: int) -> Response:
        return Response(full([get_rule(request, rule_id)])[0])


class ExampleQuery(serializers.Serializer[Any]):
    group = serializers.ChoiceField(list(GROUPS), required=False, help_text="Left out: wrong, right and then missed.")
    conflict = id_field(required=False, help_text="Instead, the training sentences that also match this other rule.")
    order = serializers.ChoiceField(list(ORDERS), default="corpus")


class ExampleSerializer(InstanceSerializer):
    group = serializers.ChoiceField(list(GROUPS))
    marked = serializers.ListField(child=serializers.IntegerField(), help_text="The tokens that a condition asks for.")


def examples_json(evidence: Evidence, rows: list[int]) -> Any:
    lines = zip(rows, evidence.lines(rows), strict=True)
    return ExampleSerializer([vars(line) | {"group": evidence.group_of(row)} for row, line in lines], many=True).data


@extend_schema(tags=["rules"])
class Examples(APIView):
    @extend_schema(summary="List a rule's sentences", parameters=[ExampleQuery], responses=ExampleSerializer(many=True))
    def get(self, request: Request, rule_id: int) -> Response:
        rule, query = get_rule(request, rule_id), read(ExampleQuery, request)
        evidence = Evidence(rule.word, rule.tests, rule.sense.label)
        if "conflict" in query:
            rows = evidence.shared_with(rule_of(rule.word, query["conflict"]).tests)
        else:
            rows = evidence.group(query["group"]) if "group" in query else evidence.matched | evidence.group("missed")
        pages = Pagination()
        page = pages.paginate_queryset(evidence.ordered(rows, query["order"]), request)
        return pages.get_paginated_response(examples_json(evidence, page))


class FeatureSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    phrase = serializers.CharField()
    knowledge = serializers.CharField(source="source", help_text="The knowledge source that reports count it under.")
    needs = serializers.CharField(help_text="What a sentence must have: tokens, tags, parse or wordnet.")
    many = serializers.BooleanField(help_text="Whether an instance has a set of values.")  # type: ignore[assignment]


@extend_schema(tags=["rules"])
class Features(APIView):
    @extend_schema(summary="List the features that a condition can test", responses=FeatureSerializer(many=True))
    def get(self, request: Request) -> Response:
        return paged(request, list(FEATURES.values()), FeatureSerializer)


urlpatterns = [
    path("rules/", Rules.as_view(), name="rules"),
    path("rules/<int:rule_id>/", OneRule.as_view(), name="rule"),
    path("rules/<int:rule_id>/examples/", Examples.as_view(), name="rule-examples"),
    path("features/", Features.as_view(), name="features"),
]
