"""The review screen, and the actions on its card."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect

from corpus.access import get_corpus
from corpus.inventory import training_sizes
from corpus.models import Role
from corpus.tokens import fold
from rules.access import get_rule
from rules.models import Rule, Status
from rules.models.review import verdict_label
from rules.models.rules import UNDER_REVIEW
from rules.review.idle_words import explained, without_rules
from rules.review.responses import asked_rule, ids_in, open_desk, required_rule, show_desk
from rules.review.timeline import undo_notice
from rules.services import editing, history, verdicts
from wsdreview.errors import InputError
from wsdreview.paging import page_of

WORDS_LISTED = 20


@require_GET
def words(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name)
    found, rules = corpus.words.visible(), corpus.rules.visible().filter(status__in=UNDER_REVIEW)
    if search := request.GET.get("search", "").strip():
        found = found.filter(Q(name__icontains=search) | Q(lemma=fold(search)))
        rules = rules.filter(word__in=found)
    totals = rules.values("word").annotate(
        rules=Count("*"),
        accepted=Count("status", filter=Q(status=Status.ACCEPTED)),
        disputed=Count("status", filter=Q(status=Status.DISPUTED)),
    )
    page = page_of(request, totals.order_by("word__name"), WORDS_LISTED)
    by_id = corpus.words.in_bulk([row["word"] for row in page])
    sizes, idle = training_sizes(by_id.values()), without_rules(found)
    context = {
        "corpus": corpus,
        "page": page,
        "rows": [(by_id[row["word"]], sizes[row["word"]], row) for row in page],
        "search": search,
        "has_run": corpus.runs.filter(finished__isnull=False).exists(),
    }
    if not page.has_next():
        context |= {"idle": explained(list(idle[:WORDS_LISTED])), "more_idle": idle[WORDS_LISTED:].count()}
    return render(request, "review/words.html", context)


@require_GET
def progress(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    return render(request, "review/progress.html", {"desk": open_desk(request, name, word_id)})


@require_GET
@never_cache
def screen(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    desk = open_desk(request, name, word_id)
    if rule := asked_rule(request, desk.word):
        return show_desk(request, desk, rule.pk)
    first_found = desk.cards[0].rule.id if desk.cards and desk.filter.query else None
    return show_desk(request, desk, desk.next_open() or first_found)


@require_GET
def rule_page(request: HttpRequest, rule_id: int) -> HttpResponse:
    rule = get_rule(request, rule_id)
    return redirect(reverse("review-word", args=[rule.corpus.name, rule.word_id], query={"rule": rule.pk}))


@require_POST
def give_verdict(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    desk = open_desk(request, name, word_id, Role.ANNOTATOR)
    rule, passed = required_rule(request, desk.word), ids_in(request.POST.get("passed", "").split(","))
    marks = verdicts.marks_named(request.POST.get("verdict", ""), request.POST.get("comment"))
    verdicts.judge(rules=[rule], user=desk.user, marks=marks)
    saved = f"{verdict_label(marks.useful, marks.unexpected).capitalize()}: {rule}"
    if rule.pk not in desk.queue.states:
        return show_desk(request, desk, rule.pk, toast="Your verdict is saved, but this rule has been replaced.")
    if "stay" in request.POST:
        return show_desk(request, desk, rule.pk, toast="Comment saved.")
    return show_desk(request, desk, desk.next_open(passed), toast=saved[:200])


@require_POST
def decide(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    desk = open_desk(request, name, word_id, Role.MANAGER)
    rule, versions = required_rule(request, desk.word), ids_in([request.POST.get("version", "")])
    if (decision := request.POST.get("decision")) not in ("accept", "reject"):
        raise InputError("Choose whether to accept or reject the rule.")
    verdicts.decide(rule=rule, user=desk.user, accept=decision == "accept", version=next(iter(versions), None))
    disputed = (card.rule.id for card in desk.cards if card.state == Status.DISPUTED)
    return show_desk(request, desk, next(disputed, rule.pk), toast=f"{decision.capitalize()}ed: {rule}"[:200])


@require_POST
def restore(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    desk = open_desk(request, name, word_id, Role.ANNOTATOR)
    rule = required_rule(request, desk.word)
    editing.restore_rules(rules=[rule], user=desk.user)
    toast = "The rule is back, with its verdicts."
    if result := Rule.objects.filter(pk=rule.superseded_by_id or 0).first():
        toast += (
            f" The rule that replaced it is {'still' if result.status == Status.ACCEPTED else 'now'} {result.status}."
        )
    return show_desk(request, desk, rule.pk, toast=toast)


@require_POST
def undo(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    """Undo the given event, or else the user's latest action in the corpus, and show the rule that it was about."""
    desk = open_desk(request, name, word_id, Role.ANNOTATOR)
    if named := ids_in([request.POST.get("event", "")]):
        event = get_object_or_404(desk.word.corpus.events, pk=named[0])
    else:
        event = history.latest_undoable(desk.word.corpus, desk.user)
    action = history.undo(event=event, user=desk.user, corpus=desk.word.corpus)
    replaced = action.effects.filter(action="supersede").first()
    rule = (replaced or action).rule
    if action.subject.word_id != word_id:
        messages.success(request, undo_notice(action))
        its_word = reverse("review-word", args=[name, action.subject.word_id])
        return HttpResponseClientRedirect(rule.get_absolute_url() if rule else its_word)
    desk.word.refresh_from_db(fields=["revision"])
    return show_desk(request, desk, rule.pk if rule else desk.next_open(), toast=undo_notice(action))


_WORD = "c/<str:name>/review/<int:word_id>/"
urlpatterns = [
    path("c/<str:name>/review/", words, name="review"),
    path(_WORD, screen, name="review-word"),
    path(f"{_WORD}progress/", progress, name="review-progress"),
    path(f"{_WORD}verdict/", give_verdict, name="review-verdict"),
    path(f"{_WORD}decision/", decide, name="review-decision"),
    path(f"{_WORD}restore/", restore, name="review-restore"),
    path(f"{_WORD}undo/", undo, name="review-undo"),
    path("rules/<int:rule_id>/", rule_page, name="rule"),
]
