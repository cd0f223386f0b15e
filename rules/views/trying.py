"""The page that tries a release on new text, and explains each answer."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_http_methods

from corpus.access import get_corpus
from corpus.features import FEATURES
from rules.engine.ruleset import WordRules
from rules.services import releases
from wsdreview.errors import InputError

#: The page shows this many answers; the API and the command give them all.
ANSWERS_SHOWN = 200
#: And this many tokens to each side of a target.
TOKENS_SHOWN = 80


def _explained(answer: Any, word: WordRules) -> dict[str, Any]:
    """An answer with its sentence in pieces, the tested words marked, and each sense's total where evidence decided."""
    tested = [test for rule in answer.rules if rule.sense == answer.sense for test in rule.conditions]
    marked = {
        at
        for test in tested
        if test.op == "in"
        for at in FEATURES[test.feature].locate(answer.tokens, answer.position, test.values)
    }
    totals = {sense.label: sense.prior for sense in word.senses}
    for rule in answer.rules:
        totals[rule.sense] += rule.weight or 0
    weighed = answer.rules and answer.rules[0].weight is not None
    return {
        "answer": answer,
        "word": word,
        "gloss": word.glosses.get(answer.sense),
        "pieces": [
            (form, " " * spaced, "target" if at == answer.position else "tested" * (at in marked))
            for at, (form, spaced) in enumerate(zip(answer.tokens.forms, answer.tokens.spaces(), strict=True))
            if abs(at - answer.position) <= TOKENS_SHOWN
        ],
        "totals": sorted(totals.items(), key=lambda item: -item[1])[:3] if weighed else [],
    }


@require_http_methods(["GET", "POST"])
def try_it(request: HttpRequest, name: str, number: int) -> HttpResponse:
    corpus = get_corpus(request, name)
    release = releases.get_release(corpus, number)
    words, text = releases.rule_set_of(release).words, request.POST.get("text", "")
    with_rules = [word.name for word in words.values() if word.rules]
    context = {"corpus": corpus, "release": release, "text": text, "words": with_rules}
    if text.strip():
        try:
            answers, notices = releases.apply_release(release, text)
        except InputError as error:
            context["error"] = error.message
        else:
            shown = [_explained(answer, words[answer.word]) for answer in answers[:ANSWERS_SHOWN]]
            context |= {"asked": True, "results": shown, "more": len(answers) - len(shown), "notices": notices}
    return render(request, "releases/try.html", context)


urlpatterns = [path("c/<str:name>/releases/<int:number>/try/", try_it, name="try-release")]
