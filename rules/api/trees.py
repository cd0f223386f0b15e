"""A rule's source tree."""

from typing import Any

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from rules.access import get_rule
from rules.api.serializers import OriginSerializer
from rules.models.runs import origin_json
from rules.review.source_tree import source_tree
from wsdreview.rest import id_field, read


class TreeQuery(serializers.Serializer[Any]):
    origin = id_field(required=False, help_text="One of the rule's origins. By default, one that selected it.")


class NodeSerializer(serializers.Serializer[Any]):
    parent: Any = serializers.IntegerField(allow_null=True, help_text="An index into `nodes`. Null for the root.")
    value = serializers.CharField(allow_null=True, help_text="The value of the parent's feature that leads here.")
    feature = serializers.CharField(allow_null=True, help_text="What it tests. Null in a leaf.")
    sense = serializers.CharField()
    weight = serializers.FloatField(help_text="Instances, with fractions of those that had an unknown value.")
    errors: Any = serializers.FloatField()


class TreeSerializer(serializers.Serializer[Any]):
    origin = OriginSerializer()
    path = serializers.ListField(child=serializers.IntegerField(), help_text="The nodes of the rule's branch.")
    nodes = NodeSerializer(many=True, help_text="Those that instances reach, each before its children.")


@extend_schema(tags=["rules"])
class RuleTree(APIView):
    @extend_schema(summary="Get a tree that a rule came from", parameters=[TreeQuery], responses=TreeSerializer)
    def get(self, request: Request, rule_id: int) -> Response:
        tree = source_tree(get_rule(request, rule_id), read(TreeQuery, request).get("origin"))
        if tree is None:
            raise Http404("This rule did not come from a tree.")
        nodes = [step._asdict() for step in tree.outline.steps]
        return Response({"origin": origin_json(tree.origin), "path": tree.path, "nodes": nodes})


urlpatterns = [path("rules/<int:rule_id>/tree/", RuleTree.as_view(), name="rule-tree")]
