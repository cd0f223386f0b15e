"""The part of a rule's card that shows its source tree."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET

from rules.access import get_rule
from rules.review.source_tree import source_tree
from wsdreview.errors import InputError


class Place(forms.Form):
    origin = forms.IntegerField(required=False)
    node = forms.IntegerField(required=False)
    skip = forms.IntegerField(required=False, min_value=0)


@require_GET
def tree(request: HttpRequest, rule_id: int) -> HttpResponse:
    """The tree opened along the rule's branch or, given a node, more of that node's branches."""
    rule, place = get_rule(request, rule_id), Place(request.GET)
    if not place.is_valid():
        raise InputError("origin, node and skip are whole numbers.")
    origin, node, skip = (place.cleaned_data[name] for name in Place.base_fields)
    found = source_tree(rule, origin)
    context = {"rule": rule, "tree": found, "fork": found and found.fork(node or 0, skip or 0)}
    return render(request, "runs/fork.html" if found and node is not None else "runs/tree.html", context)


urlpatterns = [path("rules/<int:rule_id>/tree/", tree, name="rule-tree")]
