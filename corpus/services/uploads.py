"""Files that a browser or a REST client sends, on their way to a preview or an import."""

from collections.abc import Sequence

from django.conf import settings
from django.core.files import File

from corpus.formats.limits import MB
from corpus.formats.options import Options
from corpus.models import Corpus
from corpus.services.summaries import Preview, preview
from wsdreview.accounts.models import User
from wsdreview.jobs.models import Upload
from wsdreview.jobs.uploads import materialise, store_upload
from wsdreview.refusals import TooLargeError


def receive(*, files: Sequence[File], user: User, earlier: Sequence[Upload] = ()) -> list[Upload]:
    """Keep the files for a worker. Together with those sent `earlier`, they make one upload."""
    limit = settings.MAX_UPLOAD_BYTES
    if sum(file.size for file in files) + sum(upload.size for upload in earlier) > limit:
        raise TooLargeError(f"An upload may have at most {limit // MB} MB. Zip the files, or send fewer.")
    return [store_upload(file, user) for file in files]


def preview_uploads(*, corpus: Corpus, files: Sequence[Upload], keys: Sequence[Upload], options: Options) -> Preview:
    with materialise([upload.pk for upload in (*files, *keys)]) as paths:
        return preview(paths=paths[: len(files)], keys=paths[len(files) :], options=options, corpus=corpus)
