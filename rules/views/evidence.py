"""The tabs under a rule's card."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET

from corpus.concordance import ORDERS
from rules.access import get_rule, rule_of
from rules.engine.measures import MEASURES, show
from rules.review.evidence import GROUPS, Evidence
from rules.review.responses import ids_in
from rules.review.timeline import timeline
from wsdreview.accounts.access import user_of
from wsdreview.paging import page_of

LINES_LISTED = 20


@require_GET
def sentences(request: HttpRequest, rule_id: int) -> HttpResponse:
    """A group of the rule's sentences, those that it shares with another rule, or else the overview."""
    rule = get_rule(request, rule_id)
    evidence = Evidence(rule.word, rule.tests, rule.sense.label)
    context = {"corpus": rule.corpus, "rule": rule, "evidence": evidence}
    group, order = request.GET.get("group", ""), request.GET.get("order", "corpus")
    if others := ids_in([request.GET.get("conflict", "")]):
        context["other"] = other = rule_of(rule.word, others[0])
        rows = evidence.shared_with(other.tests)
    elif group in GROUPS:
        rows = evidence.group(group)
    elif group:
        raise Http404
    else:
        return render(request, "review/overview.html", {**context, "overview": evidence.overview()})
    page = page_of(request, evidence.ordered(rows, order), LINES_LISTED)
    orders = [(key, label) for key, (label, _) in ORDERS.items()]
    lines = evidence.lines(list(page))
    listed = {"page": page, "lines": lines, "group": group, "order": order, "orders": orders}
    return render(request, "review/sentences.html", context | listed)


@require_GET
def measures(request: HttpRequest, rule_id: int) -> HttpResponse:
    rule = get_rule(request, rule_id)
    counts = Evidence(rule.word, rule.tests, rule.sense.label).counts
    context = {
        "rule": rule,
        "counts": counts,
        "measures": [(measure, show(measure(counts))) for measure in MEASURES.values()],
        "origins": rule.origins.visible(),
    }
    return render(request, "review/measures.html", context)


@require_GET
def history(request: HttpRequest, rule_id: int) -> HttpResponse:
    rule = get_rule(request, rule_id)
    context = {"corpus": rule.corpus, "rule": rule, "entries": timeline(rule, rule.corpus, user_of(request))}
    return render(request, "review/history.html", context)


urlpatterns = [
    path("rules/<int:rule_id>/sentences/", sentences, name="rule-sentences"),
    path("rules/<int:rule_id>/measures/", measures, name="rule-measures"),
    path("rules/<int:rule_id>/history/", history, name="rule-history"),
]
