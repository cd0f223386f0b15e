"""Files that a browser or a REST client sends, on their way to a preview or an import."""

from collections.abc import Sequence

from django.conf import settings
from django.core.files import File
from django.db.models import QuerySet

from corpus.formats.options import Options
from corpus.job_access import scope_of
from corpus.models import Corpus
from corpus.services.previews import Preview, preview
from wsdreview.accounts.models import User
from wsdreview.jobs.models import Upload
from wsdreview.jobs.uploads import materialise, store_upload
from wsdreview.refusals import upload_too_large


def receive(*, corpus: Corpus, files: Sequence[File], user: User, earlier: Sequence[Upload] = ()) -> list[Upload]:
    """Keep the files for a worker. Together with those sent `earlier`, they make one upload."""
    if sum(file.size for file in files) + sum(upload.size for upload in earlier) > settings.MAX_UPLOAD_BYTES:
        raise upload_too_large()
    return [store_upload(file, user, scope_of(corpus)) for file in files]


def sent_by(user: User, corpus: Corpus) -> QuerySet[Upload]:
    return Upload.objects.filter(user=user, scope=scope_of(corpus)).order_by("pk")


def preview_uploads(*, corpus: Corpus, files: Sequence[Upload], keys: Sequence[Upload], options: Options) -> Preview:
    with materialise([upload.pk for upload in (*files, *keys)]) as paths:
        return preview(paths=paths[: len(files)], keys=paths[len(files) :], options=options, corpus=corpus)
