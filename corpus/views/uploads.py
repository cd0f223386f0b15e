"""The upload page: choose files, see what they hold, then import them."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect

from corpus.access import get_corpus
from corpus.formats.limits import MB
from corpus.job_access import scope_of
from corpus.models import Corpus, Role, Split
from corpus.services.imports import start_import
from corpus.services.previews import Preview
from corpus.services.uploads import preview_uploads, receive, sent_by
from corpus.tagging.languages import configured_model, model_installed
from corpus.upload_form import UploadForm
from wsdreview.accounts.access import user_of
from wsdreview.errors import InputError
from wsdreview.jobs.models import Job

WORDS_SHOWN = 200


@require_GET
def page(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name, Role.MANAGER)
    context = {
        "corpus": corpus,
        "limit": settings.MAX_UPLOAD_BYTES,
        "limit_mb": settings.MAX_UPLOAD_BYTES // MB,
        "language": corpus.language,
        "model": configured_model(corpus.language),
        "has_model": model_installed(corpus.language),
    }
    return render(request, "corpus/upload.html", context)


@require_POST
def show_preview(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name, Role.MANAGER)
    form = _valid_form(request, corpus)
    files, keys = form.chosen()
    sent = request.FILES.getlist("file")
    # A file that is sent again under its name is a corrected one.
    names = {file.name for file in sent}
    files, keys = ([upload for upload in group if upload.name not in names] for group in (files, keys))
    files += receive(corpus=corpus, files=sent, user=user_of(request), earlier=[*files, *keys])
    if not files and not keys:
        return HttpResponse()
    preview = preview_uploads(corpus=corpus, files=files, keys=keys, options=form.options())
    translations_only = _is_translation_memory(preview)
    if translations_only and len(files) == 1 and not keys:
        languages = {"source_language": corpus.language, "target_language": corpus.target_language}
        query = {"upload": files[0].pk, **{side: code for side, code in languages.items() if code}}
        return HttpResponseClientRedirect(reverse("align-preview", args=[name], query=query))
    if translations_only:
        return render(request, "corpus/upload_translations.html", {"corpus": corpus})
    unused = {file.name for file in preview.files if not file.format}
    context = {
        "corpus": corpus,
        "form": form,
        "columns": form.columns(preview),
        "columns_lead": form.columns_lead(preview),
        "uploads": [(upload, upload in keys, upload.name in unused) for upload in (*files, *keys)],
        "preview": preview,
        "new": preview.instances - preview.repeated,
        "splits": {split: preview.splits[split] for split in Split.values if preview.splits[split]},
        "words": [(word, word.senses.most_common(4)) for word in preview.words[:WORDS_SHOWN]],
        "language": preview.language,
        "model": configured_model(preview.language),
        "induce": form.cleaned_data["induce"] or not form.cleaned_data["uploads"],
    }
    return render(request, "corpus/upload_preview.html", context)


@require_POST
def start(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name, Role.MANAGER)
    form = _valid_form(request, corpus)
    files, keys = form.chosen()
    if not files:
        raise InputError("Choose the files to import.")
    induce, user = form.cleaned_data["induce"], user_of(request)
    job = start_import(corpus=corpus, files=files, keys=keys, options=form.options(), user=user, induce=induce)
    return HttpResponseClientRedirect(reverse("import", args=[name, job.pk]))


@require_GET
def follow(request: HttpRequest, name: str, job_id: int) -> HttpResponse:
    """The progress of an import or alignment, and then that of the run which it started."""
    corpus = get_corpus(request, name)
    jobs = Job.objects.whole().filter(scope=scope_of(corpus))
    job = get_object_or_404(jobs, pk=job_id, kind__in=["import", "align"])
    run_job = jobs.filter(pk=job.result.get("run_job")).first()
    return render(request, "corpus/import.html", {"corpus": corpus, "job": job, "run_job": run_job})


def _is_translation_memory(preview: Preview) -> bool:
    """Whether the upload has TMX, and nothing that an import could use."""
    has_tmx = any(file.name.lower().removesuffix(".gz").endswith(".tmx") for file in preview.files)
    return has_tmx and not any(file.format for file in preview.files)


def _valid_form(request: HttpRequest, corpus: Corpus) -> UploadForm:
    form = UploadForm(request.POST, sent_by(user_of(request), corpus))
    if not form.is_valid():
        raise InputError(str(next(iter(form.errors.values()))[0]))
    return form


urlpatterns = [
    path("c/<str:name>/upload/", page, name="upload"),
    path("c/<str:name>/upload/preview/", show_preview, name="upload-preview"),
    path("c/<str:name>/upload/import/", start, name="start-import"),
    path("c/<str:name>/imports/<int:job_id>/", follow, name="import"),
]
