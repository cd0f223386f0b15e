"""A corpus's settings page: its description, dev split and deletion."""

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST

from corpus.access import get_corpus
from corpus.forms import DevSplitForm, SettingsForm
from corpus.models import Corpus, Role
from corpus.models.corpora import DevSplit
from corpus.services.corpora import configure_corpus, delete_corpus
from corpus.services.splits import put_dev_back, set_dev_aside, split_sizes


@require_http_methods(["GET", "POST"])
def configure(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name, Role.MANAGER)
    form = SettingsForm(request.POST if request.method == "POST" else None, instance=corpus)
    if not form.is_valid():
        return _page(request, corpus, form=form)
    configure_corpus(corpus=corpus, **form.cleaned_data)
    messages.success(request, "Settings saved.")
    before, needed = form.initial["verdicts_needed"], corpus.verdicts_needed
    if needed > before:
        messages.warning(
            request,
            f"A rule now needs {needed} verdicts. Accepted and rejected rules with fewer are back in review, "
            f"waiting for more. No verdict is lost: lowering the number to {before} brings those rules back.",
        )
    return redirect("corpus-settings", name)


@require_POST
def set_aside(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name, Role.MANAGER)
    form = DevSplitForm(request.POST)
    if not form.is_valid():
        return _page(request, corpus, dev_form=form)
    split = set_dev_aside(corpus=corpus, share=form.cleaned_data["percent"] / 100, seed=form.cleaned_data["seed"])
    messages.success(
        request,
        f"Set {len(split.instance_ids):,} instances aside. "
        "Rules from earlier runs have seen them, so start a new run for fair held-out figures.",
    )
    return redirect("corpus-settings", name)


@require_POST
def put_back(request: HttpRequest, name: str) -> HttpResponse:
    count = put_dev_back(corpus=get_corpus(request, name, Role.MANAGER))
    messages.success(request, f"Put {count:,} instances back into the training split.")
    return redirect("corpus-settings", name)


@require_POST
def delete(request: HttpRequest, name: str) -> HttpResponse:
    delete_corpus(corpus=get_corpus(request, name, Role.MANAGER), typed_name=request.POST.get("name", ""))
    messages.success(request, f"Deleted {name}.")
    return redirect("home")


def _page(request: HttpRequest, corpus: Corpus, **forms: BaseForm) -> HttpResponse:
    context = {
        "corpus": corpus,
        "form": SettingsForm(instance=corpus),
        "dev_form": DevSplitForm(),
        "dev_split": DevSplit.objects.filter(corpus=corpus).defer("instance_ids").first(),
        "sizes": split_sizes(corpus),
        "members": corpus.memberships.count(),
    }
    return render(request, "corpus/settings.html", context | forms)


urlpatterns = [
    path("c/<str:name>/settings/", configure, name="corpus-settings"),
    path("c/<str:name>/settings/dev/", set_aside, name="set-dev-aside"),
    path("c/<str:name>/settings/dev/put-back/", put_back, name="put-dev-back"),
    path("c/<str:name>/settings/delete/", delete, name="delete-corpus"),
]
