"""The managers' page that orders a word's decisive rules and switches a rule's kind."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from corpus.access import get_word
from corpus.models import Role, Word
from corpus.templatetags.pages import full_name, glossed
from rules.engine.assembly import Score, held_out
from rules.engine.counts import Counts
from rules.models import Kind, Status
from rules.services.ordering import move_rule, set_kind, set_order
from rules.services.rulesets import applied_rules, build_word
from rules.services.seen_dev import words_that_saw_dev
from wsdreview.accounts.access import user_of
from wsdreview.accounts.models import User
from wsdreview.errors import InputError


class ChangeForm(forms.Form):
    """A rule with its new place or kind. With no rule, the default order comes back."""

    rule = forms.IntegerField(required=False)
    place = forms.IntegerField(required=False, min_value=1, max_value=10**6)
    kind = forms.ChoiceField(choices=Kind.choices, required=False)


def _change(word: Word, form: ChangeForm, user: User) -> None:
    if not form.is_valid():
        raise InputError("Give a rule its place, as a number from 1, or its kind.")
    given = form.cleaned_data
    if given["rule"] is None:
        set_order(word=word, rule_ids=[], user=user)
        return
    rule = get_object_or_404(word.rules.visible(), pk=given["rule"])
    if given["kind"]:
        set_kind(rule=rule, kind=given["kind"], user=user)
    elif given["place"]:
        move_rule(rule=rule, place=given["place"], user=user)


def _tally(counts: Counts) -> str:
    return f"{counts.right:,} of {counts.covered:,}"


def _standing(word: Word) -> dict[str, Any]:
    built = build_word(word, applied_rules(word.rules.all(), "accepted"))
    if not built or not built.rules:
        return {}
    table, (split, rows) = built.table, held_out(built.table)
    decisions = built.rule_set.decide(table.columns, rows)
    # A word may have hundreds of rules, but they share a few senses.
    senses = {one.label: (full_name(one.label, word), glossed(one.label, word)) for one in built.rule_set.senses}
    listed = [
        {
            "id": str(rule.pk),
            "url": rule.get_absolute_url(),
            "rule": rule,
            "sense": senses[entry.sense][0],
            "gloss": senses[entry.sense][1],
            "weight": entry.weight,
            "used": _tally(Counts.of(used, table.senses.having(entry.sense), rows)),
        }
        for rule, entry, used in zip(built.rules, built.rule_set.rules, decisions.used, strict=True)
    ]
    return {
        "split": split,
        "saw_dev": split == "dev" and words_that_saw_dev(word.corpus_id, word.rules.filter(status=Status.ACCEPTED)),
        "score": Score.of(decisions, table, rows),
        "most_frequent": built.rule_set.most_frequent,
        "decisive": [row for row in listed if row["weight"] is None],
        "evidence": [row for row in listed if row["weight"] is not None],
        "ranked": any(rule.rank for rule in built.rules),
    }


@require_http_methods(["GET", "POST"])
def order(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    word = get_word(request, name, word_id, Role.MANAGER)
    if request.method == "POST":
        _change(word, form := ChangeForm(request.POST), user_of(request))
        moved = form.cleaned_data["place"] and form.cleaned_data["rule"]
        return redirect(f"{request.path}?moved={moved}" if moved else request.path)
    context = {"corpus": word.corpus, "word": word, "moved": request.GET.get("moved")}
    return render(request, "releases/order.html", context | _standing(word))


urlpatterns = [path("c/<str:name>/words/<int:word_id>/order/", order, name="rule-order")]
