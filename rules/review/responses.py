"""What the review screen's views share: reading their parameters, and answering with the whole desk."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import replace_url, reswap, retarget, trigger_client_event

from corpus.access import get_word
from corpus.models import Role, Word
from rules.access import rule_of
from rules.models import Rule
from rules.review.card import card_context
from rules.review.desk import Desk
from rules.services.editing import offered_senses
from wsdreview.accounts.access import user_of
from wsdreview.accounts.models import User
from wsdreview.errors import InputError


def open_desk(request: HttpRequest, name: str, word_id: int, role: Role = Role.READER) -> Desk:
    return Desk(get_word(request, name, word_id, role), user_of(request), request.GET)


def ids_in(texts: list[str]) -> list[int]:
    if not all(text.isascii() and text.isdigit() and len(text) < 18 for text in texts if text):
        raise InputError("An id must be a whole number.")
    return [int(text) for text in texts if text]


def asked_rule(request: HttpRequest, word: Word) -> Rule | None:
    """The rule that the query string names, if any."""
    return next((rule_of(word, pk) for pk in ids_in([request.GET.get("rule", "")])), None)


def required_rule(request: HttpRequest, word: Word) -> Rule:
    if rule := asked_rule(request, word):
        return rule
    raise Http404


def merge_notice(result: Rule, user: User) -> str:
    verdict = result.verdicts.filter(user=user).first()
    return f"Merged, with your verdict “{verdict.label}”: {result}" if verdict else f"Merged: {result}"


def show_desk(request: HttpRequest, desk: Desk, rule_id: int | None, *, toast: str = "") -> HttpResponse:
    """The queue with this rule's card, or with none the note that nothing is left."""
    word = desk.word
    context = {"corpus": word.corpus, "word": word, "desk": desk, "url": desk.url(), **desk.around(rule_id)}
    if rule_id:
        context |= card_context(desk, rule_of(word, rule_id))
    if "HX-Request" not in request.headers:
        context["senses"] = offered_senses(word)
        return render(request, "review/screen.html", context)
    response = reswap(retarget(render(request, "review/desk.html", context), "#desk"), "innerHTML")
    replace_url(response, f"{desk.url()}rule={rule_id}" if rule_id else desk.url()[:-1])
    return trigger_client_event(response, "toast", {"value": toast}) if toast else response
