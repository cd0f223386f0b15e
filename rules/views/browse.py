"""The list of a corpus's rules, with bulk verdicts and merging."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from corpus.access import get_corpus
from corpus.models import Corpus, Role
from corpus.templatetags.pages import percent
from rules.access import get_rules
from rules.engine.measures import show
from rules.models import Rule, Verdict
from rules.review.filters import RuleFilter, rules_with_ids
from rules.review.ranking import LABELS, QUANTITIES
from rules.review.responses import ids_in
from rules.review.timeline import undo_notice
from rules.services import editing, history, verdicts
from wsdreview.accounts.access import user_of
from wsdreview.errors import InputError
from wsdreview.paging import page_of
from wsdreview.wording import counted

RULES_LISTED = 50


@require_http_methods(["GET", "POST"])
def browse(request: HttpRequest, name: str) -> HttpResponse:
    if request.method == "POST":
        messages.success(request, _act(request, get_corpus(request, name, Role.ANNOTATOR)))
        return redirect(request.get_full_path())
    corpus = get_corpus(request, name)
    chosen = RuleFilter(request.GET, status="review", ordering="-right")
    listing = chosen.listing([corpus])
    page = page_of(request, listing, RULES_LISTED)
    rules = rules_with_ids(page)
    own = {verdict.rule_id: verdict for verdict in Verdict.objects.filter(rule__in=rules, user=user_of(request))}
    asked = [chosen.chosen["ordering"].removeprefix("-"), *(threshold.quantity for threshold in chosen.thresholds)]
    shown = [key for key in dict.fromkeys(["accuracy", *asked]) if key in LABELS and key not in ("right", "wrong")]
    context = {
        "corpus": corpus,
        "filter": chosen,
        "page": page,
        "columns": [LABELS[key] for key in shown],
        "rows": [(rule, own.get(rule.pk), [_shown(key, rule) for key in shown]) for rule in rules],
    }
    return render(request, "review/browse.html", context)


def _shown(key: str, rule: Rule) -> str:
    """Precision is a percentage here, as it is on a card."""
    return (percent if key == "accuracy" else show)(QUANTITIES[key](rule.counts))


def _act(request: HttpRequest, corpus: Corpus) -> str:
    user, action = user_of(request), request.POST.get("action", "")
    if action == "undo":
        return undo_notice(history.undo(event=history.latest_undoable(corpus, user), user=user, corpus=corpus))
    if not (ids := ids_in(request.POST.getlist("rule"))):
        raise InputError("Tick some rules first.")
    rules = get_rules(request, ids, Role.ANNOTATOR)
    if rules[0].corpus != corpus:
        raise Http404
    if action == "merge":
        return f"Merged {len(rules)} rules into {editing.merge_rules(rules=rules, user=user)}"
    verdicts.judge(rules=rules, user=user, marks=verdicts.marks_named(action))
    return f"Saved your verdict on {counted(len(rules), 'rule')}."


urlpatterns = [path("c/<str:name>/rules/", browse, name="rules")]
