"""The rule editor and the merge panel, which open in the card's place."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from corpus.features import get_feature
from corpus.models import Role
from corpus.table import Rows
from rules.access import rule_of
from rules.engine.notation import write_rule
from rules.models import Rule
from rules.review import suggestions
from rules.review.card import offered_comment
from rules.review.desk import Desk
from rules.review.drafts import Draft, form_rows, join_values, read_draft, split_values
from rules.review.evidence import Evidence
from rules.review.responses import asked_rule, ids_in, merge_notice, open_desk, required_rule, show_desk
from rules.services import editing
from rules.services.history import successors
from rules.services.seen_dev import saw_dev
from rules.services.verdicts import marks_named
from wsdreview.errors import InputError

CHANGED_LINES = 6


def _context(desk: Desk, source: Rule | None) -> dict[str, Any]:
    word = desk.word
    senses = editing.offered_senses(word)
    return {"corpus": word.corpus, "word": word, "desk": desk, "source": source, "senses": senses}


def _changes(title: str, evidence: Evidence, rows: Rows) -> dict[str, Any]:
    return {
        "title": title,
        "total": rows.bit_count(),
        "right": (rows & evidence.group("right")).bit_count(),
        "wrong": (rows & evidence.group("wrong")).bit_count(),
        "lines": evidence.lines(evidence.ordered(rows)[:CHANGED_LINES]),
        "sense": evidence.sense,
    }


def _preview(draft: Draft) -> dict[str, Any]:
    evidence, before = draft.evidence, draft.before
    changes = []
    if before and draft.gained:
        changes.append(_changes("Gained", evidence, draft.gained))
    if before and draft.lost:
        changes.append(_changes("Lost", before, draft.lost))
    if not changes and evidence.matched:
        changes.append(_changes("Matches", evidence, evidence.matched))
    seen = evidence.held_out and draft.source and saw_dev(draft.source)
    rows = form_rows(draft.conditions)
    unseen = suggestions.unseen_values(evidence.table, draft.conditions)
    return {"draft": draft, "evidence": evidence, "changes": changes, "rows": rows, "saw_dev": seen, "unseen": unseen}


@require_http_methods(["GET", "POST"])
def editor(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    desk = open_desk(request, name, word_id, Role.ANNOTATOR)
    source = asked_rule(request, desk.word)
    if request.method == "POST":
        return _save(request, desk, source)
    context = _context(desk, source) | {"rows": [{"feature": "bwr_1"}]}
    if source:
        context |= _preview(Draft(desk.word, source.tests, source.sense, source))
        own = source.verdicts.filter(user=desk.user).first()
        context |= {"own": own, "comment": offered_comment(source, desk.user, own)}
    return render(request, "review/editor.html", context)


def _save(request: HttpRequest, desk: Desk, source: Rule | None) -> HttpResponse:
    """Save the draft. If that fails only the preview is replaced, so the draft stays as typed."""
    sources = [source] if source and request.POST.get("instead") != "new" else []
    if sources and request.POST.get("instead") == "successor":
        sources = successors(sources[0])[-1:] or sources
    try:
        draft = read_draft(desk.word, request.POST, source)
        marks = marks_named(request.POST.get("verdict", "useful"), request.POST.get("comment"))
        rule = editing.write_rule(
            word=desk.word, conditions=draft.conditions, sense=draft.sense, user=desk.user, sources=sources, marks=marks
        )
    except InputError as error:
        return _show_preview(request, desk, asked_rule(request, desk.word), error.message)
    return show_desk(request, desk, rule.pk, toast=f"Saved: {rule}"[:200])


@require_POST
def preview(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    desk = open_desk(request, name, word_id, Role.ANNOTATOR)
    return _show_preview(request, desk, asked_rule(request, desk.word))


def _show_preview(request: HttpRequest, desk: Desk, source: Rule | None, error: str = "") -> HttpResponse:
    context = _context(desk, source) | {"typed_in": request.POST.get("typed_in", "rows")}
    if source and source.superseded_by_id:
        context["replaced"] = editing.replacement_notice(source)
    try:
        context |= _preview(read_draft(desk.word, request.POST, source))
    except InputError as unreadable:
        error = unreadable.message
    context["error"] = "" if error == context.get("replaced") else error
    return render(request, "review/preview.html", context)


@require_POST
def suggest(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    word = open_desk(request, name, word_id, Role.ANNOTATOR).word
    try:
        draft = read_draft(word, request.POST, None)
    except InputError:
        return HttpResponse()  # The preview says what is wrong.
    found = suggestions.edits(word, draft.conditions, draft.sense.label)
    listed = [(one, (one.condition,), write_rule(one.rule.conditions, one.rule.sense)) for one in found]
    return render(request, "review/suggestions.html", {"suggestions": listed})


@require_GET
def complete(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    """Options for a box of values: what it holds, with its last value completed."""
    word = open_desk(request, name, word_id, Role.ANNOTATOR).word
    *earlier, last = split_values(request.GET.get("values", ""))
    found = suggestions.completions(word, get_feature(request.GET.get("tested", "")).name, last)
    options = [(join_values((*earlier, value)), count) for value, count in found if value not in earlier]
    return render(request, "review/completions.html", {"options": options})


@require_http_methods(["GET", "POST"])
def merge(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    desk = open_desk(request, name, word_id, Role.ANNOTATOR)
    rule = required_rule(request, desk.word)
    if request.method == "POST":
        others = [rule_of(desk.word, pk) for pk in ids_in(request.POST.getlist("with"))[: editing.MAX_SOURCES]]
        if not others:
            raise InputError("Tick the rules to merge with this one.")
        result = editing.merge_rules(
            rules=[rule, *others], user=desk.user, keep=rule if "keep" in request.POST else None
        )
        return show_desk(request, desk, result.pk, toast=merge_notice(result, desk.user)[:200])
    candidates, ticked = suggestions.merges(desk.queue, rule), ids_in(request.GET.getlist("with"))
    groups = groupby(candidates, lambda candidate: suggestions.HEADINGS[candidate.relation])
    context = _context(desk, rule) | {"groups": [(heading, list(group)) for heading, group in groups]}
    if chosen := [candidate.rule for candidate in candidates if candidate.rule.id in ticked]:
        context["outcome"] = suggestions.merge_outcome(desk.word, desk.queue.matched(rule), chosen)
    return render(request, "review/merge.html", context)


_WORD = "c/<str:name>/review/<int:word_id>/"
urlpatterns = [
    path(f"{_WORD}editor/", editor, name="review-editor"),
    path(f"{_WORD}preview/", preview, name="review-preview"),
    path(f"{_WORD}suggestions/", suggest, name="review-suggestions"),
    path(f"{_WORD}values/", complete, name="review-values"),
    path(f"{_WORD}merge/", merge, name="review-merge"),
]
