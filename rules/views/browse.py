"""The list of a corpus's rules, with bulk verdicts and merging."""

from collections.abc import Sequence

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
from rules.review.responses import ids_in, merge_notice
from rules.review.timeline import undo_notice
from rules.services import editing, history, verdicts
from rules.services.recount import freshen
from wsdreview.accounts.access import user_of
from wsdreview.errors import InputError
from wsdreview.paging import page_of
from wsdreview.wording import counted

RULES_LISTED = 50


@require_http_methods(["GET", "POST"])
def browse(request: HttpRequest, name: str) -> HttpResponse:
    if request.method == "GET":
        return _list(request, get_corpus(request, name))
    corpus = get_corpus(request, name, Role.ANNOTATOR)
    if request.POST.get("action") == "merge":
        return _merge(request, corpus)
    messages.success(request, _act(request, corpus))
    return redirect(request.get_full_path())


def _list(
    request: HttpRequest, corpus: Corpus, refusal: InputError | None = None, ticked: Sequence[Rule] = ()
) -> HttpResponse:
    chosen = RuleFilter(request.GET, status="review", ordering="-right")
    listing = chosen.listing([corpus])
    page = page_of(request, listing, RULES_LISTED)
    rules = rules_with_ids(page)
    freshen(rules)
    own = {verdict.rule_id: verdict for verdict in Verdict.objects.filter(rule__in=rules, user=user_of(request))}
    asked = [chosen.chosen["ordering"].removeprefix("-"), *(threshold.quantity for threshold in chosen.thresholds)]
    shown = [key for key in dict.fromkeys(["accuracy", *asked]) if key in LABELS and key not in ("right", "wrong")]
    context = {
        "corpus": corpus,
        "filter": chosen,
        "page": page,
        "columns": [LABELS[key] for key in shown],
        "rows": [(rule, own.get(rule.pk), [_shown(key, rule) for key in shown]) for rule in rules],
        "refusal": refusal,
        "ticked": ticked,
        "must_choose": isinstance(refusal, editing.NoEquivalentError),
    }
    return render(request, "review/browse.html", context, status=400 if refusal else 200)


def _shown(key: str, rule: Rule) -> str:
    """Precision is a percentage here, as it is on a card."""
    return (percent if key == "accuracy" else show)(QUANTITIES[key](rule.counts))


def _ticked(request: HttpRequest, corpus: Corpus) -> list[Rule]:
    if not (ids := ids_in(request.POST.getlist("rule"))):
        raise InputError("Tick some rules first.")
    rules = get_rules(request, ids, Role.ANNOTATOR)
    if rules[0].corpus != corpus:
        raise Http404
    return rules


def _merge(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """A refusal shows the list again, with its ticks."""
    rules = _ticked(request, corpus)
    keep = next((rule for rule in rules if str(rule.pk) == request.POST.get("keep")), None)
    try:
        result = editing.merge_rules(rules=rules, user=user_of(request), keep=keep)
    except InputError as refusal:
        return _list(request, corpus, refusal, rules)
    messages.success(request, merge_notice(result, user_of(request)))
    return redirect(request.get_full_path())


def _act(request: HttpRequest, corpus: Corpus) -> str:
    user, action = user_of(request), request.POST.get("action", "")
    if action == "undo":
        return undo_notice(history.undo(event=history.latest_undoable(corpus, user), user=user, corpus=corpus))
    rules = _ticked(request, corpus)
    verdicts.judge(rules=rules, user=user, marks=verdicts.marks_named(action))
    return f"Saved your verdict on {counted(len(rules), 'rule')}."


urlpatterns = [path("c/<str:name>/rules/", browse, name="rules")]
