"""Uploading parallel text, looking at how it was read, and choosing the words to tag in it."""

from pathlib import PurePath
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_POST

from corpus.access import get_corpus
from corpus.formats.records import split_names
from corpus.models import Corpus, Role, Split
from corpus.models.parallel import ParallelText
from corpus.services.aligning import start_alignment
from corpus.services.parallel import Files, clean_name, delete_text, start_text_import
from corpus.services.uploads import receive, sent_by
from corpus.tagging import language_code
from wsdreview.accounts.access import user_of
from wsdreview.errors import InputError
from wsdreview.forms import errors_shown_in
from wsdreview.jobs.models import Upload

PAIRS_SHOWN = 8
PROBLEMS_SHOWN = 50


def _check_language(name: str) -> None:
    try:
        language_code(name)
    except InputError as error:
        raise forms.ValidationError(error.message) from None


class LanguagesForm(forms.Form):
    source_language = forms.CharField(
        label="Language of the sentences", max_length=20, validators=[_check_language], help_text="Such as en or zh."
    )
    target_language = forms.CharField(
        label="Language of the translations", max_length=20, validators=[_check_language], help_text="Such as pt."
    )


class UploadForm(LanguagesForm):
    source = forms.FileField(
        label="Sentences", help_text="One a line; or a table or TMX file with both languages. It may be zipped."
    )
    target = forms.FileField(
        label="Translations", required=False, help_text="Line for line. Leave it empty for a table or TMX file."
    )
    field_order = ["source", "target"]


class ReadingForm(LanguagesForm):
    columns = forms.CharField(required=False, help_text="Of a table, by heading or number, such as 2,1.")
    encoding = forms.CharField(required=False, max_length=40, help_text="If accents look wrong, such as windows-1252.")


class WordsForm(forms.Form):
    words = forms.CharField(
        label="Words to tag",
        help_text="Dictionary forms with commas between. Add .v, .n, .a or .r for one part of speech: come.v, bank.n.",
        widget=forms.Textarea({"rows": 2, "dir": "auto"}),
    )
    induce = forms.BooleanField(label="Induce rules when the tagging is done", required=False, initial=True)
    split = forms.TypedChoiceField(
        choices=Split.choices,
        required=False,
        empty_value=Split.TRAIN.value,
        help_text="Tag a second text as test, so that reviewed rules and releases can be evaluated.",
    )
    field_order = ["words", "split"]


class KeepForm(WordsForm):
    name = forms.CharField(
        max_length=80, help_text="The text is kept under this name, for more words later and for the SMT baseline."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["words"].required = False
        self.fields["words"].help_text += " Leave this empty to only store the text."


@require_http_methods(["GET", "POST"])
def align(request: HttpRequest, name: str) -> HttpResponse:
    corpus, user = get_corpus(request, name, Role.MANAGER), user_of(request)
    languages = {"source_language": corpus.language, "target_language": corpus.target_language}
    form = UploadForm(request.POST or None, request.FILES or None, initial=languages)
    if form.is_valid():
        given = form.cleaned_data
        uploads = receive(corpus=corpus, files=[given[side] for side in ("source", "target") if given[side]], user=user)
        query = {"upload": [upload.pk for upload in uploads], **{side: given[side] for side in languages}}
        return redirect(reverse("align-preview", args=[corpus.name], query=query))
    texts = ParallelText.objects.visible_to(user).select_related("corpus")
    return render(request, "corpus/align.html", {"corpus": corpus, "form": form, "texts": texts})


def _own_uploads(request: HttpRequest, corpus: Corpus) -> list[Upload]:
    ids = [given for given in request.GET.getlist("upload")[:2] if given.isdecimal() and len(given) < 18]
    return [get_object_or_404(sent_by(user_of(request), corpus), pk=pk) for pk in ids or ["0"]]


@require_http_methods(["GET", "POST"])
def preview(request: HttpRequest, name: str) -> HttpResponse:
    """The address holds the uploads and how to read them, so the import is of exactly what was shown."""
    corpus = get_corpus(request, name, Role.MANAGER)
    uploads = _own_uploads(request, corpus)
    # The upload page sends a translation memory here, and may not know the language of its translations.
    reading = ReadingForm(request.GET if "target_language" in request.GET else None, initial=request.GET.dict())
    suggested = slugify(f"{corpus.name} {PurePath(uploads[0].name).name.partition('.')[0]}", allow_unicode=True)
    form = KeepForm(request.POST or None, initial={"name": suggested[:80]})
    context = {"corpus": corpus, "uploads": uploads, "reading": reading, "form": form}
    if not reading.is_valid():
        return render(request, "corpus/align_preview.html", context)
    how: dict[str, Any] = reading.cleaned_data | {"columns": split_names(reading.cleaned_data["columns"])}
    files = Files([upload.pk for upload in uploads], **how)
    if form.is_valid():
        with errors_shown_in(form):
            return redirect(_start(request, corpus, files, **form.cleaned_data))
    try:
        read = files.read()
    except InputError as error:
        context |= {"error": error.message, "problems": error.problems}
    else:
        context |= {"read": read, "pairs": read.pairs[:PAIRS_SHOWN], "problems": read.skipped[:PROBLEMS_SHOWN]}
        context |= dict(zip(("source_language", "target_language"), files.languages, strict=True))
    return render(request, "corpus/align_preview.html", context)


def _start(request: HttpRequest, corpus: Corpus, files: Files, name: str, words: str, **tagging: Any) -> str:
    user = user_of(request)
    if words:
        job = start_alignment(corpus=corpus, text=files, words=words, name=clean_name(name), user=user, **tagging)
        return reverse("import", args=[corpus.name, job.pk])
    return start_text_import(name=name, files=files, corpus=corpus, user=user).get_absolute_url()


@require_http_methods(["GET", "POST"])
def stored_text(request: HttpRequest, name: str, text_id: int) -> HttpResponse:
    corpus, user = get_corpus(request, name, Role.MANAGER), user_of(request)
    text = get_object_or_404(ParallelText.objects.visible_to(user), pk=text_id)
    form = WordsForm(request.POST or None)
    if form.is_valid():
        with errors_shown_in(form):
            job = start_alignment(corpus=corpus, text=text, user=user, **form.cleaned_data)
            return redirect("import", corpus.name, job.pk)
    context = {"corpus": corpus, "text": text, "pairs": text.pairs(0, PAIRS_SHOWN), "form": form}
    return render(request, "corpus/align_text.html", context | {"may_delete": text.managed_by(user)})


@require_POST
def delete(request: HttpRequest, name: str, text_id: int) -> HttpResponse:
    corpus, user = get_corpus(request, name, Role.MANAGER), user_of(request)
    text = get_object_or_404(ParallelText.objects.visible_to(user), pk=text_id)
    delete_text(text=text, user=user)
    messages.success(request, f"Deleted {text.name}.")
    return redirect("align", corpus.name)


urlpatterns = [
    path("c/<str:name>/align/", align, name="align"),
    path("c/<str:name>/align/preview/", preview, name="align-preview"),
    path("c/<str:name>/align/<int:text_id>/", stored_text, name="align-text"),
    path("c/<str:name>/align/<int:text_id>/delete/", delete, name="delete-parallel-text"),
]
