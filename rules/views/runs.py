"""The page that starts runs and lists them."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from corpus.access import get_corpus
from corpus.formats.records import split_names
from corpus.models import Corpus, Role
from rules.learners import DEFAULT_LEARNER, get_learner, learners
from rules.learners.base import Learner
from rules.services.runs import start_run
from wsdreview.accounts.access import user_of
from wsdreview.errors import InputError
from wsdreview.paging import page_of

RUNS_LISTED = 10


class WordsForm(forms.Form):
    words = forms.CharField(
        required=False,
        max_length=20_000,
        help_text="Lemmas or names with commas between, such as come, get.v.",
        widget=forms.TextInput({"placeholder": "Every word", "dir": "auto"}),
    )


@dataclass
class Starter:
    """The form that starts a run of one learner."""

    learner: Learner
    words: WordsForm
    options: forms.Form

    @property
    def groups(self) -> dict[str, list[tuple[forms.BoundField, Any]]]:
        """Under each heading, its fields with their errors, as the form template takes them."""
        groups = getattr(self.options, "groups", {"": list(self.options.fields)})
        fields = {field.name: (field, field.errors) for field in self.options}
        return {heading: [fields[name] for name in names] for heading, names in groups.items()}

    @property
    def is_customised(self) -> bool:
        if self.options.is_bound:
            return not self.options.is_valid() or bool(self.learner.changed(self.options.cleaned_data))
        return bool(self.learner.changed(dict(self.options.initial)))


@require_http_methods(["GET", "POST"])
def runs(request: HttpRequest, name: str) -> HttpResponse:
    posted = request.method == "POST"
    corpus = get_corpus(request, name, Role.MANAGER if posted else Role.READER)
    starter = _starter(request, corpus)
    if posted and _started(request, corpus, starter):
        return redirect("runs", corpus.name)
    page = page_of(request, corpus.runs.select_related("job", "author"), RUNS_LISTED)
    context = {
        "corpus": corpus,
        "has_words": corpus.words.visible().exists(),
        "learners": learners().values(),
        "starter": starter,
        "page": page,
        "runs": [(run, (learner := get_learner(run.learner)), learner.changed(run.options)) for run in page],
    }
    return render(request, "runs/runs.html", context, status=400 if posted else 200)


def _starter(request: HttpRequest, corpus: Corpus) -> Starter:
    """With `like`, the form is filled in from an earlier run."""
    like = request.GET.get("like", "")
    earlier = corpus.runs.filter(pk=like).first() if like.isascii() and like.isdigit() and len(like) < 16 else None
    named = request.POST.get("learner") or request.GET.get("learner")
    learner = get_learner(named or (earlier.learner if earlier else DEFAULT_LEARNER))
    data: Any = request.POST if request.method == "POST" else None
    words = WordsForm(data, initial={"words": ", ".join(earlier.words) if earlier else request.GET.get("words", "")})
    return Starter(learner, words, learner.form(data, initial=earlier.options if earlier else {}))


def _started(request: HttpRequest, corpus: Corpus, starter: Starter) -> bool:
    if not (starter.words.is_valid() and starter.options.is_valid()):
        return False
    try:
        start_run(
            corpus=corpus,
            user=user_of(request),
            learner=starter.learner.name,
            words=split_names(starter.words.cleaned_data["words"]),
            options=starter.options.cleaned_data,
        )
    except InputError as error:
        starter.words.add_error("words", error.message)
        return False
    return True


urlpatterns = [path("c/<str:name>/runs/", runs, name="runs")]
